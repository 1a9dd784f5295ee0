//! The marks as JUnit's XML, for CI.

use serde_json::json;

use super::Marks;
use crate::model::diagnostic::printable;
use crate::output::html::render_among;

const TEMPLATE: (&str, &str) = (
    "junit.xml",
    include_str!("../../../templates/marking/junit.xml"),
);

pub fn junit(marks: &Marks<'_>) -> String {
    let mut rows = Vec::new();
    for row in &marks.rows {
        let mut cells = Vec::new();
        for (column, outcome) in marks.columns.iter().zip(&row.outcomes) {
            let mut lines = outcome.verdict.lines(marks.source);
            lines.extend(outcome.feedback(column.test).map(printable));
            cells.push(json!({
                "test": printable(&column.name),
                "word": outcome.verdict.word(),
                "lines": lines,
            }));
        }
        rows.push(json!({"project": printable(&row.project), "cells": cells}));
    }
    // XML has no way to write these two.
    render_among(&[TEMPLATE], TEMPLATE.0, &json!({"rows": rows}))
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

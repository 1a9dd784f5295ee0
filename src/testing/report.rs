//! The results of tests as a spreadsheet, as a page, and for CI.

use serde_json::{Value as Json, json};

use super::Verdict;
use crate::model::diagnostic::{Source, printable};
use crate::output::html::{data_url, render};

/// A grid with a row for each project and a column for each test.
pub struct Marks<'a> {
    /// Where the tests are written.
    pub source: &'a Source,
    pub tests: Vec<String>,
    pub rows: Vec<Row>,
    /// Of the files that have no row.
    pub remark: Option<String>,
}

pub struct Row {
    pub project: String,
    pub verdicts: Vec<Verdict>,
    /// What may explain a mark and does not change it, such as a picture that cannot be read.
    pub warnings: Vec<String>,
}

impl Row {
    pub fn passed(&self) -> usize {
        self.verdicts
            .iter()
            .filter(|verdict| verdict.is_pass())
            .count()
    }
}

/// A cell that a spreadsheet takes as text, whatever it starts with.
fn cell(text: &str) -> String {
    let text = printable(text);
    if text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with('\t')
    {
        format!("'{text}")
    } else {
        text
    }
}

impl Marks<'_> {
    pub fn csv(&self) -> Vec<u8> {
        // Without the mark, Excel takes UTF-8 for the machine's own code page. Quotes keep a `;`
        // from starting a cell.
        let mut writer = csv::WriterBuilder::new()
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(Vec::from("\u{feff}"));
        let heads = ["project".to_owned()]
            .into_iter()
            .chain(self.tests.iter().cloned())
            .chain(["passed".to_owned(), "notes".to_owned()]);
        let record = |row: &Row| {
            let reasons = self
                .tests
                .iter()
                .zip(&row.verdicts)
                .filter_map(|(test, verdict)| Some((test, verdict.brief(self.source)?)));
            let mut reasons: Vec<_> = reasons.collect();
            reasons.dedup_by(|a, b| a.1 == b.1);
            let mut notes: Vec<_> = reasons
                .iter()
                .map(|(test, reason)| format!("{test}: {reason}"))
                .collect();
            notes.extend_from_slice(&row.warnings);
            let verdicts = row.verdicts.iter().map(|verdict| verdict.word().to_owned());
            [row.project.clone()]
                .into_iter()
                .chain(verdicts)
                .chain([row.passed().to_string(), notes.join(" | ")])
                .collect()
        };
        let mut records = [heads.collect::<Vec<_>>()]
            .into_iter()
            .chain(self.rows.iter().map(record));
        records
            .try_for_each(|record| writer.write_record(record.iter().map(|text| cell(text))))
            .expect("memory takes it");
        writer.into_inner().expect("memory takes it")
    }

    fn rows(&self) -> Vec<Json> {
        let cell = |(test, verdict): (&String, &Verdict)| {
            let picture = if let Verdict::Failed(failure) = verdict {
                failure.picture.as_deref()
            } else {
                None
            };
            let picture = picture.map(|png| data_url("png", png));
            json!({"test": printable(test), "word": verdict.word(), "lines": verdict.lines(self.source), "picture": picture})
        };
        let row = |row: &Row| {
            let cells: Vec<_> = self.tests.iter().zip(&row.verdicts).map(cell).collect();
            let warnings: Vec<_> = row
                .warnings
                .iter()
                .map(|warning| printable(warning))
                .collect();
            json!({"project": printable(&row.project), "passed": row.passed(), "cells": cells, "warnings": warnings})
        };
        self.rows.iter().map(row).collect()
    }

    pub fn page(&self) -> String {
        render(
            "marks.html",
            &json!({"title": self.source.name, "tests": self.tests, "rows": self.rows(), "remark": self.remark}),
        )
    }
}

pub fn junit(marks: &Marks<'_>) -> String {
    // XML has no way to write these two.
    render("junit.xml", &json!({"rows": marks.rows()}))
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

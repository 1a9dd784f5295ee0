//! The `@monitor` declaration.

use super::declaration::{Declaration, Phrase};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::project::{Monitor, MonitorLook};
use crate::text::line::builder::{Builder, Step};
use crate::text::line::hints::Hints;
use crate::text::line::items;
use crate::text::line::items::{Group, Item, Kind};
use crate::text::line::scope::Scope;
use crate::text::line::statements::{Reading, Statement};

pub const LOOKS: [(&str, MonitorLook); 3] = [
    ("normal", MonitorLook::Normal),
    ("large", MonitorLook::Large),
    ("slider", MonitorLook::Slider),
];

/// Its name is a reporter, with or without the outer brackets.
pub fn read(
    declaration: &Declaration,
    scope: Scope<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Monitor, Diagnostic> {
    declaration.allow(&[
        "x", "y", "look", "min", "max", "whole", "width", "height", "visible",
    ])?;
    let name = declaration.name()?;
    let raw = &scope.source[name.span.range()];
    let quotes = |quote: Option<char>| {
        quote
            .filter(|_| name.quoted)
            .map_or(0, |quote| quote.len_utf8() as u32)
    };
    let span = Span {
        start: name.span.start + quotes(raw.chars().next()),
        end: name.span.end - quotes(raw.chars().next_back()),
    };
    let group = Group::new(items::read(scope.source, span)?.items);
    let items = vec![Item {
        kind: Kind::Round(group),
        span,
        spaced: false,
    }];
    let statement = Statement {
        items,
        overrides: Default::default(),
        reading: Reading::Loose,
        comment: None,
    };
    let reporter = match Builder::new(scope, &Hints::default(), diagnostics).statement(&statement) {
        Some(Step::Block(block)) if Monitor::can_show(&block) => block,
        _ => {
            return Err(Diagnostic::error(
                name.span,
                "a monitor shows a variable, a list or a plain reporter like `timer`",
            ));
        }
    };
    let mut monitor = Monitor {
        visible: true,
        ..Monitor::hidden(reporter)
    };
    let pair = |first, second| {
        Ok::<_, Diagnostic>(
            match (
                declaration.get(first, Phrase::number)?,
                declaration.get(second, Phrase::number)?,
            ) {
                (None, None) => None,
                _ => Some([
                    declaration.need(first, Phrase::number)?,
                    declaration.need(second, Phrase::number)?,
                ]),
            },
        )
    };
    (monitor.corner, monitor.size) = (pair("x", "y")?, pair("width", "height")?);
    declaration.update("look", &mut monitor.look, |look| look.one_of(&LOOKS))?;
    declaration.update("min", &mut monitor.slider.min, Phrase::number)?;
    declaration.update("max", &mut monitor.slider.max, Phrase::number)?;
    declaration.update("whole", &mut monitor.slider.whole, Phrase::flag)?;
    declaration.update("visible", &mut monitor.visible, Phrase::flag)?;
    Ok(monitor)
}

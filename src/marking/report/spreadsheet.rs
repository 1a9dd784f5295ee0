//! The marks as CSV.

use super::{Column, Marks, Outcome, Row};
use crate::model::diagnostic::printable;

/// The columns after the tests'. New ones go last, so that a teacher's formulas keep working.
const LAST_HEADS: [&str; 7] = [
    "passed",
    "notes",
    "points",
    "out of",
    "feedback",
    "guessed names",
    "cause",
];
/// How many of those a spreadsheet from 0.1.0 has.
const RELEASED_HEADS: usize = 2;
const BETWEEN_REMARKS: &str = " | ";

pub fn spreadsheet(marks: &Marks<'_>) -> Vec<u8> {
    // Without the mark, Excel takes UTF-8 for the machine's own code page. Quotes keep a `;` from
    // starting a cell.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from("\u{feff}"));
    let mut heads = vec!["project".to_owned()];
    heads.extend(marks.columns.iter().map(|column| column.name.clone()));
    heads.extend(LAST_HEADS.map(str::to_owned));
    let records = marks.rows.iter().map(|row| record(marks, row));
    for record in [heads].into_iter().chain(records) {
        let cells = record.iter().map(|text| cell(text));
        writer.write_record(cells).expect("memory takes it");
    }
    writer.into_inner().expect("memory takes it")
}

/// Whether a spreadsheet's first line has no column after those that greenflag writes.
pub fn ends_as_our_heading(line: &str) -> bool {
    let ending = |heads: &[&str]| format!(",\"{}\"", heads.join("\",\""));
    line.ends_with(&ending(&LAST_HEADS)) || line.ends_with(&ending(&LAST_HEADS[..RELEASED_HEADS]))
}

fn record(marks: &Marks<'_>, row: &Row) -> Vec<String> {
    let mut notes = by_test(marks, row, |_, outcome| outcome.verdict.brief(marks.source));
    notes.extend_from_slice(&row.warnings);
    let feedback = by_test(marks, row, |column, outcome| {
        outcome.feedback(column.test).map(str::to_owned)
    });
    let causes = by_test(marks, row, |_, outcome| {
        outcome.cause().map(ToString::to_string)
    });
    let guesses: Vec<_> = row.guesses.iter().map(ToString::to_string).collect();
    let score = marks.score(row);

    let mut record = vec![row.project.clone()];
    record.extend(row.outcomes.iter().map(|it| it.verdict.word().to_owned()));
    record.extend([
        row.passed().to_string(),
        notes.join(BETWEEN_REMARKS),
        score.earned.to_string(),
        score.marked.to_string(),
        feedback.join(BETWEEN_REMARKS),
        guesses.join(BETWEEN_REMARKS),
        causes.join(BETWEEN_REMARKS),
    ]);
    record
}

/// A remark for each test that has one, after the test's name. One that repeats the last is left out.
fn by_test(
    marks: &Marks<'_>,
    row: &Row,
    remark: impl Fn(&Column<'_>, &Outcome) -> Option<String>,
) -> Vec<String> {
    let cells = marks.columns.iter().zip(&row.outcomes);
    let mut remarks: Vec<_> = cells
        .filter_map(|(column, outcome)| Some((&column.name, remark(column, outcome)?)))
        .collect();
    remarks.dedup_by(|(_, later), (_, earlier)| later == earlier);
    let named = remarks.into_iter();
    named
        .map(|(test, text)| format!("{test}: {text}"))
        .collect()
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

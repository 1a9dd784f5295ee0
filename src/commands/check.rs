//! `greenflag check`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use rayon::prelude::*;
use serde_json::{Value as Json, json};

use super::{Failure, Sources, print, tell};
use crate::host::disk::LocalDisk;
use crate::host::files;
use crate::model::diagnostic::{
    Code, Diagnostic, Ignored, Severity, Source, Span, counted, printable,
};
use crate::open;
use crate::open::{Contents, FileError, Kind, Wanted};
use crate::text;
use crate::text::PageKind;

/// Find the mistakes in projects and lesson pages, and list the readings that were made
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag check game.sb-text\n  greenflag check lessons/ --json"
)]
pub struct Check {
    /// Projects, pages (.md, .html, .txt), or folders of them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each finding
    #[arg(long)]
    json: bool,
    /// Follow each folder as a lesson, and list the guesses; --starter does so too
    #[arg(long)]
    lesson: bool,
    /// Leave out the warnings with these codes, such as `never-runs,unheard-message`
    #[arg(long, value_name = "CODES", value_parser = codes)]
    ignore: Vec<Ignored>,
    #[command(flatten)]
    sources: Sources,
}

fn codes(list: &str) -> Result<Ignored, String> {
    Ignored::read(list, Span::default()).map_err(|error| {
        printable(&format!(
            "{}{}",
            error.message,
            error.hint.map_or(String::new(), |hint| format!("; {hint}"))
        ))
    })
}

/// What is said of one file.
struct Report {
    text: String,
    /// Of each [`Severity`].
    counts: [usize; 3],
    is_unreadable: bool,
}

impl Check {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let paths = if self.follows_lessons() {
            self.files.clone()
        } else {
            files::gather(&self.files, "project or lesson page", |path| {
                open::is_project(path) || PageKind::of(path).is_some()
            })?
        };
        let reports: Vec<Report> = paths.par_iter().map(|path| self.report(path)).collect();
        reports.iter().try_for_each(|report| print(&report.text))?;
        let [readings, warnings, errors] =
            [0, 1, 2].map(|at| reports.iter().map(|report| report.counts[at]).sum());
        let counts = [
            (errors, "error"),
            (warnings, "warning"),
            (readings, "reading"),
        ]
        .map(|(count, noun)| counted(count, noun));
        if !self.json {
            tell(&format!(
                "Checked {}: {}.\n",
                counted(
                    paths.len(),
                    if self.follows_lessons() {
                        "lesson"
                    } else {
                        "file"
                    }
                ),
                counts.join(", ")
            ));
        }
        let is_unusable = reports
            .iter()
            .zip(&paths)
            .any(|(report, path)| report.is_unreadable && self.files.contains(path));
        Ok(ExitCode::from(if is_unusable {
            2
        } else {
            u8::from(errors > 0)
        }))
    }

    fn follows_lessons(&self) -> bool {
        self.lesson || self.sources.starter.is_some()
    }

    fn examine(&self, path: &Path) -> Result<Contents, FileError> {
        let sources = self.sources.to_read();
        let mut contents = if self.follows_lessons() && !open::may_be_project(path) {
            let followed = open::follow(&LocalDisk, &[path.to_owned()], sources)?;
            followed.into_contents(Wanted::Default)?
        } else {
            open::read(&LocalDisk, path, sources, Wanted::Everything)?
        };
        for codes in &self.ignore {
            contents.ignored.add(codes);
        }
        Ok(crate::check::examine(contents))
    }

    fn report(&self, path: &Path) -> Report {
        let (kind, source, mut findings) = match self.examine(path) {
            Ok(contents) => (Some(contents.kind), contents.source, contents.diagnostics),
            Err(error) => (
                None,
                Source::new(error.path.display().to_string(), ""),
                vec![Diagnostic::error(Span::default(), error.why).code(Code::File)],
            ),
        };
        let is_named = self.files.iter().any(|named| named == path);
        // A folder has other pages than lessons.
        findings.retain(|finding| is_named || finding.code != Code::NoScripts);
        let counts = [Severity::Reading, Severity::Warning, Severity::Error]
            .map(|severity| findings.iter().filter(|it| it.severity == severity).count());
        let text = match kind {
            _ if self.json => json_lines(kind, &source, &findings),
            Some(Kind::Page(kind)) => {
                pieces(&source, kind, is_named) + &for_people(&source, findings)
            }
            _ => for_people(&source, findings),
        };
        Report {
            text,
            counts,
            is_unreadable: kind.is_none(),
        }
    }
}

fn json_lines(kind: Option<Kind>, source: &Source, findings: &[Diagnostic]) -> String {
    let mut lines = String::new();
    for finding in findings {
        // An `.sb3` has no lines to edit.
        let fix = fix_as_json(source, finding).filter(|_| kind != Some(Kind::Archive));
        lines += &as_json(source, finding, fix);
    }
    lines
}

fn fix_as_json(source: &Source, finding: &Diagnostic) -> Option<Json> {
    let fix = source.saved_fix(finding.fix.as_ref()?)?;
    // The line of JSON names only the finding's file.
    if fix.file != source.file_of(finding.span) {
        return None;
    }
    Some(json!({
        "line": fix.replaced.line,
        "column": fix.replaced.column(),
        "end": {"line": fix.replaced.line, "column": fix.replaced.end_column()},
        "replacement": fix.replacement,
    }))
}

fn as_json(source: &Source, finding: &Diagnostic, fix: Option<Json>) -> String {
    let position = source.position(finding.span);
    let line = json!({
        "file": position.file,
        "line": position.line,
        "column": position.column(),
        "severity": finding.severity.word(),
        "code": finding.code.word(),
        "message": finding.message,
        "hint": finding.hint,
        "fix": fix,
    });
    format!("{line}\n")
}

/// A page in a folder is only counted, and passed over if it has no scripts.
fn pieces(source: &Source, kind: PageKind, is_named: bool) -> String {
    let pieces = text::pieces(&source.text, kind);
    let name = printable(&source.name);
    let mut text = if is_named || !pieces.is_empty() {
        format!("{name}: {}\n", counted(pieces.len(), "piece"))
    } else {
        String::new()
    };
    for (number, piece) in (1..).zip(&pieces).filter(|_| is_named) {
        let first = piece.lines[0];
        let length = counted(piece.lines.len(), "line");
        let skipped = if piece.is_skipped { ", skipped" } else { "" };
        let _ = writeln!(
            text,
            "{number:>4}. line {}, {length}{skipped}: {}",
            source.line(first),
            source.quote(first).trim()
        );
    }
    text
}

/// Readings that are alike share a line.
fn for_people(source: &Source, findings: Vec<Diagnostic>) -> String {
    const MOST_LINES: usize = 12;
    let (guesses, findings): (Vec<_>, Vec<_>) = findings
        .into_iter()
        .partition(|finding| finding.code == Code::Guess);
    let (readings, mistakes): (Vec<_>, Vec<_>) = findings
        .into_iter()
        .partition(|finding| finding.severity == Severity::Reading);
    let mut lines = BTreeMap::<_, Vec<usize>>::new();
    for reading in &readings {
        let position = source.position(reading.span);
        lines
            .entry((position.file, &reading.message))
            .or_default()
            .push(position.line);
    }
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|((file, _), lines)| (*file, lines[0]));
    let mut text = String::new();
    for ((file, message), mut lines) in lines {
        lines.dedup();
        let others: Vec<_> = lines
            .iter()
            .skip(1)
            .take(MOST_LINES)
            .map(usize::to_string)
            .collect();
        let more = if lines.len() > MOST_LINES + 1 {
            format!(" and {} more", lines.len() - MOST_LINES - 1)
        } else {
            String::new()
        };
        let also = if others.is_empty() {
            String::new()
        } else {
            format!(" (also {}{more})", others.join(", "))
        };
        let _ = writeln!(
            text,
            "{}:{}: note: {}{also}",
            printable(file),
            lines[0],
            printable(message)
        );
    }
    for guess in &guesses {
        let _ = writeln!(text, "{}", source.one_line(guess));
    }
    text + &source.render(&mistakes)
}

//! What `greenflag test` prints, in the manner of `cargo test`.

use std::fmt::{self, Write};

use crate::commands::shell::CommandLine;
use crate::marking::advice::Advice;
use crate::marking::report::{Marks, Outcome, Row};
use crate::model::diagnostic::{Source, printable};
use crate::testing::Verdict;
use crate::text::Test;

pub const OK: &str = "\x1b[32mok\x1b[0m";
pub const FAILED: &str = "\x1b[31mFAILED\x1b[0m";
const NOT_MARKED: &str = "\x1b[33mnot marked\x1b[0m";

/// A line for each run of a test, and then the reasons of those that did not pass.
#[derive(Default)]
pub struct Log {
    lines: String,
    failures: String,
}

impl Log {
    /// `debug` is the command that opens the project in the debugger.
    pub fn add(
        &mut self,
        name: &str,
        test: &Test,
        outcome: &Outcome,
        source: &Source,
        debug: &CommandLine,
    ) {
        let name = printable(name);
        let verdict = &outcome.verdict;
        let mut reasons = verdict.lines(source);
        let feedback = outcome.feedback(test).map(printable);
        reasons.extend(feedback.map(|words| format!("Feedback: {words}")));
        reasons.extend(outcome.advice.iter().flat_map(in_brief));
        let _ = match verdict {
            Verdict::Passed if test.fails => {
                writeln!(self.lines, "test {name} ... {OK} (fails, as is known)")
            }
            Verdict::Passed => writeln!(self.lines, "test {name} ... {OK}"),
            Verdict::Failed(_) => writeln!(self.lines, "test {name} ... {FAILED}"),
            Verdict::NotMarked(_) => writeln!(self.lines, "test {name} ... {NOT_MARKED}"),
        };
        if let Verdict::Failed(failure) = verdict
            && failure.frame > 0
        {
            let command = debug
                .clone()
                .option("test", &test.name)
                .option("seed", &failure.seed.to_string());
            reasons.push(format!("To look into it: {command}"));
        }
        if !reasons.is_empty() {
            let _ = write!(
                self.failures,
                "\n---- {name} ----\n{}\n",
                reasons.join("\n")
            );
        }
    }

    /// Adds a project's tests, what else there is to say of it, and its points.
    pub fn add_pupil(&mut self, marks: &Marks<'_>, row: &Row, debug: &CommandLine) {
        for (column, outcome) in marks.columns.iter().zip(&row.outcomes) {
            let name = format!("{}: {}", row.project, column.name);
            self.add(&name, column.test, outcome, marks.source, debug);
        }
        self.remark("warning", &row.project, &row.warnings);
        self.remark("note", &row.project, &row.guesses);
        self.remark("coverage", &row.project, &row.coverage);
        let score = marks.score(row);
        let points = format!("{} of {}", score.earned, score.marked);
        self.remark("points", &row.project, [points]);
    }

    pub fn remark(
        &mut self,
        kind: &str,
        project: &str,
        remarks: impl IntoIterator<Item = impl fmt::Display>,
    ) {
        for remark in remarks {
            let line = printable(&format!("{kind}: {project}: {remark}"));
            let _ = writeln!(self.lines, "{line}");
        }
    }
}

/// The likeliest finding, and the repair.
fn in_brief(advice: &Advice) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(finding) = advice.findings.first() {
        lines.push(printable(&format!("Finding: {}", finding.message)));
    }
    if let Some(repair) = &advice.repair {
        lines.push(printable(&format!(
            "Smallest change: {}",
            repair.steps.join(" ")
        )));
    }
    lines
}

impl fmt::Display for Log {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}{}{}",
            self.lines,
            if self.failures.is_empty() {
                ""
            } else {
                "\nfailures:\n"
            },
            self.failures
        )
    }
}

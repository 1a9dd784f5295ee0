//! What `greenflag test` prints, in the manner of `cargo test`.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use crate::commands::shell::CommandLine;
use crate::model::diagnostic::{Source, Span, counted, printable};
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
        verdict: &Verdict,
        source: &Source,
        debug: &CommandLine,
    ) {
        let name = printable(name);
        let mut reasons = verdict.lines(source);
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

    pub fn warn(&mut self, project: &str, warnings: &[String]) {
        for warning in warnings {
            let _ = writeln!(
                self.lines,
                "warning: {}: {}",
                printable(project),
                printable(warning)
            );
        }
    }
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

pub fn coverage(source: &Source, runs: impl Iterator<Item = (Span, u64)>) -> String {
    let mut totals = BTreeMap::<Span, u64>::new();
    for (span, count) in runs {
        *totals.entry(span).or_default() += count;
    }
    let unrun: String = totals
        .iter()
        .filter(|(_, count)| **count == 0)
        .map(|(span, _)| format!("  {}\n", source.describe(*span)))
        .collect();
    let ran = totals.values().filter(|count| **count > 0).count();
    format!(
        "\ncoverage: the tests ran {ran} of {}{}\n{unrun}",
        counted(totals.len(), "block"),
        if unrun.is_empty() {
            "."
        } else {
            ". They never ran:"
        }
    )
}

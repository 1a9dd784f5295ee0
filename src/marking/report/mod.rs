//! A marking's results, and the ways to hand them on: a spreadsheet, a file for CI, a page for the
//! teacher, and a page for each pupil.

mod card;
mod groups;
mod junit;
pub mod names;
mod pages;
mod spreadsheet;
mod stock;

pub use junit::junit;
pub use pages::{FEEDBACK_SIGNATURE, Pages};
pub use spreadsheet::{ends_as_our_heading, spreadsheet};

use super::advice::{Advice, Cause};
use super::evidence::{Evidence, Files};
use crate::model::diagnostic::Source;
use crate::testing::{Failure, Guess, Verdict};
use crate::text::{Points, Test};

/// A grid with a row for each project and a column for each test.
pub struct Marks<'a> {
    /// Where the tests are written.
    pub source: &'a Source,
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Row>,
    /// On the marking as a whole, such as which files have no row.
    pub remarks: Vec<String>,
    /// Those that the rows' evidence names.
    pub files: Files,
}

pub struct Column<'a> {
    /// The test's, and its variant's if it has one.
    pub name: String,
    pub test: &'a Test,
}

pub struct Row {
    /// The path, as the command was given it.
    pub project: String,
    /// What pages call it.
    pub name: String,
    pub outcomes: Vec<Outcome>,
    /// What may explain a mark and does not change it, such as a picture that cannot be read.
    pub warnings: Vec<String>,
    pub guesses: Vec<Guess>,
    /// A sentence on the blocks that no test ran.
    pub coverage: Option<String>,
}

/// What has come of one test on one project.
pub struct Outcome {
    pub verdict: Verdict,
    pub advice: Option<Advice>,
    pub evidence: Option<Evidence>,
}

pub struct Score {
    pub earned: Points,
    /// What the tests that were marked are worth.
    pub marked: Points,
}

impl Marks<'_> {
    pub fn score(&self, row: &Row) -> Score {
        let worth = |counts: fn(&Verdict) -> bool| {
            let cells = self.columns.iter().zip(&row.outcomes);
            let counted = cells.filter(|(_, outcome)| counts(&outcome.verdict));
            counted.map(|(column, _)| column.test.points).sum()
        };
        Score {
            earned: worth(Verdict::is_pass),
            marked: worth(|verdict| !matches!(verdict, Verdict::NotMarked(_))),
        }
    }
}

impl Row {
    /// Whether its file cannot be opened, which fails every test.
    pub fn is_unopened(&self) -> bool {
        self.outcomes.iter().all(Outcome::is_unopened)
    }

    pub fn passed(&self) -> usize {
        let outcomes = self.outcomes.iter();
        outcomes.filter(|it| it.verdict.is_pass()).count()
    }

    pub fn failed(&self) -> usize {
        self.outcomes.iter().filter_map(Outcome::failure).count()
    }

    pub fn unmarked(&self) -> usize {
        self.outcomes.len() - self.passed() - self.failed()
    }
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Outcome {
        Outcome {
            verdict,
            advice: None,
            evidence: None,
        }
    }

    pub fn failure(&self) -> Option<&Failure> {
        match &self.verdict {
            Verdict::Failed(failure) => Some(failure),
            _ => None,
        }
    }

    fn cause(&self) -> Option<&Cause> {
        self.advice.as_ref()?.cause.as_ref()
    }

    /// Any other failure has its place in the test.
    fn is_unopened(&self) -> bool {
        self.failure().is_some_and(|failure| failure.span.is_none())
    }

    /// The teacher's words. They are about the scripts, so a file that cannot be opened gets none.
    pub fn feedback<'a>(&self, test: &'a Test) -> Option<&'a str> {
        let applies = self.failure().is_some() && !self.is_unopened();
        test.feedback.as_deref().filter(|_| applies)
    }
}

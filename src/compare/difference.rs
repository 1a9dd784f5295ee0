//! A difference between two runs, with its cause and the way from that to it, in words.

use super::cause::{Search, Verdict};
use super::mismatch::Mismatch;
use super::pair::{Citation, Pair};
use super::seen::Sight;
use super::way::{self, Step};
use crate::diff::NEW;
use crate::engine::vm::Machine;
use crate::model::diagnostic::{counted, printable};
use crate::model::project::Store;
use crate::replay::cancel::Cancel;
use crate::replay::driver::{Playback, Scenario};
use crate::replay::subject::{Field, name_of};

/// What is held against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// What sprites and clones are seen to do.
    Stage,
    /// The variables and lists that both have.
    Variables,
    /// All that a trace holds.
    Trace,
}

/// One thing in which two runs differ.
pub(super) enum Symptom {
    Seen(Sight),
    Unseen(Mismatch),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub scope: Scope,
    pub frame: u64,
    pub what: String,
    /// Where a number differs, its name and that of the sprite or clone that has it.
    pub number: Option<[String; 2]>,
    pub verdict: Verdict,
    /// Those that the verdict is about.
    pub changes: Vec<CitedChange>,
    /// From the cause to the difference, as far as it could be followed.
    pub way: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CitedChange {
    pub words: String,
    pub citation: Option<Citation>,
}

/// A sentence, and the list that it leads up to.
#[derive(serde::Serialize)]
pub struct Paragraph {
    pub sentence: String,
    pub items: Vec<String>,
}

impl Scope {
    /// Whether the runs of a pair differ as they stand.
    pub fn differs(self, pair: &Pair<'_>, machines: [&Machine; 2]) -> bool {
        self.symptom(pair, machines).is_some()
    }

    /// How they differ, if they do.
    pub fn describe(self, pair: &Pair<'_>, machines: [&Machine; 2]) -> Option<String> {
        Some(self.symptom(pair, machines)?.describe(pair, machines))
    }

    fn symptom(self, pair: &Pair<'_>, machines: [&Machine; 2]) -> Option<Symptom> {
        match self {
            Scope::Stage => Sight::find(pair, machines).map(Symptom::Seen),
            Scope::Variables => Mismatch::in_variables(pair, machines).map(Symptom::Unseen),
            Scope::Trace => Mismatch::in_traces(machines).map(Symptom::Unseen),
        }
    }
}

impl Symptom {
    fn describe(&self, pair: &Pair<'_>, machines: [&Machine; 2]) -> String {
        match self {
            Symptom::Seen(sight) => sight.describe(pair, machines),
            Symptom::Unseen(mismatch) => mismatch.describe(machines),
        }
    }

    fn number(&self, pair: &Pair<'_>) -> Option<[String; 2]> {
        let (owner, field) = match self {
            Symptom::Seen(Sight::Look {
                identity, feature, ..
            }) => (*identity, feature.field()?),
            Symptom::Unseen(Mismatch::Value { subjects, .. }) => {
                (subjects[NEW].owner, subjects[NEW].field.clone())
            }
            _ => return None,
        };
        let is_number = !matches!(
            field,
            Field::Speech | Field::Costume | Field::Stored(Store::List, _)
        );
        is_number.then(|| {
            [
                printable(field.name()),
                name_of(owner, pair.projects()[NEW]),
            ]
        })
    }

    /// Whether the second of two runs has it as the baseline's has.
    pub fn is_gone(&self, pair: &Pair<'_>, machines: [&Machine; 2]) -> bool {
        match self {
            Symptom::Seen(sight) => sight.is_gone(pair, machines),
            Symptom::Unseen(mismatch) => mismatch.is_gone(pair, machines),
        }
    }
}

impl Difference {
    /// None if the runs agree after that frame.
    pub fn explain(
        pair: &Pair<'_>,
        scenario: &Scenario,
        scope: Scope,
        frame: u64,
        cancel: &Cancel,
    ) -> Option<Difference> {
        let runs = pair.variants.map(|variant| {
            let mut run = Playback::new(&variant.playable, scenario);
            run.run_to(frame);
            run.machine
        });
        let machines = runs.each_ref();
        let symptom = scope.symptom(pair, machines)?;
        let search = Search::new(pair, scenario, &symptom, machines, frame, cancel);
        let (verdict, causes) = search.run();
        let undone = match verdict {
            Verdict::AnyOne => &causes[..1],
            _ => &causes[..],
        };
        let cited = |at: &usize| {
            let change = &pair.diff.changes[*at];
            CitedChange {
                words: pair.diff.sentence(change),
                citation: pair.cite_change(change),
            }
        };
        Some(Difference {
            scope,
            frame,
            what: symptom.describe(pair, machines),
            number: symptom.number(pair),
            verdict,
            changes: causes.iter().map(cited).collect(),
            way: way::follow(pair, scenario, undone, &symptom, frame, cancel).unwrap_or_default(),
        })
    }

    pub fn headline(&self) -> String {
        let place = match self.scope {
            Scope::Variables => ", off the stage",
            Scope::Stage | Scope::Trace => "",
        };
        format!("Frame {}{place}: {}.", self.frame, self.what)
    }

    /// The cause, and then the way from it.
    pub fn paragraphs(&self) -> Vec<Paragraph> {
        let mut paragraphs = vec![Paragraph {
            sentence: self.verdict_in_words(),
            items: self.listed(|change| match &change.citation {
                Some(citation) => format!("{}: {}", citation.words, change.words),
                None => change.words.clone(),
            }),
        }];
        if !self.way.is_empty() {
            paragraphs.push(Paragraph {
                sentence: "How it comes to that:".to_owned(),
                items: self.way.iter().map(Step::to_string).collect(),
            });
        }
        paragraphs
    }

    /// The cause in one line. For a single change it is just that change.
    pub fn cause(&self) -> String {
        let changes = self.listed(|change| change.words.clone()).join("; ");
        match self.changes.len() {
            0 => self.verdict_in_words(),
            1 => changes,
            _ => format!("{} {changes}", self.verdict_in_words()),
        }
    }

    /// Where the first change of the cause is, unless the search could not tell.
    pub fn citation(&self) -> Option<&Citation> {
        let mut changes = self.changes.iter();
        let first = changes.find_map(|change| change.citation.as_ref());
        first.filter(|_| self.verdict != Verdict::Among)
    }

    fn listed(&self, word: impl Fn(&CitedChange) -> String) -> Vec<String> {
        const MOST_LISTED: usize = 6;
        let mut items: Vec<_> = self.changes.iter().take(MOST_LISTED).map(word).collect();
        if self.changes.len() > MOST_LISTED {
            let more = self.changes.len() - MOST_LISTED;
            items.push(format!("and {}", counted(more, "more change")));
        }
        items
    }

    fn verdict_in_words(&self) -> String {
        let count = self.changes.len();
        match self.verdict {
            Verdict::AnyOne if count == 1 => "The cause, since undoing it removes that:".to_owned(),
            Verdict::AnyOne => {
                format!("It takes {count} changes together. Undoing any one of them removes that:")
            }
            Verdict::Several => format!(
                "It takes several changes. Undoing no single one removes that, but undoing these \
                 {count} does:"
            ),
            Verdict::EachSuffices => format!(
                "There are several causes. Each of these {count} changes would make a difference \
                 there by itself, and it takes undoing them all to remove it:"
            ),
            Verdict::Among => format!(
                "The search for the cause reached its limit on work. Undoing these {count} changes \
                 removes that, but fewer may do:"
            ),
            Verdict::Unknown => "No cause was found.".to_owned(),
        }
    }
}

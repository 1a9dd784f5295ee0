//! Holds a project to the promises that `@test` scripts state.

mod binding;
mod click;
mod expectation;
mod guess;
mod keyboard;
mod names;
mod pattern;
mod runner;
mod search;
mod thread;

use std::fmt;

use binding::Bound;
pub use guess::Guess;
use names::Names;
use runner::Runner;
use serde::{Deserialize, Serialize};

use crate::engine::compile::SpriteId;
use crate::engine::vm::{Machine, Playable};
use crate::model::diagnostic::{Source, Span, printable};
use crate::model::project::{Block, Project};
use crate::model::value::Value;
use crate::open::LoadError;
use crate::replay::driver::Scenario;
use crate::text::Test;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    Failed(Box<Failure>),
    /// The project lacks something that the test names, or the run could not be taken to its end on
    /// this machine.
    NotMarked(Obstacle),
}

/// Why a test is not marked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// It is the same for all projects that have this obstacle.
    pub reason: String,
    /// A clause on what this project has, in the place of a name that is missing.
    pub instead: Option<String>,
}

impl From<String> for Obstacle {
    fn from(reason: String) -> Obstacle {
        Obstacle {
            reason,
            instead: None,
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.instead {
            Some(instead) => write!(out, "{}; {instead}", self.reason),
            None => out.write_str(&self.reason),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    pub frame: u64,
    pub seed: u64,
    /// The test's block.
    pub span: Option<Span>,
    /// The reporters of the condition, if it is an expectation that has failed.
    pub parts: Vec<PartValue>,
    /// Whether the run was stopped at a limit, so that it would take long to do again.
    pub is_overrun: bool,
}

/// What one reporter of a condition gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartValue {
    /// How many reporters it is in.
    pub depth: usize,
    pub span: Span,
    pub value: Seen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Seen {
    Truth(bool),
    /// Any other value in brief, or where a line of a pattern was found.
    Text(String),
}

impl From<&Value> for Seen {
    fn from(value: &Value) -> Seen {
        match value {
            Value::Bool(truth) => Seen::Truth(*truth),
            other => Seen::Text(other.brief()),
        }
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seen::Truth(truth) => truth.fmt(out),
            Seen::Text(text) => out.write_str(&printable(text)),
        }
    }
}

impl PartValue {
    pub fn is_truth(&self) -> bool {
        matches!(self.value, Seen::Truth(_))
    }
}

impl Verdict {
    /// A project that cannot be opened fails every test.
    pub fn unopened(error: &LoadError) -> Verdict {
        let why = match error {
            LoadError::File(error) => error.why.clone(),
            LoadError::Mistakes(source, found) => {
                let first = found
                    .iter()
                    .find(|found| found.is_error())
                    .unwrap_or(&found[0]);
                format!("line {}: {}", source.line(first.span), first.message)
            }
        };
        Verdict::Failed(
            Failure {
                message: format!("it cannot be opened: {why}"),
                ..Failure::default()
            }
            .into(),
        )
    }

    pub fn is_pass(&self) -> bool {
        *self == Verdict::Passed
    }

    pub fn word(&self) -> &'static str {
        match self {
            Verdict::Passed => "pass",
            Verdict::Failed(_) => "fail",
            Verdict::NotMarked(_) => "not marked",
        }
    }

    /// Why it is no pass, in one line: the gist, and the values that the condition was given.
    pub fn brief(&self, source: &Source) -> Option<String> {
        let gist = self.lines(source).into_iter().next()?;
        let Verdict::Failed(failure) = self else {
            return Some(gist);
        };
        // The parts of a script that is looked for stand on lines of their own.
        let is_on_its_line =
            |part: &PartValue| failure.span.is_some_and(|it| part.span.start < it.end);
        let (start, parts) = match failure.parts.split_first() {
            Some((condition, parts)) if is_on_its_line(condition) => {
                let condition = source.quote(condition.span);
                (format!("expected {condition}, but {gist}"), parts)
            }
            _ => (gist, &failure.parts[..]),
        };
        let values = parts.iter().filter(|part| !part.is_truth());
        let values: String = values
            .map(|part| format!("; {} is {}", source.quote(part.span), part.value))
            .collect();
        Some(start + &values)
    }

    /// Why it is no pass, the gist first.
    pub fn lines(&self, source: &Source) -> Vec<String> {
        let failure = match self {
            Verdict::Passed => return Vec::new(),
            Verdict::NotMarked(why) => return vec![printable(&why.to_string())],
            Verdict::Failed(failure) => failure,
        };
        let place = failure.span.map(|span| {
            format!(
                "{}:{}: {}",
                printable(source.position(span).file),
                source.line(span),
                source.quote(span)
            )
        });
        let parts = failure
            .parts
            .iter()
            .map(|PartValue { depth, span, value }| {
                format!(
                    "{}{} is {}",
                    "  ".repeat(depth + 1),
                    source.quote(*span),
                    value
                )
            });
        [printable(&failure.message)]
            .into_iter()
            .chain(place)
            .chain(parts)
            .collect()
    }
}

/// What all the tests of a file share.
#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub aliases: &'a [Vec<String>],
    /// What [`Examiner::guess`] gave for the project in hand. They hold for changed copies of it too.
    pub guesses: &'a [Guess],
}

/// One run of a test.
pub struct Trial {
    pub verdict: Verdict,
    /// The run as the test left it.
    pub machine: Machine,
    /// All that the test did to it.
    pub scenario: Scenario,
    pub standpoint: Standpoint,
}

/// What the blocks of a test saw, where it has failed or ended.
#[derive(Default)]
pub struct Standpoint {
    pub sprite: SpriteId,
    /// Its own variables, and then the parameters of the helper that it is in.
    pub variables: Vec<(String, Value)>,
    /// The values of its own variables as the last frame began. None in a game's first frame.
    pub earlier_values: Vec<Value>,
    /// The condition that does not hold, with the project's names.
    pub condition: Option<Block>,
    /// What its searches have taken, in their own units.
    pub search_work: u64,
}

impl Examiner<'_> {
    /// What plainly plays the part of each sprite, variable and list that the tests name and a
    /// pupil's project lacks. `tests` are all of the file's, whichever of them are to run.
    pub fn guess(&self, tests: &[Test], project: &Project, model: Option<&Project>) -> Vec<Guess> {
        guess::guess(tests, self.aliases, project, model)
    }

    /// Gives a reporter the project's names, as if the test had it where it acts as `sprite`.
    pub fn bind(
        &self,
        reporter: &mut Block,
        test: &Test,
        project: &Project,
        sprite: SpriteId,
    ) -> Result<(), String> {
        binding::bind_reporter(reporter, test, project, self.names(), sprite)
            .map_err(|missing| missing.to_string())
    }

    fn names(&self) -> Names<'_> {
        Names {
            aliases: self.aliases,
            guesses: self.guesses,
        }
    }

    pub fn trial(&self, test: &Test, playable: &Playable, seed: u64) -> Trial {
        match Bound::new(test, playable.project(), self.names()) {
            Ok(bound) => Runner::trial(test, &bound, playable, seed),
            Err(why) => Trial {
                verdict: Verdict::NotMarked(why),
                machine: Machine::new(playable.clone(), seed),
                scenario: Scenario::default(),
                standpoint: Standpoint::default(),
            },
        }
    }

    /// The places of the targets that a test is about: its sprite, or all if it has none.
    pub fn sprites_of(&self, test: &Test, project: &Project) -> Vec<usize> {
        match Bound::new(test, project, self.names()).map(|bound| bound.sprite.index()) {
            Ok(sprite) if sprite > 0 => vec![sprite],
            _ => (0..project.targets.len()).collect(),
        }
    }

    /// The verdict on the first of its seeds that does not pass. `seen` is shown each run at its
    /// end.
    pub fn judge(
        &self,
        test: &Test,
        playable: &Playable,
        mut seen: impl FnMut(&Machine),
    ) -> Verdict {
        for seed in test.seeds.clone() {
            let Trial {
                verdict, machine, ..
            } = self.trial(test, playable, seed);
            seen(&machine);
            match verdict {
                Verdict::Passed => {}
                Verdict::Failed(failure) if test.fails && failure.is_unmet_expectation() => {
                    return Verdict::Passed;
                }
                Verdict::Failed(_) | Verdict::NotMarked(_) => return verdict,
            }
        }
        if !test.fails {
            return Verdict::Passed;
        }
        let message =
            "every expectation holds, so the known bug is gone: take away `fails=true`".to_owned();
        Verdict::Failed(
            Failure {
                message,
                seed: test.seeds.start,
                span: Some(test.span),
                ..Failure::default()
            }
            .into(),
        )
    }
}

impl Failure {
    fn is_unmet_expectation(&self) -> bool {
        !self.parts.is_empty()
    }
}

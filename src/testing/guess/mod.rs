//! Takes one of a project's sprites, variables or lists for a name that the tests use and the
//! project lacks.
//!
//! A wrong guess would give a pupil a wrong mark, which is worse than none. So a guess is made only
//! where one thing fits the name and that thing fits no other name. It is made for all of a file's
//! tests at once, so that it does not depend on which of them run.

mod evidence;
mod wanted;

use std::fmt;

use serde::{Deserialize, Serialize};

use super::names::{NameKind, Names};
use crate::model::diagnostic::excerpt;
use crate::model::project::Project;
use crate::text::Test;
use evidence::Candidate;
use wanted::Wanted;

/// Something of a project's that is taken for a name in the tests. It prints as a sentence: "took
/// `Sprite1` for `boat`, since it is the only sprite".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guess {
    pub kind: NameKind,
    /// The tests' name.
    pub wanted: String,
    /// The project's name.
    pub taken: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// The names differ by a slip, a plural, a number or punctuation.
    Spelling,
    /// It has the costumes, or is set and changed by the blocks, that the model solution's is.
    LikeModel,
    /// A sprite that is renamed keeps the names of its costumes.
    CostumeName,
    /// The project has no other of its kind.
    OnlyOne,
    /// All others that the project uses go by other names of the tests or the model solution.
    OnlyOneLeft,
    /// Of the sprites that are left, no other has scripts.
    OnlyOneWithScripts,
}

/// With more names than this on either side, none is plainly meant, and comparing each with each
/// would take long.
const MOST_NAMES: usize = 200;

pub fn guess(
    tests: &[Test],
    aliases: &[Vec<String>],
    project: &Project,
    model: Option<&Project>,
) -> Vec<Guess> {
    let names = Names {
        aliases,
        guesses: &[],
    };
    let mut guesses = Vec::new();
    for kind in [NameKind::Sprite, NameKind::Variable, NameKind::List] {
        if let Some(pairing) = Pairing::new(kind, tests, names, project, model) {
            guesses.extend(pairing.settle());
        }
    }
    guesses
}

/// What a model solution has, under the tests' names where it too calls something otherwise. Left
/// under its own name, that would seem to play a part that the tests do not ask for.
fn parts_of<'a>(
    model: &'a Project,
    kind: NameKind,
    tests: &[Test],
    names: Names<'a>,
) -> Vec<Candidate<'a>> {
    let guesses = Pairing::new(kind, tests, names, model, None).map_or(Vec::new(), Pairing::settle);
    let mut parts = evidence::candidates(model, kind);
    for part in &mut parts {
        if let Some(guess) = guesses.iter().find(|guess| guess.taken == part.name) {
            part.name.clone_from(&guess.wanted);
        }
    }
    parts
}

/// The names of one kind that are still to be paired.
struct Pairing<'a> {
    kind: NameKind,
    names: Names<'a>,
    project: &'a Project,
    missing: Vec<Wanted>,
    /// What the project has under names that neither the tests nor the model solution know.
    free: Vec<Candidate<'a>>,
    in_model: Vec<Candidate<'a>>,
    guesses: Vec<Guess>,
}

impl<'a> Pairing<'a> {
    /// None if there is nothing to guess.
    fn new(
        kind: NameKind,
        tests: &[Test],
        names: Names<'a>,
        project: &'a Project,
        model: Option<&'a Project>,
    ) -> Option<Pairing<'a>> {
        let known = kind.names_in(project);
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        let wanted = wanted::in_tests(tests, kind, names);
        if known.len().max(wanted.len()) > MOST_NAMES {
            return None;
        }
        let mut missing = wanted.clone();
        missing.retain(|wanted| names.find(&wanted.name, &known).is_none());
        if missing.is_empty() {
            return None;
        }
        let in_model = model.map_or(Vec::new(), |model| parts_of(model, kind, tests, names));
        let spoken_for: Vec<&str> = (wanted.iter().map(|wanted| wanted.name.as_str()))
            .chain(in_model.iter().map(|candidate| candidate.name.as_str()))
            .chain(names.aliases.iter().flatten().map(String::as_str))
            .collect();
        let mut free = evidence::candidates(project, kind);
        free.retain(|candidate| names.find(&candidate.name, &spoken_for).is_none());
        Some(Pairing {
            kind,
            names,
            project,
            missing,
            free,
            in_model,
            guesses: Vec::new(),
        })
    }

    /// The strongest evidence goes first, and each guess leaves fewer to choose from.
    fn settle(mut self) -> Vec<Guess> {
        self.pair(Reason::Spelling, |_, wanted, candidate| {
            candidate.is_spelt_like(&wanted.name)
        });
        self.pair(Reason::LikeModel, |pairing, wanted, candidate| {
            let parts = pairing.parts_in_model(candidate);
            matches!(parts[..], [part] if pairing.names.are_same(&wanted.name, part))
        });
        self.pair(Reason::CostumeName, |_, wanted, candidate| {
            candidate.wears_costume_called(&wanted.name)
        });
        self.take_the_last();
        self.guesses
    }

    /// Pairs each name with the one candidate that fits it, if that fits no other name.
    fn pair(&mut self, reason: Reason, fits: impl Fn(&Self, &Wanted, &Candidate<'_>) -> bool) {
        let mut pairs = Vec::new();
        for wanted in &self.missing {
            for candidate in &self.free {
                if self.may_play(wanted, candidate) && fits(self, wanted, candidate) {
                    pairs.push((wanted.name.clone(), candidate.name.clone()));
                }
            }
        }
        for (wanted, taken) in &pairs {
            let mut rivals = pairs
                .iter()
                .filter(|pair| pair.0 == *wanted || pair.1 == *taken);
            if rivals.nth(1).is_none() {
                self.take(wanted, taken, reason);
            }
        }
    }

    /// Where one name is still missing, it may be clear what is left for it.
    fn take_the_last(&mut self) {
        let [wanted] = &self.missing[..] else {
            return;
        };
        let left: Vec<&Candidate<'a>> = (self.free.iter())
            .filter(|candidate| self.may_play(wanted, candidate))
            .collect();
        let is_alone = self.kind.names_in(self.project).len() == 1;
        let used: Vec<_> = left.iter().filter(|it| it.is_used).collect();
        let with_scripts: Vec<_> = left.iter().filter(|it| it.has_scripts()).collect();
        let (candidate, reason) = match (&left[..], &used[..], &with_scripts[..]) {
            ([only], _, _) if is_alone => (*only, Reason::OnlyOne),
            // A sprite that a test is about must do something, but one that it only names may be
            // scenery.
            (_, [_], [only]) if wanted.is_subject => (**only, Reason::OnlyOneLeft),
            (_, _, [only]) if wanted.is_subject => (**only, Reason::OnlyOneWithScripts),
            (_, [only], _) if !wanted.is_subject && (left.len() == 1 || !only.has_scripts()) => {
                (**only, Reason::OnlyOneLeft)
            }
            _ => return,
        };
        let taken = candidate.name.clone();
        self.take(&wanted.name.clone(), &taken, reason);
    }

    /// Whether nothing speaks against a guess.
    fn may_play(&self, wanted: &Wanted, candidate: &Candidate<'_>) -> bool {
        let main_sprite = self.project.main_sprite();
        let is_main = main_sprite.is_some_and(|at| self.project.targets[at].name == candidate.name);
        if wanted.is_beside_main_sprite && is_main {
            return false;
        }
        let parts = self.parts_in_model(candidate);
        parts.is_empty() || self.names.find(&wanted.name, &parts).is_some()
    }

    /// The names of what the candidate is like in the model solution.
    fn parts_in_model(&self, candidate: &Candidate<'_>) -> Vec<&str> {
        let alike = self.in_model.iter().filter(|it| it.is_like(candidate));
        alike.map(|it| it.name.as_str()).collect()
    }

    fn take(&mut self, wanted: &str, taken: &str, reason: Reason) {
        self.missing.retain(|other| other.name != wanted);
        self.free.retain(|candidate| candidate.name != taken);
        self.guesses.push(Guess {
            kind: self.kind,
            wanted: wanted.to_owned(),
            taken: taken.to_owned(),
            reason,
        });
    }
}

impl fmt::Display for Guess {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let taken = excerpt(&self.taken);
        let wanted = excerpt(&self.wanted);
        let noun = self.kind.noun();
        write!(out, "took `{taken}` for `{wanted}`, since ")?;
        match self.reason {
            Reason::Spelling => write!(out, "it is spelt nearly the same"),
            Reason::LikeModel if self.kind == NameKind::Sprite => {
                write!(out, "it has that sprite's costume in the model solution")
            }
            Reason::LikeModel => write!(out, "it is changed as that is in the model solution"),
            Reason::CostumeName => write!(out, "its costume has that name"),
            Reason::OnlyOne => write!(out, "it is the only {noun}"),
            Reason::OnlyOneLeft => write!(out, "it is the only {noun} left that the project uses"),
            Reason::OnlyOneWithScripts => {
                write!(out, "it is the only sprite left whose scripts do something")
            }
        }
    }
}

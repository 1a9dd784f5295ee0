//! A repair, cut into the steps that a pupil would take.

use super::wording::ChangedScript;
use crate::diff::{Change, Diff, Kind, NEW, OLD, Options};
use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::{Span, printable};
use crate::model::project::Project;
use crate::text::{Care, StackPrinter};

/// From a pupil's project to the repaired one.
pub struct Edit<'a> {
    pub before: &'a Project,
    pub after: Project,
    pub diff: Diff,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub action: Action,
    /// The place in the pupil's project of the sprite that changes, unless that is new.
    pub sprite: Option<usize>,
    /// The kinds of block that it brings in, reporters too.
    pub added: Vec<Opcode>,
    /// The pupil's blocks that it changes, moves or takes out.
    pub touched: Vec<Span>,
    /// A clause that says it.
    words: String,
}

/// Each with the kind of block that it is done with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Loose blocks go into a script.
    Join,
    Add,
    Remove(Opcode),
    Move,
    Replace {
        old: Opcode,
        new: Opcode,
    },
    /// A slot that was empty gets something.
    Fill(Opcode),
    /// A slot gets something else.
    Set(Opcode),
    Wrap(Opcode),
    Unwrap(Opcode),
    /// Something that is no script changes, such as a costume.
    Declare,
}

impl<'a> Edit<'a> {
    pub fn between(before: &'a Project, after: Project, language: Language) -> Edit<'a> {
        let options = Options {
            languages: [language; 2],
            ..Options::default()
        };
        let projects = [before, &after];
        let diff = Diff::with_options(projects, &options);
        let printers = projects.map(|project| StackPrinter::new(project, language, Care::Usual));
        let mut steps = Vec::new();
        for change in with_neighbours_joined(&diff.changes) {
            let pair = &diff.targets[change.target];
            let mut step = Step {
                action: Action::Declare,
                sprite: pair.places[OLD],
                added: Vec::new(),
                touched: change.spans[OLD].clone(),
                words: format!("change the project so that {}", change.words),
            };
            if let (Some(script), [Some(old), Some(new)]) = (change.script, pair.places) {
                let targets = [&before.targets[old], &after.targets[new]];
                let printers = [printers[OLD].of_target(old), printers[NEW].of_target(new)];
                let script = ChangedScript::new(targets, printers, &pair.scripts[script]);
                let Some((action, words)) = script.action(&change) else {
                    continue;
                };
                step.action = action;
                step.words = words;
                step.added = script.added_kinds(&change);
            }
            steps.push(step);
        }
        Edit {
            before,
            after,
            diff,
            steps,
        }
    }

    /// One for each step. A sprite is named in the first of its own.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let mut named = None;
        for step in &self.steps {
            let start = match step.sprite {
                Some(0) if named != step.sprite => "On the stage,".to_owned(),
                Some(sprite) if named != step.sprite => {
                    format!("In {},", printable(&self.before.targets[sprite].name))
                }
                _ if sentences.is_empty() => "First".to_owned(),
                _ => "Then".to_owned(),
            };
            named = step.sprite;
            sentences.push(format!("{start} {}.", step.words));
        }
        sentences
    }

    /// The places in the pupil's project of the sprites that change.
    pub fn sprites(&self) -> Vec<usize> {
        let mut sprites: Vec<_> = self.steps.iter().filter_map(|step| step.sprite).collect();
        sprites.sort_unstable();
        sprites.dedup();
        sprites
    }
}

/// The changes that a pupil has to make, with blocks that are added or removed in a row as one.
fn with_neighbours_joined(changes: &[Change]) -> Vec<Change> {
    let mut joined: Vec<Change> = Vec::new();
    for change in changes {
        let side = match change.kind {
            // These only come with another change, as a monitor does with `show variable`.
            Kind::LooseAdded | Kind::LooseRemoved | Kind::Monitor(_) => continue,
            Kind::BlockAdded => Some(NEW),
            Kind::BlockRemoved => Some(OLD),
            _ => None,
        };
        if let (Some(side), Some(last)) = (side, joined.last_mut())
            && (last.target, last.script, &last.kind)
                == (change.target, change.script, &change.kind)
            && last.rows[side].last().map(|row| row + 1) == change.rows[side].first().copied()
        {
            last.rows[side].extend(&change.rows[side]);
            last.spans[side].extend(&change.spans[side]);
        } else {
            joined.push(change.clone());
        }
    }
    joined
}

//! One thing that a pupil would do toward a repair.

use super::wording::ChangedScript;
use crate::diff::{Change, Diff, Kind, NEW, OLD};
use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::Span;
use crate::model::project::Project;
use crate::text::{Care, StackPrinter};

pub struct Step {
    pub action: Action,
    /// The place in the pupil's project of the sprite that changes, unless that is new.
    pub sprite: Option<usize>,
    /// The kinds of block that it brings in, reporters too.
    pub added: Vec<Opcode>,
    /// The pupil's blocks that it changes, moves or takes out.
    pub touched: Vec<Span>,
    /// How many blocks it gives away.
    pub size: usize,
    /// A clause that says it.
    words: String,
    /// A clause that says only where to begin.
    pub nudge: String,
    /// Where its block stands, if the script has others like it.
    whereabouts: Option<String>,
    /// At how many blocks of the sprite's the same is to be done.
    times: usize,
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

impl Step {
    /// The steps from the one project to the other.
    pub fn all(projects: [&Project; 2], diff: &Diff, language: Language) -> Vec<Step> {
        let printers = projects.map(|project| StackPrinter::new(project, language, Care::Usual));
        let mut steps: Vec<Step> = Vec::new();
        for change in with_neighbours_joined(&diff.changes) {
            let pair = &diff.targets[change.target];
            let mut step = Step::declaring(&change, pair.places[OLD]);
            match (change.script, pair.places) {
                (Some(script), [Some(old), Some(new)]) => {
                    let targets = [&projects[OLD].targets[old], &projects[NEW].targets[new]];
                    let printers = [printers[OLD].of_target(old), printers[NEW].of_target(new)];
                    let script = ChangedScript::new(targets, printers, &pair.scripts[script]);
                    let Some((action, words)) = script.action(&change) else {
                        continue;
                    };
                    step.action = action;
                    step.words = words;
                    step.nudge = script.nudge(&change);
                    step.whereabouts = script.whereabouts(&change);
                    step.added = script.added_kinds(&change);
                    if !script.joins_one_stack(&change) {
                        step.size = step.added.len().max(1);
                    }
                }
                (_, [None, Some(new)]) => {
                    projects[NEW].targets[new].visit(&mut |_| step.size += 1);
                }
                _ => {}
            }
            let is_alike = |it: &&mut Step| (it.sprite, &it.words) == (step.sprite, &step.words);
            match steps.iter_mut().find(is_alike) {
                Some(alike) => {
                    alike.times += 1;
                    alike.touched.extend(step.touched);
                }
                None => steps.push(step),
            }
        }
        steps
    }

    fn declaring(change: &Change, sprite: Option<usize>) -> Step {
        let words = format!("change the project so that {}", change.words);
        Step {
            action: Action::Declare,
            sprite,
            added: Vec::new(),
            touched: change.spans[OLD].clone(),
            size: 1,
            nudge: words.clone(),
            words,
            whereabouts: None,
            times: 1,
        }
    }

    /// Its words, with what tells its blocks from others like them.
    pub fn clause(&self) -> String {
        match (self.times, &self.whereabouts) {
            (1, None) => self.words.clone(),
            (1, Some(place)) => format!("{} (the one {place})", self.words),
            (times, _) => format!("{}, in {times} places", self.words),
        }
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

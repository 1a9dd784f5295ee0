//! Cuts a repair into steps, and says each as a teacher would: what to do, and where.

use crate::diff::{Change, Diff, Kind, NEW, OLD, Options, ScriptPair};
use crate::model::align::{Row, openers, rows_of};
use crate::model::blocks::{Language, Opcode, Shape};
use crate::model::diagnostic::{Span, counted, printable, shortened};
use crate::model::project::{Block, Input, Project, Target};
use crate::text::{BlockPrinter, Care, StackPrinter};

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
    /// The blocks that it brings in, reporters too.
    pub added: Vec<Opcode>,
    /// The pupil's blocks that it changes, moves or takes out.
    pub touched: Vec<Span>,
    sentence: String,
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
        for change in &diff.changes {
            let pair = &diff.targets[change.target];
            let sprite = pair.places[OLD];
            match (change.script, pair.places) {
                _ if change.kind.is_loose() || is_implied(change) => {}
                (Some(script), [Some(old), Some(new)]) => {
                    let targets = [&before.targets[old], &after.targets[new]];
                    let printers = [printers[OLD].of_target(old), printers[NEW].of_target(new)];
                    let script = Script::new(targets, printers, &pair.scripts[script]);
                    steps.extend(script.step(change, old));
                }
                _ => steps.push(Step {
                    action: Action::Declare,
                    sprite,
                    added: Vec::new(),
                    touched: Vec::new(),
                    sentence: format!("Change the project so that {}.", diff.sentence(change)),
                }),
            }
        }
        Edit {
            before,
            after,
            diff,
            steps,
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        self.steps.iter().map(|it| it.sentence.clone()).collect()
    }

    /// The places in the pupil's project of the sprites that change.
    pub fn sprites(&self) -> Vec<usize> {
        let mut sprites: Vec<_> = self.steps.iter().filter_map(|step| step.sprite).collect();
        sprites.sort_unstable();
        sprites.dedup();
        sprites
    }
}

/// Whether it only comes with another change, as a monitor does with `show variable`.
fn is_implied(change: &Change) -> bool {
    matches!(change.kind, Kind::Monitor(_) | Kind::ScriptOrder)
}

/// One script before and after.
struct Script<'a> {
    targets: [&'a Target; 2],
    printers: [BlockPrinter<'a>; 2],
    rows: [Vec<Row>; 2],
    /// The spans of the blocks of the sprite that lay loose.
    loose: Vec<Span>,
}

impl<'a> Script<'a> {
    fn new(
        targets: [&'a Target; 2],
        printers: [BlockPrinter<'a>; 2],
        pair: &ScriptPair,
    ) -> Script<'a> {
        let rows = [OLD, NEW].map(|side| match pair.places[side] {
            Some(place) => rows_of(&targets[side].scripts[place].blocks),
            None => Vec::new(),
        });
        let mut loose = Vec::new();
        for script in targets[OLD].scripts.iter().filter(|it| it.hat().is_none()) {
            for block in &script.blocks {
                block.visit(&mut |block| loose.push(block.span));
            }
        }
        Script {
            targets,
            printers,
            rows,
            loose,
        }
    }

    fn step(&self, change: &Change, sprite: usize) -> Option<Step> {
        let (action, words) = self.action(change)?;
        let mut added = Vec::new();
        for block in self.blocks(change, NEW) {
            block.visit(&mut |block| added.push(block.opcode));
        }
        for block in self.blocks(change, OLD) {
            block.visit(&mut |block| added.retain(|opcode| *opcode != block.opcode));
        }
        let name = printable(&self.targets[OLD].name);
        Some(Step {
            action,
            sprite: Some(sprite),
            added,
            touched: change.spans[OLD].clone(),
            sentence: format!("In {name}, {words}."),
        })
    }

    fn blocks(&self, change: &Change, side: usize) -> Vec<&Block> {
        let rows = change.rows[side].iter();
        rows.filter_map(|at| self.rows[side][*at].block()).collect()
    }

    /// None for a row that is said with the one before it.
    fn action(&self, change: &Change) -> Option<(Action, String)> {
        let line = |side: usize| self.line(side, change.rows[side][0]);
        let opcode = |side: usize| {
            let block = self.rows[side][change.rows[side][0]].block();
            block.map_or(Opcode::IfElse, |block| block.opcode)
        };
        let with_more = |side: usize| match self.blocks(change, side).len() {
            0 | 1 => line(side),
            count => format!("{} with {}", line(side), counted(count - 1, "more block")),
        };
        let place = || self.place(change.rows[NEW][0]);
        Some(match &change.kind {
            Kind::BlockAdded if self.was_loose(change.rows[NEW][0]) => {
                let row = change.rows[NEW][0];
                if self.block_above(row).is_some_and(|it| self.was_loose(it)) {
                    return None;
                }
                let words = format!("join the loose blocks from {} on, {}", line(NEW), place());
                (Action::Join, words)
            }
            Kind::ScriptAdded if self.was_loose(1) => {
                let loose = self.line(NEW, 1);
                let words = format!("put {} on top of the loose {loose}", line(NEW));
                (Action::Join, words)
            }
            Kind::ScriptAdded => (Action::Add, format!("add the script {}", with_more(NEW))),
            Kind::BlockAdded => (Action::Add, format!("add {} {}", with_more(NEW), place())),
            Kind::BlockRemoved | Kind::ScriptRemoved => {
                let words = format!("take out {}", with_more(OLD));
                (Action::Remove(opcode(OLD)), words)
            }
            Kind::BlockMoved => {
                let words = format!("move {} so that it is {}", with_more(NEW), place());
                (Action::Move, words)
            }
            Kind::Wrapped => {
                let first = self.line(NEW, change.rows[NEW][0] + 1);
                let words = format!("put {} round the blocks from {first} on", line(NEW));
                (Action::Wrap(opcode(NEW)), words)
            }
            Kind::Unwrapped => {
                let words = format!("take out {}, and keep what is inside it", line(OLD));
                (Action::Unwrap(opcode(OLD)), words)
            }
            Kind::InputChanged(path) => {
                let [old, new] =
                    [OLD, NEW].map(|side| input_at(self.blocks(change, side)[0], path));
                let action = if new.block().is_some_and(|it| self.loose.contains(&it.span)) {
                    Action::Join
                } else if old.block().is_none() && old.name().is_empty() {
                    Action::Fill(opcode(OLD))
                } else {
                    Action::Set(opcode(OLD))
                };
                (action, format!("change {} to {}", line(OLD), line(NEW)))
            }
            _ => {
                let [old, new] = [OLD, NEW].map(opcode);
                let words = format!("use {} in place of {}", line(NEW), line(OLD));
                (Action::Replace { old, new }, words)
            }
        })
    }

    fn was_loose(&self, row: usize) -> bool {
        let block = self.rows[NEW].get(row).and_then(Row::block);
        block.is_some_and(|it| it.span != Span::default() && self.loose.contains(&it.span))
    }

    /// The row of the block that a new row's block hangs under.
    fn block_above(&self, row: usize) -> Option<usize> {
        let above = row.checked_sub(1)?;
        match &self.rows[NEW][above] {
            Row::End => openers(&self.rows[NEW])[above],
            line if line.opens() || *line == Row::Else => None,
            _ => Some(above),
        }
    }

    fn place(&self, row: usize) -> String {
        match self.block_above(row) {
            Some(above) => format!("under {}", self.line(NEW, above)),
            None => format!("inside {}", self.line(NEW, row.saturating_sub(1))),
        }
    }

    fn line(&self, side: usize, row: usize) -> String {
        const MOST_LETTERS: usize = 100;
        let hat = self.rows[side].first().and_then(Row::block);
        let hat = hat.filter(|hat| hat.opcode.shape() == Shape::Hat);
        let definition = hat.and_then(|hat| hat.custom.as_deref());
        let text = match &self.rows[side][row] {
            Row::Block(block) => self.printers[side].line(block, definition),
            closer => self.printers[side].closer(closer).to_owned(),
        };
        format!("`{}`", printable(&shortened(&text, MOST_LETTERS)))
    }
}

fn input_at<'a>(block: &'a Block, path: &[usize]) -> &'a Input {
    let input = &block.inputs[path[0]];
    match input.block() {
        Some(inner) if path.len() > 1 => input_at(inner, &path[1..]),
        _ => input,
    }
}

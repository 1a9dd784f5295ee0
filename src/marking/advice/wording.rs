//! Says one change to a script as a teacher would: what to do, and where.

use super::model::is_new;
use super::step::Action;
use crate::diff::{Change, Kind, NEW, OLD, ScriptPair};
use crate::model::align::{Link, Row, last_row, openers, rows_of};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{counted, printable, shortened};
use crate::model::project::{Block, Input, Target};
use crate::text::BlockPrinter;

/// One script before and after a repair.
pub struct ChangedScript<'a> {
    printers: [BlockPrinter<'a>; 2],
    rows: [Vec<Row>; 2],
    links: &'a [Link],
    /// The sprite's blocks that lay loose.
    loose: Vec<&'a Block>,
}

impl<'a> ChangedScript<'a> {
    pub fn new(
        targets: [&'a Target; 2],
        printers: [BlockPrinter<'a>; 2],
        pair: &'a ScriptPair,
    ) -> ChangedScript<'a> {
        let rows = [OLD, NEW].map(|side| match pair.places[side] {
            Some(place) => rows_of(&targets[side].scripts[place].blocks),
            None => Vec::new(),
        });
        let mut loose = Vec::new();
        for script in targets[OLD].scripts.iter().filter(|it| it.hat().is_none()) {
            for block in &script.blocks {
                block.visit(&mut |block| loose.push(block));
            }
        }
        ChangedScript {
            printers,
            rows,
            links: &pair.links,
            loose,
        }
    }

    /// The kinds of block that the changed rows have afterwards and had not before.
    pub fn added_kinds(&self, change: &Change) -> Vec<Opcode> {
        let mut added = Vec::new();
        for block in self.blocks(change, NEW) {
            block.visit(&mut |block| added.push(block.opcode));
        }
        for block in self.blocks(change, OLD) {
            block.visit(&mut |block| added.retain(|opcode| *opcode != block.opcode));
        }
        added
    }

    /// With a clause that says it. None for a change that another one's clause covers.
    pub fn action(&self, change: &Change) -> Option<(Action, String)> {
        let row = |side: usize| change.rows[side][0];
        let line = |side: usize| self.line(side, row(side));
        let block = |side: usize| self.rows[side][row(side)].block();
        let opcode = |side: usize| block(side).map_or(Opcode::IfElse, |block| block.opcode);
        let all = |side: usize| self.listed(side, &change.rows[side]);
        Some(match &change.kind {
            Kind::BlockAdded if self.joins_one_stack(change) => {
                let words = format!("snap the loose {} {}", line(NEW), self.place(NEW, row(NEW)));
                (Action::Join, words)
            }
            Kind::ScriptAdded if self.joins_one_stack(change) => {
                let words = format!(
                    "put {} on top of the loose {}",
                    line(NEW),
                    self.line(NEW, 1)
                );
                (Action::Join, words)
            }
            Kind::BlockAdded if self.has_the_pieces(change) => {
                let words = format!("use the loose blocks to build {}", self.placed(change));
                (Action::Join, words)
            }
            Kind::BlockAdded => (Action::Add, format!("add {}", self.placed(change))),
            Kind::ScriptAdded => (Action::Add, format!("add a script of {}", all(NEW))),
            // To a diff, a block that goes into an empty `if` has got a new `if` round it.
            Kind::Wrapped if block(NEW).is_some_and(|it| !is_new(it)) => {
                let moved = self.line(NEW, row(NEW) + 1);
                (Action::Move, format!("move {moved} into {}", line(NEW)))
            }
            Kind::BlockRemoved if block(OLD).is_some_and(|it| self.is_kept(it)) => return None,
            Kind::BlockRemoved | Kind::ScriptRemoved => (
                Action::Remove(opcode(OLD)),
                format!("take out {}", all(OLD)),
            ),
            Kind::BlockMoved => {
                let place = self.place(NEW, row(NEW));
                (
                    Action::Move,
                    format!("move {} so that it is {place}", all(NEW)),
                )
            }
            Kind::Wrapped => {
                let words = format!("put {} round {}", line(NEW), self.wrapped(row(NEW)));
                (Action::Wrap(opcode(NEW)), words)
            }
            Kind::Unwrapped => match block(OLD).and_then(|it| self.row_afterwards(it)) {
                Some(kept) => {
                    let (line, place) = (line(OLD), self.place(NEW, kept));
                    let words =
                        format!("move {line}, without what it holds, so that it is {place}");
                    (Action::Move, words)
                }
                None => {
                    let words = format!("take out {}, and keep what is inside it", line(OLD));
                    (Action::Unwrap(opcode(OLD)), words)
                }
            },
            Kind::InputChanged(path) => {
                let action = self.change_of_slot([block(OLD)?, block(NEW)?], path)?;
                (action, format!("change {} to {}", line(OLD), line(NEW)))
            }
            _ => {
                let [old, new] = [OLD, NEW].map(opcode);
                let words = format!("use {} in place of {}", line(NEW), line(OLD));
                (Action::Replace { old, new }, words)
            }
        })
    }

    /// Whether it only puts to use a stack that lay loose.
    pub fn joins_one_stack(&self, change: &Change) -> bool {
        match change.kind {
            Kind::BlockAdded => self.was_loose(change.rows[NEW][0]),
            Kind::ScriptAdded => self.was_loose(1),
            _ => false,
        }
    }

    /// A clause that says where to begin, and shows nothing of what goes into a slot.
    pub fn nudge(&self, change: &Change) -> String {
        let row = |side: usize| change.rows[side][0];
        match change.kind {
            Kind::BlockAdded => {
                let first = self.rows[NEW][row(NEW)].block();
                let first = kind_of_block(first.map_or(Opcode::IfElse, |it| it.opcode));
                format!("begin with {first} {}", self.place(NEW, row(NEW)))
            }
            Kind::ScriptAdded => format!("begin a new script with {}", self.line(NEW, 0)),
            Kind::Wrapped => format!(
                "think about when {} should run",
                self.old_line_after(row(NEW))
            ),
            _ => format!("look again at {}", self.line(OLD, row(OLD))),
        }
    }

    /// Where the block that changes stands, if the script has another that reads the same.
    pub fn whereabouts(&self, change: &Change) -> Option<String> {
        let &[row] = &change.rows[OLD][..] else {
            return None;
        };
        let rows = &self.rows[OLD];
        let has_twin = rows.iter().filter(|it| **it == rows[row]).count() > 1;
        (has_twin && change.kind != Kind::BlockMoved).then(|| self.place(OLD, row))
    }

    /// `path` has the slot to take at each level.
    fn change_of_slot(&self, [old, new]: [&Block; 2], path: &[usize]) -> Option<Action> {
        let (slot, rest) = path.split_first()?;
        let inputs = [&old.inputs[*slot], &new.inputs[*slot]];
        Some(match inputs {
            [Input::Block(old), Input::Block(new)] if !rest.is_empty() => {
                return self.change_of_slot([old, new], rest);
            }
            [_, Input::Block(new)] if self.lay_loose(new) => Action::Join,
            [was, _] if was.block().is_none() && was.name().is_empty() => Action::Fill(old.opcode),
            _ => Action::Set(old.opcode),
        })
    }

    fn blocks(&self, change: &Change, side: usize) -> impl Iterator<Item = &Block> {
        let rows = change.rows[side].iter();
        rows.filter_map(move |at| self.rows[side][*at].block())
    }

    fn was_loose(&self, row: usize) -> bool {
        let block = self.rows[NEW].get(row).and_then(Row::block);
        block.is_some_and(|it| self.lay_loose(it))
    }

    fn lay_loose(&self, block: &Block) -> bool {
        !is_new(block) && self.loose.iter().any(|it| it.span == block.span)
    }

    /// Whether the pupil has each of the new blocks, or one of its kind, lying about.
    fn has_the_pieces(&self, change: &Change) -> bool {
        let mut pieces: Vec<Opcode> = self.loose.iter().map(|it| it.opcode).collect();
        self.added_kinds(change).iter().all(|kind| {
            let piece = pieces.iter().position(|it| it == kind);
            piece.map(|at| pieces.swap_remove(at)).is_some()
        })
    }

    fn is_kept(&self, block: &Block) -> bool {
        self.row_afterwards(block).is_some()
    }

    /// Where the repaired script has one of the pupil's blocks.
    fn row_afterwards(&self, block: &Block) -> Option<usize> {
        let is_it = |row: &Row| row.block().is_some_and(|it| it.span == block.span);
        self.rows[NEW]
            .iter()
            .position(is_it)
            .filter(|_| !is_new(block))
    }

    /// Where a row stands.
    fn place(&self, side: usize, row: usize) -> String {
        let above = row.saturating_sub(1);
        match &self.rows[side][above] {
            Row::End => {
                let opener = openers(&self.rows[side])[above].unwrap_or(above);
                format!("after the end of {}", self.line(side, opener))
            }
            line if line.opens() || *line == Row::Else => {
                format!("inside {}", self.line(side, above))
            }
            _ => format!("under {}", self.line(side, above)),
        }
    }

    /// The blocks inside the one at a row, as a pupil finds them before it is there.
    fn wrapped(&self, row: usize) -> String {
        let rows = &self.rows[NEW];
        let first = self.old_line_after(row);
        let end = last_row(rows, row);
        if rows.get(end + 1).and_then(Row::block).is_none() {
            format!("the blocks from {first} on")
        } else if last_row(rows, row + 1) + 1 == end {
            first
        } else {
            format!(
                "the blocks from {first} to just before {}",
                self.old_line_after(end)
            )
        }
    }

    /// The first of the pupil's own lines below a row of the repaired script. Steps go from the top
    /// down, so the changes below that row have not been made yet.
    fn old_line_after(&self, row: usize) -> String {
        let kept = self.links.iter().find_map(|link| match *link {
            Link::Pair(old, new) if new > row && self.rows[OLD][old].block().is_some() => Some(old),
            _ => None,
        });
        kept.map_or_else(|| self.line(NEW, row + 1), |old| self.line(OLD, old))
    }

    /// The new blocks, and where they go.
    fn placed(&self, change: &Change) -> String {
        let rows = &change.rows[NEW];
        let place = self.place(NEW, rows[0]);
        let wraps_the_rest = rows.last() == Some(&last_row(&self.rows[NEW], rows[0]));
        if wraps_the_rest && rows.len() > 2 {
            let inner = self.listed(NEW, &rows[1..]);
            format!("{} {place}, with {inner} in it", self.line(NEW, rows[0]))
        } else {
            format!("{} {place}", self.listed(NEW, rows))
        }
    }

    /// The first few of some rows' blocks. The picture has them all.
    fn listed(&self, side: usize, rows: &[usize]) -> String {
        const MOST_NAMED: usize = 4;
        let rows = rows.iter().filter(|at| self.rows[side][**at] != Row::End);
        let mut lines: Vec<String> = rows.map(|at| self.line(side, *at)).collect();
        if lines.len() > MOST_NAMED {
            let others = lines.split_off(MOST_NAMED - 1);
            lines.push(counted(others.len(), "more block"));
        }
        match lines.split_last() {
            Some((last, others)) if !others.is_empty() => {
                format!("{} and {last}", others.join(", "))
            }
            _ => lines.concat(),
        }
    }

    fn line(&self, side: usize, row: usize) -> String {
        const MOST_LETTERS: usize = 100;
        let first = self.rows[side].first().and_then(Row::block);
        let definition = first.filter(|it| it.opcode == Opcode::Define);
        let definition = definition.and_then(|hat| hat.custom.as_deref());
        let text = match &self.rows[side][row] {
            Row::Block(block) => self.printers[side].line(block, definition),
            closer => self.printers[side].closer(closer).to_owned(),
        };
        format!("`{}`", printable(&shortened(&text, MOST_LETTERS)))
    }
}

/// A kind of block, with nothing in its slots.
pub fn kind_of_block(opcode: Opcode) -> String {
    let spec = match opcode {
        Opcode::IfElse => return "`if … then … else`".to_owned(),
        Opcode::Variable => return "a variable".to_owned(),
        opcode => opcode.spec(),
    };
    if spec.text.is_empty() {
        return "a custom block".to_owned();
    }
    let mut text = spec.text.to_owned();
    for slot in 1..=spec.slots.len() {
        text = text.replace(&format!("%{slot}"), "…");
    }
    format!("`{text}`")
}

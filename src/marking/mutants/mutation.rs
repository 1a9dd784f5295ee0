//! One small change to a project, as plain data that a worker can be sent.

use serde::{Deserialize, Serialize};

use crate::model::align::{Row, blocks_of, last_row, rows_of};
use crate::model::blocks::{Opcode, Shape};
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Input, Project};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutation {
    pub(super) target: usize,
    pub(super) script: usize,
    /// As `rows_of` counts them.
    pub(super) row: usize,
    /// Where that row is written.
    pub(super) span: Span,
    /// The slot to take at each level, from the row's block to the one that changes.
    pub(super) path: Vec<usize>,
    pub(super) slip: Slip,
}

/// What a pupil might do to a block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Slip {
    /// With all that it wraps.
    LeaveOut,
    /// What it wraps stays.
    Unwrap,
    /// For its [`counterpart`].
    Swap,
    /// Its condition gets a `not`, or loses one.
    Negate,
    /// A slot gets another number, colour or menu item.
    Fill(usize, String),
}

impl Mutation {
    /// None if it was made for another project.
    pub(super) fn apply(&self, model: &Project) -> Option<Project> {
        let mut project = model.clone();
        let target = project.targets.get_mut(self.target)?;
        let script = target.scripts.get_mut(self.script)?;
        let mut rows = rows_of(&script.blocks);
        let last = last_row(&rows, self.row);
        let Row::Block(line) = rows.get_mut(self.row)? else {
            return None;
        };
        let block = follow(line, &self.path)?;
        match &self.slip {
            Slip::LeaveOut => _ = rows.drain(self.row..=last),
            Slip::Unwrap => {
                rows.remove(last);
                rows.remove(self.row);
            }
            Slip::Swap => {
                block.opcode = counterpart(block.opcode, self.target)?;
                if block.opcode.shape() == Shape::Hat {
                    block.inputs.clear();
                    block.input_spans = Box::default();
                }
            }
            Slip::Negate => negate(block.inputs.first_mut()?),
            Slip::Fill(slot, text) => *block.inputs.get_mut(*slot)? = text.as_str().into(),
        }
        script.blocks = blocks_of(rows);
        Some(project)
    }
}

fn follow<'a>(mut block: &'a mut Block, path: &[usize]) -> Option<&'a mut Block> {
    for slot in path {
        let Input::Block(inner) = block.inputs.get_mut(*slot)? else {
            return None;
        };
        block = inner;
    }
    Some(block)
}

fn negate(condition: &mut Input) {
    *condition = match std::mem::replace(condition, Input::Empty) {
        Input::Block(mut not) if not.opcode == Opcode::Not => not.inputs.swap_remove(0),
        other => Block::new(Opcode::Not, [other]).into(),
    };
}

/// The block that pupils take in the place of another, in the target at a place. It has the same
/// slots, but for a hat, which has none.
pub(super) fn counterpart(opcode: Opcode, target: usize) -> Option<Opcode> {
    use Opcode::*;
    const PAIRS: [[Opcode; 2]; 6] = [
        [Greater, Less],
        [And, Or],
        [Add, Subtract],
        [ChangeX, ChangeY],
        [SetX, SetY],
        [SetVariable, ChangeVariable],
    ];
    match opcode {
        Define => None,
        WhenFlag if target == 0 => Some(WhenStageClicked),
        WhenFlag => Some(WhenClicked),
        _ if opcode.shape() == Shape::Hat => Some(WhenFlag),
        _ => {
            let pair = PAIRS.iter().find(|pair| pair.contains(&opcode))?;
            pair.iter().copied().find(|other| *other != opcode)
        }
    }
}

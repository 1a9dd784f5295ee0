//! What a search is for.

use super::gauge::Predicate;
use super::walker::{Observer, Walker};
use crate::engine::compile::{BlockId, SpriteId};
use crate::engine::vm::TargetId;
use crate::model::blocks::Opcode;
use crate::model::project::{Block, Input};
use crate::model::value::Value;
use crate::replay::reporter::Reporter;

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// It holds after some frame, as the sprite itself sees it.
    Condition {
        condition: Input,
        sprite: SpriteId,
        /// A test's own variables.
        locals: Vec<(String, Value)>,
    },
    /// It is sent.
    Message(String),
    /// One of them runs.
    Blocks(Vec<BlockId>),
}

impl Goal {
    /// Such a goal can be reached while no script runs.
    pub(super) fn reads_clock(&self) -> bool {
        use Opcode::{Current, DaysSince2000, Timer};
        let is_clock = |block: &Block| matches!(block.opcode, Timer | Current | DaysSince2000);
        matches!(self, Goal::Condition { condition, .. } if condition.holds(is_clock))
    }

    pub(super) fn predicate(&self) -> Option<Predicate> {
        let (condition, sprite, locals) = match self {
            Goal::Condition {
                condition,
                sprite,
                locals,
            } => (condition.clone(), *sprite, locals.clone()),
            Goal::Message(name) => {
                let times = Block::new(Opcode::TimesSent, [name.as_str().into()]);
                let is_sent = Block::new(Opcode::Greater, [times.into(), "0".into()]);
                (is_sent.into(), SpriteId::STAGE, Vec::new())
            }
            Goal::Blocks(_) => return None,
        };
        Some(Predicate {
            condition,
            wanted: true,
            sprite,
            locals,
        })
    }
}

/// Tells when a goal is reached.
pub enum Finish {
    Holds(Reporter, TargetId),
    RunsAny(Vec<BlockId>),
    RunsAll(Vec<BlockId>),
}

impl Finish {
    pub fn of(goal: Option<&Goal>) -> Finish {
        match (goal.and_then(Goal::predicate), goal) {
            (Some(predicate), _) => Finish::Holds(
                predicate.reporter(&predicate.condition),
                TargetId::at(predicate.sprite.index()),
            ),
            (_, Some(Goal::Blocks(blocks))) => Finish::RunsAny(blocks.clone()),
            _ => Finish::RunsAny(Vec::new()),
        }
    }
}

impl Observer for Finish {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        let machine = &mut walker.machine;
        let has_run = |block: &BlockId| machine.runs_by_block()[block.0 as usize] > 0;
        match self {
            Finish::RunsAny(blocks) => blocks.iter().any(has_run),
            Finish::RunsAll(blocks) => blocks.iter().all(has_run),
            Finish::Holds(condition, asker) => {
                let value = condition.value(machine, *asker);
                value.is_some_and(|value| value.to_bool())
            }
        }
    }
}

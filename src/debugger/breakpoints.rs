//! The places and events that stop a run.

use rustc_hash::FxHashMap;

use crate::engine::compile::BlockId;
use crate::engine::vm::{Machine, Place};
use crate::model::blocks::Opcode;
use crate::model::project::Input;
use crate::replay::reporter::Reporter;
use crate::replay::search::{Assignment, Watchpoint, WriteWatchpoint};
use crate::replay::subject::Subject;
use crate::replay::timeline::Timeline;

pub struct Breakpoint {
    /// Counts from 1, and stays when others are deleted.
    pub number: usize,
    pub cause: Cause,
    pub condition: Option<Condition>,
}

/// It is worked out for the sprite whose block is about to run, or that is watched.
pub struct Condition {
    pub text: String,
    reporter: Reporter,
}

impl Condition {
    pub fn new(input: Input, text: &str) -> Condition {
        Condition {
            text: text.to_owned(),
            reporter: Reporter::new(input),
        }
    }
}

pub enum Cause {
    Block(BlockId),
    /// The run stops before the block that sends it.
    Message(String),
    /// The run stops after the block that changes it.
    Change(WriteWatchpoint),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub number: usize,
    pub change: Option<Assignment>,
}

#[derive(Default)]
pub struct Breakpoints {
    all: Vec<Breakpoint>,
    made: usize,
    broadcasts: Broadcasts,
}

impl Breakpoints {
    /// Gives its number.
    pub fn add(&mut self, cause: Cause) -> usize {
        self.made += 1;
        self.all.push(Breakpoint {
            number: self.made,
            cause,
            condition: None,
        });
        self.made
    }

    pub(super) fn set_condition(&mut self, number: usize, condition: Option<Condition>) {
        if let Some(breakpoint) = self
            .all
            .iter_mut()
            .find(|breakpoint| breakpoint.number == number)
        {
            breakpoint.condition = condition;
        }
    }

    /// Says whether it was there.
    pub fn delete(&mut self, number: usize) -> bool {
        self.all
            .extract_if(.., |breakpoint| breakpoint.number == number)
            .count()
            > 0
    }

    pub fn clear(&mut self) {
        self.all.clear();
    }

    pub fn all(&self) -> &[Breakpoint] {
        &self.all
    }

    pub fn at(&self, block: BlockId) -> Option<&Breakpoint> {
        self.all
            .iter()
            .find(|breakpoint| matches!(breakpoint.cause, Cause::Block(own) if own == block))
    }

    /// The one that stops the run when a subject changes.
    pub fn on(&self, subject: &Subject) -> Option<&Breakpoint> {
        self.all.iter().find(
            |breakpoint| matches!(&breakpoint.cause, Cause::Change(own) if own.subject == *subject),
        )
    }
}

impl Watchpoint for Breakpoints {
    type Find = Hit;

    fn start(&mut self, timeline: &mut Timeline) {
        for breakpoint in &mut self.all {
            if let Cause::Change(watchpoint) = &mut breakpoint.cause {
                watchpoint.start(timeline);
            }
        }
    }

    fn look(&mut self, timeline: &mut Timeline) -> Option<Hit> {
        let place = timeline.machine.place();
        // Every watchpoint has to see every moment, so the first hit does not end the round.
        let mut first = None;
        for breakpoint in &mut self.all {
            let hit = breakpoint.look(place, timeline, &mut self.broadcasts);
            first = first.or(hit);
        }
        first
    }
}

impl Breakpoint {
    fn look(
        &mut self,
        place: Option<Place>,
        timeline: &mut Timeline,
        broadcasts: &mut Broadcasts,
    ) -> Option<Hit> {
        let mut change = None;
        let target = match &mut self.cause {
            Cause::Block(block) => place.filter(|place| place.block == *block)?.target,
            Cause::Message(name) => {
                let place = place?;
                let message = broadcasts.message_at(place, &mut timeline.machine)?;
                if message.to_uppercase() != name.to_uppercase() {
                    return None;
                }
                place.target
            }
            Cause::Change(watchpoint) => {
                let setting = watchpoint.look(timeline)?;
                if !watchpoint.is_change(&setting) {
                    return None;
                }
                change = Some(setting);
                let owner = timeline.machine.find(watchpoint.subject.owner);
                owner.map(|owner| owner.id).unwrap_or_default()
            }
        };
        if let Some(condition) = &mut self.condition {
            // A condition that cannot be worked out here does not hold.
            let value = condition.reporter.value(&mut timeline.machine, target)?;
            if !value.to_bool() {
                return None;
            }
        }
        Some(Hit {
            number: self.number,
            change,
        })
    }
}

/// The input of each `broadcast` block that the run has come to.
#[derive(Default)]
struct Broadcasts(FxHashMap<BlockId, Reporter>);

impl Broadcasts {
    /// The message that the block at a place is about to send, if it sends one.
    fn message_at(&mut self, place: Place, machine: &mut Machine) -> Option<String> {
        let block = &machine.playable().stop(place.block).block;
        if !matches!(block.opcode, Opcode::Broadcast | Opcode::BroadcastAndWait) {
            return None;
        }
        let input = || Reporter::new(block.inputs[0].clone());
        let reporter = self.0.entry(place.block).or_insert_with(input);
        Some(reporter.value(machine, place.target)?.to_string())
    }
}

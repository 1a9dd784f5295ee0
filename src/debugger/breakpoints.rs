//! The places and events that stop a run.

use crate::engine::compile::BlockId;
use crate::engine::vm::Place;
use crate::model::blocks::Opcode;
use crate::model::project::Input;
use crate::replay::search::{Assignment, Watchpoint, WriteWatchpoint};
use crate::replay::timeline::Timeline;

pub struct Breakpoint {
    /// Counts from 1, and stays when others are deleted.
    pub number: usize,
    pub cause: Cause,
    /// It is worked out for the sprite whose block is about to run, or that is watched. With it,
    /// its text.
    pub condition: Option<(Input, String)>,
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

    pub(super) fn set_condition(&mut self, number: usize, condition: Option<(Input, String)>) {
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
}

impl Watchpoint for Breakpoints {
    type Find = Hit;

    fn start(&mut self, timeline: &Timeline) {
        for breakpoint in &mut self.all {
            if let Cause::Change(watchpoint) = &mut breakpoint.cause {
                watchpoint.start(timeline);
            }
        }
    }

    fn look(&mut self, timeline: &mut Timeline) -> Option<Hit> {
        let place = timeline.machine.place();
        // Every watchpoint has to see every moment, so the first hit does not end the round.
        self.all
            .iter_mut()
            .filter_map(|breakpoint| breakpoint.look(place, timeline))
            .reduce(|first, _| first)
    }
}

impl Breakpoint {
    fn look(&mut self, place: Option<Place>, timeline: &mut Timeline) -> Option<Hit> {
        let (target, change) = match &mut self.cause {
            Cause::Block(block) => (place.filter(|place| place.block == *block)?.target, None),
            Cause::Message(name) => {
                let place = place?;
                let block = &timeline.machine.playable().stops()[place.block.0 as usize].block;
                let message = matches!(block.opcode, Opcode::Broadcast | Opcode::BroadcastAndWait)
                    .then(|| block.inputs[0].clone())?;
                let message = timeline
                    .machine
                    .value_of(&message, place.target)
                    .ok()?
                    .to_string();
                (message.to_uppercase() == name.to_uppercase()).then_some((place.target, None))?
            }
            Cause::Change(watchpoint) => {
                let setting = watchpoint
                    .look(timeline)
                    .filter(|setting| watchpoint.is_change(setting))?;
                (
                    timeline
                        .machine
                        .find(watchpoint.subject.owner)
                        .map(|owner| owner.id)
                        .unwrap_or_default(),
                    Some(setting),
                )
            }
        };
        // A condition that cannot be worked out here, as with another sprite's variable, does not
        // hold.
        let holds = |(condition, _): &(Input, String)| {
            timeline
                .machine
                .value_of(condition, target)
                .is_ok_and(|value| value.to_bool())
        };
        self.condition.as_ref().is_none_or(holds).then_some(Hit {
            number: self.number,
            change,
        })
    }
}

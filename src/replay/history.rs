//! The snapshots of a run, spaced by the work that a replay between them takes, within a bound on
//! memory.

use crate::engine::vm::{Machine, State};
use crate::model::limits;

/// The work between two snapshots while memory is plentiful: a millisecond or two.
const CLOSEST_SPACING: u64 = 1 << 17;
/// What a frame costs besides the work of its scripts.
const WORK_OF_A_FRAME: u64 = 32;

pub struct History {
    /// By frame. The first is the start.
    checkpoints: Vec<Checkpoint>,
    bytes: usize,
    pub budget: usize,
    /// The work after the last checkpoint that calls for another.
    spacing: u64,
}

struct Checkpoint {
    frame: u64,
    state: State,
    /// The memory that it does not share with the checkpoint before.
    bytes: usize,
    /// The work of a replay from the start of the run to here.
    work: u64,
}

impl History {
    pub fn new(start: State) -> History {
        let checkpoints = vec![Checkpoint {
            frame: 0,
            state: start,
            bytes: 0,
            work: 0,
        }];
        History {
            checkpoints,
            bytes: 0,
            budget: limits::HISTORY_BYTES,
            spacing: CLOSEST_SPACING,
        }
    }

    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The last snapshot that is no later than the end of a frame, with its own frame.
    pub fn before(&self, frame: u64) -> (u64, &State) {
        let later = self.checkpoints.partition_point(|it| it.frame <= frame);
        let checkpoint = &self.checkpoints[later - 1];
        (checkpoint.frame, &checkpoint.state)
    }

    pub fn cut_after(&mut self, frame: u64) {
        self.checkpoints.retain(|it| it.frame <= frame);
        self.bytes = self.checkpoints.iter().map(|it| it.bytes).sum();
    }

    /// Notes that a frame has ended, and takes a snapshot if one is due.
    #[inline]
    pub fn passed(&mut self, machine: &mut Machine) {
        let frame = machine.frame();
        let work = machine.work() + frame * WORK_OF_A_FRAME;
        let last = &self.checkpoints[self.checkpoints.len() - 1];
        if frame <= last.frame || work < last.work + self.spacing {
            return;
        }
        let state = machine.snapshot();
        let bytes = state.bytes_beyond(&last.state);
        self.checkpoints.push(Checkpoint {
            frame,
            state,
            bytes,
            work,
        });
        self.bytes += bytes;
        self.keep_within_budget();
    }

    /// Drops the checkpoints whose loss makes the shortest replays. The first and the last stay.
    fn keep_within_budget(&mut self) {
        while self.bytes > self.budget {
            let checkpoints = &mut self.checkpoints;
            let gap_without = |at: usize| checkpoints[at + 1].work - checkpoints[at - 1].work;
            let Some(at) = (1..checkpoints.len() - 1).min_by_key(|at| gap_without(*at)) else {
                return;
            };
            self.spacing = self.spacing.max(gap_without(at) / 2);
            let dropped = checkpoints.remove(at);
            let previous = &checkpoints[at - 1].state;
            let bytes = checkpoints[at].state.bytes_beyond(previous);
            self.bytes = self.bytes + bytes - dropped.bytes - checkpoints[at].bytes;
            checkpoints[at].bytes = bytes;
        }
    }
}

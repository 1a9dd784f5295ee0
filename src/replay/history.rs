//! The snapshots of a run, spaced by how long a replay between them takes, within a bound on
//! memory.

use std::time::Duration;

use crate::engine::vm::{Machine, State};
use crate::model::limits;

pub struct History {
    /// By frame. The first is the start.
    checkpoints: Vec<Checkpoint>,
    bytes: usize,
    pub budget: usize,
    /// How long the frames since the last checkpoint took, and the last of them.
    unmarked: (Duration, u64),
    spacing: Duration,
}

struct Checkpoint {
    frame: u64,
    state: State,
    bytes: usize,
    /// The time that the frames since the checkpoint before took.
    replay: Duration,
}

impl History {
    pub fn new(start: State) -> History {
        let checkpoints = vec![Checkpoint {
            frame: 0,
            state: start,
            bytes: 0,
            replay: Duration::ZERO,
        }];
        History {
            checkpoints,
            bytes: 0,
            budget: limits::HISTORY_BYTES,
            unmarked: (Duration::ZERO, 0),
            spacing: Duration::from_millis(2),
        }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The last snapshot that is no later than the end of a frame, with its own frame.
    pub fn before(&self, frame: u64) -> (u64, &State) {
        let checkpoint = &self.checkpoints[self
            .checkpoints
            .partition_point(|checkpoint| checkpoint.frame <= frame)
            - 1];
        (checkpoint.frame, &checkpoint.state)
    }

    pub fn cut_after(&mut self, frame: u64) {
        self.checkpoints
            .retain(|checkpoint| checkpoint.frame <= frame);
        self.bytes = self
            .checkpoints
            .iter()
            .map(|checkpoint| checkpoint.bytes)
            .sum();
        self.unmarked = (self.spacing, frame);
    }

    /// Notes that a frame has ended, and what it took.
    #[inline]
    pub fn passed(&mut self, machine: &mut Machine, took: Duration) {
        let frame = machine.frame();
        if frame <= self.unmarked.1 {
            return;
        }
        self.unmarked = (self.unmarked.0 + took, frame);
        if self.unmarked.0 >= self.spacing {
            let (state, replay) = (machine.snapshot(), std::mem::take(&mut self.unmarked.0));
            let bytes = state.bytes_beyond(self.before(frame).1);
            self.checkpoints.push(Checkpoint {
                frame,
                state,
                bytes,
                replay,
            });
            self.bytes += bytes;
            while self.bytes > self.budget && self.thin().is_some() {}
        }
    }

    /// Drops the checkpoint whose loss makes the shortest replay.
    fn thin(&mut self) -> Option<()> {
        let merged = (1..self.checkpoints.len() - 1).map(|at| {
            (
                self.checkpoints[at].replay + self.checkpoints[at + 1].replay,
                at,
            )
        });
        let (replay, at) = merged.min()?;
        let dropped = self.checkpoints.remove(at);
        let bytes = self.checkpoints[at]
            .state
            .bytes_beyond(&self.checkpoints[at - 1].state);
        self.bytes = self.bytes + bytes - dropped.bytes - self.checkpoints[at].bytes;
        (self.checkpoints[at].bytes, self.checkpoints[at].replay) = (bytes, replay);
        self.spacing = self.spacing.max(replay / 2);
        Some(())
    }
}

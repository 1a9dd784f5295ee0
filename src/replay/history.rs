//! The snapshots of a run, spaced by how long a replay between them takes, within a bound on
//! memory.

use std::time::Duration;

use crate::engine::vm::{Machine, State};
use crate::model::limits;

pub struct History {
    /// By frame. The first is the start.
    marks: Vec<Mark>,
    bytes: usize,
    pub budget: usize,
    /// How long the frames since the last mark took, and the last of them.
    unmarked: (Duration, u64),
    spacing: Duration,
}

struct Mark {
    frame: u64,
    state: State,
    bytes: usize,
    /// The time that the frames since the mark before took.
    replay: Duration,
}

impl History {
    pub fn new(start: State) -> History {
        let marks = vec![Mark {
            frame: 0,
            state: start,
            bytes: 0,
            replay: Duration::ZERO,
        }];
        History {
            marks,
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
        let mark = &self.marks[self.marks.partition_point(|mark| mark.frame <= frame) - 1];
        (mark.frame, &mark.state)
    }

    pub fn cut_after(&mut self, frame: u64) {
        self.marks.retain(|mark| mark.frame <= frame);
        self.bytes = self.marks.iter().map(|mark| mark.bytes).sum();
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
            self.marks.push(Mark {
                frame,
                state,
                bytes,
                replay,
            });
            self.bytes += bytes;
            while self.bytes > self.budget && self.thin().is_some() {}
        }
    }

    /// Drops the mark whose loss makes the shortest replay.
    fn thin(&mut self) -> Option<()> {
        let merged = (1..self.marks.len() - 1)
            .map(|at| (self.marks[at].replay + self.marks[at + 1].replay, at));
        let (replay, at) = merged.min()?;
        let dropped = self.marks.remove(at);
        let bytes = self.marks[at].state.bytes_beyond(&self.marks[at - 1].state);
        self.bytes = self.bytes + bytes - dropped.bytes - self.marks[at].bytes;
        (self.marks[at].bytes, self.marks[at].replay) = (bytes, replay);
        self.spacing = self.spacing.max(replay / 2);
        Some(())
    }
}

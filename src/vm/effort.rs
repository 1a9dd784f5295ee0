//! Measures a run's work, so that a long frame can take a breath and a runaway one is stopped.
//!
//! Nothing that a project can see depends on it.

use super::list::List;
use super::{FaultKind, State};
use crate::limits;
use crate::value::Value;

/// A unit is about a call, or the copying of 16 bytes.
#[derive(Clone, Debug)]
pub struct Effort {
    /// Until the next breath.
    pub left: i64,
    in_frame: u64,
    since_census: u64,
}

impl Effort {
    pub const MACHINE_INSTRUCTION: usize = 8;
    const BREATH: i64 = 1 << 17;
    const CENSUS: u64 = 1 << 22;

    pub fn begin_frame(&mut self) {
        self.in_frame = 0;
    }

    /// Says whether it is time for a breath.
    #[inline(always)]
    pub fn spend(&mut self, units: usize) -> bool {
        self.left -= units as i64;
        self.is_spent()
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.left < 0
    }
}

impl Default for Effort {
    fn default() -> Effort {
        Effort { left: Effort::BREATH, in_frame: 0, since_census: 0 }
    }
}

impl State {
    /// Looks at the limits that are too dear to check at every block.
    #[cold]
    pub(super) fn breathe(&mut self) -> Result<(), FaultKind> {
        let effort = &mut self.effort;
        let spent = Effort::BREATH.abs_diff(std::mem::replace(&mut effort.left, Effort::BREATH));
        effort.in_frame += spent;
        effort.since_census += spent;
        if effort.in_frame > limits::FRAME_EFFORT {
            return Err(FaultKind::EndlessFrame);
        } else if self.threads.len() > limits::THREADS {
            return Err(FaultKind::TooManyThreads);
        } else if effort.since_census < Effort::CENSUS {
            return Ok(());
        }
        effort.since_census = 0;
        if self.census() > limits::RUN_BYTES { Err(FaultKind::TooMuchMemory) } else { Ok(()) }
    }

    fn census(&self) -> usize {
        let values = |values: &[Value]| values.iter().map(Value::share_of_bytes).sum::<usize>();
        let mut seen = rustc_hash::FxHashSet::default();
        let lists = self.lists.iter().map(List::items).filter(|items| seen.insert(items.as_ptr()));
        let fibers = self.threads.iter().map(|thread| &thread.fiber).chain([&self.fiber]);
        let stacks = fibers
            .map(|fiber| size_of_val(&fiber.calls[..]) + size_of_val(&fiber.counts[..]) + values(&fiber.arguments));
        values(&self.memory) + lists.map(values).sum::<usize>() + stacks.sum::<usize>()
    }
}

//! Counts a run's work, so that a long frame can take a breath, a runaway one is stopped, and a
//! test has a bound that is the same on every machine. A *breath* is a return to the caller in the
//! middle of a frame, after which the frame goes on where it was.
//!
//! Invariant: the count does not depend on whether a script is interpreted or runs as machine code.
//! Nothing that a project can see depends on it.

use super::blocks::list::List;
use super::{FaultKind, State};
use crate::model::limits;
use crate::model::value::Value;

/// A unit is about four simple blocks, or the copying of 16 bytes: a few nanoseconds.
#[derive(Clone, Debug)]
pub struct Effort {
    /// The units until the next breath. It is all that the blocks, and machine code, have to keep
    /// up.
    pub left: i64,
    /// What the count will be when `left` is 0.
    at_next_breath: i64,
    at_start_of_frame: u64,
    at_last_memory_check: u64,
    /// The bytes that lists have taken since then.
    allocated: usize,
}

impl Effort {
    pub const CALL: usize = 2;
    /// The end of a loop's round, or any other place where a script may give way.
    pub const YIELD_POINT: usize = 4;
    /// A script's turn, or a block that deals with the stage.
    pub const COMMAND: usize = 8;
    /// Setting a loop [apart](super::apart), and leaping over its rounds.
    pub const LEAP: usize = 128;
    /// The interpreter does this much in about a millisecond.
    pub const BETWEEN_BREATHS: i64 = 1 << 17;
    /// The memory is added up after so much work, or once lists have taken so many bytes.
    const WORK_TO_MEMORY_CHECK: u64 = 1 << 22;
    const BYTES_TO_MEMORY_CHECK: usize = 64 << 20;

    pub fn total(&self) -> u64 {
        (self.at_next_breath - self.left) as u64
    }

    pub fn begin_frame(&mut self) {
        self.at_start_of_frame = self.total();
    }

    /// Says whether it is time for a breath.
    #[inline]
    pub fn spend(&mut self, units: usize) -> bool {
        self.left -= units as i64;
        self.is_spent()
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left < 0
    }

    /// Notes that a list takes memory for so many more items. That is no work, since when it
    /// happens depends on who shares the list.
    #[cold]
    pub fn note_allocation(&mut self, items: usize) {
        self.allocated += items * size_of::<Value>();
        if self.allocated >= Effort::BYTES_TO_MEMORY_CHECK {
            self.breathe_after(-1);
        }
    }

    fn breathe_after(&mut self, units: i64) {
        self.at_next_breath += units - self.left;
        self.left = units;
    }
}

impl Default for Effort {
    fn default() -> Effort {
        Effort {
            left: Effort::BETWEEN_BREATHS,
            at_next_breath: Effort::BETWEEN_BREATHS,
            at_start_of_frame: 0,
            at_last_memory_check: 0,
            allocated: 0,
        }
    }
}

impl State {
    /// Looks at the limits that are too dear to check at every block.
    #[cold]
    pub(super) fn breathe(&mut self) -> Result<(), FaultKind> {
        let effort = &mut self.counters.effort;
        effort.breathe_after(Effort::BETWEEN_BREATHS);
        let total = effort.total();
        if total - effort.at_start_of_frame > limits::FRAME_EFFORT {
            return Err(FaultKind::EndlessFrame);
        }
        if self.threads.len() > limits::THREADS {
            return Err(FaultKind::TooManyThreads);
        }
        if total - effort.at_last_memory_check < Effort::WORK_TO_MEMORY_CHECK
            && effort.allocated < Effort::BYTES_TO_MEMORY_CHECK
        {
            return Ok(());
        }
        effort.at_last_memory_check = total;
        effort.allocated = 0;
        if self.bytes_in_use() > limits::RUN_BYTES {
            Err(FaultKind::TooMuchMemory)
        } else {
            Ok(())
        }
    }

    /// The memory of variables, lists and calls. A list that several share counts once.
    fn bytes_in_use(&self) -> usize {
        let values = |values: &[Value]| values.iter().map(Value::share_of_bytes).sum::<usize>();
        let mut seen = rustc_hash::FxHashSet::default();
        let lists = self
            .lists
            .iter()
            .map(List::items)
            .filter(|items| seen.insert(items.as_ptr()));
        let fibers = self
            .threads
            .iter()
            .map(|thread| &thread.fiber)
            .chain([&self.fiber]);
        let stacks = fibers.map(|fiber| {
            size_of_val(&fiber.calls[..])
                + size_of_val(&fiber.counts[..])
                + values(&fiber.arguments)
        });
        values(&self.memory) + lists.map(values).sum::<usize>() + stacks.sum::<usize>()
    }
}

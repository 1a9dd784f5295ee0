//! Where a run that is compiled for stepping stands, and how it got there.

use super::Machine;
use super::counts::Counts;
use super::target::{Identity, TargetId};
use super::thread::{Activity, Fiber, Status, Thread, ThreadId, Until};
use crate::engine::compile::{BlockId, Instruction, SpriteId};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Span;

/// Counts the blocks that a run comes to.
#[derive(Clone, Debug)]
pub struct StepCounter {
    pub runs: Counts,
    steps: u64,
    pause_at: u64,
}

impl StepCounter {
    pub fn new(blocks: usize) -> StepCounter {
        StepCounter {
            runs: Counts::new(blocks),
            steps: 0,
            pause_at: 0,
        }
    }

    /// Counts a block, and says whether the run goes straight on into it.
    #[inline]
    pub fn passes(&mut self, block: BlockId) -> bool {
        self.runs.add(block.0);
        self.steps += 1;
        self.steps < self.pause_at
    }

    pub fn may_pause(&self) -> bool {
        self.pause_at != u64::MAX
    }
}

/// The block that a run has stopped before.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub block: BlockId,
    pub target: TargetId,
    pub identity: Identity,
    pub thread: ThreadId,
    /// The script that the thread started in, by its place among its sprite's.
    pub script: u32,
    /// How many custom blocks it is in.
    pub depth: usize,
    /// The frame, and which of its turns this is.
    pub turn: [u64; 2],
}

/// A script that is running or waiting.
pub struct ThreadView {
    pub identity: Identity,
    pub script: u32,
    pub waiting: Waiting,
    /// Its block, then the calls that led there. A deep recursion shows only the innermost.
    pub stack: Vec<Span>,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waiting {
    /// It has the turn.
    Nothing,
    Turn,
    Condition,
    Seconds(f64),
    Scripts(usize),
    Sound,
    Answer,
    Frame,
}

impl Machine {
    /// How many blocks the run has come to, without those that a shortcut has passed over.
    pub fn steps(&self) -> u64 {
        self.state.counters.step_counter.steps
    }

    /// Makes [`Machine::run_frame`] stop before each block from the run's `step`th on.
    pub fn pause_at(&mut self, step: u64) {
        self.state.counters.step_counter.pause_at = step;
    }

    /// How often each block has run, by [`BlockId`]. The one that is about to run is not counted.
    pub fn block_runs(&self) -> Vec<u64> {
        let mut runs = self.state.counters.step_counter.runs.totals().to_vec();
        if let Some(place) = self.place() {
            runs[place.block.0 as usize] -= 1;
        }
        runs
    }

    /// The same between frames, without a copy.
    pub fn runs_by_block(&self) -> &[u64] {
        self.state.counters.step_counter.runs.totals()
    }

    /// The loop in which a script without screen refresh has used up its turn in the last frame.
    pub fn unfinished_loop(&self) -> Option<Span> {
        let is_looping = |thread: &&Thread| {
            thread.status == Status::Running
                && thread.fiber.warp
                && self.waiting(thread.status, &thread.fiber) == Waiting::Turn
        };
        let thread = self.state.threads.iter().find(is_looping)?;
        let span = self.program().spans[thread.fiber.pc.0 as usize];
        self.state.pass.exhausted.then_some(span)
    }

    /// None between frames.
    pub fn place(&self) -> Option<Place> {
        let state = &self.state;
        let thread = state.turn.thread?;
        let target = &state.targets[state.turn.target.index()];
        let Instruction::Enter(block) =
            self.program().code[(state.fiber.pc.0 as usize).checked_sub(1)?]
        else {
            return None;
        };
        Some(Place {
            block,
            target: state.turn.target,
            identity: Identity {
                sprite: target.sprite,
                clone: target.serial,
            },
            thread,
            script: state.threads.in_slot_of(thread).script,
            depth: state.fiber.calls.len(),
            turn: [state.frame, state.pass.turns()],
        })
    }

    pub fn is_alive(&self, thread: ThreadId) -> bool {
        self.state.turn.thread == Some(thread)
            || self
                .state
                .threads
                .get(thread)
                .is_some_and(|it| !it.status.is_over())
    }

    /// Whether a sprite or any of its clones is in one of its scripts, between frames.
    pub fn is_running(&self, sprite: SpriteId, script: u32) -> bool {
        self.state.threads.iter().any(|thread| {
            thread.script == script
                && !thread.status.is_over()
                && self.target(thread.target).sprite() == sprite
        })
    }

    /// In the order of their turns.
    pub fn threads(&self) -> impl Iterator<Item = ThreadView> {
        self.state
            .threads
            .iter()
            .filter(|thread| self.is_alive(thread.id))
            .map(|thread| self.thread_view(thread))
    }

    fn thread_view(&self, thread: &Thread) -> ThreadView {
        const CALLS_SHOWN: usize = 20;
        let program = self.program();
        let has_turn = self.state.turn.thread == Some(thread.id);
        let fiber = if has_turn {
            &self.state.fiber
        } else {
            &thread.fiber
        };
        let is_past_its_block = has_turn || matches!(thread.status, Status::Parked(_));
        let calls = fiber
            .calls
            .iter()
            .rev()
            .map(|call| program.calls[call.site.0 as usize].after_leave.0 - 1);
        let places = [fiber.pc.0 - u32::from(is_past_its_block)]
            .into_iter()
            .chain(calls.take(CALLS_SHOWN));
        ThreadView {
            identity: self.target(thread.target).identity(),
            script: thread.script,
            waiting: if has_turn {
                Waiting::Nothing
            } else {
                self.waiting(thread.status, fiber)
            },
            stack: places.map(|pc| program.spans[pc as usize]).collect(),
            depth: fiber.calls.len(),
        }
    }

    fn waiting(&self, status: Status, fiber: &Fiber) -> Waiting {
        let state = &self.state;
        let program = self.program();
        let until = |time: f64| Waiting::Seconds((time - state.now).max(0.0) / 1000.0);
        match (status, &fiber.activity, program.code[fiber.pc.0 as usize]) {
            (Status::Parked(Until::Time(time)), ..) if time > state.now => until(time),
            (Status::Parked(Until::Silence(_)), ..) => Waiting::Sound,
            (Status::Parked(Until::Answer), ..) => Waiting::Answer,
            (Status::Parked(_), ..) => Waiting::Frame,
            (_, Activity::Timer(timer) | Activity::Glide(timer, _), _) => {
                until(timer.start_ms + timer.duration_ms)
            }
            (_, Activity::WaitForScripts(started), _) => Waiting::Scripts(
                started
                    .iter()
                    .filter(|thread| self.is_alive(**thread))
                    .count(),
            ),
            (.., Instruction::Enter(block))
                if program.stops[block.0 as usize].block.opcode == Opcode::WaitUntil =>
            {
                Waiting::Condition
            }
            _ => Waiting::Turn,
        }
    }
}

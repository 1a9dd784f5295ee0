//! A test's threads: its own blocks, and those of each `meanwhile`.
//!
//! Between two frames each runs until it waits. A `meanwhile` has its turn before the thread that
//! started it, so that the test's own blocks come last and see what the others have noted.

use super::expectation::Watch;
use super::pattern;
use super::runner::{Halt, Runner, frames, given};
use crate::engine::compile::Key;
use crate::engine::vm::{Event, Pause, TestThread};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Span;
use crate::model::limits;
use crate::model::project::Block;
use crate::model::value::Value;

pub struct Thread {
    place: TestThread,
    /// The block that it has stopped at.
    span: Span,
    wait: Wait,
    /// How each loop that it is in stood at the start of its round, outermost first.
    rounds: Vec<Round>,
    /// Whether it is the test's own, which ends the test by ending.
    is_main: bool,
}

pub enum Wait {
    Nothing,
    /// For the end of this frame.
    Frame(u64),
    /// The same, and then it lets the key go.
    Holding(Key, u64),
    Check(Watch),
}

struct Round {
    frame: u64,
    events_sent: u64,
    counters: Vec<Value>,
    call_depth: usize,
}

/// How a thread's turn has ended.
enum Turn {
    Waits,
    Starts(Thread),
    Ends,
}

impl Thread {
    pub fn main(place: TestThread, span: Span) -> Thread {
        Thread {
            is_main: true,
            ..Thread::new(place, span)
        }
    }

    pub fn awaits_expectation(&self) -> bool {
        matches!(&self.wait, Wait::Check(watch) if watch.is_expectation())
    }

    fn new(place: TestThread, span: Span) -> Thread {
        Thread {
            place,
            span,
            wait: Wait::Nothing,
            rounds: Vec::new(),
            is_main: false,
        }
    }
}

impl Runner<'_> {
    /// Gives each thread its turn. Says whether the test's own blocks have set anything or sent any
    /// input.
    pub fn run_threads(&mut self) -> Result<bool, Halt> {
        let mut has_acted = false;
        // The next to run is the last.
        let mut ready = std::mem::take(&mut self.threads);
        ready.reverse();
        while let Some(mut thread) = ready.pop() {
            let actions = self.actions();
            let turn = self.take_turn(&mut thread)?;
            has_acted |= thread.is_main && self.actions() > actions;
            match turn {
                Turn::Waits => self.threads.push(thread),
                Turn::Starts(other) => ready.extend([thread, other]),
                Turn::Ends => {}
            }
            check_crowding(ready.len() + self.threads.len() + self.rules.len())?;
        }
        Ok(has_acted)
    }

    pub fn has_ended(&self) -> bool {
        !self.threads.last().is_some_and(|thread| thread.is_main)
    }

    fn take_turn(&mut self, thread: &mut Thread) -> Result<Turn, Halt> {
        self.span = thread.span;
        while self.is_wait_over(thread)? {
            let (machine, chance) = (&mut self.machine, &mut self.chance);
            let (pause, span) = machine.resume(&mut self.script, &mut thread.place, chance)?;
            self.span = span;
            thread.span = span;
            self.check_work()?;
            thread.wait = match pause {
                Pause::Command(block) => self.command(block, &thread.place)?,
                Pause::Check(check) if check.block.opcode == Opcode::Always => {
                    self.add_rule(Watch::new(check, &thread.place));
                    check_crowding(self.rules.len())?;
                    Wait::Nothing
                }
                Pause::Check(check) => Wait::Check(Watch::new(check, &thread.place)),
                Pause::Meanwhile(start) => {
                    thread.wait = Wait::Nothing;
                    return Ok(Turn::Starts(Thread::new(thread.place.fork(start), span)));
                }
                Pause::RoundStarts { counters } => {
                    thread.rounds.push(Round {
                        frame: self.machine.frame(),
                        events_sent: self.events_sent,
                        counters,
                        call_depth: thread.place.call_depth(),
                    });
                    Wait::Nothing
                }
                Pause::RoundEnds {
                    counters,
                    is_counted,
                } => self.end_round(thread, &counters, is_counted),
                Pause::Waiting => Wait::Frame(self.frame_after(1)),
                Pause::End => return Ok(Turn::Ends),
            };
        }
        Ok(Turn::Waits)
    }

    fn is_wait_over(&mut self, thread: &mut Thread) -> Result<bool, Halt> {
        let now = self.machine.frame();
        match &mut thread.wait {
            Wait::Nothing => Ok(true),
            Wait::Frame(end) => Ok(now >= *end),
            Wait::Holding(key, end) => {
                if now >= *end {
                    self.send(Event::KeyUp(*key), 0);
                }
                Ok(now >= *end)
            }
            Wait::Check(watch) => self.is_settled(watch),
        }
    }

    /// A round that neither waits nor sends input takes no time if the loop is sure to get nearer
    /// its end: a `repeat` does, and so does a loop whose condition reads a variable of the test's
    /// that the round has changed. Any other round takes a frame, as it would in a project, or the
    /// loop could wait for ever on a stage that stands still.
    fn end_round(&self, thread: &mut Thread, counters: &[Value], is_counted: bool) -> Wait {
        // A helper that `stop this script` has left from inside a loop has not ended its round.
        let call_depth = thread.place.call_depth();
        let start = std::iter::from_fn(|| thread.rounds.pop())
            .find(|round| round.call_depth == call_depth)
            .expect("a round ends only after it has started");
        let has_waited = self.machine.frame() > start.frame;
        let has_sent_input = self.events_sent > start.events_sent;
        let has_counted = counters
            .iter()
            .zip(&start.counters)
            .any(|(now, before)| !now.is_same(before));
        if has_waited || !has_sent_input && (is_counted || has_counted) {
            return Wait::Nothing;
        }
        Wait::Frame(self.frame_after(1))
    }

    fn command(&mut self, block: Block, place: &TestThread) -> Result<Wait, Halt> {
        let inputs = &block.inputs[..];
        match block.opcode {
            Opcode::WaitFrames => {
                return Ok(Wait::Frame(self.frame_after(frames(&given(&inputs[0])))));
            }
            Opcode::Hold | Opcode::HoldFor | Opcode::Release | Opcode::Press => {
                return self.use_key(&block);
            }
            Opcode::MoveMouse => {
                let place = [0, 1].map(|axis| given(&inputs[axis]).to_number().clamp(-1e6, 1e6));
                self.send(Event::MouseMove(place), 0);
            }
            Opcode::HoldButton => self.send(Event::MouseDown, 0),
            Opcode::ReleaseButton => self.send(Event::MouseUp, 0),
            Opcode::Click => self.click(&inputs[0].name())?,
            Opcode::GiveAnswer => self.send(Event::Answer(inputs[0].name()), 0),
            opcode if opcode.wraps_pattern() => {
                self.has_expected = true;
                let project = self.machine.playable().project();
                let owner = self.test.owner_of_patterns(project, place.target().index());
                pattern::expect(&block, project, owner)?;
            }
            Opcode::PlayAtRandom => self.play_at_random(),
            // It sets a scene, and is no input, so that the blocks after it find the flag clicked.
            Opcode::ClickFlag => {
                self.set_scene(block, place.target())?;
                self.first_frame = self.frame_after(1);
            }
            _ => self.set_scene(block, place.target())?,
        }
        Ok(Wait::Nothing)
    }
}

/// The count may take in the test's own thread.
fn check_crowding(count: usize) -> Result<(), Halt> {
    if count <= limits::TEST_THREADS + 1 {
        return Ok(());
    }
    Err(Halt::Broken(format!(
        "the test has more than {} `always` and `meanwhile` blocks going, which is the limit",
        limits::TEST_THREADS
    )))
}

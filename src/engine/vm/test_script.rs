//! Runs a test's script between two frames, up to the next thing that it wants done.

use std::sync::Arc;

use super::blocks::testing::PastFrame;
use super::scheduler::Outcome;
use super::snippet::Snippet;
use super::target::TargetId;
use super::thread::{Fiber, Status};
use super::{Chance, Fault, Machine, State};
use crate::engine::compile::{Check, Pc, Program, Reg, Request, UnknownName};
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Input};
use crate::model::value::Value;

/// A test's code and its own variables, which all of its threads share.
pub struct TestScript {
    snippet: Snippet,
    local_names: Vec<String>,
}

/// A place in a test's script, and the sprite that it acts as there.
#[derive(Clone, Debug, PartialEq)]
pub struct TestThread {
    fiber: Box<Fiber>,
    target: TargetId,
}

/// Why a test's thread has stopped.
#[derive(Debug)]
pub enum Pause {
    /// It wants this done. The inputs are values.
    Command(Block),
    Check(Arc<Check>),
    /// It wants a [thread](TestThread::fork) that starts here.
    Meanwhile(Pc),
    /// With the values of the test's own variables that the loop's condition reads.
    RoundStarts {
        counters: Vec<Value>,
    },
    /// A loop `is_counted` if the number of its rounds is given, as a `repeat`'s is.
    RoundEnds {
        counters: Vec<Value>,
        is_counted: bool,
    },
    /// It waits for a time or a condition, and has nothing to do before the next frame.
    Waiting,
    End,
}

impl TestScript {
    /// The test's own variables, and the parameters that a thread sees at a check.
    pub fn locals(&self, thread: &TestThread, check: &Check) -> Vec<(String, Value)> {
        let mut locals = self.variables();
        for (name, argument) in check.parameters.iter().zip(thread.arguments()) {
            match locals.iter_mut().find(|(hidden, _)| hidden == name) {
                Some((_, value)) => *value = argument.clone(),
                None => locals.push((name.clone(), argument.clone())),
            }
        }
        locals
    }

    pub fn variables(&self) -> Vec<(String, Value)> {
        let names = self.local_names.iter().cloned();
        names.zip(self.local_values().iter().cloned()).collect()
    }

    pub fn local_values(&self) -> &[Value] {
        &self.snippet.program.memory[..self.local_names.len()]
    }
}

impl TestThread {
    /// It stands at the start of the script.
    pub fn new(target: TargetId) -> TestThread {
        TestThread {
            fiber: Box::default(),
            target,
        }
    }

    pub fn target(&self) -> TargetId {
        self.target
    }

    /// How many calls of helpers it is in.
    pub fn call_depth(&self) -> usize {
        self.fiber.calls.len()
    }

    /// Another thread, with this one's sprite and the arguments of the helper that it is in.
    pub fn fork(&self, start: Pc) -> TestThread {
        let mut forked = TestThread::new(self.target);
        forked.fiber.pc = start;
        forked.fiber.arguments = self.arguments().to_vec();
        forked
    }

    fn arguments(&self) -> &[Value] {
        &self.fiber.arguments[self.fiber.first_argument as usize..]
    }
}

impl Machine {
    pub fn prepare_test(
        &self,
        blocks: &[Block],
        target: TargetId,
        locals: &[(String, Value)],
    ) -> Result<TestScript, UnknownName> {
        let program = self.scope(target, locals).test(blocks)?;
        Ok(TestScript {
            snippet: Snippet { program, target },
            local_names: locals.iter().map(|(name, _)| name.clone()).collect(),
        })
    }

    /// Runs a thread on, and says at which block it has stopped. The run cannot tell.
    pub fn resume(
        &mut self,
        script: &mut TestScript,
        thread: &mut TestThread,
        chance: &mut Chance,
    ) -> Result<(Pause, Span), Fault> {
        self.run_thread(script, thread, chance, Machine::pause)
    }

    /// Works out the condition or the frames of the check at which a thread stands.
    pub fn work_out_at(
        &mut self,
        reporter: Pc,
        script: &mut TestScript,
        thread: &mut TestThread,
        chance: &mut Chance,
    ) -> Result<Value, Fault> {
        let pc = std::mem::replace(&mut thread.fiber.pc, reporter);
        let value = self.run_thread(script, thread, chance, |_, _, outcome| outcome.into_value());
        thread.fiber.pc = pc;
        value
    }

    fn run_thread<T>(
        &mut self,
        script: &mut TestScript,
        thread: &mut TestThread,
        chance: &mut Chance,
        read: impl FnOnce(&Machine, &Program, Outcome) -> T,
    ) -> Result<T, Fault> {
        script.snippet.target = thread.target;
        std::mem::swap(&mut self.state.fiber, &mut thread.fiber);
        let result = self.run_unseen(&mut script.snippet, chance, |machine, program, outcome| {
            thread.target = machine.state.turn.target;
            read(machine, program, outcome)
        });
        std::mem::swap(&mut self.state.fiber, &mut thread.fiber);
        result
    }

    fn pause(&self, program: &Program, outcome: Outcome) -> (Pause, Span) {
        let pc = self.state.fiber.pc.0 as usize;
        let values = |registers: &[Reg]| {
            registers
                .iter()
                .map(|register| self.read(*register).clone())
                .collect()
        };
        let pause = match outcome {
            Outcome::Request(id) => match &program.requests[id.0 as usize] {
                Request::Command { block, computed } => {
                    let mut block = block.clone();
                    for (slot, register) in computed {
                        block.inputs[*slot] = Input::Literal(self.read(*register).clone());
                    }
                    Pause::Command(block)
                }
                Request::Check(check) => Pause::Check(Arc::clone(check)),
                Request::Meanwhile(start) => Pause::Meanwhile(*start),
                Request::RoundStarts { counters } => Pause::RoundStarts {
                    counters: values(counters),
                },
                Request::RoundEnds {
                    counters,
                    is_counted,
                } => Pause::RoundEnds {
                    counters: values(counters),
                    is_counted: *is_counted,
                },
            },
            // A script that waits has jumped back to its block, where any other has just passed it.
            Outcome::Status(Status::Running) => return (Pause::Waiting, program.spans[pc]),
            _ => Pause::End,
        };
        (pause, program.spans[pc - 1])
    }

    /// Keeps the run as it stands for the script's `previous`, if it has any.
    pub fn remember_frame(&mut self, script: &TestScript) {
        const WORK_OF_A_TARGET: usize = 64;
        let frames = script.snippet.program.past_frames;
        if frames == 0 {
            return;
        }
        if self.past.len() == frames {
            self.past.remove(0);
        }
        let state = self.snapshot();
        let work = state.memory.len() + WORK_OF_A_TARGET * state.targets.len();
        self.state.counters.effort.spend(work);
        let locals = script.local_values().to_vec();
        self.past.push(PastFrame { state, locals });
    }

    /// Gives `previous` these states to look at, the oldest first, and these values for a test's own
    /// variables.
    pub fn set_past(&mut self, states: Vec<State>, locals: &[Value]) {
        let frame = |state| PastFrame {
            state,
            locals: locals.to_vec(),
        };
        self.past = states.into_iter().map(frame).collect();
    }

    /// From here `previous` gives the present value, until another frame is remembered.
    pub fn forget_past(&mut self) {
        self.past.clear();
    }
}

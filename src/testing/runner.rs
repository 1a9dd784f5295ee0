//! Runs one test: its script, and a frame of the project whenever that waits.

use super::{Failure, PartValue, Trial, Verdict};
use crate::engine::compile::{SpriteId, UnknownName};
use crate::engine::vm::{
    Chance, Event, Fault, Machine, Pause, Playable, SnippetError, TargetId, TestScript,
};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Span;
use crate::model::limits;
use crate::model::project::{Block, Input};
use crate::model::value::Value;
use crate::replay::driver::{self, Scenario};
use crate::replay::key_repeat::KeyRepeat;
use crate::replay::recording::Recording;
use crate::text::Test;

pub struct Runner<'a> {
    test: &'a Test,
    sprite: SpriteId,
    pub machine: Machine,
    /// The test draws its own random numbers, so that it uses up none of the project's.
    pub chance: Chance,
    scenario: Scenario,
    key_repeat: KeyRepeat,
    /// The block that is running.
    span: Span,
    /// How each loop that the test is in stood at the start of its round, outermost first.
    rounds: Vec<Round>,
    events_sent: u64,
    has_expected: bool,
}

struct Round {
    frame: u64,
    events_sent: u64,
    counters: Vec<Value>,
}

/// Why a test does not go on to its end.
pub enum Halt {
    /// An expectation does not hold.
    Unmet(String, Vec<PartValue>),
    Broken(String),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Broken(fault.to_string())
    }
}

impl From<UnknownName> for Halt {
    fn from(error: UnknownName) -> Halt {
        Halt::Broken(error.to_string())
    }
}

impl From<SnippetError> for Halt {
    fn from(error: SnippetError) -> Halt {
        Halt::Broken(error.to_string())
    }
}

impl<'a> Runner<'a> {
    pub fn new(test: &'a Test, sprite: SpriteId, playable: &Playable, seed: u64) -> Runner<'a> {
        Runner {
            test,
            sprite,
            machine: Machine::new(playable.clone(), seed),
            chance: Chance(!seed),
            scenario: Scenario::new(seed, Recording::default()),
            key_repeat: KeyRepeat::default(),
            span: test.span,
            rounds: Vec::new(),
            events_sent: 0,
            has_expected: false,
        }
    }

    pub fn run(mut self, blocks: &[Block]) -> Trial {
        let ended = self.play(blocks);
        let frame = self.machine.frame();
        let failed = |message, span, parts| {
            let failure = Failure {
                message,
                frame,
                seed: self.scenario.seed,
                span: Some(span),
                parts,
                picture: None,
            };
            Verdict::Failed(failure.into())
        };
        let verdict = match ended {
            Ok(()) if self.has_expected => Verdict::Passed,
            Ok(()) => failed(
                "this test expects nothing, so it could never fail".to_owned(),
                self.test.span,
                Vec::new(),
            ),
            Err(Halt::Unmet(message, parts)) => failed(message, self.span, parts),
            Err(Halt::Broken(why)) => {
                failed(format!("in frame {frame}, {why}"), self.span, Vec::new())
            }
        };
        Trial {
            verdict,
            machine: self.machine,
            scenario: self.scenario,
        }
    }

    pub fn me(&self) -> TargetId {
        TargetId::at(self.sprite.index())
    }

    fn play(&mut self, blocks: &[Block]) -> Result<(), Halt> {
        let mut script = self
            .machine
            .prepare_test(blocks, self.me(), &self.test.variables)?;
        loop {
            let (pause, span) = self.machine.resume(&mut script, &mut self.chance)?;
            self.span = span;
            self.check_work()?;
            match pause {
                Pause::Command(block) => self.command(block, &script)?,
                Pause::RoundStarts { counters } => {
                    self.rounds.push(Round {
                        frame: self.machine.frame(),
                        events_sent: self.events_sent,
                        counters,
                    });
                }
                Pause::RoundEnds {
                    counters,
                    is_counted,
                } => self.end_round(&counters, is_counted)?,
                Pause::Waiting => self.wait(1)?,
                Pause::End => return Ok(()),
            }
        }
    }

    /// A round that neither waits nor sends input takes no time if the loop is sure to get nearer
    /// its end: a `repeat` does, and so does a loop whose condition reads a variable of the test's
    /// that the round has changed. Any other round takes a frame, as it would in a project, or the
    /// loop could wait for ever on a stage that stands still.
    fn end_round(&mut self, counters: &[Value], is_counted: bool) -> Result<(), Halt> {
        let start = self
            .rounds
            .pop()
            .expect("a round ends only after it has started");
        let has_waited = self.machine.frame() > start.frame;
        let has_sent_input = self.events_sent > start.events_sent;
        let has_counted = counters
            .iter()
            .zip(&start.counters)
            .any(|(now, before)| !now.is_same(before));
        if has_waited || !has_sent_input && (is_counted || has_counted) {
            return Ok(());
        }
        self.wait(1)
    }

    fn command(&mut self, block: Block, script: &TestScript) -> Result<(), Halt> {
        let inputs = &block.inputs[..];
        match block.opcode {
            Opcode::WaitFrames => self.wait(frames(&given(&inputs[0])))?,
            Opcode::Hold | Opcode::HoldFor | Opcode::Release | Opcode::Press => {
                self.use_key(&block)?
            }
            Opcode::MoveMouse => {
                let place = [0, 1].map(|axis| given(&inputs[axis]).to_number().clamp(-1e6, 1e6));
                self.send(Event::MouseMove(place), 0);
            }
            Opcode::Click => self.click(&inputs[0].name())?,
            Opcode::GiveAnswer => self.send(Event::Answer(inputs[0].name()), 0),
            Opcode::Expect | Opcode::ExpectWithin | Opcode::ExpectFor => {
                self.has_expected = true;
                self.expect(&block, &script.locals())?;
            }
            Opcode::ExpectScript | Opcode::ExpectNoScript => {
                self.has_expected = true;
                let owner = self.test.sprite.is_some().then(|| self.me().index());
                super::pattern::expect(&block, self.machine.playable().project(), owner)?;
            }
            _ => self.set_scene(block)?,
        }
        Ok(())
    }

    fn set_scene(&mut self, block: Block) -> Result<(), Halt> {
        if self.scenario.staging.len() >= limits::TEST_SCENE_BLOCKS {
            let limit = limits::TEST_SCENE_BLOCKS;
            return Err(Halt::Broken(format!(
                "the test has set its scene with {limit} blocks, which is the limit"
            )));
        }
        self.machine.perform(&block, self.me())?;
        self.scenario
            .staging
            .push((self.machine.frame() + 1, self.sprite.into(), block));
        Ok(())
    }

    /// The count is the same on every machine at the end of each frame, and only grows. So a run
    /// that is past its limit is found to be in the same frame everywhere, however often this is
    /// called within that.
    fn check_work(&self) -> Result<(), Halt> {
        if !is_overworked(&self.machine, self.test) {
            return Ok(());
        }
        let why = "the run has done all the work that a test may, and may never end; `work=` on the `@test` allows more";
        Err(Halt::Broken(why.to_owned()))
    }

    pub fn wait(&mut self, frames: u64) -> Result<(), Halt> {
        for _ in 0..frames {
            let frame = self.machine.frame() + 1;
            if frame > limits::TEST_FRAMES {
                let why = "this test never ends: it has run for an hour of the project's time";
                return Err(Halt::Broken(why.to_owned()));
            }
            if let Some(key) = self
                .key_repeat
                .repeated_in(frame, self.scenario.input.at(frame))
            {
                self.scenario.input.push(frame, Event::KeyDown(key));
            }
            // The scene has been set already, so this leaves out what `Scenario::begin` does for
            // that.
            self.machine.begin_frame(self.scenario.input.at(frame))?;
            self.machine.pause_at(u64::MAX);
            driver::run_frame(&mut self.machine, |machine| {
                is_overworked(machine, self.test)
            })?;
            self.check_work()?;
        }
        Ok(())
    }

    /// The event comes `delay` frames after the next.
    pub fn send(&mut self, event: Event, delay: u64) {
        self.scenario
            .input
            .push(self.machine.frame() + 1 + delay, event);
        self.events_sent += 1;
    }
}

fn is_overworked(machine: &Machine, test: &Test) -> bool {
    machine.work() as f64 > test.work * limits::TEST_WORK as f64
}

/// An input of a command that the test's script has handed over, and so has worked out.
pub fn given(input: &Input) -> Value {
    if let Input::Literal(value) = input {
        value.clone()
    } else {
        Value::EMPTY
    }
}

/// A part of a frame is a whole one, unless it is only the error of some arithmetic.
pub fn frames(count: &Value) -> u64 {
    (count.to_number() - 1e-9).ceil() as u64
}

//! Runs one test: it walks the test's blocks, and steps the project whenever one of them waits.

use std::time::Instant;

use super::{Examiner, Failure, Reading, Trial, Verdict};
use crate::blocks::Opcode;
use crate::compile::{Key, SpriteId};
use crate::debugger::Course;
use crate::diagnostic::{Span, counted, excerpt};
use crate::limits;
use crate::picture::{self, Painter};
use crate::project::{Block, Input, STAGE_HEIGHT, STAGE_WIDTH};
use crate::recording::Recording;
use crate::syntax::Test;
use crate::value::Value;
use crate::vm::{AsideError, Chance, Event, FRAMES_PER_SECOND, Fault, Machine, Playable, Progress, TargetId};

pub struct Runner<'a> {
    pub machine: Machine,
    pub chance: Chance,
    course: Course,
    sprite: SpriteId,
    examiner: &'a Examiner<'a>,
    variables: Vec<(String, Value)>,
    /// The block that is running.
    span: Span,
    deadline: Instant,
    expectations: u64,
    /// Counts the events sent, and the changes to its own variables.
    sent: u64,
    counted: u64,
}

/// Why a test does not go on.
pub enum Halt {
    Stopped,
    /// An expectation does not hold.
    Unmet(String, Vec<Reading>),
    Broken(String),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Broken(fault.to_string())
    }
}

impl From<AsideError> for Halt {
    fn from(error: AsideError) -> Halt {
        Halt::Broken(error.to_string())
    }
}

impl<'a> Runner<'a> {
    pub fn new(
        test: &Test,
        sprite: SpriteId,
        playable: &Playable,
        seed: u64,
        examiner: &'a Examiner<'a>,
    ) -> Runner<'a> {
        Runner {
            machine: Machine::new(playable.clone(), seed),
            chance: Chance(!seed),
            course: Course::new(seed, Recording::default()),
            sprite,
            examiner,
            variables: test.variables.clone(),
            span: test.span,
            deadline: Instant::now() + examiner.patience,
            expectations: 0,
            sent: 0,
            counted: 0,
        }
    }

    pub fn run(mut self, blocks: &[Block]) -> Trial {
        let (heading, ended) = (self.span, self.stack(blocks));
        let frame = self.machine.frame();
        let (message, span, parts) = match ended {
            Ok(()) | Err(Halt::Stopped) if self.expectations > 0 => {
                return Trial { verdict: Verdict::Passed, machine: self.machine, course: self.course };
            }
            Ok(()) | Err(Halt::Stopped) => {
                ("this test expects nothing, so it could never fail".to_owned(), heading, Vec::new())
            }
            Err(Halt::Unmet(message, parts)) => (message, self.span, parts),
            Err(Halt::Broken(why)) => (format!("in frame {frame}, {why}"), self.span, Vec::new()),
        };
        let picture =
            self.examiner.takes_pictures.then(|| picture::png(&Painter::default().picture(&mut self.machine, 0.5)));
        let failure = Failure { message, frame, seed: self.course.seed, span: Some(span), parts, picture };
        Trial { verdict: Verdict::Failed(failure.into()), machine: self.machine, course: self.course }
    }

    pub fn me(&self) -> TargetId {
        TargetId::at(self.sprite.index())
    }

    pub fn own_variable(&mut self, name: &Input) -> Option<&mut Value> {
        self.variables.iter_mut().find(|(own, _)| *own == name.name()).map(|(_, value)| value)
    }

    fn stack(&mut self, blocks: &[Block]) -> Result<(), Halt> {
        blocks.iter().try_for_each(|block| self.block(block))
    }

    fn block(&mut self, block: &Block) -> Result<(), Halt> {
        use Opcode::*;
        let inputs = &block.inputs[..];
        self.span = block.span;
        match block.opcode {
            If | IfElse => {
                let body = block.bodies.get(usize::from(!self.holds(&inputs[0])?));
                body.map_or(Ok(()), |body| self.stack(body))?;
            }
            Repeat => (0..self.count(&inputs[0], 1.0)?).try_for_each(|_| self.round(block))?,
            Forever => loop {
                self.round(block)?;
            },
            RepeatUntil | While | WaitUntil => {
                while self.holds(&inputs[0])? == (block.opcode == While) {
                    self.round(block)?;
                }
            }
            Stop if inputs[0].name() == "this script" => return Err(Halt::Stopped),
            Wait => self.count(&inputs[0], FRAMES_PER_SECOND as f64).and_then(|frames| self.wait(frames))?,
            WaitFrames => self.count(&inputs[0], 1.0).and_then(|frames| self.wait(frames))?,
            Hold | HoldFor | Release | Press => self.key(block)?,
            MoveMouse => {
                let place = [self.value(&inputs[0])?.to_number(), self.value(&inputs[1])?.to_number()];
                self.send(Event::MouseMove(place.map(|along| along.clamp(-1e6, 1e6))), 0);
            }
            Click => self.click(&inputs[0])?,
            GiveAnswer => {
                let answer = self.value(&inputs[0])?.to_string();
                self.send(Event::Answer(answer), 0);
            }
            Expect | ExpectWithin | ExpectFor => self.expect(block)?,
            SetVariable | ChangeVariable if self.own_variable(&inputs[0]).is_some() => {
                let value = self.value(&inputs[1])?;
                if let Some(own) = self.own_variable(&inputs[0]) {
                    *own =
                        if block.opcode == SetVariable { value } else { (own.to_number() + value.to_number()).into() };
                }
                self.counted += 1;
            }
            _ if !block.bodies.is_empty() => return Err(Halt::Broken("a test cannot run this block".to_owned())),
            _ => {
                let block = self.with_inputs_resolved(block, self.me())?;
                if self.course.staging.len() >= limits::TEST_SCENE_BLOCKS {
                    return Err(Halt::Broken(format!(
                        "the test has set its scene with {} blocks, which is the limit",
                        limits::TEST_SCENE_BLOCKS
                    )));
                }
                self.machine.perform(&block, self.me())?;
                self.course.staging.push((self.machine.frame() + 1, self.sprite.into(), block));
            }
        }
        Ok(())
    }

    fn count(&mut self, input: &Input, times: f64) -> Result<u64, Halt> {
        Ok((self.value(input)?.to_number() * times - 1e-9).ceil() as u64)
    }

    /// A round that has not waited takes a frame, unless it only counts or sets a scene.
    fn round(&mut self, block: &Block) -> Result<(), Halt> {
        let (frame, sent, counted) = (self.machine.frame(), self.sent, self.counted);
        self.stack(block.bodies.first().map_or(&[], Vec::as_slice))?;
        self.span = block.span;
        let is_own = |inner: &Block| {
            inner.opcode == Opcode::Variable && self.variables.iter().any(|(own, _)| *own == inner.inputs[0].name())
        };
        let counts = self.counted != counted && block.inputs.iter().any(|condition| condition.holds(is_own));
        let is_instant = self.sent == sent && (block.opcode == Opcode::Repeat || counts);
        if self.machine.frame() == frame && !is_instant { self.wait(1) } else { self.look_at_the_clock() }
    }

    fn look_at_the_clock(&self) -> Result<(), Halt> {
        let seconds = self.examiner.patience.as_secs_f64();
        if Instant::now() < self.deadline {
            Ok(())
        } else {
            Err(Halt::Broken(format!("the run has taken {seconds} s and may never end; --timeout allows more")))
        }
    }

    fn wait(&mut self, frames: u64) -> Result<(), Halt> {
        for _ in 0..frames {
            let frame = self.machine.frame() + 1;
            if frame > limits::TEST_FRAMES {
                return Err(Halt::Broken(
                    "this test never ends: it has run for an hour of the project's time".to_owned(),
                ));
            }
            self.machine.begin_frame(self.course.input.at(frame))?;
            self.machine.pause_at(u64::MAX);
            while self.machine.run_frame()? != Progress::FrameOver {
                self.look_at_the_clock()?;
            }
            self.look_at_the_clock()?;
        }
        Ok(())
    }

    /// The event comes `delay` frames after the next.
    fn send(&mut self, event: Event, delay: u64) {
        self.course.input.push(self.machine.frame() + 1 + delay, event);
        self.sent += 1;
    }

    fn key(&mut self, block: &Block) -> Result<(), Halt> {
        let name = self.value(&block.inputs[0])?.to_string();
        let key = Key::from_name(&name)
            .ok_or_else(|| Halt::Broken(format!("there is no key `{}` to press", excerpt(&name))))?;
        self.send(if block.opcode == Opcode::Release { Event::KeyUp(key) } else { Event::KeyDown(key) }, 0);
        if block.opcode == Opcode::HoldFor {
            self.count(&block.inputs[1], 1.0).and_then(|frames| self.wait(frames))?;
        }
        if matches!(block.opcode, Opcode::HoldFor | Opcode::Press) {
            self.send(Event::KeyUp(key), u64::from(block.opcode == Opcode::Press));
        }
        Ok(())
    }

    /// Clicks the pixel nearest its position at which a sprite, or else a clone of it, is in front.
    fn click(&mut self, name: &Input) -> Result<(), Halt> {
        let sprite = self.target_named(name)?;
        let (machine, mut stage) = (&self.machine, self.machine.stage().clone());
        let mut kin: Vec<_> =
            machine.targets().filter(|view| view.sprite().index() == sprite.index() && view.is_visible()).collect();
        kin.sort_by_key(|view| view.is_clone());
        let point = kin.iter().find_map(|view| {
            let (mut points, [x, y]) = (stage.points_of(view.id, None), view.position().map(|along| along as i64));
            points.retain(|[across, up]| across.abs() < STAGE_WIDTH as i32 / 2 && up.abs() < STAGE_HEIGHT as i32 / 2);
            points.sort_by_key(|point| (i64::from(point[0]) - x).pow(2) + (i64::from(point[1]) - y).pow(2));
            points.into_iter().find(|point| stage.pick(*point).unwrap_or(TargetId::BACKDROP) == view.id)
        });
        let name = excerpt(machine.target(sprite).name());
        let point = point.ok_or_else(|| {
            Halt::Broken(format!("`{name}` cannot be clicked: it is hidden, covered or off the stage"))
        })?;
        for (event, delay) in [(Event::MouseMove(point.map(f64::from)), 0), (Event::MouseDown, 0), (Event::MouseUp, 1)]
        {
            self.send(event, delay);
        }
        Ok(())
    }

    fn expect(&mut self, block: &Block) -> Result<(), Halt> {
        self.wait(u64::from(self.machine.frame() == 0))?;
        self.expectations += 1;
        let (condition, start) = (&block.inputs[0], self.machine.frame());
        let frames = block.inputs.get(1).map_or(Ok(0), |frames| self.count(frames, 1.0))?;
        let decisive = block.opcode == Opcode::ExpectWithin;
        let (mut chance, mut holds) = (self.chance, self.holds(condition)?);
        while holds != decisive && self.machine.frame() - start < frames {
            self.wait(1)?;
            (chance, holds) = (self.chance, self.holds(condition)?);
        }
        let now = self.machine.frame();
        let message = match block.opcode {
            _ if holds => return Ok(()),
            Opcode::ExpectWithin => {
                format!("it did not come true in {}, up to frame {now}", counted(frames as usize, "frame"))
            }
            _ if now > start => format!("it held from frame {start}, but not after frame {now}"),
            _ => format!("it does not hold after frame {now}"),
        };
        self.chance = chance;
        let parts = self.parts(condition, 0);
        Err(if parts.is_empty() {
            Halt::Broken("this expects an empty condition".to_owned())
        } else {
            Halt::Unmet(message, parts)
        })
    }
}

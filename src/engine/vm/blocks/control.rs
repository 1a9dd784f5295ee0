//! Waiting, stopping, and the few other commands that steer a script.

use crate::engine::compile::{ControlOp, Pc, Trigger, Who};
use crate::engine::vm::Machine;
use crate::engine::vm::scheduler::Flow;
use crate::engine::vm::target::original;
use crate::engine::vm::thread::{Activity, Status, Timer, Until};
use crate::model::digest::Digester;
use crate::model::value::Value;

const LONGEST_BEEP_MS: f64 = 3000.0;
/// With no network a request fails at once, but a script hears of it only in a later frame. Any
/// time shorter than a frame has that effect.
const REPLY_MS: f64 = 1.0;

/// Scratch lets three requests go to a service at once, then one every four seconds
/// (`attachStorage` in runtime.js). This is the time at which the allowance would be whole again.
#[derive(Clone, Copy, Debug, Default)]
pub struct RateLimit(f64);

impl RateLimit {
    /// When a request that is made now goes out. One that would wait behind ten others fails at
    /// once.
    fn take(&mut self, now: f64) -> f64 {
        const EACH_MS: f64 = 4000.0;
        const AT_ONCE: f64 = 3.0;
        const MOST_WAITING: f64 = 10.0;
        let start = now.max(self.0 - (AT_ONCE - 1.0) * EACH_MS);
        if start - now > MOST_WAITING * EACH_MS {
            return now;
        }
        self.0 = self.0.max(now) + EACH_MS;
        start
    }

    /// It does not matter how long the allowance has been whole.
    pub fn digest(&self, digester: &mut Digester, now: f64) {
        let RateLimit(whole_at) = *self;
        digester.number(whole_at.max(now) - now);
    }
}

impl Machine {
    pub(in crate::engine::vm) fn control(&mut self, op: &ControlOp) -> Flow {
        let id = self.state.turn.target;
        match *op {
            ControlOp::Wait(seconds) => {
                self.state.fiber.activity =
                    Activity::Timer(self.timer(1000.0 * self.number(seconds)));
                self.state.pass.redraw = true;
            }
            ControlOp::Broadcast(message, then) => {
                if let Some(message) = self.chosen(message) {
                    self.state.counters.sent.add(message.0);
                    self.start_and(Trigger::Message(message), then);
                }
            }
            ControlOp::StopAll => self.stop_all(),
            ControlOp::GreenFlag => self.green_flag(),
            ControlOp::ActAs(sprite) => self.state.turn = self.snippet_turn(original(sprite)),
            ControlOp::StopOthers => self.stop_scripts_of(id, self.state.turn.thread),
            ControlOp::CreateClone(who) => match self.chosen(who) {
                Who::Myself => self.create_clone(id),
                Who::Sprite(sprite) => self.create_clone(original(sprite)),
                _ => {}
            },
            ControlOp::DeleteClone if original(self.me().sprite) != id => self.delete_clone(id),
            ControlOp::DeleteClone => {}
            ControlOp::Ask(question) => {
                self.ask(Value::from_units(&self.read(question).units()));
                return Flow::Park(Until::Answer);
            }
            ControlOp::ResetTimer => {
                let state = &mut self.state;
                state.pass.changed |=
                    std::mem::replace(&mut state.timer_start, state.timer_now) != state.timer_now;
            }
            ControlOp::Draggable(draggable) => {
                self.me_mut().draggable = draggable && !self.me().is_stage()
            }
            ControlOp::Park(milliseconds, most) => {
                return Flow::Park(Until::Time(
                    self.timeout(self.number(milliseconds).min(most.into())),
                ));
            }
            ControlOp::Beep(milliseconds) if self.number(milliseconds) <= 0.0 => {}
            ControlOp::Beep(milliseconds) => {
                return Flow::Park(Until::Time(
                    self.timeout(self.number(milliseconds).min(LONGEST_BEEP_MS)),
                ));
            }
            ControlOp::Speak => {
                return Flow::Park(Until::Time(
                    self.state.speech_limit.take(self.state.now) + REPLY_MS,
                ));
            }
            ControlOp::Translate { words, kept } => {
                // Scratch quirk: digits alone need no request, but still come back only in the next
                // frame.
                let is_digits = self.read(words).is_digits();
                let state = &mut self.state;
                let kept = &self.playable.program.temporaries[..kept as usize];
                state.fiber.arguments.extend(
                    kept.iter()
                        .map(|register| state.memory[register.address(0)].clone()),
                );
                let sent = if is_digits {
                    state.now
                } else {
                    state.translation_limit.take(state.now)
                };
                return Flow::Park(Until::Translation(sent + REPLY_MS));
            }
            ControlOp::TakeBack { kept } => {
                let state = &mut self.state;
                let kept = &self.playable.program.temporaries[..kept as usize];
                let values = state
                    .fiber
                    .arguments
                    .drain(state.fiber.arguments.len() - kept.len()..);
                kept.iter()
                    .zip(values)
                    .for_each(|(register, value)| state.memory[register.address(0)] = value);
            }
        }
        Flow::Next
    }

    pub(in crate::engine::vm) fn timer(&mut self, duration_ms: f64) -> Timer {
        self.state.pass.changed = true;
        Timer {
            start_ms: self.state.now,
            duration_ms,
            is_new: true,
        }
    }

    /// Takes a turn of a block that lasts. It comes back to `again` until it is over.
    pub(in crate::engine::vm) fn await_activity(&mut self, again: Pc, idle: bool) -> Flow {
        let state = &mut self.state;
        let waiting = if idle {
            Flow::Idle(again)
        } else {
            Flow::Yield(again)
        };
        let flow = match &mut state.fiber.activity {
            Activity::None => return Flow::Next,
            Activity::Timer(timer) | Activity::Glide(timer, _) if timer.is_new => {
                timer.is_new = false;
                Flow::Yield(again)
            }
            Activity::Timer(timer) if state.now - timer.start_ms < timer.duration_ms => waiting,
            Activity::Timer(_) => Flow::Next,
            &mut Activity::Glide(timer, glide) => {
                state.chance.skip(glide.wasted_draws);
                state.pass.wasted_draws += glide.wasted_draws;
                let elapsed = state.now - timer.start_ms;
                if elapsed < timer.duration_ms {
                    self.go_to([0, 1].map(|axis| {
                        glide.from[axis]
                            + elapsed / timer.duration_ms * (glide.to[axis] - glide.from[axis])
                    }));
                    if glide.wasted_draws == 0 {
                        waiting
                    } else {
                        Flow::Yield(again)
                    }
                } else {
                    self.go_to(glide.to);
                    Flow::Next
                }
            }
            Activity::WaitForScripts(started) => {
                let listed = || {
                    started
                        .iter()
                        .filter_map(|thread| state.threads.get(*thread))
                };
                match listed().next() {
                    None => Flow::Next,
                    Some(_) if listed().any(|thread| thread.status == Status::Running) => waiting,
                    Some(_) => Flow::Rest(again),
                }
            }
        };
        if flow == Flow::Next {
            self.state.fiber.activity = Activity::None;
            self.state.pass.changed = true;
        }
        flow
    }
}

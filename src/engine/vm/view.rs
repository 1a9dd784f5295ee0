//! What a caller can read of a run.

use super::target::{Identity, Target, TargetId, original};
use super::thread::{Status, Until};
use super::{Chance, Machine};
use crate::engine::compile::{Key, MonitorContent, SpriteId};
use crate::engine::stage::{Appearance, Layer, Stage};
use crate::model::blocks::Opcode;
use crate::model::project;
use crate::model::project::Monitor;
use crate::model::value::Value;

/// The stage, a sprite or a clone.
#[derive(Clone, Copy)]
pub struct TargetView<'a> {
    pub id: TargetId,
    machine: &'a Machine,
    target: &'a Target,
    declared: &'a project::Target,
}

impl<'a> TargetView<'a> {
    pub fn name(&self) -> &'a str {
        &self.declared.name
    }

    pub fn sprite(&self) -> SpriteId {
        self.target.sprite
    }

    /// The sprite as the project has it.
    pub fn declared(&self) -> &'a project::Target {
        self.declared
    }

    pub fn identity(&self) -> Identity {
        Identity {
            sprite: self.target.sprite,
            clone: self.target.serial,
        }
    }

    pub fn is_stage(&self) -> bool {
        self.target.is_stage()
    }

    pub fn is_clone(&self) -> bool {
        self.id != original(self.target.sprite)
    }

    pub fn position(&self) -> [f64; 2] {
        self.target.position
    }

    pub fn direction(&self) -> f64 {
        self.target.direction
    }

    pub fn size(&self) -> f64 {
        self.target.size
    }

    /// How its costume is turned and scaled.
    pub fn appearance(&self) -> Appearance {
        self.target.appearance()
    }

    /// Counted from 1.
    pub fn costume_number(&self) -> u32 {
        self.target.costume + 1
    }

    pub fn costume_name(&self) -> &'a str {
        &self.declared.costumes[self.target.costume as usize].name
    }

    pub fn is_visible(&self) -> bool {
        self.machine.stage().drawable(self.id).is_visible()
    }

    /// Its bubble's text, which is empty if it has none.
    pub fn speech(&self) -> &'a Value {
        &self.machine.stage().drawable(self.id).bubble().text
    }

    /// Its own variables. The stage's are those for all sprites.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        let values = &self.machine.state.memory[self.target.variables as usize..];
        self.declared
            .variables
            .iter()
            .map(|variable| variable.name.as_str())
            .zip(values)
    }

    pub fn lists(&self) -> impl Iterator<Item = (&'a str, &'a [Value])> + use<'a> {
        let lists = self.machine.state.lists[self.target.lists as usize..]
            .iter()
            .map(|list| list.items());
        self.declared
            .lists
            .iter()
            .map(|list| list.name.as_str())
            .zip(lists)
    }
}

/// A monitor that is showing.
pub struct MonitorView<'a> {
    pub monitor: &'a Monitor,
    pub label: &'a str,
    pub value: MonitorValue<'a>,
}

pub enum MonitorValue<'a> {
    One(Value),
    List(&'a [Value]),
}

impl Machine {
    pub fn stage(&self) -> &Stage {
        &self.state.stage
    }

    pub fn target(&self, id: TargetId) -> TargetView<'_> {
        let target = &self.state.targets[id.index()];
        TargetView {
            id,
            machine: self,
            target,
            declared: &self.program().project.targets[target.sprite.index()],
        }
    }

    /// None for a clone that is not there now.
    pub fn find(&self, identity: Identity) -> Option<TargetView<'_>> {
        match identity.clone {
            0 => Some(self.target(original(identity.sprite))),
            _ => self
                .state
                .hat_order
                .iter()
                .map(|id| self.target(*id))
                .find(|view| view.identity() == identity),
        }
    }

    /// How often each message has been sent, in the order in which the project first names them.
    #[cfg(feature = "internals")]
    pub fn times_sent(&self) -> &[u64] {
        self.state.counters.sent.totals()
    }

    /// Two runs in which it is the same draw the same random numbers next.
    pub fn chance(&self) -> Chance {
        self.state.chance
    }

    pub fn keys_down(&self) -> &[Key] {
        &self.state.keyboard.down
    }

    pub fn is_mouse_down(&self) -> bool {
        self.state.mouse.down
    }

    /// The point of the stage that the mouse touches.
    pub fn mouse_point(&self) -> [i32; 2] {
        self.state.mouse.point()
    }

    /// The stage, then the sprites and clones from back to front.
    pub fn targets(&self) -> impl Iterator<Item = TargetView<'_>> {
        let sprites = self.stage().layers().iter().filter_map(|layer| {
            if let Layer::Sprite(id) = layer {
                Some(*id)
            } else {
                None
            }
        });
        [TargetId::BACKDROP]
            .into_iter()
            .chain(sprites)
            .map(|id| self.target(id))
    }

    /// How many scripts are running or waiting.
    pub fn running_scripts(&self) -> usize {
        self.state
            .threads
            .iter()
            .filter(|thread| thread.listed && !thread.status.is_over())
            .count()
    }

    /// The open question. It is empty where a sprite asks it in a bubble.
    pub fn question(&self) -> Option<&Value> {
        const IN_BUBBLE: &Value = &Value::EMPTY;
        self.state.questions.front().map(|question| {
            if question.in_bubble {
                IN_BUBBLE
            } else {
                &question.text
            }
        })
    }

    /// Whether nothing more can happen unless the user does something.
    pub fn is_at_rest(&self) -> bool {
        let state = &self.state;
        let waits_for_user = |status: Status| {
            status.is_over()
                || status == Status::Parked(Until::Answer) && state.early_answers.is_empty()
        };
        state
            .threads
            .iter()
            .all(|thread| !thread.listed || waits_for_user(thread.status))
            && state.bubble_ends.is_empty()
            && !self.awaits_edge()
    }

    /// Whether an edge hat may yet fire by itself: a timer's that has not, or one that has not seen
    /// the last frame's work.
    fn awaits_edge(&self) -> bool {
        let program = self.program();
        !program.edge_hats.is_empty()
            && (self.state.pass.had_turns()
                || self.targets().any(|view| {
                    let timed = |script: &project::Script| {
                        script.hat().is_some_and(|hat| {
                            hat.opcode == Opcode::WhenAbove
                                && hat.inputs[0].name().eq_ignore_ascii_case("timer")
                        })
                    };
                    view.declared
                        .scripts
                        .iter()
                        .zip(&self.state.scripts[self.state.script_places(view.id)])
                        .any(|(script, state)| timed(script) && !state.held)
                }))
    }

    /// Reading a reporter takes the machine's temporaries, but changes nothing that a run can see.
    pub fn monitors(&mut self) -> Vec<MonitorView<'_>> {
        let shown: Vec<usize> = (0..self.state.monitors_shown.len())
            .filter(|at| self.state.monitors_shown[*at])
            .collect();
        let program = std::sync::Arc::clone(&self.playable.program);
        let reported = |at: &usize| {
            let code = &program.monitors[*at];
            let MonitorContent::Reporter(start) = code.content else {
                return Value::EMPTY;
            };
            self.evaluate(&program, original(code.sprite), start)
                .unwrap_or(Value::EMPTY)
        };
        let reported: Vec<Value> = shown.iter().map(reported).collect();
        let program = self.program();
        let state = &self.state;
        let view = |(at, reported): (usize, Value)| {
            let code = &program.monitors[at];
            let target = &state.targets[code.sprite.index()];
            let value = match code.content {
                MonitorContent::Variable(variable) => {
                    MonitorValue::One(state.memory[variable.address(target.variables)].clone())
                }
                MonitorContent::List(list) => {
                    MonitorValue::List(state.lists[list.0.address(target.lists)].items())
                }
                MonitorContent::Reporter(_) => MonitorValue::One(reported),
            };
            MonitorView {
                monitor: &program.project.targets[code.sprite.index()].monitors[code.index],
                label: &code.label,
                value,
            }
        };
        shown.into_iter().zip(reported).map(view).collect()
    }
}

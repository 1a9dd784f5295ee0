//! The reporters that only a test has.

use crate::engine::compile::{Pc, Program, Reg, Viewpoint, Who};
use crate::engine::vm::target::{TargetId, original};
use crate::engine::vm::{Fault, Machine, State};
use crate::model::project::Effect;
use crate::model::value::Value;

/// A run as it stood when an earlier frame began.
pub struct PastFrame {
    pub state: State,
    /// The test's own variables.
    pub locals: Vec<Value>,
}

impl Machine {
    /// Inside `clones of [Bat v] where <>`, the name `Bat` is the clone in hand.
    fn named(&self, who: Who) -> Option<TargetId> {
        match who {
            Who::Sprite(sprite) if sprite == self.me().sprite => Some(self.state.turn.target),
            Who::Sprite(sprite) => Some(original(sprite)),
            Who::Stage => Some(TargetId::BACKDROP),
            _ => None,
        }
    }

    pub(super) fn is_shown(&self, who: Who) -> bool {
        self.named(who)
            .is_some_and(|id| self.target(id).is_visible())
    }

    pub(super) fn effect_of(&self, who: Who, effect: Effect) -> f64 {
        self.named(who)
            .map_or(0.0, |id| self.stage().drawable(id).effects().get(effect))
    }

    /// The text of the sprite's bubble, or else of the newest of its clones that shows one.
    pub(super) fn speech_of(&self, who: Who) -> Value {
        let Some(named) = self.named(who) else {
            return Value::EMPTY;
        };
        let speaks = |id: &TargetId| self.stage().drawable(*id).bubble().is_shown();
        let speaker = if speaks(&named) || self.target(named).is_clone() {
            Some(named).filter(speaks)
        } else {
            self.newest(self.clones_of(who).filter(speaks))
        };
        speaker.map_or(Value::EMPTY, |id| self.target(id).speech().clone())
    }

    fn newest(&self, clones: impl Iterator<Item = TargetId>) -> Option<TargetId> {
        clones.max_by_key(|id| self.state.targets[id.index()].serial)
    }

    pub(super) fn previous_local(&self, local: Reg) -> Value {
        match self.past.last() {
            Some(past) => past.locals[local.index_in_snippet()].clone(),
            None => self.read(local).clone(),
        }
    }

    #[inline(never)]
    pub(in crate::engine::vm) fn view(
        &mut self,
        program: &Program,
        from: Viewpoint,
        reporter: Pc,
    ) -> Result<Value, Fault> {
        match from {
            Viewpoint::EachClone(who) => {
                let mut count = 0.0;
                for clone in self.clones_of(self.chosen(who)).collect::<Vec<_>>() {
                    count += f64::from(self.evaluate(program, clone, reporter)?.to_bool());
                }
                Ok(count.into())
            }
            Viewpoint::Newest(who) => {
                let who = self.chosen(who);
                let Who::Sprite(sprite) = who else {
                    return Ok(Value::ZERO);
                };
                let newest = self.newest(self.clones_of(who));
                self.evaluate(program, newest.unwrap_or(original(sprite)), reporter)
            }
            Viewpoint::FrameBefore => self.a_frame_ago(program, reporter),
        }
    }

    /// The value is the present one at first, and for a clone that was not there yet.
    fn a_frame_ago(&mut self, program: &Program, reporter: Pc) -> Result<Value, Fault> {
        let asker = self.state.turn.target;
        let identity = self.target(asker).identity();
        let Some(mut past) = self.past.pop() else {
            return self.evaluate(program, asker, reporter);
        };
        self.move_snippet_to(&mut past.state);
        let earlier_self = self.find(identity).map(|view| view.id);
        let value = earlier_self.map(|id| self.evaluate(program, id, reporter));
        self.move_snippet_to(&mut past.state);
        self.past.push(past);
        value.unwrap_or_else(|| self.evaluate(program, asker, reporter))
    }

    /// Changes places with another state. The running snippet takes along what is its own: its
    /// memory, its stack, its random numbers and the count of its work.
    fn move_snippet_to(&mut self, other: &mut State) {
        let state = &mut self.state;
        let start = state.turn.variables.snippet_start();
        other.turn.variables = other.turn.variables.with_snippet_at(other.memory.len());
        other.memory.extend(state.memory.drain(start..));
        std::mem::swap(&mut state.fiber, &mut other.fiber);
        std::mem::swap(&mut state.chance, &mut other.chance);
        std::mem::swap(&mut state.counters.effort, &mut other.counters.effort);
        std::mem::swap(state, other);
        self.senses.forget();
    }
}

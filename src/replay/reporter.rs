//! A reporter that is worked out again and again, for any sprite or clone of a run.

use rustc_hash::FxHashMap;

use crate::engine::vm::{Machine, Prepared, TargetId};
use crate::model::project::Input;
use crate::model::value::Value;

/// It is compiled once for each scope that it is asked in.
pub struct Reporter {
    input: Input,
    /// A test's own variables.
    locals: Vec<(String, Value)>,
    /// None where it names something that the scope lacks.
    compiled: FxHashMap<Scope, Option<Prepared>>,
}

/// All that decides what a reporter's names mean.
#[derive(PartialEq, Eq, Hash)]
struct Scope {
    target: usize,
    /// A deleted clone's place can go to a clone of another sprite.
    sprite: usize,
    /// The script that the target is stopped in, whose parameters can be read.
    script: Option<u32>,
}

impl Reporter {
    pub fn new(input: Input) -> Reporter {
        Reporter::of_test(input, Vec::new())
    }

    pub fn of_test(input: Input, locals: Vec<(String, Value)>) -> Reporter {
        Reporter {
            input,
            locals,
            compiled: FxHashMap::default(),
        }
    }

    /// None if it cannot be worked out for this target, as with another sprite's variable.
    pub fn value(&mut self, machine: &mut Machine, target: TargetId) -> Option<Value> {
        let place = machine.place().filter(|place| place.target == target);
        let scope = Scope {
            target: target.index(),
            sprite: machine.target(target).sprite().index(),
            script: place.map(|place| machine.playable().stop(place.block).script),
        };
        let compile = || machine.prepare(&self.input, target, &self.locals).ok();
        let prepared = self.compiled.entry(scope).or_insert_with(compile);
        machine.value_of_prepared(prepared.as_mut()?).ok()
    }
}

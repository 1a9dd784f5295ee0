//! What a caller can read of a run. Each type wraps one of the engine's, which can then change.

use std::fmt;

use crate::engine::vm;
use crate::model::value;

/// What a variable holds or a reporter gives. It is displayed as Scratch spells it.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(pub(super) value::Value);

impl Value {
    /// As a slot for a number reads it: text that is no number is 0.
    pub fn to_number(&self) -> f64 {
        self.0.to_number()
    }

    /// As a slot for a condition reads it.
    pub fn to_bool(&self) -> bool {
        self.0.to_bool()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A run as it stands between two frames.
#[derive(Clone, Copy)]
pub struct Machine<'a>(pub(super) &'a vm::Machine);

impl<'a> Machine<'a> {
    /// How many frames have run.
    pub fn frame(self) -> u64 {
        self.0.frame()
    }

    /// The stage, and then the sprites and their clones from back to front.
    pub fn targets(self) -> impl Iterator<Item = Target<'a>> {
        self.0.targets().map(Target)
    }
}

/// The stage, a sprite or a clone.
pub struct Target<'a>(vm::TargetView<'a>);

impl<'a> Target<'a> {
    /// A clone has its sprite's name.
    pub fn name(&self) -> &'a str {
        self.0.name()
    }

    pub fn is_stage(&self) -> bool {
        self.0.is_stage()
    }

    pub fn is_clone(&self) -> bool {
        self.0.is_clone()
    }

    /// `[x, y]`, from the middle of the stage.
    pub fn position(&self) -> [f64; 2] {
        self.0.position()
    }

    /// In degrees: 0 is up, and 90 is right.
    pub fn direction(&self) -> f64 {
        self.0.direction()
    }

    /// In percent.
    pub fn size(&self) -> f64 {
        self.0.size()
    }

    /// Counted from 1.
    pub fn costume_number(&self) -> u32 {
        self.0.costume_number()
    }

    pub fn costume_name(&self) -> &'a str {
        self.0.costume_name()
    }

    pub fn is_visible(&self) -> bool {
        self.0.is_visible()
    }

    /// What its bubble says, or empty text.
    pub fn speech(&self) -> Value {
        Value(self.0.speech().clone())
    }

    /// Its own variables, each with its name. The stage has those for all sprites.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, Value)> + use<'a> {
        let variables = self.0.variables();
        variables.map(|(name, value)| (name, Value(value.clone())))
    }

    /// Its own lists, each with its name. The stage has those for all sprites.
    pub fn lists(&self) -> impl Iterator<Item = (&'a str, Vec<Value>)> + use<'a> {
        let lists = self.0.lists();
        lists.map(|(name, items)| (name, items.iter().cloned().map(Value).collect()))
    }
}

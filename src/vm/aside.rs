//! Runs a block beside the project's scripts, without giving it a turn.

use std::sync::Arc;

use super::target::TargetId;
use super::{Fault, Machine};
use crate::compile::{Aside, Pc, Program, UnknownName, has_effects};
use crate::project::{Block, Custom, Input};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AsideError {
    #[error(transparent)]
    Name(#[from] UnknownName),
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl Machine {
    /// What an input comes to for a sprite or clone. The run cannot tell that it was asked.
    pub fn value_of(&mut self, input: &Input, target: TargetId) -> Result<Value, AsideError> {
        if let Input::Literal(value) = input {
            return Ok(value.clone());
        }
        let program = Arc::clone(&self.playable.program);
        let code = self.aside(&program, target).reporter(input)?;
        let state = &self.state;
        // Sensing leaves marks on the stage that later sensing sees.
        let (chance, pass, stage) = (state.chance, state.pass.clone(), has_effects(input).then(|| state.stage.clone()));
        let value = self.run_aside(&code, target);
        (self.state.chance, self.state.pass) = (chance, pass);
        if let Some(stage) = stage {
            self.state.stage = stage;
            self.senses.forget();
        }
        Ok(value?)
    }

    /// Has a sprite or clone do a command between two frames. It does not wait for anything, and draws no chance.
    pub fn perform(&mut self, block: &Block, target: TargetId) -> Result<(), AsideError> {
        let program = Arc::clone(&self.playable.program);
        let code = self.aside(&program, target).command(block)?;
        let (chance, fiber) = (self.state.chance, std::mem::take(&mut self.state.fiber));
        let done = self.run_aside(&code, target);
        (self.state.chance, self.state.fiber) = (chance, fiber);
        Ok(done.map(drop)?)
    }

    /// The custom block that a target is in the middle of, if the run has stopped there.
    pub fn definition_around(&self, target: TargetId) -> Option<&Custom> {
        self.definition_in(self.program(), target)
    }

    fn definition_in<'a>(&self, program: &'a Program, target: TargetId) -> Option<&'a Custom> {
        let stop = &program.stops[self.place().filter(|place| place.target == target)?.block.0 as usize];
        program.project.targets[stop.sprite.index()].scripts[stop.script as usize].hat()?.custom.as_deref()
    }

    fn aside<'a>(&self, program: &'a Program, target: TargetId) -> Aside<'a> {
        Aside {
            program,
            sprite: self.state.targets[target.index()].sprite,
            definition: self.definition_in(program, target),
            first_address: self.state.memory.len(),
        }
    }

    fn run_aside(&mut self, code: &Program, target: TargetId) -> Result<Value, Fault> {
        let end = self.state.memory.len();
        self.state.memory.extend_from_slice(&code.memory);
        let value = self.evaluate(code, target, Pc(0));
        self.state.memory.truncate(end);
        value
    }
}

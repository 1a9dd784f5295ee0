//! Runs blocks beside the project's scripts, without giving them a turn.
//!
//! A snippet has a memory of its own, which lies at the end of the run's for as long as it runs.

use super::scheduler::{Outcome, Turn};
use super::target::TargetId;
use super::{Chance, Fault, Machine};
use crate::engine::compile::{Pc, Program, SnippetScope, UnknownName};
use crate::model::project::{Block, Custom, Input};
use crate::model::value::Value;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SnippetError {
    #[error(transparent)]
    Name(#[from] UnknownName),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// A reporter that is compiled once, for one sprite or clone, and can be worked out often.
pub struct Prepared(Snippet);

pub(super) struct Snippet {
    pub program: Program,
    pub target: TargetId,
}

impl Machine {
    /// What an input comes to for a sprite or clone. The run cannot tell that it was asked.
    pub fn value_of(&mut self, input: &Input, target: TargetId) -> Result<Value, SnippetError> {
        let mut prepared = self.prepare(input, target, &[])?;
        Ok(self.value_of_prepared(&mut prepared)?)
    }

    /// As [`Machine::value_of`], without compiling the reporter again.
    pub fn value_of_prepared(&mut self, prepared: &mut Prepared) -> Result<Value, Fault> {
        let mut chance = self.state.chance;
        self.work_out(prepared, &mut chance)
    }

    pub fn prepare(
        &self,
        input: &Input,
        target: TargetId,
        locals: &[(String, Value)],
    ) -> Result<Prepared, UnknownName> {
        let program = self.scope(target, locals).reporter(input)?;
        Ok(Prepared(Snippet { program, target }))
    }

    /// As [`Machine::value_of`], with random numbers from `chance`.
    pub fn work_out(
        &mut self,
        Prepared(snippet): &mut Prepared,
        chance: &mut Chance,
    ) -> Result<Value, Fault> {
        // It runs on the stopped script's own stack, where it finds the parameters of a custom
        // block.
        let pc = std::mem::replace(&mut self.state.fiber.pc, Pc(0));
        let value = self.run_unseen(snippet, chance, |_, _, outcome| outcome.into_value());
        self.state.fiber.pc = pc;
        value
    }

    /// Has a sprite or clone do a command between two frames. It does not wait for anything, and
    /// draws no chance.
    pub fn perform(&mut self, block: &Block, target: TargetId) -> Result<(), SnippetError> {
        let mut snippet = Snippet {
            program: self.scope(target, &[]).command(block)?,
            target,
        };
        let chance = self.state.chance;
        let fiber = std::mem::take(&mut self.state.fiber);
        let done = self.run_snippet(&mut snippet, |_, _, _| ());
        self.state.chance = chance;
        self.state.fiber = fiber;
        Ok(done?)
    }

    /// The custom block that a target is in the middle of, if the run has stopped there.
    pub fn definition_around(&self, target: TargetId) -> Option<&Custom> {
        let place = self.place().filter(|place| place.target == target)?;
        let stop = &self.program().stops[place.block.0 as usize];
        self.program().project.targets[stop.sprite.index()].scripts[stop.script as usize]
            .hat()?
            .custom
            .as_deref()
    }

    pub(super) fn scope<'a>(
        &'a self,
        target: TargetId,
        locals: &'a [(String, Value)],
    ) -> SnippetScope<'a> {
        SnippetScope {
            program: self.program(),
            sprite: self.state.targets[target.index()].sprite,
            definition: self.definition_around(target),
            locals,
        }
    }

    /// Runs a snippet that only reads, and takes back the marks that even reading leaves on a run.
    pub(super) fn run_unseen<T>(
        &mut self,
        snippet: &mut Snippet,
        chance: &mut Chance,
        read: impl FnOnce(&Machine, &Program, Outcome) -> T,
    ) -> Result<T, Fault> {
        let pass = self.state.pass.clone();
        let stage = snippet
            .program
            .senses_touch
            .then(|| self.state.stage.clone());
        std::mem::swap(&mut self.state.chance, chance);
        let result = self.run_snippet(snippet, read);
        std::mem::swap(&mut self.state.chance, chance);
        self.state.pass = pass;
        if let Some(mut stage) = stage {
            stage.take_drawn_pen_of(&mut self.state.stage);
            self.state.stage = stage;
            self.senses.forget();
        }
        result
    }

    /// `read` is called when the snippet stops, while its registers can still be read.
    fn run_snippet<T>(
        &mut self,
        Snippet { program, target }: &mut Snippet,
        read: impl FnOnce(&Machine, &Program, Outcome) -> T,
    ) -> Result<T, Fault> {
        const WORK_OF_A_SWITCH: usize = 64;
        let start = self.state.memory.len();
        let end = start + program.memory.len();
        self.state
            .counters
            .effort
            .spend(WORK_OF_A_SWITCH + program.memory.len());
        self.state.memory.append(&mut program.memory);
        let mut turn = Turn::of(*target, &self.state.targets[target.index()]);
        turn.variables = turn.variables.with_snippet_at(start);
        let turn = std::mem::replace(&mut self.state.turn, turn);

        let result = self
            .execute_snippet(program)
            .map(|outcome| read(self, program, outcome));

        self.state.turn = turn;
        let memory = &mut self.state.memory;
        program.memory.extend(
            memory[start..end]
                .iter_mut()
                .map(|value| std::mem::replace(value, Value::ZERO)),
        );
        // A clone that the snippet has made has its variables after the snippet's, and they have to
        // stay where they are.
        if memory.len() == end {
            memory.truncate(start);
        }
        result
    }
}

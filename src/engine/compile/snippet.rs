//! Compiles blocks that are no part of the project, to be run beside it: a debugger's reporter, or
//! a test's script.

use super::Purpose;
use super::choices::SpriteId;
use super::emitter::{Emitter, Unit};
use super::instruction::Instruction;
use super::program::{Program, Resume};
use crate::model::diagnostic::excerpt;
use crate::model::project::{Block, Custom, Input, Store};
use crate::model::value::Value;

/// The names that a snippet can see.
pub struct SnippetScope<'a> {
    pub program: &'a Program,
    pub sprite: SpriteId,
    /// The custom block whose parameters it sees.
    pub definition: Option<&'a Custom>,
    /// A test's own variables. They hide the project's, and come first in the snippet's memory.
    pub locals: &'a [(String, Value)],
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {} `{}` here", if *.0 == Store::List { "list" } else { "variable" }, excerpt(.1))]
pub struct UnknownName(pub Store, pub String);

impl<'a> SnippetScope<'a> {
    /// A program that reports the input's value.
    pub fn reporter(&self, input: &'a Input) -> Result<Program, UnknownName> {
        let mut emitter = self.emitter(Unit::Snippet);
        emitter.expression(|emitter| emitter.value(input));
        finish(emitter)
    }

    /// A program that does one command which wraps nothing.
    pub fn command(&self, block: &'a Block) -> Result<Program, UnknownName> {
        let mut emitter = self.emitter(Unit::Snippet);
        emitter.program.monitors.clone_from(&self.program.monitors);
        emitter.span = block.span;
        emitter.command(block, Resume::End);
        emitter.emit(Instruction::End);
        finish(emitter)
    }

    /// A program that steers itself as any script does, and hands its other commands to whoever
    /// runs the test.
    pub fn test(&self, blocks: &'a [Block]) -> Result<Program, UnknownName> {
        let mut emitter = self.emitter(Unit::Test);
        emitter.stack(blocks, 0, Resume::End);
        emitter.emit(Instruction::End);
        finish(emitter)
    }

    fn emitter(&self, unit: Unit) -> Emitter<'a> {
        let program = Program {
            names: self.program.names.clone(),
            ..Program::default()
        };
        let mut emitter = Emitter::new(&self.program.project, program, unit, Purpose::Running);
        emitter.enter(SpriteId::STAGE);
        emitter.enter(self.sprite);
        emitter.definition = self.definition;
        for (name, value) in self.locals {
            emitter.declare_local(name, value.clone());
        }
        emitter
    }
}

fn finish(mut emitter: Emitter<'_>) -> Result<Program, UnknownName> {
    match emitter.unknown_name.take() {
        Some(unknown) => Err(unknown),
        None => Ok(emitter.finish()),
    }
}

//! Compiles a block that is no part of the project, to be run beside it: by a debugger, or by a test.

use super::Purpose;
use super::choices::SpriteId;
use super::emitter::Emitter;
use super::instruction::Instruction;
use super::program::Program;
use super::program::Resume;
use crate::diagnostic::excerpt;
use crate::project::{Block, Custom, Input, Store};

/// Where in a run the block stands.
pub struct Aside<'a> {
    pub program: &'a Program,
    pub sprite: SpriteId,
    /// The custom block whose parameters it sees.
    pub definition: Option<&'a Custom>,
    /// The end of the run's memory, where the block's own is to be put.
    pub first_address: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no {} `{}` here", if *.0 == Store::List { "list" } else { "variable" }, excerpt(.1))]
pub struct UnknownName(pub Store, pub String);

impl<'a> Aside<'a> {
    /// A program that starts at its first instruction and reports the input's value.
    pub fn reporter(&self, input: &'a Input) -> Result<Program, UnknownName> {
        let mut emitter = self.emitter(input.block())?;
        emitter.snippet(|emitter| emitter.value(input));
        Ok(emitter.finish())
    }

    fn emitter(&self, block: Option<&Block>) -> Result<Emitter<'a>, UnknownName> {
        let project = &self.program.project;
        let mut unknown = None;
        block.inspect(|block| {
            block.visit(&mut |inner| {
                let Some((store, input)) = inner.store() else { return };
                let (name, own) = (input.name(), &project.targets[self.sprite.index()]);
                let is_own = own.has(store, &name) && !matches!(input, Input::StageName(_));
                if !is_own && !project.targets[0].has(store, &name) {
                    unknown.get_or_insert(UnknownName(store, name));
                }
            })
        });
        if let Some(unknown) = unknown {
            return Err(unknown);
        }
        let program = Program { names: self.program.names.clone(), ..Program::default() };
        let mut emitter = Emitter::new(project, program, self.first_address, Purpose::Running);
        emitter.enter(SpriteId::STAGE);
        emitter.enter(self.sprite);
        emitter.definition = self.definition;
        Ok(emitter)
    }

    /// A program that does one command which wraps nothing.
    pub fn command(&self, block: &'a Block) -> Result<Program, UnknownName> {
        let mut emitter = self.emitter(Some(block))?;
        emitter.program.monitors.clone_from(&self.program.monitors);
        emitter.command(block, Resume::End);
        emitter.emit(Instruction::End);
        Ok(emitter.finish())
    }
}

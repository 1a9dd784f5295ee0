//! Compiles a project to register bytecode.
//!
//! Every name becomes an index here, and each instruction keeps the span of its
//! block. It knows nothing of text or files.

mod choices;
mod commands;
mod control;
mod devices;
mod emitter;
mod hats;
mod instruction;
mod loops;
mod program;
mod register;
mod reporters;
mod snippet;
mod testing;
mod uses;

pub use choices::*;
use emitter::{Emitter, Place, Unit};
pub use instruction::*;
pub use loops::PlainLoop;
pub use program::*;
pub use register::{Layout, ListReg, Reg};
pub use reporters::order;
pub use snippet::{SnippetScope, UnknownName};
pub use uses::Thing;

use crate::model::blocks::Opcode;
use crate::model::project::{Block, Monitor, Project, Store, Target};
use crate::model::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Running,
    /// The program can stop before each block, and is slower for it.
    Stepping,
}

pub fn compile(project: Project, purpose: Purpose) -> Program {
    // The obsolete `counter` follows the stage's variables.
    let memory = project.targets[0]
        .variables
        .iter()
        .map(|variable| variable.value.clone())
        .chain([Value::ZERO]);
    let program = Program {
        memory: memory.collect(),
        names: names(&project).into(),
        ..Program::default()
    };
    let mut emitter = Emitter::new(&project, program, Unit::Project, purpose);
    for (target, sprite) in project.targets.iter().zip((0..).map(SpriteId)) {
        emitter.enter(sprite);
        for (index, monitor) in target.monitors.iter().enumerate() {
            emitter.monitor(target, index, monitor);
        }
    }
    for (target, sprite) in project.targets.iter().zip((0..).map(SpriteId)) {
        emitter.enter(sprite);
        emitter.scripts(target);
    }
    let program = emitter.finish();
    Program {
        project,
        plain_loops: loops::plain_loops(&program),
        ..program
    }
}

fn names(project: &Project) -> Names {
    let mut names = Names::default();
    for (target, sprite) in project.targets.iter().zip((0..).map(SpriteId)) {
        if sprite != SpriteId::STAGE {
            names.sprites.entry(target.name.clone()).or_insert(sprite);
        }
        names.costumes.push(
            target
                .costumes
                .iter()
                .zip(0..)
                .map(|(costume, index)| (costume.name.clone(), index))
                .collect(),
        );
        names.sounds.push(
            target
                .sounds
                .iter()
                .map(|sound| sound.name.clone())
                .collect(),
        );
        target.visit(&mut |block| {
            if let Some(message) = block.message() {
                let next = MessageId(names.messages.len() as u32);
                names.messages.entry(message.to_uppercase()).or_insert(next);
            }
        });
    }
    names
}

impl<'a> Emitter<'a> {
    fn monitor(&mut self, target: &Target, index: usize, monitor: &'a Monitor) {
        let reporter = &monitor.reporter;
        let (content, own) = match reporter.store() {
            Some((Store::Variable, name)) => (
                MonitorContent::Variable(self.variable(name)),
                target.has(Store::Variable, &name.name()),
            ),
            Some((Store::List, name)) if reporter.opcode == Opcode::List => (
                MonitorContent::List(self.list(name)),
                target.has(Store::List, &name.name()),
            ),
            _ => (
                MonitorContent::Reporter(
                    self.expression(|emitter| emitter.report(reporter, Place::Anywhere)),
                ),
                true,
            ),
        };
        let owner = if own && self.sprite != SpriteId::STAGE {
            format!("{}: ", target.name)
        } else {
            String::new()
        };
        self.program.monitors.push(MonitorCode {
            sprite: self.sprite,
            index,
            label: owner + &label(reporter),
            content,
        });
    }
}

/// What a monitor calls its reporter.
fn label(reporter: &Block) -> String {
    let (spec, item) = (
        reporter.opcode.spec(),
        reporter
            .inputs
            .first()
            .map(|input| input.name())
            .unwrap_or_default(),
    );
    match reporter.opcode {
        Opcode::Variable | Opcode::List => item,
        Opcode::Current => item.to_lowercase().replace("dayofweek", "day of week"),
        _ => spec.text.replace("%1", &item),
    }
}

//! Finds what makes a valid project do less than its author meant.

mod colors;
mod costumes;
mod file;
mod foreign;
mod messages;
mod names;
mod reach;
mod variables;

use std::collections::BTreeMap;

pub use costumes::{bad_costumes, stand_ins_shown};
pub use file::examine;
pub use foreign::not_scratch;
pub use names::missing_names;
pub use reach::dead_ends;

use crate::diagnostic::{Code, Diagnostic};
use crate::project::{Block, Project, Target};
use crate::vm::Playable;

/// Every warning about a whole project.
fn all(playable: &Playable) -> Vec<Diagnostic> {
    let project = playable.project();
    let lints = [missing_names, dead_ends, reach::never_started, messages::unmatched, variables::unset];
    lints.into_iter().flat_map(|lint| lint(project)).chain(colors::absent(playable)).collect()
}

/// The blocks of a target's scripts that have a hat. Loose blocks never run, so they do no harm.
fn live_blocks(target: &Target) -> Vec<&Block> {
    let mut blocks = Vec::new();
    for block in target.scripts.iter().filter(|script| script.hat().is_some()).flat_map(|script| &script.blocks) {
        block.visit(&mut |inner| blocks.push(inner));
    }
    blocks
}

/// One warning that names the extensions which need a device or the network.
pub fn offline_extensions(project: &Project) -> Option<Diagnostic> {
    let mut used = BTreeMap::new();
    for block in project.targets.iter().flat_map(live_blocks) {
        if let Some(name) = block.opcode.spec().category.offline_name() {
            used.entry(name).or_insert(block.span);
        }
    }
    let names = used.keys().copied().collect::<Vec<_>>().join(", ");
    let message = format!("the blocks of {names} behave as in Scratch with no device and no network");
    Some(Diagnostic::warning(*used.values().min()?, message).code(Code::Offline))
}

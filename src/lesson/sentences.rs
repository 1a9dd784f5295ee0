//! Some pages write text in round brackets, which makes it a variable.

use rustc_hash::FxHashSet;

use crate::model::blocks::{Opcode, SlotKind};
use crate::model::diagnostic::is_sentence;
use crate::model::project::{Block, Input, Project};

/// If a sentence stands in round brackets, takes each name that nothing sets for text where text
/// may stand. Says whether it did.
pub fn unbracket(project: &mut Project) -> bool {
    let mut set = FxHashSet::default();
    let mut has_sentence = false;
    for target in &project.targets {
        target.visit(&mut |block| match block.opcode {
            Opcode::SetVariable | Opcode::ChangeVariable => _ = set.insert(block.inputs[0].name()),
            Opcode::Variable => has_sentence |= is_sentence(&block.inputs[0].name()),
            _ => {}
        });
    }
    let is_unset =
        |inner: &&Block| inner.opcode == Opcode::Variable && !set.contains(&inner.inputs[0].name());
    let scripts = project
        .targets
        .iter_mut()
        .flat_map(|target| &mut target.scripts)
        .filter(|_| has_sentence);
    for block in scripts.flat_map(|script| &mut script.blocks) {
        block.visit_mut(&mut |block| {
            for (slot, input) in block.opcode.spec().slots.iter().zip(&mut block.inputs) {
                if let (SlotKind::Text, Some(variable)) =
                    (slot.kind, input.block().filter(is_unset))
                {
                    *input = Input::from(variable.inputs[0].name().as_str());
                }
            }
        });
    }
    has_sentence
}

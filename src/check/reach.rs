//! Blocks that can never run, or can do nothing where they stand.

use rustc_hash::FxHashSet;

use super::Survey;
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Block, Project};

const UNCALLED: &str = "nothing calls this block";
const UNCLONED: &str = "nothing makes a clone of";

/// Whether a finding is one of [`never_started`].
pub fn is_unstarted(finding: &Diagnostic) -> bool {
    finding.message == UNCALLED || finding.message.starts_with(UNCLONED)
}

fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(span, message).code(Code::NeverRuns)
}

/// What Scratch's editor would not let anyone build.
pub fn dead_ends(project: &Project) -> Vec<Diagnostic> {
    fn after_caps(blocks: &[Block], found: &mut Vec<Diagnostic>) {
        // `delete this clone` lets the sprite itself through.
        if let Some([cap, next]) = blocks
            .windows(2)
            .find(|pair| pair[0].is_cap() && pair[0].opcode != Opcode::DeleteClone)
        {
            let why = if cap.opcode == Opcode::Forever {
                "the `forever` above it never ends"
            } else {
                "the script has stopped above it"
            };
            found.push(warning(
                next.span,
                format!("this block can never run: {why}"),
            ));
        }
        for body in blocks.iter().flat_map(|block| &block.bodies) {
            after_caps(body, found);
        }
    }
    let mut found = Vec::new();
    for (index, target) in project.targets.iter().enumerate() {
        for script in target
            .scripts
            .iter()
            .filter(|script| script.hat().is_some())
        {
            after_caps(&script.blocks, &mut found);
            let is_known = |name: &String| {
                script.blocks[0]
                    .custom
                    .as_ref()
                    .is_some_and(|custom| custom.parameters.contains(name))
            };
            let mut look = |block: &Block| match block.opcode {
                Opcode::Parameter | Opcode::BooleanParameter
                    if !is_known(&block.inputs[0].name()) =>
                {
                    let message = format!(
                        "the parameter `{}` is outside its `define`, so it is 0",
                        excerpt(&block.inputs[0].name())
                    );
                    found.push(warning(block.span, message));
                }
                opcode
                    if index == 0
                        && opcode.spec().category == Category::Motion
                        && !opcode.shape().reports() =>
                {
                    found.push(
                        warning(block.span, "the stage cannot move")
                            .hint("put `@sprite NAME` above this script"),
                    );
                }
                _ => {}
            };
            for block in &script.blocks {
                block.visit(&mut look);
            }
        }
    }
    found
}

/// Scripts whose hats nothing can set off.
pub fn never_started(survey: &Survey<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut cloned = FxHashSet::default();
    let mut clones_any = false;
    for (target, blocks) in survey.project.targets.iter().zip(&survey.blocks) {
        for block in blocks
            .iter()
            .filter(|block| block.opcode == Opcode::CreateClone)
        {
            clones_any |= block.inputs[0].block().is_some();
            cloned.insert(
                Some(block.inputs[0].name())
                    .filter(|name| name != "_myself_")
                    .unwrap_or_else(|| target.name.clone()),
            );
        }
    }
    for (target, blocks) in survey.project.targets.iter().zip(&survey.blocks) {
        let calls = blocks.iter().filter(|block| block.opcode == Opcode::Call);
        let called: FxHashSet<_> = calls
            .filter_map(|call| Some(&call.custom.as_ref()?.parts))
            .collect();
        for hat in target
            .scripts
            .iter()
            .filter(|script| script.blocks.len() > 1)
            .filter_map(|script| script.hat())
        {
            match &hat.custom {
                Some(custom) if !called.contains(&custom.parts) => {
                    found.push(warning(hat.span, UNCALLED))
                }
                None if hat.opcode == Opcode::WhenCloned
                    && !clones_any
                    && !cloned.contains(&target.name) =>
                {
                    found.push(warning(
                        hat.span,
                        format!("{UNCLONED} `{}`", excerpt(&target.name)),
                    ));
                }
                _ => {}
            }
        }
    }
    found
}

//! Picks the warnings that bear on one failure. A project may have others, which would mislead.

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, Span};
use crate::model::project::{Project, Script};

/// A pupil reads no more than these.
const MOST_FINDINGS: usize = 3;

/// The blocks that a `not-reset` warning asks for.
const RESETS: [Opcode; 6] = [
    Opcode::SetVariable,
    Opcode::DeleteAll,
    Opcode::GoToXy,
    Opcode::SetSize,
    Opcode::Show,
    Opcode::SwitchBackdrop,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub code: Code,
    /// The sprite whose block it is about.
    pub sprite: Option<String>,
    pub message: String,
    pub hint: Option<String>,
}

impl Finding {
    pub(super) fn of(warning: &Diagnostic, project: &Project) -> Finding {
        let owner = script_at(project, warning.span).map(|(sprite, _)| sprite);
        Finding {
            code: warning.code,
            sprite: owner.map(|sprite| project.targets[sprite].name.clone()),
            message: warning.message.clone(),
            hint: warning.hint.clone(),
        }
    }
}

/// The warnings that the repair does away with, and those on loose blocks that it could have used.
pub fn mended_by(edit: &Edit<'_>, before: &[Diagnostic], after: &[Diagnostic]) -> Vec<Diagnostic> {
    let sprites = edit.sprites();
    let bears = |warning: &&Diagnostic| {
        let is_it = |other: &Diagnostic| (other.code, other.span) == (warning.code, warning.span);
        let is_gone = !after.iter().any(is_it);
        let owner = script_at(edit.before, warning.span).map(|(sprite, _)| sprite);
        let changed_owner = owner.filter(|sprite| sprites.contains(sprite));
        match warning.code {
            // One warning stands for all of a sprite's loose blocks.
            Code::LooseBlocks => changed_owner.is_some_and(|it| has_a_needed_block(it, edit)),
            // A block in any sprite does away with the warning that the whole project is empty.
            Code::EmptyBlock => is_gone && changed_owner.is_some(),
            // Any change to how a sprite moves can do away with this one, and reset nothing.
            Code::NotReset => is_gone && RESETS.into_iter().any(|it| edit.adds(it)),
            // Its hint is to repeat a block, which misleads if the repair has no use for that block.
            Code::CheckedOnce => is_gone && script_at(&edit.after, warning.span).is_some(),
            _ => is_gone,
        }
    };
    let mut found: Vec<_> = before.iter().filter(bears).cloned().collect();
    let is_touched = |span| edit.steps.iter().any(|step| step.touched.contains(&span));
    found.sort_by_key(|warning| !is_touched(warning.span));
    found.truncate(MOST_FINDINGS);
    found
}

/// Without a repair, all that is known is which sprites the test is about.
pub fn within(project: &Project, sprites: &[usize], warnings: &[Diagnostic]) -> Vec<Diagnostic> {
    let is_within = |warning: &&Diagnostic| {
        script_at(project, warning.span).is_some_and(|(sprite, _)| sprites.contains(&sprite))
    };
    let found = warnings.iter().filter(is_within);
    found.take(MOST_FINDINGS).cloned().collect()
}

/// Whether a sprite has, lying loose, a kind of block that the repair brings in.
fn has_a_needed_block(sprite: usize, edit: &Edit<'_>) -> bool {
    let scripts = edit.before.targets[sprite].scripts.iter();
    let mut found = false;
    for block in scripts
        .filter(|it| it.hat().is_none())
        .flat_map(|it| &it.blocks)
    {
        block.visit(&mut |block| found |= edit.adds(block.opcode));
    }
    found
}

/// The script that is written at a place, and its sprite.
fn script_at(project: &Project, span: Span) -> Option<(usize, &Script)> {
    for (sprite, target) in project.targets.iter().enumerate() {
        if let Some(script) = target.scripts.iter().find(|it| holds(it, span)) {
            return Some((sprite, script));
        }
    }
    None
}

pub fn holds(script: &Script, span: Span) -> bool {
    let mut found = false;
    for block in &script.blocks {
        block.visit(&mut |block| found |= is_within(span, block.span));
    }
    found
}

pub fn is_within(inner: Span, outer: Span) -> bool {
    outer.range().contains(&inner.range().start)
}

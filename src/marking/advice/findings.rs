//! Picks the warnings that bear on one failure. A project may have others, which would mislead.

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::project::{Project, Script};

/// A pupil reads no more than these.
const MOST_FINDINGS: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// As `check` spells it.
    pub code: String,
    /// The sprite whose block it is about.
    pub sprite: Option<String>,
    pub message: String,
    pub hint: Option<String>,
}

impl Finding {
    pub(super) fn of(warning: &Diagnostic, project: &Project) -> Finding {
        let owner = script_at(project, warning.span).map(|(sprite, _)| sprite);
        Finding {
            code: warning.code.word().to_owned(),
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
        if !after.iter().any(is_it) {
            return true;
        }
        let Some((sprite, script)) = script_at(edit.before, warning.span) else {
            return false;
        };
        sprites.contains(&sprite) && script.hat().is_none() && has_a_needed_block(script, edit)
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

fn has_a_needed_block(script: &Script, edit: &Edit<'_>) -> bool {
    let mut found = false;
    for block in &script.blocks {
        block.visit(&mut |block| {
            found |= edit.steps.iter().any(|it| it.added.contains(&block.opcode));
        });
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

//! Clones that do nothing, that never stop coming, or that are not there.

use super::outline::{Outline, Step};
use super::trial::Trial;
use super::warning;
use crate::engine::vm::MOST_CLONES;
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Code, Diagnostic};

pub fn misused(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for step in outline.steps_with(Opcode::CreateClone) {
        if let Some(sprite) = sprite_cloned_by(outline, step) {
            found.extend(multiplying(outline, step, sprite));
            found.extend(idle(outline, step, sprite));
        }
    }
    let deletions = outline.steps_with(Opcode::DeleteClone);
    found.extend(deletions.filter_map(|step| not_a_clone(outline, step)));
    found
}

fn sprite_cloned_by(outline: &Outline<'_>, step: &Step<'_>) -> Option<usize> {
    outline.project.sprite_index(&outline.clone_made_by(step)?)
}

fn multiplying(outline: &Outline<'_>, step: &Step<'_>, sprite: usize) -> Option<Diagnostic> {
    if sprite != step.target || step.is_conditional {
        return None;
    }
    // A clone that may be deleted or stopped before it gets here need not add to their number.
    if outline.has(sprite, &[Opcode::DeleteClone, Opcode::Stop]) {
        return None;
    }
    let (what, advice) = match step.hat.opcode {
        Opcode::WhenCloned => (
            "the clones never stop coming, because each new clone makes another here",
            "make the clones in another script, or put this block inside an `if`",
        ),
        Opcode::WhenKey => (
            "each press makes more clones than the last, because the clones hear the key too",
            "look for the key with `if key pressed` in a `forever` under the green flag",
        ),
        _ => return None,
    };
    Some(warning(Code::EndlessCloning, step.block, what, advice))
}

/// A sprite that moves or changes between its clones uses them as stamps, which need no script.
fn idle(outline: &Outline<'_>, step: &Step<'_>, sprite: usize) -> Option<Diagnostic> {
    use Opcode::*;
    let hats = [WhenCloned, WhenClicked, WhenReceived, WhenKey, WhenBackdrop];
    if outline.has(sprite, &hats) || outline.has_category(sprite, Category::Motion) {
        return None;
    }
    let what = format!(
        "the clone only sits behind {}, because that sprite has no script for its clones",
        outline.name(sprite)
    );
    let advice = "give it a script that starts with `when I start as a clone`";
    Some(warning(Code::IdleClone, step.block, what, advice))
}

fn not_a_clone(outline: &Outline<'_>, step: &Step<'_>) -> Option<Diagnostic> {
    let why = match step.hat.opcode {
        Opcode::WhenFlag => "clones never run a `when green flag clicked` script".to_owned(),
        // That whole script never starts, which is another finding.
        Opcode::WhenCloned => return None,
        _ if outline.may_be_cloned(step.target) => return None,
        _ => format!("nothing makes a clone of {}", outline.name(step.target)),
    };
    Some(warning(
        Code::NotAClone,
        step.block,
        format!("this deletes nothing, because {why}"),
        "use `hide` for the sprite itself, or move this under `when I start as a clone`",
    ))
}

/// Clones that pile up to Scratch's limit.
pub fn crowded(outline: &Outline<'_>, trial: &Trial) -> Option<Diagnostic> {
    let record = trial.fresh().into_iter().find(|it| it.crowd.is_some())?;
    let sprite = record.crowd?;
    let makers: Vec<_> = outline
        .steps_with(Opcode::CreateClone)
        .filter(|step| sprite_cloned_by(outline, step) == Some(sprite))
        .collect();
    let is_told = |step: &&Step<'_>| multiplying(outline, step, sprite).is_some();
    if outline.has(sprite, &[Opcode::DeleteClone]) || makers.iter().any(is_told) {
        return None;
    }
    let busiest = makers.iter().max_by_key(|step| record.runs(step.id))?;
    let what = format!(
        "in a trial run this soon stopped working, because no clone of {} is ever deleted and \
         Scratch has room for only {MOST_CLONES}",
        outline.name(sprite)
    );
    let advice = "end each clone's script with `delete this clone`, or make fewer";
    Some(warning(Code::EndlessCloning, busiest.block, what, advice))
}

//! Sprites that do not move as their author meant.

use super::outline::{Outline, Step, is_loop, literal};
use super::trial::{Record, Trial};
use super::warning;
use crate::engine::vm::FRAMES_PER_SECOND;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

/// The blocks that move a sprite on from where it is.
pub const STRIDES: [Opcode; 3] = [Opcode::Move, Opcode::ChangeX, Opcode::ChangeY];

/// The blocks that take a sprite to a place, wherever it is.
pub const PLACINGS: [Opcode; 6] = {
    use Opcode::*;
    [GoTo, GoToXy, GlideTo, GlideToXy, SetX, SetY]
};

pub fn misdirected(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for sprite in outline.sprites() {
        found.extend(follows_once(outline, sprite));
        let steps = outline.steps_of(sprite).iter();
        found.extend(steps.filter_map(|step| set_for_change(outline, step)));
    }
    found
}

/// At the moment of the click the pointer is on the green flag, so going there once is no use.
fn follows_once(outline: &Outline<'_>, sprite: usize) -> Option<Diagnostic> {
    let mut followers = outline.steps_of(sprite).iter().filter(|step| {
        matches!(step.block.opcode, Opcode::GoTo | Opcode::PointTowards)
            && step.block.inputs[0].name() == "_mouse_"
    });
    let first = followers.clone().next()?;
    followers.all(Step::is_at_flag).then(|| {
        warning(
            Code::CheckedOnce,
            first.block,
            "the sprite does not follow the mouse, because this runs only once, when the green \
             flag is clicked",
            "put it inside a `forever`, so that it happens again and again",
        )
    })
}

/// `set x to (10)` as all that a key does. A larger number may be a lane to jump to.
fn set_for_change(outline: &Outline<'_>, step: &Step<'_>) -> Option<Diagnostic> {
    let (axis, change) = match step.block.opcode {
        Opcode::SetX => ("x", Opcode::ChangeX),
        Opcode::SetY => ("y", Opcode::ChangeY),
        _ => return None,
    };
    let amount = literal(&step.block.inputs[0])?.to_number();
    let cause = match step.parent {
        Some(parent) => outline.steps[parent].block.inputs.first()?.block()?,
        None => step.hat,
    };
    let is_for_key = matches!(cause.opcode, Opcode::WhenKey | Opcode::KeyPressed);
    let is_a_stride = (1.0..=20.0).contains(&amount.abs());
    if !is_for_key || !is_a_stride || outline.has(step.target, &[change, Opcode::Move]) {
        return None;
    }
    let is_part_of_more = step
        .above
        .iter()
        .chain(step.below)
        .any(|block| PLACINGS.contains(&block.opcode) || is_loop(block));
    (!is_part_of_more).then(|| {
        warning(
            Code::SetForChange,
            step.block,
            format!(
                "the key does not move the sprite along, because `set {axis}` takes it to the same \
                 place every time"
            ),
            "use `change x by` or `change y by` to move it a little with each press",
        )
    })
}

/// Sprites that end up pushing against the stage's edge, whether someone plays or not.
pub fn stuck(outline: &Outline<'_>, trial: &Trial) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for sprite in outline.sprites() {
        // One that chases something is at the edge because that is.
        let chases = outline.steps_of(sprite).iter().any(|step| {
            step.block.opcode == Opcode::PointTowards && !step.block.inputs[0].name().is_empty()
        });
        if chases || outline.may_be_cloned(sprite) {
            continue;
        }
        let pushing = outline.steps_of(sprite).iter().find(|step| {
            let mut records = trial.fresh().into_iter();
            STRIDES.contains(&step.block.opcode) && records.all(|it| pushes_at_edge(it, step))
        });
        if let Some(step) = pushing {
            let what = format!(
                "in a trial run {} got stuck almost off the stage, because this keeps pushing it \
                 and Scratch lets it go no further",
                outline.name(sprite)
            );
            let advice = "add `if on edge, bounce`, or send it back when it is `touching` the edge";
            found.push(warning(Code::OffStage, step.block, what, advice));
        }
    }
    found
}

fn pushes_at_edge(record: &Record, step: &Step<'_>) -> bool {
    let look = &record.end[step.target];
    let [x, y] = look.position;
    let is_out = x.abs() >= STAGE_WIDTH / 2.0 || y.abs() >= STAGE_HEIGHT / 2.0;
    let still_since = record.last_move[step.target];
    look.is_visible && is_out && record.last_run(step.id) > still_since + 2 * FRAMES_PER_SECOND
}

//! A pen that is never put down, never lifted or never wiped away.

use super::outline::{Outline, literal};
use super::trial::Trial;
use super::warning;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic};

pub fn incomplete(outline: &Outline<'_>) -> Vec<Diagnostic> {
    use Opcode::*;
    let mut found = Vec::new();
    let marks = [PenDown, Stamp];
    // Where another sprite draws, a spare `pen up` does no harm.
    let settings: &[Opcode] = if outline.has_anywhere(&marks) {
        &[SetPenColor, SetPenSize]
    } else {
        &[SetPenColor, SetPenSize, PenUp]
    };
    for sprite in outline.sprites() {
        if !outline.has(sprite, &marks)
            && let Some(step) = outline.first(sprite, settings)
        {
            let what = format!(
                "this changes nothing, because {} never puts its own pen down",
                outline.name(sprite)
            );
            let advice = "add `pen down` before it moves, or move this to the sprite that draws";
            found.push(warning(Code::Pen, step.block, what, advice));
        }
    }
    if !outline.has_anywhere(&[EraseAll])
        && let Some(step) = outline.sprites().find_map(|it| outline.first(it, &marks))
    {
        found.push(warning(
            Code::Pen,
            step.block,
            "the old drawing is still there at the next green flag, because nothing erases it",
            "put `erase all` under `when green flag clicked`",
        ));
    }
    found
}

/// A sprite that goes back to its start with the pen still down from the last run.
pub fn left_down(outline: &Outline<'_>, trial: &Trial) -> Vec<Diagnostic> {
    use Opcode::*;
    let mut found = Vec::new();
    for sprite in outline.sprites() {
        let steps = outline.steps_of(sprite);
        let Some(down) = steps.iter().find(|step| {
            step.block.opcode == PenDown && step.hat.opcode == WhenFlag && trial.has_run(step.id)
        }) else {
            continue;
        };
        let mut earlier = down.above.iter().rev();
        let Some(jump) = earlier.find(|block| matches!(block.opcode, GoToXy | EraseAll)) else {
            continue;
        };
        let start: Option<Vec<f64>> = jump
            .inputs
            .iter()
            .map(|input| Some(literal(input)?.to_number()))
            .collect();
        let Some(&[x, y]) = start.as_deref() else {
            continue;
        };
        let [end_x, end_y] = trial.played.end[sprite].position;
        let is_elsewhere = (end_x - x).abs() + (end_y - y).abs() > 2.0;
        let is_wiped = down.below.first().is_some_and(|it| it.opcode == EraseAll);
        if is_elsewhere && !is_wiped && !outline.has(sprite, &[PenUp]) {
            found.push(warning(
                Code::Pen,
                jump,
                "at the next green flag this draws a stray line, because the pen is still down",
                "put `pen up` above this block",
            ));
        }
    }
    found
}

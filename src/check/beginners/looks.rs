//! Words, costumes and sprites that nobody gets to see.

use rustc_hash::FxHashSet;

use super::outline::{Outline, Step, is_loop, is_stop, literal, may_take_time, seconds};
use super::trial::Trial;
use super::warning;
use crate::check::stores::is_plainly_text;
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::Block;

/// Whether it puts words in a bubble and goes straight on. A bare value is left alone, since a run
/// without a window prints it.
fn speaks(block: &Block) -> bool {
    matches!(block.opcode, Opcode::Say | Opcode::Think) && is_plainly_text(&block.inputs[0])
}

/// Words whose bubble goes with the script that they end.
pub fn cut_off(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for step in outline.steps.iter().filter(|step| speaks(step.block)) {
        let ends_instant = |block: &&Block| {
            may_take_time(block) || block.is_cap() || !block.bodies.is_empty() || speaks(block)
        };
        let ender = match step.below.iter().find(ends_instant) {
            Some(next) if is_stop(next, "all") => "stop all",
            Some(next)
                if next.opcode == Opcode::DeleteClone && step.hat.opcode == Opcode::WhenCloned =>
            {
                "delete this clone"
            }
            _ => continue,
        };
        found.push(warning(
            Code::UnseenSpeech,
            step.block,
            format!("nobody can read this, because `{ender}` takes the bubble away at once"),
            "use the block that ends in `for (2) seconds`, so that the script waits first",
        ));
    }
    found
}

pub fn unseen(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for step in &outline.steps {
        found.extend(talked_over(step));
        found.extend(undone_at_once(outline, step));
        found.extend(last_of_round(outline, step));
    }
    let touched = outline
        .blocks()
        .filter(|block| block.opcode == Opcode::Touching)
        .map(|block| block.inputs[0].name())
        .collect();
    for sprite in outline.sprites() {
        found.extend(never_shown(outline, sprite, &touched));
    }
    found
}

fn talked_over(step: &Step<'_>) -> Option<Diagnostic> {
    use Opcode::*;
    let next = step.below.first()?;
    let is_replaced = matches!(next.opcode, Say | Think | SayFor | ThinkFor)
        && literal(&next.inputs[0]).is_some()
        && step.block.inputs.first() != next.inputs.first();
    let is_first = !step.above.last().is_some_and(speaks);
    let is_typed = speaks(step.block) && literal(&step.block.inputs[0]).is_some();
    (is_typed && is_first && is_replaced).then(|| {
        warning(
            Code::UnseenSpeech,
            step.block,
            "nobody can read this, because the next block replaces the bubble at once",
            "use the block that ends in `for (2) seconds`, so that the next one waits",
        )
    })
}

/// The place of the costume that a block switches to by name.
fn costume_of(outline: &Outline<'_>, target: usize, block: &Block) -> Option<usize> {
    if block.opcode != Opcode::SwitchCostume {
        return None;
    }
    let name = literal(&block.inputs[0])?.to_name();
    let mut costumes = outline.target(target).costumes.iter();
    costumes.position(|costume| costume.name == name)
}

fn undone_at_once(outline: &Outline<'_>, step: &Step<'_>) -> Option<Diagnostic> {
    let next = step.below.first()?;
    let what = if [step.block.opcode, next.opcode] == [Opcode::Hide, Opcode::Show] {
        "nobody sees the sprite vanish, because the next block shows it again at once"
    } else {
        let costume = |block| costume_of(outline, step.target, block);
        let is_first = step.above.last().and_then(costume).is_none();
        if costume(step.block)? == costume(next)? || !is_first {
            return None;
        }
        "nobody sees this costume, because the next block switches to another at once"
    };
    let advice = "put a `wait` block after each change that should be seen";
    Some(warning(Code::TooFast, step.block, what, advice))
}

/// A loop that waits after each costume but its last.
fn last_of_round(outline: &Outline<'_>, step: &Step<'_>) -> Option<Diagnostic> {
    if !is_loop(step.block) {
        return None;
    }
    let [first, between @ .., last] = &step.block.bodies[0][..] else {
        return None;
    };
    let costume = |block| costume_of(outline, step.target, block);
    let is_slow = between
        .iter()
        .any(|block| seconds(block).is_some_and(|time| time >= 0.1));
    (is_slow && costume(first)? != costume(last)?).then(|| {
        warning(
            Code::TooFast,
            last,
            "this costume only flashes by, because the loop's next round switches to another at \
             once",
            "put a `wait` block after this one too",
        )
    })
}

fn never_shown(
    outline: &Outline<'_>,
    sprite: usize,
    touched: &FxHashSet<String>,
) -> Option<Diagnostic> {
    use Opcode::*;
    // A sprite that draws is hidden on purpose.
    if outline.has(sprite, &[Show]) || outline.has_category(sprite, Category::Pen) {
        return None;
    }
    let declared = outline.target(sprite);
    let name = outline.name(sprite);
    let steps = outline.steps_of(sprite);
    let mut hides = steps.iter().filter(|step| step.block.opcode == Hide);
    let at_flag = hides.find(|step| step.is_at_flag() && !step.is_conditional);
    if at_flag.is_none() && declared.visible {
        // A clone that hides is gone at the next start, and its sprite is still there.
        let hide = steps.iter().find(|step| {
            let is_own = step.hat.opcode == WhenFlag || !outline.may_be_cloned(sprite);
            step.block.opcode == Hide && is_own
        })?;
        return Some(warning(
            Code::NeverShown,
            hide.block,
            format!(
                "after this {name} is gone for good, even at the next green flag, because it has \
                 no `show` block"
            ),
            "put `show` under its `when green flag clicked`",
        ));
    }
    // A sprite that only holds scripts is hidden on purpose too.
    let is_for_the_eye = touched.contains(&declared.name)
        || outline.has(sprite, &[Say, SayFor, Think, ThinkFor, WhenClicked])
        || outline.has(sprite, &[NextCostume, GlideTo, GlideToXy, Bounce]);
    if !is_for_the_eye {
        return None;
    }
    let place = at_flag.or(steps.first())?;
    Some(warning(
        Code::NeverShown,
        place.block,
        format!("nobody can see or touch {name}, because it is hidden and has no `show` block"),
        "put `show` where the sprite should appear",
    ))
}

/// A costume that is put on again and again, and is never there when the stage is drawn.
pub fn overruled(outline: &Outline<'_>, trial: &Trial) -> Vec<Diagnostic> {
    use Opcode::*;
    const OFTEN: u64 = 10;
    // These have a use for a costume that is not seen, such as an outline to sense with.
    let other_uses = [
        Touching,
        TouchingColor,
        ColorTouchingColor,
        Stamp,
        SetSize,
        Costume,
        NextCostume,
    ];
    let mut found = Vec::new();
    for sprite in outline.sprites() {
        if outline.has(sprite, &other_uses) || outline.may_be_cloned(sprite) {
            continue;
        }
        let steps = outline.steps_of(sprite);
        // Those are told of without a run.
        if steps.iter().any(|it| undone_at_once(outline, it).is_some()) {
            continue;
        }
        let unseen = steps.iter().find(|step| {
            trial.played.runs(step.id) >= OFTEN
                && costume_of(outline, sprite, step.block).is_some_and(|costume| {
                    let mut records = trial.fresh().into_iter();
                    !records.any(|record| record.worn.contains(&(sprite, costume)))
                })
        });
        if let Some(step) = unseen {
            let what = format!(
                "in a trial run nobody saw the costume `{}`, because another block always replaced \
                 it before the stage was drawn",
                excerpt(&step.block.inputs[0].name())
            );
            let advice = "put a `wait` block after it, and let only one script choose the costume";
            found.push(warning(Code::TooFast, step.block, what, advice));
        }
    }
    found
}

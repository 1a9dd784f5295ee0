//! Conditions that come true while no block is looking.

use super::outline::{Outline, Step, contains, is_if, is_loop, literal, seconds};
use super::trial::{Probe, Record, Sample, Trial};
use super::warning;
use crate::engine::vm::FRAMES_PER_SECOND;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Block, Input};

/// A condition that may be missed, for the trial to confirm or to clear.
enum Suspicion<'a> {
    /// An `if` in no loop, which runs when the project starts.
    Once,
    /// An `if` in a loop, each of whose rounds is held up by a block for so many seconds.
    Blocked(f64),
    /// A position that has to equal a number exactly.
    Exact(&'a Block, &'a Input, f64),
}

fn suspicions<'a>(outline: &Outline<'a>) -> Vec<(Step<'a>, Suspicion<'a>)> {
    let mut all = Vec::new();
    // Only there is it sure that the sprite itself asks, and not a clone.
    let at_flag = |step: &&Step<'a>| step.hat.opcode == Opcode::WhenFlag;
    for step in outline.steps.iter().filter(at_flag) {
        let suspicion = if is_if(step.block) && is_checked_once(outline, step) {
            Some(Suspicion::Once)
        } else {
            exact_position(step).or_else(|| hold_up(step).map(Suspicion::Blocked))
        };
        all.extend(suspicion.map(|suspicion| (*step, suspicion)));
    }
    all
}

pub fn probes<'a>(outline: &Outline<'a>) -> Vec<Probe<'a>> {
    let probe = |(step, suspicion): (Step<'a>, Suspicion<'a>)| {
        let input = match suspicion {
            Suspicion::Exact(_, position, _) => position,
            _ => &step.block.inputs[0],
        };
        Probe { step, input }
    };
    suspicions(outline).into_iter().map(probe).collect()
}

pub fn missed(outline: &Outline<'_>, trial: &Trial) -> Vec<Diagnostic> {
    let confirmed = |(step, suspicion): (Step<'_>, Suspicion<'_>)| match suspicion {
        Suspicion::Once => checked_once(&step, trial),
        Suspicion::Blocked(time) => blocked(&step, time, trial),
        Suspicion::Exact(comparison, _, goal) => jumped_over(&step, comparison, goal, trial),
    };
    let all = suspicions(outline).into_iter();
    all.filter_map(confirmed).collect()
}

/// Whether it senses something that comes and goes.
fn is_fleeting(block: &Block) -> bool {
    use Opcode::*;
    matches!(
        block.opcode,
        Touching | TouchingColor | ColorTouchingColor | KeyPressed | MouseDown
    )
}

fn is_checked_once(outline: &Outline<'_>, step: &Step<'_>) -> bool {
    use Opcode::*;
    if step.parent.is_some() || step.block.bodies.iter().all(Vec::is_empty) {
        return false;
    }
    // After one of these, looking once is how to learn what has come of it.
    let leads_up = |block: &Block| {
        is_loop(block)
            || matches!(
                block.opcode,
                WaitUntil | Ask | Call | BroadcastAndWait | GlideTo | GlideToXy | Random
            )
            || block.opcode == GoTo && block.inputs[0].name() == "_random_"
    };
    // A long script is a calculation or a story, and its `if`s are meant to be passed once.
    const A_SHORT_SCRIPT: usize = 12;
    if step.above.len() > A_SHORT_SCRIPT || step.above.iter().any(|it| contains(it, leads_up)) {
        return false;
    }
    let condition = &step.block.inputs[0];
    let changes_by_itself = |block: &Block| {
        is_fleeting(block)
            || matches!(
                block.opcode,
                DistanceTo | Timer | Loudness | MouseX | MouseY
            )
    };
    let is_counted_elsewhere =
        |block: &Block| block.opcode == Variable && is_counted_by_others(outline, step, block);
    condition.holds(changes_by_itself) || !step.is_delayed && condition.holds(is_counted_elsewhere)
}

/// Whether a variable is one that other scripts count with, and that this `if` only looks at.
fn is_counted_by_others(outline: &Outline<'_>, step: &Step<'_>, variable: &Block) -> bool {
    let Some(uses) = outline.store(step.target, variable) else {
        return false;
    };
    let changes_it = |block: &Block| {
        matches!(block.opcode, Opcode::ChangeVariable | Opcode::SetVariable)
            && block.inputs[0] == variable.inputs[0]
    };
    let counts_here = step.above.iter().any(|block| {
        contains(block, |it| {
            it.opcode == Opcode::ChangeVariable && changes_it(it)
        })
    });
    let mut blocks = uses.blocks.iter();
    step.below.iter().all(is_if)
        && !counts_here
        && !contains(step.block, |inner| {
            changes_it(inner) || inner.opcode == Opcode::SetVariable
        })
        && blocks.any(|(_, block)| block.opcode == Opcode::ChangeVariable)
}

/// Whether the first block inside an `if` has run.
fn was_taken(step: &Step<'_>, trial: &Trial) -> bool {
    !step.block.bodies[0].is_empty() && trial.has_run(step.id + 1)
}

fn checked_once(step: &Step<'_>, trial: &Trial) -> Option<Diagnostic> {
    let change = trial.fresh().into_iter().find_map(|record| {
        let samples = record.samples(step.id);
        let check = samples.iter().position(|sample| sample.has_run)?;
        let then = samples[check].value.to_bool();
        let later = samples[check..].iter();
        let frames = later.take_while(|it| it.value.to_bool() == then).count();
        (check + frames < samples.len()).then_some(frames)
    });
    // A condition that held when it was checked, and held ever after, was checked often enough.
    if !trial.has_run(step.id) || was_taken(step, trial) && change.is_none() {
        return None;
    }
    let mut what =
        "this `if` looks only once, as the project starts, so it misses what happens later"
            .to_owned();
    if let Some(frames) = change {
        let time = (frames as f64 / FRAMES_PER_SECOND as f64).max(0.1);
        what += &format!(": in a trial run its answer changed {time:.1} seconds afterwards");
    }
    // A second loop round the `if` would stop looking as soon as the first has begun.
    let mut inside = step.block.bodies.iter().flatten();
    let advice = if inside.any(|block| block.opcode == Opcode::Forever) {
        "take the `forever` out of the `if` and put it round the `if`, so that it keeps looking"
    } else {
        "put the `if` inside a `forever`, so that it keeps looking"
    };
    Some(warning(Code::CheckedOnce, step.block, what, advice))
}

/// For an `if` that senses in a loop, the longest time that a block beside it takes.
fn hold_up(step: &Step<'_>) -> Option<f64> {
    const NOTICEABLE: f64 = 0.5;
    const A_SHORT_LOOP: usize = 30;
    let is_suspect = step.block.opcode == Opcode::If
        && !step.block.bodies[0].is_empty()
        && step.in_loop.is_some()
        && step.in_loop == step.parent
        && step.above.len() + step.below.len() <= A_SHORT_LOOP
        && step.block.inputs[0].holds(is_fleeting);
    if !is_suspect {
        return None;
    }
    let times = step.above.iter().chain(step.below).filter_map(seconds);
    times.reduce(f64::max).filter(|time| *time >= NOTICEABLE)
}

fn blocked(step: &Step<'_>, time: f64, trial: &Trial) -> Option<Diagnostic> {
    let has_missed = |record: &Record| {
        let samples = record.samples(step.id);
        // What comes after its last look may be the end of the game.
        let last_look = samples.iter().rposition(|sample| sample.has_run);
        let mut spells = samples[..last_look.map_or(0, |last| last + 1)]
            .chunk_by(|one, next| one.value.to_bool() == next.value.to_bool());
        spells.any(|spell| spell[0].value.to_bool() && !spell.iter().any(|it| it.has_run))
    };
    // While the `if`'s own blocks take their time, it is not meant to look.
    let is_busy_itself = was_taken(step, trial)
        && contains(step.block, |inner| {
            is_loop(inner) || seconds(inner).is_some()
        });
    (!is_busy_itself && trial.fresh().into_iter().any(has_missed)).then(|| {
        let what = format!(
            "in a trial run this came true and the `if` missed it, because another block holds the \
             loop up for {time} s in each round"
        );
        let advice = "give the `if` a `forever` of its own, in a second script";
        warning(Code::BlockedSensing, step.block, what, advice)
    })
}

fn exact_position<'a>(step: &Step<'a>) -> Option<Suspicion<'a>> {
    use Opcode::*;
    let keeps_looking = matches!(step.block.opcode, WaitUntil | RepeatUntil)
        || is_if(step.block) && step.in_loop.is_some();
    if !keeps_looking {
        return None;
    }
    let is_position = |input: &Input| {
        input.block().is_some_and(|block| match block.opcode {
            XPosition | YPosition | DistanceTo => true,
            PropertyOf => block.inputs[0].name().ends_with(" position"),
            _ => false,
        })
    };
    let mut found = None;
    step.block.inputs[0].block()?.visit(&mut |block| {
        if let (Equals, [left, right]) = (block.opcode, &block.inputs[..]) {
            for (position, other) in [(left, right), (right, left)] {
                if let Some(goal) = literal(other).filter(|_| is_position(position)) {
                    found.get_or_insert(Suspicion::Exact(block, position, goal.to_number()));
                }
            }
        }
    });
    found
}

fn jumped_over(
    step: &Step<'_>,
    comparison: &Block,
    goal: f64,
    trial: &Trial,
) -> Option<Diagnostic> {
    /// A longer leap is a `go to`, which says nothing about the places between.
    const A_STRIDE: f64 = 40.0;
    let number = |sample: &Sample| sample.value.to_number();
    let runs = trial.fresh().map(|record| record.samples(step.id));
    let is_hit = runs.iter().copied().flatten().any(|it| number(it) == goal);
    if is_hit || is_if(step.block) && was_taken(step, trial) {
        return None;
    }
    let mut strides = runs
        .iter()
        .flat_map(|samples| samples.windows(2))
        .filter(|pair| pair[1].has_run)
        .map(|pair| [number(&pair[0]), number(&pair[1])]);
    let is_distance = contains(comparison, |inner| inner.opcode == Opcode::DistanceTo);
    let [from, to] = strides.find(|[from, to]| {
        let stride = (to - from).abs();
        // A distance turns back at 0 without crossing it.
        let is_passed =
            (*from < goal) != (*to < goal) || is_distance && goal == 0.0 && *to < stride;
        is_passed && stride <= A_STRIDE
    })?;
    let [from, to] = [from, to].map(|number| (number * 100.0).round() / 100.0);
    let what = format!(
        "in a trial run this was never exactly {}, because it moves in jumps, such as from {from} \
         to {to}",
        excerpt(&goal.to_string())
    );
    let advice = "use `<` or `>` in place of `=`";
    Some(warning(Code::ExactPosition, comparison, what, advice))
}

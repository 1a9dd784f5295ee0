//! Loops and calls that never end, or end too soon.

use rustc_hash::FxHashMap;

use super::outline::{Outline, Step, contains, is_if, is_loop, is_stop, literal};
use super::warning;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::project::{Block, Part};

/// Whether it may get a script out of a `forever`, or out of a custom block.
fn may_leave(block: &Block) -> bool {
    contains(block, |inner| is_stop(inner, "this script"))
}

/// Whether it ends its script, or never ends.
fn is_last(block: &Block) -> bool {
    block.is_cap() && block.opcode != Opcode::DeleteClone
}

/// Blocks that cannot run because of what a call or an `if` above them does, and calls without end.
pub fn dead_ends(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for target in 0..outline.project.targets.len() {
        let endings = endings_of_definitions(outline, target);
        for step in outline.steps_of(target) {
            let Some(next) = step.below.first() else {
                continue;
            };
            let block = step.block;
            let called = block.custom.as_ref();
            let (why, advice) = match called.and_then(|it| *endings.get(&it.parts[..])?) {
                Some(Opcode::Forever) => (
                    "the block above it has a `forever` in its `define`",
                    "move this above that block, or into a script of its own",
                ),
                Some(_) => (
                    "the block above it has a `stop all` in its `define`",
                    "move this above that block, or put the `stop all` in an `if`",
                ),
                None if block.opcode == Opcode::IfElse
                    && block.bodies.iter().all(|it| it.last().is_some_and(is_last)) =>
                {
                    (
                        "both parts of the `if` above it end with a `stop` or a `forever`",
                        "move this above the `if`, or let one of its parts go on",
                    )
                }
                None => continue,
            };
            let what = format!("this block never runs, because {why}");
            found.push(warning(Code::NeverRuns, next, what, advice));
        }
    }
    found.extend(outline.steps_with(Opcode::Call).filter_map(recursion));
    found
}

/// For each custom block, the `forever` or `stop all` that keeps it from ever coming back.
fn endings_of_definitions<'a>(
    outline: &Outline<'a>,
    target: usize,
) -> FxHashMap<&'a [Part], Option<Opcode>> {
    let mut endings = FxHashMap::default();
    for script in &outline.target(target).scripts {
        if let Some(custom) = script.hat().and_then(|hat| hat.custom.as_ref()) {
            let ending = script
                .blocks
                .last()
                .filter(|last| last.opcode == Opcode::Forever || is_stop(last, "all"))
                .filter(|_| !script.blocks.iter().any(may_leave));
            endings
                .entry(&custom.parts[..])
                .or_insert(ending.map(|last| last.opcode));
        }
    }
    endings
}

/// A call at the very end of its own `define` works as a loop, so it is only a mistake if nothing
/// that it does takes time, or if it leaves blocks out.
fn recursion(step: &Step<'_>) -> Option<Diagnostic> {
    let is_own = step.hat.custom.as_ref()?.parts == step.block.custom.as_ref()?.parts;
    if !is_own || step.parent.is_some() || step.is_delayed && step.below.is_empty() {
        return None;
    }
    let may_stop = |block: &Block| {
        contains(block, |inner| {
            matches!(inner.opcode, Opcode::Stop | Opcode::DeleteClone)
                || inner.custom == step.block.custom
        })
    };
    (!step.above.iter().rev().any(may_stop)).then(|| {
        warning(
            Code::EndlessRecursion,
            step.block,
            "this block never finishes, because its `define` uses it again every time",
            "put it inside an `if` that is false once the work is done",
        )
    })
}

pub fn misplaced(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found: Vec<_> = outline.steps.iter().filter_map(one_round).collect();
    let forevers = outline.steps_with(Opcode::Forever);
    found.extend(forevers.filter_map(|step| inner_forever(outline, step)));
    found
}

fn one_round(step: &Step<'_>) -> Option<Diagnostic> {
    let block = step.block;
    let last = block.bodies.first()?.last().filter(|_| is_loop(block))?;
    let ender = match last.opcode {
        Opcode::Stop if last.is_cap() => "stop",
        Opcode::DeleteClone if step.hat.opcode == Opcode::WhenCloned => "delete this clone",
        _ => return None,
    };
    let times = block.inputs.first().and_then(literal);
    if times.is_some_and(|times| times.to_number() <= 1.0) {
        return None;
    }
    Some(warning(
        Code::OneRound,
        last,
        format!("the loop never gets to a second round, because this `{ender}` ends the first"),
        "put this block inside an `if`, or after the loop",
    ))
}

fn inner_forever(outline: &Outline<'_>, step: &Step<'_>) -> Option<Diagnostic> {
    let parent = &outline.steps[step.parent?];
    let ends = |block: &Block| matches!(block.opcode, Opcode::Stop | Opcode::DeleteClone);
    if contains(step.block, ends) {
        return None;
    }
    if step.in_loop.is_some() {
        return Some(warning(
            Code::InnerForever,
            step.block,
            "once the script gets here the outer loop never goes round again, because this \
             `forever` never ends",
            "take this `forever` away and keep its blocks, or use `repeat` or `repeat until`",
        ));
    }
    // Several `if`s in a row, each with its `forever`, choose one of several jobs.
    let leaves_blocks_out = is_if(parent.block) && !parent.below.iter().all(is_if);
    leaves_blocks_out.then(|| {
        warning(
            Code::InnerForever,
            step.block,
            "once the script gets here the blocks under the `if` never run, because this `forever` \
             never ends",
            "put the `if` inside the `forever`, or move those blocks to a script of their own",
        )
    })
}

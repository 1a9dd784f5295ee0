//! Scripts that are not put together, or that nothing starts.

use rustc_hash::FxHashSet;

use super::outline::{Outline, Step, contains, literal};
use super::warning;
use crate::check::stores::STAGE;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, counted, excerpt};
use crate::model::project::{Input, Script};

/// The author of a larger project knows that loose blocks do not run, and keeps them as spares.
const MOST_STEPS_OF_A_BEGINNER: usize = 300;

pub fn unfinished(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let targets = 0..outline.project.targets.len();
    let mut found = Vec::new();
    if outline.steps.len() <= MOST_STEPS_OF_A_BEGINNER {
        let loose = targets.clone().filter_map(|it| loose_blocks(outline, it));
        found.extend(loose);
    }
    found.extend(only_hats(outline));
    found.extend(outline.steps.iter().filter_map(empty_wrapper));
    found.extend(targets.flat_map(|target| same_names(outline, target)));
    found.extend(backdrops_never_shown(outline));
    found
}

fn size(script: &Script) -> usize {
    let mut size = 0;
    for block in &script.blocks {
        block.visit(&mut |inner| size += usize::from(!inner.opcode.shape().reports()));
    }
    size
}

/// One finding for a target, at its largest loose stack. A reporter that lies about alone is not
/// worth one, since clicking it is how people look at a value.
fn loose_blocks(outline: &Outline<'_>, target: usize) -> Option<Diagnostic> {
    let scripts = outline.target(target).scripts.iter();
    // A block that Scratch lacks may be another editor's hat.
    let is_loose = |script: &&Script| {
        let first = script.blocks.first();
        script.hat().is_none() && first.is_some_and(|it| it.opcode != Opcode::Unknown)
    };
    let loose: Vec<_> = scripts.filter(is_loose).collect();
    let largest = loose.iter().rev().max_by_key(|script| size(script))?;
    let name = outline.name(target);
    if size(largest) == 0 {
        return None;
    }
    // Beside loose commands, a reporter is one more block that the reader sees lying there.
    let what = match loose.iter().map(|script| size(script).max(1)).sum() {
        1 => format!("this block of {name} never runs, because it is not joined to a hat"),
        all => format!(
            "{} of {name} never run, because they are not joined to a hat",
            counted(all, "block")
        ),
    };
    let advice =
        "snap what you need under a hat such as `when green flag clicked`, and delete the rest";
    Some(warning(Code::LooseBlocks, &largest.blocks[0], what, advice))
}

fn only_hats(outline: &Outline<'_>) -> Option<Diagnostic> {
    let hat = outline.blocks().next()?;
    let mut scripts = outline.project.targets.iter().flat_map(|it| &it.scripts);
    let is_bare = |script: &Script| size(script) == usize::from(script.hat().is_some());
    scripts.all(is_bare).then(|| {
        warning(
            Code::EmptyBlock,
            hat,
            "nothing happens in this project, because no hat has a block under it",
            "snap blocks under the hat of the sprite that should do something",
        )
    })
}

/// An empty `repeat until` is a way to wait, and an empty `repeat` one to let other scripts go
/// first. An `if` with no condition either has its finding already.
fn empty_wrapper(step: &Step<'_>) -> Option<Diagnostic> {
    let block = step.block;
    if block.comment.is_some() || block.bodies.iter().any(|body| !body.is_empty()) {
        return None;
    }
    let (what, advice) = match block.opcode {
        Opcode::If | Opcode::IfElse if block.inputs[0] != Input::Empty => (
            "this `if` makes no difference, because there is nothing inside it",
            "drag the blocks that depend on the condition into its mouth",
        ),
        Opcode::Forever | Opcode::Repeat if !is_short_pause(step) => (
            "this loop repeats nothing, because there is nothing inside it",
            "drag the blocks that should repeat into its mouth, or delete it",
        ),
        _ => return None,
    };
    Some(warning(Code::EmptyBlock, block, what, advice))
}

/// Whether it is a `repeat` of a few rounds with more to do after it. The editor offers 10.
fn is_short_pause(step: &Step<'_>) -> bool {
    step.block.opcode == Opcode::Repeat
        && !step.below.is_empty()
        && literal(&step.block.inputs[0]).is_none_or(|times| times.to_number() < 10.0)
}

fn same_names(outline: &Outline<'_>, target: usize) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut defined = FxHashSet::default();
    for script in &outline.target(target).scripts {
        let Some((hat, custom)) = script.hat().and_then(|it| Some((it, it.custom.as_ref()?)))
        else {
            continue;
        };
        if !defined.insert(&custom.parts) {
            found.push(warning(
                Code::SameName,
                hat,
                "this `define` never runs, because an earlier one has the same name",
                "give each of your own blocks a name of its own",
            ));
        }
        let mut seen = FxHashSet::default();
        let twice = custom.parameters.iter().find(|name| !seen.insert(*name));
        let is_read = |name: &&String| {
            script.blocks.iter().any(|block| {
                contains(block, |inner| {
                    matches!(inner.opcode, Opcode::Parameter | Opcode::BooleanParameter)
                        && inner.inputs[0].name() == **name
                })
            })
        };
        if let Some(name) = twice.filter(is_read) {
            let what = format!(
                "two inputs are called `{}`, so the blocks below only ever get the last of them",
                excerpt(name)
            );
            let advice = "give each input a name of its own";
            found.push(warning(Code::SameName, hat, what, advice));
        }
    }
    found
}

fn backdrops_never_shown(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let costumes = outline.target(STAGE).costumes.iter();
    let backdrops: FxHashSet<&str> = costumes.map(|it| it.name.as_str()).collect();
    let mut shown = FxHashSet::default();
    for step in &outline.steps {
        match step.block.opcode {
            Opcode::SwitchBackdrop | Opcode::SwitchBackdropAndWait => {
                let name = step.block.inputs[0].name();
                // A number, a reporter or "next backdrop" may lead to any of them.
                if !backdrops.contains(name.as_str()) {
                    return Vec::new();
                }
                shown.insert(name.to_uppercase());
            }
            Opcode::NextBackdrop => return Vec::new(),
            _ => {}
        }
    }
    let mut found = Vec::new();
    for step in &outline.steps {
        if step.hat.opcode != Opcode::WhenBackdrop || step.parent.is_some() {
            continue;
        }
        let name = step.hat.inputs[0].name();
        if step.above.is_empty()
            && backdrops.contains(name.as_str())
            && !shown.contains(&name.to_uppercase())
        {
            let what = format!(
                "this script never starts, because no block switches the backdrop to `{}`",
                excerpt(&name)
            );
            let advice = "put a `switch backdrop to` block where that scene should begin";
            found.push(warning(Code::NeverRuns, step.hat, what, advice));
        }
    }
    found
}

//! Blocks that can never run, or can do nothing where they stand.

use rustc_hash::FxHashSet;

use super::Survey;
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Block, Custom, Part, Project, Script, Target};

const UNCALLED: &str = "no script uses this custom block";
const UNCLONED: &str = "nothing makes a clone of";

/// Whoever uses this many custom blocks knows that a `define` does not start by itself, and keeps
/// the others as spare parts.
const MANY_CUSTOM_BLOCKS: usize = 5;

/// Whether a finding is one of [`never_started`].
pub fn is_unstarted(finding: &Diagnostic) -> bool {
    finding.message.starts_with(UNCALLED) || finding.message.starts_with(UNCLONED)
}

fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::warning(span, message).code(Code::NeverRuns)
}

/// The blocks of a target's scripts that are in use. A mistake in any other does no harm.
pub fn blocks_in_use(target: &Target) -> Vec<&Block> {
    let mut blocks = Vec::new();
    for script in target.scripts_in_use() {
        for block in &target.scripts[script].blocks {
            block.visit(&mut |inner| blocks.push(inner));
        }
    }
    blocks
}

/// What Scratch's editor would not let anyone build, or only by dragging blocks between scripts.
pub fn dead_ends(project: &Project) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (index, target) in project.targets.iter().enumerate() {
        for script in target.scripts_in_use() {
            let script = &target.scripts[script];
            after_caps(&script.blocks, &mut found);
            stray_parameters(target, script, &mut found);
            if index == 0 {
                found.extend(moving_stage(script));
            }
        }
    }
    found
}

fn after_caps(blocks: &[Block], found: &mut Vec<Diagnostic>) {
    // `delete this clone` lets the sprite itself through.
    if let Some([cap, next]) = blocks
        .windows(2)
        .find(|pair| pair[0].is_cap() && pair[0].opcode != Opcode::DeleteClone)
    {
        let (why, hint) = if cap.opcode == Opcode::Forever {
            (
                "the `forever` above it never ends",
                "move it into the `forever`, or above it",
            )
        } else {
            (
                "the script has stopped above it",
                "move it above the `stop`",
            )
        };
        found.push(warning(next.span, format!("this block can never run: {why}")).hint(hint));
    }
    for body in blocks.iter().flat_map(|block| &block.bodies) {
        after_caps(body, found);
    }
}

/// One warning for each name.
fn stray_parameters(target: &Target, script: &Script, found: &mut Vec<Diagnostic>) {
    let mut seen = FxHashSet::default();
    let mut look = |block: &Block| {
        if !matches!(block.opcode, Opcode::Parameter | Opcode::BooleanParameter) {
            return;
        }
        let name = block.inputs[0].name();
        if has_parameter(script, &name) || !seen.insert(name.clone()) {
            return;
        }
        if asks_for_the_player(&name) && !target.scripts.iter().any(|it| has_parameter(it, &name)) {
            return;
        }
        let message = format!(
            "`{}` has a value only under the `define` that it comes from, so here it is 0",
            excerpt(&name)
        );
        found.push(
            warning(block.span, message).hint("to use the value here, keep it in a variable"),
        );
    };
    for block in &script.blocks {
        block.visit(&mut look);
    }
}

fn has_parameter(script: &Script, name: &str) -> bool {
    let custom = script.blocks.first().and_then(|hat| hat.custom.as_deref());
    custom.is_some_and(|custom| custom.parameters.iter().any(|known| known == name))
}

/// TurboWarp and its kin answer to parameters that nothing defines, such as `is TurboWarp?` and
/// `is compiled?`. Their authors count on Scratch's 0.
fn asks_for_the_player(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("is ") && name.ends_with('?') || name == "last key pressed"
}

/// At most one warning for a script of the stage.
fn moving_stage(script: &Script) -> Option<Diagnostic> {
    let mut first = None;
    for block in &script.blocks {
        block.visit(&mut |inner| {
            let opcode = inner.opcode;
            if opcode.spec().category == Category::Motion && !opcode.shape().reports() {
                first.get_or_insert(inner.span);
            }
        });
    }
    let message = "the stage cannot move, so the motion blocks of this script do nothing";
    let hint = "give the script to a sprite; in a text, put `@sprite NAME` above it";
    Some(warning(first?, message).hint(hint))
}

/// Scripts whose hats nothing can set off.
pub fn never_started(survey: &Survey<'_>) -> Vec<Diagnostic> {
    let mut found = never_cloned(survey);
    found.extend(never_called(survey));
    found
}

/// The hats that have blocks under them.
fn working_hats(target: &Target) -> impl Iterator<Item = &Block> {
    let scripts = target.scripts.iter();
    scripts
        .filter(|script| script.blocks.len() > 1)
        .filter_map(Script::hat)
}

/// One warning for each sprite.
fn never_cloned(survey: &Survey<'_>) -> Vec<Diagnostic> {
    let mut cloned = FxHashSet::default();
    for (target, blocks) in survey.project.targets.iter().zip(&survey.blocks) {
        for block in blocks.iter().filter(|it| it.opcode == Opcode::CreateClone) {
            if block.inputs[0].block().is_some() {
                // A reporter may name any sprite.
                return Vec::new();
            }
            cloned.insert(match block.inputs[0].name() {
                name if name == "_myself_" => target.name.clone(),
                name => name,
            });
        }
    }
    let mut found = Vec::new();
    for target in &survey.project.targets {
        if !cloned.contains(&target.name)
            && let Some(hat) = working_hats(target).find(|hat| hat.opcode == Opcode::WhenCloned)
        {
            let name = excerpt(&target.name);
            let message = format!("{UNCLONED} `{name}`, so this script never starts");
            let hint = "put `create clone of` in a script, or start this one with another hat";
            found.push(warning(hat.span, message).hint(hint));
        }
    }
    found
}

/// One warning for the whole project.
fn never_called(survey: &Survey<'_>) -> Option<Diagnostic> {
    const MOST_NAMED: usize = 3;
    let mut used = 0;
    let mut unused: Vec<(Span, &Custom)> = Vec::new();
    for (target, blocks) in survey.project.targets.iter().zip(&survey.blocks) {
        let calls = blocks.iter().filter(|block| block.opcode == Opcode::Call);
        let called: FxHashSet<_> = calls
            .filter_map(|call| Some(&call.custom.as_ref()?.parts))
            .collect();
        for hat in working_hats(target) {
            match hat.custom.as_deref() {
                Some(custom) if called.contains(&custom.parts) => used += 1,
                Some(custom) => unused.push((hat.span, custom)),
                None => {}
            }
        }
    }
    if used >= MANY_CUSTOM_BLOCKS {
        return None;
    }
    // A variant answers only for its own blocks, and those are written last.
    unused.sort_by_key(|(span, _)| *span);
    let (span, _) = unused.pop()?;
    let mut message = format!("{UNCALLED}, so the blocks under its `define` never run");
    if !unused.is_empty() {
        let named = unused.iter().take(MOST_NAMED);
        let named: Vec<_> = named.map(|(_, custom)| quoted(custom)).collect();
        message += &format!("; nor does any use {}", named.join(", "));
    }
    if unused.len() > MOST_NAMED {
        message += &format!(" or {} more", unused.len() - MOST_NAMED);
    }
    let hint = "a `define` does not start by itself; put its block in a script that has a hat";
    Some(warning(span, message).hint(hint))
}

fn quoted(custom: &Custom) -> String {
    let words = custom.parts.iter().filter_map(Part::label);
    format!("`{}`", excerpt(&words.collect::<Vec<_>>().join(" ")))
}

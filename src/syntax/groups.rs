//! Puts a target's script groups together. A variant's group adds to, replaces or edits those that it inherits.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::draft::{Group, Role};
use super::edit::Edit;
use super::nesting;
use super::scripts::GroupPieces;
use crate::blocks::Opcode;
use crate::diagnostic::{Code, Diagnostic};
use crate::project::{Block, Script, Target};

struct Assembled<'a> {
    group: &'a Group,
    scripts: Vec<Script>,
}

/// Gives the target its scripts and notes. Says which of its scripts each named group has.
pub fn assemble(
    target: &mut Target,
    groups: &[Group],
    pieces: Vec<GroupPieces>,
    source: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> FxHashMap<String, Range<usize>> {
    let mut all: Vec<Assembled<'_>> = Vec::new();
    for (group, GroupPieces { mut pieces, notes }) in groups.iter().zip(pieces) {
        target.notes.extend(notes.into_iter().map(|(_, note)| note));
        let is_inherited = |old: &Assembled<'_>| old.group.generation < group.generation;
        let is_namesake = |old: &Assembled<'_>| is_inherited(old) && old.group.name == group.name;
        let first_namesake = all.iter().position(is_namesake);
        if pieces.is_empty() && group.role == Role::Usual {
            continue;
        }
        let has_base = first_namesake.is_some() || group.name.is_empty() && all.iter().any(is_inherited);
        if let Some(edit) = Edit::of(&pieces).filter(|_| has_base && group.role == Role::Usual) {
            let lines = group.lines[0].0.to(group.lines[group.lines.len() - 1].0).range();
            let gaps = diagnostics
                .iter_mut()
                .filter(|found| found.code == Code::Omission && lines.contains(&(found.span.start as usize)));
            for gap in gaps {
                let error = Diagnostic::error(gap.span, "with blocks left out, it is not clear where this edit goes");
                *gap = error
                    .hint("take out the `...` and what is above it, and quote the block right before the change")
                    .code(Code::Edit);
            }
            // Lines that name no group may edit any.
            let edited = all.iter_mut().filter(|old| is_namesake(old) || group.name.is_empty() && is_inherited(old));
            let added = edit.apply(edited.flat_map(|old| &mut old.scripts).collect(), source, diagnostics);
            let at = first_namesake.map_or(all.len(), |at| at + 1);
            all.insert(at, Assembled { group, scripts: added });
            continue;
        }
        nesting::drop_removed(&mut pieces);
        all.retain(|old| !is_namesake(old));
        all.insert(
            first_namesake.unwrap_or(all.len()),
            Assembled { group, scripts: nesting::scripts(pieces, diagnostics) },
        );
    }
    let mut ranges = FxHashMap::<String, Range<usize>>::default();
    for Assembled { group, scripts } in all {
        let start = target.scripts.len();
        target.scripts.extend(scripts.into_iter().flat_map(|script| started(script, group.idle, diagnostics)));
        ranges.entry(group.name.clone()).or_insert(start..start).end = target.scripts.len();
    }
    ranges
}

/// A script with no hat starts with the green flag. In an idle group none starts, so a hat lies apart from its blocks.
fn started(mut script: Script, idle: bool, diagnostics: &mut Vec<Diagnostic>) -> Vec<Script> {
    let Some(first) = script.blocks.first() else { return Vec::new() };
    match script.hat() {
        Some(hat) if idle && hat.opcode != Opcode::Define && script.blocks.len() > 1 => {
            let loose = Script { blocks: script.blocks.split_off(1) };
            return vec![script, loose];
        }
        None if !idle && first.opcode.shape().reports() => {
            let warning = Diagnostic::warning(first.span, "a reporter on a line of its own does nothing");
            diagnostics.push(warning.hint("put it in a slot of another block").code(Code::LooseBlocks));
        }
        None if !idle => {
            diagnostics.push(
                Diagnostic::reading(first.span, "these blocks have no hat, so they start with the green flag")
                    .code(Code::LooseBlocks),
            );
            script.blocks.insert(0, Block { span: first.span, ..Block::new(Opcode::WhenFlag, []) });
        }
        _ => {}
    }
    vec![script]
}

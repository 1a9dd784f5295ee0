//! Checks the blocks that `expect a script like` and `expect no script like` wrap. They describe a
//! script and never run, so other rules hold for them than for the rest of a test.

use rustc_hash::FxHashSet;

use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::project::{Block, Input};
use crate::model::stack;

/// As [`Block::visit`], but not within a pattern.
pub fn visit_outside<'a>(block: &'a Block, visitor: &mut impl FnMut(&'a Block)) {
    visitor(block);
    if block.opcode.wraps_pattern() {
        return;
    }
    let reporters = block.inputs.iter().filter_map(Input::block);
    for inner in reporters.chain(block.bodies.iter().flatten()) {
        stack::deeper(|| visit_outside(inner, visitor));
    }
}

/// Reads the empty slots in a test's patterns as holes that anything fits, and so takes back what
/// reading has `found` wrong with them. It adds the patterns' own mistakes.
pub fn settle(blocks: &mut [Block], source: &str, found: &mut Vec<Diagnostic>) {
    let mut holes = FxHashSet::default();
    let mut settle_one = |expectation: &mut Block| {
        if !expectation.opcode.wraps_pattern() {
            return;
        }
        if expectation.bodies[0].is_empty() {
            let error = Diagnostic::error(expectation.span, "this describes no script");
            found.push(error.hint("put the blocks to look for between this line and its `end`"));
        }
        for block in &mut expectation.bodies[0] {
            block.visit_mut(&mut |inner| {
                holes.extend(clear_holes(inner, source));
                found.extend(unfit(inner));
            });
        }
    };
    for block in blocks {
        block.visit_mut(&mut settle_one);
    }
    found.retain(|finding| !holes.contains(&finding.span));
}

/// Gives their places. Outside a pattern `( v)` is the name `v`.
fn clear_holes(block: &mut Block, source: &str) -> Vec<Span> {
    let mut holes = Vec::new();
    for (input, span) in block.inputs.iter_mut().zip(&block.input_spans) {
        if is_hole(source, *span) {
            *input = "".into();
            holes.push(*span);
        }
    }
    holes
}

fn is_hole(source: &str, slot: Span) -> bool {
    let inside = source[slot.range()].trim_matches(['(', ')', '[', ']']);
    slot != Span::default() && matches!(inside.trim_end(), "" | " v")
}

fn unfit(block: &Block) -> Option<Diagnostic> {
    let (why, hint) = match block.opcode {
        Opcode::Define | Opcode::Call => (
            "a script cannot be looked for by its custom blocks",
            "write what the custom block does; it is found wherever that block is called",
        ),
        opcode if opcode.spec().category == Category::Testing => (
            "no project's script has this block",
            "close the script that is looked for, and each block in it, with an `end`",
        ),
        _ => return None,
    };
    Some(Diagnostic::error(block.span, why).hint(hint))
}

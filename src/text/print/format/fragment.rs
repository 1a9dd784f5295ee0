//! Lays out lines with `+`, `-` or `...`. They need not be whole scripts, so they keep their places
//! and their indentation.

use super::passage::{NewLine, OldLine};
use crate::text::line::builder::Step;
use crate::text::line::{DiffMark, Gap};
use crate::text::print::indentation;
use crate::text::script::nesting::Piece;

pub fn lay_out(source: &str, old_lines: &[OldLine<'_>]) -> Vec<NewLine> {
    let mut lines: Vec<NewLine> = Vec::new();
    for line in old_lines {
        if let (Gap::Blank, Some(last)) = (line.gap, lines.last()) {
            lines.push(NewLine::blank(last.origin));
        }
        let Some(first) = line.pieces.first() else {
            lines.push(NewLine {
                origin: line.span.start,
                text: source[line.span.range()].to_owned(),
            });
            continue;
        };
        let before = &source[line.span.start as usize..first.piece.span.start as usize];
        // Where a line has several blocks, each gets a line of its own.
        let mut depth = 0_usize;
        for spelt in &line.pieces {
            if !matches!(spelt.piece.step, Step::Block(_)) {
                depth = depth.saturating_sub(1);
            }
            lines.push(
                spelt.line(&(margin(before, first.piece, spelt.piece.mark) + &indentation(depth))),
            );
            depth += match &spelt.piece.step {
                Step::Block(block) => usize::from(!block.bodies.is_empty()),
                Step::Else => 1,
                Step::End => 0,
            };
        }
    }
    lines
}

/// What stands `before` a line's first piece, if that is only its indentation and its mark.
/// Otherwise it is made so.
fn margin(before: &str, first: &Piece, mark: DiffMark) -> String {
    let (signs, standard): (&[&str], _) = match mark {
        DiffMark::None => (&[""], ""),
        DiffMark::Added => (&["+", "＋"], "+ "),
        DiffMark::Removed => (&["-", "−", "–"], "- "),
    };
    if signs.contains(&before.trim()) {
        return before.to_owned();
    }
    let columns = first.indent.map_or(0, |indent| indent.columns);
    " ".repeat(columns as usize) + standard
}

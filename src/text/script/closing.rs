//! Which `end` closes which block, in a script that is short of them.

use super::nesting::Piece;
use crate::model::blocks::Shape;
use crate::model::diagnostic::Span;
use crate::text::line::Gap;
use crate::text::line::builder::Step;

/// `if <> then say [hi]`, in a script that has its line breaks, wraps only what is on its line.
/// Each such line gets the `end` that it lacks, with an empty span.
pub fn with_lines_closed(pieces: Vec<Piece>) -> Vec<Piece> {
    if pieces.iter().all(|piece| piece.indent.is_some()) {
        return pieces;
    }
    let mut closed = Vec::with_capacity(pieces.len());
    for script in pieces.chunk_by(is_same_script) {
        let lines: Vec<_> = script.chunk_by(|_, next| next.indent.is_none()).collect();
        let column = |line: &[Piece]| line[0].indent.map(|indent| indent.columns);
        // Without indentation nothing says whose an `end` is, so it is not a one-line block's while
        // another lacks one.
        let is_flat = lines.iter().all(|line| column(line) == column(lines[0]));
        let mut lacking = script
            .iter()
            .filter(|piece| piece.opens())
            .count()
            .saturating_sub(count_ends(script));
        let has_its_end = ended(script);
        let mut place = 0;
        for (number, line) in lines.iter().enumerate() {
            closed.extend_from_slice(line);
            let goes_on = lines.get(number + 1).is_some_and(|next| {
                let is_same_if = column(next) == column(line) && next[0].step == Step::Else;
                let is_its_end =
                    !is_flat && column(next) == column(line) && next[0].step == Step::End;
                column(next) > column(line) || is_same_if || is_its_end
            });
            if !goes_on && (is_flat || !has_its_end[place]) {
                let ends = left_open(line).min(lacking);
                lacking -= ends;
                closed.extend(std::iter::repeat_n(end_after(&line[line.len() - 1]), ends));
            }
            place += line.len();
        }
    }
    closed
}

fn count_ends(pieces: &[Piece]) -> usize {
    pieces
        .iter()
        .filter(|piece| piece.step == Step::End)
        .count()
}

/// How many `end`s a line lacks that starts with an `if`, an `else` or a `repeat` and goes on with
/// what that wraps.
fn left_open(line: &[Piece]) -> usize {
    let [first, .., last] = line else { return 0 };
    let is_forever = |piece: &Piece| piece.shape() == Some(Shape::WrapCap);
    if !(first.opens() || first.step == Step::Else)
        || last.opens()
        || last.step == Step::Else
        || line.iter().any(is_forever)
    {
        return 0;
    }
    // The `end` of an `else if` closes its whole chain.
    let opened = line
        .windows(2)
        .filter(|pair| pair[1].opens() && pair[0].step != Step::Else)
        .count();
    (1 + opened).saturating_sub(count_ends(line))
}

fn end_after(last: &Piece) -> Piece {
    let span = Span {
        start: last.span.end,
        end: last.span.end,
    };
    Piece {
        step: Step::End,
        span,
        mark: last.mark,
        gap: Gap::None,
        indent: None,
        closes: None,
    }
}

/// Where a script is short of `end`s, the one after an `else if` closes the `if` before it too.
pub fn with_chains_closed(pieces: Vec<Piece>) -> Vec<Piece> {
    let is_chained =
        |pair: &[Piece]| pair[0].step == Step::Else && pair[1].opens() && pair[1].indent.is_none();
    if !pieces.windows(2).any(is_chained) {
        return pieces;
    }
    let closed = |script: &[Piece]| {
        let mut closed = Vec::new();
        let mut open = Vec::new();
        let mut has_strays = false;
        for (at, piece) in script.iter().enumerate() {
            closed.push(piece.clone());
            open.extend(
                piece
                    .opens()
                    .then(|| at > 0 && is_chained(&script[at - 1..=at])),
            );
            has_strays |= piece.step == Step::End && open.is_empty();
            while piece.step == Step::End && open.pop() == Some(true) {
                closed.push(piece.clone());
            }
        }
        if has_strays { script.to_vec() } else { closed }
    };
    pieces.chunk_by(is_same_script).flat_map(closed).collect()
}

pub fn is_same_script(before: &Piece, next: &Piece) -> bool {
    let opens_pattern = matches!(&before.step, Step::Block(block) if block.opcode.wraps_pattern());
    (!next.is_hat() || opens_pattern) && next.gap < Gap::Declaration
}

/// Which pieces open a block that has an `end` of its own, and so pays no heed to indentation.
pub fn ended(pieces: &[Piece]) -> Vec<bool> {
    let mut ended = vec![false; pieces.len()];
    let mut offset = 0;
    for script in pieces.chunk_by(is_same_script) {
        let marks = &mut ended[offset..offset + script.len()];
        offset += script.len();
        let mut by_count = Vec::new();
        let mut by_column = Vec::<(usize, u32)>::new();
        let mut counted = Vec::new();
        for (at, piece) in script.iter().enumerate() {
            let column = piece.indent.map(|indent| indent.columns);
            if piece.step == Step::End {
                counted.extend(by_count.pop());
                by_column.retain(|(_, opened)| column.is_none_or(|column| *opened <= column));
                if let Some((opener, _)) =
                    by_column.pop_if(|(_, opened)| column.is_none_or(|column| *opened == column))
                {
                    marks[opener] = true;
                }
            } else if piece.opens() {
                by_count.push(at);
                while by_column
                    .pop_if(|(_, opened)| column.is_some_and(|column| *opened >= column))
                    .is_some()
                {}
                by_column.push((at, column.unwrap_or(u32::MAX)));
            }
        }
        // With every `end` in place it is standard scratchblocks. A `forever` may as well lack one.
        let is_forever = |at: &usize| script[*at].shape() == Some(Shape::WrapCap);
        let complete = by_count.iter().all(|at| is_forever(at) && !marks[*at]);
        for at in counted {
            marks[at] |= complete || script[at].indent.is_none();
        }
    }
    ended
}

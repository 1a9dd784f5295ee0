//! Puts a run of blocks together as scripts, by their `end`s, their indentation and their hats.

use super::builder::Step;
use super::items::too_deep;
use super::line::{Gap, Indent, Mark};
use crate::blocks::{Opcode, Shape};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::project::{Block, Script};

/// A step with its place among the lines.
#[derive(Clone, Debug)]
pub struct Piece {
    pub step: Step,
    pub span: Span,
    pub mark: Mark,
    pub gap: Gap,
    /// Only the first block of a line has one.
    pub indent: Option<Indent>,
}

impl Piece {
    fn shape(&self) -> Option<Shape> {
        if let Step::Block(block) = &self.step { Some(block.opcode.shape()) } else { None }
    }

    pub fn is_hat(&self) -> bool {
        self.shape() == Some(Shape::Hat)
    }

    fn opens(&self) -> bool {
        self.shape().is_some_and(|shape| shape.bodies() > 0)
    }
}

/// Takes out the lines that a lesson marks `-`, keeping the gaps before them.
pub fn drop_removed(pieces: &mut Vec<Piece>) {
    let mut gap = Gap::None;
    pieces.retain_mut(|piece| {
        gap = gap.max(piece.gap);
        let kept = piece.mark != Mark::Removed;
        if kept {
            piece.gap = std::mem::take(&mut gap);
        }
        kept
    });
}

/// The scripts as written: one that has no hat is left without.
pub fn scripts(pieces: Vec<Piece>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Script> {
    let pieces = with_chains_closed(pieces);
    let ended = ended(&pieces);
    // Only where there is indentation can a mark stand in its place.
    let is_indented =
        pieces.iter().any(|piece| piece.mark == Mark::None && piece.indent.is_some_and(|indent| indent.columns > 0));
    let plain =
        |piece: Piece| Piece { indent: piece.indent.map(|it| Indent { overwritten: it.columns, ..it }), ..piece };
    let pieces = pieces.into_iter().map(|piece| if is_indented { piece } else { plain(piece) });
    let mut nest = Nest {
        scripts: Vec::new(),
        stack: Vec::new(),
        open: Vec::new(),
        margin: 0,
        unsure: false,
        overwrites: false,
        diagnostics,
    };
    for (piece, ended) in pieces.zip(ended) {
        nest.add(piece, ended);
    }
    nest.finish();
    nest.scripts
}

/// Where a script is short of `end`s, the one after an `else if` closes the `if` before it too.
fn with_chains_closed(pieces: Vec<Piece>) -> Vec<Piece> {
    let is_chained = |pair: &[Piece]| pair[0].step == Step::Else && pair[1].opens() && pair[1].indent.is_none();
    if !pieces.windows(2).any(is_chained) {
        return pieces;
    }
    let closed = |script: &[Piece]| {
        let (mut closed, mut open, mut has_strays) = (Vec::new(), Vec::new(), false);
        for (at, piece) in script.iter().enumerate() {
            closed.push(piece.clone());
            open.extend(piece.opens().then(|| at > 0 && is_chained(&script[at - 1..=at])));
            has_strays |= piece.step == Step::End && open.is_empty();
            while piece.step == Step::End && open.pop() == Some(true) {
                closed.push(piece.clone());
            }
        }
        if has_strays { script.to_vec() } else { closed }
    };
    pieces.chunk_by(is_same_script).flat_map(closed).collect()
}

fn is_same_script(_: &Piece, next: &Piece) -> bool {
    !next.is_hat() && next.gap < Gap::Declaration
}

/// Which pieces open a block that has an `end` of its own, and so pays no heed to indentation.
fn ended(pieces: &[Piece]) -> Vec<bool> {
    let mut ended = vec![false; pieces.len()];
    let mut offset = 0;
    for script in pieces.chunk_by(is_same_script) {
        let marks = &mut ended[offset..offset + script.len()];
        offset += script.len();
        let (mut by_count, mut by_column) = (Vec::new(), Vec::<(usize, u32)>::new());
        let mut counted = Vec::new();
        for (at, piece) in script.iter().enumerate() {
            let column = piece.indent.map(|indent| indent.columns);
            if piece.step == Step::End {
                counted.extend(by_count.pop());
                by_column.retain(|(_, opened)| column.is_none_or(|column| *opened <= column));
                if let Some((opener, _)) = by_column.pop_if(|(_, opened)| column.is_none_or(|column| *opened == column))
                {
                    marks[opener] = true;
                }
            } else if piece.opens() {
                by_count.push(at);
                while by_column.pop_if(|(_, opened)| column.is_some_and(|column| *opened >= column)).is_some() {}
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

/// A block that wraps those being read.
struct Open {
    block: Block,
    /// The blocks before it in its own stack.
    before: Vec<Block>,
    column: u32,
    /// The column of the first line that it wraps.
    inner: Option<u32>,
    ended: bool,
}

impl Open {
    fn is_closed_by(&self, column: u32) -> bool {
        !self.ended && column <= self.column && self.inner.is_some_and(|inner| inner > self.column)
    }
}

struct Nest<'a> {
    scripts: Vec<Script>,
    /// The innermost stack so far.
    stack: Vec<Block>,
    open: Vec<Open>,
    /// The column of the script's first block under its hat.
    margin: u32,
    /// Whether a block of this script is unknown, so that it may have been an `if`.
    unsure: bool,
    /// Whether its marks stand in the place of indentation.
    overwrites: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Nest<'_> {
    fn add(&mut self, piece: Piece, ended: bool) {
        if piece.is_hat() || piece.gap == Gap::Declaration {
            self.finish();
        }
        let column = piece.indent.map(|indent| self.column(indent));
        match piece.step {
            Step::End => self.close(),
            Step::Else => self.start_else(column, piece.span),
            Step::Block(block) if block.opcode.shape().reports() => {
                if piece.gap == Gap::Blank && self.open.is_empty() {
                    self.finish();
                }
                self.scripts.push(Script { blocks: vec![block] });
            }
            Step::Block(block) => {
                if let Some(column) = column {
                    self.move_to(column, piece.gap);
                }
                if piece.gap == Gap::Blank && self.open.is_empty() && self.stack.len() > 1 {
                    self.diagnostics.push(Diagnostic::reading(
                        piece.span,
                        "these blocks have no hat, so they continue the script above",
                    ));
                }
                self.push(block, column, ended);
            }
        }
    }

    /// A marked line stands where it would without its mark, unless only the other reading lines up.
    fn column(&mut self, indent: Indent) -> u32 {
        let lines_up = |column: u32| match self.open.last() {
            None => true,
            Some(innermost) if innermost.inner.is_none() => column > innermost.column,
            Some(_) => {
                self.open.iter().any(|open| open.inner == Some(column) || open.column == column && !open.block.is_cap())
            }
        };
        let outside = self.open.is_empty() && !self.stack.is_empty() && indent.overwritten == self.margin;
        // A lesson that writes one mark over the indentation writes them all so.
        self.overwrites |= indent.columns != indent.overwritten
            && (outside || !lines_up(indent.columns) && lines_up(indent.overwritten));
        if self.overwrites { indent.overwritten } else { indent.columns }
    }

    /// Closes what a new line's indentation or the blank line before it closes.
    fn move_to(&mut self, column: u32, gap: Gap) {
        if let Some(closed) = self.open.iter().position(|open| open.is_closed_by(column)) {
            while self.open.len() > closed && self.open.last().is_some_and(|open| !open.ended) {
                self.close();
            }
        }
        let first = self.open.first().map_or(&self.stack, |outermost| &outermost.before).first();
        let is_event = first.is_some_and(|hat| hat.opcode.shape() == Shape::Hat && hat.opcode != Opcode::Define);
        let goes_on = match self.open.last() {
            Some(innermost) => is_event || column > innermost.column || self.open.iter().any(|open| open.ended),
            None => {
                is_event && self.stack.last().is_some_and(|last| !last.is_cap())
                    || self.stack.len() == 1 && first.is_some_and(|hat| hat.opcode == Opcode::Define)
            }
        };
        if gap == Gap::Blank && !goes_on {
            self.finish();
        }
        match self.open.last_mut() {
            Some(innermost) => _ = innermost.inner.get_or_insert(column),
            None => self.margin = column,
        }
    }

    fn push(&mut self, block: Block, column: Option<u32>, ended: bool) {
        self.unsure |= block.opcode == Opcode::Unknown;
        if block.bodies.is_empty() {
            self.stack.push(block);
        } else if self.open.len() < limits::NESTING {
            let message = "this block has no `end`, so its indentation or the end of its script closes it";
            self.diagnostics
                .extend((!ended && block.span != Span::default()).then(|| Diagnostic::reading(block.span, message)));
            // A block in the middle of a line is as deep as the line, so that the lines under it can close it.
            let column = column
                .unwrap_or_else(|| self.open.last().map_or(self.margin, |open| open.inner.unwrap_or(open.column)));
            self.open.push(Open { block, before: std::mem::take(&mut self.stack), column, inner: None, ended });
        } else if !std::mem::replace(&mut self.unsure, true) {
            self.diagnostics.push(too_deep(block.span));
        }
    }

    fn start_else(&mut self, column: Option<u32>, span: Span) {
        let is_inside = |open: &Open| {
            !open.ended && (open.block.opcode != Opcode::If || column.is_some_and(|column| column < open.column))
        };
        if let Some(owner) = self
            .open
            .iter()
            .rposition(|open| !is_inside(open))
            .or_else(|| self.open.iter().position(|open| open.block.opcode == Opcode::If))
            && self.open[owner].block.opcode == Opcode::If
        {
            while self.open.len() > owner + 1 {
                self.close();
            }
            let open = &mut self.open[owner];
            open.block.opcode = Opcode::IfElse;
            open.block.bodies.insert(0, std::mem::take(&mut self.stack));
        } else if !self.unsure {
            self.diagnostics.push(
                Diagnostic::error(span, "this `else` has no `if` to belong to")
                    .hint("it goes before the `end` of its `if`"),
            );
        }
    }

    /// Closes the innermost open block. A stray `end` closes nothing.
    fn close(&mut self) {
        if let Some(Open { mut block, before, .. }) = self.open.pop() {
            let mut body = std::mem::replace(&mut self.stack, before);
            body.shrink_to_fit();
            block.bodies.pop();
            block.bodies.push(body);
            self.stack.push(block);
        }
    }

    fn finish(&mut self) {
        while !self.open.is_empty() {
            self.close();
        }
        (self.unsure, self.overwrites) = (false, false);
        if !self.stack.is_empty() {
            self.stack.shrink_to_fit();
            self.scripts.push(Script { blocks: std::mem::take(&mut self.stack) });
        }
    }
}

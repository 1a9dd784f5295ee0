//! Puts a run of blocks together as scripts, by their `end`s, their indentation and their hats.

use super::closing::{ended, is_same_script, with_chains_closed, with_lines_closed};
use crate::model::blocks::{Opcode, Shape};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::model::limits;
use crate::model::project::{Block, Script};
use crate::text::line::builder::Step;
use crate::text::line::items::too_deep;
use crate::text::line::statements::Wrapper;
use crate::text::line::{DiffMark, Gap, Indent};

/// A step with its place among the lines.
#[derive(Clone, Debug)]
pub struct Piece {
    pub step: Step,
    pub span: Span,
    pub mark: DiffMark,
    pub gap: Gap,
    /// Only the first block of a line has one.
    pub indent: Option<Indent>,
    /// What an `end` says that it closes.
    pub closes: Option<Wrapper>,
}

impl Piece {
    pub fn shape(&self) -> Option<Shape> {
        if let Step::Block(block) = &self.step {
            Some(block.opcode.shape())
        } else {
            None
        }
    }

    pub fn is_hat(&self) -> bool {
        self.shape() == Some(Shape::Hat)
    }

    pub fn opens(&self) -> bool {
        self.shape().is_some_and(|shape| shape.bodies() > 0)
    }
}

/// Takes out the lines that a lesson marks `-`, keeping the gaps before them.
pub fn drop_removed(pieces: &mut Vec<Piece>) {
    let mut gap = Gap::None;
    pieces.retain_mut(|piece| {
        gap = gap.max(piece.gap);
        let kept = piece.mark != DiffMark::Removed;
        if kept {
            piece.gap = std::mem::take(&mut gap);
        }
        kept
    });
}

/// The scripts as written: one that has no hat is left without.
pub fn scripts(pieces: Vec<Piece>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Script> {
    let pieces = with_chains_closed(with_lines_closed(pieces));
    diagnostics.extend(pieces.chunk_by(is_same_script).filter_map(doubt_about_ends));
    let ended = ended(&pieces);
    nest(pieces, ended, diagnostics)
}

/// A script with only some of its `end`s is drawn by scratchblocks without regard to its
/// indentation. Where that shows another script, its author may have meant either.
fn doubt_about_ends(script: &[Piece]) -> Option<Diagnostic> {
    let is_drawn = |piece: &Piece| {
        piece.step == Step::End && piece.closes.is_none() && piece.span.start < piece.span.end
    };
    let ended = ended(script);
    let mut lacking = script
        .iter()
        .zip(&ended)
        .filter(|(piece, ended)| piece.opens() && !**ended)
        .map(|(piece, _)| piece);
    // A `forever` runs to the end of its script anyway.
    let first = lacking
        .find(|piece| piece.shape() != Some(Shape::WrapCap))
        .filter(|_| script.iter().any(is_drawn))?;
    let joined = || {
        script
            .iter()
            .map(|piece| Piece {
                gap: Gap::None,
                ..piece.clone()
            })
            .collect()
    };
    if nest(joined(), ended, &mut Vec::new())
        == nest(joined(), vec![true; script.len()], &mut Vec::new())
    {
        return None;
    }
    let message = "this block has no `end` though others have, so scratchblocks draws another script than is indented here";
    Some(
        Diagnostic::ambiguous(first.span, message)
            .hint("the run goes by the indentation; give each block its `end`"),
    )
}

/// `ended` says which pieces open a block that has an `end` of its own.
fn nest(pieces: Vec<Piece>, ended: Vec<bool>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Script> {
    // Only where there is indentation can a mark stand in its place.
    let is_indented = pieces.iter().any(|piece| {
        piece.mark == DiffMark::None && piece.indent.is_some_and(|indent| indent.columns > 0)
    });
    let plain = |piece: Piece| Piece {
        indent: piece.indent.map(|it| Indent {
            overwritten: it.columns,
            ..it
        }),
        ..piece
    };
    let pieces = pieces
        .into_iter()
        .map(|piece| if is_indented { piece } else { plain(piece) });
    let mut nest = Nest {
        scripts: Vec::new(),
        stack: Vec::new(),
        open: Vec::new(),
        margin: 0,
        unsure: false,
        overwrites: false,
        hat_column: 0,
        is_double_spaced: false,
        diagnostics,
    };
    for (piece, ended) in pieces.zip(ended) {
        nest.add(piece, ended);
    }
    nest.finish();
    nest.scripts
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
    hat_column: u32,
    /// Whether even its first block stands a blank line below its hat.
    is_double_spaced: bool,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Nest<'_> {
    fn add(&mut self, piece: Piece, ended: bool) {
        // A script that a test looks for may start with a hat, and have a reporter for a line.
        let is_pattern = |open: &Open| open.block.opcode.wraps_pattern();
        let starts_pattern = self.stack.is_empty() && self.open.last().is_some_and(is_pattern);
        if piece.is_hat() && !starts_pattern || piece.gap == Gap::Declaration {
            self.finish();
        }
        let column = piece.indent.map(|indent| self.column(indent));
        match piece.step {
            Step::End => self.end(column, piece.closes),
            Step::Else => self.start_else(column, piece.span),
            Step::Block(block)
                if block.opcode.shape().reports() && !self.open.iter().any(is_pattern) =>
            {
                if piece.gap == Gap::Blank && self.open.is_empty() {
                    self.finish();
                }
                self.scripts.push(Script {
                    blocks: vec![block],
                });
            }
            Step::Block(block) => {
                if let Some(column) = column {
                    self.move_to(column, piece.gap);
                }
                match (self.open.is_empty(), self.stack.len()) {
                    (true, 0) => self.hat_column = column.unwrap_or(0),
                    (true, 1) => self.is_double_spaced = piece.gap == Gap::Blank,
                    (true, _) if piece.gap == Gap::Blank => self.note_join(piece.span, column),
                    _ => {}
                }
                self.push(block, column, ended);
            }
        }
    }

    /// Blocks with no hat would start with the green flag if they stood alone, so under any other
    /// hat it matters whether they do. They plainly do not where they are indented under it, or
    /// where all the script's lines are apart.
    fn note_join(&mut self, span: Span, column: Option<u32>) {
        let message = "these blocks have no hat, so they continue the script above";
        let is_indented = column.is_some_and(|column| column > self.hat_column);
        self.diagnostics.push(if self.stack[0].opcode == Opcode::WhenFlag || is_indented || self.is_double_spaced {
            Diagnostic::reading(span, message)
        } else {
            let hint = "if they belong to it, take out the blank line; if not, give them a hat of their own";
            Diagnostic::ambiguous(span, message).hint(hint)
        });
    }

    /// An `end` also closes the blocks inside its own that have none. Its own is the one that it
    /// names or lines up with.
    fn end(&mut self, column: Option<u32>, closes: Option<Wrapper>) {
        let is_its_own = |open: &Open| {
            let is_if = matches!(open.block.opcode, Opcode::If | Opcode::IfElse);
            let is_named = closes.is_none_or(|wrapper| is_if == (wrapper == Wrapper::If));
            is_named && (open.ended || column.is_none_or(|column| open.column <= column))
        };
        let own = self
            .open
            .iter()
            .rposition(is_its_own)
            .unwrap_or(self.open.len().saturating_sub(1));
        for inner in self
            .open
            .iter()
            .skip(own + 1)
            .filter(|open| open.inner.is_some_and(|inner| inner <= open.column))
        {
            let message = "this block has no `end` and no indentation, so it is read as going on to the `end` of the outer one";
            self.diagnostics
                .push(Diagnostic::ambiguous(inner.block.span, message).hint("give it its `end`"));
        }
        while self.open.len() > own {
            self.close();
        }
    }

    /// A marked line stands where it would without its mark, unless only the other reading lines
    /// up.
    fn column(&mut self, indent: Indent) -> u32 {
        let lines_up = |column: u32| match self.open.last() {
            None => true,
            Some(innermost) if innermost.inner.is_none() => column > innermost.column,
            Some(_) => self.open.iter().any(|open| {
                open.inner == Some(column) || open.column == column && !open.block.is_cap()
            }),
        };
        let outside =
            self.open.is_empty() && !self.stack.is_empty() && indent.overwritten == self.margin;
        // A lesson that writes one mark over the indentation writes them all so.
        self.overwrites |= indent.columns != indent.overwritten
            && (outside || !lines_up(indent.columns) && lines_up(indent.overwritten));
        if self.overwrites {
            indent.overwritten
        } else {
            indent.columns
        }
    }

    /// Closes what a new line's indentation or the blank line before it closes.
    fn move_to(&mut self, column: u32, gap: Gap) {
        if let Some(closed) = self.open.iter().position(|open| open.is_closed_by(column)) {
            while self.open.len() > closed && self.open.last().is_some_and(|open| !open.ended) {
                self.close();
            }
        }
        let first = self
            .open
            .first()
            .map_or(&self.stack, |outermost| &outermost.before)
            .first();
        let is_event = first
            .is_some_and(|hat| hat.opcode.shape() == Shape::Hat && hat.opcode != Opcode::Define);
        let goes_on = match self.open.last() {
            Some(innermost) => {
                is_event || column > innermost.column || self.open.iter().any(|open| open.ended)
            }
            None => {
                is_event && self.stack.last().is_some_and(|last| !last.is_cap())
                    || self.stack.len() == 1
                        && first.is_some_and(|hat| hat.opcode == Opcode::Define)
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
            let message =
                "this block has no `end`, so its indentation or the end of its script closes it";
            self.diagnostics.extend(
                (!ended && block.span != Span::default())
                    .then(|| Diagnostic::reading(block.span, message)),
            );
            // A block in the middle of a line is as deep as the line, so that the lines under it
            // can close it.
            let column = column.unwrap_or_else(|| {
                self.open
                    .last()
                    .map_or(self.margin, |open| open.inner.unwrap_or(open.column))
            });
            self.open.push(Open {
                block,
                before: std::mem::take(&mut self.stack),
                column,
                inner: None,
                ended,
            });
        } else if !std::mem::replace(&mut self.unsure, true) {
            self.diagnostics.push(too_deep(block.span));
        }
    }

    fn start_else(&mut self, column: Option<u32>, span: Span) {
        let is_inside = |open: &Open| {
            !open.ended
                && (open.block.opcode != Opcode::If
                    || column.is_some_and(|column| column < open.column))
        };
        if let Some(owner) = self
            .open
            .iter()
            .rposition(|open| !is_inside(open))
            .or_else(|| {
                self.open
                    .iter()
                    .position(|open| open.block.opcode == Opcode::If)
            })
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
        if let Some(Open {
            mut block, before, ..
        }) = self.open.pop()
        {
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
            self.scripts.push(Script {
                blocks: std::mem::take(&mut self.stack),
            });
        }
    }
}

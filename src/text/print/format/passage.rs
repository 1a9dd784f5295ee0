//! Script lines with no declaration among them: each block spelt anew, and each comment as it
//! stands.

use crate::model::diagnostic::Span;
use crate::model::project::Custom;
use crate::text::line::Gap;
use crate::text::line::builder::Step;
use crate::text::print::BlockPrinter;
use crate::text::script::nesting::Piece;

pub struct Passage<'a> {
    pub source: &'a str,
    pub lines: &'a [(Span, Gap)],
    pub pieces: &'a [Piece],
    /// Where blocks are left out, with `...` or `:: grey`.
    pub omissions: &'a [u32],
    pub printer: &'a BlockPrinter<'a>,
}

/// A line of the source.
pub struct OldLine<'a> {
    pub span: Span,
    pub gap: Gap,
    /// Empty for a line that is a comment, or that leaves blocks out.
    pub pieces: Vec<Spelt<'a>>,
}

pub struct Spelt<'a> {
    pub piece: &'a Piece,
    pub words: String,
    /// From its `//` on.
    pub comment: Option<&'a str>,
}

pub struct NewLine {
    /// A place in the line of the source that it comes from or stands next to.
    pub origin: u32,
    pub text: String,
}

impl NewLine {
    pub fn blank(origin: u32) -> NewLine {
        NewLine {
            origin,
            text: String::new(),
        }
    }
}

impl Spelt<'_> {
    pub fn line(&self, margin: &str) -> NewLine {
        let text = match self.comment {
            Some(comment) => format!("{margin}{} {comment}", self.words),
            None => format!("{margin}{}", self.words),
        };
        NewLine {
            origin: self.piece.span.start,
            text,
        }
    }
}

/// Those of some things, in the order of the text, that start in a span.
pub fn within<T>(all: &[T], span: Span, start: impl Fn(&T) -> u32) -> &[T] {
    &all[all.partition_point(|it| start(it) < span.start)
        ..all.partition_point(|it| start(it) <= span.end)]
}

/// The comment in a stretch of text that holds no block.
pub fn comment_in(text: &str) -> Option<&str> {
    text.find("//").map(|at| &text[at..])
}

impl<'a> Passage<'a> {
    /// As for the reader, `definition` lasts from its hat to the group's next one.
    pub fn spelt(&self, definition: &mut Option<Custom>) -> Vec<OldLine<'a>> {
        let mut lines = Vec::new();
        for &(span, gap) in self.lines {
            let pieces = within(self.pieces, span, |piece| piece.span.start);
            let mut spelt = Vec::new();
            for piece in pieces {
                if let Step::Block(block) = &piece.step
                    && piece.is_hat()
                {
                    *definition = block.custom.as_deref().cloned();
                }
                spelt.push(Spelt {
                    piece,
                    words: self.words(piece, definition.as_ref()),
                    comment: None,
                });
            }
            self.add_comments(span, &mut spelt);
            if !within(self.omissions, span, |at| *at).is_empty() {
                spelt.clear();
            }
            lines.push(OldLine {
                span,
                gap,
                pieces: spelt,
            });
        }
        lines
    }

    fn words(&self, piece: &Piece, definition: Option<&Custom>) -> String {
        let marks = self.printer.marks();
        match &piece.step {
            Step::Block(block) if marks.all_have_a_block(block) => {
                self.printer.line(block, definition)
            }
            Step::Else | Step::End
                if self.is_implied(piece) || marks.of_statement(piece.span).is_empty() =>
            {
                self.printer.closer(&piece.step).to_owned()
            }
            _ => self.printer.as_written(self.source, piece.span),
        }
    }

    /// Whether the reader has added it, and has given it no words of its own.
    fn is_implied(&self, piece: &Piece) -> bool {
        let start = Span {
            end: piece.span.start,
            ..piece.span
        };
        piece.span == start || within(self.pieces, start, |other| other.span.start).len() > 1
    }

    /// Gives each piece of a line the comment between it and the next.
    fn add_comments(&self, line: Span, spelt: &mut [Spelt<'a>]) {
        let mut end = line.end;
        for one in spelt.iter_mut().rev() {
            let is_block = matches!(one.piece.step, Step::Block(_));
            if one.piece.span.end > end || !is_block && self.is_implied(one.piece) {
                continue;
            }
            let comment = comment_in(&self.source[one.piece.span.end as usize..end as usize]);
            one.comment = if end == line.end {
                comment
            } else {
                comment.map(str::trim_end)
            };
            end = one.piece.span.start;
        }
    }
}

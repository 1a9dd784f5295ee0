//! Lays out whole scripts: indented, with every `end`, and with a blank line between them. Comments
//! stay where they are.

use std::collections::VecDeque;

use super::passage::{NewLine, OldLine, Spelt, comment_in};
use crate::model::project::Block;
use crate::model::stack;
use crate::text::line::Gap;
use crate::text::line::builder::Step;
use crate::text::print::indentation;
use crate::text::script::nesting;
use crate::text::script::nesting::Piece;

/// What a line of a nested script is. The source may lack an `end`, or have one too many.
#[derive(Clone, Copy, PartialEq)]
enum Row {
    /// A script's first block.
    Start,
    Block,
    Else,
    End,
}

struct Layout {
    /// Those that are still to be written, each with its depth.
    rows: VecDeque<(Row, usize)>,
    lines: Vec<NewLine>,
    /// How many lines there were after the last row.
    after_last_row: Option<usize>,
}

pub fn lay_out(source: &str, pieces: &[Piece], old_lines: &[OldLine<'_>]) -> Vec<NewLine> {
    let mut layout = Layout {
        rows: rows_of(pieces),
        lines: Vec::new(),
        after_last_row: None,
    };
    let mut coming = old_lines.iter().flat_map(|line| &line.pieces).peekable();
    for line in old_lines {
        // An `end` that the source lacks comes before the comments on the next block.
        if coming
            .peek()
            .is_none_or(|next| matches!(next.piece.step, Step::Block(_)))
        {
            layout.add_missing_ends();
        }
        if line.gap == Gap::Blank && layout.is_between_scripts() {
            layout.add_blank();
        }
        if line.pieces.is_empty() {
            layout.add_comment(comment_in(&source[line.span.range()]), line.span.start);
        }
        for spelt in &line.pieces {
            coming.next();
            layout.add(spelt);
        }
    }
    layout.add_missing_ends();
    layout.lines.pop_if(|last| last.text.is_empty());
    layout.lines
}

/// A reporter on a line of its own is no part of the script around it, and has no row.
fn rows_of(pieces: &[Piece]) -> VecDeque<(Row, usize)> {
    let mut rows = VecDeque::new();
    for script in nesting::scripts(pieces.to_vec(), &mut Vec::new()) {
        if !script.blocks[0].opcode.shape().reports() {
            let start = rows.len();
            add_rows(&script.blocks, 0, &mut rows);
            rows[start].0 = Row::Start;
        }
    }
    rows
}

fn add_rows(blocks: &[Block], depth: usize, rows: &mut VecDeque<(Row, usize)>) {
    for block in blocks {
        rows.push_back((Row::Block, depth));
        for (at, body) in block.bodies.iter().enumerate() {
            stack::deeper(|| add_rows(body, depth + 1, rows));
            rows.push_back((
                if at + 1 < block.bodies.len() {
                    Row::Else
                } else {
                    Row::End
                },
                depth,
            ));
        }
    }
}

impl Layout {
    fn next_row(&self) -> Option<Row> {
        self.rows.front().map(|(row, _)| *row)
    }

    fn is_between_scripts(&self) -> bool {
        matches!(self.next_row(), None | Some(Row::Start))
    }

    /// That of a line which is no row, at this place.
    fn margin(&self) -> String {
        match self.rows.front() {
            Some((Row::Else | Row::End, depth)) => indentation(depth + 1),
            Some((_, depth)) => indentation(*depth),
            None => String::new(),
        }
    }

    fn add(&mut self, spelt: &Spelt<'_>) {
        match &spelt.piece.step {
            Step::Block(block) if block.opcode.shape().reports() => {
                self.lines.push(spelt.line(&self.margin()))
            }
            Step::End if self.next_row() != Some(Row::End) => {
                self.add_comment(spelt.comment, spelt.piece.span.start)
            }
            Step::End => self.add_row(|margin| spelt.line(margin)),
            Step::Block(_) | Step::Else => {
                self.add_missing_ends();
                self.part_scripts();
                self.add_row(|margin| spelt.line(margin));
            }
        }
    }

    fn add_row(&mut self, line: impl Fn(&str) -> NewLine) {
        let depth = self.rows.pop_front().map_or(0, |(_, depth)| depth);
        self.lines.push(line(&indentation(depth)));
        self.after_last_row = Some(self.lines.len());
    }

    fn add_missing_ends(&mut self) {
        while self.next_row() == Some(Row::End) {
            let origin = self.lines.last().map_or(0, |last| last.origin);
            self.add_row(|margin| NewLine {
                origin,
                text: format!("{margin}end"),
            });
        }
    }

    /// Puts a blank line after the last script, if another starts here and there is none between
    /// them.
    fn part_scripts(&mut self) {
        if let (Some(Row::Start), Some(at)) = (self.next_row(), self.after_last_row)
            && self.lines[at..].iter().all(|line| !line.text.is_empty())
        {
            self.lines
                .insert(at, NewLine::blank(self.lines[at - 1].origin));
        }
    }

    fn add_blank(&mut self) {
        if let Some(last) = self.lines.last().filter(|last| !last.text.is_empty()) {
            self.lines.push(NewLine::blank(last.origin));
        }
    }

    fn add_comment(&mut self, comment: Option<&str>, origin: u32) {
        if let Some(comment) = comment {
            self.lines.push(NewLine {
                origin,
                text: self.margin() + comment,
            });
        }
    }
}

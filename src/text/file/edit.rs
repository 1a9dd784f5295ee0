//! Applies the fragment that a lesson prints for a step to the scripts of the step before.
//!
//! Scripts are matched as rows of blocks' first lines, with every `else` and `end` spelt out.

use std::ops::Range;

use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Block, Script};
use crate::text::line::builder::Step;
use crate::text::line::{DiffMark, Gap};
use crate::text::script::nesting;
use crate::text::script::nesting::Piece;

pub enum Edit<'a> {
    /// The unmarked and `-` lines stand somewhere, and give way to the unmarked and `+` lines.
    Marked(&'a [Piece]),
    /// Each block takes the place of the one with the same first line.
    Rewritten(&'a [Piece]),
}

/// A script, and some of its rows.
type Site = (usize, Range<usize>);

impl<'a> Edit<'a> {
    /// None for whole scripts.
    pub fn of(pieces: &'a [Piece]) -> Option<Edit<'a>> {
        if pieces.iter().any(|piece| piece.mark != DiffMark::None) {
            Some(Edit::Marked(pieces))
        } else {
            (!pieces.iter().any(Piece::is_hat)).then_some(Edit::Rewritten(pieces))
        }
    }

    pub fn span(&self) -> Span {
        let (Edit::Marked(pieces) | Edit::Rewritten(pieces)) = self;
        pieces[0].span
    }

    /// Gives the whole scripts that it adds.
    pub fn apply(
        &self,
        mut scripts: Vec<&mut Script>,
        source: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Script> {
        let mut editor = Editor {
            rows: scripts
                .iter()
                .map(|script| rows_of(&script.blocks))
                .collect(),
            source,
        };
        let mut added = Vec::new();
        let start = self.span();
        match *self {
            Edit::Marked(pieces) => {
                for fragment in fragments(pieces) {
                    if fragment[0].is_hat()
                        && fragment.iter().all(|piece| piece.mark == DiffMark::Added)
                    {
                        added.extend(nesting::scripts(fragment.to_vec(), diagnostics));
                    } else {
                        diagnostics.extend(editor.patch(fragment).err());
                    }
                }
            }
            Edit::Rewritten(pieces) => {
                for block in nesting::scripts(pieces.to_vec(), diagnostics)
                    .iter()
                    .flat_map(|script| &script.blocks)
                {
                    diagnostics.extend(editor.rewrite(block).err());
                }
            }
        }
        for (script, rows) in scripts.iter_mut().zip(editor.rows) {
            let piece = |step| Piece {
                step,
                span: start,
                mark: DiffMark::None,
                gap: Gap::None,
                indent: None,
                closes: None,
            };
            let mut nested =
                nesting::scripts(rows.into_iter().map(piece).collect(), diagnostics).into_iter();
            **script = nested.next().unwrap_or_default();
            added.extend(nested);
        }
        added
    }
}

/// Splits at each hat that replaces none, and at blank lines before the margin unless every line
/// has one.
fn fragments(pieces: &[Piece]) -> impl Iterator<Item = &[Piece]> {
    let column = |piece: &Piece| piece.indent.map(|indent| indent.columns);
    let margin = pieces.iter().filter_map(column).min();
    let double_spaced = pieces[1..].iter().all(|piece| piece.gap > Gap::None);
    pieces.chunk_by(move |before, piece| {
        let parted = piece.gap > Gap::None
            && !double_spaced
            && column(piece) == margin
            && matches!(piece.step, Step::Block(_));
        !(parted || piece.is_hat() && !before.is_hat())
    })
}

fn rows_of(blocks: &[Block]) -> Vec<Step> {
    let mut rows = Vec::new();
    for block in blocks {
        let opcode = if block.opcode == Opcode::IfElse {
            Opcode::If
        } else {
            block.opcode
        };
        let bodies = vec![Vec::new(); block.bodies.len().min(1)];
        rows.push(Step::Block(Block {
            opcode,
            bodies,
            comment: block.comment.clone(),
            ..block.first_line()
        }));
        for (at, body) in block.bodies.iter().enumerate() {
            rows.extend(rows_of(body));
            rows.push(if at + 1 < block.bodies.len() {
                Step::Else
            } else {
                Step::End
            });
        }
    }
    rows
}

/// How a row changes the depth.
fn slope(row: &Step) -> i32 {
    match row {
        Step::Block(block) => i32::from(!block.bodies.is_empty()),
        Step::Else => 0,
        Step::End => -1,
    }
}

/// The rows of a fragment without the lines of one mark.
fn side(fragment: &[Piece], without: DiffMark) -> Vec<Step> {
    let pieces: Vec<_> = fragment
        .iter()
        .filter(|piece| piece.mark != without)
        .map(|piece| Piece {
            gap: Gap::None,
            ..piece.clone()
        })
        .collect();
    let mut depth = 0;
    let starts_inside = pieces.iter().any(|piece| {
        depth += slope(&piece.step);
        depth < i32::from(piece.step == Step::Else)
    });
    if starts_inside {
        return pieces.into_iter().map(|piece| piece.step).collect();
    }
    nesting::scripts(pieces, &mut Vec::new())
        .iter()
        .flat_map(|script| rows_of(&script.blocks))
        .collect()
}

struct Editor<'a> {
    rows: Vec<Vec<Step>>,
    source: &'a str,
}

impl Editor<'_> {
    fn patch(&mut self, fragment: &[Piece]) -> Result<(), Diagnostic> {
        let mut old = side(fragment, DiffMark::Added);
        let mut new = side(fragment, DiffMark::Removed);
        let span = fragment[0].span;
        if old.is_empty() {
            let error = Diagnostic::error(span, "nothing says where these `+` lines go");
            return Err(error
                .hint("put the block that comes before them above, unmarked")
                .code(Code::Edit));
        }
        // A lesson stops printing where the change stops, and closes the blocks that are open
        // there.
        let mut sites = self.sites(&old);
        if sites.is_empty() {
            self.fill_in_body(&mut old, &mut new, fragment);
            sites = self.sites(&old);
        }
        while sites.is_empty()
            && old.len() > 1
            && old.last() == Some(&Step::End)
            && new.last() == Some(&Step::End)
        {
            old.pop();
            new.pop();
            sites = self.sites(&old);
        }
        let (script, range) = self.only(sites, span, &old)?;
        // An unmarked line is still the block that it was, wherever that is written.
        let kept = |row: Step| match old.iter().position(
            |old| matches!((old, &row), (Step::Block(a), Step::Block(b)) if a.span == b.span),
        ) {
            Some(at) => self.rows[script][range.start + at].clone(),
            None => self.adapted(script, &row),
        };
        let new: Vec<_> = new.into_iter().map(kept).collect();
        self.rows[script].splice(range, new);
        Ok(())
    }

    /// The last row of the block that starts at a row.
    fn end_of(&self, script: usize, first: usize) -> usize {
        let mut depth = 0;
        let closes = |row: &Step| {
            depth += slope(row);
            depth == 0
        };
        first
            + self.rows[script][first..]
                .iter()
                .position(closes)
                .unwrap_or(0)
    }

    /// A block that an edit wraps in a new one may be quoted by its first line alone, and then
    /// keeps all that it holds.
    fn fill_in_body(&self, old: &mut Vec<Step>, new: &mut Vec<Step>, fragment: &[Piece]) {
        let is_wrapping = fragment
            .last()
            .is_some_and(|last| last.step == Step::End && last.mark == DiffMark::Added);
        let ([.., opener, Step::End], true) = (&old[..], is_wrapping) else {
            return;
        };
        let in_new = new
            .windows(2)
            .position(|pair| pair[0] == *opener && pair[1] == Step::End)
            .filter(|_| slope(opener) > 0);
        if let (Some(at), [(script, range)]) = (in_new, &self.sites(&old[..old.len() - 1])[..]) {
            let body = &self.rows[*script][range.end..self.end_of(*script, range.end - 1)];
            old.splice(old.len() - 1..old.len() - 1, body.iter().cloned());
            new.splice(at + 1..at + 1, body.iter().cloned());
        }
    }

    fn rewrite(&mut self, block: &Block) -> Result<(), Diagnostic> {
        let new = rows_of(std::slice::from_ref(block));
        let (script, first) = self.only(self.sites(&new[..1]), block.span, &new[..1])?;
        let last = self.end_of(script, first.start);
        let new: Vec<_> = new.iter().map(|row| self.adapted(script, row)).collect();
        self.rows[script].splice(first.start..=last, new);
        Ok(())
    }

    fn sites(&self, wanted: &[Step]) -> Vec<Site> {
        let in_script = |script: usize| {
            let wanted: Vec<_> = wanted.iter().map(|row| self.adapted(script, row)).collect();
            let windows = self.rows[script].windows(wanted.len()).enumerate();
            windows
                .filter(|(_, rows)| **rows == wanted[..])
                .map(|(at, rows)| (script, at..at + rows.len()))
                .collect::<Vec<_>>()
        };
        (0..self.rows.len()).flat_map(in_script).collect()
    }

    /// A fragment is printed without its `define`, so it took that block's parameters for
    /// variables.
    fn adapted(&self, script: usize, row: &Step) -> Step {
        let mut row = row.clone();
        if let (
            Step::Block(block),
            Some(Step::Block(Block {
                custom: Some(defined),
                ..
            })),
        ) = (&mut row, self.rows[script].first())
        {
            block.visit_mut(&mut |inner| {
                if inner.opcode == Opcode::Variable
                    && defined.parameters.contains(&inner.inputs[0].name())
                {
                    inner.opcode = Opcode::Parameter;
                }
            });
        }
        row
    }

    fn only(&self, mut sites: Vec<Site>, span: Span, wanted: &[Step]) -> Result<Site, Diagnostic> {
        let shown = |span: Span| {
            let line = self.source[..span.start as usize].matches('\n').count() + 1;
            format!("line {line} (`{}`)", excerpt(&self.source[span.range()]))
        };
        let span_of = |row: &Step| {
            if let Step::Block(block) = row {
                Some(block.span)
            } else {
                None
            }
        };
        let first_span =
            |(script, range): &Site| self.rows[*script][range.clone()].iter().find_map(span_of);
        let error = match sites.len() {
            1 => return Ok(sites.remove(0)),
            0 => {
                let absent = wanted
                    .iter()
                    .find(|row| self.sites(std::slice::from_ref(row)).is_empty());
                let kin = |row: &&Step| matches!((row, absent), (Step::Block(a), Some(Step::Block(b))) if a.opcode == b.opcode);
                let near: Vec<_> = self
                    .rows
                    .iter()
                    .flatten()
                    .filter(kin)
                    .filter_map(span_of)
                    .take(4)
                    .map(shown)
                    .collect();
                let hint = match absent.and_then(span_of) {
                    Some(absent) if near.is_empty() => {
                        format!("they have no block like {}", shown(absent))
                    }
                    Some(absent) => {
                        format!("they have no {}, only {}", shown(absent), near.join(", "))
                    }
                    None => "they have each of its blocks, but not one after another like this"
                        .to_owned(),
                };
                let error = Diagnostic::error(
                    span,
                    "this edit matches no place in the scripts that it starts from",
                );
                error.hint(hint + "; for new blocks, name a new `@script`, or add `replace=true`")
            }
            count => {
                let places: Vec<_> = sites
                    .iter()
                    .filter_map(first_span)
                    .take(10)
                    .map(shown)
                    .collect();
                let error = Diagnostic::error(
                    span,
                    format!("this edit matches {count} places: {}", places.join(", ")),
                );
                error.hint(
                    "tell them apart with `-` and `+` lines, and an unmarked line before or after",
                )
            }
        };
        Err(error.code(Code::Edit))
    }
}

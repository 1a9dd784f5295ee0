//! Rewrites a file's scripts as standard scratchblocks, and leaves all else as it is.

mod fragment;
mod nested;
mod passage;

use passage::{NewLine, Passage, within};

use super::{BlockPrinter, Care, Marks, besides_english};
use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::{Code, Span};
use crate::model::project::{Script, Target};
use crate::text::file::Document;
use crate::text::line::builder::Step;
use crate::text::line::scope::{ColorNames, FileScope};
use crate::text::line::{DiffMark, Gap};
use crate::text::script::GroupPieces;
use crate::text::script::closing::with_lines_closed;
use crate::text::script::nesting::Piece;

/// A rewritten text.
#[derive(Default)]
pub struct Formatted {
    pub text: String,
    /// For each line, the line of the old text that it comes from or stands next to, counted from
    /// 0.
    pub origins: Vec<usize>,
    /// The first line of each piece that is left as it is because it may be prose, counted from 1.
    pub possible_prose: Vec<usize>,
}

impl Formatted {
    pub fn prepend(&mut self, line: &str) {
        self.text.insert_str(0, &format!("{line}\n"));
        self.origins.insert(0, 0);
    }
}

impl Document<'_> {
    /// Rewrites the first `length` bytes of the source, which leaves out the pages that the file
    /// takes scripts from. With no language given, the file keeps its own.
    pub fn formatted(
        &mut self,
        length: usize,
        language: Option<Language>,
        care: Care,
    ) -> Formatted {
        let source = self.source;
        let (draft, groups, file) = self.read_as_written(ColorNames::Kept);
        let language = language.unwrap_or(file.main_language);
        let file = FileScope {
            languages: besides_english(language) | draft.languages,
            ..file
        };
        let omissions = self
            .diagnostics
            .iter()
            .filter(|found| found.code == Code::Omission);
        let mut omissions: Vec<_> = omissions.map(|found| found.span.start).collect();
        omissions.sort_unstable();

        let mut rewritten = Vec::new();
        let mut possible_prose = Vec::new();
        for ((target, section), groups) in draft
            .project
            .targets
            .iter()
            .zip(&draft.sections)
            .zip(groups)
        {
            let target = Target {
                scripts: definitions(&groups),
                ..target.clone()
            };
            let mut printer = BlockPrinter::new(&file, &target, language, care);
            printer.keep_marks(Marks::of(
                source,
                groups
                    .iter()
                    .flat_map(|group| &group.pieces)
                    .map(|piece| piece.span),
            ));
            // Each of a page's pieces is drawn by itself, without the definitions in the others.
            if !self.page_pieces.is_empty() {
                printer.mark_calls();
            }
            for (group, read) in section.groups.iter().zip(&groups) {
                let mut definition = None;
                for lines in group.lines.chunk_by(|_, (_, gap)| *gap < Gap::Declaration) {
                    let span = lines[0].0.to(lines[lines.len() - 1].0);
                    let pieces = within(&read.pieces, span, |piece| piece.span.start);
                    let omissions = within(&omissions, span, |at| *at);
                    let closed = with_lines_closed(pieces.to_vec());
                    let passage = Passage {
                        source,
                        lines,
                        pieces: &closed,
                        omissions,
                        printer: &printer,
                    };
                    // A passage that is skipped is spelt too, since that keeps `definition` up to
                    // date.
                    let spelt = passage.spelt(&mut definition);
                    let in_page = within(&self.page_pieces, span, |piece| piece.lines[0].start);
                    let is_inside_markup = in_page.iter().any(|piece| piece.is_inside_markup);
                    if pieces.is_empty() || is_inside_markup || span.start as usize >= length {
                        continue;
                    }
                    let is_unmarked = in_page.iter().any(|piece| !piece.is_marked);
                    if is_unmarked && may_be_prose(&source[span.range()], pieces) {
                        possible_prose.push(span.start as usize);
                        continue;
                    }
                    if omissions.is_empty()
                        && pieces.iter().all(|piece| piece.mark == DiffMark::None)
                    {
                        rewritten.push((span, nested::lay_out(source, pieces, &spelt)));
                    } else {
                        rewritten.push((span, fragment::lay_out(source, &spelt)));
                    }
                }
            }
        }
        rewritten.sort_by_key(|(span, _)| *span);
        spliced(&source[..length], rewritten, &possible_prose)
    }
}

/// Whether a script could as well be a sentence, such as `Add flour to bowl`: it has no bracket and
/// no hat.
fn may_be_prose(text: &str, pieces: &[Piece]) -> bool {
    !text.contains(['(', '[']) && !pieces.iter().any(Piece::is_hat)
}

/// The hats of the custom blocks that some groups define, each as a script.
fn definitions(groups: &[GroupPieces]) -> Vec<Script> {
    let mut scripts = Vec::new();
    for piece in groups.iter().flat_map(|group| &group.pieces) {
        if let Step::Block(block) = &piece.step
            && block.opcode == Opcode::Define
        {
            scripts.push(Script {
                blocks: vec![block.clone()],
            });
        }
    }
    scripts
}

/// The old text with new lines in the place of each span.
fn spliced(old: &str, passages: Vec<(Span, Vec<NewLine>)>, possible_prose: &[usize]) -> Formatted {
    let line_ends: Vec<usize> = old.match_indices('\n').map(|(at, _)| at).collect();
    let line_at = |at: usize| line_ends.partition_point(|end| *end < at);
    let mut new = Formatted {
        text: String::new(),
        origins: vec![0],
        possible_prose: possible_prose.iter().map(|at| line_at(*at) + 1).collect(),
    };
    let keep = |new: &mut Formatted, start: usize, end: usize| {
        new.text += &old[start..end];
        new.origins.extend(line_at(start) + 1..=line_at(end));
    };
    let mut done = 0;
    for (span, lines) in passages {
        let start = span.start as usize;
        keep(&mut new, done, start);
        // In a page, a fence may be indented or quoted.
        let margin = old[done..start].rsplit('\n').next().unwrap_or_default();
        for (at, line) in lines.iter().enumerate() {
            if at > 0 {
                new.text.push('\n');
                new.text += if line.text.is_empty() {
                    margin.trim_end()
                } else {
                    margin
                };
                new.origins.push(line_at(line.origin as usize));
            }
            new.text += &line.text;
        }
        done = span.end as usize;
    }
    keep(&mut new, done, old.len());
    new
}

//! Rewrites a file's scripts as standard scratchblocks, and leaves all else as it is.

use super::builder::Step;
use super::document::Document;
use super::line::{Gap, Line, Mark};
use super::nesting::{self, Piece};
use super::print::{BlockPrinter, comment_lines};
use super::scope::FileScope;
use crate::blocks::{Language, Languages, Opcode};
use crate::diagnostic::{Code, Span};
use crate::project::{Custom, Script, Target};

/// Script lines with no declaration among them, and what they hold.
struct Passage<'a> {
    source: &'a str,
    lines: &'a [(Span, Gap)],
    pieces: Vec<Piece>,
    notes: Vec<&'a (u32, String)>,
    printer: &'a BlockPrinter<'a>,
}

impl Document<'_> {
    /// The first `length` bytes of the source, which are the file's own, rewritten. By default it keeps its language.
    pub fn formatted(&mut self, length: usize, language: Option<Language>) -> String {
        let (source, (draft, groups, file)) = (self.source, self.read_as_written());
        let language = language.unwrap_or(file.main_language);
        let spoken = if language == Language::ENGLISH { Languages::NONE } else { language.into() };
        let file = FileScope { languages: spoken | draft.languages, ..file };
        let mut omissions: Vec<_> = self
            .diagnostics
            .iter()
            .filter(|found| found.code == Code::Omission)
            .map(|found| found.span.start)
            .collect();
        omissions.sort_unstable();

        let mut rewritten = Vec::new();
        for ((target, section), groups) in draft.project.targets.iter().zip(&draft.sections).zip(groups) {
            let pieces = groups.iter().flat_map(|group| &group.pieces);
            let definitions =
                pieces.filter_map(|piece| if let Step::Block(block) = &piece.step { Some(block) } else { None });
            let scripts = definitions
                .filter(|block| block.opcode == Opcode::Define)
                .map(|block| Script { blocks: vec![block.clone()] });
            let mut printer =
                BlockPrinter::new(&file, &Target { scripts: scripts.collect(), ..target.clone() }, language);
            // Each of a page's pieces is drawn by itself, without the definitions in the others.
            printer.marks_calls = !self.pieces.is_empty();
            for (group, read) in section.groups.iter().zip(&groups) {
                for lines in group
                    .lines
                    .chunk_by(|_, (_, gap)| *gap < Gap::Declaration)
                    .filter(|lines| (lines[0].0.start as usize) < length)
                {
                    let span = lines[0].0.to(lines[lines.len() - 1].0);
                    let passage = Passage {
                        source,
                        lines,
                        pieces: within(&read.pieces, span, |piece| piece.span.start).to_vec(),
                        notes: within(&read.notes, span, |(at, _)| *at).iter().collect(),
                        printer: &printer,
                    };
                    let is_fragment = passage.pieces.iter().any(|piece| piece.mark != Mark::None)
                        || !within(&omissions, span, |at| *at).is_empty();
                    let is_tagged =
                        within(&self.pieces, span, |piece| piece.lines[0].start).iter().any(|piece| piece.is_tagged);
                    if !passage.pieces.is_empty() && !is_tagged {
                        rewritten.push((span, if is_fragment { passage.line_by_line() } else { passage.nested() }));
                    }
                }
            }
        }
        rewritten.sort_by_key(|(span, _)| *span);
        let (mut text, mut done) = (String::new(), 0);
        for (span, passage) in rewritten {
            // In a page, a fence may be indented or quoted.
            let before = &source[done..span.start as usize];
            let margin = before.rsplit('\n').next().unwrap_or_default();
            let lines = passage.lines().enumerate().map(|(at, line)| {
                if at == 0 { line.to_owned() } else { format!("\n{margin}{line}").trim_end_matches(' ').to_owned() }
            });
            text.extend([before.to_owned()].into_iter().chain(lines));
            done = span.end as usize;
        }
        text + &source[done..length]
    }
}

/// Those of some things, in the order of the text, that start in a span.
fn within<T>(all: &[T], span: Span, start: impl Fn(&T) -> u32) -> &[T] {
    &all[all.partition_point(|it| start(it) < span.start)..all.partition_point(|it| start(it) <= span.end)]
}

impl Passage<'_> {
    /// Whole scripts, with every `end` and a blank line between them.
    fn nested(self) -> String {
        let mut parts = Vec::new();
        for script in nesting::scripts(self.pieces, &mut Vec::new()) {
            let mut text = String::new();
            self.printer.stack(&script.blocks, script.hat().and_then(|hat| hat.custom.as_deref()), 0, &mut text);
            parts.push((script.blocks[0].span.start, text));
        }
        for (at, note) in self.notes {
            let mut text = String::new();
            comment_lines(note, "", &mut text);
            parts.push((*at, text));
        }
        parts.sort_by_key(|(at, _)| *at);
        parts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n")
    }

    /// With `+`, `-` or `...`, the lines keep their places and their indentation, and only each block is spelt anew.
    fn line_by_line(self) -> String {
        let (mut text, mut definition) = (String::new(), None::<&Custom>);
        for (at, (span, gap)) in self.lines.iter().enumerate() {
            text.extend((at > 0 && *gap == Gap::Blank).then_some('\n'));
            let written = &self.source[span.range()];
            let line = match (
                within(&self.pieces, *span, |piece| piece.span.start),
                Line::read(self.source, *span, *gap).stretch,
            ) {
                ([piece], Ok(stretch)) => {
                    let words = match &piece.step {
                        Step::Block(block) => {
                            definition = if piece.is_hat() { block.custom.as_deref() } else { definition };
                            self.printer.line(block, definition)
                        }
                        step => self.printer.closer(step).to_owned(),
                    };
                    let comment = stretch.comment.map(|comment| format!(" //{}", &self.source[comment.range()]));
                    format!(
                        "{}{words}{}",
                        &self.source[span.start as usize..stretch.items[0].span.start as usize],
                        comment.unwrap_or_default()
                    )
                }
                _ => written.to_owned(),
            };
            text.extend([line.trim_end(), "\n"]);
        }
        text
    }
}

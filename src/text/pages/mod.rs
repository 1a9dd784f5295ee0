//! Finds the scripts in a lesson's page: in its code, marked or not, or as runs of script lines
//! among paragraphs.

mod escapes;
mod html;
mod insets;
mod instructions;
mod markdown;
mod marks;
mod parts;
mod scan;
mod tags;
mod unmarked;

use std::ops::Range;
use std::path::Path;

pub use insets::{Inset, insets};
pub use instructions::{Copying, Instruction, Side};
use marks::Marking;
pub use parts::{PagePart, front_matter, parts, plain_heading, section_marker};
use scan::{Comment, Found, Passage, Wrapping};
use unmarked::Verdict;

use super::line::Gap;
use crate::model::diagnostic::{Code, Decoding, Diagnostic, Escape, Ignored, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageKind {
    Markdown,
    Html,
    /// Text with wiki or forum tags, or with no marks at all.
    Plain,
}

impl PageKind {
    /// None for a file that is not a page.
    pub fn of(path: &Path) -> Option<PageKind> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "md" | "markdown" | "mdx" | "lr" => Some(PageKind::Markdown),
            "html" | "htm" | "xhtml" => Some(PageKind::Html),
            "txt" | "wiki" | "mediawiki" | "bbcode" => Some(PageKind::Plain),
            _ => None,
        }
    }

    /// The page with the escapes and the styling in its scripts undone. Lines stay where they are.
    pub fn unescape(self, text: &str) -> Decoding {
        let mut decoding = Decoding::default();
        let mut done = 0;
        for found in scan::page(text, self) {
            let Found::Passage(passage) = found else {
                continue;
            };
            let (undo, escape): (fn(&str, &mut Decoding), Escape) = match passage.wrapping {
                Wrapping::Html => (escapes::undo_html, escapes::escape_html),
                Wrapping::JavaScript => (escapes::undo_javascript, escapes::escape_javascript),
                Wrapping::Fence | Wrapping::Verbatim => continue,
            };
            for part in passage.parts {
                decoding.keep(&text[done..part.start]);
                done = part.end;
                let start = decoding.text.len();
                undo(&text[part], &mut decoding);
                decoding.mark_escaped(start, escape);
            }
        }
        decoding.keep(&text[done..]);
        decoding
    }

    /// A page's text as it is read.
    pub fn source(self, name: String, saved: String) -> Source {
        let mut source = Source::from_saved(name, saved);
        source.read_as(self.unescape(&source.text));
        source
    }

    /// As [`PageKind::unescape`], where no place has to be found in the old text.
    pub fn decode(self, text: String) -> String {
        self.unescape(&text).text
    }
}

/// A fence, a tag or a run of script lines.
#[derive(Clone, Debug, Default)]
pub struct PagePiece {
    /// From its first line that is not blank to its last.
    pub lines: Vec<Span>,
    gaps: Vec<Gap>,
    /// Whether it stands in markup, which has escapes of its own.
    pub(super) is_inside_markup: bool,
    /// Whether the page says that it is a script. Otherwise only its lines do.
    pub(super) is_marked: bool,
    /// The lines that are struck out, which are not among `lines` unless all are.
    struck_out: Vec<Span>,
    /// A placeholder is not read. It keeps its number, so that skipping it moves no other piece.
    pub is_skipped: bool,
    /// What comments say of it, each with its place.
    pub instructions: Vec<(Instruction, Span)>,
}

impl PagePiece {
    /// None if all its lines are blank.
    fn of(text: &str, passage: &Passage) -> Option<PagePiece> {
        let mut piece = PagePiece {
            is_inside_markup: passage.wrapping != Wrapping::Fence,
            is_marked: passage.marking >= Marking::Scratch,
            ..PagePiece::default()
        };
        let mut gap = Gap::Declaration;
        let lines = passage
            .parts
            .iter()
            .flat_map(|part| text[part.clone()].lines());
        for line in lines.flat_map(|line| line.split(escapes::LINE_BREAK)) {
            if line.trim().is_empty() {
                gap = gap.max(Gap::Blank);
            } else if line.trim() == escapes::STRUCK_OUT {
                piece.struck_out.push(Span::of_slice(text, line));
            } else {
                piece.lines.push(Span::of_slice(text, line));
                piece.gaps.push(std::mem::take(&mut gap));
            }
        }
        // A script that is all struck out keeps its number, as a skipped one does.
        if piece.lines.is_empty() {
            piece.lines.clone_from(&piece.struck_out);
            piece.gaps = vec![Gap::None; piece.lines.len()];
            piece.is_skipped = true;
        }
        (!piece.lines.is_empty()).then_some(piece)
    }

    /// The same piece once `offset` bytes have been put before its page.
    pub(super) fn moved_by(mut self, offset: usize) -> PagePiece {
        let instructions = self.instructions.iter_mut().map(|(_, span)| span);
        for span in self.lines.iter_mut().chain(instructions) {
            *span = span.moved_by(offset);
        }
        self
    }

    fn take_instructions(&mut self, waiting: &mut Vec<(Instruction, Span)>) {
        self.instructions = std::mem::take(waiting);
        self.is_skipped |= has_skip(&self.instructions);
    }

    pub(super) fn spaced_lines(&self) -> impl Iterator<Item = (Span, Gap)> {
        let lines = if self.is_skipped {
            &[]
        } else {
            &self.lines[..]
        };
        lines
            .iter()
            .zip(&self.gaps)
            .map(|(span, gap)| (*span, *gap))
    }

    pub fn text(&self, page: &str) -> String {
        let line = |(span, gap): (&Span, &Gap)| {
            format!(
                "{}{}\n",
                if *gap == Gap::Blank { "\n" } else { "" },
                &page[span.range()]
            )
        };
        self.lines.iter().zip(&self.gaps).map(line).collect()
    }
}

/// In the order of the page, which has been [decoded](PageKind::decode).
pub fn pieces(text: &str, kind: PageKind) -> Vec<PagePiece> {
    Page::read(text, kind).pieces
}

fn has_skip(instructions: &[(Instruction, Span)]) -> bool {
    let is_skip = |(instruction, _): &(Instruction, Span)| *instruction == Instruction::Skip;
    instructions.iter().any(is_skip)
}

#[derive(Default)]
pub(super) struct Page {
    pub pieces: Vec<PagePiece>,
    /// What is doubtful about its markup.
    pub warnings: Vec<Diagnostic>,
    /// The first line of all that has a [standard mark](Marking::Standard), even if it is quoted or
    /// in a comment. Someone who counts pieces by searching the page's source finds these.
    pub(super) marked: Vec<Span>,
    /// Those in comments, which only count when the page is followed as a lesson.
    hidden_pieces: Vec<PagePiece>,
    copyings: Vec<Copying>,
    pub ignored: Ignored,
    /// Where its pieces, its comments and other languages' code lie, in order.
    not_prose: Vec<Range<usize>>,
    /// Those that wait for the next code, each with its comment's place.
    instructions: Vec<(Instruction, Span)>,
}

impl Page {
    pub fn read(text: &str, kind: PageKind) -> Page {
        let mut found = scan::page(text, kind);
        if kind == PageKind::Plain && !found.iter().any(Found::is_marked_passage) {
            found.retain(|found| !matches!(found, Found::Passage(_)));
            let hidden: Vec<Range<usize>> = found.iter().filter_map(Found::comment_range).collect();
            found.extend(unmarked::runs(text, &hidden));
            found.sort_by_key(Found::start);
        }
        let mut page = Page::default();
        for found in found {
            match found {
                Found::Passage(passage) => page.add_passage(text, &passage),
                Found::Comment(comment) => page.add_comment(text, &comment),
                Found::List(start_tag) => page.add_list(start_tag),
                Found::Hidden(passage) => page
                    .marked
                    .extend(PagePiece::of(text, &passage).map(|piece| piece.lines[0])),
            }
        }
        for (_, span) in std::mem::take(&mut page.instructions) {
            page.warnings.push(
                Diagnostic::warning(span, "no script follows this instruction")
                    .code(Code::Instruction),
            );
        }
        page
    }

    /// The error for a page that gives nothing to read.
    pub fn lack_of_scripts(&self) -> Option<Diagnostic> {
        let error = |message| Diagnostic::error(Span::default(), message).code(Code::NoScripts);
        if self.pieces.is_empty() {
            let hint =
                "put each script in a fence marked `scratchblocks`, or in `<pre class=\"blocks\">`";
            return Some(error("it has no scripts").hint(hint));
        }
        self.pieces
            .iter()
            .all(|piece| piece.is_skipped)
            .then(|| error("it has no scripts but skipped ones"))
    }

    fn add_list(&mut self, start_tag: Range<usize>) {
        if has_skip(&std::mem::take(&mut self.instructions)) {
            return;
        }
        let span = Span::new(start_tag.start, start_tag.end);
        let message = "this is marked as a script but holds a list, so it is left out";
        let hint = "write the script as lines of text, or put `<!-- greenflag: skip -->` before it";
        let warning = Diagnostic::warning(span, message).hint(hint);
        self.warnings.push(warning.code(Code::Markup));
    }

    fn add_passage(&mut self, text: &str, passage: &Passage) {
        let Some(mut piece) = PagePiece::of(text, passage) else {
            return;
        };
        piece.take_instructions(&mut self.instructions);
        let verdict = match passage.marking {
            Marking::Standard | Marking::Scratch => Verdict::Script,
            Marking::None => unmarked::judge(text, &piece.lines),
            Marking::OtherLanguage => Verdict::Other,
        };
        if passage.marking == Marking::Standard {
            self.marked.push(piece.lines[0]);
        }
        if matches!(verdict, Verdict::Script) || passage.marking == Marking::OtherLanguage {
            self.not_prose.push(passage.whole.clone());
        }
        match verdict {
            Verdict::Script => {
                for line in &piece.struck_out {
                    let note = Diagnostic::reading(*line, "this is struck out, so it does not run");
                    self.warnings.push(note);
                }
                self.pieces.push(piece);
            }
            Verdict::Doubtful(line) if !piece.is_skipped => {
                let message = "this looks like a block, but too little of its code reads as blocks, so it is left out";
                let hint =
                    "mark the code as `scratchblocks`, or put `<!-- greenflag: skip -->` before it";
                self.warnings.push(
                    Diagnostic::warning(line, message)
                        .hint(hint)
                        .code(Code::Markup),
                );
            }
            Verdict::Doubtful(_) | Verdict::Other => {}
        }
    }

    fn add_comment(&mut self, text: &str, comment: &Comment) {
        self.not_prose.push(comment.whole.clone());
        let Some(said) = instructions::read(text, &text[comment.words.clone()]) else {
            return;
        };
        self.copyings.extend(said.copyings);
        self.ignored.add(&said.ignored);
        self.warnings.extend(said.warnings);
        let Some(script) = said.hidden_script else {
            return self.instructions.extend(said.instructions);
        };
        let code = Span::of_slice(text, script).range();
        let whole = comment.whole.clone();
        let passage = Passage::new(whole, code, Marking::Standard, Wrapping::Verbatim);
        if let Some(mut piece) = PagePiece::of(text, &passage) {
            // Nobody hides blocks from readers as a hint.
            let mut instructions = said.instructions;
            instructions.push((Instruction::Follow, piece.lines[0]));
            piece.take_instructions(&mut instructions);
            self.hidden_pieces.push(piece);
        }
    }
}

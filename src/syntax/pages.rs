//! Finds the scripts in a lesson's page: its fences, its tags, or its runs of script lines among paragraphs.

use std::ops::Range;
use std::path::Path;

use pest::Parser as _;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::declaration::{Declaration, Keyword, Phrase};
use super::line::{Gap, Line};
use super::outline::Entry;
use super::scope::{FileScope, Scope, TargetScope};
use super::statements::{self, Reading};
use super::{Files, scripts_as_written, too_large};
use crate::diagnostic::{Code, Diagnostic, Source, Span, counted, excerpt};
use crate::limits;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/page.pest"]
struct Grammar;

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

    /// The page with its characters spelt out. Lines stay where they are; the parser itself reads `&lt;` and `&gt;`.
    pub fn decode(self, text: String) -> String {
        let decoded = |part: &str| {
            let whole = format!("&{part}");
            let is_kept = ["lt;", "gt;", "#10;", "#xA;"].iter().any(|kept| part.starts_with(kept));
            if is_kept {
                whole
            } else {
                html_escape::decode_html_entities(&whole).replace('<', "&lt;").replace('>', "&gt;")
            }
        };
        let entity = |part: &str| match part.find(';').filter(|end| *end < 12) {
            Some(end) => decoded(&part[..=end]) + &part[end + 1..],
            None => format!("&{part}"),
        };
        match text.split_once('&') {
            Some((before, rest)) if self == PageKind::Html => {
                before.to_owned() + &rest.split('&').map(entity).collect::<String>()
            }
            _ => text,
        }
    }
}

/// A fence, a tag or a run of script lines.
#[derive(Clone, Debug, Default)]
pub struct PagePiece {
    /// From its first line that is not blank to its last.
    pub lines: Vec<Span>,
    gaps: Vec<Gap>,
    /// Whether it stands in markup, which has escapes of its own.
    pub(super) is_tagged: bool,
}

impl PagePiece {
    fn of(text: &str, ranges: impl IntoIterator<Item = Range<usize>>) -> PagePiece {
        let (mut piece, mut gap) = (PagePiece::default(), Gap::Declaration);
        for line in ranges.into_iter().flat_map(|range| text[range].lines()) {
            if line.trim().is_empty() {
                gap = gap.max(Gap::Blank);
            } else {
                let start = line.as_ptr().addr() - text.as_ptr().addr();
                piece.lines.push(Span::new(start, start + line.len()));
                piece.gaps.push(std::mem::take(&mut gap));
            }
        }
        piece
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.lines.iter().zip(&self.gaps).map(|(span, gap)| Entry::Line(*span, *gap))
    }

    pub fn text(&self, page: &str) -> String {
        let line = |(span, gap): (&Span, &Gap)| {
            format!("{}{}\n", if *gap == Gap::Blank { "\n" } else { "" }, &page[span.range()])
        };
        self.lines.iter().zip(&self.gaps).map(line).collect()
    }
}

/// In the order of the page.
pub fn pieces(text: &str, kind: PageKind) -> Vec<PagePiece> {
    let mut pieces = if text.contains("blocks") { tagged(text) } else { Vec::new() };
    match kind {
        PageKind::Markdown => pieces.extend(fenced(text)),
        PageKind::Plain if pieces.is_empty() => {
            pieces = Some(fenced(text)).filter(|found| !found.is_empty()).unwrap_or_else(|| unmarked(text))
        }
        _ => {}
    }
    pieces.retain(|piece| !piece.lines.is_empty());
    pieces.sort_by_key(|piece| piece.lines[0]);
    // A tag that is quoted inside a fence is no piece.
    pieces.dedup_by(|later, first| first.lines.last().is_some_and(|last| later.lines[0].start < last.end));
    pieces
}

fn tagged(text: &str) -> Vec<PagePiece> {
    let found = Grammar::parse(Rule::page, text).into_iter().flatten().flat_map(|page| page.into_inner());
    let ranges =
        found.filter(|piece| piece.as_rule() != Rule::EOI).map(|piece| piece.as_span().start()..piece.as_span().end());
    ranges.map(|range| PagePiece { is_tagged: true, ..PagePiece::of(text, Some(range)) }).collect()
}

fn fenced(text: &str) -> Vec<PagePiece> {
    const LANGUAGES: [&str; 5] = ["blocks", "blocks2", "blocks3", "scratch", "scratchblocks"];
    let is_blocks = |info: &str| {
        info.split([' ', '{', '}', '.', ':', ','])
            .find(|word| !word.is_empty())
            .is_some_and(|word| LANGUAGES.contains(&word.to_lowercase().as_str()))
    };
    let (mut pieces, mut ranges) = (Vec::new(), None::<Vec<Range<usize>>>);
    // The parser takes a closing fence with a tab after it for code.
    for (event, range) in pulldown_cmark::Parser::new(&text.replace("```\t", "``` ")).into_offset_iter() {
        match (event, &mut ranges) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) if is_blocks(&info) => {
                ranges = Some(Vec::new())
            }
            (Event::Text(_), Some(ranges)) => ranges.push(range),
            (Event::End(TagEnd::CodeBlock), ranges) => {
                pieces.extend(ranges.take().map(|ranges| PagePiece::of(text, ranges)))
            }
            // Lessons' own renderers see a fence straight after a tag, or indented without a list, where CommonMark does not.
            (Event::Start(Tag::HtmlBlock | Tag::CodeBlock(CodeBlockKind::Indented)), _) => {
                let parts = text[range].split("```").skip(1).step_by(2).filter_map(|part| part.split_once('\n'));
                for (_, code) in parts.filter(|(info, _)| is_blocks(info)) {
                    let start = code.as_ptr().addr() - text.as_ptr().addr();
                    pieces.push(PagePiece::of(text, Some(start..start + code.len())));
                }
            }
            _ => {}
        }
    }
    pieces
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Blank,
    Blocks,
    /// It reads as no block, but is not written like a sentence either.
    Doubtful,
    Prose,
}

fn look(text: &str, line: &str) -> Look {
    let (code, start) = (line.split("//").next().unwrap_or(line).trim(), line.as_ptr().addr() - text.as_ptr().addr());
    let is_sentence = code.ends_with(['.', ':', '!', '。', '：', '！']) && code.contains(char::is_alphabetic);
    if line.trim().is_empty() {
        return Look::Blank;
    } else if is_sentence {
        return Look::Prose;
    }
    let (file, target) = (FileScope::default(), TargetScope::default());
    let scope = Scope { source: text, file: &file, target: &target, definition: None };
    let read = Line::read(text, Span::new(start, start + line.len()), Gap::None).stretch;
    let statements = read.map(|stretch| statements::of_line(&stretch, scope, &mut Vec::new())).unwrap_or_default();
    let is_block = |reading: &Reading| match reading {
        Reading::Loose => code.starts_with('<'),
        Reading::Definition(..) => code.starts_with(|first: char| !first.is_uppercase()) || code.contains('('),
        _ => !matches!(reading, Reading::Unknown),
    };
    match code.split_whitespace().count() {
        _ if !statements.is_empty() && statements.iter().all(|statement| is_block(&statement.reading)) => Look::Blocks,
        0..=14 => Look::Doubtful,
        _ => Look::Prose,
    }
}

/// Runs of lines that read as blocks. A doubtful line next to them belongs to the script, where it is then an error.
fn unmarked(text: &str) -> Vec<PagePiece> {
    let lines: Vec<&str> = text.lines().collect();
    let mut looks: Vec<Look> = lines.iter().map(|line| look(text, line)).collect();
    for at in 0..lines.len() {
        let before = at.checked_sub(1).map_or(Look::Blank, |at| looks[at]);
        let after = looks[at..].iter().take(4).copied().find(|look| *look != Look::Doubtful).unwrap_or(Look::Blank);
        let is_blocklike = lines[at].contains(['(', '[', '<'])
            || !lines[at].starts_with(|first: char| first.is_uppercase() || !first.is_ascii());
        let belongs = matches!((before, after), (Look::Blocks, Look::Blocks))
            && (is_blocklike || lines[at].split_whitespace().count() < 6)
            || is_blocklike && matches!((before, after), (Look::Blocks, Look::Blank) | (Look::Blank, Look::Blocks));
        if looks[at] == Look::Doubtful {
            looks[at] = if belongs { Look::Blocks } else { Look::Prose };
        }
    }
    let ranged =
        lines.iter().zip(looks).map(|(line, look)| (line.as_ptr().addr() - text.as_ptr().addr(), line.len(), look));
    let ranged: Vec<_> = ranged.collect();
    let runs = ranged
        .split(|(.., look)| *look == Look::Prose)
        .filter_map(|run| Some(run.first()?.0..run.last().map(|(start, len, _)| start + len)?));
    // A heading such as `Show` is no script.
    runs.filter(|run| text[run.clone()].trim().contains(|letter: char| !letter.is_alphabetic()))
        .map(|run| PagePiece::of(text, Some(run)))
        .collect()
}

/// Puts after each `@script file=` the lines of the piece that it picks.
pub(super) fn include(
    entries: Vec<Entry>,
    source: &mut Source,
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let (mut all, mut pages) = (Vec::with_capacity(entries.len()), rustc_hash::FxHashMap::default());
    for entry in entries {
        let mut picked = |declaration: &Declaration| {
            let Some(path) = declaration.get("file", Phrase::copy)? else {
                return declaration.allow(&["idle", "replace", "file"]).map(|()| Vec::new());
            };
            if !pages.contains_key(&path.text) {
                let kind = PageKind::of(Path::new(&path.text)).unwrap_or(PageKind::Plain);
                let error = |why: String| Diagnostic::error(path.span, why).code(Code::File);
                let text = files.text(&path.text).map_err(error)?;
                if let Some(why) = too_large(&text, Some(kind)) {
                    return Err(error(format!("cannot read {}: {why}", excerpt(&path.text))));
                }
                let text = kind.decode(text);
                let name = Path::new(&source.name).with_file_name(&path.text).display().to_string();
                pages.insert(path.text.clone(), (source.include(name, &text) as u32, pieces(&text, kind), text));
            }
            let (start, pieces, text) = &pages[&path.text];
            let mut piece = pick(declaration, pieces, text)?.clone();
            piece.lines.iter_mut().for_each(|line| *line = Span { start: line.start + start, end: line.end + start });
            Ok(piece.entries().collect())
        };
        let lines =
            entry.declares(Keyword::Script).map(&mut picked).transpose().map_err(|error| diagnostics.push(error));
        let lines: Vec<Entry> = lines.ok().flatten().unwrap_or_default();
        let is_past_a_limit = all.len() + lines.len() > limits::LINES || source.text.len() > limits::TEXT_BYTES;
        if let Some(declaration) = entry.declares(Keyword::Script).filter(|_| is_past_a_limit) {
            let most = format!("{} lines or {} MB of text", limits::LINES, limits::TEXT_BYTES >> 20);
            let message = format!("with its pages the project has more than {most}, which are the limits");
            diagnostics.push(Diagnostic::error(declaration.span, message));
            break;
        }
        all.push(entry);
        all.extend(lines);
    }
    all
}

fn pick<'a>(declaration: &Declaration, pieces: &'a [PagePiece], page: &str) -> Result<&'a PagePiece, Diagnostic> {
    let error = |message: String| {
        Diagnostic::error(declaration.span, message)
            .hint("`greenflag check PAGE` lists a page's pieces")
            .code(Code::File)
    };
    let has = format!("the page has {}", counted(pieces.len(), "piece"));
    let numbers: Vec<usize> =
        match (declaration.get("number", Phrase::count)?, declaration.get("containing", Phrase::copy)?) {
            (Some(number), None) => {
                return pieces
                    .get((number as usize).wrapping_sub(1))
                    .ok_or_else(|| error(format!("{has}, counted from 1")));
            }
            (None, None) if pieces.len() == 1 => vec![1],
            (None, Some(block)) => {
                let wanted = scripts_as_written(&block.text).first().map(|script| script.blocks[0].first_line());
                let has_it = |piece: &PagePiece| {
                    let mut found = false;
                    for block in scripts_as_written(&piece.text(page)).iter().flat_map(|script| &script.blocks) {
                        block.visit(&mut |inner| {
                            found |= wanted.as_ref().is_some_and(|wanted| wanted.has_first_line_of(inner))
                        });
                    }
                    found
                };
                let numbers: Vec<_> =
                    (1..).zip(pieces).filter(|(_, piece)| has_it(piece)).map(|(number, _)| number).collect();
                if numbers.is_empty() {
                    return Err(error(format!("no piece of the page has `{}`", excerpt(&block.text))));
                }
                numbers
            }
            _ => return Err(error(format!("{has}; pick one with either `number=` or `containing=`"))),
        };
    match numbers[..] {
        [number] => Ok(&pieces[number - 1]),
        _ => Err(error(format!(
            "several pieces have that block: {}",
            numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
        ))),
    }
}

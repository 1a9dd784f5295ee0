//! A page as its reader meets it: headings, paragraphs, pictures and sections, among its pieces.

use std::ops::Range;

use html5gum::{StartTag, Token, Tokenizer};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::instructions::Copying;
use super::{Page, PageKind, PagePiece};
use crate::model::diagnostic::{Diagnostic, Ignored, Span};

#[derive(Clone, Debug)]
pub enum PagePart {
    /// A page's title in its front matter has level 0.
    Heading {
        level: u8,
        text: String,
    },
    /// Without markup, but that code stands between backticks and bold text between stars.
    Paragraph {
        text: String,
        span: Span,
    },
    Picture {
        address: String,
        text: String,
    },
    /// The start of a section that a site's own markup names, as in `--- hint ---`.
    Begin(String),
    End(String),
    Piece(PagePiece),
    Copying(Copying),
}

/// The parts of the page that lies in a range of the source, what is doubtful about its markup,
/// and the codes that it turns off. Spans count from the source's start.
pub fn parts(
    source: &str,
    range: Range<usize>,
    kind: PageKind,
) -> (Vec<PagePart>, Vec<Diagnostic>, Ignored) {
    let text = &source[range.clone()];
    let mut page = Page::read(text, kind);
    page.leave_quotations_to_the_prose(text);
    let pieces = page.pieces.into_iter().chain(page.hidden_pieces);
    let mut code: Vec<(usize, PagePart)> = pieces
        .map(|piece| (piece.lines[0], PagePart::Piece(piece.moved_by(range.start))))
        .chain(page.copyings.into_iter().map(|copying| {
            let span = copying.span.moved_by(range.start);
            (copying.span, PagePart::Copying(Copying { span, ..copying }))
        }))
        .map(|(span, part)| (span.range().start, part))
        .collect();
    code.sort_by_key(|(start, _)| *start);

    let mut reader = Reader {
        source,
        ..Reader::default()
    };
    let mut code = code.into_iter().peekable();
    let mut done = reader.front_matter(text);
    for hidden in page.not_prose {
        reader.prose(&text[done.min(hidden.start)..hidden.start], kind);
        done = done.max(hidden.end);
        while let Some((_, part)) = code.next_if(|(start, _)| *start < done) {
            reader.parts.push(part);
        }
    }
    reader.prose(&text[done..], kind);

    let moved = |warning: Diagnostic| Diagnostic {
        span: warning.span.moved_by(range.start),
        ..warning
    };
    let warnings = page.warnings.into_iter().map(moved).collect();
    (reader.parts, warnings, page.ignored)
}

impl Page {
    /// A block in the middle of a sentence is only spoken of, unless the page has no other kind.
    fn leave_quotations_to_the_prose(&mut self, text: &str) {
        let markup_of = |piece: &PagePiece| {
            let start = piece.lines[0].range().start;
            self.not_prose.partition_point(|markup| markup.end <= start)
        };
        let is_quotation = |piece: &PagePiece| {
            let markup = &self.not_prose[markup_of(piece)];
            is_in_a_sentence(text, markup)
                && piece.lines.len() == 1
                && piece.instructions.is_empty()
        };
        let (quotations, others): (Vec<_>, Vec<_>) =
            self.pieces.iter().partition(|it| is_quotation(it));
        if others.is_empty() {
            return;
        }
        let quoted: Vec<usize> = quotations.into_iter().map(markup_of).collect();
        self.pieces = others.into_iter().cloned().collect();
        let all = std::mem::take(&mut self.not_prose).into_iter().enumerate();
        let kept = all.filter(|(at, _)| quoted.binary_search(at).is_err());
        self.not_prose = kept.map(|(_, markup)| markup).collect();
    }
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    parts: Vec<PagePart>,
    /// The text of the paragraph or the heading so far, and where it starts.
    text: String,
    span: Span,
    /// The names of those that are open, the outermost first.
    containers: Vec<String>,
    /// How many elements it is inside whose text is not the lesson's.
    furniture: usize,
}

/// The elements around a lesson.
const FURNITURE: [&str; 5] = ["title", "script", "style", "nav", "footer"];

/// The elements that do not end a paragraph.
const INLINE: [&str; 9] = ["a", "span", "em", "i", "u", "kbd", "small", "font", "mark"];

impl Reader<'_> {
    /// Takes the title, and says where the rest of the page starts.
    fn front_matter(&mut self, page: &str) -> usize {
        let (title, rest) = front_matter(page);
        self.text = title.unwrap_or_default().to_owned();
        self.end_heading(0);
        page.len() - rest.len()
    }

    fn prose(&mut self, text: &str, kind: PageKind) {
        self.span = Span::of_slice(self.source, text);
        match kind {
            PageKind::Markdown => self.markdown_lines(text),
            PageKind::Html => self.html(text),
            PageKind::Plain => text.lines().for_each(|line| self.plain_line(line.trim())),
        }
        self.end_paragraph();
    }

    fn plain_line(&mut self, line: &str) {
        self.span = Span::of_slice(self.source, line);
        self.text = line.trim_matches(HEADING_SIGNS).to_owned();
        if plain_heading(line).is_some() {
            self.end_heading(1);
        } else {
            self.end_paragraph();
        }
    }

    /// The text between two pieces may start in the middle of a list, so indentation tells nothing,
    /// and each run of lines is read without it.
    fn markdown_lines(&mut self, text: &str) {
        let mut run = String::new();
        for line in text.lines().map(str::trim) {
            let marker = section_marker(line).or_else(|| self.container_marker(line));
            if line.is_empty() || marker.is_some() {
                self.markdown(&std::mem::take(&mut run));
                self.parts.extend(marker);
                // A container's title says what is in it.
                self.text.extend(line.split('"').nth(1));
                self.end_paragraph();
                continue;
            }
            if run.is_empty() {
                self.span = Span::of_slice(self.source, line);
            }
            // Under a line of text, a rule would make a heading of it.
            let is_rule = line == "---" && (run.is_empty() || run.contains("title:"));
            if !is_rule {
                run.extend([line, "\n"]);
            }
        }
        self.markdown(&run);
    }

    /// `:::tab{title="Keys"}` and the `:::` that ends it.
    fn container_marker(&mut self, line: &str) -> Option<PagePart> {
        let rest = line.strip_prefix(":::")?.trim_start_matches([':', ' ']);
        let name = rest.split(|letter: char| !letter.is_alphabetic()).next()?;
        if name.is_empty() {
            return self.containers.pop().map(PagePart::End);
        }
        self.containers.push(name.to_lowercase());
        Some(PagePart::Begin(name.to_lowercase()))
    }

    fn markdown(&mut self, run: &str) {
        let mut html_block = String::new();
        let mut picture = None;
        for event in Parser::new(run) {
            match event {
                Event::Text(text) => self.text.push_str(&text),
                Event::Code(code) => self.text.extend(["`", &code, "`"]),
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => self.text.push('*'),
                Event::SoftBreak | Event::HardBreak => self.text.push(' '),
                Event::InlineHtml(tag) => self.html(&tag),
                Event::Html(line) => html_block.push_str(&line),
                Event::End(TagEnd::HtmlBlock) => self.html(&std::mem::take(&mut html_block)),
                Event::Start(Tag::Image { dest_url, .. }) => {
                    self.end_paragraph();
                    picture = Some(dest_url.into_string());
                }
                Event::End(TagEnd::Image) => self.parts.push(PagePart::Picture {
                    address: picture.take().unwrap_or_default(),
                    text: std::mem::take(&mut self.text),
                }),
                Event::End(TagEnd::Heading(level)) => self.end_heading(level as u8),
                Event::Start(Tag::Heading { .. } | Tag::Item) | Event::End(TagEnd::Paragraph) => {
                    self.end_paragraph();
                }
                _ => {}
            }
        }
        self.end_paragraph();
    }

    fn html(&mut self, markup: &str) {
        let as_text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        for Ok(token) in Tokenizer::new(markup) {
            match token {
                Token::String(text) if self.furniture == 0 => self.text += &as_text(&text),
                Token::StartTag(tag) => self.start_tag(&as_text(&tag.name), &tag),
                Token::EndTag(tag) => self.end_tag(&as_text(&tag.name)),
                _ => {}
            }
        }
    }

    fn start_tag(&mut self, name: &str, tag: &StartTag<()>) {
        self.furniture += usize::from(FURNITURE.contains(&name));
        self.any_tag(name);
        if name == "img" {
            let attribute = |name: &str| match tag.attributes.get(name.as_bytes()) {
                Some(value) => String::from_utf8_lossy(value).into_owned(),
                None => String::new(),
            };
            self.parts.push(PagePart::Picture {
                address: attribute("src"),
                text: attribute("alt"),
            });
        }
    }

    fn end_tag(&mut self, name: &str) {
        self.furniture = self
            .furniture
            .saturating_sub(FURNITURE.contains(&name).into());
        match name.strip_prefix('h').and_then(|level| level.parse().ok()) {
            Some(level) => self.end_heading(level),
            None => self.any_tag(name),
        }
    }

    /// What a start tag and an end tag both do.
    fn any_tag(&mut self, name: &str) {
        match name {
            "code" | "scratch" | "sb" => self.text.push('`'),
            "b" | "strong" => self.text.push('*'),
            _ if INLINE.contains(&name) => {}
            _ => self.end_paragraph(),
        }
    }

    fn take_text(&mut self) -> Option<String> {
        let text = std::mem::take(&mut self.text);
        let words: Vec<&str> = text.split_whitespace().collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    fn end_paragraph(&mut self) {
        if let Some(text) = self.take_text() {
            let span = self.span;
            self.parts.push(PagePart::Paragraph { text, span });
        }
    }

    fn end_heading(&mut self, level: u8) {
        if let Some(text) = self.take_text() {
            self.parts.push(PagePart::Heading { level, text });
        }
    }
}

/// Whether words stand beside some markup, on its line.
pub(super) fn is_in_a_sentence(text: &str, markup: &Range<usize>) -> bool {
    let before = text[..markup.start].rsplit(['\n', '>']).next();
    let after = text[markup.end..].split(['\n', '<']).next();
    let has_words = |text: &str| text.contains(char::is_alphabetic);
    before.into_iter().chain(after).any(has_words)
}

/// The title among the fields that a text starts with, if it has any, and the text after them.
pub fn front_matter(text: &str) -> (Option<&str>, &str) {
    let fields_and_rest = ["---", "+++"].into_iter().find_map(|rule| {
        let inside = text.strip_prefix(rule)?.strip_prefix('\n')?;
        inside.split_once(&format!("\n{rule}\n"))
    });
    let Some((fields, rest)) = fields_and_rest else {
        return (None, text);
    };
    let field = |name: &str| fields.lines().find_map(|line| line.strip_prefix(name));
    let title = field("title").or_else(|| field("name:"));
    let title = title.map(|it| it.trim_matches([':', '=', ' ', '"', '\'']));
    (title, rest)
}

const HEADING_SIGNS: [char; 3] = ['=', '#', ' '];

/// In a page without markup, a short line that is no sentence and no list's item is a heading.
pub fn plain_heading(line: &str) -> Option<&str> {
    const MOST_LETTERS: usize = 60;
    let words = line.trim_matches(HEADING_SIGNS);
    let is_heading = words.starts_with(char::is_alphabetic)
        && !words.ends_with(['.', ':', ',', ';', '!', '。', '：', '！'])
        && words.chars().count() <= MOST_LETTERS;
    is_heading.then_some(words)
}

/// `--- hint ---` and `--- /hint ---`.
pub fn section_marker(line: &str) -> Option<PagePart> {
    let name = line.strip_prefix("---")?.strip_suffix("---")?.trim();
    let (part, name): (fn(String) -> PagePart, _) = match name.strip_prefix('/') {
        Some(name) => (PagePart::End, name),
        None => (PagePart::Begin, name),
    };
    name.starts_with(char::is_alphabetic)
        .then(|| part(name.to_lowercase()))
}

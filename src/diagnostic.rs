//! Mistakes in a project, with their place and a hint, and how they are shown.

use std::fmt::Write;
use std::ops::Range;
use std::sync::OnceLock;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// Bytes of a source text. Blocks from an `.sb3` have the empty default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// How something loosely written was understood.
    Reading,
    /// The project runs, though perhaps not as its author meant.
    Warning,
    Error,
}

impl Severity {
    pub fn word(self) -> &'static str {
        ["note", "warning", "error"][self as usize]
    }
}

macro_rules! codes {
    ($($name:ident $word:literal),*) => {
        /// The kind of a finding. `docs/checking.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($name),* }

        impl Code {
            pub const WORDS: &[&str] = &[$($word),*];
        }
    };
}

codes! {
    Syntax "syntax", UnknownBlock "unknown-block", Edit "edit", File "file", Reading "reading", NearMatch "near-match",
    LooseBlocks "loose-blocks", Omission "omission", Offline "offline", MissingName "missing-name",
    UnsentMessage "unsent-message", UnheardMessage "unheard-message", UnsetVariable "unset-variable",
    TwoSpellings "two-spellings", AbsentColor "absent-color", SwappedColors "swapped-colors", NeverRuns "never-runs"
}

impl Code {
    pub fn word(self) -> &'static str {
        Code::WORDS[self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, code: Code::Syntax, span, message: message.into(), hint: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    pub fn reading(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Reading, code: Code::Reading, ..Diagnostic::error(span, message) }
    }

    /// Puts findings in the order of the text, each once.
    pub fn tidy(all: &mut Vec<Diagnostic>) {
        all.sort_by(|a, b| (a.span.start, b.severity, &a.message).cmp(&(b.span.start, a.severity, &b.message)));
        all.dedup();
    }

    pub fn code(self, code: Code) -> Diagnostic {
        Diagnostic { code, ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    /// Hints at the nearest of `names`, if one is near.
    pub fn suggest<'a>(self, written: &str, names: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        match nearest(written, names) {
            Some(name) => self.hint(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The name that `written` is most likely a slip for.
pub fn nearest<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.to_lowercase();
    let length = written.chars().count();
    let allowed = (length + 1) / 3;
    let within_reach =
        names.into_iter().filter(|name| name.chars().count().abs_diff(length) <= allowed && length <= 200);
    let distances = within_reach.map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name));
    distances.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, name)| name)
}

/// Whether it ends as a sentence does, and so is hardly a name. A question mark also ends the names of flags.
pub fn is_sentence(text: &str) -> bool {
    text.ends_with(['!', '.', '！', '。']) || text.ends_with(['?', '？', '؟']) && text.split(' ').count() > 2
}

/// The start of a piece of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}

/// `1 frame`, `2 frames`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A user's text with its control characters spelt out, so that a terminal shows it and obeys none of it.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() && letter != '\t' {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// A file's name and text. An `.sb3` has the text that it would be converted to, or none.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    /// The file's own, and after it that of each page which it takes scripts from.
    pub text: String,
    /// Where each of those pages starts, and its name.
    pages: Vec<(usize, String)>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A place as an editor shows it, counted from 1.
pub struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    /// The whole line, and the bytes before the place in it.
    text: &'a str,
    offset: usize,
}

impl Position<'_> {
    pub fn column(&self) -> usize {
        self.text[..self.offset].chars().count() + 1
    }
}

impl Source {
    /// A file can hold a million mistakes; nobody reads past these.
    const MOST_SHOWN: usize = 100;

    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { name: name.into(), text: text.into(), ..Source::default() }
    }

    /// Adds a page's text, and says where it starts.
    pub fn include(&mut self, name: String, text: &str) -> usize {
        self.text.push('\n');
        self.pages.push((self.text.len(), name));
        self.text.push_str(text);
        self.line_starts.take();
        self.text.len() - text.len()
    }

    /// The text of the file itself.
    pub fn own_text(&self) -> &str {
        self.pages.first().map_or(&self.text, |(start, _)| &self.text[..start - 1])
    }

    pub fn position(&self, span: Span) -> Position<'_> {
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let (at, row) =
            ((span.start as usize).min(self.text.len()), |at: usize| starts.partition_point(|start| *start <= at) - 1);
        let (first, file) =
            self.pages.iter().rfind(|(start, _)| *start <= at).map_or((0, &self.name), |(start, name)| (*start, name));
        let (start, end) = (starts[row(at)], starts.get(row(at) + 1).map_or(self.text.len(), |next| next - 1));
        Position { file, line: row(at) - row(first) + 1, text: &self.text[start..end], offset: at - start }
    }

    pub fn line(&self, span: Span) -> usize {
        self.position(span).line
    }

    /// `line 27: set [velocity v] to [0]`.
    pub fn describe(&self, span: Span) -> String {
        format!("line {}: {}", self.line(span), self.quote(span))
    }

    /// What stands at a span, short enough to quote and safe to print.
    pub fn quote(&self, span: Span) -> String {
        let text = self.text.get(span.range()).unwrap_or_default();
        printable(&text.char_indices().nth(120).map_or(text.to_owned(), |(cut, _)| format!("{}...", &text[..cut])))
    }

    /// The diagnostics with their lines and carets, styled for a terminal.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let mut shown = String::new();
        for diagnostic in diagnostics.iter().take(Self::MOST_SHOWN) {
            let level = [Level::NOTE, Level::WARNING, Level::ERROR][diagnostic.severity as usize].clone();
            let (message, position) = (printable(&diagnostic.message), self.position(diagnostic.span));
            let name = printable(position.file);
            let mut group = if diagnostic.span == Span::default() {
                Group::with_title(level.primary_title(format!("{name}: {message}")))
            } else {
                let end = (position.offset + diagnostic.span.range().len()).min(position.text.len());
                let snippet = Snippet::source(position.text).line_start(position.line);
                level
                    .primary_title(message)
                    .element(snippet.path(&name).annotation(AnnotationKind::Primary.span(position.offset..end)))
            };
            if let Some(hint) = &diagnostic.hint {
                group = group.element(Level::HELP.with_name("hint").message(printable(hint)));
            }
            shown += &Renderer::styled().render(&[group]);
            shown += "\n\n";
        }
        if let Some(more @ 1..) = diagnostics.len().checked_sub(Self::MOST_SHOWN) {
            let _ = writeln!(shown, "and {more} more\n");
        }
        shown
    }
}

//! A file's text, the places in it, and how findings are shown against it.

use std::fmt::Write;
use std::sync::OnceLock;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::wording::{printable, shortened};
use super::{Diagnostic, Span};

/// A file's name and text. An `.sb3` has the text that it would be converted to, or none.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    /// The file's own, and after it that of each page which it takes scripts from.
    pub text: String,
    /// Where each of those pages starts, and its name.
    pages: Vec<(usize, String)>,
    /// A page as its author wrote it, if `text` has had escapes undone.
    escaped: Option<String>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A place as an editor shows it, counted from 1.
pub struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    /// The whole line, and the bytes before the place in it.
    pub text: &'a str,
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
        Source {
            name: name.into(),
            text: text.into(),
            ..Source::default()
        }
    }

    /// Adds a page's text, and says where it starts.
    pub fn include(&mut self, name: String, text: &str) -> usize {
        self.text.push('\n');
        self.pages.push((self.text.len(), name));
        self.text.push_str(text);
        self.line_starts.take();
        self.text.len() - text.len()
    }

    /// Takes a page's `decoded` text as the one to read. It has the same lines.
    pub fn read_as(&mut self, decoded: String) {
        if decoded != self.text {
            self.escaped = Some(std::mem::replace(&mut self.text, decoded));
            self.line_starts.take();
        }
    }

    /// The text of the file itself, as it is written.
    pub fn own_text(&self) -> &str {
        if let Some(escaped) = &self.escaped {
            return escaped;
        }
        self.pages
            .first()
            .map_or(&self.text, |(start, _)| &self.text[..start - 1])
    }

    pub fn position(&self, span: Span) -> Position<'_> {
        let starts = self.line_starts.get_or_init(|| {
            [0].into_iter()
                .chain(self.text.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        });
        let (at, row) = ((span.start as usize).min(self.text.len()), |at: usize| {
            starts.partition_point(|start| *start <= at) - 1
        });
        let (first, file) = self
            .pages
            .iter()
            .rfind(|(start, _)| *start <= at)
            .map_or((0, &self.name), |(start, name)| (*start, name));
        let (start, end) = (
            starts[row(at)],
            starts
                .get(row(at) + 1)
                .map_or(self.text.len(), |next| next - 1),
        );
        Position {
            file,
            line: row(at) - row(first) + 1,
            text: &self.text[start..end],
            offset: at - start,
        }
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
        printable(&shortened(text, 120))
    }

    /// `game.sb-text:8:5: warning: ...`, with its hint. One with no place has only the file's name.
    pub fn one_line(&self, diagnostic: &Diagnostic) -> String {
        let position = self.position(diagnostic.span);
        let mut line = position.file.to_owned();
        if diagnostic.span != Span::default() {
            let _ = write!(line, ":{}:{}", position.line, position.column());
        }
        let _ = write!(
            line,
            ": {}: {}",
            diagnostic.severity.word(),
            diagnostic.message
        );
        if let Some(hint) = &diagnostic.hint {
            let _ = write!(line, " (hint: {hint})");
        }
        printable(&line)
    }

    /// The diagnostics with their lines and carets, styled for a terminal.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let mut shown = String::new();
        for diagnostic in diagnostics.iter().take(Self::MOST_SHOWN) {
            let level =
                [Level::NOTE, Level::WARNING, Level::ERROR][diagnostic.severity as usize].clone();
            let (message, position) = (
                printable(&diagnostic.message),
                self.position(diagnostic.span),
            );
            let name = printable(position.file);
            let mut group = if diagnostic.span == Span::default() {
                Group::with_title(level.primary_title(format!("{name}: {message}")))
            } else {
                let end =
                    (position.offset + diagnostic.span.range().len()).min(position.text.len());
                let snippet = Snippet::source(position.text).line_start(position.line);
                level.primary_title(message).element(
                    snippet
                        .path(&name)
                        .annotation(AnnotationKind::Primary.span(position.offset..end)),
                )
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

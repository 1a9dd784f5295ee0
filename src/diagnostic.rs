//! Mistakes in a project, with their place and a hint, and how they are shown.

use std::fmt::Write;
use std::ops::Range;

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
    /// The project runs, though perhaps not as its author meant.
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, span, message: message.into(), hint: None }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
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

/// The start of a piece of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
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

/// A file's name and text. The text of an `.sb3` is empty.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// A file can hold a million mistakes; nobody reads past these.
    const MOST_SHOWN: usize = 100;

    /// The line of a span, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        self.text.as_bytes()[..span.start as usize].iter().filter(|byte| **byte == b'\n').count() + 1
    }

    /// The diagnostics with their lines and carets, styled for a terminal.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let name = printable(&self.name);
        let mut shown = String::new();
        for diagnostic in diagnostics.iter().take(Self::MOST_SHOWN) {
            let level = if diagnostic.is_error() { Level::ERROR } else { Level::WARNING };
            let message = printable(&diagnostic.message);
            let mut group = if diagnostic.span == Span::default() {
                Group::with_title(level.primary_title(format!("{name}: {message}")))
            } else {
                let range = diagnostic.span.range();
                let start = self.text[..range.start].rfind('\n').map_or(0, |at| at + 1);
                let end = self.text[start..].find('\n').map_or(self.text.len(), |at| start + at);
                let caret = AnnotationKind::Primary.span(range.start - start..range.end.min(end) - start);
                let snippet = Snippet::source(&self.text[start..end]).line_start(self.line(diagnostic.span));
                level.primary_title(message).element(snippet.path(&name).annotation(caret))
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

//! Shows findings against their file's text.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::wording::printable;
use super::{Diagnostic, Severity, Source, Span};

/// A file can hold a million mistakes; nobody reads past these.
const MOST_SHOWN: usize = 100;

impl Source {
    /// `game.sb-text:8:5: warning: ...`, with its hint. One with no place has only the file's name.
    pub fn one_line(&self, diagnostic: &Diagnostic) -> String {
        let position = self.position(diagnostic.span);
        let mut line = if diagnostic.span == Span::default() {
            self.name.clone()
        } else {
            format!("{}:{}:{}", position.file, position.line, position.column())
        };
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
        for diagnostic in diagnostics.iter().take(MOST_SHOWN) {
            let level = match diagnostic.severity {
                Severity::Reading => Level::NOTE,
                Severity::Warning => Level::WARNING,
                Severity::Error => Level::ERROR,
            };
            let mut message = printable(&diagnostic.message);
            if diagnostic.severity == Severity::Warning && diagnostic.code.can_be_ignored() {
                let _ = write!(message, " [{}]", diagnostic.code.word());
            }
            let position = self.position(diagnostic.span);
            let name = printable(position.file);
            let mut group = if diagnostic.span == Span::default() {
                Group::with_title(
                    level.primary_title(format!("{}: {message}", printable(&self.name))),
                )
            } else {
                let snippet = Snippet::source(position.text).line_start(position.line);
                level.primary_title(message).element(
                    snippet
                        .path(&name)
                        .annotation(AnnotationKind::Primary.span(position.within_line.clone())),
                )
            };
            if let Some(hint) = &diagnostic.hint {
                group = group.element(Level::HELP.with_name("hint").message(printable(hint)));
            }
            shown += &Renderer::styled().render(&[group]);
            shown += "\n\n";
        }
        if let Some(more @ 1..) = diagnostics.len().checked_sub(MOST_SHOWN) {
            let _ = writeln!(shown, "and {more} more\n");
        }
        shown
    }
}

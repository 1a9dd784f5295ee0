//! A script's line before its words are looked up: its mark, its indentation and its items.

use super::items::{self, Stretch};
use crate::diagnostic::{Diagnostic, Span};

/// A lesson's `+` or `-` before a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    Added,
    Removed,
}

/// What separates a line from the block before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Blank,
    Declaration,
}

/// The columns before a line's first block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indent {
    /// With the mark and one space after it taken out.
    pub columns: u32,
    /// With the mark counted as a space, for lessons that write it over the indentation.
    pub overwritten: u32,
}

pub struct Line {
    /// From its first block on.
    pub span: Span,
    pub mark: Mark,
    pub indent: Indent,
    pub gap: Gap,
    pub stretch: Result<Stretch, Diagnostic>,
}

impl Line {
    pub fn read(source: &str, span: Span, gap: Gap) -> Line {
        let whole = &source[span.range()];
        let marked = whole.trim_start();
        let mark = match marked.chars().next() {
            Some('+' | '＋') => Mark::Added,
            // Some languages start a block with its slot, and `-5` there is a number.
            Some('-' | '−' | '–') if !marked.chars().nth(1).is_some_and(|next| next.is_ascii_digit()) => {
                Mark::Removed
            }
            _ => Mark::None,
        };
        let mut letters = marked.chars();
        if mark != Mark::None {
            letters.next();
        }
        let text = letters.as_str().trim_start();
        let before = &whole[..whole.len() - marked.len()];
        let after = &letters.as_str()[..letters.as_str().len() - text.len()];
        let indent = Indent {
            columns: width(before.chars().chain(after.strip_prefix([' ', '\u{a0}']).unwrap_or(after).chars())),
            overwritten: width(whole[..whole.len() - text.len()].chars()),
        };
        let span = Span { start: span.end - text.len() as u32, end: span.end };
        Line { span, mark, indent, gap, stretch: items::read(source, span) }
    }
}

fn width(letters: impl Iterator<Item = char>) -> u32 {
    letters.fold(0, |column, letter| match letter {
        '\t' => column / 4 * 4 + 4,
        '\u{3000}' => column + 2,
        _ => column + 1,
    })
}

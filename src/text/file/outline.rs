//! Splits a file into declarations and script lines.

use super::declaration::{Declaration, Keyword, starts_declaration};
use crate::model::diagnostic::{Diagnostic, Span};
use crate::text::line::Gap;
use crate::text::pages::PagePiece;
use crate::text::size::Tally;

#[derive(Clone, Debug)]
pub enum Entry {
    Declaration(Box<Declaration>),
    /// A line of scratchblocks, or a comment.
    Line(Span, Gap),
}

impl Entry {
    pub fn declares(&self, keyword: Keyword) -> Option<&Declaration> {
        if let Entry::Declaration(declaration) = self {
            Some(&**declaration).filter(|it| it.keyword == keyword)
        } else {
            None
        }
    }
}

/// It stops where the declarations pass a limit.
pub fn read(source: &str, tally: &mut Tally, diagnostics: &mut Vec<Diagnostic>) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut gap = Gap::None;
    // The entry that takes `|` rows. After a faulty declaration they are dropped without more ado.
    let mut grid: Option<Option<usize>> = None;
    let mut start = 0;
    for line in source.split('\n') {
        let span = Span::new(start, start + line.len());
        start += line.len() + 1;
        let text = line.trim_start();
        if text.trim_matches(['\u{200b}', '\u{feff}']).is_empty() {
            gap = gap.max(Gap::Blank);
        } else if starts_declaration(line) {
            gap = Gap::Declaration;
            grid = match Declaration::read(source, span, tally) {
                Ok(declaration) => {
                    let takes_rows =
                        matches!(declaration.keyword, Keyword::Pixels | Keyword::Tilemap);
                    entries.push(Entry::Declaration(Box::new(declaration)));
                    takes_rows.then_some(Some(entries.len() - 1))
                }
                Err(error) => {
                    diagnostics.push(error);
                    if tally.is_past_a_limit() {
                        break;
                    }
                    Some(None)
                }
            };
        } else if let Some(row) = text.strip_prefix('|') {
            let cells = row.split(" //").next().unwrap_or(row).trim_end();
            let cells = cells.strip_prefix([' ', '\u{a0}', '\t']).unwrap_or(cells);
            let cells_start = Span::of_slice(source, cells).range().start;
            match grid.map(|index| index.and_then(|index| entries.get_mut(index))) {
                Some(Some(Entry::Declaration(declaration))) => declaration
                    .rows
                    .push(Span::new(cells_start, cells_start + cells.len())),
                Some(_) => {}
                None => {
                    diagnostics.push(Diagnostic::error(
                        span,
                        "a `|` row belongs under `@pixels` or `@tilemap`",
                    ));
                    grid = Some(None);
                }
            }
        } else {
            grid = grid.filter(|_| text.starts_with("//"));
            entries.push(Entry::Line(span, std::mem::take(&mut gap)));
        }
    }
    entries
}

pub fn entries_of(piece: &PagePiece) -> impl Iterator<Item = Entry> {
    piece
        .spaced_lines()
        .map(|(span, gap)| Entry::Line(span, gap))
}

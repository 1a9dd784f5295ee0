//! `@script file=`, by which a project takes a piece of a page.

use std::path::Path;

use super::declaration::{Declaration, Keyword, Phrase};
use super::outline::{self, Entry};
use crate::model::diagnostic::{Code, Diagnostic, Source, Span, counted, excerpt};
use crate::model::limits;
use crate::text::pages::{Page, PageKind, PagePiece};
use crate::text::{Files, scripts_as_written, too_large};

/// Puts after each `@script file=` the lines of the piece that it picks.
pub fn include(
    entries: Vec<Entry>,
    source: &mut Source,
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Entry> {
    let (mut all, mut pages) = (
        Vec::with_capacity(entries.len()),
        rustc_hash::FxHashMap::default(),
    );
    for entry in entries {
        let mut warnings = Vec::new();
        let mut picked = |declaration: &Declaration| {
            let Some(path) = declaration.get("file", Phrase::copy)? else {
                return declaration
                    .allow(&["idle", "replace", "file"])
                    .map(|()| Vec::new());
            };
            if !pages.contains_key(&path.text) {
                let kind = PageKind::of(Path::new(&path.text)).unwrap_or(PageKind::Plain);
                let error = |why: String| Diagnostic::error(path.span, why).code(Code::File);
                let text = files.text(&path.text).map_err(error)?;
                if let Some(why) = too_large(&text, Some(kind)) {
                    return Err(error(format!("cannot read {}: {why}", excerpt(&path.text))));
                }
                let text = kind.decode(text);
                let name = Path::new(&source.name)
                    .with_file_name(&path.text)
                    .display()
                    .to_string();
                let start = source.include(name, &text) as u32;
                pages.insert(path.text.clone(), (start, Page::read(&text, kind), text));
            }
            let (start, page, text) = &pages[&path.text];
            let mut piece = pick(declaration, &page.pieces, text)?.clone();
            if piece.is_skipped {
                let message = "the page says to skip that piece";
                return Err(Diagnostic::error(declaration.span, message).code(Code::File));
            }
            let line_of = |span: Span| {
                source.line(Span {
                    start: span.start + start,
                    end: span.end + start,
                })
            };
            if let Some(number) = declaration.get("number", Phrase::count)? {
                warnings.extend(other_count(declaration, number as usize, page, line_of));
            }
            piece.lines.iter_mut().for_each(|line| {
                *line = Span {
                    start: line.start + start,
                    end: line.end + start,
                }
            });
            Ok(outline::entries_of(&piece).collect())
        };
        let lines = entry
            .declares(Keyword::Script)
            .map(&mut picked)
            .transpose()
            .map_err(|error| diagnostics.push(error));
        let lines: Vec<Entry> = lines.ok().flatten().unwrap_or_default();
        diagnostics.append(&mut warnings);
        let is_past_a_limit =
            all.len() + lines.len() > limits::LINES || source.text.len() > limits::TEXT_BYTES;
        if let Some(declaration) = entry.declares(Keyword::Script).filter(|_| is_past_a_limit) {
            let most = format!(
                "{} lines or {} MB of text",
                limits::LINES,
                limits::TEXT_BYTES >> 20
            );
            let message =
                format!("with its pages the project has more than {most}, which are the limits");
            diagnostics.push(Diagnostic::error(declaration.span, message));
            break;
        }
        all.push(entry);
        all.extend(lines);
    }
    all
}

/// Warns where the piece of that number is not the one that a count of the page's standard marks
/// arrives at.
fn other_count(
    declaration: &Declaration,
    number: usize,
    page: &Page,
    line_of: impl Fn(Span) -> usize,
) -> Option<Diagnostic> {
    let picked = page.pieces[number - 1].lines[0];
    let counted = *page.marked.get(number - 1)?;
    if picked == counted {
        return None;
    }
    let message = format!(
        "`number={number}` takes the page's piece at line {}, but may be meant for the one at line {}",
        line_of(picked),
        line_of(counted)
    );
    let hint = "the page's scripts are not all shown and marked alike, so pick this one with `containing=`";
    Some(Diagnostic::ambiguous(declaration.span, message).hint(hint))
}

fn pick<'a>(
    declaration: &Declaration,
    pieces: &'a [PagePiece],
    page: &str,
) -> Result<&'a PagePiece, Diagnostic> {
    let error = |message: String| {
        Diagnostic::error(declaration.span, message)
            .hint("`greenflag check PAGE` lists a page's pieces")
            .code(Code::File)
    };
    let has = format!("the page has {}", counted(pieces.len(), "piece"));
    let numbers: Vec<usize> = match (
        declaration.get("number", Phrase::count)?,
        declaration.get("containing", Phrase::copy)?,
    ) {
        (Some(number), None) => {
            return pieces
                .get((number as usize).wrapping_sub(1))
                .ok_or_else(|| error(format!("{has}, counted from 1")));
        }
        (None, None) if pieces.len() == 1 => vec![1],
        (None, Some(block)) => {
            let wanted = scripts_as_written(&block.text)
                .first()
                .map(|script| script.blocks[0].first_line());
            let has_it = |piece: &PagePiece| {
                let mut found = false;
                for block in scripts_as_written(&piece.text(page))
                    .iter()
                    .flat_map(|script| &script.blocks)
                {
                    block.visit(&mut |inner| {
                        found |= wanted
                            .as_ref()
                            .is_some_and(|wanted| wanted.has_first_line_of(inner))
                    });
                }
                found
            };
            let numbers: Vec<_> = (1..)
                .zip(pieces)
                .filter(|(_, piece)| !piece.is_skipped && has_it(piece))
                .map(|(number, _)| number)
                .collect();
            if numbers.is_empty() {
                return Err(error(format!(
                    "no piece of the page has `{}`",
                    excerpt(&block.text)
                )));
            }
            numbers
        }
        _ => {
            return Err(error(format!(
                "{has}; pick one with either `number=` or `containing=`"
            )));
        }
    };
    match numbers[..] {
        [number] => Ok(&pieces[number - 1]),
        _ => Err(error(format!(
            "several pieces have that block: {}",
            numbers
                .iter()
                .map(usize::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        ))),
    }
}

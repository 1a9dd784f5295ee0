//! The text of a new project: a small game, or a lesson page's scripts with a stand-in for all that
//! they mention.

mod owners;
mod scaffold;
mod sentences;
mod stand_ins;
mod versions;

use scaffold::Scaffold;
use stand_ins::Mentions;
use versions::{IdleKind, IdlePart, Lesson, Stack};

use crate::model::diagnostic::{Code, Diagnostic, Source, Span, printable};
use crate::model::project::Script;
use crate::text;
use crate::text::{Care, Document, NoFiles, PageKind, PagePiece};

pub const STARTER: &str = include_str!("../../templates/starter.sb-text");

const SPRITE: &str = "Sprite1";

/// Why a page makes no project.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it has no scripts")]
    NoScripts,
    #[error("written out as a project, its scripts would not read back as they are on the page")]
    Misread,
}

pub fn from_page(page: &Source, kind: PageKind) -> Result<String, Refusal> {
    let pieces = text::pieces(&page.text, kind);
    if pieces.is_empty() {
        return Err(Refusal::NoScripts);
    }
    let mut document = Document::of_page(page, kind, &NoFiles);
    let mut main = document.main();
    let found = document.finish();
    let number_at = |span: Span| pieces.partition_point(|piece| piece.lines[0].start <= span.start);
    let faulty: Vec<_> = found
        .iter()
        .filter(|found| found.is_error())
        .map(|error| number_at(error.span))
        .collect();
    // A call of a block whose definition is left out is then marked as one.
    for sprite in &mut main.project.targets {
        sprite
            .scripts
            .retain(|script| !faulty.contains(&number_at(script.blocks[0].span)));
    }
    let has_sentences = sentences::unbracket(&mut main.project);
    let scripts = || {
        main.project.targets[1..]
            .iter()
            .flat_map(|sprite| &sprite.scripts)
    };
    let mentions = Mentions::of(scripts().flat_map(|script| &script.blocks));
    let owners = owners::of_pieces(&page.text, &pieces, &mentions.sprites);

    let mut lesson = Lesson::default();
    for ((number, piece), owner) in (1..).zip(&pieces).zip(&owners) {
        let is_inside = |span: Span| number_at(span) == number;
        let findings: Vec<_> = found
            .iter()
            .filter(|finding| is_inside(finding.span))
            .collect();
        if let Some(error) = findings.iter().find(|finding| finding.is_error()) {
            let kind = IdleKind::LeftOut {
                mistake: error.message.clone(),
                lines: piece.text(&page.text),
            };
            lesson.idle_parts.push(IdlePart {
                owner: owner.clone(),
                number,
                kind,
            });
            continue;
        }
        let own: Vec<_> = scripts()
            .filter(|script| is_inside(script.blocks[0].span))
            .collect();
        lesson.add_piece(number, owner, stacks(&own, piece, &page.text, &findings));
    }

    let mentions_of = |owner: &owners::Owner| {
        let owner_of =
            |script: &Script| owners.get(number_at(script.blocks[0].span).wrapping_sub(1));
        Mentions::of(
            scripts()
                .filter(|script| owner_of(script) == Some(owner))
                .flat_map(|script| &script.blocks),
        )
    };
    let scaffold = Scaffold::new(&lesson, &owners, &mentions, &mentions_of);
    let heading = heading(page, has_sentences, &lesson);
    let mut texts = Care::ALL
        .into_iter()
        .map(|care| heading.clone() + &scaffold.text(main.dialect.language(), care));
    texts
        .find(|text| scaffold.is_meant_by(text))
        .ok_or(Refusal::Misread)
}

fn heading(page: &Source, has_sentences: bool, lesson: &Lesson) -> String {
    let name = std::path::Path::new(&page.name)
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let mut text = format!(
        "// The scripts of {}. Each guess is marked; change what is wrong.\n",
        printable(&name)
    );
    if has_sentences {
        text += "// A guess: the page writes text in round brackets, so a name that nothing sets is text.\n";
    }
    if let Some(last) = lesson.revisions.last() {
        let last = scaffold::variant_name(last.number);
        text += &format!(
            "// Each script stands in its first version. The variant `{last}` is the lesson's end.\n"
        );
    }
    text
}

/// A piece's scripts as they are written.
fn stacks(
    scripts: &[&Script],
    piece: &PagePiece,
    page: &str,
    findings: &[&Diagnostic],
) -> Vec<Stack> {
    // A reporter on a line of its own may stand in the middle of another script.
    let is_reporter = |script: &Script| script.blocks[0].opcode.shape().reports();
    let line_start = |at: u32| {
        piece.lines[piece
            .lines
            .partition_point(|line| line.start <= at)
            .saturating_sub(1)]
        .start
    };
    let mut stacks = Vec::new();
    for (at, script) in scripts.iter().enumerate() {
        let first = script.blocks[0].span;
        let end = match scripts[at + 1..].iter().find(|next| !is_reporter(next)) {
            _ if is_reporter(script) => first.end,
            Some(next) if line_start(next.blocks[0].span.start) <= first.start => {
                next.blocks[0].span.start
            }
            Some(next) => line_start(next.blocks[0].span.start),
            None => u32::MAX,
        };
        // Scripts that have lost their line breaks may share a line.
        let shares_a_line =
            at > 0 && line_start(scripts[at - 1].blocks[0].span.start) == line_start(first.start);
        let start = if shares_a_line {
            first.start
        } else {
            line_start(first.start)
        };
        let is_guess = |finding: &&Diagnostic| {
            finding.code == Code::Ambiguous && (start..end).contains(&finding.span.start)
        };
        let kept = findings
            .iter()
            .any(is_guess)
            .then(|| lines_within(piece, page, Span { start, end }));
        // A hat that the reader has added has the place of the block under it.
        let has_added_hat = script.blocks.get(1).is_some_and(|next| next.span == first);
        stacks.push(Stack {
            blocks: script.blocks[usize::from(has_added_hat)..].to_vec(),
            kept,
        });
    }
    stacks
}

/// The part of a piece's text that lies in a span of the page.
fn lines_within(piece: &PagePiece, page: &str, span: Span) -> String {
    let mut text = String::new();
    let mut spans = piece.lines.iter();
    for line in piece.text(page).lines() {
        let whole = if line.is_empty() { None } else { spans.next() };
        match whole {
            None if !text.is_empty() => text.push('\n'),
            Some(whole) if whole.start >= span.end => break,
            Some(whole) if whole.end > span.start => {
                let part = Span {
                    start: whole.start.max(span.start),
                    end: whole.end.min(span.end),
                };
                text.extend([&page[part.range()], "\n"]);
            }
            _ => {}
        }
    }
    text.trim_end().to_owned() + "\n"
}

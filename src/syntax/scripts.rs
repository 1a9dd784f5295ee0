//! Reads the script lines of a whole file.
//!
//! It takes three rounds, since a line's meaning depends on lines after it:
//! the custom blocks are found, then every command, and only then, with the
//! file's languages and variables known, what stands in the slots.

use super::builder::{Builder, Step};
use super::definition::is_warp_comment;
use super::hints::Hints;
use super::line::{Gap, Line, Mark};
use super::nesting::Piece;
use super::scope::{FileScope, Scope, TargetScope};
use super::statements::{self, Reading, Statement};
use super::written::Written;
use super::{escape, items, readings};
use crate::blocks::spelling::Meaning;
use crate::blocks::{Language, Languages, Opcode, Shape};
use crate::diagnostic::{Diagnostic, Span};
use crate::project::Store;

/// A target's lines, in groups, with the names that they see.
pub struct TargetLines {
    pub scope: TargetScope,
    pub groups: Vec<Vec<Line>>,
}

/// A group's blocks, and its comments that belong to none.
#[derive(Default)]
pub struct GroupPieces {
    pub pieces: Vec<Piece>,
    /// Each with a place in the text, between the blocks before it and those after.
    pub notes: Vec<(u32, String)>,
}

/// For each target, the pieces of each of its groups.
pub fn read(
    source: &str,
    file: &mut FileScope,
    targets: &mut [TargetLines],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Vec<GroupPieces>> {
    let statements: Vec<_> = targets.iter_mut().map(|target| commands(source, file, target, diagnostics)).collect();

    let all = || statements.iter().flatten().flatten().flatten();
    file.languages = file.languages | languages(all());
    let matches = || {
        all().filter_map(
            |statement| if let Reading::Matches(matches) = &statement.reading { Some(matches) } else { None },
        )
    };
    file.commands = matches().next().is_some();
    file.asks = matches().flatten().any(|found| found.spelling.meaning == Meaning::Block(Opcode::Ask));
    let count = |language: &Language| {
        let blocks = matches().filter(|matches| {
            matches[0].spelling.meaning != Meaning::End && !matches!(matches[0].spelling.meaning, Meaning::Custom(_))
        });
        blocks.filter(|matches| matches.iter().any(|found| found.spelling.languages.meets((*language).into()))).count()
    };
    let spoken: Vec<_> = file.languages.iter().chain([Language::ENGLISH]).collect();
    file.main_language =
        if spoken.len() == 1 { spoken[0] } else { spoken.into_iter().rev().max_by_key(count).unwrap_or_default() };
    let unscoped = TargetScope::default();
    let used: Vec<_> = all()
        .filter_map(|statement| stored_name(statement, Scope { source, file, target: &unscoped, definition: None }))
        .collect();
    for (store, name) in used {
        file.used.insert(store, name);
    }

    let hints = Hints::default();
    let mut of_target = |(target, groups): (&TargetLines, &Vec<Vec<Vec<Statement>>>)| {
        let scope = Scope { source, file, target: &target.scope, definition: None };
        target
            .groups
            .iter()
            .zip(groups)
            .map(|(lines, statements)| build(lines, statements, scope, &hints, diagnostics))
            .collect()
    };
    targets.iter().zip(&statements).map(&mut of_target).collect()
}

/// The statements of each line of each group.
fn commands(
    source: &str,
    file: &FileScope,
    target: &mut TargetLines,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Vec<Vec<Statement>>> {
    let of_line = |line: &Line, target: &TargetScope| {
        let mut found = Vec::new();
        let statements = match &line.stretch {
            Ok(stretch) if stretch.items.is_empty() => Vec::new(),
            Ok(stretch) => statements::of_line(stretch, Scope { source, file, target, definition: None }, &mut found),
            Err(error) => return (Vec::new(), vec![error.clone()]),
        };
        (statements, found)
    };
    let mut read: Vec<Vec<_>> =
        target.groups.iter().map(|lines| lines.iter().map(|line| of_line(line, &target.scope)).collect()).collect();
    let unscoped = Scope { source, file, target: &target.scope, definition: None };
    let definitions: Vec<_> = read
        .iter()
        .flatten()
        .flat_map(|(statements, _)| statements)
        .flat_map(|statement| statements::definitions(statement, unscoped))
        .collect();
    if !definitions.is_empty() {
        target.scope.define(definitions);
        // Only an English core block is what it is whatever the sprite defines.
        for (line, read) in target.groups.iter().flatten().zip(read.iter_mut().flatten()) {
            if !matches!(&read.0[..], [only] if only.is_english_core()) {
                *read = of_line(line, &target.scope);
            }
        }
    }
    let scope = Scope { source, file, target: &target.scope, definition: None };
    let mut keep = |(mut statements, found): (Vec<Statement>, Vec<Diagnostic>)| {
        statements.iter_mut().for_each(|statement| statement.take_near_match(scope));
        diagnostics.extend(found);
        statements
    };
    read.into_iter().map(|lines| lines.into_iter().map(&mut keep).collect()).collect()
}

/// For each command that is not English, the commonest in the file of the languages that spell it so.
fn languages<'a>(statements: impl Iterator<Item = &'a Statement>) -> Languages {
    let mut counts = rustc_hash::FxHashMap::<Languages, usize>::default();
    for statement in statements {
        if let Reading::Matches(matches) = &statement.reading {
            let spoken = matches.iter().fold(Languages::NONE, |all, found| all | found.spelling.languages);
            if !spoken.meets(Languages::ENGLISH) {
                *counts.entry(spoken).or_default() += 1;
            }
        }
    }
    let votes = |language: Language| {
        counts.iter().filter(|(spoken, _)| spoken.meets(language.into())).map(|(_, count)| count).sum::<usize>()
    };
    let commonest = counts.keys().flat_map(|spoken| {
        let most = spoken.iter().map(votes).max();
        spoken.iter().filter(move |language| Some(votes(*language)) == most)
    });
    commonest.fold(Languages::NONE, |all, language| all | language.into())
}

/// The variable or list that a command names, whichever of its matches is meant.
fn stored_name(statement: &Statement, scope: Scope<'_>) -> Option<(Store, String)> {
    let Reading::Matches(matches) = &statement.reading else { return None };
    let mut names = matches.iter().map(|found| {
        let Meaning::Block(opcode) = found.spelling.meaning else { return None };
        found.slots.iter().enumerate().find_map(|(position, filling)| {
            let store = Store::of_menu(opcode.spec().slots[found.spelling.slot(position)].kind.menu()?)?;
            Some((store, Written::of(&statement.items[filling.items.clone()], scope).label()?))
        })
    });
    let first = names.next()??;
    names.all(|name| name.as_ref() == Some(&first)).then_some(first)
}

fn build<'a>(
    lines: &[Line],
    statements: &'a [Vec<Statement>],
    mut scope: Scope<'a>,
    hints: &'a Hints,
    diagnostics: &mut Vec<Diagnostic>,
) -> GroupPieces {
    let mut group = GroupPieces::default();
    // Comment lines wait for the block under them; a blank line makes them a note instead.
    let mut comments: Vec<String> = Vec::new();
    let (mut gap, mut last_line) = (Gap::None, 0);
    let source = scope.source;
    let comment_at = |span: Span| escape::comment(&source[span.range()]);
    for (line, statements) in lines.iter().zip(statements) {
        gap = gap.max(line.gap);
        if line.gap > Gap::None && !comments.is_empty() {
            group.notes.push((last_line, std::mem::take(&mut comments).join("\n")));
        }
        last_line = line.span.end;
        diagnostics.extend(readings::of_line(line, statements.len(), source));
        if statements.is_empty() {
            comments.extend(line.stretch.as_ref().ok().and_then(|stretch| stretch.comment).map(comment_at));
        }
        let mut indent = Some(line.indent);
        for statement in statements {
            let reported = diagnostics.len();
            let Some(mut step) = Builder::new(scope, hints, diagnostics).statement(statement) else { continue };
            comments.extend(statement.comment.map(comment_at));
            if let Step::Block(block) = &mut step {
                if let (Reading::Definition(_, custom), Some(defined)) = (&statement.reading, &mut block.custom) {
                    scope.definition = Some(custom);
                    defined.warp = comments.pop_if(|last| is_warp_comment(last)).is_some();
                } else if block.opcode.shape() == Shape::Hat {
                    scope.definition = None;
                }
                block.comment = (!comments.is_empty()).then(|| std::mem::take(&mut comments).join("\n"));
            }
            if line.mark == Mark::Removed {
                // What does not run needs no advice.
                let advice = diagnostics.split_off(reported);
                diagnostics.extend(advice.into_iter().filter(Diagnostic::is_error));
            }
            let span = items::span_of(&statement.items);
            group.pieces.push(Piece {
                step,
                span,
                mark: line.mark,
                gap: std::mem::take(&mut gap),
                indent: indent.take(),
            });
        }
    }
    group.notes.extend((!comments.is_empty()).then(|| (last_line, comments.join("\n"))));
    group
}

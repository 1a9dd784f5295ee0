//! Reads and writes `.sb-text`: declarations, and scripts as lessons print them.
//!
//! A file is split into declarations and lines ([`outline`]), and the
//! declarations make a [`draft`] of the project. Each line becomes [`items`],
//! then [`statements`] by the [`matcher`], then blocks by the [`builder`], and
//! [`nesting`] makes scripts of those. Nothing here knows how a project runs.

mod angles;
mod builder;
mod choice;
mod declaration;
mod definition;
mod draft;
mod escape;
mod expression;
mod hints;
mod items;
mod line;
mod matcher;
mod monitors;
mod nesting;
mod outline;
mod print;
mod scope;
mod scripts;
mod shapes;
mod statements;
mod written;

use declaration::Keyword;
use draft::Draft;
use line::Line;
use outline::Entry;
pub use print::{Printed, print};
use scope::{FileScope, Scope, TargetScope};
use scripts::{GroupPieces, TargetLines};

use crate::blocks::Opcode;
use crate::diagnostic::Diagnostic;
use crate::project::{Block, Project, Script};

/// The files that a project names. An error says, in a sentence, why one cannot be had.
pub trait Files {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String>;
    fn text(&self, path: &str) -> Result<String, String>;
}

/// For a text that stands alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String> {
        Err(format!("there is no folder to find {path} in"))
    }

    fn text(&self, path: &str) -> Result<String, String> {
        self.bytes(path).map(|_| String::new())
    }
}

/// Reads a project. It is fit to run only if no diagnostic is an error.
pub fn read(source: &str, files: &dyn Files) -> (Project, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let mut entries = outline::read(source, &mut diagnostics);
    let main_end = entries.iter().position(
        |entry| matches!(entry, Entry::Declaration(it) if matches!(it.keyword, Keyword::Variant | Keyword::Test)),
    );
    entries.truncate(main_end.unwrap_or(entries.len()));
    let mut draft = draft::read(source, &entries, files, &mut diagnostics);
    let groups = read_blocks(source, &mut draft, &mut diagnostics);
    for ((target, section), groups) in draft.project.targets.iter_mut().zip(&draft.sections).zip(groups) {
        for (group, GroupPieces { mut pieces, notes }) in section.groups.iter().zip(groups) {
            nesting::drop_removed(&mut pieces);
            for script in nesting::scripts(pieces, &mut diagnostics) {
                target.scripts.extend(started(script, group.idle, &mut diagnostics));
            }
            target.notes.extend(notes);
        }
    }
    draft.project.complete();
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    if let Some(error) = hints::javascript(source, &diagnostics) {
        diagnostics = vec![error];
    }
    (draft.project, diagnostics)
}

/// Every script in reading order, whatever its mistakes: with its removed lines, and with no hat added.
pub fn scripts_as_written(source: &str) -> Vec<Script> {
    let diagnostics = &mut Vec::new();
    let entries = outline::read(source, diagnostics);
    let mut draft = draft::read(source, &entries, &NoFiles, diagnostics);
    let groups = read_blocks(source, &mut draft, diagnostics);
    let mut scripts: Vec<Script> =
        groups.into_iter().flatten().flat_map(|group| nesting::scripts(group.pieces, diagnostics)).collect();
    scripts.sort_by_key(|script| script.blocks[0].span.start);
    scripts
}

/// Reads a draft's monitors into it, and its lines as pieces.
fn read_blocks(source: &str, draft: &mut Draft, diagnostics: &mut Vec<Diagnostic>) -> Vec<Vec<GroupPieces>> {
    let mut file =
        FileScope { colors: draft.colors.clone(), languages: draft.languages, ..FileScope::of(&draft.project.targets) };
    let lines = |group: &draft::Group| group.lines.iter().map(|(span, gap)| Line::read(source, *span, *gap)).collect();
    let mut targets: Vec<_> = (draft.project.targets.iter().zip(&draft.sections))
        .map(|(target, section)| TargetLines {
            scope: TargetScope::of(target),
            groups: section.groups.iter().map(lines).collect(),
        })
        .collect();
    let groups = scripts::read(source, &mut file, &mut targets, diagnostics);
    for ((target, section), lines) in draft.project.targets.iter_mut().zip(&draft.sections).zip(&targets) {
        for declaration in &section.monitors {
            match monitors::read(
                declaration,
                Scope { source, file: &file, target: &lines.scope, definition: None },
                diagnostics,
            ) {
                Ok(monitor) => target.monitors.push(monitor),
                Err(error) => diagnostics.push(error),
            }
        }
    }
    groups
}

/// A script with no hat starts with the green flag. In an idle group none starts, so a hat lies apart from its blocks.
fn started(mut script: Script, idle: bool, diagnostics: &mut Vec<Diagnostic>) -> Vec<Script> {
    let first = &script.blocks[0];
    match script.hat() {
        Some(hat) if idle && hat.opcode != Opcode::Define && script.blocks.len() > 1 => {
            let loose = Script { blocks: script.blocks.split_off(1) };
            return vec![script, loose];
        }
        None if !idle && first.opcode.shape().reports() => {
            diagnostics.push(
                Diagnostic::warning(first.span, "a reporter on a line of its own does nothing")
                    .hint("put it in a slot of another block"),
            );
        }
        None if !idle => script.blocks.insert(0, Block { span: first.span, ..Block::new(Opcode::WhenFlag, []) }),
        _ => {}
    }
    vec![script]
}

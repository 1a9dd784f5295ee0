//! Reads a variant from where the reading of its parent has ended, so that a chain of variants
//! takes time in proportion.
//!
//! That is sound only while the variant changes the meaning of no inherited line. Where it may,
//! because it defines a custom block, say, or sets a name that an inherited line has looked for,
//! all its lines are read afresh.

use rustc_hash::FxHashSet;

use super::draft::{Draft, Group, Section};
use super::groups::Assembly;
use super::monitors;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Diagnostic;
use crate::model::project::{Block, Input, Project};
use crate::text::line::scope::{FileScope, Readings, Scope, TargetScope};
use crate::text::script::{GroupPieces, Lines, Reader};

/// Which chapter each starts from, and what waits for the chapters that are still to be read.
#[derive(Default)]
pub struct Lineage(Vec<Member>);

struct Member {
    parent: Option<usize>,
    unread_children: usize,
    kept: Option<Box<(Draft, Scripts)>>,
}

/// The scripts of a draft, as far as they have been read.
#[derive(Clone)]
pub struct Scripts {
    pub reader: Reader,
    /// One for each target.
    pub assemblies: Vec<Assembly>,
}

impl Lineage {
    /// Adds the next chapter.
    pub fn add(&mut self, parent: Option<usize>) {
        if let Some(parent) = parent {
            self.0[parent].unread_children += 1;
        }
        self.0.push(Member {
            parent,
            unread_children: 0,
            kept: None,
        });
    }

    /// The nearest ancestor of a chapter that has been kept, and the chapters that lead from there
    /// to it, in order.
    pub fn path_to(&mut self, mut at: usize) -> (Option<(Draft, Scripts)>, Vec<usize>) {
        let mut path = vec![at];
        let mut inherited = None;
        while let Some(parent) = self.0[at].parent {
            inherited = self.0[parent].hand_down();
            if inherited.is_some() {
                break;
            }
            path.push(parent);
            at = parent;
        }
        path.reverse();
        (inherited, path)
    }

    pub fn has_unread_children(&self, at: usize) -> bool {
        self.0[at].unread_children > 0
    }

    pub fn keep(&mut self, at: usize, draft: Draft, scripts: Scripts) {
        self.0[at].kept = Some(Box::new((draft, scripts)));
    }
}

impl Member {
    fn hand_down(&mut self) -> Option<(Draft, Scripts)> {
        let kept = if self.unread_children > 1 {
            self.kept.clone()?
        } else {
            self.kept.take()?
        };
        self.unread_children -= 1;
        Some(*kept)
    }
}

impl Scripts {
    /// Reads a draft's lines: only those beyond the `inherited`, if that will do.
    pub fn read(
        source: &str,
        draft: &mut Draft,
        inherited: Option<Scripts>,
        found: &mut Vec<Diagnostic>,
    ) -> Scripts {
        let reported = found.len();
        let (mut scripts, pieces) =
            match inherited.and_then(|scripts| scripts.go_on(source, draft, found)) {
                Some(read) => read,
                None => {
                    // What was wrong with the lines is found again, unless it is that they are too
                    // many.
                    if !draft.tally.is_past_a_limit() {
                        found.truncate(reported);
                        draft.tally.forget_scripts();
                    }
                    let (reader, pieces) = read_afresh(source, draft, declared_scope(draft), found);
                    (
                        Scripts {
                            reader,
                            assemblies: vec![Assembly::default(); draft.sections.len()],
                        },
                        pieces,
                    )
                }
            };
        for ((assembly, section), pieces) in scripts
            .assemblies
            .iter_mut()
            .zip(&draft.sections)
            .zip(pieces)
        {
            for (group, read) in section.groups[assembly.groups_read..].iter().zip(pieces) {
                assembly.add(group, read, source, found);
            }
        }
        scripts
    }

    /// None where inherited lines have to be read again.
    fn go_on(
        mut self,
        source: &str,
        draft: &mut Draft,
        found: &mut Vec<Diagnostic>,
    ) -> Option<(Scripts, Vec<Vec<GroupPieces>>)> {
        if self
            .reader
            .widen(&declared_scope(draft), target_scopes(draft))
            == Readings::Stale
        {
            return None;
        }
        self.assemblies
            .resize_with(draft.sections.len(), Assembly::default);
        let sections = draft.sections.iter().zip(&self.assemblies);
        let lines = sections
            .map(|(section, assembly)| lines_of(&section.groups[assembly.groups_read..]))
            .collect();
        let survey = self.reader.survey(source, lines, &mut draft.tally, found);
        if survey.earlier == Readings::Stale {
            return None;
        }
        let pieces = self.reader.build(source, survey, &mut draft.tally, found);
        Some((self, pieces))
    }

    /// Gives the project its monitors, which are read among the names that the scripts use.
    pub fn add_monitors(
        &self,
        source: &str,
        sections: &[Section],
        project: &mut Project,
        found: &mut Vec<Diagnostic>,
    ) {
        for ((target, section), names) in project
            .targets
            .iter_mut()
            .zip(sections)
            .zip(&self.reader.targets)
        {
            let scope = Scope {
                source,
                file: &self.reader.file,
                target: names,
                definition: None,
            };
            // A later monitor of the same reporter takes the place of an earlier one.
            let mut seen = FxHashSet::default();
            for declaration in section.monitors.iter().rev() {
                match monitors::read(declaration, scope, found) {
                    Ok(monitor) if seen.insert(identity(&monitor.reporter)) => {
                        target.monitors.push(monitor)
                    }
                    Ok(_) => {}
                    Err(error) => found.push(error),
                }
            }
            target.monitors.reverse();
        }
    }
}

/// What tells one monitor's reporter from another. It has at most a menu.
fn identity(reporter: &Block) -> (Opcode, Vec<(String, bool)>) {
    let item = |input: &Input| (input.name(), matches!(input, Input::StageName(_)));
    (reporter.opcode, reporter.inputs.iter().map(item).collect())
}

/// For each target, the pieces of all its groups.
pub fn read_afresh(
    source: &str,
    draft: &mut Draft,
    declared: FileScope,
    found: &mut Vec<Diagnostic>,
) -> (Reader, Vec<Vec<GroupPieces>>) {
    let mut reader = Reader::new(declared, target_scopes(draft));
    let lines = draft
        .sections
        .iter()
        .map(|section| lines_of(&section.groups))
        .collect();
    let survey = reader.survey(source, lines, &mut draft.tally, found);
    let pieces = reader.build(source, survey, &mut draft.tally, found);
    (reader, pieces)
}

pub fn declared_scope(draft: &Draft) -> FileScope {
    FileScope {
        colors: draft.colors.clone(),
        languages: draft.languages,
        bullets: draft.bullets.clone(),
        ..FileScope::of(&draft.project.targets)
    }
}

fn target_scopes(draft: &Draft) -> Vec<TargetScope> {
    draft.project.targets.iter().map(TargetScope::of).collect()
}

fn lines_of(groups: &[Group]) -> Vec<Lines<'_>> {
    groups.iter().map(|group| &group.lines[..]).collect()
}

//! A whole file: its main project, its variants and its tests, each read when it is asked for.

use rustc_hash::FxHashMap;

use super::declaration::{Declaration, Keyword};
use super::draft::{self, Draft, VaryLine};
use super::line::Line;
use super::outline::{self, Entry};
use super::pages::{self, PageKind, PagePiece};
use super::scope::{FileScope, Scope, TargetScope};
use super::scripts::{self, GroupPieces, TargetLines};
use super::vary::{self, Reach, Vary};
use super::{Files, Test, groups, hints, monitors, nesting, test_file};
use crate::blocks::{Language, Languages};
use crate::diagnostic::{Diagnostic, Source, Span, excerpt};
use crate::project::{Project, Script};
use crate::value::Rgb;

pub const MAIN: &str = "main";

/// How a file speaks, beyond standard English scratchblocks.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub(super) languages: Languages,
    pub(super) colors: FxHashMap<String, Rgb>,
    language: Language,
}

impl Dialect {
    /// The language that its blocks are shown in.
    pub fn language(&self) -> Language {
        self.language
    }
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub project: Project,
    pub dialect: Dialect,
    /// The blocks in which `@vary` has put another value than their text shows.
    pub varied: Vec<Span>,
}

pub struct Document<'a> {
    pub(super) source: &'a str,
    files: &'a dyn Files,
    /// The main one, and then one for each `@variant` and `@test`.
    pub(super) chapters: Vec<Chapter>,
    pub(super) aliases: Vec<Declaration>,
    /// If it is a page.
    pub(super) pieces: Vec<PagePiece>,
    /// What is wrong with all that has been read so far.
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) struct Chapter {
    pub heading: Option<Declaration>,
    pub entries: Vec<Entry>,
}

impl Chapter {
    fn variant_name(&self) -> Option<&str> {
        match &self.heading {
            None => Some(MAIN),
            Some(heading) => {
                heading.name.as_ref().filter(|_| heading.keyword == Keyword::Variant).map(|name| name.text.as_str())
            }
        }
    }

    fn varies(&self) -> bool {
        self.entries.iter().any(|entry| entry.declares(Keyword::Vary).is_some())
    }
}

impl<'a> Document<'a> {
    /// The lesson pages that it takes scripts from are added to the source.
    pub fn new(source: &'a mut Source, files: &'a dyn Files) -> Document<'a> {
        let mut diagnostics = Vec::new();
        let entries = outline::read(&source.text, &mut diagnostics);
        let entries = pages::include(entries, source, files, &mut diagnostics);
        Document::of_entries(&source.text, files, entries, diagnostics)
    }

    /// A lesson page, as a project whose one sprite has all of its scripts.
    pub fn of_page(source: &'a Source, kind: PageKind, files: &'a dyn Files) -> Document<'a> {
        let pieces = pages::pieces(&source.text, kind);
        let entries = pieces.iter().flat_map(|piece| piece.entries()).collect();
        Document { pieces, ..Document::of_entries(&source.text, files, entries, Vec::new()) }
    }

    fn of_entries(
        source: &'a str,
        files: &'a dyn Files,
        entries: Vec<Entry>,
        diagnostics: Vec<Diagnostic>,
    ) -> Document<'a> {
        let chapters = vec![Chapter { heading: None, entries: Vec::new() }];
        let mut document = Document { source, files, chapters, aliases: Vec::new(), pieces: Vec::new(), diagnostics };
        for entry in entries {
            match entry {
                Entry::Declaration(alias) if alias.keyword == Keyword::Alias => document.aliases.push(alias),
                Entry::Declaration(heading) if matches!(heading.keyword, Keyword::Variant | Keyword::Test) => {
                    let checked = document.check_heading(&heading);
                    document.diagnostics.extend(checked.err());
                    document.chapters.push(Chapter { heading: Some(heading), entries: Vec::new() });
                }
                entry => {
                    let last = document.chapters.len() - 1;
                    let in_test = document.chapters[last].variant_name().is_none();
                    document.diagnostics.extend(test_file::misplaced(&entry).filter(|_| in_test));
                    document.chapters[last].entries.push(entry);
                }
            }
        }
        document
    }

    fn check_heading(&self, heading: &Declaration) -> Result<(), Diagnostic> {
        let name = heading.name()?;
        if heading.keyword == Keyword::Test {
            return Ok(());
        } else if self.chapter(&name.text).is_some() {
            return Err(draft::twice(name));
        }
        heading.allow(&["from"])?;
        let Some(parent) = heading.get("from", |parent| parent.copy())? else { return Ok(()) };
        let error = |what: &str| Diagnostic::error(parent.span, format!("`{}` {what}", excerpt(&parent.text)));
        match self.chapter(&parent.text) {
            None => Err(error("is no variant above this one").suggest(&parent.text, self.variant_names())),
            Some(at) if self.chapters[at].varies() => Err(error("has `@vary`, so it is several variants")),
            Some(_) => Ok(()),
        }
    }

    fn chapter(&self, name: &str) -> Option<usize> {
        self.chapters.iter().position(|chapter| chapter.variant_name() == Some(name))
    }

    /// As they are declared, so that one with `@vary` is listed once.
    pub fn variant_names(&self) -> Vec<&str> {
        self.chapters.iter().filter_map(Chapter::variant_name).collect()
    }

    /// Those that a name stands for: one, or with `@vary` one for each value. None if there is no such name.
    pub fn variants(&mut self, name: &str) -> Option<Vec<Variant>> {
        if let Some(at) = self.chapter(name) {
            return Some(self.read_variants(at));
        }
        let family = name.match_indices(": ").find_map(|(end, _)| self.chapter(&name[..end]))?;
        Some(vec![self.read_variants(family).into_iter().find(|variant| variant.name == name)?])
    }

    /// The files that any variant names, whether or not it has been read.
    pub fn named_files(&self) -> Vec<String> {
        let mut names = Vec::new();
        for entry in self.chapters.iter().flat_map(|chapter| &chapter.entries) {
            if let Entry::Declaration(declaration) = entry
                && let Ok(Some(file)) = declaration.get("file", |file| file.copy())
            {
                names.push(file.text);
            }
        }
        names
    }

    pub fn main(&mut self) -> Variant {
        self.read_variants(0).swap_remove(0)
    }

    pub fn tests(&mut self, main: &Variant) -> (Vec<Test>, Vec<Vec<String>>) {
        (test_file::tests(self, main), test_file::aliases(self))
    }

    /// All that is wrong with what has been read, and the readings that were made, in the order of the text.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        Diagnostic::tidy(&mut self.diagnostics);
        hints::javascript(self.source, &self.diagnostics).map_or(self.diagnostics, |error| vec![error])
    }

    fn draft(&mut self, at: usize) -> Draft {
        let parent = self.chapters[at].heading.as_ref().map(|heading| {
            let named = heading.get("from", |parent| parent.copy()).ok().flatten();
            named.and_then(|parent| self.chapter(&parent.text)).filter(|parent| *parent < at).unwrap_or(0)
        });
        let inherited = parent.map(|parent| self.draft(parent));
        draft::read(self.source, &self.chapters[at].entries, inherited, self.files, &mut self.diagnostics)
    }

    fn read_variants(&mut self, at: usize) -> Vec<Variant> {
        let mut draft = self.draft(at);
        let (pieces, file) = self.read_blocks(&mut draft, false);
        let dialect = Dialect { languages: file.languages, colors: file.colors, language: file.main_language };
        let mut named_groups = Vec::new();
        for ((target, section), pieces) in draft.project.targets.iter_mut().zip(&draft.sections).zip(pieces) {
            named_groups.push(groups::assemble(target, &section.groups, pieces, self.source, &mut self.diagnostics));
        }
        draft.project.complete();
        let overwritten =
            draft.redeclared.iter().filter_map(|(owner, name)| vary::overwritten(&draft.project, *owner, name));
        self.diagnostics.extend(overwritten);
        let vary = |VaryLine { declaration, target, group }: &VaryLine| {
            let scripts = |(target, group): (usize, &String)| {
                let missing =
                    || Diagnostic::error(declaration.span, format!("there is no script `{}` to vary", excerpt(group)));
                named_groups[target].get(group).cloned().ok_or_else(missing)
            };
            Vary::read(
                declaration,
                Reach { target: *target, scripts: target.zip(group.as_ref()).map(scripts).transpose()? },
            )
        };
        let varies: Result<Vec<_>, _> = draft.varies.iter().map(vary).collect();
        self.diagnostics.extend(varies.iter().flatten().filter_map(|vary| vary.doubt(&draft.project)));
        let name = self.chapters[at].variant_name().unwrap_or_default().to_owned();
        let variant = Variant { name, project: draft.project, dialect, varied: Vec::new() };
        match varies.and_then(|varies| vary::grid(&variant, &varies, self.source)) {
            Ok(variants) => variants,
            Err(error) => {
                self.diagnostics.push(error);
                vec![variant]
            }
        }
    }

    /// Every script in reading order, whatever its mistakes: with its removed lines, and with no hat added.
    pub fn scripts_as_written(&mut self) -> Vec<Script> {
        let groups = self.read_as_written().1.into_iter().flatten();
        let mut scripts: Vec<Script> =
            groups.flat_map(|group| nesting::scripts(group.pieces, &mut self.diagnostics)).collect();
        scripts.sort_by_key(|script| script.blocks[0].span.start);
        scripts
    }

    /// The whole file as one project, with its variants' and its tests' lines where they stand.
    pub(super) fn read_as_written(&mut self) -> (Draft, Vec<Vec<GroupPieces>>, FileScope) {
        let entries: Vec<_> = self.chapters.iter().flat_map(|chapter| chapter.entries.iter().cloned()).collect();
        let mut draft = draft::read(self.source, &entries, None, self.files, &mut self.diagnostics);
        let (groups, file) =
            self.read_blocks(&mut draft, self.chapters.iter().any(|chapter| chapter.variant_name().is_none()));
        (draft, groups, file)
    }

    /// Reads a draft's monitors into it, and its lines as pieces.
    fn read_blocks(&mut self, draft: &mut Draft, testing: bool) -> (Vec<Vec<GroupPieces>>, FileScope) {
        let (source, diagnostics) = (self.source, &mut self.diagnostics);
        let mut file = FileScope {
            colors: draft.colors.clone(),
            languages: draft.languages,
            testing,
            ..FileScope::of(&draft.project.targets)
        };
        let mut targets: Vec<_> = (draft.project.targets.iter().zip(&draft.sections))
            .map(|(target, section)| TargetLines {
                scope: TargetScope::of(target),
                groups: section.groups.iter().map(|group| read_lines(source, &group.lines)).collect(),
            })
            .collect();
        let groups = scripts::read(source, &mut file, &mut targets, diagnostics);
        for ((target, section), lines) in draft.project.targets.iter_mut().zip(&draft.sections).zip(&targets) {
            let scope = Scope { source, file: &file, target: &lines.scope, definition: None };
            for declaration in &section.monitors {
                match monitors::read(declaration, scope, diagnostics) {
                    Ok(monitor) => {
                        target.monitors.retain(|earlier| earlier.reporter != monitor.reporter);
                        target.monitors.push(monitor);
                    }
                    Err(error) => diagnostics.push(error),
                }
            }
        }
        (groups, file)
    }
}

pub(super) fn read_lines(source: &str, lines: &[(Span, super::line::Gap)]) -> Vec<Line> {
    lines.iter().map(|(span, gap)| Line::read(source, *span, *gap)).collect()
}

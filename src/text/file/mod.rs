//! A whole file: its main project, its variants and its tests, each read when it is asked for.

mod bullets;
pub(super) mod declaration;
pub(super) mod draft;
mod edit;
pub(super) mod fragments;
mod groups;
mod helpers;
pub(super) mod include;
mod lineage;
pub(super) mod monitors;
pub(super) mod outline;
mod pattern;
pub(super) mod points;
pub(super) mod reporter;
mod shapes;
pub(super) mod test_file;
mod test_mistakes;
pub(super) mod vary;

use rustc_hash::FxHashMap;

use super::line::hints;
use super::line::scope::{ColorNames, FileScope};
use super::pages;
use super::pages::{PageKind, PagePiece};
use super::script::GroupPieces;
use super::script::nesting;
use super::size;
use super::size::Tally;
use super::{Files, Test};
use crate::model::blocks::{Language, Languages};
use crate::model::diagnostic::{Diagnostic, Ignored, Source, Span, excerpt};
use crate::model::project::{Project, Script};
use crate::model::value::Rgb;
use bullets::Origin;
use declaration::{Declaration, Keyword, Phrase};
use draft::{Draft, VaryLine};
use lineage::{Lineage, Scripts};
use outline::Entry;
use vary::{Reach, Vary};

pub const MAIN: &str = "main";

/// How a file speaks, beyond standard English scratchblocks.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub(super) languages: Languages,
    pub(super) colors: FxHashMap<String, Rgb>,
    language: Language,
}

impl Dialect {
    /// One that only shows its blocks in a language.
    pub fn of(language: Language) -> Dialect {
        Dialect {
            language,
            ..Dialect::default()
        }
    }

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
    /// For a step of a lesson, the name of the variant that it goes on from.
    pub follows: Option<String>,
}

impl Variant {
    /// The only one of a project that has no text.
    pub fn main(project: Project) -> Variant {
        Variant {
            name: MAIN.to_owned(),
            project,
            dialect: Dialect::default(),
            varied: Vec::new(),
            follows: None,
        }
    }
}

pub struct Document<'a> {
    pub(super) source: &'a str,
    files: &'a dyn Files,
    /// The main one, and then one for each `@variant`, `@test` and `@helpers`.
    pub(super) chapters: Vec<Chapter>,
    /// The first chapter of each variant's name.
    places: FxHashMap<String, usize>,
    lineage: Lineage,
    /// The chapter of the lesson's last step, or else the main one.
    last_step: usize,
    /// What all its declarations hold.
    pub(super) tally: Tally,
    /// The size of the variants that it has given out, in blocks.
    given: usize,
    pub(super) aliases: Vec<Declaration>,
    /// It holds for every variant, wherever it is written.
    pub ignored: Ignored,
    /// If it is a page.
    pub(super) page_pieces: Vec<PagePiece>,
    origin: Origin,
    /// What is wrong with all that has been read so far.
    pub(super) diagnostics: Vec<Diagnostic>,
}

pub(super) struct Chapter {
    pub heading: Option<Declaration>,
    pub entries: Vec<Entry>,
    /// For a step of a lesson, the chapter that it goes on from.
    follows: Option<usize>,
}

impl Chapter {
    fn variant_name(&self) -> Option<&str> {
        match &self.heading {
            None => Some(MAIN),
            Some(heading) => heading
                .name
                .as_ref()
                .filter(|_| heading.keyword == Keyword::Variant)
                .map(|name| name.text.as_str()),
        }
    }

    /// Its `@test` or `@helpers`.
    fn testing_heading(&self) -> Option<&Declaration> {
        self.heading
            .as_ref()
            .filter(|heading| heading.keyword != Keyword::Variant)
    }

    fn varies(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| entry.declares(Keyword::Vary).is_some())
    }
}

impl<'a> Document<'a> {
    /// The lesson pages that it takes scripts from are added to the source.
    pub fn new(source: &'a mut Source, files: &'a dyn Files) -> Document<'a> {
        let mut diagnostics = Vec::new();
        let mut tally = Tally::default();
        let entries = outline::read(&source.text, &mut tally, &mut diagnostics);
        let entries = include::include(entries, source, files, &mut diagnostics);
        Document {
            tally,
            ..Document::of_entries(&source.text, files, entries, diagnostics)
        }
    }

    /// A lesson page, as a project whose one sprite has all of its scripts.
    pub fn of_page(source: &'a Source, kind: PageKind, files: &'a dyn Files) -> Document<'a> {
        let mut page = pages::Page::read(&source.text, kind);
        page.warnings.extend(page.lack_of_scripts());
        let entries = page.pieces.iter().flat_map(outline::entries_of).collect();
        let origin = if kind == PageKind::Plain {
            Origin::Typed
        } else {
            Origin::Drawn
        };
        Document {
            page_pieces: page.pieces,
            ignored: page.ignored,
            origin,
            ..Document::of_entries(&source.text, files, entries, page.warnings)
        }
    }

    fn of_entries(
        source: &'a str,
        files: &'a dyn Files,
        entries: Vec<Entry>,
        diagnostics: Vec<Diagnostic>,
    ) -> Document<'a> {
        let chapters = vec![Chapter {
            heading: None,
            entries: Vec::new(),
            follows: None,
        }];
        let mut document = Document {
            source,
            files,
            chapters,
            places: [(MAIN.to_owned(), 0)].into_iter().collect(),
            lineage: Lineage::default(),
            last_step: 0,
            tally: Tally::default(),
            given: 0,
            aliases: Vec::new(),
            ignored: Ignored::default(),
            page_pieces: Vec::new(),
            origin: Origin::Typed,
            diagnostics,
        };
        document.lineage.add(None);
        for entry in entries {
            match entry {
                Entry::Declaration(line) if line.keyword == Keyword::Ignore => match line.codes() {
                    Ok(codes) => document.ignored.add(&codes),
                    Err(error) => document.diagnostics.push(error),
                },
                Entry::Declaration(alias) if alias.keyword == Keyword::Alias => {
                    document.aliases.push(*alias)
                }
                Entry::Declaration(heading) if heading.keyword.begins_chapter() => {
                    document.begin_chapter(*heading);
                }
                entry => {
                    let last = document.chapters.len() - 1;
                    if let Some(heading) = document.chapters[last].testing_heading() {
                        let error = test_file::misplaced(&entry, heading.keyword);
                        document.diagnostics.extend(error);
                    }
                    document.chapters[last].entries.push(entry);
                }
            }
        }
        document
    }

    fn begin_chapter(&mut self, heading: Declaration) {
        let checked = self.check_heading(&heading);
        self.diagnostics.extend(checked.err());
        let named = heading.get("from", |parent| parent.copy()).ok().flatten();
        let is_step = matches!(heading.get("step", Phrase::flag), Ok(Some(true)))
            && heading.keyword == Keyword::Variant;
        let usual_parent = if is_step { self.last_step } else { 0 };
        let parent = named
            .and_then(|parent| self.chapter(&parent.text))
            .unwrap_or(usual_parent);
        if is_step {
            self.last_step = self.chapters.len();
        }
        self.lineage
            .add((heading.keyword == Keyword::Variant).then_some(parent));
        let chapter = Chapter {
            heading: Some(heading),
            entries: Vec::new(),
            follows: is_step.then_some(parent),
        };
        if let Some(name) = chapter.variant_name() {
            self.places
                .entry(name.to_owned())
                .or_insert(self.chapters.len());
        }
        self.chapters.push(chapter);
    }

    fn check_heading(&self, heading: &Declaration) -> Result<(), Diagnostic> {
        if heading.keyword == Keyword::Helpers {
            return heading.allow(&[]);
        }
        let name = heading.name()?;
        if heading.keyword == Keyword::Test {
            return Ok(());
        } else if self.chapter(&name.text).is_some() {
            return Err(draft::twice(name));
        }
        heading.allow(&["from", "step"])?;
        let is_step = heading.get("step", Phrase::flag)? == Some(true);
        let Some(parent) = heading.get("from", |parent| parent.copy())? else {
            if is_step && self.chapters[self.last_step].varies() {
                let message = "the step before this one has `@vary`, so it is several variants";
                return Err(Diagnostic::error(name.span, message));
            }
            return Ok(());
        };
        let error = |what: &str| {
            Diagnostic::error(parent.span, format!("`{}` {what}", excerpt(&parent.text)))
        };
        match self.chapter(&parent.text) {
            None => {
                Err(error("is no variant above this one")
                    .suggest(&parent.text, self.variant_names()))
            }
            Some(at) if self.chapters[at].varies() => {
                Err(error("has `@vary`, so it is several variants"))
            }
            Some(_) => Ok(()),
        }
    }

    fn chapter(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The variant to take where none is named: a lesson's last step, or else the main one.
    pub fn default_variant(&self) -> &str {
        self.name_of(self.last_step)
    }

    fn name_of(&self, chapter: usize) -> &str {
        self.chapters[chapter].variant_name().unwrap_or_default()
    }

    /// As they are declared, so that one with `@vary` is listed once.
    pub fn variant_names(&self) -> Vec<&str> {
        self.chapters
            .iter()
            .filter_map(Chapter::variant_name)
            .collect()
    }

    /// Those that a name stands for: one, or with `@vary` one for each value. None if there is no
    /// such name. Once the variants that have been asked for are past the limit, which is an error,
    /// it gives no more.
    pub fn variants(&mut self, name: &str) -> Option<Vec<Variant>> {
        let family = || {
            name.match_indices(": ")
                .find_map(|(end, _)| self.chapter(&name[..end]))
        };
        let at = self.chapter(name).or_else(family)?;
        if size::check_variants(self.given, Span::default()).is_err() {
            return Some(Vec::new());
        }
        let mut variants = self.read_variants(at);
        if self.chapter(name).is_none() {
            variants = vec![variants.into_iter().find(|variant| variant.name == name)?];
        }
        self.given += variants
            .iter()
            .map(|variant| size::in_blocks(&variant.project))
            .sum::<usize>();
        let span = self.chapters[at]
            .heading
            .as_ref()
            .map_or(Span::default(), |heading| heading.span);
        self.diagnostics
            .extend(size::check_variants(self.given, span).err());
        Some(variants)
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

    #[cfg(any(test, feature = "internals"))]
    pub fn main(&mut self) -> Variant {
        self.read_variants(0).swap_remove(0)
    }

    pub fn tests(&mut self, main: &Variant) -> (Vec<Test>, Vec<Vec<String>>) {
        (test_file::tests(self, main), test_file::aliases(self))
    }

    /// All that is wrong with what has been read, and the readings that were made, in the order of
    /// the text.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        Diagnostic::tidy(&mut self.diagnostics);
        hints::javascript(self.source, &self.diagnostics)
            .map_or(self.diagnostics, |error| vec![error])
    }

    /// What the main variant starts from.
    fn blank_draft(&mut self) -> Draft {
        Draft::blank(
            self.tally,
            bullets::find(
                &self.chapters[0].entries,
                self.source,
                self.origin,
                &mut self.diagnostics,
            ),
        )
    }

    /// A chapter's draft and its scripts, with all that it inherits.
    fn read_chapter(&mut self, at: usize) -> (Draft, Scripts) {
        let (inherited, path) = self.lineage.path_to(at);
        let (mut draft, mut scripts) = match inherited {
            Some((draft, scripts)) => (draft, Some(scripts)),
            None => (self.blank_draft(), None),
        };
        for chapter in path {
            let start = if chapter == 0 {
                draft
            } else {
                draft.inherited()
            };
            let entries = self.chapters[chapter].entries.iter();
            draft = draft::read(
                self.source,
                entries,
                start,
                self.files,
                &mut self.diagnostics,
            );
            if draft.has_removed {
                scripts = None;
            }
        }
        let scripts = Scripts::read(self.source, &mut draft, scripts, &mut self.diagnostics);
        (draft, scripts)
    }

    fn read_variants(&mut self, at: usize) -> Vec<Variant> {
        let (mut draft, scripts) = self.read_chapter(at);
        let mut project = draft.project.clone();
        project.ignored = self.ignored.clone();
        scripts.add_monitors(
            self.source,
            &draft.sections,
            &mut project,
            &mut self.diagnostics,
        );
        let file = &scripts.reader.file;
        let dialect = Dialect {
            languages: file.languages,
            colors: file.colors.clone(),
            language: file.main_language,
        };
        let varies = std::mem::take(&mut draft.varies);
        let redeclared = std::mem::take(&mut draft.redeclared);
        let assemblies = if self.lineage.has_unread_children(at) {
            let assemblies = scripts.assemblies.clone();
            self.lineage.keep(at, draft, scripts);
            assemblies
        } else {
            scripts.assemblies
        };
        let mut named_groups = Vec::new();
        for (target, assembly) in project.targets.iter_mut().zip(assemblies) {
            named_groups.push(assembly.finish(target, &mut self.diagnostics));
        }
        project.complete();
        let overwritten = redeclared
            .iter()
            .filter_map(|(owner, name)| vary::overwritten(&project, *owner, name));
        self.diagnostics.extend(overwritten);
        let vary = |VaryLine {
                        declaration,
                        target,
                        group,
                    }: &VaryLine| {
            let scripts = |(target, group): (usize, &String)| {
                let missing = || {
                    Diagnostic::error(
                        declaration.span,
                        format!("there is no script `{}` to vary", excerpt(group)),
                    )
                };
                named_groups[target].get(group).cloned().ok_or_else(missing)
            };
            Vary::read(
                declaration,
                Reach {
                    target: *target,
                    scripts: target.zip(group.as_ref()).map(scripts).transpose()?,
                },
            )
        };
        let varies: Result<Vec<_>, _> = varies.iter().map(vary).collect();
        self.diagnostics.extend(
            varies
                .iter()
                .flatten()
                .filter_map(|vary| vary.doubt(&project)),
        );
        let follows = self.chapters[at].follows;
        let variant = Variant {
            name: self.name_of(at).to_owned(),
            project,
            dialect,
            varied: Vec::new(),
            follows: follows.map(|parent| self.name_of(parent).to_owned()),
        };
        if varies.as_ref().is_ok_and(Vec::is_empty) {
            return vec![variant];
        }
        match varies.and_then(|varies| vary::grid(&variant, &varies, self.source)) {
            Ok(variants) => variants,
            Err(error) => {
                self.diagnostics.push(error);
                vec![variant]
            }
        }
    }

    /// Every script in reading order, whatever its mistakes: with its removed lines, and with no
    /// hat added.
    pub fn scripts_as_written(&mut self) -> Vec<Script> {
        let groups = self
            .read_as_written(ColorNames::Resolved)
            .1
            .into_iter()
            .flatten();
        let mut scripts: Vec<Script> = groups
            .flat_map(|group| nesting::scripts(group.pieces, &mut self.diagnostics))
            .collect();
        scripts.sort_by_key(|script| script.blocks[0].span.start);
        scripts
    }

    /// The whole file as one project, with its variants' lines where they stand. The tests and
    /// their helpers are one more sprite, since they share no custom blocks with the project.
    pub(super) fn read_as_written(
        &mut self,
        color_names: ColorNames,
    ) -> (Draft, Vec<Vec<GroupPieces>>, FileScope) {
        let blank = self.blank_draft();
        let (tests, variants): (Vec<_>, Vec<_>) = self
            .chapters
            .iter()
            .partition(|chapter| chapter.testing_heading().is_some());
        let first_heading = tests.first().and_then(|chapter| chapter.testing_heading());
        let sprite_of_tests = first_heading.map(|heading| {
            Entry::Declaration(Declaration::implied_sprite("@test", heading.span).into())
        });
        let entries = (variants.iter().flat_map(|chapter| &chapter.entries))
            .chain(&sprite_of_tests)
            .chain(tests.iter().flat_map(|chapter| &chapter.entries));
        let mut draft = draft::read(
            self.source,
            entries,
            blank,
            self.files,
            &mut self.diagnostics,
        );
        let declared = FileScope {
            testing: !tests.is_empty(),
            color_names,
            ..lineage::declared_scope(&draft)
        };
        let (reader, groups) =
            lineage::read_afresh(self.source, &mut draft, declared, &mut self.diagnostics);
        (draft, groups, reader.file)
    }
}

//! Opens a project file of any format, with all that is wrong with it.
//!
//! Files come from the [`Disk`] that is handed in.

mod costumes;
mod decoding;
mod disk;
mod folder;
mod kind;
mod lesson;
mod pages;

use std::path::{Path, PathBuf};

pub use costumes::{bad_costumes, stand_ins_shown};
pub use decoding::{decode, overlong_line};
pub use disk::{Disk, FileError};
use folder::Folder;
pub use folder::{folder_of, read_in_reach, without_dots};
pub use kind::{is_archive, is_project, kind_within_limits, may_be_project};
pub use lesson::{Followed, PageFile, follow, is_lesson};

use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::model::blocks::Language;
use crate::model::diagnostic::{
    Code, Diagnostic, Ignored, Severity, Source, Span, excerpt, nearest,
};
use crate::model::project::{Block, Input, Project};
use crate::text::{
    Care, Dialect, Document, Files, Formatted, MAIN, NoFiles, PageKind, Test, Variant,
};
use crate::{sb3, text};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The variant to take instead of `main`, or of a lesson's last step.
    pub variant: Option<String>,
    /// Folders besides its own that a project may read files from.
    pub allowed: Vec<PathBuf>,
    /// The project that a lesson's pages start from.
    pub starter: Option<PathBuf>,
}

/// What may be read besides the file or the folder that is opened.
#[derive(Clone, Copy, Default)]
pub struct Sources<'a> {
    /// Folders besides its own that a project may read files from.
    pub allowed: &'a [PathBuf],
    /// The project that a lesson's pages start from.
    pub starter: Option<&'a Path>,
}

impl Options {
    fn sources(&self) -> Sources<'_> {
        Sources {
            allowed: &self.allowed,
            starter: self.starter.as_deref(),
        }
    }
}

/// One variant of a file, ready to run.
pub struct Loaded {
    /// The name of the variant.
    pub variant: String,
    pub source: Source,
    pub playable: Playable,
    pub dialect: Dialect,
    /// Those from reading it. A `check::Review` adds the rest.
    pub warnings: Vec<Diagnostic>,
    /// The project's file, and then those that any of its variants names.
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Page(PageKind),
    Archive,
    /// Pages that have been followed, step by step.
    Lesson,
}

/// How much of a file to read.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    /// A lesson's last step, or else the main variant.
    Default,
    Variants(&'a [String]),
    AllVariants,
    /// The tests too.
    Everything,
}

/// What a file holds, whatever its mistakes.
pub struct Contents {
    pub kind: Kind,
    pub source: Source,
    pub variants: Vec<Variant>,
    /// The name of the one that [`Wanted::Default`] takes.
    pub default_variant: String,
    pub tests: Vec<Test>,
    pub aliases: Vec<Vec<String>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The codes that it turns off. `diagnostics` still has their findings.
    pub ignored: Ignored,
    pub files: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} has mistakes", .0.name)]
    Mistakes(Box<Source>, Vec<Diagnostic>),
}

/// Opens one variant and compiles it.
pub fn open(
    disk: &dyn Disk,
    path: &Path,
    options: &Options,
    purpose: Purpose,
) -> Result<Loaded, LoadError> {
    if options.starter.is_some() && !is_lesson(disk, path, options.sources()) && disk.exists(path) {
        let why = "it is a project, and --starter is for a lesson's pages";
        return Err(FileError::reading(path, why).into());
    }
    let wanted = match &options.variant {
        Some(name) => Wanted::Variants(std::slice::from_ref(name)),
        None => Wanted::Default,
    };
    read(disk, path, options.sources(), wanted)?.into_loaded(options.variant.as_deref(), purpose)
}

/// As [`open`], for a text that names no files.
pub fn open_text(text: &str, purpose: Purpose) -> Result<Loaded, LoadError> {
    let name = Path::new("the text");
    let (contents, _) = read_text(name, text.as_bytes(), &NoFiles, Wanted::Default)?;
    contents.into_loaded(None, purpose)
}

pub fn read(
    disk: &dyn Disk,
    path: &Path,
    sources: Sources<'_>,
    wanted: Wanted<'_>,
) -> Result<Contents, FileError> {
    if is_lesson(disk, path, sources) {
        return follow(disk, &[path.to_owned()], sources)?.into_contents(wanted);
    }
    read_bytes(disk, path, disk.read(path)?, sources.allowed, wanted)
}

/// A file's own text, with its scripts as standard scratchblocks.
pub fn formatted(
    disk: &dyn Disk,
    path: &Path,
    contents: &Contents,
    allowed: &[PathBuf],
    language: Option<Language>,
    care: Care,
) -> Formatted {
    let mut source = Source::new(&contents.source.name, contents.source.own_text());
    let length = source.text.len();
    let folder = Folder::of(disk, path, allowed);
    match contents.kind {
        Kind::Page(kind) => {
            Document::of_page(&source, kind, &folder).formatted(length, language, care)
        }
        _ => Document::new(&mut source, &folder).formatted(length, language, care),
    }
}

/// As [`read`], for what would be a file's bytes.
pub fn read_bytes(
    disk: &dyn Disk,
    path: &Path,
    bytes: Vec<u8>,
    allowed: &[PathBuf],
    wanted: Wanted<'_>,
) -> Result<Contents, FileError> {
    if is_archive(path, &bytes) {
        if let Wanted::Variants(names) = wanted
            && let Some(name) = names.iter().find(|name| *name != MAIN)
        {
            return Err(no_variant(path, name, &[MAIN]));
        }
        let (project, diagnostics) =
            sb3::read(bytes.into()).map_err(|error| FileError::reading(path, error))?;
        return Ok(Contents {
            diagnostics,
            files: vec![path.to_owned()],
            ..Contents::of_project(Kind::Archive, path, project)
        });
    }
    let folder = Folder::of(disk, path, allowed);
    let (contents, named) = read_text(path, &bytes, &folder, wanted)?;
    for name in named {
        folder.note(&name);
    }
    Ok(Contents {
        files: folder.into_asked(),
        ..contents
    })
}

fn no_variant(path: &Path, name: &str, known: &[&str]) -> FileError {
    let advice = match nearest(name, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("it has: {}", known.join(", ")),
    };
    FileError::reading(
        path,
        format!("it has no variant `{}`; {advice}", excerpt(name)),
    )
}

/// Reads a project's text or a page. It comes with the names of the files that any of its variants
/// reads.
fn read_text(
    path: &Path,
    bytes: &[u8],
    folder: &dyn Files,
    wanted: Wanted<'_>,
) -> Result<(Contents, Vec<String>), FileError> {
    let saved = decoding::decode_as_saved(path, bytes)?;
    let page = kind_within_limits(path, &saved)?;
    let mut source = Source::from_saved(path.display().to_string(), saved);
    let mut document = match page {
        Some(kind) => {
            source.read_as(kind.unescape(&source.text));
            Document::of_page(&source, kind, folder)
        }
        None => Document::new(&mut source, folder),
    };
    let default_variant = document.default_variant().to_owned();
    let names = match wanted {
        Wanted::Default => vec![default_variant.clone()],
        Wanted::Variants(names) => names.to_vec(),
        _ => document
            .variant_names()
            .into_iter()
            .map(str::to_owned)
            .collect(),
    };
    let mut variants = Vec::new();
    for name in names {
        variants.extend(
            document
                .variants(&name)
                .ok_or_else(|| no_variant(path, &name, &document.variant_names()))?,
        );
    }
    let (tests, aliases) = if matches!(wanted, Wanted::Everything) {
        let is_default = |variant: &&Variant| variant.name == default_variant;
        document.tests(variants.iter().find(is_default).unwrap_or(&variants[0]))
    } else {
        (Vec::new(), Vec::new())
    };
    let named = document.named_files();
    let ignored = document.ignored.clone();
    let diagnostics = document.finish();
    let kind = page.map_or(Kind::Text, Kind::Page);
    Ok((
        Contents {
            kind,
            source,
            variants,
            default_variant,
            tests,
            aliases,
            diagnostics,
            ignored,
            files: Vec::new(),
        },
        named,
    ))
}

impl Contents {
    /// For a project that has no text.
    fn of_project(kind: Kind, path: &Path, project: Project) -> Contents {
        Contents {
            kind,
            source: Source::new(path.display().to_string(), ""),
            ignored: project.ignored.clone(),
            variants: vec![Variant::main(project)],
            default_variant: MAIN.to_owned(),
            tests: Vec::new(),
            aliases: Vec::new(),
            diagnostics: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Compiles the variant that has been read under this name, or by default.
    pub fn into_loaded(
        mut self,
        name: Option<&str>,
        purpose: Purpose,
    ) -> Result<Loaded, LoadError> {
        if purpose == Purpose::Stepping {
            self.add_listing();
        }
        if let [first, _, ..] = &self.variants[..] {
            let count = self.variants.len();
            let first = excerpt(&first.name);
            let why = format!(
                "`{}` is {count} variants; name one, like `{first}`",
                excerpt(name.unwrap_or(&self.default_variant))
            );
            return Err(FileError::reading(&self.files[0], why).into());
        }
        let Variant {
            name,
            project,
            dialect,
            ..
        } = self.variants.remove(0);
        let playable = Playable::new(project, purpose);
        self.look_over(&playable);
        let warnings = self.warnings()?;
        Ok(Loaded {
            variant: name,
            source: self.source,
            playable,
            dialect,
            warnings,
            files: self.files,
        })
    }

    /// Gives an `.sb3` the text that it would be converted to, so that its blocks have lines.
    pub fn add_listing(&mut self) {
        if self.kind != Kind::Archive {
            return;
        }
        let project = &mut self.variants[0].project;
        self.source = Source::new(&self.source.name, text::listing(project, Language::ENGLISH));
        let listed = text::scripts_as_written(&self.source.text);
        let scripts = project.targets.iter_mut().flat_map(|it| &mut it.scripts);
        // The listing has each target's loose blocks after its other scripts.
        let (started, loose): (Vec<_>, Vec<_>) = scripts.partition(|it| it.hat().is_some());
        let (listed_started, listed_loose): (Vec<_>, Vec<_>) =
            listed.iter().partition(|it| it.hat().is_some());
        let pairs = started.into_iter().zip(listed_started);
        for (script, listed) in pairs.chain(loose.into_iter().zip(listed_loose)) {
            copy_spans(&mut script.blocks, &listed.blocks);
        }
    }

    /// Adds an error for each picture of a text that cannot be shown, since its author wants to
    /// hear of that now. Scratch shows a stand-in for one in an `.sb3`, when it is first worn.
    pub fn look_over(&mut self, playable: &Playable) {
        let has_own_art = matches!(self.kind, Kind::Text | Kind::Page(_));
        if has_own_art && !self.diagnostics.iter().any(Diagnostic::is_error) {
            self.diagnostics.extend(bad_costumes(playable));
        }
    }

    /// Takes the warnings, unless there is an error.
    pub fn warnings(&mut self) -> Result<Vec<Diagnostic>, LoadError> {
        let mut found = std::mem::take(&mut self.diagnostics);
        self.ignored.apply(&mut found);
        let guesses = found.iter().filter(|it| it.code == Code::Guess).count();
        found.retain(|found| found.severity > Severity::Reading || found.code == Code::NearMatch);
        if guesses > 0 {
            let guesses = if guesses == 1 {
                "1 guess".to_owned()
            } else {
                format!("{guesses} guesses")
            };
            let message =
                format!("following the pages takes {guesses}; see `greenflag check --lesson`");
            found.push(Diagnostic::guess(Span::default(), message));
        }
        Diagnostic::tidy(&mut found);
        if found.iter().any(Diagnostic::is_error) {
            Err(LoadError::Mistakes(self.source.clone().into(), found))
        } else {
            Ok(found)
        }
    }
}

fn copy_spans(blocks: &mut [Block], listed: &[Block]) {
    for (block, listed) in blocks.iter_mut().zip(listed) {
        block.span = listed.span;
        block.input_spans = listed.input_spans.clone();
        for (input, listed) in block.inputs.iter_mut().zip(&listed.inputs) {
            if let (Input::Block(inner), Some(listed)) = (input, listed.block()) {
                copy_spans(std::slice::from_mut(inner), std::slice::from_ref(listed));
            }
        }
        for (body, listed) in block.bodies.iter_mut().zip(&listed.bodies) {
            copy_spans(body, listed);
        }
    }
}

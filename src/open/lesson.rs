//! Opens a lesson: reads its pages and its starter, and has it followed.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::pages::{page_name, page_texts};
use super::{Contents, Disk, FileError, Kind, Sources, Wanted, kind_within_limits, no_variant};
use crate::lesson::{self, Lesson, Page};
use crate::model::diagnostic::{Code, Diagnostic, Severity, Source};
use crate::model::limits;
use crate::model::project::Project;
use crate::text::{self, MAIN, PageKind, Test, Variant};

/// A lesson with what it was read from.
pub struct Followed {
    pub lesson: Lesson,
    /// The starter's text, and then the pages.
    pub source: Source,
    pub files: Vec<PathBuf>,
    pub pages: Vec<PageFile>,
    /// The starter's.
    tests: Vec<Test>,
    aliases: Vec<Vec<String>>,
}

pub struct PageFile {
    pub path: PathBuf,
    /// Its file's name without the ending, or an index's folder's.
    pub name: String,
    pub kind: PageKind,
    /// Where it lies in the source's text.
    pub range: Range<usize>,
}

/// A folder is one. A page is one with a starter, and by itself a project of all its scripts.
pub fn is_lesson(disk: &dyn Disk, path: &Path, sources: Sources<'_>) -> bool {
    let is_page = PageKind::of(path).is_some() && !super::may_be_project(path);
    disk.is_folder(path) || is_page && sources.starter.is_some()
}

/// `paths` are pages and folders of pages, at least one.
pub fn follow(
    disk: &dyn Disk,
    paths: &[PathBuf],
    sources: Sources<'_>,
) -> Result<Followed, FileError> {
    let refusal = |why: &dyn ToString| FileError::reading(&paths[0], why.to_string());
    let mut start = read_starter(disk, sources)?;
    let mut source = start.source;
    source.name_after(paths[0].display().to_string());
    let mut page_files = Vec::new();
    let mut pages = Vec::new();
    for (path, saved) in page_texts(disk, paths, sources)? {
        let kind = kind_within_limits(&path, &saved)?;
        let kind = PageKind::of(&path).or(kind).unwrap_or(PageKind::Plain);
        let page = kind.source(path.display().to_string(), saved);
        let length = page.text.len();
        let at = source.include(page);
        let (parts, warnings, ignored) = text::parts(&source.text, at..at + length, kind);
        start.variants[0].project.ignored.add(&ignored);
        // A lesson whose comment does nothing would be followed in another way than its author says.
        start
            .diagnostics
            .extend(warnings.into_iter().map(|it| match it.code {
                Code::Instruction => Diagnostic {
                    severity: Severity::Error,
                    ..it
                },
                _ => it,
            }));
        let name = page_name(&path);
        pages.push(Page {
            name: name.clone(),
            parts,
        });
        page_files.push(PageFile {
            path,
            name,
            kind,
            range: at..at + length,
        });
    }
    let Variant {
        project, dialect, ..
    } = start.variants.remove(0);
    let mut lesson =
        lesson::follow(&source, &pages, project, dialect).map_err(|why| refusal(&why))?;
    lesson.findings.append(&mut start.diagnostics);
    Diagnostic::tidy(&mut lesson.findings);
    let mut files: Vec<PathBuf> = page_files.iter().map(|it| it.path.clone()).collect();
    files.append(&mut start.files);
    Ok(Followed {
        lesson,
        source,
        files,
        pages: page_files,
        tests: start.tests,
        aliases: start.aliases,
    })
}

/// The starter, with only the variant that it has by default. With none it is an empty stage.
fn read_starter(disk: &dyn Disk, sources: Sources<'_>) -> Result<Contents, FileError> {
    let Some(path) = sources.starter else {
        return Ok(Contents::of_project(
            Kind::Text,
            Path::new(""),
            Project::default(),
        ));
    };
    if !super::may_be_project(path) {
        return Err(FileError::reading(
            path,
            "a starter is an .sb3 or .sb-text project",
        ));
    }
    let mut starter = super::read_bytes(
        disk,
        path,
        disk.read(path)?,
        sources.allowed,
        Wanted::Everything,
    )?;
    starter.add_listing();
    let default = starter
        .variants
        .iter()
        .position(|it| it.name == starter.default_variant);
    starter.variants.swap(0, default.unwrap_or(0));
    Ok(starter)
}

impl Followed {
    /// The error for a lesson whose steps are too large to hold at once.
    pub fn check_size(&self) -> Result<(), FileError> {
        let lesson = &self.lesson;
        let end = lesson.after(&lesson.steps[lesson.steps.len() - 1]).variant;
        if end.project.size() * lesson.steps.len() > limits::VARIED_BLOCKS {
            let too_large =
                lesson::Refusal::TooLarge(limits::VARIED_BLOCKS, "blocks in all its steps");
            return Err(FileError::reading(Path::new(&self.source.name), too_large));
        }
        Ok(())
    }

    pub fn into_contents(self, wanted: Wanted<'_>) -> Result<Contents, FileError> {
        let path = Path::new(&self.source.name);
        let steps = &self.lesson.steps;
        let end = &steps[steps.len() - 1];
        let named = |name: &String| {
            let known: Vec<&str> = steps.iter().map(|step| step.name.as_str()).collect();
            let step = steps.iter().find(|step| step.name == *name);
            step.ok_or_else(|| no_variant(path, name, &known))
        };
        let wanted_steps = match wanted {
            Wanted::Default => vec![end],
            Wanted::Variants(names) => names.iter().map(named).collect::<Result<_, _>>()?,
            Wanted::AllVariants | Wanted::Everything => {
                self.check_size()?;
                steps.iter().collect()
            }
        };
        let variants = wanted_steps
            .into_iter()
            .map(|step| self.lesson.after(step).variant)
            .collect();
        let default_variant = end.name.clone();
        // The starter's tests are for the lesson's end, unless they name steps.
        let mut tests = self.tests;
        for test in &mut tests {
            if test.variants.as_deref() == Some(&[MAIN.to_owned()]) {
                test.variants = Some(vec![default_variant.clone()]);
            }
        }
        Ok(Contents {
            kind: Kind::Lesson,
            ignored: self.lesson.scene.ignored.clone(),
            source: self.source,
            variants,
            default_variant,
            tests,
            aliases: self.aliases,
            diagnostics: self.lesson.findings,
            files: self.files,
        })
    }
}

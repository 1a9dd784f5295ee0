//! Opens a project file of either format, with all that is wrong with it.

use std::path::{Path, PathBuf};

use crate::compile::Purpose;
use crate::diagnostic::{Diagnostic, Source, excerpt};
use crate::files::{self, FileError, Folder};
use crate::project::Project;
use crate::vm::Playable;
use crate::{check, sb3, syntax};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The variant to take instead of `main`.
    pub variant: Option<String>,
    /// Folders besides its own that a project may read files from.
    pub allowed: Vec<PathBuf>,
}

pub struct Loaded {
    pub source: Source,
    pub playable: Playable,
    pub warnings: Vec<Diagnostic>,
    /// The project's file and those that it names.
    pub files: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{} has mistakes", .0.name)]
    Mistakes(Source, Vec<Diagnostic>),
}

/// Opens a `.sb-text` or an `.sb3` and compiles it.
pub fn open(path: &Path, options: &Options, purpose: Purpose) -> Result<Loaded, LoadError> {
    let bytes = files::read(path)?;
    let mut source = Source { name: path.display().to_string(), text: String::new() };
    let folder = Folder { own: files::folder_of(path), allowed: &options.allowed, asked: vec![path.to_owned()].into() };
    if let Some(variant) = options.variant.as_ref().filter(|variant| *variant != "main") {
        return Err(FileError::reading(path, format!("it has no variant `{}`", excerpt(variant))).into());
    }
    let is_archive = is_archive(path, &bytes);
    let (project, mut diagnostics) = if is_archive {
        sb3::read(bytes.into()).map_err(|error| FileError::reading(path, error))?
    } else {
        source.text = files::decode(path, &bytes)?;
        syntax::read(&source.text, &folder)
    };
    diagnostics.extend(check::offline_extensions(&project));
    if !is_archive && !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.extend(check::missing_names(&project));
    }
    let playable = Playable::new(project, purpose);
    // An author wants to hear of a bad picture now. Scratch shows a stand-in for one in an .sb3, when it is first worn.
    if !is_archive {
        diagnostics.extend(bad_costumes(&playable));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(LoadError::Mistakes(source, diagnostics));
    }
    Ok(Loaded { source, playable, warnings: diagnostics, files: folder.asked.into_inner() })
}

/// Whether a file is to be read as one of Scratch's own, by its name or its first bytes.
pub fn is_archive(path: &Path, bytes: &[u8]) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    sb3::is_scratch_file(bytes) || extension == "sb3" || extension == "sb2"
}

fn bad_costumes(playable: &Playable) -> impl Iterator<Item = Diagnostic> {
    let costumes = playable.project().targets.iter().flat_map(|target| &target.costumes);
    costumes.zip(playable.skins().iter()).filter_map(|(costume, skin)| {
        Some(Diagnostic::error(
            costume.span,
            format!("`{}` cannot be shown: {}", excerpt(&costume.name), skin.fault()?),
        ))
    })
}

/// The bytes of the project as an `.sb3`.
pub fn export(playable: &Playable) -> Result<Vec<u8>, sb3::Error> {
    sb3::write(playable.project().clone(), playable.skins().iter().map(|skin| skin.to_file()))
}

/// The project with what it shows in the place of each picture that cannot be read.
pub fn with_stand_ins(playable: &Playable) -> Project {
    let mut project = playable.project().clone();
    let costumes = project.targets.iter_mut().flat_map(|target| &mut target.costumes);
    for (costume, skin) in costumes.zip(playable.skins().iter()).filter(|(_, skin)| skin.fault().is_some()) {
        costume.art = skin.to_file();
    }
    project
}

//! Tells what a file is, by its name and its start.

use std::path::Path;

use super::FileError;
use crate::text::PageKind;
use crate::{sb3, text};

/// As [`page_kind`], for a text that is not too large to read.
pub fn kind_within_limits(path: &Path, text: &str) -> Result<Option<PageKind>, FileError> {
    let check = |page| {
        text::too_large(text, page).map_or(Ok(page), |why| Err(FileError::reading(path, why)))
    };
    // Telling a page from a project reads it, so the wider limit comes first.
    check(None)?;
    check(page_kind(path, text))
}

/// None for a project, as which Notepad saves one with `.txt` after its name.
pub fn page_kind(path: &Path, text: &str) -> Option<PageKind> {
    let is_renamed = path
        .with_extension("")
        .extension()
        .is_some_and(|extension| extension == "sb-text");
    PageKind::of(path)
        .filter(|kind| *kind != PageKind::Plain || !is_renamed && !text::has_declarations(text))
}

/// Whether its name is that of a project.
pub fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["sb-text", "sb3", "sb2", "sb"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    })
}

/// The same, or it has been zipped, or Notepad has put `.txt` after its name.
pub fn may_be_project(path: &Path) -> bool {
    let ends_in = |ending: &str| {
        path.extension()
            .is_some_and(|last| last.eq_ignore_ascii_case(ending))
    };
    is_project(path) || ends_in("zip") || ends_in("txt") && is_project(&path.with_extension(""))
}

/// Whether a file is to be read as one of Scratch's own, by its name or its first bytes.
pub fn is_archive(path: &Path, bytes: &[u8]) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    sb3::is_scratch_file(bytes) || extension == "sb3" || extension == "sb2"
}

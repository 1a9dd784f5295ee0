//! Saves the teacher's page and the pupils'.

use std::fs;
use std::path::{Path, PathBuf};

use crate::commands::tell;
use crate::host::files::NewFile;
use crate::marking::report::names::{HiddenFolders, page_names};
use crate::marking::report::{Pages, Row};
use crate::model::diagnostic::{counted, printable};
use crate::open::FileError;

/// Where the pupils' pages go. It refuses a place that is taken by a link, a folder or a device;
/// whether a plain file may be replaced is for `protect` to say.
pub fn feedback_paths(folder: &Path, pupils: &[String]) -> Result<Vec<PathBuf>, FileError> {
    if folder.symlink_metadata().is_ok() && !folder.is_dir() {
        let why = "it is a file, and --feedback takes a folder";
        return Err(FileError::writing(folder, why));
    }
    let names = page_names(pupils).into_iter();
    let paths: Vec<_> = names.map(|name| folder.join(name)).collect();
    let is_in_the_way = |path: &&PathBuf| path.symlink_metadata().is_ok_and(|it| !it.is_file());
    match paths.iter().find(is_in_the_way) {
        Some(path) => Err(FileError::writing(
            path,
            "it exists, and is not a page of feedback; choose another folder, or remove it",
        )),
        None => Ok(paths),
    }
}

pub fn create_folder(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| FileError::writing(folder, error))
}

/// One at a time, since each may hold the player.
pub fn save_feedback<'a>(
    pages: &mut Pages<'a>,
    rows: &'a [Row],
    folder: &Path,
    paths: &[PathBuf],
) -> Result<(), FileError> {
    for (row, path) in rows.iter().zip(paths) {
        NewFile::with(path, pages.of_pupil(row).as_bytes())?.finish()?;
    }
    let folder = printable(&folder.to_string_lossy());
    tell(&format!(
        "Wrote {} in {folder}.\n",
        counted(paths.len(), "page")
    ));
    Ok(())
}

/// A message may spell one of these paths as it was given, in full, or past its links.
pub fn folders_to_hide<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> HiddenFolders {
    let mut spellings = Vec::new();
    for path in paths {
        spellings.push(path.clone());
        spellings.extend(std::path::absolute(path));
        spellings.extend(path.canonicalize());
    }
    HiddenFolders::above(&spellings)
}

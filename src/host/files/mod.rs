//! Reading and writing users' files: as text however it was saved, and never half written.

mod new_file;
mod outputs;
mod rewrite;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use new_file::{NewFile, WholeFile};
pub use outputs::{Output, protect};
pub use rewrite::saved_alike;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::model::diagnostic::printable;
use crate::model::limits;
use crate::text;

#[derive(Debug, thiserror::Error)]
#[error("cannot {} {}: {why}", if *action == Action::Read { "read" } else { "write" }, printable(&path.to_string_lossy()))]
pub struct FileError {
    action: Action,
    path: PathBuf,
    pub why: String,
}

#[derive(Debug, PartialEq)]
enum Action {
    Read,
    Write,
}

impl FileError {
    pub fn reading(path: &Path, why: impl ToString) -> FileError {
        FileError::new(Action::Read, path, &why.to_string())
    }

    pub fn writing(path: &Path, why: impl ToString) -> FileError {
        FileError::new(Action::Write, path, &why.to_string())
    }

    fn new(action: Action, path: &Path, why: &str) -> FileError {
        FileError {
            action,
            path: path.to_owned(),
            why: printable(why.split(" (os error").next().unwrap_or(why)),
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).map_err(|error| match path.is_symlink() && !path.exists() {
        true => FileError::reading(path, "it is a link to something that is not there"),
        false => FileError::reading(path, error),
    })?;
    let mut bytes = Vec::new();
    let too_large = || {
        FileError::reading(
            path,
            format!(
                "it is larger than {} MB, which is the limit",
                limits::FILE_BYTES >> 20
            ),
        )
    };
    match file.metadata().map_or(0, |metadata| metadata.len()) {
        size if size > limits::FILE_BYTES => return Err(too_large()),
        size => bytes.reserve(size as usize + 1),
    }
    file.take(limits::FILE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| FileError::reading(path, error))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// UTF-8, or UTF-16 with its mark, with `\n` for line ends and accents composed.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        let line = text
            .split(['\u{fffd}', '\0'])
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        return Err(FileError::reading(
            path,
            format!("line {line} is not valid text; save the file as UTF-8"),
        ));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(why) = overlong_line(&text) {
        return Err(FileError::reading(path, why));
    }
    Ok(if is_nfc(&text) {
        text
    } else {
        text.nfc().collect()
    })
}

/// Says which line is past the limit, if one is.
pub fn overlong_line(text: &str) -> Option<String> {
    let at = Some(text)
        .filter(|text| text.len() > limits::LINE_BYTES)?
        .split('\n')
        .position(|line| line.len() > limits::LINE_BYTES)?;
    Some(format!(
        "line {} is longer than {} MB, which is the limit",
        at + 1,
        limits::LINE_BYTES >> 20
    ))
}

pub fn read_text(path: &Path) -> Result<String, FileError> {
    decode(path, &read(path)?)
}

/// The files that are named, and those that are `wanted` in and below the folders that are named,
/// hidden ones aside. `kinds` says which those are, for a folder that has none.
pub fn gather(
    paths: &[PathBuf],
    kinds: &str,
    mut wanted: impl FnMut(&Path) -> bool,
) -> Result<Vec<PathBuf>, FileError> {
    let mut found = Vec::new();
    for path in paths {
        let before = found.len();
        for entry in walkdir::WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let entry = entry.map_err(|error| walking_error(path, &error))?;
            let is_taken = if entry.depth() == 0 {
                !entry.path().is_dir()
            } else {
                entry.path().is_file() && wanted(entry.path())
            };
            found.extend(is_taken.then(|| entry.into_path()));
        }
        if found.len() == before {
            return Err(FileError::reading(
                path,
                format!("the folder holds no {kinds}"),
            ));
        }
    }
    Ok(found)
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// What is named is taken even if it is hidden.
pub fn is_shown(entry: &walkdir::DirEntry) -> bool {
    entry.depth() == 0 || !is_hidden(entry.path())
}

pub fn walking_error(start: &Path, error: &walkdir::Error) -> FileError {
    FileError::reading(
        error.path().unwrap_or(start),
        error
            .io_error()
            .map_or(error.to_string(), ToString::to_string),
    )
}

/// The folder that a path lies in, which for a bare name is the current one.
pub fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize()
        .is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// The files that a project may name: those in or below its own folder, or a folder that the user
/// allows.
pub struct Folder<'a> {
    pub own: &'a Path,
    pub allowed: &'a [PathBuf],
    /// The files that have been asked for.
    pub asked: std::cell::RefCell<Vec<PathBuf>>,
}

impl Folder<'_> {
    /// Adds a file to those that have been asked for, and gives its path.
    pub fn note(&self, name: &str) -> PathBuf {
        let name = name.replace('\\', "/");
        let as_written = self.own.join(&name);
        // macOS stores names with their accents apart.
        let decomposed = self.own.join(name.nfd().collect::<String>());
        let path = if !as_written.exists() && decomposed.exists() {
            decomposed
        } else {
            as_written
        };
        self.asked.borrow_mut().push(path.clone());
        path
    }

    fn find(&self, name: &str) -> Result<PathBuf, FileError> {
        let path = self.note(name);
        let real = path
            .canonicalize()
            .map_err(|error| FileError::reading(Path::new(&name), error))?;
        let mut folders = self
            .allowed
            .iter()
            .map(PathBuf::as_path)
            .chain([self.own])
            .filter_map(|folder| folder.canonicalize().ok());
        match folders.any(|folder| real.starts_with(folder)) {
            true if real.is_file() => Ok(path),
            true => Err(FileError::reading(Path::new(&name), "it is not a file")),
            false => Err(FileError::reading(
                Path::new(&name),
                "it lies outside the project's folder; allow its folder with --allow",
            )),
        }
    }
}

impl text::Files for Folder<'_> {
    fn bytes(&self, name: &str) -> Result<Vec<u8>, String> {
        self.find(name)
            .and_then(|path| read(&path))
            .map_err(|error| error.to_string())
    }

    fn text(&self, name: &str) -> Result<String, String> {
        self.find(name)
            .and_then(|path| read_text(&path))
            .map_err(|error| error.to_string())
    }
}

//! The projects that `greenflag test --project` marks, and what else lies among them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::commands::Failure;
use crate::host::files;
use crate::marking::report::names::pupil_names;
use crate::model::diagnostic::{counted, printable};
use crate::open;
use crate::open::FileError;
use crate::text::Test;

#[derive(Default)]
pub struct Class {
    pub projects: Vec<PathBuf>,
    /// What pages call each of them.
    pub names: Vec<String>,
    /// Where the feedback on each goes, if that is asked for.
    pub pages: Vec<PathBuf>,
    /// The files among them that have no project's ending.
    pub others: Vec<PathBuf>,
}

impl Class {
    /// With a starter, a folder is one lesson and not a class's projects.
    pub fn of_lessons(paths: &[PathBuf]) -> Class {
        Class {
            projects: paths.to_vec(),
            names: pupil_names(paths, paths),
            ..Class::default()
        }
    }

    /// The teacher's `own` files, such as that of the `tests`, are no pupil's.
    pub fn gather(paths: &[PathBuf], own: &[PathBuf], tests: &[Test]) -> Result<Class, Failure> {
        let is_filter = |path: &&PathBuf| {
            !path.exists()
                && tests
                    .iter()
                    .any(|test| test.is_picked_by(&path.to_string_lossy()))
        };
        if let Some(filter) = paths.iter().skip(1).find(is_filter) {
            let filter = filter.display();
            return Err(Failure::Other(format!(
                "there is no file {filter}; to pick tests, put `{filter}` before --project"
            )));
        }
        let mut class = Class::default();
        for path in paths {
            class.add(path, own)?;
        }
        let mut seen = FxHashSet::default();
        class.projects.retain(|path| seen.insert(path.clone()));
        class.names = pupil_names(&class.projects, paths);
        Ok(class)
    }

    /// Whatever cannot be looked into may be a pupil's work, and so gets a row that says why: a
    /// broken link, or a folder that is not to be read.
    fn add(&mut self, named: &Path, own: &[PathBuf]) -> Result<(), FileError> {
        let before = self.projects.len();
        for entry in WalkDir::new(named)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_looked_at)
        {
            match entry {
                Err(error) if error.depth() == 0 && named.symlink_metadata().is_err() => {
                    return Err(files::walking_error(named, &error));
                }
                // A link to a folder that is being gone through adds nothing to it.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let path = error.path().unwrap_or(named);
                    self.projects
                        .extend((!is_clutter(path)).then(|| path.to_owned()));
                }
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.depth() == 0 => self.projects.push(entry.into_path()),
                Ok(entry) if own.iter().any(|it| files::is_same_file(entry.path(), it)) => {}
                Ok(entry) if entry.file_type().is_file() && open::may_be_project(entry.path()) => {
                    self.projects.push(entry.into_path());
                }
                Ok(entry) => self.others.push(entry.into_path()),
            }
        }
        self.projects[before..].sort();
        if self.projects.len() == before {
            return Err(FileError::reading(
                named,
                "the folder holds no .sb3 or .sb-text file",
            ));
        }
        Ok(())
    }

    /// Names the files that were neither marked nor `used`, since one may be a pupil's work under
    /// an odd name.
    pub fn remark<'a>(&'a self, used: impl Iterator<Item = &'a PathBuf>) -> Option<String> {
        const MOST_NAMED: usize = 20;
        let used: FxHashSet<_> = used
            .chain(&self.projects)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let left: Vec<_> = self
            .others
            .iter()
            .filter(|path| !path.canonicalize().is_ok_and(|path| used.contains(&path)))
            .collect();
        let names: Vec<_> = left
            .iter()
            .take(MOST_NAMED)
            .map(|path| printable(&path.to_string_lossy()))
            .collect();
        let more = if left.len() > MOST_NAMED {
            " and more"
        } else {
            ""
        };
        (!left.is_empty()).then(|| {
            format!(
                "Left out {} with no project's ending: {}{more}.",
                counted(left.len(), "file"),
                names.join(", ")
            )
        })
    }
}

fn is_looked_at(entry: &walkdir::DirEntry) -> bool {
    if entry.file_type().is_dir() {
        files::is_shown(entry)
    } else {
        entry.depth() == 0 || !is_clutter(entry.path())
    }
}

/// A hidden file is a system's or an editor's, unless it is named like a project. macOS names its
/// notes on a file `._` and then the file's name, and Emacs its locks `.#`.
fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b"._")
        || name.starts_with(b".#")
        || files::is_hidden(path) && !open::may_be_project(path)
}

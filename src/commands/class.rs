//! The projects that `greenflag test --project` marks, and what else lies among them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::Failure;
use crate::diagnostic::{counted, printable};
use crate::syntax::Test;
use crate::{files, load};

pub struct Class {
    pub projects: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl Class {
    /// `own` is the file of the `tests`, which is no pupil's.
    pub fn gather(paths: &[PathBuf], own: &Path, tests: &[Test]) -> Result<Class, Failure> {
        let is_filter =
            |path: &&PathBuf| !path.exists() && tests.iter().any(|test| test.is_picked_by(&path.to_string_lossy()));
        if let Some(filter) = paths.iter().skip(1).find(is_filter) {
            let filter = filter.display();
            return Err(Failure::Other(format!(
                "there is no file {filter}; to pick tests, put `{filter}` before --project"
            )));
        }
        let mut others = Vec::new();
        let mut projects = files::gather(paths, ".sb3 or .sb-text file", |path| {
            others.extend((!load::may_be_project(path)).then(|| path.to_owned()));
            load::may_be_project(path) && !files::is_same_file(path, own)
        })?;
        let mut seen = FxHashSet::default();
        projects.retain(|path| seen.insert(path.clone()));
        Ok(Class { projects, others })
    }

    /// Names the files that were neither marked nor `used`, since one may be a pupil's work under an odd name.
    pub fn remark<'a>(&'a self, used: impl Iterator<Item = &'a PathBuf>) -> Option<String> {
        const MOST_NAMED: usize = 20;
        let used: FxHashSet<_> = used.chain(&self.projects).filter_map(|path| path.canonicalize().ok()).collect();
        let left: Vec<_> =
            self.others.iter().filter(|path| !path.canonicalize().is_ok_and(|path| used.contains(&path))).collect();
        let names: Vec<_> = left.iter().take(MOST_NAMED).map(|path| printable(&path.to_string_lossy())).collect();
        let more = if left.len() > MOST_NAMED { " and more" } else { "" };
        (!left.is_empty()).then(|| {
            format!("Left out {} with no project's ending: {}{more}.", counted(left.len(), "file"), names.join(", "))
        })
    }
}

//! Checks a whole file: a project with its variants and tests, or a lesson's page.

use std::path::{Path, PathBuf};

use crate::compile::Purpose;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::FileError;
use crate::load::{self, Contents, Kind, Wanted};
use crate::vm::Playable;

/// A whole file with every finding: its errors, its readings, and the warnings on each of its variants.
pub fn examine(path: &Path, allowed: &[PathBuf]) -> Result<Contents, FileError> {
    let mut contents = load::read(path, allowed, Wanted::Everything)?;
    contents.add_listing();
    if let Kind::Page(_) = contents.kind {
        // A page shows fragments, and leaves the scene and the rest of the scripts to its reader.
        contents.diagnostics.retain(|found| {
            ![Code::UnsetVariable, Code::LooseBlocks, Code::MissingName, Code::Omission].contains(&found.code)
        });
    } else if !contents.diagnostics.iter().any(Diagnostic::is_error) {
        let (mut kin, mut inherited) = (None, rustc_hash::FxHashSet::default());
        for variant in std::mem::take(&mut contents.variants).into_iter() {
            let playable = Playable::beside(kin.as_ref(), variant.project, Purpose::Running);
            playable.skins().iter().for_each(|skin| skin.try_out());
            let found = super::all(&playable)
                .into_iter()
                .chain(super::offline_extensions(playable.project()))
                .chain(super::not_scratch(playable.project()))
                .chain(super::bad_costumes(&playable));
            // A lesson's early step leaves later blocks unused, so a variant answers only for its own.
            contents
                .diagnostics
                .extend(found.filter(|found| found.code == Code::MissingName || !inherited.contains(&found.span)));
            playable
                .project()
                .targets
                .iter()
                .for_each(|target| target.visit(&mut |block| _ = inherited.insert(block.span)));
            kin.get_or_insert(playable);
        }
    }
    Diagnostic::tidy(&mut contents.diagnostics);
    contents.diagnostics.dedup_by(|later, first| {
        later.span == first.span && later.code == first.code && later.code == Code::UnsetVariable
    });
    Ok(contents)
}

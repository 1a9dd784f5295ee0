//! `greenflag fmt`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::convert::{HAS_TWO_READINGS, language};
use super::{Failure, print, tell, tell_failure};
use crate::host::disk::LocalDisk;
use crate::host::files;
use crate::host::files::NewFile;
use crate::model::blocks::Language;
use crate::model::diagnostic::{Code, Diagnostic, printable};
use crate::open;
use crate::open::{Contents, Disk, FileError, Kind, Wanted};
use crate::text::{Care, PageKind};

const MAY_BE_PROSE: &str = "this may be prose, so it is left as it is; \
    if it is a script, put it in a fence marked `scratchblocks`";

/// Rewrite scripts as standard scratchblocks, keeping comments and declarations
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag fmt game.sb-text\n  greenflag fmt lesson.md --lang de\n  greenflag fmt projects --check"
)]
pub struct Fmt {
    /// .sb-text files, Markdown pages, or folders of .sb-text files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Translate the blocks into this language, such as `en`, `de` or `zh-tw`
    #[arg(long, value_name = "CODE", value_parser = language)]
    lang: Option<Language>,
    /// Change nothing; list the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Let the projects read files in this folder, besides their own
    #[arg(long, value_name = "FOLDER")]
    allow: Vec<PathBuf>,
}

impl Fmt {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let mut status = 0;
        for path in files::gather(&self.files, ".sb-text file", |path| {
            path.extension()
                .is_some_and(|extension| extension == "sb-text")
        })? {
            match self.format(&path) {
                Ok(false) => {}
                Ok(true) => {
                    print(&format!(
                        "{} {}\n",
                        if self.check {
                            "Would rewrite"
                        } else {
                            "Rewrote"
                        },
                        printable(&path.to_string_lossy())
                    ))?;
                    status = status.max(u8::from(self.check));
                }
                Err(failure) => {
                    tell_failure(&failure);
                    status = 2;
                }
            }
        }
        Ok(ExitCode::from(status))
    }

    /// Says whether the file changes.
    fn format(&self, path: &Path) -> Result<bool, Failure> {
        let bytes = LocalDisk.read(path)?;
        let mut old = open::read_bytes(
            &LocalDisk,
            path,
            bytes.clone(),
            &self.allow,
            Wanted::Everything,
        )?;
        if !matches!(old.kind, Kind::Text | Kind::Page(PageKind::Markdown)) {
            return Err(FileError::writing(
                path,
                "only .sb-text files and Markdown pages can be rewritten; see `convert` and `new --from`",
            )
            .into());
        }
        let guesses = guesses(old.warnings()?);
        if !guesses.is_empty() {
            tell(&old.source.render(&guesses));
            return Err(FileError::writing(path, HAS_TWO_READINGS).into());
        }
        let Some(new) = self.rewritten(path, &bytes, &old) else {
            return Err(FileError::writing(
                path,
                "rewriting it would change what it does, so it is left as it is",
            )
            .into());
        };
        let changes = open::decode(path, &new)? != old.source.own_text();
        if changes && !self.check {
            NewFile::with(path, &new)?.finish()?;
        }
        Ok(changes)
    }

    /// The bytes of the most usual text that does what the old one does.
    fn rewritten(&self, path: &Path, bytes: &[u8], old: &Contents) -> Option<Vec<u8>> {
        for care in Care::ALL {
            let mut formatted =
                open::formatted(&LocalDisk, path, old, &self.allow, self.lang, care);
            let new = files::saved_alike(bytes, &formatted);
            if self.does_the_same(path, &new, old) {
                for line in formatted.possible_prose {
                    let name = printable(&old.source.name);
                    tell(&format!("{name}:{line}: note: {MAY_BE_PROSE}\n"));
                }
                return Some(new);
            }
            // A project whose only translated blocks are reporters has to name its language.
            if let (Some(language), Kind::Text) = (self.lang, old.kind) {
                formatted.prepend(&format!("@language {}", language.code()));
                let new = files::saved_alike(bytes, &formatted);
                if self.does_the_same(path, &new, old) {
                    return Some(new);
                }
            }
        }
        None
    }

    fn does_the_same(&self, path: &Path, bytes: &[u8], old: &Contents) -> bool {
        let Ok(mut new) = open::read_bytes(
            &LocalDisk,
            path,
            bytes.to_vec(),
            &self.allow,
            Wanted::Everything,
        ) else {
            return false;
        };
        new.warnings()
            .is_ok_and(|warnings| guesses(warnings).is_empty())
            && is_same(old, &new)
    }
}

fn guesses(mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    warnings.retain(|warning| warning.code == Code::Ambiguous);
    warnings
}

fn is_same(old: &Contents, new: &Contents) -> bool {
    fn behaviour(contents: &Contents) -> impl PartialEq {
        let targets = contents
            .variants
            .iter()
            .flat_map(|variant| &variant.project.targets);
        let mut scripts = Vec::new();
        for target in targets {
            // Where loose blocks lie among the other scripts makes no difference.
            let (started, loose): (Vec<_>, Vec<_>) = target
                .scripts
                .iter()
                .partition(|script| script.hat().is_some());
            scripts.push((
                started,
                loose,
                &target.variables,
                &target.lists,
                &target.monitors,
            ));
        }
        (
            scripts,
            contents
                .tests
                .iter()
                .map(|test| &test.blocks)
                .collect::<Vec<_>>(),
        )
    }
    behaviour(old) == behaviour(new)
}

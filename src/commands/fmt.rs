//! `greenflag fmt`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::convert::language;
use super::{Failure, print, tell_failure};
use crate::blocks::Language;
use crate::diagnostic::printable;
use crate::files::{self, FileError, NewFile};
use crate::load::{self, Contents, Kind, Wanted};
use crate::syntax::PageKind;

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
            path.extension().is_some_and(|extension| extension == "sb-text")
        })? {
            match self.format(&path) {
                Ok(false) => {}
                Ok(true) => {
                    print(&format!(
                        "{} {}\n",
                        if self.check { "Would rewrite" } else { "Rewrote" },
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
        let bytes = files::read(path)?;
        let mut old = load::read_bytes(path, bytes.clone(), &self.allow, Wanted::Everything)?;
        if !matches!(old.kind, Kind::Text | Kind::Page(PageKind::Markdown)) {
            return Err(FileError::writing(
                path,
                "only .sb-text files and Markdown pages can be rewritten; see `convert` and `new --from`",
            )
            .into());
        }
        old.warnings()?;
        let text = load::formatted(path, &old, &self.allow, self.lang);
        // A project whose only translated blocks are reporters has to name its language.
        let named = self
            .lang
            .filter(|_| old.kind == Kind::Text)
            .map(|language| format!("@language {}\n{text}", language.code()));
        let does_the_same = |text: &String| {
            let new = load::read_bytes(path, text.clone().into_bytes(), &self.allow, Wanted::Everything);
            new.is_ok_and(|mut new| new.warnings().is_ok() && is_same(&old, &new))
        };
        let text = [text].into_iter().chain(named).find(does_the_same);
        let text = text.ok_or_else(|| {
            FileError::writing(path, "rewriting it would change what it does, so it is left as it is")
        })?;
        let changes = files::decode(path, text.as_bytes())? != old.source.own_text();
        if changes && !self.check {
            let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
            NewFile::with(path, if has_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())?.finish()?;
        }
        Ok(changes)
    }
}

fn is_same(old: &Contents, new: &Contents) -> bool {
    fn behaviour(contents: &Contents) -> impl PartialEq {
        let targets = contents.variants.iter().flat_map(|variant| &variant.project.targets);
        let scripts: Vec<_> =
            targets.map(|target| (&target.scripts, &target.variables, &target.lists, &target.monitors)).collect();
        (scripts, contents.tests.iter().map(|test| &test.blocks).collect::<Vec<_>>())
    }
    behaviour(old) == behaviour(new)
}

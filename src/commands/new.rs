//! `greenflag new`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::shell::CommandLine;
use super::{Failure, tell};
use crate::host::disk::LocalDisk;
use crate::host::files::NewFile;
use crate::model::diagnostic::{Source, printable};
use crate::open::{Disk, FileError};
use crate::text::PageKind;
use crate::{lesson, open};

/// Start a project that runs at once, by itself or from a lesson's page
#[derive(Args)]
#[command(after_help = "Examples:\n  greenflag new pong\n  greenflag new ball --from lesson.md")]
pub struct New {
    /// The project is saved as NAME.sb-text
    name: PathBuf,
    /// Take the scripts of this Markdown, HTML or text page
    #[arg(long, value_name = "PAGE")]
    from: Option<PathBuf>,
}

impl New {
    pub(super) fn run(mut self) -> Result<ExitCode, Failure> {
        if self
            .name
            .extension()
            .is_none_or(|extension| extension != "sb-text")
        {
            self.name.add_extension("sb-text");
        }
        if self.name.symlink_metadata().is_ok() {
            return Err(FileError::writing(&self.name, "it exists; choose another name").into());
        }
        let text = match &self.from {
            Some(path) if open::is_project(path) => {
                return Err(FileError::reading(
                    path,
                    "it is a project, not a page; use `greenflag convert`",
                )
                .into());
            }
            Some(path) => {
                let kind = PageKind::of(path).unwrap_or(PageKind::Plain);
                let text = LocalDisk.read_text(path)?;
                if let Some(why) = crate::text::too_large(&text, Some(kind)) {
                    return Err(FileError::reading(path, why).into());
                }
                let page = Source::new(path.display().to_string(), kind.decode(text));
                lesson::from_page(&page, kind)
                    .map_err(|refusal| FileError::reading(path, refusal))?
            }
            None => lesson::STARTER.to_owned(),
        };
        NewFile::with(&self.name, text.as_bytes())?.finish()?;
        let name = printable(&self.name.to_string_lossy());
        let run = CommandLine::new("run").file(&self.name);
        match text
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("@variant piece ")?.split(' ').next())
        {
            Some(last) => tell(&format!(
                "Wrote {name}. To play it: {}\nWithout --variant, each script is in its first version.\n",
                run.option("variant", &format!("piece {last}"))
            )),
            None => tell(&format!("Wrote {name}. To play it: {run}\n")),
        }
        Ok(ExitCode::SUCCESS)
    }
}

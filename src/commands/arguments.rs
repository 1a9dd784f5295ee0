//! The arguments that several commands share, and the checks on them.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Failure;
use super::output::tell;
use super::shell::CommandLine;
use crate::check::Review;
use crate::engine::compile::Purpose;
use crate::host::disk::LocalDisk;
use crate::open;
use crate::open::Loaded;
use crate::replay::driver::Scenario;
use crate::replay::recording::Recording;

/// How to open a project.
#[derive(Args)]
pub struct Opening {
    /// Take this variant of the project instead of `main`, or of a lesson's last step
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    #[command(flatten)]
    pub sources: Sources,
}

/// What may be read besides the file or the folder that is named.
#[derive(Args)]
pub struct Sources {
    /// Follow a lesson's pages on this .sb3 or .sb-text project
    #[arg(long, value_name = "FILE")]
    pub starter: Option<PathBuf>,
    /// Let a project read files in this folder, besides its own
    #[arg(long, value_name = "FOLDER")]
    pub allow: Vec<PathBuf>,
}

impl Sources {
    /// Gives a command these options.
    pub fn added_to(&self, mut command: CommandLine) -> CommandLine {
        if let Some(starter) = &self.starter {
            command = command.option("starter", &starter.to_string_lossy());
        }
        for folder in &self.allow {
            command = command.option("allow", &folder.to_string_lossy());
        }
        command
    }

    pub fn to_read(&self) -> open::Sources<'_> {
        open::Sources {
            allowed: &self.allow,
            starter: self.starter.as_deref(),
        }
    }
}

/// What a run depends on besides its project.
#[derive(Args)]
pub struct Conditions {
    /// Take keys, mouse and answers from this file
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Start `pick random` from this number
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
}

impl Opening {
    pub fn options(&self) -> open::Options {
        open::Options {
            variant: self.variant.clone(),
            allowed: self.sources.allow.clone(),
            starter: self.sources.starter.clone(),
        }
    }

    /// Opens a project and shows its warnings, but for those on colours.
    pub fn open(&self, path: &Path, purpose: Purpose) -> Result<Loaded, Failure> {
        Ok(self.open_reviewed(path, purpose)?.0)
    }

    /// The same, for a command that goes on to look at the colours.
    pub fn open_reviewed(
        &self,
        path: &Path,
        purpose: Purpose,
    ) -> Result<(Loaded, Review), Failure> {
        let loaded = open::open(&LocalDisk, path, &self.options(), purpose)?;
        let review = Review::of_loaded(&loaded);
        tell(review.told());
        Ok((loaded, review))
    }
}

impl Conditions {
    pub fn scenario(&self) -> Result<Scenario, Failure> {
        Ok(Scenario::new(self.seed, self.recording()?))
    }

    pub fn recording(&self) -> Result<Recording, Failure> {
        Ok(self
            .input
            .as_deref()
            .map(|path| Recording::open(&LocalDisk, path))
            .transpose()?
            .unwrap_or_default())
    }
}

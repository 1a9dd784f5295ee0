//! The arguments that several commands share, and the checks on them.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Failure;
use super::output::tell;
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
    /// Take this variant of the project instead of `main`
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Let the project read files in this folder, besides its own
    #[arg(long, value_name = "FOLDER")]
    pub allow: Vec<PathBuf>,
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
            allowed: self.allow.clone(),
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
        let review = Review::of_loaded(&loaded, self.variant.as_deref());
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

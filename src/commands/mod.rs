//! The command line. Each command has a file of its own; this one picks it, and turns its failure into an exit status.

mod convert;
mod parse;
mod run;
mod summary;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::compile::Purpose;
use crate::diagnostic::{Diagnostic, Source, printable};
use crate::files::{self, FileError};
use crate::load::{self, LoadError, Loaded};
use crate::recording::Recording;

/// Runs Scratch lessons as they are written, frame for frame like real Scratch.
#[derive(Parser)]
#[command(name = "greenflag", version, after_help = "Example:\n  greenflag run projects/platformer.sb-text")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Convert(convert::Convert),
    Parse(parse::Parse),
}

/// How to open a project.
#[derive(Args)]
struct Opening {
    /// Take this variant of the project instead of `main`
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// Let the project read files in this folder, besides its own
    #[arg(long, value_name = "FOLDER")]
    allow: Vec<PathBuf>,
}

/// What a run depends on besides its project.
#[derive(Args)]
struct Conditions {
    /// Take keys, mouse and answers from this file
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Start `pick random` from this number
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
}

/// Why a command could not do its job.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Load(#[from] LoadError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{0}")]
    Other(String),
}

pub fn main() -> ExitCode {
    let done = match CommandLine::parse().command {
        Command::Run(run) => run.run(),
        Command::Convert(convert) => convert.run(),
        Command::Parse(parse) => parse.run(),
    };
    done.unwrap_or_else(|failure| {
        match &failure {
            Failure::Load(LoadError::Mistakes(source, diagnostics)) => tell(&source.render(diagnostics)),
            _ => tell(&format!("\x1b[1;91merror\x1b[0m: {}\n", printable(&failure.to_string()))),
        }
        ExitCode::from(2)
    })
}

/// Writes to standard error, in colour only where that is a terminal that wants it. If it is closed, nobody is listening.
fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn mistake(source: &Source, diagnostic: Diagnostic) -> Failure {
    LoadError::Mistakes(source.clone(), vec![diagnostic]).into()
}

impl Opening {
    fn options(&self) -> load::Options {
        load::Options { variant: self.variant.clone(), allowed: self.allow.clone() }
    }

    /// Opens a project and shows its warnings.
    fn open(&self, path: &Path, purpose: Purpose) -> Result<Loaded, Failure> {
        let loaded = load::open(path, &self.options(), purpose)?;
        if !loaded.warnings.is_empty() {
            tell(&loaded.source.render(&loaded.warnings));
        }
        Ok(loaded)
    }
}

impl Conditions {
    fn recording(&self) -> Result<Recording, Failure> {
        Ok(self.input.as_deref().map(Recording::open).transpose()?.unwrap_or_default())
    }
}

/// Refuses to write over a file that the command reads, or twice to one file.
fn protect<'a>(
    read: impl IntoIterator<Item = &'a PathBuf>,
    written: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let mut taken: Vec<&PathBuf> = read.into_iter().collect();
    for path in written.into_iter().filter(|path| path.is_file() || !path.exists()) {
        if taken.iter().any(|other| *other == path || files::is_same_file(other, path)) {
            return Err(FileError::writing(path, "this command uses that file for something else").into());
        }
        taken.push(path);
    }
    Ok(())
}

/// `1 frame`, `2 frames`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

//! The command line. Each command has a file of its own; this one picks it, and turns its failure into an exit status.

mod check;
mod class;
mod compare;
mod convert;
mod debug;
mod fmt;
mod new;
mod parse;
mod run;
mod summary;
mod table;
mod terminal;
mod test;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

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
    Debug(debug::Debug),
    Compare(compare::Compare),
    Test(test::Test),
    Check(check::Check),
    Fmt(fmt::Fmt),
    New(new::New),
    Convert(convert::Convert),
    Parse(parse::Parse),
    /// Print a script that lets your shell complete greenflag's commands
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(greenflag completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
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
        Command::Debug(debug) => debug.run(),
        Command::Compare(compare) => on_all_cores(|| compare.run()),
        Command::Test(test) => on_all_cores(|| test.run()),
        Command::Check(check) => on_all_cores(|| check.run()),
        Command::Fmt(fmt) => fmt.run(),
        Command::New(new) => new.run(),
        Command::Completions { shell } => completions(shell),
        Command::Convert(convert) => convert.run(),
        Command::Parse(parse) => parse.run(),
    };
    done.unwrap_or_else(|failure| {
        tell_failure(&failure);
        ExitCode::from(2)
    })
}

/// Writes to standard error, in colour only where that is a terminal that wants it. If it is closed, nobody is listening.
fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "greenflag", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

fn tell_failure(failure: &Failure) {
    match failure {
        Failure::Load(LoadError::Mistakes(source, diagnostics)) => tell(&source.render(diagnostics)),
        _ => tell_error(failure),
    }
}

/// A screenshot's name, unless it promises another kind of picture.
fn png_path(name: &str) -> Result<PathBuf, &'static str> {
    match image::ImageFormat::from_path(name) {
        Ok(format) if format != image::ImageFormat::Png => Err("a screenshot is a PNG, so end its name in .png"),
        _ => Ok(name.into()),
    }
}

/// An argument as a shell wants it.
fn quoted(text: &str) -> String {
    shlex::try_quote(text).map(String::from).unwrap_or_default()
}

fn tell_error(error: &dyn std::error::Error) {
    tell(&format!("\x1b[1;91merror\x1b[0m: {}\n", printable(&error.to_string())));
}

/// Writes to standard output, in colour only where that is a terminal that wants it.
fn print(text: &str) -> Result<(), FileError> {
    anstream::stdout().write_all(text.as_bytes()).map_err(crate::session::output_error)
}

/// The display, or else a note that says what happens `instead`.
#[cfg(feature = "window")]
fn display(instead: &str) -> Option<crate::window::Display> {
    crate::window::Display::connect().inspect_err(|why| tell(&format!("note: {why}, so {instead}\n"))).ok()
}

fn on_all_cores(command: impl FnOnce() -> Result<ExitCode, Failure>) -> Result<ExitCode, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(crate::limits::STACK_BYTES).build_global();
    pool.map_err(|error| Failure::Other(format!("cannot start threads: {error}"))).and_then(|()| command())
}

/// A bar on standard error, which shows only at a terminal and leaves nothing behind.
fn progress(count: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(count as u64).with_style(style).with_message(things)
}

fn mistake(source: &Source, diagnostic: Diagnostic) -> Failure {
    LoadError::Mistakes(source.clone().into(), vec![diagnostic]).into()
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

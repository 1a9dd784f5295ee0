//! The command line. Each command has a file of its own; this one picks it, and turns its failure
//! into an exit status.

mod arguments;
mod check;
mod compare;
mod convert;
mod debug;
mod diff;
mod draw;
mod explore;
mod fmt;
mod new;
mod output;
mod panics;
mod parse;
mod publish;
mod run;
mod save;
mod searching;
mod shell;
mod summary;
mod table;
mod terminal;
mod test;

use std::process::ExitCode;

use arguments::{Conditions, Opening, Sources};
use clap::{CommandFactory, Parser, Subcommand};
use output::{print, progress, tell, tell_error, tell_failure};

use crate::model::diagnostic::{Diagnostic, Source};
use crate::open::{FileError, LoadError};

/// Runs Scratch lessons as they are written, frame for frame like real Scratch.
#[derive(Parser)]
#[command(
    name = "greenflag",
    version,
    after_help = "Example:\n  greenflag run projects/platformer.sb-text"
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Debug(debug::Debug),
    Compare(compare::Compare),
    Diff(diff::DiffCommand),
    Test(test::Test),
    Explore(explore::Explore),
    Check(check::Check),
    Fmt(fmt::Fmt),
    New(new::New),
    Convert(convert::Convert),
    Publish(publish::Publish),
    Draw(draw::Draw),
    Parse(parse::Parse),
    /// Print a script that lets your shell complete greenflag's commands
    #[command(after_help = "Example, for ~/.bashrc:\n  source <(greenflag completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(name = test::worker::COMMAND, hide = true)]
    TestWorker,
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
    crate::host::fonts::hand_in();
    let done = panics::as_failure(|| {
        crate::model::stack::with_room(|| obey(CommandLine::parse().command))
    });
    tell(&crate::host::fonts::take_notes());
    done.unwrap_or_else(|failure| {
        tell_failure(&failure);
        ExitCode::from(2)
    })
}

fn obey(command: Command) -> Result<ExitCode, Failure> {
    match command {
        Command::Run(run) => run.run(),
        Command::Debug(debug) => debug.run(),
        Command::Compare(compare) => on_all_cores(|| compare.run()),
        Command::Diff(diff) => diff.run(),
        Command::Test(test) => on_all_cores(|| test.run()),
        Command::Explore(explore) => on_all_cores(|| explore.run()),
        Command::Check(check) => on_all_cores(|| check.run()),
        Command::Fmt(fmt) => fmt.run(),
        Command::New(new) => new.run(),
        Command::Completions { shell } => completions(shell),
        Command::Convert(convert) => convert.run(),
        Command::Draw(draw) => draw.run(),
        Command::Publish(publish) => publish.run(),
        Command::Parse(parse) => parse.run(),
        Command::TestWorker => test::worker::serve(),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "greenflag", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

/// The display, or else a note that says what happens `instead`.
#[cfg(feature = "window")]
fn display(instead: &str) -> Option<crate::window::Display> {
    crate::window::Display::connect()
        .inspect_err(|why| tell(&format!("note: {why}, so {instead}\n")))
        .ok()
}

fn on_all_cores(command: impl FnOnce() -> Result<ExitCode, Failure>) -> Result<ExitCode, Failure> {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(crate::model::stack::THREAD_BYTES)
        .build_global();
    pool.map_err(|error| Failure::Other(format!("cannot start threads: {error}")))
        .and_then(|()| command())
}

fn mistake(source: &Source, diagnostic: Diagnostic) -> Failure {
    LoadError::Mistakes(source.clone().into(), vec![diagnostic]).into()
}

/// Warns of each picture that has been used and could not be shown.
fn name_stand_ins(loaded: &crate::open::Loaded) {
    let warnings = crate::open::stand_ins_shown(&loaded.playable);
    if !warnings.is_empty() {
        tell(&loaded.source.render(&warnings));
    }
}

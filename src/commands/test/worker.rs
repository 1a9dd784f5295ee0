//! A process that runs tests for `greenflag test`, and what the two say to each other: one JSON
//! value a line.
//!
//! Projects are run in processes of their own because that is the only way to outlive whatever a
//! project does. A library that overflows its stack or is refused memory ends its process, and a
//! thread that is stuck cannot be ended.

use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::commands::{Failure, tell};
use crate::engine::compile::Purpose;
use crate::engine::vm::{Machine, Playable};
use crate::host::disk::LocalDisk;
use crate::model::diagnostic::{Code, Diagnostic, Span};
use crate::open;
use crate::open::{Contents, FileError, LoadError, Sources, Wanted};
use crate::testing::{Examiner, Verdict};

/// The hidden command that starts a worker.
pub const COMMAND: &str = "test-worker";

/// Paths are `OsString`s here, since they need not be Unicode.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The first request, with the bytes of memory that the worker may take.
    Start(Setup, usize),
    Run(Job),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Setup {
    /// The file of the tests, and its text. It is not read again, since it may be a pipe or have
    /// changed.
    pub file: OsString,
    pub text: String,
    pub allowed: Vec<OsString>,
    pub starter: Option<OsString>,
    pub takes_pictures: bool,
    pub counts_blocks: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub subject: Subject,
    /// By their places in the file.
    pub tests: Vec<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Subject {
    /// One of the tests' own file, by its place.
    Variant(usize),
    Project(OsString),
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The worker has read the tests.
    Ready,
    /// A project has been read, from these files.
    Read(Vec<OsString>),
    /// The job's project has been compiled, or has failed to be. What goes wrong from here on is a
    /// matter of one test.
    Opened,
    /// A run has ended. With how often it came to each block, if blocks are counted.
    Ran(Vec<(Span, u64)>),
    /// Warnings on pictures and sounds for which something else stands in.
    StandIns(Vec<String>),
    /// On the job's next test.
    Verdict(Verdict),
}

pub fn send(message: &impl Serialize, to: &mut impl Write) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}

pub fn serve() -> Result<ExitCode, Failure> {
    let requests = listen();
    let Ok(Request::Start(setup, memory)) = requests.recv() else {
        return Err(Failure::Other(format!(
            "`{COMMAND}` is only for `greenflag test` to start"
        )));
    };
    thread::spawn(move || guard_memory(memory));
    let allowed: Vec<PathBuf> = setup.allowed.iter().map(PathBuf::from).collect();
    let sources = Sources {
        allowed: &allowed,
        starter: setup.starter.as_deref().map(Path::new),
    };
    let file = Path::new(&setup.file);
    let tests = if open::is_lesson(&LocalDisk, file, sources) {
        open::read(&LocalDisk, file, sources, Wanted::Everything)?
    } else {
        let bytes = setup.text.into_bytes();
        open::read_bytes(&LocalDisk, file, bytes, &allowed, Wanted::Everything)?
    };
    let examiner = Examiner {
        aliases: &tests.aliases,
        guesses: &[],
        takes_pictures: setup.takes_pictures,
    };
    let purpose = if setup.counts_blocks {
        Purpose::Stepping
    } else {
        Purpose::Running
    };
    reply(&Reply::Ready);

    // A variant shares the pixels of the one before it.
    let mut last_variant = None;
    while let Ok(Request::Run(job)) = requests.recv() {
        let playable = match job.subject {
            Subject::Project(path) => open(Path::new(&path), sources),
            Subject::Variant(place) => {
                let playable = Playable::beside(
                    last_variant.as_ref(),
                    tests.variants[place].project.clone(),
                    purpose,
                );
                Ok(last_variant.insert(playable).clone())
            }
        };
        reply(&Reply::Opened);
        for test in job.tests {
            let verdict = match &playable {
                Ok(playable) => {
                    let verdict = examiner.judge(&tests.tests[test], playable, report_run);
                    report_stand_ins(open::stand_ins_shown(playable));
                    verdict
                }
                Err(error) => Verdict::unopened(error),
            };
            reply(&Reply::Verdict(verdict));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn open(path: &Path, sources: Sources<'_>) -> Result<Playable, LoadError> {
    let contents: Result<Contents, FileError> =
        open::read(&LocalDisk, path, sources, Wanted::Default);
    let files = contents.iter().flat_map(|contents| &contents.files);
    reply(&Reply::Read(files.map(OsString::from).collect()));
    let loaded = contents?.into_loaded(None, Purpose::Running)?;
    report_stand_ins(loaded.warnings);
    Ok(loaded.playable)
}

fn report_stand_ins(warnings: Vec<Diagnostic>) {
    let on_files = warnings
        .into_iter()
        .filter(|warning| warning.code == Code::File);
    reply(&Reply::StandIns(
        on_files.map(|warning| warning.message).collect(),
    ));
}

fn report_run(machine: &Machine) {
    let blocks = machine
        .playable()
        .stops()
        .iter()
        .map(|stop| stop.block.span);
    reply(&Reply::Ran(blocks.zip(machine.block_runs()).collect()));
}

/// Once nobody listens, there is nothing to go on for.
fn reply(reply: &Reply) {
    if send(reply, &mut io::stdout().lock()).is_err() {
        process::exit(0);
    }
}

/// Requests are read on a thread of their own, so that a worker ends with `greenflag test` even in
/// the middle of a run.
fn listen() -> mpsc::Receiver<Request> {
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let stream = serde_json::Deserializer::from_reader(BufReader::new(io::stdin()))
            .into_iter::<Request>();
        for request in stream {
            if !request.is_ok_and(|request| sender.send(request).is_ok()) {
                // Whoever typed this has an error coming.
                return;
            }
        }
        process::exit(0);
    });
    requests
}

fn guard_memory(most_bytes: usize) {
    while memory_stats::memory_stats().is_none_or(|usage| usage.physical_mem <= most_bytes) {
        thread::sleep(Duration::from_millis(10));
    }
    tell(&format!(
        "it takes more than {} MB of memory\n",
        most_bytes >> 20
    ));
    process::exit(2);
}

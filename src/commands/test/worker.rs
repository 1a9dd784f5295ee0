//! A process that takes jobs from `greenflag test`, and hands them to a [`Marker`].
//!
//! Projects are run in processes of their own because that is the only way to outlive whatever a
//! project does. A library that overflows its stack or is refused memory ends its process, and a
//! thread that is stuck cannot be ended.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::marker::Marker;
use super::protocol::{Detail, Reply, Request, reply};
use crate::commands::{Failure, tell};
use crate::engine::compile::Purpose;
use crate::host::disk::LocalDisk;
use crate::marking::advice::Adviser;
use crate::marking::evidence::Outbox;
use crate::open;
use crate::open::{LoadError, Loaded, Sources, Wanted};

/// The hidden command that starts a worker.
pub const COMMAND: &str = "test-worker";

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
        let bytes = setup.text.clone().into_bytes();
        open::read_bytes(&LocalDisk, file, bytes, &allowed, Wanted::Everything)?
    };
    let model = setup.model.as_deref().map(Path::new);
    let model = model.map(|path| open_model(path, sources)).transpose()?;
    let model = model.as_ref().map(|loaded| &loaded.playable);
    let marker = Marker {
        setup: &setup,
        sources,
        tests: &tests,
        model,
    };
    let mut adviser = None;
    let mut bench = None;
    let mut outbox = Outbox::default();
    reply(&Reply::Ready);

    let mut last = None;
    loop {
        match requests.recv() {
            Ok(Request::Run(job)) => {
                let opened = marker.open(&job.subject, last.take());
                match &job.mutation {
                    Some(mutation) => {
                        reply(&Reply::Fate(
                            marker.mutate(&job, &opened, mutation, &mut bench),
                        ));
                    }
                    None => marker.judge(&job, &opened),
                }
                last = Some((job.subject, opened));
            }
            Ok(Request::Explain(job, verdicts)) => {
                let opened = marker.open(&job.subject, last.take());
                if setup.detail == Detail::Evidence {
                    marker.gather_evidence(&job, &opened, &verdicts, &mut outbox);
                }
                let adviser = adviser.get_or_insert_with(|| {
                    let language = tests.variants[0].dialect.language();
                    Adviser::new(model, &tests.ignored, language)
                });
                marker.advise(&job, &opened, &verdicts, adviser);
                last = Some((job.subject, opened));
            }
            Ok(Request::Start(..)) | Err(_) => return Ok(ExitCode::SUCCESS),
        }
    }
}

pub fn open_model(path: &Path, sources: Sources<'_>) -> Result<Loaded, LoadError> {
    let contents = open::read(&LocalDisk, path, sources, Wanted::Default)?;
    contents.into_loaded(None, Purpose::Running)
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

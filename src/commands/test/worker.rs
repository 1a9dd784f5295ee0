//! A process that runs tests for `greenflag test`, and looks into their failures.
//!
//! Projects are run in processes of their own because that is the only way to outlive whatever a
//! project does. A library that overflows its stack or is refused memory ends its process, and a
//! thread that is stuck cannot be ended.

use std::ffi::OsString;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::protocol::{Detail, Job, Reply, Request, Setup, Subject, send};
use crate::commands::{Failure, tell};
use crate::engine::compile::Purpose;
use crate::engine::vm::{Machine, Playable};
use crate::host::disk::LocalDisk;
use crate::marking::advice::{Adviser, Work};
use crate::marking::evidence::{Evidence, Outbox, Packed};
use crate::marking::mutants::{Bench, Fate, Mutation};
use crate::model::blocks::Language;
use crate::model::diagnostic::{Code, Diagnostic, excerpt, printable};
use crate::open;
use crate::open::{Contents, FileError, LoadError, Loaded, Sources, Wanted};
use crate::testing::{Examiner, Guess, Verdict};
use crate::text::Test;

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

/// What all jobs share.
struct Marker<'a> {
    setup: &'a Setup,
    sources: Sources<'a>,
    tests: &'a Contents,
    model: Option<&'a Playable>,
}

/// A job's project.
enum Opened {
    Variant(Playable, Language),
    Project(Box<Loaded>, Vec<Guess>),
    Unopened(LoadError),
}

impl Opened {
    fn playable(&self) -> Result<(&Playable, Language), &LoadError> {
        match self {
            Opened::Variant(playable, language) => Ok((playable, *language)),
            Opened::Project(loaded, _) => Ok((&loaded.playable, loaded.dialect.language())),
            Opened::Unopened(error) => Err(error),
        }
    }
}

impl Marker<'_> {
    fn purpose(&self) -> Purpose {
        if self.setup.counts_blocks {
            Purpose::Stepping
        } else {
            Purpose::Running
        }
    }

    fn open(&self, subject: &Subject, last: Option<(Subject, Opened)>) -> Opened {
        // A variant shares the pixels of the one before it. A pupil's project makes room.
        let kin = match last {
            Some((known, opened)) if known == *subject => return opened,
            Some((_, Opened::Variant(playable, _))) => Some(playable),
            _ => None,
        };
        match subject {
            Subject::Project(path) => self
                .open_project(Path::new(path))
                .unwrap_or_else(Opened::Unopened),
            Subject::Variant(place) => {
                let variant = &self.tests.variants[*place];
                let project = variant.project.clone();
                let playable = Playable::beside(kin.as_ref(), project, self.purpose());
                Opened::Variant(playable, variant.dialect.language())
            }
        }
    }

    fn open_project(&self, path: &Path) -> Result<Opened, LoadError> {
        let contents: Result<Contents, FileError> =
            open::read(&LocalDisk, path, self.sources, Wanted::Default);
        let files = contents.iter().flat_map(|contents| &contents.files);
        reply(&Reply::Read(files.map(OsString::from).collect()));
        let mut contents = contents?;
        // Advice knows blocks by their spans. For stepping, they get those anyway.
        if self.setup.detail > Detail::Verdict && self.purpose() == Purpose::Running {
            contents.add_listing();
        }
        let loaded = contents.into_loaded(None, self.purpose())?;
        report_stand_ins(loaded.warnings.clone());
        if self.setup.counts_blocks {
            report_blocks(&loaded);
        }
        let project = loaded.playable.project();
        let model = self.model.map(Playable::project);
        let guesses = self.examiner(&[]).guess(&self.tests.tests, project, model);
        reply(&Reply::Guessed(guesses.clone()));
        Ok(Opened::Project(loaded.into(), guesses))
    }

    fn examiner<'a>(&'a self, guesses: &'a [Guess]) -> Examiner<'a> {
        Examiner {
            aliases: &self.tests.aliases,
            guesses,
        }
    }

    /// A file's own tests must name its sprites rightly, so only a pupil's project has guesses.
    fn examiner_of<'a>(&'a self, opened: &'a Opened) -> Examiner<'a> {
        match opened {
            Opened::Project(_, guesses) => self.examiner(guesses),
            _ => self.examiner(&[]),
        }
    }

    fn tests_of(&self, job: &Job) -> Vec<&Test> {
        job.tests.iter().map(|at| &self.tests.tests[*at]).collect()
    }

    fn judge(&self, job: &Job, opened: &Opened) {
        reply(&Reply::Opened);
        for test in self.tests_of(job) {
            let verdict = match opened.playable() {
                Ok((playable, _)) => {
                    let verdict = self.examiner_of(opened).judge(test, playable, report_run);
                    report_stand_ins(open::stand_ins_shown(playable));
                    verdict
                }
                Err(error) => Verdict::unopened(error),
            };
            reply(&Reply::Verdict(verdict));
        }
    }

    /// All of a worker's mutations are of one model and for the same tests, so they share a bench.
    fn mutate(
        &self,
        job: &Job,
        opened: &Opened,
        mutation: &Mutation,
        bench: &mut Option<Bench>,
    ) -> Fate {
        let (model, language) = match opened.playable() {
            Ok(model) => model,
            Err(error) => {
                return Fate::Undecided {
                    why: printable(&error.to_string()),
                };
            }
        };
        let examiner = self.examiner_of(opened);
        let new = || Bench::new(&examiner, &self.tests_of(job), model, language);
        bench.get_or_insert_with(new).try_out(&examiner, mutation)
    }

    /// Runs each test that has failed again, and it goes just as it did. One that has reached a limit
    /// is left out, since its replay would only stall a browser.
    fn gather_evidence(
        &self,
        job: &Job,
        opened: &Opened,
        verdicts: &[Verdict],
        outbox: &mut Outbox,
    ) {
        let Ok((playable, language)) = opened.playable() else {
            return;
        };
        let mut packed = None;
        for (at, test) in self.tests_of(job).into_iter().enumerate() {
            if let Verdict::Failed(failure) = &verdicts[at]
                && failure.frame > 0
                && !failure.is_overrun
            {
                let trial = self.examiner_of(opened).trial(test, playable, failure.seed);
                let project = packed.get_or_insert_with(|| Packed::new(playable, language, outbox));
                let evidence = Evidence::new(trial, project.clone(), outbox);
                reply(&Reply::Evidence(at, evidence.into(), outbox.take()));
            }
        }
    }

    fn advise(&self, job: &Job, opened: &Opened, verdicts: &[Verdict], adviser: &mut Adviser<'_>) {
        let advice = match opened {
            Opened::Project(loaded, _) => adviser.advise(&Work {
                loaded,
                examiner: &self.examiner_of(opened),
                tests: &self.tests_of(job),
                verdicts,
            }),
            Opened::Variant(..) | Opened::Unopened(_) => Vec::new(),
        };
        reply(&Reply::Advice(advice));
    }
}

fn report_blocks(loaded: &Loaded) {
    let targets = &loaded.playable.project().targets;
    let mut blocks = Vec::new();
    for stop in loaded.playable.stops() {
        let block = loaded.source.quote(stop.block.span);
        let sprite = excerpt(&targets[stop.sprite.index()].name);
        blocks.push((stop.block.span, format!("`{block}` in {sprite}")));
    }
    reply(&Reply::Blocks(blocks));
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

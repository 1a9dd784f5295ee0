//! What a [worker](super::worker) does with a job: it opens the project, runs the tests, and looks into
//! their failures. Each result is sent as soon as it is known, since the next run may end the process.

use std::ffi::OsString;
use std::path::Path;

use super::protocol::{Detail, Job, Reply, Setup, Subject, reply};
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

/// What all jobs share.
pub struct Marker<'a> {
    pub setup: &'a Setup,
    pub sources: Sources<'a>,
    pub tests: &'a Contents,
    pub model: Option<&'a Playable>,
}

/// A job's project.
pub enum Opened {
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

    pub fn open(&self, subject: &Subject, last: Option<(Subject, Opened)>) -> Opened {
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

    pub fn judge(&self, job: &Job, opened: &Opened) {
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
    pub fn mutate(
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
    pub fn gather_evidence(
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

    pub fn advise(
        &self,
        job: &Job,
        opened: &Opened,
        verdicts: &[Verdict],
        adviser: &mut Adviser<'_>,
    ) {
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

//! Shares jobs out among [workers](super::worker), and sees to it that each test gets a verdict
//! whatever becomes of them.
//!
//! The workers share one bound on memory. A job that ends its worker, for want of memory or for any
//! other reason, is tried again at the end with the machine to itself. So a verdict does not depend
//! on the number of cores.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use indicatif::ProgressBar;

use super::coverage::Coverage;
use super::protocol::{self, Detail, Job, Reply, Request, Setup};
use super::worker;
use crate::marking::evidence::Files;
use crate::marking::mutants::Fate;
use crate::marking::report::Outcome;
use crate::model::diagnostic::{Span, excerpt};
use crate::model::limits;
use crate::testing::{Guess, Verdict};

/// With more, a worker's share of the memory would be too small for many an ordinary project.
const MOST_WORKERS: usize = 12;
const TICKS_IN_A_SECOND: u64 = 20;

pub struct Pool {
    setup: Setup,
    /// The seconds of real time that opening a project, or one run, may take.
    timeout: u64,
    files: Mutex<Files>,
}

/// What has come of a job so far.
#[derive(Default)]
pub struct Done {
    /// On its first tests.
    pub outcomes: Vec<Outcome>,
    /// In their place, if the job has a mutation.
    pub fate: Option<Fate>,
    /// Whether its failures have been explained, or that has been given up.
    is_explained: bool,
    /// Those that the project is made of. None until it has been read.
    pub files: Option<Vec<PathBuf>>,
    /// Whether the last worker that had the job got as far as its tests.
    is_open: bool,
    pub coverage: Coverage,
    /// The words for each block of a pupil's, if blocks are counted.
    pub blocks: Option<BTreeMap<Span, String>>,
    pub guesses: Vec<Guess>,
    /// Such as those on pictures and sounds for which something else stands in.
    pub warnings: BTreeSet<String>,
}

/// Why a worker gives no answer.
enum Silence {
    TimedOut,
    /// With the reason that it gave.
    Ended(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Company {
    /// One of so many workers.
    Among(usize),
    Alone,
}

impl Pool {
    pub fn new(setup: Setup, timeout: u64) -> Pool {
        Pool {
            setup,
            timeout,
            files: Mutex::default(),
        }
    }

    /// What has come of each job, and the files that their evidence names. Fails only if not even
    /// one worker can be started.
    pub fn run(self, jobs: &[Job], bar: &ProgressBar) -> Result<(Vec<Done>, Files), String> {
        let mut results: Vec<Done> = jobs.iter().map(|_| Done::default()).collect();
        let workers = rayon::current_num_threads()
            .min(MOST_WORKERS)
            .min(jobs.len());
        if workers > 1 {
            let queue = Mutex::new(jobs.iter().zip(&mut results));
            let next = || queue.lock().ok()?.next();
            thread::scope(|scope| {
                for _ in 0..workers {
                    // What a worker that cannot start would have done is left for the one that runs
                    // alone.
                    scope.spawn(|| {
                        self.work(std::iter::from_fn(next), Company::Among(workers), bar)
                            .ok()
                    });
                }
            });
        }
        self.work(jobs.iter().zip(&mut results), Company::Alone, bar)?;
        let files = self.files.into_inner();
        Ok((results, files.unwrap_or_else(PoisonError::into_inner)))
    }

    fn is_finished(&self, job: &Job, done: &Done) -> bool {
        if job.mutation.is_some() {
            return done.fate.is_some();
        }
        let has_failed = || done.outcomes.iter().any(|it| it.failure().is_some());
        let wants_explaining = self.setup.detail > Detail::Verdict && !done.is_explained;
        done.outcomes.len() == job.tests.len() && !(wants_explaining && has_failed())
    }

    /// Keeps one worker busy, and replaces it when it has ended.
    fn work<'a>(
        &self,
        jobs: impl Iterator<Item = (&'a Job, &'a mut Done)>,
        company: Company,
        bar: &ProgressBar,
    ) -> Result<(), String> {
        let mut idle: Option<Worker> = None;
        for (job, done) in jobs {
            while !self.is_finished(job, done) {
                // A worker that has run something else may still hold memory for that.
                let is_fresh = idle.is_none();
                let mut worker = match idle.take() {
                    Some(worker) => worker,
                    None => self.start(company)?,
                };
                match worker.run(job, done, &self.files) {
                    Ok(()) => idle = Some(worker),
                    Err(Silence::Ended(_)) if company != Company::Alone => break,
                    Err(Silence::Ended(_)) if !is_fresh => {}
                    Err(silence) => self.give_up(job, done, silence),
                }
                if self.is_finished(job, done) {
                    bar.inc(1);
                }
            }
        }
        Ok(())
    }

    /// Leaves the test in hand unmarked, or all that are left if the project could not even be read
    /// and compiled. Once all are marked, it is only their explanation that is given up.
    fn give_up(&self, job: &Job, done: &mut Done, silence: Silence) {
        let why = self.explain(silence);
        if job.mutation.is_some() {
            done.fate = Some(Fate::Undecided { why });
            return;
        }
        if done.outcomes.len() == job.tests.len() {
            done.is_explained = true;
            let warning = format!("its failures could not be looked into: {why}");
            done.warnings.insert(warning);
            return;
        }
        let left = if done.is_open {
            done.outcomes.len() + 1
        } else {
            job.tests.len()
        };
        let unmarked = || Outcome::new(Verdict::NotMarked(why.clone().into()));
        done.outcomes.resize_with(left, unmarked);
    }

    fn explain(&self, silence: Silence) -> String {
        match silence {
            Silence::TimedOut => format!(
                "it was stopped after {} s of real time; --timeout allows more",
                self.timeout
            ),
            Silence::Ended(why) => format!("greenflag could not run it: {why}"),
        }
    }

    fn start(&self, company: Company) -> Result<Worker, String> {
        let memory = match company {
            Company::Among(workers) => limits::TESTING_BYTES / workers,
            Company::Alone => limits::LONE_TESTING_BYTES,
        };
        let mut worker = Worker::spawn(self.timeout)
            .map_err(|error| format!("cannot start a process to run the tests: {error}"))?;
        match worker
            .ask(&Request::Start(self.setup.clone(), memory))
            .and_then(|()| worker.reply())
        {
            Ok(_) => Ok(worker),
            Err(silence) => Err(format!(
                "cannot start on the tests: {}",
                self.explain(silence)
            )),
        }
    }
}

struct Worker {
    process: Child,
    requests: ChildStdin,
    replies: Receiver<Reply>,
    timeout: u64,
}

impl Worker {
    fn spawn(timeout: u64) -> io::Result<Worker> {
        let mut process = Command::new(std::env::current_exe()?)
            .arg(worker::COMMAND)
            .env_remove("RUST_BACKTRACE")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let requests = process.stdin.take().expect("it is piped");
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        let (sender, replies) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let stream = serde_json::Deserializer::from_reader(output).into_iter::<Reply>();
            stream
                .map_while(Result::ok)
                .try_for_each(|reply| sender.send(reply))
        })?;
        Ok(Worker {
            process,
            requests,
            replies,
            timeout,
        })
    }

    /// Adds the verdicts that a job still lacks, or if it has them all, their explanation.
    fn run(&mut self, job: &Job, done: &mut Done, files: &Mutex<Files>) -> Result<(), Silence> {
        let tests = job.tests[done.outcomes.len()..].to_vec();
        done.is_open = false;
        self.ask(&if tests.is_empty() {
            let verdicts = done.outcomes.iter().map(|it| it.verdict.clone());
            Request::Explain(job.clone(), verdicts.collect())
        } else {
            Request::Run(Job {
                tests,
                ..job.clone()
            })
        })?;
        loop {
            match self.reply()? {
                Reply::Ready => {}
                Reply::Read(files) => {
                    done.files = Some(files.into_iter().map(PathBuf::from).collect())
                }
                Reply::Guessed(guesses) => done.guesses = guesses,
                Reply::Blocks(blocks) => {
                    // A project that no test is run on has its blocks all the same.
                    done.coverage.add(blocks.iter().map(|(span, _)| (*span, 0)));
                    done.blocks = Some(BTreeMap::from_iter(blocks));
                }
                Reply::Opened => done.is_open = true,
                Reply::Ran(block_runs) => done.coverage.add(block_runs),
                Reply::StandIns(warnings) => done.warnings.extend(warnings),
                Reply::Verdict(verdict) => {
                    done.outcomes.push(Outcome::new(verdict));
                    if done.outcomes.len() == job.tests.len() {
                        return Ok(());
                    }
                }
                Reply::Fate(fate) => {
                    done.fate = Some(fate);
                    return Ok(());
                }
                Reply::Evidence(test, evidence, new) => {
                    done.outcomes[test].evidence = Some(*evidence);
                    let mut files = files.lock().unwrap_or_else(PoisonError::into_inner);
                    new.into_iter().for_each(|file| files.add(file));
                }
                Reply::Advice(advice) => {
                    for (outcome, advice) in done.outcomes.iter_mut().zip(advice) {
                        outcome.advice = advice;
                    }
                    done.is_explained = true;
                    return Ok(());
                }
            }
        }
    }

    fn ask(&mut self, request: &Request) -> Result<(), Silence> {
        protocol::send(request, &mut self.requests).map_err(|_| self.last_words())
    }

    /// The time is counted in ticks and not read off a clock, so that a pause of this process, as
    /// when a laptop is shut, counts as one tick.
    fn reply(&mut self) -> Result<Reply, Silence> {
        for _ in 0..self.timeout * TICKS_IN_A_SECOND {
            match self
                .replies
                .recv_timeout(Duration::from_millis(1000 / TICKS_IN_A_SECOND))
            {
                Ok(reply) => return Ok(reply),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.last_words()),
            }
        }
        Err(Silence::TimedOut)
    }

    fn last_words(&mut self) -> Silence {
        let status = self.end();
        let mut words = String::new();
        if let Some(errors) = &mut self.process.stderr {
            // Without them, the way in which it ended has to do.
            let _ = errors.read_to_string(&mut words);
        }
        Silence::Ended(match words.lines().find(|line| !line.is_empty()) {
            Some(line) => line.to_owned(),
            None => {
                excerpt(&status.map_or_else(|error| error.to_string(), |status| status.to_string()))
            }
        })
    }

    fn end(&mut self) -> io::Result<std::process::ExitStatus> {
        self.process.kill()?;
        self.process.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // This fails only if it has gone already.
        let _ = self.end();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use protocol::Subject;

    #[test]
    fn a_project_that_is_read_and_never_compiled_is_given_up_once_for_all_its_tests() {
        let pool = Pool::new(Setup::default(), 1);
        let job = Job {
            subject: Subject::Project("a".into()),
            tests: vec![0, 1, 2],
            mutation: None,
        };
        for (is_open, given_up) in [(false, 3), (true, 1)] {
            let mut done = Done {
                files: Some(Vec::new()),
                is_open,
                ..Done::default()
            };
            pool.give_up(&job, &mut done, Silence::TimedOut);
            assert_eq!(done.outcomes.len(), given_up);
        }
    }

    #[test]
    fn an_explanation_that_is_given_up_costs_no_mark() {
        let setup = Setup {
            detail: Detail::Advice,
            ..Setup::default()
        };
        let pool = Pool::new(setup, 1);
        let job = Job {
            subject: Subject::Project("a".into()),
            tests: vec![0],
            mutation: None,
        };
        let mut done = Done {
            outcomes: vec![Outcome::new(Verdict::Failed(Box::default()))],
            ..Done::default()
        };
        assert!(!pool.is_finished(&job, &done));
        pool.give_up(&job, &mut done, Silence::TimedOut);
        assert!(pool.is_finished(&job, &done) && done.outcomes[0].failure().is_some());
        assert_eq!(done.warnings.len(), 1);
    }
}

//! What `greenflag test` and its [workers](super::worker) say to each other: one JSON value a line.
//!
//! Paths are `OsString`s here, since they need not be Unicode.

use std::ffi::OsString;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::marking::advice::Advice;
use crate::marking::evidence::{Evidence, File};
use crate::marking::mutants::{Fate, Mutation};
use crate::model::diagnostic::Span;
use crate::testing::{Guess, Verdict};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The first request, with the bytes of memory that the worker may take.
    Start(Setup, usize),
    Run(Job),
    /// Asks why a job's tests have had these verdicts. That is a step of its own, so that nothing
    /// that goes wrong in it can cost a mark.
    Explain(Job, Vec<Verdict>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Setup {
    /// The file of the tests, and its text. It is not read again, since it may be a pipe or have
    /// changed.
    pub file: OsString,
    pub text: String,
    pub allowed: Vec<OsString>,
    pub starter: Option<OsString>,
    pub model: Option<OsString>,
    pub detail: Detail,
    pub counts_blocks: bool,
}

/// How much is to be found out about a failure. Each takes in those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Detail {
    #[default]
    Verdict,
    Advice,
    /// A picture and a replay, for a page.
    Evidence,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub subject: Subject,
    /// By their places in the file.
    pub tests: Vec<usize>,
    /// With one, the tests are run on the changed subject, and its fate is the only result.
    pub mutation: Option<Mutation>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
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
    /// What the project has for the names that it lacks.
    Guessed(Vec<Guess>),
    /// The words for each block of a pupil's, if blocks are counted.
    Blocks(Vec<(Span, String)>),
    /// The job's project has been compiled, or has failed to be. What goes wrong from here on is a
    /// matter of one test.
    Opened,
    /// A run has ended. With how often it came to each block, if blocks are counted.
    Ran(Vec<(Span, u64)>),
    /// Warnings on pictures and sounds for which something else stands in.
    StandIns(Vec<String>),
    /// On the job's next test.
    Verdict(Verdict),
    /// Ends a job that has a mutation.
    Fate(Fate),
    /// On the job's test at a place, with the files that this worker has not sent before.
    Evidence(usize, Box<Evidence>, Vec<File>),
    /// Ends an explanation. It has one for each of the job's tests, or none at all.
    Advice(Vec<Option<Advice>>),
}

pub fn send(message: &impl Serialize, to: &mut impl Write) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}

/// From a worker. Once nobody listens, there is nothing to go on for.
pub fn reply(reply: &Reply) {
    if send(reply, &mut io::stdout().lock()).is_err() {
        std::process::exit(0);
    }
}

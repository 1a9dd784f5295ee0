//! `greenflag test --mutants`: runs the tests on a model, and then on small changes to it.

use std::path::Path;
use std::process::ExitCode;

use super::Test;
use super::log::Log;
use super::pool::Done;
use super::protocol::{Job, Subject};
use crate::commands::shell::CommandLine;
use crate::commands::{Failure, print};
use crate::engine::compile::Purpose;
use crate::host::disk::LocalDisk;
use crate::marking::mutants::{Choice, summary};
use crate::model::diagnostic::{Source, counted, excerpt, printable};
use crate::model::project::Project;
use crate::open;
use crate::open::{Contents, Wanted};

/// The project that is changed.
struct Model {
    subject: Subject,
    project: Project,
    source: Source,
    /// The places of the picked tests that are for it.
    tests: Vec<usize>,
    debug: CommandLine,
}

impl Test {
    /// Misses do not make it fail, since some changes make no difference that a test could see.
    pub(super) fn try_mutants(
        &self,
        contents: &Contents,
        tests: &[usize],
    ) -> Result<ExitCode, Failure> {
        let model = match (&self.model, &self.project[..]) {
            (None, []) => self.own_model(contents, tests)?,
            (Some(path), []) | (None, [path]) => self.other_model(path, contents, tests)?,
            _ => return Err(one_model()),
        };
        let name = printable(&model.source.name);
        let all: Vec<_> = model.tests.iter().map(|at| &contents.tests[*at]).collect();
        let choice = Choice::of(&model.project, &all);
        if choice.mutations.is_empty() {
            return Err(Failure::Other(format!(
                "{name} has no script to change; name a solution with --model"
            )));
        }
        let passed = self.test_unchanged(&model, contents)?;
        if passed.is_empty() {
            print("\nmutants: none is tried, since no test passes on the unchanged model\n")?;
            return Ok(ExitCode::FAILURE);
        }
        print(&format!(
            "\ntrying {} to {name} with {}\n",
            counted(choice.mutations.len(), "small change"),
            counted(passed.len(), "test")
        ))?;
        let mut jobs = Vec::new();
        for mutation in &choice.mutations {
            jobs.push(Job {
                subject: model.subject.clone(),
                tests: passed.clone(),
                mutation: Some(mutation.clone()),
            });
        }
        let (results, _) = self.run_jobs(contents, &jobs, "changes")?;
        let fate = |done: Done| done.fate.expect("the pool finishes every job");
        let fates: Vec<_> = results.into_iter().map(fate).collect();
        print(&summary(&model.project, &model.source, &choice, &fates))?;
        Ok(ExitCode::from(u8::from(passed.len() < model.tests.len())))
    }

    /// Prints how the model does, and gives the places of the tests that it passes.
    fn test_unchanged(&self, model: &Model, contents: &Contents) -> Result<Vec<usize>, Failure> {
        let job = |test: &usize| Job {
            subject: model.subject.clone(),
            tests: vec![*test],
            mutation: None,
        };
        let jobs: Vec<_> = model.tests.iter().map(job).collect();
        let (results, _) = self.run_jobs(contents, &jobs, "tests")?;
        let mut log = Log::default();
        let mut passed = Vec::new();
        for (&at, done) in model.tests.iter().zip(&results) {
            let test = &contents.tests[at];
            let outcome = &done.outcomes[0];
            log.add(&test.name, test, outcome, &contents.source, &model.debug);
            if outcome.verdict.is_pass() {
                passed.push(at);
            }
        }
        log.remark("note", &model.source.name, &results[0].guesses);
        let tests = counted(jobs.len(), "test");
        let mut text = format!("running {tests} on the unchanged model\n{log}");
        if passed.len() < jobs.len() {
            text += &format!(
                "\nThe unchanged model passes only {} of {tests}. Mend that first: a test that it does not pass is left out.\n",
                passed.len()
            );
        }
        print(&text)?;
        Ok(passed)
    }

    /// The variant that `--variant` names, or else the file's default one.
    fn own_model(&self, contents: &Contents, tests: &[usize]) -> Result<Model, Failure> {
        let name = self.variant.as_ref().unwrap_or(&contents.default_variant);
        let place = contents.variants.iter().position(|it| it.name == *name);
        let mut own_tests = Vec::new();
        for &test in tests {
            let variants = self.variants_of(&contents.tests[test], contents)?;
            if place.is_some_and(|place| variants.contains(&place)) {
                own_tests.push(test);
            }
        }
        let Some(place) = place.filter(|_| !own_tests.is_empty()) else {
            return Err(Failure::Other(format!(
                "`{}` is not one variant with tests; name one with --variant",
                printable(&excerpt(name))
            )));
        };
        let mut debug = self.debug_command(&self.file);
        if self.variant.is_some() {
            debug = debug.option("variant", name);
        }
        Ok(Model {
            subject: Subject::Variant(place),
            project: contents.variants[place].project.clone(),
            source: contents.source.clone(),
            tests: own_tests,
            debug,
        })
    }

    fn other_model(
        &self,
        path: &Path,
        contents: &Contents,
        tests: &[usize],
    ) -> Result<Model, Failure> {
        let is_class = path.is_dir() && self.model.is_none() && self.sources.starter.is_none();
        if is_class || self.variant.is_some() {
            return Err(one_model());
        }
        // For stepping, the blocks of an `.sb3` get lines.
        let loaded = open::read(&LocalDisk, path, self.sources.to_read(), Wanted::Default)?
            .into_loaded(None, Purpose::Stepping)?;
        let debug = self.debug_command(path);
        Ok(Model {
            subject: Subject::Project(path.into()),
            project: loaded.playable.project().clone(),
            source: loaded.source,
            tests: tests.to_vec(),
            debug: debug.option("tests", &contents.source.name),
        })
    }
}

fn one_model() -> Failure {
    let why = "--mutants changes one solution; name it with --model, or with --variant if it is in the tests' file";
    Failure::Other(why.to_owned())
}

//! `greenflag test`.

mod class;
mod coverage;
mod log;
mod marker;
mod mutants;
mod own;
mod pages;
mod pool;
mod protocol;
mod pupils;
pub mod worker;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::{ArgGroup, Args};
use class::Class;
use log::{FAILED, OK};
use pool::{Done, Pool};
use protocol::{Detail, Job, Setup};

use super::shell::CommandLine;
use super::{Failure, Sources, print, progress, tell};
use crate::check::{Depth, Review};
use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::host::disk::LocalDisk;
use crate::host::files::{NewFile, Output, protect};
use crate::marking::evidence::Files;
use crate::marking::report::{self, Pages, Row};
use crate::model::diagnostic::excerpt;
use crate::open;
use crate::open::{Contents, Wanted};
use crate::text::Variant;

/// Run a file's tests, on itself or on a whole class's projects
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag test projects/bouncing-ball.sb-text\n  greenflag test tests.sb-text --project class-7b --csv marks.csv\n  greenflag test tests.sb-text --project class-7b --model solution.sb3 --html marks.html --feedback feedback"
)]
#[command(group = ArgGroup::new("use_of_model").args(["project", "mutants"]).multiple(true))]
pub struct Test {
    /// A .sb-text file with tests
    file: PathBuf,
    /// Run only the tests whose names hold this
    filter: Option<String>,
    /// Hold these projects, or all in these folders, to the tests
    #[arg(long, value_name = "PATH", num_args = 1..)]
    project: Vec<PathBuf>,
    /// Run the tests on this variant instead of those that they name
    #[arg(long, value_name = "NAME", conflicts_with = "project")]
    variant: Option<String>,
    /// A solution, toward which the smallest change that mends each failure is looked for
    #[arg(long, value_name = "FILE", requires = "use_of_model")]
    model: Option<PathBuf>,
    /// Try the tests: make small changes to the solution, and list those that no test notices
    #[arg(long, conflicts_with_all = ["coverage", "junit", "csv", "html", "feedback"])]
    mutants: bool,
    /// List the blocks that no test ran
    #[arg(long)]
    coverage: bool,
    /// Save the results for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Save the results as a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save the results as a page, with the cause and a replay of each failure
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Save a page for each pupil here, which shows nobody else's name or work
    #[arg(long, value_name = "FOLDER", requires = "project")]
    feedback: Option<PathBuf>,
    /// As a last resort, leave a test unmarked if one run of it takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..1_000_000))]
    timeout: u64,
    #[command(flatten)]
    sources: Sources,
}

impl Test {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let start = Instant::now();
        let mut contents = open::read(
            &LocalDisk,
            &self.file,
            self.sources.to_read(),
            Wanted::Everything,
        )?;
        self.warn(&mut contents)?;
        let tests = self.picked(&contents)?;
        if self.mutants {
            return self.try_mutants(&contents, &tests);
        }
        let mut read = contents.files.clone();
        if let Some(model) = &self.model {
            // A mistake in it is told here once, and not by each worker.
            read.extend(worker::open_model(model, self.sources.to_read())?.files);
        }
        let class = self.class(&contents)?;
        read.extend_from_slice(&class.projects);
        protect(&read, self.outputs(&class.pages))?;
        // They are opened first, so that a bad path does not cost a whole marking.
        self.feedback
            .as_deref()
            .map_or(Ok(()), pages::create_folder)?;
        let create = |path: &Option<PathBuf>| path.as_deref().map(NewFile::create).transpose();
        let junit = create(&self.junit)?;
        let csv = create(&self.csv)?;
        let html = create(&self.html)?;

        let (marks, text) = if self.project.is_empty() {
            self.test_itself(&contents, &tests)?
        } else {
            self.mark(&contents, &tests, &class, &mut read)?
        };
        // Only now is it known which files the pupils' projects read.
        protect(&read, self.outputs(&class.pages))?;
        if let Some(file) = junit {
            file.finish_with(report::junit(&marks).as_bytes())?;
        }
        if let Some(file) = csv {
            file.finish_with(&report::spreadsheet(&marks))?;
        }
        if self.detail() == Detail::Evidence {
            let paths = read.iter().chain(&class.others).chain(&self.sources.allow);
            let hidden = pages::folders_to_hide(paths.chain(&self.sources.starter));
            let mut pages = Pages::new(&marks, contents.variants[0].dialect.language(), hidden);
            if let Some(file) = html {
                file.finish_with(pages.of_class().as_bytes())?;
            }
            if let Some(folder) = &self.feedback {
                pages::save_feedback(&mut pages, &marks.rows, folder, &class.pages)?;
            }
        }
        let [passed, failed, unmarked] = [Row::passed, Row::failed, Row::unmarked]
            .map(|count| marks.rows.iter().map(count).sum::<usize>());
        print(&format!(
            "{text}\ntest result: {}. {passed} passed; {failed} failed; {unmarked} not marked; {} filtered out; finished in {:.2}s\n",
            if failed + unmarked == 0 { OK } else { FAILED },
            contents.tests.len() - tests.len(),
            start.elapsed().as_secs_f64()
        ))?;
        Ok(ExitCode::from(u8::from(failed + unmarked > 0)))
    }

    /// Shows the warnings on the tests' own file. The projects that are marked get none.
    fn warn(&self, contents: &mut Contents) -> Result<(), Failure> {
        let is_default = |variant: &Variant| variant.name == contents.default_variant;
        let default = contents.variants.iter().position(is_default).unwrap_or(0);
        let playable = Playable::new(contents.variants[default].project.clone(), Purpose::Running);
        contents.look_over(&playable);
        let warnings = contents.warnings()?;
        let review = Review::new(
            contents.source.clone().into(),
            warnings,
            vec![playable],
            &contents.variants[default].name,
        );
        tell(review.told());
        if self.project.is_empty() {
            tell(&review.colors(Depth::Thorough));
        }
        Ok(())
    }

    /// The places of the tests that are to run.
    fn picked(&self, contents: &Contents) -> Result<Vec<usize>, Failure> {
        let filter = self.filter.as_deref().unwrap_or_default();
        let places: Vec<_> = (0..contents.tests.len())
            .filter(|at| contents.tests[*at].is_picked_by(filter))
            .collect();
        if places.is_empty() {
            let lacking = match &self.filter {
                Some(filter) => format!("test whose name holds `{}`", excerpt(filter)),
                None => "`@test`".to_owned(),
            };
            return Err(Failure::Other(format!(
                "{} has no {lacking}",
                contents.source.name
            )));
        }
        Ok(places)
    }

    fn class(&self, contents: &Contents) -> Result<Class, Failure> {
        let mut own = vec![self.file.clone()];
        own.extend(self.model.clone());
        let mut class = match self.sources.starter {
            Some(_) => Class::of_lessons(&self.project),
            None => Class::gather(&self.project, &own, &contents.tests)?,
        };
        if let Some(folder) = &self.feedback {
            class.pages = pages::feedback_paths(folder, &class.names)?;
        }
        Ok(class)
    }

    /// `pages` are the pupils'.
    fn outputs<'a>(&'a self, pages: &'a [PathBuf]) -> Vec<(Output, Option<&'a Path>)> {
        let mut outputs = vec![
            (Output::JUnit, self.junit.as_deref()),
            (Output::Spreadsheet, self.csv.as_deref()),
            (Output::Report, self.html.as_deref()),
        ];
        outputs.extend(
            pages
                .iter()
                .map(|it| (Output::Feedback, Some(it.as_path()))),
        );
        outputs
    }

    fn detail(&self) -> Detail {
        if self.html.is_some() || self.feedback.is_some() {
            Detail::Evidence
        } else if self.model.is_some() && !self.mutants {
            Detail::Advice
        } else {
            Detail::Verdict
        }
    }

    /// `things` is what the progress bar calls the jobs.
    fn run_jobs(
        &self,
        contents: &Contents,
        jobs: &[Job],
        things: &'static str,
    ) -> Result<(Vec<Done>, Files), Failure> {
        let setup = Setup {
            file: self.file.clone().into(),
            text: contents.source.own_text().to_owned(),
            allowed: self.sources.allow.iter().map(Into::into).collect(),
            starter: self.sources.starter.clone().map(Into::into),
            model: self.model.clone().map(Into::into),
            detail: self.detail(),
            counts_blocks: self.coverage || self.mutants,
        };
        let bar = progress(jobs.len(), things);
        let results = Pool::new(setup, self.timeout).run(jobs, &bar);
        bar.finish_and_clear();
        results.map_err(Failure::Other)
    }

    /// The command that opens a project in the debugger.
    fn debug_command(&self, project: &Path) -> CommandLine {
        self.sources
            .added_to(CommandLine::new("debug").file(project))
    }
}

/// A project can have hundreds of bad pictures, and a spreadsheet's cell holds only so much.
fn shortened(warnings: BTreeSet<String>) -> Vec<String> {
    const MOST_NAMED: usize = 10;
    let left_out = warnings.len().saturating_sub(MOST_NAMED);
    let mut named: Vec<String> = warnings.into_iter().take(MOST_NAMED).collect();
    if left_out > 0 {
        named.push(format!("and {left_out} more"));
    }
    named
}

//! `greenflag test`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Args;
use rayon::prelude::*;

use super::class::Class;
use super::test_log::{FAILED, Log, OK, coverage};
use super::{Failure, mistake, print, progress, protect, quoted, tell};
use crate::compile::Purpose;
use crate::diagnostic::{Diagnostic, Span, counted, excerpt};
use crate::files::NewFile;
use crate::load::{self, Contents, Wanted};
use crate::report::{self, Marks, Row};
use crate::syntax::{self, MAIN};
use crate::testing::{Examiner, Verdict};
use crate::vm::{Machine, Playable};

/// Run a file's tests, on itself or on a whole class's projects
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag test projects/bouncing-ball.sb-text\n  greenflag test tests.sb-text --project class-7b --csv marks.csv"
)]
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
    /// List the blocks that no test ran
    #[arg(long, conflicts_with = "project")]
    coverage: bool,
    /// Save the results for CI
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Save the results as a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save the results as a page, with a picture of each failure
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Fail a test that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..1_000_000))]
    timeout: u64,
    /// Let the projects read files in this folder, besides their own
    #[arg(long, value_name = "FOLDER")]
    allow: Vec<PathBuf>,
}

impl Test {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let (start, mut contents) = (Instant::now(), load::read(&self.file, &self.allow, Wanted::Everything)?);
        let purpose = if self.coverage { Purpose::Stepping } else { Purpose::Running };
        let main = Playable::new(contents.variants[0].project.clone(), purpose);
        contents.look_over(&main);
        let warnings = contents.warnings()?;
        tell(&contents.source.render(&warnings));
        let tests: Vec<_> = contents
            .tests
            .iter()
            .filter(|test| test.is_picked_by(self.filter.as_deref().unwrap_or_default()))
            .collect();
        if tests.is_empty() {
            let why = self
                .filter
                .as_ref()
                .map_or("`@test`".to_owned(), |filter| format!("test whose name holds `{}`", excerpt(filter)));
            return Err(Failure::Other(format!("{} has no {why}", contents.source.name)));
        }
        let class = Class::gather(&self.project, &self.file, &contents.tests)?;
        let reports = [&self.junit, &self.csv, &self.html];
        protect(contents.files.iter().chain(&class.projects), reports.into_iter().flatten())?;
        // They are opened first, so that a bad path does not cost a whole marking.
        let [junit, csv, html] = reports.map(|path| path.as_deref().map(NewFile::create).transpose());
        let (junit, csv, html) = (junit?, csv?, html?);

        let examiner = Examiner {
            aliases: &contents.aliases,
            patience: Duration::from_secs(self.timeout),
            takes_pictures: self.html.is_some(),
        };
        let (marks, text) = match self.project.is_empty() {
            true => self.test_itself(&contents, &tests, &examiner, (&main, purpose))?,
            false => self.mark(&contents, &tests, &examiner, &class)?,
        };
        junit.map_or(Ok(()), |file| file.finish_with(report::junit(&marks).as_bytes()))?;
        csv.map_or(Ok(()), |file| file.finish_with(&marks.csv()))?;
        html.map_or(Ok(()), |file| file.finish_with(marks.page().as_bytes()))?;
        let verdicts = || marks.rows.iter().flat_map(|row| &row.verdicts);
        let passed = verdicts().filter(|verdict| verdict.is_pass()).count();
        let failed = verdicts().filter(|verdict| matches!(verdict, Verdict::Failed(_))).count();
        let unmarked = verdicts().count() - passed - failed;
        print(&format!(
            "{text}\ntest result: {}. {passed} passed; {failed} failed; {unmarked} not marked; {} filtered out; finished in {:.2}s\n",
            if failed + unmarked == 0 { OK } else { FAILED },
            contents.tests.len() - tests.len(),
            start.elapsed().as_secs_f64()
        ))?;
        Ok(ExitCode::from(u8::from(failed + unmarked > 0)))
    }

    fn test_itself<'a>(
        &self,
        contents: &'a Contents,
        tests: &[&syntax::Test],
        examiner: &Examiner<'_>,
        (main, purpose): (&Playable, Purpose),
    ) -> Result<(Marks<'a>, String), Failure> {
        if contents.variants.iter().flat_map(|variant| &variant.project.targets).all(|target| target.scripts.is_empty())
        {
            return Err(Failure::Other(format!(
                "{} has tests but no project; name the projects with --project",
                contents.source.name
            )));
        }
        let playables: Vec<_> = contents
            .variants
            .par_iter()
            .map(|variant| Playable::beside(Some(main), variant.project.clone(), purpose))
            .collect();
        let mut cases = Vec::new();
        for test in tests {
            cases.extend(self.variants_of(test, contents)?.into_iter().map(|at| (*test, at)));
        }
        let judge = |&(test, at): &(&syntax::Test, usize)| {
            let mut runs = Vec::new();
            let note = |machine: &Machine| {
                runs.extend(machine.playable().stops().iter().map(|stop| stop.block.span).zip(machine.block_runs()))
            };
            (examiner.judge(test, &playables[at], note), runs)
        };
        let (verdicts, runs): (Vec<_>, Vec<_>) = cases.par_iter().map(judge).unzip();
        let name = |(test, at): &(&syntax::Test, usize)| match contents.variants[*at].name.as_str() {
            MAIN => test.name.clone(),
            variant => format!("{} [{variant}]", test.name),
        };
        let (names, mut log): (Vec<_>, _) = (cases.iter().map(name).collect(), Log::default());
        for (((test, at), name), verdict) in cases.iter().zip(&names).zip(&verdicts) {
            let variant = Some(&contents.variants[*at].name).filter(|name| *name != MAIN);
            let variant = variant.map(|name| format!(" --variant {}", quoted(name))).unwrap_or_default();
            log.add(name, test, verdict, &contents.source, &(self.opening(&contents.source.name) + &variant));
        }
        let mut text = format!("running {}\n{log}", counted(cases.len(), "test"));
        text.extend(self.coverage.then(|| coverage(&contents.source, runs.into_iter().flatten())));
        Ok((
            Marks {
                source: &contents.source,
                tests: names,
                remark: None,
                rows: vec![Row { project: contents.source.name.clone(), verdicts }],
            },
            text,
        ))
    }

    /// The arguments that let another command open a project.
    fn opening(&self, project: &str) -> String {
        self.allow
            .iter()
            .fold(quoted(project), |all, folder| format!("{all} --allow {}", quoted(&folder.to_string_lossy())))
    }

    /// The places of the variants that a test runs on.
    fn variants_of(&self, test: &syntax::Test, contents: &Contents) -> Result<Vec<usize>, Failure> {
        let (all, asked) = (0..contents.variants.len(), self.variant.clone().map(|name| vec![name]));
        let Some(names) = asked.as_ref().or(test.variants.as_ref()) else { return Ok(all.collect()) };
        let mut places = Vec::new();
        for name in names {
            let is_named = |at: &usize| {
                contents.variants[*at]
                    .name
                    .strip_prefix(name.as_str())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(": "))
            };
            if !all.clone().any(|at| is_named(&at)) {
                let error = Diagnostic::error(
                    if asked.is_some() { Span::default() } else { test.span },
                    format!("there is no variant `{}`", excerpt(name)),
                );
                return Err(mistake(
                    &contents.source,
                    error.suggest(name, contents.variants.iter().map(|variant| variant.name.as_str())),
                ));
            }
            places.extend(all.clone().filter(is_named));
        }
        Ok(places)
    }

    fn mark<'a>(
        &self,
        contents: &'a Contents,
        tests: &[&syntax::Test],
        examiner: &Examiner<'_>,
        class: &Class,
    ) -> Result<(Marks<'a>, String), Failure> {
        let projects = &class.projects;
        let bar = progress(projects.len(), "projects");
        let mark = |path: &PathBuf| {
            let (verdicts, files) = examiner.mark(tests, path, &self.allow);
            (Row { project: path.display().to_string(), verdicts }, files)
        };
        let (rows, files): (Vec<Row>, Vec<_>) =
            projects.par_iter().with_max_len(1).map(mark).inspect(|_| bar.inc(1)).unzip();
        bar.finish_and_clear();
        protect(files.iter().flatten(), [&self.junit, &self.csv, &self.html].into_iter().flatten())?;
        let mut log = Log::default();
        for Row { project, verdicts } in &rows {
            let opening = format!("{} --tests {}", self.opening(project), quoted(&contents.source.name));
            for (test, verdict) in tests.iter().zip(verdicts) {
                log.add(&format!("{project}: {}", test.name), test, verdict, &contents.source, &opening);
            }
        }
        let mut text =
            format!("marking {} with {}\n{log}", counted(rows.len(), "project"), counted(tests.len(), "test"));
        let used = files.iter().flatten().chain([&self.junit, &self.csv, &self.html].into_iter().flatten());
        let remark = class.remark(used.chain(&contents.files));
        text.extend(remark.iter().map(|remark| format!("\n{remark}\n")));
        Ok((
            Marks {
                remark,
                source: &contents.source,
                tests: tests.iter().map(|test| test.name.clone()).collect(),
                rows,
            },
            text,
        ))
    }
}

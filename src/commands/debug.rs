//! `greenflag debug`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::{Conditions, Failure, Opening, mistake, tell, terminal};
use crate::check::{Depth, Review};
use crate::debugger::{Console, Debugger, TestScope};
use crate::engine::compile::Purpose;
use crate::host::disk::LocalDisk;
use crate::model::diagnostic::{Diagnostic, Span, excerpt, printable};
use crate::model::project::Project;
use crate::open;
use crate::open::{Contents, Loaded, Wanted};
use crate::replay::driver::Scenario;
use crate::replay::timeline::Moment;
use crate::testing::{Examiner, Guess, Standpoint};
use crate::text::Test;

/// Step through a project, forwards and back, and ask why
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag debug projects/platformer.sb-text\n  echo 'frame 30\n  why y position' | greenflag debug game.sb3 --terminal"
)]
pub struct Debug {
    /// A .sb-text or .sb3 project
    file: PathBuf,
    /// Take typed or piped commands instead of opening a window
    #[arg(long)]
    terminal: bool,
    /// Start after this frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    frame: u64,
    /// Run the test whose name holds this, and start where it fails or ends
    #[arg(long, value_name = "NAME", conflicts_with_all = ["frame", "input"])]
    test: Option<String>,
    /// Take the test from this file instead of the project's
    #[arg(long, value_name = "FILE", requires = "test")]
    tests: Option<PathBuf>,
    /// The model solution that the project was marked with, which helps to guess missing names
    #[arg(long, value_name = "FILE", requires = "tests")]
    model: Option<PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    opening: Opening,
}

/// The run that the debugger opens on, the frame, and what its window says of that.
struct Start {
    scenario: Scenario,
    frame: u64,
    status: String,
    test: Option<TestScope>,
}

fn examiner<'a>(aliases: &'a [Vec<String>], guesses: &'a [Guess]) -> Examiner<'a> {
    Examiner { aliases, guesses }
}

fn scope_of_test(
    contents: Contents,
    mut test: Test,
    guesses: Vec<Guess>,
    standpoint: Standpoint,
    frame: u64,
) -> TestScope {
    // A helper's parameters are typed as the test's variables are.
    test.variables.clone_from(&standpoint.variables);
    let aliases = contents.aliases;
    TestScope {
        source: contents.source,
        dialect: contents.variants[0].dialect.clone(),
        bind: Box::new(move |reporter, project, sprite| {
            examiner(&aliases, &guesses).bind(reporter, &test, project, sprite)
        }),
        frame,
        sprite: standpoint.sprite,
        variables: standpoint.variables,
        earlier_values: standpoint.earlier_values,
        condition: standpoint.condition,
    }
}

impl Debug {
    pub(super) fn run(mut self) -> Result<ExitCode, Failure> {
        let picked = self
            .test
            .as_ref()
            .map(|name| self.pick_test(name))
            .transpose()?;
        if let (Some((contents, test)), None, None) = (&picked, &self.opening.variant, &self.tests)
        {
            let named = test
                .variants
                .as_ref()
                .filter(|names| !names.contains(&contents.default_variant));
            self.opening.variant = named.and_then(|names| names.first().cloned());
            self.opening.variant.as_ref().inspect(|name| {
                tell(&format!(
                    "The test runs on the variant `{}`.\n",
                    printable(name)
                ))
            });
        }
        let (loaded, review) = self.opening.open_reviewed(&self.file, Purpose::Stepping)?;
        let start = match picked {
            Some((contents, test)) => self.start_of_test(contents, test, &loaded)?,
            None => Start {
                scenario: self.conditions.scenario()?,
                frame: self.frame,
                status: String::new(),
                test: None,
            },
        };
        let mut debugger = Debugger::new(&loaded, start.scenario);
        let halt = debugger.go_to(Moment::after(start.frame));
        if let Some(test) = start.test {
            debugger.take_test(test);
        }
        debugger
            .describe_halt(&halt)
            .inspect(|why| tell(&format!("{why}\n")));
        let left = if self.terminal {
            Some(debugger)
        } else {
            self.show(debugger, &loaded, &review, start.status)?
        };
        let Some(debugger) = left else {
            return Ok(ExitCode::SUCCESS);
        };
        tell(&review.colors(Depth::Thorough));
        terminal::converse(Console::new(debugger, crate::host::files::save_screenshot))
    }

    /// The test with this name, or else the one whose name holds it, and its file.
    fn pick_test(&self, name: &str) -> Result<(Contents, Test), Failure> {
        let mut contents = open::read(
            &LocalDisk,
            self.tests.as_ref().unwrap_or(&self.file),
            self.opening.sources.to_read(),
            Wanted::Everything,
        )?;
        contents.warnings()?;
        let tests = &contents.tests;
        let holding: Vec<_> = (0..tests.len())
            .filter(|at| tests[*at].is_picked_by(name))
            .collect();
        let Some(at) = tests
            .iter()
            .position(|test| test.name == name)
            .or(holding.first().copied().filter(|_| holding.len() == 1))
        else {
            let names: Vec<_> = tests
                .iter()
                .map(|test| format!("`{}`", excerpt(&test.name)))
                .collect();
            let count = if holding.is_empty() {
                "no"
            } else {
                "more than one"
            };
            let error = Diagnostic::error(
                Span::default(),
                format!("there is {count} test `{}`", excerpt(name)),
            );
            return Err(mistake(
                &contents.source,
                if names.is_empty() {
                    error
                } else {
                    error.hint(format!("the tests are {}", names.join(", ")))
                },
            ));
        };
        let test = contents.tests[at].clone();
        Ok((contents, test))
    }

    /// What `test` takes for the names that a pupil's project lacks. A file's own tests must name
    /// its sprites rightly.
    fn guesses(&self, contents: &Contents, project: &Project) -> Result<Vec<Guess>, Failure> {
        if self.tests.is_none() {
            return Ok(Vec::new());
        }
        let mut model = None;
        if let Some(path) = &self.model {
            let sources = self.opening.sources.to_read();
            let read = open::read(&LocalDisk, path, sources, Wanted::Default)?;
            model = Some(read.into_loaded(None, Purpose::Running)?);
        }
        let model = model.as_ref().map(|model| model.playable.project());
        Ok(examiner(&contents.aliases, &[]).guess(&contents.tests, project, model))
    }

    fn start_of_test(
        &self,
        contents: Contents,
        test: Test,
        loaded: &Loaded,
    ) -> Result<Start, Failure> {
        const PASSES: &str = "The test passes.";
        let guesses = self.guesses(&contents, loaded.playable.project())?;
        for guess in &guesses {
            tell(&format!("note: {}\n", printable(&guess.to_string())));
        }
        let seed = self.conditions.seed;
        let trial = examiner(&contents.aliases, &guesses).trial(&test, &loaded.playable, seed);
        let lines = trial.verdict.lines(&contents.source).into_iter();
        lines
            .chain(trial.verdict.is_pass().then(|| PASSES.to_owned()))
            .for_each(|line| tell(&format!("{line}\n")));
        let frame = trial.machine.frame();
        let staging = &trial.scenario.staging;
        if staging.last().is_some_and(|(before, ..)| *before > frame) {
            tell(
                "note: what the test has set since its last wait shows on the stage once the next frame begins; `print` and `why` see it now\n",
            );
        }
        let status = trial
            .verdict
            .brief(&contents.source)
            .map_or(PASSES.to_owned(), |why| format!("The test: {why}."));
        let scope = scope_of_test(contents, test, guesses, trial.standpoint, frame);
        Ok(Start {
            scenario: trial.scenario,
            frame,
            status,
            test: Some(scope),
        })
    }

    /// Gives the debugger back if there is no window for it.
    #[cfg(feature = "window")]
    fn show(
        &self,
        debugger: Debugger,
        loaded: &Loaded,
        review: &Review,
        status: String,
    ) -> Result<Option<Debugger>, Failure> {
        use crate::window::{DebugWindow, Watch};
        let Some(display) = super::display("this runs in the terminal") else {
            return Ok(Some(debugger));
        };
        let watch = Watch::new(
            &self.file,
            self.opening.options(),
            Purpose::Stepping,
            loaded,
            review.clone(),
            tell,
        );
        display
            .show(
                &loaded.source.name,
                &mut DebugWindow::new(debugger, Some(watch)).saying(status),
            )
            .map_err(Failure::Other)?;
        Ok(None)
    }

    #[cfg(not(feature = "window"))]
    fn show(
        &self,
        debugger: Debugger,
        _: &Loaded,
        _: &Review,
        _: String,
    ) -> Result<Option<Debugger>, Failure> {
        tell("note: this greenflag is built without a window, so this runs in the terminal\n");
        Ok(Some(debugger))
    }
}

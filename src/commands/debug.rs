//! `greenflag debug`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;

use super::{Conditions, Failure, Opening, mistake, tell, terminal};
use crate::compile::Purpose;
use crate::debugger::{Console, Course, Debugger, Moment};
use crate::diagnostic::{Diagnostic, Span, excerpt};
use crate::load::{self, Loaded, Wanted};
use crate::testing::Examiner;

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
    /// Run this test, and start where it fails or ends
    #[arg(long, value_name = "NAME", conflicts_with_all = ["frame", "input"])]
    test: Option<String>,
    /// Take the test from this file instead of the project's
    #[arg(long, value_name = "FILE", requires = "test")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    opening: Opening,
}

impl Debug {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let loaded = self.opening.open(&self.file, Purpose::Stepping)?;
        let (course, frame) = match &self.test {
            Some(name) => self.course_of_test(name, &loaded)?,
            None => (self.conditions.course()?, self.frame),
        };
        let mut debugger = Debugger::new(&loaded, course);
        let halt = debugger.go_to(Moment::after(frame));
        debugger.describe_halt(&halt).inspect(|why| tell(&format!("{why}\n")));
        let left = if self.terminal { Some(debugger) } else { self.show(debugger, &loaded)? };
        left.map_or(Ok(ExitCode::SUCCESS), |debugger| terminal::converse(Console::new(debugger)))
    }

    /// What a test does to the project, and the frame that it gets to.
    fn course_of_test(&self, name: &str, loaded: &Loaded) -> Result<(Course, u64), Failure> {
        let mut contents =
            load::read(self.tests.as_ref().unwrap_or(&self.file), &self.opening.allow, Wanted::Everything)?;
        contents.warnings()?;
        let unknown = || {
            let error = Diagnostic::error(Span::default(), format!("there is no test `{}`", excerpt(name)));
            mistake(&contents.source, error.suggest(name, contents.tests.iter().map(|test| test.name.as_str())))
        };
        let test = contents.tests.iter().find(|test| test.name == name).ok_or_else(unknown)?;
        let examiner =
            Examiner { aliases: &contents.aliases, patience: Duration::from_secs(60), takes_pictures: false };
        let trial = examiner.trial(test, &loaded.playable, self.conditions.seed);
        trial.verdict.lines(&contents.source).iter().for_each(|line| tell(&format!("{line}\n")));
        if trial.course.staging.last().is_some_and(|(frame, ..)| *frame > trial.machine.frame()) {
            tell("note: what the test has set since its last wait shows here once the next frame begins\n");
        }
        Ok((trial.course, trial.machine.frame()))
    }

    /// Gives the debugger back if there is no window for it.
    #[cfg(feature = "window")]
    fn show(&self, debugger: Debugger, loaded: &Loaded) -> Result<Option<Debugger>, Failure> {
        use crate::window::{DebugWindow, Watch};
        let Some(display) = super::display("this runs in the terminal") else { return Ok(Some(debugger)) };
        let watch = Watch::new(&self.file, self.opening.options(), Purpose::Stepping, loaded, tell);
        display.show(&loaded.source.name, &mut DebugWindow::new(debugger, Some(watch))).map_err(Failure::Other)?;
        Ok(None)
    }

    #[cfg(not(feature = "window"))]
    fn show(&self, debugger: Debugger, _: &Loaded) -> Result<Option<Debugger>, Failure> {
        tell("note: this greenflag is built without a window, so this runs in the terminal\n");
        Ok(Some(debugger))
    }
}

impl Conditions {
    pub(super) fn course(&self) -> Result<Course, Failure> {
        Ok(Course::new(self.seed, self.recording()?))
    }
}

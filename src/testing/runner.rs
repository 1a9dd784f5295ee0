//! Runs one test: its threads, and a frame of the project whenever they all wait.

use super::binding::Bound;
use super::expectation::Watch;
use super::thread::Thread;
use super::{Failure, PartValue, Standpoint, Trial, Verdict};
use crate::engine::compile::UnknownName;
use crate::engine::vm::{
    Chance, Event, Fault, Machine, Playable, SnippetError, TargetId, TestScript, TestThread,
};
use crate::model::diagnostic::Span;
use crate::model::limits;
use crate::model::project::{Block, Input};
use crate::model::value::Value;
use crate::replay::driver::{self, Scenario};
use crate::replay::key_repeat::KeyRepeat;
use crate::replay::random_player::RandomPlayer;
use crate::replay::recording::Recording;
use crate::text::Test;

pub struct Runner<'a> {
    pub test: &'a Test,
    pub machine: Machine,
    pub script: TestScript,
    /// The test draws its own random numbers, so that it uses up none of the project's.
    pub chance: Chance,
    /// Those that wait, in the order of their turns.
    pub threads: Vec<Thread>,
    /// Each `always` that has been reached.
    pub rules: Vec<Watch>,
    pub scenario: Scenario,
    key_repeat: KeyRepeat,
    player: Option<RandomPlayer>,
    /// The block that is running.
    pub span: Span,
    /// The first frame after the last click on the green flag. Nothing is expected before its end.
    pub first_frame: u64,
    pub events_sent: u64,
    pub searches: usize,
    /// Whether any expectation has been seen to hold.
    pub has_expected: bool,
    pub standpoint: Standpoint,
}

/// Why a test does not go on to its end.
pub enum Halt {
    /// An expectation does not hold.
    Unmet(String, Vec<PartValue>),
    /// An assumption does not, or the test asks for what no project could do.
    Unmarked(String),
    /// The project has reached a limit on its work, its memory or its frames.
    Overrun(String),
    Broken(String),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Overrun(fault.to_string())
    }
}

impl From<UnknownName> for Halt {
    fn from(error: UnknownName) -> Halt {
        Halt::Broken(error.to_string())
    }
}

impl From<SnippetError> for Halt {
    fn from(error: SnippetError) -> Halt {
        Halt::Broken(error.to_string())
    }
}

impl<'a> Runner<'a> {
    pub fn trial(test: &'a Test, bound: &Bound, playable: &Playable, seed: u64) -> Trial {
        let machine = Machine::new(playable.clone(), seed);
        let scenario = Scenario::new(seed, Recording::default());
        let me = TargetId::at(bound.sprite.index());
        let standpoint = Standpoint {
            sprite: bound.sprite,
            ..Standpoint::default()
        };
        let script = match machine.prepare_test(&bound.blocks, me, &test.variables) {
            Ok(script) => script,
            Err(error) => {
                return trial(Err(error.into()), test.span, machine, scenario, standpoint);
            }
        };
        let mut runner = Runner {
            test,
            machine,
            script,
            chance: Chance(!seed),
            threads: vec![Thread::main(TestThread::new(me), test.span)],
            rules: Vec::new(),
            scenario,
            key_repeat: KeyRepeat::default(),
            player: None,
            span: test.span,
            first_frame: 1,
            events_sent: 0,
            searches: 0,
            has_expected: false,
            standpoint,
        };
        let ended = runner.play().map(|()| runner.verdict_at_the_end());
        if runner.standpoint.condition.is_none() {
            runner.standpoint.variables = runner.script.variables();
        }
        trial(
            ended,
            runner.span,
            runner.machine,
            runner.scenario,
            runner.standpoint,
        )
    }

    fn play(&mut self) -> Result<(), Halt> {
        let mut has_acted = self.run_threads()?;
        while !self.has_ended() {
            has_acted = self.next_frame()?;
        }
        // What runs beside the test is shown what comes of the test's last blocks.
        let is_watched = !self.rules.is_empty() || !self.threads.is_empty();
        let has_new_rule = self.rules.iter().any(Watch::is_new);
        if is_watched && (has_acted || has_new_rule || self.machine.frame() == 0) {
            self.next_frame()?;
        }
        Ok(())
    }

    /// Says what [`Runner::run_threads`] does.
    fn next_frame(&mut self) -> Result<bool, Halt> {
        self.run_frame()?;
        self.check_rules()?;
        self.run_threads()
    }

    fn verdict_at_the_end(&self) -> Verdict {
        if self.has_expected {
            return Verdict::Passed;
        }
        if self.threads.iter().any(Thread::awaits_expectation) {
            let why =
                "the test came to its end while an expectation in a `meanwhile` was still waiting";
            return Verdict::NotMarked(why.to_owned().into());
        }
        if self.test.has_expectation() {
            let why = "the test came to its end without reaching an expectation";
            return Verdict::NotMarked(why.to_owned().into());
        }
        Verdict::Failed(Box::new(Failure {
            message: "this test expects nothing, so it could never fail".to_owned(),
            frame: self.machine.frame(),
            seed: self.scenario.seed,
            span: Some(self.test.span),
            ..Failure::default()
        }))
    }

    pub fn set_scene(&mut self, block: Block, target: TargetId) -> Result<(), Halt> {
        if self.scenario.staging.len() >= limits::TEST_SCENE_BLOCKS {
            let limit = limits::TEST_SCENE_BLOCKS;
            return Err(Halt::Broken(format!(
                "the test has set its scene with {limit} blocks, which is the limit"
            )));
        }
        self.machine.perform(&block, target)?;
        let who = self.machine.target(target).sprite().into();
        let frame = self.frame_after(1);
        self.scenario.staging.push((frame, who, block));
        Ok(())
    }

    pub fn play_at_random(&mut self) {
        let project = self.machine.playable().project();
        self.player
            .get_or_insert_with(|| RandomPlayer::new(project, self.scenario.seed));
    }

    /// How many events the test has sent and scene blocks it has done.
    pub fn actions(&self) -> u64 {
        self.events_sent + self.scenario.staging.len() as u64
    }

    pub fn frame_after(&self, frames: u64) -> u64 {
        self.machine.frame().saturating_add(frames)
    }

    /// The count is the same on every machine at the end of each frame, and only grows. So a run
    /// that is past its limit is found to be in the same frame everywhere, however often this is
    /// called within that.
    pub fn check_work(&self) -> Result<(), Halt> {
        if !is_overworked(&self.machine, self.test) {
            return Ok(());
        }
        let why = "the run has done all the work that a test may, and may never end; `work=` on the `@test` allows more";
        Err(Halt::Overrun(why.to_owned()))
    }

    fn run_frame(&mut self) -> Result<(), Halt> {
        let frame = self.frame_after(1);
        if frame > limits::TEST_FRAMES {
            let why = "this test never ends: it has run for an hour of the project's time";
            return Err(Halt::Overrun(why.to_owned()));
        }
        let input = &mut self.scenario.input;
        if let Some(player) = &mut self.player {
            for event in player.events(&self.machine) {
                input.push(frame, event);
            }
        }
        if let Some(key) = self.key_repeat.repeated_in(frame, input.at(frame)) {
            input.push(frame, Event::KeyDown(key));
        }
        // What a project was saved or left with is no value that it has had in this game.
        let earlier_values = &mut self.standpoint.earlier_values;
        earlier_values.clear();
        if frame == self.first_frame {
            self.machine.forget_past();
        } else {
            self.machine.remember_frame(&self.script);
            earlier_values.extend_from_slice(self.script.local_values());
        }
        // The scene has been set already, so this leaves out what `Scenario::begin` does for that.
        self.machine.begin_frame(input.at(frame))?;
        self.machine.pause_at(u64::MAX);
        driver::run_frame(&mut self.machine, |machine| {
            is_overworked(machine, self.test)
        })?;
        self.check_work()
    }

    /// The event comes `delay` frames after the next.
    pub fn send(&mut self, event: Event, delay: u64) {
        self.scenario
            .input
            .push(self.machine.frame() + 1 + delay, event);
        self.events_sent += 1;
    }
}

/// `span` is the block at which the test has stopped.
fn trial(
    ended: Result<Verdict, Halt>,
    span: Span,
    machine: Machine,
    scenario: Scenario,
    standpoint: Standpoint,
) -> Trial {
    let frame = machine.frame();
    let is_overrun = matches!(ended, Err(Halt::Overrun(_)));
    let failed = |message, parts| {
        Verdict::Failed(Box::new(Failure {
            message,
            frame,
            seed: scenario.seed,
            span: Some(span),
            parts,
            is_overrun,
        }))
    };
    let verdict = match ended {
        Ok(verdict) => verdict,
        Err(Halt::Unmet(message, parts)) => failed(message, parts),
        Err(Halt::Unmarked(why)) => Verdict::NotMarked(why.into()),
        Err(Halt::Overrun(why) | Halt::Broken(why)) => {
            failed(format!("in frame {frame}, {why}"), Vec::new())
        }
    };
    Trial {
        verdict,
        machine,
        scenario,
        standpoint,
    }
}

fn is_overworked(machine: &Machine, test: &Test) -> bool {
    machine.work() as f64 > test.work * limits::TEST_WORK as f64
        || machine.work() > test.most_work_of_a_run
}

/// An input of a command that the test's script has handed over, and so has worked out.
pub fn given(input: &Input) -> Value {
    if let Input::Literal(value) = input {
        value.clone()
    } else {
        Value::EMPTY
    }
}

/// A part of a frame is a whole one, unless it is only the error of some arithmetic.
pub fn frames(count: &Value) -> u64 {
    (count.to_number() - 1e-9).ceil() as u64
}

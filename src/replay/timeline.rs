//! A run that can be taken to any moment of its past: by a snapshot, and a replay of its input from
//! there.

use super::cancel::Cancel;
use super::history::History;
use super::recording::Recording;
use crate::engine::vm::{Event, Fault, Identity, Machine, Playable, Progress};
use crate::model::project::Block;

/// Just before a block, or after a frame. Later moments are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub frame: u64,
    /// Which of the whole run's blocks is about to run.
    step: u64,
}

impl Moment {
    pub fn after(frame: u64) -> Moment {
        Moment {
            frame,
            step: u64::MAX,
        }
    }

    fn is_between_frames(self) -> bool {
        self.step == u64::MAX
    }

    /// The last frame that has run to its end.
    pub fn frames_done(self) -> u64 {
        self.frame - u64::from(!self.is_between_frames())
    }
}

/// All that a run depends on besides its project.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub seed: u64,
    pub input: Recording,
    /// The blocks that a test has sprites do, each just before a frame, in order.
    pub staging: Vec<(u64, Identity, Block)>,
}

impl Scenario {
    pub fn new(seed: u64, input: Recording) -> Scenario {
        Scenario {
            seed,
            input,
            staging: Vec::new(),
        }
    }

    /// Starts a machine's next frame.
    pub fn begin(&self, machine: &mut Machine) -> Result<(), Fault> {
        let frame = machine.frame() + 1;
        let first = self.staging.partition_point(|(other, ..)| *other < frame);
        for (_, who, block) in self.staging[first..]
            .iter()
            .take_while(|(other, ..)| *other == frame)
        {
            if let Some(target) = machine.find(*who).map(|view| view.id) {
                // It worked when the test did it.
                let _ = machine.perform(block, target);
            }
        }
        machine.begin_frame(self.input.at(frame))
    }

    /// Runs a machine's next frame whole.
    pub fn step(&self, machine: &mut Machine) -> Result<(), Fault> {
        self.begin(machine)?;
        machine.finish_frame()
    }
}

pub struct Timeline {
    pub machine: Machine,
    scenario: Scenario,
    /// The input that was given at the start, which no new future replaces.
    scripted: Recording,
    history: History,
    now: Moment,
    /// The last frame that has been begun.
    frontier: u64,
    /// The frames after which new futures have started, in order.
    branches: Vec<u64>,
    /// Stops a seek or a search, wherever it has got to.
    pub cancel: Cancel,
}

impl AsMut<Timeline> for Timeline {
    fn as_mut(&mut self) -> &mut Timeline {
        self
    }
}

impl Timeline {
    pub fn new(playable: Playable, scenario: Scenario) -> Timeline {
        let mut machine = Machine::new(playable, scenario.seed);
        Timeline {
            history: History::new(machine.snapshot()),
            machine,
            scripted: scenario.input.clone(),
            scenario,
            now: Moment::after(0),
            frontier: 0,
            branches: Vec::new(),
            cancel: Cancel::default(),
        }
    }

    /// For one of so many that are kept at once.
    pub fn sharing_memory_with(mut self, count: usize) -> Timeline {
        self.history.budget /= count;
        self
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn frontier(&self) -> u64 {
        self.frontier
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn branches(&self) -> &[u64] {
        &self.branches
    }

    /// Whether going on would replay frames that have run before.
    pub fn is_in_the_past(&self) -> bool {
        self.now.frame < self.frontier
    }

    /// Whether nothing more can happen without new input.
    pub fn is_over(&self) -> bool {
        let planned = self
            .scenario
            .input
            .last_frame()
            .max(self.scenario.staging.last().map_or(0, |(frame, ..)| *frame));
        self.now.is_between_frames()
            && self.now.frame > 0
            && planned <= self.now.frame
            && self.machine.is_at_rest()
    }

    /// Adds something that the user does, `delay` frames after the next. In the past this starts a
    /// new future.
    pub fn send(&mut self, event: Event, delay: u64) {
        let frame = self.now.frame;
        if self.is_in_the_past() {
            // A press or a click that has begun still ends.
            let is_release = |event: &&Event| {
                matches!(event, Event::KeyUp(_) | Event::MouseUp)
                    && !self.scripted.at(frame + 1).contains(event)
            };
            let releases: Vec<_> = self
                .scenario
                .input
                .at(frame + 1)
                .iter()
                .filter(is_release)
                .cloned()
                .collect();
            self.scenario.input.cut_after(frame);
            self.scenario.input.add_after(frame, &self.scripted);
            releases
                .into_iter()
                .for_each(|release| self.scenario.input.push(frame + 1, release));
            self.history.cut_after(frame);
            self.frontier = frame;
            self.branches.push(frame);
        }
        self.scenario.input.push(frame + 1 + delay, event);
    }

    /// Goes on to the next moment.
    pub fn advance(&mut self) -> Result<(), Fault> {
        self.run_to_step(0)
    }

    /// Goes on until the `step`th block or the end of the frame. After a fault it stands before the
    /// block at fault.
    #[inline]
    fn run_to_step(&mut self, step: u64) -> Result<(), Fault> {
        let (before, steps_before) = (self.now, self.machine.steps());
        let begun = if before.is_between_frames() {
            self.scenario.begin(&mut self.machine)
        } else {
            Ok(())
        };
        let (frame, has_stops) = (
            self.machine.frame(),
            !self.machine.playable().stops().is_empty(),
        );
        self.frontier = self.frontier.max(frame);
        self.machine.pause_at(step);
        let mut progress = begun.and_then(|()| self.machine.run_frame());
        while progress == Ok(Progress::Breathing) {
            if step == u64::MAX && self.cancel.is_requested() {
                if !has_stops {
                    break;
                }
                self.machine.pause_at(0);
            }
            progress = self.machine.run_frame();
        }
        match progress {
            Ok(Progress::Paused | Progress::Breathing) => {
                self.now = Moment {
                    frame,
                    step: self.machine.steps(),
                }
            }
            Ok(Progress::FrameOver) => {
                self.now = Moment::after(frame);
                self.history.passed(&mut self.machine);
            }
            Err(fault) => {
                let last = Moment {
                    frame,
                    step: self.machine.steps(),
                };
                let before_fault = match has_stops {
                    true if begun.is_ok() && last.step > steps_before => last,
                    true => before,
                    false => Moment::after(frame - 1),
                };
                self.restore(frame - 1);
                Cancel::default().during(self, |timeline| timeline.seek(before_fault))?;
                return Err(fault);
            }
        }
        Ok(())
    }

    /// Goes to the last snapshot that is no later than the end of a frame.
    pub fn restore(&mut self, frame: u64) {
        let (frame, snapshot) = self.history.before(frame);
        self.machine.restore(snapshot);
        self.now = Moment::after(frame);
    }

    /// Goes to a moment, or as far towards it as it gets before it is cancelled.
    pub fn seek(&mut self, moment: Moment) -> Result<(), Fault> {
        if moment < self.now
            || Moment::after(self.history.before(moment.frames_done()).0) > self.now
        {
            self.restore(moment.frames_done());
        }
        while self.now < moment {
            self.run_to_step(moment.step)?;
            // Only a cancel stops it in the middle of a frame that it is to finish.
            if moment.is_between_frames() && !self.now.is_between_frames() {
                break;
            }
        }
        Ok(())
    }
}

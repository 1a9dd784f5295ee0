//! A run that can be taken to any moment of its past: by a snapshot, and a replay of its input from
//! there.

use super::cancel::Cancel;
use super::driver::{self, Scenario};
use super::history::History;
use super::recording::Recording;
use crate::engine::vm::{Event, Fault, Machine, Playable, Progress, Shortcuts};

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
        // A block's moment must be the same whether or not the frames before it were paused in.
        machine.set_shortcuts(Shortcuts {
            run_loops_apart: machine.playable().stops().is_empty(),
            ..Shortcuts::ALL
        });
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

    /// Divides the memory for snapshots among `count` timelines that are kept at once.
    pub fn with_budget_split(mut self, count: usize) -> Timeline {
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
        self.now.is_between_frames()
            && self.now.frame > 0
            && self.scenario.last_frame() <= self.now.frame
            && self.machine.is_at_rest()
    }

    /// Adds something that the user does, `delay` frames after the next. In the past this starts a
    /// new future.
    pub fn send(&mut self, event: Event, delay: u64) {
        if self.is_in_the_past() {
            self.start_new_future();
        }
        self.scenario.input.push(self.now.frame + 1 + delay, event);
    }

    /// Forgets what the user did after this frame. A press or a click that has begun still ends.
    fn start_new_future(&mut self) {
        let frame = self.now.frame;
        let input = &mut self.scenario.input;
        let mut releases = input.at(frame + 1).to_vec();
        releases.retain(|event| {
            matches!(event, Event::KeyUp(_) | Event::MouseUp)
                && !self.scripted.at(frame + 1).contains(event)
        });
        input.cut_after(frame);
        input.add_after(frame, &self.scripted);
        for release in releases {
            input.push(frame + 1, release);
        }
        self.history.cut_after(frame);
        self.frontier = frame;
        self.branches.push(frame);
    }

    /// Goes on to the next moment.
    pub fn advance(&mut self) -> Result<(), Fault> {
        // Every block is past step 0, so this pauses before the very next one.
        self.run_to_step(0)
    }

    /// Goes on until the `step`th block or the end of the frame. After a fault it stands before the
    /// block at fault.
    #[inline]
    fn run_to_step(&mut self, step: u64) -> Result<(), Fault> {
        let before = self.now;
        let steps_before = self.machine.steps();
        let begun = if before.is_between_frames() {
            self.scenario.begin(&mut self.machine)
        } else {
            Ok(())
        };
        let frame = self.machine.frame();
        let can_pause_at_blocks = !self.machine.playable().stops().is_empty();
        self.frontier = self.frontier.max(frame);
        self.machine.pause_at(step);
        let has_to_stop = |machine: &mut Machine| {
            if step != u64::MAX || !self.cancel.is_requested() {
                return false;
            }
            if can_pause_at_blocks {
                // It goes on to the next block, since a replay can find that moment again.
                machine.pause_at(0);
            }
            !can_pause_at_blocks
        };
        match begun.and_then(|()| driver::run_frame(&mut self.machine, has_to_stop)) {
            Ok(Progress::Paused | Progress::Unfinished) => {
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
                let before_fault = match can_pause_at_blocks {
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

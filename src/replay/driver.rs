//! Drives a machine through its frames. Headless runs, windows, tests and replays all come here.
//!
//! A frame has two parts. [`Scenario::begin`] gives the machine its input, and [`run_frame`] runs
//! the scripts. A frame can take a minute, so the second part may be left and taken up again.

use super::recording::Recording;
use crate::engine::vm::{Fault, Identity, Machine, Playable, Progress};
use crate::model::project::Block;

/// Runs a frame that has been begun, until it is over or pauses before a block.
///
/// Each time that a long frame has worked for a while, `has_to_stop` is asked whether to leave it
/// there. If so, the result is [`Progress::Unfinished`].
#[inline]
pub fn run_frame(
    machine: &mut Machine,
    mut has_to_stop: impl FnMut(&mut Machine) -> bool,
) -> Result<Progress, Fault> {
    loop {
        let progress = machine.run_frame()?;
        if progress != Progress::Unfinished || has_to_stop(machine) {
            return Ok(progress);
        }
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

    /// The text of an input file that replays its first frames.
    pub fn input_file(&self, frames: u64) -> String {
        let mut input = self.input.clone();
        input.cut_after(frames);
        format!(
            "# Replay with --frames {frames} --seed {}\n{input}",
            self.seed
        )
    }

    /// The last frame before which anything is pressed or staged.
    pub fn last_frame(&self) -> u64 {
        let staged = self.staging.last().map_or(0, |(frame, ..)| *frame);
        self.input.last_frame().max(staged)
    }

    /// Starts a machine's next frame.
    #[inline]
    pub fn begin(&self, machine: &mut Machine) -> Result<(), Fault> {
        let frame = machine.frame() + 1;
        // Most frames of a long headless run come after all input, and are spared the searches.
        if frame > self.last_frame() {
            return machine.begin_frame(&[][..]);
        }
        set_scene(machine, self.scene_before(frame));
        machine.begin_frame(self.input.at(frame))
    }

    pub fn scene_before(&self, frame: u64) -> &[(u64, Identity, Block)] {
        let start = self.staging.partition_point(|(other, ..)| *other < frame);
        let end = self.staging.partition_point(|(other, ..)| *other <= frame);
        &self.staging[start..end]
    }

    /// Runs a machine's next frame whole.
    pub fn step(&self, machine: &mut Machine) -> Result<(), Fault> {
        self.begin(machine)?;
        machine.pause_at(u64::MAX);
        run_frame(machine, |_| false)?;
        Ok(())
    }
}

/// Does again what a test has had sprites do.
pub fn set_scene(machine: &mut Machine, scene: &[(u64, Identity, Block)]) {
    for (_, who, block) in scene {
        if let Some(target) = machine.find(*who).map(|view| view.id) {
            // It worked when the test did it.
            let _ = machine.perform(block, target);
        }
    }
}

/// A scenario played forwards from its start, with no history. After a fault it stands still.
pub struct Playback<'a> {
    pub machine: Machine,
    scenario: &'a Scenario,
    fault: Option<Fault>,
}

impl<'a> Playback<'a> {
    pub fn new(playable: &Playable, scenario: &'a Scenario) -> Playback<'a> {
        Playback {
            machine: Machine::new(playable.clone(), scenario.seed),
            scenario,
            fault: None,
        }
    }

    /// Goes on to the end of a frame, or to a fault before that.
    pub fn run_to(&mut self, frame: u64) {
        while self.fault.is_none() && self.machine.frame() < frame {
            self.fault = self.scenario.step(&mut self.machine).err();
        }
    }

    pub fn fault(&self) -> Option<Fault> {
        self.fault
    }
}

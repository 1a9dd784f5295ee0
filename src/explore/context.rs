//! What a search is given, and what it learns of the project before it starts.

use super::goal::Goal;
use super::outline::Outline;
use super::patience::{self, FIRST_PATIENCE};
use super::survey::Survey;
use super::troubles::Hazards;
use super::walker::{Position, Walker};
use crate::engine::vm::{Fault, Machine, Playable};
use crate::model::limits;
use crate::replay::cancel::Cancel;
use crate::replay::controls::Controls;
use crate::replay::dice::Dice;
use crate::replay::driver::{self, Playback, Scenario};

/// What to search.
pub struct SearchOptions {
    /// It has to be compiled for stepping.
    pub playable: Playable,
    /// The search takes over from this run, after `frame`. Its seed is also that of the search.
    pub scenario: Scenario,
    pub frame: u64,
    /// Without one, it tries to run every block.
    pub goal: Option<Goal>,
    /// With this it goes on after it has reached the goal.
    pub looks_for_trouble: bool,
    /// No play goes on after this frame.
    pub last_frame: u64,
    pub bytes: usize,
}

impl SearchOptions {
    /// From the green flag, with the usual limits.
    pub fn new(playable: Playable, seed: u64, goal: Option<Goal>) -> SearchOptions {
        SearchOptions {
            playable,
            scenario: Scenario {
                seed,
                ..Scenario::default()
            },
            frame: 0,
            looks_for_trouble: goal.is_none(),
            goal,
            last_frame: limits::SEARCH_FRAMES,
            bytes: limits::SEARCH_BYTES,
        }
    }
}

/// It stays as it is all through a search.
pub struct Context {
    pub outline: Outline,
    pub controls: Controls,
    pub survey: Survey,
    pub hazards: Hazards,
    /// The run up to the start.
    pub scenario: Scenario,
    pub start: Position,
    pub goal: Option<Goal>,
    pub last_frame: u64,
    /// Enough for the frames that the project opens with.
    pub first_patience: u64,
    /// As the survey has left it.
    pub bytes_of_a_state: usize,
}

impl Context {
    pub fn new(options: SearchOptions, dice: &mut Dice, cancel: &Cancel) -> Result<Context, Fault> {
        let SearchOptions {
            playable,
            mut scenario,
            frame,
            ..
        } = options;
        let mut playback = Playback::new(&playable, &scenario);
        playback.run_to(frame);
        if let Some(fault) = playback.fault() {
            return Err(fault);
        }
        let mut machine = playback.machine;
        driver::set_scene(&mut machine, scenario.scene_before(frame + 1));
        scenario.input.cut_after(frame);

        let outline = Outline::of(&playable);
        let mut controls = Controls::of(playable.project());
        if let Some(Goal::Condition {
            condition, sprite, ..
        }) = &options.goal
        {
            controls.note_condition(condition, *sprite);
        }
        let mut walker = walker_of(machine, &controls);
        walker.patience = FIRST_PATIENCE;
        walker.cancel = cancel.clone();
        let start = walker.position();
        patience::pass_long_opening(&mut walker);
        let opened = walker.position();
        let survey = Survey::take(&outline, &controls, &mut walker, &opened, dice);
        Ok(Context {
            first_patience: walker.patience,
            bytes_of_a_state: walker.position().state.bytes_beyond(&start.state),
            hazards: Hazards::of(&outline, &survey),
            outline,
            controls,
            survey,
            scenario,
            start,
            goal: options.goal,
            last_frame: options.last_frame,
        })
    }

    /// It stands at the start.
    pub fn walker(&self) -> Walker {
        let machine = Machine::new(self.outline.playable().clone(), self.scenario.seed);
        let mut walker = walker_of(machine, &self.controls);
        walker.go_to(&self.start);
        walker
    }
}

fn walker_of(machine: Machine, controls: &Controls) -> Walker {
    Walker::new(machine, controls.keys.iter().copied().collect())
}

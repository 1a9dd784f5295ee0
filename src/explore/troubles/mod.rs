//! What goes wrong in play. Each problem has been seen in a run, and is worded by what was tried.

mod hazards;
mod leaps;
mod stuck;
mod wording;

pub use hazards::Hazards;
use hazards::Wall;
use stuck::Side;

use super::context::Context;
use super::moves::Trail;
use super::play::Play;
use super::proof::{self, Exhaustion};
use super::walker::{Observer, Walker};
use crate::engine::compile::{Key, SpriteId};
use crate::engine::vm::{Fault, Machine};
use crate::model::diagnostic::Span;
use crate::model::project::STAGE_WIDTH;
use crate::model::project::Store;
use crate::replay::subject::{Field, Subject};

/// A problem, and a play that shows it.
#[derive(Debug)]
pub struct Trouble {
    pub problem: Problem,
    pub play: Play,
}

/// Two that are equal are reported once.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// One side of it is in the wall, and the two keys that it walks by do not move it.
    Caught(SpriteId, Wall, Side, [Key; 2]),
    /// Keys make it try to move, and none does move it.
    Frozen(SpriteId),
    Inside(SpriteId, Wall),
    Through(SpriteId, Wall),
    OffStage(SpriteId),
    /// A sprite moves by this variable, which has grown larger than the stage.
    RunawaySpeed(Subject),
    /// It has grown so large that it is about to be Infinity.
    RunawayNumber(Subject),
    NeverGivesWay(Span),
    Fault(Fault),
    /// The player can still move, and no play from here reaches the goal.
    DeadEnd,
}

impl Problem {
    /// How long its replay has to go on after the last move.
    pub(super) fn frames_to_show(&self) -> Option<u32> {
        use Problem::{Caught, Frozen, Inside, OffStage};
        matches!(self, Caught(..) | Frozen(_) | Inside(..) | OffStage(_))
            .then_some(stuck::FRAMES_TO_SETTLE)
    }
}

/// A problem, and the shortest way to it so far.
pub struct Sighting {
    pub problem: Problem,
    pub trail: Trail,
    pub frames: u64,
}

enum Sought<'a> {
    /// Any that is not known, or has only been come to by a far longer way.
    AnyBut(&'a [Sighting]),
    Only(&'a Problem),
}

/// Looks on at a play, for problems.
pub struct Detector<'a> {
    context: &'a Context,
    sought: Sought<'a>,
    before: leaps::Before,
    pub found: Option<Problem>,
}

impl<'a> Detector<'a> {
    pub fn for_new(context: &'a Context, known: &'a [Sighting]) -> Detector<'a> {
        Detector::new(context, Sought::AnyBut(known))
    }

    pub fn for_known(context: &'a Context, problem: &'a Problem) -> Detector<'a> {
        Detector::new(context, Sought::Only(problem))
    }

    fn new(context: &'a Context, sought: Sought<'a>) -> Detector<'a> {
        Detector {
            context,
            sought,
            before: leaps::Before::default(),
            found: None,
        }
    }

    fn take(&mut self, problems: Vec<Problem>, frame: u64) -> bool {
        self.found = problems.into_iter().find(|problem| match self.sought {
            Sought::AnyBut(known) => known
                .iter()
                .all(|it| it.problem != *problem || it.frames > frame + frame / 2),
            Sought::Only(sought) => problem == sought,
        });
        self.found.is_some()
    }
}

impl Observer for Detector<'_> {
    fn before_frame(&mut self, machine: &Machine) {
        self.before.note(machine, &self.context.hazards);
    }

    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        let problems = self
            .before
            .leaps_through_walls(walker, &self.context.hazards);
        self.take(problems, walker.machine.frame())
    }

    fn at_the_end(&mut self, walker: &mut Walker) -> bool {
        let frame = walker.machine.frame();
        let mut problems = runaway_numbers(&walker.machine, &self.context.hazards);
        // A run that is aborted while it is examined is no sure case of anything.
        problems.extend(stuck::examine(self.context, walker).unwrap_or_default());
        self.take(problems, frame)
    }
}

fn runaway_numbers(machine: &Machine, hazards: &Hazards) -> Vec<Problem> {
    /// No count in a game gets here but by being multiplied again and again.
    const HUGE: f64 = 1e100;
    let mut problems = Vec::new();
    for speed in &hazards.speeds {
        let size = speed.read(machine).map_or(0.0, |it| it.to_number().abs());
        if size > 2.0 * STAGE_WIDTH && hazards.endings.runs(machine) == 0 {
            problems.push(Problem::RunawaySpeed(speed.clone()));
        }
    }
    for target in machine.targets().filter(|it| !it.is_clone()) {
        for (name, value) in target.variables().filter(|(_, value)| !value.is_text()) {
            let size = value.to_number().abs();
            let subject = || Subject {
                owner: target.identity(),
                field: Field::Stored(Store::Variable, name.to_owned()),
            };
            if size > HUGE && size.is_finite() && !hazards.speeds.contains(&subject()) {
                problems.push(Problem::RunawayNumber(subject()));
            }
        }
    }
    problems
}

/// Whether the game goes on where the walker stands, though it can no longer be won.
pub fn is_dead_end(context: &Context, walker: &mut Walker, work: u64, bytes: usize) -> bool {
    let here = walker.position();
    if context.hazards.endings.runs(&walker.machine) > 0
        || !stuck::can_any_player_move(context, walker)
    {
        return false;
    }
    walker.go_to(&here);
    let tried = proof::try_every_state(context, walker, work, bytes);
    matches!(tried, Exhaustion::NoWay(proof) if proof.last_frame.is_none())
}

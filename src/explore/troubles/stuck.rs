//! Finds a sprite that has come to rest where it should not, and tries the keys to get it out.

use super::Problem;
use super::hazards::{Body, Wall};
use crate::engine::stage::{Bounds, Point};
use crate::engine::vm::{Identity, Machine, TargetId};
use crate::explore::context::Context;
use crate::explore::moves::{Keys, Move};
use crate::explore::walker::{Abort, Nobody, Observer, Position, Walker};

pub const FRAMES_TO_SETTLE: u32 = 30;
/// It then has to stay where it is for so long, with no key held.
const FRAMES_AT_REST: u32 = 60;
const FRAMES_OF_A_TRY: u32 = 45;
/// A sprite at rest may tremble by this much.
const TREMBLE: f64 = 2.0;
const KEYS_TRIED: usize = 8;
const CLONES_EXAMINED: usize = 3;
/// A sprite is inside a wall that has this share of its points on the stage.
const INSIDE: f64 = 0.9;

/// The part of a sprite that is in a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Top,
    Bottom,
    Flank,
}

/// Waits for a sprite to get somewhere.
struct Escape<F> {
    who: Identity,
    is_out: F,
}

impl<F: FnMut(&Machine, TargetId) -> bool> Observer for Escape<F> {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        let shown = walker.machine.find(self.who).filter(|it| it.is_visible());
        shown.is_none_or(|view| (self.is_out)(&walker.machine, view.id))
    }
}

fn leaving(who: Identity, place: [f64; 2]) -> Escape<impl FnMut(&Machine, TargetId) -> bool> {
    Escape {
        who,
        is_out: move |machine: &Machine, id| {
            let now = machine.target(id).position();
            (now[0] - place[0]).abs().max((now[1] - place[1]).abs()) > TREMBLE
        },
    }
}

/// Lets the run settle from where the walker stands, and looks at each body.
pub fn examine(context: &Context, walker: &mut Walker) -> Result<Vec<Problem>, Abort> {
    let mut problems = Vec::new();
    if context.hazards.bodies.is_empty() {
        return Ok(problems);
    }
    walker.make(&Move::waiting(FRAMES_TO_SETTLE), &mut Nobody)?;
    let settled = walker.position();
    for body in &context.hazards.bodies {
        walker.go_to(&settled);
        let shown = walker
            .machine
            .targets()
            .filter(|it| it.sprite() == body.sprite && it.is_visible());
        let family: Vec<_> = shown
            .map(|it| (it.identity(), it.id, it.position()))
            .take(CLONES_EXAMINED)
            .collect();
        for (who, id, place) in family {
            let mut examination = Examination {
                context,
                walker,
                settled: &settled,
                body,
                who,
                id,
                place,
            };
            problems.extend(examination.problem()?);
        }
    }
    Ok(problems)
}

pub fn can_any_player_move(context: &Context, walker: &mut Walker) -> bool {
    let here = walker.position();
    let players = context.survey.players.iter();
    let tries = players.flat_map(|player| tries(context).map(move |keys| (player.sprite, keys)));
    tries.into_iter().any(|(sprite, keys)| {
        walker.go_to(&here);
        let place = walker
            .machine
            .target(TargetId::at(sprite.index()))
            .position();
        let made = walker.make(
            &Move::holding(keys, FRAMES_OF_A_TRY),
            &mut leaving(sprite.into(), place),
        );
        matches!(made, Ok(Some(_)))
    })
}

/// Each key by itself, and then each two.
fn tries(context: &Context) -> impl Iterator<Item = Keys> + use<> {
    let count = context.controls.keys.len().min(KEYS_TRIED);
    let pairs = (0..count).flat_map(|one| (0..one).map(move |other| Keys::only(one).with(other)));
    (0..count).map(Keys::only).chain(pairs)
}

/// The pointer towards each corner, with the button up and down.
fn tries_of_the_mouse(context: &Context) -> impl Iterator<Item = Move> + use<> {
    const CORNERS: [[i16; 2]; 4] = [[-120, -90], [120, 90], [-120, 90], [120, -90]];
    let (uses_mouse, senses_button) = (
        context.controls.uses_mouse(),
        context.controls.senses_button,
    );
    let buttons = [false, true].into_iter();
    let buttons = buttons.filter(move |is_down| if *is_down { senses_button } else { uses_mouse });
    buttons.flat_map(|is_button_down| {
        CORNERS.map(|corner| Move {
            is_button_down,
            ..Move::pointing(corner, FRAMES_OF_A_TRY)
        })
    })
}

/// How a sprite's scripts answer some keys.
#[derive(PartialEq)]
enum Effort {
    None,
    /// They feel for a wall or try to move, and it still stays where it is.
    Futile,
    /// It moves, or the world scrolls instead.
    Moves,
}

/// What comes of holding some keys.
struct Response {
    /// How often the sprite tries to move, and how often it is put somewhere.
    attempts: u64,
    placings: u64,
    /// Where the steered sprites end up, but for this one.
    others: Vec<[f64; 2]>,
}

struct Examination<'a> {
    context: &'a Context,
    walker: &'a mut Walker,
    settled: &'a Position,
    body: &'a Body,
    who: Identity,
    id: TargetId,
    place: [f64; 2],
}

impl Examination<'_> {
    fn problem(&mut self) -> Result<Option<Problem>, Abort> {
        let (context, body, who) = (self.context, self.body, self.who);
        self.walker.go_to(self.settled);
        let felt_before = body.feeling.runs(&self.walker.machine);
        let resting = Move::waiting(FRAMES_AT_REST);
        let has_left = self
            .walker
            .make(&resting, &mut leaving(who, self.place))?
            .is_some();
        let machine = &self.walker.machine;
        if has_left || context.hazards.endings.runs(machine) > 0 {
            return Ok(None);
        }
        let is_feeling = body.feeling.runs(machine) > felt_before;
        let player = context
            .survey
            .players
            .iter()
            .find(|it| body.is_player && Identity::from(it.sprite) == who);
        if player.is_none() && !is_feeling {
            return Ok(None);
        }
        let overlap = deepest_overlap(machine, body, self.id);
        if let Some(overlap) = overlap.filter(|it| it.share >= INSIDE) {
            let is_out = |machine: &Machine, id| {
                deepest_overlap(machine, body, id).is_none_or(|it| it.share < INSIDE)
            };
            // Where it can walk about inside, that may be grass or water.
            let is_free = self.any_key(&mut leaving(who, self.place))?
                && self.any_key(&mut Escape { who, is_out })?;
            return Ok((!is_free).then_some(Problem::Inside(body.sprite, overlap.wall)));
        }
        if is_off_stage(machine, self.id) {
            let is_out = |machine: &Machine, id| !is_off_stage(machine, id);
            let mut escape = Escape { who, is_out };
            let is_free = self.any_key(&mut escape)? || self.any_long_way(&mut escape)?;
            return Ok((!is_free).then_some(Problem::OffStage(body.sprite)));
        }
        let Some(player) = player else {
            return Ok(None);
        };
        if let (Some(overlap), Some(keys)) = (overlap, player.walking_keys)
            && self.effort(Keys::only(keys[0]))? == Effort::Futile
            && self.effort(Keys::only(keys[1]))? == Effort::Futile
        {
            let keys = keys.map(|place| context.controls.keys[place]);
            return Ok(Some(Problem::Caught(
                body.sprite,
                overlap.wall,
                overlap.side,
                keys,
            )));
        }
        // One that never moves may be meant to stay in the middle of a world that scrolls.
        let is_mover = context.survey.movers.contains(&body.sprite);
        if !is_mover || self.any_key(&mut leaving(who, self.place))? {
            return Ok(None);
        }
        let mut efforts = Vec::new();
        for keys in tries(context) {
            efforts.push(self.effort(keys)?);
        }
        let is_frozen = efforts.contains(&Effort::Futile) && !efforts.contains(&Effort::Moves);
        Ok(is_frozen.then_some(Problem::Frozen(body.sprite)))
    }

    /// A sprite whose place comes from a variable may be far beyond the fence that shows it, and need
    /// as long to come back as it took to get there.
    fn any_long_way(&mut self, escape: &mut dyn Observer) -> Result<bool, Abort> {
        const LONGEST_WAY: u64 = 1800;
        self.walker.go_to(self.settled);
        if self.body.stepping.runs(&self.walker.machine) > 0 {
            return Ok(false);
        }
        // The way back may be slower than the way there, and one that is longer is not judged.
        let frames = 2 * self.settled.frame;
        for key in 0..self.context.controls.keys.len().min(KEYS_TRIED) {
            self.walker.go_to(self.settled);
            let held = Move::holding(Keys::only(key), frames as u32);
            if frames > LONGEST_WAY || self.walker.make(&held, escape)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether some keys, or the mouse, get it out. One that only puts it back at its start does not count.
    fn any_key(&mut self, escape: &mut dyn Observer) -> Result<bool, Abort> {
        let placings = self.under(Keys::NONE)?.placings;
        let held = tries(self.context).map(|keys| Move::holding(keys, FRAMES_OF_A_TRY));
        for next in held.chain(tries_of_the_mouse(self.context)) {
            self.walker.go_to(self.settled);
            let before = self.body.placing.runs(&self.walker.machine);
            let is_out = self.walker.make(&next, escape)?.is_some();
            let is_restart = placings == 0 && self.body.placing.runs(&self.walker.machine) > before;
            let is_steered_by_placing = self.body.stepping.runs(&self.walker.machine) == 0;
            if is_out && (!is_restart || is_steered_by_placing) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn effort(&mut self, keys: Keys) -> Result<Effort, Abort> {
        self.walker.go_to(self.settled);
        let held = Move::holding(keys, FRAMES_OF_A_TRY);
        if self
            .walker
            .make(&held, &mut leaving(self.who, self.place))?
            .is_some()
        {
            return Ok(Effort::Moves);
        }
        let (held, idle) = (self.under(keys)?, self.under(Keys::NONE)?);
        Ok(match held.attempts > idle.attempts {
            false => Effort::None,
            true if held.others == idle.others => Effort::Futile,
            true => Effort::Moves,
        })
    }

    fn under(&mut self, keys: Keys) -> Result<Response, Abort> {
        let body = self.body;
        let runs = |machine: &Machine| {
            (
                body.stepping.runs(machine) + body.feeling.runs(machine),
                body.placing.runs(machine),
            )
        };
        self.walker.go_to(self.settled);
        let before = runs(&self.walker.machine);
        self.walker
            .make(&Move::holding(keys, FRAMES_OF_A_TRY), &mut Nobody)?;
        let after = runs(&self.walker.machine);
        let steered = self.context.survey.players.iter();
        let others = steered.filter(|it| it.sprite != body.sprite);
        let views = others.map(|it| self.walker.machine.target(TargetId::at(it.sprite.index())));
        Ok(Response {
            attempts: after.0 - before.0,
            placings: after.1 - before.1,
            others: views.map(|it| it.position()).collect(),
        })
    }
}

/// Whether no more of it shows than the stage's fence keeps there.
fn is_off_stage(machine: &Machine, id: TargetId) -> bool {
    const KEPT_BY_THE_FENCE: f64 = 16.0 + TREMBLE;
    let (own, stage) = (machine.stage().drawable(id).bounds(), Bounds::STAGE);
    let [x, y] = machine.target(id).position();
    let across = own.right.min(stage.right) - own.left.max(stage.left);
    let up = own.top.min(stage.top) - own.bottom.max(stage.bottom);
    x.abs() + TREMBLE >= stage.right && across <= KEPT_BY_THE_FENCE
        || y.abs() + TREMBLE >= stage.top && up <= KEPT_BY_THE_FENCE
}

#[derive(Clone, Copy)]
struct Overlap {
    wall: Wall,
    share: f64,
    side: Side,
}

fn deepest_overlap(machine: &Machine, body: &Body, id: TargetId) -> Option<Overlap> {
    // Looking leaves marks that later sensing would see.
    let mut stage = machine.stage().clone();
    let contacts = body
        .walls
        .iter()
        .map(|wall| (*wall, wall.contact(&mut stage, id)));
    let (wall, contact) = contacts
        .filter(|(_, it)| !it.is_empty())
        .max_by_key(|(_, it)| it.len())?;
    let own = stage.points_of(id, None);
    let middle = |points: &[Point], axis: usize| {
        points
            .iter()
            .map(|point| f64::from(point[axis]))
            .sum::<f64>()
            / points.len() as f64
    };
    let [across, up] = [0, 1].map(|axis| middle(&contact, axis) - middle(&own, axis));
    Some(Overlap {
        wall,
        share: contact.len() as f64 / own.len() as f64,
        side: match up > 0.0 {
            _ if across.abs() > up.abs() => Side::Flank,
            true => Side::Top,
            false => Side::Bottom,
        },
    })
}

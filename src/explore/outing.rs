//! One job of a search: goes back to a state, plays on from it at random, and says what it has seen.
//!
//! It only reads the archive. So many can go on at once, and what each brings back does not depend
//! on when the others end.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::aims::{Aim, AimName};
use super::archive::{CellName, Level, Node};
use super::aspect::{self, Aspect, Feature};
use super::chooser::Chooser;
use super::gauge::{Distance, Gauge, Occasion, Wish};
use super::goal::Finish;
use super::ground::Ground;
use super::landmark::Landmark;
use super::moves::{Move, Trail};
use super::troubles::{Lookout, Problem, Sighting};
use super::walker::{Mishap, Observer, Walker};
use crate::engine::compile::BlockId;
use crate::engine::vm::Machine;
use crate::replay::dice::Dice;

/// It ends after so many moves in a row that have shown nothing new.
const DULL_MOVES: usize = 10;
const MOST_MOVES: usize = 100;
/// Where frames are dear, moves are cut short, so that a state is still noted now and then.
const MOST_WORK_OF_A_MOVE: u64 = 4_000_000;
/// A gauge holds compiled reporters, which are large in a large project.
const MOST_AIMS_GAUGED: usize = 64;
const WORK_OF_A_LOOK: u64 = 100;

pub struct Job {
    pub aim: AimName,
    pub start: Arc<Node>,
    /// The cell of the aim's archive that it was taken from, if it was.
    pub cell: Option<CellName>,
    pub dice: Dice,
    pub looks_for_trouble: bool,
    pub patience: u64,
    /// It ends once it has done this much, or the states that it brings back take this much.
    pub work: u64,
    pub bytes: usize,
}

#[derive(Default)]
pub struct Haul {
    /// The cells that it came through, each once, with a state where the archive wants one.
    pub cells: Vec<(CellName, Option<Arc<Node>>)>,
    pub landmarks: Vec<Landmark>,
    pub nearest: Option<(Distance, Trail)>,
    pub ending: Option<(Ending, Trail)>,
    pub is_fruitful: bool,
    pub work: u64,
    pub frames: u64,
    pub bytes: usize,
}

/// What has cut an outing short.
pub enum Ending {
    Goal,
    Trouble(Problem),
    Mishap(Mishap),
    /// It has come to the last frame that a play may have, or nothing more happens by itself.
    LastFrame,
}

/// What a core keeps from one job to the next, since it is dear to make.
pub struct Kit {
    pub walker: Walker,
    pub finish: Finish,
    gauges: FxHashMap<AimName, Gauges>,
}

struct Gauges {
    wishes: Vec<Gauge>,
    leads: Vec<Gauge>,
}

impl Kit {
    pub fn new(ground: &Ground) -> Kit {
        Kit {
            walker: ground.walker(),
            finish: Finish::of(ground.goal.as_ref()),
            gauges: FxHashMap::default(),
        }
    }
}

/// What is known to all jobs of a round.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub ground: &'a Ground,
    pub aim: &'a Aim,
    pub unreached: &'a [BlockId],
    pub sightings: &'a [Sighting],
}

struct Outing<'a> {
    known: Known<'a>,
    walker: &'a mut Walker,
    gauges: &'a mut Gauges,
    job: &'a Job,
    /// The way so far is the trail, and then the moves.
    trail: Trail,
    moves: Vec<Move>,
    seen: FxHashSet<CellName>,
    new_blocks: usize,
    haul: Haul,
}

/// Waits for whatever ends an outing in the middle of a move.
struct Watch<'a> {
    finish: &'a mut Finish,
    lookout: Option<Lookout<'a>>,
    most_work: u64,
    ending: Option<Ending>,
}

impl Observer for Watch<'_> {
    fn before_frame(&mut self, machine: &Machine) {
        if let Some(lookout) = &mut self.lookout {
            lookout.before_frame(machine);
        }
    }

    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        if self.finish.after_frame(walker) {
            self.ending = Some(Ending::Goal);
        } else if let Some(lookout) = &mut self.lookout
            && lookout.after_frame(walker)
        {
            self.ending = lookout.found.take().map(Ending::Trouble);
        }
        self.ending.is_some() || walker.work > self.most_work
    }
}

pub fn go(job: &Job, known: Known<'_>, kit: &mut Kit) -> Haul {
    let ground = known.ground;
    let gauges = |wishes: &[Wish]| {
        let project = ground.outline.playable().project();
        let gauge = |wish| Gauge::new(wish, Occasion::BetweenFrames, project);
        wishes.iter().map(gauge).collect()
    };
    if kit.gauges.len() > MOST_AIMS_GAUGED {
        kit.gauges.clear();
    }
    kit.walker.work = 0;
    kit.walker.go_to(&job.start.position);
    let mut outing = Outing {
        known,
        walker: &mut kit.walker,
        gauges: kit.gauges.entry(job.aim).or_insert_with(|| Gauges {
            wishes: gauges(&known.aim.wishes),
            leads: gauges(&known.aim.leads),
        }),
        job,
        trail: job.start.trail.clone(),
        moves: Vec::new(),
        seen: FxHashSet::default(),
        new_blocks: 0,
        haul: Haul::default(),
    };
    let lookout = job
        .looks_for_trouble
        .then(|| Lookout::for_new(ground, known.sightings));
    let mut watch = Watch {
        finish: &mut kit.finish,
        lookout,
        most_work: job.work,
        ending: None,
    };
    let chooser = Chooser::new(
        &ground.controls,
        job.dice.clone(),
        job.start.trail.last_move(),
    );
    let mut ending = outing.play(chooser, &mut watch);
    outing.haul.frames = outing.walker.machine.frame() - job.start.position.frame;
    if let (None | Some(Ending::LastFrame), Some(lookout)) = (&ending, &mut watch.lookout)
        && lookout.at_the_end(outing.walker)
    {
        ending = lookout.found.take().map(Ending::Trouble);
    }
    outing.haul.ending = ending.map(|ending| (ending, outing.trail()));
    outing.haul.work = outing.walker.work;
    outing.haul
}

impl Outing<'_> {
    fn play(&mut self, mut chooser: Chooser<'_>, watch: &mut Watch<'_>) -> Option<Ending> {
        let ground = self.known.ground;
        let most_frames = (MOST_WORK_OF_A_MOVE / ground.survey.work_of_a_frame.max(1)).max(2);
        let mut dull_moves = 0;
        for _ in 0..MOST_MOVES {
            let machine = &mut self.walker.machine;
            let frames_left = ground.last_frame.saturating_sub(machine.frame());
            let is_over = ground.controls.are_none() && machine.frame() > 0 && machine.is_at_rest();
            if frames_left == 0 || is_over {
                return Some(Ending::LastFrame);
            }
            let mut next = chooser.next(machine);
            next.frames = u64::from(next.frames).min(frames_left).min(most_frames) as u32;
            let frame_before = machine.frame();
            let made = self.walker.make(&next, watch);
            next.frames = (self.walker.machine.frame() - frame_before).max(1) as u32;
            self.moves.push(next);
            if let Err(mishap) = made {
                if let Mishap::Fault(_) = mishap {
                    self.note_landmark(None);
                }
                return Some(Ending::Mishap(mishap));
            }
            dull_moves = if self.look() { 0 } else { dull_moves + 1 };
            let is_spent = self.walker.work > watch.most_work || self.haul.bytes > self.job.bytes;
            if watch.ending.is_some() || is_spent || dull_moves >= DULL_MOVES {
                break;
            }
        }
        watch.ending.take()
    }

    /// Notes the state, and says whether anything about it is new.
    fn look(&mut self) -> bool {
        self.walker.work += WORK_OF_A_LOOK;
        let machine = &self.walker.machine;
        let has_run = |block: &&BlockId| machine.runs_by_block()[block.0 as usize] > 0;
        let new_blocks = self.known.unreached.iter().filter(has_run).count();
        let is_landmark = new_blocks > std::mem::replace(&mut self.new_blocks, new_blocks);
        let is_lost = self.known.aim.is_out_of_reach(machine);
        let landmark = is_landmark.then(|| self.node());
        if is_landmark {
            self.note_landmark(landmark.clone());
            self.haul.is_fruitful = true;
        }
        if is_lost {
            return is_landmark;
        }

        let (distance, features) = self.measure();
        let machine = &self.walker.machine;
        let archive = &self.known.aim.archive;
        let names = features
            .into_iter()
            .map(|feature| (Level::of(distance), feature));
        let names: Vec<_> = names.filter(|name| self.seen.insert(*name)).collect();
        let is_new = is_landmark || names.iter().any(|name| !archive.has(name));
        let is_wanted = names
            .iter()
            .any(|name| archive.wants(name, machine.frame()));

        let node = landmark.or_else(|| is_wanted.then(|| self.node()));
        self.haul
            .cells
            .extend(names.into_iter().map(|name| (name, node.clone())));
        let best = self
            .haul
            .nearest
            .as_ref()
            .or(self.known.aim.nearest.as_ref());
        if best.is_none_or(|(best, _)| distance < *best) {
            self.haul.nearest = Some((distance, self.trail()));
        }
        self.haul.is_fruitful |= is_new;
        is_new
    }

    fn note_landmark(&mut self, node: Option<Arc<Node>>) {
        let landmark = Landmark::new(self.trail(), &self.walker.machine, node);
        self.haul.landmarks.push(landmark);
    }

    fn measure(&mut self) -> (Distance, Vec<Feature>) {
        let machine = &mut self.walker.machine;
        let distance = self
            .gauges
            .wishes
            .iter_mut()
            .map(|gauge| gauge.measure(machine))
            .sum::<Distance>();
        let mut features = aspect::features(machine, &self.known.ground.survey);
        if distance.steps > 0.0 {
            let steps = Distance {
                count: 0.0,
                ..distance
            };
            features.push(Feature::of_distance(Aspect::Approach, steps));
        }
        for (lead, number) in self.gauges.leads.iter_mut().zip(0..) {
            features.push(Feature::of_distance(
                Aspect::Lead(number),
                lead.measure(machine),
            ));
        }
        (distance, features)
    }

    fn node(&mut self) -> Arc<Node> {
        let position = self.walker.position();
        let bytes = position.state.bytes_beyond(&self.known.ground.start.state);
        self.haul.bytes += position.state.bytes_beyond(&self.job.start.position.state);
        Arc::new(Node {
            position,
            trail: self.trail(),
            bytes,
        })
    }

    fn trail(&mut self) -> Trail {
        if !self.moves.is_empty() {
            self.trail = self.trail.followed_by(std::mem::take(&mut self.moves));
        }
        self.trail.clone()
    }
}

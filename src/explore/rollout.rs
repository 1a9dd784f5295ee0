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
use super::context::Context;
use super::gauge::{Distance, Gauge, Occasion, Predicate};
use super::goal::{Finish, Goal};
use super::landmark::Landmark;
use super::moves::{Move, Trail};
use super::troubles::{Detector, Problem, Sighting};
use super::walker::{Abort, Observer, Walker};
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
pub struct RolloutResult {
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

/// What has cut a rollout short.
pub enum Ending {
    Goal,
    Trouble(Problem),
    Abort(Abort),
    /// It has come to the last frame that a play may have, or nothing more happens by itself.
    LastFrame,
}

/// What a core keeps from one job to the next, since it is dear to make.
pub struct Workspace {
    pub walker: Walker,
    pub finish: Finish,
    gauges: FxHashMap<AimName, Gauges>,
}

struct Gauges {
    predicates: Vec<Gauge>,
    leads: Vec<Gauge>,
}

impl Workspace {
    pub fn new(context: &Context) -> Workspace {
        Workspace {
            walker: context.walker(),
            finish: Finish::of(context.goal.as_ref()),
            gauges: FxHashMap::default(),
        }
    }
}

/// What is known to all jobs of a round.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub context: &'a Context,
    pub aim: &'a Aim,
    pub unreached: &'a [BlockId],
    pub sightings: &'a [Sighting],
}

struct Rollout<'a> {
    known: Known<'a>,
    walker: &'a mut Walker,
    gauges: &'a mut Gauges,
    job: &'a Job,
    /// The way so far is the trail, and then the moves.
    trail: Trail,
    moves: Vec<Move>,
    seen: FxHashSet<CellName>,
    new_blocks: usize,
    result: RolloutResult,
}

/// Waits for whatever ends a rollout in the middle of a move.
struct Watch<'a> {
    finish: &'a mut Finish,
    detector: Option<Detector<'a>>,
    most_work: u64,
    ending: Option<Ending>,
}

impl Observer for Watch<'_> {
    fn before_frame(&mut self, machine: &Machine) {
        if let Some(detector) = &mut self.detector {
            detector.before_frame(machine);
        }
    }

    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        if self.finish.after_frame(walker) {
            self.ending = Some(Ending::Goal);
        } else if let Some(detector) = &mut self.detector
            && detector.after_frame(walker)
        {
            self.ending = detector.found.take().map(Ending::Trouble);
        }
        self.ending.is_some() || walker.work > self.most_work
    }
}

pub fn go(job: &Job, known: Known<'_>, workspace: &mut Workspace) -> RolloutResult {
    let context = known.context;
    let gauges = |predicates: &[Predicate]| {
        let project = context.outline.playable().project();
        let gauge = |predicate| Gauge::new(predicate, Occasion::BetweenFrames, project);
        predicates.iter().map(gauge).collect()
    };
    if workspace.gauges.len() > MOST_AIMS_GAUGED {
        workspace.gauges.clear();
    }
    workspace.walker.work = 0;
    workspace.walker.go_to(&job.start.position);
    let mut rollout = Rollout {
        known,
        walker: &mut workspace.walker,
        gauges: workspace.gauges.entry(job.aim).or_insert_with(|| Gauges {
            predicates: gauges(&known.aim.predicates),
            leads: gauges(&known.aim.leads),
        }),
        job,
        trail: job.start.trail.clone(),
        moves: Vec::new(),
        seen: FxHashSet::default(),
        new_blocks: 0,
        result: RolloutResult::default(),
    };
    let detector = job
        .looks_for_trouble
        .then(|| Detector::for_new(context, known.sightings));
    let mut watch = Watch {
        finish: &mut workspace.finish,
        detector,
        most_work: job.work,
        ending: None,
    };
    let chooser = Chooser::new(
        &context.controls,
        job.dice.clone(),
        job.start.trail.last_move(),
    );
    let mut ending = rollout.play(chooser, &mut watch);
    rollout.result.frames = rollout.walker.machine.frame() - job.start.position.frame;
    if let (None | Some(Ending::LastFrame), Some(detector)) = (&ending, &mut watch.detector)
        && detector.at_the_end(rollout.walker)
    {
        ending = detector.found.take().map(Ending::Trouble);
    }
    rollout.result.ending = ending.map(|ending| (ending, rollout.trail()));
    rollout.result.work = rollout.walker.work;
    rollout.result
}

impl Rollout<'_> {
    fn play(&mut self, mut chooser: Chooser<'_>, watch: &mut Watch<'_>) -> Option<Ending> {
        let context = self.known.context;
        let most_frames = (MOST_WORK_OF_A_MOVE / context.survey.work_of_a_frame.max(1)).max(2);
        let can_come_to_rest =
            context.controls.are_none() && !context.goal.as_ref().is_some_and(Goal::reads_clock);
        let mut dull_moves = 0;
        for _ in 0..MOST_MOVES {
            let machine = &mut self.walker.machine;
            let frames_left = context.last_frame.saturating_sub(machine.frame());
            let is_over = can_come_to_rest && machine.frame() > 0 && machine.is_at_rest();
            if frames_left == 0 || is_over {
                return Some(Ending::LastFrame);
            }
            let mut next = chooser.next(machine);
            next.frames = u64::from(next.frames).min(frames_left).min(most_frames) as u32;
            let frame_before = machine.frame();
            let made = self.walker.make(&next, watch);
            next.frames = (self.walker.machine.frame() - frame_before).max(1) as u32;
            self.moves.push(next);
            if let Err(abort) = made {
                if let Abort::Fault(_) = abort {
                    self.note_landmark(None);
                }
                return Some(Ending::Abort(abort));
            }
            dull_moves = if self.look() { 0 } else { dull_moves + 1 };
            let is_spent = self.walker.work > watch.most_work || self.result.bytes > self.job.bytes;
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
            self.result.is_fruitful = true;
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
        self.result
            .cells
            .extend(names.into_iter().map(|name| (name, node.clone())));
        let best = self
            .result
            .nearest
            .as_ref()
            .or(self.known.aim.nearest.as_ref());
        if best.is_none_or(|(best, _)| distance < *best) {
            self.result.nearest = Some((distance, self.trail()));
        }
        self.result.is_fruitful |= is_new;
        is_new
    }

    fn note_landmark(&mut self, node: Option<Arc<Node>>) {
        let landmark = Landmark::new(self.trail(), &self.walker.machine, node);
        self.result.landmarks.push(landmark);
    }

    fn measure(&mut self) -> (Distance, Vec<Feature>) {
        let machine = &mut self.walker.machine;
        let distance = self
            .gauges
            .predicates
            .iter_mut()
            .map(|gauge| gauge.measure(machine))
            .sum::<Distance>();
        let mut features = aspect::features(machine, &self.known.context.survey);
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
        let bytes = position.state.bytes_beyond(&self.known.context.start.state);
        self.result.bytes += position.state.bytes_beyond(&self.job.start.position.state);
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

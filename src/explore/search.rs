//! The search itself, round by round.
//!
//! A round picks its jobs, lets the workers do them, and takes in their hauls in the jobs' order. The
//! number of jobs does not depend on how many cores there are, and so the result does not.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

use super::aims::{AimName, Aims};
use super::archive::{Archive, Node};
use super::goal::Goal;
use super::ground::{Ground, Quest};
use super::landmark::{self, Landmark};
use super::moves::{Move, Trail};
use super::outing::{self, Ending, Haul, Job, Kit, Known};
use super::patience;
use super::proof::{self, Proof};
use super::troubles::{self, Problem, Sighting};
use super::unreached::blocks_that_can_run;
use super::walker::{Mishap, Walker};
use crate::engine::compile::BlockId;
use crate::engine::vm::Fault;
use crate::replay::cancel::Cancel;
use crate::replay::dice::Dice;
use crate::replay::workers::Workers;

/// There are fewer where the states that they bring back would not fit in the memory.
const JOBS_OF_A_ROUND: RangeInclusive<usize> = 4..=64;
/// What one job has played is played again for the report, which must not take long.
const MOST_WORK_OF_A_JOB: u64 = 30_000_000;
const MOST_TROUBLES: usize = 12;

pub struct Search {
    pub(super) ground: Ground,
    pub(super) aims: Aims,
    /// For each block, whether any play has run it.
    pub(super) is_reached: Vec<bool>,
    start: Arc<Node>,
    /// In the order of finding, after one for the start.
    pub(super) landmarks: Vec<Landmark>,
    pub(super) won: Option<Trail>,
    pub(super) proof: Option<Proof>,
    /// Whether the goal is a block that nothing could ever come to.
    pub(super) is_dead_code: bool,
    pub(super) sightings: Vec<Sighting>,
    pub(super) patience: u64,
    /// Whether a project that takes no input has been played to its end.
    is_played_out: bool,
    pub(super) looks_for_trouble: bool,
    tally: Tally,
    /// The work at which it next tries to go through every state, and what that has taken so far.
    next_proof: u64,
    long_frames_examined: usize,
    most_bytes: usize,
    /// No less than the archives take.
    bytes: usize,
    largest_state: usize,
    dice: Dice,
    cancel: Cancel,
    kits: Mutex<Vec<Kit>>,
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub work: u64,
    pub frames: u64,
    pub blocks: usize,
    pub blocks_reached: usize,
}

impl Search {
    /// It fails if the run that it takes over from does.
    pub fn new(quest: Quest, cancel: Cancel) -> Result<Search, Fault> {
        const WORK_BEFORE_A_PROOF: u64 = 2_000_000;
        let mut dice = Dice::new(quest.scenario.seed);
        let (looks_for_trouble, most_bytes) = (quest.looks_for_trouble, quest.bytes);
        let ground = Ground::new(quest, &mut dice, &cancel)?;
        let blocks = ground.outline.blocks().count();
        let start = Node {
            position: ground.start.clone(),
            trail: Trail::default(),
            bytes: 0,
        };
        Ok(Search {
            aims: Aims::new(ground.goal.as_ref(), &ground.outline),
            is_reached: vec![false; blocks],
            start: Arc::new(start),
            landmarks: vec![Landmark::new(
                Trail::default(),
                &ground.walker().machine,
                None,
            )],
            won: None,
            proof: None,
            is_dead_code: match &ground.goal {
                Some(Goal::Blocks(blocks)) => {
                    let can_run = blocks_that_can_run(&ground.outline);
                    blocks.iter().all(|block| !can_run[block.0 as usize])
                }
                _ => false,
            },
            sightings: Vec::new(),
            patience: ground.first_patience,
            is_played_out: false,
            looks_for_trouble,
            tally: Tally {
                blocks,
                ..Tally::default()
            },
            next_proof: WORK_BEFORE_A_PROOF,
            long_frames_examined: 0,
            most_bytes,
            bytes: 0,
            largest_state: ground.bytes_of_a_state,
            dice,
            cancel,
            kits: Mutex::default(),
            ground,
        })
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Whether more rounds could show nothing more.
    pub fn is_over(&self) -> bool {
        let is_settled = self.won.is_some() || self.proof.is_some() || self.is_dead_code;
        self.is_played_out || is_settled && !self.looks_for_trouble
    }

    /// Goes on until it is over or cancelled, or has done this much work in all.
    pub fn run(&mut self, work: u64, workers: &impl Workers, mut report: impl FnMut(Tally)) {
        while !self.is_over() && self.tally.work < work && !self.cancel.is_requested() {
            self.round(workers);
            report(self.tally);
        }
    }

    fn round(&mut self, workers: &impl Workers) {
        let jobs = self.jobs();
        let blocks = self.ground.outline.blocks();
        let unreached: Vec<_> = blocks
            .filter(|it| !self.is_reached[it.0 as usize])
            .collect();
        let hauls = workers.map(&jobs, |job| self.do_job(job, &unreached));
        for (job, haul) in jobs.iter().zip(hauls) {
            self.take_in(job, haul);
        }
        if self.tally.blocks - self.tally.blocks_reached < unreached.len() {
            self.aims.follow(&self.is_reached, &self.ground.outline);
        }
        self.keep_within_memory();
        if self.ground.goal.is_some() && (self.tally.work >= self.next_proof || self.is_played_out)
        {
            self.try_every_state();
        }
    }

    fn jobs(&mut self) -> Vec<Job> {
        let has_one_future = self.ground.controls.are_none();
        let shares = self.aims.shares();
        let mut jobs = Vec::new();
        let bytes = self.most_bytes / 4;
        // A job that is just within its share still brings back one state more.
        let count = (bytes / (2 * self.largest_state).max(1))
            .clamp(*JOBS_OF_A_ROUND.start(), *JOBS_OF_A_ROUND.end());
        for number in 0..count {
            let aim = self.aims.choose(&shares, &mut self.dice);
            // An aim may be served by what another has found.
            let lender = match self.dice.one_in(8) {
                true => self.aims.choose(&shares, &mut self.dice),
                false => aim,
            };
            let source = &mut self.aims.open[&lender];
            let is_stalled = source.is_stalled();
            let chosen = match self.dice.one_in(16) {
                true => None,
                false => source.archive.choose(&mut self.dice, is_stalled),
            };
            let (cell, start) = chosen.unzip();
            jobs.push(Job {
                aim,
                start: start.unwrap_or_else(|| self.landmark()),
                cell: cell.filter(|_| lender == aim),
                dice: self.dice.split(),
                patience: self.patience,
                // A game whose frames grow dear at its end must not use up the search, and must
                // still be played to that end now and then.
                work: MOST_WORK_OF_A_JOB
                    .min(self.work_of_a_job() * if self.dice.one_in(32) { 16 } else { 1 }),
                bytes: bytes / count,
                looks_for_trouble: self.looks_for_trouble && (has_one_future || number % 8 == 0),
            });
        }
        if has_one_future {
            jobs.truncate(1);
            let nodes = self.aims.open.values().flat_map(|aim| aim.archive.nodes());
            let latest = nodes.max_by_key(|node| node.position.frame);
            jobs[0].start = Arc::clone(latest.unwrap_or(&self.start));
        }
        jobs
    }

    fn work_of_a_job(&self) -> u64 {
        const FRAMES: u64 = 150;
        const LEAST: u64 = 60_000;
        LEAST.max(FRAMES * self.ground.survey.work_of_a_frame)
    }

    /// More often a new one than an old.
    fn landmark(&mut self) -> Arc<Node> {
        let nodes = self.landmarks.iter().flat_map(|it| &it.node);
        let nodes: Vec<_> = nodes.rev().chain([&self.start]).collect();
        Arc::clone(nodes[self.dice.small_below(nodes.len())])
    }

    fn do_job(&self, job: &Job, unreached: &[BlockId]) -> Haul {
        if self.cancel.is_requested() {
            return Haul::default();
        }
        let kits = || self.kits.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = kits().pop();
        let mut kit = spare.unwrap_or_else(|| Kit::new(&self.ground));
        kit.walker.patience = job.patience;
        kit.walker.cancel = self.cancel.clone();
        let known = Known {
            ground: &self.ground,
            aim: &self.aims.open[&job.aim],
            unreached,
            sightings: &self.sightings,
        };
        let haul = outing::go(job, known, &mut kit);
        kits().push(kit);
        haul
    }

    fn take_in(&mut self, job: &Job, haul: Haul) {
        self.tally.work += haul.work;
        self.tally.frames += haul.frames;
        self.bytes += haul.bytes + haul.cells.len() * Archive::BYTES_OF_A_CELL;
        let aim = &mut self.aims.open[&job.aim];
        aim.note_work(haul.work);
        if let Some(start) = &job.cell {
            aim.archive.note_outcome(start, haul.is_fruitful);
        }
        for (name, node) in &haul.cells {
            aim.archive.visit(*name, node.as_ref());
            self.largest_state = self
                .largest_state
                .max(node.as_ref().map_or(0, |it| it.bytes));
        }
        if let Some((distance, trail)) = haul.nearest {
            aim.note_distance(distance, trail);
        }
        for landmark in haul.landmarks {
            self.note_landmark(landmark);
        }
        match haul.ending {
            Some((Ending::Goal, trail)) => _ = self.won.get_or_insert(trail),
            Some((Ending::Trouble(problem), trail)) => self.note_problem(problem, trail),
            Some((Ending::Mishap(Mishap::Fault(fault)), trail)) => {
                self.note_problem(Problem::Fault(fault), trail);
                self.is_played_out = self.ground.controls.are_none();
            }
            Some((Ending::Mishap(Mishap::OutOfPatience), trail)) => {
                self.examine_long_frame(job, trail)
            }
            Some((Ending::LastFrame, _)) => self.is_played_out = self.ground.controls.are_none(),
            Some((Ending::Mishap(Mishap::Cancelled), _)) | None => {}
        }
    }

    fn note_landmark(&mut self, landmark: Landmark) {
        let before = self.tally.blocks_reached;
        for block in landmark.blocks() {
            let was_reached = std::mem::replace(&mut self.is_reached[block.0 as usize], true);
            self.tally.blocks_reached += usize::from(!was_reached);
        }
        if self.tally.blocks_reached > before {
            self.landmarks.push(landmark);
        }
    }

    fn note_problem(&mut self, problem: Problem, trail: Trail) {
        let frames = self.ground.start.frame + trail.frames();
        let sighting = Sighting {
            problem,
            trail,
            frames,
        };
        let has_room = self.sightings.len() < MOST_TROUBLES;
        match self
            .sightings
            .iter_mut()
            .find(|it| it.problem == sighting.problem)
        {
            Some(known) if known.frames > frames => *known = sighting,
            None if has_room => self.sightings.push(sighting),
            _ => {}
        }
    }

    fn has_seen(&self, is_sought: impl Fn(&Problem) -> bool) -> bool {
        self.sightings.iter().any(|it| is_sought(&it.problem))
    }

    fn walker(&self) -> Walker {
        let mut walker = self.ground.walker();
        walker.patience = self.patience;
        walker.cancel = self.cancel.clone();
        walker
    }

    /// A frame that is long but does its work calls for more patience. One whose loop never ends is
    /// a dead end, which is dear to make sure of.
    fn examine_long_frame(&mut self, job: &Job, trail: Trail) {
        const MOST_EXAMINED: usize = 8;
        let has_found_loop = self.has_seen(|it| matches!(it, Problem::NeverGivesWay(_)));
        if has_found_loop || self.long_frames_examined >= MOST_EXAMINED {
            self.is_played_out = self.ground.controls.are_none();
            return;
        }
        // Another job of this round may have raised the patience enough already.
        if job.patience < self.patience {
            return;
        }
        self.long_frames_examined += 1;
        let mut walker = self.walker();
        walker.go_to(&job.start.position);
        let moves = trail.moves().split_off(job.start.trail.moves().len());
        let endless = patience::endless_loop(&mut walker, &moves);
        self.patience = walker.patience;
        if let Ok(Some(span)) = endless {
            self.note_landmark(Landmark::new(trail.clone(), &walker.machine, None));
            self.note_problem(Problem::NeverGivesWay(span), trail);
        }
        self.tally.work += walker.work;
    }

    /// Each try may take a fifth of the work so far, and comes after four times that of the last.
    fn try_every_state(&mut self) {
        let work = match self.is_played_out {
            true => 2 * self.tally.work + 1_000_000,
            false => self.tally.work / 5,
        };
        self.next_proof = self.tally.work * 4;
        let mut walker = self.walker();
        let bytes = self.most_bytes / 4;
        if self.won.is_none() && self.proof.is_none() {
            self.proof = proof::of_no_way(&self.ground, &mut walker, work, bytes);
        }
        if self.won.is_some()
            && self.looks_for_trouble
            && !self.has_seen(|it| *it == Problem::DeadEnd)
        {
            self.look_for_dead_end(&mut walker, work, bytes);
            self.next_proof = self.tally.work + self.tally.work / 2;
        }
        self.tally.work += walker.work;
    }

    fn look_for_dead_end(&mut self, walker: &mut Walker, work: u64, bytes: usize) {
        const STATES_TRIED: u64 = 8;
        for _ in 0..STATES_TRIED {
            let archive = &mut self.aims.open[&AimName::Roaming].archive;
            let Some((_, node)) = archive.choose(&mut self.dice, true) else {
                return;
            };
            walker.go_to(&node.position);
            if troubles::is_dead_end(&self.ground, walker, work / STATES_TRIED, bytes) {
                return self.note_problem(Problem::DeadEnd, node.trail.clone());
            }
        }
    }

    /// The rest of the memory is for the round in hand, for trying every state, and for the pixels.
    fn keep_within_memory(&mut self) {
        let most = self.most_bytes / 2;
        if self.bytes <= most {
            return;
        }
        self.bytes = self.bytes_in_use();
        while self.bytes > most / 4 * 3 {
            for aim in self.aims.open.values_mut() {
                aim.archive.thin();
            }
            landmark::thin(&mut self.landmarks);
            let before = std::mem::replace(&mut self.bytes, 0);
            self.bytes = self.bytes_in_use();
            if self.bytes == before && !self.aims.forget_the_least_promising() {
                break;
            }
        }
    }

    fn bytes_in_use(&self) -> usize {
        const BYTES_OF_A_LEG: usize = 64;
        let archives = || self.aims.open.values().map(|aim| &aim.archive);
        let mut bytes = archives().map(Archive::len).sum::<usize>() * Archive::BYTES_OF_A_CELL;
        let mut nodes = FxHashSet::default();
        let mut legs = FxHashSet::<*const Move>::default();
        let landmarks = self.landmarks.iter().flat_map(|it| &it.node);
        for node in archives().flat_map(Archive::nodes).chain(landmarks) {
            if nodes.insert(Arc::as_ptr(node)) {
                let own_legs = node
                    .trail
                    .legs()
                    .take_while(|leg| legs.insert(leg.as_ptr()));
                bytes += node.bytes
                    + own_legs
                        .map(|leg| BYTES_OF_A_LEG + size_of_val(leg))
                        .sum::<usize>();
            }
        }
        bytes
    }
}

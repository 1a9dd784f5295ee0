//! The search itself, round by round.
//!
//! A round picks its jobs, lets the workers do them, and takes in their results in the jobs' order. The
//! number of jobs does not depend on how many cores there are, and so the result does not.

mod certainty;
mod memory;

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, PoisonError};

use super::aims::Aims;
use super::archive::{Archive, Node};
use super::context::{Context, SearchOptions};
use super::goal::Goal;
use super::landmark::Landmark;
use super::moves::Trail;
use super::proof::Proof;
use super::rollout::{self, Ending, Job, Known, RolloutResult, Workspace};
use super::troubles::{Problem, Sighting};
use super::unreached::blocks_that_can_run;
use super::walker::{Abort, Walker};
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
    pub(super) context: Context,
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
    /// The work at which it next tries to go through every state.
    next_proof: u64,
    long_frames_examined: usize,
    most_bytes: usize,
    /// What the archives took when they were last added up, and what jobs have brought since.
    bytes: usize,
    largest_state: usize,
    dice: Dice,
    cancel: Cancel,
    workspaces: Mutex<Vec<Workspace>>,
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub work: u64,
    pub frames: u64,
    pub blocks: usize,
    pub blocks_reached: usize,
    /// The plays that could not go on, for a loop that never ends or one of greenflag's limits.
    pub plays_given_up: usize,
}

impl Search {
    /// It fails if the run that it takes over from does.
    pub fn new(options: SearchOptions, cancel: Cancel) -> Result<Search, Fault> {
        const WORK_BEFORE_A_PROOF: u64 = 2_000_000;
        let mut dice = Dice::new(options.scenario.seed);
        let (looks_for_trouble, most_bytes) = (options.looks_for_trouble, options.bytes);
        let context = Context::new(options, &mut dice, &cancel)?;
        let blocks = context.outline.blocks().count();
        let start = Node {
            position: context.start.clone(),
            trail: Trail::default(),
            bytes: 0,
        };
        Ok(Search {
            aims: Aims::new(context.goal.as_ref(), &context.outline),
            is_reached: vec![false; blocks],
            start: Arc::new(start),
            landmarks: vec![Landmark::new(
                Trail::default(),
                &context.walker().machine,
                None,
            )],
            won: None,
            proof: None,
            is_dead_code: match &context.goal {
                Some(Goal::Blocks(blocks)) => {
                    let can_run = blocks_that_can_run(&context.outline);
                    blocks.iter().all(|block| !can_run[block.0 as usize])
                }
                _ => false,
            },
            sightings: Vec::new(),
            patience: context.first_patience,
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
            largest_state: context.bytes_of_a_state,
            dice,
            cancel,
            workspaces: Mutex::default(),
            context,
        })
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// It stands at the start, with the patience that the search has come to.
    pub(super) fn walker(&self, cancel: &Cancel) -> Walker {
        let mut walker = self.context.walker();
        walker.patience = self.patience;
        walker.cancel = cancel.clone();
        walker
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
        let blocks = self.context.outline.blocks();
        let unreached: Vec<_> = blocks
            .filter(|it| !self.is_reached[it.0 as usize])
            .collect();
        let results = workers.map(&jobs, |job| self.do_job(job, &unreached));
        for (job, result) in jobs.iter().zip(results) {
            self.take_in(job, result);
        }
        if self.tally.blocks - self.tally.blocks_reached < unreached.len() {
            self.aims.follow(&self.is_reached, &self.context.outline);
        }
        self.keep_within_memory();
        if self.context.goal.is_some() && (self.tally.work >= self.next_proof || self.is_played_out)
        {
            self.try_every_state();
        }
    }

    fn jobs(&mut self) -> Vec<Job> {
        let has_one_future = self.context.controls.are_none();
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
        LEAST.max(FRAMES * self.context.survey.work_of_a_frame)
    }

    /// More often a new one than an old.
    fn landmark(&mut self) -> Arc<Node> {
        let nodes = self.landmarks.iter().flat_map(|it| &it.node);
        let nodes: Vec<_> = nodes.rev().chain([&self.start]).collect();
        Arc::clone(nodes[self.dice.small_below(nodes.len())])
    }

    fn do_job(&self, job: &Job, unreached: &[BlockId]) -> RolloutResult {
        if self.cancel.is_requested() {
            return RolloutResult::default();
        }
        let workspaces = || {
            self.workspaces
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        let spare = workspaces().pop();
        let mut workspace = spare.unwrap_or_else(|| Workspace::new(&self.context));
        workspace.walker.patience = job.patience;
        workspace.walker.cancel = self.cancel.clone();
        let known = Known {
            context: &self.context,
            aim: &self.aims.open[&job.aim],
            unreached,
            sightings: &self.sightings,
        };
        let result = rollout::go(job, known, &mut workspace);
        workspaces().push(workspace);
        result
    }

    fn take_in(&mut self, job: &Job, result: RolloutResult) {
        self.tally.work += result.work;
        self.tally.frames += result.frames;
        self.bytes += result.bytes + result.cells.len() * Archive::BYTES_OF_A_CELL;
        let aim = &mut self.aims.open[&job.aim];
        aim.note_work(result.work);
        if let Some(start) = &job.cell {
            aim.archive.note_outcome(start, result.is_fruitful);
        }
        for (name, node) in &result.cells {
            aim.archive.visit(*name, node.as_ref());
            self.largest_state = self
                .largest_state
                .max(node.as_ref().map_or(0, |it| it.bytes));
        }
        if let Some((distance, trail)) = result.nearest {
            aim.note_distance(distance, trail);
        }
        for landmark in result.landmarks {
            self.note_landmark(landmark);
        }
        match result.ending {
            Some((Ending::Goal, trail)) => self.won = self.won.take().or(Some(trail)),
            Some((Ending::Trouble(problem), trail)) => self.note_problem(problem, trail),
            Some((Ending::Abort(Abort::Fault(fault)), trail)) => {
                self.note_problem(Problem::Fault(fault), trail);
                self.tally.plays_given_up += 1;
                self.is_played_out = self.context.controls.are_none();
            }
            Some((Ending::Abort(Abort::OutOfPatience), trail)) => {
                self.examine_long_frame(job, trail)
            }
            Some((Ending::LastFrame, _)) => self.is_played_out = self.context.controls.are_none(),
            Some((Ending::Abort(Abort::Cancelled), _)) | None => {}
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
        let frames = self.context.start.frame + trail.frames();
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
}

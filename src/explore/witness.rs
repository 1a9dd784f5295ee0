//! Searches for a *witness*: a play on which two projects part.
//!
//! Each project has a search of its own, with no goal, so each leads to its own keys and its own
//! blocks. Between rounds come *trials*, which make a search's plays again with the other project
//! in step as a *twin*. A judge, which is handed in, says whether the two differ.

use std::cmp::Reverse;

use super::chooser::Chooser;
use super::context::SearchOptions;
use super::moves::{Move, Trail};
use super::play::Play;
use super::search::Search;
use super::shorten::shorten;
use super::walker::{Abort, Nobody, Observer, Position, Walker};
use crate::engine::vm::{FRAMES_PER_SECOND, Fault, Machine};
use crate::replay::cancel::Cancel;
use crate::replay::dice::Dice;
use crate::replay::workers::Workers;

/// It is fixed, so that the result does not depend on how many cores there are.
const JOBS_OF_TRIALS: usize = 8;
const LEAST_WORK_OF_A_JOB: u64 = 20_000;
const WORK_OF_JUDGING: u64 = 20;
const WORK_OF_SHORTENING: u64 = 20_000_000;
const MOST_RANDOM_MOVES: usize = 30;
/// A trial ends with a wait, since what a block has set off may take a while to show.
const SECONDS_TO_SHOW: usize = 3;

/// Where two runs differ. The greater makes the better witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Parting {
    InVariables,
    OnStage,
}

/// Says whether the runs of the two projects differ in that way, as they stand.
pub type Judge<'a> = &'a (dyn Fn(Parting, [&Machine; 2]) -> bool + Sync);

/// What has been played on both projects.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Tried {
    pub plays: u64,
    pub frames: u64,
}

pub struct WitnessSearch<'a> {
    searches: [Search; 2],
    /// For each search, how many of its landmarks have had a trial.
    landmarks_tried: [usize; 2],
    judge: Judge<'a>,
    best: Option<Witness>,
    tried: Tried,
    work_of_trials: u64,
    dice: Dice,
    cancel: Cancel,
}

struct Witness {
    parting: Parting,
    /// The place of the project whose keys the moves name.
    leader: usize,
    moves: Vec<Move>,
}

impl Witness {
    fn merit(&self) -> (Parting, Reverse<u32>) {
        let frames = self.moves.iter().map(|it| it.frames).sum();
        (self.parting, Reverse(frames))
    }
}

/// Some trials for one core.
struct Job<'a> {
    leader: usize,
    /// Each of these has a trial.
    landmarks: Vec<&'a Trail>,
    /// Trials go on at random from some of these, until they have taken `work`.
    others: &'a [&'a Trail],
    work: u64,
    /// With this much it ends even in the middle of a trial.
    most_work: u64,
    dice: Dice,
}

#[derive(Default)]
struct TrialsResult {
    best: Option<Witness>,
    tried: Tried,
    work: u64,
}

impl<'a> WitnessSearch<'a> {
    /// Both have the same seed, and start from the green flag.
    pub fn new(sides: [SearchOptions; 2], judge: Judge<'a>, cancel: Cancel) -> Result<Self, Fault> {
        let dice = Dice::new(sides[0].scenario.seed);
        let [first, second] = sides.map(|options| Search::new(options, cancel.clone()));
        Ok(WitnessSearch {
            searches: [first?, second?],
            landmarks_tried: [0; 2],
            judge,
            best: None,
            tried: Tried::default(),
            work_of_trials: 0,
            dice,
            cancel,
        })
    }

    pub fn tried(&self) -> Tried {
        self.tried
    }

    /// Whether the projects take no input, and their one play has come to its last frame.
    pub fn is_played_out(&self) -> bool {
        let mut contexts = self.searches.iter().map(|it| &it.context);
        contexts.all(|it| it.controls.are_none() && self.tried.frames >= it.last_frame)
    }

    /// Goes on until they part on the stage, or it is cancelled, or has done this much work.
    pub fn run(&mut self, work: u64, workers: &impl Workers, mut report: impl FnMut(Tried)) {
        let takes_input = |leader: &usize| !self.searches[*leader].context.controls.are_none();
        let leaders: Vec<_> = (0..2).filter(takes_input).collect();
        if leaders.is_empty() {
            return self.wait_to_the_end(work);
        }
        for (turn, &leader) in leaders.iter().cycle().enumerate() {
            let is_found = self.parting() == Some(Parting::OnStage);
            if is_found || self.work() >= work || self.cancel.is_requested() {
                return;
            }
            let search = &mut self.searches[leader];
            let before = search.tally().work;
            // Most differences show after a few moves at random, which need no search.
            if turn >= leaders.len() {
                search.run(before + 1, workers, |_| {});
            }
            let work_of_round = search.tally().work - before;
            self.hold_trials(leader, work_of_round, work, workers);
            report(self.tried);
        }
    }

    /// The best witness, shortened. `cancel` cuts the shortening short, and loses nothing.
    pub fn witness(&self, cancel: &Cancel) -> Option<(Parting, Play)> {
        let best = self.best.as_ref()?;
        let context = &self.searches[best.leader].context;
        let (mut walker, mut twin) = self.runs(best.leader, cancel);
        twin.sought = best.parting;
        let mut moves = shorten(
            &mut walker,
            best.moves.clone(),
            &mut twin,
            WORK_OF_SHORTENING,
        );
        // The runs go on after the play, so it has to let go of the keys and the button.
        moves.push(Move::waiting(1));
        walker.cancel = Cancel::default();
        Some((best.parting, Play::of(&moves, context, &mut walker)))
    }

    fn parting(&self) -> Option<Parting> {
        self.best.as_ref().map(|best| best.parting)
    }

    fn work(&self) -> u64 {
        let searched: u64 = self.searches.iter().map(|it| it.tally().work).sum();
        searched + self.work_of_trials
    }

    /// The leader's run and its twin, at the start.
    fn runs(&self, leader: usize, cancel: &Cancel) -> (Walker, Twin<'a>) {
        let [mut own, mut other] = [leader, 1 - leader].map(|side| {
            let mut walker = self.searches[side].walker(cancel);
            walker.patience = self.searches[0].patience.max(self.searches[1].patience);
            walker
        });
        let start = Mark {
            moves: Vec::new(),
            leader: own.position(),
            twin: other.position(),
            abort: None,
        };
        let twin = Twin {
            walker: other,
            leader,
            judge: self.judge,
            sought: Parting::OnStage,
            seen: self.parting(),
            abort: None,
            latest: start.clone(),
            start,
        };
        (own, twin)
    }

    /// Projects that take no input have only one play.
    fn wait_to_the_end(&mut self, most_work: u64) {
        let (mut walker, twin) = self.runs(0, &self.cancel);
        walker.patience = u64::MAX;
        let mut trials = Trials::new(walker, twin, &self.searches[0], most_work);
        trials.twin.walker.patience = u64::MAX;
        trials.hold(|_| Some(a_second_of_waiting()));
        self.take_in(trials.result);
    }

    /// They take as much work as the round before them has, and more if its landmarks need it.
    fn hold_trials(&mut self, leader: usize, work: u64, budget: u64, workers: &impl Workers) {
        let most_work = budget.saturating_sub(self.work()) / JOBS_OF_TRIALS as u64;
        let mut dice = self.dice.split();
        let search = &self.searches[leader];
        let landmarks = &search.landmarks[self.landmarks_tried[leader]..];
        let archived = search.aims.open.values().flat_map(|it| it.archive.nodes());
        let others = archived.map(|node| &node.trail);
        let others: Vec<_> = others
            .chain(search.landmarks.iter().map(|it| &it.trail))
            .collect();
        let jobs = (0..JOBS_OF_TRIALS).map(|number| {
            let own = landmarks.iter().skip(number).step_by(JOBS_OF_TRIALS);
            Job {
                leader,
                landmarks: own.map(|node| &node.trail).collect(),
                others: &others,
                work: LEAST_WORK_OF_A_JOB.max(work / JOBS_OF_TRIALS as u64),
                most_work: most_work.max(LEAST_WORK_OF_A_JOB),
                dice: dice.split(),
            }
        });
        let results = workers.map(jobs, |job| self.do_job(job));
        self.landmarks_tried[leader] = search.landmarks.len();
        for result in results {
            self.take_in(result);
        }
    }

    fn do_job(&self, mut job: Job<'_>) -> TrialsResult {
        let search = &self.searches[job.leader];
        let (walker, twin) = self.runs(job.leader, &self.cancel);
        let mut trials = Trials::new(walker, twin, search, job.most_work);
        let wait = || std::iter::repeat_n(a_second_of_waiting(), SECONDS_TO_SHOW);
        for trail in job.landmarks {
            let mut moves = trail.moves().into_iter().chain(wait());
            trials.hold(|_| moves.next());
        }
        let enough_work = trials.walker.work + job.work;
        while trials.walker.work < enough_work
            && !trials.is_over()
            && let Some(trail) = job.dice.pick(job.others)
        {
            let controls = &search.context.controls;
            let mut chooser = Chooser::new(controls, job.dice.split(), trail.last_move());
            let mut known = trail.moves().into_iter();
            let mut random = 0..job.dice.below(MOST_RANDOM_MOVES);
            let mut wait = wait();
            trials.hold(|machine| {
                known
                    .next()
                    .or_else(|| random.next().map(|_| chooser.next(machine)))
                    .or_else(|| wait.next())
            });
        }
        trials.result
    }

    fn take_in(&mut self, result: TrialsResult) {
        self.tried.plays += result.tried.plays;
        self.tried.frames += result.tried.frames;
        self.work_of_trials += result.work;
        if result.best.as_ref().map(Witness::merit) > self.best.as_ref().map(Witness::merit) {
            self.best = result.best;
        }
    }
}

fn a_second_of_waiting() -> Move {
    Move::waiting(FRAMES_PER_SECOND as u32)
}

/// The trials of one job.
struct Trials<'a> {
    walker: Walker,
    twin: Twin<'a>,
    last_frame: u64,
    most_work: u64,
    result: TrialsResult,
}

impl<'a> Trials<'a> {
    fn new(walker: Walker, twin: Twin<'a>, search: &Search, most_work: u64) -> Trials<'a> {
        Trials {
            walker,
            twin,
            last_frame: search.context.last_frame,
            most_work,
            result: TrialsResult::default(),
        }
    }

    fn is_over(&self) -> bool {
        self.twin.seen == Some(Parting::OnStage)
            || self.walker.work >= self.most_work
            || self.walker.cancel.is_requested()
    }

    /// Plays both from the start, for as long as `next_move` gives moves.
    fn hold(&mut self, mut next_move: impl FnMut(&mut Machine) -> Option<Move>) {
        if self.is_over() {
            return;
        }
        self.twin.before_try(&mut self.walker, &[]);
        let mut moves = Vec::new();
        while !self.is_over()
            && self.twin.can_be_judged()
            && let frames_left @ 1.. = self.last_frame.saturating_sub(self.walker.machine.frame())
            && let Some(mut next) = next_move(&mut self.walker.machine)
        {
            next.frames = u64::from(next.frames).min(frames_left) as u32;
            let seen_before = self.twin.seen;
            let made = self.walker.make(&next, &mut self.twin);
            moves.push(next);
            if let Some(parting) = self.twin.seen.filter(|_| self.twin.seen > seen_before) {
                self.result.best = Some(Witness {
                    parting,
                    leader: self.twin.leader,
                    moves: moves.clone(),
                });
            }
            if made.is_err() {
                break;
            }
        }
        self.result.tried.plays += u64::from(!moves.is_empty());
        self.result.tried.frames += self.walker.machine.frame();
        self.result.work = self.walker.work;
    }
}

/// The run of the other project, which gets the leader's input. Its work counts as the leader's.
struct Twin<'a> {
    walker: Walker,
    leader: usize,
    judge: Judge<'a>,
    /// What ends a move.
    sought: Parting,
    /// The best so far, in any try.
    seen: Option<Parting>,
    /// It stands still from this on.
    abort: Option<Abort>,
    start: Mark,
    /// Where the last try has set out from. The next mostly sets out from there, or further on.
    latest: Mark,
}

/// Where both runs stand after some moves.
#[derive(Clone)]
struct Mark {
    moves: Vec<Move>,
    leader: Position,
    twin: Position,
    abort: Option<Abort>,
}

impl Twin<'_> {
    /// A fault is a part of the run, but a frame that has been given up is not.
    fn can_be_judged(&self) -> bool {
        matches!(self.abort, None | Some(Abort::Fault(_)))
    }

    fn differs(&self, parting: Parting, leader: &Walker) -> bool {
        let mut machines = [&self.walker.machine; 2];
        machines[self.leader] = &leader.machine;
        (self.judge)(parting, machines)
    }
}

impl Observer for Twin<'_> {
    fn before_try(&mut self, leader: &mut Walker, made: &[Move]) {
        if !made.starts_with(&self.latest.moves) {
            self.latest = self.start.clone();
        }
        leader.go_to(&self.latest.leader);
        self.walker.go_to(&self.latest.twin);
        self.abort = self.latest.abort;
        let missed = &made[self.latest.moves.len()..];
        if missed.is_empty() {
            return;
        }
        if let Err(abort) = leader.make_all(missed, self) {
            self.abort = Some(abort);
        }
        self.latest = Mark {
            moves: made.to_vec(),
            leader: leader.position(),
            twin: self.walker.position(),
            abort: self.abort,
        };
    }

    fn after_frame(&mut self, leader: &mut Walker) -> bool {
        if self.abort.is_none() {
            self.abort = self.walker.step(leader.events(), &mut Nobody).err();
        }
        leader.work += std::mem::take(&mut self.walker.work) + WORK_OF_JUDGING;
        if !self.can_be_judged() {
            return false;
        }
        if self.seen.is_none() && self.differs(Parting::InVariables, leader) {
            self.seen = Some(Parting::InVariables);
        }
        let is_found = self.differs(self.sought, leader);
        if is_found {
            self.seen = self.seen.max(Some(self.sought));
        }
        is_found
    }
}

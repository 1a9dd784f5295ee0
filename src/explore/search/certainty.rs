//! The dear work between a search's rounds, which makes sure of something: that a loop never ends,
//! or that there is no way to the goal.

use super::Search;
use crate::explore::aims::AimName;
use crate::explore::goal::Finish;
use crate::explore::landmark::Landmark;
use crate::explore::moves::{Move, Trail};
use crate::explore::patience;
use crate::explore::proof::{self, Exhaustion};
use crate::explore::rollout::Job;
use crate::explore::troubles::{self, Problem};
use crate::explore::walker::Walker;

impl Search {
    fn has_seen(&self, is_sought: impl Fn(&Problem) -> bool) -> bool {
        self.sightings.iter().any(|it| is_sought(&it.problem))
    }

    /// A frame that is long but does its work calls for more patience. One whose loop never ends is
    /// a dead end, which is dear to make sure of.
    pub(super) fn examine_long_frame(&mut self, job: &Job, trail: Trail) {
        const MOST_EXAMINED: usize = 8;
        let has_found_loop = self.has_seen(|it| matches!(it, Problem::NeverGivesWay(_)));
        if has_found_loop || self.long_frames_examined >= MOST_EXAMINED {
            self.tally.plays_given_up += 1;
            self.is_played_out = self.context.controls.are_none();
            return;
        }
        // Another job of this round may have raised the patience enough already.
        if job.patience < self.patience {
            return;
        }
        self.long_frames_examined += 1;
        let mut walker = self.walker(&self.cancel);
        walker.go_to(&job.start.position);
        let moves = trail.moves().split_off(job.start.trail.moves().len());
        let endless = patience::endless_loop(&mut walker, &moves);
        self.patience = walker.patience;
        if let Ok(Some(span)) = endless {
            self.note_landmark(Landmark::new(trail.clone(), &walker.machine, None));
            walker.go_to(&job.start.position);
            walker.patience = u64::MAX;
            if self.context.goal.is_some() && self.reaches_goal(&mut walker, &moves) {
                self.won.get_or_insert(trail.clone());
            }
            self.note_problem(Problem::NeverGivesWay(span), trail);
            self.tally.plays_given_up += 1;
        }
        self.tally.work += walker.work;
    }

    fn reaches_goal(&self, walker: &mut Walker, moves: &[Move]) -> bool {
        walker.make_all(moves, &mut Finish::of(self.context.goal.as_ref())) == Ok(true)
    }

    /// Each try may take a fifth of the work so far, and comes after four times that of the last.
    pub(super) fn try_every_state(&mut self) {
        let work = match self.is_played_out {
            true => 2 * self.tally.work + 1_000_000,
            false => self.tally.work / 5,
        };
        self.next_proof = self.tally.work * 4;
        let mut walker = self.walker(&self.cancel);
        let bytes = self.most_bytes / 4;
        if self.won.is_none() && self.proof.is_none() {
            match proof::try_every_state(&self.context, &mut walker, work, bytes) {
                Exhaustion::NoWay(proof) => self.proof = Some(proof),
                // It counts only if it also gets there with the repeats that a held key has.
                Exhaustion::Way(trail) => {
                    walker.go_to(&self.context.start);
                    self.won = self
                        .reaches_goal(&mut walker, &trail.moves())
                        .then_some(trail);
                }
                Exhaustion::Undecided => {}
            }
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
            if troubles::is_dead_end(&self.context, walker, work / STATES_TRIED, bytes) {
                return self.note_problem(Problem::DeadEnd, node.trail.clone());
            }
        }
    }
}

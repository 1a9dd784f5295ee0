//! What a search comes to, once it has stopped: its plays, shortened, and what they show.

use super::aims::AimName;
use super::detours;
use super::gauge::{Distance, Gauge, Occasion};
use super::goal::{Finish, Goal};
use super::moves::{Move, Trail};
use super::outline::Gate;
use super::play::Play;
use super::proof::Proof;
use super::search::Search;
use super::shorten::shorten;
use super::troubles::{Detector, Problem, Sighting, Trouble};
use super::unreached::{self, GateWatch, Reading, Unreached};
use super::walker::{Nobody, Observer, Walker};
use crate::engine::compile::SpriteId;
use crate::engine::vm::TargetId;
use crate::replay::cancel::Cancel;
use crate::replay::workers::Workers;

/// For all the plays of one kind together.
const WORK_OF_SHORTENING: u64 = 20_000_000;

/// What has come of a goal.
#[derive(Debug)]
pub enum Answer {
    Reached(Play),
    /// Every state has been tried.
    Impossible(Proof),
    /// No block that it needs could ever run.
    DeadCode,
    /// With the play that came nearest, and what the goal's reporters gave that sprite at its end.
    NotFound(Option<(Play, SpriteId, Vec<Reading>)>),
}

/// A search that has stopped. `cancel` cuts the shortening short, and loses nothing.
pub struct Outcome<'a> {
    search: &'a Search,
    cancel: Cancel,
}

/// Waits for a condition to be as near as it has been.
struct AsNear(Gauge, Distance);

impl Observer for AsNear {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        self.0.measure(&mut walker.machine) <= self.1
    }
}

impl Search {
    pub fn outcome(&self, cancel: Cancel) -> Outcome<'_> {
        Outcome {
            search: self,
            cancel,
        }
    }
}

impl Outcome<'_> {
    /// The walker is left at the play's end.
    fn shortened(&self, trail: &Trail, observer: &mut dyn Observer, work: u64) -> (Play, Walker) {
        let mut walker = self.search.walker(&self.cancel);
        let survey = &self.search.context.survey;
        let moves = detours::cut(&mut walker, trail.moves(), survey, observer, work / 2);
        let moves = shorten(&mut walker, moves, observer, work);
        walker.cancel = Cancel::default();
        (Play::of(&moves, &self.search.context, &mut walker), walker)
    }

    /// Whether any play has got through a move, or has shown why it cannot.
    pub fn has_played(&self) -> bool {
        let roaming = &self.search.aims.open[&AimName::Roaming];
        roaming.nearest.is_some() || self.search.landmarks.len() > 1
    }

    /// Whether a play has reached the goal, which takes no work to say.
    pub fn is_reached(&self) -> bool {
        self.search.won.is_some()
    }

    pub fn answer(&self) -> Answer {
        let search = self.search;
        if let Some(trail) = &search.won {
            let mut finish = Finish::of(search.context.goal.as_ref());
            return Answer::Reached(self.shortened(trail, &mut finish, WORK_OF_SHORTENING).0);
        }
        match search.proof {
            _ if search.is_dead_code => Answer::DeadCode,
            Some(proof) => Answer::Impossible(proof),
            None => Answer::NotFound(self.nearest()),
        }
    }

    fn nearest(&self) -> Option<(Play, SpriteId, Vec<Reading>)> {
        let context = &self.search.context;
        let Some(Goal::Condition { .. }) = context.goal else {
            return None;
        };
        let aim = self.search.aims.open.get(&AimName::Goal)?;
        let (predicate, (distance, trail)) = (aim.predicates.first()?, aim.nearest.as_ref()?);
        let gauge = Gauge::new(
            predicate,
            Occasion::BetweenFrames,
            context.outline.playable().project(),
        );
        if !gauge.is_telling() {
            return None;
        }
        let (play, mut walker) =
            self.shortened(trail, &mut AsNear(gauge, *distance), WORK_OF_SHORTENING);
        let asker = TargetId::at(predicate.sprite.index());
        Some((
            play,
            predicate.sprite,
            unreached::readings(predicate, &mut walker.machine, asker),
        ))
    }

    /// The few plays that together run every block that any has, each with how many blocks it runs
    /// that none before it does.
    pub fn covering_plays(&self, workers: &impl Workers) -> Vec<(Play, usize)> {
        let landmarks = self.search.landmarks.iter();
        let mut candidates: Vec<(_, Vec<_>)> = landmarks
            .map(|it| (&it.trail, it.blocks().collect()))
            .collect();
        let mut chosen = Vec::new();
        // Of two that run as many, `max_by_key` takes the last, and the earlier is the shorter.
        while let Some(best) = candidates
            .iter()
            .rev()
            .max_by_key(|(_, blocks)| blocks.len())
            .cloned()
            && !best.1.is_empty()
        {
            for (_, blocks) in &mut candidates {
                blocks.retain(|block| best.1.binary_search(block).is_err());
            }
            chosen.push(best);
        }
        let work = WORK_OF_SHORTENING / chosen.len().max(1) as u64;
        workers.map(chosen, |(trail, mut blocks)| {
            let count = blocks.len();
            // The blocks that are furthest down are the likeliest not to have run yet.
            blocks.reverse();
            (
                self.shortened(trail, &mut Finish::RunsAll(blocks), work).0,
                count,
            )
        })
    }

    /// With a goal, only the blocks that it depends on.
    pub fn unreached(&self) -> Vec<Unreached> {
        let search = self.search;
        let mut walker = self.search.walker(&self.cancel);
        let is_relevant =
            |gate: Gate| search.context.goal.is_none() || search.aims.is_lead_of_goal(gate);
        let mut relevant = Vec::new();
        let mut all = unreached::stretches(&search.context.outline, &search.is_reached, |gate| {
            if !is_relevant(gate) {
                return Vec::new();
            }
            relevant.push(search.context.outline.stop(gate.block).block.span);
            self.nearest_readings(gate, &mut walker)
        });
        if search.context.goal.is_some() {
            all.retain(|it| matches!(it.reason, unreached::Reason::Condition { block, .. } if relevant.contains(&block)));
        }
        all
    }

    /// Of the play that first came to the gate, and of the one that came nearest to passing it.
    fn nearest_readings(&self, gate: Gate, walker: &mut Walker) -> Vec<Reading> {
        let search = self.search;
        let mut landmarks = search.landmarks.iter();
        let first = landmarks
            .find(|it| it.has_run(gate.block))
            .map(|it| &it.trail);
        let aim = search.aims.open.get(&AimName::Gate(gate));
        let nearest = aim
            .and_then(|aim| aim.nearest.as_ref())
            .map(|(_, trail)| trail);
        let mut watch = GateWatch::new(gate, &search.context.outline);
        for trail in nearest.into_iter().chain(first) {
            if walker.work < WORK_OF_SHORTENING && !self.cancel.is_requested() {
                walker.go_to(&search.context.start);
                watch.follow(walker, trail);
            }
        }
        watch.readings
    }

    /// Whether the project takes input that a search never gives.
    pub fn has_untried_input(&self) -> bool {
        self.search.context.controls.takes_dragging
    }

    pub fn has_looked_for_trouble(&self) -> bool {
        self.search.looks_for_trouble
    }

    /// The soonest first.
    pub fn troubles(&self, workers: &impl Workers) -> Vec<Trouble> {
        let search = self.search;
        let work = WORK_OF_SHORTENING / search.sightings.len().max(1) as u64;
        let mut troubles = workers.map(&search.sightings, |Sighting { problem, trail, .. }| {
            let play = match problem {
                // These are too dear to try again and again.
                Problem::NeverGivesWay(_) | Problem::Fault(_) | Problem::DeadEnd => {
                    self.shortened(trail, &mut Nobody, 0).0
                }
                _ => {
                    let mut detector = Detector::for_known(&search.context, problem);
                    let mut walker = self.search.walker(&self.cancel);
                    let mut moves = shorten(&mut walker, trail.moves(), &mut detector, work);
                    moves.extend(problem.frames_to_show().map(Move::waiting));
                    walker.cancel = Cancel::default();
                    Play::of(&moves, &search.context, &mut walker)
                }
            };
            Trouble {
                problem: problem.clone(),
                play,
            }
        });
        troubles.sort_by_key(|it| it.play.frames);
        troubles
    }
}

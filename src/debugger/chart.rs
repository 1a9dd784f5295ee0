//! Numbers and positions over the whole of a run, gathered by a replay of its own.

use super::Refusal;
use super::reporter;
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Identity, Machine, Progress};
use crate::model::project::{Input, Project};
use crate::replay::cancel::Cancel;
use crate::replay::driver;
use crate::replay::reporter::Reporter;
use crate::replay::subject::identity_named;
use crate::replay::timeline::Timeline;
use crate::text::{Dialect, ReporterScope};

/// A reporter to plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub owner: Identity,
    pub input: Input,
}

impl Gauge {
    /// A reporter for `owner`, unless it ends in another's name, as `y position of Ball #3` does.
    pub fn read(
        text: &str,
        owner: Identity,
        project: &Project,
        dialect: &Dialect,
    ) -> Result<Gauge, Refusal> {
        let read_for = |text: &str, owner: Identity| {
            let scope = ReporterScope {
                project,
                dialect,
                target: owner.sprite.index(),
                definition: None,
            };
            reporter::read(text, &scope).map(|input| Gauge { owner, input })
        };
        let text = text.trim();
        let named = text.match_indices(" of ").find_map(|(at, of)| {
            let owner = identity_named(&text[at + of.len()..], project)?;
            read_for(&text[..at], owner).ok()
        });
        named.map_or_else(|| read_for(text, owner), Ok)
    }
}

pub struct Chart {
    machine: Machine,
    gauge: Option<(Identity, Reporter)>,
    /// The gauge after each frame from 0; not a number where there is none.
    pub values: Vec<f64>,
    /// For each target, its position after each frame from 0.
    pub trails: Vec<Vec<[f32; 2]>>,
    /// The run's first clones, each with the first frame that it lived to the end of.
    clones: Vec<(u64, Identity)>,
    branches_seen: usize,
}

impl Chart {
    pub fn new(timeline: &Timeline, gauge: Option<Gauge>) -> Chart {
        let machine = Machine::new(
            timeline.machine.playable().clone(),
            timeline.scenario().seed,
        );
        let trails = vec![Vec::new(); machine.playable().project().targets.len()];
        let mut chart = Chart {
            machine,
            gauge: gauge.map(|gauge| (gauge.owner, Reporter::new(gauge.input))),
            values: Vec::new(),
            trails,
            clones: Vec::new(),
            branches_seen: timeline.branches().len(),
        };
        chart.note();
        chart
    }

    /// Replays until it is cancelled. Says whether it has caught up with the timeline.
    pub fn catch_up(&mut self, timeline: &Timeline, cancel: &Cancel) -> bool {
        if let Some(branch) = timeline.branches()[self.branches_seen..]
            .iter()
            .min()
            .filter(|it| **it < self.machine.frame())
        {
            let (frame, snapshot) = timeline.history().before(*branch);
            self.machine.restore(snapshot);
            self.values.truncate(frame as usize + 1);
            self.clones.retain(|(made, _)| *made <= frame);
            for trail in &mut self.trails {
                trail.truncate(frame as usize + 1);
            }
        }
        self.branches_seen = timeline.branches().len();
        self.machine.pause_at(u64::MAX);
        while self.values.len() as u64 <= timeline.frontier() {
            if cancel.is_requested() {
                return false;
            }
            let is_in_a_frame = self.values.len() as u64 == self.machine.frame();
            let begun = if is_in_a_frame {
                Ok(())
            } else {
                timeline.scenario().begin(&mut self.machine)
            };
            let has_to_stop = |_: &mut Machine| cancel.is_requested();
            let progress = begun.and_then(|()| driver::run_frame(&mut self.machine, has_to_stop));
            // A frame that reaches a limit is the timeline's last, and is plotted as far as it got.
            if progress != Ok(Progress::Unfinished) {
                self.note();
            }
        }
        true
    }

    /// The last seconds of each sprite's way, up to a frame.
    pub fn recent_trails(&self, frame: u64) -> impl Iterator<Item = &[[f32; 2]]> {
        const FRAMES: usize = 150;
        self.trails[1..].iter().map(move |trail| {
            let end = trail.len().min(frame as usize + 1);
            &trail[end.saturating_sub(FRAMES)..end]
        })
    }

    /// The stage, the sprites, and the clones that the run has had, of which numbers can be
    /// plotted.
    pub fn owners(&self) -> impl Iterator<Item = Identity> {
        let sprites = (0..self.trails.len() as u32).map(|index| SpriteId(index).into());
        sprites.chain(self.clones.iter().map(|(_, clone)| *clone))
    }

    fn note_new_clones(&mut self) {
        /// A longer list is no use to choose from. Any clone can still be named.
        const MOST_CLONES: usize = 300;
        let newest = self.clones.last().map_or(0, |(_, newest)| newest.clone);
        let all = self.machine.targets().map(|target| target.identity());
        let mut new: Vec<_> = all.filter(|target| target.clone > newest).collect();
        new.sort_by_key(|target| target.clone);
        new.truncate(MOST_CLONES - self.clones.len());
        let frame = self.machine.frame();
        self.clones.extend(new.into_iter().map(|new| (frame, new)));
    }

    fn note(&mut self) {
        self.note_new_clones();
        let value = self.gauge.as_mut().and_then(|(owner, reporter)| {
            let owner = self.machine.find(*owner)?.id;
            reporter.value(&mut self.machine, owner)
        });
        self.values
            .push(value.map_or(f64::NAN, |value| value.to_number_or_nan()));
        for (trail, sprite) in self.trails.iter_mut().zip((0..).map(SpriteId)) {
            trail.extend(
                self.machine
                    .find(sprite.into())
                    .map(|view| view.position().map(|along| along as f32)),
            );
        }
    }
}

//! Numbers and positions over the whole of a run, gathered by a replay of its own.

use super::reporter::Reporter;
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Identity, Machine, Progress};
use crate::model::project::Input;
use crate::replay::cancel::Cancel;
use crate::replay::driver;
use crate::replay::timeline::Timeline;

/// A reporter to plot.
#[derive(Clone, Debug, PartialEq)]
pub struct Gauge {
    pub asker: Identity,
    pub input: Input,
}

pub struct Chart {
    machine: Machine,
    gauge: Option<(Identity, Reporter)>,
    /// The gauge after each frame from 0; not a number where there is none.
    pub values: Vec<f64>,
    /// For each target, its position after each frame from 0.
    pub trails: Vec<Vec<[f32; 2]>>,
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
            gauge: gauge.map(|gauge| (gauge.asker, Reporter::new(gauge.input))),
            values: Vec::new(),
            trails,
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

    fn note(&mut self) {
        let value = self.gauge.as_mut().and_then(|(asker, reporter)| {
            let asker = self.machine.find(*asker)?.id;
            reporter.value(&mut self.machine, asker)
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

//! The random choices of a player that is no person. They are the same on every machine.

use std::ops::RangeInclusive;

use crate::engine::vm::Chance;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

#[derive(Clone)]
pub struct Dice(Chance);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        /// Keeps its numbers apart from those of a run with the same seed.
        const OWN_STREAM: u64 = 0x5851_f42d_4c95_7f2d;
        Dice(Chance(seed ^ OWN_STREAM))
    }

    /// Other dice, for work that goes on side by side with that of these.
    pub fn split(&mut self) -> Dice {
        Dice::new(self.0.draw().to_bits())
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.0.draw() * count as f64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn within(&mut self, range: RangeInclusive<u64>) -> u64 {
        let choices = range.end() + 1 - range.start();
        range.start() + self.below(choices as usize) as u64
    }

    /// A number below `count`, as likely to have one binary digit as to have two, three or any
    /// other number of them.
    pub fn small_below(&mut self, count: usize) -> usize {
        let most_digits = count.next_power_of_two().ilog2();
        let digits = self.below(most_digits as usize + 1);
        self.below(count.min(1 << digits))
    }

    /// None of an empty list.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// The place of one of the weights, each as likely as it is large.
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let mut left = self.0.draw() * weights.iter().sum::<f64>();
        for (place, weight) in weights.iter().enumerate() {
            left -= weight;
            if left < 0.0 {
                return place;
            }
        }
        0
    }

    pub fn point_on_stage(&mut self) -> [f64; 2] {
        // The border itself is off the stage.
        [STAGE_WIDTH, STAGE_HEIGHT].map(|side| ((self.0.draw() - 0.5) * (side - 2.0)).round())
    }
}

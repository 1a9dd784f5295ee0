//! Adds up the sounds that are playing.

use std::f64::consts::{FRAC_PI_4, SQRT_2};

use crate::model::project::Samples;
use crate::model::value::maths;

/// Frames of output a second.
pub const RATE: u32 = 48_000;

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    pub(super) paused: bool,
}

#[derive(Clone, Copy)]
pub struct Levels {
    /// From 0 to 1.
    pub volume: f64,
    /// From -1, all left, to 1.
    pub pan: f64,
    pub speed: f64,
}

pub struct Voice {
    /// The run's number for a sound. A note has none, and rings out by itself.
    serial: Option<u64>,
    samples: Samples,
    levels: Levels,
    /// The two frames of the sound that the output is between, and how far it is past the first.
    around: [[f32; 2]; 2],
    position: f64,
    /// Falls from 1 once the voice is stopped, since a sudden end clicks.
    fade: Option<f32>,
}

impl Voice {
    pub fn new(serial: Option<u64>, samples: Samples, levels: Levels) -> Voice {
        // It starts two frames early, so that the first two are fetched.
        Voice {
            serial,
            samples,
            levels,
            around: [[0.0; 2]; 2],
            position: 2.0,
            fade: None,
        }
    }

    /// Says whether there is more to come.
    fn add_to(&mut self, output: &mut [[f32; 2]]) -> bool {
        const FADE_FRAMES: f32 = RATE as f32 / 40.0;
        let (right, left) = maths::sin_cos((self.levels.pan + 1.0) * FRAC_PI_4);
        let gains =
            [left, right].map(|side| ((side * SQRT_2).min(1.0) * self.levels.volume) as f32);
        let step = self.samples.rate * self.levels.speed / f64::from(RATE);
        for frame in output {
            let fade = self.fade.unwrap_or(1.0);
            if fade < 0.0 {
                return false;
            }
            while self.position >= 1.0 {
                let Some(next) = self.samples.frames.next() else {
                    return false;
                };
                self.around = [self.around[1], next];
                self.position -= 1.0;
            }
            let [before, after] = self.around;
            let part = self.position as f32;
            for side in 0..2 {
                frame[side] +=
                    (before[side] + (after[side] - before[side]) * part) * gains[side] * fade;
            }
            self.position += step;
            self.fade = self.fade.map(|fade| fade - 1.0 / FADE_FRAMES);
        }
        true
    }
}

impl Mixer {
    /// As in Scratch, notes past these are not played.
    pub(super) const MOST_NOTES: usize = 30;

    pub(super) fn add(&mut self, voices: Vec<Voice>) {
        for voice in voices {
            if voice.serial.is_some()
                || self
                    .voices
                    .iter()
                    .filter(|other| other.serial.is_none())
                    .count()
                    < Self::MOST_NOTES
            {
                self.voices.push(voice);
            }
        }
    }

    /// Gives each sound its levels now, or stops it if it has none.
    pub(super) fn update(&mut self, levels: impl Fn(u64) -> Option<Levels>) {
        for voice in &mut self.voices {
            match voice.serial.map(&levels) {
                Some(Some(levels)) => voice.levels = levels,
                Some(None) => _ = voice.fade.get_or_insert(1.0),
                None => {}
            }
        }
    }

    /// Fills `output` with the next frames, left and right.
    pub fn fill(&mut self, output: &mut [[f32; 2]]) {
        output.fill([0.0; 2]);
        if !self.paused {
            self.voices.retain_mut(|voice| voice.add_to(output));
        }
        for level in output.as_flattened_mut() {
            *level = level.clamp(-1.0, 1.0);
        }
    }
}

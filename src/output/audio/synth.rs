//! Synthesises the Music extension's instruments and drums.

use std::f32::consts::TAU;

use crate::engine::vm::{Note, Voice};
use crate::model::project::Samples;
use crate::model::value::maths::single::{exp, exp2, sin};

const RATE: f32 = 22_050.0;
/// A note is cut off after this many seconds.
const LONGEST: f32 = 10.0;

/// For each instrument of the menu: the strength of its first harmonics, and the seconds in which
/// it swells and dies away.
#[rustfmt::skip]
const INSTRUMENTS: [([f32; 5], f32, f32); 21] = {
    const HELD: f32 = 100.0;
    [
        ([1.0, 0.5, 0.25, 0.12, 0.06], 0.004, 0.7), ([1.0, 0.15, 0.0, 0.2, 0.0], 0.004, 0.9), ([0.8, 0.7, 0.5, 0.4, 0.0], 0.02, HELD),
        ([1.0, 0.7, 0.4, 0.2, 0.15], 0.003, 0.5), ([0.8, 0.6, 0.6, 0.4, 0.4], 0.003, 1.2), ([1.0, 0.6, 0.15, 0.05, 0.0], 0.006, 0.6),
        ([1.0, 0.5, 0.3, 0.1, 0.05], 0.003, 0.12), ([1.0, 0.5, 0.35, 0.25, 0.2], 0.07, HELD), ([0.6, 0.8, 0.6, 0.4, 0.3], 0.05, HELD),
        ([1.0, 0.03, 0.5, 0.03, 0.3], 0.03, HELD), ([0.8, 0.7, 0.4, 0.4, 0.25], 0.03, HELD), ([1.0, 0.25, 0.08, 0.02, 0.0], 0.05, HELD),
        ([1.0, 0.05, 0.15, 0.0, 0.03], 0.04, HELD), ([0.4, 0.9, 0.7, 0.3, 0.1], 0.04, HELD), ([1.0, 0.4, 0.3, 0.05, 0.0], 0.15, HELD),
        ([1.0, 0.0, 0.0, 0.3, 0.0], 0.003, 1.3), ([0.7, 0.1, 0.3, 0.0, 0.4], 0.002, 0.45), ([1.0, 0.8, 0.3, 0.3, 0.0], 0.008, 0.35),
        ([1.0, 0.0, 0.0, 0.25, 0.0], 0.002, 0.18), ([0.9, 0.45, 0.3, 0.22, 0.18], 0.005, HELD), ([1.0, 0.5, 0.2, 0.15, 0.1], 0.25, HELD),
    ]
};

/// For each drum of the menu: its pitch in hertz, how much of it is noise, and the seconds in which
/// it dies away.
#[rustfmt::skip]
const DRUMS: [(f32, f32, f32); 18] = [
    (190.0, 0.65, 0.06), (55.0, 0.03, 0.12), (800.0, 0.3, 0.015), (3100.0, 0.9, 0.45), (5200.0, 0.9, 0.2), (5200.0, 0.9, 0.025),
    (4300.0, 0.75, 0.09), (1100.0, 0.85, 0.04), (2400.0, 0.03, 0.025), (850.0, 0.08, 0.03), (560.0, 0.08, 0.1), (4700.0, 0.02, 0.45),
    (400.0, 0.1, 0.05), (220.0, 0.08, 0.09), (6000.0, 0.97, 0.04), (1500.0, 0.6, 0.11), (2100.0, 0.55, 0.25), (620.0, 0.05, 0.13),
];

pub fn render(note: &Note) -> Samples {
    match note.voice {
        Voice::Instrument(instrument, pitch) => {
            const RELEASE: f32 = 0.12;
            let (harmonics, swell, decay) =
                INSTRUMENTS[usize::from(instrument) % INSTRUMENTS.len()];
            let hertz = 440.0 * exp2((pitch as f32 - 69.0) / 12.0);
            let held = (note.seconds as f32).min(LONGEST);
            sample(held + RELEASE, |time| {
                let audible = harmonics
                    .iter()
                    .zip(1_u8..)
                    .filter(|(_, number)| hertz * f32::from(*number) < RATE / 2.0);
                let wave: f32 = audible
                    .map(|(strength, number)| {
                        strength * sin(TAU * (hertz * time).fract() * f32::from(number))
                    })
                    .sum();
                0.18 * wave
                    * (time / swell).min(1.0)
                    * exp(-time / decay)
                    * ((held + RELEASE - time) / RELEASE).min(1.0)
            })
        }
        Voice::Drum(drum) => {
            let (hertz, noisy, decay) = DRUMS[usize::from(drum) % DRUMS.len()];
            let mut state = 1_u32;
            sample(6.0 * decay, |time| {
                state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                // A struck skin starts a little sharp.
                let tone = sin(TAU * hertz * (time + 0.01 * (1.0 - exp(-time / 0.02))));
                0.5 * (noisy * (state as i32 as f32 / i32::MAX as f32) + (1.0 - noisy) * tone)
                    * exp(-time / decay)
            })
        }
    }
}

fn sample(seconds: f32, mut level: impl FnMut(f32) -> f32) -> Samples {
    let frames: Vec<_> = (0..(seconds * RATE) as u32)
        .map(|frame| [level(frame as f32 / RATE); 2])
        .collect();
    Samples {
        frames: Box::new(frames.into_iter()),
        rate: RATE.into(),
    }
}

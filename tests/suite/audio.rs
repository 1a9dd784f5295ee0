//! What comes out of the mixer for a run.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Machine;
use greenflag::internals::model::project::{Asset, Format, Length, Samples};
use greenflag::internals::output::audio::{Conductor, RATE};

use crate::support::{Desk, open};

fn wav(format: [u16; 8], extra: &[u8], data: &[u8]) -> Vec<u8> {
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let format = [format.map(u16::to_le_bytes).as_flattened(), extra].concat();
    chunk(
        b"RIFF",
        &[
            &b"WAVE"[..],
            &chunk(b"fmt ", &format),
            &chunk(b"data", data),
        ]
        .concat(),
    )
}

/// Half a second of a square wave of 400 Hz, at half of full loudness.
pub fn tone() -> Vec<u8> {
    let samples: Vec<u8> = (0..4000)
        .flat_map(|at| if at / 10 % 2 == 0 { 16384_i16 } else { -16384 }.to_le_bytes())
        .collect();
    wav([1, 1, 8000, 0, 16000, 0, 2, 16], &[], &samples)
}

/// A second of the mixer's output.
fn heard(sound: Vec<u8>, script: &str) -> Vec<[f32; 2]> {
    let desk = Desk::with(&[("a.sb-text", &format!("@sound s file=s.wav\n{script}"))]);
    desk.write("s.wav", sound);
    let (mut machine, mut conductor) = (
        Machine::new(open(&desk.path("a.sb-text"), Purpose::Running), 1),
        Conductor::default(),
    );
    let mut output = vec![[0.0; 2]; RATE as usize];
    for frame in output.chunks_mut(RATE as usize / 30) {
        machine.step([]).unwrap();
        conductor.follow(&machine);
        conductor.mixer().lock().unwrap().fill(frame);
    }
    output
}

/// The loudest level on each side in per cent, the tenths of a second that are not silent, and the
/// pitch in hertz.
fn measure(output: &[[f32; 2]]) -> ([u32; 2], usize, usize) {
    let peaks = [0, 1].map(|side| {
        (output
            .iter()
            .map(|frame| frame[side].abs())
            .fold(0.0, f32::max)
            * 100.0)
            .round() as u32
    });
    let sounding = output.iter().filter(|frame| frame[0].abs() > 1e-4).count();
    let rises = output
        .windows(2)
        .filter(|pair| pair[0][0] <= 0.0 && pair[1][0] > 0.0)
        .count();
    (
        peaks,
        (sounding + RATE as usize / 20) / (RATE as usize / 10),
        (rises * RATE as usize / sounding.max(1) + 10) / 20 * 20,
    )
}

#[test]
fn a_sound_plays_at_its_volume_pitch_and_pan() {
    assert_eq!(
        measure(&heard(tone(), "start sound (s v)")),
        ([50, 50], 5, 400)
    );
    let script = "set volume to 50 %\nset [pitch v] effect to -120\nset [pan v] effect to -100\nstart sound (s v)";
    assert_eq!(measure(&heard(tone(), script)), ([25, 0], 9, 200));
}

#[test]
fn a_deleted_clones_sound_is_not_the_next_clones() {
    let script = "when green flag clicked\nrepeat 2\nchange [clones v] by 1\ncreate clone of (myself v)\nwait 0.1 seconds\nend\n\n\
                  when I start as a clone\nif <(clones) = (1)> then\nstart sound (s v)\ndelete this clone\nend\nset volume to 0 %";
    assert_eq!(measure(&heard(tone(), script)), ([50, 50], 5, 400));
}

#[test]
fn stopping_sounds_silences_them() {
    assert_eq!(
        measure(&heard(
            tone(),
            "start sound (s v)\nwait 0.2 seconds\nstop all sounds"
        ))
        .1,
        2
    );
}

#[test]
fn adpcm_is_decoded() {
    // Eight blocks of 505 samples that hold their first value.
    let block = [&8192_i16.to_le_bytes()[..], &[0; 254]].concat();
    let (peaks, tenths, _) = measure(&heard(
        wav(
            [0x11, 1, 8000, 0, 4055, 0, 256, 4],
            &[2, 0, 0xf9, 1],
            &block.repeat(8),
        ),
        "start sound (s v)",
    ));
    assert_eq!((peaks, tenths), ([25, 25], 5));
}

/// How many samples scripts wait for, which must be as many as are played.
#[track_caller]
fn samples(format: Format, file: Vec<u8>) -> usize {
    let asset = Asset::new(format, file);
    let played = Samples::decode(&asset).unwrap().frames.count();
    assert_eq!(Length::of(&asset).unwrap().samples, played as f64);
    played
}

#[test]
fn a_wav_with_wrong_sizes_is_as_long_as_in_scratch() {
    let with = |riff: u32, data: u32| {
        let mut file = tone();
        file[4..8].copy_from_slice(&riff.to_le_bytes());
        file[40..44].copy_from_slice(&data.to_le_bytes());
        samples(Format::Wav, file)
    };
    for (riff, data) in [
        (8036, 8000),
        (8028, 8000),
        (8044, 8000),
        (0, 8000),
        (8036, 12001),
        (8036, 0),
        (8036, u32::MAX),
    ] {
        assert_eq!(with(riff, data), 4000, "{riff} and {data}");
    }
    assert_eq!(with(8036, 3999), 1999);
}

#[test]
fn adpcm_has_its_short_last_block() {
    let of = |bytes: usize| {
        samples(
            Format::Wav,
            wav(
                [0x11, 1, 8000, 0, 4055, 0, 256, 4],
                &[2, 0, 0xf9, 1],
                &vec![0; bytes],
            ),
        )
    };
    assert_eq!(
        [of(2048), of(2048 + 100), of(2048 + 4), of(100)],
        [4033, 4226, 4034, 194]
    );
}

#[test]
fn an_mp3_is_as_long_as_its_frames_without_the_encoders_silence() {
    // A silent frame of 1,152 samples.
    let frame = [&[0xff, 0xfb, 0x90, 0][..], &[0; 413]].concat();
    assert_eq!(samples(Format::Mp3, frame.repeat(40)), 40 * 1152);

    // A frame in which the encoder says that 40 follow, with 576 samples of its own before the
    // sound and 1,000 after it.
    let counts = [0, 0, 0, 1, 0, 0, 0, 40];
    let mut info = [
        &frame[..36],
        b"Info",
        &counts,
        b"Lavf",
        &[0; 17],
        &[0x24, 0x03, 0xe8],
    ]
    .concat();
    info.resize(frame.len(), 0);
    assert_eq!(
        samples(Format::Mp3, [info, frame.repeat(40)].concat()),
        40 * 1152 - 1576
    );
}

#[test]
fn a_note_has_its_pitch_and_length() {
    let (_, tenths, hertz) = measure(&heard(
        tone(),
        "set instrument to (12 v)\nplay note 69 for 0.5 beats",
    ));
    assert_eq!((tenths, hertz), (6, 440));
}

//! A run's pictures for a page: each distinct square of the stage once, and for each frame the
//! squares that change.

use image::ExtendedColorType::Rgb8;
use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::engine::vm::Playable;
use crate::model::project::STAGE_WIDTH;
use crate::output::html::data_url;
use crate::output::picture::Painter;
use crate::replay::driver::{Playback, Scenario};

const SIDE: usize = 24;
const ACROSS: usize = STAGE_WIDTH as usize / SIDE;
/// Squares in a row of the atlas, and in all of it.
const ATLAS_ACROSS: usize = 160;
const MOST_SQUARES: usize = ATLAS_ACROSS * ATLAS_ACROSS;

type Square = [[u8; 3 * SIDE]; SIDE];

/// The film as JSON of at most about `bytes`. A busy run is kept as a JPEG, and then with fewer
/// pictures a second.
pub fn shoot(playable: &Playable, scenario: &Scenario, frames: u64, bytes: usize) -> Json {
    let mut stride = 1;
    loop {
        let is_last_try = stride >= frames;
        if let Some((squares, changes)) = squares(playable, scenario, frames, stride) {
            let listed = changes
                .iter()
                .map(|changed| 5 * changed.len() + 3)
                .sum::<usize>();
            let atlases = [Encoding::Exact, Encoding::Lossy]
                .into_iter()
                .map(|encoding| atlas(&squares, encoding));
            if let Some(atlas) = atlases
                .into_iter()
                .find(|atlas| atlas.len() + listed <= bytes || is_last_try)
            {
                return json!({"atlas": atlas, "side": SIDE, "across": ATLAS_ACROSS, "stride": stride, "changes": changes});
            }
        }
        stride *= 2;
    }
}

/// The squares, and for each picture a place and a square's number for each change. None if there
/// are too many.
fn squares(
    playable: &Playable,
    scenario: &Scenario,
    frames: u64,
    stride: u64,
) -> Option<(Vec<Square>, Vec<Vec<usize>>)> {
    let mut playback = Playback::new(playable, scenario);
    let mut painter = Painter::default();
    let mut numbers = FxHashMap::<Square, usize>::default();
    let mut changes = Vec::new();
    let mut shown = Vec::new();
    for frame in (0..=frames).step_by(stride as usize) {
        playback.run_to(frame);
        let picture = painter.picture(&mut playback.machine, 1.0).take();
        let mut changed = Vec::new();
        for place in 0..picture.len() / (4 * SIDE * SIDE) {
            let row = |y: usize| 4 * SIDE * ((place / ACROSS * SIDE + y) * ACROSS + place % ACROSS);
            if shown.is_empty()
                || (0..SIDE).any(|y| picture[row(y)..][..4 * SIDE] != shown[row(y)..][..4 * SIDE])
            {
                let square = std::array::from_fn(|y| {
                    std::array::from_fn(|at| picture[row(y) + at / 3 * 4 + at % 3])
                });
                let next = numbers.len();
                changed.extend([place, *numbers.entry(square).or_insert(next)]);
            }
        }
        if numbers.len() > MOST_SQUARES {
            return None;
        }
        shown = picture;
        changes.push(changed);
    }
    let mut squares: Vec<_> = numbers.into_iter().collect();
    squares.sort_unstable_by_key(|(_, number)| *number);
    Some((
        squares.into_iter().map(|(square, _)| square).collect(),
        changes,
    ))
}

#[derive(Clone, Copy)]
enum Encoding {
    Exact,
    Lossy,
}

fn atlas(squares: &[Square], encoding: Encoding) -> String {
    let width = ATLAS_ACROSS * SIDE;
    let height = squares.len().div_ceil(ATLAS_ACROSS) * SIDE;
    let mut pixels = vec![255; 3 * width * height];
    let mut bytes = Vec::new();
    for (number, square) in squares.iter().enumerate() {
        for (y, row) in square.iter().enumerate() {
            let top = number / ATLAS_ACROSS * SIDE;
            let left = number % ATLAS_ACROSS * SIDE;
            let start = 3 * ((top + y) * width + left);
            pixels[start..start + row.len()].copy_from_slice(row);
        }
    }
    let [width, height] = [width as u32, height as u32];
    let (kind, written) = match encoding {
        Encoding::Exact => {
            let encoder =
                PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, FilterType::Sub);
            ("png", encoder.write_image(&pixels, width, height, Rgb8))
        }
        Encoding::Lossy => (
            "jpeg",
            JpegEncoder::new_with_quality(&mut bytes, 72).write_image(&pixels, width, height, Rgb8),
        ),
    };
    written.expect("the atlas is within both formats' limits");
    data_url(kind, &bytes)
}

//! Turns glyphs into pixels, and keeps them for the next time.

use resvg::usvg::fontdb::ID;
use rustc_hash::FxHashMap;
use swash::scale::image::{Content, Image};
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::Vector;

use super::faces::{Faces, REGULAR};
use super::shape::Glyph;

/// A glyph is placed to a quarter of a pixel across, and to a whole pixel down.
const PLACES_IN_A_PIXEL: i32 = 4;

/// Emoji have colours of their own, which are tried before the plain outline.
const SOURCES: [Source; 3] = [
    Source::ColorOutline(0),
    Source::ColorBitmap(StrikeWith::BestFit),
    Source::Outline,
];

#[derive(PartialEq, Eq, Hash)]
struct Key {
    face: ID,
    glyph: u16,
    size_bits: u32,
    place_in_pixel: i32,
}

#[derive(Default)]
pub struct Rasteriser {
    context: ScaleContext,
    images: FxHashMap<Key, Option<Image>>,
}

impl Rasteriser {
    /// Calls `put` with each pixel of a glyph, for a pen on the baseline at `pen`.
    pub fn ink(
        &mut self,
        faces: &mut Faces,
        glyph: &Glyph,
        size: f32,
        pen: [f32; 2],
        [red, green, blue, _]: [u8; 4],
        put: &mut impl FnMut([i32; 2], [u8; 4]),
    ) {
        let place = ((pen[0] + glyph.offset[0]) * PLACES_IN_A_PIXEL as f32).round() as i32;
        let key = Key {
            face: glyph.face,
            glyph: glyph.id,
            size_bits: size.to_bits(),
            place_in_pixel: place.rem_euclid(PLACES_IN_A_PIXEL),
        };
        let entry = self.images.entry(key);
        let Some(image) = entry.or_insert_with_key(|key| render(&mut self.context, faces, key))
        else {
            return;
        };
        let left = place.div_euclid(PLACES_IN_A_PIXEL) + image.placement.left;
        let top = (pen[1] - glyph.offset[1]) as i32 - image.placement.top;
        let width = image.placement.width as i32;
        let pixel = |index: i32| [left + index % width, top + index / width];
        if image.content == Content::Mask {
            for (index, alpha) in (0..).zip(&image.data) {
                put(pixel(index), [red, green, blue, *alpha]);
            }
        } else {
            for (index, color) in (0..).zip(image.data.as_chunks().0) {
                put(pixel(index), *color);
            }
        }
    }
}

fn render(context: &mut ScaleContext, faces: &mut Faces, key: &Key) -> Option<Image> {
    let outlines = faces.face(key.face)?.outlines();
    // The context would keep the other axes of the last variable font, so all are given.
    let axes = outlines.variations().normalized_coords([REGULAR]);
    let mut scaler = context
        .builder(outlines)
        .size(f32::from_bits(key.size_bits))
        .hint(true)
        .normalized_coords(axes)
        .build();
    let shift = key.place_in_pixel as f32 / PLACES_IN_A_PIXEL as f32;
    Render::new(&SOURCES)
        .offset(Vector::new(shift, 0.0))
        .render(&mut scaler, key.glyph)
}

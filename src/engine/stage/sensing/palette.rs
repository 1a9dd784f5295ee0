//! The colours that some costumes have.

use rustc_hash::FxHashSet;

use super::sample::composite;
use crate::engine::stage::costume::Skin;
use crate::model::value::Rgb;

/// Past this many, as in a photograph, a colour is kept only if sensing can tell it from all before
/// it.
const MOST_EXACT: usize = 4096;

/// The colours of their pixels at full size, each once: as they are, and as they show over white.
pub fn palette<'a>(skins: impl IntoIterator<Item = &'a Skin>) -> Vec<Rgb> {
    let mut colors = Vec::new();
    let mut exact = FxHashSet::default();
    // Sensing goes by 6 bits of each level at most.
    let mut is_sensed = vec![false; 1 << 18];
    let mut add = |color: Rgb| {
        let [red, green, blue] = color.0.map(|level| usize::from(level >> 2));
        let was_sensed = std::mem::replace(&mut is_sensed[red << 12 | green << 6 | blue], true);
        if exact.len() < MOST_EXACT && exact.insert(color) || !was_sensed {
            colors.push(color);
        }
    };
    for skin in skins {
        has_color(skin, |color| {
            add(color);
            false
        });
    }
    colors
}

/// Whether one of its colours passes. It looks no further than the first that does.
pub fn has_color(skin: &Skin, mut passes: impl FnMut(Rgb) -> bool) -> bool {
    const STRETCH: usize = 32;
    let mut last = [0; 4];
    for stretch in skin.texture(skin.level_for(100.0)).pixels().chunks(STRETCH) {
        // Most of a picture is flat colour. Without an early end, this compares many pixels at a
        // time.
        let bits = u32::from_ne_bytes;
        if stretch
            .iter()
            .fold(0, |changes, pixel| changes | bits(*pixel) ^ bits(last))
            == 0
        {
            continue;
        }
        for &pixel in stretch {
            let [red, green, blue, alpha] = pixel;
            let is_new = std::mem::replace(&mut last, pixel) != pixel && alpha > 0;
            if is_new
                && (passes(Rgb([red, green, blue])) || alpha < 255 && passes(composite([pixel])))
            {
                return true;
            }
        }
    }
    false
}

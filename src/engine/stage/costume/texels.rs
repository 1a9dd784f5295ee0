//! Which of a texture's pixels (texels) a point falls on, and whether they cover it.

use super::texture::Texture;
use crate::model::value::number::floor;

/// How many texels count for a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    One,
    /// Any of the two by two from it to the right and down.
    Four,
}

/// Scratch quirk: a costume's own axes are scaled by one texel less than it has,
/// so its last column is seen only from just outside it (Silhouette.js).
#[inline]
pub fn texel(texture: &Texture, [u, v]: [f64; 2]) -> [i32; 2] {
    [
        floor(u * (texture.width() as f64 - 1.0)) as i32,
        floor(v * (texture.height() as f64 - 1.0)) as i32,
    ]
}

#[inline]
pub fn covers(texture: &Texture, point: [f64; 2], reach: Reach) -> bool {
    !point[0].is_nan() && !point[1].is_nan() && covers_texel(texture, texel(texture, point), reach)
}

#[inline]
pub fn covers_texel(texture: &Texture, [x, y]: [i32; 2], reach: Reach) -> bool {
    let inked = |x, y| texture.at(x, y)[3] > 0;
    let (right, below) = (x.saturating_add(1), y.saturating_add(1));
    inked(x, y)
        || reach == Reach::Four && (inked(right, y) || inked(x, below) || inked(right, below))
}

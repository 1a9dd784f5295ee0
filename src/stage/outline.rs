//! The turned rectangle outside which a costume covers nothing.

use super::drawable::Drawable;
use super::texture::Texture;

#[derive(Clone, Copy)]
pub struct Outline {
    middle: [f64; 2],
    half_sides: [[f64; 2]; 2],
}

impl Outline {
    /// Scratch sees a costume up to a texel beyond each side. A distorted one has no outline.
    #[inline]
    pub fn of(drawable: &Drawable, texture: &Texture) -> Option<Outline> {
        let pose = &drawable.pose;
        let half = |side: [f64; 2], texels: usize| side.map(|along| along * (0.5 + 1.0 / (texels as f64 - 1.0)));
        drawable.effects.distortion.is_none().then(|| Outline {
            middle: pose.middle(drawable.position),
            half_sides: [half(pose.across, texture.width()), half(pose.down, texture.height())],
        })
    }

    /// Whether a line along a side of either runs between the two, with room for Scratch's rounding.
    #[inline]
    pub fn is_apart_from(&self, other: &Outline) -> bool {
        let ([a, b], [c, d]) = (self.half_sides, other.half_sides);
        let cross = |first: [f64; 2], second: [f64; 2]| (first[0] * second[1] - first[1] * second[0]).abs();
        let between = [other.middle[0] - self.middle[0], other.middle[1] - self.middle[1]];
        let parts = |side: [f64; 2], others: [[f64; 2]; 3]| {
            let reach = cross(others[0], side) + cross(others[1], side) + cross(others[2], side);
            cross(between, side) > reach * 1.001 + (side[0].abs() + side[1].abs()) * 0.02
        };
        parts(a, [b, c, d]) | parts(b, [a, c, d]) | parts(c, [a, b, d]) | parts(d, [a, b, c])
    }
}

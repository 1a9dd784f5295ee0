//! Scratch's plain rule for one point: whether a costume covers it, and in what colour.
//!
//! Everything faster in [`sensing`](crate::engine::stage::sensing) must agree with this.

use crate::engine::stage::costume::cache::Held;
use crate::engine::stage::costume::texels::{Reach, covers, texel};
use crate::engine::stage::costume::texture::{Pixel, Texture};
use crate::engine::stage::effects::{Effects, Tint, channel};
use crate::engine::stage::pose::Lens;
use crate::model::value::Rgb;

/// A costume where it lies.
pub struct Sampler<'a> {
    pub texture: Held<'a, Texture>,
    pub lens: Lens,
    pub reach: Reach,
    pub effects: &'a Effects,
    pub size: [f64; 2],
}

impl Sampler<'_> {
    #[inline]
    fn locate(&self, [x, y]: [i32; 2]) -> [f64; 2] {
        let point = self.lens.apply_rounded([x.into(), y.into()]);
        let distorts = !self.effects.distortion.is_none()
            && point.iter().all(|along| (0.0..1.0).contains(along));
        if distorts {
            self.effects.distortion.apply(point, self.size)
        } else {
            point
        }
    }

    #[inline]
    pub fn covers(&self, point: [i32; 2]) -> bool {
        covers(&self.texture, self.locate(point), self.reach)
    }

    /// Its colour as others see it.
    pub fn color(&self, point: [i32; 2]) -> Pixel {
        self.tinted(point, &self.effects.tint)
    }

    /// Its colour as it senses it itself, which is without its ghost effect.
    pub fn own_color(&self, point: [i32; 2]) -> Pixel {
        self.tinted(
            point,
            &Tint {
                ghost: 0.0,
                ..self.effects.tint
            },
        )
    }

    #[inline]
    fn tinted(&self, point: [i32; 2], tint: &Tint) -> Pixel {
        let located = self.locate(point);
        if located.iter().any(|along| *along < 0.0 || *along > 1.0) {
            return [0; 4];
        }
        let [x, y] = texel(&self.texture, located);
        let pixel = self.texture.at(x, y);
        tint.apply(pixel)
    }
}

/// The colour of pixels that lie over one another, front first, on white.
pub fn composite(pixels: impl IntoIterator<Item = Pixel>) -> Rgb {
    let mut color = [0_u8; 3];
    let mut unhidden = 1.0;
    for pixel in pixels.into_iter().filter(|pixel| *pixel != [0; 4]) {
        color = [0, 1, 2].map(|at| channel(f64::from(color[at]) + f64::from(pixel[at]) * unhidden));
        unhidden *= 1.0 - f64::from(pixel[3]) / 255.0;
        if unhidden == 0.0 {
            return Rgb(color);
        }
    }
    Rgb(color.map(|level| channel(f64::from(level) + unhidden * 255.0)))
}

/// The part of a colour that counts when it is looked for on the stage: 5, 5 and 4 bits.
#[inline]
pub fn as_sought(Rgb([red, green, blue]): Rgb) -> Rgb {
    Rgb([red & 0xf8, green & 0xf8, blue & 0xf0])
}

/// The part that counts when it picks out a sprite's own pixels: 6 bits each.
#[inline]
pub fn as_own(Rgb(color): Rgb) -> Rgb {
    Rgb(color.map(|level| level & 0xfc))
}

#[inline]
pub fn is_own([red, green, blue, alpha]: Pixel, wanted: Rgb) -> bool {
    alpha > 0 && as_own(Rgb([red, green, blue])) == as_own(wanted)
}

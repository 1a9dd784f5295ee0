//! The stage's part in a run's digest. Every field is named, so that a new one cannot be left out
//! unawares.

use super::effects::{Distortion, Tint};
use super::{Appearance, Bubble, Drawable, DrawableId, Effects, Layer, Stage};
use crate::model::digest::Digester;

impl Stage {
    /// Adds all but the drawables. `place_of` numbers those in a way that their slots have no
    /// bearing on.
    pub fn digest(&self, digester: &mut Digester, place_of: impl Fn(DrawableId) -> Option<usize>) {
        let Stage {
            layers,
            levels,
            pen,
            // The caller adds those that are in use.
            drawables: _,
            unused: _,
            // They never change.
            skins: _,
            // These only find sooner what the drawables say.
            boxes: _,
            outgrown: _,
            has_pixelated: _,
            // These are counters.
            changes: _,
            history: _,
            work: _,
        } = self;
        digester.count(layers.back_to_front().len());
        for layer in layers.back_to_front() {
            let (Layer::Sprite(id) | Layer::Bubble(id)) = *layer;
            digester.flag(matches!(layer, Layer::Bubble(_)));
            digester.place(place_of(id));
        }
        for level in levels {
            digester.byte(level.0);
        }
        // Even a clear layer widens the area that `touching color` tries.
        digester.flag(pen.is_some());
        if let Some(pen) = pen {
            pen.digest(digester);
        }
    }
}

impl Drawable {
    pub fn digest(&self, digester: &mut Digester) {
        let Drawable {
            appearance:
                Appearance {
                    skin,
                    direction,
                    size,
                    mirrored,
                },
            position,
            visible,
            effects: Effects { distortion, tint },
            hull,
            bubble,
            held,
            pose,
            // These follow from the appearance and the effects.
            original: _,
            level: _,
            is_svg: _,
            reach: _,
            is_distorted: _,
            // It is a serial.
            look: _,
        } = self;
        digester.whole(skin.0);
        digester.numbers([*direction, *size]);
        // The renderer keeps whichever of 0 and -0 it was last told, and they are one place.
        digester.numbers(position.map(|along| along + 0.0));
        for flag in [mirrored, visible, held] {
            digester.flag(*flag);
        }

        let Distortion {
            fisheye,
            whirl,
            pixelate,
            mosaic,
        } = *distortion;
        let Tint {
            color,
            brightness,
            ghost,
        } = *tint;
        digester.numbers([fisheye, whirl, pixelate, mosaic, color, brightness, ghost]);

        // A hull depends on the level at which it was traced, so its corners count too.
        if let Some((hull, _extent)) = hull {
            for corner in hull.corners(pose) {
                digester.flag(true);
                digester.numbers(corner.map(|along| along + 0.0));
            }
        }
        digester.flag(false);

        let Bubble {
            kind,
            text,
            on_left,
            shown: _,
        } = bubble;
        digester.flag(*on_left);
        if digester.flag(!text.units().is_empty()) {
            digester.byte(*kind as u8);
            digester.value(text);
        }
    }
}

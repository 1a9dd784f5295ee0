//! What lies at one point of the stage, by the plain rule.

use super::sample::Sampler;
use crate::engine::stage::{Drawable, DrawableId, Layer, Stage};
use crate::model::value::Rgb;

impl Stage {
    pub(super) fn sampler(&self, id: DrawableId) -> Sampler<'_> {
        let drawable = self.drawable(id);
        let size = self.skin(drawable.appearance.skin).frame().size;
        Sampler {
            texture: self.texture(drawable),
            lens: drawable.pose.lens(drawable.position),
            reach: drawable.reach,
            effects: &drawable.effects,
            size,
        }
    }

    /// The colour that `touching color` would find at a point.
    pub fn color_at(&self, point: [i32; 2]) -> Rgb {
        let sprites = self.layers().iter().rev().filter_map(|layer| {
            if let Layer::Sprite(id) = layer {
                Some(*id)
            } else {
                None
            }
        });
        let ids: Vec<_> = sprites
            .filter(|id| self.drawable(*id).visible)
            .chain([DrawableId::BACKDROP])
            .collect();
        self.pile(ids.into_iter()).color(point)
    }

    /// Whether a drawable, shown or not, covers a point.
    pub fn touches_point(&mut self, id: DrawableId, point: [i32; 2]) -> bool {
        self.rasterise_to_sample(id, &[id]);
        self.sampler(id).covers(point)
    }

    /// The sprite that a click at a point reaches. A bubble keeps it from those behind.
    pub fn pick(&mut self, point: [i32; 2]) -> Option<DrawableId> {
        let reachable = |drawable: &Drawable| {
            drawable.visible
                && drawable.effects.tint.ghost < 100.0
                && drawable.bounds().contains(point.map(f64::from))
        };
        self.rasterise_visible(|_, drawable| reachable(drawable));
        let front = self.layers().iter().rev().find(|layer| match layer {
            Layer::Sprite(id) => reachable(self.drawable(*id)) && self.sampler(*id).covers(point),
            Layer::Bubble(id) => self.bubble_covers(*id, point),
        });
        if let Some(Layer::Sprite(id)) = front {
            Some(*id)
        } else {
            None
        }
    }
}

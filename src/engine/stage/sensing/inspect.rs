//! Sensing point by point, by Scratch's plain rule: for showing why an answer is what it is.

use rustc_hash::FxHashSet;

use super::boxes::Among;
use super::sample::{as_sought, is_own};
use crate::engine::stage::drawable::DrawableId;
use crate::engine::stage::geometry::Cells;
use crate::engine::stage::{Layer, Senses, Stage};
use crate::model::value::Rgb;

pub type Point = [i32; 2];

impl Stage {
    /// The points at which [`Stage::touches_sprite`] holds.
    pub fn contact_with_sprite(&mut self, id: DrawableId, other: DrawableId) -> Vec<Point> {
        let mut senses = Senses::default();
        let Some(area) = self.area_of_sprite(&mut senses, id, Among::Family(other)) else {
            return Vec::new();
        };
        let mut covered = FxHashSet::default();
        for other in senses.near.ids() {
            let other = self.sampler(*other);
            covered.extend(area.points().filter(|point| other.covers(*point)));
        }
        let own = self.sampler(id);
        area.points()
            .filter(|point| covered.contains(point) && own.covers(*point))
            .collect()
    }

    /// The points at which [`Stage::touches_color`] holds.
    pub fn contact_with_color(
        &mut self,
        id: DrawableId,
        sought: Rgb,
        own: Option<Rgb>,
    ) -> Vec<Point> {
        let mut senses = Senses::default();
        let Some(area) = self.area_of_color(&mut senses, id, sought) else {
            return Vec::new();
        };
        let mut near = senses.near.ids().to_vec();
        self.layers.sort(&mut near, |id| *id, self.drawables.len());
        let asker = self.sampler(id);
        let layers = self.pile(near.into_iter());
        let is_mine = |point| {
            own.map_or(asker.covers(point), |own| {
                is_own(asker.own_color(point), own)
            })
        };
        area.points()
            .filter(|point| is_mine(*point) && layers.color(*point).passes_for(sought))
            .collect()
    }

    /// The points of the stage that a drawable covers, shown or not. With a colour, only its pixels
    /// of that colour.
    pub fn points_of(&self, id: DrawableId, own: Option<Rgb>) -> Vec<Point> {
        let sampler = self.sampler(id);
        let is_mine = |point: &Point| {
            own.map_or(sampler.covers(*point), |own| {
                is_own(sampler.own_color(*point), own)
            })
        };
        self.drawable(id)
            .cells()
            .intersection(Cells::STAGE)
            .points()
            .filter(is_mine)
            .collect()
    }

    /// The colours that a drawable has, each once.
    pub fn colors_of(&self, id: DrawableId) -> Vec<Rgb> {
        let sampler = self.sampler(id);
        let mut seen = FxHashSet::default();
        let pixels = self
            .points_of(id, None)
            .into_iter()
            .map(|point| sampler.own_color(point));
        let shown = pixels
            .filter(|pixel| pixel[3] > 0)
            .map(|[red, green, blue, _]| Rgb([red, green, blue]));
        shown.filter(|color| seen.insert(*color)).collect()
    }

    /// Each point of the stage with the colour that a drawable would find there.
    pub fn colors_around(&self, id: DrawableId) -> Vec<(Point, Rgb)> {
        let sprites = self.layers().iter().rev().filter_map(|layer| match *layer {
            Layer::Sprite(other) if other != id && self.drawable(other).visible => Some(other),
            _ => None,
        });
        let pile = self.pile(sprites.chain([DrawableId::BACKDROP]));
        Cells::STAGE
            .points()
            .map(|point| (point, pile.color_within_boxes(point)))
            .collect()
    }
}

impl Rgb {
    /// Whether `touching color` takes it for that colour.
    pub fn passes_for(self, sought: Rgb) -> bool {
        as_sought(self) == as_sought(sought)
    }

    /// Whether `color is touching` takes it for that colour of the sprite's own.
    pub fn passes_for_own(self, own: Rgb) -> bool {
        is_own([self.0[0], self.0[1], self.0[2], 255], own)
    }
}

/// The nearest two points of two shapes, and how far apart they are.
pub fn gap(from: &[Point], to: &[Point]) -> Option<(f64, [Point; 2])> {
    let from = rim(from);
    let to = rim(to);
    let pairs = from.iter().flat_map(|a| {
        to.iter()
            .map(move |b| ((a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2), [*a, *b]))
    });
    pairs
        .min_by_key(|(squared, _)| *squared)
        .map(|(squared, pair)| (f64::from(squared).sqrt(), pair))
}

/// A shape's points that have a neighbour outside it, thinned to a number that can be paired off.
fn rim(points: &[Point]) -> Vec<Point> {
    const MOST: usize = 8000;
    let inside: FxHashSet<Point> = points.iter().copied().collect();
    let is_outer = |[x, y]: &Point| {
        [[x - 1, *y], [x + 1, *y], [*x, y - 1], [*x, y + 1]]
            .iter()
            .any(|next| !inside.contains(next))
    };
    let rim: Vec<Point> = points.iter().copied().filter(is_outer).collect();
    rim.iter().copied().step_by(rim.len() / MOST + 1).collect()
}

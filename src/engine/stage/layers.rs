//! The order in which sprites, clones and bubbles lie in front of the backdrop and the pen.

use super::drawable::DrawableId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Sprite(DrawableId),
    /// A bubble counts in `go forward () layers`.
    Bubble(DrawableId),
}

#[derive(Clone, Debug, Default)]
pub struct Layers {
    back_to_front: Vec<Layer>,
    /// Each drawable's place in that list. Emptied by any change, and rebuilt when next needed.
    ranks: Vec<u32>,
}

impl PartialEq for Layers {
    fn eq(&self, other: &Layers) -> bool {
        self.back_to_front == other.back_to_front
    }
}

impl Layers {
    pub fn back_to_front(&self) -> &[Layer] {
        &self.back_to_front
    }

    fn place(&self, layer: Layer) -> usize {
        self.back_to_front
            .iter()
            .rposition(|other| *other == layer)
            .unwrap_or(0)
    }

    pub fn push(&mut self, layer: Layer) {
        self.insert(self.back_to_front.len(), layer);
    }

    pub fn insert_behind(&mut self, other: DrawableId, id: DrawableId) {
        self.insert(self.place(Layer::Sprite(other)), Layer::Sprite(id));
    }

    fn insert(&mut self, place: usize, layer: Layer) {
        self.back_to_front.insert(place, layer);
        self.ranks.clear();
    }

    pub fn remove(&mut self, layer: Layer) {
        self.back_to_front.retain(|other| *other != layer);
        self.ranks.clear();
    }

    /// Moves a sprite forwards by a number of layers, which may be negative, fractional or
    /// infinite.
    pub fn shift(&mut self, id: DrawableId, layers: f64) {
        let from = self.place(Layer::Sprite(id));
        let to = ((from as f64 + layers) as usize).min(self.back_to_front.len() - 1);
        if from != to {
            let layer = self.back_to_front.remove(from);
            self.insert(to, layer);
        }
    }

    /// Sorts drawables, of which there are `count` in all, from front to back.
    pub fn sort<T>(&mut self, items: &mut [T], id_of: impl Fn(&T) -> DrawableId, count: usize) {
        if items.len() < 2 {
            return;
        }
        if self.ranks.is_empty() {
            self.ranks.resize(count, 0);
            for (layer, rank) in self.back_to_front.iter().zip(1..) {
                if let Layer::Sprite(id) = layer {
                    self.ranks[id.index()] = rank;
                }
            }
        }
        items.sort_unstable_by_key(|item| std::cmp::Reverse(self.ranks[id_of(item).index()]));
    }
}

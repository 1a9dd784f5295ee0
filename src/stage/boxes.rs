//! Each drawable's box, and an index that finds those which meet a rectangle, 64 at a time.
//!
//! A box is worked out only when something senses, so a move costs no more than a mark.

use wide::i16x8;

use super::drawable::DrawableId;
use super::geometry::Cells;

/// The index tells sides apart to within a strip of eight steps.
const STRIPS: usize = 64;

#[derive(Clone, Default)]
pub struct Boxes {
    groups: Vec<Group>,
    boxes: Vec<Cells>,
    /// Whether any box is.
    is_stale: bool,
}

/// A bit for each of 64 drawables.
#[derive(Clone)]
struct Group {
    /// For each side and strip, the boxes whose side lies in that strip or an earlier one.
    reaching: [[u64; STRIPS]; 4],
    /// For each sprite, itself and its clones.
    families: Vec<u64>,
    visible: u64,
    stale: u64,
}

#[inline(always)]
fn strips(sides: i16x8) -> i16x8 {
    sides.max(i16x8::splat(-256)).min(i16x8::splat(255)) + i16x8::splat(256) >> 3
}

/// The numbers of the bits that are set.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Boxes {
    /// Takes in a sprite, or a clone of one, perhaps in the place of a deleted clone.
    pub fn add(&mut self, id: DrawableId, sprite: DrawableId, visible: bool) {
        if id.index() >= self.boxes.len() {
            self.boxes.resize(id.index() + 1, Cells::NONE);
            self.groups.resize_with(id.index() / 64 + 1, || {
                let reaching = [std::array::from_fn(|strip| if strip == STRIPS - 1 { u64::MAX } else { 0 }); 4];
                Group { reaching, families: Vec::new(), visible: 0, stale: 0 }
            });
        }
        let (families, bit) = (&mut self.groups[id.index() / 64].families, 1 << (id.index() % 64));
        families.resize(families.len().max(sprite.index() + 1), 0);
        families.iter_mut().for_each(|family| *family &= !bit);
        families[sprite.index()] |= bit;
        self.set_visible(id, visible);
    }

    pub fn set_visible(&mut self, id: DrawableId, visible: bool) {
        let (group, bit) = (&mut self.groups[id.index() / 64], id.index() % 64);
        group.visible = group.visible & !(1 << bit) | u64::from(visible) << bit;
    }

    #[inline(always)]
    pub fn mark_stale(&mut self, id: DrawableId) {
        self.groups[id.index() / 64].stale |= 1 << (id.index() % 64);
        self.is_stale = true;
    }

    /// Has to come before [`Boxes::of`] and [`Boxes::meeting`].
    #[inline(always)]
    pub fn refresh(&mut self, box_of: impl Fn(DrawableId) -> Cells) {
        if self.is_stale {
            self.refresh_stale(box_of);
        }
    }

    #[inline(never)]
    fn refresh_stale(&mut self, box_of: impl Fn(DrawableId) -> Cells) {
        self.is_stale = false;
        for (first, group) in (0..).step_by(64).zip(&mut self.groups) {
            for bit in ones(std::mem::take(&mut group.stale)) {
                let new = box_of(DrawableId::at(first + bit));
                group.shift(1 << bit, std::mem::replace(&mut self.boxes[first + bit], new), new);
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, id: DrawableId) -> Cells {
        self.boxes[id.index()]
    }

    /// Calls `found` with each visible drawable whose box meets `cells`, and with where they meet.
    /// With a `sprite`, it looks only at that and its clones.
    #[inline(always)]
    pub fn meeting(&self, cells: Cells, sprite: Option<DrawableId>, mut found: impl FnMut(DrawableId, Cells)) {
        let limits = strips(cells.limits()).to_array();
        for (number, group) in self.groups.iter().enumerate() {
            let family = sprite.map_or(u64::MAX, |sprite| group.families.get(sprite.index()).copied().unwrap_or(0));
            let reaching = |side: usize| group.reaching[side][limits[side] as usize % STRIPS];
            for bit in ones(group.visible & family & reaching(0) & reaching(1) & reaching(2) & reaching(3)) {
                let id = DrawableId::at(number * 64 + bit);
                let common = cells.intersection(self.of(id));
                if !common.is_empty() {
                    found(id, common);
                }
            }
        }
    }
}

impl Group {
    #[inline(always)]
    fn shift(&mut self, bit: u64, from: Cells, to: Cells) {
        let (from, to) = (strips(from.sides()), strips(to.sides()));
        let (low, high) = (from.min(to), from.max(to));
        // Whether a side has crossed into the next strip cannot be guessed, so that takes no branch.
        let (first, has_crossed) = (low.to_array(), high.simd_gt(low).to_array());
        for (side, reaching) in self.reaching.iter_mut().enumerate() {
            reaching[first[side] as usize % STRIPS] ^= bit & i64::from(has_crossed[side]) as u64;
        }
        if high.simd_gt(low + i16x8::splat(1)).any() {
            for ((reaching, low), high) in self.reaching.iter_mut().zip(first).zip(high.to_array()) {
                reaching.iter_mut().take(high as usize).skip(low as usize + 1).for_each(|boxes| *boxes ^= bit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cells() -> impl Strategy<Value = Cells> {
        (-400..400, -300..300, 0..200, 0..200).prop_map(|(left, bottom, width, height)| Cells::between([left, bottom], [left + width, bottom + height]))
    }

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_index_finds_what_a_look_at_every_box_finds(
            changes in proptest::collection::vec((0..130_usize, cells(), any::<bool>(), cells()), 60),
        ) {
            let (mut boxes, mut plain) = (Boxes::default(), [Cells::NONE; 130]);
            for (index, cells, visible, asked) in changes {
                boxes.add(DrawableId::at(index), DrawableId::BACKDROP, visible);
                boxes.mark_stale(DrawableId::at(index));
                boxes.refresh(|_| cells);
                plain[index] = if visible { cells } else { Cells::NONE };
                let mut found = Vec::new();
                boxes.meeting(asked, None, |id, _| found.push(id.index()));
                let expected: Vec<_> = (0..130).filter(|at| !plain[*at].intersection(asked).is_empty()).collect();
                prop_assert_eq!(found, expected);
            }
        }
    }
}

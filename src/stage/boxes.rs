//! The boxes of all visible drawables, laid out to test eight at a time.

use wide::i16x8;

use super::drawable::DrawableId;
use super::geometry::Cells;

const LANES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Boxes(Vec<[[i16; LANES]; 4]>);

/// With the right and top negated, every side is tested the same way.
fn sides(cells: Cells) -> [i16; 4] {
    [cells.left, cells.bottom, -cells.right, -cells.top].map(|side| side as i16)
}

impl Boxes {
    #[inline(never)]
    pub fn clear(&mut self, id: DrawableId) {
        self.set(id, Cells::NONE);
    }

    #[inline]
    pub fn set(&mut self, id: DrawableId, cells: Cells) {
        let (group, lane) = (id.index() / LANES, id.index() % LANES);
        if group >= self.0.len() {
            self.0.resize(group + 1, sides(Cells::NONE).map(|side| [side; LANES]));
        }
        for (lanes, side) in self.0[group].iter_mut().zip(sides(cells)) {
            lanes[lane] = side;
        }
    }

    /// Calls `found` with each box that meets `cells`.
    #[inline(always)]
    pub fn meeting(&self, cells: Cells, mut found: impl FnMut(DrawableId, Cells)) {
        let limits = [cells.right, cells.top, -cells.left, -cells.bottom].map(|limit| i16x8::splat(limit as i16));
        // 64 boxes with no branch, since where one meets cannot be guessed.
        for (word, groups) in self.0.chunks(64 / LANES).enumerate() {
            let mut meeting = groups.iter().rev().fold(0_u64, |later, boxes| {
                let apart = |side: usize| i16x8::from_array(boxes[side]).simd_gt(limits[side]);
                later << LANES | u64::from(!(apart(0) | apart(1) | apart(2) | apart(3)).to_bitmask() & 0xff)
            });
            while meeting != 0 {
                let at = meeting.trailing_zeros() as usize;
                let [left, bottom, right, top] = groups[at / LANES].each_ref().map(|side| i32::from(side[at % LANES]));
                found(DrawableId::at(word * 64 + at), Cells { left, bottom, right: -right, top: -top });
                meeting &= meeting - 1;
            }
        }
    }
}

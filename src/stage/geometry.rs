//! Rectangles on the stage.

use crate::project::{STAGE_HEIGHT, STAGE_WIDTH};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub right: f64,
    pub bottom: f64,
    pub top: f64,
}

impl Bounds {
    pub const STAGE: Bounds = Bounds {
        left: -STAGE_WIDTH / 2.0,
        right: STAGE_WIDTH / 2.0,
        bottom: -STAGE_HEIGHT / 2.0,
        top: STAGE_HEIGHT / 2.0,
    };
    const NOTHING: Bounds =
        Bounds { left: f64::INFINITY, right: f64::NEG_INFINITY, bottom: f64::INFINITY, top: f64::NEG_INFINITY };

    pub fn around([x, y]: [f64; 2], [across, up]: [f64; 2]) -> Bounds {
        Bounds { left: x - across, right: x + across, bottom: y - up, top: y + up }
    }

    pub fn of_points(points: impl IntoIterator<Item = [f64; 2]>) -> Bounds {
        points.into_iter().fold(Bounds::NOTHING, |bounds, [x, y]| Bounds {
            left: bounds.left.min(x),
            right: bounds.right.max(x),
            bottom: bounds.bottom.min(y),
            top: bounds.top.max(y),
        })
    }

    pub fn contains(self, [x, y]: [f64; 2]) -> bool {
        (self.left..=self.right).contains(&x) && (self.bottom..=self.top).contains(&y)
    }

    /// The whole points of the smallest rectangle with whole corners that holds this one.
    #[inline]
    pub fn cells(self) -> Cells {
        if !(self.left <= self.right && self.bottom <= self.top) {
            return Cells::NONE;
        }
        // Added to 1.5 * 2^52, a number is rounded and lands in the sum's low bits, with no conversion to guard.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        let down = |side: f64| {
            let side = side.clamp(-Cells::FAR, Cells::FAR);
            let shifted = side + SHIFT;
            shifted.to_bits() as i32 - i32::from(shifted - SHIFT > side)
        };
        Cells { left: down(self.left), right: -down(-self.right), bottom: down(self.bottom), top: -down(-self.top) }
    }
}

/// A rectangle of whole points, its sides included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells {
    pub left: i32,
    pub right: i32,
    pub bottom: i32,
    pub top: i32,
}

impl Cells {
    /// Sides are held within this, so that they fit in 16 bits.
    const FAR: f64 = 30_000.0;
    pub const NONE: Cells = Cells { left: 30_000, right: -30_000, bottom: 30_000, top: -30_000 };
    pub const STAGE: Cells = Cells { left: -240, right: 240, bottom: -180, top: 180 };

    pub fn is_empty(self) -> bool {
        self.left > self.right || self.bottom > self.top
    }

    pub fn contains(self, [x, y]: [i32; 2]) -> bool {
        (self.left..=self.right).contains(&x) && (self.bottom..=self.top).contains(&y)
    }

    /// Row by row from the bottom.
    pub fn points(self) -> impl Iterator<Item = [i32; 2]> {
        (self.bottom..=self.top).flat_map(move |y| (self.left..=self.right).map(move |x| [x, y]))
    }

    pub fn columns(self) -> usize {
        (self.right - self.left + 1).max(0) as usize
    }

    pub fn rows(self) -> usize {
        (self.top - self.bottom + 1).max(0) as usize
    }

    pub fn intersection(self, other: Cells) -> Cells {
        Cells {
            left: self.left.max(other.left),
            right: self.right.min(other.right),
            bottom: self.bottom.max(other.bottom),
            top: self.top.min(other.top),
        }
    }

    pub fn union(self, other: Cells) -> Cells {
        Cells {
            left: self.left.min(other.left),
            right: self.right.max(other.right),
            bottom: self.bottom.min(other.bottom),
            top: self.top.max(other.top),
        }
    }

    pub fn shifted(self, [x, y]: [i32; 2]) -> Cells {
        Cells { left: self.left + x, right: self.right + x, bottom: self.bottom + y, top: self.top + y }
    }
}

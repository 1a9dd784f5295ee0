//! Text that needs no allocation, and is worked on all at once.

use std::cmp::Ordering;

use super::number;

/// Up to eight units from 1 to 255, a byte each from the lowest and then zeros; or any other single
/// unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct ShortText(u64);

/// A 1 in each byte.
const EACH: u64 = u64::MAX / 255;
/// Above such another unit, which stands above a zero byte.
const OTHER_UNIT: u64 = 0x80 << 24;

impl ShortText {
    pub(super) const EMPTY: ShortText = ShortText(0);
    const MOST: usize = 8;

    #[inline]
    pub(super) fn of_unit(unit: u16) -> ShortText {
        ShortText(if let 1..=255 = unit {
            unit.into()
        } else {
            OTHER_UNIT | u64::from(unit) << 8
        })
    }

    #[inline]
    pub(super) fn of_parts(first: &[u16], second: &[u16]) -> Option<ShortText> {
        match (first, second) {
            ([unit], []) | ([], [unit]) => Some(ShortText::of_unit(*unit)),
            _ if first.len() + second.len() > Self::MOST => None,
            _ => {
                let add = |word: u64, unit: &u16| {
                    matches!(unit, 1..=255).then(|| word << 8 | u64::from(*unit))
                };
                second
                    .iter()
                    .rev()
                    .try_fold(0, add)
                    .and_then(|word| first.iter().rev().try_fold(word, add))
                    .map(ShortText)
            }
        }
    }

    fn other_unit(self) -> Option<u16> {
        (self.0 & (OTHER_UNIT | 0xff) == OTHER_UNIT).then_some((self.0 >> 8) as u16)
    }

    fn bytes(self) -> usize {
        Self::MOST - self.0.leading_zeros() as usize / 8
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.other_unit().map_or(self.bytes(), |_| 1)
    }

    /// With zeros after them.
    #[inline]
    pub(super) fn units(self) -> [u16; Self::MOST] {
        self.other_unit()
            .map_or(self.0.to_le_bytes().map(u16::from), |unit| {
                [unit, 0, 0, 0, 0, 0, 0, 0]
            })
    }

    #[inline]
    pub(super) fn letter(self, index: usize) -> ShortText {
        match self.other_unit() {
            Some(_) if index == 0 => self,
            None if index < Self::MOST => ShortText(self.0 >> (8 * index) & 0xff),
            _ => ShortText::EMPTY,
        }
    }

    #[inline]
    pub(super) fn only_unit(self) -> Option<u16> {
        if let 1..=255 = self.0 {
            Some(self.0 as u16)
        } else {
            self.other_unit()
        }
    }

    #[inline]
    pub(super) fn join(self, other: ShortText) -> Option<ShortText> {
        let fits = self.bytes() + other.bytes() <= Self::MOST
            && self.other_unit().or(other.other_unit()).is_none();
        fits.then(|| ShortText(self.0 | other.0.unbounded_shl(8 * self.bytes() as u32)))
    }

    /// The bytes of both in lower case, if they are ASCII.
    fn lowered_with(self, other: ShortText) -> Option<[u64; 2]> {
        let lowered = |word: u64| {
            let capitals =
                (word + (0x80 - 0x41) * EACH) & !(word + (0x80 - 0x5b) * EACH) & (0x80 * EACH);
            word | capitals >> 2
        };
        ((self.0 | other.0) & (0x80 * EACH) == 0).then(|| [lowered(self.0), lowered(other.0)])
    }

    /// The order of two ASCII texts of which one is plainly no number.
    #[inline]
    pub(super) fn compare_as_words(self, other: ShortText) -> Option<Ordering> {
        // In a comparison, blank text is no number either.
        let is_no_number =
            |word: u64| !number::may_start(word as u8 as u16) | (word == u64::from(b' '));
        let [a, b] = self
            .lowered_with(other)
            .filter(|_| is_no_number(other.0) || is_no_number(self.0))?;
        Some(a.swap_bytes().cmp(&b.swap_bytes()))
    }

    /// In any case. None unless both are ASCII.
    #[inline]
    pub(super) fn contains(self, part: ShortText) -> Option<bool> {
        let ([whole, part], mask) = (
            self.lowered_with(part)?,
            !u64::MAX.unbounded_shl(8 * part.bytes() as u32),
        );
        if let 1..=255 = part {
            let differences = whole ^ (part * EACH);
            return Some(differences.wrapping_sub(EACH) & !differences & (0x80 * EACH) != 0);
        }
        Some((0..Self::MOST).fold(false, |found, at| {
            found | (whole >> (8 * at) & mask == part)
        }))
    }
}

//! Values as text: UTF-16 units, kept inside the value while they are few.

use std::cmp::Ordering;
use std::ops::Deref;
use std::sync::Arc;

use super::{Value, number};

const SHORT: usize = 4;
/// The longest spelling of a number, as in `-0.0000012345678901234567`.
const SPELLING: usize = 25;

/// Text that needs no allocation: up to four units that are not zero, and then zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(8))]
pub struct ShortText([u16; SHORT]);

impl ShortText {
    pub(super) const EMPTY: ShortText = ShortText([0; SHORT]);

    /// Made as one word, since reading a word that was written in parts stalls the processor.
    #[inline(always)]
    fn of_word(word: u64) -> ShortText {
        ShortText(std::array::from_fn(|at| (word >> (16 * at)) as u16))
    }

    #[inline(always)]
    fn word(self) -> u64 {
        self.0.iter().rev().fold(0, |word, unit| word << 16 | u64::from(*unit))
    }

    #[inline(always)]
    fn units(&self) -> &[u16] {
        &self.0[..SHORT - self.word().leading_zeros() as usize / 16]
    }

    /// The order of two ASCII texts of which one is plainly no number, all four units at once.
    #[inline(always)]
    pub(super) fn compare_as_words(self, other: ShortText) -> Option<Ordering> {
        const EACH: u64 = 0x0001_0001_0001_0001;
        // A number starts with no letter but the `I` of a longer word, and a lone space is blank.
        let is_no_number = |word: u64| word & 0x40 != 0 || word == 0x20;
        let key = |word: u64| {
            let capitals = (word + (0x80 - 0x41) * EACH) & !(word + (0x80 - 0x5b) * EACH) & (0x80 * EACH);
            (word | capitals >> 2).swap_bytes()
        };
        let (a, b) = (self.word(), other.word());
        ((a | b) & (0xff80 * EACH) == 0 && (is_no_number(a) | is_no_number(b))).then(|| key(a).cmp(&key(b)))
    }
}

/// One end of a text.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum End {
    Front,
    Back,
}

/// A value's text, borrowed where possible.
pub enum Units<'a> {
    Borrowed(&'a [u16]),
    Spelt([u16; SPELLING], usize),
}

impl Units<'_> {
    fn of_ascii(text: &str) -> Self {
        let mut units = [0; SPELLING];
        for (unit, byte) in units.iter_mut().zip(text.bytes()) {
            *unit = byte.into();
        }
        Units::Spelt(units, text.len())
    }
}

impl Deref for Units<'_> {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        match self {
            Units::Borrowed(units) => units,
            Units::Spelt(units, len) => &units[..*len],
        }
    }
}

impl Value {
    #[inline]
    pub fn from_units(units: &[u16]) -> Value {
        Value::joined(units, &[])
    }

    #[inline]
    pub fn joined(first: &[u16], second: &[u16]) -> Value {
        let len = first.len() + second.len();
        let units = || first.iter().chain(second);
        if len <= SHORT && units().all(|unit| *unit != 0) {
            return Value::Short(ShortText::of_word(units().rev().fold(0, |word, unit| word << 16 | u64::from(*unit))));
        }
        // Text that has just been joined is likely to grow again.
        let mut long = Vec::with_capacity(len.max(12));
        long.extend_from_slice(first);
        long.extend_from_slice(second);
        Value::Long(Arc::new(long))
    }

    #[inline(always)]
    pub fn units(&self) -> Units<'_> {
        match self {
            Value::Short(short) => Units::Borrowed(short.units()),
            Value::Long(units) => Units::Borrowed(units),
            _ => self.spelt(),
        }
    }

    #[inline(never)]
    fn spelt(&self) -> Units<'static> {
        match self {
            Value::Bool(flag) => Units::of_ascii(if *flag { "true" } else { "false" }),
            _ => number::spell(self.to_number_or_nan(), Units::of_ascii),
        }
    }

    /// The units of a long text that no other value shares.
    #[inline(always)]
    pub fn own_units(&mut self) -> Option<&mut Vec<u16>> {
        match self {
            // SAFETY: no `Weak` of a text is ever made, so with a count of one this `&mut` is the only way to it, and the
            // fence orders this after another thread's last use. `Arc::get_mut` would take a lock, at thrice the cost.
            Value::Long(units) if Arc::strong_count(units) == 1 => unsafe {
                std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
                Some(&mut *Arc::as_ptr(units).cast_mut())
            },
            _ => None,
        }
    }

    /// Becomes a copy of a value. A text that is emptied keeps a little memory, since it is about to be built again.
    #[inline(always)]
    pub fn assign(&mut self, value: &Value) {
        match self.own_units() {
            Some(units) if units.capacity() <= 64 && matches!(value, Value::Short(ShortText::EMPTY)) => units.clear(),
            _ => *self = value.clone(),
        }
    }

    /// The order of two texts, where one starts as no number does and their first letters decide it.
    #[inline(always)]
    pub(super) fn compare_first_letters(&self, other: &Value) -> Option<Ordering> {
        let first = |value: &Value| match value {
            Value::Short(short) => Some(short.0[0]),
            Value::Long(units) => units.first().copied(),
            _ => None,
        };
        let (a, b) = (first(self)?, first(other)?);
        let is_no_number = |unit: u16| unit >= 0x40 && unit != u16::from(b'I');
        let is_decided = a | b < 0x80 && (is_no_number(a) || is_no_number(b));
        Some(lower_ascii(&a).cmp(&lower_ascii(&b))).filter(|order| is_decided && order.is_ne())
    }

    /// The `letter () of ()` block, which drops a position's fraction.
    #[inline(always)]
    pub fn letter(&self, position: i64) -> Value {
        let index = position.wrapping_sub(1) as usize;
        let unit = if let Value::Long(units) = self { units.get(index).copied() } else { self.unit_at(index) };
        match unit {
            Some(0) => Value::Long(zero_unit()),
            _ => Value::Short(ShortText::of_word(unit.unwrap_or(0).into())),
        }
    }

    #[inline(never)]
    fn unit_at(&self, index: usize) -> Option<u16> {
        self.units().get(index).copied()
    }

    /// Joins a text of one letter to this one where that takes neither new memory nor much time, and says whether it did.
    #[inline(always)]
    pub fn add_letter(&mut self, letter: &Value, end: End) -> bool {
        let (Some(units), Value::Short(letter)) = (self.own_units(), letter) else { return false };
        let most = if end == End::Back { crate::limits::TEXT_UNITS } else { 64 };
        let (letter @ 1..=0xffff, true) = (letter.word(), units.len() < units.capacity().min(most)) else {
            return false;
        };
        units.push(letter as u16);
        if end == End::Front {
            let last = units.len() - 1;
            units.copy_within(..last, 1);
            units[0] = letter as u16;
        }
        true
    }

    /// The `() contains ()?` block.
    #[inline(always)]
    pub fn contains(&self, part: &Value) -> bool {
        if let (Value::Long(whole), Value::Short(part)) = (self, part)
            && let letter @ 1..0x80 = part.word()
            && let Some(found) = has_letter(whole, letter as u16)
        {
            return found;
        }
        self.contains_any(part)
    }

    #[inline(never)]
    fn contains_any(&self, part: &Value) -> bool {
        let (whole, part) = (self.units(), part.units());
        if let [letter @ ..0x80] = part[..]
            && let Some(found) = has_letter(&whole, letter)
        {
            return found;
        } else if is_ascii(&whole) && is_ascii(&part) {
            let matches = |window: &[u16]| window.iter().map(lower_ascii).eq(part.iter().map(lower_ascii));
            return part.is_empty() || whole.windows(part.len()).any(matches);
        }
        let (whole, part) = (lowercase(&whole), lowercase(&part));
        part.is_empty() || whole.windows(part.len()).any(|window| window == part)
    }
}

/// Whether a text has an ASCII letter in either case. None where that takes Unicode's rules.
#[inline(always)]
fn has_letter(units: &[u16], letter: u16) -> Option<bool> {
    let case = u16::from((letter | 0x20).wrapping_sub(0x61) < 26) << 5;
    let is_it = |unit: &u16| unit | case == letter | case;
    // In a short text, a wrong guess at where the letter is costs more than the rest of the search.
    let found =
        if units.len() < 8 { units.iter().filter(|unit| is_it(unit)).count() > 0 } else { units.iter().any(is_it) };
    // Beyond ASCII, only the Kelvin sign and a dotted capital I lower to one of its letters.
    (!matches!((letter | case) as u8, b'k' | b'i') || found || is_ascii(units)).then_some(found)
}

/// The one letter that a [`ShortText`] cannot hold.
#[cold]
fn zero_unit() -> Arc<Vec<u16>> {
    Arc::new(vec![0])
}

pub(super) fn equals(units: &[u16], ascii: &str) -> bool {
    units.iter().copied().eq(ascii.bytes().map(u16::from))
}

pub(super) fn spells(units: &[u16], lowercase_ascii: &str) -> bool {
    units.iter().map(lower_ascii).eq(lowercase_ascii.bytes().map(u16::from))
}

pub(super) fn compare_any_case(a: &[u16], b: &[u16]) -> Ordering {
    for (x, y) in a.iter().zip(b) {
        if (x | y) >= 0x80 {
            return lowercase(a).cmp(&lowercase(b));
        }
        let order = lower_ascii(x).cmp(&lower_ascii(y));
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len())
}

fn is_ascii(units: &[u16]) -> bool {
    units.iter().fold(0, |bits, unit| bits | unit) < 0x80
}

fn lower_ascii(unit: &u16) -> u16 {
    if (0x41..=0x5a).contains(unit) { unit | 0x20 } else { *unit }
}

/// Lowers whole runs, since a Greek sigma depends on its neighbours, and keeps lone surrogates.
fn lowercase(units: &[u16]) -> Vec<u16> {
    let mut lowered = Vec::with_capacity(units.len());
    let mut run = String::new();
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok(letter) => run.push(letter),
            Err(lone) => {
                lowered.extend(std::mem::take(&mut run).to_lowercase().encode_utf16());
                lowered.push(lone.unpaired_surrogate());
            }
        }
    }
    lowered.extend(run.to_lowercase().encode_utf16());
    lowered
}

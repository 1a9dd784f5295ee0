//! Half of an emoji in a name.
//!
//! Scratch's text is UTF-16, and `letter (1) of [😀]` is a lone surrogate. A [`Value`] holds one as
//! it is, but a name is a Rust string, which cannot. So in a name each of the 2,048 surrogates has
//! a stand-in among the last 2,048 code points, which are for private use. A letter that really is
//! one of those is spelt as the stand-ins of its own two halves. Different texts therefore always
//! give different names, and nothing is lost on the way back.

use super::Value;

const FIRST_SURROGATE: u32 = 0xd800;
const FIRST_STAND_IN: u32 = 0x10_f800;

/// The surrogate that this letter of a name stands for, if it is a stand-in.
pub fn half(letter: char) -> Option<u16> {
    let offset = u32::from(letter).checked_sub(FIRST_STAND_IN)?;
    Some((FIRST_SURROGATE + offset) as u16)
}

/// Adds a letter of ordinary text to a name.
pub fn push_letter(name: &mut String, letter: char) {
    if half(letter).is_none() {
        name.push(letter);
        return;
    }
    for unit in letter.encode_utf16(&mut [0; 2]) {
        push_half(name, *unit);
    }
}

/// Adds a surrogate to a name.
pub fn push_half(name: &mut String, surrogate: u16) {
    name.extend(char::from_u32(
        u32::from(surrogate) - FIRST_SURROGATE + FIRST_STAND_IN,
    ));
}

/// The name that these UTF-16 units spell.
pub fn name_of(units: impl IntoIterator<Item = u16>) -> String {
    let mut name = String::new();
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(letter) => push_letter(&mut name, letter),
            Err(lone) => push_half(&mut name, lone.unpaired_surrogate()),
        }
    }
    name
}

/// Whether a name may have a stand-in. In UTF-8 only the last private-use plane has this byte.
pub fn may_be_in(name: &str) -> bool {
    name.as_bytes().contains(&0xf4)
}

impl Value {
    /// The text that a name spells.
    pub fn from_name(name: &str) -> Value {
        if !may_be_in(name) {
            return Value::from(name);
        }
        let mut units = Vec::new();
        for letter in name.chars() {
            match half(letter) {
                Some(surrogate) => units.push(surrogate),
                None => units.extend_from_slice(letter.encode_utf16(&mut [0; 2])),
            }
        }
        Value::from_units(&units)
    }

    /// The value as a name. Unlike `to_string`, this loses nothing.
    pub fn to_name(&self) -> String {
        name_of(self.units().iter().copied())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_units_come_back_from_their_name(
            units in prop::collection::vec(prop::sample::select(&[0x61, 0xd800, 0xd83d, 0xdbfd, 0xdbff, 0xde00, 0xdfff][..]), 0..6)
        ) {
            let name = Value::from_units(&units).to_name();
            prop_assert_eq!(Value::from_name(&name).units().to_vec(), units);
        }
    }
}

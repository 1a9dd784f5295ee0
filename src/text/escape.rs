//! Backslash escapes in names and text, both ways.

use unicode_normalization::is_nfc;

use crate::model::value::{Value, halves};

/// Text as typed: `\]` is `]`, and `\u{a}` is the character with that number.
pub fn text(raw: &str) -> Value {
    if raw.contains('\\') {
        Value::from_name(&unescape(raw, false))
    } else {
        Value::from(raw)
    }
}

/// A name as typed: like text, but spacing that is not escaped does not count.
pub fn name(raw: &str) -> String {
    let name = unescape(raw, true);
    // Two escaped halves may make a whole.
    if halves::may_be_in(&name) {
        Value::from_name(&name).to_name()
    } else {
        name
    }
}

/// A declaration's words without quotes, which have no escapes.
pub fn bare(raw: &str) -> String {
    let mut words = String::with_capacity(raw.len());
    for word in raw.split_whitespace() {
        if !words.is_empty() {
            words.push(' ');
        }
        words.push_str(word);
    }
    if halves::may_be_in(&words) {
        halves::name_of(words.encode_utf16())
    } else {
        words
    }
}

/// What follows a `//`.
pub fn comment(raw: &str) -> String {
    raw.strip_prefix(' ').unwrap_or(raw).trim_end().to_owned()
}

fn unescape(raw: &str, tidy: bool) -> String {
    let mut plain = String::with_capacity(raw.len());
    let mut space_due = false;
    let mut letters = raw.chars();
    while let Some(letter) = letters.next() {
        if tidy && letter.is_whitespace() {
            space_due = !plain.is_empty();
            continue;
        }
        if tidy && is_invisible(letter) {
            continue;
        }
        if std::mem::take(&mut space_due) {
            plain.push(' ');
        }
        if letter != '\\' {
            halves::push_letter(&mut plain, letter);
        } else if let Some((numbered, rest)) = numbered(letters.as_str()) {
            match char::from_u32(numbered) {
                Some(letter) => halves::push_letter(&mut plain, letter),
                None => halves::push_half(&mut plain, numbered as u16),
            }
            letters = rest.chars();
        } else {
            halves::push_letter(&mut plain, letters.next().unwrap_or('\\'));
        }
    }
    plain
}

/// The number of a character or of half an emoji, and the text after its escape.
fn numbered(after_backslash: &str) -> Option<(u32, &str)> {
    let digits = after_backslash.strip_prefix("u{")?;
    let end = digits.bytes().take(7).position(|byte| byte == b'}')?;
    let number = u32::from_str_radix(&digits[..end], 16).ok()?;
    (number <= char::MAX.into()).then_some((number, &digits[end + 1..]))
}

/// Marks that pages and word processors slip in unseen.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

/// Whether a slot, brackets and all, starts with a backslash that no character there needs, as
/// `[\Edge v]` does.
pub fn is_taken_as_it_stands(slot: &str) -> bool {
    let escaped = slot
        .strip_prefix(['[', '('])
        .and_then(|inside| inside.strip_prefix('\\'));
    escaped.is_some_and(|rest| rest.starts_with(char::is_alphanumeric) && numbered(rest).is_none())
}

/// The part before a menu's closing ` v`.
pub fn without_arrow(raw: &str) -> Option<&str> {
    let before = raw.strip_suffix(['v', 'V', '▼', '▾'])?;
    let name = before.strip_suffix(char::is_whitespace)?;
    let backslashes = name.len() - name.trim_end_matches('\\').len();
    backslashes.is_multiple_of(2).then_some(name)
}

/// Spells text so that it reads back, with a backslash before each `special` character.
pub fn spell_text(plain: &str, special: &str) -> String {
    let composed = is_nfc(plain);
    let mut raw = String::with_capacity(plain.len());
    for letter in plain.chars() {
        if let Some(surrogate) = halves::half(letter) {
            raw.push_str(&format!("\\u{{{surrogate:x}}}"));
        } else if letter.is_control()
            || is_invisible(letter)
            || matches!(letter, '\u{2028}' | '\u{2029}')
            || !(composed || letter.is_ascii())
        {
            raw.extend(letter.escape_unicode());
        } else {
            raw.extend((letter == '\\' || special.contains(letter)).then_some('\\'));
            raw.push(letter);
        }
    }
    if without_arrow(&raw).is_some() {
        let last = raw.pop();
        raw.push('\\');
        raw.extend(last);
    }
    raw
}

/// Like [`spell_text`], and keeps spacing that a name would lose.
pub fn spell_name(plain: &str, special: &str) -> String {
    let text = spell_text(plain, special);
    let mut raw = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let between_words = letter == ' ' && at > 0 && at + 1 < text.len() && !raw.ends_with(' ');
        if letter.is_whitespace() && !between_words {
            raw.extend(letter.escape_unicode());
        } else {
            raw.push(letter);
        }
    }
    raw
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn whatever_is_spelt_reads_back(plain in "[a-c vV\\\\\\]\\n\u{a0}\u{301}\u{200b}u{}]{0,8}") {
            prop_assert_eq!(text(&spell_text(&plain, "]")).to_string(), plain.clone());
            let raw = spell_name(&plain, "]");
            prop_assert_eq!(without_arrow(&raw), None);
            prop_assert_eq!(name(&raw), plain);
        }
    }
}

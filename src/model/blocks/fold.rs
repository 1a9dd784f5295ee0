//! Folds a wording into the key that finds it, whatever its case, spacing or punctuation.
//!
//! The build script includes this file, so it uses nothing else in the crate.

use unicode_normalization::UnicodeNormalization;

/// Stands for a slot in a key.
pub const SLOT: char = '\u{1}';

pub fn fold(text: &str) -> String {
    let mut key = String::new();
    fold_into(text, &mut key);
    key
}

pub fn fold_into(text: &str, key: &mut String) {
    if text.is_ascii() {
        key.extend(
            text.chars()
                .filter(|letter| counts(*letter))
                .map(|letter| letter.to_ascii_lowercase()),
        );
        return;
    }
    for letter in text
        .nfkc()
        .flat_map(char::to_lowercase)
        .filter(|letter| counts(*letter))
    {
        match letter {
            '⚑' | '⚐' | '🏳' | '🏁' | '🚩' => key.push_str("@greenflag"),
            '↻' | '⟳' => key.push_str("@turnright"),
            '↺' | '⟲' => key.push_str("@turnleft"),
            // Letters that change with case or place in a word, and not back.
            'ς' => key.push('σ'),
            'ı' => key.push('i'),
            _ => key.push(letter),
        }
    }
}

fn counts(letter: char) -> bool {
    let punctuation = matches!(
        letter,
        '?' | ':'
            | ';'
            | ','
            | '.'
            | '!'
            | '%'
            | '\''
            | '"'
            | '`'
            | '-'
            | '¿'
            | '¡'
            | '‘'
            | '’'
            | 'ʼ'
            | '“'
            | '”'
            | '、'
            | '。'
            | '؟'
            | '،'
            | '։'
            | '՞'
            | '٪'
    );
    let invisible = matches!(letter, '\u{ad}' | '\u{307}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe0f}' | '\u{feff}');
    !(punctuation || invisible || letter.is_whitespace() || letter.is_control())
}

/// One line of a spelling index, without its languages: key, meaning, and the slots in written
/// order.
pub(super) fn index_entry(meaning: &str, wording: &str) -> String {
    let (mut key, mut order) = (String::new(), String::new());
    let mut pieces = wording.split('%');
    fold_into(pieces.next().unwrap_or_default(), &mut key);
    for piece in pieces {
        let rest = piece.strip_prefix(['1', '2', '3']);
        if rest.is_some() {
            key.push(SLOT);
            order.push_str(&piece[..1]);
        }
        fold_into(rest.unwrap_or(piece), &mut key);
    }
    // Folding drops hyphens, and two slots with nothing between them are no subtraction.
    if meaning == "operator_subtract" && key.chars().all(|letter| letter == SLOT) {
        key.insert(1, '−');
    }
    // The separator sorts before every character of a key, so a key comes before its longer kin.
    format!("{key}\0{meaning}\0{order}")
}

//! The tokens of a typed line. They differ from a standard line's in three ways: quotes hold text,
//! `<` and `>` are left unpaired, and a sign always stands apart from its number.

use crate::model::blocks::Opcode;
use crate::model::diagnostic::Span;
use crate::text::line::items;
use crate::text::line::items::{Item, Kind};

/// The search takes time in the cube of these, and nobody types a longer block without brackets.
const MOST_BYTES: usize = 1000;
const MOST_TOKENS: usize = 48;

pub fn read(source: &str, span: Span) -> Option<Vec<Item>> {
    if span.range().len() > MOST_BYTES {
        return None;
    }
    let mut tokens = Vec::new();
    for item in items::read_typed(source, span)? {
        let text = item.text(source);
        match item.kind {
            // Wordings are found whatever their punctuation, so this `not` of other languages would
            // go unseen.
            Kind::Word if text.starts_with('!') && text.contains(char::is_alphabetic) => {
                return None;
            }
            Kind::Word | Kind::Number => split_at_sign(item, source, &mut tokens),
            _ => tokens.push(item),
        }
    }
    (tokens.len() <= MOST_TOKENS).then_some(tokens)
}

/// `-5`, `-speed` and `lives-1` hold a sign. A name such as `level-1` is still found, since names
/// go by their text.
fn split_at_sign(item: Item, source: &str, tokens: &mut Vec<Item>) {
    let text = item.text(source);
    let is_sign = |letter: char| matches!(letter, '-' | '−' | '–' | '－' | '+');
    let is_number = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_digit()) && text.parse::<f64>().is_ok()
    };
    // German joins a word to a menu with a hyphen: `[Farbe v]-Effekt`.
    let is_joined = matches!(item.kind, Kind::Word)
        && !item.spaced
        && tokens.last().is_some_and(Item::is_bracketed);
    let starts_signed = text.starts_with(is_sign) && !is_joined;
    let found = text.char_indices().find(|(at, letter)| {
        let is_subtraction = matches!(item.kind, Kind::Word)
            && is_sign(*letter)
            && is_number(&text[at + letter.len_utf8()..]);
        *at == 0 && starts_signed || is_subtraction
    });
    let Some((at, sign)) = found else {
        return tokens.push(item);
    };

    let part = |from: usize, to: usize, kind| {
        let start = item.span.start as usize;
        Item {
            kind,
            span: Span::new(start + from, start + to),
            spaced: item.spaced && from == 0,
        }
    };
    let after = at + sign.len_utf8();
    tokens.extend((at > 0).then(|| part(0, at, Kind::Word)));
    tokens.push(part(
        at,
        after,
        Kind::Sign(if sign == '+' {
            Opcode::Add
        } else {
            Opcode::Subtract
        }),
    ));
    let rest = if matches!(item.kind, Kind::Number) || is_number(&text[after..]) {
        Kind::Number
    } else {
        Kind::Word
    };
    tokens.extend((after < text.len()).then(|| part(after, text.len(), rest)));
}

//! Turns a script as it stands in markup into the text that the site gives to scratchblocks.

use html5gum::Token;
use rustc_hash::FxHashSet;

use super::html;
use crate::model::diagnostic::Decoding;

/// Stands for a line break that is not one in the page, such as `<br>`, so that the page's lines
/// keep their numbers.
pub const LINE_BREAK: &str = "\u{2424}";

/// Stands for a line that is all struck out. A blank line in its place would end the script.
pub const STRUCK_OUT: &str = "\u{2421}";

/// Spells out entities, and drops comments, the tags that style a script, and what is struck out.
/// A `<` that starts a condition stays.
pub fn undo_html(script: &str, decoding: &mut Decoding) {
    let end_tags = script
        .match_indices("</")
        .filter_map(|(at, _)| html::name(&script[at..]));
    let ended: FxHashSet<String> = end_tags.map(str::to_ascii_lowercase).collect();
    let mut decoder = HtmlDecoder {
        line_start: decoding.text.len(),
        decoding,
        open_strikes: 0,
        line_has_struck_text: false,
    };
    let mut rest = script;
    while let Some(at) = rest.find('<') {
        decoder.text(&rest[..at]);
        rest = &rest[at..];
        let token = if rest.starts_with("<!--") {
            html::token(rest)
        } else {
            html::short_token(rest)
        };
        let Some((token, length)) = token.filter(|(token, _)| is_markup(token, &ended)) else {
            decoder.text("<");
            rest = &rest[1..];
            continue;
        };
        decoder.markup(&token, &rest[..length]);
        rest = &rest[length..];
        // As in scratchblocks, a break and the page's own line end after it are one.
        if breaks_the_line(&token) && !rest.trim_start_matches([' ', '\t']).starts_with('\n') {
            let space = if rest.starts_with(' ') { " " } else { "" };
            decoder.end_line(space, LINE_BREAK);
            rest = &rest[space.len()..];
        }
    }
    decoder.text(rest);
    decoder.end_line("", "");
}

/// A start tag is told from a condition such as `<b>` by its end tag.
fn is_markup(token: &Token<usize>, ended: &FxHashSet<String>) -> bool {
    let Token::StartTag(tag) = token else {
        return true;
    };
    let name = String::from_utf8_lossy(&tag.name);
    !html::is_condition(tag) && (name == "br" || name == "wbr" || ended.contains(&*name))
}

fn breaks_the_line(token: &Token<usize>) -> bool {
    match token {
        Token::StartTag(tag) => **tag.name == *b"br",
        Token::EndTag(tag) => **tag.name == *b"p" || **tag.name == *b"div",
        _ => false,
    }
}

fn strikes_out(name: &[u8]) -> bool {
    matches!(name, b"del" | b"s" | b"strike")
}

struct HtmlDecoder<'a> {
    decoding: &'a mut Decoding,
    /// Where the script's present line starts in the decoded text.
    line_start: usize,
    /// How many elements that strike their text out lie around this place.
    open_strikes: usize,
    line_has_struck_text: bool,
}

impl HtmlDecoder<'_> {
    fn markup(&mut self, token: &Token<usize>, written: &str) {
        for (number, line) in written.split('\n').enumerate() {
            if number > 0 {
                self.end_line("\n", "\n");
            }
            self.decoding.replace(line, "");
        }
        match token {
            Token::StartTag(tag) if strikes_out(&tag.name) => self.open_strikes += 1,
            Token::EndTag(tag) if strikes_out(&tag.name) => {
                self.open_strikes = self.open_strikes.saturating_sub(1);
            }
            _ => {}
        }
    }

    fn text(&mut self, escaped: &str) {
        for (number, line) in escaped.split('\n').enumerate() {
            if number > 0 {
                self.end_line("\n", "\n");
            }
            if self.open_strikes > 0 {
                self.line_has_struck_text |= !line.trim().is_empty();
                self.decoding.replace(line, "");
            } else {
                self.entities(line);
            }
        }
    }

    fn entities(&mut self, line: &str) {
        let decoded = decode_entities(line);
        let mut done = 0;
        for old in split_at_entities(line) {
            let new = decode_entities(old);
            // The page is searched again after this, and a quoted tag must not become one. Scripts
            // may hold `&lt;`.
            if old != "<" && new == "<" && decoded.get(done..).is_some_and(starts_like_a_tag) {
                self.decoding.replace(old, "&lt;");
            } else {
                self.decoding.replace(old, &new);
            }
            done += new.len();
        }
    }

    /// Ends a line of the script with `new`, which is written as `old`.
    fn end_line(&mut self, old: &str, new: &str) {
        let line = &self.decoding.text[self.line_start..];
        if self.line_has_struck_text && line.trim().is_empty() {
            self.decoding.replace("", STRUCK_OUT);
        }
        self.decoding.replace(old, new);
        self.line_start = self.decoding.text.len();
        self.line_has_struck_text = false;
    }
}

fn decode_entities(text: &str) -> String {
    html_escape::decode_html_entities(text)
        .replace('\r', "")
        .replace('\n', LINE_BREAK)
}

/// All of a text, cut before each `&` and after each `;`.
fn split_at_entities(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (at, sign) in text.match_indices(['&', ';']) {
        let end = if sign == "&" { at } else { at + 1 };
        parts.push(&text[start..end]);
        start = end;
    }
    parts.push(&text[start..]);
    parts
}

fn starts_like_a_tag(text: &str) -> bool {
    text.starts_with("</") || html::name(text).is_some_and(html::bounds_a_script)
}

pub fn escape_html(text: &str) -> String {
    html_escape::encode_text(text).into_owned()
}

/// Undoes the backslashes in a string of JavaScript.
pub fn undo_javascript(script: &str, decoding: &mut Decoding) {
    let mut rest = script;
    while let Some(at) = rest.find('\\') {
        decoding.keep(&rest[..at]);
        let length = 1 + rest[at + 1..].chars().next().map_or(0, char::len_utf8);
        let escape = &rest[at..at + length];
        let meant = match &escape[1..] {
            "n" => LINE_BREAK,
            "t" => "\t",
            // Scripts have an escape that looks the same.
            "u" => escape,
            letter => letter,
        };
        decoding.replace(escape, meant);
        rest = &rest[at + length..];
    }
    decoding.keep(rest);
}

pub fn escape_javascript(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if matches!(letter, '\\' | '"' | '\'' | '`' | '$') {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

//! Turns a script as it stands in markup into the text that the site gives to scratchblocks.

use html5gum::Token;
use rustc_hash::FxHashSet;

use super::html;

/// Stands for a line break that is not one in the page, such as `<br>`, so that the page's lines
/// keep their numbers.
pub const LINE_BREAK: &str = "\u{2424}";

/// Spells out entities, and drops comments and the tags that style a script. A `<` that starts a
/// condition stays.
pub fn undo_html(script: &str) -> String {
    let end_tags = script
        .match_indices("</")
        .filter_map(|(at, _)| html::name(&script[at..]));
    let ended: FxHashSet<String> = end_tags.map(str::to_ascii_lowercase).collect();
    let mut text = String::new();
    let mut rest = script;
    while let Some(at) = rest.find('<') {
        push_text(&mut text, &rest[..at]);
        rest = &rest[at..];
        let token = if rest.starts_with("<!--") {
            html::token(rest)
        } else {
            html::short_token(rest)
        };
        let Some((token, length)) = token.filter(|(token, _)| is_markup(token, &ended)) else {
            text.push('<');
            rest = &rest[1..];
            continue;
        };
        text.extend(rest[..length].matches('\n'));
        rest = &rest[length..];
        // As in scratchblocks, a break and the page's own line end after it are one.
        if breaks_the_line(&token) && !rest.trim_start_matches([' ', '\t']).starts_with('\n') {
            text.push_str(LINE_BREAK);
            rest = rest.strip_prefix(' ').unwrap_or(rest);
        }
    }
    push_text(&mut text, rest);
    text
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

fn push_text(text: &mut String, escaped: &str) {
    for (number, line) in escaped.split('\n').enumerate() {
        if number > 0 {
            text.push('\n');
        }
        let line = html_escape::decode_html_entities(line)
            .replace('\r', "")
            .replace('\n', LINE_BREAK);
        let mut done = 0;
        // The page is searched again after this, and a quoted tag must not become one. Scripts may
        // hold `&lt;`.
        for (at, _) in line.match_indices('<') {
            if html::name(&line[at..]).is_some_and(html::bounds_a_script)
                || line[at..].starts_with("</")
            {
                text.push_str(&line[done..at]);
                text.push_str("&lt;");
                done = at + 1;
            }
        }
        text.push_str(&line[done..]);
    }
}

/// Undoes the backslashes in a string of JavaScript.
pub fn undo_javascript(script: &str) -> String {
    let mut text = String::new();
    let mut letters = script.chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            text.push(letter);
            continue;
        }
        match letters.next() {
            Some('n') => text.push_str(LINE_BREAK),
            Some('t') => text.push('\t'),
            // Scripts have an escape that looks the same.
            Some('u') => text.push_str("\\u"),
            escaped => text.extend(escaped),
        }
    }
    text
}

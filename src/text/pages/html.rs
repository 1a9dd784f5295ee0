//! HTML's tags and comments, and the elements that hold code.
//!
//! Authors write a condition such as `<mouse down?>` in a script without escaping it, and HTML
//! would take that for a tag, which may even swallow the element's end. So the tokenizer reads one
//! tag at a time, and never a script.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::marks;
use super::marks::Marking;
use super::scan::{Passage, Wrapping};

/// The elements that a script may stand in.
const HOLDERS: [&str; 3] = ["pre", "code", "div"];

/// An element with one of these inside is a part of the page's layout, or a script that has been
/// drawn already.
const LAYOUT: [&str; 12] = [
    "pre", "svg", "img", "iframe", "table", "ul", "ol", "section", "h1", "h2", "h3", "h4",
];

/// The tag or comment that `text` starts with, and its length.
pub fn token(text: &str) -> Option<(Token<usize>, usize)> {
    if name(text).is_none() && !text.starts_with("<!--") {
        return None;
    }
    for Ok(token) in Tokenizer::new_with_emitter(text, DefaultEmitter::<usize>::new_with_span()) {
        let length = match &token {
            Token::StartTag(tag) => tag.span.end,
            Token::EndTag(tag) => tag.span.end,
            Token::Comment(comment) => comment.span.end,
            Token::Error(_) => continue,
            _ => return None,
        };
        return Some((token, text.ceil_char_boundary(length)));
    }
    None
}

/// As [`token`], where a `<` may as well be text. A tag has to end before the next one.
pub fn short_token(text: &str) -> Option<(Token<usize>, usize)> {
    let end = text.get(1..)?.find('<').map_or(text.len(), |next| next + 1);
    token(&text[..end])
}

/// The name in the start or end tag that `text` seems to begin with.
pub fn name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("</").or_else(|| text.strip_prefix('<'))?;
    let length = rest
        .find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-')
        .unwrap_or(rest.len());
    rest.starts_with(|first: char| first.is_ascii_alphabetic())
        .then(|| &rest[..length])
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether a tag of this name would change where a script ends.
pub fn bounds_a_script(name: &str) -> bool {
    is_among(name, &HOLDERS) || is_among(name, &LAYOUT)
}

fn classes(tag: &StartTag<usize>) -> String {
    let classes = tag.attributes.get(b"class".as_slice());
    classes
        .map(|classes| String::from_utf8_lossy(classes).into_owned())
        .unwrap_or_default()
}

/// The code in the element whose start tag is at `start`, if it is one that may hold a script.
pub fn element(text: &str, start: usize, tag: &StartTag<usize>) -> Option<Passage> {
    let name = String::from_utf8_lossy(&tag.name);
    if !is_among(&name, &HOLDERS) {
        return None;
    }
    let mut classes = classes(tag);
    let mut inside = start + tag.span.end;
    let rest = text[inside..].trim_start();
    if let Some((Token::StartTag(inner), length)) = short_token(rest)
        && name == "pre"
        && **inner.name == *b"code"
    {
        classes = format!("{classes} {}", self::classes(&inner));
        inside = text.len() - rest.len() + length;
    }
    let mut marking = marks::of_classes(&classes);
    if name != "pre"
        && marking < Marking::Scratch
        && !classes.to_ascii_lowercase().contains("scratch")
    {
        return None;
    }
    // A site about Scratch may give such a class to any box.
    if name == "div" && marking == Marking::Scratch && !classes.contains("block") {
        marking = Marking::None;
    }
    let end = inside + content_length(&text[inside..], &name)?;
    Some(Passage::new(
        start..end,
        inside..end,
        marking,
        Wrapping::Html,
    ))
}

/// Whether an element is marked as a script, but has a list where its lines would be. `content`
/// is all that follows its start tag.
pub fn is_script_as_list(content: &str, tag: &StartTag<usize>) -> bool {
    let outer = String::from_utf8_lossy(&tag.name);
    // A `div` of the class `blocks` may be any part of a page's layout.
    let is_layout = outer == "div" && !classes(tag).to_ascii_lowercase().contains("scratchblock");
    if !is_marked_holder(tag) || is_layout {
        return false;
    }
    let mut has_list = false;
    for (at, _) in content.match_indices('<') {
        match short_token(&content[at..]) {
            Some((Token::EndTag(end), _)) if end.name == tag.name => break,
            // It only wraps scripts, which are read by themselves.
            Some((Token::StartTag(inner), _)) if is_marked_holder(&inner) => return false,
            Some((Token::StartTag(inner), _)) => {
                has_list |= matches!(inner.name.as_slice(), b"ol" | b"ul");
            }
            _ => {}
        }
    }
    has_list
}

fn is_marked_holder(tag: &StartTag<usize>) -> bool {
    is_among(&String::from_utf8_lossy(&tag.name), &HOLDERS)
        && marks::of_classes(&classes(tag)) >= Marking::Scratch
}

/// How much of `text` comes before the end tag of the `outer` element. None if that only wraps
/// other things.
fn content_length(text: &str, outer: &str) -> Option<usize> {
    let mut depth = 0;
    for (at, _) in text.match_indices(['<', '`']) {
        let rest = &text[at..];
        if rest.starts_with("```") {
            return None;
        }
        let Some(name) = name(rest).filter(|name| bounds_a_script(name)) else {
            continue;
        };
        match short_token(rest) {
            Some((Token::EndTag(_), _)) if is_among(name, &HOLDERS) && depth == 0 => {
                return Some(at);
            }
            Some((Token::EndTag(_), _)) if is_among(name, &HOLDERS) => depth -= 1,
            Some((Token::StartTag(tag), _)) if !is_condition(&tag) => {
                // Editors put each line in a bare `div`.
                let is_nested = name.eq_ignore_ascii_case(outer)
                    && (outer != "div" || !classes(&tag).is_empty());
                if is_nested || is_among(name, &LAYOUT) {
                    return None;
                }
                depth += 1;
            }
            _ => {}
        }
    }
    Some(text.len())
}

/// Whether it only starts like a tag, as `<code = 5>` and `<a and b>` do.
pub fn is_condition(tag: &StartTag<usize>) -> bool {
    !tag.attributes.is_empty() && tag.attributes.values().all(|value| value.is_empty())
}

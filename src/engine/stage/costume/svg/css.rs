//! Cuts CSS into rules, declarations and arguments.
//!
//! simplecss, which resvg uses, gives up at a variable's name and at brackets inside brackets.

pub struct Declaration<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub is_important: bool,
}

/// The place of the first of these signs that is in no brackets or quotes.
fn find_outside(text: &str, signs: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    let mut quote = None;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            _ if depth == 0 && signs.contains(&byte) => return Some(at),
            b'"' | b'\'' => quote = Some(byte),
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// What stands before and after the first such sign that is in no brackets or quotes.
pub fn split_outside(text: &str, sign: u8) -> (&str, Option<&str>) {
    match find_outside(text, &[sign]) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

pub fn without_comments(mut text: &str) -> String {
    let mut kept = String::new();
    while let Some((before, comment)) = text.split_once("/*") {
        kept += before;
        text = comment.split_once("*/").unwrap_or_default().1;
    }
    kept + text
}

/// Each rule's selectors and body. Those that start with `@` are left out, as resvg leaves them
/// out.
pub fn rules(mut sheet: &str) -> Vec<(&str, &str)> {
    let mut rules = Vec::new();
    while let Some(at) = find_outside(sheet, b"{;") {
        let selectors = sheet[..at].trim();
        let has_body = sheet[at..].starts_with('{');
        sheet = &sheet[at + 1..];
        if has_body {
            let (body, rest) = split_outside(sheet, b'}');
            sheet = rest.unwrap_or_default();
            if !selectors.starts_with('@') {
                rules.push((selectors, body));
            }
        }
    }
    rules
}

pub fn declarations(body: &str) -> Vec<Declaration<'_>> {
    let mut declarations = Vec::new();
    let mut rest = Some(body);
    while let Some(text) = rest {
        let (first, others) = split_outside(text, b';');
        rest = others;
        if let Some((name, value)) = first.split_once(':') {
            let (value, priority) = split_outside(value, b'!');
            declarations.push(Declaration {
                name: name.trim(),
                value: value.trim(),
                is_important: priority.is_some(),
            });
        }
    }
    declarations
}

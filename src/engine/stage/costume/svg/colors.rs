//! Spells an SVG's colours as resvg reads them, and fills in its CSS variables.
//!
//! resvg paints a colour that it does not know black. A browser knows more of them, and passes over
//! the rest, so that an earlier or an inherited colour holds.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::css;
use super::css::Declaration;
use super::element::{Element, Node};
use crate::model::limits;

const INHERITED_COLORS: [&str; 3] = ["fill", "stroke", "color"];
const OWN_COLORS: [&str; 3] = ["stop-color", "flood-color", "lighting-color"];
/// Variables, fallbacks and `light-dark()` inside one another. It also ends a variable that refers
/// to itself.
const MOST_NESTING: usize = 16;

pub fn spell_out(root: &mut Element) {
    let mut shared = Variables::default();
    root.visit(&mut |element| {
        if element.name == "style" {
            for (_, body) in css::rules(&sheet_of(element)) {
                shared.extend(variables_in(&css::declarations(body)));
            }
        }
    });
    Speller {
        scopes: vec![shared],
        bytes_left: limits::SVG_FILE_BYTES,
    }
    .element(root);
}

type Variables = FxHashMap<String, String>;

fn variables_in(declarations: &[Declaration<'_>]) -> Variables {
    let variables = declarations
        .iter()
        .filter(|declaration| declaration.name.starts_with("--"));
    variables
        .map(|variable| (variable.name.to_owned(), variable.value.to_owned()))
        .collect()
}

fn sheet_of(style: &Element) -> String {
    let mut sheet = String::new();
    for child in &style.children {
        if let Node::Text(text) = child {
            sheet += text;
        }
    }
    css::without_comments(&sheet)
}

struct Speller {
    /// The variables of all the style sheets, and then of each element from the outermost.
    scopes: Vec<Variables>,
    /// What variables may still add to the picture, since a few can multiply without end.
    bytes_left: usize,
}

impl Speller {
    fn element(&mut self, element: &mut Element) {
        let style = element
            .take("style")
            .map(|style| css::without_comments(&style));
        let declarations = style.as_deref().map(css::declarations).unwrap_or_default();
        self.scopes.push(variables_in(&declarations));
        element.retain_attributes(|name, value| {
            let Some(spelt) = self.value(name, value) else {
                return false;
            };
            if spelt != value.as_str() {
                *value = spelt.into_owned();
            }
            true
        });
        if style.is_some() {
            element.set("style", self.body(&declarations));
        }
        if element.name == "style" {
            element.children = vec![Node::Text(self.sheet(&sheet_of(element)))];
        }
        for child in &mut element.children {
            if let Node::Element(child) = child {
                self.element(child);
            }
        }
        self.scopes.pop();
    }

    fn sheet(&mut self, sheet: &str) -> String {
        let mut spelt = String::new();
        for (selectors, body) in css::rules(sheet) {
            let declarations = css::declarations(body);
            self.scopes.push(variables_in(&declarations));
            spelt.extend([selectors, "{", &self.body(&declarations), "}"]);
            self.scopes.pop();
        }
        spelt
    }

    fn body(&mut self, declarations: &[Declaration<'_>]) -> String {
        let mut body = String::new();
        for declaration in declarations
            .iter()
            .filter(|declaration| !declaration.name.starts_with("--"))
        {
            let name = declaration.name.to_ascii_lowercase();
            if let Some(value) = self.value(&name, declaration.value) {
                body.extend([
                    name.as_str(),
                    ":",
                    &value,
                    if declaration.is_important {
                        " !important;"
                    } else {
                        ";"
                    },
                ]);
            }
        }
        body
    }

    /// None for one that is to be passed over.
    fn value<'a>(&mut self, name: &str, value: &'a str) -> Option<Cow<'a, str>> {
        let is_inherited = INHERITED_COLORS.contains(&name);
        let is_color = is_inherited || OWN_COLORS.contains(&name);
        if !value.contains("var(") {
            return if is_color {
                paint(value, 0)
            } else {
                Some(value.into())
            };
        }
        let mut filled = self.fill_in(value, 0);
        if is_color {
            filled = filled.and_then(|filled| paint(&filled, 0).map(Cow::into_owned));
        }
        // A value with a variable has already beaten the earlier ones by the time that it turns out
        // to be bad.
        filled
            .map(Cow::Owned)
            .or(is_inherited.then_some("inherit".into()))
    }

    /// None if a variable has neither a value nor a fallback.
    fn fill_in(&mut self, mut text: &str, nesting: usize) -> Option<String> {
        self.bytes_left = self.bytes_left.checked_sub(text.len() + 1)?;
        if nesting > MOST_NESTING {
            return None;
        }
        let mut filled = String::new();
        while let Some((before, call)) = text.split_once("var(") {
            let (arguments, after) = css::split_outside(call, b')');
            let (name, fallback) = css::split_outside(arguments, b',');
            let own = self
                .scopes
                .iter()
                .rev()
                .find_map(|scope| scope.get(name.trim()));
            let own = own.filter(|own| own.len() < self.bytes_left).cloned();
            let own = own.and_then(|own| self.fill_in(&own, nesting + 1));
            filled += before;
            filled += &own.or_else(|| self.fill_in(fallback?, nesting + 1))?;
            text = after.unwrap_or_default();
        }
        Some(filled + text)
    }
}

/// A colour, a keyword such as `none`, or a link with a colour to fall back on. None for what is
/// none of these.
fn paint(text: &str, nesting: usize) -> Option<Cow<'_, str>> {
    let text = text.trim();
    if svgtypes::Paint::from_str(text).is_ok() {
        return Some(text.into());
    }
    if nesting > MOST_NESTING {
        return None;
    }
    if text.starts_with("url(") {
        let (link, fallback) = text.split_once(')')?;
        return Some(format!("{link}) {}", paint(fallback, nesting + 1)?).into());
    }
    let text = text.to_ascii_lowercase();
    if let Some(arguments) = text.strip_prefix("light-dark(") {
        let (light, _) = css::split_outside(arguments, b',');
        return Some(paint(light, nesting + 1)?.into_owned().into());
    }
    match text.as_str() {
        "currentcolor" => return Some("currentColor".into()),
        "none" | "inherit" | "initial" => return Some(text.into()),
        "unset" => return Some("inherit".into()),
        _ => {}
    }
    // The library reads these too, and a browser does not.
    if text.starts_with("hsv") || text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let [red, green, blue, alpha] = csscolorparser::parse(&text).ok()?.to_rgba8();
    Some(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}").into())
}

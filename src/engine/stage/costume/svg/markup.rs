//! Reads an SVG's text, and keeps what Scratch keeps of it.
//!
//! Scratch quirk: it reads an SVG as a web page would, and not as XML. So case, quotes, undeclared
//! prefixes and missing end tags do no harm, and entities that the file declares are never
//! expanded.

use html5gum::{DefaultEmitter, Emitter, ForwardingEmitter, StartTag, Token, Tokenizer};

use super::element::{Element, Node};
use super::names;
use super::names::Origin;
use crate::model::limits;

const NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// The picture's `<svg>` element, or why Scratch shows its stand-in.
pub fn read(text: &str, origin: Origin) -> Result<Element, String> {
    let mut reader = Reader {
        origin,
        open: Vec::new(),
        root: None,
        skipped: None,
        elements: 0,
        has_stray_text: false,
    };
    let tokens =
        Tokenizer::new_with_emitter(text.trim_start_matches('\u{feff}'), InsideSvg::default());
    for Ok(token) in tokens {
        match token {
            Token::StartTag(tag) => reader.start(&tag)?,
            Token::EndTag(tag) => reader.end(&tag.name),
            Token::String(text) => reader.text(&String::from_utf8_lossy(&text))?,
            _ => {}
        }
    }
    reader.finish()
}

/// Tells the tokenizer that it is in an SVG, where `<![CDATA[` starts text and not a comment.
#[derive(Default)]
struct InsideSvg(DefaultEmitter);

impl ForwardingEmitter for InsideSvg {
    type Token = Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = Token> {
        &mut self.0
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        true
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }
}

struct Reader {
    origin: Origin,
    open: Vec<Open>,
    root: Option<Element>,
    skipped: Option<Skipped>,
    elements: usize,
    has_stray_text: bool,
}

/// A tag whose content is being passed over.
struct Skipped {
    tag: Vec<u8>,
    /// Whether Scratch keeps that content, though it draws none of it.
    is_kept: bool,
}

/// A tag that has not ended yet.
struct Open {
    tag: Vec<u8>,
    /// None for one that Scratch strips. Its children take its place.
    element: Option<Element>,
}

impl Reader {
    fn start(&mut self, tag: &StartTag<()>) -> Result<(), String> {
        let name = String::from_utf8_lossy(&tag.name);
        if self.skipped.is_some() {
            return Ok(());
        }
        if names::hides_its_content(&name) {
            // Scratch quirk: it empties `<metadata>` only where that has no attributes.
            let is_emptied = name == "metadata" && tag.attributes.is_empty();
            let is_kept = !is_emptied && !matches!(&*name, "foreignobject" | "script");
            if is_kept {
                self.element("g", tag)?;
            }
            self.skipped = (!tag.self_closing).then(|| Skipped {
                tag: tag.name.to_vec(),
                is_kept,
            });
            return Ok(());
        }
        if names::ends_the_picture(&name) {
            self.close_down_to(0);
            return Ok(());
        }
        if self.open.is_empty() {
            match &*name {
                "svg" if self.root.is_some() => {
                    return Err("it holds two pictures, which Scratch refuses".to_owned());
                }
                "svg" => {}
                "svg:svg" => {
                    return Err("its tags start with `svg:`, which Scratch refuses".to_owned());
                }
                _ => return Ok(()),
            }
        }
        self.elements += 1;
        if self.elements > limits::SVG_ELEMENTS {
            return Err(format!(
                "it has more than {} elements, which is the limit",
                limits::SVG_ELEMENTS
            ));
        }
        if self.open.len() >= limits::SVG_NESTING {
            return Err(super::too_deep());
        }
        let element = names::element(&name, self.origin)
            .map(|name| self.element(name, tag))
            .transpose()?;
        self.open.push(Open {
            tag: tag.name.to_vec(),
            element,
        });
        if tag.self_closing {
            self.close_down_to(self.open.len() - 1);
        }
        Ok(())
    }

    fn element(&self, name: &'static str, tag: &StartTag<()>) -> Result<Element, String> {
        let mut element = Element::new(name);
        for (key, value) in &tag.attributes {
            let Some(key) = names::attribute(&String::from_utf8_lossy(key), self.origin) else {
                continue;
            };
            let value = String::from_utf8_lossy(value);
            if !points_outside(key, value.trim()) {
                self.check_letters(value.trim())?;
                element.set(key, value.trim());
            }
        }
        Ok(element)
    }

    /// An end tag also ends all that is open inside it, and one that matches nothing is ignored.
    fn end(&mut self, tag: &[u8]) {
        if self.skipped.is_some() {
            self.skipped.take_if(|skipped| skipped.tag == tag);
        } else if let Some(depth) = self.open.iter().rposition(|open| open.tag == tag) {
            self.close_down_to(depth);
        }
    }

    fn text(&mut self, text: &str) -> Result<(), String> {
        if let Some(skipped) = &self.skipped {
            return if skipped.is_kept {
                self.check_letters(text)
            } else {
                Ok(())
            };
        }
        self.check_letters(text)?;
        match self.parent() {
            Some(parent) => parent.children.push(Node::Text(text.to_owned())),
            // A document type that declares entities leaves its last two signs behind.
            None => self.has_stray_text |= !matches!(text.trim(), "" | "]>"),
        }
        Ok(())
    }

    /// Scratch quirk: it writes a no-break space as `&nbsp;`, and then fails to read that as XML.
    fn check_letters(&self, text: &str) -> Result<(), String> {
        if self.origin == Origin::Costume && text.contains('\u{a0}') {
            return Err("it has a no-break space, which Scratch refuses".to_owned());
        }
        Ok(())
    }

    fn parent(&mut self) -> Option<&mut Element> {
        self.open
            .iter_mut()
            .rev()
            .find_map(|open| open.element.as_mut())
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let Some(element) = self.open.pop().and_then(|open| open.element) else {
                continue;
            };
            match self.parent() {
                Some(parent) => parent.children.push(Node::Element(element)),
                None => self.root = Some(element),
            }
        }
    }

    fn finish(mut self) -> Result<Element, String> {
        self.close_down_to(0);
        let mut root = self.root.ok_or("it is not an SVG picture")?;
        if self.has_stray_text {
            return Err("it has text outside its picture, which Scratch refuses".to_owned());
        }
        if root
            .get("xmlns")
            .is_some_and(|namespace| namespace != NAMESPACE)
        {
            return Err(format!(
                "its `xmlns` is not {NAMESPACE}, which Scratch refuses"
            ));
        }
        root.set("xmlns", NAMESPACE);
        Ok(root)
    }
}

/// Scratch drops a whole attribute that names another file.
fn points_outside(key: &str, value: &str) -> bool {
    let is_inside = |address: &str| {
        address.starts_with('#')
            || address
                .get(..5)
                .is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
    };
    if key.ends_with("href") {
        !is_inside(value)
    } else {
        !super::element::urls(value).all(is_inside)
    }
}

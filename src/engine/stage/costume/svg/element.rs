//! An SVG as a tree that can be changed and written out again.

use html_escape::{encode_double_quoted_attribute_to_string, encode_text_to_string};

#[derive(Clone)]
pub struct Element {
    pub name: &'static str,
    attributes: Vec<(&'static str, String)>,
    pub children: Vec<Node>,
}

#[derive(Clone)]
pub enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub fn new(name: &'static str) -> Element {
        Element {
            name,
            attributes: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(name, _)| *name == key)
            .map(|(_, value)| value.as_str())
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let at = self.attributes.iter().position(|(name, _)| *name == key)?;
        Some(self.attributes.swap_remove(at).1)
    }

    pub fn set(&mut self, key: &'static str, value: impl Into<String>) {
        self.take(key);
        self.attributes.push((key, value.into()));
    }

    pub fn set_if_absent(&mut self, key: &'static str, value: &str) {
        if self.get(key).is_none() {
            self.set(key, value);
        }
    }

    /// Keeps the attributes that `keep` says yes to. It may change their values.
    pub fn retain_attributes(&mut self, mut keep: impl FnMut(&str, &mut String) -> bool) {
        self.attributes.retain_mut(|(key, value)| keep(key, value));
    }

    /// Visits it and all inside it, in the order of the text.
    pub fn visit(&mut self, visitor: &mut impl FnMut(&mut Element)) {
        visitor(self);
        for child in &mut self.children {
            if let Node::Element(child) = child {
                child.visit(visitor);
            }
        }
    }

    pub fn to_xml(&self) -> String {
        let mut xml = String::new();
        self.write(&mut xml);
        xml
    }

    fn write(&self, xml: &mut String) {
        xml.extend(["<", self.name]);
        for (key, value) in &self.attributes {
            xml.extend([" ", key, "=\""]);
            encode_double_quoted_attribute_to_string(value, xml);
            xml.push('"');
        }
        xml.push('>');
        for child in &self.children {
            match child {
                Node::Element(element) => element.write(xml),
                Node::Text(text) => _ = encode_text_to_string(text, xml),
            }
        }
        xml.extend(["</", self.name, ">"]);
    }
}

/// The address in each `url(...)` of a value.
pub fn urls(value: &str) -> impl Iterator<Item = &str> {
    let addresses = value
        .split("url(")
        .skip(1)
        .filter_map(|rest| rest.split(')').next());
    addresses.map(|address| address.trim_matches([' ', '"', '\'']))
}

/// The id of each element that a value refers to with `url(#id)`.
pub fn linked_ids(value: &str) -> impl Iterator<Item = &str> {
    urls(value).filter_map(|address| address.strip_prefix('#'))
}

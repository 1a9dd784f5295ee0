//! The JSON of a project, as JavaScript reads and writes it.
//!
//! `serde_json` parses, but its own tree takes 72 bytes for each item of a list and some 3 KB for
//! each block. The tree here takes a third of that, borrows its texts, and stops growing at a
//! limit.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Write};
use std::ops::Index;

use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::Error;
use crate::model::limits;
use crate::model::value::{Value, halves};

/// Texts that stand for numbers. No text of a project's own has a backspace, since [`prepare`]
/// drops them all.
const INFINITY: &str = "\u{8}Infinity";
const NEGATIVE_INFINITY: &str = "\u{8}-Infinity";

#[derive(Default)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    /// Half of an emoji is spelt as in a name: see [`halves`].
    Text(Cow<'a, str>),
    Array(Box<[Json<'a>]>),
    Object(Box<[(Cow<'a, str>, Json<'a>)]>),
}

impl<'a> Json<'a> {
    /// The text must have been through [`with_stand_ins`].
    pub fn parse(text: &'a str) -> Result<Json<'a>, Error> {
        let values = Cell::new(0);
        let mut parser = serde_json::Deserializer::from_str(text);
        let parsed = TreeBuilder { values: &values }.deserialize(&mut parser);
        if values.get() > limits::JSON_VALUES {
            return Err(Error::TooManyValues);
        }
        let damaged = |error: serde_json::Error| Error::Damaged(error.to_string());
        let json = parsed.map_err(damaged)?;
        parser.end().map_err(damaged)?;
        Ok(json)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Json::Text(text) = self {
            Some(text)
        } else {
            None
        }
    }

    /// For a setting, such as a position. Infinity becomes the largest number, since a project's
    /// text cannot declare it.
    pub fn as_f64(&self) -> Option<f64> {
        if let Json::Number(number) = self {
            Some(number.clamp(f64::MIN, f64::MAX))
        } else {
            None
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Json::Bool(flag) = self {
            Some(*flag)
        } else {
            None
        }
    }

    pub fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    /// Empty unless it is an array.
    pub fn items(&self) -> &[Json<'a>] {
        if let Json::Array(items) = self {
            items
        } else {
            &[]
        }
    }

    /// In the order of the file. Empty unless it is an object.
    pub fn entries(&self) -> &[(Cow<'a, str>, Json<'a>)] {
        if let Json::Object(entries) = self {
            entries
        } else {
            &[]
        }
    }

    /// Of two entries with one key, the last counts.
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        let (_, json) = self.entries().iter().rfind(|(known, _)| known == key)?;
        Some(json)
    }

    /// The entries as JavaScript lists them: each key once, and whole-number keys first.
    pub fn table(&self) -> Vec<(&str, &Json<'a>)> {
        let mut table = Vec::with_capacity(self.entries().len());
        let mut places = FxHashMap::default();
        for (key, json) in self.entries() {
            let place = *places.entry(key).or_insert(table.len());
            if place == table.len() {
                table.push((&**key, json));
            } else {
                table[place].1 = json;
            }
        }
        let whole_number = |key: &str| {
            key.parse::<u32>()
                .ok()
                .filter(|number| number.to_string() == key)
        };
        table.sort_by_cached_key(|(key, _)| whole_number(key).unwrap_or(u32::MAX));
        table
    }

    pub fn to_value(&self) -> Value {
        match self {
            Json::Null => Value::EMPTY,
            Json::Bool(flag) => Value::Bool(*flag),
            Json::Number(number) => Value::Number(*number),
            Json::Text(text) => Value::from_name(text),
            Json::Array(_) | Json::Object(_) => Value::from_name(&self.to_name()),
        }
    }

    /// JavaScript's `String(json)`, but that null is empty.
    pub fn to_name(&self) -> String {
        match self {
            Json::Text(text) => text.to_string(),
            Json::Array(items) => {
                let mut joined = String::new();
                for item in items {
                    joined.push_str(&item.to_name());
                    joined.push(',');
                }
                joined.pop();
                joined
            }
            Json::Object(_) => "[object Object]".to_owned(),
            _ => self.to_value().to_string(),
        }
    }
}

/// What is missing is null.
impl<'a> Index<&str> for Json<'a> {
    type Output = Json<'a>;

    fn index(&self, key: &str) -> &Json<'a> {
        self.get(key).unwrap_or(&Json::Null)
    }
}

impl<'a> Index<usize> for Json<'a> {
    type Output = Json<'a>;

    fn index(&self, at: usize) -> &Json<'a> {
        self.items().get(at).unwrap_or(&Json::Null)
    }
}

#[derive(Clone, Copy)]
struct TreeBuilder<'c> {
    /// How many values and keys have been read.
    values: &'c Cell<usize>,
}

impl<'a> DeserializeSeed<'a> for TreeBuilder<'_> {
    type Value = Json<'a>;

    fn deserialize<D: de::Deserializer<'a>>(self, parser: D) -> Result<Json<'a>, D::Error> {
        self.values.set(self.values.get() + 1);
        if self.values.get() > limits::JSON_VALUES {
            return Err(de::Error::custom(Error::TooManyValues));
        }
        parser.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for TreeBuilder<'_> {
    type Value = Json<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Json::Number(number))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(match text {
            INFINITY => Json::Number(f64::INFINITY),
            NEGATIVE_INFINITY => Json::Number(f64::NEG_INFINITY),
            _ => Json::Text(Cow::Owned(text.to_owned())),
        })
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut array: A) -> Result<Json<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = array.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Json::Array(fitted(items)))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        let mut entries = Vec::new();
        while let Some(Json::Text(key)) = object.next_key_seed(self)? {
            entries.push((key, object.next_value_seed(self)?));
        }
        Ok(Json::Object(fitted(entries)))
    }
}

/// Moves a few items rather than shrinking their memory, which would leave a gap that little else
/// fits in.
fn fitted<T>(mut items: Vec<T>) -> Box<[T]> {
    if items.len() > 64 {
        return items.into_boxed_slice();
    }
    let mut exact = Vec::with_capacity(items.len());
    exact.append(&mut items);
    exact.into_boxed_slice()
}

/// The text of a `project.json`, ready for [`Json::parse`].
pub fn prepare(bytes: Vec<u8>) -> String {
    let mut text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    drop(bytes);
    if halves::may_be_in(&text) {
        text = halves::name_of(text.encode_utf16());
    }
    with_stand_ins(without_backspaces(text))
}

/// Scratch quirk: every backspace is dropped as a project is read (`parse.js` in scratch-parser).
fn without_backspaces(mut text: String) -> String {
    if text.contains('\u{8}') {
        text = text.replace('\u{8}', "");
    }
    replace_escapes(text, |escape, _| {
        let backspace = ["\\b", "\\u0008"]
            .into_iter()
            .find(|spelling| escape.starts_with(spelling))?;
        Some(backspace.len())
    })
}

/// Puts a stand-in in the place of each escaped half of an emoji, which `serde_json` would refuse.
pub fn with_stand_ins(text: String) -> String {
    const ESCAPE: usize = "\\ud83d".len();
    let surrogate = |escape: &str| {
        let unit = u16::from_str_radix(escape.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
        (0xd800..0xe000).contains(&unit).then_some(unit)
    };
    replace_escapes(text, |escape, replacement| {
        let mut units = vec![surrogate(escape)?];
        while let Some(unit) = surrogate(&escape[units.len() * ESCAPE..]) {
            units.push(unit);
        }
        let length = units.len() * ESCAPE;
        replacement.push_str(&halves::name_of(units));
        Some(length)
    })
}

/// JavaScript reads a number such as `1e999` as Infinity, where `serde_json` refuses it. This
/// spells each as a text that [`Json::parse`] turns back into the number.
pub fn with_infinities_spelt(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find(|letter: char| matches!(letter, '"' | '-' | '0'..='9')) {
        let (before, from_token) = rest.split_at(start);
        let (token, after) = from_token.split_at(token_length(from_token));
        result.push_str(before);
        match token.parse::<f64>() {
            Ok(f64::INFINITY) => result.push_str(&serde_json::json!(INFINITY).to_string()),
            Ok(f64::NEG_INFINITY) => {
                result.push_str(&serde_json::json!(NEGATIVE_INFINITY).to_string())
            }
            _ => result.push_str(token),
        }
        rest = after;
    }
    result + rest
}

/// The bytes in the quoted text or the number that a text starts with.
fn token_length(text: &str) -> usize {
    if !text.starts_with('"') {
        return text
            .find(|letter: char| !matches!(letter, '0'..='9' | '+' | '-' | '.' | 'e' | 'E'))
            .unwrap_or(text.len());
    }
    let mut parser = serde_json::Deserializer::from_str(text).into_iter::<de::IgnoredAny>();
    if let Some(Ok(_)) = parser.next() {
        parser.byte_offset()
    } else {
        text.len()
    }
}

/// Shows `replace` the text from each escape on. It may write a replacement, and then says for how
/// many bytes.
fn replace_escapes(text: String, replace: impl Fn(&str, &mut String) -> Option<usize>) -> String {
    let mut result = String::new();
    let mut replacement = String::new();
    let mut copied = 0;
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        if let Some(length) = replace(&text[at..], &mut replacement) {
            result.push_str(&text[copied..at]);
            result.push_str(&replacement);
            replacement.clear();
            next = at + length;
            copied = next;
        }
    }
    if copied == 0 {
        return text;
    }
    result + &text[copied..]
}

/// Written JSON, with an escape in the place of each stand-in for half of an emoji.
pub fn without_stand_ins(text: String) -> String {
    if !halves::may_be_in(&text) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match halves::half(letter) {
            Some(surrogate) => _ = write!(escaped, "\\u{surrogate:04x}"),
            None => escaped.push(letter),
        }
    }
    escaped
}

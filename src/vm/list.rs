//! Lists, and the places in them that blocks name.

use std::sync::Arc;

use crate::value::Value;

/// Scratch's own limit.
pub const MOST_ITEMS: usize = 200_000;

#[derive(Clone, Debug)]
pub enum List {
    /// Changed in place, with no count of owners to check.
    Own(Vec<Value>),
    /// Shared with a snapshot or a clone, until the next change.
    Shared(Arc<Vec<Value>>),
}

impl List {
    pub fn new(items: Vec<Value>) -> List {
        List::Own(items)
    }

    #[inline(always)]
    pub fn items(&self) -> &[Value] {
        match self {
            List::Own(items) => items,
            List::Shared(items) => items,
        }
    }

    #[inline(always)]
    pub fn items_mut(&mut self) -> &mut Vec<Value> {
        if let List::Shared(_) = self {
            self.take_back();
        }
        match self {
            List::Own(items) => items,
            List::Shared(items) => Arc::make_mut(items),
        }
    }

    #[cold]
    fn take_back(&mut self) {
        if let List::Shared(items) = self {
            *self = List::Own(std::mem::take(Arc::make_mut(items)));
        }
    }

    /// Makes clones of it cheap.
    pub fn share(&mut self) {
        if let List::Own(items) = self
            && !items.is_empty()
        {
            *self = List::Shared(Arc::new(std::mem::take(items)));
        }
    }

    /// Scratch quirk: items are joined without spaces if each is text of one letter; a computed digit is not.
    pub fn text(&self) -> Value {
        let spaced = !self.items().iter().all(|item| item.is_text() && item.units().len() == 1);
        let mut units = Vec::new();
        for (at, item) in self.items().iter().enumerate() {
            units.extend((spaced && at > 0).then_some(u16::from(b' ')));
            units.extend_from_slice(&item.units());
        }
        Value::from_units(&units)
    }
}

#[inline(always)]
pub fn add(items: &mut Vec<Value>, item: Value) {
    if items.len() < MOST_ITEMS {
        items.push(item);
    }
}

/// In a full list this pushes the last item out.
pub fn insert(items: &mut Vec<Value>, at: usize, item: Value) {
    if at < MOST_ITEMS {
        items.insert(at, item);
        if items.len() > MOST_ITEMS {
            items.pop();
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// Counted from 0.
    At(usize),
    All,
    Nowhere,
}

impl Position {
    #[inline(always)]
    pub fn of(value: &Value, places: usize, draw: impl FnOnce() -> f64) -> Position {
        let number = match value {
            Value::Number(number) | Value::Numeral(number) => *number,
            _ if value.is_word("all") => return Position::All,
            _ if value.is_word("last") => places as f64,
            _ if places > 0 && (value.is_word("random") || value.is_word("any")) => {
                1.0 + (draw() * places as f64) as i64 as f64
            }
            _ => value.to_number(),
        };
        let at = (number as i64).wrapping_sub(1) as usize;
        if at < places { Position::At(at) } else { Position::Nowhere }
    }
}

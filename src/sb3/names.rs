//! Tells two things of one name apart as Scratch does, by a number at the end.

use rustc_hash::{FxHashMap, FxHashSet};

/// The names that are taken.
#[derive(Default)]
pub struct Names {
    taken: FxHashSet<String>,
    /// The last number that was tried after each stem, so that many namesakes do not try them all
    /// again.
    numbers: FxHashMap<String, usize>,
}

impl Names {
    /// Takes this name, or else the first free one that is like it.
    pub fn take(&mut self, name: &str) -> String {
        if self.taken.insert(name.to_owned()) {
            return name.to_owned();
        }
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let number = self.numbers.entry(stem.to_owned()).or_insert(1);
        loop {
            *number += 1;
            let candidate = format!("{stem}{number}");
            if self.taken.insert(candidate.clone()) {
                return candidate;
            }
        }
    }
}

impl<S: Into<String>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Names {
        Names {
            taken: names.into_iter().map(Into::into).collect(),
            numbers: FxHashMap::default(),
        }
    }
}

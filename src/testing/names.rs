//! When a name in a test and a name in a project mean the same thing.

use super::guess::{Guess, NameKind};

/// The other names that the things in a file's tests go by in one project.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub aliases: &'a [Vec<String>],
    pub guesses: &'a [Guess],
}

impl<'a> Names<'a> {
    /// The name itself, else one that reads the same, else an alias.
    pub fn find<'n>(self, name: &str, known: &[&'n str]) -> Option<&'n str> {
        if let Some(same) = known.iter().find(|known| **known == name) {
            return Some(same);
        }
        self.spellings(name).iter().find_map(|spelling| {
            let mut known = known.iter().copied();
            known.find(|known| plain(known) == *spelling)
        })
    }

    /// The project's name that has been guessed for a test's.
    pub fn guessed(self, kind: NameKind, name: &str) -> Option<&'a str> {
        let mut of_kind = self.guesses.iter().filter(|guess| guess.kind == kind);
        let guess = of_kind.find(|guess| self.are_same(name, &guess.wanted))?;
        Some(&guess.taken)
    }

    pub fn are_same(self, name: &str, other: &str) -> bool {
        self.spellings(name).contains(&plain(other))
    }

    /// The name and then its aliases, each made [plain].
    pub fn spellings(self, name: &str) -> Vec<String> {
        let wanted = plain(name);
        let mut spellings = vec![wanted.clone()];
        for group in self.aliases {
            if group.iter().any(|alias| plain(alias) == wanted) {
                spellings.extend(group.iter().map(|alias| plain(alias)));
            }
        }
        spellings
    }
}

/// A name without what never tells two names apart: its case, its outer spaces, and how its accents
/// are encoded.
pub fn plain(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.trim().nfc().flat_map(char::to_lowercase).collect()
}

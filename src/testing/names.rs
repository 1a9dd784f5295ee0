//! When a name in a test and a name in a project mean the same thing.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Guess, Obstacle};
use crate::model::blocks::{Menu, STAGE_ITEM};
use crate::model::diagnostic::excerpt;
use crate::model::project::{Project, Store};

/// The other names that the things in a file's tests go by in one project.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub aliases: &'a [Vec<String>],
    pub guesses: &'a [Guess],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NameKind {
    Sprite,
    Variable,
    List,
    Costume,
    Backdrop,
    Message,
}

impl<'a> Names<'a> {
    /// What the project calls it. The error says what the project has instead.
    pub fn bind<'n>(
        self,
        kind: NameKind,
        name: &str,
        known: &[&'n str],
    ) -> Result<&'n str, Obstacle> {
        let guessed = || {
            let taken = self.guessed(kind, name)?;
            known.iter().copied().find(|known| *known == taken)
        };
        self.find(name, known)
            .or_else(guessed)
            .ok_or_else(|| Obstacle {
                reason: format!("the project has no {} `{}`", kind.noun(), excerpt(name)),
                instead: Some(format!("it has: {}", listed(known.to_vec()))),
            })
    }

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
    fn guessed(self, kind: NameKind, name: &str) -> Option<&'a str> {
        let mut of_kind = self.guesses.iter().filter(|guess| guess.kind == kind);
        let guess = of_kind.find(|guess| self.are_same(name, &guess.wanted))?;
        Some(&guess.taken)
    }

    pub fn are_same(self, name: &str, other: &str) -> bool {
        self.spellings(name).contains(&plain(other))
    }

    /// The name and then its aliases, each made [plain].
    fn spellings(self, name: &str) -> Vec<String> {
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

impl NameKind {
    /// What a menu's item names. None for a fixed item, the stage, a costume's number or nothing.
    pub fn of(menu: Menu, item: &str) -> Option<NameKind> {
        let is_number = item.parse::<f64>().is_ok();
        Some(match menu {
            _ if item.is_empty() || menu.position(item).is_some() => return None,
            Menu::Variable | Menu::Property => NameKind::Variable,
            Menu::List => NameKind::List,
            Menu::Message => NameKind::Message,
            Menu::Costume if !is_number => NameKind::Costume,
            Menu::Backdrop | Menu::BackdropName if !is_number => NameKind::Backdrop,
            _ if menu.offers_sprites() && !is_stage(item) => NameKind::Sprite,
            _ => return None,
        })
    }

    /// Each name once, though several sprites may have a variable or a costume by it.
    pub fn names_in(self, project: &Project) -> Vec<String> {
        let mut names = BTreeSet::new();
        for (at, target) in project.targets.iter().enumerate() {
            let costumes = target.costumes.iter().map(|it| it.name.clone());
            match self {
                NameKind::Sprite if at > 0 => names.extend([target.name.clone()]),
                NameKind::Costume if at > 0 => names.extend(costumes),
                NameKind::Backdrop if at == 0 => names.extend(costumes),
                NameKind::Sprite | NameKind::Costume | NameKind::Backdrop => {}
                NameKind::Variable => names.extend(target.names(Store::Variable).map(String::from)),
                NameKind::List => names.extend(target.names(Store::List).map(String::from)),
                NameKind::Message => target.visit(&mut |block| names.extend(block.message())),
            }
        }
        names.into_iter().collect()
    }

    pub fn noun(self) -> &'static str {
        match self {
            NameKind::Sprite => "sprite",
            NameKind::Variable => "variable",
            NameKind::List => "list",
            NameKind::Costume => "costume",
            NameKind::Backdrop => "backdrop",
            NameKind::Message => "message",
        }
    }
}

pub fn listed(mut names: Vec<&str>) -> String {
    const MOST: usize = 20;
    names.sort_unstable();
    names.dedup();
    if names.is_empty() {
        "none".to_owned()
    } else {
        names
            .into_iter()
            .take(MOST)
            .map(excerpt)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

pub fn is_stage(name: &str) -> bool {
    name == STAGE_ITEM || plain(name) == "stage"
}

/// A name without what never tells two names apart: its case, its outer spaces, and how its accents
/// are encoded.
pub fn plain(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.trim().nfc().flat_map(char::to_lowercase).collect()
}

//! What a project shows of the part that one of its sprites, variables or lists plays.

use std::collections::{BTreeMap, BTreeSet};

use super::wanted::named_in;
use crate::lesson::{Nearness, nearness};
use crate::model::blocks::{Opcode, Shape};
use crate::model::project::{Block, Project, Target};
use crate::testing::names::{NameKind, plain};

pub struct Candidate<'a> {
    pub name: String,
    /// Whether it has scripts, or a script names it.
    pub is_used: bool,
    sprite: Option<&'a Target>,
    /// For a variable, the numbers that it is set to and changed by.
    changes: BTreeSet<Change>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    To(String),
    By(String),
}

/// A variable or list that no script names is left out: it plays no part, and every new project has
/// such a variable.
pub fn candidates(project: &Project, kind: NameKind) -> Vec<Candidate<'_>> {
    let mut uses: BTreeMap<String, BTreeSet<Change>> = BTreeMap::new();
    let scripts = project.targets.iter().flat_map(|target| &target.scripts);
    for block in scripts.flat_map(|script| &script.blocks) {
        block.visit(&mut |block| {
            for (_, name) in named_in(block, kind) {
                uses.entry(name).or_default().extend(change(block));
            }
        });
    }
    let mut candidates = Vec::new();
    for name in kind.names_in(project) {
        let place = (kind == NameKind::Sprite).then(|| project.sprite_index(&name));
        let sprite = place.flatten().map(|at| &project.targets[at]);
        let changes = uses.remove(&name);
        let is_used = changes.is_some() || sprite.is_some_and(|it| !it.scripts.is_empty());
        if is_used || sprite.is_some() {
            candidates.push(Candidate {
                name,
                is_used,
                sprite,
                changes: changes.unwrap_or_default(),
            });
        }
    }
    candidates
}

fn change(block: &Block) -> Option<Change> {
    let amount = block.inputs.get(1).filter(|it| it.block().is_none())?;
    match block.opcode {
        Opcode::SetVariable => Some(Change::To(amount.name())),
        Opcode::ChangeVariable => Some(Change::By(amount.name())),
        _ => None,
    }
}

impl Candidate<'_> {
    /// Hats and empty loops do nothing, and so do not count.
    pub fn has_scripts(&self) -> bool {
        let mut has_command = false;
        if let Some(sprite) = self.sprite {
            sprite.visit(&mut |block| has_command |= block.opcode.shape() == Shape::Command);
        }
        has_command
    }

    pub fn is_spelt_like(&self, wanted: &str) -> bool {
        is_misspelling(&self.name, wanted)
    }

    /// Scratch's library calls the costumes of its `Bowl` `bowl-a`, `bowl-b` and so on.
    pub fn wears_costume_called(&self, wanted: &str) -> bool {
        let Some(costume) = self.sprite.and_then(|sprite| sprite.costumes.first()) else {
            return false;
        };
        let name = costume.name.trim();
        is_misspelling(name.strip_suffix("-a").unwrap_or(name), wanted)
    }

    /// Whether two sprites start with the same picture, or two variables are changed alike. One
    /// change says too little, since most variables are set to 0.
    pub fn is_like(&self, other: &Candidate<'_>) -> bool {
        match (self.sprite, other.sprite) {
            (Some(sprite), Some(other)) => {
                let first = sprite.costumes.first().zip(other.costumes.first());
                first.is_some_and(|(costume, other)| costume.art == other.art)
            }
            _ => self.changes.len() > 1 && self.changes == other.changes,
        }
    }
}

/// One other letter makes another word of a short one, as with `ball` and `bell`, and so does
/// another first letter, as with `rocket` and `pocket`.
fn is_misspelling(name: &str, wanted: &str) -> bool {
    const LONGEST_SHORT_WORD: usize = 5;
    let letters: Vec<char> = plain(name).chars().collect();
    let wanted_letters: Vec<char> = plain(wanted).chars().collect();
    let pairs = letters.iter().zip(&wanted_letters);
    let is_another_short_word = letters.len() == wanted_letters.len()
        && letters.len() <= LONGEST_SHORT_WORD
        && pairs.filter(|(one, other)| one != other).count() == 1;
    match nearness(wanted, name) {
        Nearness::Same => true,
        Nearness::Stem => letters.first() == wanted_letters.first() && !is_another_short_word,
        Nearness::Part | Nearness::None => false,
    }
}

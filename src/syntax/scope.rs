//! The names that a script can see.

use rustc_hash::{FxHashMap, FxHashSet};

use super::matcher::CustomKeys;
use crate::blocks::{Category, Language, Languages, Opcode};
use crate::project::{Custom, Store, Target};
use crate::value::Rgb;

/// What holds for every script of a file.
#[derive(Default)]
pub struct FileScope {
    /// The languages that its commands use.
    pub languages: Languages,
    pub colors: FxHashMap<String, Rgb>,
    pub sprites: FxHashSet<String>,
    /// The stage's declared variables and lists.
    pub declared: Names,
    /// Those that some command names.
    pub used: Names,
    pub backdrops: FxHashSet<String>,
    /// The declared variables of each sprite, for `([speed v] of [Ball v])`.
    pub properties: FxHashSet<String>,
    /// Whether the lines are a test's.
    pub testing: bool,
    /// The language of most of its commands.
    pub main_language: Language,
    /// Whether it has commands, and whether one of them is `ask`.
    pub commands: bool,
    pub asks: bool,
}

/// What holds for the scripts of one sprite.
#[derive(Default)]
pub struct TargetScope {
    pub declared: Names,
    pub customs: Vec<Custom>,
    keys: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Names {
    variables: FxHashSet<String>,
    lists: FxHashSet<String>,
}

impl Names {
    pub fn of(target: &Target) -> Names {
        Names {
            variables: target.variables.iter().map(|variable| variable.name.clone()).collect(),
            lists: target.lists.iter().map(|list| list.name.clone()).collect(),
        }
    }

    pub fn has(&self, store: Store, name: &str) -> bool {
        match store {
            Store::Variable => self.variables.contains(name),
            Store::List => self.lists.contains(name),
        }
    }

    /// What the name is, a variable before a list.
    pub fn store(&self, name: &str) -> Option<Store> {
        [Store::Variable, Store::List].into_iter().find(|store| self.has(*store, name))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().chain(&self.lists).map(String::as_str)
    }

    pub fn insert(&mut self, store: Store, name: String) {
        match store {
            Store::Variable => self.variables.insert(name),
            Store::List => self.lists.insert(name),
        };
    }
}

impl FileScope {
    /// Whether a name that nothing sets is this block, though in a language that no command has.
    /// Translators who keep a lesson's blocks in English take `(answer)` for a variable, and translate it.
    pub fn expects(&self, opcode: Opcode) -> bool {
        match opcode {
            Opcode::MouseX | Opcode::MouseY => true,
            Opcode::Answer if self.asks => true,
            _ => {
                !self.commands
                    && matches!(opcode.spec().category, Category::Motion | Category::Looks | Category::Sensing)
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.declared.iter().chain(self.used.iter())
    }

    pub fn of(targets: &[Target]) -> FileScope {
        FileScope {
            sprites: targets[1..].iter().map(|sprite| sprite.name.clone()).collect(),
            declared: Names::of(&targets[0]),
            backdrops: targets[0].costumes.iter().map(|costume| costume.name.clone()).collect(),
            properties: targets
                .iter()
                .flat_map(|target| &target.variables)
                .map(|variable| variable.name.clone())
                .collect(),
            ..FileScope::default()
        }
    }
}

impl TargetScope {
    pub fn of(target: &Target) -> TargetScope {
        TargetScope { declared: Names::of(target), ..TargetScope::default() }
    }

    /// Takes the sprite's definitions, each with its key.
    pub fn define(&mut self, definitions: impl IntoIterator<Item = (String, Custom)>) {
        let mut seen = FxHashSet::default();
        for (key, custom) in definitions.into_iter().filter(|(_, custom)| seen.insert(custom.parts.clone())) {
            self.keys.push((key, self.customs.len()));
            self.customs.push(custom);
        }
        self.keys.sort_unstable();
    }

    pub fn custom_keys(&self) -> CustomKeys<'_> {
        CustomKeys(&self.keys, 0)
    }
}

/// A source text with the names in force at some place in it.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub source: &'a str,
    pub file: &'a FileScope,
    pub target: &'a TargetScope,
    /// The definition that the place is in.
    pub definition: Option<&'a Custom>,
}

impl Scope<'_> {
    pub fn declared(&self, name: &str) -> Option<Store> {
        self.target.declared.store(name).or_else(|| self.file.declared.store(name))
    }

    /// Whether the name is declared as, or used for, this kind of data.
    pub fn knows(&self, store: Store, name: &str) -> bool {
        [&self.target.declared, &self.file.declared, &self.file.used].iter().any(|names| names.has(store, name))
    }

    pub fn is_parameter(&self, name: &str) -> bool {
        self.definition.is_some_and(|definition| definition.parameters.iter().any(|parameter| parameter == name))
    }
}

//! The differences between two projects, as single changes that can each be undone.
//!
//! 1. `matching` pairs the targets, and `renaming` finds what is merely called otherwise.
//! 2. `plain` spells both sides' scripts in one way, so that what acts alike is equal.
//! 3. `matching` pairs the scripts, and `edits` lines up the blocks of each pair.
//! 4. `declarations` compares all the rest.
//! 5. `report` and `page` lay the changes out for a reader, and `undo` takes some of them back.
//!
//! Wherever there are two of a thing, the old project's comes first. Nothing here runs a project.

mod art;
mod change;
mod declarations;
mod edits;
mod matching;
mod names;
mod page;
mod pairing;
mod plain;
mod renaming;
mod report;
mod undo;
mod words;

use std::ops::Range;

pub use change::{Attribute, Change, Kind};
pub use names::{NameKind, respell};
pub use page::{RINGS, page};
pub use pairing::{NEW, OLD, Places};
use plain::PlainScript;
use renaming::Renaming;
pub use report::{Line, Listing, Mark, Report, Version};
use words::{Originals, Speller};

use crate::model::align::Link;
use crate::model::blocks::Language;
use crate::model::diagnostic::printable;
use crate::model::project::Project;
use crate::model::stack;

pub struct Diff {
    /// The stage, then every sprite of either project.
    pub targets: Vec<TargetPair>,
    /// Target by target, and within a script from the top.
    pub changes: Vec<Change>,
    renaming: Renaming,
}

/// A target as each project has it, if it has.
pub struct TargetPair {
    /// In the new project, if it is there.
    pub name: String,
    pub places: Places,
    /// Every script of either side.
    pub scripts: Vec<ScriptPair>,
    costumes: Vec<Places>,
    sounds: Vec<Places>,
}

pub struct ScriptPair {
    pub places: Places,
    /// Whether it has no hat, and so never runs.
    pub is_loose: bool,
    /// How the rows of `model::align::rows_of` line up, if both sides have the script and it has
    /// changed.
    pub links: Vec<Link>,
    /// Its places in [`Diff::changes`]. The scripts of a sprite that one side lacks have none.
    pub changes: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub ignored: Vec<Aspect>,
    /// In which the words of a change quote each side's blocks.
    pub languages: [Language; 2],
}

/// What a diff can be told to overlook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// What things are called, as long as each is renamed everywhere.
    Names,
    /// What is typed in a slot or held at the start, unless it is a number or empty.
    Texts,
    /// The colours in blocks.
    Colors,
    /// Costumes, backdrops and sounds.
    Art,
    /// Where and how sprites and monitors stand at the start.
    Positions,
    /// What variables and lists hold at the start.
    Values,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            ignored: Vec::new(),
            languages: [Language::ENGLISH; 2],
        }
    }
}

impl Options {
    fn ignores(&self, aspect: Aspect) -> bool {
        self.ignored.contains(&aspect)
    }
}

impl Diff {
    /// With nothing overlooked.
    #[cfg(feature = "internals")]
    pub fn between(projects: [&Project; 2]) -> Diff {
        Diff::with_options(projects, &Options::default())
    }

    pub fn with_options(projects: [&Project; 2], options: &Options) -> Diff {
        stack::with_room(|| Diff::find(projects, options))
    }

    /// Whether any change [is a difference](Kind::is_difference).
    pub fn differs(&self) -> bool {
        let mut changes = self.changes.iter();
        changes.any(|change| change.kind.is_difference())
    }

    /// A change's words, with whose it is.
    pub fn sentence(&self, change: &Change) -> String {
        let name = printable(&self.targets[change.target].name);
        match change.kind {
            Kind::SpriteAdded | Kind::SpriteRemoved | Kind::SpriteOrder => change.words.clone(),
            _ => format!("in {name}, {}", change.words),
        }
    }

    fn find(projects: [&Project; 2], options: &Options) -> Diff {
        let nameless = projects.map(|project| plain::nameless_scripts(project, options));
        let mut targets = matching::targets(projects, &nameless, options);
        let renaming = Renaming::find(projects, &targets, &nameless, options);
        drop(nameless);
        let renamed = renaming.with_old_names(projects[NEW]);
        let compared = [projects[OLD], &*renamed];
        let originals = Originals::new(projects, options.languages, &renaming);

        let mut changes = Vec::new();
        for (at, pair) in targets.iter_mut().enumerate() {
            let [Some(old), Some(new)] = pair.places else {
                changes.push(lone_sprite(at, pair, projects));
                continue;
            };
            let places = [old, new];
            if !options.ignores(Aspect::Names) {
                changes.extend(renaming.changes(at, old));
            }
            let speller = Speller::new(&originals, places);
            changes.extend(declarations::changes(at, pair, compared, &speller, options));
            let scripts = [OLD, NEW]
                .map(|side| plain::scripts(&compared[side].targets[places[side]], options));
            compare_scripts(at, pair, &scripts, &speller, &mut changes);
        }
        let places = targets.iter().map(|pair| pair.places);
        if !options.ignores(Aspect::Positions) && !pairing::is_in_order(places) {
            let words = "the sprites lie in another order".to_owned();
            changes.push(Change::new(Kind::SpriteOrder, 0, words));
        }
        Diff {
            targets,
            changes,
            renaming,
        }
    }
}

/// For a sprite that only one side has.
fn lone_sprite(at: usize, pair: &mut TargetPair, projects: [&Project; 2]) -> Change {
    let (side, place) = pairing::newest(pair.places);
    let sprite = &projects[side].targets[place];
    let kind = [Kind::SpriteRemoved, Kind::SpriteAdded][side].clone();
    let words = format!(
        "the sprite {} is {}",
        words::quote(&sprite.name),
        words::VERBS[side]
    );
    let mut change = Change::new(kind, at, words);
    for (place, script) in sprite.scripts.iter().enumerate() {
        change.spans[side].extend(words::spans_of(&script.blocks));
        pair.scripts.push(ScriptPair {
            places: pairing::only(side, place),
            is_loose: script.hat().is_none(),
            links: Vec::new(),
            changes: 0..0,
        });
    }
    change
}

fn compare_scripts(
    target: usize,
    pair: &mut TargetPair,
    scripts: &[Vec<PlainScript>; 2],
    speller: &Speller<'_>,
    changes: &mut Vec<Change>,
) {
    for places in matching::scripts([&scripts[OLD], &scripts[NEW]]) {
        let first = changes.len();
        let (side, place) = pairing::newest(places);
        let mut links = Vec::new();
        match places {
            [Some(old), Some(new)] if scripts[OLD][old].key == scripts[NEW][new].key => {}
            [Some(old), Some(new)] => {
                let both = [&scripts[OLD][old], &scripts[NEW][new]];
                links = edits::links(both);
                let edits = edits::edits(both, &links);
                changes.extend(speller.edits(target, [old, new], edits));
            }
            _ => changes.push(speller.lone_script(target, side, place)),
        }
        for change in &mut changes[first..] {
            change.script = Some(pair.scripts.len());
        }
        pair.scripts.push(ScriptPair {
            places,
            is_loose: scripts[side][place].is_loose,
            links,
            changes: first..changes.len(),
        });
    }
    let started = pair.scripts.iter().filter(|script| !script.is_loose);
    if !pairing::is_in_order(started.map(|script| script.places)) {
        let words = "the scripts are in another order".to_owned();
        changes.push(Change::new(Kind::ScriptOrder, target, words));
    }
}

//! A project as its author sees it: the stage, sprites, their art and their scripts.
//!
//! Both file formats read into this model and write from it. It is complete:
//! every variable that a script names is declared, and every target has a costume.

mod asset;
mod costume;
mod looks;
mod script;
mod sound;
mod wav;

pub use asset::{Asset, Format};
pub use costume::{Art, Costume, Figure, Shape, TileFlags, TileMap};
pub use looks::{BubbleKind, Effect, RotationStyle};
pub use script::{Block, Custom, Input, Part, Script};
pub use sound::{Length, Samples, Sound};

use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::STAGE_ITEM;
use super::blocks::{Menu, Opcode, SlotKind};
use super::diagnostic::Ignored;
use super::value::Value;

pub const STAGE_WIDTH: f64 = 480.0;
pub const STAGE_HEIGHT: f64 = 360.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Project {
    /// The stage, then the sprites from back to front.
    pub targets: Vec<Target>,
    pub tempo: f64,
    /// The warnings that its author does not want.
    pub ignored: Ignored,
}

/// The stage or a sprite.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub x: f64,
    pub y: f64,
    pub direction: f64,
    pub size: f64,
    pub visible: bool,
    pub rotation: RotationStyle,
    pub draggable: bool,
    pub volume: f64,
    /// The index of the costume that it starts in.
    pub costume: usize,
    /// Its place in the editor's list of sprites, where that is not its layer.
    pub listed: Option<usize>,
    pub costumes: Vec<Costume>,
    pub sounds: Vec<Sound>,
    pub variables: Vec<Variable>,
    pub lists: Vec<List>,
    /// An `.sb3` can give two variables or lists one name. The later has another here, which leads
    /// to the one in Scratch.
    pub namesakes: FxHashMap<(Store, String), String>,
    pub scripts: Vec<Script>,
    pub monitors: Vec<Monitor>,
    /// Comments that belong to no block.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub value: Value,
    /// Kept for Scratch's website; here it is an ordinary variable.
    pub cloud: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub name: String,
    pub items: Vec<Value>,
}

/// A reporter's value, shown on the stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Monitor {
    pub reporter: Block,
    pub look: MonitorLook,
    /// From the stage's top left. Without one it takes the next free place.
    pub corner: Option<[f64; 2]>,
    /// A list's width and height.
    pub size: Option<[f64; 2]>,
    pub slider: Slider,
    pub visible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MonitorLook {
    Normal,
    Large,
    Slider,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slider {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Default for Slider {
    fn default() -> Self {
        Slider {
            min: 0.0,
            max: 100.0,
            whole: true,
        }
    }
}

impl Monitor {
    /// Scratch has a tick box for reporters that take no input, at most a menu.
    pub fn can_show(reporter: &Block) -> bool {
        let spec = reporter.opcode.spec();
        let plain = spec
            .slots
            .iter()
            .all(|slot| matches!(slot.kind, SlotKind::Field(menu) if menu != Menu::Free));
        spec.shape.reports() && plain && reporter.opcode != Opcode::ListLength
    }

    pub fn hidden(reporter: Block) -> Monitor {
        Monitor {
            reporter,
            look: MonitorLook::Normal,
            corner: None,
            size: None,
            slider: Slider::default(),
            visible: false,
        }
    }
}

impl Default for Project {
    fn default() -> Self {
        Project {
            targets: vec![Target::new("Stage")],
            tempo: 60.0,
            ignored: Ignored::default(),
        }
    }
}

impl Project {
    pub fn sprite_index(&self, name: &str) -> Option<usize> {
        self.targets
            .iter()
            .skip(1)
            .position(|target| target.name == name)
            .map(|at| at + 1)
    }

    /// The sprite of this name, or else for `Stage`, in any case, the stage.
    pub fn target_index(&self, name: &str) -> Option<usize> {
        let stage = name.eq_ignore_ascii_case("stage").then_some(0);
        self.sprite_index(name).or(stage)
    }

    /// The same for an item of the menu of `() of ()`, which has the stage too.
    pub fn owner_index(&self, item: &str) -> Option<usize> {
        self.sprite_index(item)
            .or((item == STAGE_ITEM).then_some(0))
    }

    /// The only sprite, or else the only one that has scripts.
    pub fn main_sprite(&self) -> Option<usize> {
        let mut sprites = (1..self.targets.len())
            .filter(|at| self.targets.len() == 2 || !self.targets[*at].scripts.is_empty());
        sprites.next().filter(|_| sprites.next().is_none())
    }

    /// How many blocks it has, with eight list items counted as one.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.targets
            .iter()
            .for_each(|target| target.visit(&mut |_| size += 1));
        size + self
            .targets
            .iter()
            .flat_map(|target| &target.lists)
            .map(|list| list.items.len() / 8)
            .sum::<usize>()
    }

    /// The targets' places, those with the most blocks first and the stage last.
    pub fn busiest_first(&self) -> Vec<usize> {
        let blocks = |at: &usize| {
            let mut count = 0;
            self.targets[*at].visit(&mut |_| count += 1);
            (*at == 0, std::cmp::Reverse(count))
        };
        let mut places: Vec<_> = (0..self.targets.len()).collect();
        places.sort_by_cached_key(blocks);
        places
    }

    /// Makes the model complete: declares for all sprites the names that scripts
    /// use undeclared, dresses bare targets, and gives `show variable` a monitor to show.
    pub fn complete(&mut self) {
        // Each by its target, its kind and its name.
        let mut declared = FxHashSet::default();
        let mut shown = FxHashSet::default();
        for (owner, target) in self.targets.iter().enumerate() {
            for store in [Store::Variable, Store::List] {
                declared.extend(
                    target
                        .names(store)
                        .map(|name| (owner, store, name.to_owned())),
                );
            }
            let stores = target
                .monitors
                .iter()
                .filter_map(|monitor| monitor.reporter.store());
            shown.extend(stores.map(|(store, input)| (owner, store, input.name())));
        }
        for index in 0..self.targets.len() {
            if self.targets[index].costumes.is_empty() {
                self.targets[index].costumes.push(if index == 0 {
                    Costume::blank_backdrop()
                } else {
                    Costume::built_in()
                });
            }
            let mut uses = Vec::new();
            let mut seen = FxHashSet::default();
            self.targets[index].visit(&mut |block| {
                let Some((store, input)) = block.store() else {
                    return;
                };
                let monitored = matches!(block.opcode, Opcode::ShowVariable | Opcode::ShowList);
                let name = (
                    store,
                    input.name(),
                    matches!(input, Input::StageName(_)),
                    monitored,
                );
                if seen.insert(name.clone()) {
                    uses.push(name);
                }
            });
            for (store, name, on_stage, monitored) in uses {
                let owner = if !on_stage && declared.contains(&(index, store, name.clone())) {
                    index
                } else {
                    0
                };
                if declared.insert((owner, store, name.clone())) {
                    self.targets[owner].declare(store, &name);
                }
                if monitored && shown.insert((owner, store, name.clone())) {
                    let reporter = Block::new(store.reporter(), [name.as_str().into()]);
                    self.targets[owner].monitors.push(Monitor::hidden(reporter));
                }
            }
        }
    }
}

/// The two kinds of named data, which may share a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Store {
    Variable,
    List,
}

impl Store {
    pub fn reporter(self) -> Opcode {
        match self {
            Store::Variable => Opcode::Variable,
            Store::List => Opcode::List,
        }
    }

    pub fn of_menu(menu: Menu) -> Option<Store> {
        match menu {
            Menu::Variable => Some(Store::Variable),
            Menu::List => Some(Store::List),
            _ => None,
        }
    }
}

impl Target {
    pub fn new(name: &str) -> Target {
        Target {
            name: name.to_owned(),
            x: 0.0,
            y: 0.0,
            direction: 90.0,
            size: 100.0,
            visible: true,
            rotation: RotationStyle::AllAround,
            draggable: false,
            volume: 100.0,
            costume: 0,
            listed: None,
            costumes: Vec::new(),
            sounds: Vec::new(),
            variables: Vec::new(),
            lists: Vec::new(),
            namesakes: FxHashMap::default(),
            scripts: Vec::new(),
            monitors: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn has(&self, store: Store, name: &str) -> bool {
        self.names(store).any(|known| known == name)
    }

    /// What Scratch calls one of its variables or lists.
    pub fn name_in_scratch<'a>(&'a self, store: Store, name: &'a str) -> &'a str {
        if self.namesakes.is_empty() {
            return name;
        }
        self.namesakes
            .get(&(store, name.to_owned()))
            .map_or(name, String::as_str)
    }

    pub fn names(&self, store: Store) -> impl Iterator<Item = &str> {
        let variables = self
            .variables
            .iter()
            .filter(move |_| store == Store::Variable)
            .map(|variable| variable.name.as_str());
        variables.chain(
            self.lists
                .iter()
                .filter(move |_| store == Store::List)
                .map(|list| list.name.as_str()),
        )
    }

    fn declare(&mut self, store: Store, name: &str) {
        match store {
            Store::Variable => self.variables.push(Variable {
                name: name.to_owned(),
                value: Value::ZERO,
                cloud: false,
            }),
            Store::List => self.lists.push(List {
                name: name.to_owned(),
                items: Vec::new(),
            }),
        }
    }

    /// The places of its scripts that an event starts, and of the definitions that those call,
    /// directly or not. They are in order.
    pub fn scripts_in_use(&self) -> Vec<usize> {
        let mut in_use = Vec::new();
        let mut uncalled = FxHashMap::<&[Part], Vec<usize>>::default();
        for (at, script) in self.scripts.iter().enumerate() {
            match script.hat().map(|hat| hat.custom.as_deref()) {
                Some(Some(custom)) => uncalled.entry(&custom.parts).or_default().push(at),
                Some(None) => in_use.push(at),
                None => {}
            }
        }
        let mut searched = 0;
        while searched < in_use.len() && !uncalled.is_empty() {
            for block in &self.scripts[in_use[searched]].blocks {
                block.visit(&mut |inner| {
                    if let Some(custom) = &inner.custom {
                        in_use.extend(uncalled.remove(&custom.parts[..]).unwrap_or_default());
                    }
                });
            }
            searched += 1;
        }
        in_use.sort_unstable();
        in_use
    }

    /// Calls `visitor` on every block of its scripts and monitors, in reading order.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Block)) {
        let scripts = self.scripts.iter().flat_map(|script| &script.blocks);
        for block in scripts.chain(self.monitors.iter().map(|monitor| &monitor.reporter)) {
            block.visit(visitor);
        }
    }
}

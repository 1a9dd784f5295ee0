//! Menus that have nothing chosen, or name a sprite, costume, sound or key that does not exist.

use rustc_hash::FxHashMap;

use super::reach;
use crate::engine::compile::Key;
use crate::model::blocks::{Menu, Opcode, Shape};
use crate::model::diagnostic::{Code, Diagnostic, counted, excerpt};
use crate::model::project::{Art, Block, Input, Project, Target};
use crate::model::value::Value;

/// A script that is copied from another project can lack dozens of names, all for one reason.
const MOST_NAMED: usize = 3;

pub fn missing_names(project: &Project) -> Vec<Diagnostic> {
    let targets = project.targets.iter();
    targets.flat_map(|it| missing_in(project, it)).collect()
}

/// One warning for each name, however many blocks have it, and one for each empty menu.
fn missing_in(project: &Project, target: &Target) -> Vec<Diagnostic> {
    let mut empty = Vec::new();
    let mut named = Vec::new();
    // For each name, how many names came before it and how many blocks have it.
    let mut uses = FxHashMap::<(&str, String), (usize, usize)>::default();
    for block in reach::blocks_in_use(target) {
        for (menu, name) in menus(block) {
            let Some(offer) = Offer::lacking(project, target, block, menu, &name) else {
                continue;
            };
            if name.is_empty() {
                empty.push(nothing_chosen(block));
                continue;
            }
            let next = uses.len();
            let (place, blocks) = uses.entry((offer.lack, name.clone())).or_insert((next, 0));
            *blocks += 1;
            if *place == next && next < MOST_NAMED {
                named.push(offer.warning(block, menu, &name));
            }
        }
    }
    for (place, blocks) in uses.values() {
        if let Some(warning) = named.get_mut(*place).filter(|_| *blocks > 1) {
            let others = counted(blocks - 1, "more block");
            warning.message += &format!("; the name is in {others} of this sprite");
        }
    }
    if uses.len() > MOST_NAMED {
        let others = counted(uses.len() - MOST_NAMED, "more missing name");
        named[MOST_NAMED - 1].message += &format!("; this sprite's menus have {others}");
    }
    named.extend(empty);
    named
}

/// Those that no reporter covers, each with what is chosen in it.
fn menus(block: &Block) -> impl Iterator<Item = (Menu, String)> {
    let slots = block.opcode.spec().slots.iter().zip(&block.inputs);
    slots
        .filter(|(_, input)| matches!(input, Input::Literal(_)))
        .filter_map(|(slot, input)| Some((slot.kind.menu()?, input.name())))
}

fn nothing_chosen(block: &Block) -> Diagnostic {
    let message = format!("nothing is chosen in this menu, so {}", outcome(block));
    Diagnostic::warning(block.span, message)
        .hint("open the menu and pick what you mean")
        .code(Code::MissingName)
}

/// What becomes of a block whose menu leads nowhere.
fn outcome(block: &Block) -> &'static str {
    match block.opcode.shape() {
        Shape::Hat => "this script never starts",
        Shape::Boolean => "this is never true",
        Shape::Reporter => "this block cannot give what you ask for",
        _ => "this block cannot do its job",
    }
}

/// The names that a project puts in a menu.
struct Offer<'a> {
    /// The words that stand before a name which is not among them.
    lack: &'static str,
    names: Vec<&'a str>,
    /// What to do if no name is near.
    advice: &'static str,
}

impl<'a> Offer<'a> {
    /// What the menu offers, if `name` is none of that.
    fn lacking(
        project: &'a Project,
        target: &'a Target,
        block: &Block,
        menu: Menu,
        name: &str,
    ) -> Option<Offer<'a>> {
        let is_number = !name.is_empty() && !Value::from(name).to_number_or_nan().is_nan();
        let offer = match menu {
            _ if menu.position(name).is_some() => return None,
            Menu::Costume | Menu::Backdrop | Menu::Sound if is_number => return None,
            Menu::Costume if name == "next costume" || name == "previous costume" => return None,
            Menu::Costume => Offer {
                lack: "this sprite has no costume",
                names: costumes(target),
                advice: "pick one of its costumes in the menu, or give a costume that name",
            },
            Menu::Backdrop | Menu::BackdropName => Offer {
                lack: "the stage has no backdrop",
                names: costumes(&project.targets[0]),
                advice: "pick one of the backdrops in the menu, or give a backdrop that name",
            },
            Menu::Sound => Offer {
                lack: "this sprite has no sound",
                names: target.sounds.iter().map(|it| it.name.as_str()).collect(),
                advice: "add the sound to this sprite, since each sprite has its own",
            },
            Menu::Key if Key::from_name(name).is_none() => Offer {
                lack: "there is no key",
                names: Vec::new(),
                advice: "pick a key in the menu",
            },
            Menu::Sprite if block.opcode == Opcode::TileAt => Offer {
                lack: "there is no tile map in a sprite",
                names: sprites(project, has_tile_map),
                advice: "pick the sprite that has the `@tilemap`",
            },
            _ if menu.offers_sprites() => Offer {
                lack: "there is no sprite",
                names: sprites(project, |_| true),
                advice: "it may have been deleted or renamed; pick a sprite in the menu",
            },
            _ => return None,
        };
        // Scratch quirk: a hat's menu is matched whatever its capitals (`startHats` in runtime.js).
        let is_it = |known: &&str| match menu {
            Menu::BackdropName => known.to_uppercase() == name.to_uppercase(),
            _ => *known == name,
        };
        (!offer.names.iter().any(is_it)).then_some(offer)
    }

    fn warning(&self, block: &Block, menu: Menu, name: &str) -> Diagnostic {
        let lack = format!("{} `{}`", self.lack, excerpt(name));
        // Scratch takes a longer text for the key of its first letter, so such a block may work.
        let message = match menu {
            Menu::Key => lack,
            _ => format!("{lack}, so {}", outcome(block)),
        };
        let items = menu.items().iter().map(|(_, text)| *text);
        Diagnostic::warning(block.span, message)
            .code(Code::MissingName)
            .hint(self.advice)
            .suggest(name, self.names.iter().copied().chain(items))
    }
}

fn costumes(target: &Target) -> Vec<&str> {
    target.costumes.iter().map(|it| it.name.as_str()).collect()
}

fn sprites(project: &Project, is_wanted: fn(&Target) -> bool) -> Vec<&str> {
    let wanted = project.targets[1..].iter().filter(|it| is_wanted(it));
    wanted.map(|sprite| sprite.name.as_str()).collect()
}

fn has_tile_map(sprite: &Target) -> bool {
    let mut costumes = sprite.costumes.iter();
    costumes.any(|costume| matches!(costume.art, Art::Tiles(_)))
}

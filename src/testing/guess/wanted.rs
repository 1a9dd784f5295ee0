//! The names that a file's tests use.

use super::MOST_NAMES;
use crate::model::blocks::Menu;
use crate::model::project::Block;
use crate::testing::names::{NameKind, Names, is_stage};
use crate::text::Test;

#[derive(Clone)]
pub struct Wanted {
    pub name: String,
    /// Whether it is the sprite that some test is about.
    pub is_subject: bool,
    /// Whether a test that names no sprite has the project's main sprite touch it, go to it or the
    /// like. Then it is another sprite than that.
    pub is_beside_main_sprite: bool,
}

/// Each once, under the first of its aliases that is used.
pub fn in_tests(tests: &[Test], kind: NameKind, names: Names<'_>) -> Vec<Wanted> {
    let mut all: Vec<Wanted> = Vec::new();
    for wanted in tests.iter().flat_map(|test| in_test(test, kind)) {
        let is_same =
            |known: &Wanted| known.name == wanted.name || names.are_same(&wanted.name, &known.name);
        match all.iter().position(is_same) {
            Some(at) => {
                all[at].is_subject |= wanted.is_subject;
                all[at].is_beside_main_sprite |= wanted.is_beside_main_sprite;
            }
            None if all.len() > MOST_NAMES => break,
            None => all.push(wanted),
        }
    }
    all
}

fn in_test(test: &Test, kind: NameKind) -> Vec<Wanted> {
    let mut found = Vec::new();
    if let (Some(name), NameKind::Sprite) = (&test.sprite, kind)
        && !is_stage(name)
    {
        found.push(Wanted {
            name: name.clone(),
            is_subject: true,
            is_beside_main_sprite: false,
        });
    }
    for block in &test.blocks {
        block.visit(&mut |block| {
            for (menu, name) in named_in(block, kind) {
                let is_relation = matches!(
                    menu,
                    Menu::Touchable | Menu::Distant | Menu::Destination | Menu::Towards
                );
                found.push(Wanted {
                    name,
                    is_subject: false,
                    is_beside_main_sprite: is_relation && test.sprite.is_none(),
                });
            }
        });
    }
    if kind == NameKind::Variable {
        found.retain(|wanted| test.variables.iter().all(|(own, _)| *own != wanted.name));
    }
    found
}

/// The names of one kind that are chosen in a block's own menus.
pub fn named_in(block: &Block, kind: NameKind) -> impl Iterator<Item = (Menu, String)> {
    let slots = block.opcode.spec().slots.iter().zip(&block.inputs);
    slots.filter_map(move |(slot, input)| {
        let menu = slot.kind.menu()?;
        let name = input.name();
        (NameKind::of(menu, &name) == Some(kind)).then_some((menu, name))
    })
}

//! Menus that name a sprite, costume, sound or key that does not exist.

use crate::engine::compile::Key;
use crate::model::blocks::{Menu, Opcode};
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Art, Block, Input, Project, Target};

pub fn missing_names(project: &Project) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for target in &project.targets {
        for block in super::live_blocks(target) {
            let menus = block
                .opcode
                .spec()
                .slots
                .iter()
                .zip(&block.inputs)
                .filter(|(_, input)| matches!(input, Input::Literal(_)));
            found.extend(menus.filter_map(|(slot, input)| {
                missing(project, target, block, slot.kind.menu()?, &input.name())
            }));
        }
    }
    found
}

fn costumes(target: &Target) -> Vec<&str> {
    target
        .costumes
        .iter()
        .map(|costume| costume.name.as_str())
        .collect()
}

fn missing(
    project: &Project,
    target: &Target,
    block: &Block,
    menu: Menu,
    name: &str,
) -> Option<Diagnostic> {
    let is_number = !crate::model::value::Value::from(name)
        .to_number_or_nan()
        .is_nan();
    let (what, known): (&str, Vec<&str>) = match menu {
        _ if menu.position(name).is_some() => return None,
        Menu::Costume | Menu::Backdrop | Menu::Sound if is_number => return None,
        Menu::Costume if name == "next costume" || name == "previous costume" => return None,
        Menu::Costume => ("this sprite has no costume", costumes(target)),
        Menu::Backdrop | Menu::BackdropName => {
            ("the stage has no backdrop", costumes(&project.targets[0]))
        }
        Menu::Sound => (
            "this sprite has no sound",
            target
                .sounds
                .iter()
                .map(|sound| sound.name.as_str())
                .collect(),
        ),
        Menu::Key if Key::from_name(name).is_none() => ("there is no key", Vec::new()),
        Menu::Sprite if block.opcode == Opcode::TileAt => {
            let has_map = |sprite: &&Target| {
                sprite
                    .costumes
                    .iter()
                    .any(|costume| matches!(costume.art, Art::Tiles(_)))
            };
            (
                "there is no tile map in a sprite",
                project
                    .targets
                    .iter()
                    .filter(has_map)
                    .map(|sprite| sprite.name.as_str())
                    .collect(),
            )
        }
        _ if menu.offers_sprites() => (
            "there is no sprite",
            project.targets[1..]
                .iter()
                .map(|sprite| sprite.name.as_str())
                .collect(),
        ),
        _ => return None,
    };
    let names = || {
        known
            .iter()
            .copied()
            .chain(menu.items().iter().map(|(_, text)| *text))
    };
    (!known.contains(&name)).then(|| {
        Diagnostic::warning(block.span, format!("{what} `{}`", excerpt(name)))
            .code(Code::MissingName)
            .suggest(name, names())
    })
}

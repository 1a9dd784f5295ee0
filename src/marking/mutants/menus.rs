//! The wrong item that a pupil might pick in a menu.

use crate::model::blocks::Menu;
use crate::model::project::{Project, Store};

/// The menus of one target's blocks.
pub struct Menus<'a> {
    pub project: &'a Project,
    pub target: usize,
    pub messages: &'a [String],
}

impl Menus<'_> {
    /// The item under the chosen one, or the first. None if the menu has no other.
    pub fn next_item(&self, menu: Menu, chosen: &str) -> Option<String> {
        let items = self.items(menu);
        let is_chosen = |item: &&str| item.eq_ignore_ascii_case(chosen);
        let next = items.iter().position(is_chosen).map_or(0, |at| at + 1);
        let mut round = items[next..].iter().chain(&items[..next]);
        let other = round.find(|item| !is_chosen(item))?;
        Some((*other).to_owned())
    }

    fn items(&self, menu: Menu) -> Vec<&str> {
        let stage = &self.project.targets[0];
        let own = &self.project.targets[self.target];
        let fixed = menu.items().iter().map(|(value, _)| *value);
        match menu {
            Menu::Costume => own.costumes.iter().map(|it| it.name.as_str()).collect(),
            Menu::Backdrop | Menu::BackdropName => {
                stage.costumes.iter().map(|it| it.name.as_str()).collect()
            }
            Menu::Sound => own.sounds.iter().map(|it| it.name.as_str()).collect(),
            Menu::Message => self.messages.iter().map(String::as_str).collect(),
            Menu::Variable | Menu::List => {
                let store = Store::of_menu(menu).unwrap_or(Store::Variable);
                own.names(store).chain(stage.names(store)).collect()
            }
            // `any` takes in the right key too.
            Menu::Key => fixed.filter(|key| *key != "any").collect(),
            Menu::Stop => fixed.filter(|what| !what.starts_with("other")).collect(),
            _ if menu.offers_sprites() => {
                let sprites = self.project.targets[1..].iter().map(|it| it.name.as_str());
                fixed
                    .chain(sprites.filter(|name| *name != own.name))
                    .collect()
            }
            _ => fixed.collect(),
        }
    }
}

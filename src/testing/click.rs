//! A test's `click`.

use super::runner::{Halt, Runner};
use crate::engine::compile::SpriteId;
use crate::engine::vm::Event;
use crate::model::diagnostic::excerpt;
use crate::replay::aim;

impl Runner<'_> {
    /// Clicks the sprite, or else a clone of it.
    pub fn click(&mut self, name: &str) -> Result<(), Halt> {
        let project = self.machine.playable().project();
        let Some(sprite) = project.owner_index(name) else {
            return Err(Halt::Broken(format!(
                "there is no sprite `{}`",
                excerpt(name)
            )));
        };
        let Some(point) = aim::click_point(&self.machine, SpriteId(sprite as u32)) else {
            let name = excerpt(&project.targets[sprite].name);
            return Err(Halt::Broken(format!(
                "`{name}` cannot be clicked: it is hidden, covered or off the stage"
            )));
        };
        self.send(Event::MouseMove(point), 0);
        self.send(Event::MouseDown, 0);
        self.send(Event::MouseUp, 1);
        Ok(())
    }
}

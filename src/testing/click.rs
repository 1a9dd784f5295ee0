//! A test's `click`, which has to find where a person could click a sprite.

use super::runner::{Halt, Runner};
use crate::engine::stage::Stage;
use crate::engine::vm::{Event, TargetId, TargetView};
use crate::model::diagnostic::excerpt;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

impl Runner<'_> {
    /// Clicks the sprite, or else a clone of it.
    pub fn click(&mut self, name: &str) -> Result<(), Halt> {
        let Some(sprite) = self.machine.playable().project().owner_index(name) else {
            return Err(Halt::Broken(format!(
                "there is no sprite `{}`",
                excerpt(name)
            )));
        };
        let mut shown: Vec<_> = self
            .machine
            .targets()
            .filter(|view| view.sprite().index() == sprite && view.is_visible())
            .collect();
        shown.sort_by_key(|view| view.is_clone());
        // Looking for a point leaves marks that later sensing would see.
        let mut stage = self.machine.stage().clone();
        let Some(point) = shown
            .iter()
            .find_map(|view| point_in_front(&mut stage, view))
        else {
            let name = excerpt(self.machine.target(TargetId::at(sprite)).name());
            return Err(Halt::Broken(format!(
                "`{name}` cannot be clicked: it is hidden, covered or off the stage"
            )));
        };
        self.send(Event::MouseMove(point.map(f64::from)), 0);
        self.send(Event::MouseDown, 0);
        self.send(Event::MouseUp, 1);
        Ok(())
    }
}

/// The point nearest a target's position at which a click reaches it.
fn point_in_front(stage: &mut Stage, target: &TargetView<'_>) -> Option<[i32; 2]> {
    let [x, y] = target.position().map(|along| along as i64);
    let mut points = stage.points_of(target.id, None);
    points.retain(|[across, up]| {
        across.abs() < STAGE_WIDTH as i32 / 2 && up.abs() < STAGE_HEIGHT as i32 / 2
    });
    points.sort_by_key(|point| (i64::from(point[0]) - x).pow(2) + (i64::from(point[1]) - y).pow(2));
    points
        .into_iter()
        .find(|point| stage.pick(*point).unwrap_or(TargetId::BACKDROP) == target.id)
}

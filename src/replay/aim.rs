//! Finds where a person could click a sprite.

use crate::engine::compile::SpriteId;
use crate::engine::stage::Stage;
use crate::engine::vm::{Machine, TargetId, TargetView};
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

/// A point at which a click reaches the sprite, or else a clone of it. None if all of them are
/// hidden, covered or off the stage.
pub fn click_point(machine: &Machine, sprite: SpriteId) -> Option<[f64; 2]> {
    let mut shown: Vec<_> = machine
        .targets()
        .filter(|view| view.sprite() == sprite && view.is_visible())
        .collect();
    shown.sort_by_key(|view| view.is_clone());
    click_point_of(machine, &shown)
}

/// The same for the first of these sprites and clones that a click can reach.
pub fn click_point_of(machine: &Machine, shown: &[TargetView<'_>]) -> Option<[f64; 2]> {
    // Looking for a point leaves marks that later sensing would see.
    let mut stage = machine.stage().clone();
    let point = shown
        .iter()
        .find_map(|view| point_in_front(&mut stage, view))?;
    Some(point.map(f64::from))
}

/// The point nearest a target's position at which a click reaches it.
fn point_in_front(stage: &mut Stage, target: &TargetView<'_>) -> Option<[i32; 2]> {
    let [x, y] = target.position().map(|along| along as i64);
    let is_on_stage = |[across, up]: &[i32; 2]| {
        across.unsigned_abs() < STAGE_WIDTH as u32 / 2
            && up.unsigned_abs() < STAGE_HEIGHT as u32 / 2
    };
    // Most sprites cover their own position, which spares listing all of their points.
    let position = [x, y].map(|along| along as i32);
    if is_on_stage(&position) && stage.pick(position) == Some(target.id) {
        return Some(position);
    }
    let mut points = stage.points_of(target.id, None);
    points.retain(is_on_stage);
    points.sort_by_key(|point| (i64::from(point[0]) - x).pow(2) + (i64::from(point[1]) - y).pow(2));
    points
        .into_iter()
        .find(|point| stage.pick(*point).unwrap_or(TargetId::BACKDROP) == target.id)
}

//! Finds a sprite that is on one side of a wall before a frame, and on the other after it.

use super::Problem;
use super::hazards::{Hazards, Wall};
use crate::engine::stage::Stage;
use crate::engine::vm::{Identity, Machine, TargetId};
use crate::explore::walker::Walker;

/// How the bodies with walls stood before a frame.
#[derive(Default)]
pub struct Before {
    places: Vec<(Identity, TargetId, [f64; 2])>,
    /// For each body, how often it had been put somewhere.
    placings: Vec<u64>,
}

impl Before {
    pub fn note(&mut self, machine: &Machine, hazards: &Hazards) {
        self.placings.clear();
        self.placings
            .extend(hazards.bodies.iter().map(|body| body.placing.runs(machine)));
        self.places.clear();
        let has_walls = |sprite| {
            hazards
                .bodies
                .iter()
                .any(|it| it.sprite == sprite && !it.walls.is_empty())
        };
        let shown = machine
            .targets()
            .filter(|it| it.is_visible() && has_walls(it.sprite()));
        self.places
            .extend(shown.map(|it| (it.identity(), it.id, it.position())));
    }

    pub fn leaps_through_walls(&self, walker: &mut Walker, hazards: &Hazards) -> Vec<Problem> {
        /// A shorter move takes no sprite that can be seen right across anything.
        const SHORTEST_LEAP: f64 = 6.0;
        const WORK_OF_A_CHECK: u64 = 200;
        let machine = &walker.machine;
        let mut problems = Vec::new();
        for (body, placings) in hazards.bodies.iter().zip(&self.placings) {
            for (identity, id, from) in self
                .places
                .iter()
                .filter(|(it, ..)| it.sprite == body.sprite)
            {
                let now = machine.target(*id);
                let to = now.position();
                let moved = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
                if moved[0].max(moved[1]) < SHORTEST_LEAP
                    || now.identity() != *identity
                    || !now.is_visible()
                    || body.placing.runs(machine) > *placings
                {
                    continue;
                }
                // To be clear of a wall on both sides, it has to move by more than half its box.
                let bounds = machine.stage().drawable(*id).bounds();
                if moved[0] * 2.0 < bounds.right - bounds.left
                    && moved[1] * 2.0 < bounds.top - bounds.bottom
                {
                    continue;
                }
                walker.work += WORK_OF_A_CHECK;
                let mut stage = machine.stage().clone();
                let crossed = body
                    .walls
                    .iter()
                    .filter(|wall| is_crossed(**wall, &mut stage, *id, [*from, to]));
                problems.extend(crossed.map(|wall| Problem::Through(body.sprite, *wall)));
            }
        }
        problems
    }
}

/// Whether the sprite is clear of the wall at both ends of a move, and would have it right across
/// its middle somewhere between. Cutting a corner does not count.
fn is_crossed(wall: Wall, stage: &mut Stage, id: TargetId, [from, to]: [[f64; 2]; 2]) -> bool {
    const PLACES_TRIED: u32 = 8;
    const MOST_OF_IT: f64 = 0.75;
    let mut contact_at = |share: f64| {
        stage.set_position(
            id,
            [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])),
        );
        let contact = wall.contact(stage, id);
        let own = if contact.is_empty() {
            Vec::new()
        } else {
            stage.points_of(id, None)
        };
        (contact, own)
    };
    if !contact_at(0.0).0.is_empty() || !contact_at(1.0).0.is_empty() {
        return false;
    }
    let across = usize::from((to[0] - from[0]).abs() > (to[1] - from[1]).abs());
    let along = 1 - across;
    let extent = |points: &[[i32; 2]], axis: usize| {
        let places = || points.iter().map(|point| point[axis]);
        let ends = places().max().zip(places().min());
        ends.map_or(0.0, |(most, least)| f64::from(most - least + 1))
    };
    (1..PLACES_TRIED).any(|place| {
        let (contact, own) = contact_at(f64::from(place) / f64::from(PLACES_TRIED));
        // After less than its own length it can be clear of the wall, but not wholly across.
        !contact.is_empty()
            && extent(&contact, across) >= MOST_OF_IT * extent(&own, across)
            && (to[along] - from[along]).abs() >= MOST_OF_IT * extent(&own, along)
    })
}

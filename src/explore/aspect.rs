//! What makes one state differ from another, for a search.
//!
//! No two frames of a game are quite alike, and all the ways in which its parts can lie together are
//! too many to keep. So each aspect of a state is looked at by itself, and a state is new if one of
//! them has a value that it has not had.

use super::gauge::Distance;
use super::survey::Survey;
use crate::engine::vm::{Machine, TargetId};
use crate::model::digest::Digester;
use crate::model::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// How late it is, so that waiting gets somewhere.
    Clock,
    /// All milestones together.
    Scene,
    /// Roughly where a player is.
    Place(u8),
    PlaceInScene(u8),
    /// Where it is more exactly, and which way it faces.
    Pose(u8),
    SteeredNumber(u8),
    /// How far the aim is in steps.
    Approach,
    /// How far one of the aim's leads is.
    Lead(u8),
}

impl Aspect {
    /// How much of the search it gets.
    pub fn weight(self) -> f64 {
        match self {
            Aspect::Place(_) => 4.0,
            Aspect::PlaceInScene(_) | Aspect::Approach => 3.0,
            Aspect::Pose(_) | Aspect::Lead(_) => 2.0,
            Aspect::Clock | Aspect::Scene | Aspect::SteeredNumber(_) => 1.0,
        }
    }
}

/// An aspect's value in some state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Feature {
    pub aspect: Aspect,
    value: [i32; 3],
}

impl Feature {
    /// Distances are told apart more finely the smaller they are.
    pub fn of_distance(aspect: Aspect, distance: Distance) -> Feature {
        let rung = (distance.steps + 16.0 * distance.count).sqrt() as i32;
        Feature {
            aspect,
            value: [rung, 0, 0],
        }
    }

    /// The less, the more promising. It is 0 for an aspect that has no better or worse.
    pub fn remoteness(self) -> f64 {
        match self.aspect {
            Aspect::Approach | Aspect::Lead(_) => self.value[0].into(),
            _ => 0.0,
        }
    }
}

/// The features that do not depend on an aim.
pub fn features(machine: &Machine, survey: &Survey) -> Vec<Feature> {
    const FRAMES_OF_A_TICK: u64 = 15;
    const STEPS_OF_A_PLACE: f64 = 16.0;
    const STEPS_OF_A_POSE: f64 = 6.0;
    const DEGREES_OF_A_POSE: f64 = 15.0;
    let mut features = Vec::with_capacity(32);
    let mut add = |aspect, value| features.push(Feature { aspect, value });
    let rung = |number: f64, size: f64| (number / size).floor() as i32;
    let scene = scene(machine, survey);
    add(
        Aspect::Clock,
        [(machine.frame() / FRAMES_OF_A_TICK) as i32, 0, 0],
    );
    add(Aspect::Scene, [scene, 0, 0]);
    for (player, number) in survey.players.iter().zip(0..) {
        let view = machine.target(TargetId::at(player.sprite.index()));
        let [column, row] = view.position().map(|along| rung(along, STEPS_OF_A_PLACE));
        add(Aspect::Place(number), [column, row, 0]);
        add(Aspect::PlaceInScene(number), [column, row, scene]);
        let [column, row] = view.position().map(|along| rung(along, STEPS_OF_A_POSE));
        let facing = rung(view.direction(), DEGREES_OF_A_POSE);
        add(Aspect::Pose(number), [column, row, facing]);
    }
    for ((subject, usual_change), number) in survey.steered_numbers.iter().zip(0..) {
        let value = subject.read(machine).map_or(0.0, |it| it.to_number());
        add(
            Aspect::SteeredNumber(number),
            [rung(value, *usual_change / 2.0), 0, 0],
        );
    }
    features
}

/// A number for how all milestones stand.
pub fn scene(machine: &Machine, survey: &Survey) -> i32 {
    let mut digester = Digester::default();
    for subject in &survey.milestones {
        digester.value(&subject.read(machine).unwrap_or(Value::EMPTY));
    }
    digester.finish().0 as i32
}

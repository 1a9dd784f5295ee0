//! Makes up the next move, from the inputs that the project listens to.
//!
//! Each chooser has a style of its own, and leaves some of the keys alone. Among many of them there
//! are thus some that never press the key that starts the game again, and some that only wait.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::moves::{Keys, Move};
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Machine, TargetId};
use crate::model::limits;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};
use crate::model::value::Value;
use crate::replay::aim;
use crate::replay::controls::{AnswerSource, Controls};
use crate::replay::dice::Dice;
use crate::replay::random_player::OTHER_ANSWERS;

/// How many frames a style's moves last. No finger is quicker than two.
const TEMPOS: [RangeInclusive<u64>; 4] = [2..=6, 2..=12, 4..=20, 8..=40];
const LONG_WAIT: RangeInclusive<u64> = 15..=60;

pub struct Chooser<'a> {
    controls: &'a Controls,
    dice: Dice,
    /// The places of the keys that it uses.
    keys: Vec<usize>,
    tempo: RangeInclusive<u64>,
    only_waits: bool,
    last: Move,
}

impl<'a> Chooser<'a> {
    pub fn new(controls: &'a Controls, mut dice: Dice, last: Option<&Move>) -> Chooser<'a> {
        let count = controls.keys.len().min(limits::SEARCH_KEYS);
        let keys = (0..count).filter(|_| !dice.one_in(3)).collect();
        let only_waits = controls.are_none() || dice.one_in(12);
        let tempo = match only_waits {
            true => LONG_WAIT,
            false => TEMPOS[dice.below(TEMPOS.len())].clone(),
        };
        Chooser {
            controls,
            dice,
            keys,
            tempo,
            only_waits,
            last: last.cloned().unwrap_or_default(),
        }
    }

    pub fn next(&mut self, machine: &mut Machine) -> Move {
        let mut next = Move::waiting(self.dice.within(self.tempo.clone()) as u32);
        if machine.question().is_some() {
            next.answer = Some(self.answer(machine));
        }
        if !self.only_waits {
            next.keys = self.keys();
            if self.controls.uses_mouse() {
                self.use_mouse(machine, &mut next);
            }
        }
        self.last = next.clone();
        next
    }

    /// A person mostly changes one finger at a time, and holds few keys at once.
    fn keys(&mut self) -> Keys {
        const MOST_KEYS_HELD: usize = 3;
        let held = self.last.keys;
        let Some(&key) = self.dice.pick(&self.keys) else {
            return Keys::NONE;
        };
        if self.dice.one_in(50) {
            return self.keys.iter().copied().fold(Keys::NONE, Keys::with);
        }
        match self.dice.below(10) {
            0 => Keys::NONE,
            1 | 2 => held,
            3..=5 if held.has(key) => held.without(key),
            3..=5 if held.places().count() < MOST_KEYS_HELD => held.with(key),
            6 => Keys::only(key).with(self.keys[self.dice.below(self.keys.len())]),
            _ => Keys::only(key),
        }
    }

    fn use_mouse(&mut self, machine: &Machine, next: &mut Move) {
        let controls = self.controls;
        let has_button = controls.senses_button || !controls.clickable.is_empty();
        next.is_button_down = has_button
            && match self.last.is_button_down {
                true => controls.senses_button && self.dice.one_in(4),
                false => !self.dice.one_in(3),
            };
        let is_click = next.is_button_down && !self.last.is_button_down;
        let point = if is_click && !controls.clickable.is_empty() && !self.dice.one_in(8) {
            self.point_to_click(machine)
        } else if is_click || controls.follows_pointer && !self.dice.one_in(3) {
            Some(self.point_to_go_to(machine))
        } else {
            None
        };
        let inside = [STAGE_WIDTH, STAGE_HEIGHT].map(|side| side / 2.0 - 1.0);
        next.pointer = point
            .map(|point| [0, 1].map(|axis| point[axis].clamp(-inside[axis], inside[axis]) as i16));
    }

    fn point_to_click(&mut self, machine: &Machine) -> Option<[f64; 2]> {
        let clickable = &self.controls.clickable;
        let shown = machine.targets().filter(|it| it.is_visible());
        let targets: Vec<_> = shown
            .filter(|it| clickable.contains(&it.sprite()))
            .collect();
        let target = self.dice.pick(&targets)?;
        if target.sprite() == SpriteId::STAGE {
            return Some(self.dice.point_on_stage());
        }
        aim::click_point_of(machine, &[*target])
    }

    /// Anywhere, or at a sprite that shows, or near one.
    fn point_to_go_to(&mut self, machine: &Machine) -> [f64; 2] {
        const NEAR: usize = 50;
        let shown = machine
            .targets()
            .filter(|it| it.is_visible() && !it.is_stage());
        let places: Vec<_> = shown.map(|it| it.position()).collect();
        match (self.dice.pick(&places), self.dice.below(3)) {
            (Some(place), 0) => *place,
            (Some(place), 1) => place.map(|at| at + self.dice.below(2 * NEAR) as f64 - NEAR as f64),
            _ => self.dice.point_on_stage(),
        }
    }

    fn computed(
        &mut self,
        source: &AnswerSource,
        asker: SpriteId,
        machine: &mut Machine,
    ) -> Option<Value> {
        let [own, stage] = [asker, SpriteId::STAGE].map(|it| TargetId::at(it.index()));
        match source {
            AnswerSource::Value(input) => machine.value_of(input, own).ok(),
            AnswerSource::List(name) => {
                let mut lists = machine
                    .target(own)
                    .lists()
                    .chain(machine.target(stage).lists());
                let (_, items) = lists.find(|(it, _)| it == name)?;
                self.dice.pick(items).cloned()
            }
        }
    }

    fn answer(&mut self, machine: &mut Machine) -> Arc<str> {
        let Controls {
            answers,
            computed_answers,
            ..
        } = self.controls;
        let choice = self.dice.below(answers.len() + computed_answers.len());
        let known = match answers.get_index(choice) {
            Some(written) => Some(written.clone()),
            None => computed_answers
                .get(choice - answers.len())
                .and_then(|(sprite, source)| self.computed(source, *sprite, machine))
                .map(|value| value.to_name()),
        };
        let answer = match (known, self.dice.below(8)) {
            (_, 0) => self.dice.small_below(100).to_string(),
            (None, _) | (_, 1) => OTHER_ANSWERS[self.dice.below(OTHER_ANSWERS.len())].to_owned(),
            (Some(known), _) => known,
        };
        // An input file has one line for an answer, and drops the spaces around it.
        answer.replace(['\n', '\r'], " ").trim().into()
    }
}

//! Plays a project as a child might who does not know its goal: holds its keys for spells, moves
//! the mouse about, clicks what can be clicked, and answers questions.
//!
//! The same seed on the same run gives the same input. It draws none of the run's random numbers.

use std::ops::RangeInclusive;

use super::aim;
use super::controls::Controls;
use super::dice::Dice;
use super::key_repeat::KeyRepeat;
use crate::engine::compile::{Key, SpriteId};
use crate::engine::vm::{Event, Machine};
use crate::model::project::Project;

/// How many frames each thing lasts.
const TAP: RangeInclusive<u64> = 1..=4;
const SPELL: RangeInclusive<u64> = 5..=45;
const BETWEEN_KEYS: RangeInclusive<u64> = 2..=20;
const BETWEEN_CLICKS: RangeInclusive<u64> = 5..=30;
const POINTER_TRIP: RangeInclusive<u64> = 5..=40;
const THINKING: RangeInclusive<u64> = 3..=15;

/// A child has two hands.
const KEYS_AT_ONCE: usize = 2;

/// Answers that any question may get, beside those that the project looks for.
pub const OTHER_ANSWERS: [&str; 6] = ["yes", "no", "0", "7", "Sam", ""];

#[derive(Clone)]
pub struct RandomPlayer {
    controls: Controls,
    dice: Dice,
    /// Each with the frame before which it is let go.
    held: Vec<(Key, u64)>,
    key_repeat: KeyRepeat,
    next_key: u64,
    pointer: [f64; 2],
    /// Where the pointer is going, and the frame in which it gets there.
    trip: ([f64; 2], u64),
    button: Button,
    /// When the open question will be answered.
    answer_due: Option<u64>,
}

/// The mouse's button, with the frame before which that changes.
#[derive(Clone, Copy)]
enum Button {
    UpUntil(u64),
    DownUntil(u64),
}

impl RandomPlayer {
    pub fn new(project: &Project, seed: u64) -> RandomPlayer {
        RandomPlayer {
            controls: Controls::of(project),
            dice: Dice::new(seed),
            held: Vec::new(),
            key_repeat: KeyRepeat::default(),
            next_key: 0,
            pointer: [0.0, 0.0],
            trip: ([0.0, 0.0], 0),
            // The first frame is the project's, to put its sprites in their places.
            button: Button::UpUntil(2),
            answer_due: None,
        }
    }

    /// What it does before the machine's next frame. It has to be asked for every frame.
    pub fn events(&mut self, machine: &Machine) -> Vec<Event> {
        let frame = machine.frame() + 1;
        let mut events = Vec::new();
        self.use_keys(frame, &mut events);
        self.move_pointer(frame, &mut events);
        self.use_button(machine, frame, &mut events);
        events.extend(self.answer(machine, frame));
        events
    }

    fn use_keys(&mut self, frame: u64, events: &mut Vec<Event>) {
        let has_free_hand = self.held.len() < KEYS_AT_ONCE;
        if frame >= self.next_key && has_free_hand && !self.controls.keys.is_empty() {
            let choice = self.dice.below(self.controls.keys.len());
            let key = self.controls.keys[choice];
            if self.held.iter().all(|(held, _)| *held != key) {
                let end = frame + self.tap_or_spell();
                self.held.push((key, end));
                events.push(Event::KeyDown(key));
                // Mostly one key follows another, and now and then it joins it.
                let from = if self.dice.one_in(4) { frame } else { end };
                self.next_key = from + self.dice.within(BETWEEN_KEYS);
            }
        }
        let released = self.held.extract_if(.., |(_, end)| *end <= frame);
        events.extend(released.map(|(key, _)| Event::KeyUp(key)));
        let repeated = self.key_repeat.repeated_in(frame, events);
        events.extend(repeated.map(Event::KeyDown));
    }

    fn move_pointer(&mut self, frame: u64, events: &mut Vec<Event>) {
        // It rests while the button is down, so that a click ends on the sprite that it began on.
        if !self.controls.follows_pointer || matches!(self.button, Button::DownUntil(_)) {
            return;
        }
        if frame > self.trip.1 {
            self.trip = (
                self.dice.point_on_stage(),
                frame + self.dice.within(POINTER_TRIP),
            );
        }
        let (goal, arrival) = self.trip;
        let steps_left = (arrival + 1 - frame) as f64;
        for (along, goal) in self.pointer.iter_mut().zip(goal) {
            *along += ((goal - *along) / steps_left).round();
        }
        events.push(Event::MouseMove(self.pointer));
    }

    fn use_button(&mut self, machine: &Machine, frame: u64, events: &mut Vec<Event>) {
        match self.button {
            Button::DownUntil(end) if frame >= end => {
                events.push(Event::MouseUp);
                self.button = Button::UpUntil(frame + self.dice.within(BETWEEN_CLICKS));
            }
            Button::UpUntil(end) if frame >= end => {
                let Some(point) = self.point_to_click(machine) else {
                    self.button = Button::UpUntil(frame + self.dice.within(BETWEEN_CLICKS));
                    return;
                };
                self.pointer = point;
                events.extend([Event::MouseMove(point), Event::MouseDown]);
                let length = if self.controls.senses_button {
                    self.tap_or_spell()
                } else {
                    self.dice.within(TAP)
                };
                self.button = Button::DownUntil(frame + length);
            }
            _ => {}
        }
    }

    /// On something that can be clicked, or anywhere if the button itself is sensed.
    fn point_to_click(&mut self, machine: &Machine) -> Option<[f64; 2]> {
        let choices = self.controls.clickable.len() + usize::from(self.controls.senses_button);
        let choice = self.dice.below(choices);
        match self.controls.clickable.get_index(choice).copied() {
            Some(SpriteId::STAGE) => Some(self.dice.point_on_stage()),
            Some(sprite) => aim::click_point(machine, sprite),
            None => self.controls.senses_button.then_some(self.pointer),
        }
    }

    fn answer(&mut self, machine: &Machine, frame: u64) -> Option<Event> {
        if machine.question().is_none() {
            self.answer_due = None;
            return None;
        }
        let due = match self.answer_due.take() {
            Some(due) => due,
            None => frame + self.dice.within(THINKING),
        };
        if frame < due {
            self.answer_due = Some(due);
            return None;
        }
        let text = if self.controls.answers.is_empty() || self.dice.one_in(3) {
            OTHER_ANSWERS[self.dice.below(OTHER_ANSWERS.len())]
        } else {
            let choice = self.dice.below(self.controls.answers.len());
            &self.controls.answers[choice]
        };
        Some(Event::Answer(text.to_owned()))
    }

    fn tap_or_spell(&mut self) -> u64 {
        let lengths = if self.dice.one_in(3) { TAP } else { SPELL };
        self.dice.within(lengths)
    }
}

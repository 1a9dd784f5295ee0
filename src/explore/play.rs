//! A play that a search has found, as an input file and in words.

use std::fmt;

use super::context::Context;
use super::moves::Move;
use super::walker::{Observer, Walker};
use crate::engine::compile::{Key, SpriteId};
use crate::engine::vm::Event;
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::replay::driver::Scenario;

#[derive(Clone, Debug)]
pub struct Play {
    /// It repeats the run from the green flag.
    pub scenario: Scenario,
    pub frames: u64,
    /// What the player does from the start of the search, each before a frame. A held key's repeats
    /// are left out.
    pub deeds: Vec<(u64, Event)>,
    /// The sprites that the player steers.
    pub players: Vec<SpriteId>,
}

/// One thing for a person to do.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub frame: u64,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// For so many frames.
    Hold(Key, u64),
    Point([f64; 2]),
    /// At a point, or else where the pointer is, for so many frames.
    Click(Option<[f64; 2]>, u64),
    Answer(String),
}

impl Observer for Play {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        self.note_input(walker);
        false
    }
}

impl Play {
    /// Makes the moves from the start. A play that ends in an abort has the frame of that too.
    pub(super) fn of(moves: &[Move], context: &Context, walker: &mut Walker) -> Play {
        let players = context.survey.players.iter();
        let mut play = Play {
            scenario: context.scenario.clone(),
            frames: context.start.frame,
            deeds: Vec::new(),
            players: players.map(|it| it.sprite).collect(),
        };
        walker.go_to(&context.start);
        if walker.make_all(moves, &mut play).is_err() {
            play.note_input(walker);
        }
        play
    }

    fn note_input(&mut self, walker: &Walker) {
        self.frames = walker.machine.frame();
        for event in walker.events() {
            self.scenario.input.push(self.frames, event.clone());
        }
        let deeds = walker.deliberate_events().iter().cloned();
        self.deeds.extend(deeds.map(|event| (self.frames, event)));
    }

    pub fn input_file(&self) -> String {
        self.scenario.input_file(self.frames)
    }

    pub fn instructions(&self) -> Vec<Instruction> {
        let mut instructions: Vec<Instruction> = Vec::new();
        for (at, (frame, event)) in self.deeds.iter().enumerate() {
            let frames_until = |end: Event| {
                let ending = self.deeds[at..].iter().find(|(_, later)| *later == end);
                ending.map_or(self.frames + 1, |(end, _)| *end) - frame
            };
            let action = match event {
                Event::KeyDown(key) => Action::Hold(*key, frames_until(Event::KeyUp(*key))),
                Event::MouseMove(point) => Action::Point(*point),
                Event::MouseDown => {
                    let is_aim = |last: &mut Instruction| {
                        last.frame == *frame && matches!(last.action, Action::Point(_))
                    };
                    let point = match instructions.pop_if(is_aim).map(|aim| aim.action) {
                        Some(Action::Point(point)) => Some(point),
                        _ => None,
                    };
                    Action::Click(point, frames_until(Event::MouseUp))
                }
                Event::Answer(text) => Action::Answer(text.clone()),
                _ => continue,
            };
            instructions.push(Instruction {
                frame: *frame,
                action,
            });
        }
        instructions
    }
}

impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = |frames: &u64| counted(*frames as usize, "frame");
        match self {
            Action::Hold(key, frames) => write!(
                out,
                "hold {} for {}",
                printable(&key.to_string()),
                length(frames)
            ),
            Action::Point([x, y]) => write!(out, "move the mouse to x: {x} y: {y}"),
            Action::Click(Some([x, y]), frames) => write!(
                out,
                "click at x: {x} y: {y}, and hold for {}",
                length(frames)
            ),
            Action::Click(None, frames) => write!(out, "click, and hold for {}", length(frames)),
            Action::Answer(text) => write!(out, "answer \"{}\"", printable(&excerpt(text))),
        }
    }
}

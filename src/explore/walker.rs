//! A run that makes a search's moves, goes back to saved positions, and counts its work.
//!
//! The machine's count of sensing's work depends on what its caches hold, and so on which jobs a core
//! happened to get. A search leaves that out, and counts blocks and frames.

use super::moves::Move;
use crate::engine::compile::Key;
use crate::engine::vm::{Event, Fault, Machine, Progress, State};
use crate::replay::cancel::Cancel;
use crate::replay::driver;
use crate::replay::key_repeat::KeyRepeat;

/// A unit of work is one block.
const WORK_OF_A_FRAME: u64 = 20;
const WORK_OF_A_SCRIPT: u64 = 2;
/// A block that searches a list or draws with the pen counts for more, by the machine's own units.
const EFFORT_OF_A_BLOCK: u64 = 32;
/// For taking a snapshot, or going back to one.
const WORK_OF_A_JUMP: u64 = 100;

/// All that a run goes on from.
#[derive(Clone)]
pub struct Position {
    pub state: State,
    pub frame: u64,
    key_repeat: KeyRepeat,
}

pub struct Walker {
    pub machine: Machine,
    keys: Vec<Key>,
    key_repeat: KeyRepeat,
    /// Those of the last frame, and how many of them were not a held key's repeat.
    events: Vec<Event>,
    deliberate: usize,
    /// A frame that comes to more blocks than this is given up.
    pub patience: u64,
    pub cancel: Cancel,
    pub work: u64,
}

/// Why a frame has not come to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Abort {
    Fault(Fault),
    OutOfPatience,
    Cancelled,
}

/// Looks on while moves are made, for something that it waits for.
pub trait Observer {
    /// Moves are about to be tried from where these have led. It may move the walker.
    fn before_try(&mut self, _: &mut Walker, _made: &[Move]) {}

    fn before_frame(&mut self, _: &Machine) {}

    /// Whether it has to be shown each block of the next frame.
    fn follows_blocks(&self, _: &Machine) -> bool {
        false
    }

    fn before_block(&mut self, _: &mut Machine) {}

    /// Whether that has happened.
    fn after_frame(&mut self, _: &mut Walker) -> bool {
        false
    }

    /// The same, for what shows only once the last move is made. It may move the walker on.
    fn at_the_end(&mut self, _: &mut Walker) -> bool {
        false
    }
}

/// Waits for nothing.
pub struct Nobody;

impl Observer for Nobody {}

impl Walker {
    pub fn new(machine: Machine, keys: Vec<Key>) -> Walker {
        Walker {
            machine,
            keys,
            key_repeat: KeyRepeat::default(),
            events: Vec::new(),
            deliberate: 0,
            patience: u64::MAX,
            cancel: Cancel::default(),
            work: 0,
        }
    }

    pub fn position(&mut self) -> Position {
        self.work += WORK_OF_A_JUMP;
        Position {
            state: self.machine.snapshot(),
            frame: self.machine.frame(),
            key_repeat: self.key_repeat.clone(),
        }
    }

    pub fn go_to(&mut self, position: &Position) {
        self.work += WORK_OF_A_JUMP;
        self.machine.restore(&position.state);
        self.key_repeat = position.key_repeat.clone();
    }

    /// All the input of the last frame.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The part of it that a person would know of doing.
    pub fn deliberate_events(&self) -> &[Event] {
        &self.events[..self.deliberate]
    }

    /// If the observer sees what it waits for, the move ends there, and this gives its frames.
    pub fn make(&mut self, next: &Move, observer: &mut dyn Observer) -> Result<Option<u32>, Abort> {
        for frames in 1..=next.frames {
            let mut events = std::mem::take(&mut self.events);
            events.clear();
            if frames == 1 {
                self.change_hands(next, &mut events);
            }
            self.deliberate = events.len();
            let repeated = self
                .key_repeat
                .repeated_in(self.machine.frame() + 1, &events);
            events.extend(repeated.map(Event::KeyDown));
            let stepped = self.step(&events, observer);
            self.events = events;
            stepped?;
            if observer.after_frame(self) {
                return Ok(Some(frames));
            }
        }
        Ok(None)
    }

    /// Makes the moves in turn, and says whether the observer has seen what it waits for.
    pub fn make_all(&mut self, moves: &[Move], observer: &mut dyn Observer) -> Result<bool, Abort> {
        for next in moves {
            if self.make(next, observer)?.is_some() {
                return Ok(true);
            }
        }
        Ok(observer.at_the_end(self))
    }

    /// Adds the events with which a move starts.
    pub fn change_hands(&self, next: &Move, events: &mut Vec<Event>) {
        let machine = &self.machine;
        let wanted = || next.keys.places().map(|place| self.keys[place]);
        let is_wanted = |key: &Key| wanted().any(|held| held == *key);
        let down = machine.keys_down();
        let struck = next.struck.as_deref().unwrap_or_default();
        let released = down.iter().filter(|key| !is_wanted(key));
        events.extend(released.copied().map(Event::KeyUp));
        events.extend(struck.iter().copied().map(Event::KeyDown));
        let pressed = wanted().filter(|key| !down.contains(key) && !struck.contains(key));
        events.extend(pressed.map(Event::KeyDown));
        let tapped = struck.iter().filter(|key| !is_wanted(key));
        events.extend(tapped.copied().map(Event::KeyUp));

        if machine.is_mouse_down() && !next.is_button_down {
            events.push(Event::MouseUp);
        }
        if let Some(point) = next.pointer
            && point.map(i32::from) != machine.mouse_point()
        {
            events.push(Event::MouseMove(point.map(f64::from)));
        }
        if next.is_button_down && !machine.is_mouse_down() {
            events.push(Event::MouseDown);
        }
        if let Some(answer) = &next.answer
            && machine.question().is_some()
        {
            events.push(Event::Answer(answer.to_string()));
        }
    }

    /// Runs one frame on this input.
    pub fn step(&mut self, events: &[Event], observer: &mut dyn Observer) -> Result<(), Abort> {
        let machine = &mut self.machine;
        observer.before_frame(machine);
        let pause = match observer.follows_blocks(machine) {
            true => 0,
            false => u64::MAX,
        };
        let steps_before = machine.steps();
        let effort_before = machine.work_beside_sensing();
        let is_overlong = |machine: &Machine| machine.steps() - steps_before > self.patience;
        machine.begin_frame(events).map_err(Abort::Fault)?;
        machine.pause_at(pause);
        let progress = loop {
            match driver::run_frame(machine, |it| is_overlong(it) || self.cancel.is_requested()) {
                Ok(Progress::Paused) => observer.before_block(machine),
                progress => break progress,
            }
        };
        // Where a long frame is broken off depends on the machine's caches, so that must not show.
        if is_overlong(machine) {
            self.work += self.patience;
            return Err(Abort::OutOfPatience);
        }
        self.work += machine.steps() - steps_before
            + machine.work_beside_sensing().wrapping_sub(effort_before) / EFFORT_OF_A_BLOCK
            + WORK_OF_A_FRAME
            + WORK_OF_A_SCRIPT * machine.running_scripts() as u64;
        match progress.map_err(Abort::Fault)? {
            Progress::FrameOver => Ok(()),
            _ => Err(Abort::Cancelled),
        }
    }
}

//! Goes through every state that the keys can lead to, which is the only ground for "impossible".
//!
//! That takes a project whose inputs can be counted: a few keys, and no mouse, answers, dragging or
//! sliders. The player may do anything with those keys in each frame, and does not click the green
//! flag again.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::goal::{Finish, Goal};
use super::ground::Ground;
use super::moves::Keys;
use super::walker::{Mishap, Nobody, Observer, Walker};
use crate::engine::compile::Key;
use crate::engine::vm::{ClockUse, Event};
use crate::model::blocks::{Category, Opcode};
use crate::model::project::{Block, Input};
use crate::replay::controls::Controls;

const MOST_KEYS: usize = 6;
const WORK_OF_A_DIGEST: u64 = 100;

/// That no play reaches the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proof {
    pub states: usize,
    /// It holds only up to this frame, where plays would have gone on beyond it.
    pub last_frame: Option<u64>,
}

/// What the keys do in one frame.
struct Fingering {
    /// The keys that go down and start their scripts, in order.
    struck: Vec<Key>,
    /// Those that are down while the frame runs.
    held: Keys,
}

/// From where the walker stands. None if there is a way, or if the work or the memory runs out.
pub fn of_no_way(ground: &Ground, walker: &mut Walker, work: u64, bytes: usize) -> Option<Proof> {
    let goal = ground.goal.as_ref()?;
    let keyboard = Keyboard::of(ground)?;
    let clock_use = clock_use(goal)?.max(ground.outline.playable().clock_use());
    let fingerings = keyboard.fingerings();
    let most_work = walker.work + work;
    let mut finish = Finish::of(Some(goal));
    let mut seen = FxHashSet::default();
    let mut waiting = VecDeque::from([walker.position()]);
    let mut last_frame = None;
    while let Some(position) = waiting.pop_front() {
        if position.frame >= ground.last_frame {
            last_frame = Some(ground.last_frame);
            continue;
        }
        for fingering in &fingerings {
            walker.go_to(&position);
            let events = keyboard.events(fingering, walker.machine.keys_down());
            match walker.step(&events, &mut Nobody) {
                Ok(()) if finish.after_frame(walker) => return None,
                Ok(()) => {}
                // Real Scratch would go on, past greenflag's limit, and might get there.
                Err(Mishap::Fault(_) | Mishap::OutOfPatience | Mishap::Cancelled) => return None,
            }
            walker.work += WORK_OF_A_DIGEST;
            let situation = walker.machine.situation(clock_use);
            if seen.insert((situation, keyboard.lingering(fingering.held))) {
                waiting.push_back(walker.position());
            }
        }
        let each = position.state.bytes_beyond(&ground.start.state);
        let is_full = each * waiting.len() + 64 * seen.len() > bytes;
        if walker.work > most_work || is_full || walker.cancel.is_requested() {
            return None;
        }
    }
    Some(Proof {
        states: seen.len(),
        last_frame,
    })
}

/// How much of the clock the goal itself reads. None if it reads what no situation tells.
fn clock_use(goal: &Goal) -> Option<ClockUse> {
    use Opcode::*;
    let Goal::Condition { condition, .. } = goal else {
        return Some(ClockUse::None);
    };
    let is_untold = |it: &Block| {
        matches!(
            it.opcode,
            TimesSent | KeyPressed | MouseDown | MouseX | MouseY | Answer
        )
    };
    let names_mouse = |it: &Block| it.inputs.iter().any(|input| input.name() == "_mouse_");
    if condition.holds(|it| is_untold(it) || names_mouse(it)) {
        return None;
    }
    let reads_time = condition.holds(|it| matches!(it.opcode, Timer | Current | DaysSince2000));
    Some(if reads_time {
        ClockUse::Time
    } else {
        ClockUse::None
    })
}

struct Keyboard {
    keys: Vec<Key>,
    /// Those that a hat waits for, and those that `key pressed?` asks about.
    with_hats: Keys,
    asked_about: Keys,
}

impl Keyboard {
    /// None if the project takes other input, or keys that cannot be counted.
    fn of(ground: &Ground) -> Option<Keyboard> {
        let controls: &Controls = &ground.controls;
        let project = ground.outline.playable().project();
        let mut keyboard = Keyboard {
            keys: controls.keys.iter().copied().collect(),
            with_hats: Keys::NONE,
            asked_about: Keys::NONE,
        };
        let mut can_count = !controls.uses_mouse()
            && !controls.asks
            && !controls.takes_dragging
            && keyboard.keys.len() <= MOST_KEYS;
        for target in &project.targets {
            for script in target.scripts.iter().filter(|it| it.hat().is_some()) {
                for block in &script.blocks {
                    block.visit(&mut |inner| can_count = can_count && keyboard.note(inner));
                }
            }
        }
        can_count.then_some(keyboard)
    }

    /// False if the block takes input that cannot be counted.
    fn note(&mut self, block: &Block) -> bool {
        let noted = match block.opcode {
            Opcode::WhenKey => &mut self.with_hats,
            Opcode::KeyPressed => &mut self.asked_about,
            Opcode::Loudness | Opcode::Loud | Opcode::Username => {
                return false;
            }
            Opcode::WhenAbove => return block.inputs[0].name().eq_ignore_ascii_case("timer"),
            // A camera, a microphone or a device could do what greenflag's stand-ins do not.
            opcode => {
                let category = opcode.spec().category;
                let is_device =
                    category.is_extension() && !matches!(category, Category::Pen | Category::Music);
                // A reporter in a menu could name the mouse-pointer.
                let mut slots = opcode.spec().slots.iter().zip(&block.inputs);
                let computes_sprite = slots.any(|(slot, input)| {
                    matches!(input, Input::Block(_))
                        && slot.kind.menu().is_some_and(|it| it.offers_sprites())
                });
                return !is_device && !computes_sprite;
            }
        };
        let key = Key::from_name(&block.inputs[0].name());
        let place = self.keys.iter().position(|known| Some(*known) == key);
        place.inspect(|place| *noted = noted.with(*place)).is_some()
    }

    /// Every order of striking some of the keys that have hats, with every set of the others held.
    fn fingerings(&self) -> Vec<Fingering> {
        let mut orders: Vec<Vec<Key>> = vec![Vec::new()];
        let mut extended = 0;
        while let Some(order) = orders.get(extended).cloned() {
            for key in self.with_hats.places().map(|place| self.keys[place]) {
                if !order.contains(&key) {
                    orders.push([&order[..], &[key]].concat());
                }
            }
            extended += 1;
        }
        let mut sets = vec![Keys::NONE];
        for place in self.asked_about.places() {
            sets.extend(sets.clone().into_iter().map(|held| held.with(place)));
        }
        let pairs = orders
            .iter()
            .flat_map(|order| sets.iter().map(move |held| (order, held)));
        let fingering = |(order, held): (&Vec<Key>, &Keys)| Fingering {
            struck: order.clone(),
            held: *held,
        };
        pairs.map(fingering).collect()
    }

    fn events(&self, fingering: &Fingering, down: &[Key]) -> Vec<Event> {
        let held: Vec<_> = fingering
            .held
            .places()
            .map(|place| self.keys[place])
            .collect();
        let pressed = held.iter().filter(|key| !down.contains(key));
        let pressed = fingering.struck.iter().chain(pressed).copied();
        let released = down
            .iter()
            .chain(&fingering.struck)
            .filter(|key| !held.contains(key));
        let events = pressed
            .map(Event::KeyDown)
            .chain(released.copied().map(Event::KeyUp));
        events.collect()
    }

    /// The keys for which it matters that they are down already, since staying down starts no hat.
    fn lingering(&self, held: Keys) -> Keys {
        let places = held.places().filter(|place| self.with_hats.has(*place));
        places.fold(Keys::NONE, Keys::with)
    }
}

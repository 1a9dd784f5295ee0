//! Goes through every state that the keys can lead to, which is the only basis for "impossible".
//!
//! That takes a project whose inputs can be counted: a few keys, and no mouse, answers, dragging or
//! sliders. The player may do anything with those keys in each frame, and does not click the green
//! flag again.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::context::Context;
use super::goal::{Finish, Goal};
use super::moves::{Keys, Move, Trail};
use super::walker::{Nobody, Observer, Walker};
use crate::engine::compile::Key;
use crate::engine::vm::ClockUse;
use crate::model::blocks::{Category, Opcode};
use crate::model::project::{Block, Input};
use crate::replay::controls::Controls;

const MOST_KEYS: usize = 6;
const WORK_OF_A_DIGEST: u64 = 100;
/// Its digest, and its last move.
const BYTES_OF_A_STATE_SEEN: usize = 192;

/// That no play reaches the goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proof {
    pub states: usize,
    /// It holds only up to this frame, where plays would have gone on beyond it.
    pub last_frame: Option<u64>,
}

/// What trying every state has come to.
pub enum Exhaustion {
    NoWay(Proof),
    /// From where the walker stood.
    Way(Trail),
    /// The inputs cannot be counted, or the work or the memory has run out.
    Undecided,
}

/// From where the walker stands.
pub fn try_every_state(
    context: &Context,
    walker: &mut Walker,
    work: u64,
    bytes: usize,
) -> Exhaustion {
    let goal = context.goal.as_ref();
    let (Some(keyboard), Some(clock_use)) = (Keyboard::of(context), goal.and_then(clock_use))
    else {
        return Exhaustion::Undecided;
    };
    let clock_use = clock_use.max(context.outline.playable().clock_use());
    let moves = keyboard.moves();
    let most_work = walker.work + work;
    let mut finish = Finish::of(goal);
    let mut seen = FxHashSet::default();
    let mut waiting = VecDeque::from([(walker.position(), Trail::default(), 0)]);
    let mut bytes_waiting = 0;
    let mut last_frame = None;
    while let Some((position, trail, own_bytes)) = waiting.pop_front() {
        bytes_waiting -= own_bytes;
        if position.frame >= context.last_frame {
            last_frame = Some(context.last_frame);
            continue;
        }
        for next in &moves {
            walker.go_to(&position);
            // A held key's repeats are left out, since striking it again is one of the moves.
            let mut events = Vec::new();
            walker.change_hands(next, &mut events);
            // Real Scratch would go on past greenflag's limits, and might get there.
            let has_failed = walker.step(&events, &mut Nobody).is_err();
            let is_full = bytes_waiting + BYTES_OF_A_STATE_SEEN * seen.len() > bytes;
            if has_failed || is_full || walker.work > most_work || walker.cancel.is_requested() {
                return Exhaustion::Undecided;
            }
            if finish.after_frame(walker) {
                return Exhaustion::Way(trail.followed_by(vec![next.clone()]));
            }
            walker.work += WORK_OF_A_DIGEST;
            let situation = walker.machine.situation(clock_use);
            if seen.insert((situation, keyboard.lingering(next.keys))) {
                let reached = walker.position();
                let own_bytes = reached.state.bytes_beyond(&context.start.state);
                bytes_waiting += own_bytes;
                waiting.push_back((reached, trail.followed_by(vec![next.clone()]), own_bytes));
            }
        }
    }
    Exhaustion::NoWay(Proof {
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
            TimesSent | KeyPressed | MouseDown | MouseX | MouseY | Answer | Current | DaysSince2000
        )
    };
    let names_mouse = |it: &Block| it.inputs.iter().any(|input| input.name() == "_mouse_");
    if condition.holds(|it| is_untold(it) || names_mouse(it)) {
        return None;
    }
    Some(if goal.reads_clock() {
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
    fn of(context: &Context) -> Option<Keyboard> {
        let controls: &Controls = &context.controls;
        let project = context.outline.playable().project();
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
            // These give something else on another day, or for another player.
            Opcode::Loudness
            | Opcode::Loud
            | Opcode::Username
            | Opcode::Current
            | Opcode::DaysSince2000 => {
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
        let Some(place) = self.keys.iter().position(|known| Some(*known) == key) else {
            return false;
        };
        *noted = noted.with(place);
        true
    }

    /// Every order of striking some of the keys that have hats, with every set of the others held.
    fn moves(&self) -> Vec<Move> {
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
        let mut moves = Vec::new();
        for order in orders {
            let struck = (!order.is_empty()).then(|| order.into());
            moves.extend(sets.iter().map(|held| Move {
                struck: struck.clone(),
                ..Move::holding(*held, 1)
            }));
        }
        moves
    }

    /// The keys for which it matters that they are down already, since staying down starts no hat.
    fn lingering(&self, held: Keys) -> Keys {
        let places = held.places().filter(|place| self.with_hats.has(*place));
        places.fold(Keys::NONE, Keys::with)
    }
}

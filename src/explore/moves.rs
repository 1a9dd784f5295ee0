//! What a search does with the keys and the mouse, and the list of such moves that led somewhere.

use std::sync::Arc;

use crate::engine::compile::Key;

/// Some of a project's keys, by their places among its controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys(u64);

impl Keys {
    pub const NONE: Keys = Keys(0);

    pub fn only(place: usize) -> Keys {
        Keys(1 << place)
    }

    pub fn has(self, place: usize) -> bool {
        self.0 >> place & 1 == 1
    }

    pub fn with(self, place: usize) -> Keys {
        Keys(self.0 | 1 << place)
    }

    pub fn without(self, place: usize) -> Keys {
        Keys(self.0 & !(1 << place))
    }

    pub fn places(self) -> impl Iterator<Item = usize> {
        let end = u64::BITS - self.0.leading_zeros();
        (0..end as usize).filter(move |place| self.has(*place))
    }
}

/// How the player's hands lie for some frames.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Move {
    pub keys: Keys,
    /// Keys that go down first, in this order, and come up at once unless they are held.
    pub struck: Option<Arc<[Key]>>,
    /// Where the pointer goes, unless it stays.
    pub pointer: Option<[i16; 2]>,
    pub is_button_down: bool,
    /// It is given at the start, if a question is open then.
    pub answer: Option<Arc<str>>,
    pub frames: u32,
}

impl Move {
    pub fn holding(keys: Keys, frames: u32) -> Move {
        Move {
            keys,
            frames,
            ..Move::default()
        }
    }

    pub fn waiting(frames: u32) -> Move {
        Move::holding(Keys::NONE, frames)
    }

    pub fn pointing(point: [i16; 2], frames: u32) -> Move {
        Move {
            pointer: Some(point),
            ..Move::waiting(frames)
        }
    }

    /// Whether it only goes on with the move before.
    pub fn prolongs(&self, earlier: &Move) -> bool {
        self.keys == earlier.keys
            && self.is_button_down == earlier.is_button_down
            && (self.pointer.is_none() || self.pointer == earlier.pointer)
            && self.answer.is_none()
            && self.struck.is_none()
    }
}

/// The moves from the start of a search to some state. Trails share their beginnings.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Leg>>);

struct Leg {
    earlier: Trail,
    moves: Box<[Move]>,
}

impl Trail {
    pub fn followed_by(&self, moves: Vec<Move>) -> Trail {
        Trail(Some(Arc::new(Leg {
            earlier: self.clone(),
            moves: moves.into(),
        })))
    }

    /// The moves of each leg, the last leg first.
    pub fn legs(&self) -> impl Iterator<Item = &[Move]> {
        let legs = std::iter::successors(self.0.as_deref(), |leg| leg.earlier.0.as_deref());
        legs.map(|leg| &leg.moves[..])
    }

    pub fn last_move(&self) -> Option<&Move> {
        self.legs().flat_map(<[Move]>::last).next()
    }

    pub fn frames(&self) -> u64 {
        self.legs().flatten().map(|it| u64::from(it.frames)).sum()
    }

    pub fn moves(&self) -> Vec<Move> {
        let mut legs: Vec<_> = self.legs().collect();
        legs.reverse();
        legs.concat()
    }
}

/// Leg by leg, since dropping them inside one another would take stack for each.
impl Drop for Leg {
    fn drop(&mut self) {
        let mut earlier = self.earlier.0.take();
        while let Some(mut leg) = earlier.and_then(Arc::into_inner) {
            earlier = leg.earlier.0.take();
        }
    }
}

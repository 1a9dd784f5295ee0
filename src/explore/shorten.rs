//! Cuts a search's wandering moves down to what a person could follow.
//!
//! It goes through the moves again and again, tries a simpler version of each stretch, and keeps it
//! if the observer still sees what it waits for.

use super::moves::Move;
use super::walker::{Nobody, Observer, Position, Walker};

struct Shortener<'a> {
    walker: &'a mut Walker,
    observer: &'a mut dyn Observer,
    moves: Vec<Move>,
    most_work: u64,
}

/// The moves start where the walker stands. They come back as they are if they do not satisfy the
/// observer.
pub fn shorten(
    walker: &mut Walker,
    moves: Vec<Move>,
    observer: &mut dyn Observer,
    work: u64,
) -> Vec<Move> {
    let start = walker.position();
    let mut shortener = Shortener {
        most_work: walker.work + work,
        walker,
        observer,
        moves,
    };
    if !shortener.try_from(&start, 0, joined(shortener.moves.clone())) {
        return shortener.moves;
    }
    let mut stretch = shortener.moves.len().next_power_of_two();
    while stretch > 1 {
        shortener.pass(&start, stretch, simpler_stretches);
        stretch /= 2;
    }
    loop {
        let before = shortener.moves.clone();
        shortener.pass(&start, 2, simpler_stretches);
        shortener.pass(&start, 1, simpler_moves);
        if shortener.moves == before {
            return before;
        }
    }
}

/// Gives simpler versions of a stretch, the simplest first. It is told the move before.
type Simplifier = fn(&[Move], Option<&Move>) -> Vec<Vec<Move>>;

impl Shortener<'_> {
    fn has_work_left(&self) -> bool {
        self.walker.work < self.most_work && !self.walker.cancel.is_requested()
    }

    fn pass(&mut self, start: &Position, stretch: usize, simplify: Simplifier) {
        let mut position = start.clone();
        let mut at = 0;
        while at < self.moves.len() && self.has_work_left() {
            let end = (at + stretch).min(self.moves.len());
            let before = at.checked_sub(1).map(|before| &self.moves[before]);
            let mut simpler = simplify(&self.moves[at..end], before);
            simpler.retain(|version| version[..] != self.moves[at..end]);
            let is_simplified = simpler.into_iter().any(|version| {
                let rest = joined([&version[..], &self.moves[end..]].concat());
                self.has_work_left() && self.try_from(&position, at, rest)
            });
            if !is_simplified {
                self.walker.go_to(&position);
                if self
                    .walker
                    .make_all(&self.moves[at..end], &mut Nobody)
                    .is_err()
                {
                    break;
                }
                position = self.walker.position();
                at = end;
            }
        }
        self.moves = joined(std::mem::take(&mut self.moves));
    }

    /// Puts `rest` in the place of the moves from `at` on, as far as it is needed, if it will do.
    fn try_from(&mut self, position: &Position, at: usize, mut rest: Vec<Move>) -> bool {
        self.observer.before_try(self.walker, &self.moves[..at]);
        self.walker.go_to(position);
        let mut is_seen = false;
        for made in 0..rest.len() {
            match self.walker.make(&rest[made], self.observer) {
                Ok(None) => continue,
                Ok(Some(frames)) => rest[made].frames = frames,
                Err(_) => return false,
            }
            rest.truncate(made + 1);
            is_seen = true;
            break;
        }
        if !is_seen && !self.observer.at_the_end(self.walker) {
            return false;
        }
        self.moves.truncate(at);
        self.moves.extend(rest);
        true
    }
}

/// Makes one move of each run that only prolongs its first.
pub fn joined(moves: Vec<Move>) -> Vec<Move> {
    let mut joined: Vec<Move> = Vec::new();
    for next in moves {
        match joined.last_mut() {
            Some(last) if next.prolongs(last) => last.frames += next.frames,
            _ => joined.push(next),
        }
    }
    joined
}

/// Leaves it out, or waits for as long, or makes its longest move for as long.
fn simpler_stretches(stretch: &[Move], _: Option<&Move>) -> Vec<Vec<Move>> {
    let frames = stretch.iter().map(|it| it.frames).sum();
    let mut versions = vec![Vec::new()];
    if let [_, _, ..] = stretch
        && let Some(longest) = stretch.iter().max_by_key(|it| it.frames)
    {
        versions.push(vec![Move::waiting(frames)]);
        versions.push(vec![Move {
            frames,
            ..longest.clone()
        }]);
    }
    versions
}

/// Leaves it out, or goes on with the move before, or does without one of its parts, or ends sooner.
fn simpler_moves(stretch: &[Move], before: Option<&Move>) -> Vec<Vec<Move>> {
    const FEWEST_FRAMES_CUT: u32 = 8;
    let own = &stretch[0];
    let mut versions = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Move)| {
        let mut version = own.clone();
        change(&mut version);
        versions.push(vec![version]);
    };
    for place in own.keys.places() {
        vary(&|it| it.keys = it.keys.without(place));
    }
    vary(&|it| it.is_button_down = false);
    vary(&|it| it.pointer = None);
    vary(&|it| it.answer = None);
    if own.frames >= 2 * FEWEST_FRAMES_CUT {
        vary(&|it| it.frames /= 2);
        vary(&|it| it.frames -= FEWEST_FRAMES_CUT);
    }
    // A pass takes the move before as it is, so only a move that adds no key is sure to be simpler.
    let prolonged = before.filter(|before| {
        before.keys.places().count() <= own.keys.places().count() && !before.is_button_down
    });
    let prolonged = prolonged.map(|before| vec![Move::holding(before.keys, own.frames)]);
    [Vec::new()]
        .into_iter()
        .chain(prolonged)
        .chain(versions)
        .collect()
}

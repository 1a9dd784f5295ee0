//! Cuts out the stretches of a play that end where they began.
//!
//! A search wanders, and each try at a shorter play costs a replay. These cuts are the likeliest to
//! do, and the longest, so they come before all others.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::aspect;
use super::moves::Move;
use super::shorten::joined;
use super::survey::Survey;
use super::walker::{Observer, Walker};
use crate::engine::vm::TargetId;
use crate::model::digest::{Digest, Digester};

/// Notes after each frame how things stand, as far as a player would care.
struct Log<'a> {
    survey: &'a Survey,
    standings: Vec<Digest>,
}

impl Observer for Log<'_> {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        let machine = &walker.machine;
        let mut digester = Digester::default();
        digester.whole(aspect::scene(machine, self.survey) as u32);
        digester.count(machine.targets().count());
        for player in &self.survey.players {
            let view = machine.target(TargetId::at(player.sprite.index()));
            digester.numbers(view.position());
        }
        for (subject, _) in &self.survey.steered_numbers {
            digester.number(subject.read(machine).map_or(0.0, |it| it.to_number()));
        }
        self.standings.push(digester.finish());
        false
    }
}

/// The moves start where the walker stands, and it is left there. A cut is kept only if the observer
/// still sees what it waits for.
pub fn cut(
    walker: &mut Walker,
    moves: Vec<Move>,
    survey: &Survey,
    observer: &mut dyn Observer,
    work: u64,
) -> Vec<Move> {
    let start = walker.position();
    let most_work = walker.work + work;
    let mut log = Log {
        survey,
        standings: Vec::new(),
    };
    if survey.players.is_empty() || walker.make_all(&moves, &mut log).is_err() {
        walker.go_to(&start);
        return moves;
    }
    let frames: Vec<_> = moves.iter().flat_map(frame_by_frame).collect();
    let without = |cuts: &[Range<usize>]| {
        let kept = (0..frames.len()).filter(|frame| !cuts.iter().any(|cut| cut.contains(frame)));
        joined(kept.map(|frame| frames[frame].clone()).collect())
    };
    let mut will_do = |cuts: &[Range<usize>]| {
        walker.go_to(&start);
        let may_try = walker.work < most_work && !walker.cancel.is_requested();
        may_try && walker.make_all(&without(cuts), observer) == Ok(true)
    };

    let mut cuts = detours(&log.standings);
    if !will_do(&cuts) {
        for detour in std::mem::take(&mut cuts) {
            cuts.push(detour);
            if !will_do(&cuts) {
                cuts.pop();
            }
        }
    }
    walker.go_to(&start);
    without(&cuts)
}

fn frame_by_frame(whole: &Move) -> impl Iterator<Item = Move> {
    let first = Move {
        frames: 1,
        ..whole.clone()
    };
    let later = Move {
        is_button_down: whole.is_button_down,
        ..Move::holding(whole.keys, 1)
    };
    let all = std::iter::once(first).chain(std::iter::repeat(later));
    all.take(whole.frames as usize)
}

/// The places of the frames in each detour, the longest first. No two overlap.
fn detours(standings: &[Digest]) -> Vec<Range<usize>> {
    const MOST_DETOURS: usize = 100;
    // Two frames in a row tell a sprite that rises through a place from one that falls through it.
    let pairs = standings.windows(2);
    let last_seen: FxHashMap<_, _> = pairs.zip(0..).collect();
    let mut detours = Vec::new();
    let mut at = 0;
    while let Some(pair) = standings.get(at..at + 2) {
        let again = last_seen[pair];
        if again > at {
            detours.push(at + 2..again + 2);
        }
        at = again + 1;
    }
    detours.sort_by_key(|detour| std::cmp::Reverse(detour.len()));
    detours.truncate(MOST_DETOURS);
    detours
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_way_out_and_back_is_a_detour_and_passing_the_other_way_is_not() {
        let found =
            |places: &[u128]| detours(&places.iter().copied().map(Digest).collect::<Vec<_>>());
        assert_eq!(found(&[1, 2, 3, 2, 1]), []);
        let [detour] = &found(&[1, 2, 7, 8, 1, 2, 3])[..] else {
            panic!("there is one detour");
        };
        assert_eq!(*detour, 2..6);
    }
}

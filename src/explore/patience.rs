//! Tells a frame that is long but does its work from one whose loop never ends.
//!
//! A search gives up a frame after so many blocks, which is its *patience*. That starts low, so that
//! an endless loop costs little, and grows with the long frames that are seen to end.

use super::moves::Move;
use super::walker::{Abort, Nobody, Observer, Walker};
use crate::model::diagnostic::Span;

pub const FIRST_PATIENCE: u64 = 200_000;
/// In each of them the loop goes round a million times.
pub const FRAMES_OF_AN_ENDLESS_LOOP: u32 = 3;

/// Counts the frames in a row in which a loop has used up its turn, and waits for that to be
/// settled one way or the other.
#[derive(Default)]
struct LoopWatch {
    unfinished: Option<Span>,
    frames: u32,
}

impl Observer for LoopWatch {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        self.unfinished = walker.machine.unfinished_loop();
        self.frames += 1;
        self.unfinished.is_none() || self.frames >= FRAMES_OF_AN_ENDLESS_LOOP
    }
}

/// Makes moves whose last frame has been too long, with all the patience that it takes. Gives the
/// loop, if one goes on and on there. Otherwise the walker is left with more patience.
pub fn endless_loop(walker: &mut Walker, moves: &[Move]) -> Result<Option<Span>, Abort> {
    let Some((last, earlier)) = moves.split_last() else {
        return Ok(None);
    };
    let up_to_it = Move {
        frames: last.frames - 1,
        ..last.clone()
    };
    let from_it = Move {
        frames: FRAMES_OF_AN_ENDLESS_LOOP,
        answer: last.answer.clone().filter(|_| last.frames == 1),
        ..last.clone()
    };
    let before = [earlier, &[up_to_it]].concat();
    walker.make_all(&before, &mut Nobody)?;

    let patience = std::mem::replace(&mut walker.patience, u64::MAX);
    let steps_before = walker.machine.steps();
    let mut watch = LoopWatch::default();
    let made = walker.make(&from_it, &mut watch);
    let endless = watch.unfinished.filter(|_| made.is_ok());
    walker.patience = match endless {
        Some(_) => patience,
        None => (4 * patience).max(2 * (walker.machine.steps() - steps_before)),
    };
    made.map(|_| endless)
}

/// Many large projects build their world in their first frames. This gives the walker the patience
/// for those, and leaves it after the last of them, or else where it was.
pub fn pass_long_opening(walker: &mut Walker) {
    const FRAMES_OF_AN_OPENING: u32 = 30;
    const WORK_OF_AN_OPENING: u64 = 10_000_000;
    let most_work = walker.work + WORK_OF_AN_OPENING;
    let one_frame = [Move::waiting(1)];
    let mut opened = walker.position();
    for _ in 0..FRAMES_OF_AN_OPENING {
        let (before, steps_before) = (walker.position(), walker.machine.steps());
        match walker.make_all(&one_frame, &mut Nobody) {
            Ok(_) => {}
            Err(Abort::OutOfPatience) => {
                walker.go_to(&before);
                if endless_loop(walker, &one_frame) != Ok(None) {
                    break;
                }
            }
            Err(_) => break,
        }
        if walker.machine.steps() - steps_before > FIRST_PATIENCE {
            opened = walker.position();
        }
        if walker.work > most_work {
            break;
        }
    }
    walker.go_to(&opened);
}

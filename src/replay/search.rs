//! Finds the next or the last moment at which something holds.

use super::subject::{Field, Subject};
use super::timeline::{Moment, Timeline};
use crate::engine::vm::{Fault, Place};
use crate::model::project::Store;
use crate::model::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// Is shown a run's moments in order.
pub trait Watchpoint {
    type Find;

    /// The moments that follow come after this one.
    fn start(&mut self, timeline: &mut Timeline);

    fn look(&mut self, timeline: &mut Timeline) -> Option<Self::Find>;
}

/// Why a search ended with nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// It came to the start of the run.
    Start,
    /// Nothing more can happen.
    Rest,
    /// It came to the last frame that it was allowed.
    Limit,
    Interrupted,
    Fault(Fault),
}

impl Timeline {
    /// Goes on to the first moment that the watchpoint picks, no further than the end of the frame
    /// `limit`.
    pub fn search_forwards<L: Watchpoint>(
        &mut self,
        watchpoint: &mut L,
        limit: u64,
    ) -> Result<L::Find, Miss> {
        // A cancel may read a clock, which is too slow to do after every block.
        const MOMENTS_BETWEEN_CHECKS: u64 = 64;
        watchpoint.start(self);
        let mut moments: u64 = 0;
        while self.now() < Moment::after(limit) {
            self.advance().map_err(Miss::Fault)?;
            if let Some(found) = watchpoint.look(self) {
                return Ok(found);
            }
            moments += 1;
            if moments.is_multiple_of(MOMENTS_BETWEEN_CHECKS) && self.cancel.is_requested() {
                return Err(Miss::Interrupted);
            }
            if self.is_over() {
                return Err(Miss::Rest);
            }
        }
        Err(Miss::Limit)
    }

    /// Goes back to the last moment that the watchpoint picks and that is `eligible`, from one
    /// snapshot after another.
    pub fn search_backwards<L: Watchpoint>(
        &mut self,
        watchpoint: &mut L,
        eligible: impl Fn(Moment) -> bool,
    ) -> Result<L::Find, Miss> {
        let mut last = self.now();
        while last.frame > 0 {
            self.restore(last.frame - 1);
            let start = self.now();
            let mut latest = None;
            watchpoint.start(self);
            while self.now() < last {
                self.advance().map_err(Miss::Fault)?;
                let found = watchpoint.look(self).filter(|_| eligible(self.now()));
                latest = found.map(|found| (self.now(), found)).or(latest);
            }
            self.seek(latest.as_ref().map_or(start, |(moment, _)| *moment))
                .map_err(Miss::Fault)?;
            match latest {
                Some((_, found)) => return Ok(found),
                None if self.cancel.is_requested() => return Err(Miss::Interrupted),
                None => last = start,
            }
        }
        Err(Miss::Start)
    }

    /// The block that last set a subject, up to and with the last one that has run. The run stays
    /// where it is.
    pub fn last_setting(&mut self, subject: &Subject) -> Result<Assignment, Miss> {
        self.last(&mut WriteWatchpoint::new(subject.clone()))
    }

    /// The same, of the blocks that changed it.
    pub fn last_change(&mut self, subject: &Subject) -> Result<Assignment, Miss> {
        self.last(&mut Changes(WriteWatchpoint::new(subject.clone())))
    }

    /// The last thing that the watchpoint finds up to now. The run stays where it is.
    pub fn last<L: Watchpoint>(&mut self, watchpoint: &mut L) -> Result<L::Find, Miss> {
        let now = self.now();
        let found = self.search_backwards(watchpoint, |_| true);
        self.seek(now).map_err(Miss::Fault)?;
        found
    }
}

struct Changes(WriteWatchpoint);

impl Watchpoint for Changes {
    type Find = Assignment;

    fn start(&mut self, timeline: &mut Timeline) {
        self.0.start(timeline);
    }

    fn look(&mut self, timeline: &mut Timeline) -> Option<Assignment> {
        self.0
            .look(timeline)
            .filter(|setting| self.0.is_change(setting))
    }
}

/// A block has set a subject, or the subject has changed between frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// Just before it happened.
    pub moment: Moment,
    pub by: Option<Place>,
    /// None while its clone is not there.
    pub from: Option<Value>,
    pub to: Option<Value>,
}

/// Looks out for a subject being set.
pub struct WriteWatchpoint {
    pub subject: Subject,
    last: Reading,
}

/// The subject's value at a moment, and the block that was about to run.
struct Reading {
    moment: Moment,
    place: Option<Place>,
    value: Option<Value>,
}

impl WriteWatchpoint {
    pub fn new(subject: Subject) -> WriteWatchpoint {
        WriteWatchpoint {
            subject,
            last: Reading {
                moment: Moment::after(0),
                place: None,
                value: None,
            },
        }
    }

    /// Whether a setting has left the subject otherwise than it was. Any edit of a list is taken
    /// to.
    pub fn is_change(&self, setting: &Assignment) -> bool {
        matches!(self.subject.field, Field::Stored(Store::List, _))
            || differ(&setting.from, &setting.to)
    }

    fn read(&self, timeline: &Timeline) -> Reading {
        Reading {
            moment: timeline.now(),
            place: timeline.machine.place(),
            value: self.subject.read(&timeline.machine),
        }
    }
}

pub fn differ(a: &Option<Value>, b: &Option<Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => !a.is_same(b) && *a.units() != *b.units(),
        _ => a.is_some() != b.is_some(),
    }
}

impl Watchpoint for WriteWatchpoint {
    type Find = Assignment;

    fn start(&mut self, timeline: &mut Timeline) {
        self.last = self.read(timeline);
    }

    fn look(&mut self, timeline: &mut Timeline) -> Option<Assignment> {
        let reading = self.read(timeline);
        let before = std::mem::replace(&mut self.last, reading);
        let is_set = before
            .place
            .is_some_and(|place| self.subject.is_set_at(&place, &timeline.machine));
        if !is_set && !differ(&before.value, &self.last.value) {
            return None;
        }
        Some(Assignment {
            moment: before.moment,
            by: before.place,
            from: before.value,
            to: self.last.value.clone(),
        })
    }
}

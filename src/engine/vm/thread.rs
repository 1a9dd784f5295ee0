//! Running scripts, and the list in which they take their turns.

use super::target::TargetId;
use crate::engine::compile::{CallId, Pc};
use crate::model::value::Value;

/// A slot, and which of the threads that have had it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ThreadId {
    slot: u32,
    serial: u64,
}

impl ThreadId {
    pub(super) fn slot(self) -> usize {
        self.slot as usize
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thread {
    pub id: ThreadId,
    pub target: TargetId,
    pub script: u32,
    pub status: Status,
    /// False once `stop all` has dropped it. It may still get its turn in that pass.
    pub listed: bool,
    pub fiber: Box<Fiber>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Running,
    /// Its next turn is in the first pass of the next frame.
    Resting,
    Parked(Until),
    Finished,
    /// Stopped from outside.
    Killed,
}

/// What a parked thread waits for. It goes on at the start of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Until {
    Time(f64),
    /// The end of the sound with this serial.
    Silence(u64),
    Answer,
    /// A time, in the middle of its block.
    Fetched(f64),
}

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Status::Finished | Status::Killed)
    }
}

/// Where a thread is in its script.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fiber {
    pub pc: Pc,
    /// Whether it runs without screen refresh.
    pub warp: bool,
    pub calls: Vec<Call>,
    /// Those of each call, and then the temporaries of a block that it is parked in.
    pub arguments: Vec<Value>,
    /// Where the innermost call's arguments start.
    pub first_argument: u32,
    /// The counts of the `repeat`s that it is in.
    pub counts: Vec<f64>,
    pub activity: Activity,
    /// Whether it has made a call in this turn, and so may be back at the same place by another
    /// way.
    pub called: bool,
}

/// A custom block that a thread is in, with what to go back to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub site: CallId,
    pub first_argument: u32,
    pub counts: u32,
    pub warp: bool,
}

/// A block that takes several turns.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    None,
    Timer(Timer),
    Glide(Timer, Glide),
    Scripts(Vec<ThreadId>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timer {
    pub start: f64,
    pub duration: f64,
    /// It gives way once before it first looks at the clock.
    pub fresh: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glide {
    pub from: [f64; 2],
    pub to: [f64; 2],
    /// Scratch picks a random position again on every turn, and keeps the first.
    pub wasted_draws: u64,
}

impl Fiber {
    /// Keeps its memory, so that starting a script allocates nothing.
    #[inline]
    pub fn reset(&mut self, start: Pc) {
        self.pc = start;
        self.warp = false;
        self.first_argument = 0;
        self.calls.clear();
        self.arguments.clear();
        self.counts.clear();
        self.activity = Activity::None;
    }

    /// Goes into a custom block, whose arguments are to be pushed next.
    #[inline]
    pub fn enter(&mut self, site: CallId) {
        self.calls.push(Call {
            site,
            first_argument: self.first_argument,
            counts: self.counts.len() as u32,
            warp: self.warp,
        });
        self.first_argument = self.arguments.len() as u32;
        self.called = true;
    }

    /// Leaves the innermost custom block, and says which call that was.
    #[inline]
    pub fn leave(&mut self) -> Option<CallId> {
        let call = self.calls.pop()?;
        self.arguments.truncate(self.first_argument as usize);
        self.counts.truncate(call.counts as usize);
        self.first_argument = call.first_argument;
        self.warp = call.warp;
        Some(call.site)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Threads {
    slots: Vec<Thread>,
    vacant: Vec<u32>,
    /// The slots, in the order of their turns.
    order: Vec<u32>,
    started: u64,
}

impl Threads {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// How many threads the run has started.
    pub fn started(&self) -> u64 {
        self.started
    }

    /// For each slot that is in use, the place of its thread's turn.
    pub fn places_by_slot(&self) -> Vec<usize> {
        let mut places = vec![0; self.slots.len()];
        for (place, slot) in self.order.iter().enumerate() {
            places[*slot as usize] = place;
        }
        places
    }

    /// The thread whose turn is at this place.
    #[inline]
    pub fn at(&mut self, place: usize) -> &mut Thread {
        &mut self.slots[self.order[place] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Thread> {
        self.order.iter().map(|slot| &self.slots[*slot as usize])
    }

    /// The thread or, if it has been restarted, the one that runs its script now.
    pub fn in_slot_of(&self, id: ThreadId) -> &Thread {
        &self.slots[id.slot as usize]
    }

    /// The thread, unless it has been restarted or is out of the list.
    #[inline]
    pub fn get(&self, id: ThreadId) -> Option<&Thread> {
        self.slots
            .get(id.slot as usize)
            .filter(|thread| thread.id == id && thread.listed)
    }

    #[inline]
    pub fn get_mut(&mut self, id: ThreadId) -> Option<&mut Thread> {
        Some(&mut self.slots[id.slot as usize]).filter(|thread| thread.id == id && thread.listed)
    }

    /// Starts a script at the end of the list, or in the place of the thread that it replaces.
    #[inline]
    pub fn start(
        &mut self,
        replaced: Option<ThreadId>,
        target: TargetId,
        script: u32,
        start: Pc,
    ) -> ThreadId {
        let slot = match replaced {
            Some(old) => old.slot,
            None => {
                let slot = self.vacant.pop().unwrap_or(self.slots.len() as u32);
                self.order.push(slot);
                slot
            }
        };
        self.started += 1;
        let id = ThreadId {
            slot,
            serial: self.started,
        };
        if slot as usize == self.slots.len() {
            self.slots.push(Thread {
                id,
                target,
                script,
                status: Status::Running,
                listed: true,
                fiber: Box::default(),
            });
        }
        let thread = &mut self.slots[slot as usize];
        thread.id = id;
        thread.target = target;
        thread.script = script;
        thread.status = Status::Running;
        thread.listed = true;
        thread.fiber.reset(start);
        id
    }

    #[inline]
    pub fn remove(&mut self, unwanted: impl Fn(&Thread) -> bool) {
        self.order.retain(|slot| {
            let thread = &mut self.slots[*slot as usize];
            let kept = !unwanted(thread);
            if !kept {
                thread.listed = false;
                self.vacant.push(*slot);
            }
            kept
        });
    }
}

//! The small face of the library.

mod error;
mod view;

use std::path::Path;

pub use error::Error;
pub use view::{Machine, Target, Value};

use crate::engine::compile::Purpose;
use crate::engine::vm;
use crate::engine::vm::{Event, State, TargetId};
use crate::host::disk::LocalDisk;
use crate::model::stack;
use crate::open;
use crate::open::{LoadError, Loaded, Options};
use crate::text::{Dialect, ReporterScope};

/// A running project.
///
/// ```
/// use greenflag::Run;
/// use greenflag::compile::Key;
/// use greenflag::vm::Event;
///
/// let mut run = Run::from_text("when [space v] key pressed\nchange x by 10", 1)?;
/// let start = run.snapshot();
///
/// run.send(Event::KeyDown(Key::Space));
/// run.step(30)?;
/// assert_eq!(run.value("Sprite1", "(x position) * 2")?.to_number(), 20.0);
///
/// run.restore(&start)?;
/// assert_eq!(run.machine().frame(), 0);
/// assert_eq!(run.value("Sprite1", "x position")?.to_number(), 0.0);
/// # Ok::<(), greenflag::Error>(())
/// ```
pub struct Run {
    machine: vm::Machine,
    dialect: Dialect,
    events: Vec<Event>,
}

/// All that a run needs to go back to a moment.
#[derive(Clone)]
pub struct Snapshot(State);

impl Run {
    /// Opens a `.sb-text` or an `.sb3`, and clicks its green flag.
    pub fn open(path: impl AsRef<Path>, options: &Options, seed: u64) -> Result<Run, Error> {
        Run::start(
            || open::open(&LocalDisk, path.as_ref(), options, Purpose::Running),
            seed,
        )
    }

    /// The same, for the text of a project that names no files.
    pub fn from_text(text: &str, seed: u64) -> Result<Run, Error> {
        Run::start(|| open::open_text(text, Purpose::Running), seed)
    }

    fn start(load: impl FnOnce() -> Result<Loaded, LoadError>, seed: u64) -> Result<Run, Error> {
        let loaded = stack::with_room(load).map_err(Error::of_loading)?;
        Ok(Run {
            machine: vm::Machine::new(loaded.playable, seed),
            dialect: loaded.dialect,
            events: Vec::new(),
        })
    }

    /// The event happens just before the next frame.
    pub fn send(&mut self, event: Event) {
        self.events.push(event);
    }

    pub fn step(&mut self, frames: u64) -> Result<(), Error> {
        (0..frames)
            .try_for_each(|_| self.machine.step(&std::mem::take(&mut self.events)))
            .map_err(|fault| Error::Fault(fault.to_string()))
    }

    /// Works out a reporter, written in scratchblocks, for a sprite or for `Stage`. The run goes on
    /// as if it had not been asked.
    pub fn value(&mut self, sprite: &str, reporter: &str) -> Result<Value, Error> {
        stack::with_room(|| self.work_out(sprite, reporter))
    }

    fn work_out(&mut self, sprite: &str, reporter: &str) -> Result<Value, Error> {
        let project = self.machine.playable().project();
        let target = project
            .sprite_index(sprite)
            .or((sprite == "Stage").then_some(0))
            .ok_or_else(|| Error::NoSprite(sprite.to_owned()))?;
        let input = ReporterScope {
            project,
            dialect: &self.dialect,
            target,
            definition: None,
        }
        .read_reporter(reporter)
        .map_err(|mistake| Error::Reporter(mistake.message))?;
        self.machine
            .value_of(&input, TargetId::at(target))
            .map(Value)
            .map_err(|error| Error::Snippet(error.to_string()))
    }

    /// For reading all of its sprites, clones, variables and lists.
    pub fn machine(&self) -> Machine<'_> {
        Machine(&self.machine)
    }

    /// Keeps this moment, for [`Run::restore`].
    pub fn snapshot(&mut self) -> Snapshot {
        Snapshot(self.machine.snapshot())
    }

    /// Goes back to a snapshot of this run, and forgets the events that were waiting. Another run's
    /// is refused.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        if !self.machine.can_restore(&snapshot.0) {
            return Err(Error::ForeignSnapshot);
        }
        self.machine.restore(&snapshot.0);
        self.events.clear();
        Ok(())
    }
}

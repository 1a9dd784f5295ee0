//! Runs a compiled project, frame by frame, as Scratch would.
//!
//! Invariant: nothing here reads a clock, a file or a window. Time comes from
//! the frame number, and input and the seed are handed in, so a run is a pure
//! function of the three and a clone of its [`State`] is a snapshot.

mod apart;
mod blocks;
mod chance;
mod counts;
mod digest;
mod effort;
mod idle;
mod input;
mod interpreter;
#[cfg(feature = "jit")]
mod jit;
mod orbits;
mod rounds;
mod scheduler;
mod shortcuts;
mod snippet;
mod state;
mod stepping;
mod target;
mod test_script;
mod thread;
mod view;

use std::sync::Arc;

pub use blocks::clones::MOST_CLONES;
pub use blocks::music::{Note, Voice};
pub use blocks::sound::Play;
pub use chance::Chance;
pub use digest::ClockUse;
pub use input::Event;
pub use scheduler::Progress;
pub use shortcuts::Shortcuts;
pub use snippet::{Prepared, SnippetError};
pub use state::State;
pub use stepping::{Place, ThreadView, Waiting};
pub use target::{Identity, TargetId};
pub use test_script::{Pause, TestScript, TestThread};
pub use view::{MonitorValue, MonitorView, TargetView};

use super::compile::{
    Amount, Arg, BlockId, Choice, Program, Purpose, Reg, SpriteId, Stop, compile,
};
use super::stage::{Senses, Skin, SkinId, Skins};
use crate::model::diagnostic::Span;
use crate::model::project::Project;
use crate::model::value::Value;
use crate::model::{limits, stack};

pub const FRAMES_PER_SECOND: u64 = 30;

/// A project that is ready to run. Clones share its code and its costumes' pixels.
#[derive(Clone)]
pub struct Playable {
    program: Arc<Program>,
    skins: Skins,
    /// Each target's first costume.
    first_skins: Arc<[SkinId]>,
}

impl Playable {
    pub fn new(project: Project, purpose: Purpose) -> Playable {
        Playable::beside(None, project, purpose)
    }

    /// Shares the pixels of those sprites of its `kin` that have the same name and costumes.
    pub fn beside<'a>(
        kin: impl IntoIterator<Item = &'a Playable> + Copy,
        project: Project,
        purpose: Purpose,
    ) -> Playable {
        let mut skins = Vec::new();
        let mut first_skins = Vec::new();
        for target in &project.targets {
            first_skins.push(SkinId(skins.len() as u32));
            let shared = kin.into_iter().find_map(|kin| {
                let at = kin.project().targets.iter().position(|other| {
                    other.name == target.name && other.costumes == target.costumes
                })?;
                Some(kin.skins_of(at).to_vec())
            });
            skins.extend(shared.unwrap_or_else(|| Skin::of_costumes(&target.costumes)));
        }
        Playable {
            program: compiled(project, purpose),
            skins: skins.into(),
            first_skins: first_skins.into(),
        }
    }

    pub fn project(&self) -> &Project {
        &self.program.project
    }

    pub fn skins_of(&self, target: usize) -> &[Arc<Skin>] {
        &self.skins[self.first_skins[target].0 as usize..]
            [..self.project().targets[target].costumes.len()]
    }

    /// The blocks that a run can stop before, if it is compiled for stepping.
    pub fn stops(&self) -> &[Stop] {
        &self.program.stops
    }

    /// Those blocks, each with the number that a run knows it by.
    pub fn numbered_stops(&self) -> impl Iterator<Item = (BlockId, &Stop)> {
        (0..).map(BlockId).zip(self.stops())
    }

    pub fn stop(&self, block: BlockId) -> &Stop {
        &self.stops()[block.0 as usize]
    }

    /// The same project, compiled for another purpose.
    pub fn recompiled(&self, purpose: Purpose) -> Playable {
        Playable {
            program: compiled(self.project().clone(), purpose),
            ..self.clone()
        }
    }

    /// The skins of the project's costumes, target by target.
    pub fn skins(&self) -> &Skins {
        &self.skins
    }
}

fn compiled(project: Project, purpose: Purpose) -> Arc<Program> {
    Arc::new(stack::with_room(|| compile(project, purpose)))
}

/// One run of a project.
pub struct Machine {
    playable: Playable,
    state: State,
    senses: Senses,
    orbits: orbits::Orbits,
    /// What a test's `previous` reads, the latest last.
    past: Vec<blocks::testing::PastFrame>,
    outputs: Vec<Output>,
    pub tier: Tier,
    shortcuts: Shortcuts,
    #[cfg(feature = "jit")]
    native: jit::Native,
}

/// When scripts that run without screen refresh become machine code. It changes only how fast they
/// are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    Interpreter,
    #[default]
    WhenHot,
    /// At once, for testing the machine code.
    Eager,
}

/// What a frame gives out besides its state.
#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// A `say`, `think` or `ask`.
    Speech(SpriteId, Value),
    Note(Note),
}

/// A limit that a run has reached. It cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}")]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FaultKind {
    #[error(
        "custom blocks are calling each other more than {} deep, which is the limit",
        limits::CALL_DEPTH
    )]
    CallsTooDeep,
    #[error(
        "a text has grown past {} letters, which is the limit",
        limits::TEXT_UNITS
    )]
    TextTooLong,
    #[error(
        "more than {} scripts have started in one pass, which is the limit",
        limits::THREADS
    )]
    TooManyThreads,
    #[error("variables, lists and calls take more than {} MB, which is the limit", limits::RUN_BYTES >> 20)]
    TooMuchMemory,
    #[error("the frame goes on and on, past the limit on its work")]
    EndlessFrame,
}

impl Machine {
    /// A run whose green flag has just been clicked.
    pub fn new(playable: Playable, seed: u64) -> Machine {
        let state = State::new(&playable, seed);
        let mut machine = Machine {
            playable,
            shortcuts: Shortcuts::ALL,
            state,
            senses: Senses::default(),
            orbits: Default::default(),
            past: Vec::new(),
            outputs: Vec::new(),
            tier: Tier::default(),
            #[cfg(feature = "jit")]
            native: Default::default(),
        };
        machine.green_flag();
        machine
    }

    pub fn playable(&self) -> &Playable {
        &self.playable
    }

    /// How many frames have run.
    pub fn frame(&self) -> u64 {
        self.state.frame
    }

    /// The work that the run has taken so far, in units of a few nanoseconds. It is the same on
    /// every machine.
    pub fn work(&self) -> u64 {
        self.state.counters.effort.total()
    }

    /// The part of the work that does not depend on what sensing has in its caches. Only the change
    /// from one moment to a later one of the same run means anything.
    pub fn work_beside_sensing(&self) -> u64 {
        self.work().wrapping_sub(self.senses.work_taken())
    }

    /// Applies the events, then runs one frame.
    pub fn step<'a>(&mut self, events: impl IntoIterator<Item = &'a Event>) -> Result<(), Fault> {
        self.begin_frame(events)?;
        self.finish_frame()
    }

    /// Runs the rest of the frame without a stop.
    pub fn finish_frame(&mut self) -> Result<(), Fault> {
        self.pause_at(u64::MAX);
        while self.run_frame()? != Progress::FrameOver {}
        Ok(())
    }

    /// What the last frame gave out.
    pub fn outputs(&self) -> &[Output] {
        &self.outputs
    }

    /// A copy of the state. It shares lists and pen marks with the run, and draws nothing.
    pub fn snapshot(&mut self) -> State {
        for list in &mut self.state.lists {
            list.share();
        }
        self.state.stage.share_pen();
        self.state.clone()
    }

    /// Whether a snapshot is of a run of this [`Playable`], or of a clone of it.
    pub fn can_restore(&self, snapshot: &State) -> bool {
        Arc::ptr_eq(&self.playable.program, &snapshot.program)
    }

    /// Goes back, or forward, to a snapshot.
    ///
    /// # Panics
    ///
    /// Unless it [can restore](Machine::can_restore) it. Machine code relies on a state being laid
    /// out for its program.
    pub fn restore(&mut self, snapshot: &State) {
        assert!(
            self.can_restore(snapshot),
            "the snapshot is of another project"
        );
        self.state.clone_from(snapshot);
        self.past.clear();
        self.senses.forget();
        self.outputs.clear();
    }

    #[inline]
    fn program(&self) -> &Program {
        &self.playable.program
    }

    /// A register, as the running sprite sees it.
    #[inline]
    fn read(&self, register: Reg) -> &Value {
        self.state.read(register)
    }

    #[inline]
    fn number(&self, register: Reg) -> f64 {
        self.read(register).to_number()
    }

    /// The new value of something that is now `current`.
    #[inline]
    fn amount(&self, amount: Amount, current: f64) -> f64 {
        match amount {
            Amount::To(register) => self.number(register),
            Amount::By(register) => current + self.number(register),
        }
    }

    #[inline]
    fn chosen<T: Choice>(&self, arg: Arg<T>) -> T {
        match arg {
            Arg::Fixed(choice) => choice,
            Arg::Computed(register) => {
                T::of(self.read(register), &self.program().names, self.me().sprite)
            }
        }
    }

    /// The sprite or clone whose script is running.
    #[inline]
    fn me(&self) -> &target::Target {
        &self.state.targets[self.state.turn.target.index()]
    }

    #[inline]
    fn me_mut(&mut self) -> &mut target::Target {
        &mut self.state.targets[self.state.turn.target.index()]
    }
}

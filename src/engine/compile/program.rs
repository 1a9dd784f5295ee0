//! A compiled project. It never changes, and any number of runs share it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::choices::{KeyChoice, MessageId, Names, SpriteId};
use super::instruction::{Instruction, Pc, Property};
use super::loops::PlainLoop;
use super::register::{ListReg, Reg};
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Project};
use crate::model::value::Value;

#[derive(Default)]
pub struct Program {
    pub project: Project,
    pub code: Vec<Instruction>,
    /// For each instruction, the block that it is for.
    pub spans: Vec<Span>,
    /// The stage's variables, then constants and temporaries.
    pub memory: Vec<Value>,
    /// The registers in that memory that are temporaries.
    pub temporaries: Vec<Reg>,
    pub names: Arc<Names>,
    pub calls: Vec<CallSite>,
    pub procedures: Vec<Procedure>,
    pub receivers: FxHashMap<Trigger, Receivers>,
    /// Hats that are tested before every frame, one kind after another.
    pub edge_hats: Vec<Receivers>,
    /// Where a script that was parked goes on, by where it stands.
    pub resumes: FxHashMap<Pc, Resume>,
    /// Each by the place of its last instruction.
    pub plain_loops: FxHashMap<Pc, PlainLoop>,
    /// For each name that a `() of ()` asks for, what it reads of each target.
    pub properties: Vec<Vec<Readout>>,
    pub monitors: Vec<MonitorCode>,
    /// In a program compiled for stepping, the places where it can stop, by
    /// [`BlockId`](super::BlockId).
    pub stops: Vec<Stop>,
    /// In a test, what it hands over, by [`RequestId`](super::RequestId).
    pub requests: Vec<Request>,
    /// In a test, how many frames `previous` looks back.
    pub past_frames: usize,
    /// Whether it asks what touches what, which can change what later sensing sees.
    pub senses_touch: bool,
}

/// The obsolete `counter` follows the stage's variables.
pub(super) fn counter_of(project: &Project) -> Reg {
    Reg::shared_variable(project.targets[0].variables.len())
}

impl Program {
    /// The register of the obsolete `counter`.
    pub fn counter(&self) -> Reg {
        counter_of(&self.project)
    }

    pub fn constant(&self, register: Reg) -> Option<&Value> {
        (!register.is_variable() && !self.temporaries.contains(&register))
            .then(|| &self.memory[register.address(0)])
    }

    /// Whether one custom block calls another, however indirectly.
    pub fn can_call(&self, caller: u32, callee: u32) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut waiting = vec![caller];
        while let Some(procedure) = waiting.pop() {
            let calls = self.calls[self.procedures[procedure as usize].calls.clone()].iter();
            waiting.extend(
                calls
                    .map(|site| site.procedure)
                    .filter(|next| seen.insert(*next)),
            );
        }
        seen.contains(&callee)
    }
}

/// What starts a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trigger {
    Flag,
    Key(KeyChoice),
    Click,
    StageClick,
    Backdrop(u32),
    Message(MessageId),
    Clone,
}

/// What a trigger does to a script that is running already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfRunning {
    Restart,
    LeaveBe,
}

impl Trigger {
    pub fn if_running(self) -> IfRunning {
        match self {
            Trigger::Key(_) | Trigger::Clone => IfRunning::LeaveBe,
            _ => IfRunning::Restart,
        }
    }
}

/// The scripts that one trigger starts, for each target that has any, in the targets' order.
#[derive(Clone, Default)]
pub struct Receivers(Vec<(SpriteId, Vec<Entry>)>);

impl Receivers {
    /// Targets are compiled in order, so a script is the last target's or a later one's.
    pub fn add(&mut self, sprite: SpriteId, entry: Entry) {
        match self.0.last_mut() {
            Some((last, entries)) if *last == sprite => entries.push(entry),
            _ => self.0.push((sprite, vec![entry])),
        }
    }

    #[inline]
    pub fn of(&self, sprite: SpriteId) -> &[Entry] {
        self.0
            .binary_search_by_key(&sprite.0, |(owner, _)| owner.0)
            .map_or(&[], |at| &self.0[at].1)
    }
}

/// Where a script starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The script's place among its target's.
    pub script: u32,
    pub start: Pc,
    /// The code of an edge hat's condition.
    pub condition: Pc,
}

#[derive(Clone, Debug, Default)]
pub struct Procedure {
    /// The places of the calls in it.
    pub calls: std::ops::Range<usize>,
    pub start: Pc,
    pub warp: bool,
}

#[derive(Clone, Debug)]
pub struct CallSite {
    pub procedure: u32,
    pub arguments: Box<[Reg]>,
    /// How many blocks wrap the call.
    pub nesting: u32,
    /// Where the caller goes on after the custom block has come to its end.
    pub after_return: Pc,
    /// Where it goes on after a `stop this script`. Scratch quirk: it then works the arguments out
    /// once more, and so draws their random numbers again.
    pub after_leave: Pc,
}

impl CallSite {
    /// Scratch quirk: it takes a call for recursive only if it finds the same custom block within
    /// this many levels of its stack, where each wrapping block is a level too (thread.js).
    pub const RECURSION_SIGHT: u32 = 6;
}

/// Scratch quirk: a parked script moves on to its next block between frames. It does not give
/// way at a loop's end that it passes, and if it lands directly under a `define` it forgets
/// that block's "without screen refresh" (`handlePromise` in execute.js).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resume {
    /// A block follows, directly under the hat.
    Outermost,
    /// A block follows, inside some other.
    Nested,
    /// A loop's body ends, and the loop is at this place.
    Loop(Pc),
    /// The script or the custom block ends.
    End,
}

/// What `() of ()` reads of one target.
#[derive(Clone, Copy, Debug)]
pub enum Readout {
    Property(Property),
    /// By its place among its target's.
    Variable(u32),
    Zero,
}

#[derive(Clone, Debug)]
pub struct MonitorCode {
    pub sprite: SpriteId,
    /// Its place among its target's monitors.
    pub index: usize,
    pub label: String,
    pub content: MonitorContent,
}

#[derive(Clone, Copy, Debug)]
pub enum MonitorContent {
    Variable(Reg),
    List(ListReg),
    Reporter(Pc),
}

/// What a test's script hands over to whoever runs it.
#[derive(Clone, Debug)]
pub enum Request {
    /// With the registers of the inputs that are reporters, by slot.
    Command {
        block: Block,
        computed: Vec<(usize, Reg)>,
    },
    Check(Arc<Check>),
    /// The blocks that start here are to run beside the rest.
    Meanwhile(Pc),
    /// `counters` are the test's own variables in the loop's condition.
    RoundStarts {
        counters: Vec<Reg>,
    },
    /// A loop `is_counted` if the number of its rounds is given, as a `repeat`'s is.
    RoundEnds {
        counters: Vec<Reg>,
        is_counted: bool,
    },
}

/// A test's block whose condition is worked out after each frame, until the matter is settled.
#[derive(Debug)]
pub struct Check {
    pub block: Block,
    pub condition: Pc,
    /// The code that says for how many frames, if the block has such a slot.
    pub frames: Option<Pc>,
    /// Those of the helper that it is in.
    pub parameters: Vec<String>,
}

/// A block before which a run can stop.
#[derive(Clone, Debug)]
pub struct Stop {
    pub sprite: SpriteId,
    pub script: u32,
    /// Without what it wraps.
    pub block: Block,
}

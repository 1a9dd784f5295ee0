//! Runs Scratch lessons as they are written, frame for frame like real Scratch.
//!
//! [`Run`] opens a project, steps it, sends it input and reads it. That is all of the library's
//! face.
//!
//! Inside, a file goes down this pipeline, and each stage knows only those before it:
//!
//! 1. `model` is what a project is.
//! 2. `text` and `sb3` read a project and write one.
//! 3. `engine` compiles it, and runs it one frame at a time.
//! 4. `lesson` follows pages, `open` makes a file ready to run,
//!    `replay` repeats a run, and `output` shows one.
//! 5. `diff` finds the changes between two projects, and `explore` searches the inputs of one.
//! 6. `check`, `debugger`, `compare`, `testing`, `player` and `publish` have one job each.
//! 7. `host` is the machine, and `window` and `commands` are what a user drives.

// A smaller build leaves out the only callers of some code. That code is still compiled, which
// shows that it needs no host. The full build finds what is really unused.
#![cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]

mod check;
#[cfg(feature = "cli")]
mod commands;
mod compare;
mod debugger;
mod diff;
mod engine;
mod explore;
mod host;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod lesson;
mod marking;
mod model;
mod open;
mod output;
mod player;
#[cfg(feature = "cli")]
mod publish;
mod replay;
mod run;
mod sb3;
mod testing;
mod text;
#[cfg(feature = "window")]
mod window;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use commands::main;
#[doc(hidden)]
pub use player::Player;
pub use run::{Error, Machine, Run, Snapshot, Target, Value};

/// How a project is opened.
pub mod load {
    pub use crate::open::Options;
}

/// The names that a project's menus are compiled to.
pub mod compile {
    pub use crate::engine::compile::Key;
}

/// What can be sent to a run.
pub mod vm {
    pub use crate::engine::vm::Event;
}

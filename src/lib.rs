//! Runs Scratch lessons as they are written, frame for frame like real Scratch.
//!
//! A file goes down this pipeline, and each stage knows only those before it:
//!
//! 1. [`model`] is what a project is.
//! 2. [`text`] and [`sb3`] read a project and write one.
//! 3. [`engine`] compiles it, and runs it one frame at a time.
//! 4. [`open`] makes a file ready to run, [`replay`] repeats a run, and [`output`] shows one.
//! 5. [`check`], [`debugger`], [`compare`], [`testing`] and [`lesson`] have one job each.
//! 6. [`host`] is the machine, and `window` and [`commands`] are what a user drives.
//!
//! Most callers need only [`Run`], which is the stable part of the library.

pub mod check;
pub mod commands;
pub mod compare;
pub mod debugger;
pub mod engine;
pub mod host;
pub mod lesson;
pub mod model;
pub mod open;
pub mod output;
pub mod replay;
pub mod run;
pub mod sb3;
pub mod testing;
pub mod text;
#[cfg(feature = "window")]
pub mod window;

pub use run::{Error, Run};

//! Runs Scratch lessons as they are written, frame for frame like real Scratch.
//!
//! A file goes down this pipeline, and each stage knows only those before it:
//!
//! 1. [`value`], [`blocks`] and [`project`] are the model, and [`diagnostic`] its mistakes.
//! 2. [`syntax`] and [`sb3`] read a project and write one.
//! 3. [`compile`] makes bytecode of its scripts.
//! 4. [`stage`] places, senses and paints its costumes.
//! 5. [`vm`] runs the two together, one frame at a time.
//! 6. [`load`], [`check`], [`recording`], [`trace`], [`picture`], [`audio`] and [`session`] serve the front ends.
//! 7. [`debugger`], [`compare`], [`testing`] and [`report`] are built on those.
//! 8. `window` and [`commands`] are what a user drives.
//!
//! Most callers need only [`Run`], which is the stable part of the library.

pub mod audio;
pub mod blocks;
pub mod check;
pub mod commands;
pub mod compare;
pub mod compile;
pub mod debugger;
pub mod diagnostic;
mod embed;
pub mod export;
pub mod files;
pub mod font_advice;
pub mod interrupt;
pub mod limits;
pub mod load;
pub mod picture;
pub mod project;
pub mod recording;
pub mod report;
pub mod sb3;
pub mod scaffold;
pub mod session;
mod stack;
pub mod stage;
pub mod syntax;
pub mod testing;
pub mod trace;
pub mod value;
pub mod vm;
#[cfg(feature = "window")]
pub mod window;

pub use embed::{Error, Run};

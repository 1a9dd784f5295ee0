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
//! 7. `window` and [`commands`] are what a user drives.
//!
//! ```
//! use greenflag::compile::{Key, Purpose};
//! use greenflag::syntax::{self, NoFiles};
//! use greenflag::vm::{Event, Machine, Playable};
//!
//! let (project, mistakes) = syntax::read("when [space v] key pressed\nchange x by 10", &NoFiles);
//! assert!(mistakes.is_empty());
//! let mut machine = Machine::new(Playable::new(project, Purpose::Running), 1);
//! machine.step(&[Event::KeyDown(Key::Space)])?;
//! assert_eq!(machine.targets().last().unwrap().position(), [10.0, 0.0]);
//! # Ok::<(), greenflag::vm::Fault>(())
//! ```

pub mod audio;
pub mod blocks;
pub mod check;
pub mod commands;
pub mod compile;
pub mod diagnostic;
pub mod files;
pub mod interrupt;
pub mod limits;
pub mod load;
pub mod picture;
pub mod project;
pub mod recording;
pub mod sb3;
pub mod session;
pub mod stage;
pub mod syntax;
pub mod trace;
pub mod value;
pub mod vm;
#[cfg(feature = "window")]
pub mod window;

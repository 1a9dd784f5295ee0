//! Runs a project: [`compile`] makes bytecode of its scripts, [`stage`] places, senses and paints
//! its costumes, and [`vm`] runs the two together, one frame at a time.
//!
//! It knows no text, no files and no clock.

pub mod compile;
pub mod stage;
pub mod vm;

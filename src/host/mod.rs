//! The machine that greenflag runs on: its disk, its signals and its fonts.

pub mod cancel;
pub mod cores;
pub mod disk;
pub mod files;
pub mod font_advice;
pub mod interrupt;
pub mod session;

//! What the blocks do, with a file for each category of Scratch's palette.

pub(super) mod clones;
pub(super) mod control;
mod events;
pub(super) mod list;
mod looks;
mod motion;
pub(super) mod music;
pub(super) mod operators;
pub(super) mod pen;
mod sensing;
pub(super) mod sound;
pub(super) mod testing;
pub(super) mod text;

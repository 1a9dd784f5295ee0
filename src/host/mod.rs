//! The machine that greenflag runs on: its disk, its signals and its fonts.
//!
//! The layers below never reach for any of these. They are handed what they need. Only [`disk`] is
//! there without the command line, because the library opens files too.

#[cfg(feature = "cli")]
pub mod cancel;
#[cfg(feature = "cli")]
pub mod cores;
pub mod disk;
#[cfg(feature = "cli")]
pub mod files;
#[cfg(feature = "cli")]
pub mod fonts;
#[cfg(feature = "cli")]
pub mod interrupt;
#[cfg(feature = "cli")]
pub mod session;

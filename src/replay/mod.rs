//! A run as something that can be repeated: its input, its trace, and a timeline that goes to any
//! moment of its past.
//!
//! The debugger, comparisons and tests all stand on this.

pub mod aim;
pub mod cancel;
pub mod controls;
pub mod dice;
pub mod driver;
pub mod hands;
mod history;
pub mod key_repeat;
pub mod random_player;
pub mod recording;
pub mod reporter;
pub mod scene;
pub mod search;
pub mod subject;
pub mod timeline;
pub mod trace;
pub mod workers;

//! Searches a project's inputs: for a way to a goal, for plays that run every block, and for what
//! goes wrong in play.
//!
//! 1. `context` learns the project: `outline` from its blocks, and `survey` by playing a little.
//! 2. `search` sends out `rollout`s from the states in the `archive` of one of its `aims`. A `chooser`
//!    makes up their `moves`, a `gauge` says how near they come, and `aspect` says what is new.
//! 3. `troubles` looks on, and `proof` tries every state where that can be done.
//! 4. `outcome` has the plays `shorten`ed, and says why blocks are `unreached`.
//!
//! `witness` has two such searches look for a play on which two projects part.
//!
//! Invariant: unless it is cancelled, all of it depends on the [`SearchOptions`] and the work alone.

mod aims;
mod archive;
mod as_test;
mod aspect;
mod chooser;
mod context;
mod detours;
mod gauge;
mod goal;
mod landmark;
mod moves;
mod outcome;
mod outline;
mod patience;
mod picture;
mod play;
mod proof;
mod rollout;
mod search;
mod shorten;
mod survey;
mod troubles;
mod unreached;
mod walker;
mod witness;

pub use as_test::TESTS_HEADING;
pub use context::SearchOptions;
pub use goal::Goal;
pub use outcome::{Answer, Outcome};
pub use play::Play;
pub use search::{Search, Tally};
pub use troubles::Trouble;
pub use unreached::{Reading, Reason, Unreached};
pub use witness::{Parting, Tried, WitnessSearch};

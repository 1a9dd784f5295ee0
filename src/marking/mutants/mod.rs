//! Tries the tests themselves: makes small mistakes in a model solution, and sees which they notice.
//!
//! `choice` lists the mistakes, each a [`Mutation`]. `bench` runs the tests on one at a time, and
//! `summary` puts their fates in words.

mod bench;
mod choice;
mod menus;
mod mutation;
mod summary;

pub use bench::{Bench, Fate};
pub use choice::Choice;
pub use mutation::Mutation;
pub use summary::summary;

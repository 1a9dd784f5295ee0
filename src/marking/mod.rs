//! Turns a class's verdicts into something that a teacher and her pupils can act on.

pub mod advice;
pub mod evidence;
pub mod mutants;
pub mod report;

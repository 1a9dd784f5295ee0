//! Turns a class's verdicts into something that a teacher and her pupils can act on.

pub mod advice;
pub mod evidence;
pub mod mutants;
pub mod report;

use crate::text::Test;

/// A copy of a test whose runs stop after so much work, if they would not before.
fn with_work_up_to(test: &Test, work: u64) -> Test {
    let mut test = test.clone();
    test.most_work_of_a_run = work;
    test
}

//! The reasons that this machine has to stop long work: Ctrl-C and the clock.

use std::time::{Duration, Instant};

use super::interrupt;
use crate::replay::cancel::Cancel;

/// Stops work when the program is asked to end.
pub fn on_interrupt() -> Cancel {
    Cancel::when(interrupt::is_pending)
}

/// Stops work once so much time has passed from now, or when the program is asked to end.
pub fn after(patience: Duration) -> Cancel {
    let deadline = Instant::now() + patience;
    Cancel::when(move || interrupt::is_pending() || Instant::now() >= deadline)
}

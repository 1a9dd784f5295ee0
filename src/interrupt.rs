//! Ctrl-C, for commands that have something to finish first.

use std::sync::atomic::{AtomicBool, Ordering};

static PRESSED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C is only noted. Pressed again before it has been taken, it ends the program.
pub fn catch() {
    // This fails only if it has been set already.
    let _ = ctrlc::set_handler(|| {
        if PRESSED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
}

#[inline]
pub fn is_pending() -> bool {
    PRESSED.load(Ordering::Relaxed)
}

pub fn take() -> bool {
    PRESSED.swap(false, Ordering::Relaxed)
}

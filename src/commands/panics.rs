//! What is said of a panic.
//!
//! A library's panic over a damaged picture is caught, and becomes a fault of that picture which is
//! reported in plain words. So a panic is only noted when it happens, and is told only if nothing
//! catches it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;

use super::Failure;

static LAST: Mutex<String> = Mutex::new(String::new());

pub fn as_failure<T>(command: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    // Whoever asks for backtraces wants to see every panic.
    if std::env::var_os("RUST_BACKTRACE").is_none_or(|wanted| wanted != "full") {
        panic::set_hook(Box::new(|panic| {
            if let Ok(mut last) = LAST.lock() {
                *last = panic.to_string().replace('\n', " ");
            }
        }));
    }
    panic::catch_unwind(AssertUnwindSafe(command)).unwrap_or_else(|_| {
        let panic = LAST.lock().map(|last| last.clone()).unwrap_or_default();
        Err(Failure::Other(format!(
            "this is a bug in greenflag, which {panic}"
        )))
    })
}

//! What commands write to the terminal.

use std::io::Write;

use indicatif::{ProgressBar, ProgressStyle};

use super::Failure;
use crate::model::diagnostic::printable;
use crate::open::{FileError, LoadError};

/// Writes to standard error, in colour only where that is a terminal that wants it. If it is
/// closed, nobody is listening.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn tell_failure(failure: &Failure) {
    match failure {
        Failure::Load(LoadError::Mistakes(source, diagnostics)) => {
            tell(&source.render(diagnostics))
        }
        _ => tell_error(failure),
    }
}

pub fn tell_error(error: &dyn std::error::Error) {
    tell(&format!(
        "\x1b[1;91merror\x1b[0m: {}\n",
        printable(&error.to_string())
    ));
}

/// Writes to standard output, in colour only where that is a terminal that wants it.
pub fn print(text: &str) -> Result<(), FileError> {
    anstream::stdout()
        .write_all(text.as_bytes())
        .map_err(crate::host::session::output_error)
}

/// A bar on standard error, which shows only at a terminal and leaves nothing behind.
pub fn progress(count: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(count as u64)
        .with_style(style)
        .with_message(things)
}

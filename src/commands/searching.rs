//! What the commands that search share: their budget, their spinner, and a play in words.

use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::tell;
use crate::explore::Play;
use crate::host::{cancel, interrupt};
use crate::replay::cancel::Cancel;

/// The longest that a search may be given, which is a day.
const MOST_SECONDS: f64 = 86_400.0;
/// The input file has them all.
const MOST_INSTRUCTIONS: usize = 60;

/// How long to search.
#[derive(Args)]
pub struct Budget {
    /// Search for this long
    #[arg(long, value_name = "N", default_value_t = 10.0, value_parser = seconds)]
    seconds: f64,
    /// Search for this many million blocks instead, which gives the same result on any machine
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u32).range(1..))]
    work: Option<u32>,
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|it| *it > 0.0 && *it <= MOST_SECONDS);
    seconds.ok_or_else(|| format!("it has to be a number above 0, and at most {MOST_SECONDS}"))
}

impl Budget {
    /// What stops a search that starts now, and the work that it may do.
    pub fn start(&self) -> (Cancel, u64) {
        match self.work {
            Some(millions) => (cancel::on_interrupt(), u64::from(millions) * 1_000_000),
            None => (
                cancel::after(Duration::from_secs_f64(self.seconds)),
                u64::MAX,
            ),
        }
    }

    /// What stops the shortening of the plays that a search which starts now will find.
    pub fn start_with_shortening(&self) -> Cancel {
        match self.work {
            Some(_) => cancel::on_interrupt(),
            None => cancel::after(Duration::from_secs_f64(self.seconds * 1.2 + 0.3)),
        }
    }

    /// The option that sets it.
    pub fn option(&self) -> &'static str {
        self.work.map_or("--seconds", |_| "--work")
    }
}

/// Shows how far a search has got, until it is dropped.
pub struct Spinner(ProgressBar);

impl Spinner {
    pub fn start() -> Spinner {
        let spinner = ProgressBar::new_spinner().with_message("Searching");
        spinner.enable_steady_tick(Duration::from_millis(100));
        Spinner(spinner)
    }

    pub fn show(&self, progress: &str) {
        let seconds = self.0.elapsed().as_secs();
        self.0.set_message(format!(
            "Searching for {seconds} s: {progress}. Ctrl-C keeps what is found."
        ));
    }
}

impl Drop for Spinner {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

/// If a request to end has stopped the search, says so, and gives the status to exit with. What has
/// been found is still shortened and saved, and a second Ctrl-C cuts that short.
pub fn take_interruption() -> Option<u8> {
    let status = interrupt::exit_status();
    interrupt::take().then(|| {
        tell("Stopped. This is what it had found.\n");
        status
    })
}

/// What a person has to do, a line for each thing.
pub fn instructions(play: &Play) -> Vec<String> {
    let instructions = play.instructions();
    let shown = instructions.iter().take(MOST_INSTRUCTIONS);
    let mut lines: Vec<_> = shown
        .map(|it| format!("  frame {:<5} {}", it.frame, it.action))
        .collect();
    if let Some(rest @ 1..) = instructions.len().checked_sub(MOST_INSTRUCTIONS) {
        lines.push(format!("  and {rest} more, which the input file has"));
    }
    if lines.is_empty() {
        lines.push("  Just wait.".to_owned());
    }
    lines
}

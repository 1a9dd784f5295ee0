#![no_main]

use greenflag::internals::debugger::{Console, Debugger};
use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::open::Loaded;
use greenflag::internals::replay::driver::Scenario;
use greenflag::internals::replay::recording::Recording;

thread_local!(static EXAMPLE: Loaded = greenflag_fuzz::example(Purpose::Stepping));

/// Leaves out `screenshot`, which writes files, and what is meant to take long: `continue`, `run`
/// and large counts.
fn is_harmless(line: &&str) -> bool {
    let line = line.trim_start().to_lowercase();
    let has_large_number = line
        .as_bytes()
        .windows(3)
        .any(|run| run.iter().all(u8::is_ascii_digit));
    !has_large_number
        && !["sc", "con", "c ", "ru"]
            .iter()
            .any(|start| format!("{line} ").starts_with(start))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let debugger =
        EXAMPLE.with(|example| Debugger::new(example, Scenario::new(1, Recording::default())));
    let mut console = Console::new(debugger, |_, _, _| Ok(()));
    text.lines()
        .filter(is_harmless)
        .take(12)
        .for_each(|line| _ = console.execute(line));
});

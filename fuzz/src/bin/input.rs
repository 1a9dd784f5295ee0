#![no_main]

use greenflag::compile::Purpose;
use greenflag::load::Loaded;
use greenflag::recording::Recording;

thread_local!(static EXAMPLE: Loaded = greenflag_fuzz::example(Purpose::Running));

libfuzzer_sys::fuzz_target!(|text: &str| match Recording::parse(text) {
    Ok(input) => EXAMPLE.with(|example| greenflag_fuzz::play(example, &input)),
    Err(mistakes) => _ = greenflag::diagnostic::Source::new("input", text).render(&mistakes),
});

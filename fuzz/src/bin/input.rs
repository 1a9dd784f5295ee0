#![no_main]

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::open::Loaded;
use greenflag::internals::replay::recording::Recording;

thread_local!(static EXAMPLE: Loaded = greenflag_fuzz::example(Purpose::Running));

libfuzzer_sys::fuzz_target!(|text: &str| match Recording::parse(text) {
    Ok(input) => EXAMPLE.with(|example| greenflag_fuzz::play(example, &input)),
    Err(mistakes) =>
        _ = greenflag::internals::model::diagnostic::Source::new("input", text).render(&mistakes),
});

//! Runs a text in the interpreter with no shortcuts, and as machine code with them all. A finding
//! is a frame after which the two differ.

#![no_main]

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::{Machine, Playable, Shortcuts, Tier};
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::text::{self, NoFiles};

libfuzzer_sys::fuzz_target!(|source: &str| compare_tiers(source));

fn compare_tiers(source: &str) {
    let (project, diagnostics) = text::read(source, &NoFiles);
    if diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
        return;
    }
    let playable = Playable::new(project, Purpose::Running);
    let mut plain = Machine::new(playable.clone(), 1);
    plain.tier = Tier::Interpreter;
    plain.set_shortcuts(Shortcuts::NONE);
    let mut quick = Machine::new(playable, 1);
    quick.tier = Tier::Eager;

    let input = Recording::parse("2 key-down space").unwrap();
    for frame in 1..=4 {
        if !greenflag_fuzz::finishes_frame(&mut plain, &input) {
            return;
        }
        assert_eq!(quick.step(input.at(frame)), Ok(()), "frame {frame}");
        assert_eq!(quick.digest(), plain.digest(), "frame {frame}");
    }
}

//! The mouse wheel, which Scratch takes for half a key.

use greenflag::internals::replay::recording::Recording;
use serde_json::json;

use crate::support::{machine, state};

#[test]
fn the_wheel_starts_an_arrows_hats_and_presses_no_key() {
    let mut machine = machine(
        "when [up arrow v] key pressed\nadd (join [up ] <key (up arrow v) pressed?>) to [log v]\n\n\
         when [down arrow v] key pressed\nadd (join [down ] <key (any v) pressed?>) to [log v]\n\n\
         when [any v] key pressed\nadd [any] to [log v]\n",
    );
    let input = Recording::parse("1 wheel-up\n1 wheel-up\n2 wheel-down\n").unwrap();
    for frame in 1..=3 {
        machine.step(input.at(frame)).unwrap();
    }
    assert_eq!(
        state(&machine)["targets"][0]["lists"]["log"],
        json!(["up false", "down false"])
    );
}

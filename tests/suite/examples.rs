//! Each example, played by its input file in `tests/play` until it is won.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Machine;
use greenflag::internals::host::disk::LocalDisk;
use greenflag::internals::open;
use greenflag::internals::open::Options;
use greenflag::internals::replay::recording::Recording;

use crate::support::{example, root, state};

#[track_caller]
fn is_won(name: &str, frames: u64, victory: &str) {
    let loaded = open::open(
        &LocalDisk,
        &example(name),
        &Options::default(),
        Purpose::Running,
    )
    .unwrap();
    assert_eq!(loaded.warnings, []);
    let input =
        Recording::open(&LocalDisk, &root().join(format!("tests/play/{name}.input"))).unwrap();
    let mut machine = Machine::new(loaded.playable, 1);
    for frame in 1..=frames {
        machine.step(input.at(frame)).unwrap();
    }
    assert!(
        machine
            .targets()
            .any(|target| target.speech().to_string().starts_with(victory)),
        "{}",
        state(&machine)
    );
}

#[test]
fn the_platformer_can_be_won() {
    is_won("platformer", 480, "All 8 coins!");
}

#[test]
fn the_maze_can_be_won() {
    is_won("wall-sensors", 470, "充電完成");
}

#[test]
fn the_peg_board_can_be_won() {
    is_won("bouncing-ball", 720, "You win!");
}

#[test]
fn the_tile_map_can_be_won() {
    is_won("tile-map", 500, "Out with all 5 gems!");
}

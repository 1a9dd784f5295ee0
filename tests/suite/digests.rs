//! A digest sees all that decides how a run goes on, and nothing else.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Machine;
use greenflag::internals::model::digest::Digest;
use greenflag::internals::replay::recording::Recording;

use crate::support::{Desk, machine, open};

/// The keys `a` and `b` start a script each. The rest is for those two to use.
fn two_ways(a: &str, b: &str) -> Machine {
    machine(&format!(
        "@stage\n@variable x = 0\n@list xs = 1\n@sprite other\n@sprite actor\n@variable own = 0\n\
         @costume one\n@rect width=20 height=20 fill=red\n@costume two\n@circle radius=9 fill=blue\n\
         when [a v] key pressed\n{a}\n\nwhen [b v] key pressed\n{b}\n\n\
         when I receive [sleep v]\nwait (x) seconds\n\nwhen I receive [nothing v]\n\n\
         when I start as a clone\nif <(own) = (1)> then\ndelete this clone\nend"
    ))
}

fn digest_after(machine: &mut Machine, input: &str) -> Digest {
    let input = Recording::parse(input).unwrap();
    let start = machine.snapshot();
    for frame in 1..=8 {
        machine.step(input.at(frame)).unwrap();
    }
    let digest = machine.digest();
    machine.restore(&start);
    digest
}

fn end_alike(a: &str, b: &str) -> bool {
    let mut machine = two_ways(a, b);
    digest_after(&mut machine, "1 key-down a\n2 key-up a")
        == digest_after(&mut machine, "1 key-down b\n2 key-up b")
}

#[test]
fn it_sees_each_kind_of_difference() {
    let differences = [
        ("set [x v] to (1)", "set [x v] to (2)"),
        ("set [x v] to (1)", "set [x v] to ((1) + (0))"),
        ("set [x v] to ((0) * (1))", "set [x v] to ((0) * (-1))"),
        ("set [own v] to [a]", "set [own v] to [A]"),
        (
            "add [ab] to [xs v]\nadd [c] to [xs v]",
            "add [a] to [xs v]\nadd [bc] to [xs v]",
        ),
        ("change x by (0.1)", "show"),
        ("turn right (1) degrees", "show"),
        ("set rotation style [left-right v]", "show"),
        ("set drag mode [draggable v]", "show"),
        ("next costume", "show"),
        ("hide", "show"),
        ("go to [back v] layer", "show"),
        ("set [ghost v] effect to (1)", "show"),
        ("set [whirl v] effect to (1)", "show"),
        ("pen down\npen up", "erase all"),
        ("stamp", "erase all"),
        ("stamp\nchange x by (1)", "change x by (1)\nstamp"),
        ("set pen size to (2)", "show"),
        ("set volume to (50) %", "show"),
        ("set tempo to (90)", "show"),
        ("set instrument to (2)", "show"),
        ("wait (0.1) seconds\nreset timer", "show"),
        ("show variable [x v]", "hide variable [x v]"),
        ("if <(pick random (1) to (9)) = (0)> then\nend", "show"),
        ("create clone of [myself v]", "show"),
        ("broadcast [sleep v]\nset [x v] to (9)", "set [x v] to (9)"),
        (
            "set [x v] to (8)\nbroadcast [sleep v]\nwait (0) seconds\nset [x v] to (0)",
            "set [x v] to (9)\nbroadcast [sleep v]\nwait (0) seconds\nset [x v] to (0)",
        ),
        ("say [hello]", "think [hello]"),
        ("say [hello]", "say [bye]"),
        // This traces the sprite's hull, which sensing goes by from then on.
        ("if <touching [edge v]?> then\nend", "show"),
    ];
    for (a, b) in differences {
        assert!(!end_alike(a, b), "{a}\nagainst\n{b}");
        assert!(end_alike(a, a), "{a}");
    }
}

#[test]
fn it_sees_the_largest_size_at_which_a_drawing_has_been_shown() {
    let svg =
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle r="9"/></svg>"#;
    let text = "@costume dot file=dot.svg\nwhen [a v] key pressed\nset size to (400) %\n\
                wait (0) seconds\nset size to (100) %\n\nwhen [b v] key pressed\nwait (0) seconds";
    let desk = Desk::with(&[("dot.svg", svg), ("a.sb-text", text)]);
    let mut machine = Machine::new(open(&desk.path("a.sb-text"), Purpose::Running), 1);
    let untouched = digest_after(&mut machine, "");
    assert_ne!(
        digest_after(&mut machine, "1 key-down a\n2 key-up a"),
        untouched
    );
    assert_eq!(
        digest_after(&mut machine, "1 key-down b\n2 key-up b"),
        untouched
    );
}

#[test]
fn it_sees_the_input_that_lasts() {
    let mut machine = two_ways("show", "show");
    let inputs = [
        "",
        "1 key-down z",
        "1 key-down y",
        "1 mouse-move 1 2",
        "1 mouse-down",
        "1 answer yes",
    ];
    let mut digests = inputs
        .map(|input| digest_after(&mut machine, input))
        .to_vec();
    digests.sort();
    digests.dedup();
    assert_eq!(digests.len(), inputs.len());
    assert_eq!(
        digest_after(&mut machine, "1 key-down y\n2 key-down z"),
        digest_after(&mut machine, "1 key-down z\n2 key-down y"),
    );
}

#[test]
fn it_does_not_see_how_a_world_has_come_about() {
    let same = [
        // The clone that stays has another slot and another serial.
        (
            "set [own v] to (1)\ncreate clone of [myself v]\nset [own v] to (0)\ncreate clone of [myself v]",
            "set [own v] to (0)\ncreate clone of [myself v]",
        ),
        // So has the thread that stays.
        (
            "set [x v] to (9)\nbroadcast [nothing v]\nbroadcast [sleep v]\nbroadcast [sleep v]",
            "set [x v] to (9)\nbroadcast [sleep v]",
        ),
        (
            "set [x v] to (((1) + (2)) * (2))",
            "set [x v] to ((2) * ((7) - (4)))",
        ),
        ("set [x v] to (join [1] [2])", "set [x v] to [12]"),
        ("add [a] to [xs v]\ndelete (2) of [xs v]", "show"),
        ("change x by (5)\nchange x by (-5)", "show"),
        ("stamp\nerase all\nstamp", "stamp"),
        (
            "set [ghost v] effect to (100)\nstamp\nclear graphic effects",
            "erase all",
        ),
        // Sensing a colour draws the marks that wait.
        (
            "stamp\nif <touching color [#00ff00]?> then\nend",
            "if <touching color [#00ff00]?> then\nend\nstamp",
        ),
    ];
    for (a, b) in same {
        assert!(end_alike(a, b), "{a}\nagainst\n{b}");
    }
}

#[test]
fn snapshots_leave_the_pen_as_it_would_be_without_them() {
    let text = "set pen [transparency v] to (50)\npen down\nforever\nmove (9) steps\nturn right (7) degrees\nend";
    let mut plain = machine(text);
    let mut snapped = Machine::new(plain.playable().clone(), 1);
    let mut snapshots = Vec::new();
    let mut digests = Vec::new();
    for frame in 1..=300 {
        plain.step([]).unwrap();
        snapped.step([]).unwrap();
        let snapshot = snapped.snapshot();
        if frame % 50 == 0 {
            snapshots.push(snapshot);
            digests.push(plain.digest());
        }
    }
    for (snapshot, digest) in snapshots.iter().zip(digests).rev() {
        snapped.restore(snapshot);
        assert_eq!(snapped.digest(), digest);
    }
}

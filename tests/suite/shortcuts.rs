//! With each shortcut a run is the same as it is without any.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::stage::Memos;
use greenflag::internals::engine::vm::{Machine, Playable, Shortcuts};
use greenflag::internals::replay::driver::Scenario;
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::replay::timeline::{Moment, Timeline};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::generated::{config, program};
use crate::support::project;

const IDLE_PASSES: Shortcuts = Shortcuts {
    skip_idle_passes: true,
    ..Shortcuts::NONE
};
const LOOPS_APART: Shortcuts = Shortcuts {
    run_loops_apart: true,
    ..Shortcuts::NONE
};
const LAST_ANSWERS: Memos = Memos {
    last_answers: true,
    ..Memos::NONE
};
const LAST_PARTNER: Memos = Memos {
    last_partner: true,
    ..Memos::NONE
};
const SHOWN_MASKS: Memos = Memos {
    shown_masks: true,
    ..Memos::NONE
};

fn only(memos: Memos) -> Shortcuts {
    Shortcuts {
        memos,
        ..Shortcuts::NONE
    }
}

/// Gives the work that the shortcuts have saved.
#[track_caller]
fn agree(text: &str, shortcuts: Shortcuts, frames: u64) -> i64 {
    // A program that is compiled for stepping counts how often each block runs.
    agree_for(Purpose::Stepping, text, shortcuts, frames)
}

#[track_caller]
fn agree_for(purpose: Purpose, text: &str, shortcuts: Shortcuts, frames: u64) -> i64 {
    let playable = Playable::new(project(text), purpose);
    let input = Recording::parse("2 key-down space\n3 mouse-move 50 60").unwrap();
    let mut machines = [shortcuts, Shortcuts::NONE].map(|shortcuts| {
        let mut machine = Machine::new(playable.clone(), 1);
        machine.set_shortcuts(shortcuts);
        machine
    });
    for frame in 1..=frames {
        let [quick, plain] = machines.each_mut().map(|machine| {
            let outcome = machine.step(input.at(frame));
            let counts = (machine.block_runs(), machine.times_sent().to_vec());
            (
                outcome,
                machine.digest(),
                counts,
                machine.outputs().to_vec(),
            )
        });
        assert!(
            quick == plain,
            "frame {frame} with {shortcuts:?} of\n{text}"
        );
        if plain.0.is_err() {
            break;
        }
    }
    machines[1].work() as i64 - machines[0].work() as i64
}

/// Blocks for a hidden sprite, whose changes ask for no redraw. Most have an effect that adds up
/// from pass to pass, or that the next pass can see.
const COMMANDS: &[&str] = &[
    "set [a v] to (1)",
    "change [a v] by (1)",
    "set [a v] to (pick random (1) to (2))",
    "set [a v] to (item (join [ran] [dom]) of [list v])",
    "add (a) to [list v]",
    "replace item (1) of [list v] with ((item (1) of [list v]) + (1))",
    "repeat (7)\nend",
    "change x by (0.001)",
    "go to [random position v]",
    "turn right (0.01) degrees",
    "point towards [other v]",
    "if on edge, bounce",
    "glide (0.05) secs to [random position v]",
    "next costume",
    "switch costume to [two v]",
    "next backdrop",
    "change size by (0.001)",
    "change [color v] effect by (1)",
    "go [backward v] (1) layers",
    "hide",
    "say []",
    "say (a)",
    "show variable [a v]",
    "hide variable [a v]",
    "change pen size by (0.01)",
    "change pen [color v] by (0.003)",
    "pen up",
    "change tempo by (0.01)",
    "stop all sounds",
    "broadcast [unheard v]",
    "broadcast [count v]",
    "broadcast [count v] and wait",
    "stop [other scripts in sprite v]",
    "create clone of [myself v]",
    "create clone of [Stage v]",
    "delete this clone",
    "set drag mode [draggable v]",
    "if <(timer) = (0)> then\nchange [a v] by (1)\nend\nreset timer",
    "wait (pick random (0.04) to (0.08)) seconds",
    "wait until <key [space v] pressed?>",
    "if <touching [other v]?> then\nend",
    "nothing",
];

fn hidden_loops(loops: &[String]) -> String {
    let mut text =
        "@stage\n@variable a = 0\n@list list = 1, 1\n@sprite other x=30\n@sprite actor\n\
        @costume one\n@rect width=20 height=20 fill=red\n@costume two\n@circle radius=9 fill=blue\n\
        when I receive [count v]\nchange [a v] by (1)\n\ndefine nothing\n"
            .to_owned();
    for blocks in loops {
        text += &format!("\nwhen green flag clicked\nhide\nforever\n{blocks}\nend\n");
    }
    text
}

#[test]
fn no_command_changes_the_world_unseen() {
    for command in COMMANDS {
        let text = hidden_loops(&[command.to_string()]);
        agree(&text, IDLE_PASSES, 2);
        agree(&text, LOOPS_APART, 2);
    }
}

fn waiting_program() -> impl Strategy<Value = String> {
    let blocks = vec(select(COMMANDS), 1..3).prop_map(|blocks| blocks.join("\n"));
    vec(blocks, 1..4).prop_map(|loops| hidden_loops(&loops))
}

/// Bodies of loops that can run apart. `own` is a variable of the sprite, and `a` of the stage.
const ROUNDS: &[&str] = &[
    "go to x: (own) y: (-100)\nchange [own v] by (-3.5)\n\
        if <(own) < (-450)> then\nset [own v] to (480)\nend",
    "change [a v] by (1)",
    "change [own v] by (-2)\nchange [a v] by (5)",
    "if <key [space v] pressed?> then\nchange [a v] by (3)\nelse\nchange [own v] by (1)\nend",
    "if <(a) < (70)> then\nchange [a v] by (1)\nend",
    "set [a v] to (((a) + (1)) mod (7))",
    "set [own v] to (((own) + ((a) + (1))) mod (13))",
    "move (10) steps",
    "change y by (9)\nif <(y position) > (170)> then\nset y to (-170)\nend",
    "turn left (7) degrees",
    "if <key [space v] pressed?> then\nturn right (90) degrees\nend\nnext costume",
    "if <(mouse x) > (0)> then\nturn right (90) degrees\nend\nnext costume",
    "set [own v] to (((own) + (1)) mod (3))\nswitch costume to (own)",
    "change size by (7)\nif <(size) > (150)> then\nset size to (40) %\nend",
    "go to x: (mouse x) y: (0)\nturn right (40) degrees",
    "go to [still v]\nnext costume",
    "repeat until <key [space v] pressed?>\nturn right (1) degrees\nend\nchange [a v] by (1)",
];

/// Those that never repeat, or that only look as if they could run apart.
const ODD_ROUNDS: &[&str] = &[
    "change [a v] by (0.1)",
    "move (9) steps\nturn right (90) degrees",
    "change [a v] by (0.1)\nchange [a v] by (0.7)",
    "change [own v] by (1)\nchange [a v] by (own)",
    "change [a v] by (a)",
    "change [a v] by ((a) mod (5))\nchange [a v] by (1)",
    "change [own v] by (3000000000001)",
    "move (7) steps\nif on edge, bounce",
    "point towards [mouse-pointer v]\nmove (7) steps",
    "repeat until <(a) > (300)>\nchange [a v] by (1)\nend\nset [own v] to (a)",
    "repeat until <([direction v] of [first v]) < (0)>\nturn right (1) degrees\nend\n\
        change [a v] by (1)",
    "pen down\nset [a v] to (0)\nrepeat until <(a) = (1)>\nchange x by (1)\nend",
    "show\nforever\nchange [a v] by (1)\nif <(a) = (99)> then\nturn left (9) degrees\nend\nend",
];

/// Those that wait, some of them for what a loop above changes.
const WAITS: &[&str] = &[
    "wait (pick random (1) to (2)) seconds\nset [a v] to (0)",
    "wait until <key [space v] pressed?>\nset [a v] to (0)\nwait (9) seconds",
    "broadcast [unheard v]",
    "wait until <(a) > (50)>\nadd (a) to [seen v]\nwait (9) seconds",
    "wait until <(own) < (-50)>\nadd (own) to [seen v]\nwait (9) seconds",
    "wait until <(item ((a) - (40)) of [seen v]) = (1)>\nadd (a) to [seen v]\nwait (9) seconds",
    "wait until <([x position v] of [first v]) > (200)>\nadd (a) to [seen v]\nwait (9) seconds",
    "wait until <([own v] of [first v]) < (-50)>\nadd (a) to [seen v]\nwait (9) seconds",
    "wait until <(distance to [first v]) > (150)>\nadd (a) to [seen v]\nwait (9) seconds",
    "wait until <touching [edge v]?>\nadd (x position) to [seen v]\nwait (9) seconds",
    "wait until <touching [first v]?>\nadd (a) to [seen v]\nwait (9) seconds",
    "glide (1) secs to x: (0) y: (0)",
    "look at (a)",
    "set [a v] to (0)",
];

/// Two hidden sprites, with a `forever` for each of these bodies.
fn two_sprites(first: &[&str], second: &[&str]) -> String {
    let mut text = "@stage\n@variable a = 0\n@list seen = 1\n@sprite still x=30\n".to_owned();
    for (name, loops) in [("first", first), ("second", second)] {
        text += &format!(
            "\n@sprite {name}\n@variable own = 0\n\
            @costume one\n@rect width=20 height=20 fill=red\n\
            @costume two\n@circle radius=9 fill=blue\n\
            define look at (n)\nif <(n) = (60)> then\nadd (n) to [seen v]\nend\n"
        );
        for blocks in loops {
            text += &format!("\nwhen green flag clicked\nhide\nforever\n{blocks}\nend\n");
        }
    }
    text
}

/// So many scripts wait that a loop beside them has a few hundred rounds, which keeps a test short.
fn beside_waiting_scripts(first: &[&str], second: &[&str]) -> String {
    let waiting = ["wait until <mouse down?>"; 24];
    two_sprites(first, &[second, &waiting].concat())
}

#[test]
fn common_loops_are_leapt_over() {
    for round in ROUNDS {
        let text = two_sprites(&[round, WAITS[2]], &[WAITS[0], WAITS[10]]);
        for purpose in [Purpose::Running, Purpose::Stepping] {
            agree_for(purpose, &text, Shortcuts::ALL, 4);
            let mut machine = Machine::new(Playable::new(project(&text), purpose), 1);
            machine.step(&[]).unwrap();
            machine.step(&[]).unwrap();
            let before = machine.work() + machine.steps();
            machine.step(&[]).unwrap();
            let cost = machine.work() + machine.steps() - before;
            assert!(cost < 3000, "{cost} for\n{round}");
        }
    }
}

#[test]
fn a_loop_does_not_run_apart_from_a_script_that_watches_it() {
    for wait in WAITS {
        for round in [ROUNDS[0], ROUNDS[1], ROUNDS[7]] {
            agree(&two_sprites(&[round, wait], &[]), LOOPS_APART, 2);
            agree(&two_sprites(&[round], &[wait]), LOOPS_APART, 2);
        }
    }
}

#[test]
fn a_glide_holds_a_sprite_that_a_loop_moves_now_and_then() {
    let nudge = "change [own v] by (1)\nif <(own) = (50)> then\nchange x by (5)\nend";
    let glide = "glide (1) secs to x: (0) y: (0)";
    agree(&two_sprites(&[nudge, glide], &[]), LOOPS_APART, 2);
}

#[test]
fn a_change_on_the_way_into_a_loop_is_seen_in_any_pass() {
    for passes in 0..9 {
        let late = format!("repeat ({passes})\nend\nset [a v] to (99)\nforever\nnext costume\nend");
        agree(&two_sprites(&[WAITS[3], &late], &[]), LOOPS_APART, 1);
    }
}

#[test]
fn a_lone_loop_goes_on_as_it_would_while_the_input_changes() {
    for round in ROUNDS.iter().chain(ODD_ROUNDS) {
        agree(&two_sprites(&[round], &[]), LOOPS_APART, 3);
    }
}

#[test]
fn clones_share_an_orbit() {
    let text = two_sprites(&[], &[])
        + "\nwhen green flag clicked\nhide\nrepeat (9)\nchange [own v] by (70)\n\
            create clone of [myself v]\nend\n\nwhen I start as a clone\nforever\n"
        + ROUNDS[0]
        + "\nend";
    assert!(agree(&text, LOOPS_APART, 4) > 400_000);
}

/// A search goes back to many snapshots with one machine, whose orbits outlast them.
#[test]
fn remembered_orbits_do_not_change_what_is_counted() {
    // Once the key is down, the first loop has fewer rounds than its orbit has.
    let late = "wait until <key [space v] pressed?>\n\
        repeat (40)\ncreate clone of [myself v]\nend\nwait (9) seconds";
    let crowded = two_sprites(&[ROUNDS[0]], &[late]) + "\nwhen I start as a clone\nforever\nend";
    let texts = ROUNDS.iter().map(|it| two_sprites(&[it], &[WAITS[10]]));
    let input = Recording::parse("4 key-down space").unwrap();
    for text in texts.chain([crowded]) {
        let playable = Playable::new(project(&text), Purpose::Stepping);
        let mut used = Machine::new(playable.clone(), 1);
        for frame in 1..=7 {
            let snapshot = used.snapshot();
            let mut fresh = Machine::new(playable.clone(), 1);
            let [used, fresh] = [&mut used, &mut fresh].map(|machine| {
                machine.restore(&snapshot);
                machine.step(input.at(frame)).unwrap();
                (machine.work(), machine.steps(), machine.block_runs())
            });
            assert_eq!(used, fresh, "frame {frame} of\n{text}");
        }
    }
}

#[test]
fn a_timeline_comes_to_every_round_however_it_gets_there() {
    let playable = Playable::new(project(&two_sprites(&[ROUNDS[1]], &[])), Purpose::Stepping);
    let mut timeline = Timeline::new(playable, Scenario::default());
    timeline.seek(Moment::after(1)).unwrap();
    assert!(timeline.machine.steps() > 20_000);
    for _ in 0..100 {
        timeline.advance().unwrap();
    }
    let (moment, digest) = (timeline.now(), timeline.machine.digest());
    timeline.seek(Moment::after(0)).unwrap();
    timeline.seek(moment).unwrap();
    assert_eq!(timeline.machine.digest(), digest);
}

fn looping_program() -> impl Strategy<Value = String> {
    let bodies = || vec(select([ROUNDS, ODD_ROUNDS, WAITS].concat()), 0..3);
    (bodies(), bodies()).prop_map(|(first, second)| beside_waiting_scripts(&first, &second))
}

/// Two sprites, one with a crowd of clones, that ask what they touch before and after each change.
fn crowd(changes: &[&str]) -> String {
    let mut blocks = "add <touching [one v]?> to [seen v]\n".to_owned();
    for change in changes {
        blocks += &format!("look\n{change}\nlook\n");
    }
    let sprite = |name: &str, fill: &str| {
        format!(
            "@sprite {name}\n@costume one\n@rect width=40 height=12 fill={fill}\n\
         @costume two\n@circle radius=15 fill=#ff0000\n\
         when I start as a clone\ngo to x: (pick random (-220) to (220)) \
         y: (pick random (-160) to (160))\n\
         forever\n{blocks}end\n\nwhen green flag clicked\nforever\n{blocks}end\n\n\
         define look\nadd <touching [many v]?> to [seen v]\n\
         add <touching color [#00ff00]?> to [seen v]\n"
        )
    };
    format!(
        "@stage\n@list seen\n{}{}\nwhen green flag clicked\nmultiply\n\n\
         define multiply // run without screen refresh\nrepeat (66)\ncreate clone of [myself v]\nend",
        sprite("one", "#0000ff"),
        sprite("many", "#00ff00"),
    )
}

/// The ways in which what a sprite touches can change.
const CHANGES: &[&str] = &[
    "move (pick random (-20) to (20)) steps",
    "turn right (90) degrees",
    "next costume",
    "set size to ((pick random (1) to (3)) * (60)) %",
    "change size by (50)",
    "change [color v] effect by (100)",
    "set [ghost v] effect to ((pick random (0) to (1)) * (100))",
    "set [mosaic v] effect to (10)",
    "clear graphic effects",
    "if <(pick random (1) to (2)) = (1)> then\nhide\nelse\nshow\nend",
    "if on edge, bounce",
    "go to [front v] layer",
    "if <(pick random (1) to (9)) = (1)> then\ncreate clone of [myself v]\ndelete this clone\nend",
];

#[test]
fn no_change_leaves_a_memo_stale() {
    for change in CHANGES {
        agree(&crowd(&[change]), only(Memos::ALL), 3);
    }
}

fn crowded_program() -> impl Strategy<Value = String> {
    vec(select(CHANGES), 1..4).prop_map(|changes| crowd(&changes))
}

/// Were a switch to do nothing, the properties would compare a run with itself.
#[test]
fn the_switches_save_work() {
    assert!(agree(&hidden_loops(&["hide".into()]), IDLE_PASSES, 1) > 10_000);
    for memos in [LAST_ANSWERS, LAST_PARTNER] {
        assert!(agree(&crowd(&["show"]), only(memos), 2) > 0, "{memos:?}");
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn skipping_idle_passes_changes_nothing(text in waiting_program()) {
        agree(&text, IDLE_PASSES, 3);
    }

    #[test]
    fn running_loops_apart_changes_nothing(
        text in prop_oneof![3 => looping_program(), 1 => waiting_program()],
        purpose in select(&[Purpose::Running, Purpose::Stepping]),
    ) {
        agree_for(purpose, &text, LOOPS_APART, 4);
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn the_last_answers_change_nothing(text in crowded_program()) {
        agree(&text, only(LAST_ANSWERS), 3);
    }

    #[test]
    fn the_last_partner_changes_nothing(text in crowded_program()) {
        agree(&text, only(LAST_PARTNER), 3);
    }

    #[test]
    fn the_shown_masks_change_nothing(text in crowded_program()) {
        agree(&text, only(SHOWN_MASKS), 3);
    }

    #[test]
    fn all_the_shortcuts_together_change_nothing(text in program()) {
        agree(&text, Shortcuts::ALL, 4);
    }
}

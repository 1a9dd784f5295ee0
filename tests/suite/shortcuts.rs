//! With each shortcut a run is the same as it is without any.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::stage::Memos;
use greenflag::internals::engine::vm::{Machine, Playable, Shortcuts};
use greenflag::internals::replay::recording::Recording;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::generated::{config, program};
use crate::support::project;

const IDLE_PASSES: Shortcuts = Shortcuts {
    skip_idle_passes: true,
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
    let playable = Playable::new(project(text), Purpose::Stepping);
    let input = Recording::parse("2 key-down space").unwrap();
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
        agree(&hidden_loops(&[command.to_string()]), IDLE_PASSES, 2);
    }
}

fn waiting_program() -> impl Strategy<Value = String> {
    let blocks = vec(select(COMMANDS), 1..3).prop_map(|blocks| blocks.join("\n"));
    vec(blocks, 1..4).prop_map(|loops| hidden_loops(&loops))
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

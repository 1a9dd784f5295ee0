//! The blocks with which a test reads more, acts as any sprite, holds rules and shares helpers.

use greenflag::internals::engine::compile::{Key, Purpose, SpriteId};
use greenflag::internals::engine::vm::{Event, Playable};
use greenflag::internals::host::disk::LocalDisk;
use greenflag::internals::open::{self, Contents, Wanted};
use greenflag::internals::replay::controls::Controls;
use greenflag::internals::replay::driver::Playback;
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::replay::scene::Scene;
use greenflag::internals::testing::{Examiner, Trial};

use crate::support::{Desk, Done, project, standard, state};

/// The cat walks, and its two clones fall at their own speeds.
const FARM: &str = "@stage
@variable score = 50
@sprite Dog y=-100
@variable bones = 3
@costume sit
  @circle radius=9 fill=brown
@costume run
  @circle radius=9 fill=black
@sprite Cat
@variable speed = 0
when green flag clicked
set [score v] to (0)
go to x: (0) y: (0)
repeat (2)
  change [speed v] by (1)
  create clone of [myself v]
end
forever
  change x by (1)
  change [score v] by (1)
end

when I start as a clone
forever
  change y by ((0) - (speed))
end
";

fn contents(text: &str) -> Contents {
    let desk = Desk::with(&[("a.sb-text", text)]);
    let (path, sources) = (desk.path("a.sb-text"), open::Sources::default());
    let mut contents = open::read(&LocalDisk, &path, sources, Wanted::Everything).unwrap();
    contents.warnings().unwrap();
    contents
}

/// The file's first test, on its own project.
fn trial(contents: &Contents, seed: u64) -> Trial {
    let playable = Playable::new(contents.variants[0].project.clone(), Purpose::Running);
    let examiner = Examiner {
        aliases: &contents.aliases,
        guesses: &[],
    };
    examiner.trial(&contents.tests[0], &playable, seed)
}

/// The verdict's word, and then its lines.
fn verdict_of(text: &str) -> String {
    let contents = contents(text);
    let verdict = trial(&contents, 1).verdict;
    let lines = verdict.lines(&contents.source);
    format!("{}: {}", verdict.word(), lines.join("\n"))
}

fn on_the_farm(helpers: &str, blocks: &str) -> String {
    format!("{FARM}@helpers\n{helpers}\n@test t sprite=Cat\n@variable n = 0\n{blocks}\n")
}

#[track_caller]
fn gives(helpers: &str, blocks: &str, parts: &[&str]) {
    let verdict = verdict_of(&on_the_farm(helpers, blocks));
    assert!(verdict.starts_with(parts[0]), "{verdict}");
    for part in parts {
        assert!(verdict.contains(part), "{part}: {verdict}");
    }
}

#[track_caller]
fn passes(blocks: &str) {
    gives("", blocks, &["pass"]);
}

fn command(arguments: &str, text: &str) -> Done {
    Desk::with(&[("a.sb-text", text)]).run(&format!("{arguments} a.sb-text"))
}

#[test]
fn a_test_reads_showing_and_effects() {
    passes(
        "expect <[Dog v] is shown?>\nas [Dog v]\nhide\nset [whirl v] effect to (30)\nend\n\
         expect <not <[Dog v] is shown?>>\nexpect <([whirl v] effect of [Dog v]) = (30)>\n\
         expect <([ghost v] effect of [Dog v]) = (0)>\nexpect <([whirl v] effect of [Stage v]) = (0)>",
    );
}

#[test]
fn among_clones_a_sprites_name_is_the_clone_in_hand() {
    passes(
        "wait (3) frames\nhide\nsay [hi]\nexpect <(clones of [Cat v] where <[Cat v] is shown?>) = (2)>\n\
         show\nexpect <(clones of [Cat v] where <(speech of [Cat v]) = [hi]>) = (0)>",
    );
}

#[test]
fn speech_counts_while_a_bubble_shows() {
    let text = "hide\nsay [mine]\ncreate clone of [myself v]\n\nwhen I start as a clone\nshow\nsay [the clone's]\n\
                wait (1) seconds\nhide\n@test t\nexpect <(speech of [Sprite1 v]) = [the clone's]>\n\
                show\nexpect <(speech of [Sprite1 v]) = [mine]>\nhide\nwait (40) frames\nexpect <(speech of [Sprite1 v]) = []>";
    assert_eq!(verdict_of(text), "pass: ");
}

#[test]
fn the_newest_is_the_last_clone_or_else_the_sprite() {
    passes(
        "wait (3) frames\nexpect <((speed) of the newest [Cat v]) = (2)>\n\
         expect <((y position) of the newest [Cat v]) < (0)>\nexpect <((bones) of the newest [Dog v]) = (3)>",
    );
}

#[test]
fn previous_is_one_frame_ago_and_the_present_at_first() {
    passes(
        "expect <(previous (score)) = (0)>\nwait (4) frames\nrepeat (3)\n\
         expect <(previous (score)) = ((score) - (1))>\nexpect <(previous (previous (score))) = ((score) - (2))>\n\
         wait (2) frames\nend",
    );
    passes(
        "wait (2) frames\nchange [n v] by (5)\nexpect <(previous (n)) = (0)>\nwait (1) frames\nexpect <(previous (n)) = (5)>",
    );
}

#[test]
fn each_clone_has_its_own_past() {
    passes(
        "wait (3) frames\ncreate clone of [myself v]\n\
         expect <(clones of [Cat v] where <(previous (y position)) = ((y position) + (speed))>) = (2)>\n\
         expect <(clones of [Cat v] where <(previous (y position)) = (y position)>) = (1)>\n\
         expect <(previous (clones of [Cat v] where <(speed) > (0)>)) = (2)>",
    );
}

#[test]
fn previous_sees_a_helpers_parameters_and_what_was_touched() {
    gives(
        "define gains (step)\nexpect <(previous ((score) + (step))) = (score)>",
        "wait (5) frames\ngains (1)\ngo to [Dog v]\nwait (1) frames\ngo to x: (200) y: (100)\n\
         expect <(previous <touching [Dog v]?>) and <not <touching [Dog v]?>>>",
        &["pass"],
    );
}

#[test]
fn a_rule_does_not_blame_the_project_for_a_scene() {
    passes(
        "always <not <(score) < (previous (score))>>\nwait (9) frames\nset [score v] to (-9)\nwait (9) frames\n\
         click green flag\nwait (3) frames",
    );
}

#[test]
fn a_rule_fails_in_the_frame_that_breaks_it_and_shows_its_parts() {
    gives(
        "define stay below (top)\nas [Dog v]\nalways <((score) + (bones)) < (top)>\nend",
        "stay below (8)\nwait (30) frames",
        &[
            "fail: it held from frame 1, but not after frame 7",
            ": always <((score) + (bones)) < (top)>",
            "(bones) is 3",
            "(top) is 8",
        ],
    );
}

#[test]
fn a_rule_is_checked_after_the_last_block() {
    passes("always <(score) = (0)>");
    gives("", "always <(score) = (50)>", &["fail"]);
    gives("", "wait (5) frames\nalways <(score) = (0)>", &["fail"]);
    let rule = "always <(score) < (20)>\nwait (5) frames\n";
    passes(rule);
    gives(
        "",
        &format!("{rule}set [score v] to (19)"),
        &["fail", "frame 6"],
    );
}

#[test]
fn a_rule_in_a_loop_is_one_rule() {
    passes("repeat (2000)\nalways <(score) < (20)>\nend");
}

#[test]
fn as_changes_the_sprite_until_its_end() {
    passes(
        "wait (1) frames\nas [Dog v]\nswitch costume to [RUN v]\nas [Cat v]\nset y to (7)\nend\nwait (2) frames\n\
         change [bones v] by (1)\nexpect <(y position) = (-100)>\nend\nexpect <(y position) = (7)>\n\
         expect <([bones v] of [Dog v]) = (4)>\nexpect <([costume name v] of [Dog v]) = [run]>",
    );
    gives(
        "",
        "as [Cow v]\nshow\nend\nexpect <(1) = (1)>",
        &["not marked", "no sprite `Cow`"],
    );
}

#[test]
fn the_green_flag_starts_again_before_the_blocks_after_it() {
    passes(
        "wait (9) frames\nclick green flag\nset [ghost v] effect to (10)\n\
         expect <<(score) = (0)> and <(clones of [Cat v]) = (1)>>\nexpect <(speed) = (3)>\n\
         expect <([ghost v] effect of [Cat v]) = (10)>",
    );
}

#[test]
fn an_assumption_that_does_not_hold_leaves_the_test_unmarked() {
    passes(
        "assume <(score) = (0)>\nassume <(score) = (5)> within (9) frames\nexpect <(score) = (5)>",
    );
    gives(
        "",
        "expect <(score) = (0)>\nassume <(score) = (50)>",
        &["not marked: the test assumes <(score) = (50)>, but it does not hold after frame 1"],
    );
}

#[test]
fn only_a_test_with_no_expectation_written_is_at_fault() {
    gives(
        "",
        "if <(1) = (2)> then\nexpect <(1) = (1)>\nend",
        &["not marked", "without reaching"],
    );
    gives(
        "",
        "meanwhile\nexpect <(score) = (99)> within (99) frames\nend",
        &["not marked", "was still waiting"],
    );
    gives("", "assume <(1) = (1)>", &["fail", "expects nothing"]);
}

#[test]
fn a_wait_with_a_bound_ends_either_way() {
    passes(
        "wait until <(score) = (3)> for at most (99) frames\nexpect <(score) = (3)>\n\
         wait until <(score) = (0)> for at most (4) frames\nexpect <(score) = (7)>",
    );
}

#[test]
fn meanwhile_starts_at_once_runs_first_and_ends_with_the_test() {
    passes(
        "meanwhile\nforever\nchange [n v] by (1)\nend\nend\nexpect <(n) = (2)>\nwait (5) frames\nexpect <(n) = (7)>\n\
         meanwhile\nwait (2) frames\nexpect <(1) = (2)>\nend\nwait (1) frames",
    );
    passes(
        "meanwhile\nhold [a v] for (3) frames\nend\nexpect <key [a v] pressed?> for (2) frames\n\
         wait (1) frames\nexpect <not <key [a v] pressed?>>",
    );
}

#[test]
fn an_expectation_fails_the_test_from_meanwhile() {
    gives(
        "define watch for (limit)\nmeanwhile\nas [Dog v]\nwait (0.1) seconds\nexpect <(y position) > (limit)>\nend\nend",
        "watch for (-200)\nwatch for (40)\nwait (30) frames",
        &[
            "fail",
            ": expect <(y position) > (limit)>",
            "(y position) is -100",
            "(limit) is 40",
        ],
    );
}

#[test]
fn a_helper_acts_as_its_caller_and_takes_names() {
    let helpers = "@alias hound = Dog\n@variable steps = 0\ndefine lift\nchange y by (5)\n\nchange [steps v] by (1)\n\
                   define lift (who)\nas (who)\nlift\nend\ndefine lift (who) twice\nlift (who)\nlift (who)\n\
                   define is off (what)\nexpect <not <touching (what)?>>";
    gives(
        helpers,
        "wait (1) frames\nlift\nlift [hound v] twice\nis off [edge v]\nexpect <(y position) = (5)>\n\
         expect <([y position v] of [Dog v]) = (-90)>\nexpect <(steps) = (3)>",
        &["pass"],
    );
}

#[test]
fn a_helper_may_call_itself_and_leave_early() {
    let helpers = "define count (left)\nif <(left) > (0)> then\nchange [n v] by (left)\ncount ((left) - (1))\nend\n\
                   define leave\nas [Dog v]\nforever\nstop [this script v]\nend\nend";
    gives(
        helpers,
        "count (100)\nrepeat (3)\nleave\nend\nexpect <<(n) = (5050)> and <(y position) = (0)>>\nexpect <(score) = (0)>",
        &["pass"],
    );
}

#[test]
fn helpers_without_end_reach_a_limit() {
    gives(
        "define go\ngo",
        "go\nexpect <(1) = (1)>",
        &["fail", "calling each other"],
    );
    gives(
        "define go\nmeanwhile\ngo\nend",
        "go\nexpect <(1) = (1)>",
        &["fail", "more than 1000 `always` and `meanwhile`"],
    );
    let doubling = (0..40).map(|at| format!("define step{at}\nstep{0}\nstep{0}\n", at + 1));
    let helpers = doubling.collect::<String>() + "define step40\nshow";
    command("test", &on_the_farm(&helpers, "step0")).refused_with("more than 100000 blocks");
}

#[test]
fn mistakes_in_helpers_and_tests_are_named() {
    let far_back = format!("expect {}(n){}", "(previous ".repeat(11), ")".repeat(11));
    for (helpers, blocks, words) in [
        ("show", "", "no part of a definition"),
        ("define a\ndefine a", "", "defined twice"),
        ("define a\npen down", "", "sets a scene with"),
        ("@sprite Cow", "", "cannot stand under `@helpers`"),
        ("define a\nas [Dog v]\na\nend", "a", "from inside `as`"),
        ("", "define a\nshow", "under `@helpers`"),
        ("", "as (join [D] [og])\nshow\nend", "needs a sprite's name"),
        ("", &far_back, "more than 10 frames"),
        ("", "expect <>", "needs a condition"),
        ("define a\nalways <>", "", "needs a condition"),
        ("", "expect <mouse down?> for () frames", "number of frames"),
        (
            "",
            "expect <mouse down?> for (-5) frames",
            "number of frames",
        ),
        ("", "wait [ten] frames", "number of frames"),
        ("", "expect <(previous [n]) = (0)>", "needs a reporter"),
        ("", "when flag clicked", "write `click green flag`"),
    ] {
        command("test", &on_the_farm(helpers, blocks)).refused_with(words);
    }
}

#[test]
fn a_line_that_is_no_block_is_shown_the_blocks_like_it() {
    for (line, hint) in [
        (
            "hold [a v] for (2) seconds",
            "a test has `hold [ v]`, `hold [ v] for () frames`, `hold mouse button`; 30 frames are a second",
        ),
        ("never <mouse down?>", "a test has `always <>`"),
        ("expect <[Dog v] is hidden?>", "a test has `[ v] is shown?`"),
        (
            "expcet <mouse down?>",
            "did you mean `expect <mouse down?>`",
        ),
    ] {
        command("test", &on_the_farm("", line)).refused_with(hint);
    }
}

#[test]
fn a_key_that_no_keyboard_has_fails_no_project() {
    let blocks = "press [spcae v]\nexpect <(1) = (1)>";
    gives("", blocks, &["not marked", "no key `spcae`"]);
}

#[test]
fn a_test_that_leaves_its_last_block_no_time_is_warned_of() {
    let warnings = |blocks| {
        let text = on_the_farm("define hold on\nalways <(score) < (99)>", blocks);
        command("test", &text).succeeded().err
    };
    assert!(warnings("play at random\nhold on").contains("in one frame only"));
    assert!(warnings("hold on\nplay at random").contains("no time to play"));
    assert!(warnings("hold on\nmeanwhile\nwait (9) frames").contains("ends its blocks too"));
    assert!(!warnings("hold on\nplay at random\nwait (9) frames").contains("the test ends"));
}

#[test]
fn a_helper_can_look_through_any_sprites_scripts() {
    let text = |who| {
        format!(
            "{FARM}@helpers\ndefine (who) loops\nas (who)\nexpect a script like\nforever\nend\nend\nend\n@test t\n[{who} v] loops"
        )
    };
    assert_eq!(verdict_of(&text("Cat")), "pass: ");
    assert!(verdict_of(&text("Dog")).starts_with("fail"));
}

#[test]
fn points_may_be_halves_and_default_to_one() {
    let text =
        "show\n@test a points=1.5 feedback=\"Try again.\"\nshow\n@test b feedback=\"\"\nshow";
    let tests = contents(text).tests;
    let sum: greenflag::internals::text::Points = tests.iter().map(|test| test.points).sum();
    assert_eq!(sum.to_string(), "2.5");
    assert_eq!(tests[0].feedback.as_deref(), Some("Try again."));
    assert_eq!(tests[1].feedback, None);
    for points in ["-1", "0.001", "1e9"] {
        command("test", &format!("show\n@test a points={points}\nshow"))
            .refused_with("cannot be worth");
    }
}

const QUIZ: &str = "@sprite Button x=90
when this sprite clicked
ask [Who?] and wait
set [reply v] to (answer)
if <(reply) = [Ada]> then
  change [right v] by (1)
end

@sprite Ship x=-90 y=90
when green flag clicked
forever
  point towards [mouse-pointer v]
  if <key [w v] pressed?> then
    change [flown v] by (pick random (1) to (3))
  end
end

@script loose idle=true
wait until <key [q v] pressed?>
";

#[test]
fn controls_are_what_the_scripts_listen_to() {
    let expected = Controls {
        asks: true,
        takes_dragging: false,
        computed_answers: Vec::new(),
        keys: [Key::Letter('W')].into(),
        clickable: [SpriteId(1)].into(),
        follows_pointer: true,
        senses_button: false,
        answers: ["Ada".to_owned()].into(),
    };
    assert_eq!(Controls::of(&project(QUIZ)), expected);
}

#[test]
fn random_play_uses_the_controls_and_comes_from_the_seed() {
    let contents = contents(&format!(
        "{QUIZ}@test t\nwait (9) frames\nplay at random\nwait (600) frames\nexpect <<(right) > (0)> and <(flown) > (100)>>"
    ));
    let [first, again, other] = [1, 1, 2].map(|seed| trial(&contents, seed));
    assert!(first.verdict.is_pass() && other.verdict.is_pass());
    let input = &first.scenario.input;
    assert!(*input == again.scenario.input && *input != other.scenario.input);
    assert!((1..10).all(|frame| input.at(frame).is_empty()));
    assert!(!input.events().contains(&Event::KeyDown(Key::Letter('Q'))));
    assert_eq!(Recording::parse(&input.to_string()).as_ref(), Ok(input));
}

#[test]
fn all_that_a_test_does_is_replayed_exactly() {
    let contents = contents(&format!(
        "{QUIZ}@test t sprite=Ship\nplay at random\nalways <not <(flown) < (previous (flown))>>\n\
         meanwhile\nforever\nas [Button v]\ngo to [random position v]\nchange y by (pick random (1) to (9))\n\
         wait until <(previous <touching [Ship v]?>) or <key [w v] pressed?>>\nend\nend\nend\n\
         wait (70) frames\nclick green flag\ncreate clone of [myself v]\nwait (70) frames\nhide"
    ));
    let trial = trial(&contents, 3);
    assert!(trial.verdict.is_pass());
    let mut stepping = Playback::new(
        &trial.machine.playable().recompiled(Purpose::Stepping),
        &trial.scenario,
    );
    stepping.run_to(141);
    // The `meanwhile` may have moved the button once more after the last frame.
    let mut tested = trial.machine;
    tested.step([]).unwrap();
    let mut scenario = trial.scenario.clone();
    // A report hands the scene to the browser's player.
    scenario.staging.clear();
    let project = tested.playable().project();
    Scene::of(&trial.scenario)
        .add_to(&mut scenario, project)
        .unwrap();
    assert_eq!(scenario.staging.len(), trial.scenario.staging.len());
    scenario.input.cut_after(141);
    scenario.step(&mut stepping.machine).unwrap();
    assert_eq!(state(&stepping.machine), state(&tested));
    assert_eq!(stepping.machine.chance(), tested.chance());
}

#[test]
fn the_blocks_of_tests_are_refused_in_a_project() {
    for line in [
        "always <mouse down?>",
        "assume <mouse down?>",
        "as [Cat v]",
        "meanwhile",
        "play at random",
        "click green flag",
        "say (previous (size))",
        "say <[Cat v] is shown?>",
        "say ([ghost v] effect of [Cat v])",
    ] {
        command("run --headless", &format!("show\n{line}")).refused_with("belongs under a `@test`");
    }
}

#[test]
fn a_project_keeps_its_own_use_of_their_words() {
    let text = "set [previous v] to (4)\nalways (previous)\nas [b]\nmeanwhile\nsay (previous 2)\n\n\
                define always (x)\nsay (x)\n\ndefine as (x)\nsay (x)\n\ndefine meanwhile\nsay [c]\n";
    let out = command("run --headless", text).succeeded().out;
    assert_eq!(out, "Sprite1: 4\nSprite1: b\nSprite1: c\nSprite1: 0\n");
    assert_eq!(
        standard("show hide // and meanwhile show"),
        standard("show\nhide // and meanwhile\nshow")
    );
    assert!(standard("as [skodde v]\nshow").contains("shaken"));
}

#[test]
fn formatting_keeps_tests_and_helpers() {
    let text = "define as (x)\nsay (x)\n\n@helpers\ndefine lift (who)\nas (who)\n  change y by (1)\nend\n\n\
                @variant other\n@sprite Cow\nshow\n\n@test t points=2 sprite=Sprite1\nmeanwhile\n  lift [Sprite1]\n  play at random\nend\n\
                click green flag\nassume <(Sprite1 v) is shown?>\n\
                always <((y position) of the newest (Sprite1 v)) > (previous ([ghost v] effect of (Sprite1 v)))>\n";
    let desk = Desk::with(&[("a.sb-text", &text.replace("  ", ""))]);
    desk.run("fmt a.sb-text").succeeded();
    assert_eq!(desk.read("a.sb-text"), text);
    desk.run("test a.sb-text").succeeded();
}

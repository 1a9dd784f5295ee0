//! The cause and the repair of a pupil's failure.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::host::disk::LocalDisk;
use greenflag::internals::marking::advice::{Advice, Adviser, Liveness, Work};
use greenflag::internals::model::blocks::Language;
use greenflag::internals::open::{self, Sources, Wanted};
use greenflag::internals::testing::Examiner;

use crate::support::Desk;

const SCENE: &str = "@sprite Ball x=150\n@sprite Cat x=-150\n";
const MODEL: &str = "when green flag clicked
forever
  if <touching (Ball v)?> then
    say [Got you] // the teacher's note
  end
end
";
const TESTS: &str = "@test speaks at the ball sprite=Cat
wait (20) frames
go to (Ball v)
expect <(speech of [Cat v]) = [Got you]> within (5) frames

@test is quiet elsewhere sprite=Cat
expect <(speech of [Cat v]) = []> for (10) frames
";

/// On the first test, for scripts of the cat's.
fn advice_with(tests: &str, pupil: &str, model: Option<&str>) -> Advice {
    let in_scene = |scripts| format!("{SCENE}{scripts}");
    advice_on(tests, &in_scene(pupil), model.map(in_scene).as_deref())
}

/// The same for whole projects.
fn advice_on(tests: &str, pupil: &str, model: Option<&str>) -> Advice {
    let open = |text| open::open_text(text, Purpose::Running).unwrap();
    let desk = Desk::with(&[("tests.sb-text", tests)]);
    let sources = Sources {
        allowed: &[],
        starter: None,
    };
    let path = desk.path("tests.sb-text");
    let file = open::read(&LocalDisk, &path, sources, Wanted::Everything).unwrap();
    let loaded = open(pupil);
    let examiner = Examiner {
        aliases: &file.aliases,
        guesses: &[],
    };
    let tests: Vec<_> = file.tests.iter().collect();
    let judge = |test: &&_| examiner.judge(test, &loaded.playable, |_| ());
    let verdicts: Vec<_> = tests.iter().map(judge).collect();
    let model = model.map(|model| open(model).playable);
    let work = Work {
        loaded: &loaded,
        examiner: &examiner,
        tests: &tests,
        verdicts: &verdicts,
    };
    let mut all = Adviser::new(model.as_ref(), &file.ignored, Language::ENGLISH).advise(&work);
    all.remove(0).expect("the first test fails")
}

fn advice(pupil: &str) -> Advice {
    advice_with(TESTS, pupil, Some(MODEL))
}

#[track_caller]
fn cause_of(advice: &Advice) -> String {
    advice.cause.as_ref().expect("a cause").to_string()
}

#[track_caller]
fn assert_repair(advice: &Advice, cause: &str, steps: &[&str]) {
    assert_eq!(advice.repair.as_ref().expect("a repair").steps, steps);
    assert_eq!(cause_of(advice), cause);
}

fn codes(advice: &Advice) -> Vec<&str> {
    advice.findings.iter().map(|it| it.code.word()).collect()
}

const ONCE: &str = "when green flag clicked\nif <touching (Ball v)?> then\nsay [Got you]\nend\n";

#[test]
fn a_touch_that_is_tested_once_needs_a_loop_with_or_without_a_model() {
    for model in [Some(MODEL), None] {
        assert_repair(
            &advice_with(TESTS, ONCE, model),
            "Blocks run once, where they must repeat.",
            &["In Cat, put `forever` round the blocks from `if <touching (Ball v)?> then` on."],
        );
    }
}

#[test]
fn pupils_whose_loops_end_share_a_cause_whatever_their_numbers() {
    let [three, ten] =
        [3, 10].map(|times| advice(&MODEL.replace("forever", &format!("repeat ({times})"))));
    assert_eq!(three.cause, ten.cause);
    assert_repair(
        &ten,
        "A loop ends, where it must go on for ever.",
        &["In Cat, use `forever` in place of `repeat (10)`."],
    );
}

#[test]
fn loose_blocks_are_joined_and_not_replaced() {
    let loose = MODEL.replace("clicked\n", "clicked\n@script rest idle=true\n");
    let advice = advice(&loose);
    assert_repair(
        &advice,
        "Blocks that are needed lie loose, so they never run.",
        &["In Cat, snap the loose `forever` under `when green flag clicked`."],
    );
    let states: Vec<_> = advice.scripts.iter().map(|it| it.liveness).collect();
    assert_eq!(states, [Liveness::Ran, Liveness::Loose]);
}

#[test]
fn an_empty_condition_is_filled_and_what_it_kept_from_running_is_marked() {
    let advice = advice(&MODEL.replace("<touching (Ball v)?>", "<>"));
    assert_repair(
        &advice,
        "The slot of `if … then` is empty.",
        &["In Cat, change `if <> then` to `if <touching (Ball v)?> then`."],
    );
    assert_eq!(advice.scripts[0].liveness, Liveness::PartlyRan);
    assert!(advice.scripts[0].svg.contains("never ran: say"));
}

#[test]
fn a_block_beside_an_empty_if_goes_into_it() {
    let say = "say [Got you]\n";
    let empty = "if <touching (Ball v)?> then\nend\n";
    let tests = TESTS.replace(
        "wait (20) frames",
        "expect <(speech of [Cat v]) = []> for (9) frames",
    );
    for body in [[say, empty], [empty, say]] {
        let pupil = format!("when green flag clicked\nforever\n{}end\n", body.concat());
        let advice = advice_with(&tests, &pupil, None);
        assert_eq!(cause_of(&advice), "Blocks are in the wrong place.");
        let steps = advice.repair.unwrap().steps;
        assert_eq!(steps.len(), 1);
        assert!(
            steps[0].starts_with("In Cat, move `say [Got you]`"),
            "{steps:?}"
        );
    }
}

#[test]
fn a_script_in_the_wrong_sprite_is_not_taken_for_no_work() {
    let pupil = format!("@sprite Dog\n{MODEL}");
    let advice = advice_with(TESTS, &pupil, Some(&format!("{MODEL}@sprite Dog\n")));
    assert_repair(
        &advice,
        "The blocks are in another sprite than the one that is to do it.",
        &[
            "In Cat, add a script of `when green flag clicked`, `forever`, \
           `if <touching (Ball v)?> then` and `say [Got you]`.",
        ],
    );
}

#[test]
fn only_the_findings_that_the_repair_does_away_with_are_shown() {
    let unrelated = "\nwhen [b v] key pressed\nsay (answer)\n";
    let empty = MODEL.replace("<touching (Ball v)?>", "<>");
    assert_eq!(codes(&advice(&(empty + unrelated))), ["empty-condition"]);
}

#[test]
fn what_a_pupil_has_done_differently_and_rightly_stays() {
    let pupil = MODEL
        .replace(
            "forever",
            "set size to (80) %\nforever\nturn right (1) degrees",
        )
        .replace("(Ball v)", "(edge v)");
    assert_repair(
        &advice(&pupil),
        "`touching …?` has something else in its slot.",
        &["In Cat, change `if <touching (edge v)?> then` to `if <touching (Ball v)?> then`."],
    );
}

#[test]
fn a_repair_spoils_no_test_that_has_passed() {
    // Joining the loose `say` would pass the first test, and fail the second.
    let pupil = "when green flag clicked\n@script rest idle=true\nsay [Got you]\n";
    let steps = advice(pupil).repair.unwrap().steps.concat();
    assert!(steps.contains("`forever`"), "{steps}");
    assert_eq!(advice_with(TESTS, pupil, None).repair, None);
}

#[test]
fn a_repair_shows_no_more_of_the_model_than_the_test_needs() {
    let more = "if <key (space v) pressed?> then\nchange y by (10)\nend\nif <touching";
    let model = MODEL.replace("if <touching", more) + "\nwhen this sprite clicked\nhide\n";
    let advice = advice_with(TESTS, "", Some(&model));
    assert_eq!(cause_of(&advice), "Nothing has been built for this yet.");
    let shown = format!("{:?}", advice.repair.unwrap());
    assert!(shown.contains("Got you"));
    for secret in ["change y", "hide", "note"] {
        assert!(!shown.contains(secret), "{secret}");
    }
}

#[test]
fn a_sprite_that_starts_hidden_is_the_cause_when_no_block_is() {
    let open = |text: &str| text.replace("when green", "@sprite Dog visible=true\nwhen green");
    let tests = "@test is seen sprite=Dog\nexpect <[Dog v] is shown?>\n";
    let pupil = open(MODEL).replace("true", "false");
    let advice = advice_with(tests, &pupil, Some(&open(MODEL)));
    assert_eq!(
        cause_of(&advice),
        "A sprite, a costume or a starting value differs."
    );
    assert_eq!(advice.repair.unwrap().steps.len(), 1);
}

#[test]
fn a_test_that_the_model_fails_too_gets_no_repair() {
    let tests = "@test flies sprite=Cat\nexpect <(y position) > (100)> within (5) frames\n";
    let advice = advice_with(tests, MODEL, Some(MODEL));
    assert_eq!(advice.repair, None);
    assert_eq!(advice.cause, None);
}

#[test]
fn no_repair_leaves_a_block_under_a_forever() {
    // `forever` in place of the `repeat` would pass, with the `think` under it.
    let pupil = MODEL.replace("forever", "repeat (3)") + "think [done]\n";
    assert_repair(
        &advice(&pupil),
        "Blocks run once, where they must repeat.",
        &["In Cat, put `forever` round the blocks from `repeat (3)` on."],
    );
}

#[test]
fn pieces_that_lie_about_are_to_be_put_together() {
    let pieces = [
        "forever\nend",
        "if <touching (Ball v)?> then\nend",
        "say [Got you]",
    ];
    let pieces = pieces.iter().zip(1..);
    let pieces = pieces.map(|(piece, at)| format!("@script piece{at} idle=true\n{piece}\n"));
    let advice = advice(&format!(
        "when green flag clicked\n{}",
        String::from_iter(pieces)
    ));
    assert_repair(
        &advice,
        "Blocks that are needed lie loose, so they never run.",
        &[
            "In Cat, use the loose blocks to build `forever` under `when green flag clicked`, \
           with `if <touching (Ball v)?> then` and `say [Got you]` in it.",
        ],
    );
    assert_eq!(codes(&advice), ["loose-blocks"]);
}

#[test]
fn a_loose_stack_that_is_nearly_right_is_joined_and_then_changed() {
    let pupil = MODEL
        .replace("clicked\n", "clicked\n@script rest idle=true\n")
        .replace("(Ball v)", "(edge v)");
    assert_eq!(
        advice(&pupil).repair.unwrap().steps,
        [
            "In Cat, snap the loose `forever` under `when green flag clicked`.",
            "Then change `if <touching (edge v)?> then` to `if <touching (Ball v)?> then`."
        ]
    );
}

#[test]
fn a_step_says_which_of_several_like_blocks_it_means() {
    let walk = |first, second| {
        format!(
            "when green flag clicked\nchange x by ({first})\nsay [hi]\nchange x by ({second})\n"
        )
    };
    let steps = |end, model: String| {
        let tests = format!("@test walks sprite=Cat\nexpect <(x position) = ({end})>\n");
        let advice = advice_with(&tests, &walk(1, 1), Some(&model));
        advice.repair.unwrap().steps
    };
    let change = "In Cat, change `change x by (1)` to `change x by (5)`";
    assert_eq!(steps(-140, walk(5, 5)), [format!("{change}, in 2 places.")]);
    assert_eq!(
        steps(-144, walk(1, 5)),
        [format!("{change} (the one under `say [hi]`).")]
    );
}

#[test]
fn a_sprite_that_the_model_leaves_idle_is_not_set_going() {
    let tests = "@test meets sprite=Cat\nexpect <touching (Ball v)?> within (60) frames\n";
    let pupil =
        "@sprite Ball x=150\nwhen green flag clicked\nchange x by (-10)\n@sprite Cat x=-150\n";
    let model = format!("{SCENE}when green flag clicked\nforever\nchange x by (10)\nend\n");
    let steps = advice_on(tests, pupil, Some(&model)).repair.unwrap().steps;
    assert!(steps[0].starts_with("In Cat, add"), "{steps:?}");
}

#[test]
fn the_models_blocks_get_the_pupils_names() {
    let tests = "@alias Cat = Katze\n@test walks sprite=Cat\nexpect <(x position) = (7)>\n";
    let model = "@sprite Cat\nwhen green flag clicked\nset x to (7)\n";
    let pupil = "@sprite Katze\n@costume own\n@circle radius=9 fill=red\nwhen green flag clicked\n";
    assert_eq!(
        advice_on(tests, pupil, Some(model)).repair.unwrap().steps,
        ["In Katze, add `set x to (7)` under `when green flag clicked`."]
    );
}

#[test]
fn a_warning_that_goes_away_by_the_way_is_no_finding() {
    // The sprite is never put back, before the repair or after it.
    let tests = "@test walks sprite=Cat\nexpect <(x position) > (100)> within (9) frames\n";
    let advice = advice_with(tests, "when green flag clicked\nmove (60) steps\n", None);
    assert!(advice.repair.is_some());
    assert_eq!(advice.findings, []);
}

#[test]
fn a_code_that_the_tests_or_the_project_turn_off_is_no_finding() {
    let empty = MODEL.replace("<touching (Ball v)?>", "<>");
    let off = |text: &str| format!("@ignore empty-condition\n{text}");
    for (tests, pupil) in [(&*off(TESTS), &*empty), (TESTS, &off(&empty))] {
        assert_eq!(advice_with(tests, pupil, Some(MODEL)).findings, []);
    }
}

#[test]
fn blocks_that_do_no_harm_stay_above_a_new_forever() {
    let advice = advice("when green flag clicked\nturn left (5) degrees\n");
    assert_eq!(
        advice.repair.unwrap().steps,
        ["In Cat, add `forever` under `turn left (5) degrees`, \
          with `if <touching (Ball v)?> then` and `say [Got you]` in it."]
    );
}

#[test]
fn a_step_names_no_block_that_only_a_later_step_brings() {
    let advice = advice("when green flag clicked\nset size to (80) %\n");
    assert_eq!(
        advice.repair.unwrap().steps[0],
        "In Cat, put `forever` round the blocks from `set size to (80) %` on."
    );
}

#[test]
fn an_if_that_is_begun_is_finished_and_gets_no_rival() {
    let tests = "@test is quiet sprite=Cat\nexpect <(speech of [Cat v]) = []> for (10) frames\n\
        @test speaks sprite=Cat\ngo to (Ball v)\nexpect <(speech of [Cat v]) = [Got you]>\n";
    let begun = "when green flag clicked\nforever\nsay [Got you]\nif <> then\nend\nend\n";
    let pupil = format!("{begun}@script piece idle=true\n<touching (Ball v)?>\n");
    let advice = advice_with(tests, &pupil, Some(MODEL));
    assert_eq!(codes(&advice), ["empty-condition"]);
    assert_eq!(advice.repair.unwrap().steps.len(), 2);
}

#[test]
fn a_step_says_where_a_wrapping_block_ends() {
    let turn = "turn right (1) degrees\n";
    let tests = "@test is quiet sprite=Cat\nexpect <(speech of [Cat v]) = []>\n\
        @test speaks sprite=Cat\ngo to (Ball v)\nexpect <(speech of [Cat v]) = [Got you]>\n";
    let pupil = format!("when green flag clicked\nforever\nsay [Got you]\n{turn}end\n");
    let model = MODEL.replace("  end\n", &format!("  end\n{turn}"));
    assert_eq!(
        advice_with(tests, &pupil, Some(&model))
            .repair
            .unwrap()
            .steps,
        ["In Cat, put `if <touching (Ball v)?> then` round `say [Got you]`."]
    );
}

#[test]
fn a_block_that_is_taken_for_another_is_named_with_it() {
    let tests = "@test walks sprite=Cat\nexpect <(x position) = (-145)>\n";
    let [pupil, model] =
        ["y", "x"].map(|it| format!("when green flag clicked\nchange {it} by (5)\n"));
    assert_repair(
        &advice_with(tests, &pupil, Some(&model)),
        "`change y by …` is used where `change x by …` is needed.",
        &["In Cat, use `change x by (5)` in place of `change y by (5)`."],
    );
}

#[test]
fn a_test_that_runs_no_frame_marks_no_block_as_never_run() {
    let tests = "@test loops sprite=Cat\nexpect a script like\nforever\nend\nend\n";
    let advice = advice_with(tests, ONCE, None);
    assert_eq!(advice.scripts[0].liveness, Liveness::Ran);
}

#[test]
fn a_forever_inside_an_if_changes_places_with_it() {
    let pupil = ONCE.replace("say [Got you]", "forever\nsay [Got you]\nend");
    assert_repair(
        &advice(&pupil),
        "Blocks are in the wrong place.",
        &[
            "In Cat, move `if <touching (Ball v)?> then`, without what it holds, so that it is inside `forever`.",
            "Then move `say [Got you]` into `if <touching (Ball v)?> then`.",
        ],
    );
}

const WALKS: &str = "@test walks sprite=Cat\nexpect <(x position) = (-140)> within (9) frames\n";

#[test]
fn a_block_that_the_pupil_has_elsewhere_is_not_said_to_be_lacking() {
    let pupil = "when green flag clicked\nif <mouse down?> then\nchange x by (1)\nelse\nend\n";
    let model = pupil.replace("else\n", "else\nrepeat (2)\nchange x by (5)\nend\n");
    assert_eq!(
        cause_of(&advice_with(WALKS, pupil, Some(&model))),
        "`change x by …` is missing in a place that needs it."
    );
}

#[test]
fn blocks_that_only_make_way_are_not_said_to_be_mixed_up() {
    let pupil = "when green flag clicked\nchange y by (1)\nshow\nturn right (5) degrees\n";
    let model = "when green flag clicked\nchange x by (4)\nshow\nchange x by (6)\n";
    assert_eq!(
        cause_of(&advice_with(WALKS, pupil, Some(model))),
        "The scripts lack `change x by …`."
    );
}

#[test]
fn a_block_that_the_repair_takes_away_is_not_advised_to_repeat() {
    let pupil = "when green flag clicked\ngo to (mouse-pointer v)\n";
    let model = "when green flag clicked\nchange x by (10)\n";
    let advice = advice_with(WALKS, pupil, Some(model));
    assert!(advice.repair.is_some());
    assert_eq!(codes(&advice), [] as [&str; 0]);
}

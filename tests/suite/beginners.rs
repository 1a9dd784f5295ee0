//! The beginners' mistakes that `check` finds. Each has a script that makes it, and one that is as
//! near to that as can be and is right.

use serde_json::Value as Json;

use crate::support::Desk;
use crate::warnings::findings;

const SCENE: &str = "@backdrop day
@rect width=480 height=360 fill=#ffffff
@backdrop night
@rect width=480 height=360 fill=#000033
@variable score
@list names
@sprite Ball x=100
@costume ball
@rect width=20 height=20 fill=#ff0000
@sprite Cat
@costume sit
@rect width=40 height=40 fill=#ff9900
@costume run
@rect width=40 height=30 fill=#ff9900
";

/// The scene with scripts for the cat, which are written with ` | ` between lines and with `flag`
/// for that hat.
fn project(scripts: &str) -> String {
    let lines = scripts.split('|').map(|line| match line.trim() {
        "flag" => "\nwhen green flag clicked\n".to_owned(),
        hat if hat.starts_with("when ") || hat.starts_with("define ") => format!("\n{hat}\n"),
        line => format!("{line}\n"),
    });
    SCENE.to_owned() + &lines.collect::<String>()
}

fn found(text: &str, code: &str) -> Vec<Json> {
    findings(&Desk::with(&[("a.sb-text", text)]), "a.sb-text", code)
}

/// The `wrong` scripts get one finding with the code, which has `words` and is at the line that
/// starts with `!`. The `right` ones get none.
#[track_caller]
fn tells(code: &str, words: &str, wrong: &str, right: &str) {
    let mut lines = wrong.split('|').map(str::trim);
    let blamed = lines.find_map(|line| line.strip_prefix('!')).unwrap();
    let text = project(&wrong.replace('!', ""));
    let all = found(&text, code);
    let [finding] = &all[..] else {
        panic!("{wrong}\n{all:#?}");
    };
    let line = finding["line"].as_u64().unwrap() as usize;
    assert_eq!(text.lines().nth(line - 1), Some(blamed), "{finding}");
    let message = finding["message"].as_str().unwrap();
    assert!(message.contains(words), "{message}");
    assert!(finding["hint"].is_string());
    assert_eq!(found(&project(right), code), [] as [Json; 0], "{right}");
}

macro_rules! mistakes {
    ($($name:ident: $code:literal, $words:literal, $wrong:literal, $right:literal;)*) => {
        $(#[test]
        fn $name() {
            tells($code, $words, $wrong, $right);
        })*
    };
}

mistakes! {
    an_empty_if: "empty-block", "makes no difference",
        "flag | !if <mouse down?> then | end | show",
        "flag | if <mouse down?> then | else | show | end";
    an_empty_loop: "empty-block", "repeats nothing",
        "flag | !repeat (10) | end | show",
        "flag | repeat until <mouse down?> | end | show";
    a_project_of_bare_hats: "empty-block", "nothing happens",
        "!when this sprite clicked",
        "when this sprite clicked | flag | show";
    an_if_with_no_condition: "empty-condition", "never runs",
        "flag | !if <> then | show | end",
        "flag | if <not <>> then | show | end";
    a_wait_with_no_condition: "empty-condition", "for ever",
        "flag | !wait until <> | show",
        "flag | wait until <<> or <mouse down?>> | show";
    a_loop_with_no_condition: "empty-condition", "never ends",
        "flag | !repeat until <> | next costume | end",
        "flag | repeat until <mouse down?> | next costume | end";
    two_literals_compared: "fixed-comparison", "never true",
        "flag | !if <[] = (50)> then | show | end",
        "flag | if <(1) = (1)> then | show | end";
    a_wait_for_a_value_that_is_never_set: "endless-wait", "`score` equal to \"2\"",
        "flag | set [score v] to (1) | !wait until <(score) = (2)>",
        "flag | set [score v] to (1) | wait until <(score) = (2)> | when this sprite clicked | set [score v] to (2)";
    a_count_that_goes_the_wrong_way: "endless-wait", "less than \"0\"",
        "flag | set [score v] to (9) | !repeat until <(0) > (score)> | change [score v] by (1) | end",
        "flag | set [score v] to (9) | repeat until <(0) > (score)> | change [score v] by (-1) | end";
    an_answer_with_no_question: "no-question", "nothing asks",
        "when this sprite clicked | !say (answer)",
        "when this sprite clicked | say (answer) | flag | ask [Who?] and wait";
    an_answer_before_its_question: "no-question", "asked yet",
        "flag | !say (answer) | ask [Who?] and wait",
        "flag | ask [Who?] and wait | say (answer)";
    words_in_a_slot_for_numbers: "wrong-kind", "counts as 0",
        "flag | !move [1.2.3] steps",
        "flag | move [1e2] steps";
    a_condition_compared_with_a_number: "wrong-kind", "true or false",
        "flag | !say <<mouse down?> = (50)>",
        "flag | say <<mouse down?> = [true]>";
    a_number_compared_with_words: "wrong-kind", "a number",
        "flag | !say <(costume [number v]) = [sit]>",
        "flag | say <(costume [name v]) = [sit]>";
    a_number_where_a_sprite_is_meant: "wrong-kind", "no sprite",
        "flag | !point towards (mouse x)",
        "flag | point towards (join [Ba] [ll])";
    a_condition_where_a_colour_is_meant: "wrong-kind", "a colour",
        "flag | !set pen color to <mouse down?>",
        "flag | set pen color to (timer)";
    two_definitions_of_one_block: "same-name", "earlier one",
        "define hop (far) | show | !define hop (high) | hide",
        "define hop (far) | show | define hop (high) twice | hide";
    two_inputs_of_one_name: "same-name", "`far`",
        "!define hop (far) (far) | move (far) steps",
        "define hop (far) (high) | move (far) steps";
    a_backdrop_that_never_comes: "never-runs", "`night`",
        "!when backdrop switches to [night v] | show | flag | switch backdrop to (day v)",
        "when backdrop switches to [night v] | show | flag | next backdrop";
    blocks_after_a_call_with_a_forever: "never-runs", "`forever` in its `define`",
        "define spin | forever | next costume | end | flag | spin | !show",
        "define spin | forever | if <mouse down?> then | stop [this script v] | end | end | flag | spin | show";
    blocks_after_a_call_that_stops_all: "never-runs", "`stop all` in its `define`",
        "define quit | stop [all v] | flag | quit | !show",
        "define quit | stop [this script v] | flag | quit | show";
    blocks_after_an_if_that_stops_both_ways: "never-runs", "both parts",
        "flag | if <mouse down?> then | stop [all v] | else | stop [this script v] | end | !show",
        "flag | if <mouse down?> then | stop [all v] | else | hide | end | show";
    a_forever_in_a_loop: "inner-forever", "outer loop",
        "flag | repeat (3) | show | !forever | next costume | end | end",
        "flag | repeat (3) | show | forever | if <mouse down?> then | stop [all v] | end | end | end";
    a_forever_in_an_if: "inner-forever", "under the `if`",
        "flag | if <mouse down?> then | !forever | next costume | end | end | show",
        "flag | if <mouse down?> then | forever | next costume | end | end";
    a_loop_that_stops_in_its_first_round: "one-round", "second round",
        "flag | forever | next costume | !stop [all v] | end",
        "flag | forever | next costume | stop [other scripts in sprite v] | end";
    a_block_that_always_calls_itself: "endless-recursion", "never finishes",
        "define dig (deep) | !dig ((deep) - (1)) | when [x v] key pressed | dig (3)",
        "define dig (deep) | if <(deep) < (1)> then | stop [this script v] | end | dig ((deep) - (1))";
    a_touch_that_is_tested_once_and_missed: "checked-once", "its answer changed 0.4 seconds",
        "flag | !if <touching (Ball v)?> then | say [Got you] | end | flag | repeat (20) | move (5) steps | end",
        "flag | repeat (20) | move (5) steps | end | if <touching (Ball v)?> then | say [Got you] | end";
    a_touch_that_is_tested_once_and_holds_is_cleared: "checked-once", "only once",
        "flag | set x to (0) | !if <touching (Ball v)?> then | say [Got you] | end",
        "flag | set x to (100) | if <touching (Ball v)?> then | say [Got you] | end";
    a_score_that_is_tested_once: "checked-once", "only once",
        "flag | !if <(score) = (99)> then | say [Won] | end | when this sprite clicked | change [score v] by (1)",
        "flag | change [score v] by (1) | if <(score) = (99)> then | say [Won] | end";
    following_the_mouse_once: "checked-once", "follow the mouse",
        "flag | !go to (mouse-pointer v)",
        "when [x v] key pressed | go to (mouse-pointer v)";
    a_touch_during_a_glide: "blocked-sensing", "missed it",
        "flag | forever | set x to (0) | glide (1) secs to x: (200) y: (0) | !if <touching (Ball v)?> then | say [Ow] | end | end",
        "flag | forever | set x to (0) | glide (1) secs to x: (-200) y: (0) | if <touching (Ball v)?> then | say [Ow] | end | end";
    a_position_that_is_jumped_over: "exact-position", "from 98 to 105",
        "flag | !repeat until <(x position) = (100)> | change x by (7) | end",
        "flag | repeat until <(x position) = (100)> | change x by (5) | end";
    a_key_that_sets_a_position: "set-for-change", "`set x`",
        "when [right arrow v] key pressed | !set x to (10)",
        "when [right arrow v] key pressed | set x to (120)";
    a_sprite_that_runs_off_the_stage: "off-stage", "`Cat` got stuck",
        "flag | forever | !move (10) steps | end",
        "flag | forever | move (10) steps | if on edge, bounce | end";
    words_before_stop_all: "unseen-speech", "`stop all`",
        "flag | !say [Game over] | show | stop [all v]",
        "flag | say [Game over] | wait (1) seconds | stop [all v]";
    words_before_more_words: "unseen-speech", "replaces",
        "flag | !say [One] | say [Two] | say [Three]",
        "flag | say [One] for (1) seconds | say [Two]";
    two_costumes_in_a_row: "too-fast", "nobody sees",
        "flag | !switch costume to (run v) | switch costume to (sit v)",
        "flag | switch costume to (run v) | stamp | switch costume to (sit v)";
    hiding_and_showing_at_once: "too-fast", "vanish",
        "flag | !hide | show",
        "flag | hide | wait (1) seconds | show";
    no_wait_after_the_last_costume: "too-fast", "flashes by",
        "flag | forever | switch costume to (run v) | wait (1) seconds | !switch costume to (sit v) | end",
        "flag | forever | wait (1) seconds | switch costume to (run v) | wait (1) seconds | switch costume to (sit v) | end";
    two_scripts_that_fight_over_the_costume: "too-fast", "`run`",
        "flag | forever | !switch costume to (run v) | end | flag | forever | switch costume to (sit v) | end",
        "flag | forever | switch costume to (run v) | end | flag | switch costume to (sit v)";
    hidden_for_good: "never-shown", "gone for good",
        "when this sprite clicked | !hide",
        "when this sprite clicked | hide | flag | show";
    a_hidden_speaker: "never-shown", "nobody can see",
        "flag | !hide | say [Hello] for (2) seconds",
        "flag | hide | broadcast (start v)";
    a_score_that_carries_on: "not-reset", "`score`",
        "flag | say (score) | when this sprite clicked | !change [score v] by (1)",
        "flag | set [score v] to (0) | say (score) | when this sprite clicked | change [score v] by (1)";
    a_list_that_grows_at_each_flag: "not-reset", "`names`",
        "flag | !add [Ann] to [names v] | say (names)",
        "flag | ask [Who?] and wait | add (answer) to [names v] | say (names)";
    a_trip_that_starts_where_it_ended: "not-reset", "where it stopped",
        "flag | repeat (10) | !move (10) steps | end",
        "flag | set x to (0) | repeat (10) | move (10) steps | end";
    a_size_that_keeps_growing: "not-reset", "size",
        "flag | !change size by (10)",
        "flag | set size to (100) % | change size by (10)";
    a_sprite_that_stays_hidden: "not-reset", "still hidden",
        "flag | wait (2) seconds | !hide | when I receive [back v] | show",
        "flag | show | wait (2) seconds | hide";
    a_story_that_starts_in_its_last_scene: "not-reset", "`night`",
        "flag | wait (2) seconds | !switch backdrop to (night v)",
        "flag | switch backdrop to (day v) | wait (2) seconds | switch backdrop to (night v)";
    a_clone_with_no_script: "idle-clone", "`Ball`",
        "flag | !create clone of (Ball v)",
        "flag | create clone of (myself v) | move (50) steps";
    clones_that_clone: "endless-cloning", "each new clone",
        "flag | create clone of (Cat v) | when I start as a clone | !create clone of (myself v)",
        "flag | create clone of (Cat v) | when I start as a clone | wait (1) seconds | create clone of (myself v) | delete this clone";
    clones_that_hear_their_key: "endless-cloning", "each press",
        "when [x v] key pressed | !create clone of (myself v)",
        "when [x v] key pressed | create clone of (Ball v)";
    clones_that_are_never_deleted: "endless-cloning", "only 300",
        "flag | forever | !create clone of (Cat v) | create clone of (Cat v) | end",
        "flag | repeat (20) | create clone of (myself v) | end";
    deleting_the_sprite_itself: "not-a-clone", "nothing makes a clone",
        "when this sprite clicked | !delete this clone",
        "when this sprite clicked | delete this clone | flag | create clone of (myself v)";
    a_pen_that_is_never_down: "pen", "never puts its own pen down",
        "flag | erase all | !set pen size to (5) | move (50) steps",
        "flag | erase all | set pen size to (5) | pen down | move (50) steps";
    a_drawing_that_is_never_erased: "pen", "old drawing",
        "flag | !stamp",
        "flag | erase all | stamp";
    a_pen_that_is_never_lifted: "pen", "stray line",
        "flag | erase all | !go to x: (0) y: (0) | pen down | move (50) steps",
        "flag | go to x: (0) y: (0) | erase all | pen down | move (50) steps";
}

#[test]
fn loose_blocks_are_found_in_an_sb3_at_their_line() {
    let text = project("flag | show | @script spare idle=true | hide | next costume");
    let desk = Desk::with(&[("a.sb-text", &text)]);
    assert_eq!(findings(&desk, "a.sb-text", "loose-blocks").len(), 0);
    desk.run("convert a.sb-text a.sb3").succeeded();
    let told = desk.run("check a.sb3").succeeded().out;
    assert!(told.contains("2 blocks of `Cat` never run"), "{told}");
    assert!(told.contains("| hide"), "{told}");
}

#[test]
fn a_loose_reporter_is_counted_only_beside_loose_commands() {
    let reporter = "flag | show | @script one idle=true | <mouse down?>";
    let told = |scripts: &str| {
        let desk = Desk::with(&[("a.sb-text", &project(scripts))]);
        desk.run("convert a.sb-text a.sb3").succeeded();
        findings(&desk, "a.sb3", "loose-blocks")
    };
    assert_eq!(told(reporter).len(), 0);
    let both = told(&format!("{reporter} | @script two idle=true | hide"));
    let message = both[0]["message"].as_str().unwrap();
    assert!(message.starts_with("2 blocks of `Cat`"), "{message}");
}

#[test]
fn an_if_round_a_forever_is_not_told_to_get_another() {
    let text = project("flag | if <touching (Ball v)?> then | forever | say [Hi] | end | end");
    let all = found(&text, "checked-once");
    let hint = all[0]["hint"].as_str().unwrap();
    assert!(hint.starts_with("take the `forever` out"), "{hint}");
}

#[test]
fn a_large_project_may_keep_loose_blocks() {
    for (commands, warnings) in [(300, 1), (301, 0)] {
        let shows = " | show".repeat(commands);
        let text = project(&format!("flag{shows} | @script spare idle=true | hide"));
        let desk = Desk::with(&[("a.sb-text", &text)]);
        desk.run("convert a.sb-text a.sb3").succeeded();
        assert_eq!(findings(&desk, "a.sb3", "loose-blocks").len(), warnings);
    }
}

#[test]
fn a_huge_project_gets_no_trial() {
    for (commands, warnings) in [(20_000, 1), (20_001, 0)] {
        let shows = " | show".repeat(commands - 1);
        let text = project(&format!("flag | change size by (10){shows}"));
        assert_eq!(found(&text, "not-reset").len(), warnings);
    }
}

#[test]
fn many_findings_of_one_kind_are_told_as_one() {
    let text = project(&format!("flag{}", " | wait until <>".repeat(5)));
    let all = found(&text, "empty-condition");
    assert_eq!(all.len(), 1);
    let message = all[0]["message"].as_str().unwrap();
    assert!(message.ends_with("(and 4 more like it)"), "{message}");
}

#[test]
fn a_run_shows_only_what_is_sure_without_a_trial() {
    let text = project("flag | forever | move (10) steps | if <> then | hide | end | end");
    let desk = Desk::with(&[("a.sb-text", &text)]);
    assert_eq!(findings(&desk, "a.sb-text", "off-stage").len(), 1);
    let told = desk.run("run a.sb-text --headless --frames 1").succeeded();
    assert_eq!(told.err.matches("warning").count(), 1, "{}", told.err);
    assert!(told.err.contains("slot is empty"), "{}", told.err);
}

#[test]
fn the_trial_ends_in_a_frame_that_does_not() {
    let text = project(
        "define dig (deep) | if <(deep) < (60)> then | dig ((deep) + (1)) | dig ((deep) + (1)) | end \
         | flag | dig (0) | flag | wait until <>",
    );
    assert_eq!(found(&text, "empty-condition").len(), 1);
}

#[test]
fn a_page_is_not_blamed_for_what_its_fragments_lack() {
    let page = "```blocks\nwhen green flag clicked\nif <> then\nend\nsay (answer)\n```\n";
    let desk = Desk::with(&[("a.md", page)]);
    let told = desk.run("check a.md --json").succeeded().out;
    assert!(!told.contains("\"warning\""), "{told}");
}

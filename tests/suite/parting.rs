//! `compare --search`: the inputs that it finds, and what it says when it finds none.

use serde_json::{Value as Json, json};

use crate::exploring::says;
use crate::support::{Desk, Done, example};

/// The door opens at the twelfth step, and only to the key `o`.
const DOOR: &str = "@sprite Cat
when [right arrow v] key pressed
change x by (10)

when [o v] key pressed
if <(x position) = (120)> then
  say [open]
end
";

fn two(old: &str, from: &str, to: &str) -> Desk {
    assert!(old.contains(from));
    Desk::with(&[("a.sb-text", old), ("b.sb-text", &old.replace(from, to))])
}

fn search(desk: &Desk, options: &str) -> Done {
    desk.run(&format!("compare a.sb-text b.sb-text --search {options}"))
}

fn report(desk: &Desk) -> Json {
    serde_json::from_str(&search(desk, "--work 2 --json").succeeded().out).unwrap()
}

#[test]
fn the_saved_input_gives_the_same_report() {
    let desk = two(DOOR, "[open]", "[shut]");
    let done = search(&desk, "--work 20 --check --seed 7 --record-input p.input");
    let words = ["on the stage on this input", "hold o for 1 frame", "shut"];
    says(&done, 1, &words);
    let input = desk.read("p.input");
    let first_line = input.lines().next().unwrap();
    let options = first_line.strip_prefix("# Replay with ").unwrap();
    let replay = format!("compare a.sb-text b.sb-text --check --input p.input {options}");
    let (_, comparison) = done.out.split_once("\n\n").unwrap();
    assert_eq!(desk.run(&replay).out, comparison);
}

#[test]
fn a_key_that_only_one_has_is_pressed_and_let_go() {
    let idle = "@sprite Cat\nwhen green flag clicked\nforever\nturn right (1) degrees\nend\n";
    let steered = idle.replace(
        "end",
        "if <key (k v) pressed?> then\nchange x by (1)\nend\nend",
    );
    for [old, new] in [[idle, &steered], [&steered, idle]] {
        let desk = Desk::with(&[("a.sb-text", old), ("b.sb-text", new)]);
        assert_eq!(
            report(&desk)["search"]["instructions"],
            json!([{"frame": 1, "what": "hold k for 1 frame"}])
        );
        let table = search(&desk, "--work 2 --headless").out;
        let rows = table.lines().filter(|it| it.contains(".sb-text  "));
        let mut places: Vec<_> = rows.flat_map(|it| it.split(' ').next_back()).collect();
        places.sort();
        assert_eq!(places, ["0", "1"], "{table}");
    }
}

#[test]
fn an_answer_is_found() {
    let quiz = "@sprite Cat
when green flag clicked
ask [Which river?] and wait
if <(answer) = [Nile]> then
  wait (1) seconds
  change y by (10)
end
";
    let report = report(&two(quiz, "(10)", "(20)"));
    let first = &report["search"]["instructions"][0];
    assert_eq!(first["what"], "answer \"Nile\"");
    assert_eq!(report["variants"][1]["on_stage"]["line"], 6);
}

#[test]
fn a_jump_into_the_ceiling_is_found() {
    let desk = Desk::with(&[]);
    let mut command = desk.command("compare --search --work 200 --json");
    command.arg(example("platformer"));
    command.args(["--variant", "walls", "--variant", "head bump mended"]);
    let report: Json = serde_json::from_str(&Done::of(&mut command).succeeded().out).unwrap();
    let instructions = report["search"]["instructions"].to_string();
    assert!(instructions.contains("hold space"), "{report}");
    let what = report["variants"][1]["on_stage"]["what"].as_str().unwrap();
    assert!(what.starts_with("y position of Player"), "{report}");
}

#[test]
fn a_difference_that_needs_no_input_is_said_to_need_none() {
    for seconds in [0, 60] {
        let late =
            format!("@sprite Cat\nwhen green flag clicked\nwait ({seconds}) seconds\nsay [a]");
        let done = search(&two(&late, "[a]", "[b]"), "--work 1 --check");
        says(&done, 1, &["They part on the stage with no input at all."]);
    }
}

#[test]
fn a_variable_is_shown_only_where_the_stage_is_not_found_to_differ() {
    let counting = format!("{DOOR}\nwhen [c v] key pressed\nset [n v] to (5)\n");
    let done = search(&two(&counting, "(5)", "(6)"), "--work 1 --check");
    let words = [
        "No input was found on which they part on the stage",
        "A variable or a list differs on this input:\n  frame 1     hold c for 1 frame\nTo save",
    ];
    says(&done, 0, &words);

    let telling = counting.replace("[open]", "(n)");
    let done = search(&two(&telling, "(5)", "(6)"), "--work 20 --check");
    says(&done, 1, &["They part on the stage", "hold c", "hold o"]);
}

#[test]
fn a_search_in_vain_says_how_much_it_has_tried_on_any_number_of_cores() {
    let desk = two(DOOR, "change x by (10)", "set x to ((x position) + (10))");
    let on_cores = |cores| {
        let line = "compare a.sb-text b.sb-text --search --work 1 --record-input p.input";
        Done::of(desk.command(line).env("RAYON_NUM_THREADS", cores))
    };
    let done = on_cores("1");
    says(&done, 0, &["No input was found", " plays (", "may still"]);
    assert!(!done.out.contains("same"), "{}", done.out);
    assert!(!desk.path("p.input").exists());
    assert_eq!(on_cores("3").out, done.out);
}

#[test]
fn no_play_is_longer_than_the_frames_that_are_given() {
    let done = search(&two(DOOR, "[open]", "[shut]"), "--work 1 --frames 8");
    says(&done, 0, &["No input was found"]);
}

#[test]
fn a_longer_search_is_not_advised_for_projects_that_take_no_input() {
    let late = "@sprite Cat\nwhen green flag clicked\nwait (60) seconds\nsay [a]";
    let done = search(&two(late, "[a]", "[b]"), "--work 1 --frames 900");
    says(&done, 0, &["No input was found", "Try more --frames"]);
}

#[test]
fn what_makes_no_sense_is_refused() {
    let desk = two(DOOR, "[open]", "[shut]");
    search(&desk, "a.sb-text").refused_with("--search takes two variants, and here are 3");
    search(&desk, "--input p.input").refused_with("cannot be used with");
    search(&desk, "--record-input b.sb-text").refused_with("b.sb-text");
    for option in ["--seconds 1", "--work 1", "--record-input p.input"] {
        desk.run(&format!("compare a.sb-text b.sb-text {option}"))
            .refused_with("--search");
    }
}

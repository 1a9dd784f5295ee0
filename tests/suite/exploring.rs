//! `explore`: the ways that it finds, what it says of the rest, and the search in tests.

use serde_json::Value as Json;

use crate::support::{Desk, Done, example};

pub fn explore(desk: &Desk, arguments: &[&str]) -> Done {
    Done::of(
        desk.command("explore a.sb-text --save plays")
            .args(arguments),
    )
}

fn desk(text: &str) -> Desk {
    Desk::with(&[("a.sb-text", text)])
}

/// The last line of the trace of a saved play, replayed as its first line says.
pub fn replayed(desk: &Desk, play: &str) -> Json {
    let input = desk.read(&format!("plays/{play}.input"));
    let options = input
        .lines()
        .next()
        .unwrap()
        .strip_prefix("# Replay with ")
        .unwrap();
    let command = format!(
        "run a.sb-text --headless --trace - --trace-last --input plays/{play}.input {options}"
    );
    serde_json::from_str(&desk.run(&command).succeeded().out).unwrap()
}

fn variable(state: &Json, name: &str) -> String {
    state["targets"][0]["variables"][name]
        .to_string()
        .replace('"', "")
}

#[track_caller]
pub fn says(done: &Done, status: i32, words: &[&str]) {
    for words in words {
        assert!(
            done.out.contains(words),
            "wanted `{words}` in\n{}{}",
            done.out,
            done.err
        );
    }
    assert_eq!(done.status, status, "{done:#?}");
}

const WALKER: &str = "@stage
@variable prize = 0
@sprite Cat
when green flag clicked
go to x: (0) y: (0)
forever
  if <<key [right arrow v] pressed?> and <(x position) < (100)>> then
    change x by (5)
  end
  if <<key [left arrow v] pressed?> and <(x position) > (-100)>> then
    change x by (-5)
  end
  if <(x position) > (150)> then
    set [prize v] to (1)
  end
end

when I receive [never v]
say [dead]
";

#[test]
fn a_way_is_shortened_said_in_words_and_saved() {
    let desk = desk(WALKER);
    let done = explore(&desk, &["--until", "<(x position) = (100)>"]);
    let watching = "greenflag run a.sb-text --input plays/goal.input --seed 1";
    says(
        &done,
        0,
        &["Found", "hold right arrow for", watching, "greenflag debug"],
    );
    assert_eq!(done.out.matches("  frame ").count(), 1, "{}", done.out);
    assert_eq!(replayed(&desk, "goal")["targets"][1]["x"], 100);
    assert!(desk.path("plays/goal.png").is_file());
}

#[test]
fn impossible_is_said_only_when_every_state_is_tried() {
    let goal = ["--until", "<(x position) > (150)>", "--work", "8"];
    says(
        &explore(&desk(WALKER), &goal),
        1,
        &["Impossible: the keys lead to 41 states"],
    );

    // With a timer no state comes twice, and with a mouse the inputs cannot be counted.
    for addition in [
        "when [timer v] > (9999)\nsay [late]",
        "when this sprite clicked\nsay [hi]",
    ] {
        let done = explore(&desk(&format!("{WALKER}\n{addition}")), &goal);
        says(
            &done,
            1,
            &[
                "Not found",
                "There may still be a way",
                "(x position) was 100",
            ],
        );
    }
}

#[test]
fn a_proof_allows_for_keys_that_are_struck_within_one_frame() {
    // Only `b` and then `a`, both before the same frame, leave `order` so when the loop looks.
    let text = "@stage\n@variable order = \"\"\n@variable won = 0
when [a v] key pressed\nset [order v] to (join (order) [a])\nbroadcast [look v]
when [b v] key pressed\nset [order v] to (join (order) [b])\nbroadcast [look v]
when I receive [look v]\nif <(order) = [ba]> then\nset [won v] to (1)\nend\nset [order v] to []";
    let done = explore(&desk(text), &["--until", "<(won) = (1)>", "--work", "5"]);
    says(&done, 0, &["Found"]);
}

#[test]
fn blocks_that_never_ran_are_dead_or_have_their_condition() {
    let done = explore(&desk(WALKER), &["--work", "8"]);
    says(
        &done,
        0,
        &[
            "7 of 9 blocks ran",
            "Dead code, which can never run:\n  Cat, line 18: when I receive [never v] (1 block)\n    No script that can run sends this message.",
            "Cat, line 14: set [prize v] to (1) (1 block)\n    The condition was never true at line 13",
            "Nearest: (x position) was 100",
        ],
    );
}

#[test]
fn a_line_or_a_message_can_be_the_goal() {
    let desk = desk(&format!(
        "{WALKER}\nwhen [x v] key pressed\nwait (20) seconds\nbroadcast [late v]"
    ));
    says(
        &explore(&desk, &["--until-line", "11"]),
        0,
        &["hold left arrow"],
    );
    says(&explore(&desk, &["--until-line", "18"]), 1, &["dead code"]);
    says(
        &explore(&desk, &["--until-message", "Late", "--work", "50"]),
        0,
        &["hold x for"],
    );
    assert!(replayed(&desk, "goal")["frame"].as_u64().unwrap() > 600);
}

#[test]
fn clicks_and_answers_come_from_the_project() {
    let desk = desk(
        "@stage\n@variable right = 0\n@variable sum = 0
@sprite Button x=170 y=-120\n@costume dot\n@circle radius=4 fill=red
when this sprite clicked
ask [Password?] and wait
if <(answer) = [open sesame]> then
  repeat (3)
    set [sum v] to (pick random (1000) to (9000))
    ask (sum) and wait
    if <(answer) = ((sum) + (7))> then
      change [right v] by (1)
    end
  end
end",
    );
    let done = explore(
        &desk,
        &[
            "--until",
            "<(right) = (3)>",
            "--work",
            "30",
            "--tests",
            "t.sb-text",
        ],
    );
    says(
        &done,
        0,
        &["click at x: 170 y: -120", "answer \"open sesame\""],
    );
    assert_eq!(variable(&replayed(&desk, "goal"), "right"), "3");
    desk.run("test t.sb-text --project a.sb-text").succeeded();
}

#[test]
fn a_long_count_is_followed_through_a_message_and_past_a_way_to_lose() {
    let desk = desk(
        "@stage\n@variable score = 0\n@variable wanted = 1
when [a v] key pressed\nif <(wanted) = (1)> then\nbroadcast [hit v]\nelse\nset [score v] to (0)\nend
when [b v] key pressed\nif <(wanted) = (2)> then\nbroadcast [hit v]\nelse\nset [score v] to (0)\nend
when I receive [hit v]\nchange [score v] by (1)\nset [wanted v] to (pick random (1) to (2))",
    );
    says(
        &explore(&desk, &["--until", "<(score) = (60)>", "--work", "60"]),
        0,
        &["Found"],
    );
    assert_eq!(variable(&replayed(&desk, "goal"), "score"), "60");
}

#[test]
fn a_budget_of_work_gives_the_same_on_any_number_of_cores() {
    let found = ["1", "3"].map(|cores| {
        let desk = desk(&std::fs::read_to_string(example("bouncing-ball")).unwrap());
        let mut command = desk.command("explore a.sb-text --save plays --work 8 --memory 64");
        let done = Done::of(command.env("RAYON_NUM_THREADS", cores)).succeeded();
        (done.out, desk.read("plays/play-1.input"))
    });
    assert_eq!(found[0], found[1]);
}

#[test]
fn saved_tests_pass_and_notice_a_change() {
    let desk = desk(WALKER);
    explore(&desk, &["--work", "1", "--tests", "t.sb-text"]).succeeded();
    desk.run("test t.sb-text --project a.sb-text").succeeded();
    desk.write("b.sb-text", WALKER.replace("by (5)", "by (4)"));
    assert_eq!(desk.run("test t.sb-text --project b.sb-text").status, 1);
    explore(&desk, &["--tests", "t.sb-text"]).refused_with("it exists");
}

#[test]
fn a_goal_that_cannot_be_read_is_refused_with_its_cause() {
    let desk = desk(&format!(
        "{WALKER}\n@sprite Dog\nwhen green flag clicked\nshow"
    ));
    for (option, goal, words) in [
        ("--until", "<(prise) = (1)>", "prise"),
        ("--until", "(prize)", "has to be a condition"),
        ("--until", "<(x position) > (5)>", "--sprite: Cat, Dog"),
        ("--until", "<[Dgo v] is shown?>", "there is no sprite `Dgo`"),
        ("--until", "<(previous (prize)) = (1)>", "cannot look back"),
        ("--until-message", "nevr", "did you mean `never`"),
        ("--until-line", "2", "line 2 has no block"),
    ] {
        explore(&desk, &[option, goal]).refused_with(words);
    }
    assert!(!desk.path("plays").exists());
}

#[test]
fn a_file_of_the_users_is_not_replaced_by_a_play() {
    let desk = Desk::with(&[("a.sb-text", WALKER), ("plays/goal.input", "my notes")]);
    explore(&desk, &["--until", "<(x position) = (5)>"]).refused_with("goal.input");
    assert_eq!(desk.read("plays/goal.input"), "my notes");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_has_been_found() {
    use std::process::{Command, Stdio};
    let desk = desk(WALKER);
    let mut command = desk.command("explore a.sb-text --save plays --seconds 3000");
    let child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The search has begun once it has used more of the processor than opening this project can.
    let seconds_used = || {
        let time = Command::new("ps")
            .args(["-o", "time=", "-p", &child.id().to_string()])
            .output()
            .unwrap();
        String::from_utf8(time.stdout)
            .unwrap()
            .chars()
            .any(|digit| ('2'..='9').contains(&digit))
    };
    while !seconds_used() {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    Command::new("kill")
        .args(["-INT", &child.id().to_string()])
        .status()
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(
        String::from_utf8(output.stdout)
            .unwrap()
            .contains("7 of 9 blocks ran")
    );
    assert!(desk.path("plays/play-1.input").is_file());
}

fn tested(test: &str) -> Done {
    desk(&format!("{WALKER}\n@test t sprite=Cat work=0.025\n{test}")).run("test a.sb-text")
}

#[test]
fn a_test_searches_from_where_it_stands_and_then_goes_on_from_there() {
    tested("expect <(x position) = (100)> can come true within (25) frames\nexpect <(x position) = (0)>").succeeded();
    tested("expect <(prize) = (1)> cannot come true within (300) frames").succeeded();
    tested("wait (1) frames\nset x to (-80)\nexpect <(x position) = (-100)> can come true within (5) frames").succeeded();
    tested("hold [left arrow v] for (16) frames\nexpect <(x position) = (0)> cannot come true within (10) frames").succeeded();
}

#[test]
fn a_failed_search_shows_the_play_that_settles_it() {
    let done = tested("expect <(x position) = (100)> can come true within (10) frames");
    says(&done, 1, &["no play makes it true in 10 frames"]);
    let done = tested("expect <(x position) = (-50)> cannot come true within (100) frames");
    says(
        &done,
        1,
        &[
            "a search has found a play that makes it true",
            "(x position) is -50",
        ],
    );
    says(
        &tested("expect <(prize) = (0)> cannot come true within (9) frames"),
        1,
        &["it is true already"],
    );
}

#[test]
fn a_search_marks_a_class_under_each_pupils_names() {
    let mended = WALKER
        .replace("< (100)", "< (200)")
        .replace("prize", "Preis");
    let test = "@alias prize = Preis\n@test it can be won work=0.025\nexpect <(prize) = (1)> can come true within (90) frames";
    let desk = Desk::with(&[
        ("t.sb-text", test),
        ("class/ann.sb-text", &mended),
        ("class/bo.sb-text", WALKER),
    ]);
    desk.run("test t.sb-text --project class --csv marks.csv");
    let marks = desk.read("marks.csv");
    let mark = |pupil: &str, mark: &str| {
        marks
            .lines()
            .any(|row| row.contains(pupil) && row.contains(mark))
    };
    assert!(mark("ann", "\"pass\"") && mark("bo", "\"fail\""), "{marks}");
}

#[test]
fn a_sprite_that_follows_the_pointer_is_led_through_a_maze() {
    let desk = desk(
        "@stage\n@backdrop river
@rect x=-120 y=-40 width=30 height=280 fill=brown\n@rect x=0 y=40 width=30 height=280 fill=brown
@rect x=120 y=-40 width=30 height=280 fill=brown\n@rect x=200 y=-150 width=60 height=60 fill=yellow
@sprite Boat x=-200 y=-150\n@costume boat\n@rect width=10 height=10 fill=blue
when green flag clicked\nforever\npoint towards [mouse-pointer v]\nmove (4) steps
if <touching color [brown]?> then\ngo to x: (-200) y: (-150)\nend
if <touching color [yellow]?> then\nbroadcast [home v]\nend\nend",
    );
    let done = explore(&desk, &["--until-message", "home", "--work", "25"]);
    says(&done, 0, &["Found", "move the mouse to"]);
}

#[test]
fn answers_come_from_lists_lengths_and_custom_blocks() {
    let desk = desk(
        "@stage\n@list fruit = apple, quince, fig\nwhen green flag clicked\nask [Which?] and wait
if <(item # of (answer) in [fruit v]) = (2)> then\nnext backdrop\nend
if <(letter (1) of (answer)) = [z]> then\nnext backdrop\nend
if <(length of (answer)) > (20)> then\nnext backdrop\nend
check (answer)\n\ndefine check (word)\nif <(word) = [open sesame]> then\nnext backdrop\nend",
    );
    says(&explore(&desk, &["--work", "1"]), 0, &["10 of 10 blocks"]);
}

#[test]
fn a_condition_is_not_pursued_once_its_script_has_stopped() {
    // After a wrong key the right ones still count down, though nothing waits for that.
    let key = |name: &str, number: u32| {
        format!(
            "when [{name} v] key pressed\nif <(wanted) = ({number})> then\nchange [left v] by (-1)
set [wanted v] to (pick random (1) to (3))\nelse\nstop [all v]\nend\n"
        )
    };
    let desk = desk(&format!(
        "@stage\n@variable left = 7\n@variable wanted = 1\n{}{}{}
when green flag clicked\nwait until <(left) < (1)>\nnext backdrop",
        key("a", 1),
        key("b", 2),
        key("c", 3)
    ));
    says(&explore(&desk, &["--work", "5"]), 0, &["14 of 14 blocks"]);
}

#[test]
fn a_project_that_builds_its_world_first_is_still_surveyed() {
    let desk = desk(&format!(
        "{WALKER}\nwhen green flag clicked\nbuild\n\ndefine build // run without screen refresh
repeat (300000)\nchange [prize v] by (0)\nend\n@sprite Tree x=7"
    ));
    explore(&desk, &["--work", "1", "--tests", "t.sb-text"]).succeeded();
    // Only the places of the players are expected, once it is known which those are.
    let tests = desk.read("t.sb-text");
    assert!(tests.contains("Cat") && !tests.contains("Tree"), "{tests}");
}

#[test]
fn what_cannot_run_or_is_not_tried_is_said_as_it_is() {
    let desk = desk(
        "@sprite Cat draggable=true\nwhen green flag clicked\nif <> then\nsay [never]\nend
check (x position)\n\ndefine check (place)\nif <(place) > (50)> then\nsay [far]\nend",
    );
    says(
        &explore(&desk, &["--work", "1"]),
        0,
        &[
            "can never run:\n  Cat, line 4: say [never] (1 block)\n    The condition is empty at line 3",
            "Nearest: (place) was 0",
            "a sprite that can be dragged, and the search tries neither",
        ],
    );
}

#[test]
fn blocks_that_lead_to_a_limit_have_run() {
    let desk = desk(
        "@stage\nwhen green flag clicked\nagain\n\ndefine again // run without screen refresh\nagain\nnext backdrop",
    );
    says(
        &explore(&desk, &["--work", "4"]),
        0,
        &["2 of 3 blocks ran", "The run cannot go on"],
    );
}

#[test]
fn a_meanwhile_that_keeps_pressing_does_not_put_a_search_off() {
    let search = "expect <(x position) = (20)> can come true within (30) frames";
    tested(&format!(
        "meanwhile\nforever\npress [b v]\nend\nend\n{search}"
    ))
    .succeeded();
}

#[test]
fn a_goal_may_ask_about_a_key_or_a_clock_that_the_project_does_not() {
    tested("expect <key [z v] pressed?> can come true within (9) frames").succeeded();
    let desk = desk("when green flag clicked\nshow");
    says(
        &explore(&desk, &["--until", "<(timer) > (3)>"]),
        0,
        &["Just wait."],
    );
}

#[test]
fn a_game_that_reads_the_date_is_never_called_impossible() {
    let desk = desk(
        "@stage\n@variable won = 0\nwhen green flag clicked\nif <(current [month v]) = (12)> then\nset [won v] to (1)\nend",
    );
    says(
        &explore(&desk, &["--until", "<(won) = (1)>", "--frames", "300"]),
        1,
        &["Not found"],
    );
}

#[test]
fn what_happens_just_before_an_endless_loop_is_seen() {
    let text = "@stage\n@variable won = 0\n@variable n = 0\nwhen [a v] key pressed\nset [won v] to (1)\nspin
define spin // run without screen refresh\nforever\nchange [n v] by (1)\nend";
    says(
        &explore(&desk(text), &["--until", "<(won) = (1)>", "--work", "20"]),
        0,
        &["hold a"],
    );
    let test = "@test t work=0.025\nexpect <(won) = (2)> cannot come true within (9) frames";
    let done = desk(&format!("{text}\n{test}")).run("test a.sb-text");
    assert!(done.out.contains("the search cannot tell"), "{done:#?}");
}

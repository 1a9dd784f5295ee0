//! What `explore` reports of play: each kind of trouble, and none where the game is sound.

use crate::exploring::{explore, replayed, says};
use crate::support::{Desk, Done, example, examples};

fn explored(text: &str) -> (Desk, Done) {
    let desk = Desk::with(&[("a.sb-text", text)]);
    let done = explore(&desk, &["--work", "6"]);
    (desk, done)
}

#[track_caller]
fn is_sound(done: &Done) {
    says(done, 0, &["Nothing was seen to go wrong in play."]);
}

/// A box that walks and jumps under a roof. `landing` is what it does when it touches the land.
fn jumper(landing: &str) -> String {
    format!(
        "@sprite Land\n@costume land
@rect y=-150 width=480 height=60 fill=green\n@rect y=-30 width=480 height=80 fill=green
@sprite Box y=-109\n@variable speed = 0\n@costume box\n@rect width=20 height=20 fill=blue
when green flag clicked
forever
  if <key [j v] pressed?> then
    step (-3)
  end
  if <key [l v] pressed?> then
    step (3)
  end
  if <<key [i v] pressed?> and <(y position) < (-108)>> then
    set [speed v] to (9)
  end
  if <(y position) < (-109)> then
    set y to (-109)
  end
  change y by (speed)
  change [speed v] by (-1)
  if <touching [Land v]?> then
    {landing}
  end
end

define step (way)
change x by (way)
if <touching [Land v]?> then
  change x by ((0) - (way))
end
"
    )
}

#[test]
fn a_head_that_sticks_in_the_roof_is_found_and_replays() {
    let (desk, done) = explored(&jumper("set [speed v] to (0)"));
    says(
        &done,
        0,
        &[
            "`Box` gets stuck: it hangs by its head from `Land`, and neither `j` nor `l` moves it.",
            "hold i for",
        ],
    );
    let trouble = done
        .out
        .lines()
        .find(|line| line.contains("by its head"))
        .unwrap();
    let end = replayed(&desk, &format!("trouble-{}-stuck", &trouble[8..9]));
    assert!(end["targets"][2]["y"].as_f64().unwrap() > -85.0, "{end}");
}

#[test]
fn a_jump_that_is_undone_at_the_roof_is_sound() {
    is_sound(
        &explored(&jumper(
            "change y by ((-1) - (speed))\nset [speed v] to (0)",
        ))
        .1,
    );
}

fn ball(floor_height: u32, landing: &str) -> String {
    format!(
        "@stage\n@backdrop floor\n@rect y=-140 width=480 height={floor_height} fill=teal
@sprite Ball y=180\n@variable fall = 0\n@costume ball\n@circle radius=5 fill=red
when green flag clicked
forever
  change [fall v] by (2)
  change y by ((0) - (fall))
  if <touching color [teal]?> then
    {landing}
  end
end"
    )
}

#[test]
fn a_ball_that_sinks_or_skips_a_thin_floor_is_found() {
    let (_, done) = explored(&ball(80, "change y by (1)\nset [fall v] to (0)"));
    says(
        &done,
        0,
        &["`Ball` sinks into the colour teal", "Just wait."],
    );
    let (_, done) = explored(&ball(2, "change y by (fall)\nset [fall v] to (0)"));
    says(&done, 0, &["`Ball` goes through the colour teal"]);
    is_sound(&explored(&ball(80, "change y by (fall)\nset [fall v] to (0)")).1);
}

const FALLER: &str =
    "@sprite Cat\n@variable speed = 0\n@costume box\n@rect width=40 height=40 fill=blue
when green flag clicked
forever
  if <key [d v] pressed?> then
    change x by (4)
  end
  if <(x position) > (100)> then
    change [speed v] by (-1)
    change y by (speed)
    END
  end
end";

#[test]
fn a_fall_off_the_stage_and_its_speed_are_found_unless_the_game_ends_there() {
    let (_, done) = explored(&FALLER.replace("END", ""));
    says(
        &done,
        0,
        &[
            "`Cat` leaves the stage, and does not come back.",
            "`speed of Cat` runs away",
        ],
    );
    let ending = "if <(y position) < (-170)> then\nstop [all v]\nend";
    is_sound(&explored(&FALLER.replace("END", ending)).1);
}

#[test]
fn a_sprite_that_peeps_over_the_edge_is_not_off_the_stage() {
    is_sound(&explored("@sprite Bag y=-185\n@costume bag\n@rect width=60 height=90 fill=red\nwhen [d v] key pressed\nchange x by (1)\nwhen [a v] key pressed\nchange x by (-1)").1);
}

#[test]
fn a_number_that_doubles_for_ever_is_found() {
    let (_, done) = explored(
        "@stage\n@variable n = 1\nwhen [u v] key pressed\nforever\nset [n v] to ((n) * (1.5))\nwait (0) seconds\nend",
    );
    says(&done, 0, &["`n` runs away", "hold u"]);
}

#[test]
fn a_loop_that_never_gives_way_is_found_and_a_long_one_is_waited_for() {
    let text = "@stage\n@variable n = 0\nwhen [k v] key pressed\ncount\nset [n v] to (-1)\nstop [all v]
define count // run without screen refresh\nset [n v] to (0)\nrepeat until <(n) = (LIMIT)>\nchange [n v] by (2)\nend";
    let (_, done) = explored(&text.replace("LIMIT", "7"));
    says(
        &done,
        0,
        &["A script does not give way: line 9: repeat until", "hold k"],
    );
    let desk = Desk::with(&[("a.sb-text", &text.replace("LIMIT", "300000"))]);
    says(
        &explore(&desk, &["--until", "<(n) = (-1)>", "--work", "100"]),
        0,
        &["Found"],
    );
}

#[test]
fn a_place_from_which_the_goal_cannot_be_reached_is_found() {
    // Left of -20 the way back is shut, though the cat can still walk.
    let text = "@sprite Cat
when green flag clicked
forever
  if <<key [a v] pressed?> and <(x position) > (-200)>> then
    change x by (-2)
  end
  if <<key [d v] pressed?> and <not <(x position) = (SHUT)>>> then
    change x by (2)
  end
end";
    let search = |shut| {
        let desk = Desk::with(&[("a.sb-text", &text.replace("SHUT", shut))]);
        explore(
            &desk,
            &[
                "--until",
                "<(x position) = (60)>",
                "--troubles",
                "--work",
                "12",
            ],
        )
    };
    says(
        &search("-20"),
        0,
        &["Found", "The goal can no longer be reached", "hold a for"],
    );
    is_sound(&search("70"));
}

#[test]
fn the_examples_are_sound_and_the_platformer_is_not_before_its_mend() {
    for path in examples() {
        is_sound(&explored(&std::fs::read_to_string(path).unwrap()).1);
    }
    let desk = Desk::with(&[(
        "a.sb-text",
        &std::fs::read_to_string(example("platformer")).unwrap(),
    )]);
    says(
        &explore(&desk, &["--variant", "walls", "--work", "10"]),
        0,
        &["`Player` goes through `Land`"],
    );
}

#[test]
fn scenery_that_scrolls_away_is_not_lost_and_the_player_that_stays_is_not_stuck() {
    let scrolling = "if <key [d v] pressed?> then\nchange [scroll v] by (-5)\nend
if <key [a v] pressed?> then\nchange [scroll v] by (5)\nend";
    let world = |own: &str, players: &str| {
        format!(
            "@stage\n@variable scroll = 0
@sprite Tree y=100\n@costume tree\n@rect width=40 height=80 fill=green
when green flag clicked\nforever\n{own}\nset x to (scroll)\nend
@sprite Cat\nwhen green flag clicked\nforever\n{players}\nend"
        )
    };
    is_sound(&explored(&world(scrolling, "")).1);
    let feeling = "if <key [d v] pressed?> then\npoint in direction (90)\nmove (5) steps\nmove (-5) steps\nend
if <key [a v] pressed?> then\npoint in direction (-90)\nend";
    is_sound(&explored(&world("", &format!("{scrolling}\n{feeling}"))).1);
}

#[test]
fn a_sprite_that_follows_the_player_off_the_stage_is_not_reported_too() {
    let follower = "@sprite Shadow\n@costume box\n@rect width=40 height=40 fill=gray
when green flag clicked\nforever\ngo to [Cat v]\nend";
    let (_, done) = explored(&format!("{}\n{follower}", FALLER.replace("END", "")));
    says(&done, 0, &["`Cat` leaves the stage"]);
    assert!(!done.out.contains("`Shadow`"), "{}", done.out);
}

#[test]
fn a_sprite_that_the_mouse_gets_out_of_a_wall_is_not_stuck_in_it() {
    is_sound(
        &explored(
            "@stage\n@backdrop mud\n@rect x=150 width=180 height=360 fill=brown
@sprite Boat\n@costume boat\n@rect width=10 height=10 fill=blue
when green flag clicked\nforever\nif <(distance to [mouse-pointer v]) > (9)> then
point towards [mouse-pointer v]\nmove (6) steps\nif <touching color [brown]?> then\nmove (-2) steps\nend\nend
if <touching color [brown]?> then\nmove (0) steps\nend\nend",
        )
        .1,
    );
}

#[test]
fn a_player_whose_steps_are_all_undone_is_stuck() {
    let step =
        |key: &str, way: i32| format!("if <key [{key} v] pressed?> then\nchange x by ({way})\nend");
    let (_, done) = explored(&format!(
        "@sprite Cat\nwhen green flag clicked\nforever\n{}\n{}
if <(x position) > (100)> then\nset x to (110)\nend\nif <(x position) < (-100)> then\nset x to (-100)\nend\nend",
        step("d", 4),
        step("a", -4)
    ));
    says(&done, 0, &["no key or pair of keys gets it anywhere"]);
}

#[test]
fn a_sprite_that_stands_astride_a_line_does_not_go_through_it() {
    let text = "@stage\n@backdrop line\n@rect width=2 height=360 fill=teal
@sprite Legs x=-3\n@costume legs
@rect x=-9 width=2 height=20 fill=red\n@rect x=9 width=2 height=20 fill=red
when green flag clicked\nwait (0.1) seconds\nchange x by (-12)
if <touching color [teal]?> then\nchange x by (12)\nend";
    is_sound(&explored(text).1);
}

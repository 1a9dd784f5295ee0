//! `print` and `why` in a debugger that is opened on a test.

use crate::support::{Desk, Done};

const GAME: &str = "@stage
@variable Punkte = 0
@variable was = 99
@sprite Bat x=100
when green flag clicked
wait (0.1) seconds
create clone of (myself v)
set [ghost v] effect to (40)
hide
broadcast (gone v)

when [b v] key pressed
say [Boo]

@sprite Katze
when green flag clicked
say [Hi] for (0.1) seconds

when green flag clicked
forever
  change x by (2)
  change [Punkte v] by (1)
end
";

/// The test is about `cat`, and calls the points `score`.
fn debug(test: &str, commands: &[&str]) -> Done {
    let tests = format!("@alias cat = Katze\n@test t sprite=cat\n{test}\n@alias score = Punkte\n");
    let script = commands.join("\n") + "\n";
    let desk = Desk::with(&[("p.sb-text", GAME), ("t.sb-text", &tests), ("in", &script)]);
    let input = std::fs::File::open(desk.path("in")).unwrap();
    Done::of(
        desk.command("debug p.sb-text --tests t.sb-text --test t --terminal")
            .stdin(input),
    )
}

/// What the commands print.
fn answer(test: &str, commands: &[&str]) -> String {
    debug(test, commands).succeeded().out.trim_end().to_owned()
}

fn last_line(test: &str, commands: &[&str]) -> String {
    answer(test, commands)
        .lines()
        .last()
        .unwrap_or_default()
        .to_owned()
}

fn assert_has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

const LATER: &str = "wait (10) frames\nexpect <(1) = (2)>";

#[test]
fn every_part_of_a_failure_prints_as_it_was_printed() {
    let test = "@variable was = 3\nchange [was v] by (1)\nwait (10) frames\nchange [was v] by (1)\nset y to (7)\n\
        expect <<<(previous (score)) = ((was) + (previous (was)))> or <[bat v] is shown?>> and <(join (speech of [cat v]) (([ghost v] effect of [bat v]) + (y position))) = ((clones of [bat v] where <(x position) > (was)>) + ((previous (previous (x position))) + (times [gone v] was sent)))>>";
    let failure = debug(test, &[]).err;
    let parts: Vec<_> = (failure.lines().filter(|line| line.starts_with("  ")))
        .filter_map(|line| line.trim_start().rsplit_once(" is "))
        .collect();
    assert!(parts.len() >= 18, "{failure}");
    for (part, value) in parts {
        let printed = answer(test, &[&format!("print {part}")]);
        assert_eq!(printed, value.trim_matches('"'), "{part}");
    }
}

#[test]
fn other_reporters_have_the_tests_names_too() {
    assert_eq!(answer(LATER, &["print [x position v] of [cat v]"]), "20");
    assert_eq!(answer(LATER, &["print clones of [bat v]"]), "1");
    assert_eq!(answer(LATER, &["print Punkte"]), "10");
    assert_eq!(answer(LATER, &["print x"]), "20");
    assert_eq!(answer(LATER, &["print previous (x position)"]), "18");
    assert_eq!(
        last_line(LATER, &["goto 4", "print previous (x position)"]),
        "6"
    );
    assert_eq!(
        last_line(LATER, &["goto 1", "print previous (x position)"]),
        "2"
    );
    assert_has(
        &debug(LATER, &["print speech of [Dog v]"]).err,
        &["no sprite `Dog`; it has: Bat, Katze"],
    );
}

#[test]
fn a_helpers_parameter_and_the_sprite_of_as_are_kept() {
    let test = "reach (500)\n@helpers\ndefine reach (goal)\nas [Bat v]\nexpect <(x position) > (goal)>\nend";
    assert_eq!(answer(test, &["print (goal)"]), "500");
    assert_eq!(answer(test, &["print goal - x position"]), "400");
}

#[test]
fn why_leads_to_the_block_that_last_changed_a_tests_reporter() {
    for (reporter, block) in [
        ("<[bat v] is shown?>", "hide"),
        (
            "([ghost v] effect of [bat v])",
            "set [ghost v] effect to (40)",
        ),
        ("(clones of [bat v])", "create clone of (myself v)"),
        ("(times [gone v] was sent)", "broadcast (gone v)"),
        ("(score)", "change [Punkte v] by (1)"),
        ("(previous (x position))", "change x by (2)"),
    ] {
        let test = format!("wait (10) frames\nexpect <{reporter} = [never]>");
        let place = answer(&test, &[&format!("why {reporter}"), "jump"]);
        assert!(place.ends_with(block), "{reporter}: {place}");
    }
}

#[test]
fn a_bubble_that_has_run_out_is_not_blamed_on_another_block() {
    let why = answer(LATER, &["why speech of [cat v]"]);
    assert_has(
        &why,
        &[
            "It was \"Hi\" until frame 4, when input or the clock",
            "say [Hi] for (0.1) seconds",
        ],
    );
}

#[test]
fn why_names_a_block_that_would_have_changed_it() {
    assert_has(
        &answer(LATER, &["why speech of [Bat v]"]),
        &[
            "No block of the project has changed it.",
            "Bat has never run line 13: say [Boo]",
        ],
    );
}

#[test]
fn why_tells_the_tests_doing_from_the_projects() {
    let at_once = "wait (3) frames\nset x to (50)\nexpect <(x position) = (0)>";
    assert_has(
        &answer(at_once, &["why (x position)"]),
        &[
            "x position of Katze is 50. It was 6 until the test ran its line 4: set x to (50)",
            "The project last changed it from 4 to 6 in frame 3",
        ],
    );
    let earlier = "set y to (50)\nwait (3) frames\nexpect <(y position) = (0)>";
    assert_has(
        &answer(earlier, &["why (y position)"]),
        &[
            "It was 0 until the test ran its line 3",
            "No block of the project has changed it.",
        ],
    );
}

#[test]
fn why_alone_is_of_the_failed_condition() {
    let test = "@variable was = 3\nwait (2) frames\nexpect <(distance to [Bat v]) = (was)>";
    assert_has(
        &answer(test, &["why"]),
        &[
            "x position of Katze is 4.",
            "x position of Bat is 100",
            "the test's own was is 3",
        ],
    );
}

#[test]
fn why_follows_previous_into_the_newest_clone_or_the_sprite_itself() {
    let why = |frames: u32, reporter: &str| {
        let test = format!("wait ({frames}) frames\nexpect <({reporter}) = [never]>");
        answer(&test, &["why"])
    };
    let of_cat = "(previous (x position)) of the newest [cat v]";
    assert_has(
        &why(10, of_cat),
        &["A frame ago: x position of Katze is 18."],
    );
    let of_bat = "(previous (x position)) of the newest [bat v]";
    assert_has(&why(10, of_bat), &["A frame ago: x position of", "clone"]);
    assert_has(&why(4, of_bat), &["In a clone's first frame"]);
    assert_has(
        &why(
            10,
            "clones of [bat v] where <(previous (x position)) = (0)>",
        ),
        &["`previous` cannot be traced inside `clones of Bat where ...`"],
    );
}

#[test]
fn asking_leaves_the_run_as_it_is() {
    let test = "wait (3) frames\nchange x by (50)\nexpect <(previous (x position)) = (0)>";
    let commands = ["why", "print x", "why x", "frame", "print x"];
    assert_eq!(last_line(test, &commands), "58");
}

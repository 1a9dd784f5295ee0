//! `greenflag test --mutants`.

use crate::support::Desk;

const MODEL: &str = "@sprite Cat
when green flag clicked
go to x: (0) y: (0)
change x by (10)
say [hello]

when [a v] key pressed
hide

when I receive [nothing sends this v]
next costume

define spare
show
@script loose idle=true
turn right (15) degrees
";

const TEST: &str = "@test it moves\nwait (2) frames\nexpect <(x position) = (10)>\n";

fn tried(text: &str) -> String {
    let desk = Desk::with(&[("a.sb-text", text)]);
    desk.run("test a.sb-text --mutants").succeeded().out
}

/// The list under the heading that starts with these words.
fn section<'a>(out: &'a str, heading: &str) -> &'a str {
    let mut sections = out.split("\n\n");
    sections.find(|it| it.starts_with(heading)).unwrap_or("")
}

#[test]
fn each_change_that_passes_is_listed_by_its_cure() {
    let out = tried(&format!("{MODEL}{TEST}"));
    let missed = section(&out, "Missed");
    for words in [
        "\n  Cat, line 2: when green flag clicked\n",
        "\n    line 3: `0` becomes `10` in `go to x: (0) y: (10)`\n",
        "in frame 1 of \"it moves\", ",
        "\n    line 5: `say [hello]` is removed\n",
    ] {
        assert!(missed.contains(words), "{words}: {out}");
    }
    assert!(
        section(&out, "In blocks that no test runs").contains("line 8: `hide` is removed"),
        "{out}"
    );
    assert!(
        section(&out, "With no effect").contains("line 3: `go to x: (0) y: (0)` is removed"),
        "{out}"
    );
    for never_listed in ["change x", "next costume", "`show`", "turn right"] {
        assert!(!out.contains(never_listed), "{never_listed}: {out}");
    }
    assert!(
        out.ends_with("mutants: the tests notice 6 of 12 small changes; 3 missed; 2 in blocks that no test runs; 1 with no effect\n"),
        "{out}"
    );
}

#[test]
fn the_changes_are_those_that_pupils_make() {
    let model = "when green flag clicked
repeat (3)
  if <(x position) < (50)> then
    change x by (4)
  end
end
point towards (mouse-pointer v)
";
    let out = tried(&format!("{model}@test lax\nexpect <(1) = (1)>\n"));
    for change in [
        "`when this sprite clicked`",
        "`repeat (3)` is removed, and what it held stays",
        "`3` becomes `6`",
        "`4` becomes `-4`",
        "`change x by (4)` is removed",
        "`change y by (4)`",
        "(x position) > (50)",
        "not <(x position) < (50)>",
        "`mouse-pointer` becomes `random direction`",
    ] {
        assert!(out.contains(change), "{change}: {out}");
    }
    assert!(
        out.contains("notice 0 of") && !out.contains("`-3`"),
        "{out}"
    );
}

#[test]
fn a_message_that_only_a_test_sends_starts_a_script() {
    let text = "when I receive [go v]\nchange x by (10)\n@test t\nbroadcast (go v)\nwait (2) frames\nexpect <(x position) = (10)>\n";
    let out = tried(text);
    assert!(out.contains("the tests notice 5 of 5"), "{out}");
}

#[test]
fn a_test_that_fails_on_the_model_is_named_first_and_left_out() {
    let wrong = "@test wrong\nexpect <(x position) = (11)>\n";
    let desk = Desk::with(&[("a.sb-text", &format!("{MODEL}{TEST}{wrong}"))]);
    let done = desk.run("test a.sb-text --mutants");
    let (first, then) = done.out.split_once("trying").unwrap();
    assert!(
        first.contains("test wrong ... FAILED") && first.contains("only 1 of 2 tests"),
        "{first}"
    );
    assert!(
        then.contains("notice 6 of 12") && done.status == 1,
        "{done:?}"
    );
    let done = desk.run("test a.sb-text wrong --mutants");
    assert!(
        done.out.contains("none is tried") && done.status == 1,
        "{done:?}"
    );
}

#[test]
fn the_model_may_be_a_file_of_its_own() {
    let desk = Desk::with(&[("model.sb-text", MODEL), ("tests.sb-text", TEST)]);
    desk.run("convert model.sb-text model.sb3").succeeded();
    let result = |out: &str| out.lines().last().unwrap().to_owned();
    let own = tried(&format!("{MODEL}{TEST}"));
    for model in ["--model model.sb3", "--project model.sb-text"] {
        let done = desk
            .run(&format!("test tests.sb-text --mutants {model}"))
            .succeeded();
        assert_eq!(result(&done.out), result(&own));
    }
    desk.run("test tests.sb-text --mutants")
        .refused_with("name a solution with --model");
    desk.run("test tests.sb-text --mutants --project model.sb3 model.sb-text")
        .refused_with("changes one solution");
}

#[test]
fn a_mutant_that_never_ends_is_stopped_early() {
    let model = "when green flag clicked
count

define count // run without screen refresh
repeat until <(n) > (2)>
  change [n v] by (1)
end
";
    let out = tried(&format!(
        "{model}@test t\nexpect <(n) = (3)> within (100000) frames\n"
    ));
    let undecided = section(&out, "Undecided");
    assert!(
        undecided.contains("`1` becomes `-1`") && undecided.contains("far more work"),
        "{out}"
    );
}

#[test]
fn the_limit_is_spread_over_the_whole_model() {
    use greenflag::internals::marking::mutants::{Choice, Fate, summary};
    use greenflag::internals::model::limits::MUTANTS;

    let script = format!("when green flag clicked\n{}", "show\n".repeat(MUTANTS));
    let loaded = crate::support::loaded(&format!("@sprite A\n{script}@sprite B\n{script}"));
    let model = loaded.playable.project();
    let choice = Choice::of(model, &[]);
    let fates = vec![
        Fate::Unrun {
            change: "x".to_owned()
        };
        choice.mutations.len()
    ];
    let text = summary(model, &loaded.source, &choice, &fates);
    let (_, in_second) = text.split_once("  B, ").unwrap();
    assert_eq!(in_second.matches(": x\n").count(), MUTANTS / 2);
    assert!(
        text.contains("of 2002 possible changes, 1000 were tried"),
        "{text}"
    );
}

//! `@test`, and marking other projects with it.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Playable;
use greenflag::internals::host::disk::LocalDisk;
use greenflag::internals::open;
use greenflag::internals::open::Wanted;
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::testing::{Examiner, Verdict};

use crate::support::{Desk, examples, run, state};

const GAME: &str = "@stage
@variable score = 0
@sprite Boat
when [right arrow v] key pressed
change x by (pick random 1 to 9)

when this sprite clicked
ask [Name?] and wait
say (answer)
broadcast [named v]
repeat 3
  create clone of [myself v]

when I start as a clone
change [score v] by 1
set y to (score)

when [q v] key pressed
stop [all v]
";

fn tested(tests: &str) -> crate::support::Done {
    Desk::with(&[("a.sb-text", &format!("{GAME}{tests}"))]).run("test a.sb-text")
}

#[test]
fn every_example_keeps_its_promises() {
    for path in examples() {
        let done = Desk::with(&[]).run(&format!("test {}", path.display()));
        assert!(
            done.status == 0 && done.err.is_empty(),
            "{}{}",
            done.out,
            done.err
        );
    }
}

#[test]
fn a_test_that_sends_and_reads_changes_nothing() {
    let test = "@test t\nhold [right arrow v] for 3 frames\nrepeat 9\npress [right arrow v]\n\
                expect <<(pick random 1 to 5) > (0)> or <touching [edge v]?>> for 2 frames\nend\n";
    let desk = Desk::with(&[("a.sb-text", &format!("{GAME}{test}"))]);
    let contents = open::read(
        &LocalDisk,
        &desk.path("a.sb-text"),
        open::Sources::default(),
        Wanted::Everything,
    )
    .unwrap();
    let playable = Playable::new(contents.variants[0].project.clone(), Purpose::Running);
    let examiner = Examiner {
        aliases: &[],
        guesses: &[],
    };
    let trial = examiner.trial(&contents.tests[0], &playable, 1);
    let presses = (4..21).step_by(2).map(|frame| {
        format!(
            "{frame} key-down right arrow\n{} key-up right arrow\n",
            frame + 1
        )
    });
    let keys = Recording::parse(&format!(
        "1 key-down right arrow\n4 key-up right arrow\n{}",
        presses.collect::<String>()
    ))
    .unwrap();
    assert_eq!(
        (trial.verdict, &trial.scenario.input),
        (Verdict::Passed, &keys)
    );
    assert_eq!(state(&trial.machine), run(&playable, &keys, 21)[20]);
}

#[test]
fn a_test_can_click_answer_count_and_set_a_scene() {
    let test = "@test all of it\n@variable mine = 2\ngo to x: 100 y: 50\nclick [Boat v]\nanswer [Ada]\nchange [mine v] by 1\n\
                expect <(speech of [Boat v]) = [Ada]> within 5 frames\nwait until <(clones of [Boat v]) = (mine)>\n\
                expect <(clones of [Boat v] where <(y position) > (1)>) = (2)>\nexpect <(times [named v] was sent) = (1)>\n\
                press [q v]\nwait 2 frames\nexpect <(clones of [Boat v]) = (0)>\nexpect <(x position) = (100)>\n";
    assert!(
        tested(test)
            .succeeded()
            .out
            .contains("test all of it ... ok")
    );
}

#[test]
fn a_failure_shows_its_parts_and_opens_in_the_debugger() {
    let desk = Desk::with(&[(
        "a.sb-text",
        &format!(
            "{GAME}@test far seeds=80\nset y to 7\npress [right arrow v]\nexpect <(x position) < (9)> for 5 frames\n"
        ),
    )]);
    let done = desk.run("test a.sb-text --junit j.xml --coverage");
    assert_eq!(done.status, 1);
    for words in [
        "it does not hold after frame 1",
        "a.sb-text:23: expect <(x position) < (9)>",
        "    (x position) is 9",
        "line 8: ask [Name?] and wait",
    ] {
        assert!(done.out.contains(words), "{words}: {}", done.out);
    }
    assert!(
        desk.read("j.xml")
            .contains("<failure message=\"it does not hold after frame 1\">")
            && desk.read("j.xml").contains("&lt; (9)")
    );
    let command = done
        .out
        .lines()
        .find_map(|line| line.strip_prefix("To look into it: greenflag "))
        .unwrap();
    desk.write("commands", "print join (x position) (y position)");
    let printed = crate::support::Done::of(
        desk.command(command)
            .stdin(std::fs::File::open(desk.path("commands")).unwrap()),
    );
    assert_eq!(printed.out, "97\n");
}

#[test]
fn a_test_that_cannot_fail_or_end_fails() {
    for (test, words) in [
        ("@test t\nwait 3 frames", "expects nothing"),
        ("@test t\nexpect <(1) = (1)>\nforever\nend", "never ends"),
        (
            "@test t fails=true\nexpect <(1) = (1)>",
            "known bug is gone",
        ),
        ("@test t fails=true\nwait 1 frames", "expects nothing"),
    ] {
        let done = tested(test);
        assert!(done.status == 1 && done.out.contains(words), "{done:?}");
    }
    tested("@test t fails=true\nexpect <(1) = (2)>").succeeded();
    tested("@test t\nglide 1 secs to x: 0 y: 0").refused_with("cannot wait in this block");
    tested("@test t variant=other\nexpect <(1) = (1)>").refused_with("no variant `other`");
    Desk::with(&[("a.sb-text", "expect <(1) = (1)>")])
        .run("run a.sb-text")
        .refused_with("belongs under a `@test`");
}

#[test]
fn a_folder_is_marked_whatever_is_in_it() {
    let tests = "@alias boat = Boot\n@test =moves sprite=boat work=0.02\npress [right arrow v]\nexpect <<(x position) > (0)> and <(Score) = (0)>>\n";
    let doubling = "@sprite boat\n@variable score\nset [t] to [abcdefgh]\nrepeat 21\n  set [t] to (join (t) (t))\nforever\n  add (join (t) [x]) to [l]\n";
    let endless = "@sprite boat\n@variable score\ngo\n\ndefine go // run without screen refresh\nforever\n  add (item # of [x] in [l]) to [l]\n";
    let desk = Desk::with(&[
        ("tests.sb-text", tests),
        ("class/=ada.sb-text", &GAME.replace("Boat", "\" BOOT \"")),
        ("class/bo.sb-text", &GAME.replace("Boat", "<b>Ship")),
        ("class/cy.sb-text", &GAME.replace("change x", "change y")),
        ("class/damaged.sb3", "PK"),
        ("class/endless.sb-text", endless),
        ("class/greedy.sb-text", doubling),
    ]);
    let done = crate::support::Done::of(
        desk.command("test ../tests.sb-text --project . --csv ../m.csv --html ../m.html")
            .current_dir(desk.path("class")),
    );
    assert_eq!(done.status, 1);
    let (csv, page) = (desk.read("m.csv"), desk.read("m.html"));
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(
        rows[0],
        "\u{feff}\"project\",\"'=moves\",\"passed\",\"notes\",\"points\",\"out of\",\"feedback\",\"guessed names\",\"cause\""
    );
    let expected = [
        "\"pass\",1",
        "took `<b>Ship` for `boat`",
        "does not hold",
        "cannot be opened",
        "may never end",
        "512 MB",
    ];
    for (row, words) in rows[1..].iter().zip(expected) {
        assert!(row.contains(words), "{row}");
    }
    assert!(
        rows.len() == 7
            && page.contains("&lt;b&gt;Ship")
            && !page.contains("<b>")
            && page.contains("data:image/png")
    );
}

#[test]
fn marking_accounts_for_every_file() {
    let desk = Desk::with(&[
        ("tests.sb-text", "@test scores\nexpect <(score) = (1)>"),
        (
            "class/ada.sb-text.txt",
            &format!("@list words file=words.txt\n{GAME}"),
        ),
        ("class/words.txt", "a"),
        ("class/bo", "PK"),
        ("class/cy.sb3", ""),
    ]);
    let done = desk.run("test tests.sb-text --project class --csv m.csv");
    assert!(
        done.out
            .contains("Left out 1 file with no project's ending: class/bo."),
        "{}",
        done.out
    );
    let csv = desk.read("m.csv");
    assert!(
        csv.contains("expected <(score) = (1)>, but it does not hold after frame 1; (score) is 0"),
        "{csv}"
    );
    assert!(csv.contains("it cannot be opened: it is empty"), "{csv}");
    desk.run("test tests.sb-text --project class score")
        .refused_with("put `score` before --project");
}

#[test]
fn the_debugger_opens_a_test_on_its_own_variant() {
    let text = "set x to (1)\n@variant far\n- set x to (1)\n+ set x to (9)\n\
                @test goes far variant=far\nexpect <(x position) = (9)>\n@test goes near\nexpect <(x position) = (1)>";
    let desk = Desk::with(&[("a.sb-text", text)]);
    assert!(
        desk.run("debug a.sb-text --terminal --test far")
            .succeeded()
            .err
            .ends_with("The test passes.\n")
    );
    desk.run("debug a.sb-text --terminal --test goes")
        .refused_with("the tests are `goes far`, `goes near`");
}

#[track_caller]
fn passes(text: &str) {
    let done = Desk::with(&[("a.sb-text", text)]).run("test a.sb-text");
    assert_eq!(done.status, 0, "{}{}", done.out, done.err);
}

#[test]
fn a_held_key_repeats_after_half_a_second_and_only_the_last_one_does() {
    passes(
        "when [a v] key pressed\nchange [as v] by 1\n\nwhen [b v] key pressed\nchange [bs v] by 1\n\
         @test a short press does not repeat\nhold [a v] for 15 frames\nwait 30 frames\nexpect <(as) = (1)>\n\
         @test a long one does\nhold [a v] for 25 frames\nwait 30 frames\nexpect <(as) = (11)>\n\
         @test the second key takes over\nhold [a v]\nwait 20 frames\nhold [b v] for 20 frames\nwait 30 frames\n\
         expect <<(as) = (6)> and <(bs) = (6)>>\nexpect <key [a v] pressed?>",
    );
}

#[test]
fn blocks_mean_in_a_test_what_they_mean_in_a_project() {
    for blocks in [
        "repeat (2.4)\nchange [n v] by 1\nend",
        "repeat (2.5)\nchange [n v] by 1\nend",
        "repeat [-3]\nchange [n v] by 1\nend",
        "for each [i v] in (4)\nchange [n v] by (i)\nend",
        "all at once\nchange [n v] by 1\nend",
        "set [n v] to [a]\nchange [n v] by [0x10]",
        "wait (0) seconds\nset [n v] to (timer)",
        "wait (0.034) seconds\nwait (0.1) seconds\nset [n v] to (timer)",
    ] {
        // The project starts in frame 1, so the test lets that frame pass too.
        let own = blocks
            .replace("[n v]", "[own v]")
            .replace("[i v]", "[j v]")
            .replace("(i)", "(j)");
        passes(&format!(
            "@variable n = 0\nwhen green flag clicked\n{blocks}\n\
             @test alike\n@variable own = 0\n@variable j = 0\nwait 1 frames\n{own}\nwait 30 frames\nexpect <(own) = (n)>"
        ));
    }
}

#[test]
fn a_clone_that_a_test_makes_has_its_own_variables() {
    passes(
        "@sprite Cat\n@variable lives = 9\nwhen I start as a clone\nchange [lives v] by (pick random 1 to 1)\n\
         @test clones\n@variable wanted = 10\nrepeat 3\ncreate clone of [myself v]\nend\nwait 1 frames\n\
         expect <(clones of [Cat v] where <(lives) = (wanted)>) = (3)>\nexpect <(lives) = (9)>",
    );
}

#[test]
fn skipped_passes_are_counted() {
    // The two scripts share a frame's 10,000 turns, whether or not the second one lets the passes
    // be skipped.
    for other in ["set [n v] to (0)", "change [n v] by (1)"] {
        passes(&format!(
            "when green flag clicked\nforever\nbroadcast [ping v]\nend\n\nwhen green flag clicked\nforever\n{other}\nend\n\
             @test counts\nbroadcast [ping v]\nwait 3 frames\nexpect <(times [ping v] was sent) = (15001)>"
        ));
    }
}

//! What a marking hands to a teacher and to her pupils: the log, the spreadsheet and the pages.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Playable;
use greenflag::internals::output::{bundle, export};

use crate::support::{Desk, Done, project, skip};

const TESTS: &str = "@test walks sprite=Cat points=3 feedback=\"Keep the cat walking.\"\n\
    expect <(x position) > (50)> within (30) frames\n\
    @test greets sprite=Cat points=1.5\nexpect <(speech of [Cat v]) = [hi]>\n\
    @test turns at the edge sprite=Cat points=2\nexpect <(lives) = (3)>\n";
const MODEL: &str = "@sprite Cat\nwhen green flag clicked\nsay [hi]\nforever\nmove (10) steps\nend\n\n\
    when [z v] key pressed\nsay [the teacher's secret]\n";
const ONCE: &str = "@sprite Cat\nwhen green flag clicked\nsay [hi]\nmove (10) steps\n";
const MARK: &str = "test t.sb-text --project class --model model.sb-text";

fn class() -> Desk {
    let signed = |name: &str| format!("{ONCE}\nwhen [q v] key pressed\nthink [made by {name}]\n");
    Desk::with(&[
        ("t.sb-text", TESTS),
        ("model.sb-text", MODEL),
        ("class/Annika.sb-text", &signed("Annika")),
        ("class/Boris.sb-text", &signed("Boris")),
        (
            "class/Cyrus.sb-text",
            "@sprite Kitty\nwhen green flag clicked\nsay [hi]\nforever\nmove (9) steps\nend\n",
        ),
    ])
}

#[track_caller]
fn marked(desk: &Desk, options: &str) -> Done {
    let done = desk.run(&format!("{MARK} {options}"));
    assert_eq!(done.status, 1, "{done:?}");
    done
}

/// A page with the files that it holds in base 64, and with its slashes unescaped.
fn in_plain(page: &str) -> String {
    let mut plain = page.replace("&#x2f;", "/");
    for element in page.split("<script type=\"text/plain\" id=\"file-").skip(1) {
        let content = element.split(['>', '<']).nth(1).unwrap();
        plain += &String::from_utf8_lossy(&STANDARD.decode(content).unwrap());
    }
    plain
}

#[test]
fn the_spreadsheet_has_points_words_guesses_and_causes_after_its_old_columns() {
    let desk = class();
    marked(&desk, "--csv m.csv --junit j.xml");
    let csv = desk.read("m.csv");
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    let [annika, cyrus] = [0, 2].map(|at| Vec::from_iter(&rows[at]));
    assert_eq!(annika[1..5], ["fail", "pass", "not marked", "1"]);
    assert_eq!(
        annika[6..],
        [
            "1.5",
            "4.5",
            "walks: Keep the cat walking.",
            "",
            "walks: Blocks run once, where they must repeat."
        ]
    );
    assert_eq!(cyrus[6..9], ["4.5", "4.5", ""]);
    assert!(cyrus[9].starts_with("took `Kitty` for `Cat`"), "{csv}");

    let junit = desk.read("j.xml");
    assert_eq!(junit.matches("<failure message=\"it did not").count(), 2);
    assert_eq!(junit.matches("Keep the cat walking.</failure>").count(), 2);
    assert_eq!(junit.matches("<error ").count(), 3);
}

#[test]
fn a_spreadsheet_of_either_version_is_replaced() {
    let desk = class();
    desk.write("m.csv", "\"project\",\"walks\",\"passed\",\"notes\"\n");
    for _ in 0..2 {
        assert_eq!(
            desk.run("test t.sb-text --project class --csv m.csv")
                .status,
            1
        );
    }
}

#[test]
fn the_log_says_what_to_mend_only_if_that_is_asked_for() {
    let desk = class();
    let plain = desk.run("test t.sb-text --project class").out;
    for words in [
        "Annika.sb-text: 1.5 of 4.5\n",
        "Feedback: Keep the cat walking.\n",
        "Cyrus.sb-text: took `Kitty` for `Cat`",
    ] {
        assert!(plain.contains(words), "{words}: {plain}");
    }
    assert!(!plain.contains("Smallest change"));
    let advised = marked(&desk, "--csv m.csv").out;
    let change = advised.lines().find(|it| it.starts_with("Smallest change"));
    assert!(change.unwrap().contains("forever"), "{advised}");
    assert!(advised.contains("The model solution does not pass `turns at the edge`."));
}

#[test]
fn coverage_names_each_pupils_unrun_blocks_in_an_archive_too() {
    let desk = class();
    let playable = Playable::new(project(MODEL), Purpose::Running);
    desk.write("class/Dana.sb3", export::as_sb3(&playable).unwrap());
    let out = desk.run("test t.sb-text --project class --coverage").out;
    let line = |pupil| {
        let mut lines = out.lines();
        lines
            .find(|it| it.starts_with("coverage: ") && it.contains(pupil))
            .unwrap()
    };
    assert!(
        line("Boris").ends_with("`think [made by Boris]` in Cat"),
        "{out}"
    );
    assert!(line("Dana").ends_with("secret]` in Cat"), "{out}");
    assert!(!line("Cyrus").contains("never"), "{out}");
}

#[test]
fn a_model_among_the_projects_is_no_pupil_and_a_broken_one_is_refused() {
    let desk = class();
    desk.write("class/solution.sb-text", MODEL);
    let done = desk.run("test t.sb-text --project class --model class/solution.sb-text");
    assert!(done.out.starts_with("marking 3 projects"), "{done:?}");
    desk.run("test t.sb-text --project class --model gone.sb3")
        .refused_with("gone.sb3");
}

#[test]
fn a_pupils_page_holds_nothing_of_anyone_elses() {
    let desk = class();
    marked(&desk, "--feedback out");
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 3);
    let page = in_plain(&desk.read("out/Annika.html"));
    for own in [
        "1.5 of 4.5 points",
        "Never ran in this test",
        "made by Annika",
        "Keep the cat walking.",
        "forever",
    ] {
        assert!(page.contains(own), "{own}");
    }
    for other in ["Boris", "Cyrus", "Kitty", "s secret"] {
        assert!(!page.contains(other), "{other}");
    }
}

#[test]
fn namesakes_get_a_page_each_and_only_such_pages_are_replaced() {
    let desk = class();
    desk.write("other/Annika.sb-text", ONCE.replace("hi", "the other one"));
    let command = "test t.sb-text walks --project class other --feedback out";
    for _ in 0..2 {
        assert_eq!(desk.run(command).status, 1);
    }
    assert!(desk.read("out/other-Annika.html").contains("the other one"));
    assert!(!desk.read("out/class-Annika.html").contains("the other one"));

    desk.run("test t.sb-text greets --project class --html report.html")
        .succeeded();
    for theirs in [
        "<!doctype html>My notes".to_owned(),
        desk.read("report.html"),
    ] {
        desk.write("out/Boris.html", &theirs);
        desk.run(command).refused_with("is not a page of feedback");
        assert_eq!(desk.read("out/Boris.html"), theirs);
    }
    desk.run("test t.sb-text --project class --feedback model.sb-text")
        .refused_with("takes a folder");
}

#[test]
fn no_page_shows_a_path_of_the_machine() {
    let desk = class();
    let root = desk.path("");
    let lost = root.join("class").join("lost.svg");
    let costume = format!("@sprite Cat\n@costume cat file=\"{}\"\n", lost.display());
    desk.write("class/Dana.sb-text", costume.replace('\\', "/"));
    desk.write("class/Emil.sb3", "PK");
    desk.write("class/notes.doc", "");
    let mut command = desk.command("test");
    command.arg(root.join("t.sb-text"));
    for (option, path) in [
        ("--project", "class"),
        ("--model", "model.sb-text"),
        ("--html", "out/all.html"),
        ("--feedback", "out"),
    ] {
        command.arg(option).arg(root.join(path));
    }
    let done = Done::of(&mut command);
    let folder = root.file_name().unwrap().to_str().unwrap();
    assert!(done.status == 1 && done.out.contains(folder), "{done:?}");
    assert!(desk.read("out/all.html").contains("notes.doc"));
    let unopened = desk.read("out/Dana.html");
    assert_eq!(unopened.matches("cannot be opened").count(), 1);
    assert!(!unopened.contains("Keep the cat walking"));
    for page in fs::read_dir(desk.path("out")).unwrap() {
        let path = page.unwrap().path();
        let page = in_plain(&fs::read_to_string(&path).unwrap());
        assert!(!page.contains(folder), "{}", path.display());
    }
}

#[test]
fn a_page_holds_once_what_pupils_share() {
    if bundle::player().is_err() {
        return skip("the built player");
    }
    let picture = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"9\" height=\"9\"/>";
    let desk = Desk::with(&[("t.sb-text", TESTS), ("class/cat.svg", picture)]);
    for pupil in 1..4 {
        let dressed = format!("Cat\n@costume cat file=cat.svg\n@variable n = {pupil}\n");
        desk.write(
            &format!("class/{pupil}.sb-text"),
            ONCE.replace("Cat\n", &dressed),
        );
    }
    desk.run("test t.sb-text walks --project class --html m.html");
    let page = desk.read("m.html");
    assert_eq!(page.matches("data-replay=\"").count(), 3);
    assert_eq!(page.matches(&STANDARD.encode(picture)).count(), 1);
    assert_eq!(page.matches("<image ").count(), 1);
}

#[test]
fn a_card_shows_a_whole_pattern_and_where_its_lines_are() {
    let desk = Desk::with(&[
        (
            "t.sb-text",
            "@test loops\nexpect a script like\nrepeat (77)\nend\nend\n",
        ),
        ("a.sb-text", ONCE),
    ]);
    desk.run("test t.sb-text --project a.sb-text --html m.html");
    let page = desk.read("m.html");
    assert!(page.contains(">77</text>"), "{page}");
    assert!(page.contains("<li><code>repeat (77)</code> is "), "{page}");
}

#[test]
fn a_note_shows_text_that_only_reads_like_a_truth() {
    let tests = "@test t\nexpect <(join [tr] [ue]) = [no]>\n";
    let desk = Desk::with(&[("t.sb-text", tests), ("a.sb-text", ONCE)]);
    desk.run("test t.sb-text --project a.sb-text --csv m.csv");
    assert!(desk.read("m.csv").contains("(join [tr] [ue]) is "));
}

#[test]
fn a_groups_title_has_the_whole_of_a_missing_name() {
    let tests = "@test t sprite=\"a; b\"\nexpect <(1) = (1)>\n";
    let pupil = "@sprite Cat\n@sprite Dog\n";
    let desk = Desk::with(&[("t.sb-text", tests), ("a.sb-text", pupil)]);
    desk.run("test t.sb-text --project a.sb-text --html m.html");
    let page = desk.read("m.html");
    let title = "Not marked: the project has no sprite <code><bdi>a; b</bdi></code>.";
    assert!(page.contains(title), "{page}");
}

#[test]
fn a_pupil_is_shown_a_small_repair_and_only_the_start_of_a_large_one() {
    let desk = class();
    let walk = "repeat (20)\nturn right (0) degrees\nmove (17) steps\nend";
    desk.write(
        "model.sb-text",
        MODEL.replace("forever\nmove (10) steps\nend", walk),
    );
    desk.write("class/Dana.sb-text", ONCE.replace("move (10) steps\n", ""));
    marked(&desk, "--html m.html --feedback out");
    let [teachers, annikas, danas] =
        ["m.html", "out/Annika.html", "out/Dana.html"].map(|it| in_plain(&desk.read(it)));
    assert!(teachers.contains("move (17) steps"));
    assert!(annikas.contains("One way to mend it") && annikas.contains("Blocks run once"));
    assert!(danas.contains("begin with <code><bdi>repeat …"), "{danas}");
    assert!(!danas.contains("(17)") && !danas.contains(">17<"));
}

#[test]
fn a_run_that_reaches_a_limit_is_not_done_again_for_a_picture() {
    let endless = "@sprite Cat\nwhen green flag clicked\ngo\n\n\
        define go // run without screen refresh\nforever\nchange [n v] by (1)\nend\n";
    let desk = Desk::with(&[
        (
            "t.sb-text",
            "@test ends work=0.00001\nexpect <(n) < (0)> within (9) frames\n",
        ),
        ("class/Eli.sb-text", endless),
    ]);
    assert_eq!(
        desk.run("test t.sb-text --project class --html m.html")
            .status,
        1
    );
    let page = desk.read("m.html");
    assert!(page.contains("may never end") && page.contains("The scripts"));
    assert!(!page.contains("The stage when the test failed"));
}

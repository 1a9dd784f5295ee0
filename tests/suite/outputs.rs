//! No output replaces anything but an earlier output of its kind.

use std::fs;

use crate::support::Desk;

const PROJECT: &str = "when green flag clicked\nmove (1) steps\n@variant far\n- move (1) steps\n+ move (9) steps\n\
                       @test moves\nexpect <(x position) = (1)>\n";

/// Each output option, with a name that fits it.
const OUTPUTS: [(&str, &str); 9] = [
    ("run a.sb-text --headless --frames 2 --trace", "out.jsonl"),
    (
        "run a.sb-text --headless --frames 2 --screenshot",
        "out.png",
    ),
    ("run a.sb-text --headless --frames 2 --record", "out.gif"),
    ("compare a.sb-text --frames 2 --html", "out.html"),
    ("compare a.sb-text --frames 2 --screenshot", "out.png"),
    ("compare a.sb-text --frames 2 --record", "out.gif"),
    ("test a.sb-text --html", "out.html"),
    ("test a.sb-text --csv", "out.csv"),
    ("test a.sb-text --junit", "out.xml"),
];

#[test]
fn no_output_replaces_a_project_or_a_page() {
    let desk = Desk::with(&[
        ("a.sb-text", PROJECT),
        ("b.sb-text", PROJECT),
        ("lesson.md", "# Lesson"),
        ("lesson.html", "<!doctype html>\n<h1>Lesson</h1>"),
        ("lesson.txt", "when green flag clicked"),
        ("unnamed", PROJECT),
    ]);
    desk.run("convert a.sb-text b.sb3").succeeded();
    for name in [
        "b.sb-text",
        "b.sb3",
        "lesson.md",
        "lesson.html",
        "lesson.txt",
        "unnamed",
    ] {
        let before = fs::read(desk.path(name)).unwrap();
        for command in OUTPUTS
            .map(|(command, _)| command)
            .into_iter()
            .chain(["run a.sb-text --record-input"])
        {
            desk.run(&format!("{command} {name}"))
                .refused_with(&format!("cannot write {name}"));
        }
        assert_eq!(fs::read(desk.path(name)).unwrap(), before);
    }
    desk.run("compare --html b.sb3 b.sb-text")
        .refused_with("the name of a report ends in .html");
}

#[test]
fn an_output_replaces_an_earlier_one_and_its_ending_fits_it() {
    for (command, name) in OUTPUTS {
        let desk = Desk::with(&[("a.sb-text", PROJECT)]);
        for name in [name, name, "bare", "bare"] {
            desk.run(&format!("{command} {name}")).succeeded();
        }
        desk.run(&format!("{command} new.pdf"))
            .refused_with(&format!("ends in {}", &name[3..]));
    }
}

#[test]
fn no_output_replaces_a_file_of_its_kind_that_greenflag_did_not_write() {
    let desk = Desk::with(&[
        ("a.sb-text", PROJECT),
        (
            "out.csv",
            "\"project\",\"moves\",\"passed\",\"notes\",\"grade\"\n",
        ),
        (
            "out.xml",
            "<?xml version=\"1.0\"?>\n<testsuites name=\"pytest\"/>",
        ),
        ("out.jsonl", "{\"pupil\":\"Ann\"}\n"),
        ("out.html", "<!doctype html>"),
        ("out.input", "what to type in"),
    ]);
    for name in ["out.png", "out.gif"] {
        image::RgbaImage::new(4, 4).save(desk.path(name)).unwrap();
    }
    for (command, name) in OUTPUTS
        .into_iter()
        .chain([("run a.sb-text --record-input", "out.input")])
    {
        let before = fs::read(desk.path(name)).unwrap();
        desk.run(&format!("{command} {name}"))
            .refused_with("knows as its own");
        assert_eq!(fs::read(desk.path(name)).unwrap(), before);
    }
}

#[test]
fn an_exported_costume_is_no_screenshot() {
    let desk = Desk::with(&[("a.sb-text", PROJECT)]);
    desk.run("convert a.sb-text b.sb3").succeeded();
    desk.run("convert b.sb3 b.sb-text").succeeded();
    let art = fs::read_dir(desk.path("b-files"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .file_name();
    let command = format!(
        "run a.sb-text --headless --frames 1 --screenshot b-files/{}",
        art.display()
    );
    desk.run(&command).refused_with("is not a screenshot");
}

#[test]
fn no_output_replaces_a_file_that_another_variant_reads() {
    let desk = Desk::with(&[("a.sb-text", PROJECT)]);
    desk.run("run a.sb-text --headless --frames 1 --screenshot art.png")
        .succeeded();
    desk.write(
        "b.sb-text",
        "move (1) steps\n@variant dressed\n@costume c file=art.png\n",
    );
    desk.run("run b.sb-text --headless --frames 1 --screenshot ./art.png")
        .refused_with("uses that file");

    desk.run("test a.sb-text --csv marks.csv").succeeded();
    desk.write("class/words.csv", desk.read("marks.csv"));
    desk.write(
        "class/mistaken.sb-text",
        "@list words file=words.csv\nno such block",
    );
    desk.run("test a.sb-text --project class --csv class/words.csv")
        .refused_with("uses that file");
    assert_eq!(desk.read("class/words.csv"), desk.read("marks.csv"));
}

#[cfg(unix)]
#[test]
fn a_link_is_judged_by_what_it_leads_to() {
    let desk = Desk::with(&[("a.sb-text", PROJECT), ("b.sb-text", PROJECT)]);
    std::os::unix::fs::symlink("b.sb-text", desk.path("out.csv")).unwrap();
    desk.run("test a.sb-text --csv out.csv")
        .refused_with("is not a spreadsheet");
    assert_eq!(desk.read("b.sb-text"), PROJECT);
}

#[test]
fn a_headless_run_records_no_input() {
    let desk = Desk::with(&[("a.sb-text", PROJECT), ("play.input", "5 key-down space\n")]);
    desk.run("run a.sb-text --headless --record-input play.input")
        .refused_with("cannot be used with");
    assert_eq!(desk.read("play.input"), "5 key-down space\n");
}

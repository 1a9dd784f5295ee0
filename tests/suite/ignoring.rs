//! Turning a warning off by its code.

use crate::support::Desk;
use crate::warnings::findings;

const SCRIPT: &str = "when green flag clicked\nbroadcast (go v)\ngo to (Nobody v)\n";
const UNHEARD: &str = "nothing receives";

#[track_caller]
fn only_the_message_is_off(desk: &Desk, arguments: &str) {
    assert_eq!(findings(desk, arguments, "unheard-message").len(), 0);
    assert_eq!(findings(desk, arguments, "missing-name").len(), 1);
}

#[test]
fn a_declaration_holds_for_every_command_and_variant() {
    let rest =
        "@variant other\n- broadcast (go v)\n+ broadcast (on v)\n@test t\nexpect <(1) = (1)>\n";
    let desk = Desk::with(&[
        ("on.sb-text", &format!("{SCRIPT}{rest}")),
        (
            "off.sb-text",
            &format!("{SCRIPT}{rest}@ignore omission, unheard-message // later\n"),
        ),
    ]);
    only_the_message_is_off(&desk, "off.sb-text");
    for command in [
        "run --headless",
        "debug --terminal",
        "compare --headless",
        "test",
    ] {
        let told = |file| desk.run(&format!("{command} {file}")).succeeded().err;
        assert!(told("on.sb-text").contains(UNHEARD), "{command}");
        let off = told("off.sb-text");
        assert!(
            !off.contains(UNHEARD) && off.contains("no sprite"),
            "{command}: {off}"
        );
    }
}

#[test]
fn a_warning_from_reading_is_turned_off_too() {
    let desk = Desk::with(&[("a.sb-text", "when green flag clicked\n...\nshow\n")]);
    let told = || desk.run("run a.sb-text --headless").succeeded().err;
    assert!(told().contains("leaves blocks out"));
    desk.write(
        "a.sb-text",
        "@ignore omission\nwhen green flag clicked\n...\nshow\n",
    );
    assert!(!told().contains("leaves blocks out"));
}

#[test]
fn convert_and_fmt_keep_it() {
    let desk = Desk::with(&[(
        "a.sb-text",
        &format!("@ignore unheard-message\n{SCRIPT}move 5 steps\n"),
    )]);
    for (command, file) in [
        ("fmt a.sb-text", "a.sb-text"),
        ("convert a.sb-text b.sb3", "b.sb3"),
        ("convert b.sb3 c.sb-text", "c.sb-text"),
    ] {
        desk.run(command).succeeded();
        only_the_message_is_off(&desk, file);
    }
    assert_eq!(desk.read("c.sb-text").matches("unheard-message").count(), 1);
}

#[test]
fn the_option_turns_off_the_code_that_check_shows() {
    let desk = Desk::with(&[("a.sb-text", SCRIPT)]);
    desk.run("convert a.sb-text a.sb3").succeeded();
    assert!(desk.run("check a.sb3").out.contains("[unheard-message]"));
    only_the_message_is_off(&desk, "a.sb3 --ignore omission,unheard-message");
    desk.run("check a.sb3 --ignore unheard-mesage")
        .refused_with("did you mean `unheard-message`?");
}

#[test]
fn a_comment_holds_for_its_page_and_its_lesson() {
    let page = format!("# Go\n\n```scratchblocks\n{SCRIPT}...\n```\n");
    let desk = Desk::with(&[("course/1.md", &page), ("course/2.md", "# The end\n")]);
    assert_eq!(
        findings(&desk, "course --lesson", "unheard-message").len(),
        1
    );
    desk.write(
        "course/2.md",
        "# The end\n\n<!-- greenflag: ignore unheard-message -->\n",
    );
    assert_eq!(
        findings(&desk, "course --lesson", "unheard-message").len(),
        0
    );
    desk.run("new made --from course").succeeded();
    assert!(
        desk.read("made.sb-text")
            .contains("\n@ignore unheard-message\n")
    );

    let loose = "```scratchblocks\nmove 5 steps\n```\n";
    desk.write("page.md", loose);
    assert_eq!(findings(&desk, "page.md", "reading").len(), 1);
    desk.write(
        "page.md",
        format!("{loose}\n<!-- greenflag: ignore reading -->\n"),
    );
    assert_eq!(findings(&desk, "page.md", "reading").len(), 0);
}

#[test]
fn a_code_that_is_unknown_or_an_error_is_refused() {
    for (line, why) in [
        ("@ignore never-run", "did you mean `never-runs`?"),
        ("@ignore unknown-block", "cannot be turned off"),
        ("@ignore ambiguous", "cannot be turned off"),
        ("@ignore", "names no code"),
    ] {
        let desk = Desk::with(&[("a.sb-text", &format!("{line}\n{SCRIPT}"))]);
        desk.run("run a.sb-text --headless").refused_with(why);
    }
    let page = "<!-- greenflag: ignore never-run -->\n\n```scratchblocks\nshow\n```\n";
    let found = findings(&Desk::with(&[("a.md", page)]), "a.md", "instruction");
    assert_eq!(found[0]["hint"], "did you mean `never-runs`?");
}

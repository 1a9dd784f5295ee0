//! `run` and `parse`, as a user calls them.

use crate::support::Desk;

const GREETER: &str =
    "when flag clicked\nsay [héllo] for 0.1 secs\nask [Name?] and wait\nthink (answer)\n";

#[test]
fn a_headless_run_prints_speech_and_ends_when_nothing_is_left() {
    let done = Desk::with(&[("a.sb-text", GREETER), ("in", "9 answer Ada")])
        .run("run a.sb-text --headless --input in")
        .succeeded();
    assert_eq!(done.out, "Sprite1: héllo\nSprite1: Name?\nSprite1: Ada\n");
    assert!(
        done.err
            .starts_with("Ran 9 frames (0.3 s): nothing is left to happen.\n"),
        "{}",
        done.err
    );
}

#[test]
fn an_endless_project_stops_after_a_minute() {
    let done = Desk::with(&[("a.sb-text", "forever\nturn right 1 degrees")])
        .run("run a.sb-text --headless")
        .succeeded();
    assert!(
        done.err
            .starts_with("Ran 1800 frames (60 s): stopped after a minute"),
        "{}",
        done.err
    );
}

#[test]
fn a_run_waits_for_a_timer_hat() {
    assert_eq!(
        Desk::with(&[("a.sb-text", "when [timer v] > (2)\nsay [late]")])
            .run("run a.sb-text --headless")
            .succeeded()
            .out,
        "Sprite1: late\n"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_runs_headless() {
    let done = Desk::with(&[("a.sb-text", "say [hi]")])
        .run("run a.sb-text")
        .succeeded();
    assert!(
        done.out == "Sprite1: hi\n" && done.err.contains("so this runs headless"),
        "{done:?}"
    );
}

#[test]
fn a_trace_on_standard_output_is_alone_there() {
    let desk = Desk::with(&[("a.sb-text", GREETER)]);
    assert_eq!(
        desk.run("run a.sb-text --headless --frames 3 --trace -")
            .succeeded()
            .out
            .lines()
            .filter(|line| line.starts_with('{'))
            .count(),
        3
    );
    let last = desk
        .run("run a.sb-text --headless --frames 3 --trace - --trace-last")
        .succeeded()
        .out;
    assert!(
        last.starts_with("{\"frame\":3,") && last.lines().count() == 1,
        "{last}"
    );
}

#[test]
fn the_seed_decides_chance() {
    let desk = Desk::with(&[("a.sb-text", "say (pick random 1 to 1000000)")]);
    let said = |seed| {
        desk.run(&format!("run a.sb-text --headless --seed {seed}"))
            .succeeded()
            .out
    };
    assert!(said(7) == said(7) && said(7) != said(8));
}

#[test]
fn a_mistake_shows_its_file_line_and_caret() {
    let done =
        Desk::with(&[("ball.txt", "show\n  move (10) step\n")]).run("run ball.txt --headless");
    done.refused_with("--> ball.txt:2:3");
    done.refused_with("2 |   move (10) step\n  |   ^^^^^^^^^^^^^^\n");
}

#[test]
fn files_as_people_save_them_run_the_same() {
    let clean = "@sprite Zoé x=-5\nwhen flag clicked\nrepeat 2\n  change x by -1\nsay (join [é] (x position))\n";
    let utf16: Vec<u8> = "\u{feff}"
        .chars()
        .chain(clean.chars())
        .collect::<String>()
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let edits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\n\n"),
        ("  ", "\t"),
        (" ", "\u{a0}"),
        ("-", "−"),
        ("é", "e\u{301}"),
        ("@sprite Zoé", "\u{feff}@sprite “Zoé”"),
        ("\n", "\n    "),
    ];
    let desk = Desk::with(&[]);
    for bytes in edits
        .map(|(from, to)| clean.replace(from, to).into_bytes())
        .into_iter()
        .chain([utf16])
    {
        desk.write("a.sb-text", &bytes);
        assert_eq!(
            desk.run("run a.sb-text --headless").succeeded().out,
            "Zoé: é-7\n",
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
    desk.write("a.sb-text", b"show\nsay [Zo\xe9]");
    desk.run("run a.sb-text --headless")
        .refused_with("line 2 is not valid text; save the file as UTF-8");
}

#[test]
fn speech_cannot_steer_the_terminal() {
    assert_eq!(
        Desk::with(&[("a.sb-text", "say [\u{1b}[2J\\u{a}x]")])
            .run("run a.sb-text --headless")
            .succeeded()
            .out,
        "Sprite1: \\u{1b}[2J\\nx\n"
    );
}

#[test]
fn a_project_reads_only_below_its_folder_unless_allowed() {
    let desk = Desk::with(&[
        ("secret.txt", "s3"),
        ("game/a.sb-text", "@list l file=../secret.txt\nsay (l)"),
    ]);
    desk.run("run game/a.sb-text --headless")
        .refused_with("outside the project's folder");
    assert_eq!(
        desk.run("run game/a.sb-text --headless --allow .")
            .succeeded()
            .out,
        "Sprite1: s3\n"
    );
}

#[test]
fn a_picture_that_cannot_be_read_is_a_mistake() {
    Desk::with(&[("a.png", "no"), ("a.sb-text", "@costume a file=a.png")])
        .run("run a.sb-text --headless")
        .refused_with("`a` cannot be shown");
}

#[test]
fn a_run_does_not_write_over_what_it_reads() {
    let desk = Desk::with(&[("a.sb-text", "show")]);
    desk.run("run a.sb-text --headless --trace ./a.sb-text")
        .refused_with("uses that file for something else");
    desk.run("run a.sb-text --headless --screenshot nowhere/a.png")
        .refused_with("its folder does not exist");
    assert_eq!(desk.read("a.sb-text"), "show");
}

#[test]
fn a_runaway_project_is_stopped_at_the_block_at_fault() {
    let desk = Desk::with(&[(
        "text.sb-text",
        "set [t] to [ab]\nforever\nset [t] to (join (t) (t))",
    )]);
    desk.run("run text.sb-text --headless")
        .refused_with("text.sb-text:3:");
}

#[test]
fn a_screenshot_is_not_misnamed() {
    Desk::with(&[("a.sb-text", "show")])
        .run("run a.sb-text --screenshot a.jpg")
        .refused_with("ends in .png");
}

#[test]
fn parse_lists_opcodes_in_reading_order() {
    let done = Desk::with(&[(
        "a",
        "if <(x) > (1)> then\n- fly (size)\n...\nelse\nhide\nend\nend",
    )])
    .run("parse a")
    .succeeded();
    assert_eq!(
        done.out,
        "{\"file\":\"a\",\"opcodes\":[\"control_if_else\",\"operator_gt\",\"data_variable\",null,\"looks_size\",\"looks_hide\"]}\n"
    );
}

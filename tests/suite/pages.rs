//! Lessons as they are published: loose wording, whole pages, `check`, `fmt` and `new`.

use greenflag::internals::model::blocks::Language;
use greenflag::internals::model::diagnostic::{Diagnostic, Source};
use greenflag::internals::text;
use greenflag::internals::text::{Document, NoFiles, PageKind};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value as Json;

use crate::generated::{config, program};
use crate::support::{Desk, examples, project, standard};

#[test]
fn wording_that_is_a_little_off_is_read() {
    for (written, meant) in [
        (
            "lorsque le drapeau vert est cliqué",
            "when green flag clicked",
        ),
        ("gehe (2) er Schritte", "move (2) steps"),
        (
            "повторити (4) рази\nштамп\nкінець\nсховати",
            "repeat (4) | stamp | end | hide",
        ),
        ("перемістити x: (1) y: (2)", "go to x: (1) y: (2)"),
        ("广播消息 [go v]", "broadcast (go v)"),
        ("(3) 歩うごかす", "move (3) steps"),
        (
            "ask [?] and wait\nsay (Antwort)",
            "ask [?] and wait | say (answer)",
        ),
        ("تحرك (١٠) خطوة", "move (10) steps"),
        (
            "if <(1) = (1)> then\n  hide\nelse if <(1) = (2)> then\n  show\nend\nstamp",
            "end | end | stamp",
        ),
        (
            "repeat 2\n    hide\n+   if <mouse down?> then\n+       show\n+       stamp",
            "show | stamp | end | end",
        ),
    ] {
        assert!(
            standard(written).ends_with(meant),
            "{written}: {}",
            standard(written)
        );
    }
}

#[test]
fn what_is_near_to_the_wrong_block_stays_an_error() {
    for written in [
        "замінити [a v] на (1)",
        "when flag clicke",
        "repeat (3) time",
        "move (10) stepps",
        "say <(1) != (2)>",
        "say ((7) % (2))",
        "if !<mouse down?> then",
    ] {
        assert!(
            text::read(written, &NoFiles)
                .1
                .iter()
                .any(Diagnostic::is_error),
            "{written}: {}",
            standard(written)
        );
    }
}

fn pieces(page: &str, kind: PageKind) -> Vec<String> {
    let page = kind.decode(page.to_owned());
    text::pieces(&page, kind)
        .iter()
        .map(|piece| standard(&piece.text(&page)).replace("when green flag clicked | ", ""))
        .collect()
}

#[test]
fn scripts_are_found_in_every_kind_of_page() {
    let markdown = "# Hi\n\n1. Do:\n\n   ```blocks3\n   hide\n   show\n   ```\n\n```python\nprint()\n```\n<div>\n```blocks\nstamp\n```\n</div>\n";
    assert_eq!(
        pieces(markdown, PageKind::Markdown),
        ["hide | show", "stamp"]
    );
    let html = "<code class=\"blocksound\">no</code><pre class='x blocks'>say &lt;(1) &lt; (2)&gt;</pre>\n<pre><code class=\"blocks\">say [a &amp; b]\n</code></pre>";
    assert_eq!(
        pieces(html, PageKind::Html),
        ["say <(1) < (2)>", "say [a & b]"]
    );
    assert_eq!(
        pieces(
            "So: [scratchblocks]hide[/scratchblocks] or <scratchblocks>\nshow\n</scratchblocks>",
            PageKind::Plain
        ),
        ["hide", "show"]
    );
    let plain = "Show\n\nMake it move:\n\nwhen flag clicked\nmove 10 steps\n\nNow hide it with this block.\nwait 1 seconds hide\nThat is all.\n";
    assert_eq!(
        pieces(plain, PageKind::Plain),
        ["move (10) steps", "wait (1) seconds | hide"]
    );
}

/// The severity, code and line of each finding.
fn findings(name: &str, text: &str) -> Vec<String> {
    let done = Desk::with(&[(name, text)]).run(&format!("check {name} --json"));
    let findings: Vec<Json> = done
        .out
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        done.status,
        i32::from(
            findings
                .iter()
                .any(|finding| finding["severity"] == "error")
        )
    );
    findings
        .iter()
        .map(|it| {
            format!(
                "{} {} {}:{}",
                it["severity"], it["code"], it["line"], it["column"]
            )
            .replace('"', "")
        })
        .collect()
}

#[test]
fn check_warns_of_what_makes_a_script_do_nothing() {
    let scene = "@backdrop b\n@rect width=9 height=9 fill=black\n@sprite S\n@costume c\n@rect width=9 height=9 fill=red\nwhen green flag clicked\n";
    for (script, finding) in [
        ("go to (Nobody v)", "missing-name 7:1"),
        ("broadcast (go v)", "unheard-message 7:1"),
        ("when I receive [go v]\nshow", "unsent-message 7:1"),
        ("say (score)", "unset-variable 7:5"),
        (
            "set [Score v] to (1)\nset [score v] to (2)\nsay (score)",
            "two-spellings 7:1",
        ),
        ("say <touching color [#202020]?>", "absent-color 7:5"),
        (
            "say <color [#000000] is touching [#ff0000]?>",
            "swapped-colors 7:5",
        ),
        ("forever\nshow\nend\nshow", "never-runs 10:1"),
        ("define unused\nshow", "never-runs 7:1"),
        ("when I start as a clone\nshow", "never-runs 7:1"),
    ] {
        assert_eq!(
            findings("a.sb-text", &format!("{scene}{script}")),
            [format!("warning {finding}")],
            "{script}"
        );
    }
    assert_eq!(
        findings(
            "a.sb-text",
            &format!("{scene}say <color [#ff0000] is touching [#000000]?>")
        ),
        [""; 0]
    );
}

#[test]
fn check_lists_readings_and_gives_a_pages_own_places() {
    let page = "Text.\n\n- Step:\n\n  ```blocks\n  go to (Cat v)\n  move 5 steps\n  mvoe (speed) steps\n  ```\n";
    assert_eq!(
        findings("a.md", page),
        ["note reading 7:8", "error unknown-block 8:3"]
    );
    assert!(
        Desk::with(&[("a.md", page)])
            .run("check a.md")
            .out
            .starts_with("a.md: 1 piece\n   1. line 6, 3 lines: go to (Cat v)\n")
    );
}

#[test]
fn the_examples_have_nothing_to_warn_of() {
    for path in examples() {
        let found = findings("a.sb-text", &std::fs::read_to_string(&path).unwrap());
        assert!(
            found.iter().all(|finding| finding.starts_with("note")),
            "{}: {found:?}",
            path.display()
        );
    }
}

const PAGE: &str = "```blocks\nwhen flag clicked\nforever\nchange y by -2\nend\n```\nA hint:\n```blocks\nswitch costume to (flat v)\n```\n\
                    ```blocks\nwhen flag clicked\nforever\nchange y by -2\nif <<touching color [#804000]?> or <touching [Wall v]?>> then\nsay [Ouch]\nend\nend\n```\n";

#[test]
fn a_project_takes_its_scripts_from_a_page() {
    let desk = Desk::with(&[
        ("lesson.md", PAGE),
        ("bad.md", "\n```blocks\nmvoe 1 steps\n```"),
    ]);
    let run = |attributes: &str| {
        desk.write(
            "a.sb-text",
            format!("@sprite Wall\n@sprite Ball\n@script fall {attributes}"),
        );
        desk.run("run a.sb-text --headless --frames 1")
    };
    assert_eq!(run("file=lesson.md number=1").succeeded().out, "");
    assert_eq!(
        run("file=lesson.md containing=\"say [Ouch]\"")
            .succeeded()
            .out,
        "Ball: Ouch\n"
    );
    run("file=lesson.md containing=\"change y by (-2)\"")
        .refused_with("several pieces have that block: 1, 3");
    run("file=lesson.md number=4").refused_with("the page has 3 pieces");
    run("file=bad.md").refused_with("bad.md:3:1");
}

#[test]
fn a_new_project_runs_at_once() {
    let desk = Desk::with(&[("lesson.md", PAGE)]);
    desk.run("new plain").succeeded();
    assert_eq!(desk.run("test plain.sb-text").succeeded().err, "");
    desk.run("new plain").refused_with("it exists");
    desk.run("new ball --from lesson.md").succeeded();
    let played = desk.run("run ball.sb-text --frames 90").succeeded();
    assert!(played.out.starts_with("Sprite1: Ouch"), "{played:?}");
    let first_step = desk
        .command("run ball.sb-text --frames 90")
        .args(["--variant", "piece 1"])
        .output();
    assert_eq!(first_step.unwrap().stdout, b"");
}

#[test]
fn a_new_project_follows_a_pages_pictures_hints_and_sentences() {
    let fence = |picture: &str, script: &str| {
        format!("{picture}\n\n```blocks3\n{script}\n```\n\nText.\n\n")
    };
    let page = [
        fence(
            "![Kugel](images/ball_sprite.png)",
            "when flag clicked\nrepeat (2)\nturn cw (1) degrees\nend\nbroadcast (hit v)",
        ),
        fence(
            "![result](images/screenshot.png)",
            "repeat (2)\nturn cw (1) degrees\nend\n\ngo to (Big Cat v)",
        ),
        fence(
            "![Katze](images/big-cat-sprite.png)",
            "when I receive [hit v]\nsay (Ouch!)\nthink (hm)",
        ),
    ];
    let desk = Desk::with(&[("lesson.md", &page.concat())]);
    desk.run("new a --from lesson.md").succeeded();
    assert_eq!(
        desk.run("run a.sb-text --headless").succeeded().out,
        "Big Cat: Ouch!\nBig Cat: hm\n"
    );
    let text = desk.read("a.sb-text");
    assert!(text.contains("@sprite ball\n@script flag\n"), "{text}");
}

#[test]
fn fmt_keeps_comments_declarations_marks_and_what_the_project_does() {
    let loose = "// Top\n@sprite  Ball x=1 // here\nwhen flag clicked\n// above\nrepeat 2 // beside\n    set [v] to (v) * 2 + 1\n\n// apart\n\n\
                 @variant b\n- set [v] to (v) * 2 + 1\n+ move 2 steps // new\n@test t\nexpect (v) = 3 within 5 frames\n";

    let desk = Desk::with(&[("a.sb-text", loose)]);
    assert_eq!(
        (
            desk.run("fmt a.sb-text --check").status,
            desk.read("a.sb-text").as_str()
        ),
        (1, loose)
    );
    desk.run("fmt a.sb-text").succeeded();
    let text = desk.read("a.sb-text");
    let parts = [
        "// Top\n@sprite  Ball x=1 // here\nwhen green flag clicked\n",
        "// above",
        "// beside",
        "  set [v v] to (((v) * (2)) + (1))\nend\n",
        "// apart",
        "+ move (2) steps // new\n",
        "expect <(v) = (3)> within (5) frames\n",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    desk.run("fmt a.sb-text --check").succeeded();
    desk.run("fmt a.sb-text --lang de").succeeded();
    assert!(desk.read("a.sb-text").contains("wiederhole (2) mal"));
    desk.write("a.md", "- Do:\n\n  ```blocks\n  repeat 2\n  hide\n  ```\n");
    desk.run("fmt a.md").succeeded();
    assert_eq!(
        desk.read("a.md"),
        "- Do:\n\n  ```blocks\n  repeat (2)\n    hide\n  end\n  ```\n"
    );
}

fn formatted(text: &str, language: Option<Language>) -> String {
    Document::new(&mut Source::new("", text), &NoFiles)
        .formatted(text.len(), language, text::Care::Usual)
        .text
}

proptest! {
    #![proptest_config(config(160))]

    #[test]
    fn printing_then_reading_gives_the_same_program_and_fmt_twice_is_once(text in program(), language in select(Language::all().collect::<Vec<_>>())) {
        let scripts = |text: &str| project(text).targets.into_iter().map(|target| target.scripts).collect::<Vec<_>>();
        prop_assert_eq!(scripts(&text::print(&project(&text), language, "").text), scripts(&text));
        let once = formatted(&text, Some(language));
        prop_assert_eq!(scripts(&once), scripts(&text));
        prop_assert_eq!(formatted(&once, Some(language)), once);
    }
}

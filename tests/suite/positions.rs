//! Where inputs are written, and where findings and their edits lie in a file as it was saved.

use greenflag::internals::model::diagnostic::{Decoding, Span};
use proptest::prelude::*;
use unicode_normalization::UnicodeNormalization;

use crate::support::{Desk, project};
use crate::warnings::{edited, findings};

/// What stands at the span of each input of a line's outermost block, or of the reporter in it.
fn inputs_of(line: &str) -> Vec<String> {
    let text = format!("@variable n\ndefine hop (far) <high>\nshow\n\nwhen flag clicked\n{line}\n");
    let project = project(&text);
    let mut block = &project.targets[1].scripts[1].blocks[1];
    if let [only] = &block.inputs[..] {
        block = only.block().unwrap_or(block);
    }
    let written = |slot| {
        block
            .input_span(slot)
            .map_or("", |span| &text[span.range()])
    };
    (0..block.inputs.len())
        .map(|slot| written(slot).to_owned())
        .collect()
}

#[test]
fn each_written_input_has_its_span() {
    let cases: [(&str, &[&str]); 12] = [
        ("set [n v] to [hello]", &["[n v]", "[hello]"]),
        ("go to x: (1) y: (n)", &["(1)", "(n)"]),
        ("set pen color to [#ff0000]", &["[#ff0000]"]),
        ("hop (1) <mouse down?>", &["(1)", "<mouse down?>"]),
        ("say (n)", &["(n)"]),
        ("say ((1) + (2) * (3))", &["(1)", "(2) * (3)"]),
        ("say (- (n))", &["", "(n)"]),
        ("setze [n v] auf (4)", &["[n v]", "(4)"]),
        ("set n to -5", &["n", "-5"]),
        ("say \"Hi there\" for 2 seconds", &["\"Hi there\"", "2"]),
        ("set n to ready.", &["n", "ready"]),
        ("point towards mouse-pointer", &["mouse-pointer"]),
    ];
    for (line, inputs) in cases {
        assert_eq!(inputs_of(line), inputs, "{line}");
    }
}

#[test]
fn two_slots_with_one_text_each_get_their_edit() {
    let text = "@variable lives = 3\nwhen flag clicked\nsay <[lives] = [lives]>\n";
    let desk = Desk::with(&[("a.sb-text", text)]);
    let found = findings(&desk, "a.sb-text", "name-as-text");
    assert!(edited(text, &found[0]["fix"]).contains("<(lives) = [lives]>"));
}

#[test]
fn an_edit_fits_the_file_however_it_is_saved() {
    let text = "@variable lives = 3\nwhen flag clicked\nsay (join [e\u{301}😀] <[lives] = (3)>)\n";
    let with_crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{with_crlf}");
    let utf_16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let with_cr = text.replace('\n', "\r");
    for bytes in [
        text.as_bytes(),
        marked.as_bytes(),
        with_cr.as_bytes(),
        &utf_16,
    ] {
        let desk = Desk::with(&[]);
        desk.write("a.sb-text", bytes);
        let found = findings(&desk, "a.sb-text", "name-as-text");
        assert_eq!([&found[0]["line"], &found[0]["column"]], [3, 17]);
        assert_eq!(
            edited(text, &found[0]["fix"]),
            text.replace("[lives]", "(lives)")
        );
    }
}

/// A page once the edit for its unknown block is made, as `check` gives it for the file `checked`.
fn mended(name: &str, page: &str, checked: &str) -> String {
    let project = format!("@script file={name}\n");
    let desk = Desk::with(&[(name, page), ("a.sb-text", &project)]);
    let out = desk.run(&format!("check {checked} --json")).out;
    let line = out.lines().find(|line| line.contains("unknown-block"));
    let finding: serde_json::Value = serde_json::from_str(line.expect(&out)).unwrap();
    assert!(finding["file"].as_str().unwrap().ends_with(name));
    let mended = edited(page, &finding["fix"]);
    desk.write(name, &mended);
    desk.run(&format!("check {checked}")).succeeded();
    mended
}

#[test]
fn an_edit_in_a_page_keeps_its_markup() {
    for (name, page, wrong, right) in [
        (
            "a.html",
            "<p>e\u{301}</p><pre class=blocks>say [&eacute;]<br> mvoe (10) steps<br>show</pre>",
            "mvoe",
            "move",
        ),
        (
            "a.html",
            "<pre class=blocks>show<!-- a\nb -->\n<b>mvoe</b> (10) steps\n</pre>",
            "mvoe</b> (10) steps",
            "move (10) steps</b>",
        ),
        (
            "a.html",
            "<pre class=blocks>wiat until &lt;mouse down?&gt;</pre>",
            "wiat",
            "wait",
        ),
        (
            "a.mdx",
            r#"<ScratchBlocks code={"show\nthnik [\"hm\"] for (2) seconds"} />"#,
            "thnik",
            "think",
        ),
    ] {
        for checked in [name, "a.sb-text"] {
            assert_eq!(mended(name, page, checked), page.replace(wrong, right));
        }
    }
}

proptest! {
    #[test]
    fn composing_by_clusters_is_composing(old in "[ae \n\u{301}\u{323}\u{212b}\u{1100}\u{1161}\u{11a8}]{0,12}") {
        let composed = Decoding::composed(&old);
        prop_assert_eq!(&composed.text, &old.nfc().collect::<String>());
        for (at, space) in composed.text.match_indices(' ') {
            let span = composed.map.old_span(Span::new(at, at + space.len()));
            prop_assert!(old[span.range()].starts_with(' '));
            prop_assert_eq!(&old[..span.range().start].nfc().collect::<String>(), &composed.text[..at]);
        }
    }
}

#[test]
fn what_a_page_strikes_out_does_not_run() {
    let page = "<pre class=blocks><del>hide</del></pre>
<pre class=blocks>when flag clicked
<del>move (1) steps
move (2) steps</del>
  <s><b>hide</b></s><br>move (<del>3</del><ins>4</ins>) steps
</pre>";
    let desk = Desk::with(&[
        ("a.html", page),
        ("a.sb-text", "@script file=a.html number=2\n"),
    ]);
    desk.run("convert a.sb-text a.sb3").succeeded();
    desk.run("convert a.sb3 b.sb-text").succeeded();
    let text = desk.read("b.sb-text");
    assert!(text.ends_with("clicked\nmove (4) steps\n"), "{text}");
    let mut notes = findings(&desk, "a.html", "reading");
    notes.retain(|note| note["message"].as_str().unwrap().contains("struck out"));
    let lines: Vec<_> = notes.iter().map(|note| &note["line"]).collect();
    assert_eq!(lines, [1, 3, 4, 5]);
}

#[test]
fn a_script_that_is_written_as_a_list_is_warned_of() {
    let list = "<ol><li>forever<ol><li>move (1) steps</li></ol></li></ol>";
    let page = format!(
        "<pre class=blocks>show</pre>
<div class=scratchblocks>{list}</div>
<div class=blocks>{list}</div>
<div class=scratchblocks><ul><li><pre class=blocks>hide</pre></li></ul></div>
<!-- greenflag: skip --><div class=scratchblocks>{list}</div>"
    );
    let found = findings(&Desk::with(&[("a.html", &page)]), "a.html", "markup");
    let lines: Vec<_> = found.iter().map(|warning| &warning["line"]).collect();
    assert_eq!(lines, [2]);
}

#[test]
fn fmt_leaves_an_unmarked_fence_that_may_be_prose() {
    let recipe = "```\nSet flour to 200\nAdd flour to bowl\n```\n";
    let others = "\n```\nwhen flag clicked\nmove 1 steps\n```\n\n```blocks\nmove 2 steps\n```\n";
    let desk = Desk::with(&[("a.md", &format!("{recipe}{others}"))]);
    let told = desk.run("fmt a.md").succeeded().err;
    assert!(told.contains("a.md:2: note: this may be prose"), "{told}");
    let page = desk.read("a.md");
    assert!(page.starts_with(recipe), "{page}");
    assert!(
        page.contains("move (1) steps") && page.contains("move (2) steps"),
        "{page}"
    );
}

//! The markup that lesson sites put around scripts, what is no script, and a page's instructions.

use greenflag::internals::text;
use greenflag::internals::text::PageKind;

use crate::support::Desk;

/// Each piece's first line number and its lines, as they are given to the reader.
fn pieces(page: &str, kind: PageKind) -> Vec<String> {
    let decoded = kind.decode(page.to_owned());
    assert_eq!(
        decoded.matches('\n').count(),
        page.matches('\n').count(),
        "{decoded}"
    );
    let describe = |piece: &text::PagePiece| {
        let number = decoded[..piece.lines[0].start as usize]
            .matches('\n')
            .count()
            + 1;
        let text = piece.text(&decoded);
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        format!("{number}: {}", lines.join(" | "))
    };
    text::pieces(&decoded, kind).iter().map(describe).collect()
}

#[test]
fn a_script_is_found_in_each_markup_of_a_markdown_page() {
    for (opener, closer) in [
        ("```sb3", "```"),
        ("~~~ Scratch-Blocks", "~~~"),
        ("```{.wide .blocks}", "```"),
        ("```", "```"),
        ("```text", "```"),
        ("<details>```blocks", "```"),
        ("<pre class=scratch>", "</pre>"),
        ("<PRE CLASS = 'wide blocks'><code>", "</code></pre>"),
        ("<pre><code class=\"language-scratch\">", "</code></pre>"),
        ("<pre>", "</pre>"),
        ("<div class=\"scratchblocks\">", "</div>"),
        ("<div class=\"scratch\">", "</div>"),
        ("{{< scratch >}}", "{{< /scratch >}}"),
        (
            "{{% scratchblocks lang=\"en\" %}}",
            "{{% / scratchblocks %}}",
        ),
        ("{% scratchblocks %}", "{% endscratchblocks %}"),
        (
            "<ScratchBlocks blockStyle=\"scratch3\">{`",
            "`}</ScratchBlocks>",
        ),
        ("<ScratchBlocks>", "</ScratchBlocks>"),
        ("<ScratchblocksRenderer code={`", "`} />"),
        (":::scratchblock{language=\"en\"}", ":::"),
        ("[scratchblocks]", "[/scratchblocks]"),
    ] {
        let script =
            "when flag clicked\nwait until <mouse down?>\n\nwhen this sprite clicked\nhide";
        let page =
            format!("Try:\n\n{opener}\n{script}\n{closer}\n\nThen:\n\n```blocks\nstamp\n```\n");
        let first = format!("4: {}", script.replace('\n', " | "));
        assert_eq!(
            pieces(&page, PageKind::Markdown),
            [&first, "14: stamp"],
            "{opener}"
        );
    }
}

#[test]
fn a_script_is_found_however_it_is_indented() {
    for page in [
        "Try:\n\n    move (1) steps\n    hide\n",
        "<div>\n    ```\n    move (1) steps\n    hide\n    ```\n</div>\n",
        "\n    {{< scratch >}}\n    move (1) steps\n    hide\n    {{< /scratch >}}\n",
        "> Try:\n> ```\n> move (1) steps\n> hide\n> ```\n",
        "<div class=\"scratch\">\n```blocks\nmove (1) steps\nhide\n```\n</div>\n",
    ] {
        assert_eq!(
            pieces(page, PageKind::Markdown),
            ["3: move (1) steps | hide"],
            "{page}"
        );
    }
}

#[test]
fn unmarked_scripts_may_be_typed_without_brackets_and_prose_is_not_one() {
    let page =
        "```\nset score to 0\nchange score by 1\n```\n\n```\nx = 5\ny = x + 1\nprint(y)\n```\n";
    assert_eq!(
        pieces(page, PageKind::Markdown),
        ["2: set score to 0 | change score by 1"]
    );
    let page = "Go to the editor\nSay hello to everyone\n\nType this:\n\nset score to 0\nchange score by 1\n\nIt counts.\n\ngo to bed\n";
    assert_eq!(
        pieces(page, PageKind::Plain),
        ["6: set score to 0 | change score by 1"]
    );
}

#[test]
fn fences_that_are_indented_unevenly_stay_paired() {
    let page = "+ One:\n\n\t```blocks\nhide\n\t```\n\n+ Two:\n\n\t```blocks\n\tshow\n```\n\n```\n\n+ Three:\n\n```blocks\nstamp\n```\n";
    assert_eq!(
        pieces(page, PageKind::Markdown),
        ["4: hide", "10: show", "18: stamp"]
    );
}

#[test]
fn what_a_reader_sees_as_no_script_is_none() {
    for page in [
        "```\nnpm install scratchblocks\n```",
        "```\nclear\n```",
        "    if (hidden) {\n      show();\n    } else {\n      hide();\n    }",
        "```\n<html>\n<body>\n</body>\n```",
        "```lua\nwait (1) seconds\n```",
        "<!--\n```blocks\nhide\n```\n\n<pre class=\"blocks\">hide</pre>\n-->",
        "{/*\n\n<ScratchBlocks>hide</ScratchBlocks>\n\n*/}",
        "See [scratchblocks](https://example.org) and [scratchblocks].\n\nhide",
        "Write `<pre class=\"blocks\">hide</pre>`, or:\n\n````html\n<pre class=\"blocks\">hide</pre>\n````",
        "{{< scratch 1234 >}}\n\nhide\n\n{{< scratch 5678 >}}",
        "<div class=\"scratch\">Open the editor.</div>",
        "<pre class=\"blocks\"><div class=\"scratchblocks\"><svg><text>hide</text></svg></div></pre>",
    ] {
        assert_eq!(pieces(page, PageKind::Markdown), [""; 0], "{page}");
    }
    let html = "<script>let a = '<pre class=\"blocks\">hide</pre>'</script><a title='<pre class=blocks>show</pre>'></a>\n\
                <pre>&lt;pre class=\"blocks\"&gt;stamp&lt;/pre&gt;</pre>";
    assert_eq!(pieces(html, PageKind::Html), [""; 0]);
    assert_eq!(
        pieces("Jump:\n\nfunction up() {\n  dy = 5;\n}\n", PageKind::Plain),
        [""; 0]
    );
    let post =
        "By [scratchblocks](https://example.org): [scratchblocks](x position)[/scratchblocks]";
    assert_eq!(pieces(post, PageKind::Plain), ["1: (x position)"]);
}

#[test]
fn escapes_and_styling_are_undone_and_conditions_stay() {
    for kind in [PageKind::Html, PageKind::Markdown] {
        for (written, meant) in [
            (
                "if <touching [edge v]?> then<br>hide<BR/>\nend",
                "if <touching [edge v]?> then | hide | end",
            ),
            (
                "say [1 &lt; 2 &amp;&#32;&quot;so&quot;]&#10;hide",
                "say [1 < 2 & \"so\"] | hide",
            ),
            (
                "<span class=\"k\">say</span> <b>&lt;(a) > (b)&gt;</b><!-- why -->",
                "say <(a) > (b)>",
            ),
            (
                "<div>hide</div><div><br></div><div>show</div>",
                "hide |  | show",
            ),
            (
                "wait until <code = 5>\nwait until <a",
                "wait until <code = 5> | wait until <a",
            ),
        ] {
            let page = format!(
                "<p>Ä &amp; ö</p>\n<pre class=\"blocks\">{written}</pre>\n<code class=blocks>stamp</code>"
            );
            let last = format!("{}: stamp", page.lines().count());
            assert_eq!(pieces(&page, kind), [format!("2: {meant}"), last]);
        }
    }
    let component = r#"<ScratchBlocks>{"say [\"a\" \\] b]\nhide"}</ScratchBlocks>"#;
    assert_eq!(
        pieces(component, PageKind::Markdown),
        [r#"1: say ["a" \] b] | hide"#]
    );
}

#[test]
fn a_typo_in_an_unmarked_script_is_never_passed_over() {
    let check = |code: &str| {
        Desk::with(&[(
            "a.md",
            &format!("```blocks\nhide\n```\n\n```\n{code}\n```\n"),
        )])
        .run("check a.md")
    };
    let done = check("when flag clicked\nmvoe (10) steps");
    assert!(
        done.status == 1 && done.out.contains("a.md:7:1"),
        "{}",
        done.out
    );
    for code in [
        "mvoe (10) steps",
        "chnage [score v] by (1)",
        "when flag clicked\njmup\nflal",
    ] {
        let done = check(code);
        assert!(
            done.out.contains("so it is left out") && done.out.contains("a.md:6:1"),
            "{}",
            done.out
        );
    }
}

#[test]
fn a_named_page_without_scripts_is_a_failure() {
    let desk = Desk::with(&[
        ("about.md", "# About\n"),
        ("lesson.md", "```blocks\nhide\n```\n"),
    ]);
    let done = desk.run("check about.md lesson.md");
    assert!(
        done.status == 1 && done.out.contains("about.md: it has no scripts"),
        "{}",
        done.out
    );
    desk.run("check .").succeeded();
    for command in [
        "run about.md --headless",
        "new a --from about.md",
        "fmt about.md",
        "parse about.md",
        "convert about.md a.sb3",
    ] {
        desk.run(command).refused_with("it has no scripts");
    }
}

#[test]
fn a_skipped_piece_is_not_read_and_keeps_its_number() {
    for comment in ["<!-- greenflag: skip -->", "{/* greenflag: skip */}"] {
        let page = format!(
            "{comment}\n```blocks\nyour blocks here\n```\n\n```blocks\nwhen flag clicked\nsay [Hi]\n```\n"
        );
        let desk = Desk::with(&[
            ("a.mdx", &page),
            ("a.sb-text", "@script s file=a.mdx number=2"),
        ]);
        assert!(
            desk.run("check a.mdx")
                .succeeded()
                .out
                .contains("1. line 3, 1 line, skipped: your blocks here")
        );
        let done = desk.run("run a.sb-text --headless").succeeded();
        assert_eq!(done.out, "Sprite1: Hi\n");
        desk.write("a.sb-text", "@script s file=a.mdx number=1");
        desk.run("run a.sb-text --headless")
            .refused_with("the page says to skip that piece");
    }
}

#[test]
fn an_instruction_that_does_nothing_is_pointed_out() {
    let page = "<!-- greenflag: skp -->\n<pre class=blocks>hide</pre>\n<!-- greenflag: skip -->";
    let out = Desk::with(&[("a.html", page)])
        .run("check a.html")
        .succeeded()
        .out;
    assert!(
        out.contains("`skp` is no instruction")
            && out.contains("no script follows this instruction"),
        "{out}"
    );
}

#[test]
fn a_number_that_can_be_counted_in_two_ways_is_pointed_out() {
    let says =
        |mark: &str, word: &str| format!("```{mark}\nwhen flag clicked\nsay [{word}]\n```\n");
    let run = |page: String| {
        let desk = Desk::with(&[
            ("a.md", &page),
            ("a.sb-text", "@script s file=a.md number=1"),
        ]);
        desk.run("run a.sb-text --headless").succeeded().err
    };
    assert!(
        run(says("", "a") + &says("blocks", "b"))
            .contains("at line 2, but may be meant for the one at line 6")
    );
    assert!(
        run(format!(
            "<!--\n{}-->\n{}",
            says("blocks", "a"),
            says("blocks", "b")
        ))
        .contains("the one at line 3")
    );
    assert!(!run(says("blocks", "a") + &says("", "b")).contains("warning"));
    assert!(!run(says("", "a") + &says("sb3", "b")).contains("warning"));
}

#[test]
fn fmt_leaves_the_escapes_in_a_pages_tags() {
    let tag = "<pre class=\"blocks\">say [a &amp; b]<br>hide</pre>\n\n";
    let desk = Desk::with(&[("a.md", &format!("{tag}```blocks\nmove 1 steps\n```\n"))]);
    desk.run("fmt a.md").succeeded();
    assert_eq!(
        desk.read("a.md"),
        format!("{tag}```blocks\nmove (1) steps\n```\n")
    );
}

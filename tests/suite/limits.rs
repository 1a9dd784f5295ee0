//! Each limit, from both sides.

use std::io::{Cursor, Write};

use greenflag::internals::model::limits;

use crate::support::Desk;

/// `text` makes a project of a size. The limit itself is taken, and one more is refused.
#[track_caller]
fn holds(limit: usize, words: &str, text: impl Fn(usize) -> String) {
    let run =
        |size| Desk::with(&[("a.sb-text", &text(size))]).run("run a.sb-text --headless --frames 5");
    run(limit).succeeded();
    run(limit + 1).refused_with(words);
}

#[test]
fn a_line() {
    holds(limits::LINE_BYTES, "line 2 is longer than 32 MB", |bytes| {
        format!("show\n{}\nhide", " ".repeat(bytes))
    });
}

#[test]
fn a_costumes_side() {
    let steps = limits::COSTUME_SIDE as usize / 2;
    holds(steps, "more than 4096 steps", |width| {
        format!("@costume a\n@rect width={width} height=2 fill=red")
    });
}

#[test]
fn calls() {
    let down =
        "define down (n) // run without screen refresh\nif <(n) > (1)> then\ndown ((n) - (1))";
    holds(limits::CALL_DEPTH, "more than 2000000 deep", |depth| {
        format!("down ({depth})\n\n{down}")
    });
}

#[test]
fn a_text() {
    holds(limits::TEXT_UNITS, "past 67108864 letters", |letters| {
        let more = "x".repeat(letters - limits::TEXT_UNITS);
        format!(
            "set [t] to [ab]\nrepeat 25\nset [t] to (join (t) (t))\nend\nset [t] to (join (t) [{more}])"
        )
    });
}

#[test]
fn a_file() {
    let desk = Desk::with(&[]);
    let run = |bytes| {
        std::fs::File::create(desk.path("a.sb3"))
            .unwrap()
            .set_len(bytes)
            .unwrap();
        desk.run("run a.sb3 --headless")
    };
    run(limits::FILE_BYTES).refused_with("not a whole zip archive");
    run(limits::FILE_BYTES + 1).refused_with("larger than 256 MB");
}

#[test]
fn an_archives_files() {
    let desk = Desk::with(&[]);
    let run = |count: usize| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        (1..count).for_each(|number| archive.start_file(number.to_string(), stored).unwrap());
        archive.start_file("project.json", stored).unwrap();
        archive
            .write_all(
                br#"{"targets": [{"isStage": true, "name": "Stage", "costumes": [{"name": "a", "md5ext": "a.svg"}]}]}"#,
            )
            .unwrap();
        desk.write("a.sb3", archive.finish().unwrap().into_inner());
        desk.run("run a.sb3 --headless")
    };
    run(limits::ARCHIVE_ENTRIES).succeeded();
    run(limits::ARCHIVE_ENTRIES + 1).refused_with("more than 100000 files");
}

#[test]
fn a_runs_memory() {
    // Each copy takes 4 MB.
    let copies = |count| {
        format!(
            "set [t] to [ab]\nrepeat 20\nset [t] to (join (t) (t))\nend\nrepeat {count}\nadd (join (t) [!]) to [all]"
        )
    };
    let run = |count| Desk::with(&[("a.sb-text", &copies(count))]).run("run a.sb-text --headless");
    run(120).succeeded();
    run(160).refused_with("more than 512 MB");
}

#[test]
fn a_texts_length() {
    holds(limits::TEXT_BYTES, "more than 64 MB of text", |bytes| {
        let line = format!("//{}\n", "x".repeat((1 << 20) - 3));
        format!("@variant unread\n{}", line.repeat(65))[..bytes].to_owned()
    });
    holds(limits::LINES, "more than 1000000 lines", |lines| {
        "\n".repeat(lines)
    });
}

#[test]
fn a_pages_length() {
    let script = "```blocks\nhide\n```\n";
    let page = |bytes: usize| script.to_owned() + &"x".repeat(bytes - script.len());
    let run = |bytes| Desk::with(&[("a.md", &page(bytes))]).run("check a.md");
    run(limits::PAGE_BYTES).succeeded();
    assert!(
        run(limits::PAGE_BYTES + 1)
            .out
            .contains("more than 16 MB of text")
    );
}

#[test]
fn a_lines_words() {
    holds(limits::LINE_WORDS, "more than 100000 words", |words| {
        format!("define {}", "a ".repeat(words - 1))
    });
}

#[test]
fn a_projects_words_and_cells() {
    holds(limits::WORDS, "more than 4000000 words", |words| {
        let grid = format!("| {}\n{}", ".".repeat(2000), "|\n".repeat(1998));
        format!(
            "@costume a\n@pixels\n{grid}{}",
            "show\n".repeat(words - 2000 * 1999)
        )
    });
}

#[test]
fn a_projects_blocks() {
    holds(limits::BLOCKS, "more than 1000000 blocks", |blocks| {
        let thousand = format!("say ({}1)\n", "not ".repeat(999));
        format!(
            "@script idle=true\n{}{}",
            thousand.repeat(blocks / 1000),
            "show\n".repeat(blocks % 1000)
        )
    });
}

#[test]
fn shapes() {
    holds(limits::SHAPES, "more than 1000000 shapes", |count| {
        let rows = format!("| {}\n", "rb".repeat(500)).repeat(count / 1000);
        format!(
            "@costume a\n@pixels r=red b=blue\n{rows}{}",
            "@circle radius=1\n".repeat(count % 1000)
        )
    });
}

#[test]
fn sprites() {
    holds(limits::SPRITES, "more than 10000 sprites", |count| {
        (0..count).map(|at| format!("@sprite S{at}\n")).collect()
    });
}

#[test]
fn named_files() {
    let desk = Desk::with(&[]);
    std::fs::File::create(desk.path("a.wav"))
        .unwrap()
        .set_len(limits::NAMED_BYTES as u64 / 4)
        .unwrap();
    let run = |count| {
        let sounds: String = (0..count)
            .map(|at| format!("@sound s{at} file=a.wav samples=1 rate=1\n"))
            .collect();
        desk.write("a.sb-text", sounds);
        desk.run("run a.sb-text --headless --frames 1")
    };
    run(4).succeeded();
    run(5).refused_with("more than 512 MB of files");
}

#[test]
fn variants_in_all() {
    // Each variant is as large as 10,000 blocks.
    let run = |count| {
        let variants: String = (0..count).map(|at| format!("@variant v{at}\n")).collect();
        Desk::with(&[(
            "a.sb-text",
            &format!("@list l = {}\n{variants}", "1,".repeat(80_000)),
        )])
        .run("check a.sb-text")
    };
    run(198).succeeded();
    assert!(run(200).out.contains("more than 2000000 blocks in all"));
}

#[test]
fn convert_writes_no_sb3_that_it_could_not_open() {
    let desk = Desk::with(&[("a.sb-text", &"show\n".repeat(limits::ARCHIVE_BLOCKS + 1))]);
    desk.run("convert a.sb-text a.sb3")
        .refused_with("cannot write a.sb3: it has more than 500000 blocks");
    assert!(!desk.path("a.sb3").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_most_sprites_are_converted_in_little_memory() {
    let sprites: String = (0..limits::SPRITES)
        .map(|at| format!("@sprite S{at}\n"))
        .collect();
    let desk = Desk::with(&[("a.sb-text", &sprites)]);
    desk.run_in_memory(600_000, "convert a.sb-text a.sb3")
        .succeeded();
}

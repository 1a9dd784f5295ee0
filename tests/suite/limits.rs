//! Each limit, from both sides.

use std::io::{Cursor, Write};

use greenflag::limits;

use crate::support::Desk;

/// `text` makes a project of a size. The limit itself is taken, and one more is refused.
#[track_caller]
fn holds(limit: usize, words: &str, text: impl Fn(usize) -> String) {
    let run = |size| Desk::with(&[("a.sb-text", &text(size))]).run("run a.sb-text --headless --frames 5");
    run(limit).succeeded();
    run(limit + 1).refused_with(words);
}

#[test]
fn a_line() {
    holds(limits::LINE_BYTES, "line 2 is longer than 32 MB", |bytes| format!("show\n{}\nhide", " ".repeat(bytes)));
}

#[test]
fn a_costumes_side() {
    let steps = limits::COSTUME_SIDE as usize / 2;
    holds(steps, "more than 4096 steps", |width| format!("@costume a\n@rect width={width} height=2 fill=red"));
}

#[test]
fn calls() {
    let down = "define down (n) // run without screen refresh\nif <(n) > (1)> then\ndown ((n) - (1))";
    holds(limits::CALL_DEPTH, "more than 2000000 deep", |depth| format!("down ({depth})\n\n{down}"));
}

#[test]
fn a_text() {
    holds(limits::TEXT_UNITS, "past 67108864 letters", |letters| {
        let more = "x".repeat(letters - limits::TEXT_UNITS);
        format!("set [t] to [ab]\nrepeat 25\nset [t] to (join (t) (t))\nend\nset [t] to (join (t) [{more}])")
    });
}

#[test]
fn a_file() {
    let desk = Desk::with(&[]);
    let run = |bytes| {
        std::fs::File::create(desk.path("a.sb3")).unwrap().set_len(bytes).unwrap();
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
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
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

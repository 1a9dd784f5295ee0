//! The manual's examples run, and its tables are the program's.

use std::fmt::Write;
use std::fs;

use greenflag::internals::model::blocks::{Category, Opcode, Shape, SlotKind};
use greenflag::internals::model::diagnostic::Code;

use crate::support::{Desk, Done, listing, root};

fn pages() -> Vec<String> {
    let paths = listing("docs")
        .into_iter()
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    paths
        .chain([root().join("README.md")])
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn fences(page: &str, kind: &str) -> Vec<String> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|fence| fence.strip_prefix(kind)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

/// A fence that starts with one of these goes on from the one before it.
const SEQUELS: [&str; 3] = ["@variant", "@test", "@helpers"];

#[test]
fn every_project_in_the_manual_runs_and_passes_its_tests() {
    for page in pages() {
        let mut text = String::new();
        for fence in fences(&page, "sb-text") {
            text = if SEQUELS.iter().any(|start| fence.starts_with(start)) {
                text + &fence
            } else {
                fence
            };
            let desk = Desk::with(&[("a.sb-text", &text)]);
            let done = desk.run("check a.sb-text");
            assert!(
                done.status == 0 && done.err.contains(" 0 warnings"),
                "{text}\n{done:?}"
            );
            if !text.starts_with("@alias") {
                desk.run(if text.contains("@test") {
                    "test a.sb-text"
                } else {
                    "run a.sb-text --frames 30"
                })
                .succeeded();
            }
        }
    }
}

/// A transcript is a command after `$ `, what is typed after `(greenflag) `, and all that it
/// prints.
#[test]
fn every_transcript_is_what_the_program_prints() {
    for transcript in pages().iter().flat_map(|page| fences(page, "console")) {
        let (command, rest) = transcript.split_once('\n').unwrap();
        let (typed, printed): (Vec<_>, Vec<_>) = rest
            .lines()
            .partition(|line| line.starts_with("(greenflag) "));
        let desk = Desk::with(&[("typed", &typed.join("\n").replace("(greenflag) ", ""))]);
        let arguments = shlex::split(command.strip_prefix("$ greenflag ").unwrap()).unwrap();
        let mut command = desk.command(&arguments[0]);
        let done = Done::of(
            command
                .args(&arguments[1..])
                .current_dir(root())
                .stdin(fs::File::open(desk.path("typed")).unwrap()),
        );
        assert_eq!(done.out.trim_end(), printed.join("\n"));
    }
}

#[test]
fn every_code_of_a_finding_is_explained() {
    let page = fs::read_to_string(root().join("docs/checking.md")).unwrap();
    assert_eq!(
        Code::WORDS
            .iter()
            .find(|word| !page.contains(&format!("| `{word}` |"))),
        None
    );
}

/// `UPDATE_DOCS=1 cargo test` writes it.
#[test]
fn the_page_of_blocks_is_made_from_the_table() {
    let mut page = "# Blocks\n\nEvery block that greenflag reads, in English. A test makes this page from the table in the source.\n".to_owned();
    for opcodes in Opcode::ALL.chunk_by(|a, b| a.spec().category == b.spec().category) {
        let category = opcodes[0].spec().category;
        let note = match category.offline_name() {
            Some(name) => {
                format!("{name}. It behaves as in Scratch with no device and no network.\n\n")
            }
            None if category == Category::Testing => {
                "Only under [`@test`](testing.md).\n\n".to_owned()
            }
            None => String::new(),
        };
        let rows = opcodes
            .iter()
            .map(|opcode| opcode.spec())
            .filter(|spec| !spec.text.is_empty())
            .map(|spec| {
                let text =
                    (1..)
                        .zip(spec.slots)
                        .fold(spec.text.to_owned(), |text, (number, slot)| {
                            let empty = match slot.kind {
                                SlotKind::Condition => "<>",
                                SlotKind::Text => "[]",
                                SlotKind::Color => "[#rrggbb]",
                                SlotKind::Field(_) => "[ v]",
                                SlotKind::Choice(..) => "( v)",
                                SlotKind::Number | SlotKind::Angle => "()",
                            };
                            text.replace(&format!("%{number}"), empty)
                        });
                let items = spec
                    .slots
                    .iter()
                    .filter_map(|slot| slot.kind.menu())
                    .flat_map(|menu| menu.items())
                    .map(|(_, item)| *item);
                let (open, close) = [(Shape::Reporter, ("(", ")")), (Shape::Boolean, ("<", ">"))]
                    .into_iter()
                    .find(|(shape, _)| *shape == spec.shape)
                    .map_or(("", ""), |(_, ends)| ends);
                format!(
                    "| `{open}{text}{close}` | `{}` | {} |\n",
                    spec.id,
                    items.collect::<Vec<_>>().join(", ")
                )
            });
        let rows: String = rows.collect();
        if !rows.is_empty() {
            write!(
                page,
                "\n## {}\n\n{note}| Block | Opcode | Fixed menu items |\n|---|---|---|\n{rows}",
                category.word()
            )
            .unwrap();
        }
    }
    let path = root().join("docs/blocks.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/blocks.md is out of date"
    );
}

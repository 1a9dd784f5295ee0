//! Each folder of `tests/cases` against the trace that real Scratch gave for it.

use std::fs;
use std::path::Path;

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Playable;
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::sb3;
use serde_json::Value as Json;

use crate::support::{agree, listing, open, run};

fn check_all(playable: impl Fn(&Path) -> Playable) {
    let mut failures = Vec::new();
    for case in listing("tests/cases") {
        let expected = fs::read_to_string(case.join("expected.jsonl")).unwrap();
        let expected: Vec<Json> = expected
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        assert!(!expected.is_empty(), "{} expects nothing", case.display());
        let input =
            Recording::parse(&fs::read_to_string(case.join("input.txt")).unwrap_or_default())
                .unwrap();
        let got = run(
            &playable(&case.join("project.sb-text")),
            &input,
            expected.len(),
        );
        if let Some((expected, got)) = expected
            .iter()
            .zip(&got)
            .find(|(expected, got)| !agree(expected, got))
        {
            failures.push(format!(
                "{}\n  Scratch: {expected}\n  here:    {got}",
                case.display()
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_case_runs_as_in_scratch() {
    check_all(|path| open(path, Purpose::Running));
}

#[test]
fn every_case_runs_the_same_when_compiled_for_stepping() {
    check_all(|path| open(path, Purpose::Stepping));
}

#[test]
fn every_case_runs_the_same_from_its_sb3() {
    check_all(|path| {
        let bytes =
            greenflag::internals::output::export::as_sb3(&open(path, Purpose::Running)).unwrap();
        Playable::new(sb3::read(bytes.into()).unwrap().0, Purpose::Running)
    });
}

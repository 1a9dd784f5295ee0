//! Each mistake with the words that it points at, its message and its hint.

use greenflag::internals::check;
use greenflag::internals::text;
use greenflag::internals::text::NoFiles;

fn mistakes(text: &str) -> Vec<String> {
    let (project, mut diagnostics) = text::read(text, &NoFiles);
    diagnostics.extend(check::missing_names(&project));
    let shown = diagnostics.iter().map(|found| {
        let hint = found
            .hint
            .as_ref()
            .map(|hint| format!(" ({hint})"))
            .unwrap_or_default();
        format!(
            "{:?} at {}: {}{hint}",
            found.severity,
            &text[found.span.range()],
            found.message
        )
    });
    shown.collect()
}

#[track_caller]
fn reports(text: &str, expected: &str) {
    assert_eq!(mistakes(text), [expected]);
}

#[test]
fn a_misspelt_block_is_an_error_with_the_nearest() {
    reports(
        "move (10) step",
        "Error at move (10) step: no block reads `move (10) step` (did you mean `move (10) steps`?)",
    );
    reports(
        "say (pick randm (1) to (6))",
        "Error at (pick randm (1) to (6)): no block reads `pick randm (1) to (6)` (did you mean `pick random (1) to (6)`?)",
    );
    reports(
        "define jump\nshow\n\njumb",
        "Error at jumb: no block reads `jumb` (did you mean `jump`?)",
    );
}

#[test]
fn the_hint_is_in_the_files_language() {
    assert!(
        mistakes("zeige dich\nwidderhoole bis <>")[0]
            .ends_with("(did you mean `wiederhole bis <>`?)")
    );
}

#[test]
fn all_mistakes_are_reported_at_once_and_none_causes_another() {
    let found = mistakes(
        "@sprite A x=left\n@costume a\n  @rect width=1\nif <mouse dwn?> thn\n  show\nelse\n  hid\nend",
    );
    let places: Vec<_> = found
        .iter()
        .map(|found| found.split(':').next().unwrap())
        .collect();
    assert_eq!(
        places,
        [
            "Error at left",
            "Error at @rect width=1",
            "Error at if <mouse dwn?> thn",
            "Error at <mouse dwn?>",
            "Error at hid"
        ]
    );
}

#[test]
fn two_blocks_that_fit_equally_are_an_error() {
    reports(
        "sage (Lautstärke)",
        "Error at Lautstärke: this could be `volume` or `loudness` (add `:: sound` or `:: sensing` after it)",
    );
    assert_eq!(mistakes("sage (Lautstärke :: sound)"), [""; 0]);
}

#[test]
fn a_closed_menu_takes_only_its_items() {
    reports(
        "set [gost v] effect to (1)",
        "Error at [gost v]: this menu has no `gost` (did you mean `ghost`?)",
    );
}

#[test]
fn a_colour_must_be_one() {
    reports(
        "set pen color to [purpel]",
        "Error at [purpel]: `purpel` is not a colour (did you mean `purple`?)",
    );
    assert!(mistakes("set pen color to [bad]")[0].starts_with("Error"));
}

#[test]
fn declarations_name_what_they_do_not_know() {
    reports(
        "@sprte A",
        "Error at sprte: there is no declaration `@sprte` (did you mean `sprite`?)",
    );
    reports(
        "@sprite A sise=5",
        "Error at sise: `@sprite` has no attribute `sise` (did you mean `size`?)",
    );
    reports(
        "@costume a\n@costume a",
        "Error at a: `a` is declared twice",
    );
    reports(
        "@costume a\n@pixels r=red\n| rb",
        "Error at b: nothing says what `b` stands for (add `b=...` to the `@pixels` line, or write `.` for nothing)",
    );
}

#[test]
fn javascript_gets_one_error() {
    let found = mistakes(
        "Some prose.\nfunction update() {\n  dy = dy + 1;\n  if (dy > 0) { y = y + dy; }\n  let a = mget(1, 2);\n}",
    );
    assert!(
        found.len() == 1
            && found[0].contains("JavaScript")
            && found[0].contains("projects/tile-map.sb-text"),
        "{found:?}"
    );
}

#[test]
fn what_runs_but_looks_unmeant_is_a_warning() {
    reports(
        "move (x postion) steps",
        "Warning at (x postion): nothing sets the variable `x postion`, so it stays 0 (did you mean `(x position)`?)",
    );
    reports(
        "@sprite Ball\ngo to (Bal v)",
        "Warning at go to (Bal v): there is no sprite `Bal`, so this block cannot do its job (did you mean `Ball`?)",
    );
    reports(
        "move (1,000) steps",
        "Warning at (1,000): this comma is read as a decimal point, which makes 1.000 (for thousands, write `1000`)",
    );
    assert!(mistakes("show // then move (1) steps hide")[0].contains("part of a comment"));
}

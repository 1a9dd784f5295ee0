//! What is taken for a name that the tests use and a pupil's project lacks.

use greenflag::internals::host::disk::LocalDisk;
use greenflag::internals::open::{self, Contents, Wanted};
use greenflag::internals::testing::Examiner;

use crate::support::Desk;

const FLAG: &str = "when green flag clicked\n";
const BOAT: &str = "@test t sprite=boat\nexpect <(x position) = (0)>\n";
const BOAT_AND_GATE: &str = "@test t sprite=boat\nexpect <(x position) = (0)>\n@test u\nexpect <(clones of [gate v]) = (0)>\n";
const SCORE: &str = "@test t\nexpect <(score) = (0)>\n";

fn read(text: &str) -> Contents {
    let desk = Desk::with(&[("a.sb-text", text)]);
    let sources = open::Sources::default();
    open::read(
        &LocalDisk,
        &desk.path("a.sb-text"),
        sources,
        Wanted::Everything,
    )
    .unwrap()
}

fn guesses_with(tests: &str, project: &str, model: Option<&str>) -> Vec<String> {
    let tests = read(tests);
    let project = read(project);
    let model = model.map(read);
    let examiner = Examiner {
        aliases: &tests.aliases,
        guesses: &[],
    };
    let model = model.as_ref().map(|model| &model.variants[0].project);
    let guesses = examiner.guess(&tests.tests, &project.variants[0].project, model);
    guesses.iter().map(ToString::to_string).collect()
}

fn guesses(tests: &str, project: &str) -> Vec<String> {
    guesses_with(tests, project, None)
}

/// Sprites that each have a script.
fn busy(names: &[&str]) -> String {
    let each = names
        .iter()
        .map(|name| format!("@sprite {name}\n{FLAG}show\n"));
    each.collect()
}

fn drawn(name: &str, color: &str) -> String {
    format!("@sprite {name}\n@costume c\n@circle radius=9 fill={color}\n{FLAG}show\n")
}

const NONE: [&str; 0] = [];

#[test]
fn the_only_sprite_is_taken() {
    assert_eq!(
        guesses(BOAT, "@sprite Sprite1\n"),
        ["took `Sprite1` for `boat`, since it is the only sprite"]
    );
}

#[test]
fn two_names_never_take_one_sprite() {
    assert_eq!(guesses(BOAT_AND_GATE, &busy(&["Sprite1"])), NONE);
}

#[test]
fn a_sprite_that_another_test_or_an_alias_names_is_not_free() {
    assert_eq!(guesses(BOAT_AND_GATE, &busy(&["Gate"])), NONE);
    assert_eq!(
        guesses(&format!("@alias gate = Tor\n{BOAT}"), &busy(&["Tor"])),
        NONE
    );
    assert_eq!(
        guesses(BOAT_AND_GATE, &busy(&["Gate", "Ship"])),
        ["took `Ship` for `boat`, since it is the only sprite left that the project uses"]
    );
}

#[test]
fn a_name_and_its_alias_are_one_name() {
    let tests = format!("@alias boat = Boot\n{BOAT}@test u sprite=Boot\nexpect <(size) = (100)>\n");
    assert_eq!(guesses(&tests, &busy(&["Ship"])).len(), 1);
}

#[test]
fn of_two_sprites_that_could_be_meant_neither_is_taken() {
    assert_eq!(guesses(BOAT, &busy(&["Ship", "Shark"])), NONE);
    assert_eq!(guesses(BOAT, &busy(&["boat2", "boat3"])), NONE);
}

#[test]
fn a_slip_is_taken_but_another_word_is_not() {
    for slip in ["baot", "Boats", "boat2", "bo_at"] {
        assert_eq!(
            guesses(BOAT, &busy(&[slip, "Shark"])),
            [format!(
                "took `{slip}` for `boat`, since it is spelt nearly the same"
            )]
        );
    }
    for word in ["goat", "boot", "oat"] {
        assert_eq!(guesses(BOAT, &busy(&[word, "Shark"])), NONE);
    }
}

#[test]
fn scripts_single_out_a_tests_own_sprite_but_not_scenery() {
    let project = format!("@sprite Rock\n@sprite Ship\n{FLAG}go to (Rock v)\n");
    assert_eq!(
        guesses(BOAT, &project),
        ["took `Ship` for `boat`, since it is the only sprite left whose scripts do something"]
    );
    assert_eq!(
        guesses("@test t\nexpect <(clones of [gate v]) = (0)>\n", &project),
        NONE
    );
}

#[test]
fn a_sprite_that_does_nothing_is_not_taken_for_a_tests_own() {
    let project = format!("@sprite Rock\n{FLAG}forever\nend\n@sprite gate\n{FLAG}go to (Rock v)\n");
    assert_eq!(guesses(BOAT_AND_GATE, &project), NONE);
}

#[test]
fn a_sprite_is_not_taken_for_what_it_should_touch() {
    assert_eq!(
        guesses("@test t\nexpect <touching (gate v)?>\n", &busy(&["Ship"])),
        NONE
    );
}

#[test]
fn a_sprite_that_is_only_left_over_is_not_taken() {
    assert_eq!(
        guesses(
            BOAT_AND_GATE,
            &format!("@sprite Sprite1\n{}", busy(&["boat"]))
        ),
        NONE
    );
}

#[test]
fn a_renamed_sprite_is_known_by_its_costumes_name() {
    let project = format!(
        "@sprite Ship\n@costume boat-a\n@circle radius=9 fill=red\n{}",
        busy(&["Shark"])
    );
    assert_eq!(
        guesses(BOAT, &project),
        ["took `Ship` for `boat`, since its costume has that name"]
    );
}

#[test]
fn the_model_solution_tells_sprites_by_their_costumes() {
    let model = drawn("boat", "red") + &drawn("gate", "blue");
    let project = drawn("A", "blue") + &drawn("B", "red");
    assert_eq!(guesses(BOAT_AND_GATE, &project), NONE);
    assert_eq!(
        guesses_with(BOAT_AND_GATE, &project, Some(&model)),
        [
            "took `B` for `boat`, since it has that sprite's costume in the model solution",
            "took `A` for `gate`, since it has that sprite's costume in the model solution"
        ]
    );
}

#[test]
fn what_plays_another_part_in_the_model_solution_is_not_free() {
    let model = drawn("boat", "red") + &drawn("gate", "blue");
    assert_eq!(
        guesses_with(BOAT, &drawn("gate", "green"), Some(&model)),
        NONE
    );
    assert_eq!(guesses_with(BOAT, &drawn("A", "blue"), Some(&model)), NONE);
}

#[test]
fn a_model_solution_that_lacks_the_name_too_costs_no_guess() {
    let project = drawn("Boats", "red") + &drawn("gate", "blue");
    assert_eq!(
        guesses_with(BOAT, &project, Some(&project)),
        ["took `Boats` for `boat`, since it is spelt nearly the same"]
    );
    let renamed = drawn("A", "red") + &drawn("B", "blue");
    assert_eq!(
        guesses_with(BOAT, &renamed, Some(&project)),
        ["took `A` for `boat`, since it has that sprite's costume in the model solution"]
    );
}

#[test]
fn a_variable_is_taken_only_if_a_script_uses_it() {
    let unused = "@stage\n@variable my variable = 0\n@sprite Cat\n";
    assert_eq!(guesses(SCORE, unused), NONE);
    assert_eq!(
        guesses(SCORE, &format!("{unused}{FLAG}change [points v] by (1)\n")),
        ["took `points` for `score`, since it is the only variable left that the project uses"]
    );
}

#[test]
fn a_tests_own_variable_is_not_looked_for() {
    let tests = "@test t\n@variable score = 0\nexpect <(score) = (0)>\n";
    assert_eq!(
        guesses(tests, &format!("{FLAG}change [points v] by (1)\n")),
        NONE
    );
}

#[test]
fn the_model_solution_tells_variables_by_how_they_change() {
    let game = |score: &str, time: &str| {
        format!(
            "{FLAG}set [{score} v] to (0)\nset [{time} v] to (30)\nchange [{score} v] by (5)\nchange [{time} v] by (-1)\n"
        )
    };
    assert_eq!(guesses(SCORE, &game("a", "b")), NONE);
    assert_eq!(
        guesses_with(SCORE, &game("a", "b"), Some(&game("score", "time"))),
        ["took `a` for `score`, since it is changed as that is in the model solution"]
    );
}

#[test]
fn the_debugger_guesses_from_all_of_the_files_tests() {
    let project = format!("@sprite Gate\n@sprite Ship\n{FLAG}go to (Gate v)\n");
    let desk = Desk::with(&[("t.sb-text", BOAT_AND_GATE), ("p.sb-text", &project)]);
    let done = desk.run("debug p.sb-text --tests t.sb-text --test t --terminal");
    assert!(
        done.err
            .contains("took `Ship` for `boat`, since it is the only sprite left that")
            && done.err.contains("The test passes."),
        "{}",
        done.err
    );
}

//! What a caller of the library can hand it.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::{Machine, Playable, TargetId, Tier};
use greenflag::internals::model::limits;
use greenflag::internals::open::Options;
use greenflag::{Error, Run};

use crate::support::{Desk, machine, project, state};

#[test]
fn another_projects_snapshot_is_refused_and_the_run_goes_on() {
    let mut run = Run::from_text("forever\nchange x by 1", 1).unwrap();
    let foreign = Run::from_text("say [hi]", 1).unwrap().snapshot();
    run.step(2).unwrap();
    assert!(matches!(run.restore(&foreign), Err(Error::ForeignSnapshot)));
    run.step(1).unwrap();
    assert_eq!(run.value("Sprite1", "x position").unwrap().to_number(), 3.0);
}

#[test]
#[should_panic(expected = "another project")]
fn a_machine_takes_no_snapshot_of_another_project() {
    machine("show").restore(&machine("hide").snapshot());
}

#[test]
fn machines_of_one_playable_share_their_snapshots() {
    let mut first = machine("forever\nchange x by 1");
    let mut second = Machine::new(first.playable().clone(), 1);
    first.step([]).unwrap();
    second.restore(&first.snapshot());
    assert_eq!(state(&second), state(&first));
}

#[test]
fn a_text_is_read_as_its_file_is() {
    let text =
        "\u{feff}@variable cafe\u{301} = 4\r\nwhen flag clicked\rchange [caf\u{e9} v] by (1)\r\n";
    let desk = Desk::with(&[("a.sb-text", text)]);
    for mut run in [
        Run::from_text(text, 1).unwrap(),
        Run::open(desk.path("a.sb-text"), &Options::default(), 1).unwrap(),
    ] {
        run.step(1).unwrap();
        assert_eq!(run.value("Sprite1", "caf\u{e9}").unwrap().to_number(), 5.0);
    }
}

#[test]
fn a_text_is_held_to_a_files_limits_and_reads_no_files() {
    let long = Run::from_text(&" ".repeat(limits::LINE_BYTES + 1), 1)
        .err()
        .unwrap();
    assert!(long.to_string().contains("line 1 is longer than"), "{long}");
    let reading = Run::from_text("@list lines file=Cargo.toml", 1);
    assert!(matches!(reading, Err(Error::Load(text)) if text.contains("file=Cargo.toml")));
}

#[test]
fn clones_variables_and_lists_can_be_read() {
    let text = "@sprite Cat x=5\n@variable lives = 3\n@list bag\n\
                add [key] to [bag v]\ncreate clone of (myself v)\nset [lives v] to (2)";
    let mut run = Run::from_text(text, 1).unwrap();
    run.step(1).unwrap();
    let seen: Vec<_> = run
        .machine()
        .targets()
        .skip(1)
        .map(|cat| {
            let (_, lives) = cat.variables().next().unwrap();
            let (_, bag) = cat.lists().next().unwrap();
            format!(
                "{} {} {:?} {lives} {}",
                cat.name(),
                cat.is_clone(),
                cat.position(),
                bag[0]
            )
        })
        .collect();
    assert_eq!(
        seen,
        ["Cat true [5.0, 0.0] 3 key", "Cat false [5.0, 0.0] 2 key"]
    );
}

#[test]
fn calls_that_pass_different_numbers_of_arguments_are_left_to_the_interpreter() {
    let text = "@variable n\ngo\n\ndefine go // run without screen refresh\nrepeat 9\nraise (1)\nraise (2)\nend\n\n\
                define raise (by)\nchange [n] by (by)";
    let mut project = project(text);
    project.targets[1].scripts[1].blocks[1].bodies[0][0]
        .inputs
        .push("7".into());
    let mut machine = Machine::new(Playable::new(project, Purpose::Running), 1);
    machine.tier = Tier::Eager;
    machine.step([]).unwrap();
    let (_, count) = machine.target(TargetId::at(0)).variables().next().unwrap();
    assert_eq!(count.to_number(), 27.0);
}

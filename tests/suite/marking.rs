//! A mark depends on the project and the test alone, and no project can cost another its mark.

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Playable;
use greenflag::internals::model::project::{Art, Asset, Costume, Format};

use crate::support::{Desk, Done};

const GOOD: &str = "when green flag clicked\nmove (1) steps\n";
const RUNS: &str = "@test runs\nexpect <(timer) > (0)> for (30) frames\n";

fn forever_without_refresh(blocks: &str) -> String {
    format!(
        "when green flag clicked\ngo\n\ndefine go // run without screen refresh\nforever\n{blocks}\nend\n"
    )
}

/// The rows of the spreadsheet, after its heading.
fn marks(desk: &Desk, options: &str, cores: usize) -> Vec<String> {
    let mut command = desk.command(&format!(
        "test t.sb-text --project class --csv m.csv{options}"
    ));
    let done = Done::of(command.env("RAYON_NUM_THREADS", cores.to_string()));
    assert!(done.status < 2, "{done:?}");
    desk.read("m.csv")
        .lines()
        .skip(1)
        .map(str::to_owned)
        .collect()
}

#[test]
fn work_bounds_a_run_whatever_it_spends_it_on() {
    let wall = "@sprite Wall\n@costume ring\n@rect width=300 height=300 fill=red\nwhen green flag clicked\n\
                set [whirl v] effect to 90\n@sprite Ball\n@costume ball\n@circle radius=100 fill=blue\n";
    let desk = Desk::with(&[
        ("t.sb-text", &RUNS.replace("runs", "runs work=0.0003")),
        (
            "class/arithmetic.sb-text",
            &forever_without_refresh(&"change [n v] by (1)\n".repeat(500)),
        ),
        (
            "class/lines.sb-text",
            &forever_without_refresh("set pen size to 400\npen down\nmove 1 steps"),
        ),
        (
            "class/sensing.sb-text",
            &(wall.to_owned() + &forever_without_refresh("say <touching color [#00ff00]?>")),
        ),
        (
            "class/stamps.sb-text",
            &(wall.to_owned() + &forever_without_refresh("stamp")),
        ),
        ("class/z.sb-text", GOOD),
    ]);
    let rows = marks(&desk, "", 1);
    for row in &rows[..4] {
        assert!(
            row.contains("\"fail\"") && row.contains("in frame 1, the run has done all the work"),
            "{row}"
        );
    }
    assert!(rows[4].contains("\"pass\""));
    assert_eq!(marks(&desk, "", 4), rows);
}

#[test]
fn a_run_past_the_timeout_is_not_marked_and_the_next_test_is() {
    // Reading a long text as a number is slow, and counts as little work.
    let slow = "when green flag clicked\nset [t v] to [11]\nrepeat 21\nset [t v] to (join (t) (t))\nend\n\
                wait until <key [a v] pressed?>\nforever\nset [sum v] to ((t) + (1))\nend";
    let desk = Desk::with(&[
        (
            "t.sb-text",
            &format!("@test slow\nhold [a v]\nwait 9000 frames\n{RUNS}"),
        ),
        ("class/a.sb-text", slow),
    ]);
    let rows = marks(&desk, " --timeout 3", 1);
    assert!(
        rows[0].contains("\"not marked\",\"pass\"") && rows[0].contains("stopped after 3 s"),
        "{rows:?}"
    );
}

#[test]
fn a_project_that_needs_more_than_its_share_of_memory_is_run_alone() {
    let greedy = "when green flag clicked\nset [t v] to [ab]\nrepeat 20\nset [t v] to (join (t) (t))\nend\n\
                  repeat 70\nadd (join (t) [!]) to [all v]\nend\nforever\nchange [n v] by 1\nend";
    let desk = Desk::with(&[("t.sb-text", RUNS), ("class/a.sb-text", greedy)]);
    for pupil in 1..12 {
        desk.write(&format!("class/b{pupil}.sb-text"), GOOD);
    }
    let rows = marks(&desk, "", 12);
    assert!(
        rows.len() == 12 && rows.iter().all(|row| row.contains("\"pass\"")),
        "{rows:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_project_that_ends_its_process_costs_no_other_its_mark() {
    let greedy = "when green flag clicked\nset [t v] to [ab]\nrepeat 23\nset [t v] to (join (t) (t))\nend\n\
                  forever\nadd (join (t) [!]) to [all v]\nend";
    let desk = Desk::with(&[
        ("t.sb-text", RUNS),
        ("class/a.sb-text", greedy),
        ("class/b.sb-text", GOOD),
    ]);
    // The system refuses memory here before greenflag's own limit is reached.
    let done = desk.run_in_memory(450_000, "test t.sb-text --project class --csv m.csv");
    assert_eq!(done.status, 1);
    let csv = desk.read("m.csv");
    assert!(
        csv.contains("a.sb-text\",\"not marked\"")
            && csv.contains("could not run it: memory allocation"),
        "{csv}"
    );
    assert!(csv.contains("b.sb-text\",\"pass\""), "{csv}");
}

#[cfg(unix)]
#[test]
fn every_link_that_leads_out_of_a_class_gets_a_row() {
    use std::os::unix::fs::symlink;
    let desk = Desk::with(&[
        ("t.sb-text", RUNS),
        ("class/a.sb-text", GOOD),
        ("elsewhere/c.sb-text", GOOD),
    ]);
    symlink("gone.sb3", desk.path("class/b.sb3")).unwrap();
    symlink("../elsewhere", desk.path("class/c")).unwrap();
    symlink("gone", desk.path("class/.hidden")).unwrap();
    symlink(".", desk.path("class/itself")).unwrap();
    let rows = marks(&desk, "", 2);
    assert_eq!(rows.len(), 3, "{rows:?}");
    assert!(
        rows[1].contains("class/b.sb3\",\"fail\"")
            && rows[1].contains("a link to something that is not there")
    );
    assert!(rows[2].contains("class/c/c.sb-text\",\"pass\""));
}

#[cfg(unix)]
#[test]
fn the_printed_command_works_when_pasted() {
    for (project, test, words) in [
        (
            "Ann & Bo.sb-text",
            "it moves",
            r#""./Ann & Bo.sb-text" --tests t.sb-text --test "it moves" --seed 1"#,
        ),
        (
            "-x.sb-text",
            "-5 is left",
            r#"./-x.sb-text --tests t.sb-text "--test=-5 is left" --seed 1"#,
        ),
        (
            "$(touch x) `y`!.sb-text",
            "it's 100%",
            r#"--test "it's 100%""#,
        ),
    ] {
        let desk = Desk::with(&[
            (
                "t.sb-text",
                &format!("@test \"{test}\"\nexpect <(x position) = (7)>"),
            ),
            (project, GOOD),
        ]);
        let out = desk.run("test t.sb-text --project .").out;
        let command = out
            .lines()
            .find_map(|line| line.strip_prefix("To look into it: greenflag"))
            .unwrap();
        assert!(command.contains(words), "{command}");
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("\"$0\" {command} --terminal"),
            env!("CARGO_BIN_EXE_greenflag"),
        ]);
        let pasted = Done::of(shell.current_dir(desk.path(""))).succeeded();
        assert!(pasted.err.contains("(x position) is 1"), "{pasted:?}");
    }
}

#[test]
fn a_hidden_project_is_marked_and_what_systems_leave_is_not_named() {
    let desk = Desk::with(&[("t.sb-text", RUNS)]);
    for name in [
        ".ann.sb-text",
        "._tom.sb3",
        ".DS_Store",
        ".git/old.sb-text",
        ".old.sb3/a.sb-text",
    ] {
        desk.write(&format!("class/{name}"), GOOD);
    }
    let out = desk.run("test t.sb-text --project class").succeeded().out;
    assert!(
        out.contains("marking 1 project")
            && out.contains(".ann.sb-text")
            && !out.contains("Left out"),
        "{out}"
    );
}

#[test]
fn the_page_names_a_stand_in_though_every_test_passes() {
    let desk = Desk::with(&[("t.sb-text", RUNS)]);
    let mut project = crate::support::project(GOOD);
    let torn = Art::File {
        asset: Asset::new(Format::Svg, b"torn".into()),
        center: Some([0.0; 2]),
        resolution: 1,
    };
    project.targets[1].costumes[0] = Costume::new("torn", torn);
    desk.write(
        "a.sb3",
        greenflag::internals::output::export::as_sb3(&Playable::new(project, Purpose::Running))
            .unwrap(),
    );
    desk.run("test t.sb-text --project a.sb3 --html m.html")
        .succeeded();
    let page = desk.read("m.html");
    assert!(
        page.contains(">Warning: ") && page.contains("torn"),
        "{page}"
    );
}

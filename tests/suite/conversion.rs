//! `.sb3` in and out, and printing in every language.

use std::io::{Cursor, Read, Write};

use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::engine::vm::Playable;
use greenflag::internals::model::blocks::{Category, Language, Menu, Opcode, Shape, SlotKind};
use greenflag::internals::model::project::{Block, Input, Project, Script, Target};
use greenflag::internals::replay::recording::Recording;
use greenflag::internals::{sb3, text};
use serde_json::{Value as Json, json};

use crate::support::{Desk, open, project, run};

/// Every block that has a wording, with each item of its first menu.
pub fn every_block() -> Project {
    let mut sprite = Target::new("Sprite1");
    for &opcode in Opcode::ALL.iter().filter(|opcode| {
        !opcode.spec().text.is_empty() && opcode.spec().category != Category::Testing
    }) {
        let slots = opcode.spec().slots;
        let items = slots
            .iter()
            .find_map(|slot| slot.kind.menu())
            .map_or(&[][..], Menu::items);
        for item in 0..items.len().max(1) {
            let input = |kind: SlotKind| match kind {
                SlotKind::Condition => Block::new(Opcode::MouseDown, []).into(),
                SlotKind::Color => "#102030".into(),
                SlotKind::Field(Menu::List) => "things".into(),
                SlotKind::Field(menu) | SlotKind::Choice(menu, _) => menu
                    .items()
                    .get(item)
                    .or(menu.items().first())
                    .map_or("thing", |(value, _)| value)
                    .into(),
                _ => Input::from("7"),
            };
            let block = Block::new(opcode, slots.iter().map(|slot| input(slot.kind)));
            let blocks = match opcode.shape() {
                Shape::Hat => vec![block],
                shape if shape.reports() => {
                    vec![
                        Block::new(Opcode::WhenFlag, []),
                        Block::new(Opcode::Say, [block.into()]),
                    ]
                }
                _ => vec![Block::new(Opcode::WhenFlag, []), block],
            };
            sprite.scripts.push(Script { blocks });
        }
    }
    let mut project = Project::default();
    project.targets.push(sprite);
    project.complete();
    project
}

#[test]
fn every_block_reads_back_in_every_language() {
    let original = every_block();
    for language in Language::all() {
        let read = project(&text::print(&original, language, "files").text);
        for (read, original) in read.targets[1]
            .scripts
            .iter()
            .zip(&original.targets[1].scripts)
        {
            assert_eq!(read, original, "in {}", language.code());
        }
        assert_eq!(
            read.targets[1].scripts.len(),
            original.targets[1].scripts.len()
        );
    }
}

pub fn exported(project: Project) -> Vec<u8> {
    greenflag::internals::output::export::as_sb3(&Playable::new(project, Purpose::Running)).unwrap()
}

#[test]
fn every_block_of_scratchs_survives_an_sb3() {
    let mut original = every_block();
    original.targets[1]
        .scripts
        .retain(|script| !format!("{script:?}").contains("Tile"));
    assert_eq!(
        sb3::read(exported(original.clone()).into())
            .unwrap()
            .0
            .targets[1]
            .scripts,
        original.targets[1].scripts
    );
}

pub const ODD: &str = r#"@stage backdrop=night tempo=90
@backdrop day
@backdrop night
@variable "a, \"b\" = c" = "007"
@variable x = <true>
@cloud ☁ best = 3
@list words = one, "2", 2, "", " padded ", "line\u{a}break"
@monitor words x=10 y=20 width=120 height=150
@monitor timer x=300 y=5 look=large visible=false

// A note about the stage.

@sprite "// odd ] name" x=1.5 rotation=none volume=40 listed=2
@variable x = 5
@variable size = 1
@monitor x x=5 y=200 look=slider min=-1 max=1 whole=false

// Two lines
// of comment.
define jump \(high\) (x) <fast?> // run without screen refresh
say (join (x) (x :: variables))
set (x :: stage) to (size :: looks) // the stage's
if <fast?> then
  stop [all v]
end

when green flag clicked
jump \(high\) [a \v] <>
go to (\/\/ odd \] name v)

@script loose idle=true
move (size) steps

@sprite edge listed=1

when green flag clicked
wait until <<touching (edge v)?> or <touching (_edge_ v)?>>
"#;

#[test]
fn nothing_is_lost_on_the_way_through_an_sb3_and_text() {
    let desk = Desk::with(&[("a.sb-text", ODD)]);
    for arguments in [
        "convert a.sb-text b.sb3",
        "convert b.sb3 c.sb-text --lang ja",
        "convert c.sb-text d.sb3",
    ] {
        desk.run(arguments).succeeded();
    }
    let [first, last] = ["a.sb-text", "d.sb3"]
        .map(|name| open(&desk.path(name), Purpose::Running).project().clone());
    let described = |project: &Project| {
        let printed = text::print(project, Language::ENGLISH, "files").text;
        let is_art = |line: &&str| {
            line.starts_with("  @") || line.starts_with("@costume") || line.starts_with("@backdrop")
        };
        printed
            .lines()
            .filter(|line| !is_art(line))
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(described(&last), described(&first));
    for line in ODD.lines().filter(|line| {
        line.starts_with("@list") || line.starts_with("@monitor") || line.starts_with("//")
    }) {
        assert!(described(&last).contains(line), "{line}");
    }
}

#[test]
fn tile_blocks_become_lists_that_give_the_same_answers() {
    let text = "@sprite level\n@costume a flags=0,7\n@costume b flags=1\n@tilemap map size=8 a=a b=b\n| a.b\n| .ba\n\
                set [i] to -1.5\nrepeat 22\n  set [j] to -1.5\n  repeat 22\n    add (tile at column (i) row (j) of [level v]) to [log]\n    \
                add <tile (i) of [level v] has flag (j)?> to [log]\n    change [j] by 0.5\n  change [i] by 0.5";
    let log = |project| {
        run(
            &Playable::new(project, Purpose::Running),
            &Recording::default(),
            1,
        )[0]["targets"][0]["lists"]["log"]
            .clone()
    };
    let direct = log(project(text));
    assert!(
        [json!(1), json!(2), json!(true)]
            .iter()
            .all(|answer| direct.as_array().unwrap().contains(answer))
    );
    assert_eq!(
        log(sb3::read(exported(project(text)).into()).unwrap().0),
        direct
    );
}

pub fn project_json(bytes: Vec<u8>) -> Json {
    let mut text = String::new();
    zip::ZipArchive::new(Cursor::new(bytes))
        .unwrap()
        .by_name("project.json")
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    serde_json::from_str(&text).unwrap()
}

#[test]
fn exported_scripts_lie_one_under_another() {
    let json = project_json(exported(project(
        "when flag clicked\nshow\nshow\nshow\n\nwhen stage clicked\nshow",
    )));
    let tops: Vec<f64> = json["targets"][1]["blocks"]
        .as_object()
        .unwrap()
        .values()
        .filter_map(|block| block["y"].as_f64())
        .collect();
    assert!(
        tops.len() == 2 && tops[1] - tops[0] > 4.0 * 48.0,
        "{tops:?}"
    );
}

fn zipped(name: &str, json: &Json) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(json.to_string().as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_file_that_is_no_project_is_refused_with_the_cause() {
    let good = exported(project("when flag clicked\nshow"));
    let damaged = |damage: fn(&mut Json)| {
        let mut json = project_json(good.clone());
        damage(&mut json);
        zipped("project.json", &json)
    };
    let desk = Desk::with(&[]);
    for (bytes, cause) in [
        (good[..good.len() / 2].to_vec(), "cut short"),
        (
            b"ScratchV02....".to_vec(),
            "Scratch 1.4 project; open it in Scratch 3",
        ),
        (
            zipped("project.json", &json!({"objName": "Stage"})),
            "Scratch 2 project; open it in Scratch 3",
        ),
        (zipped("sprite.json", &json!({})), "a single sprite"),
        (
            damaged(|json| json["targets"][1]["costumes"] = json!([])),
            "has no costume",
        ),
        (
            damaged(|json| json["targets"][1]["name"] = json!(5)),
            "is 5, which is not text",
        ),
        (
            damaged(|json| json["targets"].as_array_mut().unwrap().reverse()),
            "must be the stage",
        ),
        (
            damaged(|json| json["targets"][1]["blocks"]["b1-1"]["next"] = json!("b1-1")),
            "to itself",
        ),
    ] {
        desk.write("a.sb3", bytes);
        desk.run("run a.sb3 --headless").refused_with(cause);
    }
}

#[test]
fn a_project_in_a_folder_that_lacks_its_pictures_still_runs() {
    let desk = Desk::with(&[]);
    desk.write(
        "a.sb3",
        zipped(
            "game/project.json",
            &project_json(exported(project("say [hi]"))),
        ),
    );
    let done = desk.run("run a.sb3 --headless").succeeded();
    assert!(
        done.out == "Sprite1: hi\n"
            && done
                .err
                .contains("`costume1` in `Sprite1` is not in the archive"),
        "{done:?}"
    );
    let checked = desk.run("check a.sb3 --json").succeeded().out;
    assert_eq!(checked.matches("`costume1`").count(), 1, "{checked}");
}

#[test]
fn convert_replaces_a_file_only_when_forced_and_only_by_a_whole_one() {
    let desk = Desk::with(&[
        ("good.sb-text", "show"),
        ("bad.sb-text", "shw"),
        ("old.sb3", "old"),
    ]);
    desk.run("convert good.sb-text old.sb3")
        .refused_with("--force");
    desk.run("convert bad.sb-text old.sb3 --force")
        .refused_with("no block reads");
    assert_eq!(desk.read("old.sb3"), "old");
    desk.run("convert good.sb-text old.sb3 --force").succeeded();
    desk.run("run old.sb3 --headless").succeeded();
}

#[test]
fn names_in_an_sb3_cannot_steer_where_files_go() {
    let desk = Desk::with(&[(
        "a.sb-text",
        "@sprite ../../up\n@costume /etc/x\n  @rect width=1 height=1",
    )]);
    desk.run("convert a.sb-text a.sb3").succeeded();
    desk.run("convert a.sb3 b.sb-text").succeeded();
    assert!(desk.path("b-files/______up-_etc_x.png").is_file());
}

#[test]
fn extensions_that_need_a_device_are_named_once() {
    let done = Desk::with(&[("a.sb-text", "speak [a]\nspeak [b]\nclear display")])
        .run("run a.sb-text --headless")
        .succeeded();
    assert_eq!(
        done.err
            .matches("the blocks of Text to Speech, micro:bit")
            .count(),
        1,
        "{}",
        done.err
    );
}

#[test]
fn an_archive_has_the_lines_of_its_converted_text() {
    let text = "@sprite Cat\n@variable score = 0\n@monitor score\n// Apart.\n\nwhen green flag clicked\nset x to (5)\n\n@variant b\n";
    let desk = Desk::with(&[("a.sb-text", text), ("commands", "frame\nwhy x position")]);
    assert!(
        desk.run("convert a.sb-text a.sb3")
            .succeeded()
            .err
            .contains("no other variant or test")
    );
    assert!(
        !desk
            .run("convert a.sb3 b.sb-text")
            .succeeded()
            .err
            .contains("note")
    );
    let line = desk
        .read("b.sb-text")
        .lines()
        .position(|line| line == "set x to (5)")
        .unwrap()
        + 1;
    let commands = std::fs::File::open(desk.path("commands")).unwrap();
    let said = crate::support::Done::of(desk.command("debug a.sb3 --terminal").stdin(commands)).out;
    assert!(said.contains(&format!("ran line {line},")), "{said}");
}

//! Odd `.sb3` files open as they do in Scratch, which gave the values here.

use std::io::{Cursor, Write};

use greenflag::internals::model::limits;
use serde_json::{Value as Json, json};

use crate::support::{Desk, Done};

const SQUARE: &[u8] =
    br#"<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect width="20" height="20"/></svg>"#;

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn costume(name: &str) -> Json {
    json!({"name": name, "assetId": "square", "dataFormat": "svg"})
}

/// A project of a stage and one sprite, each with these entries besides the usual ones.
fn project_json(stage: Json, sprite: Json) -> String {
    let mut targets = [(stage, "Stage"), (sprite, "S")].map(|(own, name)| {
        let mut target =
            json!({"isStage": name == "Stage", "name": name, "costumes": [costume("c")]});
        target
            .as_object_mut()
            .unwrap()
            .extend(own.as_object().unwrap().clone());
        target
    });
    targets[0]["lists"]["out"] = json!(["out", []]);
    json!({"targets": targets}).to_string()
}

fn sb3(json: &str) -> Vec<u8> {
    zip_of(&[("project.json", json.as_bytes()), ("square.svg", SQUARE)])
}

/// A table of blocks: a script for the green flag, and others by their ids.
fn script(blocks: &[Json], mut others: Json) -> Json {
    others["flag"] = json!({"opcode": "event_whenflagclicked", "topLevel": true, "next": "s0"});
    for (at, block) in blocks.iter().enumerate() {
        others[format!("s{at}")] = block.clone();
        others[format!("s{at}")]["next"] = format!("s{}", at + 1).into();
    }
    others
}

fn add_to_out(input: Json) -> Json {
    json!({"opcode": "data_addtolist", "inputs": {"ITEM": [2, input]}, "fields": {"LIST": ["out", "out"]}})
}

fn join(first: Json, second: Json) -> Json {
    json!({"opcode": "operator_join", "inputs": {"STRING1": [2, first], "STRING2": [2, second]}})
}

fn of_stage(name: &str) -> Json {
    json!({"opcode": "sensing_of", "inputs": {"OBJECT": [1, [10, "_stage_"]]}, "fields": {"PROPERTY": [name]}})
}

fn desk(bytes: Vec<u8>) -> Desk {
    let desk = Desk::with(&[]);
    desk.write("a.sb3", bytes);
    desk
}

fn run(bytes: Vec<u8>) -> Done {
    desk(bytes).run("run a.sb3 --headless --frames 1")
}

/// The third frame of a file's trace.
fn traced(desk: &Desk, file: &str) -> String {
    desk.run(&format!(
        "run {file} --headless --frames 3 --trace {file}.jsonl"
    ))
    .succeeded();
    desk.read(&format!("{file}.jsonl"))
        .lines()
        .last()
        .unwrap()
        .to_owned()
}

/// The traces of `a.sb3`, of its export, of its text, and of that text's export.
fn traced_in_every_form(desk: &Desk) -> [String; 4] {
    for arguments in [
        "convert a.sb3 b.sb3",
        "convert a.sb3 c.sb-text",
        "convert c.sb-text d.sb3",
    ] {
        desk.run(arguments).succeeded();
    }
    ["a.sb3", "b.sb3", "c.sb-text", "d.sb3"].map(|file| traced(desk, file))
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "wanted {part} in {text}");
}

#[test]
fn a_number_too_large_to_hold_is_infinity() {
    let variables = json!({"a": ["a", "UP"], "b": ["b", "DOWN"], "c": ["c", "LONG"], "d": ["d", "say \"1e999\""]});
    let json = project_json(
        json!({"variables": variables, "lists": {"l": ["l", ["UP", 1]]}}),
        json!({"x": "UP"}),
    );
    let json = json
        .replace("\"UP\"", "1e999")
        .replace("\"DOWN\"", "-1E+999")
        .replace("\"LONG\"", &"9".repeat(400));
    for trace in traced_in_every_form(&desk(sb3(&json))) {
        assert_has(
            &trace,
            r#""a":"Infinity","b":"-Infinity","c":"Infinity","d":"say \"1e999\"""#,
        );
        assert_has(&trace, r#""l":["Infinity","#);
        assert_has(&trace, r#""x":1.7976931348623157e+308"#);
    }
    assert_has(
        &run(sb3(&json.replace("-1E+999", "-1E+"))).err,
        "invalid number",
    );
}

#[test]
fn marking_names_a_picture_that_a_question_mark_stands_in_for() {
    let json = project_json(json!({}), json!({}));
    let desk = Desk::with(&[(
        "t.sb-text",
        "@test senses\nexpect <not <touching [edge v]?>>\n",
    )]);
    desk.write(
        "class/a.sb3",
        zip_of(&[("project.json", json.as_bytes()), ("square.svg", b"<svg")]),
    );
    desk.write("class/b.sb3", zip_of(&[("project.json", json.as_bytes())]));
    desk.write("class/c.sb3", sb3(&json));
    let log = desk
        .run("test t.sb-text --project class --csv m.csv")
        .succeeded()
        .out;
    let csv = desk.read("m.csv");
    let rows: Vec<_> = csv.lines().skip(1).collect();
    for (row, words) in [
        (0, "`c` in `S` cannot be shown"),
        (1, "the file of `c` in `S` is not in the archive"),
    ] {
        assert_has(&log, words);
        assert_has(rows[row], words);
    }
    assert!(rows[2].contains(r#""pass",1,"","#), "{csv}");
}

#[test]
fn half_an_emoji_survives_in_values_and_names() {
    let mutation =
        json!({"proccode": "pHIGH %s", "argumentids": "[\"i\"]", "argumentnames": "[\"NESTED\"]"});
    let blocks = [
        add_to_out("whole".into()),
        json!({"opcode": "looks_switchcostumeto", "inputs": {"COSTUME": [1, [10, "kHIGH"]]}}),
        add_to_out("worn".into()),
        add_to_out("of".into()),
        json!({"opcode": "procedures_call", "inputs": {"i": [1, [10, "xLOW"]]}, "mutation": mutation}),
    ];
    let others = json!({
        "whole": join(json!([12, "nHIGH", "a"]), json!([10, "LOW"])),
        "worn": {"opcode": "looks_costumenumbername", "fields": {"NUMBER_NAME": ["name"]}},
        "of": of_stage("nOTHER"),
        "define": {"opcode": "procedures_definition", "topLevel": true, "inputs": {"custom_block": [1, "p"]}, "next": "body"},
        "p": {"opcode": "procedures_prototype", "mutation": mutation},
        "body": add_to_out("parameter".into()),
        "parameter": {"opcode": "argument_reporter_string_number", "fields": {"VALUE": ["HIGH"]}},
    });
    let json = project_json(
        json!({
            "variables": {"a": ["nHIGH", "HIGH"], "b": ["nOTHER", "LOW"], "c": ["last", "\u{10ffff}ESCAPED\\ud83d"]},
            "lists": {"l": ["l", ["LOWHIGH"]]},
        }),
        json!({"name": "SHIGH", "costumes": [costume("kOTHER"), costume("kHIGH")], "blocks": script(&blocks, others)}),
    );
    let spellings = [
        ("HIGH", r"\ud83d"),
        ("OTHER", r"\uD83E"),
        ("LOW", r"\ude00"),
        ("NESTED", r"\\ud83d"),
        ("ESCAPED", r"\udbfe\udc3d"),
    ];
    let json = spellings
        .iter()
        .fold(json, |json, (word, escape)| json.replace(word, escape));
    for trace in traced_in_every_form(&desk(sb3(&json))) {
        assert_has(&trace, r#""n\ud83d":"\ud83d","n\ud83e":"\ude00""#);
        assert_has(&trace, "\"last\":\"\u{10ffff}\u{10f83d}\\\\ud83d\"");
        assert_has(&trace, r#""l":["\ude00\ud83d"]"#);
        assert_has(&trace, r#""out":["😀","k\ud83d","\ude00","x\ude00"]"#);
        assert_has(&trace, r#""name":"S\ud83d""#);
    }
}

#[test]
fn backspaces_are_dropped_but_not_a_backslash_before_a_b() {
    let json = project_json(
        json!({"variables": {"a": ["a\u{8}", "x\u{8}y\\b\\\u{8}z@"]}}),
        json!({}),
    );
    assert_has(
        &traced(&desk(sb3(&json.replace('@', r"\u0008!"))), "a.sb3"),
        r#""a":"xy\\b\\z!""#,
    );
}

#[test]
fn a_wrong_checksum_does_not_matter() {
    let mut bytes = sb3(&project_json(
        json!({"variables": {"a": ["a", "AAAA"]}}),
        json!({}),
    ));
    let at = bytes
        .windows(4)
        .position(|window| window == b"AAAA")
        .unwrap();
    bytes[at] = b'B';
    assert_has(&traced(&desk(bytes), "a.sb3"), r#""a":"BAAA""#);
}

#[test]
fn two_variables_of_one_name_stay_apart() {
    let blocks = [
        json!({"opcode": "data_setvariableto", "inputs": {"VALUE": [1, [10, "ten"]]}, "fields": {"VARIABLE": ["a", "x"]}}),
        add_to_out(json!([12, "a", "y"])),
        add_to_out(json!([12, "a", "x"])),
        add_to_out(json!([12, "a2", "z"])),
        add_to_out("of".into()),
        add_to_out(json!([12, "a", "gone"])),
        add_to_out(json!([13, "l", "m"])),
    ];
    let json = project_json(
        json!({
            "variables": {"x": ["a", 1], "y": ["a", 2], "z": ["a2", 3], "7": ["a", 4]},
            "lists": {"l": ["l", ["p"]], "m": ["l", ["q"]]},
        }),
        json!({"blocks": script(&blocks, json!({"of": of_stage("a")}))}),
    );
    let [original, exported, text, _] = traced_in_every_form(&desk(sb3(&json))).map(|trace| {
        assert_has(&trace, r#""out":[2,"ten",3,4,4,"q"]"#);
        trace
    });
    assert_has(
        &original,
        r#""variables":{"a":2,"a2":3},"lists":{"l":["q"],"#,
    );
    assert_eq!(exported, original);
    assert_has(&text, r#""variables":{"a":4,"a3":"ten","a4":2,"a2":3}"#);
}

#[test]
fn of_two_sprites_with_one_name_the_first_listed_keeps_it() {
    let mut json: Json =
        serde_json::from_str(&project_json(json!({}), json!({"layerOrder": 2, "x": 10}))).unwrap();
    let behind = json!({"name": "S", "layerOrder": 1, "x": 20, "costumes": [costume("c")]});
    json["targets"].as_array_mut().unwrap().push(behind);
    assert_has(
        &traced(&desk(sb3(&json.to_string())), "a.sb3"),
        r#""name":"S2","clone":false,"x":20"#,
    );
}

#[test]
fn a_costumes_file_is_found_by_its_id() {
    let mut misnamed = costume("c");
    misnamed["md5ext"] = "other.svg".into();
    let done = run(sb3(&project_json(
        json!({}),
        json!({"costumes": [misnamed]}),
    )))
    .succeeded();
    assert!(!done.err.contains("warning"), "{done:?}");
}

fn with_blocks(blocks: Json) -> Vec<u8> {
    sb3(&project_json(json!({}), json!({"blocks": blocks})))
}

#[test]
fn a_shared_reporter_gives_its_value_to_each_input() {
    let blocks = [add_to_out("shared".into()), add_to_out("shared".into())];
    let desk = desk(with_blocks(script(
        &blocks,
        json!({"shared": join(json!([10, "a"]), json!([10, "b"]))}),
    )));
    assert_has(&traced(&desk, "a.sb3"), r#""out":["ab","ab"]"#);
    assert_eq!(
        desk.run("run a.sb3 --headless")
            .err
            .matches("share one reporter")
            .count(),
        1
    );
}

#[test]
fn a_shared_stack_runs_in_each_place() {
    let twice = json!({"opcode": "control_if", "inputs": {"CONDITION": [2, [10, "true"]], "SUBSTACK": [2, "body"]}});
    let others = json!({"body": add_to_out("word".into()), "word": join(json!([10, "a"]), json!([10, "b"]))});
    let desk = desk(with_blocks(script(&[twice.clone(), twice], others)));
    assert_has(&traced(&desk, "a.sb3"), r#""out":["ab","ab"]"#);
    assert!(!desk.run("run a.sb3 --headless").err.contains("warning"));
}

#[test]
fn sharing_cannot_go_in_a_circle_or_double_without_end() {
    let doubling = |last: Json| {
        let mut others = json!({"j60": join(last, json!([10, ""]))});
        for at in 0..60 {
            let inner = Json::from(format!("j{}", at + 1));
            others[format!("j{at}")] = join(inner.clone(), inner);
        }
        run(with_blocks(script(&[add_to_out("j0".into())], others)))
    };
    doubling("j30".into()).refused_with("lead back to itself");
    doubling(json!([10, "a"]))
        .refused_with(&format!("more than {} blocks", limits::ARCHIVE_BLOCKS));
    doubling(json!([10, "a".repeat(4000)])).refused_with("take more than 384 MB");
}

#[test]
fn a_project_is_found_however_it_was_zipped() {
    let say = json!({"opcode": "looks_say", "inputs": {"MESSAGE": [1, [10, "hi"]]}});
    let json = project_json(json!({}), json!({"blocks": script(&[say], json!({}))}));
    let project = sb3(&json);
    let json = json.as_bytes();
    for bytes in [
        zip_of(&[("game.sb3", &project)]),
        zip_of(&[
            ("Ann/notes.txt", b""),
            ("Ann/Game.SB3", &project),
            ("__MACOSX/Ann/._Game.SB3", b"litter"),
        ]),
        zip_of(&[("Ann\\game.sb3", &project), ("Ann\\._game.sb3", b"litter")]),
        zip_of(&[("hand-in.zip", &zip_of(&[("game.sb3", &project)]))]),
        zip_of(&[
            ("old/square.svg", b"no picture"),
            ("a/game.sb3/project.json", json),
            ("a/game.sb3/square.svg", SQUARE),
        ]),
        zip_of(&[("game\\project.json", json), ("game\\square.svg", SQUARE)]),
        zip_of(&[
            ("backup.sb3", b"no project"),
            ("project.json", json),
            ("square.svg", SQUARE),
        ]),
    ] {
        let desk = desk(bytes);
        assert_eq!(desk.run("run a.sb3 --headless").succeeded().out, "S: hi\n");
        assert_has(&desk.run("check a.sb3").err, "0 errors, 0 warnings");
    }
}

#[test]
fn a_zip_without_one_project_is_refused_with_the_cause() {
    let project = sb3(&project_json(json!({}), json!({})));
    run(zip_of(&[("one.sb3", &project), ("b/two.sb3", &project)]))
        .refused_with("2 projects, such as `one.sb3` and `b/two.sb3`");
    run(project_json(json!({}), json!({})).into_bytes()).refused_with("a bare project.json");
    run(zip_of(&[("essay.txt", b"")])).refused_with("no project.json, and no .sb3");
    run(zip_of(&[("game.sb", b"ScratchV02")])).refused_with("Scratch 1.4");
    let wrapped =
        |times: usize| (0..times).fold(project.clone(), |inner, _| zip_of(&[("a.sb3", &inner)]));
    run(wrapped(3)).succeeded();
    run(wrapped(4)).refused_with("zipped more than 3 times");
}

#[test]
fn a_project_json_has_a_limit_on_its_size_and_on_its_values() {
    let json = project_json(json!({"filler": "@"}), json!({}));
    run(sb3(&json.replace('@', &" ".repeat(limits::JSON_BYTES))))
        .refused_with("larger than 128 MB");
    let zeros = format!("[{}0]", "0,".repeat(limits::JSON_VALUES));
    run(sb3(&json.replace("\"@\"", &zeros)))
        .refused_with(&format!("more than {} values", limits::JSON_VALUES));
}

#[test]
fn blocks_that_scratch_lacks_are_named_once() {
    let foreign = json!({"opcode": "text_setText"});
    let others = json!({
        "hat": {"opcode": "runtime_whenStop", "topLevel": true},
        "menu": {"opcode": "looks_costume", "topLevel": true, "fields": {"COSTUME": ["c"]}},
    });
    let desk = desk(with_blocks(script(&[foreign.clone(), foreign], others)));
    let warning = "Scratch has none of the blocks `runtime_whenStop`, `text_setText`, so";
    assert_eq!(
        desk.run("run a.sb3 --headless")
            .succeeded()
            .err
            .matches(warning)
            .count(),
        1
    );
    assert_eq!(
        desk.run("check a.sb3")
            .succeeded()
            .out
            .matches(warning)
            .count(),
        1
    );
}

#[test]
fn turbowarps_settings_are_named_if_they_change_anything() {
    let with = |settings: &str| {
        let text = format!("Configuration for https://turbowarp.org/\n{settings} // _twconfig_");
        desk(sb3(&project_json(
            json!({"comments": {"c": {"text": text}}}),
            json!({}),
        )))
    };
    let changed = with(
        r#"{"framerate":60,"runtimeOptions":{"maxClones":Infinity,"fencing":true},"width":480}"#,
    );
    let warning = "TurboWarp settings are not used here, as in Scratch: another frame rate, another limit on clones";
    assert_eq!(
        changed
            .run("run a.sb3 --headless")
            .err
            .matches(warning)
            .count(),
        1
    );
    let checked = changed.run("check a.sb3").out;
    assert_eq!(
        checked
            .matches(&format!("{warning} [not-scratch]\n"))
            .count(),
        1
    );
    let usual = with(
        r#"{"framerate":30,"runtimeOptions":{"maxClones":300,"miscLimits":true},"turbo":false,"hq":false}"#,
    );
    assert!(
        !usual
            .run("run a.sb3 --headless")
            .succeeded()
            .err
            .contains("TurboWarp")
    );
}

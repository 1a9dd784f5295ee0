//! What `check` leaves unsaid, or says once, beside the like mistake that it does name.

use crate::support::Desk;
use crate::warnings::findings;

const FLAG: &str = "when green flag clicked\n";

fn messages(text: &str, code: &str) -> Vec<String> {
    let found = findings(&Desk::with(&[("a.sb-text", text)]), "a.sb-text", code);
    let message = |finding: &serde_json::Value| finding["message"].as_str().unwrap().to_owned();
    found.iter().map(message).collect()
}

#[test]
fn what_is_meant_gets_no_warning_and_the_slip_beside_it_does() {
    for (code, meant, slip) in [
        (
            "never-runs",
            "say <is TurboWarp? :: custom-arg>",
            "say (height :: custom-arg)",
        ),
        (
            "missing-name",
            "\\u{200b}log [a] :: custom",
            "log [a] :: custom",
        ),
        (
            "missing-name",
            "show\n\ndefine spare\ngo to (Nobody v)",
            "spare\n\ndefine spare\ngo to (Nobody v)",
        ),
        (
            "missing-name",
            "show\n\nwhen backdrop switches to [BACKDROP1 v]\nhide",
            "show\n\nwhen backdrop switches to [night v]\nhide",
        ),
        (
            "unset-variable",
            "show\n\ndefine spare\nsay (lives)",
            "spare\n\ndefine spare\nsay (lives)",
        ),
        (
            "unset-variable",
            "say (join (WIDTH) (DEBUG))\n@variable WIDTH = 8",
            "say (DEBUG)",
        ),
        (
            "two-spellings",
            "set [_speed v] to (1)\nset [speed v] to (_speed)",
            "set [Speed v] to (1)\nset [speed v] to (Speed)",
        ),
        (
            "two-spellings",
            "say (username)\n@sprite B\n@variable username\nwhen this sprite clicked\nset [username v] to [a]",
            "say (username)\nset [username v] to [a]",
        ),
        (
            "unsent-message",
            "show\n\nwhen I receive [go v]",
            "show\n\nwhen I receive [go v]\nhide",
        ),
    ] {
        let found = |script| messages(&format!("{FLAG}{script}\n"), code);
        assert_eq!(found(meant), [""; 0], "{meant}");
        assert_eq!(found(slip).len(), 1, "{slip}");
    }
}

#[test]
fn unused_custom_blocks_get_one_warning_and_none_among_many_that_are_used() {
    let project = |used: usize| {
        let calls: String = (0..used).map(|at| format!("step{at}\n")).collect();
        let definitions = (0..100).map(|at| format!("\ndefine step{at}\nshow\n"));
        format!("{FLAG}{calls}{}", definitions.collect::<String>())
    };
    let found = messages(&project(4), "never-runs");
    assert!(
        found.len() == 1 && found[0].ends_with("`step4`, `step5`, `step6` or 92 more"),
        "{found:?}"
    );
    assert_eq!(messages(&project(5), "never-runs"), [""; 0]);
}

#[test]
fn a_missing_costume_is_named_once() {
    let text = format!(
        "{FLAG}{}",
        "switch costume to (run v)\nwait (1) seconds\n".repeat(3)
    );
    assert_eq!(
        messages(&text, "missing-name"),
        [
            "this sprite has no costume `run`, so this block cannot do its job; the name is in 2 more blocks of this sprite"
        ]
    );
}

#[test]
fn past_three_missing_names_the_rest_are_counted() {
    let blocks: String = (0..9).map(|at| format!("go to (Ghost{at} v)\n")).collect();
    let found = messages(&format!("{FLAG}{blocks}"), "missing-name");
    assert!(
        found.len() == 3 && found[2].ends_with("6 more missing names"),
        "{found:?}"
    );
}

#[test]
fn an_empty_menu_is_called_so() {
    for (block, outcome) in [
        ("point towards [ v]", "this block cannot do its job"),
        ("switch costume to [ v]", "this block cannot do its job"),
        ("wait until <key [ v] pressed?>", "this is never true"),
    ] {
        assert_eq!(
            messages(&format!("{FLAG}{block}\n"), "missing-name"),
            [format!("nothing is chosen in this menu, so {outcome}")]
        );
    }
}

#[test]
fn a_broadcast_that_lies_loose_is_pointed_out() {
    let text = "when I receive [go v]\nhide\n@script loose idle=true\nbroadcast (go v)\n";
    let found = findings(
        &Desk::with(&[("a.sb-text", text)]),
        "a.sb-text",
        "unsent-message",
    );
    assert!(found[0]["hint"].as_str().unwrap().contains("lies loose"));
}

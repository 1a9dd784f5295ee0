//! `expect a script like` and `expect no script like`.

use crate::support::{Desk, Done};

const CAT: &str = "@stage
@variable score = 0
@sprite Ball
when [space v] key pressed
hide

@sprite Cat
when green flag clicked
set [score v] to (0)
forever
  move (10) steps
  if <<touching (Ball v)?> and <(score) < (5)>> then
    cheer
  else
    set [color v] effect to (3)
  end
end

define cheer
repeat (2)
  say [Got you]
end
cheer

define never called
next costume

@script loose idle=true
turn right (15) degrees
";

fn mark(project: &str, tests: &str) -> Done {
    let desk = Desk::with(&[("p.sb-text", project), ("t.sb-text", tests)]);
    let mut done = desk.run("test t.sb-text --project p.sb-text --csv m.csv");
    done.out += &std::fs::read_to_string(desk.path("m.csv")).unwrap_or_default();
    done
}

fn ask(heading: &str, pattern: &str) -> Done {
    mark(
        CAT,
        &format!("@test t {heading}\nexpect a script like\n{pattern}\nend\n"),
    )
}

/// Whether the cat has it. `expect no script like` must say the opposite.
fn has(pattern: &str) -> bool {
    let test =
        |kind| format!("@test {kind} sprite=Cat\nexpect {kind} script like\n{pattern}\nend\n");
    let done = mark(CAT, &(test("a") + &test("no")));
    assert!(
        done.out.contains("1 passed; 1 failed") && done.err.is_empty(),
        "{pattern}\n{}{}",
        done.out,
        done.err
    );
    done.out.contains(": a ... ok")
}

#[test]
fn blocks_are_found_in_order_at_any_depth() {
    assert!(has("forever\nif <touching (Ball v)?> then\nend\nend"));
    assert!(has("set [score v] to (0)\nmove (10) steps"));
    assert!(!has("move (10) steps\nset [score v] to (0)"));
    assert!(!has("if <> then\nforever\nend\nend"));
    assert!(!has("forever\nset [score v] to (0)\nend"));
    assert!(!has("move () steps\nmove () steps"));
}

#[test]
fn an_empty_slot_takes_anything_and_a_filled_one_its_like() {
    assert!(has("move () steps"));
    assert!(has("move (10.0) steps"));
    assert!(!has("move (11) steps"));
    assert!(has("say [got you]"));
    assert!(has("set [ v] to []"));
    assert!(has("set [ v] effect to ()"));
    assert!(!has("set [ghost v] effect to ()"));
    assert!(has("if <touching ( v)?> then\nend"));
    assert!(!has("if <touching (edge v)?> then\nend"));
    assert!(!has("if <touching color []?> then\nend"));
}

#[test]
fn a_comparison_is_found_either_way_round() {
    assert!(has("if <(5) > (score)> then\nend"));
    assert!(!has("if <(5) < (score)> then\nend"));
    assert!(has("if <<() < ()> and <touching ( v)?>> then\nend"));
}

#[test]
fn an_if_does_not_hold_what_its_else_wraps() {
    assert!(has("if <> then\nsay []\nelse\nset [ v] effect to ()\nend"));
    assert!(!has("if <> then\nset [ v] effect to ()\nend"));
}

#[test]
fn a_hat_must_be_the_scripts_own() {
    assert!(has("when green flag clicked\nforever\nend"));
    assert!(has("when green flag clicked"));
    assert!(!has("when [ v] key pressed\nforever\nend"));
}

#[test]
fn a_reporter_on_its_own_line_is_found_in_any_slot() {
    assert!(has("forever\n<touching (Ball v)?>\nsay []\nend"));
    assert!(!has("(pick random () to ())"));
}

#[test]
fn a_definition_counts_where_it_is_called_and_loose_blocks_never() {
    assert!(has("forever\nif <> then\nsay []\nend\nend"));
    assert!(!has("next costume"));
    assert!(!has("turn right () degrees"));
}

#[test]
fn indentation_closes_a_pattern_and_the_test_goes_on() {
    let tests = "@test t sprite=Cat\nexpect a script like\n  when green flag clicked\n  forever\n    move () steps\n\
                 expect <(x position) = (-1)>\n";
    assert!(mark(CAT, tests).out.contains("(x position) is 10"));
}

#[test]
fn without_a_sprite_any_sprites_script_will_do() {
    assert_eq!(ask("", "hide").status, 0);
    assert_eq!(ask("", "move () steps").status, 0);
    assert_eq!(ask("sprite=Cat", "hide").status, 1);
}

#[test]
fn a_failure_says_what_is_there_and_what_is_not() {
    let done = ask("sprite=Cat", "forever\nif <> then\nhide\nshow\nend\nend");
    let lines = "`Cat` has no script of the kind that is asked for\nt.sb-text:2: expect a script like\n  \
                 forever is there\n    if <> then is there\n      hide is missing\n";
    assert!(done.out.contains(lines), "{}", done.out);
    assert!(
        done.out
            .contains("asked for; forever is there; if <> then is there; hide is missing")
    );
    let misplaced = ask("sprite=Cat", "forever\nset [score v] to ()\nend").out;
    assert!(misplaced.contains("to () is missing here, though it is used elsewhere"));
    let loose = ask("sprite=Cat", "turn right () degrees").out;
    assert!(loose.contains("degrees is only among blocks that nothing starts"));
}

#[test]
fn aliases_apply_in_a_pattern() {
    let tests = "@alias points = score\n@alias Kugel = ball\n@test t\nexpect a script like\n\
                 set [points v] to (0)\n<touching (Kugel v)?>\nend\n";
    assert_eq!(mark(CAT, tests).status, 0);
}

#[test]
fn a_missing_name_leaves_a_test_unmarked_only_if_another_name_would_fit() {
    assert!(!has("broadcast (go v)"));
    let project = "when green flag clicked\nbroadcast (start v)\n";
    let done = mark(
        project,
        "@test t\nexpect a script like\nbroadcast (go v)\nend\n",
    );
    assert!(
        done.out.contains("1 not marked") && done.out.contains("no message `go`; it has: start")
    );
}

#[test]
fn a_known_bug_can_be_a_missing_script() {
    assert_eq!(ask("sprite=Cat fails=true", "hide").status, 0);
}

#[test]
fn a_pattern_that_no_script_could_have_is_an_error() {
    ask("", "").refused_with("this describes no script");
    ask("", "expect <>").refused_with("no project's script has this block");
    ask("", "define jump").refused_with("by its custom blocks");
    ask("", "show\nwhen green flag clicked").refused_with("a test has no hat");
    mark(CAT, "@test t\nset [ v] effect to (1)\n").refused_with("this menu has no");
}

#[test]
fn calls_that_branch_are_searched_once() {
    let mut project = "when green flag clicked\nstep 0\n".to_owned();
    for step in 0..60 {
        let next = step + 1;
        project += &format!("\ndefine step {step}\nstep {next}\nstep {next}\n");
    }
    project += "\ndefine step 60\nshow\n";
    let done = mark(&project, "@test t\nexpect no script like\nhide\nend\n");
    assert_eq!(done.status, 0, "{}{}", done.out, done.err);
}

#[test]
fn a_search_past_its_limit_is_stopped() {
    let nested = |depth, core: &str| "<not ".repeat(depth) + core + &">".repeat(depth);
    let project = format!(
        "when green flag clicked\nwait until {}\n",
        nested(60, "<mouse down?>")
    );
    let tests = format!(
        "@test t\nexpect a script like\n{}\nend\n",
        nested(30, "<touching ( v)?>")
    );
    assert!(mark(&project, &tests).out.contains("which is the limit"));
}

#[test]
fn a_custom_block_may_have_the_same_words() {
    let project = "when green flag clicked\nexpect a script like\nsay [b]\n\ndefine expect a script like\nsay [a]\n";
    let done = Desk::with(&[("p.sb-text", project)]).run("run p.sb-text --headless");
    assert_eq!(done.out, "Sprite1: a\nSprite1: b\n");
}

#[test]
fn fmt_keeps_a_pattern() {
    let test = "@test t\nexpect a script like\n  when green flag clicked\n  forever\n    set [ v] effect to ()\n  end\nend\n";
    let desk = Desk::with(&[("p.sb-text", &format!("{CAT}\n{test}"))]);
    assert_eq!(desk.run("fmt p.sb-text").status, 0);
    let text = std::fs::read_to_string(desk.path("p.sb-text")).unwrap();
    assert!(text.ends_with(test), "{text}");
    assert_eq!(desk.run("test p.sb-text").status, 0);
}

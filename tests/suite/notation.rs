//! Scripts as lessons print them, each against the standard script that it means.

use proptest::prelude::*;

use crate::support::standard;

const FLAG: &str = "when green flag clicked | ";

#[track_caller]
fn reads(written: &str, meant: &str) {
    let read = standard(written);
    assert_eq!(read.strip_prefix(FLAG).unwrap_or(&read), meant);
}

#[test]
fn indentation_closes_a_block_that_has_no_end() {
    reads(
        "repeat 2\n  if <mouse down?> then\n    show\n  else\n    hide\n  stamp\npen up",
        "repeat (2) | if <mouse down?> then | show | else | hide | end | stamp | end | pen up",
    );
}

#[test]
fn with_neither_end_nor_indentation_a_block_runs_to_the_scripts_end() {
    reads("repeat 2\nshow\nhide", "repeat (2) | show | hide | end");
}

#[test]
fn with_all_its_ends_a_script_ignores_indentation() {
    reads(
        "repeat 2\n  show\nhide\n      end\n  stamp",
        "repeat (2) | show | hide | end | stamp",
    );
}

#[test]
fn ends_and_indentation_mix() {
    reads(
        "forever\n  if <> then\n    show\n  end\n  hide",
        "forever | if <> then | show | end | hide | end",
    );
    reads(
        "forever\n  if <> then\n    show\n  hide\nend",
        "forever | if <> then | show | end | hide | end",
    );
}

#[test]
fn an_else_belongs_to_the_if_that_it_lines_up_with() {
    reads(
        "if <> then\n  if <loud?> then\n    show\nelse\n  hide",
        "if <> then | if <loud?> then | show | end | else | hide | end",
    );
}

#[test]
fn numbers_need_no_brackets_and_menus_no_arrow() {
    reads("go to x:0 y: -1.5", "go to x: (0) y: (-1.5)");
    reads("set [speed] to 0", "set [speed v] to (0)");
    reads(
        "wait until <key (Space) pressed>",
        "wait until <key (space v) pressed?>",
    );
    reads("broadcast (go)", "broadcast (go v)");
}

#[test]
fn a_comma_is_a_decimal_point_only_in_round_brackets() {
    reads("say (join (0,5) [7,5])", "say (join (0.5) [7,5])");
}

#[test]
fn arithmetic_needs_no_brackets() {
    reads(
        "set [v] to (v) * -0.8 + 1",
        "set [v v] to (((v) * (-0.8)) + (1))",
    );
    reads(
        "move 10 - 4 - 3 * 2 steps",
        "move (((10) - (4)) - ((3) * (2))) steps",
    );
    reads(
        "go to x: (a) -1 y: -(b)",
        "go to x: ((a) - (1)) y: ((0) - (b))",
    );
    reads(
        "wait until (a) + 1 < 5 and not (b) = 2",
        "wait until <<((a) + (1)) < (5)> and <not <(b) = (2)>>>",
    );
    reads(
        "wait until <(a) > 1 or (b) < 2>",
        "wait until <<(a) > (1)> or <(b) < (2)>>",
    );
}

#[test]
fn bare_words_are_never_operands() {
    reads("change y by (y-vel)", "change y by (y-vel)");
}

#[test]
fn angle_brackets_are_told_from_comparisons() {
    reads("wait until <(a)>(b)>", "wait until <(a) > (b)>");
    reads("say (join (1) <(a)<(b)>)", "say (join (1) <(a) < (b)>)");
    reads(
        "wait until < < (a) < (b) > and < touching (edge v) > >",
        "wait until <<(a) < (b)> and <touching (edge v)?>>",
    );
    reads("when [timer v] > (1)", "when [timer v] > (1)");
}

#[test]
fn colours_have_names() {
    reads(
        "wait until <touching color [brown]?>",
        "wait until <touching color [#a52a2a]?>",
    );
    reads(
        "set pen color to [Brown]\n@color brown = #8b5a2b",
        "set pen color to [#8b5a2b]",
    );
}

#[test]
fn a_script_may_have_lost_its_line_breaks() {
    reads(
        "when flag clicked repeat (2) move 5 steps end say [hi] for 1 secs",
        "repeat (2) | move (5) steps | end | say [hi] for (1) seconds",
    );
    reads(
        "重複無限次如果<碰到[邊緣 v]?>那麼x改變(3) end end",
        "forever | if <touching (edge v)?> then | change x by (3) | end | end",
    );
}

#[test]
fn in_a_collapsed_line_a_comment_takes_as_few_words_as_it_can() {
    reads(
        "show hide // two words move (1) steps // last one",
        "show | hide // two words | move (1) steps // last one",
    );
    reads("show // hide", "show // hide");
}

#[test]
fn a_collapsed_line_may_define_and_call() {
    reads(
        "define hop (n) change y by (n) when flag clicked hop (3)",
        "define hop (n) | change y by (n) | when green flag clicked | hop (3)",
    );
}

#[test]
fn case_spacing_and_width_do_not_count() {
    reads(
        "WAIT   UNTIL ＜Touching （mouse pointer v）？＞",
        "wait until <touching (mouse-pointer v)?>",
    );
}

#[test]
fn languages_may_be_mixed_and_menus_translated() {
    reads(
        "Wenn Taste [Pfeil nach oben v] gedrückt wird\navancer de (x-Position) pas\n만약 <마우스를 클릭했는가?> (이)라면\ngo to (Mauszeiger v)",
        "when [up arrow v] key pressed | move (x position) steps | if <mouse down?> then | go to (mouse-pointer v) | end",
    );
}

#[test]
fn a_foreign_reporters_name_is_a_variable_in_an_english_file() {
    reads("move (Richtung) steps", "move (Richtung) steps");
    reads("gehe (Richtung) er Schritt", "move (direction) steps");
}

#[test]
fn a_name_is_a_parameter_then_declared_then_a_block() {
    let text = "@variable size = 1\ndefine grow (timer)\nsay (join (timer) (join (size) (answer)))\nsay (size :: looks)";
    let project = crate::support::project(text);
    let mut opcodes = Vec::new();
    project.targets[1].visit(&mut |block| opcodes.push(block.opcode.spec().id));
    let reporters: Vec<_> = opcodes
        .into_iter()
        .filter(|id| !["procedures_definition", "looks_say", "operator_join"].contains(id))
        .collect();
    assert_eq!(
        reporters,
        [
            "argument_reporter_string_number",
            "data_variable",
            "sensing_answer",
            "looks_size"
        ]
    );
}

#[test]
fn blocks_that_are_spelt_alike_are_told_by_their_slots() {
    let opcode = |text: &str| {
        crate::support::project(&format!("@list l\n@sprite A\nsay {text}")).targets[1].scripts[0]
            .blocks[1]
            .inputs[0]
            .block()
            .unwrap()
            .opcode
            .spec()
            .id
    };
    assert_eq!(
        [
            "(length of [l v])",
            "(length of [l])",
            "(length of [word])",
            "(length of (l))"
        ]
        .map(opcode),
        [
            "data_lengthoflist",
            "data_lengthoflist",
            "operator_length",
            "operator_length"
        ]
    );
    assert_eq!(
        ["([sqrt v] of (4))", "([size v] of [A v])"].map(opcode),
        ["operator_mathop", "sensing_of"]
    );
}

#[test]
fn added_lines_run_and_removed_ones_do_not() {
    reads(
        "repeat 2\n  show\n-   hide\n+   stamp\n+ pen up",
        "repeat (2) | show | stamp | end | pen up",
    );
    reads(
        "forever\n    show\n+   stamp\n    hide",
        "forever | show | stamp | hide | end",
    );
    reads("- repeat 2\nshow\n- end\nhide", "show | hide");
}

#[test]
fn blocks_after_a_blank_line_continue_an_event_that_can_take_them() {
    reads(
        "when this sprite clicked\n\nshow\n\nhide",
        "when this sprite clicked | show | hide",
    );
    reads(
        "when this sprite clicked\nforever\n  show\n\nhide",
        "when this sprite clicked | forever | show | end | when green flag clicked | hide",
    );
    reads(
        "when this sprite clicked\nshow\n@variable a\nhide",
        "when this sprite clicked | show | when green flag clicked | hide",
    );
    reads("show\n\nhide", "show | when green flag clicked | hide");
}

#[test]
fn an_idle_group_does_not_start() {
    assert_eq!(standard("@script spare idle=true\nshow"), "show");
}

#[test]
fn a_comment_turns_screen_refresh_off() {
    let warp = |text: &str| {
        crate::support::project(text).targets[1].scripts[0].blocks[0]
            .custom
            .as_ref()
            .unwrap()
            .warp
    };
    assert_eq!(
        [
            "define a // Run without screen refresh",
            "define a // run quickly"
        ]
        .map(warp),
        [true, false]
    );
}

#[test]
fn braces_stand_for_ends() {
    reads(
        "if <> then {\nshow\n} else {\nhide\n}\nstamp",
        "if <> then | show | else | hide | end | stamp",
    );
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_past_it() {
    let read = |depth: usize| {
        let text = format!("wait until {}{}", "<not ".repeat(depth), ">".repeat(depth))
            .replace("not >", ">");
        greenflag::internals::text::read(&text, &greenflag::internals::text::NoFiles).1
    };
    let [within, past] = [1000, 1001].map(read);
    assert_eq!(within, []);
    assert!(past[0].message.contains("1000 deep"), "{past:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_of_tokens_is_read_or_reported(tokens in proptest::collection::vec(proptest::sample::select(&[
        "(", ")", "<", ">", "[", "]", " v", " ", "\n", "\n  ", "\n+ ", "\n- ", "//", "::", " custom", "\\", "1", "-2", "+", "=", "not ", " and ", "a", "é", "若",
        "define ", "if ", "else", "end", "repeat ", "say ", "set ", " to ", "item ", " of ", "when flag clicked", "stop ", "{", "}", "...",
        "\n@sprite ", "\n@list ", "\n@monitor ", "\n@pixels r=red", "\n| ", "\n@costume ", "\n@tilemap m size=1", "\"", "x=", ",",
    ][..]), 0..24)) {
        let source = greenflag::internals::model::diagnostic::Source::new("jumble", tokens.concat());
        let (project, diagnostics) = greenflag::internals::text::read(&source.text, &greenflag::internals::text::NoFiles);
        prop_assert_eq!(source.render(&diagnostics).is_empty(), diagnostics.is_empty());
        if !diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            let playable = greenflag::internals::engine::vm::Playable::new(project, greenflag::internals::engine::compile::Purpose::Running);
            let _ = greenflag::internals::engine::vm::Machine::new(playable, 1).step([]);
        }
    }
}

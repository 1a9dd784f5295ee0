//! Scripts as people type them: each has the meaning that its reader sees, or its place is named.

use greenflag::internals::model::diagnostic::{Code, Diagnostic};
use greenflag::internals::text;
use greenflag::internals::text::NoFiles;

use crate::support::standard;

fn findings(text: &str) -> Vec<Diagnostic> {
    text::read(text, &NoFiles).1
}

/// The lines of both are parted by ` | `.
#[track_caller]
fn means(typed: &str, bracketed: &str) {
    let (typed, bracketed) = (typed.replace(" | ", "\n"), bracketed.replace(" | ", "\n"));
    assert_eq!(standard(&typed), standard(&bracketed), "{typed}");
    assert!(
        findings(&typed).is_empty(),
        "{typed}\n{:#?}",
        findings(&typed)
    );
}

#[track_caller]
fn is_doubted(typed: &str, place: &str) {
    let typed = typed.replace(" | ", "\n");
    let found = findings(&typed);
    let places: Vec<_> = found
        .iter()
        .map(|found| (found.code, &typed[found.span.range()]))
        .collect();
    assert_eq!(places, [(Code::Ambiguous, place)], "{typed}");
}

#[test]
fn names_are_brought_in_by_the_commands_that_set_them() {
    means(
        "change x by speed | Set Speed to 5",
        "change x by (Speed) | set [Speed v] to (5)",
    );
    means("set the time to live to 5", "set [time to live v] to (5)");
    means(
        "set gap to distance to mouse-pointer",
        "set [gap v] to (distance to (mouse-pointer v))",
    );
    means(
        "set timer to 30 | say timer",
        "set [timer v] to (30) | say (timer :: variables)",
    );
    means("set up? to 1 | say up?", "set [up? v] to (1) | say (up?)");
    means(
        "add 4 to marks | say length of marks",
        "add (4) to [marks v] | say (length of [marks v])",
    );
    means(
        "define jump (height) | change y by Height",
        "define jump (height) | change y by (height)",
    );
    means(
        "@variable Lives | change lives by -1",
        "@variable Lives | change [Lives v] by (-1)",
    );
}

#[test]
fn the_longest_wording_is_meant() {
    means("set ghost effect to 50", "set [ghost v] effect to (50)");
    means("set pen color to red", "set pen color to [#ff0000]");
    means(
        "go to front layer | go to mouse-pointer",
        "go to [front v] layer | go to (mouse-pointer v)",
    );
    means(
        "say Thanks for playing for 1 second",
        "say [Thanks for playing] for (1) seconds",
    );
    means(
        "broadcast game over and wait",
        "broadcast (game over v) and wait",
    );
    means(
        "When the green flag is clicked: | Move 1 step",
        "when green flag clicked | move (1) steps",
    );
    means("create a clone of myself", "create clone of (myself v)");
}

#[test]
fn operators_go_by_the_usual_precedence() {
    means(
        "set a to 1 | set a to a - 2 - a * -3",
        "set [a v] to (1) | set [a v] to (((a) - (2)) - ((a) * (-3)))",
    );
    means(
        "set a to 1 | set a to -a | set a to a-1",
        "set [a v] to (1) | set [a v] to ((0) - (a)) | set [a v] to ((a) - (1))",
    );
    means(
        "wait until x position < 5 and y position > 3 or not touching edge",
        "wait until <<<(x position) < (5)> and <(y position) > (3)>> or <not <touching (edge v)?>>>",
    );
    means(
        "set a to 1 | wait until <a < timer>",
        "set [a v] to (1) | wait until <(a) < (timer)>",
    );
    means(
        "set a to 1 | move (a + 1) steps",
        "set [a v] to (1) | move ((a) + (1)) steps",
    );
    means(
        "say (length of [hello] - (1))",
        "say ((length of [hello]) - (1))",
    );
    means(
        "move (-x position) steps",
        "move ((0) - (x position)) steps",
    );
    means(
        "set a to 1 | say join \"a: \" a + 1",
        "set [a v] to (1) | say (join [a: ] ((a) + (1)))",
    );
}

#[test]
fn text_may_be_quoted_or_bare() {
    means(
        "say \"1 + (2\" | say 'it' | think I don't know!",
        "say [1 + (2] | say [it] | think [I don't know!]",
    );
    means("say Round 1 | say (\"Hi\")", "say [Round 1] | say [Hi]");
    means(
        "say one; ask What is 3 + 4? and wait",
        "say [one] | ask [What is 3 + 4?] and wait",
    );
    means("wait until answer = yes", "wait until <(answer) = [yes]>");
    means(
        "set score to 1 | say \"score\" | say score",
        "set [score v] to (1) | say [score] | say (score)",
    );
}

#[test]
fn other_languages_are_typed_too() {
    means(
        "setze Punkte auf 0,5 | sage Punkte",
        "set [Punkte v] to (0.5) | say (Punkte)",
    );
    means(
        "cacher | dire « Salut » pendant 2 secondes",
        "hide | say [Salut] for (2) seconds",
    );
    means(
        "якщо <не торкається [edge v] ?> то",
        "if <not <touching (edge v)?>> then",
    );
    let dutch = "wanneer op de groene vlag wordt geklikt | maak score 4 | zeg score";
    means(dutch, "set [score v] to (4) | say (score)");
    means("隐藏 | 将分数设为0", "hide | set [分数 v] to (0)");
}

#[test]
fn a_name_in_square_brackets_is_the_variable_where_only_a_number_fits() {
    let set = "set [speed v] to (3) | ";
    for slot in ["[speed]", "[speed v]", "(speed v)"] {
        means(
            &format!("{set}change x by {slot}"),
            &format!("{set}change x by (speed)"),
        );
        means(
            &format!("{set}say ({slot} * (2))"),
            &format!("{set}say ((speed) * (2))"),
        );
    }
    means("set x to [mouse x]", "set x to (mouse x)");
    assert!(!standard("set [speed v] to (3)\nchange x by [\\speed]").contains("(speed)"));
    assert!(
        findings("change x by [speed]")[0]
            .message
            .contains("counts as 0")
    );
}

#[test]
fn a_block_on_the_line_of_its_if_is_all_that_the_if_wraps() {
    let closed = "if <mouse down?> then | show | end | hide";
    means("if <mouse down?> then show | hide", closed);
    means("if mouse down then show | hide", closed);
    means(
        "if mouse down then show |   stamp | hide",
        "if <mouse down?> then | show | stamp | end | hide",
    );
    means(
        "if mouse down then show | else stamp | hide",
        "if <mouse down?> then | show | else | stamp | end | hide",
    );
    means(
        "repeat 2 | if mouse down then show | hide | end | stamp",
        &format!("repeat (2) | {closed} | end | stamp"),
    );
}

#[test]
fn an_end_may_say_what_it_closes() {
    means("forever | show | end forever", "forever | show | end");
    means(
        "repeat 2 times | if mouse down then |   show | end repeat | hide",
        "repeat (2) | if <mouse down?> then | show | end | end | hide",
    );
}

#[test]
fn a_list_is_no_set_of_marks() {
    let script = "when green flag clicked | repeat (2) | show | end | hide";
    means(
        "- when green flag clicked | - repeat 2 |   - show | - hide",
        script,
    );
    means(
        "when green flag clicked: | - repeat 2 | - show | - end | - hide",
        script,
    );
    means(
        "8. when green flag clicked | 9. repeat 2 |    - show | 10. hide",
        script,
    );
    means(
        "* when green flag clicked | * repeat 2 |   • show | * hide",
        script,
    );
    means(
        "when green flag clicked | repeat 2 times |   - show | hide",
        script,
    );
    means("show | - hide | stamp :: - | pen up :: +", "show | pen up");
}

#[test]
fn two_fair_readings_are_named() {
    is_doubted(
        "repeat 2 |   if <> then |     show | end | hide",
        "if <> then",
    );
    is_doubted(
        "when [a v] key pressed | show |  | forever | hide",
        "forever",
    );
    is_doubted(
        "when [a v] key pressed | show |  | - when green flag clicked | - hide",
        "when green flag clicked",
    );
    is_doubted(
        "set score to 1 | say Your score is score",
        "Your score is score",
    );
    is_doubted(
        "set n to 1 | say pick random 1 to n + 1",
        "pick random 1 to n",
    );
    is_doubted("set jump to 1 | switch costume to jump", "jump");
    is_doubted(
        "repeat 2 | if <> then | show | hide | end repeat",
        "if <> then",
    );
    is_doubted("say Hello, then wait 1 second", "Hello, then wait 1 second");
    is_doubted(
        "show | Think about why this works.",
        "Think about why this works.",
    );
    is_doubted("Set up to start | show", "Set up to start");
    is_doubted("set direction to 90", "direction");
    is_doubted("change color by 25", "color");
    is_doubted("when I receive go | - show | - hide", "when I receive go");
    is_doubted("set timer to 0 | wait until timer > 1", "timer");
    means(
        "set timer to 3 | change timer by -1 | say timer",
        "set [timer v] to (3) | change [timer v] by (-1) | say (timer :: variables)",
    );
    is_doubted("set lives to 3 | change life by -1", "life");
    is_doubted("set lives to three", "three");
    is_doubted("set score to 1,000", "1,000");
    is_doubted("say x", "x");
    is_doubted(
        "@sprite Cat | @variable hp = 3 | @sprite Dog | say hp",
        "hp",
    );
    is_doubted("say 3-2-1", "3-2-1");
    is_doubted("set day to 2024-01-05", "2024-01-05");
    is_doubted("say See https://example.org", "See https:");
    is_doubted("say Game over stop all", "Game over stop all");
    is_doubted("ändere Richtung um 10", "Richtung");
    is_doubted("set [n v] to (1) | say [n v]", "[n v]");
    means(
        "when [a v] key pressed |   show |  |   hide",
        "when [a v] key pressed | show | hide",
    );
}

#[test]
fn a_slip_is_an_error_whose_edit_mends_it() {
    for (slip, mended) in [
        ("mvoe 10 steps", "move 10 steps"),
        ("repaet 10 times", "repeat 10 times"),
        ("5. move 10 stpes", "5. move 10 steps"),
        ("change x by sped", "change x by speed"),
        ("change scroe by 1", "change score by 1"),
        ("say scroe", "say score"),
        ("set sise to 50", "set size to 50"),
        ("change ghost efect by 5", "change ghost effect by 5"),
        ("say Hello for 2 secnds", "say Hello for 2 seconds"),
        ("if scroe = 10 then", "if score = 10 then"),
        ("if score >= 10 then", "if not <score < 10> then"),
        (
            "wait until <(score) != (1)>",
            "wait until <not <(score) = (1)>>",
        ),
        (
            "set speed to pick randm 1 to 10",
            "set speed to pick random 1 to 10",
        ),
        ("go to (1) (2)", "go to x: (1) y: (2)"),
        (
            "say (pick randm (1) to (6))",
            "say (pick random (1) to (6))",
        ),
        ("set [gost v] effect to (1)", "set [ghost v] effect to (1)"),
    ] {
        let mut text = format!("set score to 0\nset speed to score\nsay speed\n{slip}");
        let found = findings(&text);
        let [Diagnostic { fix: Some(fix), .. }] = &found[..] else {
            panic!("{slip}: {found:#?}")
        };
        assert!(found[0].is_error(), "{slip}");
        text.replace_range(fix.span.range(), &fix.replacement);
        assert_eq!(text.lines().last(), Some(mended));
        assert!(findings(&text).is_empty(), "{text}");
    }
}

#[test]
fn what_fits_no_block_is_refused_with_no_edit() {
    for line in [
        "move ten steps",
        "say Hello for two seconds",
        "set speed to 5 steps",
        "set n to a random number",
        "say \"Score: \" + score",
        "wait until !touching edge",
        "wait until <!touching [edge v]?>",
        "wait until touching edge or ball",
        "turn 15 degrees",
        "when Cat clicked",
        "then green flag clicked",
        "sage [Hallo]\nsenke [Tempo]",
        "показаться\nждать (score)",
        "change weather by [winter v]",
    ] {
        let found = findings(&format!("set score to 0\n{line}"));
        assert!(
            found
                .iter()
                .any(|found| found.is_error() && found.fix.is_none()),
            "{line}: {found:#?}"
        );
    }
}

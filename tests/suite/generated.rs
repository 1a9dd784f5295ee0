//! Random programs, for the properties that must hold of any.

use proptest::prelude::*;
use proptest::sample::select;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    // `PROPTEST_CASES` asks for a longer search.
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    ProptestConfig {
        cases,
        failure_persistence: None,
        rng_seed,
        ..ProptestConfig::default()
    }
}

fn value() -> impl Strategy<Value = String> {
    let leaves = [
        "(0)",
        "(1)",
        "(2)",
        "(-3)",
        "(0.5)",
        "(7)",
        "(1e21)",
        "[]",
        "[a]",
        "[Text]",
        "[1.50]",
        "[last]",
        "[NaN]",
        "[Infinity]",
        "(a)",
        "(a)",
        "(b)",
        "(b)",
        "(own)",
        "(n)",
        "(x position)",
        "(timer)",
        "(length of [list v])",
    ];
    select(leaves.to_vec())
        .prop_map(str::to_owned)
        .prop_recursive(3, 8, 2, |inner| {
            let forms = [
                "(A + B)",
                "(A - B)",
                "(A * B)",
                "(A / B)",
                "(A mod B)",
                "(join A B)",
                "(letter A of B)",
                "(round A)",
                "(pick random A to B)",
                "(item A of [list v])",
                "(item # of A in [list v])",
                "([sqrt v] of A)",
                "([floor v] of A)",
                "([abs v] of A)",
                "([ceiling v] of A)",
                "(length of (join A []))",
                "<A < B>",
                "<A = B>",
            ];
            (select(forms.to_vec()), inner.clone(), inner)
                .prop_map(|(form, a, b)| filled(form, &[a, b]))
        })
}

fn filled(form: &str, parts: &[String]) -> String {
    let part = |letter: char| {
        ('A'..='C')
            .position(|slot| slot == letter)
            .map_or(letter.to_string(), |at| parts[at].clone())
    };
    form.chars().map(part).collect()
}

fn condition() -> impl Strategy<Value = String> {
    let forms = [
        "<A < B>",
        "<A > B>",
        "<A = B>",
        "<not <A = B>>",
        "<<A < B> or <B = A>>",
        "<<A > B> and <touching [edge v]?>>",
        "<touching [other v]?>",
        "<(join A []) contains B?>",
        "<key [space v] pressed?>",
    ];
    (select(forms.to_vec()), value(), value()).prop_map(|(form, a, b)| filled(form, &[a, b]))
}

/// Blocks that may call `f`, if it is `callable`.
fn stack(callable: bool) -> impl Strategy<Value = String> {
    let mut forms = vec![
        "set [a v] to A",
        "set [b v] to A",
        "set [own v] to A",
        "change [a v] by A",
        "change [b v] by A",
        "add A to [list v]",
        "replace item A of [list v] with B",
        "delete A of [list v]",
        "insert A at B of [list v]",
        "change x by A",
        "turn right A degrees",
        "say A",
        "wait (0.05) seconds",
        "glide (0.1) secs to x: A y: B",
        "broadcast [go v]",
        "pen down",
        "next costume",
        "say A for (0.05) seconds",
        "if <(a) = (0.5)> then\nstart sound A\nend",
        "if <(b) = (7)> then\nset volume to A %\nend",
        "missing A :: custom",
    ];
    forms.extend(
        callable
            .then_some(["f A", "f (3)", "g A", "create clone of [myself v]"])
            .into_iter()
            .flatten(),
    );
    let command =
        (select(forms), value(), value()).prop_map(|(form, a, b)| filled(form, &[a, b]) + "\n");
    let block = command.prop_recursive(3, 12, 3, |inner| {
        let body =
            || proptest::collection::vec(inner.clone(), 1..4).prop_map(|blocks| blocks.concat());
        let forms = [
            "if A then\nBend\n",
            "if A then\nBelse\nCend\n",
            "repeat (3)\nBend\n",
            "if A then\nBstop [this script v]\nend\n",
        ];
        (select(forms.to_vec()), condition(), body(), body())
            .prop_map(|(form, a, b, c)| filled(form, &[a, b, c]))
    });
    proptest::collection::vec(block, 1..4).prop_map(|blocks| blocks.concat())
}

pub fn program() -> impl Strategy<Value = String> {
    ([stack(true), stack(true), stack(false), stack(false), stack(false), stack(false)]).prop_map(|[main, key, message, clone, f, g]| {
        format!(
            "@stage\n@variable a = 1\n@variable b = 2\n@variable n = 3\n@list list = 1, 2, x\n@sprite other x=30\n@sprite actor\n@variable own = 0\n\
             when green flag clicked\nforever\n{main}move (1) steps\nend\n\nwhen [space v] key pressed\n{key}\n\
             when I receive [go v]\n{message}\nwhen I start as a clone\n{clone}delete this clone\n\n\
             define f (n) // run without screen refresh\n{f}if <<(n) > (0)> and <(n) < (4)>> then\nf ((n) - (1))\nend\n\ndefine g (n)\n{g}"
        )
    })
}

/// The same, with most of its work in loops that run without screen refresh.
pub fn hot_program() -> impl Strategy<Value = String> {
    let never_waits = |blocks: String| {
        let waits = |line: &&str| {
            line.starts_with("wait") || line.starts_with("glide") || line.ends_with("seconds")
        };
        blocks
            .lines()
            .filter(|line| !waits(line))
            .flat_map(|line| [line, "\n"])
            .collect::<String>()
    };
    (program(), stack(true), stack(true)).prop_map(move |(program, first, second)| {
        format!(
            "{}\nwhen green flag clicked\nforever\nlap (a)\nwait (0) seconds\nend\n\ndefine lap (n) // run without screen refresh\nrepeat (12)\n\
             set [a v] to (pick random (-2) to (5))\nstep (a)\nstep (b)\nset [b v] to (letter (1) of (b))\n{}end\n\ndefine step (n)\n{}",
            never_waits(program).replace("move (1) steps", "move (1) steps\nwait (0) seconds"),
            never_waits(first).replace("stop [this script v]", "change [own v] by (1)"),
            never_waits(second)
        )
    })
}

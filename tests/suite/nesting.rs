//! The deepest blocks that the limits allow, on small stacks.

use greenflag::Run;
use greenflag::internals::engine::compile::Purpose;
use greenflag::internals::model::{limits, stack};
use greenflag::internals::open::{Options, open_text};

use crate::support::Desk;

/// A `say` that says 1, inside C blocks and around reporters.
fn nested(wraps: usize, reporters: usize) -> String {
    let value = format!(
        "{}[1]{}",
        "(join [] ".repeat(reporters),
        ")".repeat(reporters)
    );
    format!(
        "when flag clicked\n{}say {value}\n{}",
        "if <(1) = (1)> then\n".repeat(wraps),
        "end\n".repeat(wraps)
    )
}

/// Operators without brackets make blocks too, so this is deeper still.
fn deepest() -> String {
    let chain = format!("({}1)", "- ".repeat(2 * limits::NESTING));
    nested(limits::NESTING, limits::NESTING - 1).replace("[1]", &chain)
}

fn on_a_stack_of(bytes: usize, work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new()
        .stack_size(bytes)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_run_on_a_small_thread_loads_copies_compares_prints_and_drops_them() {
    on_a_stack_of(512 << 10, || {
        let mut run = Run::from_text(&deepest(), 1).unwrap();
        run.step(1).unwrap();
        assert_eq!(
            run.machine().targets().last().unwrap().speech().to_string(),
            "1"
        );
        let loaded = stack::with_room(|| open_text(&deepest(), Purpose::Running))
            .ok()
            .unwrap();
        let project = loaded.playable.project();
        assert!(project.clone() == *project);
        assert_eq!(
            format!("{project:?}").matches("Join").count(),
            limits::NESTING - 1
        );
        let reporter = format!("{}[2]{}", "(join [] ".repeat(990), ")".repeat(990));
        assert_eq!(run.value("Sprite1", &reporter).unwrap().to_number(), 2.0);
    });
}

#[test]
fn an_sb3_opens_on_a_small_thread() {
    for text in [nested(990, 0), nested(0, 990)] {
        let desk = Desk::with(&[("a.sb-text", &text)]);
        desk.run("convert a.sb-text a.sb3").succeeded();
        on_a_stack_of(512 << 10, move || {
            let mut run = Run::open(desk.path("a.sb3"), &Options::default(), 1).unwrap();
            run.step(1).unwrap();
            assert_eq!(
                run.machine().targets().last().unwrap().speech().to_string(),
                "1"
            );
        });
    }
}

#[test]
fn deep_calls_without_screen_refresh_fit_any_thread() {
    let text = "down (300000)\n\ndefine down (n) // run without screen refresh\n\
                if <(n) > (0)> then\ndown ((n) - (1))\nchange [depth] by 1";
    for bytes in [128 << 10, 1 << 20] {
        on_a_stack_of(bytes, move || {
            let mut run = Run::from_text(text, 1).unwrap();
            run.step(3).unwrap();
            assert_eq!(run.value("Stage", "depth").unwrap().to_number(), 300_000.0);
        });
    }
}

#[cfg(unix)]
#[test]
fn every_command_takes_them_on_a_main_stack_of_1_mb() {
    let chapters =
        "@variant other\n@sprite Sprite1 x=5\n@test runs\nwait (1) frames\nexpect <(1) = (1)>\n";
    let desk = Desk::with(&[
        ("a.sb-text", &(deepest() + chapters)),
        ("b.sb-text", &nested(490, 490)),
        ("page.md", &format!("```blocks\n{}```\n", deepest())),
        // Written out, the operators of the deepest get brackets, which would pass the limit.
        ("less.md", &format!("```blocks\n{}```\n", nested(990, 990))),
    ]);
    for arguments in [
        "run a.sb-text --headless --frames 2",
        "debug a.sb-text --terminal",
        "check a.sb-text page.md",
        "test a.sb-text",
        "compare a.sb-text --frames 2 --html a.html",
        "parse a.sb-text",
        "new c --from less.md",
        "convert a.sb-text a.sb3",
        "fmt b.sb-text",
        "convert b.sb-text b.sb3",
        "convert b.sb3 d.sb-text",
        "check b.sb3",
    ] {
        let mut command = std::process::Command::new("sh");
        command.args([
            "-c",
            "ulimit -s 1024 && exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_greenflag"),
        ]);
        let output = command
            .args(arguments.split(' '))
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        if arguments == "convert a.sb-text a.sb3" {
            // An `.sb3` counts C blocks and reporters together, so these are past its limit.
            assert_eq!(output.status.code(), Some(2), "{errors:.300}");
            assert!(
                errors.contains("its blocks are nested more than 1000 deep"),
                "{errors:.300}"
            );
        } else {
            assert!(output.status.success(), "{arguments}: {errors:.300}");
        }
    }
}

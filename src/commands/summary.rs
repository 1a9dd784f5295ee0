//! Where things stand at the end of a headless run, in a few lines.

use std::fmt::Write;

use crate::engine::vm::{FRAMES_PER_SECOND, Machine, TargetView};
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::model::value::Value;

const MOST_TARGETS: usize = 12;
const MOST_VALUES: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Frames,
    AtRest,
    Minute,
    Interrupted,
}

pub fn summary(machine: &Machine, ending: Ending) -> String {
    let running = match machine.running_scripts() {
        0 => "no script is running".to_owned(),
        count => format!("{} still running", counted(count, "script")),
    };
    let why = match ending {
        Ending::Frames => running,
        Ending::AtRest if machine.question().is_some() => {
            "a question waits for an answer; give one with --input".to_owned()
        }
        Ending::AtRest => "nothing is left to happen".to_owned(),
        Ending::Minute => format!("stopped after a minute, with {running}; --frames runs longer"),
        Ending::Interrupted => format!("interrupted, with {running}"),
    };
    let seconds = Value::Number(machine.frame() as f64 / FRAMES_PER_SECOND as f64).brief();
    let mut text = format!(
        "Ran {} ({seconds} s): {why}.\n",
        counted(machine.frame() as usize, "frame")
    );
    let originals: Vec<_> = machine
        .targets()
        .filter(|target| !target.is_clone())
        .collect();
    for target in originals.iter().take(MOST_TARGETS) {
        let clones = machine
            .targets()
            .filter(|other| other.is_clone() && other.name() == target.name())
            .count();
        let clones = if clones == 0 {
            String::new()
        } else {
            format!("; also {}", counted(clones, "clone"))
        };
        let _ = writeln!(
            text,
            "  {}: {}{clones}",
            printable(&excerpt(target.name())),
            printable(&facts(target).join(", "))
        );
    }
    if originals.len() > MOST_TARGETS {
        let _ = writeln!(
            text,
            "  and {}",
            counted(originals.len() - MOST_TARGETS, "more sprite")
        );
    }
    text
}

fn facts(target: &TargetView<'_>) -> Vec<String> {
    let number = |number: f64| Value::Number(number).brief();
    let mut facts = if target.is_stage() {
        vec![format!("backdrop {}", excerpt(target.costume_name()))]
    } else {
        let [x, y] = target.position().map(number);
        vec![
            format!("x {x}"),
            format!("y {y}"),
            format!("direction {}", number(target.direction())),
            format!("costume {}", excerpt(target.costume_name())),
        ]
    };
    facts.extend((target.size() != 100.0).then(|| format!("size {}", number(target.size()))));
    facts.extend((!target.is_visible()).then(|| "hidden".to_owned()));
    let variables = target
        .variables()
        .map(|(name, value)| format!("{} = {}", excerpt(name), value.brief()));
    let mut values =
        variables.chain(target.lists().map(|(name, items)| {
            format!("{} has {}", excerpt(name), counted(items.len(), "item"))
        }));
    facts.extend(values.by_ref().take(MOST_VALUES));
    facts.extend(
        Some(values.count())
            .filter(|more| *more > 0)
            .map(|more| format!("and {more} more")),
    );
    facts
}

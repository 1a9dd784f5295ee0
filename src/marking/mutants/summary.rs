//! Says how many mutants the tests notice, and lists the others by their cure.

use std::fmt::Write;

use super::{Choice, Fate, Mutation};
use crate::model::diagnostic::{Source, counted, printable};
use crate::model::project::Project;

/// For each fate but the first, what the count calls it and what stands above its list.
const SECTIONS: [(&str, &str); 4] = [
    (
        "missed",
        "Missed. The project does something else, and no test minds. If it matters, expect it:",
    ),
    (
        "in blocks that no test runs",
        "In blocks that no test runs. Write a test that gets there:",
    ),
    (
        "with no effect",
        "With no effect on the sprites, the pen or the variables in any test. If one matters, test for longer or from another scene:",
    ),
    ("undecided", "Undecided, since they were stopped:"),
];

/// Its place among the [`SECTIONS`], and its entry there.
fn entry(fate: &Fate) -> Option<(usize, String)> {
    match fate {
        Fate::Noticed => None,
        Fate::Missed { change, sign } => Some((0, format!("{change}\n        {sign}"))),
        Fate::Unrun { change } => Some((1, change.clone())),
        Fate::Harmless { change } => Some((2, change.clone())),
        Fate::Undecided { why } => Some((3, why.clone())),
    }
}

/// `fates` are those of the choice's mutations, and `source` is the model's.
pub fn summary(model: &Project, source: &Source, choice: &Choice, fates: &[Fate]) -> String {
    let mut sections: [Vec<(&Mutation, String)>; 4] = Default::default();
    let mut noticed = 0;
    for (mutation, fate) in choice.mutations.iter().zip(fates) {
        match entry(fate) {
            Some((section, words)) => sections[section].push((mutation, words)),
            None => noticed += 1,
        }
    }
    let mut text = String::new();
    let mut result = format!(
        "the tests notice {noticed} of {}",
        counted(fates.len(), "small change")
    );
    for ((name, heading), entries) in SECTIONS.iter().zip(&sections) {
        if !entries.is_empty() {
            let _ = write!(text, "\n{heading}\n{}", by_script(model, source, entries));
            let _ = write!(result, "; {} {name}", entries.len());
        }
    }
    if choice.possible > fates.len() {
        let _ = writeln!(
            text,
            "\nnote: of {} possible changes, {} were tried, which is the limit. They are spread evenly.",
            choice.possible,
            fates.len()
        );
    }
    format!("{text}\nmutants: {result}\n")
}

fn by_script(model: &Project, source: &Source, entries: &[(&Mutation, String)]) -> String {
    let mut text = String::new();
    for script in entries.chunk_by(|(a, _), (b, _)| (a.target, a.script) == (b.target, b.script)) {
        let first = script[0].0;
        let owner = &model.targets[first.target];
        let hat = owner.scripts[first.script].blocks[0].span;
        let _ = writeln!(
            text,
            "  {}, {}",
            printable(&owner.name),
            source.describe(hat)
        );
        for (mutation, words) in script {
            let _ = writeln!(text, "    {}: {words}", source.cite(mutation.span));
        }
    }
    text
}

//! The mistakes that beginners make, each told as what happens, why, and what to try.
//!
//! Every lint reads one [`Outline`] of the scripts. Those that the scripts alone cannot settle also
//! read one [`Trial`], which is a short run of the project.

mod clones;
mod conditions;
mod kinds;
mod looks;
mod loops;
mod motion;
mod outline;
mod pen;
mod resets;
mod scripts;
mod sensing;
mod trial;

use indexmap::IndexMap;

use self::outline::Outline;
use self::trial::Trial;
use super::{Extent, Survey};
use crate::engine::vm::Playable;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::project::Block;

/// More findings of one kind than this are told as one.
const MOST_ALIKE: usize = 2;

/// A trial looks at every command after every frame, which would be slow with more than this.
const MOST_STEPS_TO_RUN: usize = 20_000;

pub(super) fn mistakes(survey: &Survey<'_>, extent: Extent<'_>) -> Vec<Diagnostic> {
    let outline = Outline::of(survey);
    let mut found = plain_to_see(&outline);
    match extent {
        Extent::Brief => {}
        Extent::Scripts => found.extend(in_scripts(&outline)),
        Extent::Run(playable) => {
            found.extend(in_scripts(&outline));
            found.extend(in_run(&outline, playable));
        }
    }
    fold(found)
}

/// The few that are sure without a run, and that explain why a run does not do something.
fn plain_to_see(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = conditions::empty(outline);
    found.extend(conditions::unasked(outline));
    found.extend(looks::cut_off(outline));
    found.extend(loops::dead_ends(outline));
    found
}

fn in_scripts(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = scripts::unfinished(outline);
    found.extend(conditions::settled(outline));
    found.extend(loops::misplaced(outline));
    found.extend(kinds::mismatched(outline));
    found.extend(looks::unseen(outline));
    found.extend(motion::misdirected(outline));
    found.extend(clones::misused(outline));
    found.extend(pen::incomplete(outline));
    found
}

fn in_run(outline: &Outline<'_>, playable: &Playable) -> Vec<Diagnostic> {
    if !(1..=MOST_STEPS_TO_RUN).contains(&outline.steps.len()) {
        return Vec::new();
    }
    let trial = Trial::of(playable, outline, &sensing::probes(outline));
    let mut found = sensing::missed(outline, &trial);
    found.extend(looks::overruled(outline, &trial));
    found.extend(motion::stuck(outline, &trial));
    found.extend(clones::crowded(outline, &trial));
    found.extend(pen::left_down(outline, &trial));
    found.extend(resets::missing(outline, &trial));
    found
}

/// `what` says what happens and why. The `advice` is the same for all findings of one kind.
fn warning(code: Code, block: &Block, what: impl Into<String>, advice: &str) -> Diagnostic {
    Diagnostic::warning(block.span, what)
        .code(code)
        .hint(advice)
}

/// Tells many findings that have the same advice as their first, with a count of the rest.
fn fold(found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut kinds = IndexMap::<_, Vec<Diagnostic>>::new();
    for finding in found {
        kinds.entry(finding.hint.clone()).or_default().push(finding);
    }
    for alike in kinds.values_mut() {
        if alike.len() > MOST_ALIKE {
            let others = alike.len() - 1;
            alike.truncate(1);
            alike[0].message += &format!(" (and {others} more like it)");
        }
    }
    kinds.into_values().flatten().collect()
}

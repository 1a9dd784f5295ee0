//! Finds what makes a valid project do less than its author meant.

mod beginners;
mod colors;
mod file;
mod foreign;
mod messages;
mod names;
mod reach;
mod review;
mod stores;
mod text;
mod variables;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

pub use colors::Depth;
pub use file::examine;
pub use names::missing_names;
pub use review::Review;

use self::stores::Stores;
use crate::engine::vm::Playable;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::project::{Block, Project, Target};
use crate::model::stack;

/// A project, with what several lints need to know of it.
struct Survey<'a> {
    project: &'a Project,
    /// What its blocks' spans point into.
    text: &'a str,
    /// For each target, its [`live_blocks`].
    blocks: Vec<Vec<&'a Block>>,
    stores: Stores<'a>,
}

impl<'a> Survey<'a> {
    fn new(project: &'a Project, text: &'a str) -> Survey<'a> {
        let blocks: Vec<_> = project.targets.iter().map(live_blocks).collect();
        Survey {
            project,
            text,
            stores: Stores::of(project, &blocks),
            blocks,
        }
    }

    fn written(&self, block: &Block) -> &'a str {
        self.text.get(block.span.range()).unwrap_or_default()
    }
}

/// How far to look for beginners' mistakes.
#[derive(Clone, Copy)]
enum Extent<'a> {
    /// Only for the few that the commands which run a project show.
    Brief,
    /// For all that the scripts show.
    Scripts,
    /// Also for those that a short run shows.
    Run(&'a Playable),
}

/// All that `check` finds in a project but for absent colours, in the order of the text. It runs the
/// project for a moment. `text` is what the spans of its blocks point into.
pub fn findings(playable: &Playable, text: &str) -> Vec<Diagnostic> {
    let mut found = on_scripts(playable.project(), text, Extent::Run(playable));
    playable.project().ignored.apply(&mut found);
    Diagnostic::tidy(&mut found);
    found
}

/// Every warning that needs no pixels. [`colors::absent`] has the rest.
fn on_scripts(project: &Project, text: &str, extent: Extent<'_>) -> Vec<Diagnostic> {
    let survey = Survey::new(project, text);
    let mut found = missing_names(project);
    found.extend(reach::dead_ends(project));
    found.extend(reach::never_started(&survey));
    found.extend(messages::unmatched(&survey));
    found.extend(variables::misused(&survey));
    found.extend(text::names_as_text(&survey));
    found.extend(offline_extensions(&survey));
    found.extend(foreign::not_scratch(project));
    // A name that is typed as text has a finding which says just that.
    let typed_names: FxHashSet<_> = (found.iter())
        .filter(|it| it.code == Code::NameAsText)
        .map(|it| it.span)
        .collect();
    let mut mistakes = stack::with_room(|| beginners::mistakes(&survey, extent));
    mistakes.retain(|it| {
        !matches!(it.code, Code::FixedComparison | Code::WrongKind)
            || !typed_names.contains(&it.span)
    });
    found.extend(mistakes);
    found
}

/// Whether a name reads as itself between any brackets, so that an edit can put it there.
fn is_plain_name(name: &str) -> bool {
    let has_plain_letters = name
        .chars()
        .all(|letter| letter.is_alphanumeric() || " _-?".contains(letter));
    has_plain_letters
        && name
            .split(' ')
            .all(|word| !["", "v", "V", "-"].contains(&word))
}

/// The blocks of a target's scripts that have a hat. Loose blocks never run, so they do no harm.
fn live_blocks(target: &Target) -> Vec<&Block> {
    let mut blocks = Vec::new();
    for block in target
        .scripts
        .iter()
        .filter(|script| script.hat().is_some())
        .flat_map(|script| &script.blocks)
    {
        block.visit(&mut |inner| blocks.push(inner));
    }
    blocks
}

/// One warning that names the extensions which need a device or the network.
fn offline_extensions(survey: &Survey<'_>) -> Option<Diagnostic> {
    let mut used = BTreeMap::new();
    for block in survey.blocks.iter().flatten() {
        if let Some(name) = block.opcode.spec().category.offline_name() {
            used.entry(name).or_insert(block.span);
        }
    }
    let names = used.keys().copied().collect::<Vec<_>>().join(", ");
    let message =
        format!("the blocks of {names} behave as in Scratch with no device and no network");
    Some(Diagnostic::warning(*used.values().min()?, message).code(Code::Offline))
}

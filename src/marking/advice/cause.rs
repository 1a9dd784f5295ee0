//! Names the kind of a failure broadly enough that the pupils who share a misconception share it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::model::Model;
use super::step::Action;
use super::wording::kind_of_block;
use crate::model::blocks::{Category, Opcode, Shape};
use crate::model::diagnostic::Diagnostic;
use crate::model::project::{Project, Script};

/// A sentence with blocks between backticks. It quotes nothing of any one pupil's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cause(String);

impl fmt::Display for Cause {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Cause {
    /// `sprites` are those that the failure has to do with.
    pub(super) fn of(
        project: &Project,
        sprites: &[usize],
        edit: Option<&Edit<'_>>,
        findings: &[Diagnostic],
        model: Option<&Model>,
    ) -> Option<Cause> {
        let stock = Stock::of(project, sprites);
        let is_only_scripts =
            |edit: &Edit<'_>| edit.steps.iter().all(|it| it.action != Action::Declare);
        let is_misplaced = |(edit, model)| is_in_another_sprite(edit, model, &stock);
        let sentence = if edit.zip(model).is_some_and(is_misplaced) {
            "The blocks are in another sprite than the one that is to do it.".to_owned()
        } else if stock.is_empty() && edit.is_none_or(is_only_scripts) {
            "Nothing has been built for this yet.".to_owned()
        } else if let Some(edit) = edit {
            of_edit(edit, &stock)?
        } else {
            let code = findings.first()?.code.word();
            format!("No repair was found, but `check` warns of `{code}`.")
        };
        Some(Cause(sentence))
    }
}

/// The kinds of block that a pupil has used, apart from hats.
#[derive(Default)]
struct Stock {
    in_scripts: Vec<Opcode>,
    loose: Vec<Opcode>,
}

impl Stock {
    fn of(project: &Project, sprites: &[usize]) -> Stock {
        let mut stock = Stock::default();
        let scripts = sprites.iter().flat_map(|at| &project.targets[*at].scripts);
        for script in scripts {
            stock.add(script);
        }
        stock
    }

    fn add(&mut self, script: &Script) {
        let (kinds, blocks) = match script.hat() {
            Some(_) => (&mut self.in_scripts, &script.blocks[1..]),
            None => (&mut self.loose, &script.blocks[..]),
        };
        for block in blocks {
            block.visit(&mut |block| kinds.push(block.opcode));
        }
    }

    fn is_empty(&self) -> bool {
        self.in_scripts.is_empty() && self.loose.is_empty()
    }

    /// The kinds of block that a repair brings in and that the scripts have none of.
    fn lacking(&self, edit: &Edit<'_>) -> Vec<Opcode> {
        let added = edit.steps.iter().flat_map(|step| &step.added).copied();
        let mut lacking: Vec<Opcode> = added
            .filter(|it| it.shape() != Shape::Hat && !self.in_scripts.contains(it))
            .collect();
        lacking.sort_by_key(|opcode| *opcode as usize);
        lacking.dedup();
        lacking
    }
}

/// Whether at least half of the `wanted` kinds of block are among those that are `there`.
fn has_most(there: &[Opcode], wanted: &[Opcode]) -> bool {
    let found = wanted.iter().filter(|it| there.contains(it)).count();
    found > 0 && 2 * found >= wanted.len()
}

/// Whether what a repair adds is already begun, in a sprite that does nothing in the model.
fn is_in_another_sprite(edit: &Edit<'_>, model: &Model, stock: &Stock) -> bool {
    let targets = &edit.before.targets;
    let mut idle: Vec<usize> = (0..targets.len()).collect();
    idle.retain(|at| model.is_idle(&targets[*at].name) && !edit.sprites().contains(at));
    let misplaced = Stock::of(edit.before, &idle).in_scripts;
    let lacking = stock.lacking(edit);
    if stock.is_empty() {
        // Any script may have a loop or a wait.
        let mut telling = lacking
            .iter()
            .filter(|it| it.spec().category != Category::Control);
        telling.any(|it| misplaced.contains(it))
    } else {
        !edit.joins() && lacking.len() > 1 && lacking.iter().all(|it| misplaced.contains(it))
    }
}

/// Whether it does something, and does not just steer or ask.
fn acts(opcode: &Opcode) -> bool {
    opcode.spec().category != Category::Control && !opcode.shape().reports()
}

/// A repair may have several steps. The one that shows the most basic misunderstanding names it.
fn of_edit(edit: &Edit<'_>, stock: &Stock) -> Option<String> {
    let lacking = stock.lacking(edit);
    if edit.joins() || has_most(&stock.loose, &lacking) {
        return Some("Blocks that are needed lie loose, so they never run.".to_owned());
    }
    // Blocks that steer or ask are better described by the step that brings them in.
    let mut acting = lacking;
    acting.retain(acts);
    let replaces = |kind: Opcode| {
        let mut bringing = edit.steps.iter().filter(|it| it.added.contains(&kind));
        let first = bringing.next().map(|step| step.action);
        matches!(first, Some(Action::Replace { new, .. }) if new == kind)
            && bringing.next().is_none()
    };
    match acting[..] {
        // The step says more: which block the pupil took for it.
        [only] if replaces(only) => {}
        [only] => return Some(format!("The scripts lack {}.", kind_of_block(only))),
        [_, _, ..] => {
            return Some("Several of the blocks that are needed are not there.".to_owned());
        }
        [] => {}
    }
    let steps = edit.steps.iter();
    let ranked = steps.map(|step| of_action(step.action, &step.added, stock));
    let most_basic = ranked.min_by_key(|(rank, _)| *rank);
    most_basic.map(|(_, words)| words)
}

/// From the most basic on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Matter {
    Event,
    Repetition,
    Condition,
    Block,
    Order,
    Value,
    Scene,
}

fn of_action(action: Action, added: &[Opcode], stock: &Stock) -> (Matter, String) {
    use Opcode::{Forever, Repeat, RepeatUntil, While};
    let is_loop = |opcode| matches!(opcode, Forever | Repeat | RepeatUntil | While);
    let (matter, words) = match action {
        Action::Replace { old, .. } | Action::Set(old) if old.shape() == Shape::Hat => (
            Matter::Event,
            "The script starts at another event.".to_owned(),
        ),
        Action::Wrap(opcode) if is_loop(opcode) => (
            Matter::Repetition,
            "Blocks run once, where they must repeat.".to_owned(),
        ),
        Action::Replace { old, new: Forever } if is_loop(old) => (
            Matter::Repetition,
            "A loop ends, where it must go on for ever.".to_owned(),
        ),
        Action::Fill(opcode) => (
            Matter::Condition,
            format!("The slot of {} is empty.", kind_of_block(opcode)),
        ),
        Action::Wrap(_) => (
            Matter::Condition,
            "Blocks run without the condition that they need.".to_owned(),
        ),
        Action::Replace { old, new } => (
            Matter::Block,
            format!(
                "{} is used where {} is needed.",
                kind_of_block(old),
                kind_of_block(new)
            ),
        ),
        Action::Remove(opcode) | Action::Unwrap(opcode) => (
            Matter::Block,
            format!("{} gets in the way.", kind_of_block(opcode)),
        ),
        Action::Add | Action::Join => (Matter::Block, of_addition(added, stock)),
        Action::Move => (Matter::Order, "Blocks are in the wrong place.".to_owned()),
        Action::Set(opcode) => (
            Matter::Value,
            format!("{} has something else in its slot.", kind_of_block(opcode)),
        ),
        Action::Declare => (
            Matter::Scene,
            "A sprite, a costume or a starting value differs.".to_owned(),
        ),
    };
    (matter, words)
}

/// New blocks are named by what they do, since the model's way to steer that is only one of many.
fn of_addition(added: &[Opcode], stock: &Stock) -> String {
    match added.iter().find(|it| acts(it)).or(added.first()) {
        Some(opcode) if stock.in_scripts.contains(opcode) => {
            format!(
                "{} is missing in a place that needs it.",
                kind_of_block(*opcode)
            )
        }
        Some(opcode) => format!("The scripts lack {}.", kind_of_block(*opcode)),
        None => "The scripts lack a block.".to_owned(),
    }
}

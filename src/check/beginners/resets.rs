//! What a second click of the green flag leaves as the last run left it.

use rustc_hash::FxHashSet;

use super::motion::{PLACINGS, STRIDES};
use super::outline::{Outline, Step, literal};
use super::trial::{Record, Trial};
use super::warning;
use crate::check::stores::{STAGE, Uses};
use crate::engine::vm::FRAMES_PER_SECOND;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Block, MonitorLook, Store};

/// The openings after the first click and after the second.
struct Restart<'a> {
    outline: &'a Outline<'a>,
    trial: &'a Trial,
    again: &'a Record,
}

pub fn missing(outline: &Outline<'_>, trial: &Trial) -> Vec<Diagnostic> {
    let Some(again) = &trial.again else {
        return Vec::new();
    };
    if trial.idle.opening.is_empty() || !outline.has_anywhere(&[Opcode::WhenFlag]) {
        return Vec::new();
    }
    let restart = Restart {
        outline,
        trial,
        again,
    };
    let mut found = Vec::new();
    for uses in outline.stores().iter().filter(|uses| !uses.is_unread()) {
        found.extend(match uses.store {
            Store::Variable => restart.variable(uses),
            Store::List => restart.list(uses),
        });
    }
    for sprite in outline.sprites() {
        found.extend(restart.position(sprite));
        found.extend(restart.size(sprite));
        found.extend(restart.visibility(sprite));
    }
    found.extend(restart.backdrop());
    found
}

fn first_use<'a>(uses: &Uses<'a>, opcodes: &[Opcode]) -> Option<&'a Block> {
    let mut blocks = uses.blocks.iter().map(|(_, block)| *block);
    blocks.find(|block| opcodes.contains(&block.opcode))
}

fn not_reset(block: &Block, what: &str, advice: &str) -> Diagnostic {
    let what = format!("at the next green flag {what}");
    warning(Code::NotReset, block, what, advice)
}

impl Restart<'_> {
    /// The last of a target's steps of these kinds to run while the project was played.
    fn last_played(&self, target: usize, opcodes: &[Opcode]) -> Option<&Step<'_>> {
        let played = &self.trial.played;
        let steps = self.outline.steps_of(target).iter();
        steps
            .filter(|step| opcodes.contains(&step.block.opcode) && played.runs(step.id) > 0)
            .max_by_key(|step| played.last_run(step.id))
    }

    /// A variable that is counted with and never set. One that is only ever set, as a best score
    /// is, is meant to last.
    fn variable(&self, uses: &Uses<'_>) -> Option<Diagnostic> {
        let change = first_use(uses, &[Opcode::ChangeVariable])?;
        if first_use(uses, &[Opcode::SetVariable, Opcode::ForEach]).is_some() {
            return None;
        }
        let owner = self.outline.target(uses.owner);
        let declared = owner.variables.iter().find(|it| it.name == uses.name)?;
        let has_slider = owner.monitors.iter().any(|it| {
            it.look == MonitorLook::Slider && it.reporter.inputs.first() == change.inputs.first()
        });
        // Each clone has a copy that goes with it, so only the run can tell.
        let is_kept = !self.outline.may_be_cloned(uses.owner)
            || self.trial.played.end[uses.owner].variables.get(uses.name) != Some(&declared.value);
        (is_kept && !declared.cloud && !has_slider).then(|| {
            let what = format!(
                "`{}` carries on from its old value, because nothing sets it back",
                excerpt(uses.name)
            );
            let advice = "`set` it to its first value under `when green flag clicked`";
            not_reset(change, &what, advice)
        })
    }

    /// A list that the project fills by itself. One that keeps what a player types is meant to last.
    fn list(&self, uses: &Uses<'_>) -> Option<Diagnostic> {
        let add = first_use(uses, &[Opcode::AddItem, Opcode::InsertItem])?;
        let length = |record: &Record| record.opening[uses.owner].list_lengths[uses.name];
        let before_click = self.trial.played.end[uses.owner].list_lengths[uses.name];
        let has_grown = length(self.again) > before_click.max(length(&self.trial.idle));
        let is_emptied = first_use(uses, &[Opcode::DeleteAll, Opcode::DeleteItem]).is_some();
        (has_grown && !is_emptied).then(|| {
            let what = format!(
                "`{}` gets its new items on top of the old, because nothing empties it",
                excerpt(uses.name)
            );
            let advice = "put `delete all of` the list under `when green flag clicked`";
            not_reset(add, &what, advice)
        })
    }

    /// A sprite that makes one trip. For one that roams or is steered, any start will do.
    fn position(&self, sprite: usize) -> Option<Diagnostic> {
        const A_TRIP: f64 = 50.0;
        let idle = &self.trial.idle;
        if self.outline.has(sprite, &PLACINGS) || !idle.end[sprite].is_visible {
            return None;
        }
        let stride = self.last_played(sprite, &STRIDES)?;
        let goes_on = stride.in_loop.map(|id| self.outline.steps[id].block.opcode);
        if goes_on == Some(Opcode::Forever) {
            return None;
        }
        let declared = self.outline.target(sprite);
        let [x, y] = idle.end[sprite].position;
        let has_travelled = (x - declared.x).abs() + (y - declared.y).abs() >= A_TRIP;
        let has_arrived = idle.last_run(stride.id) + FRAMES_PER_SECOND < idle.frames
            && idle.last_move[sprite] + FRAMES_PER_SECOND < idle.frames;
        (has_travelled && has_arrived).then(|| {
            let what = format!(
                "{} starts from where it stopped, because nothing puts it back",
                self.outline.name(sprite)
            );
            let advice = "put `go to x: y:` under its `when green flag clicked`";
            not_reset(stride.block, &what, advice)
        })
    }

    /// A sprite that only grows, or only shrinks. One that does both is pulsing.
    fn size(&self, sprite: usize) -> Option<Diagnostic> {
        let ways: FxHashSet<_> = (self.outline.steps_of(sprite).iter())
            .filter(|step| step.block.opcode == Opcode::ChangeSize)
            .map(|step| literal(&step.block.inputs[0]).map(|by| by.to_number() > 0.0))
            .collect();
        if ways.len() > 1 || self.outline.has(sprite, &[Opcode::SetSize]) {
            return None;
        }
        let change = self.last_played(sprite, &[Opcode::ChangeSize])?;
        let drift = self.trial.played.end[sprite].size - self.outline.target(sprite).size;
        (drift.abs() >= 1.0).then(|| {
            let what = format!(
                "{} keeps the size that it had last, because nothing sets it back",
                self.outline.name(sprite)
            );
            let advice = "put `set size to` under its `when green flag clicked`";
            not_reset(change.block, &what, advice)
        })
    }

    /// A sprite with no `show` at all has another finding.
    fn visibility(&self, sprite: usize) -> Option<Diagnostic> {
        let is_missing = self.trial.idle.opening[sprite].is_visible
            && !self.trial.played.end[sprite].is_visible
            && !self.again.opening[sprite].is_visible;
        if !is_missing || !self.outline.has(sprite, &[Opcode::Show]) {
            return None;
        }
        let hide = self.last_played(sprite, &[Opcode::Hide])?;
        let is_set = self.outline.steps_of(sprite).iter().any(|step| {
            matches!(step.block.opcode, Opcode::Show | Opcode::Hide)
                && (self.again.runs(step.id) > 0
                    || step.block.opcode == Opcode::Show && step.hat.opcode == Opcode::WhenFlag)
        });
        (!is_set).then(|| {
            let what = format!(
                "{} is still hidden, because nothing shows it at the start",
                self.outline.name(sprite)
            );
            let advice = "put `show` right under its `when green flag clicked`";
            not_reset(hide.block, &what, advice)
        })
    }

    /// A backdrop that is chosen by name is a scene, and the story should not start in its last.
    fn backdrop(&self) -> Option<Diagnostic> {
        use Opcode::*;
        let left = self.again.opening[STAGE].costume;
        if left == self.trial.idle.opening[STAGE].costume {
            return None;
        }
        let switches: Vec<_> = (self.outline.steps.iter())
            .filter(|step| {
                matches!(
                    step.block.opcode,
                    SwitchBackdrop | SwitchBackdropAndWait | NextBackdrop
                )
            })
            .collect();
        if switches.iter().any(|step| self.again.runs(step.id) > 0) {
            return None;
        }
        let name = &self.outline.target(STAGE).costumes[left].name;
        let switch = switches.iter().find(|step| {
            let chosen = step.block.inputs.first().and_then(literal);
            chosen.is_some_and(|chosen| chosen.to_name() == *name)
        })?;
        let what = format!(
            "the backdrop is still `{}`, because nothing switches it back at the start",
            excerpt(name)
        );
        let advice = "switch to the first backdrop under `when green flag clicked`";
        Some(not_reset(switch.block, &what, advice))
    }
}

//! Names the block that made two runs part.
//!
//! That is the block which last set a differing value, if the variants differ in it. Else it is the first changed
//! block of that frame that acted otherwise than its original, else the last changed block to have run before.

use rustc_hash::FxHashSet;

use super::mismatch::{Mismatch, mismatches};
use super::{Changes, Contender};
use crate::blocks::Opcode;
use crate::debugger::{Course, Lookout, Moment, Timeline};
use crate::diagnostic::{Span, printable};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub frame: u64,
    pub what: String,
    /// In the first variant and in the other. None where no block of that variant has a part in it.
    pub culprits: [Option<Culprit>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Culprit {
    pub span: Span,
    /// When it is about to run.
    pub moment: Moment,
    /// Whether the other variant has it otherwise, or not at all.
    pub is_changed: bool,
}

impl Difference {
    /// None if the runs agree after that frame.
    pub fn find(contenders: [&Contender; 2], course: &Course, frame: u64) -> Option<Difference> {
        const MOST_TRIED: usize = 12;
        let changes = Changes::between(contenders.map(|contender| contender.playable.project()));
        let mut runs = contenders.map(|contender| Timeline::new(contender.steppable().clone(), course.clone()));
        // After a fault a run stands where it happened, which is as far as it can be compared.
        runs.iter_mut().for_each(|run| _ = run.seek(Moment::after(frame)));
        let found: Vec<_> = mismatches(&runs[0].machine, &runs[1].machine).take(MOST_TRIED).collect();
        let mut candidates = found.iter().map(|mismatch| {
            let what = mismatch.describe([&runs[0].machine, &runs[1].machine]);
            Difference { frame, what, culprits: [0, 1].map(|side| setter(&mut runs[side], mismatch, side, &changes)) }
        });
        let is_changed = |culprit: &Option<Culprit>| culprit.is_some_and(|culprit| culprit.is_changed);
        let first = candidates.next()?;
        if let Some(direct) =
            [first.clone()].into_iter().chain(candidates).find(|it| it.culprits.iter().any(is_changed))
        {
            return Some(direct);
        }
        let [old, new] = deciders(&mut runs, frame, &changes);
        Some(Difference { culprits: [old.or(first.culprits[0]), new.or(first.culprits[1])], ..first })
    }

    /// What differs, and then a line for each variant's block.
    pub fn describe(&self, contenders: [&Contender; 2]) -> Vec<String> {
        let block = |side: usize| {
            let (contender, culprit) = (contenders[side], self.culprits[side]?);
            let changed = if culprit.is_changed { " (changed)" } else { "" };
            let (name, line) = (printable(&contender.name), contender.source.line(culprit.span));
            Some(format!("{name}, line {line}: {}{changed}", contender.quote(culprit.span)))
        };
        let cause = self
            .culprits
            .iter()
            .all(Option::is_none)
            .then(|| "No block made it so: they are declared differently.".to_owned());
        [format!("Frame {}: {}.", self.frame, self.what)]
            .into_iter()
            .chain([1, 0].into_iter().filter_map(block))
            .chain(cause)
            .collect()
    }

    /// The side whose block says most: the other variant's, unless only the first has a changed one.
    pub fn telling_side(&self) -> usize {
        let rank = |side: usize| self.culprits[side].map(|culprit| culprit.is_changed);
        usize::from(rank(1) >= rank(0))
    }
}

fn setter(run: &mut Timeline, mismatch: &Mismatch, side: usize, changes: &Changes) -> Option<Culprit> {
    let Mismatch::Value(subjects) = mismatch else { return None };
    let setting = run.last_setting(&subjects[side]).ok()?;
    let span = run.machine.playable().stops()[setting.by?.block.0 as usize].block.span;
    Some(Culprit { span, moment: setting.moment, is_changed: changes.own[side].contains(&span) })
}

/// One run of a changed block.
struct Act {
    culprit: Culprit,
    inputs: Vec<Value>,
    /// An `if` that was false.
    is_idle: bool,
}

/// Looks out for the blocks at some spans.
struct Acts<'a>(&'a FxHashSet<Span>);

impl Lookout for Acts<'_> {
    type Find = Act;

    fn start(&mut self, _: &Timeline) {}

    fn look(&mut self, run: &mut Timeline) -> Option<Act> {
        let place = run.machine.place()?;
        let block = Some(&run.machine.playable().stops()[place.block.0 as usize].block)
            .filter(|block| self.0.contains(&block.span))?
            .clone();
        let inputs: Vec<_> =
            block.inputs.iter().filter_map(|input| run.machine.value_of(input, place.target).ok()).collect();
        let is_idle = block.opcode == Opcode::If && !inputs.first().is_some_and(Value::to_bool);
        Some(Act { culprit: Culprit { span: block.span, moment: run.now(), is_changed: true }, inputs, is_idle })
    }
}

/// The changed blocks that sent the two runs different ways in a frame, or failing that last before it.
fn deciders(runs: &mut [Timeline; 2], frame: u64, changes: &Changes) -> [Option<Culprit>; 2] {
    const MOST_ACTS: usize = 20_000;
    const FRAMES_BACK: u64 = 600;
    let is_changed_at_all = changes.own.iter().any(|own| !own.is_empty());
    for frame in (frame.saturating_sub(FRAMES_BACK) + 1..=frame).rev().filter(|_| is_changed_at_all) {
        let [old, new] = [0, 1].map(|side| {
            let _ = runs[side].seek(Moment::after(frame - 1));
            let next = || runs[side].search_forwards(&mut Acts(&changes.own[side]), frame).ok();
            std::iter::from_fn(next).take(MOST_ACTS).collect::<Vec<_>>()
        });
        let mut unpaired: std::collections::VecDeque<_> = old.iter().collect();
        for act in &new {
            let original = changes.originals.get(&act.culprit.span);
            let twin =
                original.and_then(|span| unpaired.remove(unpaired.iter().position(|old| old.culprit.span == *span)?));
            let is_like = |twin: &Act| twin.is_idle && act.is_idle || twin.inputs == act.inputs;
            if !twin.map_or(act.is_idle, is_like) {
                return [twin.map(|twin| twin.culprit), Some(act.culprit)];
            }
        }
        if let Some(lost) = unpaired.iter().find(|act| !act.is_idle) {
            return [Some(lost.culprit), None];
        }
    }
    [None, None]
}

//! Names the block that made two runs part.
//!
//! That is the block which last set a differing value, if the variants differ in it. Else it is the
//! first changed block of that frame that acted otherwise than its original, else the last changed
//! block to have run before, else the first block that got other values.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::changes::declared;
use super::mismatch::{Mismatch, mismatches};
use super::{Changes, CompiledVariant};
use crate::engine::vm::Machine;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Span, printable};
use crate::model::value::Value;
use crate::replay::cancel::Cancel;
use crate::replay::driver::Scenario;
use crate::replay::search::Watchpoint;
use crate::replay::subject::Subject;
use crate::replay::timeline::{Moment, Timeline};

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
    pub fn find(
        compared: [&CompiledVariant; 2],
        scenario: &Scenario,
        frame: u64,
        cancel: &Cancel,
    ) -> Option<Difference> {
        const MOST_TRIED: usize = 12;
        let changes = Changes::between(compared.map(|variant| variant.playable.project()));
        let mut runs =
            compared.map(|variant| Timeline::new(variant.steppable().clone(), scenario.clone()));
        for run in &mut runs {
            run.cancel = cancel.clone();
            // After a fault a run stands where it happened, which is as far as it can be compared.
            let _ = run.seek(Moment::after(frame));
        }
        let found: Vec<_> = mismatches(&runs[0].machine, &runs[1].machine)
            .take(MOST_TRIED)
            .collect();
        let mut candidates = found.iter().map(|mismatch| {
            let what = mismatch.describe([&runs[0].machine, &runs[1].machine]);
            Difference {
                frame,
                what,
                culprits: [0, 1].map(|side| setter(&mut runs[side], mismatch, side, &changes)),
            }
        });
        let is_changed =
            |culprit: &Option<Culprit>| culprit.is_some_and(|culprit| culprit.is_changed);
        let first = candidates.next()?;
        let start = compared.map(|variant| Machine::new(variant.playable.clone(), scenario.seed));
        let at_start = || mismatches(&start[0], &start[1]).filter(|_| frame == 1);
        if at_start()
            .take(MOST_TRIED)
            .any(|mismatch| mismatch.describe([&start[0], &start[1]]) == first.what)
        {
            return Some(Difference {
                culprits: [None; 2],
                ..first
            });
        }
        if let Some(direct) = [first.clone()]
            .into_iter()
            .chain(candidates)
            .find(|it| it.culprits.iter().any(is_changed))
        {
            return Some(direct);
        }
        let subjects: Vec<_> = found
            .iter()
            .filter_map(|it| {
                if let Mismatch::Value(subjects) = it {
                    Some(subjects)
                } else {
                    None
                }
            })
            .collect();
        let [old, new] = deciders(&mut runs, frame, &changes, &subjects)
            .or_else(|| fork(&mut runs, frame))
            .unwrap_or_default();
        let is_declared = old.or(new).is_none() && at_start().next().is_some();
        let culprits = if is_declared {
            [None; 2]
        } else {
            [old.or(first.culprits[0]), new.or(first.culprits[1])]
        };
        Some(Difference { culprits, ..first })
    }

    /// What differs, and then a line for each variant's block.
    pub fn describe(&self, compared: [&CompiledVariant; 2]) -> Vec<String> {
        let block = |side: usize| {
            let variant = compared[side];
            let culprit = self.culprits[side]?;
            let changed = if culprit.is_changed { " (changed)" } else { "" };
            let name = printable(&variant.name);
            let line = variant.source.line(culprit.span);
            Some(format!(
                "{name}, line {line}: {}{changed}",
                variant.quote(culprit.span)
            ))
        };
        let is_changed = self
            .culprits
            .iter()
            .flatten()
            .any(|culprit| culprit.is_changed);
        let cause =
            (!is_changed).then(|| declared(compared.map(|variant| variant.playable.project())));
        [format!("Frame {}: {}.", self.frame, self.what)]
            .into_iter()
            .chain([1, 0].into_iter().filter_map(block))
            .chain(cause)
            .collect()
    }

    /// The side whose block says most: the other variant's, unless only the first has a changed
    /// one.
    pub fn telling_side(&self) -> usize {
        let rank = |side: usize| self.culprits[side].map(|culprit| culprit.is_changed);
        usize::from(rank(1) >= rank(0))
    }
}

fn setter(
    run: &mut Timeline,
    mismatch: &Mismatch,
    side: usize,
    changes: &Changes,
) -> Option<Culprit> {
    let Mismatch::Value(subjects) = mismatch else {
        return None;
    };
    let setting = run.last_setting(&subjects[side]).ok()?;
    let span = run.machine.playable().stops()[setting.by?.block.0 as usize]
        .block
        .span;
    Some(Culprit {
        span,
        moment: setting.moment,
        is_changed: changes.own[side].contains(&span),
    })
}

/// One run of a block.
struct Act {
    culprit: Culprit,
    opcode: Opcode,
    inputs: Vec<Value>,
    /// Whether it sets one of the values that differ.
    is_relevant: bool,
}

impl Act {
    /// An `if` that was false.
    fn is_idle(&self) -> bool {
        self.opcode == Opcode::If && !self.inputs.first().is_some_and(Value::to_bool)
    }
}

/// Looks out for the blocks at some spans, or with none for all.
struct Acts<'a> {
    changed: Option<&'a FxHashSet<Span>>,
    differing: Vec<&'a Subject>,
}

impl Watchpoint for Acts<'_> {
    type Find = Act;

    fn start(&mut self, _: &Timeline) {}

    fn look(&mut self, run: &mut Timeline) -> Option<Act> {
        let place = run.machine.place()?;
        let block = &run.machine.playable().stops()[place.block.0 as usize].block;
        let block = self
            .changed
            .is_none_or(|spans| spans.contains(&block.span))
            .then(|| block.clone())?;
        Some(Act {
            culprit: Culprit {
                span: block.span,
                moment: run.now(),
                is_changed: self.changed.is_some(),
            },
            opcode: block.opcode,
            inputs: block
                .inputs
                .iter()
                .filter_map(|input| run.machine.value_of(input, place.target).ok())
                .collect(),
            is_relevant: self
                .differing
                .iter()
                .any(|subject| subject.is_set_at(&place, &run.machine)),
        })
    }
}

impl Acts<'_> {
    fn in_frame(mut self, run: &mut Timeline, frame: u64) -> Vec<Act> {
        const MOST: usize = 20_000;
        let _ = run.seek(Moment::after(frame - 1));
        std::iter::from_fn(|| run.search_forwards(&mut self, frame).ok())
            .take(MOST)
            .collect()
    }
}

/// The changed blocks that sent the two runs different ways in a frame, or failing that last before
/// it.
fn deciders(
    runs: &mut [Timeline; 2],
    frame: u64,
    changes: &Changes,
    subjects: &[&[Subject; 2]],
) -> Option<[Option<Culprit>; 2]> {
    const FRAMES_BACK: u64 = 600;
    let is_changed_at_all = changes.own.iter().any(|own| !own.is_empty());
    (frame.saturating_sub(FRAMES_BACK) + 1..=frame)
        .rev()
        .filter(|_| is_changed_at_all)
        .find_map(|frame| {
            let [old, new] = [0, 1].map(|side| {
                let differing = subjects.iter().map(|pair| &pair[side]).collect();
                Acts {
                    changed: Some(&changes.own[side]),
                    differing,
                }
                .in_frame(&mut runs[side], frame)
            });
            let mut unpaired: VecDeque<_> = old.iter().collect();
            let mut unlike = Vec::new();
            for act in &new {
                let original = changes.originals.get(&act.culprit.span);
                let twin = original.and_then(|span| {
                    unpaired.remove(unpaired.iter().position(|old| old.culprit.span == *span)?)
                });
                let is_like =
                    |twin: &Act| twin.is_idle() && act.is_idle() || twin.inputs == act.inputs;
                if !twin.map_or(act.is_idle(), is_like) {
                    unlike.push([twin, Some(act)]);
                }
            }
            unlike.extend(
                unpaired
                    .into_iter()
                    .filter(|act| !act.is_idle())
                    .map(|lost| [Some(lost), None]),
            );
            let relevant = unlike
                .iter()
                .find(|pair| pair.iter().flatten().any(|act| act.is_relevant));
            Some(
                relevant
                    .or(unlike.first())?
                    .map(|act| act.map(|act| act.culprit)),
            )
        })
}

/// The first block of a frame that both runs have and that gets other values, as one does that
/// senses other art.
fn fork(runs: &mut [Timeline; 2], frame: u64) -> Option<[Option<Culprit>; 2]> {
    let [old, new] = runs.each_mut().map(|run| {
        Acts {
            changed: None,
            differing: Vec::new(),
        }
        .in_frame(run, frame)
    });
    let (old, new) = old
        .iter()
        .zip(&new)
        .take_while(|(old, new)| old.opcode == new.opcode)
        .find(|(old, new)| old.inputs != new.inputs)?;
    Some([Some(old.culprit), Some(new.culprit)])
}

//! Runs variants on the same input, and finds where they first part and why.
//!
//! Each variant is held against a baseline, as a [`Pair`]. `seen` and `mismatch` find what differs,
//! `cause` undoes changes until it is gone, and `way` follows it from block to block. A
//! [`Difference`] has all three in words. A [`Finding`] is an input on which they part, which has
//! been searched for. The rest shows the runs.

mod cause;
mod difference;
mod finding;
mod grid;
mod json;
mod mismatch;
mod pair;
mod report;
mod seen;
mod series;
mod way;

use std::sync::{Arc, OnceLock};

pub use difference::{Difference, Scope};
pub use finding::{Finding, Terms, USUAL_FRAMES};
pub use grid::{Grid, Panel, overlaid};
pub use json::as_json;
pub use pair::Pair;
pub use report::comparison_page;

use crate::engine::compile::Purpose;
use crate::engine::vm::{Fault, Machine, Playable, TargetView};
use crate::model::diagnostic::{Source, Span, counted, printable};
use crate::model::value::Value;
use crate::open::Loaded;
use crate::replay::cancel::Cancel;
use crate::replay::driver::{Playback, Scenario};
use crate::replay::subject::{Field, Subject};
use crate::replay::workers::Workers;
use crate::text;
use crate::text::{Dialect, Variant};

/// One of the variants that are compared.
pub struct CompiledVariant {
    pub name: String,
    pub playable: Playable,
    pub source: Arc<Source>,
    pub dialect: Dialect,
    follows: Option<String>,
    varied: Vec<Span>,
    steppable: OnceLock<Playable>,
}

impl CompiledVariant {
    /// It shares the costumes that it has in common with `kin`.
    pub fn new(
        Variant {
            name,
            project,
            dialect,
            varied,
            follows,
            ..
        }: Variant,
        source: Arc<Source>,
        kin: Option<&CompiledVariant>,
    ) -> CompiledVariant {
        let playable = Playable::beside(kin.map(|kin| &kin.playable), project, Purpose::Running);
        CompiledVariant {
            name,
            playable,
            source,
            dialect,
            follows,
            varied,
            steppable: OnceLock::new(),
        }
    }

    fn steppable(&self) -> &Playable {
        self.steppable
            .get_or_init(|| self.playable.recompiled(Purpose::Stepping))
    }

    /// The block at a span: as it is written, or with the value that this variant has put in.
    fn quote(&self, span: Span) -> String {
        let is_varied = self
            .varied
            .iter()
            .any(|varied| (span.start..span.end).contains(&varied.start));
        let stop = is_varied
            .then(|| {
                self.steppable()
                    .stops()
                    .iter()
                    .find(|stop| stop.block.span == span)
            })
            .flatten();
        stop.map_or(self.source.quote(span), |stop| {
            let stack = std::slice::from_ref(&stop.block);
            let text = text::print_stack(
                self.playable.project(),
                stop.sprite.index(),
                stack,
                self.dialect.language(),
            );
            printable(text.lines().next().unwrap_or_default())
        })
    }

    /// As a debugger wants it.
    pub fn loaded(&self) -> Loaded {
        let source = Source::clone(&self.source);
        let dialect = self.dialect.clone();
        Loaded {
            variant: self.name.clone(),
            source,
            playable: self.steppable().clone(),
            dialect,
            warnings: Vec::new(),
            files: Vec::new(),
        }
    }
}

/// The place of the variant that the one at a place is compared with: the step of a lesson that it
/// follows, or else the first. The first has none.
pub fn baseline(variants: &[CompiledVariant], at: usize) -> Option<usize> {
    let followed = variants[at].follows.as_ref().and_then(|name| {
        let mut earlier = variants[..at].iter();
        earlier.rposition(|variant| variant.name == *name)
    });
    followed.or((at > 0).then_some(0))
}

/// How a variant's run went.
#[derive(Default)]
pub struct Outcome {
    /// The place of its [`baseline`].
    pub baseline: Option<usize>,
    /// The first difference on the stage, or failing that the first in a variable.
    pub difference: Option<Difference>,
    /// The first frame in which the traces differ.
    first_in_trace: Option<u64>,
    /// In words, the first change to a picture.
    redrawn: Option<String>,
    /// The stage's and the sprites' values at the end, by name.
    pub finals: Vec<(String, Field, Value)>,
    /// The limit that ended it early, and in which frame.
    pub fault: Option<(u64, Fault)>,
}

impl Outcome {
    pub fn on_stage(&self) -> Option<&Difference> {
        let difference = self.difference.as_ref();
        difference.filter(|difference| difference.scope == Scope::Stage)
    }

    /// What there is to say of a variant that does not differ on the stage.
    pub fn likeness(&self, frames: u64) -> Option<String> {
        if self.baseline.is_none() || self.on_stage().is_some() {
            return None;
        }
        let frames = counted(frames as usize, "frame");
        let mut words = format!("Nothing on the stage does anything else in {frames}.");
        if let Some(change) = &self.redrawn {
            words += &format!(" The art differs: {change}.");
        }
        Some(words)
    }
}

/// Runs all of them for so many frames. `done` is called after each.
pub fn sweep(
    variants: &[CompiledVariant],
    scenario: &Scenario,
    frames: u64,
    workers: &impl Workers,
    done: impl Fn() + Sync,
) -> Vec<Outcome> {
    workers.map(variants.iter().enumerate(), |(at, variant)| {
        let mut run = Playback::new(&variant.playable, scenario);
        let mut outcome = Outcome::default();
        if let Some(baseline) = baseline(variants, at) {
            let pair = Pair::new([&variants[baseline], variant]);
            outcome = run_beside(&pair, &mut run, scenario, frames);
            outcome.baseline = Some(baseline);
        }
        run.run_to(frames);
        let machine = &run.machine;
        let originals = in_order(machine).filter(|target| !target.is_clone());
        outcome.finals = originals.flat_map(|it| values_of(it, machine)).collect();
        outcome.fault = run.fault().map(|fault| (machine.frame(), fault));
        done();
        outcome
    })
}

/// Keeps a run of the baseline in step with the variant's, until they differ on the stage. A run
/// stands still from its fault on.
fn run_beside(
    pair: &Pair<'_>,
    run: &mut Playback<'_>,
    scenario: &Scenario,
    frames: u64,
) -> Outcome {
    let [baseline, _] = pair.variants;
    let mut beside = Playback::new(&baseline.playable, scenario);
    let mut first_in_trace = None;
    let mut first = None;
    for frame in 1..=frames {
        beside.run_to(frame);
        run.run_to(frame);
        let differs = |scope: Scope| scope.differs(pair, [&beside.machine, &run.machine]);
        if first_in_trace.is_none() && differs(Scope::Trace) {
            first_in_trace = Some(frame);
        }
        let is_seen = matches!(first, Some((Scope::Stage, _)));
        if !is_seen && differs(Scope::Stage) {
            first = Some((Scope::Stage, frame));
        } else if first.is_none() && first_in_trace.is_some() && differs(Scope::Variables) {
            first = Some((Scope::Variables, frame));
        }
        // A trace has no effects and no pen, so it may differ later than the stage does.
        let is_all_found = first_in_trace.is_some() && matches!(first, Some((Scope::Stage, _)));
        if is_all_found || beside.fault().and(run.fault()).is_some() {
            break;
        }
    }
    let explain =
        |(scope, frame)| Difference::explain(pair, scenario, scope, frame, &Cancel::default());
    Outcome {
        difference: first.and_then(explain),
        first_in_trace,
        redrawn: pair.redrawn().next().map(|it| pair.diff.sentence(it)),
        ..Outcome::default()
    }
}

/// The stage and the sprites in the project's order, and then the clones from the oldest.
fn in_order(machine: &Machine) -> impl Iterator<Item = TargetView<'_>> {
    let mut targets: Vec<_> = machine.targets().collect();
    targets.sort_by_key(|target| (target.identity().clone, target.sprite().0));
    targets.into_iter()
}

/// All that a target has, by name.
fn values_of<'a>(
    target: TargetView<'a>,
    machine: &'a Machine,
) -> impl Iterator<Item = (String, Field, Value)> {
    Field::all_of(&target).filter_map(move |field| {
        let value = field.read(&target)?;
        let subject = Subject {
            owner: target.identity(),
            field,
        };
        let name = subject.name(machine.playable().project());
        Some((name, subject.field, value))
    })
}

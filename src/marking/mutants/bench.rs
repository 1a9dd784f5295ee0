//! Runs the tests on one mutant after another, and finds out why those that pass do.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Mutation;
use crate::compare::{CompiledVariant, Pair, Scope};
use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::marking::with_work_up_to;
use crate::model::blocks::Language;
use crate::model::diagnostic::{Span, printable};
use crate::model::limits;
use crate::replay::driver::{Playback, Scenario};
use crate::testing::Examiner;
use crate::text::{Dialect, Test, Variant};

/// What has become of a mutant. A `change` is its mutation in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// A test does not pass, so a pupil with this mistake would not get full marks.
    Noticed,
    /// Every test passes, though a run of one goes otherwise. `sign` says where.
    Missed { change: String, sign: String },
    /// No test comes to the block.
    Unrun { change: String },
    /// The block runs, and the sprites, the pen and the variables are as they were.
    Harmless { change: String },
    /// It was given up, so nobody knows what the tests would say.
    Undecided { why: String },
}

/// A model, and how it does in the tests.
pub struct Bench {
    model: CompiledVariant,
    /// The cheapest first, since one that does not pass is enough.
    baselines: Vec<Baseline>,
    /// The blocks that some test comes to, each with its target.
    reached: FxHashSet<(usize, Span)>,
}

/// One test, as it goes on the model.
struct Baseline {
    /// With no more work allowed than a mutant gets.
    test: Test,
    most_work: u64,
    /// For each seed, what the test does and for how many frames.
    runs: Vec<(Scenario, u64)>,
}

impl Bench {
    /// The model passes the tests, and its blocks have spans.
    pub fn new(
        examiner: &Examiner<'_>,
        tests: &[&Test],
        model: &Playable,
        language: Language,
    ) -> Bench {
        let counting = model.recompiled(Purpose::Stepping);
        let mut reached = FxHashSet::default();
        let mut baselines = Vec::new();
        for test in tests {
            let mut work = 0;
            let mut runs = Vec::new();
            for seed in test.seeds.clone() {
                let trial = examiner.trial(test, &counting, seed);
                for (stop, count) in counting.stops().iter().zip(trial.machine.block_runs()) {
                    if count > 0 {
                        reached.insert((stop.sprite.index(), stop.block.span));
                    }
                }
                work = work.max(trial.machine.work());
                runs.push((trial.scenario, trial.machine.frame()));
            }
            let most_work = work * limits::MUTANT_WORK_TIMES + limits::MUTANT_WORK;
            baselines.push(Baseline {
                test: with_work_up_to(test, most_work),
                most_work,
                runs,
            });
        }
        baselines.sort_by_key(|baseline| baseline.most_work * baseline.runs.len() as u64);
        let variant = Variant {
            dialect: Dialect::of(language),
            ..Variant::main(model.project().clone())
        };
        Bench {
            model: CompiledVariant::new(variant, Arc::default(), None),
            baselines,
            reached,
        }
    }

    pub fn try_out(&self, examiner: &Examiner<'_>, mutation: &Mutation) -> Fate {
        let Some(project) = mutation.apply(self.model.playable.project()) else {
            let why = "the model has changed since it was first read".to_owned();
            return Fate::Undecided { why };
        };
        let variant = Variant {
            dialect: self.model.dialect.clone(),
            ..Variant::main(project)
        };
        let source = Arc::clone(&self.model.source);
        let mutant = CompiledVariant::new(variant, source, Some(&self.model));
        let mut was_stopped = false;
        for baseline in &self.baselines {
            let mut work = 0;
            let verdict = examiner.judge(&baseline.test, &mutant.playable, |run| work = run.work());
            if !verdict.is_pass() {
                // With all the work that a pupil gets, one that was stopped might still have passed.
                was_stopped = work >= baseline.most_work;
                if was_stopped {
                    break;
                }
                return Fate::Noticed;
            }
        }
        let pair = Pair::new([&self.model, &mutant]);
        let change = pair.changes_in_words();
        if was_stopped {
            let why = format!("{change}, and then it does far more work than the model");
            Fate::Undecided { why }
        } else if let Some(sign) = self.first_sign(&pair) {
            Fate::Missed { change, sign }
        } else if self.reaches(mutation) {
            Fate::Harmless { change }
        } else {
            Fate::Unrun { change }
        }
    }

    /// A hat counts as reached with the block under it.
    fn reaches(&self, mutation: &Mutation) -> bool {
        let target = &self.model.playable.project().targets[mutation.target];
        let first = target.scripts[mutation.script].blocks.get(1);
        let first = first.filter(|_| mutation.row == 0);
        let span = first.map_or(mutation.span, |block| block.span);
        self.reached.contains(&(mutation.target, span))
    }

    /// Plays what the tests did to the model on both, side by side, until they part.
    fn first_sign(&self, pair: &Pair<'_>) -> Option<String> {
        for baseline in &self.baselines {
            for (scenario, frames) in &baseline.runs {
                let mut runs = pair
                    .variants
                    .map(|it| Playback::new(&it.playable, scenario));
                for frame in 1..=*frames {
                    runs.iter_mut().for_each(|run| run.run_to(frame));
                    let machines = runs.each_ref().map(|run| &run.machine);
                    let mut scopes = [Scope::Stage, Scope::Trace].into_iter();
                    if let Some(what) = scopes.find_map(|scope| scope.describe(pair, machines)) {
                        let test = printable(&baseline.test.name);
                        return Some(format!("in frame {frame} of \"{test}\", {what}"));
                    }
                }
            }
        }
        None
    }
}

//! Works out why a pupil's project fails a test, and what would mend it.
//!
//! 1. `search` takes changed projects from `mends` and `model`, and `attempts` runs the tests on each.
//! 2. `edit` cuts the smallest that passes into a `step` or more, `wording` says them, and `cause` names its kind.
//! 3. `findings` picks the warnings of `check` that have to do with the failure.
//! 4. `pictures` draws the scripts.
//!
//! Invariant: a [`Repair`] has been run. It passes the test, and all that the project passed before,
//! and Scratch's editor can build it.

mod attempts;
mod cause;
mod edit;
mod findings;
mod mends;
mod model;
mod pictures;
mod search;
mod step;
mod trim;
mod wording;

use serde::{Deserialize, Serialize};

use attempts::Attempts;
pub use cause::Cause;
use edit::Edit;
pub use findings::Finding;
use model::Model;
use pictures::Illustrator;
pub use pictures::{Liveness, ScriptPicture};

use crate::check;
use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::model::blocks::Language;
use crate::model::diagnostic::{Diagnostic, Ignored, Span};
use crate::model::stack;
use crate::open::Loaded;
use crate::testing::{Examiner, Failure, Verdict};
use crate::text::Test;

/// What can be said of one failure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// Pupils who fail a test in the same way have the same one.
    pub cause: Option<Cause>,
    /// The likeliest first.
    pub findings: Vec<Finding>,
    pub repair: Option<Repair>,
    /// The pupil's scripts that have to do with the test.
    pub scripts: Vec<ScriptPicture>,
    /// How many more of those there are, which are not drawn.
    pub scripts_left_out: usize,
}

/// The smallest change that was found to make a test pass.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    /// Sentences that tell a pupil what to do, with blocks between backticks.
    pub steps: Vec<String>,
    /// The changed scripts, with what is added and removed marked.
    pub scripts: Vec<ScriptPicture>,
    /// All that the pupil is told of it, if the whole would hand out the solution.
    pub first_step: Option<String>,
}

/// Serves a whole class.
pub struct Adviser<'a> {
    model: Option<Model>,
    /// The warnings that the file of tests turns off.
    ignored: &'a Ignored,
    illustrator: Illustrator,
}

/// One pupil's project, and how it has fared.
pub struct Work<'a> {
    /// An `.sb3` must have had `Contents::add_listing`, since blocks are known by their spans.
    pub loaded: &'a Loaded,
    pub examiner: &'a Examiner<'a>,
    pub tests: &'a [&'a Test],
    /// One for each test.
    pub verdicts: &'a [Verdict],
}

impl<'a> Adviser<'a> {
    /// Blocks are shown in `language`.
    pub fn new(model: Option<&Playable>, ignored: &'a Ignored, language: Language) -> Adviser<'a> {
        Adviser {
            model: model.map(Model::new),
            ignored,
            illustrator: Illustrator::new(language),
        }
    }

    /// One for each test, or None where it has not failed.
    pub fn advise(&mut self, work: &Work<'_>) -> Vec<Option<Advice>> {
        let mut warnings = None;
        let mut all = Vec::new();
        for (test, verdict) in work.tests.iter().zip(work.verdicts) {
            all.push(match verdict {
                // A known bug that has gone is no mistake of the pupil's.
                Verdict::Failed(failure) if !test.fails => stack::with_room(|| {
                    let warnings =
                        warnings.get_or_insert_with(|| self.warnings(work, &work.loaded.playable));
                    Some(self.on_failure(work, test, failure, warnings))
                }),
                _ => None,
            });
        }
        all
    }

    fn on_failure(
        &mut self,
        work: &Work<'_>,
        test: &Test,
        failure: &Failure,
        warnings: &[Diagnostic],
    ) -> Advice {
        let playable = &work.loaded.playable;
        let project = playable.project();
        let model = self.model.as_ref().map(|model| model.with_names_of(work));
        let model = model.as_deref();
        let mut attempts = Attempts::new(work, test, model);
        let repaired = search::smallest(project, model, &mut attempts);
        let language = self.illustrator.language();
        let edit = repaired.map(|repaired| Edit::new(project, repaired, language));

        let sprites = match &edit {
            Some(edit) if !edit.sprites().is_empty() => edit.sprites(),
            _ => work.examiner.sprites_of(test, project),
        };
        let findings = match &edit {
            Some(edit) => {
                let after = self.warnings(work, &attempts.compile(edit.after.clone()));
                findings::mended_by(edit, warnings, &after)
            }
            None => findings::within(project, &sprites, warnings),
        };
        let unrun = unrun_blocks(work, test, failure);
        let (scripts, scripts_left_out) = self
            .illustrator
            .scripts(project, &sprites, &unrun, &findings);
        Advice {
            cause: Cause::of(project, &sprites, edit.as_ref(), &findings, model),
            findings: findings.iter().map(|it| Finding::of(it, project)).collect(),
            repair: edit.map(|edit| Repair {
                steps: edit.sentences(),
                first_step: edit.first_step(),
                scripts: self.illustrator.edit(&edit),
            }),
            scripts,
            scripts_left_out,
        }
    }

    fn warnings(&self, work: &Work<'_>, playable: &Playable) -> Vec<Diagnostic> {
        let mut found = check::findings(playable, &work.loaded.source.text);
        self.ignored.apply(&mut found);
        found
    }
}

/// The blocks under a hat that the failed run never came to. A run that was cut short at a limit
/// says nothing of that, and nor does a test that failed before the first frame.
fn unrun_blocks(work: &Work<'_>, test: &Test, failure: &Failure) -> Vec<Span> {
    if failure.is_overrun || failure.frame == 0 {
        return Vec::new();
    }
    let playable = work.loaded.playable.recompiled(Purpose::Stepping);
    let trial = work.examiner.trial(test, &playable, failure.seed);
    let blocks = playable.stops().iter().zip(trial.machine.block_runs());
    let unrun = blocks.filter(|(_, runs)| *runs == 0);
    unrun.map(|(stop, _)| stop.block.span).collect()
}

//! Follows a lesson's pages as a careful pupil would, and gives the project after each step.
//!
//! 1. [`course`] reads the pages as listings in steps, and sets aside hints and challenges.
//! 2. [`owners`] says whose each listing is.
//! 3. [`pupil`] builds it on the [`workbench`]: as a [`revision`] of a script, or as something new.
//! 4. [`outcome`] binds loose [`names`] to the starter's, and has [`scene`] stand in for what is
//!    missing.
//!
//! Blocks, marks and names decide wherever they can, and the [`prose`] only where they cannot.
//! Whatever is left open is a guess, which is listed with its place and which a comment can settle.

mod course;
mod names;
mod outcome;
mod owners;
mod prose;
mod pupil;
mod revision;
mod scene;
mod sentences;
mod workbench;

pub use course::Page;
use course::{Action, Course};
pub use names::{Nearness, nearness};
use outcome::{Snapshot, working_versions};
use pupil::Pupil;
use rustc_hash::FxHashSet;
use workbench::Workbench;

use crate::model::diagnostic::{Diagnostic, Source, Span, excerpt};
use crate::model::limits;
use crate::model::project::{Block, Project, Script, Store};
use crate::text;
use crate::text::{Dialect, MAIN, NamedStep, Variant};

pub struct Lesson {
    /// What all steps have: sprites, art, variables, and the starter's loose blocks.
    pub scene: Project,
    pub dialect: Dialect,
    /// The guesses, and what is wrong with the listings that count. A script with an error is left
    /// out.
    pub findings: Vec<Diagnostic>,
    /// Every version that some step has, with its script's name.
    scripts: Vec<(String, OwnedScript)>,
    /// Those of the scene's that the starter lacks.
    made_variables: Vec<String>,
    /// The first is the start, before any page.
    pub steps: Vec<Step>,
    /// The lines that bring a block in or change one, and do not only print it again.
    pub new_lines: FxHashSet<Span>,
}

pub struct Step {
    pub name: String,
    /// From the first thing in the pages that it does to the last. The start has the default.
    pub span: Span,
    /// The place of the step that it goes on from.
    pub follows: Option<usize>,
    /// Their places among the lesson's.
    scripts: Vec<usize>,
}

/// A script with the place of its target.
struct OwnedScript {
    owner: usize,
    script: Script,
}

impl OwnedScript {
    fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Block)) {
        for block in &self.script.blocks {
            block.visit(visitor);
        }
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Block)) {
        for block in &mut self.script.blocks {
            block.visit_mut(visitor);
        }
    }
}

/// Why pages make no lesson.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it has no scripts")]
    NoScripts,
    #[error("it has more than {0} {1}, which is the limit for a lesson")]
    TooLarge(usize, &'static str),
    #[error("{}", .0.message)]
    PastLimit(Diagnostic),
}

/// The pages' spans point into the source. Without a starter, pass an empty project.
pub fn follow(
    source: &Source,
    pages: &[Page],
    starter: Project,
    mut dialect: Dialect,
) -> Result<Lesson, Refusal> {
    let pieces: Vec<_> = pages.iter().flat_map(Page::pieces).collect();
    if pieces.iter().all(|piece| piece.is_skipped) {
        return Err(Refusal::NoScripts);
    } else if pieces.len() > limits::LESSON_PIECES {
        return Err(Refusal::TooLarge(limits::LESSON_PIECES, "pieces"));
    } else if pieces.iter().map(|it| it.lines.len()).sum::<usize>() > limits::LESSON_LINES {
        return Err(Refusal::TooLarge(limits::LESSON_LINES, "lines of blocks"));
    }
    let printouts = text::read_fragments(&source.text, &pieces, &starter, &mut dialect)
        .map_err(Refusal::PastLimit)?;
    // One line may hold many blocks, and one piece many scripts.
    let fragments = printouts.iter().flat_map(|printout| &printout.fragments);
    let lengths: Vec<usize> = fragments.map(|it| it.rows.len()).collect();
    if lengths.iter().sum::<usize>() > limits::LESSON_LINES {
        return Err(Refusal::TooLarge(limits::LESSON_LINES, "lines of blocks"));
    } else if lengths.len() > limits::LESSON_PIECES {
        return Err(Refusal::TooLarge(limits::LESSON_PIECES, "scripts"));
    } else if lengths
        .iter()
        .any(|length| *length > limits::LESSON_SCRIPT_LINES)
    {
        return Err(Refusal::TooLarge(
            limits::LESSON_SCRIPT_LINES,
            "lines in one script",
        ));
    }
    let course = Course::new(pages, printouts);
    let given = starter.targets.len();
    let mut pupil = Pupil::new(source, &course, dialect.language(), Workbench::new(starter));
    let snapshots = take_steps(&course, &mut pupil)?;
    Ok(outcome::lesson(pupil, snapshots, given, dialect))
}

fn take_steps(course: &Course, pupil: &mut Pupil<'_>) -> Result<Vec<Snapshot>, Refusal> {
    let mut snapshots = vec![Snapshot {
        name: MAIN.to_owned(),
        span: Span::default(),
        follows: None,
        versions: pupil.bench.current.clone(),
    }];
    for actions in course.actions.chunk_by(|(step, _), (next, _)| step == next) {
        let step = &course.steps[actions[0].0];
        let mut follows = snapshots.len() - 1;
        let before = pupil.bench.current.clone();
        if let Some(earlier) = snapshots[follows].follows.filter(|_| step.is_other_way) {
            let message = format!(
                "`{}` is taken for another way to do the step before it, and starts without that",
                excerpt(&step.name)
            );
            let first_listing = course.listings.iter().find(|it| it.step == actions[0].0);
            let guess =
                Diagnostic::guess(first_listing.map(|it| it.span).unwrap_or_default(), message);
            pupil.findings.push(guess.hint(
                "if it goes on from that step, put `<!-- greenflag: follow -->` before its blocks",
            ));
            follows = earlier;
            pupil.bench.current.clone_from(&snapshots[earlier].versions);
        }
        for (_, action) in actions {
            pupil.act(action);
            if pupil.bench.size > limits::LESSON_VERSION_LINES {
                return Err(Refusal::TooLarge(
                    limits::LESSON_VERSION_LINES,
                    "lines in all the versions of its scripts",
                ));
            }
        }
        let versions = working_versions(&pupil.bench);
        let rows = |id: &workbench::VersionId| &pupil.bench[*id].rows;
        if versions
            .iter()
            .map(rows)
            .ne(snapshots[follows].versions.iter().map(rows))
        {
            let wanted = if step.name.is_empty() {
                "step"
            } else {
                &step.name
            };
            let name = free_name(wanted, |name| snapshots.iter().all(|it| it.name != *name));
            snapshots.push(Snapshot {
                name,
                span: span_of(actions, course),
                follows: Some(follows),
                versions,
            });
        } else if step.is_other_way {
            pupil.bench.current = before;
        }
    }
    Ok(snapshots)
}

fn span_of(actions: &[(usize, Action)], course: &Course) -> Span {
    let spans = actions.iter().filter_map(|(_, action)| match action {
        Action::Build(at) => {
            let listing = &course.listings[*at];
            listing.aside.is_none().then_some(listing.span)
        }
        Action::Copy(copying) => Some(copying.span),
        Action::MaybeCopy(sentences) => sentences.first().map(|it| it.span),
    });
    spans.reduce(Span::to).unwrap_or_default()
}

/// The name itself if it is free, or else with the first number that makes it so.
fn free_name(name: &str, is_free: impl FnMut(&String) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name} {number}"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    names.find(is_free).unwrap_or_default()
}

impl Lesson {
    /// The project after a step, without the variables that only later steps make.
    pub fn pupils_project(&self, step: &Step) -> Project {
        let mut unmade: FxHashSet<&str> = self.made_variables.iter().map(String::as_str).collect();
        for at in &step.scripts {
            self.scripts[*at].1.visit(&mut |block| {
                if let Some((Store::Variable, name)) = block.store() {
                    unmade.remove(name.name().as_str());
                }
            });
        }
        let mut project = self.after(step).variant.project;
        let stage = &mut project.targets[0];
        stage
            .variables
            .retain(|it| !unmade.contains(it.name.as_str()));
        stage.monitors.retain(|it| match it.reporter.store() {
            Some((Store::Variable, name)) => !unmade.contains(name.name().as_str()),
            _ => true,
        });
        project
    }

    /// The project after a step, as a variant.
    pub fn after(&self, step: &Step) -> NamedStep {
        let mut project = self.scene.clone();
        let mut script_names = vec![Vec::new(); project.targets.len()];
        for (name, owned) in step.scripts.iter().map(|at| &self.scripts[*at]) {
            let names = &mut script_names[owned.owner];
            project.targets[owned.owner]
                .scripts
                .insert(names.len(), owned.script.clone());
            names.push(name.clone());
        }
        let variant = Variant {
            name: step.name.clone(),
            dialect: self.dialect.clone(),
            follows: step.follows.map(|at| self.steps[at].name.clone()),
            ..Variant::main(project)
        };
        NamedStep {
            variant,
            script_names,
        }
    }
}

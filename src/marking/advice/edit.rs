//! A repair, cut into the steps that a pupil would take.

use super::search::Candidate;
use super::step::{Action, Step};
use crate::diff::{Diff, Options};
use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::printable;
use crate::model::project::Project;

/// A beginner's whole solution may be three blocks under a hat.
const MOST_BLOCKS_FOR_A_PUPIL: usize = 2;

/// From a pupil's project to the repaired one.
pub struct Edit<'a> {
    pub before: &'a Project,
    pub after: Project,
    pub diff: Diff,
    pub steps: Vec<Step>,
}

impl<'a> Edit<'a> {
    pub fn new(before: &'a Project, repaired: Candidate, language: Language) -> Edit<'a> {
        let options = Options {
            languages: [language; 2],
            ..Options::default()
        };
        let diff = |projects: [&Project; 2]| Diff::with_options(projects, &options);
        let steps_of = |projects: [&Project; 2]| Step::all(projects, &diff(projects), language);

        // Each mend is told by itself. To one diff, a loose stack that is joined and then changed
        // would be new blocks.
        let mut steps = Vec::new();
        let mut reached = before.clone();
        for mend in &repaired.mends {
            let next = mend.applied_to(&reached);
            steps.extend(steps_of([&reached, &next]));
            reached = next;
        }
        let after = repaired.project;
        steps.extend(steps_of([&reached, &after]));
        Edit {
            before,
            diff: diff([before, &after]),
            after,
            steps,
        }
    }

    /// One for each step. A sprite is named in the first of its own.
    pub fn sentences(&self) -> Vec<String> {
        let steps = self.steps.iter().enumerate();
        let sentence =
            |(at, step): (usize, &Step)| format!("{} {}.", self.start(at), step.clause());
        steps.map(sentence).collect()
    }

    /// Where to begin, if all the steps would do the pupil's work.
    pub fn first_step(&self) -> Option<String> {
        let size: usize = self.steps.iter().map(|step| step.size).sum();
        if size <= MOST_BLOCKS_FOR_A_PUPIL {
            return None;
        }
        let first = &self.steps[0];
        let clause = if first.size <= MOST_BLOCKS_FOR_A_PUPIL {
            first.clause()
        } else {
            first.nudge.clone()
        };
        Some(format!("{} {clause}.", self.start(0)))
    }

    /// The first words of a step's sentence.
    fn start(&self, at: usize) -> String {
        let named = self.steps[..at].last().and_then(|step| step.sprite);
        match self.steps[at].sprite.filter(|it| Some(*it) != named) {
            Some(0) => "On the stage,".to_owned(),
            Some(sprite) => format!("In {},", printable(&self.before.targets[sprite].name)),
            None if at == 0 => "First".to_owned(),
            None => "Then".to_owned(),
        }
    }

    /// The places in the pupil's project of the sprites that change.
    pub fn sprites(&self) -> Vec<usize> {
        let mut sprites: Vec<_> = self.steps.iter().filter_map(|step| step.sprite).collect();
        sprites.sort_unstable();
        sprites.dedup();
        sprites
    }

    pub fn joins(&self) -> bool {
        self.steps.iter().any(|step| step.action == Action::Join)
    }

    pub fn adds(&self, opcode: Opcode) -> bool {
        self.steps.iter().any(|step| step.added.contains(&opcode))
    }
}

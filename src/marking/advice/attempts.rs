//! Runs the tests on changed copies of a pupil's project, for as long as the work allows.

use super::Work;
use super::model::Model;
use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::marking::with_work_up_to;
use crate::model::limits;
use crate::model::project::{Block, Project};
use crate::testing::Examiner;
use crate::text::Test;

/// A change can make a loop endless, and that run must not use up the whole search.
const MOST_WORK_OF_A_RUN: u64 = limits::REPAIR_WORK / 10;

pub struct Attempts<'a> {
    examiner: &'a Examiner<'a>,
    /// The projects whose pixels the copies share.
    kin: [&'a Playable; 2],
    /// The failed test, and then those that have passed and must still.
    tests: Vec<Test>,
    /// Those of the pupil's own project, which only a text can have.
    stranded_stacks: usize,
    work_left: u64,
}

impl<'a> Attempts<'a> {
    pub fn new(work: &Work<'a>, failed: &Test, model: Option<&'a Model>) -> Attempts<'a> {
        let mut tests = vec![with_work_up_to(failed, MOST_WORK_OF_A_RUN)];
        for (test, verdict) in work.tests.iter().zip(work.verdicts) {
            if verdict.is_pass() && !test.fails {
                tests.push(with_work_up_to(test, MOST_WORK_OF_A_RUN));
            }
        }
        for test in &mut tests {
            test.most_work_of_a_search = MOST_WORK_OF_A_RUN / limits::WORK_OF_A_SEARCHED_BLOCK;
        }
        let own = &work.loaded.playable;
        Attempts {
            examiner: work.examiner,
            kin: [own, model.map_or(own, |model| &model.playable)],
            tests,
            stranded_stacks: stranded_stacks(own.project()),
            work_left: limits::REPAIR_WORK,
        }
    }

    pub fn are_used_up(&self) -> bool {
        self.work_left == 0
    }

    pub fn can_be_built(&self, project: &Project) -> bool {
        stranded_stacks(project) <= self.stranded_stacks
    }

    pub fn compile(&self, project: Project) -> Playable {
        Playable::beside(self.kin, project, Purpose::Running)
    }

    /// Whether a pupil can build it, and it passes the failed test and spoils no other. Once the work
    /// is used up, none does.
    pub fn passes(&mut self, project: &Project) -> bool {
        const WORK_TO_COMPILE_A_BLOCK: u64 = 500;
        const WORK_OF_A_FRAME: u64 = 100;
        if self.are_used_up() {
            return false;
        }
        let mut work = (project.size() as u64 + 100) * WORK_TO_COMPILE_A_BLOCK;
        if !self.can_be_built(project) {
            self.work_left = self.work_left.saturating_sub(work);
            return false;
        }
        let playable = self.compile(project.clone());
        let mut passes = true;
        'tests: for test in &self.tests {
            for seed in test.seeds.clone() {
                let trial = self.examiner.trial(test, &playable, seed);
                work += trial.machine.work() + trial.machine.frame() * WORK_OF_A_FRAME;
                work += trial.standpoint.search_work * limits::WORK_OF_A_SEARCHED_BLOCK;
                if !trial.verdict.is_pass() || work > self.work_left {
                    passes = false;
                    break 'tests;
                }
            }
        }
        self.work_left = self.work_left.saturating_sub(work);
        passes
    }
}

/// How many stacks go on under a `forever` or a `stop`, where the editor lets no block snap on.
fn stranded_stacks(project: &Project) -> usize {
    let is_stranded = |stack: &[Block]| stack.iter().rev().skip(1).any(Block::is_cap);
    let mut count = 0;
    for target in &project.targets {
        let scripts = target.scripts.iter();
        count += scripts.filter(|it| is_stranded(&it.blocks)).count();
        target.visit(&mut |block| {
            count += block.bodies.iter().filter(|it| is_stranded(it)).count();
        });
    }
    count
}

//! `expect a script like` and `expect no script like`, which ask about a project's scripts and not
//! about its run.

mod naming;
mod search;

pub use naming::bind;
use search::{Search, TooMuchWork};

use super::runner::Halt;
use super::{PartValue, Seen};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::excerpt;
use crate::model::project::{Block, Project, Script, Target};
use crate::model::{limits, stack};

/// `owner` is the place of the sprite whose scripts are meant. Without one they are anybody's.
pub fn expect(block: &Block, project: &Project, owner: Option<usize>) -> Result<(), Halt> {
    let pattern = &block.bodies[0];
    let mut scripts = Scripts::of(project, owner);
    let has = |target: &Target, what: &str| format!("`{}` has {what}", excerpt(&target.name));
    match (block.opcode, scripts.holder(pattern, is_started)?) {
        (Opcode::ExpectScript, Some(_)) | (Opcode::ExpectNoScript, None) => Ok(()),
        (_, Some(holder)) => {
            let parts = lines(pattern, 0).into_iter().map(|line| line.part("there"));
            let message = has(holder, "a script of a kind that it should not have");
            Err(Halt::Unmet(message, parts.collect()))
        }
        (_, None) => {
            let message = match scripts.targets {
                [owner] => has(owner, "no script of the kind that is asked for"),
                _ => "no sprite has a script of the kind that is asked for".to_owned(),
            };
            Err(Halt::Unmet(message, scripts.found_and_missing(pattern)?))
        }
    }
}

impl From<TooMuchWork> for Halt {
    fn from(_: TooMuchWork) -> Halt {
        Halt::Broken(too_much_work())
    }
}

fn too_much_work() -> String {
    let limit = limits::PATTERN_STEPS;
    format!("the search for this script has compared {limit} blocks, which is the limit")
}

/// Loose blocks never run, and a definition counts only where it is called.
fn is_started(script: &Script) -> bool {
    script.hat().is_some_and(|hat| hat.opcode != Opcode::Define)
}

/// Those that one expectation is about.
struct Scripts<'a> {
    targets: &'a [Target],
    steps_left: u64,
}

impl<'a> Scripts<'a> {
    fn of(project: &'a Project, owner: Option<usize>) -> Scripts<'a> {
        Scripts {
            targets: owner.map_or(&project.targets[..], |at| &project.targets[at..=at]),
            steps_left: limits::PATTERN_STEPS,
        }
    }

    /// The first target that has the pattern in one of the scripts that count.
    fn holder(
        &mut self,
        pattern: &[Block],
        counts: fn(&Script) -> bool,
    ) -> Result<Option<&'a Target>, TooMuchWork> {
        for target in self.targets {
            let mut search = Search::new(target, &mut self.steps_left);
            for script in target.scripts.iter().filter(|script| counts(script)) {
                if search.finds(pattern, &script.blocks)? {
                    return Ok(Some(target));
                }
            }
        }
        Ok(None)
    }

    /// For a pattern that no script has: as many of its first lines as one script has, and then the
    /// line that is lacking.
    fn found_and_missing(&mut self, pattern: &[Block]) -> Result<Vec<PartValue>, TooMuchWork> {
        let lines = lines(pattern, 0);
        let mut found = 0;
        let mut too_many = lines.len();
        while found + 1 < too_many {
            let tried = found.midpoint(too_many);
            match self.holder(&first_lines(pattern, &mut { tried }), is_started)? {
                Some(_) => found = tried,
                None => too_many = tried,
            }
        }
        let lacking = &lines[found];
        let alone = [lacking.block.first_line()];
        let whereabouts = if self.holder(&alone, is_started)?.is_some() {
            "missing here, though it is used elsewhere"
        } else if self.holder(&alone, |_| true)?.is_some() {
            "only among blocks that nothing starts"
        } else {
            "missing"
        };
        let there = lines[..found].iter().map(|line| line.part("there"));
        Ok(there.chain([lacking.part(whereabouts)]).collect())
    }
}

/// A block of a pattern, with how many wrap it.
struct Line<'a> {
    depth: usize,
    block: &'a Block,
}

impl Line<'_> {
    fn part(&self, whereabouts: &str) -> PartValue {
        PartValue {
            depth: self.depth,
            span: self.block.span,
            value: Seen::Text(whereabouts.to_owned()),
        }
    }
}

fn lines(pattern: &[Block], depth: usize) -> Vec<Line<'_>> {
    let mut all = Vec::new();
    for block in pattern {
        all.push(Line { depth, block });
        for body in &block.bodies {
            all.extend(stack::deeper(|| lines(body, depth + 1)));
        }
    }
    all
}

/// The pattern cut off after so many of its lines, which it counts down.
fn first_lines(pattern: &[Block], count: &mut usize) -> Vec<Block> {
    let mut kept = Vec::new();
    for block in pattern {
        if *count == 0 {
            break;
        }
        *count -= 1;
        let mut copy = block.first_line();
        for (cut, body) in copy.bodies.iter_mut().zip(&block.bodies) {
            *cut = stack::deeper(|| first_lines(body, count));
        }
        kept.push(copy);
    }
    kept
}

//! Moves a pupil's project toward the model solution, by as few of their differences as will do.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Work;
use super::attempts::Attempts;
use super::search::Candidate;
use super::trim;
use crate::diff::{self, Aspect, Change, Diff, Kind, NEW, NameKind, OLD, Options};
use crate::engine::vm::Playable;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Project};

/// After one set of changes is known to work, so many smaller ones are tried, the smallest first.
const MOST_SETS_TRIED: usize = 60;

#[derive(Clone)]
pub struct Model {
    pub playable: Playable,
    /// Its blocks have no spans, so that none is taken for one of a pupil's.
    project: Project,
    opcodes: FxHashSet<Opcode>,
}

impl Model {
    pub fn new(playable: &Playable) -> Model {
        let mut project = playable.project().clone();
        let mut opcodes = FxHashSet::default();
        for target in &mut project.targets {
            target.scripts.retain(|script| script.hat().is_some());
            for block in target.scripts.iter_mut().flat_map(|it| &mut it.blocks) {
                block.visit_mut(&mut |block| {
                    opcodes.insert(block.opcode);
                    block.span = Span::default();
                    block.input_spans = Box::default();
                    // The teacher's notes to herself are not for pupils.
                    block.comment = None;
                });
            }
        }
        Model {
            playable: playable.clone(),
            project,
            opcodes,
        }
    }

    /// With the pupil's names for the sprites, variables and lists that the tests have taken for its
    /// own. A diff would not know a sprite that has another name, other costumes and no scripts yet.
    pub fn with_names_of(&self, work: &Work<'_>) -> Cow<'_, Model> {
        let guesses = work.examiner.guesses.iter();
        let mut names: FxHashMap<&str, &str> =
            guesses.map(|it| (&*it.wanted, &*it.taken)).collect();
        let projects = [self.playable.project(), work.loaded.playable.project()];
        for test in work.tests {
            let [own, pupils] = projects.map(|project| work.examiner.sprites_of(test, project));
            if let (&[own], &[pupils]) = (&own[..], &pupils[..]) {
                names.insert(
                    &projects[0].targets[own].name,
                    &projects[1].targets[pupils].name,
                );
            }
        }
        // A name that the model has for another sprite would then mean two.
        names.retain(|_, taken| self.project.targets.iter().all(|it| it.name != *taken));
        if names.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut model = self.clone();
        diff::respell(&mut model.project, |name| {
            let taken = names.get(name.spelling.as_str())?;
            matches!(name.kind, NameKind::Sprite | NameKind::Store(_)).then(|| taken.to_string())
        });
        Cow::Owned(model)
    }

    pub fn uses(&self, opcode: Opcode) -> bool {
        self.opcodes.contains(&opcode)
    }

    /// Whether it has a target of this name with nothing under its hats.
    pub fn is_idle(&self, name: &str) -> bool {
        let mut targets = self.project.targets.iter();
        targets.any(|it| it.name == name && it.scripts.iter().all(|it| it.blocks.len() == 1))
    }

    /// The one of the `others` that has the shortest way to the model, if that is shorter than
    /// from the `start`.
    pub fn nearest<'a>(&self, start: &Candidate, others: &'a [Candidate]) -> Option<&'a Candidate> {
        let distance = |from: &Candidate| {
            let differences = Differences::new(self, from, Scope::Scripts);
            differences.cost(&differences.all())
        };
        let distances = others.iter().map(|other| (distance(other), other));
        let (least, nearest) = distances.min_by_key(|(distance, _)| *distance)?;
        (least < distance(start)).then_some(nearest)
    }

    /// The cheapest project that passes and costs less than `to_beat`.
    pub fn approach(
        &self,
        start: &Candidate,
        to_beat: usize,
        attempts: &mut Attempts<'_>,
    ) -> Option<Candidate> {
        // Where a sprite happens to start can make a test pass by luck, so blocks are tried first.
        let found = [Scope::Scripts, Scope::Everything]
            .into_iter()
            .find_map(|scope| Differences::new(self, start, scope).cheapest(attempts))?;
        Some(trim::trimmed(found, attempts)).filter(|found| found.cost < to_beat)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Scripts,
    /// With costumes, variables and how the sprites start.
    Everything,
}

/// A set of differences, by their places in [`Differences::changes`], in order.
type Set = Vec<usize>;

struct Differences<'a> {
    start: &'a Candidate,
    projects: [&'a Project; 2],
    diff: Diff,
    /// Each one's cost and its place in the diff, the cheapest first.
    changes: Vec<(usize, usize)>,
    /// The sets that have been run, and whether they passed.
    tried: FxHashMap<Set, bool>,
}

impl<'a> Differences<'a> {
    fn new(model: &'a Model, start: &'a Candidate, scope: Scope) -> Differences<'a> {
        let mut options = Options::default();
        if scope == Scope::Scripts {
            options.ignored = vec![Aspect::Art, Aspect::Positions, Aspect::Values];
        }
        let projects = [&model.project, &start.project];
        let diff = Diff::with_options(projects, &options);
        let mut changes = Vec::new();
        for (at, change) in diff.changes.iter().enumerate() {
            if is_open_to_change(change, scope) {
                changes.push((cost(change), at));
            }
        }
        changes.sort_unstable();
        Differences {
            start,
            projects,
            diff,
            changes,
            tried: FxHashMap::default(),
        }
    }

    fn all(&self) -> Set {
        (0..self.changes.len()).collect()
    }

    fn cost(&self, set: &[usize]) -> usize {
        let costs = set.iter().map(|at| self.changes[*at].0);
        self.start.cost + costs.sum::<usize>()
    }

    /// The pupil's project with the model's side of these differences.
    fn project(&self, set: &[usize]) -> Project {
        let undone: FxHashSet<usize> = set.iter().map(|at| self.changes[*at].1).collect();
        let mut project = self.diff.undo(self.projects, |at| undone.contains(&at));
        for script in project.targets.iter_mut().flat_map(|it| &mut it.scripts) {
            end_with_new_cap(&mut script.blocks);
        }
        project
    }

    fn passes(&mut self, set: &Set, attempts: &mut Attempts<'_>) -> bool {
        if let Some(passes) = self.tried.get(set) {
            return *passes;
        }
        let passes = !attempts.are_used_up() && attempts.passes(&self.project(set));
        self.tried.insert(set.clone(), passes);
        passes
    }

    fn cheapest(mut self, attempts: &mut Attempts<'_>) -> Option<Candidate> {
        let all = self.all();
        let mut known = None;
        if !all.is_empty() && self.passes(&all, attempts) {
            known = Some(self.narrowed(all, attempts));
        }
        let to_beat = known.as_ref().map_or(usize::MAX, |set| self.cost(set));
        let set = self.first_below(to_beat, attempts).or(known)?;
        Some(Candidate {
            project: self.project(&set),
            cost: self.cost(&set),
            mends: self.start.mends.clone(),
        })
    }

    /// Drops ever shorter stretches from a set that passes, the dearest first, as delta debugging
    /// does. No single change can be spared from what is left, though another set may be smaller.
    fn narrowed(&mut self, mut set: Set, attempts: &mut Attempts<'_>) -> Set {
        let mut length = set.len();
        while set.len() > 1 {
            length = length.div_ceil(2);
            let before = set.clone();
            for stretch in before.rchunks(length) {
                let mut rest = set.clone();
                rest.retain(|at| !stretch.contains(at));
                if !rest.is_empty() && self.passes(&rest, attempts) {
                    set = rest;
                }
            }
            if length == 1 && set == before {
                break;
            }
        }
        set
    }

    /// Goes through the sets in the order of their cost. Each leads to two dearer ones: itself with
    /// the next change as well, and with that in the place of its last. So each is reached once.
    fn first_below(&mut self, to_beat: usize, attempts: &mut Attempts<'_>) -> Option<Set> {
        let mut waiting = BinaryHeap::new();
        if !self.changes.is_empty() {
            waiting.push(Reverse((self.cost(&[0]), vec![0])));
        }
        for _ in 0..MOST_SETS_TRIED {
            let Reverse((cost, set)) = waiting.pop()?;
            if cost >= to_beat {
                return None;
            }
            if self.passes(&set, attempts) {
                return Some(set);
            }
            let (last, others) = set.split_last()?;
            if last + 1 < self.changes.len() {
                for kept in [&set[..], others] {
                    let next = [kept, &[last + 1]].concat();
                    waiting.push(Reverse((self.cost(&next), next)));
                }
            }
        }
        None
    }
}

/// A diff may put the model's `forever` above blocks that the model lacks. They can stay above it.
fn end_with_new_cap(stack: &mut [Block]) {
    let is_wholly_new = |block: &Block| {
        let mut all = true;
        block.visit(&mut |inner| all &= is_new(inner));
        all
    };
    if let Some(cap) = stack.iter().position(|it| it.is_cap() && is_wholly_new(it)) {
        stack[cap..].rotate_left(1);
    }
}

/// A pupil's own names, loose blocks and extra sprites stay.
fn is_open_to_change(change: &Change, scope: Scope) -> bool {
    match change.kind {
        Kind::LooseAdded | Kind::LooseRemoved | Kind::Renamed(_) | Kind::Monitor(_) => false,
        Kind::SpriteAdded | Kind::ScriptOrder => scope == Scope::Everything,
        Kind::SpriteRemoved => true,
        _ => change.script.is_some() || scope == Scope::Everything,
    }
}

fn cost(change: &Change) -> usize {
    match change.kind {
        // Several neighbours are dragged as one.
        Kind::BlockMoved => 1,
        _ => change.spans[OLD].len().max(change.spans[NEW].len()).max(1),
    }
}

/// Whether a block of a changed project is new to it.
pub fn is_new(block: &Block) -> bool {
    block.span == Span::default()
}

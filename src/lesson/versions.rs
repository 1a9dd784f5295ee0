//! Sorts a page's stacks into scripts, later versions of those, and hints.

use super::owners::Owner;
use crate::model::blocks::Shape;
use crate::model::project::Block;

#[derive(Clone)]
pub struct Stack {
    pub blocks: Vec<Block>,
    /// Its lines on the page, if they can be read in two ways. They are written as they stand, and
    /// not as the guess.
    pub kept: Option<String>,
}

/// A script of the page, in each of its versions.
pub struct Versions {
    pub owner: Owner,
    pub name: String,
    /// Each with the number of its piece.
    pub versions: Vec<(usize, Stack)>,
}

/// What a piece has that does not run.
pub struct IdlePart {
    pub owner: Owner,
    pub number: usize,
    pub kind: IdleKind,
}

pub enum IdleKind {
    Hint(Vec<Stack>),
    LeftOut { mistake: String, lines: String },
}

/// A piece that changes earlier scripts, and so makes a variant.
pub struct Revision {
    pub owner: Owner,
    pub number: usize,
    /// Their places among the lineages.
    pub changed: Vec<usize>,
}

#[derive(Default)]
pub struct Lesson {
    pub lineages: Vec<Versions>,
    pub idle_parts: Vec<IdlePart>,
    pub revisions: Vec<Revision>,
}

impl Versions {
    /// Its version after the piece with this number. Before its first piece, that is its first
    /// version.
    pub fn after(&self, number: usize) -> &Stack {
        let known = self.versions.partition_point(|(piece, _)| *piece <= number);
        &self.versions[known.saturating_sub(1)].1
    }

    fn latest(&self) -> &Stack {
        self.after(usize::MAX)
    }
}

impl Lesson {
    pub fn add_piece(&mut self, number: usize, owner: &Owner, stacks: Vec<Stack>) {
        let earlier = self.lineages.len();
        let mut changed = Vec::new();
        let mut loose = Vec::new();
        for stack in stacks {
            let has_hat = stack.blocks[0].opcode.shape() == Shape::Hat;
            match self
                .later_version(&stack, owner, earlier)
                .filter(|(at, _)| !changed.contains(at))
            {
                Some((at, version)) if version.blocks != self.lineages[at].latest().blocks => {
                    self.lineages[at].versions.push((number, version));
                    changed.push(at);
                }
                Some(_) if has_hat => {}
                None if has_hat => {
                    let nth = self.lineages.len() - earlier;
                    let name = if nth == 0 {
                        format!("piece {number}")
                    } else {
                        format!("piece {number}.{}", nth + 1)
                    };
                    self.lineages.push(Versions {
                        owner: owner.clone(),
                        name,
                        versions: vec![(number, stack)],
                    });
                }
                _ => loose.push(stack),
            }
        }
        if !loose.is_empty() {
            self.idle_parts.push(IdlePart {
                owner: owner.clone(),
                number,
                kind: IdleKind::Hint(loose),
            });
        }
        if !changed.is_empty() {
            self.revisions.push(Revision {
                owner: owner.clone(),
                number,
                changed,
            });
        }
    }

    /// Which of the `earlier` scripts a stack is a new version of, and that version whole.
    fn later_version(
        &self,
        stack: &Stack,
        owner: &Owner,
        earlier: usize,
    ) -> Option<(usize, Stack)> {
        let own = self.lineages[..earlier]
            .iter()
            .enumerate()
            .filter(|(_, lineage)| lineage.owner == *owner);
        let candidates =
            own.filter_map(|(at, lineage)| Some((at, revised(lineage.latest(), stack)?)));
        candidates
            .max_by_key(|(_, (shared, _))| *shared)
            .map(|(at, (_, version))| (at, version))
    }
}

/// The version that `new` makes of `old`, if it is one, after the number of lines that they share.
fn revised(old: &Stack, new: &Stack) -> Option<(usize, Stack)> {
    let old_lines = first_lines(&old.blocks);
    let new_lines = first_lines(&new.blocks);
    let shared = old_lines
        .iter()
        .filter(|old| new_lines.iter().any(|line| line.has_first_line_of(old)))
        .count();
    // Lines that are kept as they stand cannot be merged with others.
    let may_merge = old.kept.is_none() && new.kept.is_none();
    match &new.blocks[..] {
        [hat, ..] if hat.opcode.shape() == Shape::Hat => {
            // A custom block has one definition. Any other hat may start many scripts, so more must
            // agree.
            let is_like = hat.custom.is_some()
                || 2 * shared > old_lines.len().min(new_lines.len())
                    && (shared > 1 || old_lines.len() == 1);
            if !is_like || !old_lines[0].has_first_line_of(hat) {
                return None;
            }
            let blocks = if may_merge {
                with_rest_of(&new.blocks, &old.blocks)
            } else {
                new.blocks.clone()
            };
            Some((
                shared,
                Stack {
                    blocks,
                    kept: new.kept.clone(),
                },
            ))
        }
        [wrapper] if may_merge && new_lines.len() > 1 && shared > 1 => {
            let mut version = old.clone();
            (rewrite(&mut version.blocks, wrapper) == 1).then_some((shared, version))
        }
        _ => None,
    }
}

fn first_lines(blocks: &[Block]) -> Vec<&Block> {
    blocks
        .iter()
        .flat_map(|block| {
            [block]
                .into_iter()
                .chain(block.bodies.iter().flat_map(|body| first_lines(body)))
        })
        .collect()
}

/// A lesson that changes the top of a long script prints only that, so a much shorter version keeps
/// the rest.
fn with_rest_of(top: &[Block], old: &[Block]) -> Vec<Block> {
    let shared = top
        .iter()
        .rev()
        .find_map(|block| old.iter().position(|old| old.has_first_line_of(block)));
    let rest = shared
        .filter(|_| top.len() < old.len() && !top.last().is_some_and(Block::is_cap))
        .map_or(&[][..], |at| &old[at + 1..]);
    [top, rest].concat()
}

/// Puts a block in the place of each that has its first line, and says how many there were.
fn rewrite(blocks: &mut [Block], new: &Block) -> usize {
    let in_block = |block: &mut Block| match block.has_first_line_of(new) {
        true => {
            *block = new.clone();
            1
        }
        false => block.bodies.iter_mut().map(|body| rewrite(body, new)).sum(),
    };
    blocks.iter_mut().map(in_block).sum()
}

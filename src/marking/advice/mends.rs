//! The changes that beginners' scripts most often need. They rearrange what the pupil has, which a
//! comparison with the model would only replace, and they need no model.

use super::model::Model;
use crate::model::align::{Row, blocks_of, rows_of};
use crate::model::blocks::{Opcode, Shape};
use crate::model::project::{Block, Input, Project, Script, Target};

#[derive(Clone, Copy)]
pub struct Mend {
    target: usize,
    /// The script that changes.
    script: usize,
    kind: Kind,
}

/// Rows are those of `model::align::rows_of`.
#[derive(Clone, Copy)]
enum Kind {
    /// A loose stack, by its place among the scripts, goes before a row or else at the end.
    Join { loose: usize, row: usize },
    /// A loose condition goes into a row's empty slot.
    Fill { loose: usize, row: usize },
    /// A block that wraps nothing, at a row, takes in the block next to it, at another.
    Enclose { empty: usize, neighbour: usize },
    /// The `if` at the script's end changes places with the `forever` that is all that it holds.
    TurnInsideOut,
    /// The script is loose, and gets the green flag's hat.
    Start,
    /// The `repeat` at the script's end becomes `forever`.
    NeverEnd,
    /// `forever` goes round the script's blocks from this one on.
    Loop { first: usize },
}

/// Where there is a model, none brings in a kind of block that it lacks, or is in a sprite that it
/// leaves idle. Such a change could only pass by luck.
pub fn possible(project: &Project, model: Option<&Model>) -> Vec<Mend> {
    let may_add = |opcode| model.is_none_or(|model| model.uses(opcode));
    let mut mends = Vec::new();
    for (target, sprite) in project.targets.iter().enumerate() {
        if model.is_some_and(|model| model.is_idle(&sprite.name)) {
            continue;
        }
        for (script, blocks) in sprite.scripts.iter().enumerate() {
            let mut kinds = Vec::new();
            if blocks.hat().is_some() {
                kinds.extend(joins(sprite, blocks));
                kinds.extend(enclosures(blocks));
                if may_add(Opcode::Forever) {
                    kinds.extend(loops(blocks));
                }
            } else if is_stack(blocks) && may_add(Opcode::WhenFlag) {
                kinds.push(Kind::Start);
            }
            mends.extend(kinds.into_iter().map(|kind| Mend {
                target,
                script,
                kind,
            }));
        }
    }
    // A hat that the pupil has is better than a second one.
    mends.sort_by_key(|mend| matches!(mend.kind, Kind::Start));
    mends
}

fn is_stack(script: &Script) -> bool {
    let first = script.blocks.first();
    first.is_some_and(|block| !block.opcode.shape().reports())
}

fn joins(sprite: &Target, script: &Script) -> Vec<Kind> {
    let rows = rows_of(&script.blocks);
    let is_open = !script.blocks.last().is_some_and(Block::is_cap);
    let mut kinds = Vec::new();
    for (loose, other) in sprite.scripts.iter().enumerate() {
        let Some(first) = other.blocks.first().filter(|_| other.hat().is_none()) else {
            continue;
        };
        if is_stack(other) && is_open {
            let row = rows.len();
            kinds.push(Kind::Join { loose, row });
        }
        for (row, line) in rows.iter().enumerate() {
            match line.block() {
                None if is_stack(other) => kinds.push(Kind::Join { loose, row }),
                Some(block)
                    if first.opcode.shape() == Shape::Boolean
                        && block.inputs.contains(&Input::Empty) =>
                {
                    kinds.push(Kind::Fill { loose, row });
                }
                _ => {}
            }
        }
    }
    kinds
}

fn enclosures(script: &Script) -> Vec<Kind> {
    let rows = rows_of(&script.blocks);
    let is_plain = |row: &usize| {
        rows.get(*row)
            .is_some_and(|it| it.block().is_some() && !it.opens())
    };
    let mut kinds = Vec::new();
    for empty in 1..rows.len() {
        if rows[empty].opens() && rows[empty + 1] == Row::End {
            let neighbours = [empty + 2, empty - 1].into_iter();
            for neighbour in neighbours.filter(|row| *row > 0).filter(is_plain) {
                kinds.push(Kind::Enclose { empty, neighbour });
            }
        }
    }
    kinds
}

fn loops(script: &Script) -> Vec<Kind> {
    let mut kinds = Vec::new();
    match script.blocks.last() {
        Some(last) if last.is_cap() => return kinds,
        Some(last) if last.opcode == Opcode::Repeat => kinds.push(Kind::NeverEnd),
        Some(last) if is_if_round_forever(last) => return vec![Kind::TurnInsideOut],
        _ => {}
    }
    kinds.extend((1..script.blocks.len()).map(|first| Kind::Loop { first }));
    kinds
}

fn is_if_round_forever(block: &Block) -> bool {
    block.opcode == Opcode::If
        && matches!(&block.bodies[0][..], [only] if only.opcode == Opcode::Forever)
}

impl Mend {
    /// Whether it takes no block that the pupil does not have.
    pub fn only_rearranges(&self) -> bool {
        matches!(
            self.kind,
            Kind::Join { .. } | Kind::Fill { .. } | Kind::Enclose { .. }
        )
    }

    pub fn applied_to(&self, project: &Project) -> Project {
        let mut project = project.clone();
        let scripts = &mut project.targets[self.target].scripts;
        let mut blocks = std::mem::take(&mut scripts[self.script].blocks);
        match self.kind {
            Kind::Join { loose, row } => {
                let mut rows = rows_of(&blocks);
                let joined = rows_of(&std::mem::take(&mut scripts[loose].blocks));
                rows.splice(row..row, joined);
                blocks = blocks_of(rows);
            }
            Kind::Fill { loose, row } => {
                let mut rows = rows_of(&blocks);
                if let Row::Block(block) = &mut rows[row]
                    && let Some(slot) = block.inputs.iter_mut().find(|it| **it == Input::Empty)
                {
                    *slot = scripts[loose].blocks.remove(0).into();
                }
                blocks = blocks_of(rows);
            }
            Kind::Enclose { empty, neighbour } => {
                let mut rows = rows_of(&blocks);
                // It changes places with the first line above which it stands, or with the `end`.
                let border = if neighbour < empty { empty } else { empty + 1 };
                rows.swap(neighbour, border);
                blocks = blocks_of(rows);
            }
            Kind::TurnInsideOut => {
                if let Some(mut condition) = blocks.pop() {
                    condition.bodies = condition.bodies[0].remove(0).bodies;
                    blocks.push(forever(vec![vec![condition]]));
                }
            }
            Kind::Start => blocks.insert(0, Block::new(Opcode::WhenFlag, [])),
            Kind::NeverEnd => {
                let bodies = blocks.pop().map(|repeat| repeat.bodies);
                blocks.extend(bodies.map(forever));
            }
            Kind::Loop { first } => {
                let body = blocks.split_off(first);
                blocks.push(forever(vec![body]));
            }
        }
        scripts[self.script].blocks = blocks;
        scripts.retain(|script| !script.blocks.is_empty());
        project
    }
}

fn forever(bodies: Vec<Vec<Block>>) -> Block {
    Block {
        bodies,
        ..Block::new(Opcode::Forever, [])
    }
}

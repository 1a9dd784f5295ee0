//! The blocks in which two variants differ.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffOp, DiffTag};

use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::{Span, printable};
use crate::model::project::{Block, Costume, Input, Project, Target};
use crate::output::picture::Typesetter;
use crate::output::picture::blocks::Drawing;

/// In each pair of things, the first variant's comes first.
#[derive(Default)]
pub struct Changes {
    pub scripts: Vec<ChangedScript>,
    /// The blocks that the other variant does not have.
    pub own: [FxHashSet<Span>; 2],
    /// For a block of the second variant that has merely been altered, the one that it was.
    pub originals: FxHashMap<Span, Span>,
}

/// A script as each variant has it, if it has.
pub struct ChangedScript {
    pub sprite: String,
    pub blocks: [Vec<Block>; 2],
}

impl ChangedScript {
    /// Each side as blocks, with those that the other lacks ringed in red and in green.
    pub fn drawings(
        &self,
        changes: &Changes,
        language: Language,
        typesetter: &mut Typesetter,
    ) -> [Drawing; 2] {
        [0, 1].map(|side| {
            let mut drawing = Drawing::new([&self.blocks[side][..]], language, typesetter);
            drawing.highlight(
                |span| changes.own[side].contains(&span),
                [[0xd3, 0x1f, 0x2f, 255], [0x00, 0x7a, 0x3d, 255]][side],
            );
            drawing
        })
    }
}

/// A block's first line, or with no block the end of what one wraps.
struct Row<'a> {
    key: String,
    block: Option<&'a Block>,
}

impl Changes {
    pub fn between(projects: [&Project; 2]) -> Changes {
        let mut changes = Changes::default();
        let mut seen = FxHashSet::default();
        for target in projects
            .iter()
            .flat_map(|project| &project.targets)
            .filter(|target| seen.insert(&target.name))
        {
            changes.add_sprite(
                &target.name,
                projects.map(|project| {
                    project
                        .targets
                        .iter()
                        .find(|other| other.name == target.name)
                }),
            );
        }
        changes
    }

    fn add_sprite(&mut self, name: &str, targets: [Option<&Target>; 2]) {
        let [mut old, new] = targets.map(|target| {
            target
                .iter()
                .flat_map(|it| &it.scripts)
                .map(|script| &script.blocks)
                .collect::<Vec<_>>()
        });
        let new: Vec<_> = new
            .into_iter()
            .filter(|blocks| {
                old.iter()
                    .position(|it| it == blocks)
                    .map(|same| old.remove(same))
                    .is_none()
            })
            .collect();
        for blocks in new {
            let keys: FxHashSet<_> = rows(blocks)
                .into_iter()
                .filter(|row| row.block.is_some())
                .map(|row| row.key)
                .collect();
            let likeness = |at: &usize| {
                rows(old[*at])
                    .iter()
                    .filter(|row| keys.contains(&row.key))
                    .count()
            };
            // Of equally like scripts the first, so that scripts which changed alike stay paired in
            // order.
            let likest = (0..old.len())
                .take(50)
                .rev()
                .max_by_key(likeness)
                .filter(|at| likeness(at) > 0);
            self.add_script(
                name,
                [
                    likest.map(|at| old.remove(at).clone()).unwrap_or_default(),
                    blocks.clone(),
                ],
            );
        }
        for blocks in old {
            self.add_script(name, [blocks.clone(), Vec::new()]);
        }
    }

    fn add_script(&mut self, sprite: &str, blocks: [Vec<Block>; 2]) {
        let [old, new] = [&blocks[0], &blocks[1]].map(|blocks| rows(blocks));
        let [old_keys, new_keys] =
            [&old, &new].map(|rows| rows.iter().map(|row| row.key.as_str()).collect::<Vec<_>>());
        for operation in diff(&old_keys, &new_keys) {
            let (DiffTag::Delete | DiffTag::Insert | DiffTag::Replace, gone, come) =
                operation.as_tag_tuple()
            else {
                continue;
            };
            let [mut gone, come] = [&old[gone], &new[come]]
                .map(|rows| rows.iter().filter_map(|row| row.block).collect::<Vec<_>>());
            self.own[0].extend(gone.iter().map(|block| block.span));
            for block in come {
                self.own[1].insert(block.span);
                let original = gone
                    .iter()
                    .position(|old| old.opcode == block.opcode)
                    .map(|at| gone.remove(at));
                self.originals
                    .extend(original.map(|original| (block.span, original.span)));
            }
        }
        self.scripts.push(ChangedScript {
            sprite: sprite.to_owned(),
            blocks,
        });
    }
}

fn rows(blocks: &[Block]) -> Vec<Row<'_>> {
    let mut rows_so_far = Vec::new();
    for block in blocks {
        let mut key = String::new();
        write_key(block, &mut key);
        rows_so_far.push(Row {
            key,
            block: Some(block),
        });
        for body in &block.bodies {
            rows_so_far.extend(rows(body).into_iter().chain([Row {
                key: String::new(),
                block: None,
            }]));
        }
    }
    rows_so_far
}

fn write_key(block: &Block, key: &mut String) {
    let _ = write!(
        key,
        "({:?}{:?}",
        if block.opcode == Opcode::IfElse {
            Opcode::If
        } else {
            block.opcode
        },
        block.custom
    );
    for input in &block.inputs {
        match input {
            Input::Block(inner) => write_key(inner, key),
            _ => _ = write!(key, "{:?}", input.name()),
        }
    }
    key.push(')');
}

/// For a difference that no changed block explains: the art in which two projects differ.
pub fn declared([old, new]: [&Project; 2]) -> String {
    let redrawn = new.targets.iter().find_map(|target| {
        let old = old.targets.iter().find(|old| old.name == target.name)?;
        let is_redrawn = |new: &&Costume| {
            old.costumes
                .iter()
                .any(|old| old.name == new.name && old.art != new.art)
        };
        Some(format!(
            "the costume `{}` of {} is drawn differently",
            target.costumes.iter().find(is_redrawn)?.name,
            target.name
        ))
    });
    printable(&format!(
        "No changed block made it so: {}.",
        redrawn
            .as_deref()
            .unwrap_or("they are declared differently")
    ))
}

/// The edits that turn one script's rows into another's.
///
/// Finding the fewest can take the square of the rows between the first change and the last. Where
/// those are too many, all of them count as changed.
fn diff(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    const MOST_ROWS: usize = 20_000;
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    let head = old.iter().zip(new).take_while(is_same).count();
    let from_the_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = from_the_end.take_while(is_same).count();
    let old_len = old.len() - head - tail;
    let new_len = new.len() - head - tail;
    if old_len + new_len <= MOST_ROWS {
        return similar::capture_diff_slices(Algorithm::Myers, old, new);
    }
    vec![DiffOp::Replace {
        old_index: head,
        old_len,
        new_index: head,
        new_len,
    }]
}

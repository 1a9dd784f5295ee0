//! Takes back out of a repair those parts of the model's scripts that the test does not need.
//!
//! To a diff, a script that the pupil lacks is one change, though it may do many things. Here it is
//! cut at the blocks that wrap others. Plain blocks in a row stay together, since half of such a row
//! may pass a test and still teach nonsense.

use std::ops::Range;

use super::attempts::Attempts;
use super::model::is_new;
use super::search::Candidate;
use crate::model::align::{Row, blocks_of, last_row, rows_of};
use crate::model::blocks::Shape;
use crate::model::project::Block;

pub fn trimmed(mut best: Candidate, attempts: &mut Attempts<'_>) -> Candidate {
    for target in 0..best.project.targets.len() {
        for script in 0..best.project.targets[target].scripts.len() {
            let mut rows = rows_of(&best.project.targets[target].scripts[script].blocks);
            let mut at = 0;
            while at < rows.len() && !attempts.are_used_up() {
                let Some(part) = new_part(&rows, at) else {
                    at += 1;
                    continue;
                };
                let blocks = rows[part.clone()].iter().filter_map(Row::block).count();
                let mut fewer = rows.clone();
                fewer.drain(part.clone());
                let mut project = best.project.clone();
                project.targets[target].scripts[script].blocks = blocks_of(fewer.clone());
                if blocks < best.cost && attempts.passes(&project) {
                    best.project = project;
                    best.cost -= blocks;
                    rows = fewer;
                } else if rows[at].block().is_some_and(is_plain) {
                    at = part.end;
                } else {
                    at += 1;
                }
            }
        }
    }
    best
}

/// The rows that can be left out from this one on, if all their blocks are the model's: a block with
/// what it wraps, an `else` with what follows it, or plain blocks in a row.
fn new_part(rows: &[Row], first: usize) -> Option<Range<usize>> {
    let end = match &rows[first] {
        Row::End => return None,
        Row::Block(block) if block.opcode.shape() == Shape::Hat => return None,
        Row::Block(block) if is_plain(block) => {
            let is_alike = |row: &&Row| row.block().is_some_and(|it| is_plain(it) && is_new(it));
            first + rows[first..].iter().take_while(is_alike).count()
        }
        Row::Block(_) => last_row(rows, first) + 1,
        Row::Else => {
            let mut end = first + 1;
            while *rows.get(end)? != Row::End {
                end = last_row(rows, end) + 1;
            }
            end
        }
    };
    let mut blocks = rows[first..end].iter().filter_map(Row::block).peekable();
    (blocks.peek().is_some() && blocks.all(is_new)).then_some(first..end)
}

fn is_plain(block: &Block) -> bool {
    block.bodies.is_empty()
}

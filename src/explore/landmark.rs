//! The plays in which blocks have first run.

use std::sync::Arc;

use super::archive::Node;
use super::moves::Trail;
use crate::engine::compile::BlockId;
use crate::engine::vm::Machine;

pub struct Landmark {
    pub trail: Trail,
    /// For each block, whether this play has run it.
    has_run: Vec<bool>,
    /// None where the run cannot go on, or its state has been forgotten to save memory.
    pub node: Option<Arc<Node>>,
}

impl Landmark {
    /// The machine stands at the end of the trail.
    pub fn new(trail: Trail, machine: &Machine, node: Option<Arc<Node>>) -> Landmark {
        let runs = machine.runs_by_block().iter();
        Landmark {
            trail,
            has_run: runs.map(|runs| *runs > 0).collect(),
            node,
        }
    }

    pub fn has_run(&self, block: BlockId) -> bool {
        self.has_run[block.0 as usize]
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> {
        let all = (0..self.has_run.len() as u32).map(BlockId);
        all.filter(|block| self.has_run(*block))
    }
}

/// Forgets every other state, going back from the newest, which stays.
pub fn thin(landmarks: &mut [Landmark]) {
    let kept = landmarks.iter_mut().rev().filter(|it| it.node.is_some());
    for landmark in kept.skip(1).step_by(2) {
        landmark.node = None;
    }
}

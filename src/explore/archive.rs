//! The states that a search can go back to on its way to one aim.
//!
//! They stand on shelves by their *level*, which is how far the aim's counts are from what they
//! should be. On each shelf there is one *cell* for each feature, which holds a state that has it.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::aspect::{Aspect, Feature};
use super::gauge::Distance;
use super::moves::Trail;
use super::walker::Position;
use crate::replay::dice::Dice;

/// A state, and the moves that led to it.
pub struct Node {
    pub position: Position,
    pub trail: Trail,
    pub bytes: usize,
}

/// The lower, the nearer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u16);

impl Level {
    /// Counts that are within one part in a hundred or so are of one level.
    pub fn of(distance: Distance) -> Level {
        Level(((distance.count as f32).to_bits() >> 16) as u16)
    }
}

pub type CellName = (Level, Feature);

struct Cell {
    node: Arc<Node>,
    /// How often a play has come through it, and how often one has started from it.
    visits: u32,
    starts: u32,
    /// The starts from this very state since one has led to anything new.
    barren_starts: u32,
}

#[derive(Default)]
pub struct Archive {
    cells: FxHashMap<CellName, Cell>,
    /// Each list is in the order of finding.
    shelves: BTreeMap<Level, IndexMap<Aspect, Vec<Feature>>>,
}

impl Archive {
    /// About what a cell takes besides its node.
    pub const BYTES_OF_A_CELL: usize = 128;

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn levels(&self) -> usize {
        self.shelves.len()
    }

    pub fn has(&self, name: &CellName) -> bool {
        self.cells.contains_key(name)
    }

    /// Whether a state at this frame would get the cell. It does if it has got there sooner, and
    /// also if the state that is there leads nowhere: that one may be lost already, with the ball
    /// on its way past the bat.
    pub fn wants(&self, name: &CellName, frame: u64) -> bool {
        const BARREN_STARTS_OF_A_DEAD_END: u32 = 2;
        self.cells.get(name).is_none_or(|cell| {
            let held = cell.node.position.frame;
            frame + frame / 8 < held || cell.barren_starts >= BARREN_STARTS_OF_A_DEAD_END
        })
    }

    /// Notes that a play has come through a cell, and keeps its state if that is wanted.
    pub fn visit(&mut self, name: CellName, node: Option<&Arc<Node>>) {
        let wanted = node.filter(|node| self.wants(&name, node.position.frame));
        if let Some(cell) = self.cells.get_mut(&name) {
            cell.visits += 1;
            if let Some(node) = wanted {
                cell.node = Arc::clone(node);
                cell.barren_starts = 0;
            }
        } else if let Some(node) = wanted {
            let cell = Cell {
                node: Arc::clone(node),
                visits: 1,
                starts: 0,
                barren_starts: 0,
            };
            self.cells.insert(name, cell);
            let (level, feature) = name;
            let shelf = self.shelves.entry(level).or_default();
            shelf.entry(feature.aspect).or_default().push(feature);
        }
    }

    /// Picks a state to start from. `is_stalled` says that the best have long led no nearer, so
    /// that it is worth going further back.
    pub fn choose(&mut self, dice: &mut Dice, is_stalled: bool) -> Option<(CellName, Arc<Node>)> {
        const RIVALS: usize = 6;
        let mut rank = dice.small_below(self.shelves.len());
        if !is_stalled {
            rank = rank.min(dice.small_below(self.shelves.len()));
        }
        let (level, shelf) = self.shelves.iter().nth(rank)?;
        let weights: Vec<_> = shelf.keys().map(|aspect| aspect.weight()).collect();
        let features = &shelf[dice.weighted(&weights)];
        let rivals = (0..RIVALS).map(|rival| {
            // The newest are at the edge of what is known.
            let from_newest = match rival % 2 {
                0 => dice.small_below(features.len()),
                _ => dice.below(features.len()),
            };
            (*level, features[features.len() - 1 - from_newest])
        });
        let name =
            rivals.min_by(|one, other| self.dullness(one).total_cmp(&self.dullness(other)))?;
        let cell = self.cells.get_mut(&name)?;
        cell.starts += 1;
        Some((name, Arc::clone(&cell.node)))
    }

    fn dullness(&self, name: &CellName) -> f64 {
        const VISITS_LIKE_A_START: f64 = 4.0;
        let cell = &self.cells[name];
        let use_so_far = f64::from(cell.visits) + VISITS_LIKE_A_START * f64::from(cell.starts);
        let remoteness = 2.0 + name.1.remoteness();
        use_so_far.sqrt() * remoteness * remoteness
    }

    pub fn note_outcome(&mut self, start: &CellName, was_fruitful: bool) {
        if let Some(cell) = self.cells.get_mut(start) {
            cell.barren_starts = if was_fruitful {
                0
            } else {
                cell.barren_starts + 1
            };
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Arc<Node>> {
        self.cells.values().map(|cell| &cell.node)
    }

    /// Forgets every other cell, going back from the newest, but for those on so many of the best
    /// shelves.
    pub fn thin(&mut self, shelves_spared: usize) {
        let mut is_kept = false;
        for (level, shelf) in self.shelves.iter_mut().skip(shelves_spared) {
            for features in shelf.values_mut() {
                features.reverse();
                features.retain(|feature| {
                    is_kept = !is_kept;
                    if !is_kept {
                        self.cells.remove(&(*level, *feature));
                    }
                    is_kept
                });
                features.reverse();
            }
            shelf.retain(|_, features| !features.is_empty());
        }
        self.shelves.retain(|_, shelf| !shelf.is_empty());
    }
}

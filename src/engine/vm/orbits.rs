//! Remembers the *orbits* of plain loops: runs of [rounds](super::rounds) that end where they began.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::target::Target;
use crate::engine::compile::{BlockId, Pc};
use crate::model::project::RotationStyle;
use crate::model::value::Value;

/// All that decides how a plain loop goes on, between two of its rounds.
#[derive(PartialEq, Eq, Hash)]
pub struct Standing {
    pub start: Pc,
    /// For each of the loop's things, in their order.
    pub contents: Vec<Content>,
}

#[derive(PartialEq, Eq, Hash)]
pub enum Content {
    Value(Exact),
    Posture(Posture),
    Key(bool),
    Mouse { position: [u64; 2], is_down: bool },
}

/// Equal to another if no block could tell the two apart.
pub struct Exact(pub Value);

impl PartialEq for Exact {
    fn eq(&self, other: &Exact) -> bool {
        self.0.is_same(&other.0)
    }
}

impl Eq for Exact {}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.to_number().to_bits().hash(hasher);
    }
}

/// Its numbers are kept as bits, which tell 0 from -0.
#[derive(PartialEq, Eq, Hash)]
pub struct Posture {
    position: [u64; 2],
    direction: u64,
    size: u64,
    costume: u32,
    rotation: RotationStyle,
}

impl Posture {
    #[inline]
    pub fn of(target: &Target) -> Posture {
        Posture {
            position: target.position.map(f64::to_bits),
            direction: target.direction.to_bits(),
            size: target.size.to_bits(),
            costume: target.costume,
            rotation: target.rotation,
        }
    }

    pub fn give_to(&self, target: &mut Target) {
        target.position = self.position.map(f64::from_bits);
        target.direction = f64::from_bits(self.direction);
        target.size = f64::from_bits(self.size);
        target.costume = self.costume;
        target.rotation = self.rotation;
    }
}

/// A *place* on it is a number of rounds from its first standing, and may be past its length.
pub struct Orbit {
    standings: Vec<Arc<Standing>>,
    /// For each of the loop's blocks, the count of its runs at each place up to the length.
    runs: Vec<(BlockId, Vec<u64>)>,
}

impl Orbit {
    /// `totals` say how often each block of the program has run so far.
    pub fn new(blocks: Vec<BlockId>, totals: &[u64]) -> Orbit {
        let start = |block: BlockId| (block, vec![totals[block.0 as usize]]);
        Orbit {
            standings: Vec::new(),
            runs: blocks.into_iter().map(start).collect(),
        }
    }

    pub fn add_round(&mut self, before: Standing, totals_after: &[u64]) {
        self.standings.push(Arc::new(before));
        for (block, counts) in &mut self.runs {
            counts.push(totals_after[block.0 as usize]);
        }
    }

    pub fn length(&self) -> u64 {
        self.standings.len() as u64
    }

    pub fn standing(&self, place: u64) -> &Standing {
        &self.standings[(place % self.length()) as usize]
    }

    /// How often each block runs in so many rounds from a place.
    pub fn block_runs(&self, place: u64, rounds: u64) -> impl Iterator<Item = (BlockId, u64)> {
        let length = self.length();
        self.runs.iter().map(move |(block, counts)| {
            let in_a_lap = counts[length as usize] - counts[0];
            let at = |place: u64| place / length * in_a_lap + counts[(place % length) as usize];
            (*block, at(place + rounds) - at(place))
        })
    }

    fn bytes(&self) -> usize {
        /// About what a standing takes besides its contents, with its entry in the index.
        const STANDING: usize = 128;
        let contents = size_of_val(&self.standings[0].contents[..]);
        self.standings.len() * (STANDING + contents + self.runs.len() * size_of::<u64>())
    }
}

#[derive(Default)]
pub struct Orbits {
    /// Each standing's orbit, and its place on that.
    index: FxHashMap<Arc<Standing>, (Arc<Orbit>, u64)>,
    bytes: usize,
}

impl Orbits {
    /// All are forgotten when they come to this.
    const MOST_BYTES: usize = 16 << 20;

    pub fn add(&mut self, orbit: Orbit) {
        if self.bytes + orbit.bytes() > Orbits::MOST_BYTES {
            *self = Orbits::default();
        }
        self.bytes += orbit.bytes();
        let orbit = Arc::new(orbit);
        for (standing, place) in orbit.standings.iter().zip(0..) {
            let entry = (Arc::clone(&orbit), place);
            self.index.insert(Arc::clone(standing), entry);
        }
    }

    pub fn find(&self, standing: &Standing) -> Option<(&Orbit, u64)> {
        let (orbit, place) = self.index.get(standing)?;
        Some((orbit, *place))
    }
}

//! The things that a search works towards, each with an archive of its own, and how it shares its
//! time among them.

use indexmap::IndexMap;

use super::archive::{Archive, Level};
use super::gauge::{Distance, Gauge, Occasion, Predicate};
use super::goal::Goal;
use super::moves::Trail;
use super::outline::{Gate, Outline};
use crate::engine::compile::{BlockId, SpriteId};
use crate::engine::vm::Machine;
use crate::model::blocks::Opcode;
use crate::replay::dice::Dice;

const MOST_LEADS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AimName {
    /// To find states that are new, of whatever kind.
    Roaming,
    Goal,
    /// To get through a condition that has kept every play out so far.
    Gate(Gate),
}

pub struct Aim {
    /// All of these should hold at once.
    pub predicates: Vec<Predicate>,
    /// The conditions that guard the blocks which can bring it nearer, such as the touch that
    /// scores a point.
    pub leads: Vec<Predicate>,
    pub archive: Archive,
    pub nearest: Option<(Distance, Trail)>,
    /// The work that it has had since it came to a better level.
    stall: u64,
    /// Whether the goal depends on it.
    is_lead: bool,
    /// Its gate's script, if only the green flag starts that.
    script: Option<(SpriteId, u32)>,
}

impl Aim {
    fn new(predicates: Vec<Predicate>, outline: &Outline, blocks: Vec<BlockId>) -> Aim {
        let setters = predicates
            .iter()
            .flat_map(|predicate| outline.setters_of(&predicate.condition, predicate.sprite));
        let gates = outline.leads(blocks.into_iter().chain(setters).collect());
        let leads = gates
            .into_iter()
            .map(|gate| Predicate::of_gate(gate, outline));
        let leads = leads.filter(|lead| is_telling(lead, outline) && !predicates.contains(lead));
        Aim {
            leads: leads.take(MOST_LEADS).collect(),
            predicates,
            archive: Archive::default(),
            nearest: None,
            stall: 0,
            is_lead: false,
            script: None,
        }
    }

    /// A condition may come as near as it likes once the game is over, and nothing will ask it.
    pub fn is_out_of_reach(&self, machine: &Machine) -> bool {
        self.script
            .is_some_and(|(sprite, script)| !machine.is_running(sprite, script))
    }

    pub fn is_stalled(&self) -> bool {
        const WORK_OF_A_STALL: u64 = 300_000;
        self.stall > WORK_OF_A_STALL
    }

    pub fn note_work(&mut self, work: u64) {
        self.stall += work;
    }

    pub fn note_distance(&mut self, distance: Distance, trail: Trail) {
        let best = self.nearest.as_ref().map(|(best, _)| *best);
        if best.is_none_or(|best| Level::of(distance) < Level::of(best)) {
            self.stall = 0;
        }
        if best.is_none_or(|best| distance < best) {
            self.nearest = Some((distance, trail));
        }
    }

    /// One that is getting somewhere has most of the time, and none is ever given up.
    fn promise(&self) -> f64 {
        const WORK_OF_A_FIRST_TRY: f64 = 100_000.0;
        let priority = if self.is_lead { 4.0 } else { 1.0 };
        priority / (WORK_OF_A_FIRST_TRY + self.stall as f64)
    }
}

fn is_telling(predicate: &Predicate, outline: &Outline) -> bool {
    Gauge::new(
        predicate,
        Occasion::BetweenFrames,
        outline.playable().project(),
    )
    .is_telling()
}

pub struct Aims {
    pub open: IndexMap<AimName, Aim>,
    leads_of_goal: Vec<Gate>,
}

impl Aims {
    pub fn new(goal: Option<&Goal>, outline: &Outline) -> Aims {
        let mut open =
            IndexMap::from([(AimName::Roaming, Aim::new(Vec::new(), outline, Vec::new()))]);
        let mut leads_of_goal = Vec::new();
        if let Some(goal) = goal {
            let predicate = goal.predicate();
            let blocks = match (goal, &predicate) {
                (Goal::Blocks(blocks), _) => blocks.clone(),
                (_, Some(predicate)) => outline.setters_of(&predicate.condition, predicate.sprite),
                _ => Vec::new(),
            };
            leads_of_goal.extend(outline.leads(blocks.clone()));
            open.insert(
                AimName::Goal,
                Aim::new(predicate.into_iter().collect(), outline, blocks),
            );
        }
        Aims {
            open,
            leads_of_goal,
        }
    }

    pub fn is_lead_of_goal(&self, gate: Gate) -> bool {
        self.leads_of_goal.contains(&gate)
    }

    /// Makes the gates that have been asked and never passed the open ones.
    pub fn follow(&mut self, is_reached: &[bool], outline: &Outline) {
        let is_reached = |block: BlockId| is_reached[block.0 as usize];
        let mut shut = IndexMap::new();
        for block in outline.blocks().filter(|block| !is_reached(*block)) {
            if let Some(gate) = outline.gate_of(block).filter(|gate| is_reached(gate.block)) {
                shut.insert(gate, block);
            }
        }
        self.open.retain(|name, _| match name {
            AimName::Gate(gate) => shut.contains_key(gate),
            AimName::Roaming | AimName::Goal => true,
        });
        for (gate, block) in shut {
            if self.open.contains_key(&AimName::Gate(gate)) {
                continue;
            }
            // An `if` around the gate has to hold in the same frame as the gate itself.
            let is_if = |it: &Gate| {
                matches!(
                    outline.stop(it.block).block.opcode,
                    Opcode::If | Opcode::IfElse
                )
            };
            let around = outline.gates_over(block).skip(1).take_while(is_if);
            let predicates = [gate]
                .into_iter()
                .chain(around)
                .map(|it| Predicate::of_gate(it, outline));
            let predicates: Vec<_> = predicates
                .filter(|predicate| is_telling(predicate, outline))
                .collect();
            if !predicates.is_empty() {
                let mut aim = Aim::new(predicates, outline, Vec::new());
                aim.is_lead = self.is_lead_of_goal(gate);
                let stop = outline.stop(block);
                let starts_once = outline.hat_over(block).opcode == Opcode::WhenFlag;
                aim.script = starts_once.then_some((stop.sprite, stop.script));
                self.open.insert(AimName::Gate(gate), aim);
            }
        }
    }

    /// Each archive keeps a state however it is thinned, and a large project has hundreds of gates.
    /// This empties half of theirs, and says whether there were any.
    pub fn forget_the_least_promising(&mut self) -> bool {
        let gates = self
            .open
            .iter_mut()
            .filter(|(name, _)| matches!(name, AimName::Gate(_)));
        let mut stocked: Vec<_> = gates
            .map(|(_, aim)| aim)
            .filter(|aim| aim.archive.len() > 0)
            .collect();
        stocked.sort_by(|one, other| one.promise().total_cmp(&other.promise()));
        let half = stocked.len().div_ceil(2);
        for aim in &mut stocked[..half] {
            aim.archive = Archive::default();
        }
        half > 0
    }

    /// How much of the next round each open aim should get.
    pub fn shares(&self) -> Vec<f64> {
        let is_gate = |name: &AimName| matches!(name, AimName::Gate(_));
        let gates = self.open.iter().filter(|(name, _)| is_gate(name));
        let all_promise: f64 = gates.map(|(_, aim)| aim.promise()).sum();
        let has_goal = self.open.contains_key(&AimName::Goal);
        let share = |(name, aim): (&AimName, &Aim)| match name {
            AimName::Roaming if has_goal => 0.1,
            AimName::Roaming => 0.4,
            // Nothing tells how near such a goal is, so the gates before it are the better guide.
            AimName::Goal if aim.archive.levels() <= 1 => 0.2,
            AimName::Goal => 1.0,
            AimName::Gate(_) => 0.6 * aim.promise() / all_promise,
        };
        self.open.iter().map(share).collect()
    }

    pub fn choose(&self, shares: &[f64], dice: &mut Dice) -> AimName {
        self.open.keys()[dice.weighted(shares)]
    }
}

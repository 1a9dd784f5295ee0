//! Says why blocks have not run, and how near a condition came to letting a run through.

use super::gauge::{Distance, Gauge, Occasion, Predicate};
use super::moves::{Move, Trail};
use super::outline::{Gate, Outline, WayIn};
use super::walker::{Observer, Walker};
use crate::engine::compile::{BlockId, SpriteId, order};
use crate::engine::vm::{Machine, TargetId};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Custom, Input};
use crate::model::value::Value;

/// Blocks that follow one another, and have not run for one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Unreached {
    pub sprite: SpriteId,
    /// The first of them, or the hat if that is a whole script.
    pub span: Span,
    pub blocks: usize,
    /// The custom block that they are in.
    pub definition: Option<Box<Custom>>,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// No block that could ever run starts their script, whose hat this is. They are dead code.
    NothingStarts(Opcode),
    /// No run goes on after this block. They are dead code.
    AfterEnd(Span),
    /// This block has nothing in the place of its condition. They are dead code.
    NoCondition(Span),
    /// The condition of this block never gave what was `wanted`.
    Condition {
        block: Span,
        wanted: bool,
        /// What its reporters gave when it was nearest.
        nearest: Vec<Reading>,
    },
    /// The blocks that can start their script, such as this one, have not run.
    StarterUnreached(Span),
    NeverStarted,
    /// No run has come out of this block, or into it.
    HeldUp(Span),
}

impl Reason {
    pub fn is_dead_code(&self) -> bool {
        matches!(
            self,
            Reason::NothingStarts(_) | Reason::AfterEnd(_) | Reason::NoCondition(_)
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub reporter: Block,
    pub value: Value,
}

/// `nearest` gives the readings of a gate.
pub fn stretches(
    outline: &Outline,
    is_reached: &[bool],
    mut nearest: impl FnMut(Gate) -> Vec<Reading>,
) -> Vec<Unreached> {
    let can_run = blocks_that_can_run(outline);
    let has_run = |block: BlockId| is_reached[block.0 as usize];
    let span = |block: BlockId| outline.stop(block).block.span;
    let mut stretches: Vec<Unreached> = Vec::new();
    for block in outline.blocks().filter(|block| !has_run(*block)) {
        let before = outline.before(block);
        if let (Some(stretch), Some(false)) = (stretches.last_mut(), before.map(has_run)) {
            stretch.blocks += 1;
            continue;
        }
        let is_dead = !can_run[block.0 as usize];
        let reason = match (before, outline.gate_of(block)) {
            (_, Some(gate)) if is_shut(gate, outline) => Reason::NoCondition(span(gate.block)),
            (_, Some(gate)) => Reason::Condition {
                block: span(gate.block),
                wanted: gate.wanted,
                nearest: nearest(gate),
            },
            (Some(before), _) if is_dead => Reason::AfterEnd(span(before)),
            (Some(before), _) => Reason::HeldUp(span(before)),
            (None, _) if is_dead => Reason::NothingStarts(outline.hat_over(block).opcode),
            (None, _) => match outline.starters_of(block).as_deref() {
                Some(all @ [first, ..]) if !all.iter().any(|it| has_run(*it)) => {
                    Reason::StarterUnreached(span(*first))
                }
                _ => Reason::NeverStarted,
            },
        };
        stretches.push(Unreached {
            sprite: outline.stop(block).sprite,
            span: before.map_or(outline.hat_over(block).span, |_| span(block)),
            blocks: 1,
            definition: outline.hat_over(block).custom.clone(),
            reason,
        });
    }
    stretches.sort_by_key(|stretch| stretch.span.range().start);
    stretches
}

/// For each block, whether it could run if every condition that is filled in could go either way.
pub fn blocks_that_can_run(outline: &Outline) -> Vec<bool> {
    let firsts = outline
        .blocks()
        .filter(|it| outline.way_in(*it) == WayIn::Hat);
    let starters: rustc_hash::FxHashMap<_, _> =
        firsts.map(|it| (it, outline.starters_of(it))).collect();
    let mut can_run = vec![false; outline.blocks().count()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for block in outline.blocks() {
            let runs = |other: &BlockId| can_run[other.0 as usize];
            let can = match outline.way_in(block) {
                _ if outline
                    .gate_of(block)
                    .is_some_and(|it| is_shut(it, outline)) =>
                {
                    false
                }
                WayIn::Hat => starters[&block]
                    .as_ref()
                    .is_none_or(|all| all.iter().any(runs)),
                WayIn::Into(outer, _) => runs(&outer),
                WayIn::After(earlier) => runs(&earlier) && !is_end(&outline.stop(earlier).block),
            };
            has_grown |= can != std::mem::replace(&mut can_run[block.0 as usize], can);
        }
    }
    can_run
}

/// An empty slot is false for ever.
fn is_shut(gate: Gate, outline: &Outline) -> bool {
    gate.wanted && matches!(outline.condition(gate), Input::Empty)
}

/// The sprite itself goes on after `delete this clone`.
fn is_end(block: &Block) -> bool {
    block.is_cap() && block.opcode != Opcode::DeleteClone
}

/// What the two sides of each comparison in a condition give, but for those that are typed in.
pub fn readings(predicate: &Predicate, machine: &mut Machine, asker: TargetId) -> Vec<Reading> {
    let mut sides: Vec<&Input> = Vec::new();
    if let Some(condition) = predicate.condition.block() {
        condition.visit(&mut |inner| {
            if order(inner.opcode).is_some() || inner.opcode == Opcode::Contains {
                sides.extend(&inner.inputs);
            }
        });
    }
    let mut readings: Vec<Reading> = Vec::new();
    for side in sides.into_iter().filter(|side| !side.may_draw()) {
        if let Some(reporter) = side.block()
            && readings.iter().all(|known| known.reporter != *reporter)
            && let Some(value) = predicate.reporter(side).value(machine, asker)
        {
            let reporter = reporter.clone();
            readings.push(Reading { reporter, value });
        }
    }
    readings
}

/// Looks at a gate each time that its own block asks it, in the last frames of a play.
pub struct GateWatch {
    gate: Gate,
    predicate: Predicate,
    gauge: Gauge,
    first_frame: u64,
    nearest: Option<Distance>,
    pub readings: Vec<Reading>,
}

impl GateWatch {
    pub fn new(gate: Gate, outline: &Outline) -> GateWatch {
        let predicate = Predicate::of_gate(gate, outline);
        GateWatch {
            gate,
            gauge: Gauge::new(
                &predicate,
                Occasion::AtItsBlock,
                outline.playable().project(),
            ),
            predicate,
            first_frame: 0,
            nearest: None,
            readings: Vec::new(),
        }
    }

    /// The walker stands where the moves start.
    pub fn follow(&mut self, walker: &mut Walker, trail: &Trail) {
        const FRAMES_BEFORE_THE_END: u64 = 60;
        const FRAMES_AFTER: u32 = 2;
        let mut moves = trail.moves();
        self.first_frame =
            (walker.machine.frame() + trail.frames()).saturating_sub(FRAMES_BEFORE_THE_END);
        moves.push(Move::waiting(FRAMES_AFTER));
        // A play that is aborted has still shown what it has.
        let _ = walker.make_all(&moves, self);
    }
}

impl Observer for GateWatch {
    fn follows_blocks(&self, machine: &Machine) -> bool {
        machine.frame() >= self.first_frame
    }

    fn before_block(&mut self, machine: &mut Machine) {
        let Some(place) = machine
            .place()
            .filter(|place| place.block == self.gate.block)
        else {
            return;
        };
        let distance = self.gauge.measure_for(machine, place.target);
        if self.nearest.is_none_or(|nearest| distance < nearest) {
            self.nearest = Some(distance);
            self.readings = readings(&self.predicate, machine, place.target);
        }
    }
}

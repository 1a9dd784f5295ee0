//! Ends a frame early where its busy scripts have nothing to do with any other.
//!
//! A hidden sprite's `forever: turn right (15) degrees` asks for no redraw, so it takes all the
//! turns of a frame, and no pass is [idle](super::idle). So a frame that goes on has a pass
//! *watched* now and then. A turn in it is *busy* if it changes something. Suppose that
//!
//! 1. each busy turn is a round of a [`PlainLoop`], and
//! 2. what such a loop writes is used by no other busy loop, and was used in no other turn.
//!
//! Then the other turns will stay as they were for the rest of the frame, and are skipped. The
//! loops cannot tell in what order they run, so each does all its [rounds](super::rounds) at once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::effort::Effort;
use super::scheduler::Turn;
use super::target::{TargetId, original};
use super::thread::Activity;
use super::{Machine, State};
use crate::engine::compile::{Instruction, Pc, PlainLoop, Program, Thing};
use crate::model::value::Value;

/// What the turns of a watched pass have done so far.
#[derive(Clone, Default)]
pub struct Watch {
    /// The instructions that have run, turn after turn.
    trail: Vec<Pc>,
    turns: Vec<WatchedTurn>,
}

#[derive(Clone)]
struct WatchedTurn {
    target: TargetId,
    /// Its part of the trail.
    trail: Range<usize>,
    is_busy: bool,
    /// A glide moves its sprite with no instruction that says so.
    is_gliding: bool,
}

/// A busy turn that is a round of a plain loop.
pub struct Round<'a> {
    pub target: TargetId,
    pub code: &'a PlainLoop,
    /// The instructions that it ran.
    pub trail: &'a [Pc],
}

/// A [`Thing`] that a plain loop can write, named alike for all scripts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Location {
    Memory(usize),
    Posture(TargetId),
}

impl Watch {
    /// A pass that runs more instructions than this is left to go on plainly.
    const LONGEST_TRAIL: usize = 1 << 15;

    /// Most frames are over within three passes, and one that has had no luck is tried ever less.
    #[inline]
    pub fn is_due(pass: u32) -> bool {
        pass >= 4 && pass.is_power_of_two()
    }

    #[inline]
    pub fn note_instruction(&mut self, pc: Pc) {
        if self.trail.len() < Watch::LONGEST_TRAIL {
            self.trail.push(pc);
        }
    }

    fn trail_of(&self, turn: &WatchedTurn) -> &[Pc] {
        &self.trail[turn.trail.clone()]
    }
}

impl State {
    /// Notes a turn that has just ended, and takes its mark of change off the pass.
    pub(super) fn note_watched_turn(&mut self, place: usize) {
        let thread = self.threads.at(place);
        let watch = &mut self.watch;
        let start = watch.turns.last().map_or(0, |turn| turn.trail.end);
        watch.turns.push(WatchedTurn {
            target: self.turn.target,
            trail: start..watch.trail.len(),
            is_busy: std::mem::take(&mut self.pass.changed),
            is_gliding: matches!(thread.fiber.activity, Activity::Glide(..)),
        });
    }

    /// The busy turns, if they meet both conditions.
    fn independent_rounds<'a>(
        &self,
        watch: &'a Watch,
        program: &'a Program,
    ) -> Option<Vec<Round<'a>>> {
        let busy = watch.turns.iter().filter(|turn| turn.is_busy);
        let rounds: Vec<Round> = busy
            .map(|turn| self.as_round(turn.target, watch.trail_of(turn), program))
            .collect::<Option<_>>()?;

        // Of two loops that write one thing, the first is found out when it comes to use it.
        let mut writers = FxHashMap::default();
        for (number, round) in rounds.iter().enumerate() {
            for thing in &round.code.written {
                writers.insert(self.locate(round.target, *thing)?, number);
            }
        }
        let writer_of = |target, thing| writers.get(&self.locate(target, thing)?).copied();
        for (number, round) in rounds.iter().enumerate() {
            let things = round.code.things();
            let mut writers = things.filter_map(|thing| writer_of(round.target, thing));
            if writers.any(|writer| writer != number) {
                return None;
            }
        }
        for turn in watch.turns.iter().filter(|turn| !turn.is_busy) {
            let is_written = |thing| writer_of(turn.target, thing).is_some();
            if turn.is_gliding && is_written(Thing::OwnPosture) {
                return None;
            }
            for pc in watch.trail_of(turn) {
                let uses = program.code[pc.0 as usize].uses(program)?;
                if uses.things.into_iter().any(is_written) {
                    return None;
                }
            }
        }
        Some(rounds)
    }

    fn as_round<'a>(
        &self,
        target: TargetId,
        trail: &'a [Pc],
        program: &'a Program,
    ) -> Option<Round<'a>> {
        let end = *trail.last()?;
        let code = program.plain_loops.get(&end)?;
        let is_whole =
            trail[0] == code.start && trail.iter().all(|pc| (code.start..=end).contains(pc));
        let sprite = &self.targets[target.index()];
        let drawable = self.stage.drawable(target);
        let leaves_a_mark = sprite.is_stage() || sprite.pen.down || drawable.is_visible();
        let is_free = !code.may_change(Thing::OwnPosture) || !leaves_a_mark && !drawable.is_held();
        // Reading a long text can take any time.
        let reads_long_text = code.things().any(|thing| {
            matches!(self.locate(target, thing), Some(Location::Memory(at))
                if matches!(self.memory[at], Value::Long(_)))
        });
        (is_whole && is_free && !reads_long_text).then_some(Round {
            target,
            code,
            trail,
        })
    }

    fn locate(&self, user: TargetId, thing: Thing) -> Option<Location> {
        match thing {
            Thing::Register(register) => {
                let own_start = self.targets[user.index()].variables;
                Some(Location::Memory(register.address(own_start)))
            }
            Thing::OwnPosture => Some(Location::Posture(user)),
            Thing::PostureOf(sprite) => Some(Location::Posture(original(sprite))),
            Thing::Key(_) | Thing::Mouse => None,
        }
    }
}

impl Machine {
    /// After the last turn of a watched pass, does the rest of the frame at once if it can.
    pub(super) fn end_watch(&mut self, program: &Program) {
        let state = &mut self.state;
        let watch = std::mem::take(&mut state.watch);
        state.pass.changed = watch.turns.iter().any(|turn| turn.is_busy);
        // Whoever pauses before blocks is to be shown every round.
        let may_pause = !program.stops.is_empty() && state.counters.step_counter.may_pause();
        let is_hopeful = state.pass.changed
            && state.pass.calls_for_another()
            && state.has_only_wasted_draws()
            && watch.trail.len() < Watch::LONGEST_TRAIL;
        if may_pause || !is_hopeful {
            return;
        }
        let Some(rounds) = state.independent_rounds(&watch, program) else {
            return;
        };

        for pc in rounds.iter().flat_map(|round| round.trail) {
            if let Instruction::Enter(block) = program.code[pc.0 as usize] {
                state.counters.step_counter.runs.leave_out_of_pass(block.0);
            }
        }
        let passes = state.skip_remaining_passes();
        for round in rounds {
            let state = &mut self.state;
            state.counters.effort.spend(Effort::LEAP);
            state.turn = Turn::of(round.target, &state.targets[round.target.index()]);
            state.fiber.reset(round.code.start);
            self.repeat_round(program, &round, passes);
        }
    }
}

//! Everything that a run has to remember, as plain data.
//!
//! Most of a [`State`] is the *world*: what decides how the run goes on, and what its
//! [digest](super::Machine::digest) is of. Its [`Counters`] only say how it has got there. Caches
//! are no part of it, and belong to the machine.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::Playable;
use super::apart::Watch;
use super::blocks::control::RateLimit;
use super::blocks::list::List;
use super::blocks::sound::Play;
use super::chance::Chance;
use super::counts::Counts;
use super::effort::Effort;
use super::input::{Keyboard, Mouse, Question};
use super::scheduler::{Pass, Turn};
use super::stepping::StepCounter;
use super::target::{ScriptState, Stretches, Target, TargetId};
use super::thread::{Fiber, Threads};
use crate::engine::compile::{Program, SpriteId};
use crate::engine::stage::Stage;
use crate::model::value::Value;

#[derive(Clone)]
pub struct State {
    /// The program that it is laid out for.
    pub(super) program: Arc<Program>,
    pub(super) frame: u64,
    /// The clock, in milliseconds.
    pub(super) now: f64,
    /// Scratch quirk: `timer` learns the time only when the scripts start their turns,
    /// so hats and the green flag see the frame before (`updateCurrentMSecs` in runtime.js).
    pub(super) timer_now: f64,
    pub(super) timer_start: f64,
    pub(super) chance: Chance,

    /// The stage's variables, constants and temporaries, then a stretch for each sprite and clone.
    pub(super) memory: Vec<Value>,
    /// The stage's lists, then a stretch for each sprite and clone.
    pub(super) lists: Vec<List>,
    /// A stretch for the stage and for each sprite and clone.
    pub(super) scripts: Vec<ScriptState>,
    /// For each sprite, the stretches of its deleted clones.
    pub(super) vacant: Vec<Vec<Stretches>>,

    pub(super) stage: Stage,
    pub(super) targets: Vec<Target>,
    /// Hats start from its end. It follows the layers, but knows no bubbles, so the two can drift
    /// apart.
    pub(super) hat_order: Vec<TargetId>,
    /// Clones deleted in this frame. A script of theirs may still be finishing its turn.
    pub(super) deleted: Vec<TargetId>,

    pub(super) threads: Threads,
    pub(super) pass: Pass,
    pub(super) watch: Watch,
    pub(super) turn: Turn,
    /// The running thread's, while it has its turn.
    pub(super) fiber: Box<Fiber>,

    pub(super) keyboard: Keyboard,
    pub(super) mouse: Mouse,
    pub(super) questions: VecDeque<Question>,
    /// Answers that came before their questions.
    pub(super) early_answers: VecDeque<Value>,
    pub(super) answer: Value,

    /// When each bubble of a `say for` goes.
    pub(super) bubble_ends: Vec<(TargetId, f64)>,
    pub(super) monitors_shown: Vec<bool>,
    pub(super) plays: Vec<Play>,
    pub(super) tempo: f64,
    pub(super) speech_limit: RateLimit,
    pub(super) translation_limit: RateLimit,

    pub(super) counters: Counters,
}

/// What a run counts for those who watch it. No script of the project can read any of it.
#[derive(Clone)]
pub(super) struct Counters {
    /// These two give out the serials of clones and of sounds.
    pub clones_made: u64,
    pub plays_started: u64,
    /// How often each message has been sent.
    pub sent: Counts,
    pub step_counter: StepCounter,
    pub effort: Effort,
}

impl Counters {
    /// Ends a pass, which stands for `skipped` more that would have done the same.
    // Every pass ends here, and most have nothing to count.
    #[inline(always)]
    pub fn end_pass(&mut self, skipped: u64) {
        self.sent.end_pass(skipped);
        self.step_counter.runs.end_pass(skipped);
    }
}

impl State {
    pub(super) fn new(playable: &Playable, seed: u64) -> State {
        let program = &playable.program;
        let project = playable.project();
        let mut state = State {
            program: Arc::clone(program),
            frame: 0,
            now: 0.0,
            timer_now: 0.0,
            timer_start: 0.0,
            chance: Chance(seed),
            memory: program.memory.clone(),
            lists: Vec::new(),
            scripts: Vec::new(),
            vacant: vec![Vec::new(); project.targets.len()],
            stage: Stage::new(playable.skins.clone()),
            targets: Vec::new(),
            hat_order: Vec::new(),
            deleted: Vec::new(),
            threads: Threads::default(),
            pass: Pass::default(),
            watch: Watch::default(),
            turn: Turn::default(),
            fiber: Box::default(),
            keyboard: Keyboard::default(),
            mouse: Mouse::default(),
            questions: VecDeque::new(),
            early_answers: VecDeque::new(),
            answer: Value::EMPTY,
            bubble_ends: Vec::new(),
            monitors_shown: program
                .monitors
                .iter()
                .map(|code| project.targets[code.sprite.index()].monitors[code.index].visible)
                .collect(),
            plays: Vec::new(),
            tempo: project.tempo,
            speech_limit: RateLimit::default(),
            translation_limit: RateLimit::default(),
            counters: Counters {
                clones_made: 0,
                plays_started: 0,
                sent: Counts::new(program.names.messages.len()),
                step_counter: StepCounter::new(program.stops.len()),
                effort: Effort::default(),
            },
        };
        for (declared, sprite) in project.targets.iter().zip((0..).map(SpriteId)) {
            let variables = if sprite == SpriteId::STAGE {
                0
            } else {
                state.memory.len()
            };
            let target = Target::new(
                declared,
                sprite,
                playable.first_skins[sprite.index()],
                Stretches {
                    variables: variables as u32,
                    ..state.new_stretches()
                },
            );
            let scripts = declared.scripts.iter().map(|_| ScriptState::default());
            state.scripts.extend(scripts);
            if sprite != SpriteId::STAGE {
                state.memory.extend(
                    declared
                        .variables
                        .iter()
                        .map(|variable| variable.value.clone()),
                );
            }
            state.lists.extend(
                declared
                    .lists
                    .iter()
                    .map(|list| List::new(list.items.clone())),
            );
            state.hat_order.push(state.stage.add(
                target.appearance(),
                target.position,
                declared.visible,
            ));
            state.targets.push(target);
        }
        state.stage.end_frame();
        state
    }

    /// The stretches that follow all others.
    pub(super) fn new_stretches(&self) -> Stretches {
        Stretches {
            variables: self.memory.len() as u32,
            lists: self.lists.len() as u32,
            scripts: self.scripts.len() as u32,
        }
    }

    /// Where in `scripts` a target has a place for each of its sprite's scripts.
    pub(super) fn script_places(&self, id: TargetId) -> Range<usize> {
        let target = &self.targets[id.index()];
        let declared = &self.program.project.targets[target.sprite.index()];
        let first = target.scripts as usize;
        first..first + declared.scripts.len()
    }

    /// Roughly the memory that it takes on top of an `earlier` snapshot of its run.
    pub fn bytes_beyond(&self, earlier: &State) -> usize {
        /// About the bytes of a target with its drawable, and of a thread with its fiber.
        const TARGET: usize = 900;
        const THREAD: usize = 300;
        let bytes = |values: &[Value]| values.iter().map(Value::bytes).sum::<usize>();
        let is_shared = |at: usize, list: &List| {
            earlier
                .lists
                .get(at)
                .is_some_and(|old| std::ptr::eq(old.items(), list.items()))
        };
        let lists = self
            .lists
            .iter()
            .enumerate()
            .filter(|(at, list)| !is_shared(*at, list));
        let threads = self.threads.iter().map(|thread| {
            THREAD + size_of_val(&thread.fiber.calls[..]) + bytes(&thread.fiber.arguments)
        });
        size_of::<State>()
            + bytes(&self.memory)
            + lists.map(|(_, list)| bytes(list.items())).sum::<usize>()
            + self.targets.len() * TARGET
            + size_of_val(&self.scripts[..])
            + threads.sum::<usize>()
            + self.counters.step_counter.runs.bytes()
            + self.stage.pen_bytes_beyond(&earlier.stage)
    }
}

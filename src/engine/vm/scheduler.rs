//! Gives each running script its turn, in the order Scratch would.
//!
//! A frame is passes over the list of threads, until one asks for a redraw or
//! the budget of turns is spent. All of its progress is in the state, so a
//! frame can stop before any block and go on later.

use std::sync::Arc;

use super::apart::Watch;
use super::effort::Effort;
use super::idle::{self, Progression};
use super::interpreter::{Cursor, Exit, Rounds};
use super::target::{Target, TargetId};
use super::thread::{Status, ThreadId, Until};
use super::{Event, FRAMES_PER_SECOND, Fault, Machine, State, Tier};
use crate::engine::compile::{Instruction, Layout, Pc, Program, RequestId, Resume};
use crate::model::digest::Digester;
use crate::model::value::Value;

/// Scratch ends a frame, and a turn without screen refresh, by the clock. These counts stand in for
/// that, so that a run repeats exactly.
const TURNS_IN_A_FRAME: u64 = 10_000;
/// A *yield point* is a place where a script may give way, such as the end of a loop.
pub const YIELD_POINTS_IN_A_TURN: u32 = 1_000_000;
/// A script without screen refresh is *offered* to machine code after this many yield points. A
/// shorter run is not worth even the look whether there is any.
pub const BETWEEN_OFFERS: u32 = 16;
/// The same where machine code is not wanted, so that asking costs next to nothing.
const BETWEEN_FUTILE_OFFERS: u32 = 1024;

/// The progress of a frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pass {
    /// Counts from 1 in each frame.
    number: u32,
    /// Whether the pass has begun and not ended.
    open: bool,
    /// The place of the thread whose turn it is.
    cursor: usize,
    /// After `stop all`, the pass ends where the list did then.
    pub end: Option<usize>,
    /// The turns of the whole frame so far, and how many of them came before this pass.
    turns: u64,
    turns_before: u64,
    /// Whether some thread can run in another pass.
    active: bool,
    /// Whether a thread that is over has been seen. Only then is the list *swept*: such threads are
    /// taken out of it at the end of the pass.
    pub sweep: bool,
    /// Whether something that shows has changed, which makes this the frame's last pass.
    pub redraw: bool,
    /// A script without screen refresh has used up its turn.
    pub exhausted: bool,
    /// Whether a block has changed the world in this pass. See [`idle`].
    pub changed: bool,
    /// The random numbers that it has drawn only to throw away. Each skipped pass would have drawn
    /// as many.
    pub wasted_draws: u64,
    /// Whether a resting thread has had a turn. It has none in later passes, so this one is no
    /// measure of them.
    had_resting: bool,
    at_start: Progression,
    /// Whether its turns are noted, to see if the frame's loops can run [apart](super::apart).
    /// `changed` is then of the turn in hand.
    is_watched: bool,
}

impl Pass {
    pub fn had_turns(&self) -> bool {
        self.turns > 0
    }

    pub fn turns(&self) -> u64 {
        self.turns
    }

    pub fn calls_for_another(&self) -> bool {
        self.active && !self.redraw && !self.exhausted && self.turns < TURNS_IN_A_FRAME
    }

    /// Nothing of a pass outlasts its frame, so one that is the last adds nothing.
    pub fn digest(&self, digester: &mut Digester, has_threads: bool) {
        let Pass {
            number,
            open,
            cursor,
            end,
            turns,
            active,
            sweep,
            redraw,
            exhausted,
            // These serve only to skip passes.
            turns_before: _,
            changed: _,
            wasted_draws: _,
            had_resting: _,
            at_start: _,
            is_watched: _,
        } = *self;
        if digester.flag(open || has_threads && self.calls_for_another()) {
            digester.whole(number);
            digester.count(cursor);
            digester.place(end);
            digester.whole(turns);
            for flag in [open, active, sweep, redraw, exhausted] {
                digester.flag(flag);
            }
        }
    }
}

/// The turn that is being taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Turn {
    /// None between turns.
    pub thread: Option<ThreadId>,
    pub target: TargetId,
    /// Where the target's own variables and lists start.
    pub variables: Layout,
    pub lists: Layout,
    pub yield_points: u32,
    /// The yield point at which the script is next offered to machine code.
    pub next_offer: u32,
    /// Set by a block that stops the script that it is in.
    pub killed: bool,
    /// These three tell whether the turn has left its script where it was.
    pub began_at: Pc,
    pub began_in_call: bool,
    pub was_resting: bool,
}

impl Turn {
    #[inline]
    pub fn of(id: TargetId, target: &Target) -> Turn {
        Turn {
            target: id,
            variables: Layout::new(target.variables),
            lists: Layout::new(target.lists),
            ..Turn::default()
        }
    }
}

/// What a script does after a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Next,
    /// Gives way, and goes on there.
    Yield(Pc),
    /// The same, where coming back sooner could change nothing.
    Idle(Pc),
    /// Gives way until the next frame.
    Rest(Pc),
    Park(Until),
}

/// How far [`Machine::run_frame`] has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    FrameOver,
    /// It stands before a block, in a program compiled for stepping.
    Paused,
    /// It has worked for a millisecond or so, and lets its caller see to other things.
    Unfinished,
}

/// Why the interpreter has stopped running a fiber.
pub enum Outcome {
    /// The turn is over, and leaves the thread so.
    Status(Status),
    /// The turn is not over, and goes on when the frame does.
    Stopped(Progress),
    /// A reporter has been worked out.
    Value(Value),
    /// A test's script wants something of whoever runs it.
    Request(RequestId),
}

impl Outcome {
    pub fn into_value(self) -> Value {
        if let Outcome::Value(value) = self {
            value
        } else {
            Value::EMPTY
        }
    }
}

impl State {
    /// Whether the pass has left the [`Progression`] as it was, but for draws that it threw away.
    #[inline]
    pub(super) fn has_only_wasted_draws(&self) -> bool {
        Progression::of(self) == self.pass.at_start.after_wasting(self.pass.wasted_draws)
    }

    /// Lets the pass in hand stand for all the rest of its frame, and says how many those are.
    #[inline]
    pub(super) fn skip_remaining_passes(&mut self) -> u64 {
        let pass = &mut self.pass;
        let skipped = TURNS_IN_A_FRAME
            .saturating_sub(pass.turns)
            .div_ceil((pass.turns - pass.turns_before).max(1));
        pass.turns = TURNS_IN_A_FRAME;
        self.chance.skip(skipped * pass.wasted_draws);
        self.counters.end_pass(skipped);
        skipped
    }
}

impl Machine {
    /// Does all that happens between two frames.
    pub fn begin_frame<'a>(
        &mut self,
        events: impl IntoIterator<Item = &'a Event>,
    ) -> Result<(), Fault> {
        self.outputs.clear();
        self.state.frame += 1;
        self.state.now = (self.state.frame * 1000 / FRAMES_PER_SECOND) as f64;
        self.state.pass = Pass::default();
        self.state.counters.effort.begin_frame();
        // What a test has sent since the last frame belongs to no pass.
        self.state.counters.sent.end_pass(0);
        self.end_due_bubbles();
        self.end_due_sounds();
        self.give_early_answers();
        for event in events {
            self.apply(event);
        }
        if self
            .state
            .threads
            .iter()
            .any(|thread| thread.status != Status::Running || !thread.listed)
        {
            self.state
                .threads
                .remove(|thread| thread.status == Status::Killed || !thread.listed);
            self.wake_threads();
        }
        if !self.program().edge_hats.is_empty() {
            self.start_edge_hats()?;
        }
        let state = &mut self.state;
        // A shown monitor has a thread of its own in Scratch, which ends in the first pass.
        state.pass = Pass {
            sweep: state.pass.sweep || state.monitors_shown.contains(&true),
            active: true,
            ..Pass::default()
        };
        state.timer_now = state.now;
        Ok(())
    }

    /// Lets the parked threads whose wait is over run again, each from the place that [`Resume`]
    /// explains.
    fn wake_threads(&mut self) {
        let state = &mut self.state;
        let program = &*self.playable.program;
        for place in 0..state.threads.len() {
            let thread = state.threads.at(place);
            let Status::Parked(until) = thread.status else {
                continue;
            };
            let due = match until {
                Until::Time(time) | Until::Translation(time) => time <= state.now,
                Until::Silence(serial) => state.plays.iter().all(|play| play.serial != serial),
                Until::Answer => false,
            };
            if due {
                thread.status = Status::Running;
            }
            if !due || matches!(until, Until::Translation(_)) {
                continue;
            }
            let fiber = &mut thread.fiber;
            loop {
                match program.resumes[&fiber.pc] {
                    Resume::End if let Some(site) = fiber.leave() => {
                        fiber.pc = program.calls[site.0 as usize].after_return;
                        continue;
                    }
                    Resume::Loop(again) => fiber.pc = again,
                    Resume::Outermost => {
                        fiber.warp = fiber.calls.last().is_some_and(|call| call.warp)
                    }
                    Resume::Nested | Resume::End => {}
                }
                break;
            }
        }
    }

    /// Runs on in the frame.
    pub fn run_frame(&mut self) -> Result<Progress, Fault> {
        let program = Arc::clone(&self.playable.program);
        while self.state.pass.open || self.open_pass() {
            let stopped = if self.state.pass.is_watched {
                self.take_watched_turns(&program)?
            } else {
                self.take_turns::<false>(&program)?
            };
            if let Some(progress) = stopped {
                return Ok(progress);
            }
            self.close_pass();
        }
        if !self.state.deleted.is_empty() {
            self.release_deleted_clones();
        }
        self.state.stage.end_frame();
        Ok(Progress::FrameOver)
    }

    /// Runs on in the pass, and says why if it stops before the end.
    // A script's turn is often a few instructions, so this is part of the scheduler's loop.
    #[inline(always)]
    fn take_turns<const WATCHED: bool>(
        &mut self,
        program: &Program,
    ) -> Result<Option<Progress>, Fault> {
        while self.state.turn.thread.is_some() || self.begin_turn() {
            let status = match self.execute::<WATCHED>(program)? {
                Outcome::Stopped(progress) => return Ok(Some(progress)),
                Outcome::Status(status) => status,
                Outcome::Value(_) | Outcome::Request(_) => Status::Finished,
            };
            let place = self.state.pass.cursor;
            self.end_turn(status);
            if WATCHED {
                self.state.note_watched_turn(place);
            }
        }
        Ok(None)
    }

    /// It has its own copy of the interpreter, so that other passes pay nothing for it.
    #[inline(never)]
    fn take_watched_turns(&mut self, program: &Program) -> Result<Option<Progress>, Fault> {
        let stopped = self.take_turns::<true>(program)?;
        if stopped.is_none() {
            self.end_watch(program);
        }
        Ok(stopped)
    }

    /// Begins another pass, if the frame calls for one.
    fn open_pass(&mut self) -> bool {
        let state = &mut self.state;
        if !state.pass.calls_for_another() || state.threads.len() == 0 {
            return false;
        }
        let number = state.pass.number + 1;
        state.pass = Pass {
            number,
            is_watched: Watch::is_due(number) && self.shortcuts.run_loops_apart,
            open: true,
            turns: state.pass.turns,
            turns_before: state.pass.turns,
            sweep: state.pass.sweep,
            at_start: Progression::of(state),
            ..Pass::default()
        };
        true
    }

    /// Ends a pass. If it was [idle], that also ends the frame.
    fn close_pass(&mut self) {
        let state = &mut self.state;
        let pass = &mut state.pass;
        pass.open = false;
        if std::mem::take(&mut pass.sweep) {
            state
                .threads
                .remove(|thread| thread.status.is_over() || !thread.listed);
        }
        let is_idle = !pass.changed && !pass.had_resting && state.has_only_wasted_draws();
        if is_idle && state.pass.calls_for_another() && self.shortcuts.skip_idle_passes {
            state.skip_remaining_passes();
        } else {
            state.counters.end_pass(0);
        }
    }

    /// Finds the next thread that can run in this pass.
    // A script's turn is often a few instructions, so this is part of the scheduler's loop.
    #[inline(always)]
    fn begin_turn(&mut self) -> bool {
        let next_offer = self.first_offer();
        let state = &mut self.state;
        let pass = &mut state.pass;
        while pass.cursor < pass.end.unwrap_or(state.threads.len()) {
            let thread = state.threads.at(pass.cursor);
            let was_resting = thread.status == Status::Resting;
            if thread.status == Status::Running || was_resting && pass.number == 1 {
                let target = &state.targets[thread.target.index()];
                std::mem::swap(&mut thread.fiber, &mut state.fiber);
                thread.status = Status::Running;
                pass.turns += 1;
                pass.had_resting |= was_resting;
                state.counters.effort.spend(Effort::COMMAND);
                state.turn = Turn {
                    thread: Some(thread.id),
                    next_offer,
                    began_at: state.fiber.pc,
                    began_in_call: !state.fiber.calls.is_empty(),
                    was_resting,
                    ..Turn::of(thread.target, target)
                };
                return true;
            }
            pass.sweep |= thread.status.is_over();
            pass.cursor += 1;
        }
        false
    }

    // A script's turn is often a few instructions, so this is part of the scheduler's loop.
    #[inline(always)]
    fn end_turn(&mut self, status: Status) {
        let state = &mut self.state;
        let pass = &mut state.pass;
        let turn = &mut state.turn;
        let status_before = if turn.was_resting {
            Status::Resting
        } else {
            Status::Running
        };
        pass.changed |= status != status_before
            || state.fiber.pc != turn.began_at
            || turn.began_in_call && state.fiber.called;
        state.fiber.called = false;
        pass.active |= status == Status::Running;
        pass.sweep |= status.is_over();
        // Scratch quirk: a script that restarts itself runs on to the end of its turn, and is then
        // dropped.
        let thread = state.threads.at(pass.cursor);
        if Some(thread.id) == turn.thread.take() {
            std::mem::swap(&mut thread.fiber, &mut state.fiber);
            thread.status = status;
        }
        // After a thread is stopped its place is looked at again, and may hold its restarted self.
        pass.cursor += usize::from(status != Status::Killed);
    }

    /// Works out a condition or a monitor's value for a target, outside any turn of its own.
    pub(super) fn evaluate(
        &mut self,
        program: &Program,
        target: TargetId,
        start: Pc,
    ) -> Result<Value, Fault> {
        let turn = self.snippet_turn(target);
        let turn = std::mem::replace(&mut self.state.turn, turn);
        let pc = std::mem::replace(&mut self.state.fiber.pc, start);
        self.state.counters.effort.spend(Effort::COMMAND);
        let outcome = self.execute_snippet(program);
        self.state.turn = turn;
        self.state.fiber.pc = pc;
        Ok(outcome?.into_value())
    }

    /// A turn for a target that sees the memory of the snippet which is running, if one is.
    pub(super) fn snippet_turn(&self, target: TargetId) -> Turn {
        let mut turn = Turn::of(target, &self.state.targets[target.index()]);
        turn.variables = turn
            .variables
            .with_snippet_at(self.state.turn.variables.snippet_start());
        turn
    }

    /// One copy of the interpreter for all that runs outside a turn.
    #[inline(never)]
    pub(super) fn execute_snippet(&mut self, program: &Program) -> Result<Outcome, Fault> {
        self.execute::<false>(program)
    }

    /// Runs the fiber until it gives way.
    // A script's turn is often a few instructions, so this is part of the scheduler's loop.
    #[inline(always)]
    fn execute<const WATCHED: bool>(&mut self, program: &Program) -> Result<Outcome, Fault> {
        loop {
            let fault = |state: &State, kind| Fault {
                kind,
                span: program.spans[(state.fiber.pc.0 as usize).saturating_sub(1)],
            };
            if self.state.counters.effort.is_spent() {
                self.state
                    .breathe()
                    .map_err(|kind| fault(&self.state, kind))?;
                if self.state.turn.thread.is_some() {
                    return Ok(Outcome::Stopped(Progress::Unfinished));
                }
            }
            let instruction = match self.run_on::<WATCHED>(program) {
                Exit::Hot => {
                    self.offer(program);
                    continue;
                }
                Exit::Breath => continue,
                Exit::ForScheduler => &program.code[self.state.fiber.pc.0 as usize - 1],
                Exit::End => return Ok(Outcome::Status(Status::Finished)),
                Exit::Yield => return Ok(Outcome::Status(Status::Running)),
                Exit::Fault(kind) => return Err(fault(&self.state, kind)),
            };
            let flow = match *instruction {
                Instruction::Enter(_) => return Ok(Outcome::Stopped(Progress::Paused)),
                Instruction::Report(result) => {
                    return Ok(Outcome::Value(self.read(result).clone()));
                }
                Instruction::Request(request) => return Ok(Outcome::Request(request)),
                Instruction::View {
                    result,
                    from,
                    reporter,
                } => {
                    let value = self.view(program, from, reporter)?;
                    self.state.write(result, value);
                    Flow::Next
                }
                _ => self.do_command(instruction),
            };
            if self.state.turn.killed {
                return Ok(Outcome::Status(Status::Killed));
            }
            match flow {
                Flow::Next => {}
                Flow::Park(until) => return Ok(Outcome::Status(Status::Parked(until))),
                Flow::Rest(again) => {
                    self.state.fiber.pc = again;
                    return Ok(Outcome::Status(Status::Resting));
                }
                Flow::Yield(again) | Flow::Idle(again) => {
                    self.state.fiber.pc = again;
                    let rounds = match flow {
                        Flow::Idle(_) => Rounds::Idle,
                        _ => Rounds::Busy,
                    };
                    if self.state.gives_way(rounds) {
                        return Ok(Outcome::Status(Status::Running));
                    }
                }
            }
        }
    }

    /// Does instructions for as long as each is followed by another in the same turn.
    // A script's turn is often a few instructions, so this is part of the scheduler's loop.
    #[inline(always)]
    pub(super) fn run_on<const WATCHED: bool>(&mut self, program: &Program) -> Exit {
        let mut cursor = Cursor::at(program, self.state.fiber.pc);
        let exit = loop {
            if WATCHED {
                self.state.watch.note_instruction(cursor.pc());
            }
            if let Err(exit) = self.interpret(cursor.next(), &mut cursor, program) {
                break exit;
            }
        };
        self.state.fiber.pc = cursor.pc();
        exit
    }

    /// Does an instruction that the interpreter leaves.
    pub(super) fn do_command(&mut self, instruction: &Instruction) -> Flow {
        self.state.pass.changed |= !idle::notes_its_own_changes(instruction);
        let flow = match *instruction {
            Instruction::Await { again, idle } => self.await_activity(again, idle),
            Instruction::Looks(ref op) => self.looks(op),
            Instruction::Sound(ref op) => self.sound(op),
            Instruction::Control(ref op) => self.control(op),
            Instruction::Pen(ref op) => self.pen(op),
            Instruction::Music(ref op) => self.music(op),
            _ => Flow::Next,
        };
        self.state
            .counters
            .effort
            .spend(Effort::COMMAND + self.state.stage.take_work());
        flow
    }

    /// The yield point at which a turn is first offered to machine code. Once there is any, a
    /// script is likely to be in the same hot loop as in the last frame, so it need not warm up
    /// again.
    #[inline]
    fn first_offer(&self) -> u32 {
        #[cfg(feature = "jit")]
        if self.native.has_code() {
            return 1;
        }
        if self.tier == Tier::Eager {
            1
        } else {
            BETWEEN_OFFERS
        }
    }

    /// Lets machine code go on with a script, if there is any, and settles when to ask again.
    #[inline(never)]
    fn offer(&mut self, program: &Program) {
        let is_wanted =
            self.tier != Tier::Interpreter && program.stops.is_empty() && self.state.fiber.warp;
        #[cfg(feature = "jit")]
        let got_far = is_wanted && self.run_natively(program);
        #[cfg(not(feature = "jit"))]
        let got_far = false;
        let wait = match got_far || self.tier == Tier::Eager {
            true => 1,
            false if is_wanted => BETWEEN_OFFERS,
            false => BETWEEN_FUTILE_OFFERS,
        };
        self.state.turn.next_offer = self.state.turn.yield_points + wait;
    }

    /// Notes a change to a target, which asks for a redraw if it can be seen.
    #[inline]
    pub(super) fn looks_changed(&mut self, target: TargetId) {
        self.state.pass.changed = true;
        self.state.pass.redraw |= self.state.stage.drawable(target).is_visible();
    }
}

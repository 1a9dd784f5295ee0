//! The digest of a run's world: of all that decides how it goes on, and of nothing else.
//!
//! Slots and serials depend on what has come and gone before. So a target is named here by its
//! place in the order of hats, a thread by its place in the order of turns, and a sound by its
//! place among those that play.
//!
//! Each struct is taken apart with no `..`, so a new field does not compile until it has been
//! either added or set aside with a reason.

use super::scheduler::Turn;
use super::target::{ScriptState, Target, TargetId};
use super::thread::{Activity, Call, Fiber, Glide, Status, Thread, ThreadId, Timer, Until};
use super::{Machine, Playable, State};
use crate::engine::compile::{Instruction, Reading, Sense};
use crate::model::digest::{Digest, Digester};

/// How much of the clock a project can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClockUse {
    None,
    /// How long a wait lasts depends on the frame that it starts in, since a frame is 33 or 34
    /// milliseconds. That, and Makey Makey's pulses, come round every six frames.
    Beat,
    Time,
}

impl Playable {
    pub fn clock_use(&self) -> ClockUse {
        let of = |instruction: &Instruction| match instruction {
            Instruction::Sense(_, Sense::Reading(reading)) => match reading {
                Reading::Timer | Reading::Date(_) | Reading::DaysSince2000 => ClockUse::Time,
                Reading::KeyPulse(_) => ClockUse::Beat,
                _ => ClockUse::None,
            },
            _ if instruction.wait().is_some() => ClockUse::Beat,
            _ => ClockUse::None,
        };
        let uses = self.program.code.iter().map(of);
        uses.max().unwrap_or(ClockUse::None)
    }
}

impl Machine {
    /// Two runs of one [`Playable`] that have the same digest go on alike, given the same input.
    /// The clock is part of it, so it differs from frame to frame.
    #[cfg(any(test, feature = "internals"))]
    pub fn digest(&self) -> Digest {
        let state = &self.state;
        let mut world = World::of(state);
        world.add_all(ClockUse::Time);
        let reads_sequences = state.program.code.iter().any(|instruction| {
            matches!(
                instruction,
                Instruction::Sense(_, Sense::Reading(Reading::KeySequence(_)))
            )
        });
        let keyboard = &state.keyboard;
        keyboard.digest(&mut world.digester, state.frame, reads_sequences);
        // No temporary is alive between blocks, but a run can take a breath in the middle of one.
        if state.turn.thread.is_some() && self.place().is_none() {
            for register in &self.program().temporaries {
                world.digester.value(self.read(*register));
            }
        }
        world.digester.finish()
    }

    /// The digest of a run between frames, without the keyboard and with only so much of the clock.
    /// So a run can come back to a situation that it has been in.
    pub fn situation(&self, clock_use: ClockUse) -> Digest {
        let mut world = World::of(&self.state);
        world.add_all(clock_use);
        world.digester.finish()
    }
}

/// A state on its way into a digest.
pub(super) struct World<'a> {
    pub digester: Digester,
    state: &'a State,
    /// The places of targets and of threads, by their slots.
    target_places: Vec<Option<usize>>,
    thread_places: Vec<usize>,
}

impl<'a> World<'a> {
    fn of(state: &'a State) -> World<'a> {
        let mut target_places = vec![None; state.targets.len()];
        for (place, id) in state.hat_order.iter().chain(&state.deleted).enumerate() {
            target_places[id.index()] = Some(place);
        }
        World {
            digester: Digester::default(),
            state,
            target_places,
            thread_places: state.threads.places_by_slot(),
        }
    }

    pub fn name_target(&mut self, id: TargetId) {
        self.digester.place(self.target_places[id.index()]);
    }

    /// A thread that is out of the list is as good as none.
    pub fn name_thread(&mut self, id: Option<ThreadId>) {
        let listed = id.filter(|id| self.state.threads.get(*id).is_some());
        self.digester
            .place(listed.map(|id| self.thread_places[id.slot()]));
    }

    /// Moments count from now, so that they are the same whenever the run comes to them.
    pub fn add_moment(&mut self, milliseconds: f64) {
        self.digester.number(milliseconds - self.state.now);
    }

    fn add_all(&mut self, clock_use: ClockUse) {
        const FRAMES_OF_A_BEAT: u64 = 6;
        let State {
            program,
            frame,
            now,
            timer_now,
            timer_start,
            chance,
            memory,
            stage,
            hat_order,
            deleted,
            threads,
            pass,
            turn,
            fiber,
            mouse,
            questions,
            early_answers,
            answer,
            bubble_ends,
            monitors_shown,
            plays,
            tempo,
            speech_limit,
            translation_limit,
            // Each target adds its own part of these.
            targets: _,
            lists: _,
            scripts: _,
            // They are slots that are not in use.
            vacant: _,
            // It serves only to end a frame early.
            watch: _,
            counters: _,
            // The whole digest adds it.
            keyboard: _,
        } = self.state;
        match clock_use {
            ClockUse::None => {}
            ClockUse::Beat => self.digester.whole(frame % FRAMES_OF_A_BEAT),
            ClockUse::Time => {
                self.digester.whole(*frame);
                self.digester.numbers([*now, *timer_now, *timer_start]);
            }
        }
        self.digester.number(*tempo);
        self.digester.whole(chance.0);
        self.digester.value(&memory[program.counter().address(0)]);
        speech_limit.digest(&mut self.digester, *now);
        translation_limit.digest(&mut self.digester, *now);
        for shown in monitors_shown {
            self.digester.flag(*shown);
        }

        for ids in [hat_order, deleted] {
            self.digester.count(ids.len());
            for id in ids {
                self.add_target(*id);
            }
        }
        stage.digest(&mut self.digester, |id| self.target_places[id.index()]);
        self.digester.count(bubble_ends.len());
        for (speaker, end) in bubble_ends {
            self.name_target(*speaker);
            self.add_moment(*end);
        }
        self.digester.count(plays.len());
        for play in plays {
            play.digest(self);
        }

        self.digester.count(threads.len());
        for thread in threads.iter() {
            self.add_thread(thread);
        }
        pass.digest(&mut self.digester, threads.len() > 0);
        self.add_turn(turn, fiber);

        mouse.digest(self);
        self.digester.count(questions.len());
        for question in questions {
            question.digest(self);
        }
        self.digester.count(early_answers.len());
        for answer in early_answers.iter().chain([answer]) {
            self.digester.value(answer);
        }
    }

    fn add_target(&mut self, id: TargetId) {
        let state = self.state;
        let Target {
            sprite,
            serial,
            position,
            direction,
            size,
            rotation,
            costume,
            draggable,
            mix,
            instrument,
            pen,
            variables,
            lists,
            // `script_places` goes by it.
            scripts: _,
            // It follows from the sprite.
            first_skin: _,
        } = state.targets[id.index()];
        let declared = &state.program.project.targets[sprite.index()];
        let digester = &mut self.digester;
        digester.whole(sprite.0);
        let is_clone = serial != 0;
        digester.flag(is_clone);
        digester.numbers(position);
        digester.numbers([direction, size]);
        digester.byte(rotation as u8);
        digester.whole(costume);
        digester.flag(draggable);
        digester.byte(instrument);
        mix.digest(digester);
        pen.digest(digester);
        state.stage.drawable(id).digest(digester);
        digester.values(&state.memory[variables as usize..][..declared.variables.len()]);
        for list in &state.lists[lists as usize..][..declared.lists.len()] {
            digester.values(list.items());
        }
        for &ScriptState { thread, held } in &state.scripts[state.script_places(id)] {
            self.name_thread(thread);
            self.digester.flag(held);
        }
    }

    fn add_thread(&mut self, thread: &Thread) {
        let Thread {
            id,
            target,
            script,
            status,
            listed,
            fiber,
        } = thread;
        self.digester.flag(*listed);
        self.add_status(*status);
        // All that is left of a thread that is over is its place, where its script may restart.
        if status.is_over() {
            return;
        }
        self.name_target(*target);
        self.digester.whole(*script);
        // The thread that has the turn has lent its fiber to the state.
        if !self.digester.flag(self.state.turn.thread == Some(*id)) {
            self.add_fiber(fiber);
        }
    }

    fn add_status(&mut self, status: Status) {
        match status {
            Status::Running => self.digester.byte(0),
            Status::Resting => self.digester.byte(1),
            Status::Finished => self.digester.byte(2),
            Status::Killed => self.digester.byte(3),
            Status::Parked(Until::Answer) => self.digester.byte(4),
            Status::Parked(Until::Time(time)) => {
                self.digester.byte(5);
                self.add_moment(time);
            }
            Status::Parked(Until::Translation(time)) => {
                self.digester.byte(6);
                self.add_moment(time);
            }
            Status::Parked(Until::Silence(serial)) => {
                self.digester.byte(7);
                let place = self
                    .state
                    .plays
                    .iter()
                    .position(|play| play.serial == serial);
                self.digester.place(place);
            }
        }
    }

    fn add_turn(&mut self, turn: &Turn, fiber: &Fiber) {
        let Turn {
            thread,
            target,
            yield_points,
            killed,
            // These follow from the target.
            variables: _,
            lists: _,
            // These serve only machine code and the skipping of idle passes.
            next_offer: _,
            began_at: _,
            began_in_call: _,
            was_resting: _,
        } = *turn;
        if self.digester.flag(thread.is_some()) {
            self.name_target(target);
            self.digester.whole(yield_points);
            self.digester.flag(killed);
            self.add_fiber(fiber);
        }
    }

    fn add_fiber(&mut self, fiber: &Fiber) {
        let Fiber {
            pc,
            warp,
            calls,
            arguments,
            first_argument,
            counts,
            activity,
            // It serves only to skip idle passes.
            called: _,
        } = fiber;
        let digester = &mut self.digester;
        digester.whole(pc.0);
        digester.flag(*warp);
        digester.count(calls.len());
        for &Call {
            site,
            first_argument,
            first_count,
            warp,
        } in calls
        {
            digester.whole(site.0);
            digester.whole(first_argument);
            digester.whole(first_count);
            digester.flag(warp);
        }
        digester.values(arguments);
        digester.whole(*first_argument);
        digester.count(counts.len());
        for count in counts {
            digester.number(*count);
        }
        self.add_activity(activity);
    }

    fn add_activity(&mut self, activity: &Activity) {
        match *activity {
            Activity::None => self.digester.byte(0),
            Activity::Timer(timer) => {
                self.digester.byte(1);
                self.add_timer(timer);
            }
            Activity::Glide(
                timer,
                Glide {
                    from,
                    to,
                    wasted_draws,
                },
            ) => {
                self.digester.byte(2);
                self.add_timer(timer);
                self.digester.numbers(from);
                self.digester.numbers(to);
                self.digester.whole(wasted_draws);
            }
            Activity::WaitForScripts(ref started) => {
                self.digester.byte(3);
                for thread in started {
                    if self.state.threads.get(*thread).is_some() {
                        self.name_thread(Some(*thread));
                    }
                }
                self.name_thread(None);
            }
        }
    }

    fn add_timer(
        &mut self,
        Timer {
            start_ms,
            duration_ms,
            is_new,
        }: Timer,
    ) {
        self.add_moment(start_ms);
        self.digester.number(duration_ms);
        self.digester.flag(is_new);
    }
}

//! Does many rounds of a loop that runs [apart](super::apart) from all other scripts.
//!
//! Invariant: the work and the steps that are counted do not depend on which orbits the machine
//! remembers. Rounds from a standing that they come back to count nothing, even if they had to be
//! run to find that out. All others are run, and count.

use super::Machine;
use super::apart::Round;
use super::effort::Effort;
use super::interpreter::Exit;
use super::orbits::{Content, Exact, Orbit, Posture, Standing};
use super::target::original;
use crate::engine::compile::{BlockId, Instruction, Pc, PlainLoop, Program, Thing};

impl Machine {
    /// The turn and the fiber have to be set up for the round's script.
    pub(super) fn repeat_round(&mut self, program: &Program, round: &Round, times: u64) {
        if self.only_counts(program, round) {
            self.multiply_round(program, round, times);
        } else {
            self.follow_orbit(program, round.code, times);
        }
    }

    /// Whether a round does nothing but add a fixed amount to each of some variables. Nothing else
    /// in it uses those, so every round takes the same way.
    fn only_counts(&self, program: &Program, round: &Round) -> bool {
        let changes = |thing| round.code.may_change(thing);
        let mut counts = Vec::new();
        let mut instructions = round.trail.iter().map(|pc| program.code[pc.0 as usize]);
        instructions.all(|instruction| match instruction {
            Instruction::Add(sum, count, amount) if sum == count && count.is_variable() => {
                let is_first = !counts.contains(&count);
                counts.push(count);
                is_first
                    && !program.temporaries.contains(&amount)
                    && !changes(Thing::Register(amount))
                    && self.number(amount).is_finite()
            }
            _ => instruction
                .uses(program)
                .is_some_and(|uses| !uses.things.into_iter().any(changes)),
        })
    }

    fn multiply_round(&mut self, program: &Program, round: &Round, times: u64) {
        for pc in round.trail {
            match program.code[pc.0 as usize] {
                Instruction::Enter(block) => {
                    let runs = &mut self.state.counters.step_counter.runs;
                    runs.add_skipped(block.0, times);
                }
                Instruction::Add(count, _, amount) if count.is_variable() => {
                    let sum = self.add_up(self.number(count), self.number(amount), times);
                    self.state.write_number(count, sum);
                }
                _ => {}
            }
        }
    }

    /// Adds an amount so many times, with the rounding of each sum.
    fn add_up(&mut self, count: f64, amount: f64, times: u64) -> f64 {
        /// No sum of whole numbers is rounded below this.
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        const SUMS_IN_A_UNIT: usize = 4;
        let added = times as f64 * amount;
        if count.fract() == 0.0 && amount.fract() == 0.0 && count.abs() + added.abs() < EXACT {
            return count + added;
        }
        let effort = &mut self.state.counters.effort;
        effort.spend(times as usize / SUMS_IN_A_UNIT);
        (0..times).fold(count, |sum, _| sum + amount)
    }

    /// Runs rounds until they are done or are seen to repeat, and leaps over the rest.
    fn follow_orbit(&mut self, program: &Program, code: &PlainLoop, rounds: u64) {
        let start = self.standing(code);
        if self.leap(code, &start, rounds) {
            return;
        }
        let counters = self.state.counters.clone();
        // A loop may settle into an orbit that its start is not on. Brent's method finds that: a
        // mark is left at each power of two.
        let mut mark = self.standing(code);
        for done in 1..=rounds {
            self.run_round(program);
            if self.stands_at(code, &start) {
                self.record_orbit(program, code, done);
                self.state.counters = counters;
                self.leap(code, &start, rounds);
                return;
            } else if self.stands_at(code, &mark) {
                return self.follow_orbit(program, code, rounds - done);
            } else if done.is_power_of_two() {
                mark = self.standing(code);
            }
        }
    }

    #[inline(never)]
    fn run_round(&mut self, program: &Program) {
        self.state.counters.effort.spend(Effort::YIELD_POINT);
        loop {
            match self.run_on::<false>(program) {
                Exit::Yield => return,
                Exit::ForScheduler => {
                    self.do_command(&program.code[self.state.fiber.pc.0 as usize - 1]);
                }
                // A breath can wait, and a plain loop has no other way out.
                _ => {}
            }
        }
    }

    /// Goes once round an orbit of a known length, and remembers it.
    fn record_orbit(&mut self, program: &Program, code: &PlainLoop, length: u64) {
        let blocks = blocks_of(program, code.start);
        let mut orbit = Orbit::new(blocks, self.state.counters.step_counter.runs.totals());
        for _ in 0..length {
            let standing = self.standing(code);
            self.run_round(program);
            orbit.add_round(standing, self.state.counters.step_counter.runs.totals());
        }
        self.orbits.add(orbit);
    }

    /// Leaps along a remembered orbit, and says whether there was one.
    fn leap(&mut self, code: &PlainLoop, from: &Standing, rounds: u64) -> bool {
        // A machine that had not met a longer orbit could not find it in these rounds.
        let found = self.orbits.find(from);
        let Some((orbit, place)) = found.filter(|(orbit, _)| orbit.length() <= rounds) else {
            return false;
        };
        let state = &mut self.state;
        for (block, runs) in orbit.block_runs(place, rounds) {
            state.counters.step_counter.runs.add_skipped(block.0, runs);
        }
        let contents = &orbit.standing(place + rounds).contents;
        for (thing, content) in code.written.iter().zip(contents) {
            match (*thing, content) {
                (Thing::Register(variable), Content::Value(value)) => {
                    state.write(variable, value.0.clone())
                }
                (_, Content::Posture(posture)) => {
                    let id = state.turn.target;
                    let target = &mut state.targets[id.index()];
                    posture.give_to(target);
                    state.stage.pose(id, target.appearance(), target.position);
                }
                _ => {}
            }
        }
        true
    }

    fn standing(&self, code: &PlainLoop) -> Standing {
        Standing {
            start: code.start,
            contents: code.things().map(|thing| self.content(thing)).collect(),
        }
    }

    /// For a standing of this frame, from which only what the loop writes can differ.
    #[inline]
    fn stands_at(&self, code: &PlainLoop, standing: &Standing) -> bool {
        let mut pairs = code.written.iter().zip(&standing.contents);
        pairs.all(|pair| match pair {
            (Thing::Register(variable), Content::Value(value)) => {
                self.read(*variable).is_same(&value.0)
            }
            (_, Content::Posture(posture)) => Posture::of(self.me()) == *posture,
            _ => false,
        })
    }

    fn content(&self, thing: Thing) -> Content {
        let state = &self.state;
        match thing {
            Thing::Register(register) => Content::Value(Exact(self.read(register).clone())),
            Thing::OwnPosture => Content::Posture(Posture::of(self.me())),
            Thing::PostureOf(sprite) => {
                Content::Posture(Posture::of(&state.targets[original(sprite).index()]))
            }
            Thing::Key(key) => Content::Key(state.keyboard.is_down(key)),
            Thing::Mouse => Content::Mouse {
                position: state.mouse.position().map(f64::to_bits),
                is_down: state.mouse.down,
            },
        }
    }
}

/// The blocks of the plain loop that starts here, in a program that is compiled for stepping.
fn blocks_of(program: &Program, start: Pc) -> Vec<BlockId> {
    program.code[start.0 as usize..]
        .iter()
        .take_while(|instruction| !matches!(instruction, Instruction::Loop(_)))
        .filter_map(|instruction| match instruction {
            Instruction::Enter(block) => Some(*block),
            _ => None,
        })
        .collect()
}

//! The instructions that never wait: arithmetic, text, lists, jumps and calls, and the way in to
//! sensing and motion.

use super::blocks::list::{Places, Position};
use super::blocks::operators;
use super::effort::Effort;
use super::scheduler::YIELD_POINTS_IN_A_TURN;
use super::state::State;
use super::{FaultKind, Machine};
use crate::engine::compile::{CallId, CallSite, Instruction, Pc, Program, Reg};
use crate::model::limits;
use crate::model::value::{Value, number};

/// Why a script does not just go on with its next instruction.
#[derive(Clone, Copy)]
pub enum Exit {
    /// The instruction is one for the scheduler, and has not been done.
    ForScheduler,
    End,
    Yield,
    /// It has run on without screen refresh, and stands where machine code could take over.
    Hot,
    /// It is due to take a [breath](super::effort).
    Breath,
    Fault(FaultKind),
}

/// What a loop's further rounds could bring while no other script has a turn.
#[derive(Clone, Copy, PartialEq)]
pub enum Rounds {
    /// Nothing, as in a `wait until` whose condition only others can change.
    Idle,
    Busy,
}

/// The next instruction. Going on to the one after it needs no arithmetic on a [`Pc`].
pub struct Cursor<'a> {
    code: &'a [Instruction],
    rest: std::slice::Iter<'a, Instruction>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn at(program: &'a Program, pc: Pc) -> Cursor<'a> {
        Cursor {
            code: &program.code,
            rest: program.code[pc.0 as usize..].iter(),
        }
    }

    #[inline]
    pub fn next(&mut self) -> &'a Instruction {
        self.rest
            .next()
            .expect("every script ends in an instruction that leaves it")
    }

    #[inline]
    fn jump(&mut self, to: Pc) {
        self.rest = self.code[to.0 as usize..].iter();
    }

    #[inline]
    pub fn pc(&self) -> Pc {
        Pc((self.code.len() - self.rest.len()) as u32)
    }
}

impl Machine {
    /// Does one instruction. The cursor stands after it.
    // Most turns are a few instructions long, so a call would cost as much as the turn.
    #[inline(always)]
    pub(super) fn interpret(
        &mut self,
        instruction: &Instruction,
        cursor: &mut Cursor<'_>,
        program: &Program,
    ) -> Result<(), Exit> {
        use Instruction as I;
        let state = &mut self.state;
        match *instruction {
            I::Set(result, from) => state.write(result, state.read(from).clone()),
            I::Parameter(result, at) => state.write(
                result,
                state.fiber.arguments[(state.fiber.first_argument + at) as usize].clone(),
            ),
            I::Add(result, a, b) => state.write_number(result, state.number(a) + state.number(b)),
            I::Subtract(result, a, b) => {
                state.write_number(result, state.number(a) - state.number(b))
            }
            I::Multiply(result, a, b) => {
                state.write_number(result, state.number(a) * state.number(b))
            }
            I::Divide(result, a, b) => {
                state.write_number(result, state.number(a) / state.number(b))
            }
            I::Mod(result, a, b) => {
                state.write_number(result, number::modulo(state.number(a), state.number(b)))
            }
            I::Math(function, result, a) => {
                state.write_number(result, operators::math(function, state.number(a)))
            }
            I::Random(result, from, to) => state.random(result, from, to),
            I::WasteDraw(from, to) => {
                let draws = u64::from(state.number(from) != state.number(to));
                state.chance.skip(draws);
                state.pass.wasted_draws += draws;
            }
            I::Compare(order, result, a, b) => {
                let (found, work) = state.read(a).compare_counting(state.read(b));
                state.write(result, Value::Bool(found == order));
                state.spend_if_any(work)?;
            }
            I::And(result, a, b) => state.write(
                result,
                Value::Bool(state.read(a).to_bool() && state.read(b).to_bool()),
            ),
            I::Or(result, a, b) => state.write(
                result,
                Value::Bool(state.read(a).to_bool() || state.read(b).to_bool()),
            ),
            I::Not(result, a) => state.write(result, Value::Bool(!state.read(a).to_bool())),
            I::Join(result, a, b) => {
                state.join(result, a, b).map_err(Exit::Fault)?;
                state.breathe_if_due()?;
            }
            I::Letter(result, position, text) => state.write(
                result,
                Value::Short(state.read(text).letter(state.number(position) as i64)),
            ),
            I::Length(result, text) => state.write_number(result, state.read(text).length() as f64),
            I::Contains(result, text, part) => {
                let (found, work) = state.read(text).contains(state.read(part));
                state.write(result, Value::Bool(found));
                state.spend(work)?;
            }

            I::Item(result, list, position) => {
                let found = state.position(list, position, Places::Items);
                state.write(
                    result,
                    if let Position::At(at) = found {
                        state.list(list).items()[at].clone()
                    } else {
                        Value::EMPTY
                    },
                );
            }
            I::ListLength(result, list) => {
                state.write_number(result, state.list(list).items().len() as f64)
            }
            I::ReplaceItem(list, position, item) => {
                if let Position::At(at) = state.position(list, position, Places::Items) {
                    state.items_mut(list)[at] = state.read(item).clone();
                }
            }
            I::AddItem(list, item) => state.add_item(list, state.read(item).clone()),
            I::List(list, op) => {
                state.list_op(list, op).map_err(Exit::Fault)?;
                state.breathe_if_due()?;
            }

            I::Jump(to) => cursor.jump(to),
            I::JumpIf(wanted, condition, to) => {
                if state.read(condition).to_bool() == wanted {
                    cursor.jump(to);
                }
            }
            I::Branch(wanted, order, a, b, to) => {
                let (found, work) = state.read(a).compare_counting(state.read(b));
                if (found == order) == wanted {
                    cursor.jump(to);
                }
                state.spend_if_any(work)?;
            }
            I::Count(times) => state.fiber.counts.push(number::round(state.number(times))),
            I::CountDown(exit) => {
                if state
                    .count(|count| (count >= 1.0).then_some(count - 1.0))
                    .is_none()
                {
                    cursor.jump(exit);
                }
            }
            I::CountUp(variable, limit, exit) => {
                let limit = state.read(limit).to_number_or_nan();
                match state.count(|count| (count < limit).then_some(count + 1.0)) {
                    Some(count) => state.write_number(variable, count),
                    None => cursor.jump(exit),
                }
            }
            I::Loop(again) | I::Poll(again) => {
                cursor.jump(again);
                let rounds = match instruction {
                    I::Poll(_) => Rounds::Idle,
                    _ => Rounds::Busy,
                };
                if state.gives_way(rounds) {
                    return Err(Exit::Yield);
                } else if state.turn.yield_points >= state.turn.next_offer {
                    return Err(Exit::Hot);
                }
            }
            I::Call(site) => {
                if state.fiber.calls.len() >= limits::CALL_DEPTH {
                    return Err(Exit::Fault(FaultKind::CallsTooDeep));
                }
                let (start, yields) = state.call(program, site);
                cursor.jump(start);
                if yields {
                    return Err(Exit::Yield);
                } else if state.counters.effort.is_spent() {
                    return Err(Exit::Breath);
                } else if state.turn.yield_points >= state.turn.next_offer {
                    return Err(Exit::Hot);
                }
            }
            I::Return | I::Leave => {
                let Some(site) = state.fiber.leave() else {
                    return Err(Exit::End);
                };
                let site = &program.calls[site.0 as usize];
                cursor.jump(if matches!(instruction, I::Return) {
                    site.after_return
                } else {
                    site.after_leave
                });
            }
            I::Work(units) => state.spend(units as usize)?,
            I::Enter(block) if state.counters.step_counter.passes(block) => {}
            I::Sense(result, ref sense) => {
                self.sense(result, sense, program);
                let work = self.senses.take_work() + self.state.stage.take_work();
                self.state.spend(Effort::COMMAND + work)?;
            }
            I::Motion(ref op) => {
                self.motion(op);
                let work = self.state.stage.take_work();
                self.state.spend(Effort::COMMAND + work)?;
            }
            I::End => return Err(Exit::End),
            I::Report(_) | I::Await { .. } | I::Enter(_) => {
                return Err(Exit::ForScheduler);
            }
            I::Request(_) | I::View { .. } => return Err(Exit::ForScheduler),
            I::Looks(_) | I::Sound(_) | I::Control(_) | I::Pen(_) | I::Music(_) => {
                return Err(Exit::ForScheduler);
            }
        }
        Ok(())
    }
}

impl State {
    #[inline]
    fn spend(&mut self, effort: usize) -> Result<(), Exit> {
        if self.counters.effort.spend(effort) {
            Err(Exit::Breath)
        } else {
            Ok(())
        }
    }

    /// For an instruction that has counted its own work.
    #[inline]
    fn breathe_if_due(&mut self) -> Result<(), Exit> {
        self.spend(0)
    }

    /// Like `spend`, but with no look at the count where there is no work. So the compiler leaves
    /// all of it out of a comparison of two numbers.
    #[inline]
    fn spend_if_any(&mut self, effort: usize) -> Result<(), Exit> {
        if effort == 0 {
            Ok(())
        } else {
            self.spend(effort)
        }
    }

    #[inline]
    pub(super) fn read(&self, register: Reg) -> &Value {
        &self.memory[self.turn.variables.address(register)]
    }

    #[inline]
    fn number(&self, register: Reg) -> f64 {
        self.read(register).to_number()
    }

    /// Stores a value, and notes whether that changes a variable, which keeps the pass from being
    /// [idle](super::idle).
    // The dispatch is too large for the compiler to inline this into it unasked.
    #[inline(always)]
    pub(super) fn write(&mut self, register: Reg, value: Value) {
        let place = &mut self.memory[self.turn.variables.address(register)];
        if !self.pass.changed && register.is_variable() {
            std::hint::cold_path();
            self.pass.changed = !place.is_same(&value);
        }
        // An assignment frees the old value first, and has to keep the new one in memory meanwhile.
        drop(std::mem::replace(place, value));
    }

    // The dispatch is too large for the compiler to inline this into it unasked.
    #[inline(always)]
    pub(super) fn write_number(&mut self, register: Reg, number: f64) {
        self.write(register, Value::Number(number));
    }

    /// Whether a script at a yield point gives way. One that runs without screen refresh does so
    /// only when its turn is used up, or when going on could change nothing.
    #[inline]
    pub(super) fn gives_way(&mut self, rounds: Rounds) -> bool {
        if !self.fiber.warp {
            return true;
        }
        self.counters.effort.spend(Effort::YIELD_POINT);
        self.turn.yield_points += 1;
        let exhausted = rounds == Rounds::Idle || self.turn.yield_points >= YIELD_POINTS_IN_A_TURN;
        if exhausted {
            self.pass.exhausted = true;
        }
        exhausted
    }

    /// Steps the innermost loop's count, or drops it if `next` gives none.
    #[inline]
    fn count(&mut self, next: impl FnOnce(f64) -> Option<f64>) -> Option<f64> {
        self.pass.changed = true;
        let count = self.fiber.counts.last_mut()?;
        let stepped = next(*count);
        match stepped {
            Some(stepped) => *count = stepped,
            None => _ = self.fiber.counts.pop(),
        }
        stepped
    }

    /// Enters a custom block. Gives its start, and whether the script gives way there.
    // Part of the dispatch, which is too large for the compiler to inline into unasked.
    #[inline(always)]
    fn call(&mut self, program: &Program, id: CallId) -> (Pc, bool) {
        let site = &program.calls[id.0 as usize];
        let procedure = &program.procedures[site.procedure as usize];
        // Scratch takes a call for recursive if it finds the same custom block a few levels further
        // out, where each call and each block that wraps one is a level.
        let mut distance = site.nesting + 1;
        let mut recursive = false;
        for outer in self
            .fiber
            .calls
            .iter()
            .rev()
            .map(|call| &program.calls[call.site.0 as usize])
        {
            recursive = distance <= CallSite::RECURSION_SIGHT && outer.procedure == site.procedure;
            distance += outer.nesting + 1;
            if recursive || distance > CallSite::RECURSION_SIGHT {
                break;
            }
        }
        let is_yield_point = recursive && (self.fiber.warp || !procedure.warp);
        let yields = is_yield_point && self.gives_way(Rounds::Busy);
        if !is_yield_point {
            self.counters.effort.spend(Effort::CALL);
        }

        let fiber = &mut *self.fiber;
        fiber.enter(id);
        for argument in &site.arguments {
            fiber
                .arguments
                .push(self.memory[self.turn.variables.address(*argument)].clone());
        }
        fiber.warp |= procedure.warp;
        (procedure.start, yields)
    }

    fn random(&mut self, result: Reg, from: Reg, to: Reg) {
        let [from, to] = [from, to].map(|end| &self.memory[self.turn.variables.address(end)]);
        let drawn = self.chance.between(from, to);
        self.write_number(result, drawn);
    }
}

//! Translates a region of bytecode to one function for Cranelift.

use std::cmp::Ordering;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, InstBuilder, Signature, StackSlot, Value as Ssa,
};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};
use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::{Handling, Region};
use super::context::{Context, Guess};
use super::helpers;
use super::lists::ViewCopy;
use super::operands::{CONTENT, Facts, Known, Operands, TagOf, VALUE_BYTES, slot};
use crate::engine::compile::{CallSite, Instruction, ListReg, Pc, Program, Reg};
use crate::engine::vm::State;
use crate::engine::vm::effort::Effort;
use crate::model::value::{Tag, Value};

#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub program: &'a Program,
    /// The run as it is now, which is what guesses go by.
    pub state: &'a State,
    pub wrong: &'a FxHashSet<Guess>,
    pub procedures: &'a FxHashMap<u32, FuncId>,
    pub lists: &'a FxHashMap<ListReg, usize>,
    pub host_calls: CallConv,
}

/// Each takes the context and its fuel. A custom block also takes the halves of its arguments, and
/// gives back its fuel, which is negative if it has stopped, and whether it ended by
/// `stop this script`.
pub fn signature(module: &JITModule, region: &Region, program: &Program) -> Signature {
    let mut signature = if region.is_entry {
        module.make_signature()
    } else {
        Signature::new(CallConv::Tail)
    };
    signature.params.extend([I64, I64].map(AbiParam::new));
    if !region.is_entry {
        signature.params.extend(
            [I64, F64]
                .repeat(region.parameters)
                .into_iter()
                .map(AbiParam::new),
        );
        signature.returns.extend(vec![
            AbiParam::new(I64);
            1 + usize::from(region.can_leave(program))
        ]);
    }
    signature
}

pub struct Translator<'a> {
    pub values: Operands<'a>,
    pub views: FxHashMap<ListReg, ViewCopy>,
    module: &'a mut JITModule,
    region: &'a Region,
    labels: FxHashMap<Pc, Block>,
    /// For each label still to come, what has held at every jump to it so far.
    arriving: FxHashMap<Pc, Facts>,
    counts: Vec<Variable>,
    /// Its arguments, and room for its counts when it stops. In registers they would crowd out what
    /// its loops need.
    saved: StackSlot,
    /// The parameters that are found to be numbers, and not NaN, at the start.
    checked: FxHashSet<u32>,
}

pub fn translate(
    module: &mut JITModule,
    function: &mut ir::Function,
    region: &Region,
    environment: Environment<'_>,
) {
    function.signature = signature(module, region, environment.program);
    let (mut scratch, config) = (FunctionBuilderContext::new(), module.target_config());
    let mut code = FunctionBuilder::new(function, &mut scratch);
    let (start, exit) = (code.create_block(), code.create_block());
    code.append_block_params_for_function_params(start);
    code.switch_to_block(start);
    let parameters = code.block_params(start).to_vec();
    let counts = (0..region.most_counts())
        .map(|_| code.declare_var(I64))
        .collect();
    let labels = region
        .labels
        .iter()
        .map(|pc| (*pc, code.create_block()))
        .collect();
    let saved = slot(
        &mut code,
        (region.parameters + region.most_counts() + 1) * size_of::<Value>(),
    );
    let values = Operands::new(code, environment, [parameters[0], parameters[1]], exit);
    let (views, arriving, checked) = Default::default();
    let mut translator = Translator {
        values,
        views,
        module,
        region,
        labels,
        arriving,
        counts,
        saved,
        checked,
    };
    translator.save_arguments(parameters[2..].as_chunks().0);
    translator.prologue();
    translator.body();
    translator.epilogue();
    translator.values.code.seal_all_blocks();
    translator.values.code.finalize(config);
}

impl Translator<'_> {
    /// An entry is passed none, and finds its own through the context.
    fn save_arguments(&mut self, passed: &[[Ssa; 2]]) {
        for at in 0..self.region.parameters {
            let halves = passed.get(at).copied().unwrap_or_else(|| {
                let arguments = self.values.field(offset_of!(Context, arguments));
                self.values.get((arguments, at as i32 * VALUE_BYTES as i32))
            });
            let place = self.saved_place(at);
            self.values.put(halves, place);
        }
    }

    fn saved_place(&mut self, at: usize) -> (Ssa, i32) {
        (
            self.values.code.ins().stack_addr(I64, self.saved, 0),
            at as i32 * VALUE_BYTES as i32,
        )
    }

    fn prologue(&mut self) {
        let values = &mut self.values;
        for (at, count) in self.counts.iter().enumerate() {
            let start = if at < self.region.depths[&self.region.start] {
                let counts = values.field(offset_of!(Context, counts));
                let count = values.load(F64, (counts, 8 * at as i32));
                values.code.ins().fcvt_to_sint_sat(I64, count)
            } else {
                values.integer(0)
            };
            values.code.def_var(*count, start);
        }
        self.region
            .positions(values.environment.program)
            .into_iter()
            .for_each(|variable| values.keep_integer(variable));
        self.region
            .tight_results(values.environment.program)
            .for_each(|result| values.keep_copy(result));
        self.look_at_lists();
        self.check_arguments();
        self.jump(self.region.start);
    }

    fn check_arguments(&mut self) {
        let Environment { program, wrong, .. } = self.values.environment;
        self.values.pc = self.region.start;
        self.values.safe = self.here();
        for (at, first_use) in self.region.first_uses_of_parameters(program) {
            if !wrong.contains(&Guess::Argument(first_use)) {
                let place = self.saved_place(at as usize);
                let ([tag, number], guess) =
                    (self.values.get(place), Some(Guess::Argument(first_use)));
                let is_number = self.values.is_number(tag);
                self.values.require(is_number, guess);
                let is_no_nan = self
                    .values
                    .code
                    .ins()
                    .fcmp(FloatCC::Ordered, number, number);
                self.values.require(is_no_nan, guess);
                self.checked.insert(at);
            }
        }
    }

    fn look_at_lists(&mut self) {
        let lists: FxHashSet<_> = self
            .region
            .lists(self.values.environment.program)
            .map(|(list, _)| list)
            .collect();
        lists.into_iter().for_each(|list| self.look_at(list));
    }

    fn body(&mut self) {
        let mut falls_through = false;
        for &pc in self.region.depths.keys() {
            if let Some(&label) = self.labels.get(&pc) {
                if falls_through {
                    self.jump(pc);
                }
                self.values.code.switch_to_block(label);
                let mut facts = self.arriving.remove(&pc).unwrap_or_default();
                facts.retain(|variable, _| {
                    self.region
                        .outlasts_loop(pc, *variable, self.values.environment.program)
                });
                self.values.assume(facts);
                self.values.end_block();
            }
            self.values.pc = pc;
            if !self.values.has_pending() {
                self.values.safe = self.here();
            }
            falls_through = self.instruction(pc);
            if self.values.environment.program.code[pc.0 as usize]
                .result()
                .is_none_or(Reg::is_variable)
            {
                self.values.end_block();
            }
        }
    }

    /// The way out, for when the interpreter has to take over.
    fn epilogue(&mut self) {
        let values = &mut self.values;
        let [place, wrong] = [(); 2].map(|()| values.code.append_block_param(values.exit, I64));
        values.code.set_cold_block(values.exit);
        values.code.switch_to_block(values.exit);
        let saved = values.code.ins().stack_addr(I64, self.saved, 0);
        for (count, at) in self.counts.iter().zip(self.region.parameters as i32..) {
            let count = values.code.use_var(*count);
            let halves = [
                values.integer(Tag::Number as i64),
                values.code.ins().fcvt_from_sint(F64, count),
            ];
            values.put(halves, (saved, at * VALUE_BYTES as i32));
        }
        let (fuel, arguments) = (
            values.code.use_var(values.fuel),
            values.integer(self.region.parameters as i64),
        );
        values.call(
            helpers::stop as _,
            &[values.context, place, wrong, fuel, saved, arguments],
            None,
        );
        let stopped = vec![values.integer(-1); values.code.func.signature.returns.len()];
        values.code.ins().return_(&stopped);
    }

    /// Whether the instruction being translated has met something other than numbers, and so
    /// guesses no more.
    pub fn is_general(&self) -> bool {
        self.values
            .environment
            .wrong
            .contains(&Guess::Plain(self.values.pc))
    }

    /// The instruction being translated, as [`Operands::safe`] has it.
    pub fn here(&self) -> i64 {
        (self.region.depths[&self.values.pc] as i64) << 32 | i64::from(self.values.pc.0)
    }

    fn way_to(&mut self, label: Pc) -> Block {
        let facts = self.values.facts();
        let common = self.arriving.entry(label).or_insert_with(|| facts.clone());
        common.retain(|variable, known| facts.get(variable) == Some(known));
        self.labels[&label]
    }

    fn jump(&mut self, to: Pc) {
        let block = self.way_to(to);
        self.values.code.ins().jump(block, &[]);
    }

    fn jump_if(&mut self, condition: Ssa, wanted: bool, to: Pc) {
        let (taken, next) = (self.way_to(to), self.values.code.create_block());
        let [yes, no] = if wanted { [taken, next] } else { [next, taken] };
        self.values.code.ins().brif(condition, yes, &[], no, &[]);
        self.values.code.switch_to_block(next);
    }

    /// Says whether the next instruction can follow it.
    fn instruction(&mut self, pc: Pc) -> bool {
        use Instruction as I;
        let (program, depth) = (self.values.environment.program, self.region.depths[&pc]);
        let instruction = program.code[pc.0 as usize];
        match (self.region.handling(pc, program), instruction) {
            (Handling::Machine, _) => _ = self.hand_over(helpers::command as _, &instruction),
            (_, I::Return | I::Leave) if !self.region.is_entry => {
                let results = [
                    self.values.code.use_var(self.values.fuel),
                    self.values.integer(matches!(instruction, I::Leave)),
                ];
                let count = self.values.code.func.signature.returns.len();
                self.values.code.ins().return_(&results[..count]);
                return false;
            }
            (Handling::Stop, _) | (_, I::Return | I::Leave) => {
                self.values.stop(None);
                return false;
            }
            (_, I::Jump(to) | I::Loop(to)) => {
                if matches!(instruction, I::Loop(_)) {
                    self.spend_fuel();
                }
                self.jump(to);
                return false;
            }
            (_, I::JumpIf(wanted, condition, to))
                if !self.is_general() && self.values.seems_plain(condition) =>
            {
                let condition = self.values.condition(condition);
                self.jump_if(condition, wanted, to);
            }
            (_, I::JumpIf(_, _, to)) => {
                let next = self.hand_over(helpers::interpret as _, &instruction);
                let is_taken =
                    self.values
                        .code
                        .ins()
                        .icmp_imm_u(IntCC::Equal, next, i64::from(to.0));
                self.jump_if(is_taken, true, to);
            }
            (_, I::Branch(wanted, order, a, b, to)) => {
                let condition = self.compare(order, [a, b]);
                self.jump_if(condition, wanted, to);
            }
            (_, I::Count(times)) => {
                let count = self.count(times);
                self.values.code.def_var(self.counts[depth], count);
            }
            (_, I::CountDown(to)) => {
                let count = self.values.code.use_var(self.counts[depth - 1]);
                let is_over = self
                    .values
                    .code
                    .ins()
                    .icmp_imm_s(IntCC::SignedLessThan, count, 1);
                self.jump_if(is_over, true, to);
                let less = self.values.code.ins().iadd_imm_s(count, -1);
                self.values.code.def_var(self.counts[depth - 1], less);
            }
            (_, I::Work(units)) => self.spend_effort(units as usize),
            (_, I::Call(site)) => self.call(&program.calls[site.0 as usize]),
            (_, I::Parameter(result, at)) => self.parameter(result, at),
            _ => self.operation(instruction),
        }
        true
    }

    /// Whether two values are in an order.
    pub fn compare(&mut self, order: Ordering, operands: [Reg; 2]) -> Ssa {
        if self.is_general()
            || !operands
                .iter()
                .all(|operand| self.values.seems_plain(*operand))
        {
            self.values.flush(self.here());
            let [first, second] = operands.map(|operand| self.values.address(operand));
            let effort = self.values.field(offset_of!(Context, effort));
            let found =
                self.values
                    .call(helpers::compare as _, &[effort, first, second], Some(I64));
            self.require_done(found);
            return self
                .values
                .code
                .ins()
                .icmp_imm_s(IntCC::Equal, found, order as i64 + 1);
        }
        let ([a, b], wholes) = self.values.numbers(operands);
        if let Some([a, b]) = wholes {
            let test = match order {
                Ordering::Less => IntCC::SignedLessThan,
                Ordering::Equal => IntCC::Equal,
                Ordering::Greater => IntCC::SignedGreaterThan,
            };
            return self.values.code.ins().icmp(test, a.integer, b.integer);
        }
        self.values.guess_no_nan(a, b);
        let test = match order {
            Ordering::Less => FloatCC::LessThan,
            // With no NaN about, this is `Equal` in one jump and not two.
            Ordering::Equal => FloatCC::UnorderedOrEqual,
            Ordering::Greater => FloatCC::GreaterThan,
        };
        self.values.code.ins().fcmp(test, a, b)
    }

    /// A register as a number that is not NaN, whatever it holds.
    pub fn cast(&mut self, register: Reg) -> Ssa {
        if self.is_general() || !self.values.seems_plain(register) {
            self.values.flush(self.here());
            let address = self.values.address(register);
            return self
                .values
                .call(helpers::to_number as _, &[address], Some(F64));
        }
        let number = self.values.number(register);
        self.values.guess_no_nan(number, number);
        number
    }

    /// The rounds of a `repeat`.
    fn count(&mut self, times: Reg) -> Ssa {
        let (function, is_plain) = (
            crate::engine::compile::Function::Round,
            !self.is_general() && self.values.seems_plain(times),
        );
        let times = match is_plain.then(|| self.values.read(times)) {
            Some(known) if let Some(whole) = known.whole() => return whole.integer,
            Some(known) => {
                let number = self.values.as_number(known);
                self.values.guess_no_nan(number, number);
                number
            }
            None => self.cast(times),
        };
        let function = self.values.integer(function as i64);
        let rounded = self
            .values
            .call(helpers::math as _, &[function, times], Some(F64));
        self.values.code.ins().fcvt_to_sint_sat(I64, rounded)
    }

    /// Passes a yield point, or stops before the one at which the script gives way.
    fn spend_fuel(&mut self) {
        let fuel = self.values.code.use_var(self.values.fuel);
        self.values.require(fuel, None);
        let less = self.values.code.ins().iadd_imm_s(fuel, -1);
        self.values.code.def_var(self.values.fuel, less);
    }

    fn parameter(&mut self, result: Reg, at: u32) {
        let argument @ (saved, offset) = self.saved_place(at as usize);
        if self.checked.contains(&at) {
            let number = self.values.load(F64, (saved, offset + CONTENT));
            self.values.no_nans.insert(number);
            return self
                .values
                .write(result, Known::plain(TagOf::At(saved, offset), number));
        } else if !self.is_general() {
            let known = self.values.load_number(argument);
            return self.values.write(result, known);
        }
        self.values.flush(self.here());
        let place = self.values.place(result);
        self.values.copy([place, argument]);
        self.values.written(result, true);
    }

    fn spare_value(&mut self) -> Ssa {
        let slot = slot(&mut self.values.code, size_of::<Value>());
        self.values.code.ins().stack_addr(I64, slot, 0)
    }

    fn call(&mut self, site: &CallSite) {
        let (environment, mut arguments) = (self.values.environment, Vec::new());
        let is_plain = !self.is_general()
            && site
                .arguments
                .iter()
                .all(|argument| self.values.seems_plain(*argument));
        if !is_plain {
            self.values.flush(self.here());
        }
        for argument in site.arguments.iter().filter(|_| is_plain) {
            let known = self.values.read(*argument);
            arguments.extend(self.values.halves(known));
        }
        let (depth, limit) = (
            self.values.code.ins().get_stack_pointer(I64),
            self.values.field(offset_of!(Context, stack_limit)),
        );
        let has_room = self
            .values
            .code
            .ins()
            .icmp(IntCC::UnsignedGreaterThan, depth, limit);
        self.values.require(has_room, None);
        if self.region.is_yield_point(site, environment.program) == Some(true) {
            self.spend_fuel()
        } else {
            self.spend_effort(Effort::CALL)
        }

        // The caller keeps a copy of each text for as long as the call lasts.
        let mut copies = Vec::new();
        for argument in site.arguments.iter().filter(|_| !is_plain) {
            let (copy, original, tag) = (
                self.spare_value(),
                self.values.place(*argument),
                self.values.integer(Tag::Number as i64),
            );
            self.values.put([tag, tag], (copy, 0));
            self.values.copy([(copy, 0), original]);
            arguments.extend(self.values.get((copy, 0)));
            copies.push(copy);
        }
        let (callee, fuel) = (
            self.module.declare_func_in_func(
                environment.procedures[&site.procedure],
                self.values.code.func,
            ),
            self.values.code.use_var(self.values.fuel),
        );
        let call = self.values.code.ins().call(
            callee,
            &[&[self.values.context, fuel], &arguments[..]].concat(),
        );
        let results = self.values.code.inst_results(call).to_vec();
        copies
            .into_iter()
            .for_each(|copy| self.values.release((copy, 0)));

        self.values.all_written();
        self.look_at_lists();
        self.values.code.def_var(self.values.fuel, results[0]);
        self.values.safe = self.here();
        let goes_on =
            self.values
                .code
                .ins()
                .icmp_imm_s(IntCC::SignedGreaterThanOrEqual, results[0], 0);
        self.values.require(goes_on, None);
        if site.after_return != site.after_leave {
            let has_left = results
                .get(1)
                .copied()
                .unwrap_or_else(|| self.values.integer(0));
            self.jump_if(has_left, false, site.after_return);
        }
    }

    /// Counts work, or stops before it if a breath is due.
    fn spend_effort(&mut self, units: usize) {
        let effort = (self.values.field(offset_of!(Context, effort)), 0);
        let left = self.values.load(I64, effort);
        let has_some = self
            .values
            .code
            .ins()
            .icmp_imm_s(IntCC::SignedGreaterThanOrEqual, left, 0);
        self.values.require(has_some, None);
        let less = self.values.code.ins().iadd_imm_s(left, -(units as i64));
        self.values.store(less, effort);
    }
}

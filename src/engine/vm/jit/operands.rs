//! Values in machine code: which are in the processor's registers, and the guesses that got them
//! there.
//!
//! A variable is written to memory at once. A temporary stays out of it until a helper needs it
//! there. Since working a temporary out changes nothing, a wrong guess can always go back to the
//! last place where none was pending.

use std::collections::BTreeMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, InstructionData, MemFlagsData, Signature, StackSlot,
    StackSlotData, StackSlotKind, Type, Value as Ssa,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::{Context, Guess};
use super::helpers;
use super::translate::Environment;
use super::wholes::Whole;
use crate::engine::compile::{Pc, Reg};
use crate::model::value::{Tag, Value};

pub const VALUE_BYTES: i64 = size_of::<Value>() as i64;
/// Where a value's content lies, after its tag.
pub const CONTENT: i32 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    /// A number or a numeral, which may be NaN. If it is `computed`, a NaN may have come of one
    /// that counts as 0.
    Number {
        tag: TagOf,
        number: Ssa,
        computed: bool,
        whole: Option<Whole>,
    },
    Bool(Ssa),
}

/// Arithmetic needs no tag, so one that is sure to be a number's or a numeral's is read only when
/// the value is copied.
#[derive(Clone, Copy, PartialEq)]
pub enum TagOf {
    Read(Ssa),
    At(Ssa, i32),
}

impl Known {
    pub fn plain(tag: TagOf, number: Ssa) -> Known {
        Known::Number {
            tag,
            number,
            computed: false,
            whole: None,
        }
    }

    pub fn whole(self) -> Option<Whole> {
        if let Known::Number { whole, .. } = self {
            whole
        } else {
            None
        }
    }
}

/// How a variable is kept in the processor, so that a loop does not wait on memory for it.
#[derive(Clone, Copy)]
enum Kept {
    Content(Variable),
    /// As [`Operands::integer_if_whole`] gives it.
    Integer(Variable),
}

/// What variables have been found to hold.
pub type Facts = FxHashMap<Reg, Known>;

pub struct Operands<'a> {
    pub code: FunctionBuilder<'a>,
    pub environment: Environment<'a>,
    pub context: Ssa,
    /// The instruction being translated.
    pub pc: Pc,
    /// Where the interpreter goes on if a guess fails, with the counts that are kept there in its
    /// upper half.
    pub safe: i64,
    /// The block that stops the function. It takes `safe`, and the [`Guess`] that failed.
    pub exit: Block,
    variables: Facts,
    copies: BTreeMap<Reg, Kept>,
    pub fuel: Variable,
    /// Where the fuel waits while a helper runs. Were it alive across any call, Cranelift would
    /// keep it in memory in loops.
    parked_fuel: StackSlot,
    pending: Vec<(Reg, Known)>,
    /// Numbers that cannot be NaN, by where they come from.
    pub no_nans: FxHashSet<Ssa>,
    /// Registers that have been given text since the last label.
    pub texts: FxHashSet<Reg>,
}

pub fn slot(code: &mut FunctionBuilder<'_>, bytes: usize) -> StackSlot {
    code.create_sized_stack_slot(StackSlotData::new(
        StackSlotKind::ExplicitSlot,
        bytes as u32,
        3,
    ))
}

impl<'a> Operands<'a> {
    pub fn new(
        mut code: FunctionBuilder<'a>,
        environment: Environment<'a>,
        [context, first_fuel]: [Ssa; 2],
        exit: Block,
    ) -> Operands<'a> {
        let (fuel, parked_fuel) = (code.declare_var(I64), slot(&mut code, size_of::<i64>()));
        code.def_var(fuel, first_fuel);
        let (pc, safe, variables, copies, pending, no_nans, texts) = Default::default();
        Operands {
            code,
            environment,
            context,
            pc,
            safe,
            exit,
            fuel,
            parked_fuel,
            variables,
            copies,
            pending,
            no_nans,
            texts,
        }
    }

    pub fn keep_copy(&mut self, register: Reg) {
        if self.now(register).is_some()
            && self.seems_plain(register)
            && !self.copies.contains_key(&register)
        {
            self.copies
                .insert(register, Kept::Content(self.code.declare_var(F64)));
            self.refresh(register);
        }
    }

    /// Does nothing unless the variable seems to hold only whole numbers.
    pub fn keep_integer(&mut self, register: Reg) {
        if self.now(register).and_then(Whole::of_value).is_some()
            && !self.environment.wrong.contains(&Guess::Whole(register))
        {
            self.copies
                .insert(register, Kept::Integer(self.code.declare_var(I64)));
            self.refresh(register);
        }
    }

    fn refresh(&mut self, register: Reg) {
        let Some(&kept) = self.copies.get(&register) else {
            return;
        };
        let (base, offset) = self.place(register);
        let content = self.load(F64, (base, offset + CONTENT));
        match kept {
            Kept::Content(copy) => self.code.def_var(copy, content),
            Kept::Integer(copy) => {
                let tag = self.load(I64, (base, offset));
                let integer = self.integer_if_whole([tag, content]);
                self.code.def_var(copy, integer);
            }
        }
    }

    /// Notes that a custom block may have written any variable.
    pub fn all_written(&mut self) {
        self.assume(Facts::default());
        self.copies
            .clone()
            .into_keys()
            .for_each(|register| self.refresh(register));
    }

    pub fn integer(&mut self, number: impl Into<i64>) -> Ssa {
        self.code.ins().iconst(I64, number.into())
    }

    /// A field of the context, which no code changes.
    pub fn field(&mut self, offset: usize) -> Ssa {
        self.code.ins().load(
            I64,
            MemFlagsData::trusted().with_readonly().with_can_move(),
            self.context,
            offset as i32,
        )
    }

    pub fn load(&mut self, kind: Type, (base, offset): (Ssa, i32)) -> Ssa {
        self.code
            .ins()
            .load(kind, MemFlagsData::trusted(), base, offset)
    }

    pub fn store(&mut self, value: Ssa, (base, offset): (Ssa, i32)) {
        self.code
            .ins()
            .store(MemFlagsData::trusted(), value, base, offset);
    }

    pub fn place(&mut self, register: Reg) -> (Ssa, i32) {
        let base = self.field(if register.is_own() {
            offset_of!(Context, own)
        } else {
            offset_of!(Context, memory)
        });
        (base, register.address(0) as i32 * VALUE_BYTES as i32)
    }

    pub fn address(&mut self, register: Reg) -> Ssa {
        let (base, offset) = self.place(register);
        self.code.ins().iadd_imm_s(base, i64::from(offset))
    }

    /// Calls a helper, whose parameters must be as the arguments are.
    pub fn call(&mut self, helper: *const (), arguments: &[Ssa], result: Option<Type>) -> Ssa {
        let mut signature = Signature::new(self.environment.host_calls);
        signature.params.extend(
            arguments
                .iter()
                .map(|argument| AbiParam::new(self.code.func.dfg.value_type(*argument))),
        );
        signature.returns.extend(result.map(AbiParam::new));
        let (signature, address) = (
            self.code.import_signature(signature),
            self.integer(helper.expose_provenance() as i64),
        );
        let (fuel, parked) = (
            self.code.use_var(self.fuel),
            (self.code.ins().stack_addr(I64, self.parked_fuel, 0), 0),
        );
        self.store(fuel, parked);
        let call = self.code.ins().call_indirect(signature, address, arguments);
        let fuel = self.load(I64, parked);
        self.code.def_var(self.fuel, fuel);
        self.code
            .inst_results(call)
            .first()
            .copied()
            .unwrap_or(address)
    }

    /// Goes on if the condition holds, and else stops the function.
    pub fn require(&mut self, condition: Ssa, wrong: Option<Guess>) {
        let (next, failed) = (self.code.create_block(), self.code.create_block());
        self.code.ins().brif(condition, next, &[], failed, &[]);
        // In a block of its own, so that the way on does not pay for these numbers.
        self.code.set_cold_block(failed);
        self.code.switch_to_block(failed);
        self.stop(wrong);
        self.code.switch_to_block(next);
    }

    pub fn guess(&mut self, condition: Ssa) {
        self.require(condition, Some(Guess::Plain(self.pc)));
    }

    pub fn stop(&mut self, wrong: Option<Guess>) {
        let (safe, wrong) = (self.integer(self.safe), self.integer(Guess::encode(wrong)));
        self.code
            .ins()
            .jump(self.exit, &[safe.into(), wrong.into()]);
    }

    /// Does `rarely` unless the condition holds. It may give a value in the place of `usual`.
    pub fn unless(
        &mut self,
        condition: Ssa,
        usual: Ssa,
        rarely: impl FnOnce(&mut Self) -> Ssa,
    ) -> Ssa {
        let (rare, after) = (self.code.create_block(), self.code.create_block());
        let result = self
            .code
            .append_block_param(after, self.code.func.dfg.value_type(usual));
        self.code.set_cold_block(rare);
        self.code
            .ins()
            .brif(condition, after, &[usual.into()], rare, &[]);
        self.code.switch_to_block(rare);
        let other = rarely(self);
        self.code.ins().jump(after, &[other.into()]);
        self.code.switch_to_block(after);
        result
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Forgets the temporaries that nothing has read, as those are which a block that stops the
    /// function was to get.
    pub fn end_block(&mut self) {
        self.pending.clear();
    }

    pub fn facts(&self) -> &Facts {
        &self.variables
    }

    /// Knows no more of memory than this, as where ways meet.
    pub fn assume(&mut self, facts: Facts) {
        self.variables = facts;
        self.texts.clear();
    }

    /// Notes that a helper has written a register.
    pub fn written(&mut self, register: Reg, is_text: bool) {
        self.variables.remove(&register);
        self.refresh(register);
        if is_text {
            self.texts.insert(register)
        } else {
            self.texts.remove(&register)
        };
    }

    fn constant(&self, register: Reg) -> Option<&'a Value> {
        self.environment.program.constant(register)
    }

    /// What a variable holds as the code is made.
    fn now(&self, register: Reg) -> Option<&'a Value> {
        register
            .is_variable()
            .then(|| self.environment.state.read(register))
    }

    /// Whether there is reason to think that a register holds a number, or else a condition.
    pub fn seems_plain(&self, register: Reg) -> bool {
        let is_known = self.variables.contains_key(&register)
            || self.pending.iter().any(|(own, _)| *own == register);
        is_known
            || !self.texts.contains(&register)
                && !matches!(
                    self.constant(register).or(self.now(register)),
                    Some(Value::Short(_) | Value::Long(_))
                )
    }

    /// What is known of a register without a look at memory. A temporary is read only once.
    pub fn known(&mut self, register: Reg) -> Option<Known> {
        match self.constant(register) {
            Some(Value::Bool(flag)) => Some(Known::Bool(
                self.code
                    .ins()
                    .iconst(cranelift_codegen::ir::types::I8, i64::from(*flag)),
            )),
            Some(constant @ (Value::Number(number) | Value::Numeral(number))) => {
                let tag = TagOf::Read(self.integer(if constant.is_text() {
                    Tag::Numeral
                } else {
                    Tag::Number
                } as i64));
                let whole =
                    Whole::of_value(constant).map(|whole| Whole::small(self.integer(whole)));
                let float = self.code.ins().f64const(*number);
                self.no_nans.extend((!number.is_nan()).then_some(float));
                Some(Known::Number {
                    tag,
                    number: float,
                    computed: false,
                    whole,
                })
            }
            _ => (self
                .pending
                .iter()
                .position(|(own, _)| *own == register)
                .map(|at| self.pending.remove(at).1))
            .or_else(|| self.variables.get(&register).copied()),
        }
    }

    pub fn is_number(&mut self, tag: Ssa) -> Ssa {
        self.code
            .ins()
            .icmp_imm_u(IntCC::UnsignedLessThanOrEqual, tag, Tag::Numeral as i64)
    }

    /// Guesses that a tag is a number's or a numeral's.
    fn guess_number(&mut self, tag: Ssa, number: Ssa) -> Known {
        let is_number = self.is_number(tag);
        self.guess(is_number);
        Known::plain(TagOf::Read(tag), number)
    }

    /// The two halves of the value at a place.
    pub fn get(&mut self, (base, offset): (Ssa, i32)) -> [Ssa; 2] {
        [
            self.load(I64, (base, offset)),
            self.load(F64, (base, offset + CONTENT)),
        ]
    }

    pub fn load_number(&mut self, place: (Ssa, i32)) -> Known {
        let [tag, number] = self.get(place);
        self.guess_number(tag, number)
    }

    pub fn read(&mut self, register: Reg) -> Known {
        self.known(register).unwrap_or_else(|| {
            let place = self.place(register);
            let known = match self.copies.get(&register) {
                Some(&Kept::Content(copy)) => {
                    let (tag, number) = (self.load(I64, place), self.code.use_var(copy));
                    self.guess_number(tag, number)
                }
                Some(&Kept::Integer(copy)) => {
                    let integer = self.code.use_var(copy);
                    self.guess_whole(register, TagOf::At(place.0, place.1), integer)
                }
                None => self.load_number(place),
            };
            self.variables
                .extend(register.is_variable().then_some((register, known)));
            known
        })
    }

    /// A register for arithmetic. A NaN runs through to where the result is used, and is caught
    /// there.
    pub fn number(&mut self, register: Reg) -> Ssa {
        let known = self.read(register);
        self.as_number(known)
    }

    pub fn as_number(&mut self, known: Known) -> Ssa {
        match known {
            Known::Number { number, .. } => number,
            Known::Bool(flag) => {
                let whole = self.code.ins().uextend(I64, flag);
                self.code.ins().fcvt_from_sint(F64, whole)
            }
        }
    }

    pub fn guess_no_nan(&mut self, first: Ssa, second: Ssa) {
        if !(self.no_nans.contains(&first) && self.no_nans.contains(&second)) {
            let are_numbers = self.code.ins().fcmp(FloatCC::Ordered, first, second);
            self.guess(are_numbers);
        }
    }

    pub fn condition(&mut self, register: Reg) -> Ssa {
        match self.known(register) {
            Some(Known::Bool(flag)) => flag,
            Some(Known::Number { number, .. }) => {
                self.guess_no_nan(number, number);
                let zero = self.code.ins().f64const(0.0);
                self.code.ins().fcmp(FloatCC::NotEqual, number, zero)
            }
            None => {
                let (base, offset) = self.place(register);
                let tag = self.load(I64, (base, offset));
                let is_bool = self
                    .code
                    .ins()
                    .icmp_imm_u(IntCC::Equal, tag, Tag::Bool as i64);
                self.guess(is_bool);
                self.load(cranelift_codegen::ir::types::I8, (base, offset + CONTENT))
            }
        }
    }

    pub fn computed(&mut self, number: Ssa) -> Known {
        Known::Number {
            tag: TagOf::Read(self.integer(Tag::Number as i64)),
            number,
            computed: true,
            whole: None,
        }
    }

    /// The two halves of a value, once it is sure to be right.
    pub fn halves(&mut self, known: Known) -> [Ssa; 2] {
        match known {
            Known::Number {
                tag,
                number,
                computed,
                ..
            } => {
                if computed {
                    self.guess_no_nan(number, number);
                }
                match tag {
                    TagOf::Read(tag) => [tag, number],
                    TagOf::At(base, offset) => [self.load(I64, (base, offset)), number],
                }
            }
            Known::Bool(flag) => {
                let word = self.code.ins().uextend(I64, flag);
                [
                    self.integer(Tag::Bool as i64),
                    self.code.ins().bitcast(F64, MemFlagsData::new(), word),
                ]
            }
        }
    }

    /// Whether the value at a place can be written over without freeing anything.
    pub fn owns_nothing(&mut self, place: (Ssa, i32)) -> Ssa {
        let tag = self.load(I64, place);
        self.code
            .ins()
            .icmp_imm_u(IntCC::NotEqual, tag, Tag::Long as i64)
    }

    /// Frees what the value at a place owns, before it is written over or left.
    pub fn release(&mut self, place @ (base, offset): (Ssa, i32)) {
        let is_free = self.owns_nothing(place);
        self.unless(is_free, self.context, |this| {
            let address = this.code.ins().iadd_imm_s(base, i64::from(offset));
            this.call(helpers::clear as _, &[address], None)
        });
    }

    /// Makes the value at the first place a copy of that at the second.
    pub fn copy(&mut self, places @ [to, from]: [(Ssa, i32); 2]) {
        let [a, b] = places.map(|place| self.owns_nothing(place));
        let (is_plain, halves) = (
            self.code.ins().band(a, b),
            [0, CONTENT].map(|half| self.load(I64, (from.0, from.1 + half))),
        );
        self.unless(is_plain, self.context, |this| {
            let addresses =
                places.map(|(base, offset)| this.code.ins().iadd_imm_s(base, i64::from(offset)));
            this.call(helpers::assign as _, &addresses, None)
        });
        self.put(halves, to);
    }

    pub fn put(&mut self, [tag, content]: [Ssa; 2], (base, offset): (Ssa, i32)) {
        let flow = &self.code.func.dfg;
        let content = match flow.value_def(content).inst().map(|made| flow.insts[made]) {
            Some(InstructionData::UnaryIeee64 { imm, .. }) => self.integer(imm.bits() as i64),
            _ => content,
        };
        self.store(tag, (base, offset));
        self.store(content, (base, offset + CONTENT));
    }

    pub fn write(&mut self, register: Reg, mut known: Known) {
        self.texts.remove(&register);
        if !register.is_variable() {
            self.pending.retain(|(unread, _)| *unread != register);
            return self.pending.push((register, known));
        }
        let (halves, place) = (self.halves(known), self.place(register));
        if !self.variables.contains_key(&register) {
            let is_free = self.owns_nothing(place);
            self.guess(is_free);
        }
        self.put(halves, place);
        match (self.copies.get(&register), known.whole()) {
            (Some(&Kept::Content(copy)), _) => self.code.def_var(copy, halves[1]),
            (Some(&Kept::Integer(copy)), Some(whole)) => self.code.def_var(copy, whole.integer),
            (Some(&Kept::Integer(copy)), None) => {
                let integer = self.integer_if_whole(halves);
                self.code.def_var(copy, integer);
                // So that the next read finds the integer.
                self.variables.remove(&register);
                return;
            }
            (None, _) => {}
        }
        if let Known::Number { tag, computed, .. } = &mut known {
            (*tag, *computed) = (TagOf::Read(halves[0]), false);
        }
        self.variables.insert(register, known);
    }

    /// Puts the pending temporaries in memory. From here on a stop goes no further back than
    /// `safe`.
    pub fn flush(&mut self, safe: i64) {
        let pending: Vec<_> = std::mem::take(&mut self.pending)
            .into_iter()
            .map(|(register, known)| (register, self.halves(known)))
            .collect();
        for (register, halves) in pending {
            let place = self.place(register);
            self.release(place);
            self.put(halves, place);
        }
        self.safe = safe;
    }
}

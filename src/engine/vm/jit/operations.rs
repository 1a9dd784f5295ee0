//! Translates the instructions that work out a value or change a list.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value as Ssa};

use super::analysis::list_of;
use super::context::Context;
use super::helpers;
use super::helpers::REFUSED;
use super::operands::{Known, Operands};
use super::translate::Translator;
use super::wholes::Whole;
use crate::engine::compile::{Function, Instruction, ListOp, Reg};
use crate::engine::vm::blocks::text::growth;
use crate::model::value::{End, Tag, Value};

impl Translator<'_> {
    pub fn operation(&mut self, instruction: Instruction) {
        use Instruction as I;
        let are_plain = |operands: &[Reg]| {
            !self.is_general()
                && operands
                    .iter()
                    .all(|operand| self.values.seems_plain(*operand))
        };
        match instruction {
            I::Set(result, from) if are_plain(&[from]) => {
                let known = self.values.read(from);
                self.values.write(result, known);
            }
            I::Add(result, a, b)
            | I::Subtract(result, a, b)
            | I::Multiply(result, a, b)
            | I::Divide(result, a, b)
            | I::Mod(result, a, b)
                if are_plain(&[a, b]) =>
            {
                let known = self.arithmetic(instruction, [a, b]);
                self.values.write(result, known);
            }
            I::Math(function, result, a) if are_plain(&[a]) => {
                let number = self.values.number(a);
                let number = self.math(function, number);
                self.write_number(result, number);
            }
            I::Compare(order, result, a, b) if are_plain(&[a, b]) => {
                let holds = self.compare(order, [a, b]);
                self.values.write(result, Known::Bool(holds));
            }
            // A helper counts its work, so no stop may go back to before it. Writing to a variable
            // could stop.
            I::Compare(order, result, a, b) if !result.is_variable() => {
                let holds = self.compare(order, [a, b]);
                self.values.write(result, Known::Bool(holds));
                self.values.flush(self.here() + 1);
            }
            I::And(result, a, b) | I::Or(result, a, b) if are_plain(&[a, b]) => {
                let [a, b] = [a, b].map(|operand| self.values.condition(operand));
                let code = &mut self.values.code;
                let holds = if matches!(instruction, I::And(..)) {
                    code.ins().band(a, b)
                } else {
                    code.ins().bor(a, b)
                };
                self.values.write(result, Known::Bool(holds));
            }
            I::Not(result, a) if are_plain(&[a]) => {
                let holds = self.values.condition(a);
                let fails = self.values.code.ins().icmp_imm_u(IntCC::Equal, holds, 0);
                self.values.write(result, Known::Bool(fails));
            }
            I::Item(result, list, position)
                if are_plain(&[position]) && self.seems_numeric(list) =>
            {
                let item = self.item(list, position);
                let known = self.values.load_number(item);
                self.values.write(result, known);
            }
            I::ListLength(result, list) if !self.is_general() => {
                let len = self.length_of(list);
                self.write_count(result, len);
            }
            I::ReplaceItem(list, position, value) if are_plain(&[position, value]) => {
                let (item, known) = (self.item(list, position), self.values.read(value));
                let (halves, is_free) = (self.values.halves(known), self.values.owns_nothing(item));
                self.values.guess(is_free);
                self.values.put(halves, item);
            }
            I::AddItem(list, value) if are_plain(&[value]) => self.add_item(list, value),
            _ => self.text_operation(instruction),
        }
    }

    /// The commonest instructions on text have helpers that skip the interpreter's loop.
    fn text_operation(&mut self, instruction: Instruction) {
        use Instruction as I;
        // What a helper gives has to stay in memory while no stop could work it out again.
        let is_general = self.is_general();
        let may_write = |result: Reg| !is_general || !result.is_variable();
        match instruction {
            I::Set(result, from) if result != from => {
                self.values.flush(self.here());
                let places = [result, from].map(|register| self.values.place(register));
                self.values.copy(places);
                self.values.written(result, true);
            }
            I::Letter(result, position, text) => {
                let position = self.letter_position(position);
                self.values.flush(self.here());
                let (place, text) = (self.values.place(result), self.values.address(text));
                let letter = self
                    .values
                    .call(helpers::letter as _, &[text, position], Some(I64));
                let tag = self.values.integer(Tag::Short as i64);
                self.values.release(place);
                self.values.put([tag, letter], place);
                self.values.written(result, true);
            }
            I::Join(result, first, second) if result != first || result != second => {
                self.values.flush(self.here());
                let (helper, registers): (*const (), _) = match growth(result, first, second) {
                    Some((End::Back, more)) => (helpers::append as _, vec![result, more]),
                    Some((End::Front, more)) => (helpers::prepend as _, vec![result, more]),
                    None => (helpers::join as _, vec![result, first, second]),
                };
                let addresses: Vec<_> = registers
                    .into_iter()
                    .map(|register| self.values.address(register))
                    .collect();
                let (is_done, pc) = (
                    self.values.call(helper, &addresses, Some(I64)),
                    self.values.integer(self.values.pc.0),
                );
                let otherwise = |values: &mut Operands<'_>| {
                    values.call(helpers::interpret as _, &[values.context, pc], Some(I64))
                };
                let next = self.values.unless(is_done, pc, otherwise);
                self.require_done(next);
                self.values.written(result, true);
            }
            I::Length(result, text) if may_write(result) => {
                self.values.flush(self.here());
                let text = self.values.address(text);
                let length = self.values.call(helpers::length as _, &[text], Some(I64));
                self.write_count(result, length);
            }
            I::Contains(result, text, part) if !result.is_variable() => {
                self.values.flush(self.here());
                let ([text, part], effort) = (
                    [text, part].map(|register| self.values.address(register)),
                    self.values.field(offset_of!(Context, effort)),
                );
                let found =
                    self.values
                        .call(helpers::contains as _, &[effort, text, part], Some(I64));
                self.require_done(found);
                let found = self.values.code.ins().ireduce(I8, found);
                self.values.write(result, Known::Bool(found));
                // The helper has counted its work, so a later stop must not go back to before it.
                self.values.flush(self.here() + 1);
            }
            _ => {
                _ = self.hand_over(
                    if list_of(&instruction).is_some() {
                        helpers::list as _
                    } else {
                        helpers::interpret as _
                    },
                    &instruction,
                )
            }
        }
    }

    fn letter_position(&mut self, position: Reg) -> Ssa {
        if self.is_general() || !self.values.seems_plain(position) {
            let number = self.cast(position);
            return self.values.floor_as_integer(number);
        }
        let known = self.values.read(position);
        // No letter is a right answer, so nothing later would catch a NaN that should have been a
        // number.
        self.values.halves(known);
        self.values.position(known)
    }

    pub fn require_done(&mut self, answer: Ssa) {
        let is_done = self
            .values
            .code
            .ins()
            .icmp_imm_s(IntCC::NotEqual, answer, REFUSED);
        self.values.require(is_done, None);
    }

    /// Has a helper do an instruction on its operands in memory. Gives the place of the next
    /// instruction.
    pub fn hand_over(&mut self, helper: *const (), instruction: &Instruction) -> Ssa {
        use Instruction as I;
        self.values.flush(self.here());
        let mut arguments = vec![self.values.context, self.values.integer(self.values.pc.0)];
        arguments.extend(list_of(instruction).map(|(list, _)| {
            let (views, offset) = self.view(list, 0);
            self.values.code.ins().iadd_imm_s(views, i64::from(offset))
        }));
        let next = self.values.call(helper, &arguments, Some(I64));
        self.require_done(next);
        list_of(instruction)
            .into_iter()
            .for_each(|(list, _)| self.look_at(list));
        match *instruction {
            I::Item(result, ..)
            | I::Set(result, _)
            | I::Letter(result, ..)
            | I::Join(result, ..)
            | I::List(_, ListOp::Text(result)) => self.values.written(result, true),
            _ => instruction
                .result()
                .into_iter()
                .for_each(|result| self.values.written(result, false)),
        }
        next
    }

    fn write_number(&mut self, result: Reg, number: Ssa) {
        let known = self.values.computed(number);
        self.values.write(result, known);
    }

    fn write_count(&mut self, result: Reg, count: Ssa) {
        let known = self.values.computed_whole(Whole::small(count));
        self.values.write(result, known);
    }

    fn arithmetic(&mut self, instruction: Instruction, operands: [Reg; 2]) -> Known {
        let ([a, b], wholes) = self.values.numbers(operands);
        let code = &mut self.values.code;
        let whole = wholes.and_then(|wholes| match instruction {
            Instruction::Add(..) => Whole::combine(wholes, |a, b| code.ins().iadd(a, b)),
            Instruction::Subtract(..) => Whole::combine(wholes, |a, b| code.ins().isub(a, b)),
            _ => None,
        });
        let number = match instruction {
            _ if let Some(whole) = whole => return self.values.computed_whole(whole),
            Instruction::Add(..) => code.ins().fadd(a, b),
            Instruction::Subtract(..) => code.ins().fsub(a, b),
            Instruction::Multiply(..) => code.ins().fmul(a, b),
            Instruction::Divide(..) => code.ins().fdiv(a, b),
            _ => self.modulo(
                [a, b],
                self.values
                    .environment
                    .program
                    .constant(operands[1])
                    .map(Value::to_number),
            ),
        };
        self.values.computed(number)
    }

    /// A fused multiply gives `a - q * b` exactly. If that lies from 0 up to `b`, then `q` was the
    /// right quotient.
    fn modulo(&mut self, [a, b]: [Ssa; 2], constant: Option<f64>) -> Ssa {
        let code = &mut self.values.code;
        let ratio = match constant {
            Some(divisor) => {
                // A hair more than the inverse, so that a multiple of the divisor is not taken for
                // a little less.
                let inverse = code.ins().f64const((1.0 / divisor).next_up());
                code.ins().fmul(a, inverse)
            }
            None => code.ins().fdiv(a, b),
        };
        let (quotient, negated, zero) = (
            code.ins().floor(ratio),
            code.ins().fneg(b),
            code.ins().f64const(0.0),
        );
        let rest = code.ins().fma(quotient, negated, a);
        // No remainder of a number below zero is -0.
        let tests = [
            (FloatCC::LessThan, rest, b),
            (FloatCC::GreaterThanOrEqual, rest, zero),
            (FloatCC::GreaterThan, a, zero),
            (FloatCC::GreaterThan, rest, zero),
        ];
        let [is_below, is_above, is_positive, is_some] =
            tests.map(|(test, left, right)| code.ins().fcmp(test, left, right));
        let (is_within, has_sign) = (
            code.ins().band(is_below, is_above),
            code.ins().bor(is_positive, is_some),
        );
        let is_right = code.ins().band(is_within, has_sign);
        self.values.unless(is_right, rest, |values| {
            values.call(helpers::modulo as _, &[a, b], Some(F64))
        })
    }

    fn math(&mut self, function: Function, number: Ssa) -> Ssa {
        let code = &mut self.values.code;
        match function {
            Function::Abs => code.ins().fabs(number),
            Function::Floor => code.ins().floor(number),
            Function::Ceiling => code.ins().ceil(number),
            Function::Sqrt => code.ins().sqrt(number),
            _ => {
                let function = self.values.integer(function as i64);
                self.values
                    .call(helpers::math as _, &[function, number], Some(F64))
            }
        }
    }
}

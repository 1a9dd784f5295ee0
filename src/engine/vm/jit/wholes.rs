//! Whole numbers in machine code. A variable that says where to look in a list or a text is also
//! kept as an integer.
//!
//! That spares each access a conversion from a float, which is most of the delay after a branch
//! that the processor has mispredicted.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value as Ssa};

use super::guards::Assumption;
use super::operands::{Known, Operands, TagOf};
use crate::engine::compile::Reg;
use crate::model::value::number::SHIFT;
use crate::model::value::{Tag, Value};

/// An integer that is exactly a number, which is not -0.
#[derive(Clone, Copy, PartialEq)]
pub struct Whole {
    pub integer: Ssa,
    /// The integer fits in this many bits.
    bits: u32,
}

impl Whole {
    pub fn small(integer: Ssa) -> Whole {
        Whole {
            integer,
            bits: i32::BITS,
        }
    }

    /// The integer of a value, if it is a small whole number.
    pub fn of_value(value: &Value) -> Option<i32> {
        let (Value::Number(number) | Value::Numeral(number)) = *value else {
            return None;
        };
        Some(number as i32).filter(|whole| f64::from(*whole).to_bits() == number.to_bits())
    }

    /// None where a float might round the sum or the difference.
    pub fn combine([a, b]: [Whole; 2], operation: impl FnOnce(Ssa, Ssa) -> Ssa) -> Option<Whole> {
        let bits = a.bits.max(b.bits) + 1;
        (bits < f64::MANTISSA_DIGITS).then(|| Whole {
            integer: operation(a.integer, b.integer),
            bits,
        })
    }
}

impl Operands<'_> {
    /// The nearest integer to a number below 2^51. A larger one, or a NaN, lands far from 0.
    fn integer_of(&mut self, number: Ssa) -> Ssa {
        let shift = self.code.ins().f64const(SHIFT);
        let sum = self.code.ins().fadd(number, shift);
        let bits = self.code.ins().bitcast(I64, MemFlagsData::new(), sum);
        self.code.ins().iadd_imm_s(bits, -(SHIFT.to_bits() as i64))
    }

    /// A tag and a payload as an integer, which is a small one only if the value is that whole
    /// number.
    pub fn integer_if_whole(&mut self, [tag, payload]: [Ssa; 2]) -> Ssa {
        let integer = self.integer_of(payload);
        let far = self.integer(i64::MAX);
        let back = self.code.ins().fcvt_from_sint(F64, integer);
        let [back, payload] =
            [back, payload].map(|number| self.code.ins().bitcast(I64, MemFlagsData::new(), number));
        let is_same = self.code.ins().icmp(IntCC::Equal, back, payload);
        let is_number = self.is_number(tag);
        let is_whole = self.code.ins().band(is_same, is_number);
        self.code.ins().select(is_whole, integer, far)
    }

    /// Guards that the integer which is kept for a variable is a small one.
    pub fn guard_whole(&mut self, variable: Reg, tag: TagOf, integer: Ssa) -> Known {
        let low = self.code.ins().ireduce(I32, integer);
        let extended = self.code.ins().sextend(I64, low);
        let is_small = self.code.ins().icmp(IntCC::Equal, extended, integer);
        self.guard_assumption(is_small, Assumption::Whole(variable));
        self.whole(tag, Whole::small(integer))
    }

    /// Cranelift drops the float where nothing needs it.
    pub fn whole(&mut self, tag: TagOf, whole: Whole) -> Known {
        let number = self.code.ins().fcvt_from_sint(F64, whole.integer);
        self.no_nans.insert(number);
        Known::Number {
            tag,
            number,
            computed: false,
            whole: Some(whole),
        }
    }

    pub fn computed_whole(&mut self, whole: Whole) -> Known {
        let tag = self.integer(Tag::Number as i64);
        self.whole(TagOf::Read(tag), whole)
    }

    /// Two registers for arithmetic, and their integers if both have them.
    pub fn numbers(&mut self, registers: [Reg; 2]) -> ([Ssa; 2], Option<[Whole; 2]>) {
        let known = registers.map(|register| self.read(register));
        (
            known.map(|known| self.as_number(known)),
            known[0].whole().zip(known[1].whole()).map(Into::into),
        )
    }

    /// A value as a position in a list or a text, from 1. A NaN gives one outside all of them.
    pub fn position(&mut self, known: Known) -> Ssa {
        if let Some(whole) = known.whole() {
            return whole.integer;
        }
        let number = self.as_number(known);
        self.floor_as_integer(number)
    }

    pub fn floor_as_integer(&mut self, number: Ssa) -> Ssa {
        let whole = self.code.ins().floor(number);
        self.integer_of(whole)
    }
}

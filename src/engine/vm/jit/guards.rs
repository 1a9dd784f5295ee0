//! Guards, and how machine code deoptimises when one fails.
//!
//! Any Scratch variable can hold any value, so `(x) + (y)` has to be ready for text, and for a NaN
//! that counts as 0. Code that is ready for everything is little faster than the interpreter. But a
//! variable that holds a number in a hot loop nearly always holds one in the next round too. So we
//! *speculate*: we compile for what the variables hold at the moment, and put a cheap test, a
//! *guard*, before whatever relies on that.
//!
//! This is `set [z v] to ((x) + (y))`:
//!
//! ```text
//! resume point: the start of the block
//!     |
//! guard: x is a number? ---- no ---+
//! guard: y is a number? ---- no ---+
//! sum = x + y                      |
//! guard: sum is not NaN? --- no ---+
//! guard: z owns no text? --- no ---+
//! store sum in z                   v
//!     |                        the exit: saves the resume point, the failed
//!     v                        assumption, the arguments and the loops' counts
//! the next block                   |
//!                                  v
//!                              the interpreter does the whole block
//! ```
//!
//! Leaving by the exit is *deoptimising*. Each function that is running saves a frame and returns,
//! and [`super::context`] turns the frames into calls on the script's own stack.
//!
//! The *resume point* is the last instruction at which memory was complete, with no temporary held
//! only in the processor. The interpreter does again whatever lies between it and the guard.
//!
//! Invariant: nothing between a resume point and a guard has an effect. All of a block's guards
//! come before its store, and a helper that counts work moves the resume point past itself.
//!
//! A guard names the [`Assumption`] that it tests. When guards have failed often enough, the code
//! is compiled again without the assumptions that failed. Such an instruction is *generic*: it
//! calls a helper that takes any value.
//!
//! The same exit serves where nothing was assumed, as when the script has to give way or a list has
//! to grow. That is [`Operands::exit_unless`], and it never leads to compiling again.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{InstBuilder, Value as Ssa};

use super::operands::{Known, Operands, TagOf};
use crate::engine::compile::{Pc, Reg};
use crate::model::value::Tag;

/// What machine code takes for granted, and a guard tests.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Assumption {
    /// This instruction meets only plain values: numbers that are not NaN, conditions, and
    /// positions that lie within their list.
    Plain(Pc),
    /// This variable holds only whole numbers that fit in 32 bits.
    Whole(Reg),
    /// The parameter that this instruction reads is a number. That is tested once, at the start of
    /// the custom block, whether or not the instruction is reached.
    Argument(Pc),
}

impl Assumption {
    /// As one word for the exit to hand back: the kind in the upper half, and its subject below.
    fn encode(assumption: Option<Assumption>) -> i64 {
        match assumption {
            None => 0,
            Some(Assumption::Plain(pc)) => 1 << 32 | i64::from(pc.0),
            Some(Assumption::Whole(variable)) => 2 << 32 | i64::from(variable.0),
            Some(Assumption::Argument(pc)) => 3 << 32 | i64::from(pc.0),
        }
    }

    pub fn decode(word: i64) -> Option<Assumption> {
        match word >> 32 {
            0 => None,
            1 => Some(Assumption::Plain(Pc(word as u32))),
            2 => Some(Assumption::Whole(Reg(word as u32))),
            _ => Some(Assumption::Argument(Pc(word as u32))),
        }
    }
}

impl Operands<'_> {
    /// Guards the assumption that the instruction being translated meets plain values.
    pub fn guard(&mut self, condition: Ssa) {
        self.guard_assumption(condition, Assumption::Plain(self.pc));
    }

    pub fn guard_assumption(&mut self, condition: Ssa, assumption: Assumption) {
        self.deoptimise_unless(condition, Some(assumption));
    }

    /// Leaves the rest to the interpreter unless the condition holds, and blames no assumption.
    pub fn exit_unless(&mut self, condition: Ssa) {
        self.deoptimise_unless(condition, None);
    }

    fn deoptimise_unless(&mut self, condition: Ssa, failed: Option<Assumption>) {
        let next = self.code.create_block();
        let side_exit = self.code.create_block();
        self.code.ins().brif(condition, next, &[], side_exit, &[]);
        // The exit's arguments are loaded in a cold block, so that a guard which passes costs only
        // its test.
        self.code.set_cold_block(side_exit);
        self.code.switch_to_block(side_exit);
        self.deoptimise(failed);
        self.code.switch_to_block(next);
    }

    /// Jumps to the function's exit.
    pub fn deoptimise(&mut self, failed: Option<Assumption>) {
        let resume_point = self.integer(self.resume_point);
        let failed = self.integer(Assumption::encode(failed));
        self.code
            .ins()
            .jump(self.exit, &[resume_point.into(), failed.into()]);
    }

    pub fn is_number(&mut self, tag: Ssa) -> Ssa {
        self.code
            .ins()
            .icmp_imm_u(IntCC::UnsignedLessThanOrEqual, tag, Tag::Numeral as i64)
    }

    /// Guards that a tag is a number's or a numeral's.
    pub fn guard_number(&mut self, tag: Ssa, number: Ssa) -> Known {
        let is_number = self.is_number(tag);
        self.guard(is_number);
        Known::plain(TagOf::Read(tag), number)
    }

    /// Guards that neither number is NaN. One comparison tests both.
    pub fn guard_no_nan(&mut self, first: Ssa, second: Ssa) {
        if !(self.no_nans.contains(&first) && self.no_nans.contains(&second)) {
            let are_numbers = self.code.ins().fcmp(FloatCC::Ordered, first, second);
            self.guard(are_numbers);
        }
    }
}

//! Loads, stores and copies whole values, as [`crate::model::value`] lays them out: a word for the
//! tag and a word for the payload.
//!
//! A place is a base address and an offset. Only a long text owns memory, so any other value can be
//! copied, or written over, as two plain words.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, InstructionData, Value as Ssa};

use super::helpers;
use super::operands::Operands;
use crate::model::value::{Tag, Value};

pub const VALUE_BYTES: i64 = size_of::<Value>() as i64;
/// Where a value's payload lies, after its tag.
pub const PAYLOAD: i32 = 8;

impl Operands<'_> {
    /// The tag and the payload of the value at a place.
    pub fn get(&mut self, (base, offset): (Ssa, i32)) -> [Ssa; 2] {
        [
            self.load(I64, (base, offset)),
            self.load(F64, (base, offset + PAYLOAD)),
        ]
    }

    /// Stores a tag and a payload, without freeing what the place held.
    pub fn put(&mut self, [tag, mut payload]: [Ssa; 2], (base, offset): (Ssa, i32)) {
        // A constant float is stored as its bits, which needs no floating-point register.
        let graph = &self.code.func.dfg;
        if let Some(source) = graph.value_def(payload).inst()
            && let InstructionData::UnaryIeee64 { imm, .. } = graph.insts[source]
        {
            payload = self.integer(imm.bits() as i64);
        }
        self.store(tag, (base, offset));
        self.store(payload, (base, offset + PAYLOAD));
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
        self.with_slow_path(is_free, self.context, |this| {
            let address = this.code.ins().iadd_imm_s(base, i64::from(offset));
            this.call(helpers::clear as _, &[address], None)
        });
    }

    /// Makes the value at `to` a copy of that at `from`.
    pub fn copy(&mut self, to: (Ssa, i32), from: (Ssa, i32)) {
        let [a, b] = [to, from].map(|place| self.owns_nothing(place));
        let is_plain = self.code.ins().band(a, b);
        let words = [0, PAYLOAD].map(|word| self.load(I64, (from.0, from.1 + word)));
        self.with_slow_path(is_plain, self.context, |this| {
            let addresses = [to, from]
                .map(|(base, offset)| this.code.ins().iadd_imm_s(base, i64::from(offset)));
            this.call(helpers::assign as _, &addresses, None)
        });
        self.put(words, to);
    }
}

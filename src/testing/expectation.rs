//! `expect`, and what the parts of its condition gave when it failed.

use super::PartValue;
use super::runner::{Halt, Runner, frames};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::counted;
use crate::model::project::{Block, Input};
use crate::model::value::Value;

/// A test's own variables.
type Locals<'a> = &'a [(String, Value)];

impl Runner<'_> {
    pub fn expect(&mut self, block: &Block, locals: Locals<'_>) -> Result<(), Halt> {
        let condition = &block.inputs[0];
        if condition.block().is_none() {
            return Err(Halt::Broken("this expects an empty condition".to_owned()));
        }
        if self.machine.frame() == 0 {
            self.wait(1)?;
        }
        let start = self.machine.frame();
        let frames = match block.inputs.get(1) {
            Some(count) => frames(&self.value(count, locals)?),
            None => 0,
        };
        // `within` is settled by the first frame in which the condition holds, and `for` by the
        // first in which it fails.
        let settled_by = block.opcode == Opcode::ExpectWithin;
        let mut prepared = self.machine.prepare(condition, self.me(), locals)?;
        let (holds, chance) = loop {
            let chance = self.chance;
            let holds = self
                .machine
                .work_out(&mut prepared, &mut self.chance)?
                .to_bool();
            if holds == settled_by || self.machine.frame() - start >= frames {
                break (holds, chance);
            }
            self.wait(1)?;
        };
        if holds {
            return Ok(());
        }

        let now = self.machine.frame();
        let message = if block.opcode == Opcode::ExpectWithin {
            format!(
                "it did not come true in {}, up to frame {now}",
                counted(frames as usize, "frame")
            )
        } else if now > start {
            format!("it held from frame {start}, but not after frame {now}")
        } else {
            format!("it does not hold after frame {now}")
        };
        self.chance = chance;
        Err(Halt::Unmet(message, self.parts(condition, 0, locals)?))
    }

    fn value(&mut self, input: &Input, locals: Locals<'_>) -> Result<Value, Halt> {
        let mut prepared = self.machine.prepare(input, self.me(), locals)?;
        Ok(self.machine.work_out(&mut prepared, &mut self.chance)?)
    }

    /// Each reporter in an input, outermost first, with how many it is in and its value.
    fn parts(
        &mut self,
        input: &Input,
        depth: usize,
        locals: Locals<'_>,
    ) -> Result<Vec<PartValue>, Halt> {
        const DEEPEST_SHOWN: usize = 8;
        let Some(block) = input.block() else {
            return Ok(Vec::new());
        };
        let chance_before = self.chance;
        let mut parts = vec![PartValue {
            depth,
            span: block.span,
            value: self.value(input, locals)?.brief(),
        }];
        // The parts draw the numbers that the whole did.
        let chance_after = std::mem::replace(&mut self.chance, chance_before);
        if block.opcode != Opcode::ClonesWhere && depth < DEEPEST_SHOWN {
            for inner in &block.inputs {
                parts.extend(self.parts(inner, depth + 1, locals)?);
            }
        }
        self.chance = chance_after;
        Ok(parts)
    }
}

//! Looks for a pattern's blocks in the scripts of one sprite.
//!
//! The blocks must come in the pattern's order, with anything between them, and each may lie at any
//! depth within what wraps it in the pattern. A call counts as wrapping its definition's blocks.

use rustc_hash::FxHashMap;

use crate::model::blocks::{Opcode, SlotKind};
use crate::model::project::{Block, Input, Part, Target};
use crate::model::stack;
use crate::testing::names::plain;

/// The search has compared as many blocks as it may.
#[derive(Debug)]
pub struct TooMuchWork;

pub struct Search<'a> {
    definitions: FxHashMap<&'a [Part], &'a [Block]>,
    /// What [`Search::progress`] gave, by where the rest of the pattern and the stack start. So a
    /// definition is not gone through again for each call.
    known: FxHashMap<(*const Block, *const Block), usize>,
    steps_left: &'a mut u64,
}

impl<'a> Search<'a> {
    pub fn new(target: &'a Target, steps_left: &'a mut u64) -> Search<'a> {
        let mut definitions = FxHashMap::default();
        for script in &target.scripts {
            if let Some(custom) = script.hat().and_then(|hat| hat.custom.as_deref()) {
                definitions
                    .entry(&custom.parts[..])
                    .or_insert(&script.blocks[1..]);
            }
        }
        Search {
            definitions,
            known: FxHashMap::default(),
            steps_left,
        }
    }

    pub fn finds(&mut self, pattern: &'a [Block], stack: &'a [Block]) -> Result<bool, TooMuchWork> {
        Ok(self.progress(pattern, stack)? == pattern.len())
    }

    /// How many of the pattern's blocks, from its first on, are in the stack. Each is taken as early
    /// as it can be, which leaves the most for those after it.
    fn progress(&mut self, pattern: &'a [Block], stack: &'a [Block]) -> Result<usize, TooMuchWork> {
        if pattern.is_empty() || stack.is_empty() {
            return Ok(0);
        }
        let key = (pattern.as_ptr(), stack.as_ptr());
        if let Some(found) = self.known.get(&key) {
            return Ok(*found);
        }
        // A definition that calls itself finds this, and ends there.
        self.known.insert(key, 0);
        let mut found = 0;
        for block in stack {
            if found < pattern.len() {
                found += stack::deeper(|| self.progress_in(&pattern[found..], block))?;
            }
        }
        self.known.insert(key, found);
        Ok(found)
    }

    /// The same for one block: its slots, then what it wraps, or else the block itself.
    fn progress_in(
        &mut self,
        pattern: &'a [Block],
        block: &'a Block,
    ) -> Result<usize, TooMuchWork> {
        self.spend_step()?;
        let mut found = 0;
        if pattern[0].opcode.shape().reports() && self.is_in_any(&pattern[0], &block.inputs)? {
            found += 1;
        }
        let called = (block.custom.as_deref())
            .filter(|_| block.opcode == Opcode::Call)
            .and_then(|custom| self.definitions.get(&custom.parts[..]).copied());
        for body in block.bodies.iter().map(Vec::as_slice).chain(called) {
            found += self.progress(&pattern[found..], body)?;
        }
        if found == 0 && self.is_like(&pattern[0], block)? {
            found = 1;
        }
        Ok(found)
    }

    fn is_like(&mut self, wanted: &'a Block, block: &'a Block) -> Result<bool, TooMuchWork> {
        use Opcode::*;
        self.spend_step()?;
        let is_same_kind =
            wanted.opcode == block.opcode || (wanted.opcode, block.opcode) == (If, IfElse);
        let may_be_mirrored = match (wanted.opcode, block.opcode) {
            (Less, Greater) | (Greater, Less) => true,
            (Equals | And | Or | Add | Multiply, _) => is_same_kind,
            _ => false,
        };
        if may_be_mirrored && self.fill(wanted, block.inputs.iter().rev())? {
            return Ok(true);
        }
        if !is_same_kind || !self.fill(wanted, block.inputs.iter())? {
            return Ok(false);
        }
        for (pattern, body) in wanted.bodies.iter().zip(&block.bodies) {
            if !self.finds(pattern, body)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the inputs fit the slots of a pattern's block.
    fn fill(
        &mut self,
        wanted: &'a Block,
        inputs: impl Iterator<Item = &'a Input>,
    ) -> Result<bool, TooMuchWork> {
        let slots = wanted.opcode.spec().slots.iter().zip(&wanted.inputs);
        for ((slot, wanted), input) in slots.zip(inputs) {
            let fits = match wanted {
                Input::Block(reporter) => self.is_in_any(reporter, std::slice::from_ref(input))?,
                _ => wanted.name().is_empty() || is_same_literal(slot.kind, wanted, input),
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether one of the inputs is like the reporter, or holds one that is.
    fn is_in_any(&mut self, wanted: &'a Block, inputs: &'a [Input]) -> Result<bool, TooMuchWork> {
        for reporter in inputs.iter().filter_map(Input::block) {
            if stack::deeper(|| self.is_like(wanted, reporter))?
                || stack::deeper(|| self.is_in_any(wanted, &reporter.inputs))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn spend_step(&mut self) -> Result<(), TooMuchWork> {
        *self.steps_left = self.steps_left.checked_sub(1).ok_or(TooMuchWork)?;
        Ok(())
    }
}

fn is_same_literal(kind: SlotKind, wanted: &Input, input: &Input) -> bool {
    match (kind, wanted, input) {
        (SlotKind::Field(_) | SlotKind::Choice(..), ..) => {
            plain(&wanted.name()) == plain(&input.name())
        }
        (SlotKind::Color, Input::Literal(wanted), Input::Literal(value)) => {
            wanted.to_color() == value.to_color()
        }
        (_, Input::Literal(wanted), Input::Literal(value)) => wanted.compare(value).is_eq(),
        _ => false,
    }
}

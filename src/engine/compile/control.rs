//! Compiles stacks, the blocks that wrap them, conditions and calls.

use super::Purpose;
use super::emitter::{Emitter, Label, Unit};
use super::instruction::{BlockId, CallId, Instruction, Pc};
use super::program::{CallSite, Resume, Stop};
use super::reporters::{has_effects, order};
use crate::model::blocks::{Category, Opcode};
use crate::model::project::{Block, Input};

impl<'a> Emitter<'a> {
    /// Compiles blocks that `nesting` others wrap.
    pub fn stack(&mut self, blocks: &'a [Block], nesting: u32, tail: Resume) {
        let next = if nesting == 0 {
            Resume::Outermost
        } else {
            Resume::Nested
        };
        let mut last_work = None;
        for (at, block) in blocks.iter().enumerate() {
            let outer = std::mem::replace(&mut self.span, block.span);
            self.count_as_work(block, &mut last_work);
            self.statement(
                block,
                nesting,
                if at + 1 < blocks.len() { next } else { tail },
            );
            self.span = outer;
        }
    }

    fn enter_last_stop(&mut self) {
        self.emit(Instruction::Enter(BlockId(
            self.program.stops.len() as u32 - 1,
        )));
    }

    /// Starts a block, or another round of one that loops.
    fn begin(&mut self, block: &'a Block) -> Pc {
        let start = self.here();
        self.temporaries_in_use = 0;
        if self.purpose == Purpose::Stepping {
            self.program.stops.push(Stop {
                sprite: self.sprite,
                script: self.script,
                block: block.first_line(),
            });
            self.enter_last_stop();
        }
        let translates = block
            .inputs
            .iter()
            .any(|input| input.holds(|inner| inner.opcode == Opcode::Translate));
        self.may_park = translates && self.unit == Unit::Project;
        start
    }

    /// Counting each block as it runs would slow the tightest loops, so they are counted here, a
    /// stretch at a time. `last_work` is an instruction that counts work and is sure to be followed
    /// by this block, so that a long calculation is counted in one step.
    fn count_as_work(&mut self, block: &Block, last_work: &mut Option<Pc>) {
        const LONG_STRETCH: usize = 48;
        const BLOCKS_IN_A_UNIT: usize = 4;
        self.uncounted_blocks += 1;
        for input in block.inputs.iter().filter_map(Input::block) {
            input.visit(&mut |_| self.uncounted_blocks += 1);
        }
        if self.uncounted_blocks >= LONG_STRETCH {
            let units = std::mem::take(&mut self.uncounted_blocks) / BLOCKS_IN_A_UNIT;
            if let Some(last) = *last_work
                && let Instruction::Work(counted) = &mut self.program.code[last.0 as usize]
            {
                *counted += units as u32;
            } else {
                *last_work = Some(self.here());
                self.emit(Instruction::Work(units as u32));
            }
        }
        let category = block.opcode.spec().category;
        if !matches!(category, Category::Variables | Category::Lists) {
            *last_work = None;
        }
    }

    fn statement(&mut self, block: &'a Block, nesting: u32, tail: Resume) {
        let mut exit = Label::default();
        let inputs = &block.inputs;
        let inner = nesting + 1;
        if block.opcode == Opcode::ForEach {
            let zero = self.constant(0.0);
            self.emit(Instruction::Count(zero));
        }
        let start = self.begin(block);
        match block.opcode {
            Opcode::If | Opcode::IfElse => {
                let mut otherwise = Label::default();
                self.jump_if(&inputs[0], false, &mut otherwise);
                let before = self.uncounted_blocks;
                self.stack(&block.bodies[0], inner, tail);
                let after_first = std::mem::replace(&mut self.uncounted_blocks, before);
                if block.opcode == Opcode::IfElse {
                    self.emit_jump(&mut exit, Instruction::Jump);
                }
                self.bind(otherwise);
                self.stack(block.bodies.get(1).map_or(&[], Vec::as_slice), inner, tail);
                self.uncounted_blocks = self.uncounted_blocks.max(after_first);
            }
            Opcode::AllAtOnce => self.stack(&block.bodies[0], inner, tail),
            Opcode::Forever => self.loop_body(block, inner, start),
            Opcode::RepeatUntil | Opcode::While => {
                self.jump_if(&inputs[0], block.opcode == Opcode::RepeatUntil, &mut exit);
                self.loop_body(block, inner, start);
            }
            Opcode::Repeat => {
                let times = self.number(&inputs[0]);
                self.emit(Instruction::Count(times));
                let again = self.on_coming_back(block);
                self.emit_jump(&mut exit, Instruction::CountDown);
                self.loop_body(block, inner, again);
            }
            Opcode::ForEach => {
                let variable = self.variable(&inputs[0]);
                let limit = self.value(&inputs[1]);
                self.emit_jump(&mut exit, |to| Instruction::CountUp(variable, limit, to));
                self.loop_body(block, inner, start);
            }
            Opcode::WaitUntil => {
                self.jump_if(&inputs[0], true, &mut exit);
                self.emit(if inputs[0].may_draw() {
                    Instruction::Loop(start)
                } else {
                    Instruction::Poll(start)
                });
            }
            _ if self.unit == Unit::Test => self.test_statement(block, inner, tail),
            Opcode::Call => self.call(block, nesting, tail),
            _ => self.command(block, tail),
        }
        self.bind(exit);
    }

    fn loop_body(&mut self, block: &'a Block, nesting: u32, again: Pc) {
        let before = std::mem::take(&mut self.uncounted_blocks);
        if self.unit == Unit::Test {
            self.test_loop_body(block, nesting, again);
        } else {
            self.stack(&block.bodies[0], nesting, Resume::Loop(again));
            self.emit(Instruction::Loop(again));
        }
        self.uncounted_blocks = before;
    }

    /// The place for a block to go on at after it has given way.
    ///
    /// Scratch quirk: it works a block's inputs out anew each time and ignores
    /// them, so `wait (pick random (1) to (3)) seconds` draws on every turn.
    pub fn on_coming_back(&mut self, block: &'a Block) -> Pc {
        // A debugger stops at each round of a loop, and at each move of a glide.
        let stepping = self.purpose == Purpose::Stepping
            && matches!(
                block.opcode,
                Opcode::Repeat | Opcode::GlideTo | Opcode::GlideToXy
            );
        if !stepping && !block.inputs.iter().any(has_effects) {
            return self.here();
        }
        let mut first_time = Label::default();
        self.emit_jump(&mut first_time, Instruction::Jump);
        let again = self.here();
        if stepping {
            self.enter_last_stop();
        }
        self.discard_inputs(block);
        self.bind(first_time);
        again
    }

    /// Does only what working the inputs out would do besides giving their values.
    fn discard_inputs(&mut self, block: &'a Block) {
        for input in block.inputs.iter().filter(|input| has_effects(input)) {
            self.temporaries_in_use = 0;
            match input.block() {
                Some(Block {
                    opcode: Opcode::Random,
                    inputs,
                    ..
                }) if !inputs.iter().any(Input::may_draw) => {
                    let from = self.number(&inputs[0]);
                    let to = self.number(&inputs[1]);
                    self.emit(Instruction::WasteDraw(from, to));
                }
                Some(inner)
                    if matches!(
                        inner.opcode,
                        Opcode::Add | Opcode::Subtract | Opcode::Multiply | Opcode::Divide
                    ) =>
                {
                    self.discard_inputs(inner)
                }
                _ => _ = self.value(input),
            }
        }
    }

    pub fn call(&mut self, block: &'a Block, nesting: u32, tail: Resume) {
        let Some(&procedure) = block
            .custom
            .as_ref()
            .and_then(|custom| self.procedures.get(&custom.parts[..]))
        else {
            return self.discard_inputs(block);
        };
        let mut argument = |input: &'a Input| match input {
            // The editor's default for an empty condition is the text, which does not equal 0 as
            // the boolean does.
            Input::Empty => self.constant("false"),
            _ => self.value(input),
        };
        let arguments = block.inputs.iter().map(&mut argument).collect();
        self.emit(Instruction::Call(CallId(self.program.calls.len() as u32)));
        let after_leave = self.here();
        self.discard_inputs(block);
        let after_return = self.here();
        self.program.calls.push(CallSite {
            procedure,
            arguments,
            nesting,
            after_return,
            after_leave,
        });
        self.note_resume(tail);
    }

    /// Notes what follows the code so far, for a script that is parked here.
    pub fn note_resume(&mut self, tail: Resume) {
        self.program.resumes.insert(self.here(), tail);
    }

    /// Jumps to `label` if the condition comes out as `wanted`.
    fn jump_if(&mut self, condition: &'a Input, wanted: bool, label: &mut Label) {
        let in_use = self.temporaries_in_use;
        match condition
            .block()
            .map(|block| (block.opcode, &block.inputs[..]))
        {
            Some((Opcode::Not, [inner])) => self.jump_if(inner, !wanted, label),
            // Scratch works out both sides, so the second may be skipped only where nothing could
            // tell.
            Some((opcode @ (Opcode::And | Opcode::Or), [first, second]))
                if !has_effects(second) =>
            {
                let decisive = opcode == Opcode::Or;
                let mut decided = Label::default();
                self.jump_if(
                    first,
                    decisive,
                    if decisive == wanted {
                        label
                    } else {
                        &mut decided
                    },
                );
                self.jump_if(second, wanted, label);
                self.bind(decided);
            }
            Some((opcode, [left, right])) if let Some(order) = order(opcode) => {
                let left = self.value(left);
                let right = self.value(right);
                self.emit_jump(label, |to| {
                    Instruction::Branch(wanted, order, left, right, to)
                });
            }
            _ => {
                let value = self.condition(condition);
                self.emit_jump(label, |to| Instruction::JumpIf(wanted, value, to));
            }
        }
        self.temporaries_in_use = in_use;
    }
}

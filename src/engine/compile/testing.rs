//! Compiles what only a test's script has: its own reporters, and its requests to whoever runs it.

use super::choices::{Arg, SpriteId, Who};
use super::emitter::{Emitter, Label, Place};
use super::instruction::{Instruction, Pc, RequestId};
use super::program::{Request, Resume};
use super::register::Reg;
use crate::model::blocks::Opcode;
use crate::model::project::Block;

impl<'a> Emitter<'a> {
    /// A command that concerns only the test is compiled as in any script. Any other is handed over
    /// with its inputs worked out, so that it can be noted for the debugger to replay.
    pub fn test_command(&mut self, block: &'a Block, tail: Resume) {
        let concerns_only_the_test = match block.opcode {
            Opcode::Wait => true,
            Opcode::Stop => block.inputs[0].name() == "this script",
            Opcode::SetVariable | Opcode::ChangeVariable => {
                self.local(&block.inputs[0].name()).is_some()
            }
            _ => false,
        };
        if concerns_only_the_test {
            return self.command(block, tail);
        }
        if block.opcode.wraps_pattern() {
            return self.request(Request::Command {
                block: block.clone(),
                computed: Vec::new(),
            });
        }
        // An expectation's condition is worked out again after each frame, and part by part if it
        // fails.
        let is_expectation = matches!(
            block.opcode,
            Opcode::Expect | Opcode::ExpectWithin | Opcode::ExpectFor
        );
        let mut computed = Vec::new();
        for (slot, input) in block.inputs.iter().enumerate() {
            if input.block().is_some() && !is_expectation {
                computed.push((slot, self.value(input)));
            }
        }
        self.request(Request::Command {
            block: block.first_line(),
            computed,
        });
    }

    /// A test's loop does not give way by itself: whoever runs it decides whether a round takes a
    /// frame.
    pub fn test_loop_body(&mut self, block: &'a Block, nesting: u32, again: Pc) {
        let mut counters = Vec::new();
        for input in block.inputs.iter().filter_map(|input| input.block()) {
            input.visit(&mut |inner| {
                if inner.opcode == Opcode::Variable {
                    counters.extend(self.local(&inner.inputs[0].name()));
                }
            });
        }
        self.request(Request::RoundStarts {
            counters: counters.clone(),
        });
        self.stack(&block.bodies[0], nesting, Resume::Loop(again));
        let is_counted = matches!(block.opcode, Opcode::Repeat | Opcode::ForEach);
        self.request(Request::RoundEnds {
            counters,
            is_counted,
        });
        self.emit(Instruction::Jump(again));
    }

    fn request(&mut self, request: Request) {
        self.emit(Instruction::Request(RequestId(
            self.program.requests.len() as u32
        )));
        self.program.requests.push(request);
    }

    /// `clones of () where <>`. The condition is compiled as that sprite would see it, and is run
    /// for each clone.
    pub fn clones_where(&mut self, block: &'a Block, place: Place) -> Reg {
        let asker = self.sprite;
        let in_use = self.temporaries_in_use;
        let who = self.choice(&block.inputs[0]);
        let mut past_condition = Label::default();
        self.emit_jump(&mut past_condition, Instruction::Jump);

        // Where a reporter names the sprite, only the variables that all sprites share are known to
        // be there.
        self.enter(if let Arg::Fixed(Who::Sprite(sprite)) = who {
            sprite
        } else {
            SpriteId::STAGE
        });
        let condition = self.here();
        let holds = self.condition(&block.inputs[1]);
        self.emit(Instruction::Report(holds));
        self.enter(asker);

        self.bind(past_condition);
        self.temporaries_in_use = in_use;
        let result = self.destination(place);
        self.emit(Instruction::CountClones {
            result,
            who,
            condition,
        });
        result
    }
}

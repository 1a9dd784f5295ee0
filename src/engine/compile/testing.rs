//! Compiles what only a test's script has: its own reporters, and its requests to whoever runs it.

use std::sync::Arc;

use super::choices::{Arg, SpriteId, Who};
use super::emitter::{Emitter, Label, Place};
use super::instruction::{ControlOp, Instruction, Pc, Reading, RequestId, Sense, Viewpoint};
use super::program::{CallSite, Check, Procedure, Request, Resume};
use super::register::Reg;
use crate::model::blocks::Opcode;
use crate::model::project::Block;

impl<'a> Emitter<'a> {
    /// Any block of a test but Scratch's own loops and branches. `nesting` is that of what it wraps.
    pub fn test_statement(&mut self, block: &'a Block, nesting: u32, tail: Resume) {
        match block.opcode {
            Opcode::Call => self.helper_call(block, tail),
            Opcode::As => {
                let outer = self.sprite;
                let sprite = sprite_of(self.choice(&block.inputs[0]));
                self.act_as(sprite);
                self.stack(&block.bodies[0], nesting, tail);
                self.act_as(outer);
            }
            Opcode::Meanwhile => {
                let start = self.out_of_line(|emitter| {
                    emitter.stack(&block.bodies[0], nesting, Resume::End);
                    emitter.emit(Instruction::End);
                });
                self.request(Request::Meanwhile(start));
            }
            opcode if opcode.wraps_pattern() => self.request(Request::Command {
                block: block.clone(),
                computed: Vec::new(),
            }),
            Opcode::WaitAtMost => self.check(block),
            opcode if opcode.is_expectation() || opcode.is_assumption() => self.check(block),
            _ => self.test_command(block, tail),
        }
    }

    /// Code that the script jumps over. Gives its start.
    fn out_of_line(&mut self, code: impl FnOnce(&mut Self)) -> Pc {
        let in_use = self.temporaries_in_use;
        let mut past = Label::default();
        self.emit_jump(&mut past, Instruction::Jump);
        let start = self.here();
        code(self);
        self.bind(past);
        self.temporaries_in_use = in_use;
        start
    }

    fn reporter_out_of_line(&mut self, value: impl FnOnce(&mut Self) -> Reg) -> Pc {
        self.out_of_line(|emitter| {
            let result = value(emitter);
            emitter.emit(Instruction::Report(result));
        })
    }

    fn act_as(&mut self, sprite: SpriteId) {
        self.enter(sprite);
        self.emit(Instruction::Control(ControlOp::ActAs(sprite)));
    }

    /// A call wraps its own copy of the helper's blocks, unless it stands inside that helper.
    fn helper_call(&mut self, block: &'a Block, tail: Resume) {
        if let (Some(custom), [body]) = (block.custom.as_deref(), &block.bodies[..]) {
            let procedure = self.program.procedures.len();
            self.program.procedures.push(Procedure::default());
            self.procedures.insert(&custom.parts, procedure as u32);
            let caller = self.definition.replace(custom);
            self.program.procedures[procedure].start = self.out_of_line(|emitter| {
                emitter.stack(body, 0, Resume::End);
                emitter.emit(Instruction::Return);
            });
            self.definition = caller;
        }
        // A call that is seen to be recursive gives way, which in a test would take a frame.
        self.call(block, CallSite::RECURSION_SIGHT, tail);
        // `stop this script` may have left the helper from inside an `as`.
        self.emit(Instruction::Control(ControlOp::ActAs(self.sprite)));
    }

    fn check(&mut self, block: &'a Block) {
        let condition = self.reporter_out_of_line(|emitter| emitter.condition(&block.inputs[0]));
        let frames = block.inputs.get(1);
        let frames = frames.map(|count| self.reporter_out_of_line(|emitter| emitter.value(count)));
        let parameters = self.definition.map(|helper| helper.parameters.clone());
        self.request(Request::Check(Arc::new(Check {
            block: block.first_line(),
            condition,
            frames,
            parameters: parameters.unwrap_or_default(),
        })));
    }

    /// A command that concerns only the test is compiled as in any script. Any other is handed over
    /// with its inputs worked out, so that it can be noted for the debugger to replay.
    fn test_command(&mut self, block: &'a Block, tail: Resume) {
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
        let mut computed = Vec::new();
        for (slot, input) in block.inputs.iter().enumerate() {
            if input.block().is_some() {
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

    /// `clones of () where <>` and `() of the newest ()`. The reporter inside is compiled as that
    /// sprite would see it.
    pub fn as_clones_see_it(&mut self, block: &'a Block, place: Place) -> Reg {
        let asker = self.sprite;
        let in_use = self.temporaries_in_use;
        let who = self.choice(&block.inputs[0]);
        let inner = &block.inputs[1];
        self.enter(sprite_of(who));
        let (from, reporter) = if block.opcode == Opcode::ClonesWhere {
            let condition = self.reporter_out_of_line(|emitter| emitter.condition(inner));
            (Viewpoint::EachClone(who), condition)
        } else {
            let value = self.reporter_out_of_line(|emitter| emitter.value(inner));
            (Viewpoint::Newest(who), value)
        };
        self.enter(asker);
        self.temporaries_in_use = in_use;
        self.view(from, reporter, place)
    }

    pub fn previous(&mut self, block: &'a Block, place: Place) -> Reg {
        let inner = &block.inputs[0];
        self.program.past_frames = self.program.past_frames.max(self.frames_back + 1);
        if let Some(variable) = inner.block().filter(|it| it.opcode == Opcode::Variable)
            && let Some(local) = self.local(&variable.inputs[0].name())
        {
            return self.sense(Sense::Reading(Reading::PreviousLocal(local)), place);
        }
        self.frames_back += 1;
        let reporter = self.reporter_out_of_line(|emitter| emitter.value(inner));
        self.frames_back -= 1;
        self.view(Viewpoint::FrameBefore, reporter, place)
    }

    fn view(&mut self, from: Viewpoint, reporter: Pc, place: Place) -> Reg {
        let result = self.destination(place);
        self.emit(Instruction::View {
            result,
            from,
            reporter,
        });
        result
    }
}

/// Where a reporter names the sprite, only the variables that all sprites share are known to be
/// there.
fn sprite_of(who: Arg<Who>) -> SpriteId {
    match who {
        Arg::Fixed(Who::Sprite(sprite)) => sprite,
        _ => SpriteId::STAGE,
    }
}

//! Finds the loops whose rounds a machine can run apart from other scripts.

use rustc_hash::FxHashMap;

use super::instruction::{Instruction, Pc};
use super::program::Program;
use super::uses::Thing;
use crate::model::value::Value;

/// These bound the time of a frame's rounds, which take no breath, and the memory of an orbit.
const MOST_INSTRUCTIONS: u32 = 128;
const MOST_THINGS: usize = 16;

/// A loop of [plain](super::uses::Uses::is_plain) instructions that cannot end by its own doing. A turn
/// in it is one round.
#[derive(Debug)]
pub struct PlainLoop {
    pub start: Pc,
    /// The things that it uses, without constants and temporaries.
    pub written: Vec<Thing>,
    pub only_read: Vec<Thing>,
}

/// Each by the place of its [`Instruction::Loop`].
pub fn plain_loops(program: &Program) -> FxHashMap<Pc, PlainLoop> {
    let places = (0..).map(Pc).zip(&program.code);
    places
        .filter_map(|(end, instruction)| match *instruction {
            Instruction::Loop(start) => Some((end, PlainLoop::between(program, start, end)?)),
            _ => None,
        })
        .collect()
}

impl PlainLoop {
    fn between(program: &Program, start: Pc, end: Pc) -> Option<PlainLoop> {
        if end.0 - start.0 > MOST_INSTRUCTIONS {
            return None;
        }
        let mut things = Vec::new();
        let mut written = Vec::new();
        // The first so many things decide whether the loop ends.
        let mut deciding = 0;
        for instruction in &program.code[start.0 as usize..end.0 as usize] {
            let uses = instruction.uses(program).filter(|uses| uses.is_plain)?;
            for thing in uses.things {
                match thing {
                    Thing::Register(register) if !register.is_variable() => {
                        if matches!(program.memory[register.address(0)], Value::Long(_)) {
                            return None;
                        }
                    }
                    _ if things.contains(&thing) => {}
                    _ => things.push(thing),
                }
            }
            written.extend(uses.written);
            match *instruction {
                Instruction::Loop(_) => return None,
                Instruction::Jump(to)
                | Instruction::JumpIf(.., to)
                | Instruction::Branch(.., to)
                    if to > end =>
                {
                    deciding = things.len()
                }
                _ => {}
            }
        }
        let (written, only_read) = things.iter().partition(|thing| written.contains(thing));
        let found = PlainLoop {
            start,
            written,
            only_read,
        };
        let may_end = things[..deciding].iter().any(|it| found.may_change(*it));
        (!may_end && things.len() <= MOST_THINGS).then_some(found)
    }

    pub fn may_change(&self, thing: Thing) -> bool {
        self.written.contains(&match thing {
            // It may be the sprite that runs the loop.
            Thing::PostureOf(_) => Thing::OwnPosture,
            _ => thing,
        })
    }

    /// Those that it writes come first.
    pub fn things(&self) -> impl Iterator<Item = Thing> {
        self.written.iter().chain(&self.only_read).copied()
    }
}

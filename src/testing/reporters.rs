//! Works out a test's reporters. Its own are worked out here, and put as values into those that the project's machine knows.

use super::Reading;
use super::runner::{Halt, Runner};
use crate::blocks::Opcode;
use crate::project::{Block, Input};
use crate::value::Value;
use crate::vm::TargetId;

impl Runner<'_> {
    pub fn value(&mut self, input: &Input) -> Result<Value, Halt> {
        self.value_for(input, self.me())
    }

    fn value_for(&mut self, input: &Input, asker: TargetId) -> Result<Value, Halt> {
        let input = self.resolved(input, asker)?;
        Ok(self.machine.value_of(&input, asker)?)
    }

    /// The block with values in the place of all that only a test has.
    pub fn with_inputs_resolved(&mut self, block: &Block, asker: TargetId) -> Result<Block, Halt> {
        let inputs = block.inputs.iter().map(|input| self.resolved(input, asker)).collect::<Result<Vec<_>, _>>()?;
        Ok(Block::new(block.opcode, inputs))
    }

    fn resolved(&mut self, input: &Input, asker: TargetId) -> Result<Input, Halt> {
        let Some(block) = input.block() else { return Ok(input.clone()) };
        Ok(Input::Literal(match block.opcode {
            Opcode::Variable if let Some(value) = self.own_variable(&block.inputs[0]) => value.clone(),
            // The project's own draws are looked at and not used up, so a test's would always be the same.
            Opcode::Random => {
                let ends = [self.value_for(&block.inputs[0], asker)?, self.value_for(&block.inputs[1], asker)?];
                self.chance.between(&ends[0], &ends[1]).into()
            }
            Opcode::SpeechOf => {
                let sprite = self.target_named(&block.inputs[0])?;
                self.machine.target(sprite).speech().clone()
            }
            Opcode::TimesSent => {
                let message = self.value_for(&block.inputs[0], asker)?.to_string();
                (self.machine.times_sent(&message) as f64).into()
            }
            Opcode::ClonesOf | Opcode::ClonesWhere => {
                let (sprite, mut count) = (self.target_named(&block.inputs[0])?, 0.0);
                let clones =
                    self.machine.targets().filter(|view| view.is_clone() && view.sprite().index() == sprite.index());
                for clone in clones.map(|view| view.id).collect::<Vec<_>>() {
                    let holds = block.inputs.get(1).map(|condition| self.holds_for(condition, clone)).transpose()?;
                    count += f64::from(holds.unwrap_or(true));
                }
                count.into()
            }
            _ => return Ok(self.with_inputs_resolved(block, asker)?.into()),
        }))
    }

    pub fn holds(&mut self, condition: &Input) -> Result<bool, Halt> {
        self.holds_for(condition, self.me())
    }

    fn holds_for(&mut self, condition: &Input, asker: TargetId) -> Result<bool, Halt> {
        Ok(*condition != Input::Empty && self.value_for(condition, asker)?.to_bool())
    }

    pub fn target_named(&mut self, input: &Input) -> Result<TargetId, Halt> {
        let name = self.value(input)?.to_string();
        let index = self.machine.playable().project().owner_index(&name);
        index.map(TargetId::at).ok_or_else(|| Halt::Broken(format!("there is no sprite `{name}`")))
    }

    /// Each reporter in an input, outermost first, with how many it is in and its value.
    pub fn parts(&mut self, input: &Input, depth: usize) -> Vec<Reading> {
        let Some(block) = input.block() else { return Vec::new() };
        // The parts draw the numbers that the whole did.
        let (chance, value) = (self.chance, self.value(input).map(|value| value.brief()).unwrap_or_default());
        let (after, mut parts) =
            (std::mem::replace(&mut self.chance, chance), vec![Reading { depth, span: block.span, value }]);
        for inner in block.inputs.iter().filter(|_| block.opcode != Opcode::ClonesWhere && depth < 8) {
            parts.extend(self.parts(inner, depth + 1));
        }
        self.chance = after;
        parts
    }
}

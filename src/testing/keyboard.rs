//! The keys that a test presses and holds.

use super::runner::{Halt, Runner, frames, given};
use super::thread::Wait;
use crate::engine::compile::Key;
use crate::engine::vm::Event;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::excerpt;
use crate::model::project::Block;

impl Runner<'_> {
    /// `press`, `hold`, `hold for` and `release`.
    pub fn use_key(&mut self, block: &Block) -> Result<Wait, Halt> {
        let name = block.inputs[0].name();
        let Some(key) = Key::from_name(&name) else {
            return Err(Halt::Unmarked(format!(
                "there is no key `{}` to press; a key is like `a`, `space` or `left arrow`",
                excerpt(&name)
            )));
        };
        if block.opcode == Opcode::Release {
            self.send(Event::KeyUp(key), 0);
            return Ok(Wait::Nothing);
        }
        self.send(Event::KeyDown(key), 0);
        if block.opcode == Opcode::Press {
            self.send(Event::KeyUp(key), 1);
        } else if block.opcode == Opcode::HoldFor {
            let end = self.frame_after(frames(&given(&block.inputs[1])));
            return Ok(Wait::Holding(key, end));
        }
        Ok(Wait::Nothing)
    }
}

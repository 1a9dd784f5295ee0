//! Counts what a project takes as it is read.
//!
//! The size of the file does not bound that: a block that several others link to is copied for
//! each, and so is the name that an id stands for.

use super::Error;
use crate::model::limits;
use crate::model::project::{Block, Input, Part};
use crate::model::value::Value;

#[derive(Default)]
pub struct Budget {
    blocks: usize,
    bytes: usize,
}

impl Budget {
    pub fn add_value(&mut self, value: &Value) -> Result<(), Error> {
        // A long text is two allocations, each with its header.
        let overhead = if matches!(value, Value::Long(_)) {
            64
        } else {
            0
        };
        self.add_bytes(value.bytes() + overhead)
    }

    /// Counts a block without the blocks inside it.
    pub fn add_block(&mut self, block: &Block) -> Result<(), Error> {
        self.blocks += 1;
        if self.blocks > limits::ARCHIVE_BLOCKS {
            return Err(Error::TooManyBlocks);
        }
        for input in &block.inputs {
            match input {
                Input::Literal(value) => self.add_value(value)?,
                Input::StageName(name) => self.add_bytes(size_of::<Input>() + name.len())?,
                Input::Empty | Input::Block(_) => self.add_bytes(size_of::<Input>())?,
            }
        }
        if let Some(custom) = &block.custom {
            for part in &custom.parts {
                let letters = if let Part::Label(label) = part {
                    label.len()
                } else {
                    0
                };
                self.add_bytes(size_of::<Part>() + letters)?;
            }
            for parameter in &custom.parameters {
                self.add_bytes(size_of::<String>() + parameter.len())?;
            }
        }
        Ok(())
    }

    fn add_bytes(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes += bytes;
        if self.bytes > limits::ARCHIVE_DATA_BYTES {
            Err(Error::TooMuchData)
        } else {
            Ok(())
        }
    }
}

//! Scripts and their blocks.

use std::fmt;

use super::Store;
use crate::model::blocks::{Opcode, Shape};
use crate::model::diagnostic::Span;
use crate::model::stack;
use crate::model::value::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub blocks: Vec<Block>,
}

impl Script {
    /// Without a hat the blocks lie loose and never start.
    pub fn hat(&self) -> Option<&Block> {
        self.blocks
            .first()
            .filter(|block| block.opcode.shape() == Shape::Hat)
    }

    /// Its blocks without the green flag's hat, where their text only implies that.
    pub fn as_written(&self) -> &[Block] {
        match &self.blocks[..] {
            [hat, first, ..] if hat.span == first.span && hat.span != Span::default() => {
                &self.blocks[1..]
            }
            blocks => blocks,
        }
    }
}

/// Block by block, since dropping them inside one another would take stack for each level.
impl Drop for Script {
    fn drop(&mut self) {
        while let Some(block) = self.blocks.pop() {
            self.blocks.extend(block.bodies.into_iter().flatten());
            for input in block.inputs {
                if let Input::Block(inner) = input {
                    self.blocks.push(*inner);
                }
            }
        }
    }
}

pub struct Block {
    pub opcode: Opcode,
    /// One for each slot of the opcode's row, or of the custom block.
    pub inputs: Vec<Input>,
    /// The stacks that it wraps.
    pub bodies: Vec<Vec<Block>>,
    /// Which custom block it defines or calls.
    pub custom: Option<Box<Custom>>,
    pub comment: Option<String>,
    pub span: Span,
    /// Where each input is written, or nothing for a block that was not read from a text. See
    /// [`Block::input_span`].
    pub input_spans: Box<[Span]>,
}

impl Clone for Block {
    fn clone(&self) -> Block {
        stack::deeper(|| Block {
            opcode: self.opcode,
            inputs: self.inputs.clone(),
            bodies: self.bodies.clone(),
            custom: self.custom.clone(),
            comment: self.comment.clone(),
            span: self.span,
            input_spans: self.input_spans.clone(),
        })
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        stack::deeper(|| {
            formatter
                .debug_struct("Block")
                .field("opcode", &self.opcode)
                .field("inputs", &self.inputs)
                .field("bodies", &self.bodies)
                .field("custom", &self.custom)
                .field("comment", &self.comment)
                .field("span", &self.span)
                .finish()
        })
    }
}

/// Blocks are equal when they do the same, wherever they stand and whatever their comments say.
impl PartialEq for Block {
    fn eq(&self, other: &Block) -> bool {
        self.opcode == other.opcode
            && self.custom == other.custom
            && stack::deeper(|| self.inputs == other.inputs && self.bodies == other.bodies)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A condition's slot with nothing in it.
    Empty,
    /// What is typed in the slot, or a menu's item as an `.sb3` has it.
    Literal(Value),
    /// A variable or list of the stage that one of the sprite's own would hide.
    StageName(String),
    Block(Box<Block>),
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Input::Literal(Value::from_name(text))
    }
}

impl From<Block> for Input {
    fn from(block: Block) -> Self {
        Input::Block(Box::new(block))
    }
}

impl Input {
    /// The text of a menu.
    pub fn name(&self) -> String {
        match self {
            Input::Literal(value) => value.to_name(),
            Input::StageName(name) => name.clone(),
            Input::Empty | Input::Block(_) => String::new(),
        }
    }

    /// Whether it is, or has in it, a block that `wanted` picks.
    pub fn holds(&self, wanted: impl Fn(&Block) -> bool) -> bool {
        let mut found = false;
        if let Some(block) = self.block() {
            block.visit(&mut |inner| found |= wanted(inner));
        }
        found
    }

    /// Whether working it out may draw a random number.
    pub fn may_draw(&self) -> bool {
        use Opcode::*;
        self.holds(|block| match (block.opcode, block.inputs.first()) {
            (Item, Some(Input::Literal(position))) => {
                position.is_word("random") || position.is_word("any")
            }
            (Item, Some(Input::Block(position))) => !matches!(
                position.opcode,
                Add | Subtract | Multiply | Divide | Mod | Round | Math | ListLength
            ),
            (opcode, _) => opcode == Random,
        })
    }

    pub fn block(&self) -> Option<&Block> {
        match self {
            Input::Block(block) => Some(block),
            _ => None,
        }
    }
}

impl Block {
    pub fn new(opcode: Opcode, inputs: impl IntoIterator<Item = Input>) -> Block {
        let bodies = vec![Vec::new(); opcode.shape().bodies()];
        Block {
            opcode,
            inputs: inputs.into_iter().collect(),
            bodies,
            custom: None,
            comment: None,
            span: Span::default(),
            input_spans: Box::default(),
        }
    }

    /// A block that is read from a text, with the place of each input. An input that is implied has
    /// the default span.
    pub fn written(opcode: Opcode, inputs: impl IntoIterator<Item = (Input, Span)>) -> Block {
        let written = inputs.into_iter();
        // Left to grow, each would take room for four.
        let mut inputs = Vec::with_capacity(written.size_hint().0);
        let mut spans = Vec::with_capacity(written.size_hint().0);
        for (input, span) in written {
            inputs.push(input);
            spans.push(span);
        }
        Block {
            input_spans: spans.into(),
            ..Block::new(opcode, inputs)
        }
    }

    /// The reporter of a variable, a list or a parameter, which is written as its name alone.
    pub fn named(opcode: Opcode, name: Input, span: Span) -> Block {
        Block {
            span,
            ..Block::written(opcode, [(name, span)])
        }
    }

    /// Where a literal, a menu's item or a reporter is written, with its brackets or quotes. None
    /// if the text only implies it.
    pub fn input_span(&self, slot: usize) -> Option<Span> {
        let span = *self.input_spans.get(slot)?;
        (span != Span::default()).then_some(span)
    }

    /// Whether the two read alike but for what they wrap.
    pub fn has_first_line_of(&self, other: &Block) -> bool {
        let opcode = |block: &Block| {
            if block.opcode == Opcode::IfElse {
                Opcode::If
            } else {
                block.opcode
            }
        };
        (opcode(self), &self.inputs, &self.custom) == (opcode(other), &other.inputs, &other.custom)
    }

    /// A copy that wraps nothing.
    pub fn first_line(&self) -> Block {
        Block {
            custom: self.custom.clone(),
            span: self.span,
            input_spans: self.input_spans.clone(),
            ..Block::new(self.opcode, self.inputs.clone())
        }
    }

    /// Calls `visitor` on this block, its inputs, then what it wraps.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Block)) {
        visitor(self);
        for block in self
            .inputs
            .iter()
            .filter_map(Input::block)
            .chain(self.bodies.iter().flatten())
        {
            stack::deeper(|| block.visit(visitor));
        }
    }

    /// Like [`Block::visit`], but a block comes after all that it holds.
    pub fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut Block)) {
        for input in &mut self.inputs {
            if let Input::Block(block) = input {
                stack::deeper(|| block.visit_mut(visitor));
            }
        }
        for block in self.bodies.iter_mut().flatten() {
            stack::deeper(|| block.visit_mut(visitor));
        }
        visitor(self);
    }

    /// The variable or list that it names.
    pub fn store(&self) -> Option<(Store, &Input)> {
        let mut slots = self.opcode.spec().slots.iter().zip(&self.inputs);
        slots.find_map(|(slot, input)| Some((Store::of_menu(slot.kind.menu()?)?, input)))
    }

    /// The message that it sends or receives, unless a reporter gives that.
    pub fn message(&self) -> Option<String> {
        let has_one = matches!(
            self.opcode,
            Opcode::WhenReceived | Opcode::Broadcast | Opcode::BroadcastAndWait
        );
        (has_one && self.inputs[0].block().is_none()).then(|| self.inputs[0].name())
    }

    /// Whether the editor lets no block follow it.
    pub fn is_cap(&self) -> bool {
        match self.opcode {
            Opcode::Stop => !self.inputs[0].name().starts_with("other"),
            opcode => matches!(opcode.shape(), Shape::Cap | Shape::WrapCap),
        }
    }
}

/// A custom block, as its definition or a call names it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Custom {
    pub parts: Vec<Part>,
    /// A definition's parameter names.
    pub parameters: Vec<String>,
    /// Whether a definition runs without screen refresh.
    pub warp: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Words, with one space between them.
    Label(String),
    Slot,
    Condition,
}

impl Part {
    pub fn label(&self) -> Option<&str> {
        if let Part::Label(words) = self {
            Some(words)
        } else {
            None
        }
    }
}

impl Custom {
    pub fn call(parts: Vec<Part>) -> Custom {
        Custom {
            parts,
            ..Custom::default()
        }
    }

    /// For a block that goes under this definition. Blocks that are printed without their `define`
    /// take its parameters for variables.
    pub fn claim_parameters(&self, block: &mut Block) {
        block.visit_mut(&mut |inner| {
            if inner.opcode == Opcode::Variable && self.parameters.contains(&inner.inputs[0].name())
            {
                inner.opcode = Opcode::Parameter;
            }
        });
    }

    /// Whether it is a block such as `log` of the debugger in TurboWarp and Scratch Addons. Those
    /// have zero-width spaces in their words and no definition, so that Scratch passes over them.
    pub fn is_for_a_debugger(&self) -> bool {
        let label = self.parts.first().and_then(Part::label);
        label.is_some_and(|words| words.starts_with('\u{200b}'))
    }

    pub fn slots(&self) -> impl Iterator<Item = &Part> {
        self.parts
            .iter()
            .filter(|part| !matches!(part, Part::Label(_)))
    }
}

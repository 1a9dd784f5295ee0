//! How much room blocks take in Scratch's editor, erring on the large side.

use crate::model::blocks::{Opcode, Shape};
use crate::model::project::{Block, Input, Part};

/// Between one script and the next.
pub const GAP: f64 = 64.0;

pub fn stack_height(blocks: &[Block]) -> f64 {
    blocks.iter().map(height).sum()
}

pub fn height(block: &Block) -> f64 {
    const EMPTY_BODY: f64 = 24.0;
    const ARM: f64 = 32.0;
    line_height(block)
        + block
            .bodies
            .iter()
            .map(|body| stack_height(body).max(EMPTY_BODY) + ARM)
            .sum::<f64>()
}

/// The block's own line, which grows with each reporter inside another.
pub fn line_height(block: &Block) -> f64 {
    let own = match block.opcode {
        Opcode::Define => 96.0,
        opcode if opcode.shape() == Shape::Hat => 72.0,
        opcode if opcode.spec().category.is_extension() => 56.0,
        _ => 48.0,
    };
    own + 8.0 * nesting(block) as f64
}

fn nesting(block: &Block) -> usize {
    block
        .inputs
        .iter()
        .filter_map(Input::block)
        .map(|inner| 1 + nesting(inner))
        .max()
        .unwrap_or(0)
}

pub fn stack_width(blocks: &[Block]) -> f64 {
    blocks.iter().map(width).fold(0.0, f64::max)
}

fn width(block: &Block) -> f64 {
    let text = |text: &str| {
        40.0 + text
            .chars()
            .map(|letter| if letter.is_ascii() { 10.0 } else { 16.0 })
            .sum::<f64>()
    };
    let labels = block
        .custom
        .iter()
        .flat_map(|custom| &custom.parts)
        .map(|part| {
            if let Part::Label(label) = part {
                text(label)
            } else {
                0.0
            }
        });
    let parameters = block
        .custom
        .iter()
        .flat_map(|custom| &custom.parameters)
        .map(|name| text(name));
    let inputs = block
        .inputs
        .iter()
        .map(|input| input.block().map_or_else(|| text(&input.name()), width));
    let line = text(block.opcode.spec().text) + labels.chain(parameters).chain(inputs).sum::<f64>();
    block
        .bodies
        .iter()
        .map(|body| 16.0 + stack_width(body))
        .fold(line, f64::max)
}

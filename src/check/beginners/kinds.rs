//! Slots that hold the wrong kind of thing.

use super::outline::{Outline, literal};
use super::warning;
use crate::check::stores::{is_number, is_words};
use crate::model::blocks::{Opcode, Shape, SlotKind};
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Block, Input};
use crate::model::value::Value;

pub fn mismatched(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let has_numbered_sprite = outline
        .sprites()
        .any(|sprite| !is_words(&Value::from_name(&outline.target(sprite).name)));
    let is_no_name =
        |input: &Input| is_condition(input) || gives_number(input) && !has_numbered_sprite;
    let mut found = Vec::new();
    for block in outline.blocks() {
        for (slot, input) in block.opcode.spec().slots.iter().zip(&block.inputs) {
            match slot.kind {
                SlotKind::Number | SlotKind::Angle => found.extend(words_as_number(block, input)),
                SlotKind::Color if is_condition(input) => found.push(warning(
                    Code::WrongKind,
                    block,
                    "this slot needs a colour, but the block in it only gives true or false",
                    "take that block out and pick a colour",
                )),
                SlotKind::Choice(menu, _) if menu.offers_sprites() && is_no_name(input) => {
                    found.push(warning(
                        Code::WrongKind,
                        block,
                        "this finds no sprite, because the block in its menu does not give a \
                         sprite's name",
                        "take that block out and choose from the menu",
                    ));
                }
                _ => {}
            }
        }
        if let (Opcode::Equals | Opcode::Less | Opcode::Greater, [left, right]) =
            (block.opcode, &block.inputs[..])
        {
            found.extend(compared(block, left, right).or_else(|| compared(block, right, left)));
        }
    }
    found
}

fn is_condition(input: &Input) -> bool {
    let block = input.block();
    // A parameter gives whatever it is handed, whatever its shape.
    block.is_some_and(|it| {
        it.opcode.shape() == Shape::Boolean && it.opcode != Opcode::BooleanParameter
    })
}

fn gives_number(input: &Input) -> bool {
    input.block().is_some() && is_number(input)
}

fn words_as_number(block: &Block, input: &Input) -> Option<Diagnostic> {
    let text = literal(input).filter(|value| is_words(value))?.to_name();
    Some(warning(
        Code::WrongKind,
        block,
        format!(
            "\"{}\" counts as 0 here, because it is not a number",
            excerpt(&text)
        ),
        "type a number such as 1.5, or drag a round block into the slot",
    ))
}

fn compared(block: &Block, reporter: &Input, other: &Input) -> Option<Diagnostic> {
    let value = literal(other)?;
    let text = value.to_name();
    // True and false compare as 1 and 0, and as their own names.
    let is_truth = ["true", "false", "0", "1"].contains(&text.to_lowercase().as_str());
    let (gives, advice) = if is_condition(reporter) && !is_truth && !value.is_blank() {
        (
            "true or false",
            "use the pointed block by itself, and join two conditions with `and`",
        )
    } else if gives_number(reporter)
        && block.opcode == Opcode::Equals
        && is_words(value)
        && !value.is_word("NaN")
    {
        ("a number", "compare it with a number, or use another block")
    } else {
        return None;
    };
    let what = format!(
        "this cannot work, because it compares \"{}\" with a block that gives {gives}",
        excerpt(&text)
    );
    Some(warning(Code::WrongKind, block, what, advice))
}

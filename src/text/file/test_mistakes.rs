//! Names the mistakes in a test's blocks before it runs, so that none of them costs a pupil a mark.

use crate::model::blocks::{Category, Opcode, Shape, SlotKind};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::limits;
use crate::model::project::{Block, Input};

const NO_HAT: &str = "a test has no hat: it starts with the run";

/// Words that people reach for, each with the one that a test's blocks have in its place.
const OTHER_WORDS: [(&str, &str); 5] = [
    ("assert", "expect"),
    ("check", "expect"),
    ("never", "always"),
    ("visible", "shown"),
    ("hidden", "shown"),
];

/// The error for a block that a test cannot have as it is written.
pub fn unfit(block: &Block) -> Option<Diagnostic> {
    use Opcode::*;
    if let Some(error) = unfit_slot(block) {
        return Some(error);
    }
    let why = match (block.opcode, block.opcode.spec().category) {
        (Unknown, _) => return None,
        (Define, _) => "a test's custom blocks are defined under `@helpers`",
        (Previous, _) if frames_back(block, 0) > limits::TEST_PAST_FRAMES => {
            let limit = limits::TEST_PAST_FRAMES;
            let message = format!("this looks back more than {limit} frames, which is the limit");
            return Some(Diagnostic::error(block.span, message));
        }
        (Previous, _) if block.inputs[0].block().is_none() => {
            "`previous` needs a reporter, like `(previous (score))`"
        }
        (opcode, _) if opcode.searches() && block.inputs[0].holds(|it| it.opcode == Previous) => {
            "a search cannot look back with `previous`"
        }
        (As, _) if block.inputs[0].block().is_some() => {
            "`as` needs a sprite's name, or a parameter for which the call gives a name"
        }
        (WhenFlag, _) => {
            let error = Diagnostic::error(block.span, NO_HAT);
            return Some(error.hint("to start the project once more, write `click green flag`"));
        }
        (opcode, _) if opcode.shape() == Shape::Hat => NO_HAT,
        (opcode, _) if opcode.shape().reports() => return None,
        (GlideTo | GlideToXy | SayFor | ThinkFor | BroadcastAndWait | SwitchBackdropAndWait, _) => {
            "a test cannot wait in this block; use its plain twin, then `wait () frames`"
        }
        (
            _,
            Category::Motion
            | Category::Looks
            | Category::Variables
            | Category::Lists
            | Category::Events
            | Category::Control
            | Category::Custom
            | Category::Testing,
        ) => return None,
        _ => "a test sets a scene with motion, looks, variable and broadcast blocks only",
    };
    Some(Diagnostic::error(block.span, why))
}

/// The most `previous` blocks that stand inside one another, where `outer` stand around the block.
/// It looks no further than the limit.
fn frames_back(block: &Block, outer: usize) -> usize {
    let own = outer + usize::from(block.opcode == Opcode::Previous);
    if own > limits::TEST_PAST_FRAMES {
        return own;
    }
    let inputs = block.inputs.iter().filter_map(Input::block);
    let inside = inputs.map(|inner| frames_back(inner, own));
    inside.max().unwrap_or(own)
}

/// A condition that is no block, or a count of frames that is no count, would settle the test in the
/// same way for every project.
fn unfit_slot(block: &Block) -> Option<Diagnostic> {
    let spec = block.opcode.spec();
    if spec.category != Category::Testing {
        return None;
    }
    let is_count = |input: &Input| match input {
        Input::Literal(value) => !value.is_blank() && value.to_number_or_nan() >= 0.0,
        _ => false,
    };
    let slots = spec.slots.iter().zip(&block.inputs);
    for (slot, input) in slots.filter(|(_, input)| input.block().is_none()) {
        if slot.kind == SlotKind::Condition {
            let message = "this needs a condition, like `<(score) = (3)>`";
            return Some(Diagnostic::error(block.span, message));
        }
        if slot.name == "FRAMES" && !is_count(input) {
            let message = "this needs a number of frames, from 0 up";
            return Some(Diagnostic::error(block.span, message));
        }
    }
    None
}

/// The warning for a test whose last block starts something that takes time to show anything.
pub fn early_end(blocks: &[Block]) -> Option<Diagnostic> {
    let mut last = blocks.last()?;
    while matches!(last.opcode, Opcode::As | Opcode::Call) {
        last = last.bodies.first()?.last()?;
    }
    let (message, hint) = match last.opcode {
        Opcode::Always => (
            "the test ends after this rule, so it is checked in one frame only",
            "say how long it is to hold, with `wait () frames` after it",
        ),
        Opcode::PlayAtRandom => (
            "the test ends after this, so there is no time to play",
            "say how long to play, with `wait () frames` after it",
        ),
        Opcode::Meanwhile => (
            "the test ends after this `meanwhile`, and ends its blocks too",
            "put the rest of the test after the `end` of the `meanwhile`",
        ),
        _ => return None,
    };
    let warning = Diagnostic::warning(last.span, message);
    Some(warning.code(Code::EarlyEnd).hint(hint))
}

/// Where a line is no block and no slip for one, lists the blocks of a test that it may be after.
pub fn point_to_wordings(mistake: &mut Diagnostic, source: &str) {
    if mistake.code != Code::UnknownBlock || mistake.fix.is_some() {
        return;
    }
    let line = source[mistake.span.range()].to_lowercase();
    let written: Vec<&str> = words(&line).collect();
    let other = OTHER_WORDS.iter().find(|(word, _)| written.contains(word));
    let mut wordings = Vec::new();
    for opcode in Opcode::ALL {
        let spec = opcode.spec();
        let starts_alike =
            !spec.shape.reports() && words(spec.text).next() == written.first().copied();
        let has_our_word = other.is_some_and(|(_, ours)| words(spec.text).any(|it| it == *ours));
        if spec.category == Category::Testing && (starts_alike || has_our_word) {
            wordings.push(format!("`{}`", with_empty_slots(*opcode)));
        }
    }
    if wordings.is_empty() {
        return;
    }
    let mut hint = format!("a test has {}", wordings.join(", "));
    if written.iter().any(|word| word.starts_with("second")) {
        hint += "; 30 frames are a second";
    }
    mistake.hint = Some(hint);
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|letter: char| !letter.is_alphabetic());
    parts.filter(|word| !word.is_empty())
}

fn with_empty_slots(opcode: Opcode) -> String {
    let spec = opcode.spec();
    let mut text = spec.text.to_owned();
    for (number, slot) in (1..).zip(spec.slots) {
        let empty = match slot.kind {
            SlotKind::Condition => "<>",
            kind if kind.menu().is_some() => "[ v]",
            _ => "()",
        };
        text = text.replace(&format!("%{number}"), empty);
    }
    text
}

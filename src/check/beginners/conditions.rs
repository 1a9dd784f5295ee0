//! Conditions whose answer is known before the project runs.

use std::cmp::Ordering;

use super::outline::{Outline, Step, literal};
use super::warning;
use crate::check::stores::Uses;
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Block, Input, MonitorLook};
use crate::model::value::Value;

/// An empty slot under `not` or `or` is left alone: the first is how people write "true", and the
/// second does no harm.
pub fn empty(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for block in outline.blocks() {
        let result = match block.opcode {
            Opcode::If | Opcode::IfElse if block.bodies.iter().all(Vec::is_empty) => {
                "this `if` has nothing to decide"
            }
            Opcode::If => "this `if` never runs what is inside it",
            Opcode::IfElse => "this `if` always takes its `else` part",
            Opcode::WaitUntil => "the script waits here for ever",
            Opcode::RepeatUntil => "this loop never ends",
            Opcode::And => "this `and` is never true",
            _ => continue,
        };
        if block.inputs.contains(&Input::Empty) {
            found.push(warning(
                Code::EmptyCondition,
                block,
                format!("{result}, because its pointed slot is empty"),
                "drag a pointed block, such as `touching` or `=`, into the slot",
            ));
        }
    }
    found
}

/// `answer`, where no question can have been asked.
pub fn unasked(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let reads_answer = |step: &&Step<'_>| {
        let mut inputs = step.block.inputs.iter();
        inputs.any(|input| input.holds(|inner| inner.opcode == Opcode::Answer))
    };
    if !outline.has_anywhere(&[Opcode::Answer]) {
        return Vec::new();
    }
    let mut readers = outline.steps.iter().filter(reads_answer);
    let (step, why) = if outline.has_anywhere(&[Opcode::Ask]) {
        // These look again and again, so they see an answer that comes later.
        let waits = [Opcode::WaitUntil, Opcode::RepeatUntil, Opcode::While];
        let early = readers.find(|step| step.is_at_flag() && !waits.contains(&step.block.opcode));
        (early, "nothing has been asked yet")
    } else {
        (readers.next(), "nothing asks a question")
    };
    let unasked = |step: &Step<'_>| {
        warning(
            Code::NoQuestion,
            step.block,
            format!("`answer` is always empty here, because {why}"),
            "put an `ask and wait` block above this one",
        )
    };
    step.map(unasked).into_iter().collect()
}

pub fn settled(outline: &Outline<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for step in &outline.steps {
        use Opcode::*;
        if matches!(step.block.opcode, If | IfElse | WaitUntil | RepeatUntil)
            && let Some(condition) = step.block.inputs[0].block()
        {
            condition.visit(&mut |inner| found.extend(two_literals(inner)));
        }
    }
    // A variable may have thousands of blocks, and each wait looks at them all.
    const MOST_WAITS: usize = 200;
    let waits = outline
        .steps_with(Opcode::WaitUntil)
        .chain(outline.steps_with(Opcode::RepeatUntil));
    found.extend(
        waits
            .take(MOST_WAITS)
            .filter_map(|step| endless_wait(outline, step)),
    );
    found
}

/// The order of its two sides that makes a comparison true.
fn order_sought(block: &Block) -> Option<Ordering> {
    match block.opcode {
        Opcode::Less => Some(Ordering::Less),
        Opcode::Equals => Some(Ordering::Equal),
        Opcode::Greater => Some(Ordering::Greater),
        _ => None,
    }
}

fn two_literals(block: &Block) -> Option<Diagnostic> {
    let sought = order_sought(block)?;
    let left = literal(&block.inputs[0])?;
    let right = literal(&block.inputs[1])?;
    // `<(1) = (1)>` and `<(0) = (1)>` are how people write "true" and "false".
    let is_bit = |side: &Value| ["0", "1"].contains(&side.to_name().as_str());
    if is_bit(left) && is_bit(right) {
        return None;
    }
    let how_often = if left.compare(right) == sought {
        "always"
    } else {
        "never"
    };
    let [left, right] = [left, right].map(|side| excerpt(&side.to_name()));
    Some(warning(
        Code::FixedComparison,
        block,
        format!(
            "this is {how_often} true, because \"{left}\" and \"{right}\" are both typed in and \
             cannot change"
        ),
        "drag a variable or another round block into one side",
    ))
}

/// A wait for a variable to have a value that no block gives it.
fn endless_wait(outline: &Outline<'_>, step: &Step<'_>) -> Option<Diagnostic> {
    let condition = step.block.inputs[0].block()?;
    let sought = order_sought(condition)?;
    let (variable, goal, sought) = match &condition.inputs[..] {
        [Input::Block(variable), Input::Literal(goal)] => (variable, goal, sought),
        [Input::Literal(goal), Input::Block(variable)] => (variable, goal, sought.reverse()),
        _ => return None,
    };
    if variable.opcode != Opcode::Variable {
        return None;
    }
    let uses = outline.store(step.target, variable)?;
    // One that has no value at all has its own finding.
    if uses.is_unset() || may_reach(outline, uses, goal, sought) {
        return None;
    }
    let result = match step.block.opcode {
        Opcode::WaitUntil => "the script waits here for ever",
        _ => "this loop never ends by itself",
    };
    let relation = match sought {
        Ordering::Less => "less than",
        Ordering::Equal => "equal to",
        Ordering::Greater => "more than",
    };
    let what = format!(
        "{result}, because no block makes `{}` {relation} \"{}\"",
        excerpt(uses.name),
        excerpt(&goal.to_name())
    );
    let advice = "look at the blocks that set or change the variable, and at the value here";
    Some(warning(Code::EndlessWait, step.block, what, advice))
}

/// Whether a variable may ever stand to `goal` in the order that is sought.
fn may_reach(outline: &Outline<'_>, uses: &Uses<'_>, goal: &Value, sought: Ordering) -> bool {
    let owner = outline.target(uses.owner);
    let Some(declared) = owner.variables.iter().find(|it| it.name == uses.name) else {
        return true;
    };
    let has_slider = owner.monitors.iter().any(|monitor| {
        monitor.look == MonitorLook::Slider
            && monitor
                .reporter
                .store()
                .is_some_and(|(_, name)| name.name() == uses.name)
    });
    if declared.cloud || has_slider {
        return true;
    }
    let mut values = vec![&declared.value];
    // The ways in which `change` moves it.
    let mut trends = Vec::new();
    for (_, block) in &uses.blocks {
        match (block.opcode, block.inputs.get(1).and_then(literal)) {
            (Opcode::SetVariable, Some(value)) => values.push(value),
            (Opcode::ChangeVariable, Some(amount)) => trends.push(amount.compare(&Value::ZERO)),
            (Opcode::SetVariable | Opcode::ChangeVariable | Opcode::ForEach, _) => return true,
            _ => {}
        }
    }
    values.iter().any(|value| {
        let order = value.compare(goal);
        let way_to_go = match sought {
            Ordering::Equal => order.reverse(),
            _ => sought,
        };
        order == sought || trends.contains(&way_to_go) || !trends.is_empty() && value.is_blank()
    })
}

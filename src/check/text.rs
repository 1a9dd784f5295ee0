//! Names that are written as text where their value is meant.

use super::stores::{Uses, is_number, is_plainly_text, is_words};
use super::{Survey, is_plain_name};
use crate::model::blocks::{Opcode, Shape};
use crate::model::diagnostic::{Code, Diagnostic, excerpt};
use crate::model::project::{Block, Input, Store};

/// The reporters that people name with words alone.
const REPORTERS: [Opcode; 11] = {
    use Opcode::*;
    [
        XPosition, YPosition, Direction, Size, Volume, Answer, MouseX, MouseY, Loudness, Timer,
        Username,
    ]
};

/// A script's view of the names.
struct Scope<'a> {
    survey: &'a Survey<'a>,
    target: usize,
    parameters: &'a [String],
}

pub fn names_as_text(survey: &Survey<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (target, blocks) in survey.blocks.iter().enumerate() {
        let mut scope = Scope {
            survey,
            target,
            parameters: &[],
        };
        for block in blocks {
            match (block.opcode, &block.inputs[..]) {
                (Opcode::Equals | Opcode::Greater | Opcode::Less, [left, right]) => {
                    found.extend(scope.compared(block, 0, right));
                    found.extend(scope.compared(block, 1, left));
                }
                (Opcode::SetVariable, [_, value]) => found.extend(scope.given(block, value)),
                _ if block.opcode.shape() == Shape::Hat => {
                    scope.parameters = block
                        .custom
                        .as_ref()
                        .map_or(&[], |custom| &custom.parameters);
                }
                _ => {}
            }
        }
    }
    found
}

impl Scope<'_> {
    fn compared(&self, block: &Block, slot: usize, other: &Input) -> Option<Diagnostic> {
        let (name, kind) = self.name_in(&block.inputs[slot])?;
        let variable = other
            .block()
            .filter(|other| other.opcode == Opcode::Variable);
        let variable =
            variable.and_then(|variable| self.survey.stores.named_by(self.target, variable));
        let is_a_slip = if other.block().is_none()
            || is_number(other)
            || variable.is_some_and(Uses::holds_only_numbers)
        {
            true
        } else if block.opcode == Opcode::Equals {
            false
        } else {
            // `<(key) > [a]>` asks about the alphabet, even beside a variable `a`.
            name.chars().count() > 1 && !is_plainly_text(other)
        };
        is_a_slip.then(|| {
            self.warning(
                block,
                slot,
                &name,
                format!(
                    "this compares the text \"{}\", not the {kind}, because the name is typed in",
                    excerpt(&name)
                ),
            )
        })
    }

    fn given(&self, block: &Block, value: &Input) -> Option<Diagnostic> {
        let (name, kind) = self.name_in(value)?;
        let variable = self
            .survey
            .stores
            .named_by(self.target, block)
            .filter(|variable| variable.is_counted_with)?;
        // A variable that is tested for this very text is meant to hold it at times.
        if variable.sought.contains(&name.to_lowercase()) {
            return None;
        }
        let variable = excerpt(variable.name);
        let text = excerpt(&name);
        Some(self.warning(
            block,
            1,
            &name,
            format!("`{variable}` is used as a number, but this gives it the text \"{text}\", not the {kind}"),
        ))
    }

    /// The name that a slot holds as text, and what has that name.
    fn name_in(&self, input: &Input) -> Option<(String, &'static str)> {
        if !matches!(input, Input::Literal(value) if is_words(value)) {
            return None;
        }
        let name = input.name();
        let kind = if self.parameters.contains(&name) {
            "value of that parameter"
        } else if self.has(Store::Variable, &name) {
            "value of that variable"
        } else if self.has(Store::List, &name) {
            "items of that list"
        } else if is_reporter(&name) {
            "value of that block"
        } else {
            return None;
        };
        Some((name, kind))
    }

    fn has(&self, store: Store, name: &str) -> bool {
        self.survey
            .stores
            .seen_from(self.target, store, name)
            .is_some()
    }

    fn warning(&self, block: &Block, slot: usize, name: &str, message: String) -> Diagnostic {
        let warning = Diagnostic::warning(block.span, message).code(Code::NameAsText);
        let is_shadowed = is_reporter(name)
            && self.has(Store::Variable, name)
            && !self.parameters.iter().any(|it| it == name);
        let reporter = if is_shadowed {
            format!("({name} :: variables)")
        } else {
            format!("({name})")
        };
        match block.input_span(slot).filter(|_| is_plain_name(name)) {
            Some(text) => warning
                .hint(format!("write `{}`", excerpt(&reporter)))
                .fix(text, reporter),
            None => warning.hint(format!("use the round block `{}`", excerpt(&reporter))),
        }
    }
}

fn is_reporter(name: &str) -> bool {
    REPORTERS
        .iter()
        .any(|reporter| reporter.spec().text == name)
}

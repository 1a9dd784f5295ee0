//! Builds a block from a matched statement, reading each slot as its block wants it.

mod literals;
mod operators;
mod reporters;
mod square_names;

pub use reporters::is_standard_reporter;

use super::hints::Hints;
use super::items::{Item, Kind, Overrides, span_of, text_of};
use super::matcher::Match;
use super::scope::Scope;
use super::statements::{Reading, Statement};
use super::written::Written;
use super::{choice, definition, readings};
use crate::model::blocks::spelling::{Meaning, Role};
use crate::model::blocks::{Category, Opcode, SlotKind};
use crate::model::diagnostic::{Code, Diagnostic, Span};
use crate::model::project::{Block, Custom, Input, Part};
use crate::model::stack;
use crate::text::escape;

/// A statement as the nesting of a script sees it.
pub type Step = crate::model::align::Row;

pub struct Builder<'a> {
    pub scope: Scope<'a>,
    pub hints: &'a Hints,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// How many items of chained operators without brackets lie around the place being read. Each
    /// operator nests the blocks one level deeper, so they count towards the limit on nesting.
    chained: usize,
}

impl<'a> Builder<'a> {
    pub fn new(
        scope: Scope<'a>,
        hints: &'a Hints,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Builder<'a> {
        Builder {
            scope,
            hints,
            diagnostics,
            chained: 0,
        }
    }

    /// A statement's steps, each with its place: the standard reading, or else that of a line typed
    /// without brackets.
    pub fn steps(&mut self, statement: &Statement) -> Vec<(Step, Span)> {
        let span = span_of(&statement.items);
        let is_marked =
            statement.overrides.unknown || statement.overrides.category == Some(Category::Custom);
        let is_unread = matches!(statement.reading, Reading::Unknown) && !is_marked;
        if is_unread && let Some(steps) = self.typed_steps(span) {
            return steps;
        }
        let reported = self.diagnostics.len();
        let step = self.statement(statement);
        // Bare words can make a `<` that compares look like a bracket, and the line then fits a
        // block by chance.
        let is_unknown = |found: &Diagnostic| found.code == Code::UnknownBlock;
        if !is_unread && self.diagnostics[reported..].iter().any(is_unknown) {
            let standard_findings = self.diagnostics.split_off(reported);
            match self.typed_steps(span) {
                Some(steps) => return steps,
                None => self.diagnostics.extend(standard_findings),
            }
        }
        step.map(|step| (step, span)).into_iter().collect()
    }

    pub fn statement(&mut self, statement: &Statement) -> Option<Step> {
        let items = &statement.items[..];
        let overrides = statement.overrides;
        let span = span_of(items);
        let block = match &statement.reading {
            Reading::Matches(matches) => {
                let found = self.choose(matches, items, overrides)?;
                match found.spelling.meaning {
                    Meaning::Else => return Some(Step::Else),
                    Meaning::End => return Some(Step::End),
                    _ => self.matched(found, items),
                }
            }
            Reading::End(_) => return Some(Step::End),
            Reading::Definition(_, custom) => Block {
                custom: Some(Box::new(custom.clone())),
                ..Block::new(Opcode::Define, [])
            },
            Reading::Ellipsis => {
                self.diagnostics.push(
                    Diagnostic::warning(
                        span,
                        "the lesson leaves blocks out here, so nothing runs in their place",
                    )
                    .code(Code::Omission),
                );
                return None;
            }
            Reading::Loose => {
                let input = match items {
                    [
                        Item {
                            kind: Kind::Round(_) | Kind::Angle(_),
                            ..
                        },
                    ] => self.input(SlotKind::Text, items),
                    _ => self.reporter(items, overrides, span),
                };
                if let Input::Block(block) = input {
                    *block
                } else {
                    self.unknown(items, span, Role::Statement)
                }
            }
            Reading::Unknown if overrides.unknown => self.foreign(items),
            Reading::Unknown if overrides.category == Some(Category::Custom) => {
                self.undefined_call(items)
            }
            Reading::Unknown => self.unknown(items, span, Role::Statement),
        };
        Some(Step::Block(Block { span, ..block }))
    }

    fn choose<'m>(
        &mut self,
        matches: &'m [Match],
        items: &[Item],
        overrides: Overrides,
    ) -> Option<&'m Match> {
        let (found, rival) = choice::best(matches, items, overrides, self.scope)?;
        if let Some(rival) = rival {
            self.diagnostics
                .push(self.hints.ambiguous(found, rival, items, self.scope));
        }
        Some(found)
    }

    fn matched(&mut self, found: &Match, items: &[Item]) -> Block {
        let fillings = found
            .slots
            .iter()
            .map(|filling| &items[filling.items.clone()]);
        if found.is_near {
            let note = self.hints.near_match(found, items, self.scope);
            self.diagnostics.push(note);
        }
        let opcode = match found.spelling.meaning {
            Meaning::Custom(number) => {
                return self.call(self.scope.target.customs[number].parts.clone(), fillings);
            }
            Meaning::Block(opcode) => opcode,
            Meaning::Else | Meaning::End => Opcode::Unknown,
        };
        if opcode.spec().category == Category::Testing && !self.scope.file.testing {
            let error = Diagnostic::error(span_of(items), "this block belongs under a `@test`");
            self.diagnostics.push(if opcode == Opcode::WaitFrames {
                error.hint("a script waits in seconds")
            } else {
                error
            });
            return Block::new(Opcode::Unknown, ["".into()]);
        }
        let slots = opcode.spec().slots;
        let implied = found.spelling.implied.map_or(Input::Empty, Input::from);
        let mut inputs = vec![(implied, Span::default()); slots.len()];
        for (position, filling) in fillings.enumerate() {
            let slot = found.spelling.slot(position);
            inputs[slot] = (self.input(slots[slot].kind, filling), span_of(filling));
        }
        self.doubt_bare_arithmetic(opcode, &inputs);
        Block::written(opcode, inputs)
    }

    fn call<'i>(&mut self, parts: Vec<Part>, fillings: impl Iterator<Item = &'i [Item]>) -> Block {
        let custom = Custom::call(parts);
        let inputs = custom.slots().zip(fillings).map(|(part, filling)| {
            let input = match Written::of(filling, self.scope) {
                Written::Nothing if *part == Part::Condition => Input::Empty,
                _ => self.input(SlotKind::Text, filling),
            };
            (input, span_of(filling))
        });
        let inputs: Vec<_> = inputs.collect();
        Block {
            custom: Some(Box::new(custom)),
            ..Block::written(Opcode::Call, inputs)
        }
    }

    fn undefined_call(&mut self, items: &[Item]) -> Block {
        let (_, custom) = definition::read(items, self.scope.source);
        if !custom.is_for_a_debugger() {
            let warning = Diagnostic::warning(
                span_of(items),
                "this sprite does not define this block, so it does nothing",
            )
            .hint("give this sprite a `define` for it, since each sprite has its own");
            self.diagnostics.push(warning.code(Code::MissingName));
        }
        self.call(
            custom.parts,
            items.chunks(1).filter(|item| item[0].is_bracketed()),
        )
    }

    /// A block that an `.sb3` held and Scratch does not know, by its opcode.
    fn foreign(&self, items: &[Item]) -> Block {
        Block::new(
            Opcode::Unknown,
            [escape::name(text_of(items, self.scope.source))
                .as_str()
                .into()],
        )
    }

    /// Reports items that fit no block. What they hold is read all the same, for its own mistakes.
    fn unknown(&mut self, items: &[Item], span: Span, role: Role) -> Block {
        self.diagnostics
            .push(self.hints.unknown(items, span, role, self.scope));
        let nested = items
            .chunks(1)
            .filter(|item| matches!(item[0].kind, Kind::Round(_) | Kind::Angle(_)));
        let inputs: Vec<_> = std::iter::once("".into())
            .chain(nested.map(|item| self.input(SlotKind::Text, item)))
            .collect();
        Block {
            span,
            ..Block::new(Opcode::Unknown, inputs)
        }
    }

    pub fn input(&mut self, kind: SlotKind, items: &[Item]) -> Input {
        stack::deeper(|| self.read_input(kind, items))
    }

    fn read_input(&mut self, kind: SlotKind, items: &[Item]) -> Input {
        let span = span_of(items);
        let written = Written::of(items, self.scope);
        self.diagnostics
            .extend(readings::of_slot(kind, items, &written, self.scope.source));
        if let Some(reporter) = self.name_in_square_brackets(kind, &written, span) {
            return reporter;
        }
        match (kind, written) {
            (SlotKind::Field(menu), written) => self.field(menu, &written, span),
            (_, Written::Expression(items)) => self.expression(items),
            (_, Written::Reporter(group)) => self.reporter(&group.items, group.overrides, span),
            (_, Written::Name(name, group)) => match self.named_reporter(&name, group, span) {
                Some(reporter) => reporter,
                None if let Some(reporter) =
                    self.typed_in_place_of_a_name(kind, &name, group, span) =>
                {
                    reporter
                }
                None => self.unset_name(kind, &name, span),
            },
            (SlotKind::Condition, Written::Nothing) => Input::Empty,
            (SlotKind::Condition, written) => match written.label().unwrap_or_default().as_str() {
                "" => Input::Empty,
                _ => self.error(
                    Diagnostic::error(span, "only a condition fits here")
                        .hint("conditions stand in angle brackets, like `<(score) > (10)>`"),
                ),
            },
            (SlotKind::Color, written) => self.color(&written.label().unwrap_or_default(), span),
            (SlotKind::Choice(menu, _), written @ (Written::Item(_) | Written::Text(_))) => {
                self.field(menu, &written, span)
            }
            // Only in a menu is a capital V its arrow.
            (SlotKind::Text, Written::Item(_))
                if let Kind::Square(inner) = items[0].kind
                    && self.scope.source[inner.range()].ends_with('V') =>
            {
                Input::Literal(escape::text(&self.scope.source[inner.range()]))
            }
            (_, Written::Text(raw)) => Input::Literal(escape::text(raw)),
            (_, Written::Number(text)) => self.number(&text, span),
            (_, written) => written.label().unwrap_or_default().as_str().into(),
        }
    }

    pub(in crate::text) fn error(&mut self, diagnostic: Diagnostic) -> Input {
        self.diagnostics.push(diagnostic);
        "".into()
    }
}

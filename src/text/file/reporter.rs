//! Reads one reporter that a user types, among the names of a project.

use crate::model::blocks::{Opcode, SlotKind};
use crate::model::diagnostic::{Diagnostic, Span, excerpt};
use crate::model::project::{Block, Custom, Input, Project, Store};
use crate::model::value::Value;
use crate::text::Dialect;
use crate::text::line::builder::Builder;
use crate::text::line::hints::Hints;
use crate::text::line::items;
use crate::text::line::scope::{FileScope, Scope, TargetScope};

/// The place in a project that a reporter is read at.
#[derive(Clone, Copy)]
pub struct ReporterScope<'a> {
    pub project: &'a Project,
    pub dialect: &'a Dialect,
    pub target: usize,
    pub definition: Option<&'a Custom>,
}

/// What a test adds to the names of a project.
pub struct TestNames<'a> {
    /// Its own variables.
    pub own: &'a [(String, Value)],
    /// Gives a reporter the project's names, or says which is missing.
    pub bind: &'a dyn Fn(&mut Block) -> Result<(), String>,
}

impl ReporterScope<'_> {
    /// The outer brackets may be left out, and so may those of names between spaced operators.
    pub fn read_reporter(&self, text: &str) -> Result<Input, Diagnostic> {
        self.read_loosely(text, None)
    }

    /// The same, with the reporters and the names that a test has.
    pub fn read_reporter_of_test(
        &self,
        text: &str,
        test: &TestNames<'_>,
    ) -> Result<Input, Diagnostic> {
        self.read_loosely(text, Some(test))
    }

    fn read_loosely(&self, text: &str, test: Option<&TestNames<'_>>) -> Result<Input, Diagnostic> {
        let text = text.trim();
        self.read(&format!("({text})"), test).or_else(|error| {
            self.read(&format!("<{text}>"), test)
                .or_else(|_| self.read(&with_operands_bracketed(text), test))
                .map_err(|_| error)
        })
    }

    fn read(&self, source: &str, test: Option<&TestNames<'_>>) -> Result<Input, Diagnostic> {
        let Dialect {
            languages, colors, ..
        } = self.dialect.clone();
        let mut file = FileScope {
            languages,
            colors,
            testing: test.is_some(),
            ..FileScope::of(&self.project.targets)
        };
        file.habits.has_commands = true;
        let mut target = TargetScope::of(&self.project.targets[self.target]);
        for (name, _) in test.map_or(&[][..], |test| test.own) {
            target.declared.insert(Store::Variable, name.clone());
        }
        let scope = Scope {
            source,
            file: &file,
            target: &target,
            definition: self.definition,
        };
        let stretch = items::read(source, Span::new(0, source.len()))?;
        let hints = Hints::default();
        let mut found = Vec::new();
        let [_] = stretch.items[..] else {
            return Err(Diagnostic::error(
                Span::default(),
                "its brackets do not match",
            ));
        };
        let mut input =
            Builder::new(scope, &hints, &mut found).input(SlotKind::Text, &stretch.items);
        if let Some(error) = found.iter().find(|found| found.is_error()) {
            return Err(error.clone());
        }
        let missing = match (test, &mut input) {
            (Some(test), Input::Block(block)) => match (test.bind)(block) {
                Ok(()) => return Ok(input),
                Err(missing) => Some(missing),
            },
            _ => None,
        };
        let mut first_error = None;
        if let Some(block) = input.block() {
            block.visit(&mut |inner| {
                if first_error.is_none() {
                    first_error = self.unknown(inner, scope, &found);
                }
            });
        }
        let missing = missing.map(|why| Diagnostic::error(Span::default(), why));
        first_error.or(missing).map_or(Ok(input), Err)
    }

    /// The error for a block that names what is not there. It may take its hint from what reading
    /// has `found`.
    fn unknown(&self, block: &Block, scope: Scope<'_>, found: &[Diagnostic]) -> Option<Diagnostic> {
        if block.opcode == Opcode::Unknown {
            return Some(Diagnostic::error(block.span, "Scratch has no such block"));
        }
        let (store, menu) = block.store()?;
        let name = menu.name();
        if scope.knows(store, &name) {
            return None;
        }
        let message = format!(
            "there is no variable, list or block `{}` here",
            excerpt(&name)
        );
        let mut targets = self.project.targets.iter();
        let hint = if let Some(owner) = targets.find(|other| other.has(store, &name)) {
            Some(format!(
                "it belongs to the sprite `{}`",
                excerpt(&owner.name)
            ))
        } else if name.starts_with("touching") {
            Some("write it as a block, like `<touching [edge v]?>`".to_owned())
        } else {
            found.iter().find_map(|found| found.hint.clone())
        };
        Some(Diagnostic {
            hint,
            ..Diagnostic::error(block.span, message)
        })
    }
}

/// `speed < 0` as `((speed) < (0))`.
fn with_operands_bracketed(text: &str) -> String {
    let is_operator =
        |word: &&str| ["<", ">", "=", "==", "+", "-", "*", "/", "mod", "and", "or"].contains(word);
    let words: Vec<&str> = text.split_whitespace().collect();
    let runs = words.chunk_by(|a, b| !is_operator(a) && !is_operator(b));
    let spelt = runs.map(|run| {
        if is_operator(&run[0]) {
            run[0].to_owned()
        } else {
            format!("({})", run.join(" "))
        }
    });
    format!("({})", spelt.collect::<Vec<_>>().join(" "))
}

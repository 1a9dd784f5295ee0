//! Reads one reporter that a user types, among the names of a project.

use crate::model::blocks::{Opcode, SlotKind};
use crate::model::diagnostic::{Diagnostic, Span, excerpt};
use crate::model::project::{Custom, Input, Project};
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

impl ReporterScope<'_> {
    /// The outer brackets may be left out, and so may those of names between spaced operators.
    pub fn read_reporter(&self, text: &str) -> Result<Input, Diagnostic> {
        let text = text.trim();
        self.read(&format!("({text})")).or_else(|error| {
            self.read(&format!("<{text}>"))
                .or_else(|_| self.read(&with_operands_bracketed(text)))
                .map_err(|_| error)
        })
    }

    fn read(&self, source: &str) -> Result<Input, Diagnostic> {
        let Dialect {
            languages, colors, ..
        } = self.dialect.clone();
        let file = FileScope {
            languages,
            colors,
            commands: true,
            ..FileScope::of(&self.project.targets)
        };
        let target = TargetScope::of(&self.project.targets[self.target]);
        let scope = Scope {
            source,
            file: &file,
            target: &target,
            definition: self.definition,
        };
        let (stretch, hints, mut found) = (
            items::read(source, Span::new(0, source.len()))?,
            Hints::default(),
            Vec::new(),
        );
        let [_] = stretch.items[..] else {
            return Err(Diagnostic::error(
                Span::default(),
                "its brackets do not match",
            ));
        };
        let input = Builder::new(scope, &hints, &mut found).input(SlotKind::Text, &stretch.items);
        let mut errors: Vec<_> = found
            .iter()
            .filter(|found| found.is_error())
            .cloned()
            .collect();
        input.block().inspect(|block| {
            block.visit(&mut |inner| {
                if let Some((store, name)) = inner.store().map(|(store, name)| (store, name.name()))
                    && !scope.knows(store, &name)
                {
                    let error = Diagnostic::error(
                        inner.span,
                        format!(
                            "there is no variable, list or block `{}` here",
                            excerpt(&name)
                        ),
                    );
                    let owner = self
                        .project
                        .targets
                        .iter()
                        .find(|other| other.has(store, &name));
                    let hint = owner.map(|owner| {
                        format!("it belongs to the sprite `{}`", excerpt(&owner.name))
                    });
                    let as_block = || "write it as a block, like `<touching [edge v]?>`".to_owned();
                    let hint = hint.or_else(|| name.starts_with("touching").then(as_block));
                    errors.push(Diagnostic {
                        hint: hint.or(found.iter().find_map(|found| found.hint.clone())),
                        ..error
                    });
                } else if inner.opcode == Opcode::Unknown {
                    errors.push(Diagnostic::error(inner.span, "Scratch has no such block"));
                }
            })
        });
        errors.into_iter().next().map_or(Ok(input), Err)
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

//! Names in square brackets, which standard scratchblocks takes for text: `change x by [speed]`.

use super::Builder;
use crate::model::blocks::{Category, Menu, Opcode, Shape, SlotKind, fold};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Block, Input, Store};
use crate::text::line::written::{Written, is_numeric};

impl Builder<'_> {
    /// The reporter that a text or a menu's item stands for, in a slot where it could be nothing
    /// else.
    ///
    /// A text with a backslash in it is always text, which is how one that happens to be a name is
    /// written.
    pub(super) fn name_in_square_brackets(
        &mut self,
        kind: SlotKind,
        written: &Written<'_>,
        span: Span,
    ) -> Option<Input> {
        let takes_only_numbers = matches!(
            kind,
            SlotKind::Number | SlotKind::Angle | SlotKind::Choice(Menu::Position | Menu::Note, _)
        );
        let name = match written {
            Written::Text(raw) if takes_only_numbers && !raw.contains('\\') => written.label()?,
            Written::Item(name) if takes_only_numbers || kind == SlotKind::Text => name.clone(),
            _ => return None,
        };
        let is_an_item = kind.menu().is_some_and(|menu| {
            crate::model::blocks::spelling::menu_item(menu, &name, self.scope.file.languages)
                .is_some()
        });
        if is_numeric(&name) || is_an_item {
            return None;
        }
        let shown = excerpt(&name);
        let Some(block) = self.reporter_named(&name, takes_only_numbers) else {
            if matches!(kind, SlotKind::Number | SlotKind::Angle) {
                let warning = Diagnostic::warning(
                    span,
                    format!("only a number fits here, so the text `{shown}` counts as 0"),
                );
                let warning = warning
                    .hint("a variable stands in round brackets, and has to be set somewhere");
                let names = self.scope.names();
                self.diagnostics
                    .push(
                        warning
                            .code(Code::UnsetVariable)
                            .suggest_edit(&name, names, |name| format!("({name})")),
                    );
            }
            return None;
        };
        let finding = if takes_only_numbers {
            Diagnostic::reading(
                span,
                format!("only a number fits here, so this is read as `({shown})`"),
            )
        } else {
            let doubt = Diagnostic::ambiguous(
                span,
                format!("no menu belongs here, so this is read as the variable `{shown}`"),
            );
            doubt.hint(format!(
                "write `({shown})` for the variable, or `[{shown}]` for the word"
            ))
        };
        self.diagnostics.push(finding);
        Some(Block { span, ..block }.into())
    }

    fn reporter_named(&self, name: &str, may_be_a_block: bool) -> Option<Block> {
        if self.scope.is_parameter(name) {
            return Some(Block::new(Opcode::Parameter, [name.into()]));
        }
        if self.scope.knows(Store::Variable, name) {
            return Some(Block::new(Opcode::Variable, [name.into()]));
        }
        let key = fold(name);
        let is_named = |opcode: &&Opcode| {
            let spec = opcode.spec();
            let is_core = matches!(
                spec.category,
                Category::Motion | Category::Looks | Category::Sound | Category::Sensing
            );
            is_core
                && spec.shape == Shape::Reporter
                && spec.slots.is_empty()
                && fold(spec.text) == key
        };
        let is_plain = may_be_a_block && name.starts_with(char::is_alphabetic);
        Opcode::ALL
            .iter()
            .filter(|_| is_plain)
            .find(is_named)
            .map(|opcode| Block::new(*opcode, []))
    }
}

//! The declarations of variables and lists.

use unicode_normalization::UnicodeNormalization;

use super::Drafter;
use crate::model::diagnostic::Diagnostic;
use crate::model::project::{List, Store, Variable};
use crate::model::value::Value;
use crate::text::file::declaration::{Declaration, Keyword, Phrase};

impl Drafter<'_> {
    /// The target that a variable or list goes to.
    fn owner(&mut self, store: Store, declaration: &Declaration) -> Result<usize, Diagnostic> {
        let name = declaration.name()?;
        let owner = match self.section {
            _ if declaration.keyword == Keyword::Cloud => 0,
            Some(section) => section,
            // A variant that names no section means the one that has it.
            None if self.draft.generation > 0 => {
                let mut targets = self.draft.project.targets.iter();
                targets
                    .position(|target| target.has(store, &name.text))
                    .unwrap_or(0)
            }
            None => 0,
        };
        let keyword = match store {
            Store::Variable => Keyword::Variable,
            Store::List => Keyword::List,
        };
        self.claim(keyword, owner, name)?;
        Ok(owner)
    }

    pub(super) fn variable(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        declaration.allow(&[])?;
        let value = match &declaration.values {
            Some((whole, _)) => whole.value(),
            None => Value::ZERO,
        };
        let name = declaration.name()?;
        let owner = self.owner(Store::Variable, declaration)?;
        let variable = Variable {
            name: name.text.clone(),
            value,
            cloud: declaration.keyword == Keyword::Cloud,
        };
        self.put(
            |target| &mut target.variables,
            owner,
            variable,
            |old| old.name == name.text,
        );
        if self.draft.generation > 0 && declaration.values.is_some() {
            self.draft.redeclared.push((owner, name.clone()));
        }
        Ok(())
    }

    pub(super) fn list(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let items = match declaration.get("file", Phrase::copy)? {
            Some(path) => {
                let text = self
                    .files
                    .text(&path.text)
                    .map_err(|why| Diagnostic::error(path.span, why))?;
                let lines = text.trim_end_matches('\n').lines();
                self.draft.tally.add_file(text.len(), path.span)?;
                self.draft
                    .tally
                    .add_items(lines.clone().count(), path.span)?;
                let item = |line: &str| Value::from(line.nfc().collect::<String>().as_str());
                lines.map(item).collect()
            }
            None => declaration
                .values
                .iter()
                .flat_map(|(_, each)| each)
                .map(Phrase::value)
                .collect(),
        };
        let name = &declaration.name()?.text;
        let owner = self.owner(Store::List, declaration)?;
        let list = List {
            name: name.clone(),
            items,
        };
        self.put(
            |target| &mut target.lists,
            owner,
            list,
            |old| old.name == *name,
        );
        Ok(())
    }
}

//! `@remove`, by which a variant takes away something that it has inherited.

use super::{Drafter, Section};
use crate::model::diagnostic::{Diagnostic, Span, excerpt};
use crate::text::file::declaration::Declaration;

impl Drafter<'_> {
    pub(super) fn remove(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        declaration.allow(&[])?;
        let phrase = declaration.name()?;
        let (kind, name) = phrase.text.split_once(' ').unwrap_or((&phrase.text, ""));
        let name = name.trim_matches(['"', '“', '”']);
        let removed = match kind {
            "sprite" => self.remove_sprite(name),
            "script" => self.remove_script(name, phrase.span),
            "backdrop" => self.remove_costume(0, name),
            "costume" => {
                let sprite = self.sprite_or_default(phrase.span, |_| true)?;
                self.remove_costume(sprite, name)
            }
            _ => {
                let message = "write `@remove script NAME`, or `sprite`, `costume` or `backdrop`";
                return Err(Diagnostic::error(phrase.span, message));
            }
        };
        removed.ok_or_else(|| {
            let message = format!("there is no {kind} `{}` here to remove", excerpt(name));
            Diagnostic::error(phrase.span, message)
        })
    }

    /// Like the two below, it gives None if nothing has that name.
    fn remove_sprite(&mut self, name: &str) -> Option<()> {
        let index = self.draft.project.sprite_index(name)?;
        self.draft.project.targets.remove(index);
        self.draft.sections.remove(index);
        self.draft.has_removed = true;
        // The sprites after it move up, and what was said of it is forgotten.
        let moved = |at: usize| (at != index).then(|| at - usize::from(at > index));
        self.section = self.section.and_then(moved);
        self.draft.redeclared = std::mem::take(&mut self.draft.redeclared)
            .into_iter()
            .filter_map(|(owner, name)| Some((moved(owner)?, name)))
            .collect();
        for vary in &mut self.draft.varies {
            vary.target = vary.target.and_then(moved);
        }
        self.own = self
            .own
            .drain()
            .filter_map(|(keyword, at, name)| Some((keyword, moved(at)?, name)))
            .collect();
        Some(())
    }

    fn remove_script(&mut self, name: &str, span: Span) -> Option<()> {
        let has_it = |section: &Section| section.groups.iter().any(|group| group.name == name);
        let index = self.sprite_or_default(span, has_it).ok()?;
        let section = &mut self.draft.sections[index];
        if name.is_empty() || !has_it(section) {
            return None;
        }
        section.groups.retain(|group| group.name != name);
        self.draft.has_removed = true;
        self.new_group(index, "");
        Some(())
    }

    fn remove_costume(&mut self, index: usize, name: &str) -> Option<()> {
        let target = &mut self.draft.project.targets[index];
        let section = &mut self.draft.sections[index];
        let at = target
            .costumes
            .iter()
            .position(|costume| costume.name == name)?;
        target.costumes.remove(at);
        target.costume = 0;
        section.costume.take_if(|worn| worn.text == name);
        section.tile_maps.retain(|(map, _)| *map != at);
        for (map, _) in &mut section.tile_maps {
            *map -= usize::from(*map > at);
        }
        Some(())
    }
}

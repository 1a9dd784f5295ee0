//! The declarations of the stage and of sprites.

use super::{DEFAULT_SPRITE, Drafter, ROTATIONS};
use crate::model::diagnostic::Diagnostic;
use crate::model::value::number;
use crate::text::file::declaration::{Declaration, Phrase};

impl Drafter<'_> {
    pub(super) fn stage(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        self.enter(0);
        declaration.allow(&["backdrop", "volume", "tempo"])?;
        if let Some(name) = &declaration.name {
            return Err(Diagnostic::error(name.span, "the stage has no name")
                .hint("for a picture on it, write `@backdrop NAME` on the next line"));
        }
        declaration.update("backdrop", &mut self.draft.sections[0].costume, |name| {
            Ok(Some(name.clone()))
        })?;
        declaration.update(
            "volume",
            &mut self.draft.project.targets[0].volume,
            Phrase::number,
        )?;
        declaration.update("tempo", &mut self.draft.project.tempo, Phrase::positive)
    }

    pub(super) fn sprite(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let index = self.enter_sprite(
            declaration
                .name
                .as_ref()
                .map_or(DEFAULT_SPRITE, |name| &name.text),
            declaration.span,
        )?;
        declaration.name()?;
        declaration.allow(&[
            "x",
            "y",
            "direction",
            "size",
            "visible",
            "rotation",
            "draggable",
            "costume",
            "volume",
            "listed",
        ])?;
        let sprite = &mut self.draft.project.targets[index];
        declaration.update("x", &mut sprite.x, Phrase::number)?;
        declaration.update("y", &mut sprite.y, Phrase::number)?;
        declaration.update("direction", &mut sprite.direction, |angle| {
            Ok(number::wrap(angle.number()?, -179.0, 180.0))
        })?;
        declaration.update("size", &mut sprite.size, |size| {
            Phrase {
                text: size.text.trim_end_matches(['%', ' ']).to_owned(),
                ..size.clone()
            }
            .number()
        })?;
        declaration.update("visible", &mut sprite.visible, Phrase::flag)?;
        declaration.update("rotation", &mut sprite.rotation, |style| {
            style.one_of(&ROTATIONS)
        })?;
        declaration.update("draggable", &mut sprite.draggable, Phrase::flag)?;
        declaration.update("volume", &mut sprite.volume, Phrase::number)?;
        declaration.update("listed", &mut sprite.listed, |place| {
            Ok(Some(place.count()? as usize))
        })?;
        declaration.update("costume", &mut self.draft.sections[index].costume, |name| {
            Ok(Some(name.clone()))
        })
    }
}

//! The declarations of costumes, their shapes, and sounds.

use std::path::Path;

use super::{Canvas, Drafter};
use crate::model::diagnostic::Diagnostic;
use crate::model::project::{Art, Asset, Costume, Format, Length, Sound};
use crate::text::file::declaration::{Declaration, Keyword, Phrase};
use crate::text::file::shapes;

#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Picture,
    Sound,
}

impl Drafter<'_> {
    fn asset(&mut self, path: &Phrase, kind: Medium) -> Result<Asset, Diagnostic> {
        let format = Path::new(&path.text)
            .extension()
            .and_then(|extension| Format::from_extension(extension.to_str()?));
        let kinds = if kind == Medium::Sound {
            "a sound is a WAV or MP3 file"
        } else {
            "a picture is a PNG, JPEG, GIF, BMP, WebP or SVG file"
        };
        let format = format
            .filter(|format| format.is_sound() == (kind == Medium::Sound))
            .ok_or_else(|| Diagnostic::error(path.span, kinds))?;
        let bytes = self
            .files
            .bytes(&path.text)
            .map_err(|why| Diagnostic::error(path.span, why))?;
        self.draft.tally.add_file(bytes.len(), path.span)?;
        Ok(Asset::new(format, bytes))
    }

    pub(super) fn costume(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let index = if declaration.keyword == Keyword::Backdrop {
            0
        } else {
            self.sprite_or_default(declaration.span, |_| true)?
        };
        let name = declaration.name()?;
        self.claim(Keyword::Costume, index, name)?;
        // It takes its place even if it is faulty, so that blocks and maps which name it are not
        // blamed too.
        let blank = if index == 0 {
            Art::Scene(Vec::new())
        } else {
            Art::Drawing(Vec::new())
        };
        let costume = Costume {
            span: declaration.span,
            ..Costume::new(&name.text, blank)
        };
        let number = self.put(
            |target| &mut target.costumes,
            index,
            costume,
            |old| old.name == name.text,
        );
        self.draft.sections[index]
            .tile_maps
            .retain(|(map, _)| *map != number);
        if declaration.keyword == Keyword::Tilemap {
            self.draft.sections[index]
                .tile_maps
                .push((number, declaration.clone()));
            return Ok(());
        }
        let file = declaration.get("file", |path| self.asset(path, Medium::Picture))?;
        declaration.allow(if file.is_some() {
            &["file", "center", "resolution", "flags"]
        } else {
            &["file", "flags"]
        })?;
        let costume = &mut self.draft.project.targets[index].costumes[number];
        declaration.update("flags", &mut costume.flags, shapes::flags)?;
        match file {
            Some(asset) => {
                let resolution = declaration
                    .get("resolution", |resolution| {
                        resolution.one_of(&[("1", 1), ("2", 2)])
                    })?
                    .unwrap_or(1);
                costume.art = Art::File {
                    asset,
                    center: declaration.get("center", Phrase::point)?,
                    resolution,
                };
            }
            None => self.canvas = Canvas::Of(index, number),
        }
        Ok(())
    }

    pub(super) fn shape(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let drawn = shapes::shapes(
            declaration,
            self.source,
            &self.draft.colors,
            &mut self.draft.tally,
        )?;
        self.draft.tally.add_shapes(drawn.len(), declaration.span)?;
        let Canvas::Of(index, number) = self.canvas else {
            let error = Diagnostic::error(
                declaration.span,
                "a shape belongs under a `@costume` or `@backdrop` that has no file",
            );
            return if std::mem::replace(&mut self.canvas, Canvas::Lost) == Canvas::Lost {
                Ok(())
            } else {
                Err(error)
            };
        };
        if let Some(Costume {
            art: Art::Drawing(shapes) | Art::Scene(shapes),
            ..
        }) = self.draft.project.targets[index].costumes.get_mut(number)
        {
            shapes.extend(drawn);
        }
        Ok(())
    }

    pub(super) fn sound(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let index = self.sprite_or_default(declaration.span, |_| true)?;
        let name = declaration.name()?;
        declaration.allow(&["file", "samples", "rate"])?;
        let asset = declaration.need("file", |path| self.asset(path, Medium::Sound))?;
        let length = match declaration.get("samples", Phrase::count)? {
            Some(samples) => Length {
                samples: samples.into(),
                rate: declaration.need("rate", Phrase::positive)?,
            },
            None => Length::of(&asset).map_err(|why| {
                Diagnostic::error(
                    declaration.span,
                    format!("this sound cannot be read: {why}"),
                )
            })?,
        };
        let sound = Sound {
            name: name.text.clone(),
            asset,
            length,
        };
        self.put(
            |target| &mut target.sounds,
            index,
            sound,
            |old| old.name == name.text,
        );
        Ok(())
    }
}

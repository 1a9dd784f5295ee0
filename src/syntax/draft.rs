//! Applies a file's declarations: the project with everything but its scripts read.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::declaration::{Declaration, Keyword, Phrase};
use super::line::Gap;
use super::outline::Entry;
use super::{Files, shapes};
use crate::blocks::{Language, Languages};
use crate::diagnostic::{Diagnostic, Span, excerpt};
use crate::project::{
    Art, Asset, Costume, Format, Length, List, Project, RotationStyle, Sound, Store, Target, Variable,
};
use crate::value::{Rgb, Value, number};

pub const ROTATIONS: [(&str, RotationStyle); 3] =
    [("all-around", RotationStyle::AllAround), ("left-right", RotationStyle::LeftRight), ("none", RotationStyle::None)];

/// The sprite that takes scripts and costumes which come before any `@sprite`.
const DEFAULT_SPRITE: &str = "Sprite1";

#[derive(Clone)]
pub struct Draft {
    pub project: Project,
    /// What is still to be read of each target.
    pub sections: Vec<Section>,
    pub colors: FxHashMap<String, Rgb>,
    pub languages: Languages,
}

#[derive(Clone, Default)]
pub struct Section {
    pub groups: Vec<Group>,
    pub monitors: Vec<Declaration>,
    /// A tile may be declared after its map, so these wait for the end.
    tile_maps: Vec<(usize, Declaration)>,
    costume: Option<Phrase>,
}

/// The scripts under one `@script`, or before any.
#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    pub idle: bool,
    pub lines: Vec<(Span, Gap)>,
}

struct Drafter<'a> {
    source: &'a str,
    files: &'a dyn Files,
    draft: Draft,
    /// The target that declarations and scripts go to.
    section: Option<usize>,
    /// Comments that stand before any section.
    early: Vec<(Span, Gap)>,
    canvas: Canvas,
}

/// Where shapes go.
#[derive(Clone, Copy, PartialEq)]
enum Canvas {
    None,
    /// The last costume of this target.
    Of(usize),
    /// Its declaration was faulty, and that has been said.
    Lost,
}

pub fn read(source: &str, entries: &[Entry], files: &dyn Files, diagnostics: &mut Vec<Diagnostic>) -> Draft {
    let draft = Draft {
        project: Project::default(),
        sections: vec![Section::default()],
        colors: FxHashMap::default(),
        languages: Languages::NONE,
    };
    let mut drafter = Drafter { source, files, draft, section: None, early: Vec::new(), canvas: Canvas::None };
    // A colour's name holds in the whole file, also above its declaration.
    let (colors, others): (Vec<_>, Vec<_>) =
        entries.iter().partition(|entry| matches!(entry, Entry::Declaration(it) if it.keyword == Keyword::Color));
    for entry in colors.into_iter().chain(others) {
        match entry {
            Entry::Declaration(declaration) => diagnostics.extend(drafter.declare(declaration).err()),
            Entry::Line(span, gap) => drafter.line(*span, *gap),
        }
    }
    drafter.finish(diagnostics)
}

impl Drafter<'_> {
    fn line(&mut self, span: Span, gap: Gap) {
        if self.section.is_none() && self.source[span.range()].trim_start().starts_with("//") {
            return self.early.push((span, gap));
        }
        let index = self.sprite_or_default();
        let groups = &mut self.draft.sections[index].groups;
        if groups.is_empty() {
            groups.push(Group::default());
        }
        let last = groups.len() - 1;
        // Comments right above a pasted script are that script's.
        let first = if gap == Gap::Declaration { Vec::new() } else { std::mem::take(&mut self.early) };
        groups[last].lines.extend(first.into_iter().chain([(span, gap)]));
    }

    fn sprite_or_default(&mut self) -> usize {
        self.section.unwrap_or_else(|| self.enter_sprite(DEFAULT_SPRITE))
    }

    fn enter_sprite(&mut self, name: &str) -> usize {
        let index = self.draft.project.sprite_index(name).unwrap_or_else(|| {
            self.draft.project.targets.push(Target::new(name));
            self.draft.sections.push(Section::default());
            self.draft.sections.len() - 1
        });
        self.enter(index)
    }

    fn enter(&mut self, index: usize) -> usize {
        let groups = &mut self.draft.sections[index].groups;
        if !groups.is_empty() {
            groups.push(Group::default());
        }
        *self.section.insert(index)
    }

    fn declare(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        use Keyword as K;
        if !matches!(declaration.keyword, K::Rect | K::Circle | K::Ellipse | K::Line | K::Polygon | K::Text | K::Pixels)
        {
            self.canvas = Canvas::None;
        }
        match declaration.keyword {
            K::Stage => self.stage(declaration),
            K::Sprite => self.sprite(declaration),
            K::Variable | K::Cloud => self.variable(declaration),
            K::List => self.list(declaration),
            K::Costume | K::Backdrop | K::Tilemap => {
                self.costume(declaration).inspect_err(|_| self.canvas = Canvas::Lost)
            }
            K::Sound => self.sound(declaration),
            K::Script => self.group(declaration),
            K::Monitor => {
                self.draft.sections[self.section.unwrap_or(0)].monitors.push(declaration.clone());
                Ok(())
            }
            K::Color => {
                let missing =
                    || Diagnostic::error(declaration.span, "`@color` needs a value, like `@color brown = #8b5a2b`");
                let [red, green, blue, _] =
                    shapes::color(&declaration.values.as_ref().ok_or_else(missing)?.0, &self.draft.colors)?;
                self.draft.colors.insert(declaration.name()?.text.to_lowercase(), Rgb([red, green, blue]));
                Ok(())
            }
            K::Language => {
                let code = declaration.name()?;
                let unknown = || {
                    Diagnostic::error(code.span, format!("Scratch has no language `{}`", excerpt(&code.text)))
                        .hint("codes look like `de` or `zh-tw`")
                };
                self.draft.languages =
                    self.draft.languages | Language::from_code(&code.text).ok_or_else(unknown)?.into();
                Ok(())
            }
            K::Rect | K::Circle | K::Ellipse | K::Line | K::Polygon | K::Text | K::Pixels => self.shape(declaration),
            K::Variant | K::Test | K::Alias => Ok(()),
            K::Vary | K::Remove => Err(Diagnostic::error(
                declaration.span,
                format!("`@{}` belongs under a `@variant`", declaration.keyword.word()),
            )),
        }
    }

    fn stage(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        self.enter(0);
        declaration.allow(&["backdrop", "volume", "tempo"])?;
        if let Some(name) = &declaration.name {
            return Err(Diagnostic::error(name.span, "the stage has no name")
                .hint("for a picture on it, write `@backdrop NAME` on the next line"));
        }
        declaration.update("backdrop", &mut self.draft.sections[0].costume, |name| Ok(Some(name.clone())))?;
        declaration.update("volume", &mut self.draft.project.targets[0].volume, Phrase::number)?;
        declaration.update("tempo", &mut self.draft.project.tempo, Phrase::positive)
    }

    fn sprite(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let index = self.enter_sprite(declaration.name.as_ref().map_or(DEFAULT_SPRITE, |name| &name.text));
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
        declaration
            .update("direction", &mut sprite.direction, |angle| Ok(number::wrap(angle.number()?, -179.0, 180.0)))?;
        declaration.update("size", &mut sprite.size, |size| {
            Phrase { text: size.text.trim_end_matches(['%', ' ']).to_owned(), ..size.clone() }.number()
        })?;
        declaration.update("visible", &mut sprite.visible, Phrase::flag)?;
        declaration.update("rotation", &mut sprite.rotation, |style| style.one_of(&ROTATIONS))?;
        declaration.update("draggable", &mut sprite.draggable, Phrase::flag)?;
        declaration.update("volume", &mut sprite.volume, Phrase::number)?;
        declaration.update("listed", &mut sprite.listed, |place| Ok(Some(place.count()? as usize)))?;
        declaration.update("costume", &mut self.draft.sections[index].costume, |name| Ok(Some(name.clone())))
    }

    /// The target that a variable or list goes to, which must not have one of that name.
    fn owner(&mut self, store: Store, declaration: &Declaration) -> Result<&mut Target, Diagnostic> {
        let name = declaration.name()?;
        let owner = &mut self.draft.project.targets
            [self.section.filter(|_| declaration.keyword != Keyword::Cloud).unwrap_or(0)];
        if owner.has(store, &name.text) { Err(twice(name)) } else { Ok(owner) }
    }

    fn variable(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        declaration.allow(&[])?;
        let value = declaration.values.as_ref().map_or(Value::ZERO, |(whole, _)| whole.value());
        let variable =
            Variable { name: declaration.name()?.text.clone(), value, cloud: declaration.keyword == Keyword::Cloud };
        self.owner(Store::Variable, declaration)?.variables.push(variable);
        Ok(())
    }

    fn list(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let items = match declaration.get("file", Phrase::copy)? {
            Some(path) => self
                .files
                .text(&path.text)
                .map_err(|why| Diagnostic::error(path.span, why))?
                .lines()
                .map(Value::from)
                .collect(),
            None => declaration.values.iter().flat_map(|(_, each)| each).map(Phrase::value).collect(),
        };
        let list = List { name: declaration.name()?.text.clone(), items };
        self.owner(Store::List, declaration)?.lists.push(list);
        Ok(())
    }

    fn asset(&self, path: &Phrase, sound: bool) -> Result<Asset, Diagnostic> {
        let format =
            Path::new(&path.text).extension().and_then(|extension| Format::from_extension(extension.to_str()?));
        let kinds =
            if sound { "a sound is a WAV or MP3 file" } else { "a picture is a PNG, JPEG, GIF, BMP or SVG file" };
        let format =
            format.filter(|format| format.is_sound() == sound).ok_or_else(|| Diagnostic::error(path.span, kinds))?;
        Ok(Asset::new(format, self.files.bytes(&path.text).map_err(|why| Diagnostic::error(path.span, why))?))
    }

    fn costume(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let index = if declaration.keyword == Keyword::Backdrop { 0 } else { self.sprite_or_default() };
        let name = declaration.name()?;
        let costumes = &mut self.draft.project.targets[index].costumes;
        if costumes.iter().any(|costume| costume.name == name.text) {
            return Err(twice(name));
        }
        // It takes its place even if it is faulty, so that blocks and maps which name it are not blamed too.
        let blank = if index == 0 { Art::Scene(Vec::new()) } else { Art::Drawing(Vec::new()) };
        costumes.push(Costume { span: declaration.span, ..Costume::new(&name.text, blank) });
        let number = costumes.len() - 1;
        if declaration.keyword == Keyword::Tilemap {
            self.draft.sections[index].tile_maps.push((number, declaration.clone()));
            return Ok(());
        }
        let file = declaration.get("file", |path| self.asset(path, false))?;
        declaration.allow(if file.is_some() {
            &["file", "center", "resolution", "flags"]
        } else {
            &["file", "flags"]
        })?;
        let costume = &mut self.draft.project.targets[index].costumes[number];
        declaration.update("flags", &mut costume.flags, shapes::flags)?;
        match file {
            Some(asset) => {
                let resolution =
                    declaration.get("resolution", |resolution| resolution.one_of(&[("1", 1), ("2", 2)]))?.unwrap_or(1);
                costume.art = Art::File { asset, center: declaration.get("center", Phrase::point)?, resolution };
            }
            None => self.canvas = Canvas::Of(index),
        }
        Ok(())
    }

    fn shape(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let drawn = shapes::shapes(declaration, self.source, &self.draft.colors)?;
        let Canvas::Of(index) = self.canvas else {
            let error = Diagnostic::error(
                declaration.span,
                "a shape belongs under a `@costume` or `@backdrop` that has no file",
            );
            return if std::mem::replace(&mut self.canvas, Canvas::Lost) == Canvas::Lost { Ok(()) } else { Err(error) };
        };
        if let Some(Costume { art: Art::Drawing(shapes) | Art::Scene(shapes), .. }) =
            self.draft.project.targets[index].costumes.last_mut()
        {
            shapes.extend(drawn);
        }
        Ok(())
    }

    fn sound(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let (index, name) = (self.sprite_or_default(), declaration.name()?);
        declaration.allow(&["file", "samples", "rate"])?;
        let asset = declaration.need("file", |path| self.asset(path, true))?;
        let length = match declaration.get("samples", Phrase::count)? {
            Some(samples) => Length { samples: samples.into(), rate: declaration.need("rate", Phrase::positive)? },
            None => Length::of(&asset)
                .map_err(|why| Diagnostic::error(declaration.span, format!("this sound cannot be read: {why}")))?,
        };
        let sounds = &mut self.draft.project.targets[index].sounds;
        sounds.push(Sound { name: name.text.clone(), asset, length });
        Ok(())
    }

    fn group(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let index = self.sprite_or_default();
        let groups = &mut self.draft.sections[index].groups;
        let name = declaration.name.as_ref();
        let repeated = name.filter(|name| groups.iter().any(|group| group.name == name.text)).map(twice);
        groups.push(Group { name: name.map(|name| name.text.clone()).unwrap_or_default(), ..Group::default() });
        declaration.allow(&["idle"])?;
        let last = groups.len() - 1;
        declaration.update("idle", &mut groups[last].idle, Phrase::flag)?;
        repeated.map_or(Ok(()), Err)
    }

    fn finish(mut self, diagnostics: &mut Vec<Diagnostic>) -> Draft {
        self.draft.sections[0].groups.insert(0, Group { lines: self.early, ..Group::default() });
        for (target, section) in self.draft.project.targets.iter_mut().zip(&self.draft.sections) {
            let is_map = |number: usize| section.tile_maps.iter().any(|(map, _)| *map == number);
            let tiles: Vec<_> = target
                .costumes
                .iter()
                .enumerate()
                .map(|(number, costume)| (!is_map(number)).then(|| costume.name.clone()))
                .collect();
            for (number, declaration) in section.tile_maps.iter().rev() {
                target.costume = *number;
                match shapes::tile_map(declaration, self.source, &tiles) {
                    Ok(map) => target.costumes[*number].art = Art::Tiles(map),
                    Err(error) => diagnostics.push(error),
                }
            }
            if let Some(name) = &section.costume {
                let names = target.costumes.iter().map(|costume| costume.name.as_str());
                match names.clone().position(|known| known == name.text) {
                    Some(number) => target.costume = number,
                    None => diagnostics.push(
                        Diagnostic::error(name.span, format!("there is no costume `{}` here", excerpt(&name.text)))
                            .suggest(&name.text, names),
                    ),
                }
            }
        }
        self.draft
    }
}

fn twice(name: &Phrase) -> Diagnostic {
    Diagnostic::error(name.span, format!("`{}` is declared twice", excerpt(&name.text)))
}

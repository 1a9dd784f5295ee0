//! Applies a file's declarations: the project with everything but its scripts read.

mod art;
mod remove;
mod stores;
mod targets;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::declaration::{Declaration, Keyword, Phrase};
use super::outline::Entry;
use super::shapes;
use crate::model::blocks::{Language, Languages};
use crate::model::diagnostic::{Diagnostic, Span, excerpt};
use crate::model::project::{Art, Project, RotationStyle, Target};
use crate::model::value::Rgb;
use crate::text::Files;
use crate::text::line::Gap;
use crate::text::size::Tally;

pub const ROTATIONS: [(&str, RotationStyle); 3] = [
    ("all-around", RotationStyle::AllAround),
    ("left-right", RotationStyle::LeftRight),
    ("none", RotationStyle::None),
];

/// The sprite that takes scripts and costumes which come before any `@sprite`.
const DEFAULT_SPRITE: &str = "Sprite1";

#[derive(Clone, Default)]
pub struct Draft {
    pub project: Project,
    /// What is still to be read of each target.
    pub sections: Vec<Section>,
    pub colors: FxHashMap<String, Rgb>,
    pub languages: Languages,
    /// How many variants lie between it and the main one, itself included.
    generation: usize,
    /// The `@vary` lines of this variant. They are not inherited.
    pub varies: Vec<VaryLine>,
    /// The inherited variables that it gives new values, with their targets.
    pub redeclared: Vec<(usize, Phrase)>,
    /// Whether it has taken away a script or a sprite that it inherited.
    pub has_removed: bool,
    pub tally: Tally,
    /// Where the lines end whose `-` is a list's bullet.
    pub bullets: Arc<FxHashSet<u32>>,
}

impl Draft {
    /// What the main variant starts from.
    pub fn blank(tally: Tally, bullets: FxHashSet<u32>) -> Draft {
        Draft {
            sections: vec![Section::default()],
            tally,
            bullets: bullets.into(),
            ..Draft::default()
        }
    }

    /// What a variant of this one starts from.
    pub fn inherited(self) -> Draft {
        Draft {
            generation: self.generation + 1,
            varies: Vec::new(),
            redeclared: Vec::new(),
            has_removed: false,
            ..self
        }
    }
}

/// A `@vary`, with the target and the script group that were chosen there.
#[derive(Clone)]
pub struct VaryLine {
    pub declaration: Declaration,
    pub target: Option<usize>,
    pub group: Option<String>,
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
    pub role: Role,
    /// The generation of the draft that declares it.
    pub generation: usize,
    pub lines: Vec<(Span, Gap)>,
}

/// What a variant's group does to an inherited one of its name.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// The group edits the inherited one if it looks like an edit.
    #[default]
    Usual,
    /// The group takes the place of the inherited one, whatever it looks like.
    Replacing,
}

struct Drafter<'a> {
    source: &'a str,
    files: &'a dyn Files,
    draft: Draft,
    /// The target that declarations and scripts go to.
    section: Option<usize>,
    /// Comments that stand before any section.
    early: Vec<(Span, Gap)>,
    /// How many groups of the stage it has inherited.
    inherited_groups: usize,
    canvas: Canvas,
    /// The names that it has declared itself, with their kinds and targets. An inherited one may be
    /// declared again.
    own: FxHashSet<(Keyword, usize, String)>,
}

/// Where shapes go.
#[derive(Clone, Copy, PartialEq)]
enum Canvas {
    None,
    /// A target, and one of its costumes.
    Of(usize, usize),
    /// Its declaration was faulty, and that has been said.
    Lost,
}

/// Adds the entries to the draft that they start from. It stops where they pass a limit.
pub fn read<'e>(
    source: &str,
    entries: impl Iterator<Item = &'e Entry> + Clone,
    draft: Draft,
    files: &dyn Files,
    diagnostics: &mut Vec<Diagnostic>,
) -> Draft {
    let mut drafter = Drafter {
        source,
        files,
        inherited_groups: draft.sections[0].groups.len(),
        draft,
        section: None,
        early: Vec::new(),
        canvas: Canvas::None,
        own: FxHashSet::default(),
    };
    // A colour's name holds in the whole file, also above its declaration.
    let is_color = |entry: &&Entry| entry.declares(Keyword::Color).is_some();
    for entry in entries
        .clone()
        .filter(is_color)
        .chain(entries.filter(|entry| !is_color(entry)))
    {
        if drafter.draft.tally.is_past_a_limit() {
            break;
        }
        match entry {
            Entry::Declaration(declaration) => {
                diagnostics.extend(drafter.declare(declaration).err())
            }
            Entry::Line(span, gap) => diagnostics.extend(drafter.line(*span, *gap).err()),
        }
    }
    drafter.finish(diagnostics)
}

impl Drafter<'_> {
    fn line(&mut self, span: Span, gap: Gap) -> Result<(), Diagnostic> {
        if self.section.is_none() && self.source[span.range()].trim_start().starts_with("//") {
            self.early.push((span, gap));
            return Ok(());
        }
        let is_pasted = self.section.is_none() && gap != Gap::Declaration;
        let index = self.sprite_or_default(span, |section| !section.groups.is_empty())?;
        // Comments right above a pasted script are that script's.
        let first = if is_pasted {
            std::mem::take(&mut self.early)
        } else {
            Vec::new()
        };
        let groups = &mut self.draft.sections[index].groups;
        let last = groups.len() - 1;
        groups[last]
            .lines
            .extend(first.into_iter().chain([(span, gap)]));
        Ok(())
    }

    /// The section that has been entered. Before any it is the default sprite; in a variant, the
    /// one that `fits`.
    fn sprite_or_default(
        &mut self,
        span: Span,
        fits: impl Fn(&Section) -> bool,
    ) -> Result<usize, Diagnostic> {
        let sprites = 1..self.draft.sections.len();
        if let Some(index) = self.section {
            return Ok(index);
        } else if self.draft.generation == 0 || sprites.is_empty() {
            return self.enter_sprite(DEFAULT_SPRITE, span);
        }
        let has_lines =
            |section: &Section| section.groups.iter().any(|group| !group.lines.is_empty());
        let is_only = sprites.len() == 1;
        let fitting: Vec<_> = sprites
            .filter(|at| {
                is_only || fits(&self.draft.sections[*at]) && has_lines(&self.draft.sections[*at])
            })
            .collect();
        let index = self.enter(fitting.first().copied().unwrap_or(1));
        let error = || {
            Diagnostic::error(span, "this could belong to several sprites")
                .hint("put `@sprite NAME` above it")
        };
        if fitting.len() == 1 {
            Ok(index)
        } else {
            Err(error())
        }
    }

    /// Refuses a name that this draft has declared before.
    fn claim(&mut self, keyword: Keyword, target: usize, name: &Phrase) -> Result<(), Diagnostic> {
        if self.own.insert((keyword, target, name.text.clone())) {
            Ok(())
        } else {
            Err(twice(name))
        }
    }

    fn new_group(&mut self, index: usize, name: &str) -> &mut Group {
        let groups = &mut self.draft.sections[index].groups;
        groups.push(Group {
            name: name.to_owned(),
            generation: self.draft.generation,
            ..Group::default()
        });
        let last = groups.len() - 1;
        &mut groups[last]
    }

    fn enter_sprite(&mut self, name: &str, span: Span) -> Result<usize, Diagnostic> {
        if let Some(index) = self.draft.project.sprite_index(name) {
            return Ok(self.enter(index));
        }
        self.draft
            .tally
            .set_sprites(self.draft.sections.len(), span)?;
        self.draft.project.targets.push(Target::new(name));
        self.draft.sections.push(Section::default());
        Ok(self.enter(self.draft.sections.len() - 1))
    }

    fn enter(&mut self, index: usize) -> usize {
        self.new_group(index, "");
        *self.section.insert(index)
    }

    fn declare(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        use Keyword as K;
        let canvas = std::mem::replace(&mut self.canvas, Canvas::None);
        match declaration.keyword {
            K::Stage => self.stage(declaration),
            K::Sprite => self.sprite(declaration),
            K::Variable | K::Cloud => self.variable(declaration),
            K::List => self.list(declaration),
            K::Costume | K::Backdrop | K::Tilemap => {
                let declared = self.costume(declaration);
                if declared.is_err() {
                    self.canvas = Canvas::Lost;
                }
                declared
            }
            K::Sound => self.sound(declaration),
            K::Script => self.group(declaration),
            K::Monitor => {
                self.draft.sections[self.section.unwrap_or(0)]
                    .monitors
                    .push(declaration.clone());
                Ok(())
            }
            K::Color => self.color(declaration),
            K::Language => self.language(declaration),
            K::Rect | K::Circle | K::Ellipse | K::Line | K::Polygon | K::Text | K::Pixels => {
                self.canvas = canvas;
                self.shape(declaration)
            }
            K::Variant | K::Test | K::Helpers | K::Alias | K::Ignore => Ok(()),
            K::Vary if self.draft.generation > 0 => {
                let group = self
                    .section
                    .and_then(|index| self.draft.sections[index].groups.last());
                let group = group
                    .map(|group| group.name.clone())
                    .filter(|name| !name.is_empty());
                self.draft.varies.push(VaryLine {
                    declaration: declaration.clone(),
                    target: self.section,
                    group,
                });
                Ok(())
            }
            K::Remove if self.draft.generation > 0 => self.remove(declaration),
            K::Vary | K::Remove => Err(Diagnostic::error(
                declaration.span,
                format!(
                    "`@{}` belongs under a `@variant`",
                    declaration.keyword.word()
                ),
            )),
        }
    }

    fn color(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let Some((value, _)) = &declaration.values else {
            let message = "`@color` needs a value, like `@color brown = #8b5a2b`";
            return Err(Diagnostic::error(declaration.span, message));
        };
        let [red, green, blue, _] = shapes::color(value, &self.draft.colors)?;
        let name = declaration.name()?.text.to_lowercase();
        self.draft.colors.insert(name, Rgb([red, green, blue]));
        Ok(())
    }

    fn language(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let code = declaration.name()?;
        let Some(language) = Language::from_code(&code.text) else {
            let message = format!("Scratch has no language `{}`", excerpt(&code.text));
            let error = Diagnostic::error(code.span, message);
            return Err(error.hint("codes look like `de` or `zh-tw`"));
        };
        self.draft.languages = self.draft.languages | language.into();
        Ok(())
    }

    /// Adds an item to one of a target's collections, or in a variant replaces its namesake. Gives
    /// its place.
    fn put<T>(
        &mut self,
        items: fn(&mut Target) -> &mut Vec<T>,
        index: usize,
        item: T,
        is_namesake: impl Fn(&T) -> bool,
    ) -> usize {
        let items = items(&mut self.draft.project.targets[index]);
        if self.draft.generation > 0
            && let Some(at) = items.iter().position(is_namesake)
        {
            items[at] = item;
            return at;
        }
        items.push(item);
        items.len() - 1
    }

    fn group(&mut self, declaration: &Declaration) -> Result<(), Diagnostic> {
        let name = declaration.name.as_ref().map_or("", |name| &name.text);
        let is_new = self.section.is_some()
            || self
                .draft
                .sections
                .iter()
                .flat_map(|section| &section.groups)
                .all(|group| group.name != name);
        let has_it =
            |section: &Section| is_new || section.groups.iter().any(|group| group.name == name);
        let index = self.sprite_or_default(declaration.span, has_it)?;
        let group = self.new_group(index, name);
        declaration.allow(&["idle", "replace", "file", "number", "containing"])?;
        declaration.update("idle", &mut group.idle, Phrase::flag)?;
        declaration.update("replace", &mut group.role, |flag| {
            Ok(if flag.flag()? {
                Role::Replacing
            } else {
                Role::Usual
            })
        })?;
        declaration
            .name
            .as_ref()
            .map_or(Ok(()), |name| self.claim(Keyword::Script, index, name))
    }

    fn finish(mut self, diagnostics: &mut Vec<Diagnostic>) -> Draft {
        if !self.early.is_empty() {
            let groups = &mut self.draft.sections[0].groups;
            groups.insert(
                self.inherited_groups.min(groups.len()),
                Group {
                    lines: self.early,
                    ..Group::default()
                },
            );
        }
        // Each variant works all the maps out anew, so their cells are not counted on.
        let mut tally = self.draft.tally;
        for (target, section) in self
            .draft
            .project
            .targets
            .iter_mut()
            .zip(&self.draft.sections)
        {
            let is_map = |number: usize| section.tile_maps.iter().any(|(map, _)| *map == number);
            let tiles: Vec<_> = target
                .costumes
                .iter()
                .enumerate()
                .map(|(number, costume)| (!is_map(number)).then(|| costume.name.clone()))
                .collect();
            for (number, declaration) in section.tile_maps.iter().rev() {
                if tally.is_past_a_limit() {
                    break;
                }
                target.costume = *number;
                match shapes::tile_map(declaration, self.source, &tiles, &mut tally) {
                    Ok(map) => target.costumes[*number].art = Art::Tiles(map),
                    Err(error) => diagnostics.push(error),
                }
            }
            if let Some(name) = &section.costume {
                let names = target.costumes.iter().map(|costume| costume.name.as_str());
                match names.clone().position(|known| known == name.text) {
                    Some(number) => target.costume = number,
                    None => diagnostics.push(
                        Diagnostic::error(
                            name.span,
                            format!("there is no costume `{}` here", excerpt(&name.text)),
                        )
                        .suggest(&name.text, names),
                    ),
                }
            }
        }
        self.draft
    }
}

pub fn twice(name: &Phrase) -> Diagnostic {
    Diagnostic::error(
        name.span,
        format!("`{}` is declared twice", excerpt(&name.text)),
    )
}

//! A variant and the one that it is compared with, and the changes between them.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::CompiledVariant;
use crate::diff::{Attribute, Change, Diff, Kind, NEW, OLD, Options, RINGS};
use crate::engine::compile::SpriteId;
use crate::model::diagnostic::{Span, printable};
use crate::model::project::Project;
use crate::output::picture::Typesetter;
use crate::output::picture::blocks::Drawing;

/// Wherever there are two of a thing, the baseline's is [`OLD`] and the variant's is [`NEW`].
pub struct Pair<'a> {
    pub variants: [&'a CompiledVariant; 2],
    pub(super) diff: Diff,
}

/// A sprite or the stage, whatever its number and its name are in one project. It is a place in
/// [`Diff::targets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Role(pub usize);

impl Role {
    pub const STAGE: Role = Role(0);
}

/// Where a block or a costume is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    /// The variant that has it.
    pub variant: String,
    pub file: String,
    pub line: usize,
    /// `line 27`, with the page or the other project where it is in one.
    pub words: String,
    pub quotation: String,
}

/// One side of a changed script.
pub struct ScriptDrawing {
    /// The blocks that the other side lacks are ringed, in red or in green.
    pub drawing: Drawing,
    pub changed: Vec<Span>,
}

impl<'a> Pair<'a> {
    pub fn new(variants: [&'a CompiledVariant; 2]) -> Pair<'a> {
        let options = Options {
            languages: variants.map(|variant| variant.dialect.language()),
            ..Options::default()
        };
        let projects = variants.map(|variant| variant.playable.project());
        Pair {
            variants,
            diff: Diff::with_options(projects, &options),
        }
    }

    /// All that differs between the two, in one line.
    pub fn changes_in_words(&self) -> String {
        let differences = self.diff.changes.iter();
        let differences = differences.filter(|change| change.kind.is_difference());
        let words: Vec<_> = differences.map(|change| change.words.as_str()).collect();
        if words.is_empty() {
            return "a block is written otherwise, and means the same".to_owned();
        }
        words.join(", and ")
    }

    pub(super) fn projects(&self) -> [&'a Project; 2] {
        self.variants.map(|variant| variant.playable.project())
    }

    /// Each role, with the sprite that has it on each side.
    pub(super) fn roles(&self) -> impl Iterator<Item = (Role, [Option<SpriteId>; 2])> {
        let sprite = |place: Option<usize>| Some(SpriteId(place? as u32));
        let targets = self.diff.targets.iter().enumerate();
        targets.map(move |(at, pair)| (Role(at), pair.places.map(sprite)))
    }

    /// The sprite that has a role in either project, or in one with some of the changes undone.
    pub(super) fn sprite_in(&self, role: Role, project: &Project) -> Option<SpriteId> {
        if role == Role::STAGE {
            return Some(SpriteId::STAGE);
        }
        let places = self.diff.targets[role.0].places;
        [NEW, OLD].into_iter().find_map(|side| {
            let name = &self.projects()[side].targets[places[side]?].name;
            Some(SpriteId(project.sprite_index(name)? as u32))
        })
    }

    /// The role of each of such a project's targets.
    pub(super) fn roles_in(&self, project: &Project) -> Vec<Role> {
        let mut roles = vec![Role::STAGE; project.targets.len()];
        for (role, _) in self.roles() {
            if let Some(sprite) = self.sprite_in(role, project) {
                roles[sprite.index()] = role;
            }
        }
        roles
    }

    pub(super) fn cite(&self, side: usize, span: Span) -> Citation {
        let variant = self.variants[side];
        let source = &variant.source;
        let mut words = source.cite(span);
        if !Arc::ptr_eq(source, &self.variants[NEW].source) {
            words += &format!(" in {}", printable(&variant.name));
        }
        Citation {
            variant: variant.name.clone(),
            file: source.position(span).file.to_owned(),
            line: source.line(span),
            words,
            quotation: variant.quote(span),
        }
    }

    /// In the variant, or in the baseline for what has been removed.
    pub(super) fn cite_change(&self, change: &Change) -> Option<Citation> {
        [NEW, OLD].into_iter().find_map(|side| {
            let span = *change.spans[side].first()?;
            (span != Span::default()).then(|| self.cite(side, span))
        })
    }

    /// The changes to pictures. They can be seen, though no sprite does anything else.
    pub(super) fn redrawn(&self) -> impl Iterator<Item = &Change> {
        let changes = self.diff.changes.iter();
        changes.filter(|change| {
            matches!(
                change.kind,
                Kind::Costume(_) | Kind::Attribute(Attribute::Costume)
            )
        })
    }

    /// Each script that has changed, with its sprite's name, as each side has it.
    pub fn changed_scripts(
        &self,
        most: usize,
        typesetter: &mut Typesetter,
    ) -> Vec<(&str, [Option<ScriptDrawing>; 2])> {
        let language = self.variants[NEW].dialect.language();
        let mut drawn = Vec::new();
        for target in &self.diff.targets {
            for script in &target.scripts {
                let changes = &self.diff.changes[script.changes.clone()];
                let is_same = changes.is_empty() && !script.places.contains(&None);
                if is_same || script.is_loose || drawn.len() == most {
                    continue;
                }
                let sides = [OLD, NEW].map(|side| {
                    let owner = &self.projects()[side].targets[target.places[side]?];
                    let blocks = &owner.scripts[script.places[side]?].blocks[..];
                    let mut drawing = Drawing::new([blocks], language, typesetter);
                    let spans = changes.iter().flat_map(|change| &change.spans[side]);
                    let changed: Vec<Span> = spans.copied().collect();
                    let ringed: FxHashSet<&Span> = changed.iter().collect();
                    drawing.highlight(|span| ringed.contains(&span), RINGS[side]);
                    Some(ScriptDrawing { drawing, changed })
                });
                drawn.push((target.name.as_str(), sides));
            }
        }
        drawn
    }
}

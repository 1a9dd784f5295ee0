//! Writes a lesson's scripts as a project, and reads that back.

use std::fmt::Write;

use super::SPRITE;
use super::owners::Owner;
use super::stand_ins::Mentions;
use super::versions::{IdleKind, Lesson, Stack};
use crate::model::blocks::Language;
use crate::model::diagnostic::Source;
use crate::model::project::{Costume, Project, Script, Target};
use crate::text::{Care, Document, MAIN, NoFiles, StackPrinter, phrase, same_stack};

pub struct Scaffold<'a> {
    lesson: &'a Lesson,
    /// The names of the sprites that have pieces.
    sprites: Vec<&'a str>,
    mentions: &'a Mentions,
    mentions_of: &'a dyn Fn(&Owner) -> Mentions,
}

/// Prints stacks among the names that the finished file will have.
struct Speller<'a> {
    project: &'a Project,
    printer: StackPrinter<'a>,
}

pub fn variant_name(number: usize) -> String {
    format!("piece {number}")
}

fn place_of(owner: &Owner, project: &Project) -> Option<usize> {
    match owner {
        Owner::Stage => Some(0),
        Owner::Sprite(name) => project.sprite_index(name),
    }
}

impl Speller<'_> {
    fn spelt(&self, owner: &Owner, stack: &Stack) -> String {
        match &stack.kept {
            Some(lines) => lines.clone(),
            None => self
                .printer
                .print(place_of(owner, self.project).unwrap_or(0), &stack.blocks),
        }
    }
}

impl<'a> Scaffold<'a> {
    pub fn new(
        lesson: &'a Lesson,
        owners: &'a [Owner],
        mentions: &'a Mentions,
        mentions_of: &'a dyn Fn(&Owner) -> Mentions,
    ) -> Scaffold<'a> {
        let mut sprites = Vec::new();
        for owner in owners {
            if let Owner::Sprite(name) = owner
                && !sprites.contains(&name.as_str())
            {
                sprites.push(name.as_str());
            }
        }
        Scaffold {
            lesson,
            sprites,
            mentions,
            mentions_of,
        }
    }

    pub fn text(&self, language: Language, care: Care) -> String {
        let project = self.names_and_scripts();
        let speller = Speller {
            project: &project,
            printer: StackPrinter::new(&project, language, care),
        };
        self.targets(&speller) + &self.variants(&speller)
    }

    /// What decides how the file's lines are read. It declares no variable.
    fn names_and_scripts(&self) -> Project {
        let mut project = Project::default();
        let extras = self
            .mentions
            .sprites
            .iter()
            .map(String::as_str)
            .filter(|name| !self.sprites.contains(name));
        project
            .targets
            .extend(self.sprites.iter().copied().chain(extras).map(Target::new));
        for name in &self.mentions.backdrops {
            project.targets[0].costumes.push(Costume {
                name: name.clone(),
                ..Costume::blank_backdrop()
            });
        }
        let mut add = |owner: &Owner, stack: &Stack| {
            let at = place_of(owner, &project).unwrap_or(0);
            project.targets[at].scripts.push(Script {
                blocks: stack.blocks.clone(),
            });
        };
        for lineage in &self.lesson.lineages {
            for (_, version) in &lineage.versions {
                add(&lineage.owner, version);
            }
        }
        for idle_part in &self.lesson.idle_parts {
            if let IdleKind::Hint(stacks) = &idle_part.kind {
                stacks.iter().for_each(|stack| add(&idle_part.owner, stack));
            }
        }
        project
    }

    /// The stage and the sprites, with the scripts' first versions.
    fn targets(&self, speller: &Speller<'_>) -> String {
        let mut text = format!(
            "\n@stage\n{}{}",
            self.mentions.backdrops(),
            (self.mentions_of)(&Owner::Stage).sounds()
        );
        text += &self.scripts_of(&Owner::Stage, speller);
        text += &self.mentions.extras(|extra| self.sprites.contains(&extra));
        for (&name, at) in self.sprites.iter().zip(0..) {
            let owner = Owner::Sprite(name.to_owned());
            let is_pictured = name != SPRITE;
            let guess = if is_pictured {
                "the page shows this sprite above these scripts"
            } else {
                "all the scripts belong to one sprite"
            };
            let place = if at == 0 {
                String::new()
            } else {
                format!(" x={} y=80", 110 * ((at - 1) % 4) - 165)
            };
            let _ = writeln!(
                text,
                "\n// A guess: {guess}.\n@sprite {}{place}",
                phrase(name)
            );
            let own = (self.mentions_of)(&owner);
            text += &(own.costumes(is_pictured.then_some(name))
                + &own.sounds()
                + &self.scripts_of(&owner, speller));
        }
        text
    }

    fn scripts_of(&self, owner: &Owner, speller: &Speller<'_>) -> String {
        let mut text = String::new();
        for lineage in self
            .lesson
            .lineages
            .iter()
            .filter(|lineage| lineage.owner == *owner)
        {
            let _ = write!(
                text,
                "\n@script {}\n{}",
                lineage.name,
                speller.spelt(owner, lineage.after(0))
            );
        }
        for idle_part in self
            .lesson
            .idle_parts
            .iter()
            .filter(|idle_part| idle_part.owner == *owner)
        {
            let number = idle_part.number;
            match &idle_part.kind {
                IdleKind::Hint(stacks) => {
                    let guess =
                        "A guess: these blocks have no hat, so they are a hint and do not run.";
                    let spelt: Vec<_> = stacks
                        .iter()
                        .map(|stack| speller.spelt(owner, stack))
                        .collect();
                    let _ = write!(
                        text,
                        "\n@script hint {number} idle=true\n// {guess}\n{}",
                        spelt.join("\n")
                    );
                }
                IdleKind::LeftOut { mistake, lines } => {
                    let _ = writeln!(text, "\n// Piece {number} is left out: {mistake}.");
                    text.extend(lines.lines().flat_map(|line| ["// ", line, "\n"]));
                }
            }
        }
        text
    }

    fn variants(&self, speller: &Speller<'_>) -> String {
        let mut text = String::new();
        let mut from = String::new();
        for revision in &self.lesson.revisions {
            let variant = variant_name(revision.number);
            let target = match &revision.owner {
                Owner::Sprite(name) => format!("sprite {}", phrase(name)),
                Owner::Stage => "stage".to_owned(),
            };
            let _ = write!(text, "\n@variant {variant}{from}\n@{target}\n");
            for lineage in revision.changed.iter().map(|at| &self.lesson.lineages[*at]) {
                let name = &lineage.name;
                let _ = writeln!(
                    text,
                    "@script {name} replace=true\n// A guess: {variant} is a later version of {name}."
                );
                text += &speller.spelt(&lineage.owner, lineage.after(revision.number));
            }
            from = format!(" from={variant}");
        }
        text
    }

    /// Whether each variant of a text has the scripts that it should.
    pub fn is_meant_by(&self, text: &str) -> bool {
        let mut source = Source::new("", text);
        let mut document = Document::new(&mut source, &NoFiles);
        let revisions = self
            .lesson
            .revisions
            .iter()
            .map(|revision| (revision.number, variant_name(revision.number)));
        [(0, MAIN.to_owned())]
            .into_iter()
            .chain(revisions)
            .all(|(number, name)| {
                document
                    .variants(&name)
                    .is_some_and(|read| read.iter().all(|it| self.has_scripts(&it.project, number)))
            })
    }

    /// Whether a project has each printed script as it is after the piece with this number.
    fn has_scripts(&self, project: &Project, number: usize) -> bool {
        let mut unmatched: Vec<_> = project
            .targets
            .iter()
            .map(|target| target.scripts.iter())
            .collect();
        self.lesson.lineages.iter().all(|lineage| {
            let meant = lineage.after(number);
            let Some(at) = place_of(&lineage.owner, project) else {
                return false;
            };
            meant.kept.is_some()
                || unmatched[at].any(|read| same_stack(&read.blocks, &meant.blocks))
        })
    }
}

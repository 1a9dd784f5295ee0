//! Opens what a page names, or says what must be fetched first.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::disk::Fetched;
use super::lane::Lane;
use super::request::{Opening, Variants};
use crate::engine::compile::Purpose;
use crate::engine::stage::Fonts;
use crate::model::blocks::Language;
use crate::model::diagnostic::{Code, Diagnostic, Source};
use crate::model::limits;
use crate::model::resource::Resource;
use crate::open::{self, Contents, FileError, Kind, Sources, Wanted};
use crate::output::bundle::needs;
use crate::replay::driver::Scenario;
use crate::replay::recording::Recording;
use crate::replay::scene::Scene;
use crate::text::{PageKind, Variant};

/// Why there is nothing to play yet.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Unopened {
    /// The page fetches these, and asks a fresh engine again.
    Needs {
        files: Vec<String>,
        resources: Vec<&'static str>,
    },
    Error(String),
}

impl From<FileError> for Unopened {
    fn from(error: FileError) -> Unopened {
        Unopened::Error(error.to_string())
    }
}

pub struct Opener<'a> {
    pub disk: &'a Fetched,
    /// The names of the resources that have been handed in.
    pub resources: &'a [String],
    pub opening: &'a Opening,
}

impl Opener<'_> {
    pub fn lanes(&self) -> Result<Vec<Lane>, Unopened> {
        let scenario = Scenario::new(self.opening.seed, self.recording()?);
        let scene = self.scene()?;
        let read = self.read_all();
        self.require(self.disk.take_wanted(), self.resources_for(read.as_deref()))?;
        let purpose = if self.opening.lights {
            Purpose::Stepping
        } else {
            Purpose::Running
        };
        let mut lanes: Vec<Lane> = Vec::new();
        let read = read?;
        let count = read.iter().map(|contents| contents.variants.len()).sum();
        if count > limits::SHOWN_VARIANTS {
            let most = limits::SHOWN_VARIANTS;
            return Err(Unopened::Error(format!(
                "these are {count} variants, and a page shows at most {most}"
            )));
        }
        for mut contents in read {
            if self.opening.lights {
                contents.add_listing();
            }
            refuse_errors(&contents.source, &contents.diagnostics)?;
            for variant in std::mem::take(&mut contents.variants) {
                let mut scenario = scenario.clone();
                scene
                    .add_to(&mut scenario, &variant.project)
                    .map_err(Unopened::Error)?;
                let lane = Lane::new(
                    variant,
                    &contents.source,
                    lanes.first(),
                    purpose,
                    &scenario,
                    count,
                );
                contents.look_over(lane.playable());
                refuse_errors(&contents.source, &contents.diagnostics)?;
                lanes.push(lane);
            }
        }
        Ok(lanes)
    }

    fn recording(&self) -> Result<Recording, Unopened> {
        let text = self.opening.input.as_deref().unwrap_or_default();
        let source = Source::new(
            "the input",
            open::decode(Path::new("the input"), text.as_bytes())?,
        );
        Recording::parse(&source.text).map_err(|errors| mistakes(&source, errors.iter()))
    }

    fn scene(&self) -> Result<Scene, Unopened> {
        let Some(text) = &self.opening.scene else {
            return Ok(Scene::default());
        };
        serde_json::from_str(text)
            .map_err(|error| Unopened::Error(format!("the scene cannot be read: {error}")))
    }

    fn is_lesson(&self) -> bool {
        let is_page = |path: &Path| PageKind::of(path).is_some() && !open::may_be_project(path);
        self.opening
            .sources
            .iter()
            .all(|name| is_page(Path::new(name)))
    }

    fn read_all(&self) -> Result<Vec<Contents>, FileError> {
        let Opening {
            sources,
            starter,
            variants,
            ..
        } = self.opening;
        let paths: Vec<PathBuf> = sources.iter().map(PathBuf::from).collect();
        let wanted = match variants {
            Variants::All => Wanted::AllVariants,
            Variants::Named(names) if !names.is_empty() => Wanted::Variants(names),
            Variants::Default | Variants::Named(_) => Wanted::Default,
        };
        let sources = Sources {
            allowed: &[],
            starter: starter.as_deref().map(Path::new),
        };
        if paths.is_empty() {
            Err(FileError::reading(Path::new("a project"), "none is named"))
        } else if self.is_lesson() {
            Ok(vec![
                open::follow(self.disk, &paths, sources)?.into_contents(wanted)?,
            ])
        } else {
            paths
                .iter()
                .map(|path| open::read(self.disk, path, sources, wanted))
                .collect()
        }
    }

    fn resources_for(&self, read: Result<&[Contents], &FileError>) -> Vec<&'static Resource> {
        let mut resources = Vec::new();
        // Whether a page's lines are blocks depends on the languages, and stand-ins have labels.
        if self.is_lesson() && (read.is_err() || self.opening.starter.is_none()) {
            resources.extend(Language::RESOURCES);
            resources.extend(Fonts::resources().next());
        }
        for contents in read.unwrap_or_default() {
            let may_be_foreign =
                |it: &Diagnostic| it.is_error() && it.code != Code::File || it.code == Code::Markup;
            if contents.diagnostics.iter().any(may_be_foreign) {
                resources.extend(Language::RESOURCES);
            }
            for Variant {
                project, dialect, ..
            } in &contents.variants
            {
                resources.extend(needs::fonts(project));
                if contents.kind != Kind::Archive {
                    resources.extend(needs::languages(project, dialect.language()));
                }
            }
        }
        resources
    }

    fn require(
        &self,
        files: Vec<String>,
        resources: Vec<&'static Resource>,
    ) -> Result<(), Unopened> {
        let mut names: Vec<_> = resources.into_iter().map(|it| it.name).collect();
        names.retain(|name| !self.resources.iter().any(|given| given == name));
        names.sort_unstable();
        names.dedup();
        if !files.is_empty() {
            // What a project seems to need while it lacks its files may be more than it does.
            Err(Unopened::Needs {
                files,
                resources: Vec::new(),
            })
        } else if !names.is_empty() {
            Err(Unopened::Needs {
                files,
                resources: names,
            })
        } else {
            Ok(())
        }
    }
}

fn refuse_errors(source: &Source, findings: &[Diagnostic]) -> Result<(), Unopened> {
    if findings.iter().any(Diagnostic::is_error) {
        return Err(mistakes(source, findings.iter().filter(|it| it.is_error())));
    }
    Ok(())
}

fn mistakes<'a>(source: &Source, errors: impl Iterator<Item = &'a Diagnostic>) -> Unopened {
    const MOST_SHOWN: usize = 10;
    let lines: Vec<String> = errors
        .take(MOST_SHOWN)
        .map(|it| source.one_line(it))
        .collect();
    Unopened::Error(lines.join("\n"))
}

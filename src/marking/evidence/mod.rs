//! What shows a failure to someone who has not run it: a picture of the stage, and all that the
//! browser's player needs to run it again.

mod files;

use std::collections::BTreeMap;

pub use files::{File, FileKey, Files, Outbox};
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use serde::{Deserialize, Serialize};

use crate::engine::vm::{Machine, Playable};
use crate::model::blocks::Language;
use crate::model::limits;
use crate::output::picture::{self, Painter};
use crate::output::{bundle, export};
use crate::replay::driver::Scenario;
use crate::replay::scene::Scene;
use crate::testing::Trial;

/// A picture's pixels to a step of the stage.
const SCALE: f64 = 2.0 / 3.0;
/// A stage that takes more than this as a PNG shows a photograph, which JPEG packs far better.
const MOST_PNG_BYTES: usize = 16_000;
const JPEG_QUALITY: u8 = 75;

#[derive(Clone, Serialize, Deserialize)]
pub struct Evidence {
    pub picture: Picture,
    /// The error says why there is none.
    pub replay: Result<Replay, String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Picture {
    pub file: FileKey,
    pub media_type: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Replay {
    pub project: Packed,
    pub input: FileKey,
    pub scene: FileKey,
}

/// A project as the player takes it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Packed {
    /// Its text, which is named `project`, and the files that this names.
    pub files: BTreeMap<String, FileKey>,
    /// The names of the player's own files that it needs.
    pub resources: Vec<String>,
}

impl Packed {
    /// It is printed anew, so it holds neither its file's name nor any variant or test.
    pub fn new(
        playable: &Playable,
        language: Language,
        outbox: &mut Outbox,
    ) -> Result<Packed, String> {
        let project = export::with_stand_ins(playable);
        let files = bundle::project_files("project", &project, language)?;
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        if bytes > limits::REPLAYED_PROJECT_BYTES {
            let megabytes = limits::REPLAYED_PROJECT_BYTES >> 20;
            return Err(format!("the project is larger than {megabytes} MB"));
        }
        let resources = bundle::resources(&project, language).into_iter();
        Ok(Packed {
            files: files
                .into_iter()
                .map(|(name, bytes)| (name, outbox.add(&bytes)))
                .collect(),
            resources: resources.map(str::to_owned).collect(),
        })
    }
}

impl Evidence {
    /// `trial` is the run that has failed.
    pub fn new(mut trial: Trial, project: Result<Packed, String>, outbox: &mut Outbox) -> Evidence {
        Evidence {
            picture: Picture::new(&mut trial.machine, outbox),
            replay: project.and_then(|project| Replay::new(project, &trial.scenario, outbox)),
        }
    }
}

impl Replay {
    fn new(project: Packed, scenario: &Scenario, outbox: &mut Outbox) -> Result<Replay, String> {
        bundle::check_seed(scenario.seed)?;
        let scene = serde_json::to_vec(&Scene::of(scenario)).expect("it has no map");
        Ok(Replay {
            project,
            input: outbox.add(scenario.input.to_string().as_bytes()),
            scene: outbox.add(&scene),
        })
    }
}

impl Picture {
    fn new(machine: &mut Machine, outbox: &mut Outbox) -> Picture {
        let pixmap = Painter::default().picture(machine, SCALE);
        let mut bytes = picture::png(&pixmap);
        let mut media_type = "image/png";
        if bytes.len() > MOST_PNG_BYTES {
            // The stage is opaque.
            let pixels = pixmap.data().as_chunks::<4>().0;
            let colors: Vec<u8> = pixels.iter().flat_map(|it| &it[..3]).copied().collect();
            bytes.clear();
            media_type = "image/jpeg";
            JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
                .encode(
                    &colors,
                    pixmap.width(),
                    pixmap.height(),
                    ExtendedColorType::Rgb8,
                )
                .expect("the picture is small, and memory takes it");
        }
        Picture {
            file: outbox.add(&bytes),
            media_type: media_type.to_owned(),
        }
    }
}

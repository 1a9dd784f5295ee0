//! What one page holds once for all its cards: pictures, and the player with what it plays.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use indexmap::{IndexMap, IndexSet};
use serde_json::{Value as Json, json};

use crate::marking::evidence::{FileKey, Files, Packed, Picture, Replay};
use crate::model::limits;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};
use crate::output::bundle::{self, Bundle};
use crate::testing::Failure;

pub struct Stock<'a> {
    files: &'a Files,
    /// The error says why the page has no replays.
    player: Result<&'a Bundle, &'a str>,
    /// Each as SVG markup.
    pictures: IndexSet<String>,
    projects: IndexSet<&'a Packed>,
    /// In base 64.
    played: IndexMap<&'a FileKey, &'a str>,
    played_bytes: usize,
}

impl<'a> Stock<'a> {
    pub fn new(files: &'a Files, player: Result<&'a Bundle, &'a str>) -> Stock<'a> {
        Stock {
            files,
            player,
            pictures: IndexSet::new(),
            projects: IndexSet::new(),
            played: IndexMap::new(),
            played_bytes: 0,
        }
    }

    /// What `drawing.html` takes. `label` is for those who cannot see it.
    pub fn drawing(&mut self, svg: String, [width, height]: [f64; 2], label: &str) -> Json {
        let (place, _) = self.pictures.insert_full(svg);
        json!({
            "picture": place,
            "width": width.ceil() as u32,
            "height": height.ceil() as u32,
            "label": label,
        })
    }

    pub fn stage(&mut self, picture: &Picture) -> Option<Json> {
        let svg = format!(
            r#"<image width="{STAGE_WIDTH}" height="{STAGE_HEIGHT}" href="data:{};base64,{}"/>"#,
            picture.media_type,
            self.files.base64(&picture.file)?
        );
        let label = "The stage when the test failed";
        Some(self.drawing(svg, [STAGE_WIDTH, STAGE_HEIGHT], label))
    }

    /// What `page.js` takes to play a failure, or why the page cannot.
    pub fn replay(&mut self, replay: &'a Replay, failure: &Failure) -> Result<String, String> {
        const FULL: &str = "the page has no room for this project";
        self.player?;
        let mut new = IndexMap::new();
        let keys = replay.project.files.values();
        for key in keys.chain([&replay.input, &replay.scene]) {
            if !self.played.contains_key(key) {
                new.insert(key, self.files.base64(key).ok_or(FULL)?);
            }
        }
        let bytes = self.played_bytes + new.values().map(|it| it.len()).sum::<usize>();
        if bytes > limits::REPLAY_BYTES_IN_A_PAGE {
            return Err(FULL.to_owned());
        }
        self.played_bytes = bytes;
        self.played.extend(new);
        let (project, _) = self.projects.insert_full(&replay.project);
        let run = json!({
            "project": project,
            "input": replay.input,
            "scene": replay.scene,
            "seed": failure.seed,
            "frames": failure.frame,
        });
        Ok(run.to_string())
    }

    /// Gives a page's context what `page.html` takes.
    pub fn add_to(self, context: &mut Json) {
        context["player"] = self.player().unwrap_or_default();
        context["pictures"] = Json::from_iter(self.pictures);
    }

    fn player(&self) -> Option<Json> {
        let player = self.player.ok().filter(|_| !self.projects.is_empty())?;
        let mut resources = BTreeMap::new();
        let mut projects = Vec::new();
        for project in &self.projects {
            let mut keys = json!(project.files);
            for name in &project.resources {
                keys[bundle::resource_path(name)] = json!(name);
                resources.insert(name, player.resource(name).ok()?);
            }
            projects.push(keys);
        }
        let mut files = Vec::new();
        for (name, bytes) in resources {
            files.push(json!({"key": name, "content": STANDARD.encode(bytes)}));
        }
        for (key, content) in &self.played {
            files.push(json!({"key": key, "content": content}));
        }
        Some(json!({"script": player.script(), "projects": projects, "files": files}))
    }
}

//! The built player, and projects packed for it, for pages that play with no network.

pub mod needs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value as Json};

use crate::model::blocks::Language;
use crate::model::project::Project;
use crate::text;

/// The files that `web/dist` had when greenflag was built.
static BUILT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/player.rs"));

const ENGINE: &str = "engine";

#[derive(Debug, thiserror::Error)]
#[error(
    "this greenflag was built without the browser's player; in its source, run `npm --prefix web run setup`, and build it again"
)]
pub struct NotBuilt;

pub struct Bundle {
    script: &'static str,
}

pub fn player() -> Result<Bundle, NotBuilt> {
    let script = built("greenflag.js").and_then(|bytes| str::from_utf8(bytes).ok());
    script.map(|script| Bundle { script }).ok_or(NotBuilt)
}

fn built(name: &str) -> Option<&'static [u8]> {
    let mut files = BUILT.iter();
    files.find_map(|(known, bytes)| (*known == name).then_some(*bytes))
}

impl Bundle {
    /// It defines `<green-flag>`, and may stand inside `<script>`.
    pub fn script(&self) -> &'static str {
        self.script
    }

    /// A script to run before the player's, which may stand inside `<script>`. It gives the player
    /// each project under its name, and what those need. The error says why a project has no text.
    pub fn files_script(&self, projects: &[(&str, &Project, Language)]) -> Result<String, String> {
        let mut files = Files::default();
        let mut needed = Vec::new();
        for &(name, project, language) in projects {
            for (path, bytes) in project_files(name, project, language)? {
                files.add(&path, &bytes);
            }
            needed.extend(resources(project, language));
        }
        needed.sort_unstable();
        needed.dedup();
        for name in needed {
            let bytes = self.resource(name).map_err(|error| error.to_string())?;
            files.add(&resource_path(name), bytes);
        }
        Ok(files.script())
    }

    /// The engine, a font or a table, as the player fetches it.
    pub fn resource(&self, name: &str) -> Result<&'static [u8], NotBuilt> {
        built(&format!("{name}.bin")).ok_or(NotBuilt)
    }
}

/// A project's text under `name`, and the files that it names. The error says why it has no text.
pub fn project_files(
    name: &str,
    project: &Project,
    language: Language,
) -> Result<Vec<(String, Vec<u8>)>, String> {
    let printed = text::print(project, language, &format!("{name}-files"));
    if let Some(fault) = printed.fault {
        return Err(fault);
    }
    let mut files = vec![(name.to_owned(), printed.text.into_bytes())];
    for (path, asset) in printed.files {
        files.push((path, asset.bytes()?.to_vec()));
    }
    Ok(files)
}

/// The names of the player's own files that it needs for a project.
pub fn resources(project: &Project, language: Language) -> Vec<&'static str> {
    let mut needed = needs::fonts(project);
    needed.extend(needs::languages(project, language));
    let names = needed.into_iter().map(|resource| resource.name);
    [ENGINE].into_iter().chain(names).collect()
}

/// The name under which the player looks for one of those among a page's files.
pub fn resource_path(name: &str) -> String {
    format!("greenflag/{name}.bin")
}

pub fn check_seed(seed: u64) -> Result<(), String> {
    /// JavaScript has no larger whole numbers.
    const LARGEST: u64 = (1 << 53) - 1;
    if seed > LARGEST {
        return Err(format!("the player takes no seed above {LARGEST}"));
    }
    Ok(())
}

/// As [`Bundle::files_script`], for the input file that an `input` attribute names.
pub fn input_script(name: &str, text: &str) -> String {
    let mut files = Files::default();
    files.add(name, text.as_bytes());
    files.script()
}

/// The value of a `labels` attribute, in which `|` parts the names.
pub fn labels<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let escaped = names.map(|name| name.replace('\\', r"\\").replace('|', r"\|"));
    escaped.collect::<Vec<_>>().join("|")
}

#[derive(Default)]
struct Files {
    /// Each name with the place of its content.
    names: Map<String, Json>,
    contents: Vec<Vec<u8>>,
}

impl Files {
    fn add(&mut self, name: &str, bytes: &[u8]) {
        let known = self.contents.iter().position(|other| other == bytes);
        let place = known.unwrap_or_else(|| {
            self.contents.push(bytes.to_vec());
            self.contents.len() - 1
        });
        self.names.insert(name.to_owned(), place.into());
    }

    fn script(self) -> String {
        let contents: Vec<String> = self.contents.iter().map(|it| STANDARD.encode(it)).collect();
        let files = serde_json::json!({"names": self.names, "contents": contents});
        // In a name, `</script>` would end the element.
        let files = files.to_string().replace('<', "\\u003c");
        format!("(globalThis.greenflagFiles ??= []).push({files});\n")
    }
}

//! Reads `project.json` as Scratch does, oddities included.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::Error;
use super::archive::Archive;
use super::read_blocks::BlockReader;
use crate::blocks::Opcode;
use crate::diagnostic::{Diagnostic, Span, excerpt};
use crate::project::{
    Art, Asset, Block, Costume, Format, Input, Length, List, Monitor, MonitorLook, Project, RotationStyle, Slider,
    Sound, Store, Target, Variable,
};
use crate::value::{Value, number};

/// The names of a target's variables and lists, by their ids.
pub type Ids = FxHashMap<(Store, String), String>;

/// Gives the project, and a warning for each file that it lacks.
pub fn read(bytes: Arc<[u8]>) -> Result<(Project, Vec<Diagnostic>), Error> {
    if bytes.starts_with(b"ScratchV0") {
        return Err(Error::OldFormat("Scratch 1.4"));
    } else if bytes.is_empty() {
        return Err(Error::Empty);
    }
    let mut archive = Archive::open(bytes)?;
    let missing = if archive.has("sprite.json") { Error::Sprite } else { Error::NoProject };
    let text = archive.read("project.json").ok_or(missing)?.map_err(Error::Asset)?;
    // Scratch drops the backspaces that some projects have in their JSON.
    let text = encoding_rs::UTF_8.decode(&text).0.replace('\u{8}', "");
    let json: Json = serde_json::from_str(&text).map_err(|error| Error::Damaged(error.to_string()))?;
    if json.get("objName").is_some() {
        return Err(Error::OldFormat("Scratch 2"));
    }
    let mut listed: Vec<(usize, &Json)> = items(&json["targets"]).enumerate().collect();
    if listed.is_empty() || listed.iter().any(|(at, target)| (target["isStage"] == true) != (*at == 0)) {
        return Err(Error::Damaged("the first of its targets must be the stage, and no other".to_owned()));
    }
    listed[1..].sort_by_key(|(_, target)| target["layerOrder"].as_i64());

    let mut reader = Reader { archive, warnings: Vec::new() };
    let mut project = Project {
        targets: Vec::new(),
        tempo: listed[0].1["tempo"].as_f64().filter(|tempo| *tempo > 0.0).unwrap_or(60.0),
    };
    let (mut ids, mut names) = (Vec::new(), FxHashSet::default());
    for (layer, (place, json)) in listed.iter().enumerate() {
        let (mut target, own_ids) = reader.target(json)?;
        target.name = if layer == 0 { "Stage".to_owned() } else { unused_name(&target.name, &mut names) };
        target.listed = Some(*place).filter(|place| *place != layer);
        project.targets.push(target);
        ids.push(own_ids);
    }
    let messages =
        entries(&listed[0].1["broadcasts"]).map(|(id, name)| (id.as_str(), scalar(name).to_string())).collect();
    for (index, (_, json)) in listed.iter().enumerate() {
        let scripts = BlockReader::new(json, &project, index, [&ids[0], &ids[index]], &messages).scripts()?;
        (project.targets[index].scripts, project.targets[index].notes) = scripts;
    }
    for json in items(&json["monitors"]) {
        if let Some((owner, monitor)) = monitor(json, &project, &ids) {
            project.targets[owner].monitors.push(monitor);
        }
    }
    project.complete();
    Ok((project, reader.warnings))
}

pub fn items(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

pub fn entries(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    json.as_object().into_iter().flatten()
}

pub fn scalar(json: &Json) -> Value {
    match json {
        Json::String(text) => text.as_str().into(),
        Json::Bool(flag) => (*flag).into(),
        Json::Null => Value::EMPTY,
        _ => json.as_f64().map_or_else(|| json.to_string().as_str().into(), Value::Number),
    }
}

/// Scratch tells two of one name apart by a number at the end.
pub fn unused_name(name: &str, taken: &mut FxHashSet<String>) -> String {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let candidates = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
    candidates.into_iter().find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
}

struct Reader {
    archive: Archive,
    warnings: Vec<Diagnostic>,
}

impl Reader {
    fn target(&mut self, json: &Json) -> Result<(Target, Ids), Error> {
        let mut target = Target::new(name(json, "a sprite")?);
        let number = |key: &str, default| json[key].as_f64().unwrap_or(default);
        if json["isStage"] != true {
            (target.x, target.y, target.size) = (number("x", 0.0), number("y", 0.0), number("size", 100.0));
            target.direction = number::wrap(number("direction", 90.0), -179.0, 180.0);
            (target.visible, target.draggable) = (json["visible"] != false, json["draggable"] == true);
            target.rotation =
                json["rotationStyle"].as_str().and_then(RotationStyle::from_item).unwrap_or(target.rotation);
        }
        target.volume = number("volume", 100.0);

        let mut taken = FxHashSet::default();
        for costume in items(&json["costumes"]) {
            let name = unused_name(name(costume, "a costume")?, &mut taken);
            let center =
                costume["rotationCenterX"].as_f64().zip(costume["rotationCenterY"].as_f64()).map(<[f64; 2]>::from);
            let asset = self.asset(costume, &target.name, Format::Png);
            let resolution =
                if asset.format == Format::Svg || costume["bitmapResolution"].as_f64() == Some(1.0) { 1 } else { 2 };
            target.costumes.push(Costume::new(&name, Art::File { asset, center, resolution }));
        }
        let last = target
            .costumes
            .len()
            .checked_sub(1)
            .ok_or_else(|| Error::Damaged(format!("`{}` has no costume", excerpt(&target.name))))?;
        target.costume = (number("currentCostume", 0.0) as usize).min(last);

        for sound in items(&json["sounds"]) {
            let asset = self.asset(sound, &target.name, Format::Wav);
            let positive = |key: &str| sound[key].as_f64().filter(|number| *number > 0.0);
            let declared =
                positive("sampleCount").zip(positive("rate")).map(|(samples, rate)| Length { samples, rate });
            let length =
                declared.or_else(|| Length::of(&asset).ok()).unwrap_or(Length { samples: 1.0, rate: 48_000.0 });
            target.sounds.push(Sound { name: name(sound, "a sound")?.to_owned(), asset, length });
        }

        let mut ids = Ids::default();
        for (store, key) in [(Store::Variable, "variables"), (Store::List, "lists")] {
            let mut taken = FxHashSet::default();
            for (id, data) in entries(&json[key]) {
                let name = unused_name(&scalar(&data[0]).to_string(), &mut taken);
                ids.insert((store, id.clone()), name.clone());
                match store {
                    Store::Variable => target.variables.push(Variable {
                        name,
                        value: scalar(&data[1]),
                        cloud: data[2] == true && json["isStage"] == true,
                    }),
                    Store::List => target.lists.push(List { name, items: items(&data[1]).map(scalar).collect() }),
                }
            }
        }
        Ok((target, ids))
    }

    /// Scratch opens a project that lacks a file, and so does this.
    fn asset(&mut self, json: &Json, owner: &str, usual: Format) -> Asset {
        let extension = json["dataFormat"].as_str().unwrap_or(usual.extension());
        let file = json["md5ext"]
            .as_str()
            .map_or_else(|| format!("{}.{extension}", json["assetId"].as_str().unwrap_or_default()), str::to_owned);
        let format = Format::from_extension(file.rsplit('.').next().unwrap_or(extension))
            .filter(|format| format.is_sound() == usual.is_sound())
            .unwrap_or(usual);
        self.archive.asset(&file, format).unwrap_or_else(|| {
            let what = format!(
                "the file of `{}` in `{}` is not in the archive",
                excerpt(&scalar(&json["name"]).to_string()),
                excerpt(owner)
            );
            self.warnings.push(Diagnostic::warning(Span::default(), what));
            Asset::new(format, Vec::new())
        })
    }
}

fn name<'a>(json: &'a Json, of: &str) -> Result<&'a str, Error> {
    json["name"].as_str().ok_or_else(|| {
        Error::Damaged(format!("the name of {of} is {}, which is not text", excerpt(&json["name"].to_string())))
    })
}

/// A monitor and the target that it belongs to. Scratch keeps some for variables that are long gone.
fn monitor(json: &Json, project: &Project, ids: &[Ids]) -> Option<(usize, Monitor)> {
    let opcode = Opcode::from_id(json["opcode"].as_str()?)?;
    let mut owner = json["spriteName"]
        .as_str()
        .map_or(Some(0), |sprite| project.sprite_index(sprite).or((sprite == "Stage").then_some(0)))?;
    let mut reporter =
        Block::new(opcode, opcode.spec().slots.iter().map(|slot| Input::Literal(scalar(&json["params"][slot.name]))));
    if let Some((store, _)) = reporter.store() {
        let key = (store, json["id"].as_str()?.to_owned());
        owner = [owner, 0].into_iter().find(|owner| ids[*owner].contains_key(&key))?;
        reporter.inputs[0] = ids[owner][&key].as_str().into();
    }
    let pair = |first: &str, second: &str| json[first].as_f64().zip(json[second].as_f64()).map(<[f64; 2]>::from);
    let look = match json["mode"].as_str() {
        Some("large") => MonitorLook::Large,
        Some("slider") => MonitorLook::Slider,
        _ => MonitorLook::Normal,
    };
    let slider = pair("sliderMin", "sliderMax").map_or(Slider::default(), |[min, max]| Slider {
        min,
        max,
        whole: json["isDiscrete"] != false,
    });
    let size = pair("width", "height").filter(|size| opcode == Opcode::List && size.iter().all(|side| *side > 0.0));
    Monitor::can_show(&reporter).then(|| {
        (owner, Monitor { reporter, look, corner: pair("x", "y"), size, slider, visible: json["visible"] == true })
    })
}

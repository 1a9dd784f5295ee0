//! Reads `project.json` as Scratch does, oddities included.

use std::sync::Arc;

use super::Error;
use super::archive::Archive;
use super::budget::Budget;
use super::json;
use super::json::Json;
use super::names::Names;
use super::read_blocks::{BlockReader, Context};
use super::read_data::{Data, Register};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{
    Art, Asset, Block, Costume, Format, Input, Length, Monitor, MonitorLook, Project,
    RotationStyle, Slider, Sound, Store, Target,
};
use crate::model::value::number;

/// Gives the project, and warnings on what is odd about its file.
pub fn read(bytes: Arc<[u8]>) -> Result<(Project, Vec<Diagnostic>), Error> {
    let mut archive = Archive::open(bytes)?;
    let text = json::prepare(archive.project()?);
    // Hardly any file has such a number, so they are looked for only in one that does not parse as
    // it is.
    let mended;
    let json = match Json::parse(&text) {
        Err(Error::Damaged(_)) => {
            mended = json::with_infinities_spelt(&text);
            Json::parse(&mended)?
        }
        parsed => parsed?,
    };
    if json.get("objName").is_some() {
        return Err(Error::OldFormat("Scratch 2"));
    }
    let listed = json["targets"].items();
    if listed.is_empty()
        || listed
            .iter()
            .enumerate()
            .any(|(at, target)| target["isStage"].is_true() != (at == 0))
    {
        return Err(Error::Damaged(
            "the first of its targets must be the stage, and no other".to_owned(),
        ));
    }
    // Of two sprites with one name, the first in the editor's list keeps it.
    let mut names = vec!["Stage".to_owned()];
    let mut taken = Names::default();
    for sprite in &listed[1..] {
        names.push(taken.take(name(sprite, "a sprite")?));
    }
    let mut places: Vec<usize> = (0..listed.len()).collect();
    places[1..].sort_by_key(|place| {
        listed[*place]["layerOrder"]
            .as_f64()
            .map(|layer| layer as i64)
    });
    let layered: Vec<&Json<'_>> = places.iter().map(|place| &listed[*place]).collect();

    let stage = layered[0];
    let mut reader = Reader {
        archive,
        warnings: Vec::new(),
    };
    let mut context = Context {
        data: Data {
            variables: Register::new(Store::Variable, &layered),
            lists: Register::new(Store::List, &layered),
        },
        messages: stage["broadcasts"]
            .entries()
            .iter()
            .map(|(id, name)| (&**id, name))
            .collect(),
        budget: Budget::default(),
    };
    let tempo = stage["tempo"]
        .as_f64()
        .filter(|tempo| *tempo > 0.0)
        .unwrap_or(60.0);
    let mut project = Project {
        targets: Vec::new(),
        tempo,
        ..Project::default()
    };
    for (layer, place) in places.into_iter().enumerate() {
        let mut target = reader.target(layered[layer], &names[place])?;
        target.listed = (place != layer).then_some(place);
        for store in [Store::Variable, Store::List] {
            context
                .data
                .of(store)
                .declare(layered[layer], &mut target, &mut context.budget)?;
        }
        project.targets.push(target);
    }
    // Scratch keeps monitors of variables that are long gone, so they are read before blocks can
    // make any.
    for json in json["monitors"].items() {
        if let Some((owner, monitor)) = monitor(json, &project, &mut context.data) {
            context.budget.add_block(&monitor.reporter)?;
            project.targets[owner].monitors.push(monitor);
        }
    }
    for (layer, target) in project.targets.iter_mut().enumerate() {
        let read = BlockReader::read(layered[layer], layer, &mut context)?;
        target.scripts = read.scripts;
        target.notes = read.notes;
        if read.shares_a_reporter {
            reader.warnings.push(shared_reporter(&target.name));
        }
    }
    super::ignored::take_comments(&mut project, &mut reader.warnings);
    project.complete();
    Ok((project, reader.warnings))
}

/// Scratch hands a reporter's value only to the input that it came upon last, and the others keep
/// what they had.
fn shared_reporter(owner: &str) -> Diagnostic {
    let message = format!(
        "several inputs in `{}` share one reporter; here each gets its value, but in Scratch some can get an old one or none",
        excerpt(owner)
    );
    Diagnostic::warning(Span::default(), message).code(Code::NotScratch)
}

struct Reader {
    archive: Archive,
    warnings: Vec<Diagnostic>,
}

impl Reader {
    /// A target without its data and scripts.
    fn target(&mut self, json: &Json<'_>, own_name: &str) -> Result<Target, Error> {
        let mut target = Target::new(own_name);
        let number = |key: &str, default| json[key].as_f64().unwrap_or(default);
        if !json["isStage"].is_true() {
            (target.x, target.y, target.size) =
                (number("x", 0.0), number("y", 0.0), number("size", 100.0));
            target.direction = number::wrap(number("direction", 90.0), -179.0, 180.0);
            target.visible = json["visible"].as_bool().unwrap_or(true);
            target.draggable = json["draggable"].is_true();
            target.rotation = json["rotationStyle"]
                .as_str()
                .and_then(RotationStyle::from_item)
                .unwrap_or(target.rotation);
        }
        target.volume = number("volume", 100.0);

        let mut taken = Names::default();
        for costume in json["costumes"].items() {
            let name = taken.take(name(costume, "a costume")?);
            let center = costume["rotationCenterX"]
                .as_f64()
                .zip(costume["rotationCenterY"].as_f64())
                .map(<[f64; 2]>::from);
            let asset = self.asset(costume, &target.name, Format::Png);
            let resolution = if asset.format == Format::Svg
                || costume["bitmapResolution"].as_f64() == Some(1.0)
            {
                1
            } else {
                2
            };
            target.costumes.push(Costume::new(
                &name,
                Art::File {
                    asset,
                    center,
                    resolution,
                },
            ));
        }
        let last =
            target.costumes.len().checked_sub(1).ok_or_else(|| {
                Error::Damaged(format!("`{}` has no costume", excerpt(&target.name)))
            })?;
        target.costume = (number("currentCostume", 0.0) as usize).min(last);

        for sound in json["sounds"].items() {
            let asset = self.asset(sound, &target.name, Format::Wav);
            let positive = |key: &str| sound[key].as_f64().filter(|number| *number > 0.0);
            let declared = positive("sampleCount")
                .zip(positive("rate"))
                .map(|(samples, rate)| Length { samples, rate });
            let length = declared
                .or_else(|| Length::of(&asset).ok())
                .unwrap_or(Length {
                    samples: 1.0,
                    rate: 48_000.0,
                });
            target.sounds.push(Sound {
                name: name(sound, "a sound")?.to_owned(),
                asset,
                length,
            });
        }
        Ok(target)
    }

    /// Scratch opens a project that lacks a file, and so does this.
    fn asset(&mut self, json: &Json<'_>, owner: &str, usual: Format) -> Asset {
        let extension = json["dataFormat"].as_str().unwrap_or(usual.extension());
        // Scratch finds a costume's file by its id, and a sound's by `md5ext`. Each is tried for
        // both.
        let by_id = format!(
            "{}.{extension}",
            json["assetId"].as_str().unwrap_or_default()
        );
        let by_md5 = json["md5ext"].as_str().unwrap_or(&by_id);
        let [first, second] = if usual.is_sound() {
            [by_md5, &by_id]
        } else {
            [&by_id, by_md5]
        };
        let file = if self.archive.has(first) {
            first
        } else {
            second
        };
        let format = Format::from_extension(file.rsplit('.').next().unwrap_or(extension))
            .filter(|format| format.is_sound() == usual.is_sound())
            .unwrap_or(usual);
        self.archive.asset(file, format).unwrap_or_else(|| {
            let what = format!(
                "the file of `{}` in `{}` is not in the archive",
                excerpt(&json["name"].to_name()),
                excerpt(owner)
            );
            let warning = Diagnostic::warning(Span::default(), what)
                .hint("add it again in Scratch, and save the project once more");
            self.warnings.push(warning.code(Code::File));
            Asset::missing(format)
        })
    }
}

fn name<'a>(json: &'a Json<'_>, of: &str) -> Result<&'a str, Error> {
    match &json["name"] {
        Json::Text(name) => Ok(name),
        Json::Null => Err(Error::Damaged(format!("{of} has no name"))),
        other => Err(Error::Damaged(format!(
            "the name of {of} is {}, which is not text",
            excerpt(&other.to_name())
        ))),
    }
}

/// A monitor and the target that it belongs to.
fn monitor(json: &Json<'_>, project: &Project, data: &mut Data) -> Option<(usize, Monitor)> {
    let opcode = Opcode::from_id(json["opcode"].as_str()?)?;
    let mut owner = json["spriteName"].as_str().map_or(Some(0), |sprite| {
        project
            .sprite_index(sprite)
            .or((sprite == "Stage").then_some(0))
    })?;
    let mut reporter = Block::new(
        opcode,
        opcode
            .spec()
            .slots
            .iter()
            .map(|slot| Input::Literal(json["params"][slot.name].to_value())),
    );
    if let Some((store, _)) = reporter.store() {
        let (declarer, name) = data.of(store).find(owner, json["id"].as_str()?)?;
        owner = declarer;
        reporter.inputs[0] = name.into();
    }
    let pair = |first: &str, second: &str| {
        json[first]
            .as_f64()
            .zip(json[second].as_f64())
            .map(<[f64; 2]>::from)
    };
    let look = match json["mode"].as_str() {
        Some("large") => MonitorLook::Large,
        Some("slider") => MonitorLook::Slider,
        _ => MonitorLook::Normal,
    };
    let slider = pair("sliderMin", "sliderMax").map_or(Slider::default(), |[min, max]| Slider {
        min,
        max,
        whole: json["isDiscrete"].as_bool().unwrap_or(true),
    });
    let size = pair("width", "height")
        .filter(|size| opcode == Opcode::List && size.iter().all(|side| *side > 0.0));
    Monitor::can_show(&reporter).then(|| {
        (
            owner,
            Monitor {
                reporter,
                look,
                corner: pair("x", "y"),
                size,
                slider,
                visible: json["visible"].is_true(),
            },
        )
    })
}

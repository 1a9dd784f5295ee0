//! Writes a project as an `.sb3` that Scratch's editor opens.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufWriter, Cursor, Write};

use md5::{Digest, Md5};
use serde_json::{Value as Json, json};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;

use super::conform::conform;
use super::write_blocks::{BlockWriter, Messages, WrittenBlocks};
use super::write_data::{DataIds, scalar, spelt, write_data};
use super::{Error, tiles};
use crate::model::blocks::Opcode;
use crate::model::limits;
use crate::model::project::{Art, Asset, Input, Monitor, MonitorLook, Project, Target};

/// `pictures` has each costume in turn as a file with its centre given. The same project always
/// gives the same bytes.
pub fn write(mut project: Project, pictures: impl Iterator<Item = Art>) -> Result<Vec<u8>, Error> {
    tiles::lower(&mut project);
    for (costume, art) in project
        .targets
        .iter_mut()
        .flat_map(|target| &mut target.costumes)
        .zip(pictures)
    {
        costume.art = art;
    }
    conform(&mut project);
    // This limit is the one that a text passes most easily, and is known before the long work of
    // writing.
    let mut blocks = 0;
    for target in &project.targets {
        target.visit(&mut |_| blocks += 1);
    }
    if blocks > limits::ARCHIVE_BLOCKS {
        return Err(Error::TooManyBlocks);
    }
    let ids = DataIds::of(&project);
    let mut files = Files::new();
    let mut messages = Messages::new();
    let mut targets = Vec::new();
    for index in 0..project.targets.len() {
        let settings = target_json(&project, index, &mut files)?;
        targets.push(WrittenTarget {
            index,
            settings,
            blocks: BlockWriter::write(&project, index, &ids, &mut messages),
        });
    }
    targets[1..].sort_by_key(|target| {
        project.targets[target.index]
            .listed
            .unwrap_or(target.index)
            .max(1)
    });
    targets[0].settings["broadcasts"] = messages
        .values()
        .map(|message| (message[1].as_str().unwrap_or_default(), message[0].clone()))
        .collect();

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let packed = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Deflated);
    zip.start_file("project.json", packed)?;
    write_json(&project, &targets, &ids, BufWriter::new(&mut zip)).map_err(ZipError::Io)?;
    for (name, bytes) in files {
        // Only text and plain samples are worth packing.
        let is_plain = name.ends_with(".svg") || name.ends_with(".wav");
        let options = if is_plain {
            packed
        } else {
            packed.compression_method(zip::CompressionMethod::Stored)
        };
        zip.start_file(name, options)?;
        zip.write_all(bytes).map_err(ZipError::Io)?;
    }
    Ok(zip.finish()?.into_inner())
}

struct WrittenTarget {
    index: usize,
    /// All but its data and its blocks.
    settings: Json,
    blocks: WrittenBlocks,
}

/// Writes `project.json` in pieces, since a tree of all of it takes fifteen times the memory of its
/// text.
fn write_json(
    project: &Project,
    targets: &[WrittenTarget],
    ids: &DataIds<'_>,
    mut out: impl Write,
) -> io::Result<()> {
    out.write_all(b"{\"targets\":[")?;
    for (at, target) in targets.iter().enumerate() {
        write!(
            out,
            "{}{{{},",
            if at == 0 { "" } else { "," },
            entries(&target.settings)
        )?;
        write_data(&project.targets[target.index], target.index, &mut out)?;
        write!(out, ",\"blocks\":{{{}}}", target.blocks.blocks.join(","))?;
        write!(
            out,
            ",\"comments\":{{{}}}}}",
            target.blocks.comments.join(",")
        )?;
    }
    write!(out, "],{}}}", entries(&project_json(project, ids)))?;
    out.flush()
}

/// An object without its braces.
fn entries(object: &Json) -> String {
    let text = spelt(object);
    text[1..text.len() - 1].to_owned()
}

/// All but the targets.
fn project_json(project: &Project, ids: &DataIds<'_>) -> Json {
    let mut extensions = BTreeSet::new();
    for target in &project.targets {
        target.visit(&mut |block| {
            extensions.extend(
                Some(block.opcode.spec())
                    .filter(|spec| spec.category.is_extension())
                    .and_then(|spec| spec.id.split('_').next()),
            )
        });
    }
    let monitors = project
        .targets
        .iter()
        .enumerate()
        .flat_map(|(index, target)| target.monitors.iter().map(move |monitor| (index, monitor)));
    json!({
        "monitors": monitors.enumerate().map(|(place, (index, monitor))| monitor_json(project, ids, index, monitor, place)).collect::<Json>(),
        "extensions": extensions,
        "meta": {"semver": "3.0.0", "vm": "0.2.0", "agent": concat!("greenflag ", env!("CARGO_PKG_VERSION"))},
    })
}

type Files<'a> = BTreeMap<String, &'a [u8]>;

/// JSON has no infinity, and the schema takes no text in a number's place.
fn number(number: f64) -> Json {
    let finite = if number.is_nan() {
        0.0
    } else {
        number.clamp(f64::MIN, f64::MAX)
    };
    scalar(&finite.into())
}

fn target_json<'a>(
    project: &'a Project,
    index: usize,
    files: &mut Files<'a>,
) -> Result<Json, Error> {
    let target: &Target = &project.targets[index];
    let mut costumes = Vec::new();
    for costume in &target.costumes {
        let Art::File {
            asset,
            center: Some([x, y]),
            resolution,
        } = &costume.art
        else {
            return Err(Error::Asset(format!(
                "the costume `{}` has not been made a file",
                costume.name
            )));
        };
        costumes.push(merged(
            asset_json(&costume.name, asset, files)?,
            json!({"bitmapResolution": resolution, "rotationCenterX": number(*x), "rotationCenterY": number(*y)}),
        ));
    }
    let mut sounds = Vec::new();
    for sound in &target.sounds {
        sounds.push(merged(
            asset_json(&sound.name, &sound.asset, files)?,
            json!({"rate": number(sound.length.rate), "sampleCount": number(sound.length.samples)}),
        ));
    }
    let common = json!({
        "isStage": index == 0, "name": target.name, "broadcasts": {},
        "currentCostume": target.costume, "costumes": costumes, "sounds": sounds, "volume": number(target.volume), "layerOrder": index,
    });
    let own = if index == 0 {
        json!({"tempo": number(project.tempo), "videoTransparency": 50, "videoState": "on", "textToSpeechLanguage": null})
    } else {
        json!({
            "visible": target.visible, "x": number(target.x), "y": number(target.y), "size": number(target.size),
            "direction": number(target.direction), "draggable": target.draggable, "rotationStyle": target.rotation.item(),
        })
    };
    Ok(merged(common, own))
}

fn merged(mut first: Json, mut second: Json) -> Json {
    if let (Some(first), Some(second)) = (first.as_object_mut(), second.as_object_mut()) {
        first.append(second);
    }
    first
}

fn asset_json<'a>(name: &str, asset: &'a Asset, files: &mut Files<'a>) -> Result<Json, Error> {
    let bytes = asset.bytes().map_err(Error::Asset)?;
    let id: String = Md5::digest(bytes)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    let file = format!("{id}.{}", asset.format.extension());
    files.insert(file.clone(), bytes);
    Ok(json!({"name": name, "assetId": id, "dataFormat": asset.format.extension(), "md5ext": file}))
}

fn monitor_json(
    project: &Project,
    ids: &DataIds<'_>,
    index: usize,
    monitor: &Monitor,
    place: usize,
) -> Json {
    let (reporter, spec) = (&monitor.reporter, monitor.reporter.opcode.spec());
    let stored = reporter
        .store()
        .map(|(store, name)| ids.reference(index, store, name));
    let owner = stored.as_ref().map_or(index, |stored| stored.owner);
    let item = |input: &Input| {
        stored
            .as_ref()
            .map_or_else(|| input.name(), |stored| stored.name.clone())
    };
    let id = match &stored {
        Some(stored) => stored.id.clone(),
        None if reporter.opcode == Opcode::Tempo => spec.id.to_owned(),
        None => reporter.inputs.iter().fold(
            spec.id.split_once('_').unwrap_or_default().1.to_owned(),
            |id, item| format!("{id}_{}", item.name().to_lowercase()),
        ),
    };
    let mode = match monitor.look {
        _ if reporter.opcode == Opcode::List => "list",
        MonitorLook::Normal => "default",
        MonitorLook::Large => "large",
        MonitorLook::Slider => "slider",
    };
    let ([x, y], [width, height]) = (
        monitor
            .corner
            .unwrap_or([5.0, 5.0 + 27.0 * (place % 13) as f64]),
        monitor.size.unwrap_or_default(),
    );
    json!({
        "id": id, "mode": mode, "opcode": spec.id,
        "params": spec.slots.iter().zip(&reporter.inputs).map(|(slot, input)| (slot.name, item(input))).collect::<Json>(),
        "spriteName": (owner > 0).then(|| &project.targets[owner].name),
        "value": if reporter.opcode == Opcode::List { json!([]) } else { json!(0) },
        "width": number(width), "height": number(height), "x": number(x), "y": number(y), "visible": monitor.visible,
        "sliderMin": number(monitor.slider.min), "sliderMax": number(monitor.slider.max), "isDiscrete": monitor.slider.whole,
    })
}

//! Writes a project as an `.sb3` that Scratch's editor opens.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use md5::{Digest, Md5};
use serde_json::{Map, Value as Json, json};
use zip::write::SimpleFileOptions;

use super::write_blocks::BlockWriter;
use super::{Error, tiles};
use crate::blocks::Opcode;
use crate::project::{Art, Asset, Monitor, MonitorLook, Project, Store, Target};
use crate::value::Value;

/// `pictures` has each costume in turn as a file with its centre given. The same project always gives the same bytes.
pub fn write(mut project: Project, pictures: impl Iterator<Item = Art>) -> Result<Vec<u8>, Error> {
    tiles::lower(&mut project);
    for (costume, art) in project.targets.iter_mut().flat_map(|target| &mut target.costumes).zip(pictures) {
        costume.art = art;
    }
    let (mut files, mut messages) = (Files::new(), Map::new());
    let mut targets = Vec::new();
    for (index, target) in project.targets.iter().enumerate() {
        let mut json = target_json(&project, index, &mut files)?;
        let written = BlockWriter::write(&project, index, &mut messages);
        (json["blocks"], json["comments"]) = (written.blocks.into(), written.comments.into());
        targets.push((if index == 0 { 0 } else { target.listed.unwrap_or(index).max(1) }, json));
    }
    targets.sort_by_key(|(place, _)| *place);
    targets[0].1["broadcasts"] =
        messages.values().map(|message| (message[1].as_str().unwrap_or_default(), message[0].clone())).collect();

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
    let json = json!({
        "targets": targets.into_iter().map(|(_, json)| json).collect::<Json>(),
        "monitors": monitors.enumerate().map(|(place, (index, monitor))| monitor_json(&project, index, monitor, place)).collect::<Json>(),
        "extensions": extensions,
        "meta": {"semver": "3.0.0", "vm": "0.2.0", "agent": concat!("greenflag ", env!("CARGO_PKG_VERSION"))},
    });

    let (mut zip, text) = (zip::ZipWriter::new(Cursor::new(Vec::new())), json.to_string());
    for (name, bytes) in
        [("project.json", text.as_bytes())].into_iter().chain(files.iter().map(|(name, bytes)| (name.as_str(), *bytes)))
    {
        // Only text and plain samples are worth packing.
        let packed = [".json", ".svg", ".wav"].iter().any(|extension| name.ends_with(extension));
        let method = if packed { zip::CompressionMethod::Deflated } else { zip::CompressionMethod::Stored };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method))?;
        zip.write_all(bytes).map_err(zip::result::ZipError::Io)?;
    }
    Ok(zip.finish()?.into_inner())
}

type Files<'a> = BTreeMap<String, &'a [u8]>;

pub fn scalar(value: &Value) -> Json {
    match *value {
        Value::Bool(flag) => flag.into(),
        Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        Value::Number(number) if number.is_finite() => number.into(),
        _ => value.to_string().into(),
    }
}

fn number(number: f64) -> Json {
    scalar(&number.into())
}

pub fn data_id(project: &Project, owner: usize, store: Store, name: &str) -> String {
    let place = project.targets[owner].names(store).position(|known| known == name).unwrap_or_default();
    format!("{}{owner}-{place}", if store == Store::Variable { 'v' } else { 'l' })
}

fn target_json<'a>(project: &'a Project, index: usize, files: &mut Files<'a>) -> Result<Json, Error> {
    let target: &Target = &project.targets[index];
    let variables = target.variables.iter().map(|variable| {
        let data = [variable.name.as_str().into(), scalar(&variable.value)]
            .into_iter()
            .chain(variable.cloud.then_some(true.into()));
        (data_id(project, index, Store::Variable, &variable.name), data.collect::<Json>())
    });
    let lists = target.lists.iter().map(|list| {
        (
            data_id(project, index, Store::List, &list.name),
            json!([list.name, list.items.iter().map(scalar).collect::<Json>()]),
        )
    });
    let mut costumes = Vec::new();
    for costume in &target.costumes {
        let Art::File { asset, center: Some([x, y]), resolution } = &costume.art else {
            return Err(Error::Asset(format!("the costume `{}` has not been made a file", costume.name)));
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
        "isStage": index == 0, "name": target.name, "variables": variables.collect::<Json>(), "lists": lists.collect::<Json>(), "broadcasts": {},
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
    let id: String = Md5::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let file = format!("{id}.{}", asset.format.extension());
    files.insert(file.clone(), bytes);
    Ok(json!({"name": name, "assetId": id, "dataFormat": asset.format.extension(), "md5ext": file}))
}

fn monitor_json(project: &Project, index: usize, monitor: &Monitor, place: usize) -> Json {
    let (reporter, spec) = (&monitor.reporter, monitor.reporter.opcode.spec());
    let stored = reporter.store().map(|(store, name)| (store, name.name()));
    let owner =
        stored.as_ref().map_or(index, |(store, name)| if project.targets[index].has(*store, name) { index } else { 0 });
    let id = match &stored {
        Some((store, name)) => data_id(project, owner, *store, name),
        None if reporter.opcode == Opcode::Tempo => spec.id.to_owned(),
        None => reporter.inputs.iter().fold(spec.id.split_once('_').unwrap_or_default().1.to_owned(), |id, item| {
            format!("{id}_{}", item.name().to_lowercase())
        }),
    };
    let mode = match monitor.look {
        _ if reporter.opcode == Opcode::List => "list",
        MonitorLook::Normal => "default",
        MonitorLook::Large => "large",
        MonitorLook::Slider => "slider",
    };
    let ([x, y], [width, height]) =
        (monitor.corner.unwrap_or([5.0, 5.0 + 27.0 * (place % 13) as f64]), monitor.size.unwrap_or_default());
    json!({
        "id": id, "mode": mode, "opcode": spec.id,
        "params": spec.slots.iter().zip(&reporter.inputs).map(|(slot, input)| (slot.name, input.name())).collect::<Json>(),
        "spriteName": (owner > 0).then(|| &project.targets[owner].name),
        "value": if reporter.opcode == Opcode::List { json!([]) } else { json!(0) },
        "width": number(width), "height": number(height), "x": number(x), "y": number(y), "visible": monitor.visible,
        "sliderMin": number(monitor.slider.min), "sliderMax": number(monitor.slider.max), "isDiscrete": monitor.slider.whole,
    })
}

//! The zip archive of an `.sb3`, whose files are unpacked only when they are needed.
//!
//! Pupils also hand in a zip around their `.sb3`, or unpack it and zip the folder. The project is
//! found in either.

use std::io::{Cursor, Read};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use zip::{ZipArchive, ZipReadOptions};

use super::Error;
use crate::model::diagnostic::excerpt;
use crate::model::limits;
use crate::model::project::{Asset, Format};

type Zip = ZipArchive<Cursor<Arc<[u8]>>>;

const PROJECT: &str = "project.json";

/// How many zips may lie around a project. A school's system may put one around the pupil's own.
const WRAPPERS: usize = 3;

pub struct Archive {
    zip: Zip,
    project: Entry,
    /// By their names without folders, since Scratch looks for them in any.
    entries: FxHashMap<String, usize>,
    assets: FxHashMap<usize, Asset>,
}

#[derive(Clone)]
struct Entry {
    index: usize,
    size: u64,
    /// Empty, or ending in a slash.
    folder: String,
    name: String,
}

impl Archive {
    pub fn open(mut bytes: Arc<[u8]>) -> Result<Archive, Error> {
        for _ in 0..=WRAPPERS {
            if bytes.starts_with(b"ScratchV0") {
                return Err(Error::OldFormat("Scratch 1.4"));
            } else if bytes.is_empty() {
                return Err(Error::Empty);
            } else if bytes.starts_with(b"{\"") {
                return Err(Error::BareJson);
            }
            let mut zip = ZipArchive::new(Cursor::new(bytes))?;
            let mut entries = list(&mut zip)?;
            let project = find_project(&entries)?.clone();
            if project.name != PROJECT {
                bytes = unpack(&mut zip, project.index, &project.name)
                    .map_err(Error::Asset)?
                    .into();
                continue;
            }
            // Of several files with one name, the one beside the project counts, or else the first.
            entries.sort_by_key(|entry| entry.folder != project.folder);
            let entries = entries
                .into_iter()
                .rev()
                .map(|entry| (entry.name, entry.index))
                .collect();
            return Ok(Archive {
                zip,
                project,
                entries,
                assets: FxHashMap::default(),
            });
        }
        Err(Error::ZippedTooOften(WRAPPERS))
    }

    /// The bytes of `project.json`.
    pub fn project(&mut self) -> Result<Vec<u8>, Error> {
        if self.project.size > limits::JSON_BYTES as u64 {
            return Err(Error::JsonTooLarge);
        }
        unpack(&mut self.zip, self.project.index, PROJECT).map_err(Error::Asset)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn asset(&mut self, name: &str, format: Format) -> Option<Asset> {
        let index = *self.entries.get(name)?;
        let mut zip = self.zip.clone();
        let name = name.to_owned();
        let fetch = move || unpack(&mut zip, index, &name);
        Some(
            self.assets
                .entry(index)
                .or_insert_with(|| Asset::lazy(format, fetch))
                .clone(),
        )
    }
}

/// The archive's files, without those in which macOS keeps its notes on the others.
fn list(zip: &mut Zip) -> Result<Vec<Entry>, Error> {
    if zip.len() > limits::ARCHIVE_ENTRIES {
        return Err(Error::TooManyFiles);
    }
    let mut entries = Vec::new();
    let mut total = 0_u64;
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index)?;
        total = total.saturating_add(entry.size());
        if entry.size() > limits::FILE_BYTES || total > limits::UNPACKED_BYTES {
            return Err(Error::TooLarge);
        }
        // Some of Windows' tools part folders with a backslash.
        let path = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        if !name.starts_with("._") && !folder.split('/').any(|part| part == "__MACOSX") {
            entries.push(Entry {
                index,
                size: entry.size(),
                folder: folder.to_owned(),
                name: name.to_owned(),
            });
        }
    }
    Ok(entries)
}

/// The one `project.json`, or the one file that holds a project.
fn find_project(entries: &[Entry]) -> Result<&Entry, Error> {
    let ends_in = |entry: &Entry, endings: &[&str]| {
        let name = entry.name.to_lowercase();
        endings.iter().any(|ending| name.ends_with(ending))
    };
    let from_best_to_worst: [&dyn Fn(&Entry) -> bool; 3] = [
        &|entry| entry.name == PROJECT && entry.folder.is_empty(),
        &|entry| entry.name == PROJECT || ends_in(entry, &[".sb3", ".sb3.zip"]),
        &|entry| ends_in(entry, &[".zip", ".sb2", ".sb"]),
    ];
    for is_project in from_best_to_worst {
        let found: Vec<&Entry> = entries.iter().filter(|entry| is_project(entry)).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(only),
            [first, second, ..] => {
                let [first, second] = [first, second]
                    .map(|entry| excerpt(&format!("{}{}", entry.folder, entry.name)));
                return Err(Error::SeveralProjects {
                    count: found.len(),
                    first,
                    second,
                });
            }
        }
    }
    let has_sprite = entries
        .iter()
        .any(|entry| entry.name == "sprite.json" || ends_in(entry, &[".sprite3"]));
    Err(if has_sprite {
        Error::Sprite
    } else {
        Error::NoProject
    })
}

fn unpack(zip: &mut Zip, index: usize, name: &str) -> Result<Vec<u8>, String> {
    let name = excerpt(name);
    let failed =
        |why: &dyn std::error::Error| format!("{name} in the archive cannot be unpacked ({why})");
    // Scratch does not look at checksums.
    let options = ZipReadOptions::new().ignore_crc32(true);
    let entry = zip
        .by_index_with_options(index, options)
        .map_err(|error| failed(&error))?;
    // The limits were checked against the size that it declares.
    let size = entry.size();
    let mut bytes = Vec::with_capacity(size as usize);
    entry
        .take(size + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| failed(&error))?;
    if bytes.len() as u64 > size {
        Err(format!("{name} in the archive is larger than it says"))
    } else {
        Ok(bytes)
    }
}

//! The zip archive of an `.sb3`, whose files are unpacked only when they are needed.

use std::io::{Cursor, Read};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::Error;
use crate::limits;
use crate::project::{Asset, Format};

type Zip = ZipArchive<Cursor<Arc<[u8]>>>;

pub struct Archive {
    zip: Zip,
    /// By their names without folders, since Scratch looks for them in any.
    entries: FxHashMap<String, usize>,
    assets: FxHashMap<usize, Asset>,
}

impl Archive {
    pub fn open(bytes: Arc<[u8]>) -> Result<Archive, Error> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))?;
        if zip.len() > limits::ARCHIVE_ENTRIES {
            return Err(Error::TooManyFiles);
        }
        let (mut entries, mut total) = (FxHashMap::default(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index)?;
            total = total.saturating_add(entry.size());
            if entry.size() > limits::FILE_BYTES || total > limits::UNPACKED_BYTES {
                return Err(Error::TooLarge);
            }
            let path = String::from_utf8_lossy(entry.name_raw());
            match path.rsplit_once('/') {
                Some((_, name)) => _ = entries.entry(name.to_owned()).or_insert(index),
                None => _ = entries.insert(path.into_owned(), index),
            }
        }
        Ok(Archive { zip, entries, assets: FxHashMap::default() })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn read(&mut self, name: &str) -> Option<Result<Vec<u8>, String>> {
        Some(unpack(&mut self.zip, *self.entries.get(name)?, name))
    }

    pub fn asset(&mut self, name: &str, format: Format) -> Option<Asset> {
        let index = *self.entries.get(name)?;
        let (mut zip, name) = (self.zip.clone(), name.to_owned());
        Some(
            self.assets
                .entry(index)
                .or_insert_with(|| Asset::lazy(format, move || unpack(&mut zip, index, &name)))
                .clone(),
        )
    }
}

fn unpack(zip: &mut Zip, index: usize, name: &str) -> Result<Vec<u8>, String> {
    let damaged = |why: &dyn std::error::Error| format!("{name} in the archive is damaged ({why})");
    let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
    // The limits were checked against the size that it declares.
    let (size, mut bytes) = (entry.size(), Vec::new());
    entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    if bytes.len() as u64 > size { Err(format!("{name} in the archive is larger than it says")) } else { Ok(bytes) }
}

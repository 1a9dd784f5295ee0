//! The pictures and files that pages hold, each once. A class's projects mostly share one starter's
//! costumes and sounds, and pupils who fail alike often leave the stage alike.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::{Digest, Md5};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::model::limits;

/// Names a file by its content. A quicker hash would let one pupil make a file that is taken for
/// another's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileKey(String);

/// A file on its way to a page.
#[derive(Serialize, Deserialize)]
pub struct File {
    key: FileKey,
    base64: String,
}

/// Takes files where projects are run, and hands each content on only once.
#[derive(Default)]
pub struct Outbox {
    known: FxHashSet<FileKey>,
    waiting: Vec<File>,
}

impl Outbox {
    pub fn add(&mut self, bytes: &[u8]) -> FileKey {
        let digest: [u8; 16] = Md5::digest(bytes).into();
        let key = FileKey(format!("{:032x}", u128::from_be_bytes(digest)));
        if self.known.insert(key.clone()) {
            self.waiting.push(File {
                key: key.clone(),
                base64: STANDARD.encode(bytes),
            });
        }
        key
    }

    pub fn take(&mut self) -> Vec<File> {
        std::mem::take(&mut self.waiting)
    }
}

/// Keeps files where pages are written. Those past the limit are dropped.
#[derive(Default)]
pub struct Files {
    contents: FxHashMap<FileKey, String>,
    bytes: usize,
}

impl Files {
    pub fn add(&mut self, file: File) {
        let bytes = self.bytes + file.base64.len();
        if bytes <= limits::EVIDENCE_BYTES && !self.contents.contains_key(&file.key) {
            self.bytes = bytes;
            self.contents.insert(file.key, file.base64);
        }
    }

    pub fn base64(&self, key: &FileKey) -> Option<&str> {
        self.contents.get(key).map(String::as_str)
    }
}

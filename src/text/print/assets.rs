//! Names the files of a printed project's art and sounds.

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use crate::model::project::Asset;

pub struct AssetFiles {
    folder: String,
    files: Vec<(String, Asset)>,
    /// In lower case, as some file systems compare them.
    taken: FxHashSet<String>,
    /// The files of each length, so that one with the same content is found quickly.
    by_length: FxHashMap<usize, Vec<usize>>,
}

impl AssetFiles {
    pub fn new(folder: &str) -> AssetFiles {
        AssetFiles {
            folder: folder.to_owned(),
            files: Vec::new(),
            taken: FxHashSet::default(),
            by_length: FxHashMap::default(),
        }
    }

    /// Whatever the names hold, the path stays in the folder.
    pub fn path(&mut self, owner: &str, name: &str, asset: &Asset) -> String {
        let alike = self
            .by_length
            .entry(asset.bytes().map_or(0, <[u8]>::len))
            .or_default();
        if let Some(same) = alike.iter().find(|at| self.files[**at].1 == *asset) {
            return self.files[*same].0.clone();
        }
        let plain = |text: &str| -> String {
            let kept = |letter: char| {
                letter.is_alphanumeric() || unicode_normalization::char::is_combining_mark(letter)
            };
            text.nfc()
                .take(24)
                .map(|letter| if kept(letter) { letter } else { '_' })
                .collect()
        };
        let stem = format!("{}/{}-{}", self.folder, plain(owner), plain(name));
        let numbered = |copy: usize| {
            if copy == 1 {
                format!("{stem}.{}", asset.format.extension())
            } else {
                format!("{stem}-{copy}.{}", asset.format.extension())
            }
        };
        let path = (1..)
            .map(numbered)
            .find(|path| self.taken.insert(path.to_lowercase()))
            .unwrap_or_default();
        alike.push(self.files.len());
        self.files.push((path.clone(), asset.clone()));
        path
    }

    pub fn into_files(self) -> Vec<(String, Asset)> {
        self.files
    }
}

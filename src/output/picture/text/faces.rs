//! The faces that a text can be set in, and the order in which they are tried.

use std::sync::Arc;

use resvg::usvg::fontdb::{Database, FaceInfo, ID, Source, Stretch, Style, Weight};
use rustc_hash::FxHashMap;
use swash::{CacheKey, FontRef};
use unicode_script::Script;

use crate::engine::stage::Fonts;

/// The weight at which a variable font is set, with the name of its axis.
pub const REGULAR: (&str, f32) = ("wght", 400.0);

/// The usual faces of Linux, macOS and Windows, for any script and then for symbols.
const GENERAL_FAMILIES: [&str; 15] = [
    "DejaVu Sans",
    "FreeSans",
    "Noto Sans Mono",
    "DejaVu Sans Mono",
    "FreeMono",
    "Noto Sans Symbols",
    "Noto Sans Symbols2",
    "Noto Color Emoji",
    ".SF NS",
    "Menlo",
    "Apple Color Emoji",
    "Arial Unicode MS",
    "Segoe UI",
    "Segoe UI Emoji",
    "Segoe UI Symbol",
];

/// The families that suit a script, best first. A machine has only some of them.
fn preferred_families(script: Script) -> Vec<String> {
    let particular: &[&str] = match script {
        Script::Han | Script::Bopomofo => {
            &["Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei UI"]
        }
        Script::Hiragana | Script::Katakana => &["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic"],
        Script::Hangul => &["Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"],
        Script::Arabic => &["Geeza Pro"],
        _ => &[],
    };
    let mut families = vec![
        "Noto Sans".to_owned(),
        format!("Noto Sans {}", script.full_name().replace('_', " ")),
    ];
    for family in particular.iter().chain(&GENERAL_FAMILIES) {
        families.push((*family).to_owned());
    }
    families
}

/// A face that has been read, for the shaper and for the rasteriser.
pub struct Face {
    pub bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// Its number in its file.
    pub index: u32,
    pub shaper: harfrust::Font,
    /// Preparing to shape a script takes much longer than shaping a word.
    pub plans: Vec<harfrust::ShapePlan>,
    offset: u32,
    key: CacheKey,
}

impl Face {
    fn read(database: &Database, id: ID) -> Option<Face> {
        let info = database.face(id)?;
        let bytes: Arc<dyn AsRef<[u8]> + Send + Sync> =
            Arc::new(database.with_face_data(id, |bytes, _| bytes.to_vec())?);
        let outlines = FontRef::from_index((*bytes).as_ref(), info.index as usize)?;
        let shaper = harfrust::Font::new(bytes.clone(), info.index)?;
        Some(Face {
            index: info.index,
            shaper: shaper.instance_builder().variations([REGULAR]).build(),
            plans: Vec::new(),
            offset: outlines.offset,
            key: outlines.key,
            bytes,
        })
    }

    pub fn outlines(&self) -> FontRef<'_> {
        FontRef {
            data: (*self.bytes).as_ref(),
            offset: self.offset,
            key: self.key,
        }
    }
}

/// A machine may have thousands of faces, so each is read only when a text needs it.
pub struct Faces {
    database: Database,
    bundled: Option<ID>,
    rankings: FxHashMap<Script, Arc<[ID]>>,
    /// The code points that each face has, in order.
    coverage: FxHashMap<ID, Vec<u32>>,
    read: FxHashMap<ID, Option<Face>>,
}

impl Faces {
    pub fn new(fonts: Fonts) -> Faces {
        let mut database = Database::new();
        let bundled = database.load_font_source(Source::Binary(Arc::new(Fonts::sans_serif())));
        fonts.add_system_fonts(&mut database);
        Faces {
            database,
            bundled: bundled.first().copied(),
            rankings: FxHashMap::default(),
            coverage: FxHashMap::default(),
            read: FxHashMap::default(),
        }
    }

    /// All faces, the best for this script first: the machine's preferred families, the bundled
    /// face, and then the rest. Among equals, the plainest comes first.
    pub fn ranked(&mut self, script: Script) -> Arc<[ID]> {
        let ranking = self.rankings.entry(script).or_insert_with(|| {
            let preferred = preferred_families(script);
            let preference = |face: &FaceInfo| {
                if Some(face.id) == self.bundled {
                    return preferred.len();
                }
                let is_named = |family| face.families.iter().any(|(name, _)| name == family);
                let place = preferred.iter().position(is_named);
                place.unwrap_or(preferred.len() + 1)
            };
            let mut faces: Vec<&FaceInfo> = self.database.faces().collect();
            // This face of macOS claims every letter, and draws a box for it.
            faces.retain(|face| !face.post_script_name.contains("LastResort"));
            faces.sort_by_cached_key(|face| {
                (
                    preference(face),
                    face.weight.0.abs_diff(Weight::NORMAL.0),
                    face.stretch != Stretch::Normal,
                    face.style != Style::Normal,
                )
            });
            faces.iter().map(|face| face.id).collect()
        });
        ranking.clone()
    }

    /// Whether a face has at least one of the letters of a text.
    pub fn has_any(&mut self, id: ID, text: &str) -> bool {
        let coverage = self.coverage.entry(id).or_insert_with(|| {
            let mut points = Vec::new();
            self.database.with_face_data(id, |bytes, index| {
                if let Some(font) = FontRef::from_index(bytes, index as usize) {
                    font.charmap().enumerate(|point, _| points.push(point));
                }
            });
            points.sort_unstable();
            points
        });
        text.chars()
            .any(|letter| coverage.binary_search(&letter.into()).is_ok())
    }

    /// None if its file cannot be read.
    pub fn face(&mut self, id: ID) -> Option<&mut Face> {
        let face = self.read.entry(id);
        face.or_insert_with(|| Face::read(&self.database, id))
            .as_mut()
    }

    pub fn name(&self, id: ID) -> Option<String> {
        Some(self.database.face(id)?.post_script_name.clone())
    }
}

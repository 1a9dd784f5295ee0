//! Sets text in any script, right-to-left included.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use cosmic_text::{
    Align, Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, Wrap, fontdb,
};

use crate::engine::stage::Fonts;

/// Adds the machine's fonts to a database. Without one there is only the bundled font.
static SYSTEM_LOADER: OnceLock<fn(&mut fontdb::Database)> = OnceLock::new();

/// The machine's fonts are the same for every typesetter, and so are the letters that they lack.
static MISSING_LETTERS: Mutex<BTreeSet<char>> = Mutex::new(BTreeSet::new());

/// The letters that have been set since the last call, although no font has them.
pub fn take_missing_letters() -> BTreeSet<char> {
    std::mem::take(
        &mut MISSING_LETTERS
            .lock()
            .unwrap_or_else(PoisonError::into_inner),
    )
}

fn note_missing_letters(buffer: &Buffer) {
    for line in buffer.layout_runs() {
        // A font's first glyph is the box that stands for what it lacks.
        for glyph in line.glyphs.iter().filter(|glyph| glyph.glyph_id == 0) {
            let letter = line
                .text
                .get(glyph.start..)
                .and_then(|rest| rest.chars().next());
            MISSING_LETTERS
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(letter);
        }
    }
}

/// A size and a distance between lines, in steps.
#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub line: f64,
}

/// The machine's fonts take a while to list, so they are loaded only for a text that needs them.
#[derive(Default)]
pub struct Typesetter {
    loaded: [Option<(FontSystem, SwashCache)>; 2],
}

/// A text set in lines, in pixels.
pub struct Text {
    buffer: Buffer,
    fonts: Fonts,
    pub(super) scale: f64,
    pub(super) width: f32,
    pub lines: usize,
}

impl Text {
    /// In steps.
    pub fn width(&self) -> f64 {
        f64::from(self.width) / self.scale
    }
}

impl Typesetter {
    /// The host calls this before any text is set. Only the first call counts.
    pub fn set_system_loader(load: fn(&mut fontdb::Database)) {
        SYSTEM_LOADER.get_or_init(|| load);
    }

    fn fonts(&mut self, fonts: Fonts) -> &mut (FontSystem, SwashCache) {
        self.loaded[fonts as usize].get_or_insert_with(|| {
            let mut database = fontdb::Database::new();
            database.load_font_source(fontdb::Source::Binary(std::sync::Arc::new(
                Fonts::sans_serif(),
            )));
            database.set_sans_serif_family("Noto Sans");
            if fonts == Fonts::WithSystem
                && let Some(load) = SYSTEM_LOADER.get()
            {
                load(&mut database);
            }
            (
                FontSystem::new_with_locale_and_db("en".to_owned(), database),
                SwashCache::new(),
            )
        })
    }

    /// Lines are broken to stay within `room` steps, if that is given.
    pub fn set(&mut self, text: &str, font: Font, room: Option<f64>, scale: f64) -> Text {
        let fonts = Fonts::to_show(text);
        let (system, _) = self.fonts(fonts);
        let mut buffer = Buffer::new_empty(Metrics::new(
            (font.size * scale).max(1.0) as f32,
            (font.line * scale).max(1.0) as f32,
        ));
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_size(room.map(|room| (room * scale) as f32), None);
        let text = text.replace(
            |letter: char| letter.is_control() && (letter != '\n' || room.is_none()),
            " ",
        );
        buffer.set_text(
            &text,
            &Attrs::new().family(Family::SansSerif),
            Shaping::Advanced,
            Some(Align::Left),
        );
        buffer.shape_until_scroll(system, false);
        if fonts == Fonts::WithSystem {
            note_missing_letters(&buffer);
        }
        let (width, lines) = buffer
            .layout_runs()
            .fold((0.0_f32, 0), |(width, lines), run| {
                (width.max(run.line_w), lines + 1)
            });
        Text {
            buffer,
            fonts,
            scale,
            width,
            lines,
        }
    }

    /// The files of the machine's fonts that this text needs, each with its face's number.
    pub fn system_faces(&mut self, text: &str) -> Vec<(String, Vec<u8>, u32)> {
        let set = self.set(
            text,
            Font {
                size: 10.0,
                line: 10.0,
            },
            None,
            1.0,
        );
        let ids: BTreeSet<_> = set
            .buffer
            .layout_runs()
            .flat_map(|run| run.glyphs)
            .map(|glyph| glyph.font_id)
            .collect();
        let database = self.fonts(set.fonts).0.db();
        let face = |id| {
            database.with_face_data(id, |bytes, index| {
                Some((
                    database.face(id)?.post_script_name.clone(),
                    bytes.to_vec(),
                    index,
                ))
            })?
        };
        ids.into_iter().filter_map(face).collect()
    }

    /// Calls `put` with the place and the colour, not premultiplied, of each inked pixel.
    pub(super) fn ink(
        &mut self,
        text: &mut Text,
        [red, green, blue, _]: [u8; 4],
        mut put: impl FnMut([i32; 2], [u8; 4]),
    ) {
        let (system, glyphs) = self.fonts(text.fonts);
        text.buffer.draw(
            system,
            glyphs,
            cosmic_text::Color::rgb(red, green, blue),
            |x, y, _, _, color| put([x, y], color.as_rgba()),
        );
    }
}

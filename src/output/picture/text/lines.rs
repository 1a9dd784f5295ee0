//! Breaks a paragraph into lines, and puts each line's glyphs in order from left to right.

use unicode_bidi::{BidiInfo, Level};

use super::faces::Faces;
use super::shape::{Glyph, Shaper};

/// What a line is broken between.
enum Piece {
    Word(Vec<Glyph>),
    Space(Vec<Glyph>),
}

pub fn width(glyphs: &[Glyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.advance).sum()
}

/// The lines of a paragraph, of which even an empty one has one. `size` and `room` are in pixels.
pub fn set(paragraph: &str, faces: &mut Faces, size: f32, room: f32) -> Vec<Vec<Glyph>> {
    let mut lines = Lines {
        room,
        full: Vec::new(),
        current: Vec::new(),
        width: 0.0,
        last_space: None,
    };
    for piece in pieces(paragraph, faces, size) {
        match piece {
            Piece::Word(glyphs) => lines.add_word(&glyphs),
            Piece::Space(glyphs) => lines.add_space(&glyphs),
        }
    }
    if !lines.current.is_empty() || lines.full.is_empty() {
        lines.full.push(lines.current);
    }
    lines.full.iter().map(|line| left_to_right(line)).collect()
}

fn pieces(paragraph: &str, faces: &mut Faces, size: f32) -> Vec<Piece> {
    let bidi = BidiInfo::new(paragraph, None);
    let mut pieces = Vec::new();
    let mut start = 0;
    // There is a level for each byte. A run is a stretch of one level, and so of one direction.
    for levels in bidi.levels.chunk_by(|a, b| a == b) {
        let run = &paragraph[start..start + levels.len()];
        start += levels.len();
        let level = levels[0];
        let mut shaper = Shaper { faces, size, level };
        let mut word_start = 0;
        for (end, _) in unicode_linebreak::linebreaks(run) {
            let word = run[word_start..end].trim_end();
            if !word.is_empty() {
                pieces.push(Piece::Word(shaper.shape(word)));
            }
            for space in run[word_start + word.len()..end].chars() {
                pieces.push(Piece::Space(shaper.shape(&space.to_string())));
            }
            word_start = end;
        }
    }
    pieces
}

/// Lines that are being filled, in the order of reading.
struct Lines {
    room: f32,
    full: Vec<Vec<Glyph>>,
    current: Vec<Glyph>,
    width: f32,
    /// Where the space begins that the current line ends in, if it ends in one.
    last_space: Option<usize>,
}

impl Lines {
    fn add_word(&mut self, word: &[Glyph]) {
        let needed = width(word);
        self.make_room(needed);
        if needed <= self.room {
            self.add(word);
            return;
        }
        // A word that is longer than any line is broken between its glyphs.
        for glyph in word {
            self.make_room(glyph.advance);
            self.add(&[*glyph]);
        }
    }

    /// One space may hang over the end of a line. A second one ends the line.
    fn add_space(&mut self, space: &[Glyph]) {
        if self.width > self.room {
            self.end_line();
            return;
        }
        let start = self.current.len();
        self.add(space);
        self.last_space = Some(start);
    }

    fn add(&mut self, glyphs: &[Glyph]) {
        self.current.extend(glyphs);
        self.width += width(glyphs);
        self.last_space = None;
    }

    fn make_room(&mut self, needed: f32) {
        if self.width > 0.0 && self.width + needed > self.room {
            self.end_line();
        }
    }

    /// The space at which a line is broken takes no room.
    fn end_line(&mut self) {
        if let Some(start) = self.last_space.take() {
            self.current.truncate(start);
        }
        self.full.push(std::mem::take(&mut self.current));
        self.width = 0.0;
    }
}

fn left_to_right(line: &[Glyph]) -> Vec<Glyph> {
    let levels: Vec<Level> = line.iter().map(|glyph| glyph.level).collect();
    let order = BidiInfo::reorder_visual(&levels);
    order.into_iter().map(|index| line[index]).collect()
}

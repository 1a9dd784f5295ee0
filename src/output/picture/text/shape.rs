//! Turns a word into glyphs, taking from other faces those that the best face lacks.

use harfrust::{Buffer, Direction, ShapeOptions, ShapePlan, ShapePlanKey, ShaperFont};
use resvg::usvg::fontdb::ID;
use unicode_bidi::Level;
use unicode_script::{Script, UnicodeScript};

use super::faces::Faces;

/// Its measures are in pixels.
#[derive(Clone, Copy)]
pub struct Glyph {
    pub face: ID,
    pub id: u16,
    /// The first of the letters that it stands for.
    pub letter: char,
    pub level: Level,
    pub advance: f32,
    /// From the pen's place, rightwards and upwards.
    pub offset: [f32; 2],
    pub ascent: f32,
    pub descent: f32,
    /// Where its letters begin, in the text that was shaped.
    cluster: usize,
}

impl Glyph {
    /// A font's first glyph is the box that stands for what it lacks.
    pub fn is_missing(&self) -> bool {
        self.id == 0
    }
}

/// Shapes the words of one direction at one size.
pub struct Shaper<'a> {
    pub faces: &'a mut Faces,
    pub size: f32,
    pub level: Level,
}

impl Shaper<'_> {
    /// The glyphs come in the order of reading, whichever way that runs.
    pub fn shape(&mut self, word: &str) -> Vec<Glyph> {
        let is_particular = |script: &Script| {
            use Script::{Common, Inherited, Latin, Unknown};
            !matches!(script, Common | Inherited | Latin | Unknown)
        };
        let mut scripts = word.chars().map(|letter| letter.script());
        let script = scripts.find(is_particular).unwrap_or(Script::Latin);
        let ranked = self.faces.ranked(script);
        for first in 0..ranked.len() {
            if let Some(glyphs) = self.with_fallback(word, &ranked[first..]) {
                return glyphs;
            }
        }
        Vec::new()
    }

    /// Shapes with the first face, and hands each stretch that it lacks to the others.
    fn with_fallback(&mut self, text: &str, faces: &[ID]) -> Option<Vec<Glyph>> {
        let (first, others) = faces.split_first()?;
        let shaped = self.with_face(text, *first)?;
        // A letter and its accents are a cluster, which must come from one face.
        let clusters: Vec<&[Glyph]> = shaped.chunk_by(|a, b| a.cluster == b.cluster).collect();
        let is_lacking = |cluster: &[Glyph]| cluster.iter().any(Glyph::is_missing);
        let mut stretches = clusters
            .chunk_by(|a, b| is_lacking(a) == is_lacking(b))
            .peekable();

        let mut glyphs = Vec::new();
        while let Some(stretch) = stretches.next() {
            let mut replacement = None;
            if is_lacking(stretch[0]) {
                let start = stretch[0][0].cluster;
                let end = stretches.peek().map(|next| next[0][0].cluster);
                let lacking = text.get(start..end.unwrap_or(text.len()))?;
                replacement = self.replacement(lacking, &stretch.concat(), others);
            }
            glyphs.extend(replacement.unwrap_or_else(|| stretch.concat()));
        }
        Some(glyphs)
    }

    /// Glyphs from the first face that can do better than `shaped`, if there is one.
    fn replacement(&mut self, text: &str, shaped: &[Glyph], faces: &[ID]) -> Option<Vec<Glyph>> {
        // Most faces have the letter under a rare accent, and trying them would not help.
        let is_found = |letter: &char| {
            let mut glyphs = shaped.iter();
            glyphs.any(|glyph| glyph.letter == *letter && !glyph.is_missing())
        };
        let wanted: String = text.chars().filter(|letter| !is_found(letter)).collect();
        let mut ids = faces.iter();
        let next = ids.position(|face| self.faces.has_any(*face, &wanted))?;
        self.with_fallback(text, &faces[next..])
    }

    fn with_face(&mut self, text: &str, id: ID) -> Option<Vec<Glyph>> {
        let face = self.faces.face(id)?;
        let direction = if self.level.is_rtl() {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        };
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();

        let script = buffer.script();
        let key = ShapePlanKey::new(&face.shaper, script, direction);
        let known = face.plans.iter().position(|plan| key.matches(plan));
        let plan = known.unwrap_or(face.plans.len());
        if known.is_none() {
            let plan = ShapePlan::new(&face.shaper, direction, script, None, &[]);
            face.plans.push(plan);
        }
        let options = ShapeOptions::new().plan(face.plans.get(plan));
        harfrust::shape(&ShaperFont::new(&face.shaper), &mut buffer, options).ok()?;

        let metrics = face.outlines().metrics(&[]);
        let pixels = |units: f32| units / f32::from(metrics.units_per_em) * self.size;
        let mut glyphs = Vec::new();
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let cluster = info.cluster as usize;
            glyphs.push(Glyph {
                face: id,
                id: u16::try_from(info.glyph_id).ok()?,
                letter: text.get(cluster..)?.chars().next()?,
                level: self.level,
                advance: pixels(position.x_advance as f32),
                offset: [position.x_offset, position.y_offset].map(|units| pixels(units as f32)),
                ascent: pixels(metrics.ascent),
                descent: pixels(metrics.descent),
                cluster,
            });
        }
        if self.level.is_rtl() {
            glyphs.reverse();
        }
        Some(glyphs)
    }
}

//! Makes all of a window's text readable in any script, whichever widget shows it.
//!
//! egui knows none of the machine's fonts, and although it shapes each Hebrew or Arabic word from
//! right to left, it puts the words down from left to right. Both are mended here, in what egui is
//! about to draw.

use std::sync::Arc;

use egui::epaint::text::{FontInsert, FontPriority, Glyph, InsertFontFamily, Row};
use egui::{Context, FontData, FontFamily, FontId, FullOutput, Galley, Plugin, Shape};
use rustc_hash::FxHashSet;
use unicode_bidi::{BidiClass, Level, ParagraphBidiInfo, bidi_class};
use unicode_script::{Script, UnicodeScript};

use crate::engine::stage::Fonts;
use crate::output::picture::Typesetter;

#[derive(Default)]
pub struct Lettering {
    typesetter: Typesetter,
    /// The letters for which a font has been sought.
    seen: FxHashSet<char>,
}

impl Plugin for Lettering {
    fn debug_name(&self) -> &'static str {
        "lettering"
    }

    fn output_hook(&mut self, context: &Context, output: &mut FullOutput) {
        for clipped in &mut output.shapes {
            self.mend(&mut clipped.shape, context);
        }
    }
}

impl Lettering {
    fn mend(&mut self, shape: &mut Shape, context: &Context) {
        match shape {
            Shape::Vec(shapes) => {
                for shape in shapes {
                    self.mend(shape, context);
                }
            }
            Shape::Text(text) if Fonts::to_show(text.galley.text()) == Fonts::WithSystem => {
                self.add_fonts_for(text.galley.text(), context);
                if text.galley.text().chars().any(is_right_to_left) {
                    reorder(Arc::make_mut(&mut text.galley));
                }
            }
            _ => {}
        }
    }

    fn add_fonts_for(&mut self, text: &str, context: &Context) {
        let is_shown =
            |letter: char| context.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter));
        let lacking: String = text
            .chars()
            .filter(|letter| self.seen.insert(*letter) && !is_shown(*letter))
            .collect();
        if lacking.is_empty() {
            return;
        }
        for (name, bytes, index) in self.typesetter.system_faces(&lacking) {
            let families =
                [FontFamily::Proportional, FontFamily::Monospace].map(|family| InsertFontFamily {
                    family,
                    priority: FontPriority::Lowest,
                });
            let font = FontData {
                index,
                ..FontData::from_owned(bytes)
            };
            context.add_font(FontInsert::new(&name, font, families.into()));
        }
        context.request_repaint();
    }
}

fn is_right_to_left(letter: char) -> bool {
    matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

fn reorder(galley: &mut Galley) {
    // The panels speak English, so a text with any left-to-right letter is a sentence of ours that
    // quotes a name.
    let is_ours = galley
        .text()
        .chars()
        .any(|letter| bidi_class(letter) == BidiClass::L);
    let direction = if is_ours { Level::ltr() } else { Level::rtl() };
    for placed in &mut galley.rows {
        reorder_row(Arc::make_mut(&mut placed.row), direction);
    }
}

/// Moves a row's glyphs to where Unicode's bidirectional algorithm puts them.
fn reorder_row(row: &mut Row, direction: Level) {
    let Some(first) = row.glyphs.first() else {
        return;
    };
    let start = first.pos.x;
    // A glyph's own position has a mark's offset in it, so the pen's places are worked out from the
    // advances.
    let mut pens = Vec::new();
    let mut pen = start;
    for glyph in &row.glyphs {
        pens.push(pen);
        pen += glyph.advance_width;
    }

    let written = written_order(&row.glyphs);
    let text: String = written.iter().map(|at| row.glyphs[*at].chr).collect();
    let levels =
        ParagraphBidiInfo::new(&text, Some(direction)).reordered_levels_per_char(0..text.len());
    let mut pen = start;
    for place in ParagraphBidiInfo::reorder_visual(&levels) {
        let at = written[place];
        let glyph = &mut row.glyphs[at];
        // By whole points, which keeps the letters sharp.
        let shift = (pen - pens[at]).round();
        pen += glyph.advance_width;
        glyph.pos.x += shift;
        if glyph.uv_rect.is_nothing() {
            continue;
        }
        let corners = &mut row.visuals.mesh.vertices[glyph.first_vertex as usize..][..4];
        let is_mirrored = levels[place].is_rtl() && "()[]{}<>«»".contains(glyph.chr);
        for corner in corners {
            corner.pos.x += shift;
            if is_mirrored {
                corner.pos.x = (2.0 * glyph.pos.x + glyph.advance_width).round() - corner.pos.x;
            }
        }
    }
    row.visuals.mesh_bounds = row.visuals.mesh.calc_bounds();
}

/// The glyphs' numbers in the order of the text. egui has turned round each stretch that it set in
/// a right-to-left script's font, with that script's digits and punctuation.
fn written_order(glyphs: &[Glyph]) -> Vec<usize> {
    let is_foreign =
        |at: &usize| Fonts::to_show(glyphs[*at].chr.encode_utf8(&mut [0; 4])) == Fonts::WithSystem;
    let mut order: Vec<usize> = (0..glyphs.len()).collect();
    for stretch in order.chunk_by_mut(|a, b| is_foreign(a) == is_foreign(b)) {
        let mut letters = stretch.iter().map(|at| glyphs[*at].chr);
        if letters.any(|letter| is_right_to_left(letter) || letter.script() == Script::Arabic) {
            stretch.reverse();
        }
    }
    order
}

//! Scripts drawn as Scratch's blocks, for windows, reports and worksheets alike.
//!
//! A [`Drawing`] is laid out once, as outlines and words. Any part of it can then be painted at any
//! scale, or the whole be written as SVG.

mod layout;
mod marks;
mod outline;
mod row;
mod svg;
mod theme;

pub use layout::{Layout, omission};
pub use marks::{Mark, Marks};
use outline::Icon;
use resvg::tiny_skia::{Path, Pixmap, Transform};
use row::FONT;
pub use theme::Theme;

use super::{Area, Color, Sheet, Typesetter, blank};
use crate::model::blocks::Language;
use crate::model::diagnostic::Span;
use crate::model::project::Block;

/// A saved drawing holds this near its start, so that a later one knows what it may replace.
pub const SIGNATURE: &str = "Scratch blocks, drawn by greenflag";

/// The width of the arm of a block that wraps others.
const ARM: f64 = 12.0;
/// The height of a hat's dome.
const HAT_HEIGHT: f64 = 12.0;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub language: Language,
    pub theme: Theme,
    pub detail: Detail,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// Long texts are cut short, and comments left out.
    #[default]
    Brief,
    Full,
}

#[derive(Default)]
pub struct Drawing {
    pub size: [f64; 2],
    /// The first line of each block that is not a reporter, from the top.
    pub lines: Vec<Line>,
    elements: Vec<(Area, Element)>,
}

pub struct Line {
    pub span: Span,
    pub is_hat: bool,
    pub area: Area,
}

enum Element {
    Outline {
        path: Path,
        fill: Color,
        border: Color,
    },
    Icon(Icon, Color),
    Words(String, Color),
    /// What a screen reader says for the elements up to the next caption.
    Caption(String),
}

impl Drawing {
    /// Stacks, one under another, in brief and in the standard colours.
    pub fn new<'a>(
        stacks: impl IntoIterator<Item = &'a [Block]>,
        language: Language,
        typesetter: &mut Typesetter,
    ) -> Drawing {
        let style = Style {
            language,
            ..Style::default()
        };
        let mut layout = Layout::new(style, typesetter);
        for stack in stacks {
            layout.script(stack);
        }
        layout.finish()
    }

    /// What a screen reader says for each line.
    pub fn captions(&self) -> impl Iterator<Item = &str> {
        self.elements
            .iter()
            .filter_map(|(_, element)| match element {
                Element::Caption(words) => Some(words.as_str()),
                _ => None,
            })
    }

    /// Puts a coloured ring around the first lines of the blocks that are `picked`.
    pub fn highlight(&mut self, picked: impl Fn(Span) -> bool, color: Color) {
        for line in self.lines.iter().filter(|line| picked(line.span)) {
            let ring = outline::rounded(line.area.inset(-1.0), 4.0);
            self.elements.extend(ring.into_iter().flat_map(|path| {
                let thick = path.stroke(
                    &resvg::tiny_skia::Stroke {
                        width: 3.0,
                        ..Default::default()
                    },
                    1.0,
                )?;
                Some((
                    line.area.inset(-3.0),
                    Element::Outline {
                        path: thick,
                        fill: color,
                        border: color,
                    },
                ))
            }));
        }
    }

    /// Paints a part of it, on a clear ground, with `scale` pixels to a step.
    pub fn paint(&self, view: Area, scale: f64, typesetter: &mut Typesetter) -> Pixmap {
        let mut pixmap = blank([view.width * scale, view.height * scale]);
        let mut sheet = Sheet::new(pixmap.as_mut(), scale, typesetter);
        let shift = Transform::from_translate(-view.x as f32, -view.y as f32);
        let paint_path = |sheet: &mut Sheet<'_>, path: Option<Path>, fill, border| {
            if let Some(path) = path.and_then(|path| path.transform(shift)) {
                sheet.fill(&path, fill);
                sheet.stroke(&path, 1.0, border);
            }
        };
        // A border reaches a little past its area.
        let is_seen = |area: &Area| area.inset(-1.0).overlaps(view);
        for (area, element) in self.elements.iter().filter(|(area, _)| is_seen(area)) {
            match element {
                Element::Outline { path, fill, border } => {
                    paint_path(&mut sheet, Some(path.clone()), *fill, *border);
                }
                Element::Icon(icon, color) => {
                    paint_path(&mut sheet, outline::icon(*icon, *area), *color, *color);
                }
                Element::Caption(_) => {}
                Element::Words(words, color) => {
                    let text = sheet.typeset(words, FONT, None);
                    sheet.write(
                        text,
                        [area.x - view.x, area.y - view.y],
                        *color,
                        Area {
                            x: 0.0,
                            y: 0.0,
                            ..view
                        },
                    );
                }
            }
        }
        pixmap
    }

    pub fn picture(&self, scale: f64, typesetter: &mut Typesetter) -> Pixmap {
        self.paint(Area::new([0.0; 2], self.size), scale, typesetter)
    }
}

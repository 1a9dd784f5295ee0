//! Marks lines that are added, taken out or never run, with a band behind and a sign beside them.
//! The sign and the stroke through a removed line show where colours do not, as on paper.

use rustc_hash::FxHashMap;

use super::theme::{WHITE, opaque};
use super::{Element, outline};
use crate::model::diagnostic::Span;
use crate::output::picture::{Area, Color};

/// The width of the strip that holds the signs.
pub const GUTTER: f64 = 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Added,
    Removed,
    NeverRan,
}

/// By their blocks' spans.
pub type Marks = FxHashMap<Span, Mark>;

impl Mark {
    /// What a screen reader says before the line.
    pub(super) fn sign(self) -> &'static str {
        match self {
            Mark::Added => "+",
            Mark::Removed => "−",
            Mark::NeverRan => "never ran:",
        }
    }

    /// The band's and the strip's.
    fn colors(self) -> [Color; 2] {
        match self {
            Mark::Added => [0xd5f3dd, 0x14753a].map(opaque),
            Mark::Removed => [0xfde0de, 0xb3261e].map(opaque),
            Mark::NeverRan => [0xdfe1e6, 0x5a6070].map(opaque),
        }
    }

    /// What lies behind a line, across a drawing of this width.
    pub(super) fn band(self, line: Area, width: f64) -> impl Iterator<Item = (Area, Element)> {
        let areas = [width, GUTTER].map(|width| Area::new([0.0, line.y], [width, line.height]));
        let boxes = areas.into_iter().zip(self.colors());
        boxes.filter_map(|(area, color)| filled(area, color))
    }

    /// What lies over a line.
    pub(super) fn signs(self, line: Area) -> impl Iterator<Item = (Area, Element)> {
        let middle = line.y + line.height / 2.0;
        let across = Area::new([GUTTER / 2.0 - 4.0, middle - 0.5], [8.0, 1.0]);
        let upright =
            |shift: f64| Area::new([GUTTER / 2.0 - 0.5 + shift, middle - 4.0], [1.0, 8.0]);
        let strokes = match self {
            Mark::Added => [(across, WHITE), (upright(0.0), WHITE)],
            Mark::Removed => {
                let through = Area::new([line.x - 3.0, middle], [line.width + 6.0, 0.5]);
                [(across, WHITE), (through, self.colors()[1])]
            }
            // The sign of a pause.
            Mark::NeverRan => [(upright(-2.0), WHITE), (upright(2.0), WHITE)],
        };
        strokes
            .into_iter()
            .filter_map(|(area, color)| filled(area, color))
    }
}

fn filled(area: Area, color: Color) -> Option<(Area, Element)> {
    let shape = Element::Outline {
        path: outline::rectangle(area)?,
        fill: color,
        border: color,
    };
    Some((area, shape))
}

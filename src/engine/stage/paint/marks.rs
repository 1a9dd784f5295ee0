//! The pen's marks, which are drawn only when something looks, and how snapshots share them.
//!
//! A snapshot draws nothing. It seals the marks that are waiting into a [`Batch`], which lies on
//! the batch of the snapshot before:
//!
//! ```text
//! the run:      waiting marks
//!                     |
//! snapshot 2 ----> batch
//!                     |
//! snapshot 1 ----> batch
//!                     |
//!                  pixels
//! ```
//!
//! Whoever first looks turns each batch on the way into pixels, for all who share it. So a replay
//! from a snapshot never draws that snapshot's marks a second time.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::Canvas;
use super::raster::draw;
use super::stroke::Stroke;
use crate::engine::stage::costume::Skin;
use crate::engine::stage::costume::drawing::Edges;
use crate::engine::stage::costume::texels::Reach;
use crate::engine::stage::costume::texture::Pixel;
use crate::engine::stage::drawable::Drawable;
use crate::engine::stage::geometry::Cells;
use crate::model::digest::Digest;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

pub const WIDTH: usize = STAGE_WIDTH as usize;
pub const HEIGHT: usize = STAGE_HEIGHT as usize;
const SHEET_BYTES: usize = WIDTH * HEIGHT * size_of::<Pixel>();

#[derive(Clone)]
pub enum PenMark {
    Line(Stroke),
    /// With the part of the stage that it may cover.
    Stamp(Box<(Drawable, Arc<Skin>, Cells)>),
}

impl PenMark {
    fn bytes(&self) -> usize {
        match self {
            PenMark::Line(_) => size_of::<PenMark>(),
            PenMark::Stamp(stamp) => size_of::<PenMark>() + size_of_val(&**stamp),
        }
    }

    fn draw(&self, canvas: &mut Canvas<'_>) {
        match self {
            PenMark::Line(stroke) => stroke.draw(canvas),
            // A stamp can be sensed, so it is made of the pixels that Scratch would use.
            PenMark::Stamp(stamp) => {
                let (drawable, skin, cells) = &**stamp;
                let edges = if drawable.reach == Reach::One {
                    Edges::Hard
                } else {
                    Edges::Smooth
                };
                draw(
                    drawable,
                    &skin.texture(drawable.level),
                    skin.frame().size,
                    edges,
                    (*cells).into(),
                    canvas,
                );
            }
        }
    }
}

/// The pixels of a whole layer.
#[derive(Clone)]
pub struct Sheet {
    pub pixels: Vec<Pixel>,
    digest: OnceLock<Option<Digest>>,
}

impl Sheet {
    /// None if nothing shows on it.
    pub fn digest(&self) -> Option<Digest> {
        *self.digest.get_or_init(|| {
            let is_clear = self.pixels.iter().all(|pixel| *pixel == [0; 4]);
            (!is_clear).then(|| Digest::of_bytes(self.pixels.as_flattened()))
        })
    }
}

/// What lies under some marks.
#[derive(Clone, Default)]
pub enum Ground {
    #[default]
    Clear,
    /// The pixels are shared until someone draws on them.
    Drawn(Arc<Sheet>),
    Sealed(Arc<Mutex<Batch>>),
}

/// Once it is drawn it has no marks, and they are part of its ground.
pub struct Batch {
    ground: Ground,
    marks: Vec<PenMark>,
}

fn locked(batch: &Mutex<Batch>) -> MutexGuard<'_, Batch> {
    batch.lock().expect("drawing a mark does not panic")
}

impl Ground {
    /// Lays marks on it without drawing them.
    pub fn sealed_with(self, mut marks: Vec<PenMark>) -> Ground {
        marks.shrink_to_fit();
        Ground::Sealed(Arc::new(Mutex::new(Batch {
            ground: self,
            marks,
        })))
    }

    /// Its pixels, with marks drawn on them.
    pub fn drawn_with(self, marks: &[PenMark]) -> Arc<Sheet> {
        let mut sheet = self.into_sheet();
        if !marks.is_empty() {
            let own = Arc::make_mut(&mut sheet);
            own.digest.take();
            let mut canvas = Canvas {
                pixels: &mut own.pixels,
                width: WIDTH,
                height: HEIGHT,
            };
            for mark in marks {
                mark.draw(&mut canvas);
            }
        }
        sheet
    }

    fn into_sheet(self) -> Arc<Sheet> {
        match self {
            Ground::Clear => Arc::new(Sheet {
                pixels: vec![[0; 4]; WIDTH * HEIGHT],
                digest: OnceLock::new(),
            }),
            Ground::Drawn(sheet) => sheet,
            Ground::Sealed(batch) => {
                let mut batch = locked(&batch);
                let marks = std::mem::take(&mut batch.marks);
                let sheet = std::mem::take(&mut batch.ground).drawn_with(&marks);
                batch.ground = Ground::Drawn(Arc::clone(&sheet));
                sheet
            }
        }
    }

    /// The most memory that it can come to hold which `earlier` does not. A batch counts as pixels
    /// too, since it may be drawn at any time.
    pub fn bytes_beyond(&self, earlier: &Ground) -> usize {
        match self {
            Ground::Sealed(_) if !self.is(earlier) => SHEET_BYTES + self.bytes_down_to(earlier),
            _ => self.bytes_down_to(earlier),
        }
    }

    fn bytes_down_to(&self, earlier: &Ground) -> usize {
        match self {
            _ if self.is(earlier) => 0,
            Ground::Clear => 0,
            Ground::Drawn(_) => SHEET_BYTES,
            Ground::Sealed(batch) => {
                let batch = locked(batch);
                let marks: usize = batch.marks.iter().map(PenMark::bytes).sum();
                marks + batch.ground.bytes_down_to(earlier)
            }
        }
    }

    fn is(&self, other: &Ground) -> bool {
        match (self, other) {
            (Ground::Drawn(own), Ground::Drawn(other)) => Arc::ptr_eq(own, other),
            (Ground::Sealed(own), Ground::Sealed(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::stage::Nib;
    use crate::model::value::Rgb;

    fn line(y: f64) -> PenMark {
        let nib = Nib {
            color: Rgb([200, 0, 0]),
            opacity: 0.5,
            size: 3.0,
        };
        PenMark::Line(Stroke {
            nib,
            from: [0.0, 0.0],
            to: [50.0, y],
        })
    }

    #[test]
    fn sealed_marks_are_drawn_once_for_all_who_share_them() {
        let first = Ground::Clear.sealed_with(vec![line(1.0)]);
        let second = first.clone().sealed_with(vec![line(9.0)]);
        let reckoned = second.bytes_beyond(&first);
        assert!(
            first.bytes_down_to(&Ground::Clear) < 100,
            "nothing is drawn yet"
        );

        let sheet = second.clone().drawn_with(&[]);
        assert!(Arc::ptr_eq(&sheet, &second.clone().drawn_with(&[])));
        assert_eq!(first.bytes_down_to(&Ground::Clear), SHEET_BYTES);
        assert!(second.bytes_down_to(&first) <= reckoned);

        let at_once = |marks: &[PenMark]| Ground::Clear.drawn_with(marks).digest();
        assert_eq!(sheet.digest(), at_once(&[line(1.0), line(9.0)]));
        assert_eq!(first.drawn_with(&[]).digest(), at_once(&[line(1.0)]));
    }
}

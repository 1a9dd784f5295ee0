//! The pen layer: 480 by 360 pixels between the backdrop and the sprites.

use std::sync::{Arc, LazyLock, OnceLock};

use super::Canvas;
use super::raster::draw;
use super::stroke::{Nib, Stroke};
use crate::engine::stage::Stage;
use crate::engine::stage::costume::drawing::Edges;
use crate::engine::stage::costume::texels::Reach;
use crate::engine::stage::costume::texture::{Pixel, blend};
use crate::engine::stage::costume::{Frame, Skin};
use crate::engine::stage::drawable::{Drawable, DrawableId};
use crate::engine::stage::geometry::Cells;
use crate::engine::stage::pose::Pose;
use crate::engine::stage::sensing::mask::points;
use crate::engine::stage::sensing::probe::{Answer, Bits};
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};
use crate::model::value::Rgb;
use crate::model::value::number::floor;

const WIDTH: usize = STAGE_WIDTH as usize;
const HEIGHT: usize = STAGE_HEIGHT as usize;

// A mark's work is counted when it is made, so that the count does not depend on whether anyone
// looks.
const WORK_OF_A_MARK: usize = 16;
const WORK_OF_ERASING: usize = 256;
const WORK_OF_A_STROKED_ROW: usize = 4;

/// It is reckoned for translucent pixels, since what a costume holds is not known until it is
/// drawn.
fn work_of_stamp(drawable: &Drawable, cells: Cells) -> usize {
    let pixels = cells.columns() * cells.rows();
    let smoothing = if drawable.reach == Reach::One {
        0
    } else {
        pixels / 2
    };
    let tinting = if drawable.effects.tint.is_none() {
        0
    } else {
        pixels / 2
    };
    WORK_OF_A_MARK + pixels * drawable.effects.distortion.work_of_a_point() + smoothing + tinting
}

fn work_of_line(Stroke { nib, from, to }: Stroke) -> usize {
    let across = (to[0] - from[0]).abs().min(STAGE_WIDTH);
    let down = (to[1] - from[1]).abs().min(STAGE_HEIGHT);
    let pixels = (((across + down + nib.size) * (nib.size + 4.0)) as usize).min(WIDTH * HEIGHT);
    let rows = ((down + nib.size) as usize).min(HEIGHT);
    let filling = if nib.opacity == 1.0 {
        pixels / 3
    } else {
        pixels * 3 / 4
    };
    WORK_OF_A_MARK + rows * WORK_OF_A_STROKED_ROW + filling
}

/// Marks are drawn only when something looks, since most are erased unseen where there is no
/// window.
#[derive(Clone, Default)]
pub struct PenLayer {
    /// None while it is clear. Snapshots share the pixels until one of them draws.
    drawn: Option<Pixels>,
    waiting: Vec<PenMark>,
    /// The two together, once something has looked that may not change the layer.
    whole: OnceLock<Pixels>,
}

type Pixels = Arc<Vec<Pixel>>;

#[derive(Clone)]
enum PenMark {
    Line(Stroke),
    /// With the part of the stage that it may cover.
    Stamp(Box<(Drawable, Arc<Skin>, Cells)>),
}

impl PenMark {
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

fn with_marks(drawn: Option<Pixels>, marks: &[PenMark]) -> Pixels {
    let mut pixels = drawn.unwrap_or_else(|| Arc::new(vec![[0; 4]; WIDTH * HEIGHT]));
    for mark in marks {
        mark.draw(&mut Canvas {
            pixels: Arc::make_mut(&mut pixels).as_mut_slice(),
            width: WIDTH,
            height: HEIGHT,
        });
    }
    pixels
}

/// For each stage column from the left and each row from the bottom, the layer's own that sensing
/// sees there.
static SEEN: LazyLock<[Vec<usize>; 2]> = LazyLock::new(|| {
    let lens = Pose::new(Frame::STAGE, 90.0, [100.0; 2]).lens([0.0; 2]);
    let texel = |along: f64, side: usize| floor(along * (side - 1) as f64) as usize;
    let columns = (Cells::STAGE.left()..=Cells::STAGE.right())
        .map(|x| texel(lens.apply_rounded([x.into(), 0.0])[0], WIDTH));
    let rows = (Cells::STAGE.bottom()..=Cells::STAGE.top())
        .map(|y| texel(lens.apply_rounded([0.0, y.into()])[1], HEIGHT));
    [columns.collect(), rows.collect()]
});

impl PenLayer {
    const MOST_WAITING: usize = 20_000;

    fn add(&mut self, mark: PenMark) {
        if self.whole.get().is_some() || self.waiting.len() >= Self::MOST_WAITING {
            self.settle();
        }
        self.waiting.push(mark);
    }

    #[inline]
    fn settle(&mut self) {
        if !self.waiting.is_empty() {
            self.drawn = Some(
                self.whole
                    .take()
                    .unwrap_or_else(|| with_marks(self.drawn.take(), &self.waiting)),
            );
            self.waiting.clear();
        }
    }

    /// None while it is clear.
    #[inline]
    fn pixels(&self) -> Option<&Pixels> {
        match self.waiting.is_empty() {
            true => self.drawn.as_ref(),
            false => Some(
                self.whole
                    .get_or_init(|| with_marks(self.drawn.clone(), &self.waiting)),
            ),
        }
    }

    #[inline]
    pub(in crate::engine::stage) fn color(&self, [x, y]: [i32; 2]) -> Pixel {
        let [columns, rows] = &*SEEN;
        let (column, row) = (
            columns.get((x - Cells::STAGE.left()) as usize),
            rows.get((y - Cells::STAGE.bottom()) as usize),
        );
        match (self.pixels(), column, row) {
            (Some(pixels), Some(column), Some(row)) => pixels[row * WIDTH + column],
            _ => [0; 4],
        }
    }

    /// The layer changes too often for a footprint, and it never moves, so its pixels are read
    /// directly.
    #[inline]
    pub(in crate::engine::stage) fn bits(&self, start: [i32; 2], wanted: u64, sought: Rgb) -> Bits {
        let mut bits = Bits::default();
        for point in points(start, wanted) {
            Answer::shown(self.color(point), sought)
                .record(&mut bits, (point[0] - start[0]) as u32);
        }
        bits
    }
}

impl Stage {
    /// Draws the marks that are waiting, which is cheaper now than for each who looks.
    #[inline]
    pub fn settle_pen(&mut self) {
        self.pen.iter_mut().for_each(PenLayer::settle);
    }

    /// Takes over the layer of a copy of this stage that has only been sensed, so that its marks
    /// are not drawn twice.
    pub fn take_drawn_pen_of(&mut self, copy: &mut Stage) {
        self.pen = copy.pen.take();
    }

    /// The memory of a settled layer, unless it is shared with another stage's.
    pub fn pen_bytes_beyond(&self, other: &Stage) -> usize {
        let [own, theirs] =
            [self, other].map(|stage| stage.pen.as_ref().and_then(|pen| pen.drawn.as_ref()));
        own.filter(|own| !theirs.is_some_and(|theirs| Arc::ptr_eq(own, theirs)))
            .map_or(0, |own| size_of_val(&own[..]))
    }

    pub fn erase_pen(&mut self) {
        self.work += WORK_OF_ERASING;
        let pen = self.pen.get_or_insert_default();
        (pen.drawn, pen.whole) = Default::default();
        pen.waiting.clear();
    }

    pub fn stamp(&mut self, id: DrawableId) {
        self.pen.get_or_insert_default();
        let Some(cells) = self.cells_on_stage(id) else {
            return;
        };
        self.rasterise(id);
        self.work += work_of_stamp(self.drawable(id), cells);
        let drawable = self.drawable(id).clone();
        let skin = Arc::clone(&self.skins[drawable.appearance.skin.0 as usize]);
        self.pen
            .get_or_insert_default()
            .add(PenMark::Stamp(Box::new((drawable, skin, cells))));
    }

    pub fn pen_line(&mut self, nib: Nib, from: [f64; 2], to: [f64; 2]) {
        let stroke = Stroke { nib, from, to };
        self.work += work_of_line(stroke);
        self.pen.get_or_insert_default().add(PenMark::Line(stroke));
    }

    /// Scratch shows the layer's own pixels, however large the stage.
    pub(super) fn paint_pen(&self, canvas: &mut Canvas<'_>) {
        let Some(pixels) = self.pen.as_ref().and_then(PenLayer::pixels) else {
            return;
        };
        let columns: Vec<usize> = (0..canvas.width)
            .map(|x| (2 * x + 1) * WIDTH / (2 * canvas.width))
            .collect();
        for (y, row) in canvas.pixels.chunks_mut(canvas.width).enumerate() {
            let own = &pixels[(2 * y + 1) * HEIGHT / (2 * canvas.height) * WIDTH..][..WIDTH];
            if own.iter().any(|pixel| pixel[3] > 0) {
                row.iter_mut()
                    .zip(&columns)
                    .for_each(|(pixel, column)| blend(own[*column], pixel));
            }
        }
    }
}

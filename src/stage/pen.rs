//! The pen layer: 480 by 360 pixels between the backdrop and the sprites.

use std::sync::{Arc, LazyLock};

use wide::f32x4;

use super::Stage;
use super::drawable::DrawableId;
use super::drawing::Edges;
use super::geometry::Cells;
use super::mask::points;
use super::paint::Canvas;
use super::pose::Pose;
use super::probe::{Answer, Bits};
use super::quad::{Quad, within_one};
use super::raster::draw;
use super::sample::Reach;
use super::skin::Frame;
use super::texture::{Pixel, blend};
use crate::project::{STAGE_HEIGHT, STAGE_WIDTH};
use crate::value::Rgb;
use crate::value::number::floor;

const WIDTH: usize = STAGE_WIDTH as usize;
const HEIGHT: usize = STAGE_HEIGHT as usize;

/// What a pen draws with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nib {
    pub color: Rgb,
    /// From 0 to 1.
    pub opacity: f64,
    pub size: f64,
}

/// Snapshots share the pixels until one of them draws.
#[derive(Clone)]
pub struct PenLayer(pub(super) Arc<Vec<Pixel>>);

/// For each stage column from the left and each row from the bottom, the layer's own that sensing sees there.
static SEEN: LazyLock<[Vec<usize>; 2]> = LazyLock::new(|| {
    let lens = Pose::new(Frame::STAGE, 90.0, [100.0; 2]).lens([0.0; 2]);
    let texel = |along: f64, side: usize| floor(along * (side - 1) as f64) as usize;
    let columns =
        (Cells::STAGE.left()..=Cells::STAGE.right()).map(|x| texel(lens.apply_rounded([x.into(), 0.0])[0], WIDTH));
    let rows =
        (Cells::STAGE.bottom()..=Cells::STAGE.top()).map(|y| texel(lens.apply_rounded([0.0, y.into()])[1], HEIGHT));
    [columns.collect(), rows.collect()]
});

impl PenLayer {
    #[inline]
    pub(super) fn color(&self, [x, y]: [i32; 2]) -> Pixel {
        let [columns, rows] = &*SEEN;
        match (columns.get((x - Cells::STAGE.left()) as usize), rows.get((y - Cells::STAGE.bottom()) as usize)) {
            (Some(column), Some(row)) => self.0[row * WIDTH + column],
            _ => [0; 4],
        }
    }

    /// The layer changes too often for a footprint, and it never moves, so its pixels are read directly.
    #[inline]
    pub(super) fn bits(&self, start: [i32; 2], wanted: u64, sought: Rgb) -> Bits {
        let mut bits = Bits::default();
        for point in points(start, wanted) {
            Answer::shown(self.color(point), sought).record(&mut bits, (point[0] - start[0]) as u32);
        }
        bits
    }
}

impl Stage {
    fn pen_pixels(&mut self) -> &mut [Pixel] {
        let layer = self.pen.get_or_insert_with(|| PenLayer(Arc::new(vec![[0; 4]; WIDTH * HEIGHT])));
        Arc::make_mut(&mut layer.0).as_mut_slice()
    }

    /// The memory of the layer, unless it is shared with another stage's.
    pub fn pen_bytes_beyond(&self, other: &Stage) -> usize {
        let is_shared = |pen: &&PenLayer| other.pen.as_ref().is_some_and(|theirs| Arc::ptr_eq(&pen.0, &theirs.0));
        self.pen.as_ref().filter(|pen| !is_shared(pen)).map_or(0, |pen| size_of_val(&pen.0[..]))
    }

    pub fn erase_pen(&mut self) {
        self.pen_pixels().fill([0; 4]);
    }

    pub fn stamp(&mut self, id: DrawableId) {
        self.pen_pixels();
        let Some(cells) = self.cells_on_stage(id) else { return };
        self.rasterise(id);
        let Some(mut layer) = self.pen.take() else { return };
        self.stamp_on(
            id,
            cells,
            &mut Canvas { pixels: Arc::make_mut(&mut layer.0).as_mut_slice(), width: WIDTH, height: HEIGHT },
        );
        self.pen = Some(layer);
    }

    /// A stamp can be sensed, so it is made of the pixels that Scratch would use.
    fn stamp_on(&self, id: DrawableId, cells: Cells, canvas: &mut Canvas<'_>) {
        let drawable = self.drawable(id);
        let skin = self.skin(drawable.stance.skin);
        let edges = if drawable.reach == Reach::One { Edges::Hard } else { Edges::Smooth };
        draw(drawable, skin.texture(drawable.level), skin.frame().size, edges, cells.into(), canvas);
    }

    /// Draws a line with round ends. A pixel is covered by how far its middle lies inside, up to one step.
    pub fn pen_line(&mut self, nib: Nib, from: [f64; 2], to: [f64; 2]) {
        let pixels = self.pen_pixels();
        if !from.iter().chain(&to).all(|along| (*along as f32).is_finite()) {
            return;
        }
        // Scratch quirk: sizes 1 and 3 are moved half a step, to fall on whole pixels (PenSkin.js).
        let nudge = if nib.size == 1.0 || nib.size == 3.0 { 0.5 } else { 0.0 };
        let [from, to] = [from, to].map(|[x, y]| [(x + nudge + 239.5) as f32, (179.5 - y - nudge) as f32]);
        let along = [to[0] - from[0], to[1] - from[1]];
        let length = along[0].hypot(along[1]);
        let unit = if length < 1e-3 { [1.0, 0.0] } else { along.map(|part| part / length) };
        let reach = (nib.size as f32 + 1.0) / 2.0;
        let ink =
            [nib.color.0[0], nib.color.0[1], nib.color.0[2], 255].map(|level| f32::from(level) * nib.opacity as f32);
        let solid = (nib.opacity == 1.0).then(|| ink.map(|level| level as u8));
        let range = |low: f32, high: f32, side: usize| {
            let within =
                f32x4::from_array([low, high + 1.0, 0.0, 0.0]).fast_max(f32x4::ZERO).fast_min((side as f32).into());
            let [start, end, ..] = within.fast_trunc_int().to_array();
            start as usize..end as usize
        };
        // A row's pixels lie in the box of the whole line, and near to where the line crosses the row.
        let [left, right] = [from[0].min(to[0]) - reach, from[0].max(to[0]) + reach];
        let (slope, spread) =
            if unit[1].abs() > 1e-3 { (unit[0] / unit[1], reach / unit[1].abs()) } else { (0.0, f32::MAX) };
        for row in range(from[1].min(to[1]) - reach, from[1].max(to[1]) + reach, HEIGHT) {
            let down = row as i32 as f32 - from[1];
            let crossing = from[0] + down * slope;
            let (low, high) = (crossing - spread, crossing + spread);
            let columns = range(if low > left { low } else { left }, if high < right { high } else { right }, WIDTH);
            let quads = columns.start / 4..columns.end.div_ceil(4).max(columns.start / 4);
            let mut columns = f32x4::from_array([0.0, 1.0, 2.0, 3.0]) + (quads.start as i32 * 4) as f32;
            for pixels in &mut pixels[row * WIDTH..].as_chunks_mut().0[quads] {
                let across = columns - from[0];
                columns += f32x4::splat(4.0);
                let (ahead, aside) = (across * unit[0] + down * unit[1], down * unit[0] - across * unit[1]);
                let beyond = ahead - ahead.fast_max(f32x4::ZERO).fast_min(length.into());
                let cover = within_one(reach - (beyond * beyond + aside * aside).sqrt());
                match solid {
                    Some(solid) if cover.simd_eq(f32x4::ONE).all() => *pixels = [solid; 4],
                    _ if cover.simd_eq(f32x4::ZERO).all() => {}
                    _ => Quad(ink.map(|level| cover * level)).lay_over(pixels),
                }
            }
        }
    }

    /// Scratch shows the layer's own pixels, however large the stage.
    pub(super) fn paint_pen(&self, canvas: &mut Canvas<'_>) {
        let Some(PenLayer(pixels)) = &self.pen else { return };
        let columns: Vec<usize> = (0..canvas.width).map(|x| (2 * x + 1) * WIDTH / (2 * canvas.width)).collect();
        for (y, row) in canvas.pixels.chunks_mut(canvas.width).enumerate() {
            let own = &pixels[(2 * y + 1) * HEIGHT / (2 * canvas.height) * WIDTH..][..WIDTH];
            if own.iter().any(|pixel| pixel[3] > 0) {
                row.iter_mut().zip(&columns).for_each(|(pixel, column)| blend(own[*column], pixel));
            }
        }
    }
}

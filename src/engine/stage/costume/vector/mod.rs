//! Draws a parsed SVG on the pixels that Chromium draws it on, within a budget.
//!
//! A sprite touches every pixel that is not quite clear, so the faintest pixel of an edge decides
//! where it lands. Exact areas would not do, because Chromium's are not exact. This module rounds
//! where Chromium's rasteriser, Skia, rounds.
//!
//! [`painter`] walks the tree. [`shape`] makes an [`outline`] of each fill and stroke, which is cut
//! into [`curve`]s and then [`edge`]s. A [`sweep`] down those gives the [`coverage`] of each row,
//! and a [`brush`] paints it. The libraries stroke, dash, sample bitmaps, work out gradients and
//! apply filters.

mod brush;
mod budget;
mod convex;
mod coverage;
mod curve;
mod edge;
mod embedded;
mod filter;
mod hairline;
mod layer;
mod outline;
mod painter;
mod shape;
mod sweep;
#[cfg(test)]
mod tests;

pub use budget::Undrawable;
use budget::{Room, Work};
use painter::Painter;
use resvg::tiny_skia::{Pixmap, Size, Transform};
use resvg::usvg::Tree;
pub use shape::SHAPE_ID;

/// After an error the pixmap holds part of the picture. The libraries panic over some shapes, so
/// this is called inside [`guarded`](super::source::guarded).
pub fn draw(tree: &Tree, transform: Transform, pixmap: &mut Pixmap) -> Result<(), Undrawable> {
    let mut painter = Painter {
        pixmap,
        room: Room::WHOLE,
        work: &mut Work::new(),
    };
    painter.children(tree.root(), transform.pre_concat(as_laid_out(tree.size())))
}

/// Chromium lays a picture out in a box that is rounded down to 64ths of a pixel, fits it in the
/// middle of that box, and stretches the box back to the true size. That squeezes the picture very
/// slightly along one axis.
fn as_laid_out(size: Size) -> Transform {
    let sides = [size.width(), size.height()];
    let shares = sides.map(|side| (side * 64.0).floor().max(1.0) / 64.0 / side);
    // One of these is exactly 1, so a stroke of one pixel stays a hairline.
    let [across, down] = shares.map(|share| shares[0].min(shares[1]) / share);
    Transform::from_row(
        across,
        0.0,
        0.0,
        down,
        sides[0] * (1.0 - across) / 2.0,
        sides[1] * (1.0 - down) / 2.0,
    )
}

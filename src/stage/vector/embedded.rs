//! Draws a bitmap that an SVG embeds, as a rectangle that is painted with it.

use resvg::tiny_skia::{FilterQuality, IntSize, Pattern, Pixmap, SpreadMode, Transform};
use resvg::usvg::{Image, ImageKind, ImageRendering};

use super::brush::Brush;
use super::budget::{Drawn, area};
use super::painter::Painter;
use crate::stage::texture::premultiplied;

/// The work of decoding a pixel, and of sampling one.
const PIXEL_WORK: u64 = 16;

impl Painter<'_> {
    #[inline(never)]
    pub fn image(&mut self, image: &Image, transform: Transform) -> Drawn {
        let bytes = match image.kind() {
            ImageKind::SVG(tree) => return self.children(tree.root(), transform),
            ImageKind::JPEG(bytes) | ImageKind::PNG(bytes) | ImageKind::GIF(bytes) | ImageKind::WEBP(bytes) => bytes,
        };
        let Some(rect) = image.size().to_rect(0.0, 0.0) else { return Ok(()) };
        let Some(region) = self.shown(Some(rect), transform) else { return Ok(()) };
        // Decoding holds the pixels twice over.
        let pixels = area(image.size().to_int_size());
        let mut room = self.room;
        room.reserve(pixels.saturating_mul(8))?;
        self.work.spend(PIXEL_WORK * (pixels + area(region.size())) + bytes.len() as u64)?;
        // A browser leaves out a bitmap that it cannot read.
        let Some(bitmap) = decode(bytes) else { return Ok(()) };
        let quality = match image.rendering_mode() {
            ImageRendering::OptimizeSpeed | ImageRendering::CrispEdges | ImageRendering::Pixelated => {
                FilterQuality::Nearest
            }
            ImageRendering::Smooth => FilterQuality::Bilinear,
            ImageRendering::OptimizeQuality | ImageRendering::HighQuality => FilterQuality::Bicubic,
        };
        let shader = Pattern::new(bitmap.as_ref(), SpreadMode::Pad, quality, 1.0, Transform::identity());
        let brush = Brush::shaded(shader, transform, region, &mut room, self.work)?;
        self.fill_rect(rect, transform, &brush)
    }
}

fn decode(bytes: &[u8]) -> Option<Pixmap> {
    let decoded = image::load_from_memory(bytes).ok()?.into_rgba8();
    let size = IntSize::from_wh(decoded.width(), decoded.height())?;
    let mut bytes = decoded.into_raw();
    for pixel in bytes.as_chunks_mut().0 {
        *pixel = premultiplied(*pixel);
    }
    Pixmap::from_vec(bytes, size)
}

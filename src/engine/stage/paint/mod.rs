//! Paints the stage for the eye, at any size. It changes nothing that a run can see.

mod marks;
pub(super) mod pen;
mod quad;
mod raster;
pub(super) mod stroke;

use super::costume::texture::Pixel;
use super::drawable::DrawableId;
use super::geometry::Bounds;
use super::{Layer, Stage};
use raster::draw;

/// Pixels that show the whole stage.
pub struct Canvas<'a> {
    pub pixels: &'a mut [Pixel],
    pub width: usize,
    pub height: usize,
}

impl Canvas<'_> {
    /// Pixels to a step.
    pub fn scale(&self) -> f64 {
        self.width as f64 / (Bounds::STAGE.right - Bounds::STAGE.left)
    }
}

impl Stage {
    /// Paints every layer. Bubbles need fonts, so the caller paints each when its turn comes.
    pub fn paint(
        &self,
        canvas: &mut Canvas<'_>,
        mut paint_bubble: impl FnMut(DrawableId, &mut Canvas<'_>),
    ) {
        canvas.pixels.fill([255; 4]);
        self.paint_drawable(DrawableId::BACKDROP, canvas);
        self.paint_pen(canvas);
        for layer in self.layers() {
            match *layer {
                Layer::Sprite(id) if self.drawable(id).visible => self.paint_drawable(id, canvas),
                Layer::Sprite(_) => {}
                Layer::Bubble(id) => paint_bubble(id, canvas),
            }
        }
    }

    fn paint_drawable(&self, id: DrawableId, canvas: &mut Canvas<'_>) {
        let drawable = self.drawable(id);
        let skin = self.skin(drawable.appearance.skin);
        let (texture, edges) = skin.picture(canvas.scale() * drawable.percent() / 100.0);
        draw(
            drawable,
            &texture,
            skin.frame().size,
            edges,
            Bounds::STAGE,
            canvas,
        );
    }
}

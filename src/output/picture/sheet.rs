//! Draws boxes and text on a canvas, in steps from its top left.

use resvg::tiny_skia::{FillRule, Paint, Path, PathBuilder, PixmapMut, Stroke, Transform};

use super::text::{Font, Text, Typesetter};
use crate::engine::stage::{Canvas, blend, premultiplied};

/// Red, green, blue and alpha.
pub type Color = [u8; 4];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn new([x, y]: [f64; 2], [width, height]: [f64; 2]) -> Area {
        Area {
            x,
            y,
            width,
            height,
        }
    }

    pub fn inset(self, by: f64) -> Area {
        Area {
            x: self.x + by,
            y: self.y + by,
            width: self.width - 2.0 * by,
            height: self.height - 2.0 * by,
        }
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn contains(self, [x, y]: [f64; 2]) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }

    pub fn overlaps(self, other: Area) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// Adds its outline, with round corners, to a path.
    pub fn trace(self, radius: f64, path: &mut PathBuilder) {
        let radius = radius.min(self.width / 2.0).min(self.height / 2.0).max(0.0) as f32;
        let [left, top, right, bottom] =
            [self.x, self.y, self.right(), self.bottom()].map(|side| side as f32);
        // A cubic with its handles this far short of the corner is all but a quarter circle.
        let handle = radius * 0.448;
        path.move_to(left + radius, top);
        path.line_to(right - radius, top);
        path.cubic_to(
            right - handle,
            top,
            right,
            top + handle,
            right,
            top + radius,
        );
        path.line_to(right, bottom - radius);
        path.cubic_to(
            right,
            bottom - handle,
            right - handle,
            bottom,
            right - radius,
            bottom,
        );
        path.line_to(left + radius, bottom);
        path.cubic_to(
            left + handle,
            bottom,
            left,
            bottom - handle,
            left,
            bottom - radius,
        );
        path.line_to(left, top + radius);
        path.cubic_to(left, top + handle, left + handle, top, left + radius, top);
        path.close();
    }
}

pub struct Sheet<'a> {
    pixmap: PixmapMut<'a>,
    /// Pixels to a step.
    scale: f64,
    typesetter: &'a mut Typesetter,
}

impl<'a> Sheet<'a> {
    pub fn new(pixmap: PixmapMut<'a>, scale: f64, typesetter: &'a mut Typesetter) -> Sheet<'a> {
        Sheet {
            pixmap,
            scale,
            typesetter,
        }
    }

    /// On a canvas that shows the stage. None if it has no pixels.
    pub fn over(canvas: &'a mut Canvas<'_>, typesetter: &'a mut Typesetter) -> Option<Sheet<'a>> {
        let scale = canvas.scale();
        Sheet::in_pixels(canvas, typesetter).map(|sheet| Sheet { scale, ..sheet })
    }

    /// On any canvas, with a pixel for a step.
    pub fn in_pixels(
        canvas: &'a mut Canvas<'_>,
        typesetter: &'a mut Typesetter,
    ) -> Option<Sheet<'a>> {
        let pixmap = PixmapMut::from_bytes(
            canvas.pixels.as_flattened_mut(),
            canvas.width as u32,
            canvas.height as u32,
        );
        Some(Sheet::new(pixmap?, 1.0, typesetter))
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale as f32, self.scale as f32)
    }

    pub fn fill(&mut self, path: &Path, color: Color) {
        self.pixmap.fill_path(
            path,
            &paint(color),
            FillRule::Winding,
            self.transform(),
            None,
        );
    }

    pub fn stroke(&mut self, path: &Path, width: f64, color: Color) {
        self.pixmap.stroke_path(
            path,
            &paint(color),
            &Stroke {
                width: width as f32,
                ..Stroke::default()
            },
            self.transform(),
            None,
        );
    }

    pub fn rounded(&mut self, area: Area, radius: f64, color: Color) {
        let mut path = PathBuilder::new();
        area.trace(radius, &mut path);
        if let Some(path) = path.finish() {
            self.fill(&path, color);
        }
    }

    /// With a border one step wide.
    pub fn panel(&mut self, area: Area, radius: f64, color: Color, border: Color) {
        self.rounded(area, radius, border);
        self.rounded(area.inset(1.0), radius - 1.0, color);
    }

    pub fn typeset(&mut self, text: &str, font: Font, room: Option<f64>) -> Text {
        self.typesetter.set(text, font, room, self.scale)
    }

    /// Writes a text from a top left corner, cut off at the sides of `clip`.
    pub fn write(&mut self, text: Text, corner: [f64; 2], color: Color, clip: Area) {
        let pixels = |steps: f64| (steps * self.scale).round() as i32;
        let ([left, top], width) = (corner.map(pixels), self.pixmap.width() as i32);
        let columns = pixels(clip.x).max(0)..pixels(clip.right()).min(width);
        let rows = pixels(clip.y).max(0)..pixels(clip.bottom()).min(self.pixmap.height() as i32);
        let target = self.pixmap.data_mut().as_chunks_mut().0;
        self.typesetter.ink(&text, color, |[x, y], color| {
            let (x, y) = (left.saturating_add(x), top.saturating_add(y));
            if columns.contains(&x) && rows.contains(&y) {
                blend(premultiplied(color), &mut target[(y * width + x) as usize]);
            }
        });
    }

    /// Writes one line in the middle of an area, or from its left if it does not fit.
    pub fn write_centered(&mut self, text: &str, font: Font, area: Area, color: Color) {
        let text = self.typeset(text, font, None);
        let corner = [
            area.x + (area.width - text.width()).max(0.0) / 2.0,
            area.y + (area.height - font.line) / 2.0,
        ];
        self.write(text, corner, color, area);
    }
}

fn paint([red, green, blue, alpha]: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

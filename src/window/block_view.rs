//! Shows a drawing of blocks in a window. Only the part that is in view is painted.

use egui::emath::TSTransform;
use egui::{
    Color32, ColorImage, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2, vec2,
};

use crate::output::picture::blocks::Drawing;
use crate::output::picture::{Area, Typesetter};

pub struct BlockView {
    pub drawing: Drawing,
    /// The part that is painted, at how many pixels to a step.
    painted: Option<(Rect, f32, TextureHandle)>,
}

impl BlockView {
    pub fn new(drawing: Drawing) -> BlockView {
        BlockView {
            drawing,
            painted: None,
        }
    }

    /// Takes the drawing's room in `ui`, shrunk somewhat if it is wider than `room`. Says where its
    /// steps lie.
    pub fn show(&mut self, ui: &mut Ui, room: f32, typesetter: &mut Typesetter) -> TSTransform {
        /// So much more than is in view is painted, so that scrolling seldom paints.
        const SPARE: f32 = 200.0;
        let whole = Rect::from_min_size(
            Pos2::ZERO,
            Vec2::from(self.drawing.size.map(|side| side.max(1.0) as f32)),
        );
        let zoom = (room / whole.width()).clamp(0.7, 1.0);
        let density = ui.pixels_per_point();
        let corner = (ui
            .allocate_exact_size(whole.size() * zoom, Sense::hover())
            .0
            .min
            * density)
            .round()
            / density;
        let placing = TSTransform::new(corner.to_vec2(), zoom);
        let scale = zoom * density;
        let seen = (placing.inverse() * ui.clip_rect()).intersect(whole);
        let is_painted = |(part, painted_at, _): &(Rect, f32, _)| {
            part.contains_rect(seen) && *painted_at == scale
        };
        if seen.is_positive() && !self.painted.as_ref().is_some_and(is_painted) {
            let wanted = seen.expand(SPARE).intersect(whole);
            let part = Rect::from_min_max(
                (wanted.min * scale).floor() / scale,
                (wanted.max * scale).ceil() / scale,
            );
            let view = Area::new(
                [part.min.x.into(), part.min.y.into()],
                [part.width().into(), part.height().into()],
            );
            let pixmap = self.drawing.paint(view, scale.into(), typesetter);
            let image = ColorImage::from_rgba_premultiplied(
                [pixmap.width() as usize, pixmap.height() as usize],
                pixmap.data(),
            );
            self.painted = Some((
                part,
                scale,
                ui.ctx()
                    .load_texture("blocks", image, TextureOptions::LINEAR),
            ));
        }
        if let Some((part, _, texture)) = &self.painted {
            ui.painter().image(
                texture.id(),
                placing * *part,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        placing
    }
}

pub fn rect_of(area: Area) -> Rect {
    Rect::from_min_size(
        pos2(area.x as f32, area.y as f32),
        vec2(area.width as f32, area.height as f32),
    )
}

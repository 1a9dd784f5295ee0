//! Shows a painted stage in a window, as large as fits, and maps the pointer onto it.

use egui::{Color32, Pos2, Rect, Response, Sense, Ui, Vec2, pos2, vec2};

use super::Screen;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

pub const STAGE_SIZE: Vec2 = vec2(STAGE_WIDTH as f32, STAGE_HEIGHT as f32);

/// Where a stage lies in the window.
#[derive(Clone, Copy)]
pub struct StageRect(pub Rect);

impl StageRect {
    /// In steps from the stage's top left.
    pub fn on_sheet(self, pointer: Pos2) -> [f64; 2] {
        let steps = (pointer - self.0.min) / self.0.size() * STAGE_SIZE;
        [steps.x.into(), steps.y.into()]
    }

    /// The stage's own coordinates, to a whole step.
    pub fn on_stage(self, pointer: Pos2) -> [f64; 2] {
        let [across, down] = self.on_sheet(pointer);
        // Adding zero turns -0 into 0.
        [
            (across - STAGE_WIDTH / 2.0).round() + 0.0,
            (STAGE_HEIGHT / 2.0 - down).round() + 0.0,
        ]
    }
}

/// Takes the rest of `ui` for a picture of these proportions. Also says whether the screen needs
/// painting afresh.
pub fn place(ui: &mut Ui, screen: &mut dyn Screen, proportions: Vec2) -> (Response, bool) {
    let room = ui.available_rect_before_wrap();
    let density = ui.pixels_per_point();
    place_pixels(
        ui,
        screen,
        (proportions * (room.size() / proportions).min_elem() * density)
            .floor()
            .max(vec2(4.0, 3.0)),
    )
}

/// The same, for a picture of just so many pixels.
pub fn place_pixels(ui: &mut Ui, screen: &mut dyn Screen, pixels: Vec2) -> (Response, bool) {
    let room = ui.available_rect_before_wrap();
    let density = ui.pixels_per_point();
    // On whole pixels, so that each of the screen's is one of the window's.
    let rect = Rect::from_min_size(
        ((room.center() * density - pixels / 2.0).round()) / density,
        pixels / density,
    );
    let resized = screen.resize([pixels.x as usize, pixels.y as usize]);
    ui.painter().image(
        screen.texture(),
        rect,
        Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
        Color32::WHITE,
    );
    (ui.allocate_rect(rect, Sense::CLICK | Sense::DRAG), resized)
}

//! Marks that are laid over a painted stage: what sensing sees, and where sprites have been.

use resvg::tiny_skia::PathBuilder;

use super::{Color, Sheet, Typesetter};
use crate::engine::stage::{Bounds, Canvas, Point, blend, premultiplied};
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};

/// Colours that tell sprites or variants apart, also for most colour-blind eyes.
pub fn accent(index: usize) -> Color {
    const ACCENTS: [[u8; 3]; 9] = [
        [0, 114, 178],
        [213, 94, 0],
        [0, 158, 115],
        [204, 121, 167],
        [230, 159, 0],
        [86, 180, 233],
        [120, 94, 240],
        [136, 34, 85],
        [90, 90, 90],
    ];
    let [red, green, blue] = ACCENTS[index % ACCENTS.len()];
    [red, green, blue, 255]
}

fn on_sheet([x, y]: [f64; 2]) -> [f64; 2] {
    [x + STAGE_WIDTH / 2.0, STAGE_HEIGHT / 2.0 - y]
}

/// Tints a square step around each point.
pub fn points(canvas: &mut Canvas<'_>, points: &[Point], color: Color) {
    let scale = canvas.scale();
    let color = premultiplied(color);
    let range = |middle: f64, side: usize| {
        let [low, high] = [middle - 0.5, middle + 0.5].map(|edge| (edge * scale).round() as usize);
        low.min(side)..high.min(side)
    };
    for [x, y] in points.iter().map(|point| on_sheet(point.map(f64::from))) {
        for row in range(y, canvas.height) {
            for pixel in &mut canvas.pixels[row * canvas.width..][range(x, canvas.width)] {
                blend(color, pixel);
            }
        }
    }
}

/// Marks pixels that meet, with a frame around them so that a single one is found.
pub fn contact(canvas: &mut Canvas<'_>, meeting: &[Point]) {
    const ALARM: Color = [255, 0, 96, 255];
    points(canvas, meeting, ALARM);
    if !meeting.is_empty() {
        let Bounds {
            left,
            right,
            bottom,
            top,
        } = Bounds::of_points(meeting.iter().map(|point| point.map(f64::from)));
        let [left, right, bottom, top] =
            [left - 4.0, right + 4.0, bottom - 4.0, top + 4.0].map(|side| side as f32);
        trail(
            canvas,
            &[
                [left, top],
                [right, top],
                [right, bottom],
                [left, bottom],
                [left, top],
            ],
            ALARM,
        );
    }
}

/// A line through positions on the stage.
pub fn trail(canvas: &mut Canvas<'_>, positions: &[[f32; 2]], color: Color) {
    let mut path = PathBuilder::new();
    for (at, position) in positions.iter().enumerate() {
        let [x, y] = on_sheet(position.map(f64::from)).map(|along| along as f32);
        if at == 0 {
            path.move_to(x, y)
        } else {
            path.line_to(x, y)
        }
    }
    if let Some((path, mut sheet)) = path
        .finish()
        .zip(Sheet::over(canvas, &mut Typesetter::default()))
    {
        sheet.stroke(&path, 1.5, color);
    }
}

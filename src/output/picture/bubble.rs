//! Paints a speech or thought bubble.

use resvg::tiny_skia::{PathBuilder, Transform};

use super::sheet::{Area, Color, Sheet};
use super::text::Font;
use crate::engine::stage::{Bounds, Bubble, DrawableId, Stage};
use crate::model::project::BubbleKind;

pub const INK: Color = [0x57, 0x5e, 0x75, 255];
const CORNER: f64 = 16.0;
const LEFT_TO_RIGHT: char = '\u{200e}';

pub fn paint(stage: &Stage, id: DrawableId, sheet: &mut Sheet<'_>) {
    let bubble = stage.drawable(id).bubble();
    // The bundled font runs wider than the Helvetica that Scratch's bubbles are measured for.
    let font = Font {
        size: Bubble::FONT_SIZE * 0.94,
        line: Bubble::LINE_HEIGHT,
    };
    // Scratch quirk: a line runs from the left whatever its writing system, so a final `!` stands
    // to the right of Hebrew.
    let text =
        format!("{LEFT_TO_RIGHT}{}", bubble.text).replace('\n', &format!("\n{LEFT_TO_RIGHT}"));
    let text = sheet.typeset(&text, font, Some(Bubble::TEXT_WIDTH));
    let size = Bubble::size(text.width(), text.lines);
    let bounds = stage.bubble_bounds(id, size);
    let body = Area::new(
        [
            bounds.left - Bounds::STAGE.left,
            Bounds::STAGE.top - bounds.top,
        ],
        [size[0], size[1] - Bubble::TAIL],
    )
    .inset(Bubble::RIM);

    // The tail is drawn from the bottom corner nearest to the sprite, as if that were the left one.
    let mut tail = PathBuilder::new();
    match bubble.kind {
        BubbleKind::Say => {
            tail.move_to(32.0, -1.0);
            tail.quad_to(26.0, 9.0, 13.0, 11.0);
            tail.quad_to(17.0, 6.0, 16.0, -1.0);
            tail.close();
        }
        BubbleKind::Think => {
            for (x, y, radius) in [(31.0, 0.0, 4.0), (24.5, 7.0, 2.25), (17.5, 9.5, 1.5)] {
                tail.push_circle(x, y, radius);
            }
        }
    }
    let (side, flip) = if bubble.on_left {
        (body.right(), -1.0)
    } else {
        (body.x, 1.0)
    };
    let tail = tail.finish().and_then(|tail| {
        tail.transform(Transform::from_row(
            flip,
            0.0,
            0.0,
            1.0,
            side as f32,
            body.bottom() as f32,
        ))
    });
    let mut outline = PathBuilder::new();
    body.trace(CORNER, &mut outline);
    if let Some(tail) = &tail {
        outline.push_path(tail);
    }
    if let Some((outline, tail)) = outline.finish().zip(tail) {
        sheet.stroke(&outline, 2.0 * Bubble::RIM, [0, 0, 0, 38]);
        sheet.rounded(body, CORNER, [255; 4]);
        sheet.fill(&tail, [255; 4]);
    }
    sheet.write(
        text,
        [body.x + Bubble::PADDING, body.y + Bubble::PADDING],
        INK,
        body,
    );
}

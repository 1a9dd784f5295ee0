//! The pictures on the windows' buttons.

use egui::{Color32, Painter, Pos2, Shape, Stroke, pos2};

use super::theme::INK;
use crate::model::value::maths;
use crate::replay::search::Direction;

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Flag,
    Stop,
    Pause,
    Play,
    Step,
    Over,
    Out,
    Turn,
    Frame,
}

impl Icon {
    /// Backwards it is mirrored.
    pub fn paint(self, painter: &Painter, middle: Pos2, direction: Direction) {
        let side = if direction == Direction::Forwards {
            1.0
        } else {
            -1.0
        };
        let at = |[x, y]: &[f32; 2]| pos2(middle.x + side * x, middle.y + y);
        let polygon = |points: &[[f32; 2]], color| {
            _ = painter.add(Shape::convex_polygon(
                points.iter().map(at).collect(),
                color,
                Stroke::NONE,
            ))
        };
        let line = |points: &[[f32; 2]], color| {
            _ = painter.add(Shape::line(
                points.iter().map(at).collect(),
                Stroke::new(2.0, color),
            ))
        };
        let bar = |left: f32, right: f32| {
            polygon(
                &[[left, -7.0], [right, -7.0], [right, 7.0], [left, 7.0]],
                INK,
            )
        };
        let dot = |place: [f32; 2]| _ = painter.circle_filled(at(&place), 2.5, INK);
        let arc = |from: u16, to: u16, down: f32| {
            let angles = (from..=to)
                .step_by(15)
                .map(|degrees| f32::from(degrees).to_radians());
            line(
                &angles
                    .map(maths::single::sin_cos)
                    .map(|(sin, cos)| [7.0 * cos, 7.0 * sin + down])
                    .collect::<Vec<_>>(),
                INK,
            );
            polygon(
                &[[3.0, down - 2.0], [11.0, down - 2.0], [7.0, down + 3.5]],
                INK,
            );
        };
        match self {
            Icon::Flag => {
                let green = Color32::from_rgb(0x4c, 0xbf, 0x56);
                polygon(
                    &[[-7.0, -8.0], [-1.0, -10.0], [-1.0, 1.0], [-7.0, 3.0]],
                    green,
                );
                polygon(
                    &[[-1.5, -10.0], [4.5, -7.5], [4.5, 3.5], [-1.5, 1.0]],
                    green,
                );
                polygon(&[[4.0, -7.5], [9.0, -9.0], [9.0, 2.0], [4.0, 3.5]], green);
                line(
                    &[[-7.5, -10.0], [-7.5, 10.0]],
                    Color32::from_rgb(0x38, 0x94, 0x3d),
                );
            }
            Icon::Stop => polygon(
                &[
                    [-4.0, -9.0],
                    [4.0, -9.0],
                    [9.0, -4.0],
                    [9.0, 4.0],
                    [4.0, 9.0],
                    [-4.0, 9.0],
                    [-9.0, 4.0],
                    [-9.0, -4.0],
                ],
                Color32::from_rgb(0xec, 0x59, 0x59),
            ),
            Icon::Pause => [-6.0, 2.0]
                .into_iter()
                .for_each(|left| bar(left, left + 4.0)),
            Icon::Play => polygon(&[[-5.0, -8.0], [8.0, 0.0], [-5.0, 8.0]], INK),
            Icon::Frame => {
                polygon(&[[-7.0, -7.0], [3.0, 0.0], [-7.0, 7.0]], INK);
                bar(4.0, 7.0);
            }
            Icon::Step => {
                line(&[[-9.0, 0.0], [-2.0, 0.0]], INK);
                polygon(&[[-3.0, -4.5], [3.0, 0.0], [-3.0, 4.5]], INK);
                dot([7.0, 0.0]);
            }
            Icon::Over => {
                arc(180, 345, 1.0);
                dot([0.0, 5.0]);
            }
            Icon::Out => {
                line(&[[-4.0, 3.0], [-4.0, -4.0], [3.0, -4.0]], INK);
                polygon(&[[2.0, -8.5], [8.0, -4.0], [2.0, 0.5]], INK);
                dot([-4.0, 7.0]);
            }
            Icon::Turn => arc(60, 345, 0.0),
        }
    }
}

//! Moves a gradient along with the path that it paints.

use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::element::Element;

/// A copy in the picture's own units, for a path that had these bounds before its transform.
///
/// Scratch quirk: a round gradient stays round however its path is stretched, and a
/// `gradientTransform` stays as it was.
pub fn moved(gradient: &Element, bounds: Rect, transform: Affine) -> Option<Element> {
    let is_absolute = gradient.get("gradientUnits") == Some("userSpaceOnUse");
    let (origin, unit) = if is_absolute {
        (Point::ZERO, Size::new(1.0, 1.0))
    } else {
        (bounds.origin(), bounds.size())
    };
    let length = |key: &str, default: &str, unit: f64, whole: f64| {
        let length: svgtypes::Length = gradient.get(key).unwrap_or(default).parse().ok()?;
        Some(
            length.number
                * if length.unit == svgtypes::LengthUnit::Percent {
                    whole / 100.0
                } else {
                    unit
                },
        )
    };
    let point = |[x, y]: [&str; 2], defaults: [&str; 2]| {
        let across = length(x, defaults[0], unit.width, bounds.width())?;
        let down = length(y, defaults[1], unit.height, bounds.height())?;
        Some(origin + Vec2::new(across, down))
    };
    let mut copy = gradient.clone();
    let mut put = |[x, y]: [&'static str; 2], point: Point| {
        copy.set(x, point.x.to_string());
        copy.set(y, point.y.to_string());
    };
    match gradient.name {
        "radialGradient" => {
            put(
                ["cx", "cy"],
                transform * point(["cx", "cy"], ["50%", "50%"])?,
            );
            if let Some(focus) = point(["fx", "fy"], ["", ""]) {
                put(["fx", "fy"], transform * focus);
            }
            let whole = if is_absolute {
                bounds.height()
            } else {
                mean(unit.width, unit.height)
            };
            let radius = length("r", "50%", mean(unit.width, unit.height), whole)?;
            copy.set("r", (radius * mean_scale(transform)).to_string());
        }
        "linearGradient" => {
            let from = point(["x1", "y1"], ["0", "0"])?;
            let to = point(["x2", "y2"], ["1", "0"]).filter(|to| *to != from)?;
            // Lines of one colour stay lines of one colour, so the new direction is square to where
            // they go.
            let start = transform * from;
            let direction = (transform * (from + (to - from).turn_90()) - start)
                .turn_90()
                .normalize();
            put(["x1", "y1"], start);
            put(
                ["x2", "y2"],
                start + direction * (transform * to - start).dot(direction),
            );
        }
        _ => return None,
    }
    copy.set("gradientUnits", "userSpaceOnUse");
    Some(copy)
}

/// The one scale that Scratch takes for a transform's two.
pub fn mean_scale(transform: Affine) -> f64 {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let first = Vec2::new(a, b).length();
    let second = if first == 0.0 {
        Vec2::new(c, d).length()
    } else {
        transform.determinant() / first
    };
    mean(first, second)
}

fn mean(first: f64, second: f64) -> f64 {
    ((first * first + second * second) / 2.0).sqrt()
}

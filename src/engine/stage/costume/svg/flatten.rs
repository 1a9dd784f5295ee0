//! Moves an SVG's transforms from its groups down to its shapes, as Scratch does before it draws.
//!
//! Scratch quirk: a transformed `<path>` is given new points, and a stroke that is equally wide all
//! round. Its gradients and a group's clip move with it. Dashes, patterns, masks, a shape's own
//! clip and a stroke width in a style do not.

use kurbo::{Affine, BezPath, Shape};
use rustc_hash::{FxHashMap, FxHashSet};
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use super::element::{Element, Node, linked_ids};
use super::gradient;
use crate::model::limits;

pub fn flatten(root: &mut Element) -> Result<(), String> {
    let mut flattener = Flattener::default();
    root.visit(&mut |element| flattener.remember(element));
    let top = Inherited {
        transform: Affine::IDENTITY,
        stroke_width: "1",
        fill: None,
        stroke: None,
    };
    flattener.descend(root, top)?;
    root.children
        .extend(flattener.copies.into_iter().map(Node::Element));
    Ok(())
}

/// What the groups around an element hand down to it.
#[derive(Clone, Copy)]
struct Inherited<'a> {
    transform: Affine,
    stroke_width: &'a str,
    fill: Option<&'a str>,
    stroke: Option<&'a str>,
}

#[derive(Default)]
struct Flattener {
    /// Gradients and clips by their ids.
    originals: FxHashMap<String, Element>,
    /// Those that have been moved, and their ids.
    copies: Vec<Element>,
    copied: FxHashSet<String>,
    added_bytes: usize,
}

impl Flattener {
    fn remember(&mut self, element: &Element) {
        if matches!(element.name, "linearGradient" | "radialGradient" | "clipPath")
            && let Some(id) = element.get("id")
            && !self.originals.contains_key(id)
            // Clips inside clips would be copied once for each level.
            && self.add(bytes_of(element)).is_ok()
        {
            self.originals.insert(id.to_owned(), element.clone());
        }
    }

    fn add(&mut self, bytes: usize) -> Result<(), String> {
        self.added_bytes += bytes;
        if self.added_bytes > limits::SVG_EXPANDED_BYTES {
            Err(super::too_intricate())
        } else {
            Ok(())
        }
    }

    fn descend(&mut self, element: &mut Element, outer: Inherited<'_>) -> Result<(), String> {
        match element.name {
            "svg" | "g" | "defs" | "switch" | "symbol" | "pattern" | "marker" => {
                self.group(element, outer)
            }
            "path" | "rect" | "circle" | "ellipse" | "line" | "polygon" | "polyline" | "image"
            | "text" => self.shape(element, outer),
            _ => Ok(()),
        }
    }

    fn group(&mut self, group: &mut Element, outer: Inherited<'_>) -> Result<(), String> {
        let [stroke_width, fill, stroke] =
            ["stroke-width", "fill", "stroke"].map(|key| group.take(key));
        let inner = Inherited {
            transform: outer.transform * take_transform(group)?,
            stroke_width: stroke_width.as_deref().unwrap_or(outer.stroke_width),
            fill: fill.as_deref().or(outer.fill),
            stroke: stroke.as_deref().or(outer.stroke),
        };
        if inner.transform != Affine::IDENTITY {
            self.link_to_copy(group, "clip-path", inner.transform, |clip| {
                let mut copy = clip.clone();
                let own = take_transform(&mut copy).ok()?;
                copy.set("transform", spelt(inner.transform * own));
                Some(copy)
            })?;
        }
        for child in &mut group.children {
            if let Node::Element(child) = child {
                self.descend(child, inner)?;
            }
        }
        Ok(())
    }

    fn shape(&mut self, shape: &mut Element, outer: Inherited<'_>) -> Result<(), String> {
        for (key, value) in [
            ("stroke-width", Some(outer.stroke_width)),
            ("fill", outer.fill),
            ("stroke", outer.stroke),
        ] {
            if let Some(value) = value {
                self.add(value.len())?;
                shape.set_if_absent(key, value);
            }
        }
        let transform = outer.transform * take_transform(shape)?;
        if transform == Affine::IDENTITY {
            return Ok(());
        }
        // A width of nought, or one with a unit, leaves a path like any other shape.
        let width = shape
            .get("stroke-width")
            .and_then(|width| width.parse::<f64>().ok())
            .filter(|width| *width != 0.0);
        match width {
            Some(width) if shape.name == "path" && !looks_the_same_either_way(shape, transform) => {
                shape.set(
                    "stroke-width",
                    (width * gradient::mean_scale(transform)).to_string(),
                );
                self.move_points(shape, transform)
            }
            _ => {
                shape.set("transform", spelt(transform));
                Ok(())
            }
        }
    }

    fn move_points(&mut self, path: &mut Element, transform: Affine) -> Result<(), String> {
        let mut outline = BezPath::new();
        for segment in
            SimplifyingPathParser::from(path.get("d").unwrap_or_default()).map_while(Result::ok)
        {
            self.add(size_of::<kurbo::PathEl>())?;
            match segment {
                SimplePathSegment::MoveTo { x, y } => outline.move_to((x, y)),
                SimplePathSegment::LineTo { x, y } => outline.line_to((x, y)),
                SimplePathSegment::Quadratic { x1, y1, x, y } => outline.quad_to((x1, y1), (x, y)),
                SimplePathSegment::CurveTo {
                    x1,
                    y1,
                    x2,
                    y2,
                    x,
                    y,
                } => outline.curve_to((x1, y1), (x2, y2), (x, y)),
                SimplePathSegment::ClosePath => outline.close_path(),
            }
        }
        for key in ["fill", "stroke"] {
            self.link_to_copy(path, key, transform, |paint| {
                gradient::moved(paint, outline.bounding_box(), transform)
            })?;
        }
        outline.apply_affine(transform);
        path.set("d", outline.to_svg());
        Ok(())
    }

    /// Points an attribute at a moved copy of what it refers to.
    ///
    /// Scratch quirk: there is one copy for each transform, so paths that share a gradient all get
    /// the first one's.
    fn link_to_copy(
        &mut self,
        element: &mut Element,
        key: &'static str,
        transform: Affine,
        make_copy: impl FnOnce(&Element) -> Option<Element>,
    ) -> Result<(), String> {
        let Some(id) = element.get(key).and_then(|value| linked_ids(value).next()) else {
            return Ok(());
        };
        let new_id = format!(
            "{id}_{}",
            transform
                .as_coeffs()
                .map(|number| number.to_string())
                .join("_")
        );
        if !self.copied.contains(&new_id) {
            let Some(mut copy) = self.originals.get(id).and_then(make_copy) else {
                return Ok(());
            };
            copy.set("id", &new_id);
            self.add(bytes_of(&copy))?;
            self.copies.push(copy);
            self.copied.insert(new_id.clone());
        }
        element.set(key, format!("url(#{new_id})"));
        Ok(())
    }
}

/// Nearly every path from Scratch's own editor is plain and only shifted, and need not be written
/// anew.
fn looks_the_same_either_way(path: &Element, transform: Affine) -> bool {
    let is_shift = transform.as_coeffs()[..4] == [1.0, 0.0, 0.0, 1.0];
    let may_link = |key| {
        path.get(key)
            .is_some_and(|value| key == "class" || value.contains("url("))
    };
    is_shift
        && !["fill", "stroke", "clip-path", "mask", "style", "class"]
            .into_iter()
            .any(may_link)
}

fn take_transform(element: &mut Element) -> Result<Affine, String> {
    let Some(text) = element.take("transform") else {
        return Ok(Affine::IDENTITY);
    };
    if !text.is_empty() && !text.contains('(') {
        return Err("it has a `transform` without brackets, which Scratch refuses".to_owned());
    }
    let svgtypes::Transform { a, b, c, d, e, f } = text.parse().unwrap_or_default();
    Ok(Affine::new([a, b, c, d, e, f]))
}

fn spelt(transform: Affine) -> String {
    let [a, b, c, d, e, f] = transform.as_coeffs();
    format!("matrix({a:?} {b:?} {c:?} {d:?} {e:?} {f:?})")
}

/// No less than the memory of an element, which for the shortest tags is many times their text.
fn bytes_of(element: &Element) -> usize {
    10 * element.to_xml().len()
}

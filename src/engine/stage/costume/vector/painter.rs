//! Walks a picture's tree and paints each node.

use resvg::tiny_skia::{FillRule, IntRect, PathBuilder, Pixmap, Rect, Transform};
use resvg::usvg::{self, Group, LineJoin, Node, Opacity, PaintOrder};

use super::brush::Brush;
use super::budget::{Drawn, Room, Work};
use super::outline::{Outline, pixels_of};
use super::shape::{Shape, paint_frame, pixmap_rect};

/// The work of looking at a node, even if nothing of it is seen.
const NODE_WORK: u64 = 500;

pub struct Painter<'a> {
    pub pixmap: &'a mut Pixmap,
    pub room: Room,
    pub work: &'a mut Work,
}

impl Painter<'_> {
    /// Paints what a group holds, without the group's own transform and effects.
    pub fn children(&mut self, group: &Group, transform: Transform) -> Drawn {
        let mut inner = Painter {
            pixmap: self.pixmap,
            room: self.room.deeper()?,
            work: self.work,
        };
        for node in group.children() {
            inner.work.spend(NODE_WORK)?;
            match node {
                Node::Group(group) => inner.group(group, transform)?,
                Node::Text(text) => inner.group(text.flattened(), transform)?,
                Node::Path(path) if path.is_visible() => {
                    inner.path(path, Opacity::ONE, transform)?
                }
                Node::Image(image) if image.is_visible() => inner.image(image, transform)?,
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, transform: Transform) -> Drawn {
        let transform = transform.pre_concat(group.transform());
        let is_plain =
            group.clip_path().is_none() && group.mask().is_none() && group.filters().is_empty();
        // A single fill or stroke needs no layer to be seen through, and Chromium gives it none.
        if let [Node::Path(path)] = group.children()
            && path.is_visible()
            && path.fill().is_some() != path.stroke().is_some()
            && is_plain
            && group.blend_mode() == usvg::BlendMode::Normal
        {
            return self.path(path, group.opacity(), transform);
        }
        if group.should_isolate() {
            self.layered(group, transform)
        } else {
            self.children(group, transform)
        }
    }

    #[inline(never)]
    fn path(&mut self, path: &usvg::Path, opacity: Opacity, transform: Transform) -> Drawn {
        let shown = self.shown(reach(path), transform);
        let Some(region) = shown else { return Ok(()) };
        let strokes_first = path.paint_order() == PaintOrder::StrokeAndFill;
        for is_stroke in [strokes_first, !strokes_first] {
            let stroke = path.stroke().filter(|_| is_stroke);
            let fill = path.fill().filter(|_| !is_stroke);
            let ink = match (stroke, fill) {
                (Some(stroke), _) => (stroke.paint(), stroke.opacity() * opacity),
                (_, Some(fill)) => (fill.paint(), fill.opacity() * opacity),
                (None, None) => continue,
            };
            let mut room = self.room;
            let Some(brush) = Brush::new(ink, transform, region, &mut room, self.work)? else {
                continue;
            };
            let shape = Shape {
                path,
                transform,
                room,
            };
            if let Some(stroke) = stroke {
                shape.stroke(stroke, &brush, self.pixmap, self.work)?;
            } else if let Some(fill) = fill {
                shape.fill(fill.rule(), &brush, self.pixmap, self.work)?;
            }
        }
        Ok(())
    }

    /// Fills a clip path's shape.
    pub fn stencil(&mut self, path: &usvg::Path, transform: Transform) -> Drawn {
        let Some(fill) = path.fill().filter(|_| path.is_visible()) else {
            return Ok(());
        };
        self.work.spend(NODE_WORK)?;
        Shape {
            path,
            transform,
            room: self.room,
        }
        .fill(fill.rule(), &Brush::Stencil, self.pixmap, self.work)
    }

    pub fn fill_rect(&mut self, rect: Rect, transform: Transform, brush: &Brush) -> Drawn {
        if !transform.has_skew() {
            return paint_frame(rect, None, transform, brush, self.pixmap, self.work);
        }
        let outline = Outline::of_path(&PathBuilder::from_rect(rect)).transformed(transform);
        let clip = pixmap_rect(self.pixmap);
        let mut sink = |at, levels: &[u8]| brush.paint_row(at, levels, self.pixmap);
        outline.cover(
            FillRule::Winding,
            brush.ink(),
            clip,
            self.room,
            self.work,
            &mut sink,
        )
    }

    /// The pixels that something within these bounds can touch.
    pub fn shown(&self, bounds: Option<Rect>, transform: Transform) -> Option<IntRect> {
        let all = pixmap_rect(self.pixmap);
        // What is too large to measure may be anywhere.
        let Some(bounds) = bounds.and_then(|bounds| bounds.transform(transform)?.outset(2.0, 2.0))
        else {
            return Some(all);
        };
        pixels_of(bounds)?.intersect(&all)
    }
}

/// A box that a path's paint stays in. The library's own box would need the stroke's outline, at
/// any cost.
fn reach(path: &usvg::Path) -> Option<Rect> {
    let margin = path.stroke().map_or(0.0, |stroke| {
        let is_mitered = matches!(stroke.linejoin(), LineJoin::Miter | LineJoin::MiterClip);
        stroke.width().get()
            * if is_mitered {
                stroke.miterlimit().get().max(2.0) / 2.0
            } else {
                1.0
            }
    });
    path.data().bounds().outset(margin, margin)
}

/// A box that all of a group's paint stays in, in the group's own units. None if there is no
/// telling.
pub fn group_reach(group: &Group, room: Room, work: &mut Work) -> Drawn<Option<Rect>> {
    if !group.filters().is_empty() {
        return Ok(group.filters_bounding_box().map(|bounds| bounds.to_rect()));
    }
    let mut whole: Option<Rect> = None;
    for node in group.children() {
        work.spend(NODE_WORK / 8)?;
        let mut of_group = |inner: &Group| -> Drawn<Option<Rect>> {
            Ok(group_reach(inner, room.deeper()?, work)?
                .and_then(|bounds| bounds.transform(inner.transform())))
        };
        let bounds = match node {
            Node::Group(inner) => of_group(inner)?,
            Node::Text(text) => of_group(text.flattened())?,
            Node::Path(path) => reach(path),
            Node::Image(image) => image.size().to_rect(0.0, 0.0),
        };
        let Some(bounds) =
            bounds.and_then(|bounds| whole.map_or(Some(bounds), |whole| whole.join(&bounds)))
        else {
            return Ok(None);
        };
        whole = Some(bounds);
    }
    Ok(whole)
}

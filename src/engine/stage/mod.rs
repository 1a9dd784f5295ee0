//! The stage: what lies where, what touches what, and how it looks.
//!
//! A [`Stage`] is plain data and knows nothing of scripts. Sensing never paints
//! it, and painting never changes it.

mod bubble;
pub mod costume;
mod digest;
mod drawable;
mod effects;
mod fence;
mod geometry;
mod layers;
mod paint;
mod pose;
mod sensing;

use std::sync::Arc;

pub use bubble::Bubble;
pub use costume::fonts::Fonts;
use costume::hull::Hull;
use costume::texels::Reach;
pub use costume::texture::{Pixel, blend, premultiplied};
pub use costume::{Level, Skin};
pub use drawable::{Appearance, Drawable, DrawableId, SkinId};
pub use effects::Effects;
pub use geometry::Bounds;
pub use layers::Layer;
use layers::Layers;
pub use paint::Canvas;
use paint::pen::PenLayer;
pub use paint::stroke::Nib;
pub use pose::heading;
use pose::{Pose, single};
use sensing::boxes::Boxes;
pub use sensing::inspect::{Point, gap};
pub use sensing::palette::{has_color, palette};
pub use sensing::{Memos, Senses};

use crate::model::project::Effect;
use crate::model::value::number::nearest_or_above;

/// Every costume of a project, by [`SkinId`].
pub type Skins = Arc<[Arc<Skin>]>;

#[derive(Clone)]
pub struct Stage {
    skins: Skins,
    drawables: Vec<Drawable>,
    /// The ids of deleted clones.
    unused: Vec<DrawableId>,
    layers: Layers,
    boxes: Boxes,
    /// Scratch quirk: sensing sees an SVG at the largest scale that it has
    /// been rasterised at so far, for whatever sprite or clone (SVGSkin.js).
    levels: Vec<Level>,
    /// Visible drawables that may call for a higher level than their skin has.
    outgrown: Vec<DrawableId>,
    /// Whether the pixelate effect has ever been set. From then on, just being near a drawable can
    /// raise its level.
    has_pixelated: bool,
    pen: Option<PenLayer>,
    /// Counts the changes to drawables, and so gives out their [looks](Drawable::look).
    changes: u64,
    /// Counts the changes that sensing makes to what later sensing sees.
    history: u64,
    /// The work of pen marks and outlines since it was last taken, in units of a few nanoseconds.
    work: usize,
}

/// Where the renderer puts a sprite.
#[inline]
fn whole_steps([x, y]: [f64; 2]) -> [f64; 2] {
    [single(nearest_or_above(x)), single(nearest_or_above(y))]
}

impl Stage {
    pub fn new(skins: Skins) -> Stage {
        let levels = vec![Level::default(); skins.len()];
        Stage {
            skins,
            drawables: Vec::new(),
            unused: Vec::new(),
            layers: Layers::default(),
            boxes: Boxes::default(),
            levels,
            outgrown: Vec::new(),
            has_pixelated: false,
            pen: None,
            changes: 0,
            history: 0,
            work: 0,
        }
    }

    /// Adds the backdrop first, and then each sprite in front.
    pub fn add(&mut self, appearance: Appearance, position: [f64; 2], visible: bool) -> DrawableId {
        let id = DrawableId::at(self.drawables.len());
        let position = whole_steps(position);
        self.drawables.push(Drawable {
            original: id,
            appearance,
            pose: Pose::default(),
            level: Level::default(),
            is_svg: false,
            reach: Reach::One,
            is_distorted: false,
            look: 0,
            position,
            visible,
            effects: Effects::default(),
            hull: None,
            bubble: Bubble::default(),
            held: false,
        });
        if id != DrawableId::BACKDROP {
            self.layers.push(Layer::Sprite(id));
        }
        self.boxes.add(id, id, visible);
        self.take_appearance(id, appearance);
        id
    }

    /// Adds a copy just behind `parent`.
    pub fn add_clone(&mut self, parent: DrawableId) -> DrawableId {
        let clone = Drawable {
            hull: None,
            bubble: Bubble::default(),
            held: false,
            ..self.drawable(parent).clone()
        };
        let id = self
            .unused
            .pop()
            .unwrap_or(DrawableId::at(self.drawables.len()));
        match self.drawables.get_mut(id.index()) {
            Some(unused) => *unused = clone,
            None => self.drawables.push(clone),
        }
        self.layers.insert_behind(parent, id);
        self.boxes
            .add(id, self.drawable(id).original, self.drawable(id).visible);
        self.note_level(id);
        self.changed(id);
        id
    }

    pub fn remove(&mut self, id: DrawableId) {
        self.set_visible(id, false);
        self.layers.remove(Layer::Sprite(id));
    }

    /// Lets a later clone have the id of one that was removed.
    pub fn release(&mut self, id: DrawableId) {
        self.unused.push(id);
    }

    #[inline]
    pub fn drawable(&self, id: DrawableId) -> &Drawable {
        &self.drawables[id.index()]
    }

    #[inline]
    pub fn skin(&self, id: SkinId) -> &Skin {
        &self.skins[id.0 as usize]
    }

    pub fn layers(&self) -> &[Layer] {
        self.layers.back_to_front()
    }

    pub fn shift_layer(&mut self, id: DrawableId, layers: f64) {
        self.layers.shift(id, layers);
    }

    #[inline]
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    /// A count that grows whenever sensing changes what later sensing sees.
    pub fn history(&self) -> u64 {
        self.history
    }

    // Every move passes through here, and its position stays in registers if this is inlined.
    #[inline(always)]
    pub fn set_position(&mut self, id: DrawableId, position: [f64; 2]) {
        let position = whole_steps(position);
        let drawable = &mut self.drawables[id.index()];
        if std::mem::replace(&mut drawable.position, position) != position {
            self.changed(id);
        }
    }

    pub fn set_appearance(&mut self, id: DrawableId, appearance: Appearance) {
        if self.drawable(id).appearance != appearance {
            self.take_appearance(id, appearance);
        }
    }

    /// Sets both, and notes a change even if they were so already.
    pub fn pose(&mut self, id: DrawableId, appearance: Appearance, position: [f64; 2]) {
        self.set_position(id, position);
        self.take_appearance(id, appearance);
    }

    /// Like [`Stage::set_appearance`], where only the direction can differ.
    #[inline]
    pub fn turn(&mut self, id: DrawableId, direction: f64) {
        let drawable = &mut self.drawables[id.index()];
        if std::mem::replace(&mut drawable.appearance.direction, direction) != direction {
            drawable.pose.turn_to(direction);
            self.posed(id);
        }
    }

    #[inline(never)]
    fn take_appearance(&mut self, id: DrawableId, appearance: Appearance) {
        let skin = &self.skins[appearance.skin.0 as usize];
        let drawable = &mut self.drawables[id.index()];
        let before = std::mem::replace(&mut drawable.appearance, appearance);
        let size = single(appearance.size);
        drawable.pose = Pose::new(
            skin.frame(),
            appearance.direction,
            [if appearance.mirrored { -size } else { size }, size],
        );
        drawable.is_svg = skin.is_svg();
        drawable.level = skin.level_for(drawable.percent());
        if before.skin != appearance.skin {
            drawable.hull = None;
        }
        self.note_level(id);
        self.posed(id);
    }

    /// Brings up to date all that follows from a new pose.
    // Every turn of a sprite passes through here.
    #[inline(always)]
    fn posed(&mut self, id: DrawableId) {
        let drawable = &mut self.drawables[id.index()];
        if let Some((hull, extent)) = &mut drawable.hull {
            *extent = hull.extent(&drawable.pose);
        }
        drawable.update_reach();
        self.give_new_look(id);
        self.changed(id);
    }

    /// Says whether a bubble came or went with it.
    pub fn set_visible(&mut self, id: DrawableId, visible: bool) -> bool {
        let drawable = &mut self.drawables[id.index()];
        if std::mem::replace(&mut drawable.visible, visible) == visible {
            return false;
        }
        drawable.hull = None;
        self.boxes.set_visible(id, visible);
        self.note_level(id);
        let bubble_changed = self.update_bubble(id);
        self.changed(id);
        bubble_changed
    }

    pub fn set_effect(&mut self, id: DrawableId, effect: Effect, amount: f64) {
        self.drawables[id.index()].effects.set(effect, amount);
        self.has_pixelated |= effect == Effect::Pixelate;
        if effect.distorts() {
            self.reshaped(id);
        }
        self.give_new_look(id);
    }

    pub fn clear_effects(&mut self, id: DrawableId) {
        self.drawables[id.index()].effects = Effects::default();
        self.reshaped(id);
    }

    /// The same for a new distortion, after which the hull has to be traced again.
    fn reshaped(&mut self, id: DrawableId) {
        let drawable = &mut self.drawables[id.index()];
        drawable.hull = None;
        drawable.is_distorted = !drawable.effects.distortion.is_none();
        drawable.update_reach();
        self.give_new_look(id);
        self.changed(id);
    }

    /// Notes that the user has picked a sprite up, or let it go.
    pub fn set_held(&mut self, id: DrawableId, held: bool) {
        self.drawables[id.index()].held = held;
        self.changes += 1;
        self.boxes
            .set_family(id, (!held).then_some(self.drawable(id).original));
    }

    #[inline]
    fn give_new_look(&mut self, id: DrawableId) {
        self.changes += 1;
        self.drawables[id.index()].look = self.changes;
    }

    /// Notes any change that may move its box.
    #[inline]
    fn changed(&mut self, id: DrawableId) {
        self.changes += 1;
        self.boxes.mark_stale(id);
        if self.drawable(id).bubble.is_shown() {
            self.follow_with_bubble(id);
        }
    }

    /// The upright box around a sprite's pixels, which edges, bouncing and bubbles go by. For a
    /// sprite that is hidden or has no pixels, it is the box around the costume's rectangle.
    ///
    /// Asking changes the stage: it traces the sprite's [`Hull`] if that is not known, and from
    /// then on sensing looks no further than this box, as in Scratch.
    pub fn hull_bounds(&mut self, id: DrawableId) -> Bounds {
        let drawable = self.drawable(id);
        if drawable.hull.is_none() && drawable.visible {
            let skin_id = drawable.appearance.skin;
            let distortion = drawable.effects.distortion;
            self.rasterise(id);
            if distortion.pixelate != 0.0 {
                self.rasterise_at_full_size(id);
            }
            if !distortion.is_none() {
                // Such an outline is traced anew each time, at worst through every point of the
                // costume.
                let [width, height] = self.skin(skin_id).frame().size;
                self.work += (width * height) as usize * distortion.work_of_a_point();
            }
            let skin = self.skin(skin_id);
            let level = self.levels[skin_id.0 as usize];
            let hull = if distortion.is_none() {
                skin.hull(level)
            } else {
                Hull::trace(&skin.texture(level), skin.frame().size, &distortion)
            };
            if let Some(hull) = hull {
                let drawable = &mut self.drawables[id.index()];
                let extent = hull.extent(&drawable.pose);
                drawable.hull = Some((hull, extent));
                self.history += 1;
                self.boxes.mark_stale(id);
            }
        }
        self.drawable(id).bounds()
    }
}

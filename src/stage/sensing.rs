//! `touching`, `touching color` and `color is touching`, and what lies under the mouse.
//!
//! Each is a test of boxes and then of [`Footprint`](super::footprint::Footprint)s, 64 points at a
//! time. Points that the footprints leave in doubt go to the plain rule in [`sample`](super::sample).

use super::boxes::{Among, Found, ones};
use super::drawable::{Drawable, DrawableId};
use super::effects::Tint;
use super::footprint::{FootprintId, Footprints};
use super::geometry::{Cells, Shift};
use super::probe::{Bits, Probe};
use super::sample::{Sampler, as_own, as_sought, composite, is_own};
use super::texture::Texture;
use super::{Layer, Stage};
use crate::project::STAGE_HEIGHT;
use crate::value::Rgb;
use crate::value::number::nearest_int;

/// What sensing keeps between questions. It changes how fast an answer comes, never the answer.
#[derive(Default)]
pub struct Senses {
    footprints: Footprints,
    /// The drawables whose boxes meet the asker's.
    pub(super) near: Found,
    masks: Vec<Mask>,
    /// For each drawable, the one that it last touched.
    partners: Vec<Option<DrawableId>>,
    /// For each drawable, the footprint that last showed a colour, and what for. A crowd is looked through again and again.
    shown: Vec<Option<(Showing, Option<FootprintId>)>>,
}

/// A drawable's look, its skin's level, and the colour that is sought.
#[derive(Clone, Copy, PartialEq)]
struct Showing(u64, [u8; 4]);

impl Senses {
    /// Has to follow any change of stage that is no step of its run, after which a look may mean another.
    pub fn forget_looks(&mut self) {
        self.shown.clear();
    }

    #[inline(always)]
    fn trim(&mut self) {
        if self.footprints.is_full() {
            std::hint::cold_path();
            *self = Senses::default();
        }
    }
}

/// A drawable's footprint where it lies.
#[derive(Clone, Copy)]
struct Mask {
    id: DrawableId,
    /// Without one, every point is doubtful.
    footprint: Option<FootprintId>,
    origin: Shift,
}

impl Mask {
    #[inline(always)]
    fn new(id: DrawableId, drawable: &Drawable, footprint: Option<FootprintId>) -> Mask {
        Mask { id, footprint, origin: Shift::new(drawable.position.map(nearest_int)) }
    }

    /// A box around the points of `area` that may say yes. Only points of `area` may be asked for afterwards.
    #[inline(always)]
    fn narrow(&self, stage: &Stage, footprints: &mut Footprints, area: Cells) -> Cells {
        let Some(id) = self.footprint else { return area };
        let found = footprints.get_mut(id).narrow(|| stage.texture(stage.drawable(self.id)), self.origin.undo(area));
        self.origin.apply(found).or_none()
    }

    #[inline(always)]
    fn bits(&self, footprints: &Footprints, point: [i32; 2]) -> Bits {
        self.footprint.map_or(Bits::DOUBTFUL, |id| footprints.get(id).bits(self.origin.undo_point(point)))
    }

    /// The rows from a point of its narrowed box upwards, and that point's bit in each.
    #[inline(always)]
    fn column<'a>(&self, footprints: &'a Footprints, point: [i32; 2]) -> (&'a [Bits], u32) {
        static DOUBTFUL: [Bits; STAGE_HEIGHT as usize + 1] = [Bits::DOUBTFUL; _];
        self.footprint.map_or((&DOUBTFUL, 0), |id| footprints.get(id).column(self.origin.undo_point(point)))
    }
}

/// Calls `test` with the start and the number of each run of up to 64 points, until it says yes.
#[inline(always)]
fn any_run(cells: Cells, mut test: impl FnMut([i32; 2], i32) -> bool) -> bool {
    let mut x = cells.left();
    while x <= cells.right() {
        let count = (cells.right() - x + 1).min(64);
        if (cells.bottom()..cells.top() + 1).any(|y| test([x, y], count)) {
            return true;
        }
        x += 64;
    }
    false
}

#[inline(always)]
fn first_bits(count: i32) -> u64 {
    u64::MAX >> (64 - count)
}

/// The points of a run whose bits are set.
#[inline(always)]
pub(super) fn points([x, y]: [i32; 2], bits: u64) -> impl Iterator<Item = [i32; 2]> {
    ones(bits).map(move |at| [x + at as i32, y])
}

impl Stage {
    /// Whether a drawable touches the sprite `other` or one of its clones.
    pub fn touches_sprite(&mut self, senses: &mut Senses, id: DrawableId, other: DrawableId) -> bool {
        // A touch lasts some frames, so in a crowd the last partner is tried before any search.
        let mut partner = senses.partners.get_mut(id.index()).and_then(Option::take).filter(|_| !self.has_pixelated);
        loop {
            let among = partner.map_or(Among::Family(other), |id| Among::Member { sprite: other, id });
            match (self.first_touched(senses, id, among), partner.take()) {
                (None, Some(_)) => {}
                (Some(touched), _) if self.drawables.len() > 64 => {
                    senses.partners.resize(self.drawables.len(), None);
                    senses.partners[id.index()] = Some(touched);
                    return true;
                }
                (touched, _) => return touched.is_some(),
            }
        }
    }

    #[inline(always)]
    fn first_touched(&mut self, senses: &mut Senses, id: DrawableId, among: Among) -> Option<DrawableId> {
        let area = self.area_of_sprite(senses, id, among)?;
        let Senses { footprints, near, .. } = senses;
        let mut own = None;
        for &other in near.ids() {
            let theirs = self.mask(footprints, other, Probe::Covers(self.drawable(other).reach));
            let area = theirs.narrow(self, footprints, area);
            if area.is_empty() {
                continue;
            }
            let own = *own.get_or_insert_with(|| self.mask(footprints, id, Probe::Covers(self.drawable(id).reach)));
            let area = own.narrow(self, footprints, area);
            if !area.is_empty() && self.overlap(footprints, [own, theirs], area) {
                return Some(other);
            }
        }
        None
    }

    /// Goes up the area in columns that lie within one word of each mask.
    #[inline(always)]
    fn overlap(&self, footprints: &Footprints, masks: [Mask; 2], area: Cells) -> bool {
        let mut x = area.left();
        while x <= area.right() {
            let (mine, my_shift) = masks[0].column(footprints, [x, area.bottom()]);
            let (theirs, their_shift) = masks[1].column(footprints, [x, area.bottom()]);
            let count = (area.right() - x + 1).min(64 - my_shift.max(their_shift) as i32);
            for (up, (mine, theirs)) in mine[..area.rows()].iter().zip(theirs).enumerate() {
                let both = mine.yes >> my_shift & theirs.yes >> their_shift & first_bits(count);
                if both != 0
                    && (both & mine.sure() >> my_shift & theirs.sure() >> their_shift != 0
                        || self.both_cover([masks[0].id, masks[1].id], [x, area.bottom() + up as i32], both))
                {
                    return true;
                }
            }
            x += count;
        }
        false
    }

    #[inline(never)]
    fn both_cover(&self, ids: [DrawableId; 2], start: [i32; 2], doubtful: u64) -> bool {
        let samplers = ids.map(|id| self.sampler(id));
        points(start, doubtful).any(|point| samplers.iter().all(|sampler| sampler.covers(point)))
    }

    /// The points that Scratch would try for `touching`, with the drawables to try in `senses.near`.
    #[inline(always)]
    pub(super) fn area_of_sprite(&mut self, senses: &mut Senses, id: DrawableId, among: Among) -> Option<Cells> {
        let area = self.gather(senses, id, among)?.1;
        if area.is_empty() || !self.drawable(id).visible {
            return None;
        }
        self.prepare(id, senses.near.ids());
        Some(area)
    }

    /// Whether a drawable, or its pixels of the colour `own`, lie over the colour `sought`.
    pub fn touches_color(&mut self, senses: &mut Senses, id: DrawableId, sought: Rgb, own: Option<Rgb>) -> bool {
        let sought = as_sought(sought);
        let Some(area) = self.area_of_color(senses, id, sought) else { return false };
        let Senses { footprints, near, masks, shown, .. } = senses;
        shown.resize(self.drawables.len(), None);
        let white = if sought == as_sought(Rgb::WHITE) { u64::MAX } else { 0 };
        // Most often nothing here has the colour at all, and then it does not matter what hides what.
        let mut sources = if white != 0 || self.pen.is_some() { area } else { Cells::NONE };
        masks.clear();
        for &other in near.ids() {
            let mask = self.shown_mask(footprints, &mut shown[other.index()], other, sought);
            sources = sources.union(mask.narrow(self, footprints, area));
            masks.push(mask);
        }
        if sources.is_empty() {
            return false;
        }
        let asker = self.mask(
            footprints,
            id,
            own.map_or(Probe::Covers(self.drawable(id).reach), |own| Probe::Has(as_own(own))),
        );
        let area = asker.narrow(self, footprints, sources);
        self.layers.sort(masks, |mask| mask.id, self.drawables.len());
        let (sprites, backdrop) = masks.split_at(masks.partition_point(|mask| mask.id != DrawableId::BACKDROP));
        let mut plain = None;
        any_run(area, |start, count| {
            let mine = asker.bits(footprints, start);
            let mut sight = Sight { open: mine.yes & first_bits(count), found: 0, doubtful: 0 };
            sight.look_through(sprites, |mask, _| mask.bits(footprints, start));
            sight.look_through(self.pen.as_slice(), |pen, open| pen.bits(start, open, sought));
            sight.look_through(backdrop, |mask, _| mask.bits(footprints, start));
            sight.found |= sight.open & white;
            sight.found & mine.sure() != 0
                || points(start, sight.found | sight.doubtful).any(|point| {
                    let (asker, layers) = plain
                        .get_or_insert_with(|| (self.sampler(id), self.samplers(masks.iter().map(|mask| mask.id))));
                    let mine = own.map_or_else(|| asker.covers(point), |own| is_own(asker.own_color(point), own));
                    mine && as_sought(self.color_of(layers, point)) == sought
                })
        })
    }

    /// The points that Scratch would try for a colour, with the drawables to try in `senses.near`.
    #[inline(always)]
    pub(super) fn area_of_color(&mut self, senses: &mut Senses, id: DrawableId, sought: Rgb) -> Option<Cells> {
        let (own, met) = self.gather(senses, id, Among::All)?;
        // White is also what shows where there is nothing, and the pen layer meets every sprite.
        let area = if as_sought(sought) == as_sought(Rgb::WHITE) || self.pen.is_some() { own } else { met };
        if area.is_empty() {
            return None;
        }
        self.prepare(id, senses.near.ids());
        Some(area)
    }

    /// Finds the visible drawables whose boxes meet the asker's.
    /// Gives the asker's box on the stage, and the least box around where they meet.
    #[inline(always)]
    fn gather(&mut self, senses: &mut Senses, id: DrawableId, among: Among) -> Option<(Cells, Cells)> {
        let wanted =
            |drawable: &Drawable| among.sprite().is_none_or(|sprite| drawable.original == sprite && !drawable.held);
        let own = self.cells_on_stage(id)?;
        self.rasterise_visible(|other, drawable| other != id && wanted(drawable));
        senses.trim();
        Some((own, self.boxes.meeting(own, id, among, &mut senses.near)))
    }

    /// The part of a drawable's box that is on the stage, unless it is a mere line.
    #[inline(always)]
    pub(super) fn cells_on_stage(&mut self, id: DrawableId) -> Option<Cells> {
        self.rasterise_at_full_size(id);
        Some(self.boxes.prepare(id, |id| self.drawables[id.index()].cells()).intersection(Cells::STAGE))
            .filter(|cells| cells.has_area())
    }

    /// Notes the rasterising that Scratch does on its way to sampling these drawables.
    #[inline(always)]
    fn prepare(&mut self, id: DrawableId, others: &[DrawableId]) {
        self.rasterise(id);
        for &other in if self.has_pixelated { others } else { &[] } {
            if self.drawable(other).effects.distortion.pixelate != 0.0 {
                self.rasterise_at_full_size(other);
            }
        }
    }

    #[inline(always)]
    fn mask(&self, footprints: &mut Footprints, id: DrawableId, probe: Probe) -> Mask {
        let drawable = self.drawable(id);
        let tint = match probe {
            Probe::Covers(_) => Tint::default(),
            Probe::Has(_) => Tint { ghost: 0.0, ..drawable.effects.tint },
            Probe::Shows(_) => drawable.effects.tint,
        };
        let skin = (drawable.stance.skin, self.levels[drawable.stance.skin.0 as usize]);
        // A distortion can magnify Scratch's rounding without bound, so no point of it is sure.
        let footprint = match drawable.is_distorted {
            true => None,
            false => footprints.find(skin, || self.texture(drawable), &drawable.pose, probe, tint),
        };
        Mask::new(id, drawable, footprint)
    }

    #[inline(always)]
    fn shown_mask(
        &self,
        footprints: &mut Footprints,
        last: &mut Option<(Showing, Option<FootprintId>)>,
        id: DrawableId,
        sought @ Rgb([red, green, blue]): Rgb,
    ) -> Mask {
        let drawable = self.drawable(id);
        let showing = Showing(drawable.look, [red, green, blue, self.levels[drawable.stance.skin.0 as usize].0]);
        match *last {
            Some((before, footprint)) if before == showing => Mask::new(id, drawable, footprint),
            _ => {
                std::hint::cold_path();
                let mask = self.mask(footprints, id, Probe::Shows(sought));
                *last = Some((showing, mask.footprint));
                mask
            }
        }
    }

    #[inline]
    fn texture(&self, drawable: &Drawable) -> &Texture {
        self.skin(drawable.stance.skin).texture(self.levels[drawable.stance.skin.0 as usize])
    }

    pub(super) fn sampler(&self, id: DrawableId) -> Sampler<'_> {
        let drawable = self.drawable(id);
        let size = self.skin(drawable.stance.skin).frame().size;
        Sampler {
            texture: self.texture(drawable),
            lens: drawable.pose.lens(drawable.position),
            reach: drawable.reach,
            effects: &drawable.effects,
            size,
        }
    }

    /// Samplers for drawables that are sorted front first: those of the sprites, and the backdrop's.
    pub(super) fn samplers(
        &self,
        ids: impl Iterator<Item = DrawableId> + Clone,
    ) -> (Vec<Sampler<'_>>, Option<Sampler<'_>>) {
        let sprites = ids.clone().filter(|id| *id != DrawableId::BACKDROP).map(|id| self.sampler(id)).collect();
        (sprites, ids.last().filter(|id| *id == DrawableId::BACKDROP).map(|id| self.sampler(id)))
    }

    pub(super) fn color_of(
        &self,
        (sprites, backdrop): &(Vec<Sampler<'_>>, Option<Sampler<'_>>),
        point: [i32; 2],
    ) -> Rgb {
        let pen = self.pen.iter().map(|pen| pen.color(point));
        composite(
            sprites
                .iter()
                .map(|sprite| sprite.color(point))
                .chain(pen)
                .chain(backdrop.iter().map(|backdrop| backdrop.color(point))),
        )
    }

    /// The colour that `touching color` would find at a point.
    pub fn color_at(&self, point: [i32; 2]) -> Rgb {
        let sprites =
            self.layers().iter().rev().filter_map(|layer| if let Layer::Sprite(id) = layer { Some(*id) } else { None });
        let ids: Vec<_> = sprites.filter(|id| self.drawable(*id).visible).chain([DrawableId::BACKDROP]).collect();
        self.color_of(&self.samplers(ids.into_iter()), point)
    }

    /// Whether a drawable, shown or not, covers a point.
    pub fn touches_point(&mut self, id: DrawableId, point: [i32; 2]) -> bool {
        self.prepare(id, &[id]);
        self.sampler(id).covers(point)
    }

    /// The sprite that a click at a point reaches. A bubble keeps it from those behind.
    pub fn pick(&mut self, point: [i32; 2]) -> Option<DrawableId> {
        let reachable = |drawable: &Drawable| {
            drawable.visible && drawable.effects.tint.ghost < 100.0 && drawable.bounds().contains(point.map(f64::from))
        };
        self.rasterise_visible(|_, drawable| reachable(drawable));
        let front = self.layers().iter().rev().find(|layer| match layer {
            Layer::Sprite(id) => reachable(self.drawable(*id)) && self.sampler(*id).covers(point),
            Layer::Bubble(id) => self.bubble_covers(*id, point),
        });
        if let Some(Layer::Sprite(id)) = front { Some(*id) } else { None }
    }
}

/// A run of points, as layer after layer is looked at from the front.
struct Sight {
    /// The asker's points that no layer has covered yet.
    open: u64,
    found: u64,
    doubtful: u64,
}

impl Sight {
    #[inline(always)]
    fn look_through<T>(&mut self, layers: &[T], mut bits_of: impl FnMut(&T, u64) -> Bits) {
        for layer in layers {
            if self.open == 0 {
                return;
            }
            let bits = bits_of(layer, self.open);
            self.found |= self.open & bits.sure();
            self.doubtful |= self.open & bits.yes & bits.other;
            self.open &= !(bits.yes | bits.other);
        }
    }
}

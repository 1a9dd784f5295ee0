//! `touching`, `touching color` and `color is touching`.
//!
//! Each is a test of boxes and then of [`Footprint`](footprint::Footprint)s, 64 points at a
//! time. Points that the footprints leave in doubt go to the plain rule in [`sample`](sample).
//!
//! The inner path here, and the dispatch that leads to it, are inlined by force. Left to the
//! compiler, the sensing benchmarks take about 8% more instructions.

pub(super) mod boxes;
mod footprint;
pub(super) mod inspect;
mod levels;
pub(super) mod mask;
pub(super) mod palette;
mod pile;
mod point;
pub(super) mod probe;
pub(super) mod sample;
#[cfg(test)]
mod tests;

use super::Stage;
use super::drawable::{Drawable, DrawableId};
use super::geometry::Cells;
use crate::model::value::Rgb;
use boxes::{Among, Found};
use footprint::Footprints;
use mask::{Mask, Shown, Sight, WORK_OF_A_SAMPLE, any_run, first_bits, points};
use probe::Probe;
use sample::{as_own, as_sought, is_own};

/// With no more drawables than this, a search is as quick as trying one of them.
const CROWD: usize = 64;
/// The work of looking at a drawable whose box meets the asker's.
const WORK_OF_A_NEIGHBOUR: usize = 2;

/// What sensing keeps between questions. It changes how fast an answer comes, never the answer.
#[derive(Default)]
pub struct Senses {
    pub memos: Memos,
    footprints: Footprints,
    work_taken: u64,
    /// The drawables whose boxes meet the asker's.
    pub(super) near: Found,
    masks: Vec<Mask>,
    /// For each drawable, the one that it last touched.
    partners: Vec<Option<DrawableId>>,
    /// For each drawable, since a crowd is looked through again and again.
    shown: Vec<Option<Shown>>,
    /// The last answers of `touching`, by the sprite that was asked about. Scripts often ask again
    /// before anything moves.
    answers: [Option<(Question, bool)>; 8],
}

/// Which of the things that sensing remembers it makes use of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memos {
    /// `touching` gives its last answer again if nothing has changed since.
    pub last_answers: bool,
    /// In a crowd, `touching` first tries whoever was touched last time.
    pub last_partner: bool,
    /// `touching color` keeps each drawable's footprint at hand for as long as it looks the same.
    pub shown_masks: bool,
}

impl Memos {
    pub const ALL: Memos = Memos {
        last_answers: true,
        last_partner: true,
        shown_masks: true,
    };
    pub const NONE: Memos = Memos {
        last_answers: false,
        last_partner: false,
        shown_masks: false,
    };
}

impl Default for Memos {
    fn default() -> Memos {
        Memos::ALL
    }
}

#[derive(Clone, Copy, PartialEq)]
struct Question {
    asker: DrawableId,
    sprite: DrawableId,
    revision: u64,
}

impl Senses {
    /// Drops what it remembers about the stage. This has to follow a jump to a snapshot, since the
    /// stage's counts of changes may then repeat with another meaning.
    pub fn forget(&mut self) {
        self.shown.clear();
        self.answers = Default::default();
    }

    /// The work that sensing has done since this was last called.
    #[inline]
    pub fn take_work(&mut self) -> usize {
        let work = std::mem::take(&mut self.footprints.work);
        self.work_taken += work as u64;
        work
    }

    /// All that [`Senses::take_work`] has given.
    pub fn work_taken(&self) -> u64 {
        self.work_taken
    }

    /// Starts afresh once the footprints take too much memory.
    #[inline]
    fn trim(&mut self) {
        if self.footprints.is_full() {
            std::hint::cold_path();
            *self = Senses {
                memos: self.memos,
                work_taken: self.work_taken,
                ..Senses::default()
            };
        }
    }
}

impl Stage {
    /// Whether a drawable touches the sprite `other` or one of its clones.
    #[inline]
    pub fn touches_sprite(
        &mut self,
        senses: &mut Senses,
        id: DrawableId,
        other: DrawableId,
    ) -> bool {
        let question = |stage: &Stage| Question {
            asker: id,
            sprite: other,
            revision: stage.changes + stage.history,
        };
        let place = other.index() % senses.answers.len();
        match senses.answers[place] {
            Some((last, answer)) if last == question(self) && senses.memos.last_answers => answer,
            _ => {
                let answer = self.search_for_touch(senses, id, other);
                senses.answers[place] = Some((question(self), answer));
                answer
            }
        }
    }

    #[inline(never)]
    fn search_for_touch(&mut self, senses: &mut Senses, id: DrawableId, other: DrawableId) -> bool {
        // A touch lasts some frames, so in a crowd the last partner is tried before any search.
        // That will not do once merely being near a drawable can raise its level.
        let mut partner = senses.partners.get_mut(id.index()).and_then(Option::take);
        if self.has_pixelated || !senses.memos.last_partner {
            partner = None;
        }
        // The two tries share one call, so that it is compiled in line only once.
        let touched = loop {
            let among = match partner {
                Some(id) => Among::Member { sprite: other, id },
                None => Among::Family(other),
            };
            let touched = self.first_touched(senses, id, among);
            if touched.is_some() || partner.is_none() {
                break touched;
            }
            partner = None;
        };
        if touched.is_some() && self.drawables.len() > CROWD {
            senses.partners.resize(self.drawables.len(), None);
            senses.partners[id.index()] = touched;
        }
        touched.is_some()
    }

    #[inline]
    fn first_touched(
        &mut self,
        senses: &mut Senses,
        id: DrawableId,
        among: Among,
    ) -> Option<DrawableId> {
        let area = self.area_of_sprite(senses, id, among)?;
        let Senses {
            footprints, near, ..
        } = senses;
        let mut own = None;
        for &other in near.ids() {
            let theirs = self.mask(footprints, other, Probe::Covers(self.drawable(other).reach));
            let area = theirs.narrow(self, footprints, area);
            if area.is_empty() {
                continue;
            }
            let own = *own.get_or_insert_with(|| {
                self.mask(footprints, id, Probe::Covers(self.drawable(id).reach))
            });
            let area = own.narrow(self, footprints, area);
            let mut work = 0;
            let overlaps =
                !area.is_empty() && self.overlap(footprints, [own, theirs], area, &mut work);
            footprints.work += work;
            if overlaps {
                return Some(other);
            }
        }
        None
    }

    /// The points that Scratch would try for `touching`, with the drawables to try in
    /// `senses.near`.
    // Part of sensing's inner path, where boxes stay in vector registers if nothing is called.
    #[inline(always)]
    pub(super) fn area_of_sprite(
        &mut self,
        senses: &mut Senses,
        id: DrawableId,
        among: Among,
    ) -> Option<Cells> {
        let area = self.gather(senses, id, among)?.1;
        if area.is_empty() || !self.drawable(id).visible {
            return None;
        }
        self.rasterise_to_sample(id, senses.near.ids());
        Some(area)
    }

    /// Whether a drawable, or its pixels of the colour `own`, lie over the colour `sought`.
    pub fn touches_color(
        &mut self,
        senses: &mut Senses,
        id: DrawableId,
        sought: Rgb,
        own: Option<Rgb>,
    ) -> bool {
        let sought = as_sought(sought);
        let Some(area) = self.area_of_color(senses, id, sought) else {
            return false;
        };
        let Senses {
            footprints,
            near,
            masks,
            shown,
            memos,
            ..
        } = senses;
        if !memos.shown_masks {
            shown.clear();
        }
        shown.resize(self.drawables.len(), None);
        // Where no layer covers a point it shows white, so these are the uncovered points that
        // count.
        let white = if sought == as_sought(Rgb::WHITE) {
            u64::MAX
        } else {
            0
        };
        // Most often nothing here has the colour at all, and then it does not matter what hides
        // what.
        let mut sources = if white != 0 || self.pen.is_some() {
            area
        } else {
            Cells::NONE
        };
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
            own.map_or(Probe::Covers(self.drawable(id).reach), |own| {
                Probe::Has(as_own(own))
            }),
        );
        let area = asker.narrow(self, footprints, sources);
        self.layers
            .sort(masks, |mask| mask.id, self.drawables.len());
        let (sprites, backdrop) =
            masks.split_at(masks.partition_point(|mask| mask.id != DrawableId::BACKDROP));
        let mut plain = None;
        let mut work = 0;
        let touches = any_run(area, |start, count| {
            let mine = asker.bits(footprints, start);
            let mut sight = Sight {
                open: mine.yes & first_bits(count),
                found: 0,
                doubtful: 0,
            };
            sight.look_through(sprites, |mask, _| mask.bits(footprints, start));
            work += 1 + masks.len();
            sight.look_through(self.pen.as_slice(), |pen, open| {
                work += open.count_ones() as usize;
                pen.bits(start, open, sought)
            });
            sight.look_through(backdrop, |mask, _| mask.bits(footprints, start));
            sight.found |= sight.open & white;
            sight.found & mine.sure() != 0
                || points(start, sight.found | sight.doubtful).any(|point| {
                    work += WORK_OF_A_SAMPLE * (1 + masks.len());
                    let (asker, layers) = plain.get_or_insert_with(|| {
                        (
                            self.sampler(id),
                            self.pile(masks.iter().map(|mask| mask.id)),
                        )
                    });
                    let mine = own.map_or_else(
                        || asker.covers(point),
                        |own| is_own(asker.own_color(point), own),
                    );
                    mine && as_sought(layers.color(point)) == sought
                })
        });
        footprints.work += work;
        touches
    }

    /// The points that Scratch would try for a colour, with the drawables to try in `senses.near`.
    // Part of sensing's inner path, where boxes stay in vector registers if nothing is called.
    #[inline(always)]
    pub(super) fn area_of_color(
        &mut self,
        senses: &mut Senses,
        id: DrawableId,
        sought: Rgb,
    ) -> Option<Cells> {
        self.settle_pen();
        let (own, met) = self.gather(senses, id, Among::All)?;
        // White is also what shows where there is nothing, and the pen layer meets every sprite.
        let area = if as_sought(sought) == as_sought(Rgb::WHITE) || self.pen.is_some() {
            own
        } else {
            met
        };
        if area.is_empty() {
            return None;
        }
        self.rasterise_to_sample(id, senses.near.ids());
        Some(area)
    }

    /// Finds the visible drawables whose boxes meet the asker's.
    /// Gives the asker's box on the stage, and the least box around where they meet.
    // Part of sensing's inner path, where boxes stay in vector registers if nothing is called.
    #[inline(always)]
    fn gather(
        &mut self,
        senses: &mut Senses,
        id: DrawableId,
        among: Among,
    ) -> Option<(Cells, Cells)> {
        let wanted = |drawable: &Drawable| {
            among
                .sprite()
                .is_none_or(|sprite| drawable.original == sprite && !drawable.held)
        };
        let own = self.cells_on_stage(id)?;
        self.rasterise_visible(|other, drawable| other != id && wanted(drawable));
        senses.trim();
        let met = self.boxes.meeting(own, id, among, &mut senses.near);
        senses.footprints.work += WORK_OF_A_NEIGHBOUR * senses.near.ids().len();
        Some((own, met))
    }

    /// The part of a drawable's box that is on the stage, unless it is a mere line.
    // Part of sensing's inner path, where boxes stay in vector registers if nothing is called.
    #[inline(always)]
    pub(super) fn cells_on_stage(&mut self, id: DrawableId) -> Option<Cells> {
        self.rasterise_at_full_size(id);
        Some(
            self.boxes
                .prepare(id, |id| self.drawables[id.index()].cells())
                .intersection(Cells::STAGE),
        )
        .filter(|cells| cells.has_area())
    }
}

//! Bit masks of what a costume shows at each whole point around its sprite's position.
//!
//! Scratch rounds a sprite's position before it senses, so one footprint serves
//! a costume at one size and direction wherever it goes. The position does enter
//! Scratch's rounding, though, so a point within that error of a texel's border
//! is marked doubtful, and the plain rule decides it at the real position.

use rustc_hash::FxHashMap;

use super::drawable::SkinId;
use super::effects::Tint;
use super::geometry::{Bounds, Cells};
use super::pose::{Lens, Pose};
use super::sample::{Reach, as_sought, covers_texel, is_own};
use super::skin::Level;
use super::texture::Texture;
use crate::value::Rgb;

/// The question that a footprint answers for each point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Probe {
    Covers(Reach),
    /// Whether the costume has this colour, as `color is touching` picks its own pixels.
    Has(Rgb),
    /// Whether it shows this colour to a sprite that looks for it, or hides what lies behind.
    Shows(Rgb),
}

/// 64 points of a row, the leftmost in the lowest bit. Where both bits are set, the point is doubtful.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub yes: u64,
    /// For [`Probe::Shows`], alone: an opaque pixel of another colour.
    pub other: u64,
}

impl Bits {
    pub const DOUBTFUL: Bits = Bits { yes: u64::MAX, other: u64::MAX };

    #[inline(always)]
    pub fn sure(self) -> u64 {
        self.yes & !self.other
    }
}

/// One point's two bits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    Clear = 0,
    Yes = 1,
    Other = 2,
    Doubtful = 3,
}

impl Answer {
    /// What a pixel shows to a sprite that looks for a colour. A translucent one has to be blended.
    #[inline(always)]
    pub fn shown([red, green, blue, alpha]: [u8; 4], sought: Rgb) -> Answer {
        match alpha {
            255 if as_sought(Rgb([red, green, blue])) == sought => Answer::Yes,
            255 => Answer::Other,
            0 if red | green | blue == 0 => Answer::Clear,
            _ => Answer::Doubtful,
        }
    }

    #[inline(always)]
    pub fn record(self, bits: &mut Bits, at: u32) {
        bits.yes |= (self as u64 & 1) << at;
        bits.other |= (self as u64 >> 1) << at;
    }
}

/// Its words are worked out as they are first asked for, so a large costume costs only where it is met.
pub struct Footprint {
    /// Around the sprite's position. All is clear outside.
    pub cells: Cells,
    words_in_row: usize,
    words: Vec<Option<Bits>>,
    lens: Lens,
    /// How far, in texels, Scratch's rounding can move a point, wherever the sprite touches the stage.
    slack: [f64; 2],
    probe: Probe,
    tint: Tint,
}

impl Footprint {
    /// None where the plain rule must decide every point.
    fn new(texture: &Texture, pose: &Pose, probe: Probe, tint: Tint) -> Option<Footprint> {
        const MOST_POINTS: usize = 8 << 20;
        // A texture one texel wide is seen from any distance, as its scale of `width - 1` is zero.
        let last = [texture.width(), texture.height()].map(|side| side as f64 - 1.0);
        let spill = 1.0 + 2.0 / last[0].min(last[1]);
        let reach = pose.reach.map(|reach| reach * spill + 1.0);
        let lens = pose.exact_lens(pose.offset);
        let cells = Bounds::around(pose.offset, reach).cells();
        let near = [0, 1].iter().all(|axis| pose.offset[*axis].abs() + reach[*axis] < 20_000.0);
        if last[0].min(last[1]) < 1.0
            || !near
            || cells.columns() * cells.rows() > MOST_POINTS
            || !lens.u.iter().chain(&lens.v).all(|term| term.is_finite())
        {
            return None;
        }
        // The middle is rounded, then the lens, whose last term is as large, and the point multiplies its others.
        let farthest = 2.0 * (245.0 + reach[0].max(reach[1])) + 245.0;
        let error = |terms: [f64; 3]| {
            ((terms[0].abs() + terms[1].abs()) * farthest + 2.0 * spill) * f64::from(f32::EPSILON) * 0.75 + Lens::SNAP
        };
        let words_in_row = cells.columns().div_ceil(64);
        let slack = [error(lens.u) * last[0], error(lens.v) * last[1]];
        (slack[0].max(slack[1]) < 0.25).then(|| Footprint {
            cells,
            words_in_row,
            words: vec![None; words_in_row * cells.rows()],
            lens,
            slack,
            probe,
            tint,
        })
    }

    /// At least `count` points, up to 64, from `x`, `y` rightwards.
    #[inline(always)]
    pub fn bits<'a>(&mut self, texture: impl Fn() -> &'a Texture + Copy, [x, y]: [i32; 2], count: i32) -> Bits {
        let (column, row) = (x - self.cells.left, y - self.cells.bottom);
        if y > self.cells.top || row < 0 {
            return Bits::default();
        }
        let (word, shift) = (column >> 6, column & 63);
        let first = self.word(texture, word, row);
        let mut bits = Bits { yes: first.yes >> shift, other: first.other >> shift };
        if shift + count > 64 {
            let second = self.word(texture, word + 1, row);
            bits.yes |= second.yes << (64 - shift);
            bits.other |= second.other << (64 - shift);
        }
        bits
    }

    #[inline(always)]
    fn word<'a>(&mut self, texture: impl Fn() -> &'a Texture, word: i32, row: i32) -> Bits {
        if word as usize >= self.words_in_row {
            return Bits::default();
        }
        let index = row as usize * self.words_in_row + word as usize;
        self.words[index].unwrap_or_else(|| {
            let bits = self.work_out(texture(), [self.cells.left + word * 64, self.cells.bottom + row]);
            self.words[index] = Some(bits);
            bits
        })
    }

    #[inline(never)]
    fn work_out(&self, texture: &Texture, start: [i32; 2]) -> Bits {
        let last = [texture.width() as i32 - 1, texture.height() as i32 - 1];
        let pixel =
            |[x, y]: [i32; 2]| if self.tint.is_none() { texture.at(x, y) } else { self.tint.apply(texture.at(x, y)) };
        let yes = |holds| if holds { Answer::Yes } else { Answer::Clear };
        // For colours, the last column and row are seen only from a point exactly on the costume's side.
        let inside = |[x, y]: [i32; 2]| x < last[0] && y < last[1];
        match self.probe {
            Probe::Covers(reach) => self.scan(start, last, |_| true, |texel| yes(covers_texel(texture, texel, reach))),
            Probe::Has(color) => self.scan(start, last, inside, |texel| yes(is_own(pixel(texel), color))),
            Probe::Shows(color) => self.scan(start, last, inside, |texel| Answer::shown(pixel(texel), color)),
        }
    }

    #[inline(always)]
    fn scan(
        &self,
        start: [i32; 2],
        last: [i32; 2],
        inside: impl Fn([i32; 2]) -> bool,
        answer: impl Fn([i32; 2]) -> Answer,
    ) -> Bits {
        // Fixed point, with 32 bits of fraction: a word's 64 additions stay far within the slack.
        let fixed = |number: f64| (number * 4_294_967_296.0) as i64;
        let [u, v] = self.lens.apply(start.map(f64::from));
        let [across, down] = last.map(f64::from);
        let mut place = [fixed(u * across), fixed(v * down)];
        let step = [fixed(-self.lens.u[0] * across), fixed(self.lens.v[0] * down)];
        let slack = self.slack.map(|slack| fixed(slack) + 128);
        let seen = |texel| if inside(texel) { answer(texel) } else { Answer::Clear };
        let mut bits = Bits::default();
        for at in 0..(self.cells.right - start[0] + 1).min(64) as u32 {
            let low = [0, 1].map(|axis| (place[axis].wrapping_sub(slack[axis]) >> 32) as i32);
            let high = [0, 1].map(|axis| (place[axis].wrapping_add(slack[axis]) >> 32) as i32);
            let mut found = seen(low);
            if low != high {
                let others = [[high[0], low[1]], [low[0], high[1]], high];
                if others.into_iter().any(|texel| seen(texel) != found || answer(texel) != found) {
                    found = Answer::Doubtful;
                }
            }
            found.record(&mut bits, at);
            place = [0, 1].map(|axis| place[axis].wrapping_add(step[axis]));
        }
        bits
    }
}

/// All that a footprint depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    skin: SkinId,
    level: Level,
    probe: Probe,
    /// The pose's two vectors. Its offset follows from them and the skin, up to a rounding that the slack covers.
    pose: [u32; 4],
    tint: [u64; 3],
}

#[derive(Clone, Copy, Debug)]
pub struct FootprintId(u32);

/// Footprints made so far. They follow from the costumes, so they are no part of a run's state.
#[derive(Default)]
pub struct Footprints {
    ids: FxHashMap<Key, Option<FootprintId>>,
    made: Vec<Footprint>,
    bytes: usize,
}

impl Footprints {
    const MOST_BYTES: usize = 32 << 20;

    /// Forgets all of them once they take too much memory. Ids from before are void.
    #[inline]
    pub fn trim(&mut self) {
        if self.bytes > Self::MOST_BYTES {
            *self = Footprints::default();
        }
    }

    #[inline]
    pub fn find<'a>(
        &mut self,
        (skin, level): (SkinId, Level),
        texture: impl Fn() -> &'a Texture,
        pose: &Pose,
        probe: Probe,
        tint: Tint,
    ) -> Option<FootprintId> {
        let vectors = [pose.across[0], pose.across[1], pose.down[0], pose.down[1]].map(|term| (term as f32).to_bits());
        let key = Key {
            skin,
            level,
            probe,
            pose: vectors,
            tint: [tint.color, tint.brightness, tint.ghost].map(f64::to_bits),
        };
        *self.ids.entry(key).or_insert_with(|| {
            self.bytes += size_of::<(Key, Footprint)>();
            let footprint = Footprint::new(texture(), pose, probe, tint)?;
            self.bytes += size_of_val(&footprint.words[..]);
            self.made.push(footprint);
            Some(FootprintId(self.made.len() as u32 - 1))
        })
    }

    #[inline(always)]
    pub fn get(&mut self, id: FootprintId) -> &mut Footprint {
        &mut self.made[id.0 as usize]
    }
}

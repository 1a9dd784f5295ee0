//! Bit masks of what a costume shows at each whole point around its sprite's position.
//!
//! Scratch rounds a sprite's position before it senses, so one footprint serves
//! a costume at one size and direction wherever it goes. The position does enter
//! Scratch's rounding, though, so a point within that error of a texel's border
//! is marked doubtful, and the plain rule decides it at the real position.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;

use super::drawable::{DrawableId, SkinId};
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
    fn may_be_yes(self) -> bool {
        matches!(self, Answer::Yes | Answer::Doubtful)
    }

    #[inline(always)]
    pub fn record(self, bits: &mut Bits, at: u32) {
        bits.yes |= (self as u64 & 1) << at;
        bits.other |= (self as u64 >> 1) << at;
    }
}

/// The rows in a tile.
const TILE_ROWS: i32 = 8;

/// 64 by 8 points.
#[derive(Clone, Copy, Default)]
struct Tile {
    rows: [Bits; TILE_ROWS as usize],
    /// For each row, the points where the answer may be yes. Doubt between clear and another colour is not among them.
    possible: [u64; TILE_ROWS as usize],
    /// The columns that have such a point in any row.
    possible_columns: u64,
}

/// Its tiles are worked out as they are first asked for, so a large costume costs only where it is met.
pub struct Footprint {
    /// Around the sprite's position. All is clear outside.
    cells: Cells,
    tiles_across: usize,
    /// For each place, row by row, its tile's index in `tiles`. The first tile is clear, and serves all that are.
    places: Vec<u32>,
    tiles: Vec<Tile>,
    lens: Lens,
    /// How far, in texels, Scratch's rounding can move a point, wherever the sprite touches the stage.
    slack: [f64; 2],
    probe: Probe,
    tint: Tint,
}

impl Footprint {
    const UNKNOWN: u32 = u32::MAX;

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
        let tiles_across = cells.columns().div_ceil(64);
        let places = || vec![Self::UNKNOWN; tiles_across * cells.rows().div_ceil(TILE_ROWS as usize)];
        let slack = [error(lens.u) * last[0], error(lens.v) * last[1]];
        (slack[0].max(slack[1]) < 0.25).then(|| Footprint {
            cells,
            tiles_across,
            places: places(),
            tiles: vec![Tile::default()],
            lens,
            slack,
            probe,
            tint,
        })
    }

    /// The least box around the points of `area` where the answer may be yes.
    #[inline]
    pub fn narrow<'a>(&mut self, texture: impl Fn() -> &'a Texture + Copy, area: Cells) -> Cells {
        let corner = [self.cells.left, self.cells.bottom];
        let area = area.intersection(self.cells).shifted(corner.map(|along| -along));
        let mut found = Cells::NONE;
        if area.is_empty() {
            return found;
        }
        for across in area.left >> 6..(area.right >> 6) + 1 {
            let left = across << 6;
            let wanted = u64::MAX << (area.left - left).max(0) & u64::MAX >> (63 - (area.right - left).min(63));
            for up in area.bottom / TILE_ROWS..area.top / TILE_ROWS + 1 {
                let tile = self.tile(texture, across, up);
                if tile.possible_columns & wanted == 0 {
                    continue;
                }
                let (bottom, mut columns, mut rows) = (up * TILE_ROWS, 0, 0_u32);
                let within = 0xff_u64 << (area.bottom - bottom).max(0) & 0xff >> (7 - (area.top - bottom).min(7));
                for (row, possible) in (0..).zip(tile.possible) {
                    let points = possible & wanted & (within >> row & 1).wrapping_neg();
                    columns |= points;
                    rows |= u32::from(points != 0) << row;
                }
                if rows != 0 {
                    let [left, right] = [columns.trailing_zeros(), columns.ilog2()].map(|column| left + column as i32);
                    let [bottom, top] = [rows.trailing_zeros(), rows.ilog2()].map(|row| bottom + row as i32);
                    found = found.union(Cells { left, right, bottom, top }.shifted(corner));
                }
            }
        }
        found
    }

    /// At least `count` points, up to 64, from `x`, `y` rightwards.
    #[inline(always)]
    pub fn bits<'a>(&mut self, texture: impl Fn() -> &'a Texture + Copy, [x, y]: [i32; 2], count: i32) -> Bits {
        let (column, row) = (x - self.cells.left, y - self.cells.bottom);
        if y > self.cells.top || row < 0 {
            return Bits::default();
        }
        let (first, shift) = (self.word(texture, column >> 6, row), column & 63);
        let mut bits = Bits { yes: first.yes >> shift, other: first.other >> shift };
        if shift + count > 64 {
            let second = self.word(texture, (column >> 6) + 1, row);
            bits.yes |= second.yes << (64 - shift);
            bits.other |= second.other << (64 - shift);
        }
        bits
    }

    #[inline(always)]
    fn word<'a>(&mut self, texture: impl Fn() -> &'a Texture, across: i32, row: i32) -> Bits {
        match (across as usize) < self.tiles_across {
            true => self.tile(texture, across, row / TILE_ROWS).rows[(row % TILE_ROWS) as usize],
            false => Bits::default(),
        }
    }

    #[inline(always)]
    fn tile<'a>(&mut self, texture: impl Fn() -> &'a Texture, across: i32, up: i32) -> &Tile {
        let place = up as usize * self.tiles_across + across as usize;
        if self.places[place] == Self::UNKNOWN {
            self.places[place] =
                self.add_tile(texture(), [self.cells.left + across * 64, self.cells.bottom + up * TILE_ROWS]);
        }
        &self.tiles[self.places[place] as usize]
    }

    #[cold]
    fn add_tile(&mut self, texture: &Texture, [left, bottom]: [i32; 2]) -> u32 {
        let mut tile = Tile::default();
        for row in 0..TILE_ROWS.min(self.cells.top - bottom + 1) {
            (tile.rows[row as usize], tile.possible[row as usize]) = self.work_out(texture, [left, bottom + row]);
            tile.possible_columns |= tile.possible[row as usize];
        }
        if tile.rows.iter().all(|bits| *bits == Bits::default()) {
            return 0;
        }
        self.tiles.push(tile);
        self.tiles.len() as u32 - 1
    }

    /// A row's bits, and its points where the answer may be yes.
    fn work_out(&self, texture: &Texture, start: [i32; 2]) -> (Bits, u64) {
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
    ) -> (Bits, u64) {
        // Fixed point, with 32 bits of fraction: a word's 64 additions stay far within the slack.
        let fixed = |number: f64| (number * 4_294_967_296.0) as i64;
        let [u, v] = self.lens.apply(start.map(f64::from));
        let [across, down] = last.map(f64::from);
        let mut place = [fixed(u * across), fixed(v * down)];
        let step = [fixed(-self.lens.u[0] * across), fixed(self.lens.v[0] * down)];
        let slack = self.slack.map(|slack| fixed(slack) + 128);
        let seen = |texel| if inside(texel) { answer(texel) } else { Answer::Clear };
        let (mut bits, mut possible) = (Bits::default(), 0);
        for at in 0..(self.cells.right - start[0] + 1).min(64) as u32 {
            let texel = |sign: i64| {
                [
                    (place[0].wrapping_add(sign * slack[0]) >> 32) as i32,
                    (place[1].wrapping_add(sign * slack[1]) >> 32) as i32,
                ]
            };
            let (low, high) = (texel(-1), texel(1));
            let mut found = seen(low);
            let mut may_be_yes = found.may_be_yes();
            if low != high {
                let others = [[high[0], low[1]], [low[0], high[1]], high].map(|texel| [seen(texel), answer(texel)]);
                may_be_yes |= others.as_flattened().iter().any(|other| other.may_be_yes());
                if others.as_flattened().iter().any(|other| *other != found) {
                    found = Answer::Doubtful;
                }
            }
            found.record(&mut bits, at);
            possible |= u64::from(may_be_yes) << at;
            place = [place[0].wrapping_add(step[0]), place[1].wrapping_add(step[1])];
        }
        (bits, possible)
    }
}

/// All that a footprint depends on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key {
    skin: SkinId,
    level: Level,
    probe: Probe,
    /// The pose's two vectors. Its offset follows from them and the skin, up to a rounding that the slack covers.
    pose: [u32; 4],
    tint: [u64; 3],
}

/// Three words instead of eleven fields, as this is done for every drawable in every question.
impl Hash for Key {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let (Probe::Has(Rgb([red, green, blue])) | Probe::Shows(Rgb([red, green, blue]))) = self.probe else {
            return hasher
                .write_u64((u64::from(self.pose[0]) << 32 | u64::from(self.pose[1])) ^ u64::from(self.skin.0));
        };
        hasher.write_u64(u64::from(self.skin.0) << 32 | u64::from(u32::from_be_bytes([0, red, green, blue])));
        hasher.write_u64(u64::from(self.pose[0]) << 32 | u64::from(self.pose[1]));
        hasher.write_u64(self.tint[0] ^ self.tint[1].rotate_left(21) ^ self.tint[2].rotate_left(42));
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FootprintId(u32);

/// Footprints made so far. They follow from the costumes, so they are no part of a run's state.
#[derive(Default)]
pub struct Footprints {
    ids: FxHashMap<Key, Option<FootprintId>>,
    /// What each drawable last asked for, which it mostly asks for again.
    last: Vec<Option<(Key, Option<FootprintId>)>>,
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
        (drawable, skin, level): (DrawableId, SkinId, Level),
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
        match self.last.get(drawable.index()) {
            Some(Some((last, id))) if *last == key => return *id,
            Some(_) => {}
            None => self.last.resize(drawable.index() + 1, None),
        }
        let id = match self.ids.get(&key) {
            Some(id) => *id,
            None => self.add(key, Footprint::new(texture(), pose, probe, tint)),
        };
        self.last[drawable.index()] = Some((key, id));
        id
    }

    #[cold]
    fn add(&mut self, key: Key, footprint: Option<Footprint>) -> Option<FootprintId> {
        // As if all of its tiles were worked out.
        self.bytes += size_of::<(Key, Footprint)>()
            + footprint.as_ref().map_or(0, |made| (made.places.len() + 1) * size_of::<Tile>());
        let id = footprint.map(|footprint| {
            self.made.push(footprint);
            FootprintId(self.made.len() as u32 - 1)
        });
        self.ids.insert(key, id);
        id
    }

    #[inline(always)]
    pub fn get(&mut self, id: FootprintId) -> &mut Footprint {
        &mut self.made[id.0 as usize]
    }
}

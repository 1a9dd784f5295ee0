//! A costume's pixels.

use resvg::tiny_skia::{IntSize, Pixmap};

use super::cache::Weighed;

/// Red, green, blue and alpha, the colours multiplied by the alpha.
pub type Pixel = [u8; 4];

/// Rows that are alike share their pixels, so a scene of rectangles takes a few rows' memory.
#[derive(Debug, Default)]
pub struct Texture {
    width: usize,
    /// Where each row starts in `pixels`.
    rows: Vec<usize>,
    pixels: Vec<Pixel>,
}

impl Weighed for Texture {
    fn bytes(&self) -> usize {
        self.pixels.capacity() * size_of::<Pixel>() + self.rows.capacity() * size_of::<usize>()
    }
}

impl Texture {
    pub fn new(width: usize) -> Texture {
        Texture {
            width,
            ..Texture::default()
        }
    }

    pub fn of_pixmap(pixmap: &Pixmap) -> Texture {
        let mut texture = Texture::new(pixmap.width() as usize);
        texture.push_rows(pixmap.data().as_chunks().0, 1);
        texture
    }

    /// Adds whole rows, each `copies` times.
    pub fn push_rows(&mut self, pixels: &[Pixel], copies: usize) {
        for row in pixels.chunks(self.width.max(1)) {
            if !self.pixels.ends_with(row) {
                self.pixels.extend_from_slice(row);
            }
            self.rows
                .extend(std::iter::repeat_n(self.pixels.len() - self.width, copies));
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.pixels.shrink_to_fit();
    }

    /// All that it has, in no order.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[self.rows[y]..][..self.width]
    }

    /// Clear outside the texture.
    #[inline]
    pub fn at(&self, x: i32, y: i32) -> Pixel {
        match self.rows.get(y as usize) {
            Some(start) if (x as usize) < self.width => self.pixels[start + x as usize],
            _ => [0; 4],
        }
    }

    /// Two pixels from `x` in the row `y` and in the next, each pair as a word. Outside the
    /// texture, its edge goes on.
    #[inline]
    pub fn square(&self, x: isize, y: isize) -> [u64; 2] {
        let pair = |[left, right]: [Pixel; 2]| {
            u64::from(u32::from_le_bytes(right)) << 32 | u64::from(u32::from_le_bytes(left))
        };
        if (x as usize) < self.width - 1
            && let Some(&[upper, lower]) = self.rows.get(y as usize..).and_then(<[_]>::first_chunk)
            && let Some(upper) = self.pixels[upper + x as usize..].first_chunk()
            && let Some(lower) = self.pixels[lower + x as usize..].first_chunk()
        {
            return [pair(*upper), pair(*lower)];
        }
        std::hint::cold_path();
        let within = |along: isize, side: usize| along.clamp(0, side as isize - 1) as usize;
        let left = within(x, self.width);
        let right = within(x + 1, self.width);
        let upper = self.row(within(y, self.height()));
        let lower = self.row(within(y + 1, self.height()));
        [
            pair([upper[left], upper[right]]),
            pair([lower[left], lower[right]]),
        ]
    }

    /// None if it is empty.
    pub fn to_pixmap(&self) -> Option<Pixmap> {
        let bytes = (0..self.height())
            .flat_map(|y| self.row(y).as_flattened())
            .copied()
            .collect();
        Pixmap::from_vec(
            bytes,
            IntSize::from_wh(self.width as u32, self.height() as u32)?,
        )
    }
}

/// `level * part / 255`, to the nearest.
#[inline]
fn scale_level(level: u8, part: u8) -> u8 {
    let product = u32::from(level) * u32::from(part) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

#[inline]
pub fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> Pixel {
    [
        scale_level(red, alpha),
        scale_level(green, alpha),
        scale_level(blue, alpha),
        alpha,
    ]
}

/// Lays one pixel over another.
#[inline]
pub fn blend(over: Pixel, under: &mut Pixel) {
    match over[3] {
        255 => *under = over,
        0 => {}
        alpha => {
            *under = std::array::from_fn(|at| {
                over[at].saturating_add(scale_level(under[at], 255 - alpha))
            })
        }
    }
}

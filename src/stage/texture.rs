//! A costume's pixels.

use resvg::tiny_skia::{IntSize, Pixmap};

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

impl Texture {
    pub fn new(width: usize) -> Texture {
        Texture { width, ..Texture::default() }
    }

    pub fn of_pixmap(pixmap: &Pixmap) -> Texture {
        let mut texture = Texture::new(pixmap.width() as usize);
        texture.push_rows(pixmap.data().as_chunks().0, 1);
        texture
    }

    /// Adds whole rows, each `copies` times.
    pub fn push_rows(&mut self, pixels: &[Pixel], copies: usize) {
        let starts = (self.pixels.len()..self.pixels.len() + pixels.len()).step_by(self.width.max(1));
        self.rows.extend(starts.flat_map(|start| std::iter::repeat_n(start, copies)));
        self.pixels.extend_from_slice(pixels);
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
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> Pixel {
        match self.rows.get(y as usize) {
            Some(start) if (x as usize) < self.width => self.pixels[start + x as usize],
            _ => [0; 4],
        }
    }

    /// None if it is empty.
    pub fn to_pixmap(&self) -> Option<Pixmap> {
        let bytes = (0..self.height()).flat_map(|y| self.row(y).as_flattened()).copied().collect();
        Pixmap::from_vec(bytes, IntSize::from_wh(self.width as u32, self.height() as u32)?)
    }
}

/// `level * part / 255`, to the nearest.
#[inline(always)]
fn scale_level(level: u8, part: u8) -> u8 {
    let product = u32::from(level) * u32::from(part) + 128;
    ((product + (product >> 8)) >> 8) as u8
}

#[inline(always)]
pub fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> Pixel {
    [scale_level(red, alpha), scale_level(green, alpha), scale_level(blue, alpha), alpha]
}

/// Lays one pixel over another.
#[inline(always)]
pub fn blend(over: Pixel, under: &mut Pixel) {
    match over[3] {
        255 => *under = over,
        0 => {}
        alpha => *under = std::array::from_fn(|at| over[at].saturating_add(scale_level(under[at], 255 - alpha))),
    }
}

//! Reads a bitmap as a browser does: by its content, turned upright, and in the screen's colours.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::color_space::ColorSpace;
use super::texture::{Pixel, Texture, premultiplied};

/// A file whose header has been read.
pub struct Bitmap<'a> {
    decoder: Box<dyn ImageDecoder + 'a>,
    format: ImageFormat,
    orientation: Orientation,
    /// None for sRGB.
    colors: Option<ColorSpace>,
}

impl<'a> Bitmap<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Bitmap<'a>, String> {
        let format = image::guess_format(bytes)
            .map_err(|_| "it is not a PNG, JPEG, GIF, BMP or WebP picture")?;
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format)
            .into_decoder()
            .map_err(describe)?;
        let orientation = match format {
            // The browser does not turn this kind.
            ImageFormat::WebP => Orientation::NoTransforms,
            _ => decoder.orientation().unwrap_or(Orientation::NoTransforms),
        };
        let mut colors = decoder
            .icc_profile()
            .ok()
            .flatten()
            .and_then(|profile| ColorSpace::of_profile(&profile));
        if format == ImageFormat::Png {
            let mut reader = png::Decoder::new(Cursor::new(bytes))
                .read_info()
                .map_err(describe)?;
            if reader.info().icc_profile.is_none() {
                colors = ColorSpace::of_png(reader.info());
            }
            // This checks every chunk without unpacking it, so damage is known before the costume
            // is measured.
            reader.finish().map_err(describe)?;
        }
        if format == ImageFormat::Jpeg && is_jpeg_cut_short(bytes) {
            return Err("the file is cut short".to_owned());
        }
        Ok(Bitmap {
            decoder: Box::new(decoder),
            format,
            orientation,
            colors,
        })
    }

    /// In pixels, once it is upright.
    pub fn size(&self) -> [u32; 2] {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let (width, height) = self.decoder.dimensions();
        match self.orientation {
            Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH => [height, width],
            _ => [width, height],
        }
    }

    /// Its format, if its pixels show just as they are stored.
    pub fn plain_format(&self) -> Option<ImageFormat> {
        (self.orientation == Orientation::NoTransforms && self.colors.is_none())
            .then_some(self.format)
    }

    fn decode(self) -> Result<RgbaImage, String> {
        let mut image = DynamicImage::from_decoder(self.decoder).map_err(describe)?;
        image.apply_orientation(self.orientation);
        let mut image = image.into_rgba8();
        if let Some(colors) = &self.colors {
            for pixel in image.as_chunks_mut().0 {
                *pixel = colors.to_srgb(*pixel);
            }
        }
        Ok(image)
    }

    pub fn into_png(self) -> Result<Vec<u8>, String> {
        let mut png = Cursor::new(Vec::new());
        self.decode()?
            .write_to(&mut png, ImageFormat::Png)
            .map_err(describe)?;
        Ok(png.into_inner())
    }

    /// Scratch brings every bitmap to resolution 2, which changes the texel that a point falls in.
    pub fn into_texture(self, resolution: u8) -> Result<Texture, String> {
        let image = self.decode()?;
        let copies = if resolution == 1 { 2 } else { 1 };
        let mut texture = Texture::new(image.width() as usize * copies);
        let mut row = vec![Pixel::default(); texture.width()];
        for pixels in image
            .as_chunks::<4>()
            .0
            .chunks(image.width().max(1) as usize)
        {
            if resolution == 1 {
                for (two, pixel) in row.as_chunks_mut().0.iter_mut().zip(pixels) {
                    *two = [premultiplied(*pixel); 2];
                }
            } else {
                for (one, pixel) in row.iter_mut().zip(pixels) {
                    *one = premultiplied(*pixel);
                }
            }
            texture.push_rows(&row, copies);
        }
        Ok(texture)
    }
}

fn describe(error: impl std::error::Error) -> String {
    error.to_string().trim().to_owned()
}

/// Whether no end marker follows the pixels. The decoder would fill in the rest, where a browser
/// refuses the file.
fn is_jpeg_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // The segments before the pixels are stepped over, since a thumbnail in one has an end of its
    // own.
    let mut rest = &bytes[2..];
    while let [0xff, kind, high, low, ..] = *rest
        && !matches!(kind, START_OF_SCAN | 0xff)
    {
        rest = rest
            .get(2 + usize::from(u16::from_be_bytes([high, low]))..)
            .unwrap_or_default();
    }
    !rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}

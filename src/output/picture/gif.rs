//! Writes a run as an animated GIF.

use std::io::Write;

use gif::{Encoder, EncodingError, Extension, Frame, Repeat};
use resvg::tiny_skia::Pixmap;

use crate::engine::stage::Pixel;
use crate::engine::vm::FRAMES_PER_SECOND;

/// Each picture holds only the rectangle that has changed, and lasts until the next change.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    shown: Vec<Pixel>,
    /// The last change, which waits to learn how long it lasts, and the frame that it came in.
    pending: Option<(Frame<'static>, u64)>,
    frames: u64,
}

impl<W: Write> GifWriter<W> {
    pub fn new(writer: W, [width, height]: [u16; 2]) -> Result<GifWriter<W>, EncodingError> {
        let mut encoder = Encoder::new(writer, width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        encoder.write_raw_extension(Extension::Comment.into(), &[super::SIGNATURE.as_bytes()])?;
        Ok(GifWriter {
            encoder,
            shown: vec![[0; 4]; usize::from(width) * usize::from(height)],
            pending: None,
            frames: 0,
        })
    }

    /// Adds one frame of the run, which must be opaque and of the size given at the start.
    pub fn add(&mut self, picture: &Pixmap) -> Result<(), EncodingError> {
        let pixels: &[Pixel] = picture.data().as_chunks().0;
        let width = picture.width() as usize;
        let mut left = width;
        let mut right = 0;
        let mut rows = None;
        for (y, (new, old)) in pixels
            .chunks(width)
            .zip(self.shown.chunks(width))
            .enumerate()
            .filter(|(_, (new, old))| new != old)
        {
            let differs = |x: &usize| new[*x] != old[*x];
            (left, right) = (
                (0..left).find(differs).unwrap_or(left),
                (right..width).rfind(differs).unwrap_or(right),
            );
            rows = Some((rows.map_or(y, |(top, _)| top), y));
        }
        if let Some((top, bottom)) = rows {
            self.flush()?;
            let mut changed: Vec<u8> = (top..=bottom)
                .flat_map(|y| pixels[y * width..][left..=right].as_flattened())
                .copied()
                .collect();
            let frame = Frame::from_rgba_speed(
                (right - left + 1) as u16,
                (bottom - top + 1) as u16,
                &mut changed,
                20,
            );
            self.pending = Some((
                Frame {
                    left: left as u16,
                    top: top as u16,
                    ..frame
                },
                self.frames,
            ));
            self.shown.copy_from_slice(pixels);
        }
        self.frames += 1;
        Ok(())
    }

    /// A GIF counts in hundredths of a second, so the delays go 3, 3, 4.
    fn flush(&mut self) -> Result<(), EncodingError> {
        let Some((frame, since)) = self.pending.take() else {
            return Ok(());
        };
        let hundredths = |frames: u64| frames * 100 / FRAMES_PER_SECOND;
        self.encoder.write_frame(&Frame {
            delay: (hundredths(self.frames) - hundredths(since)).min(u16::MAX.into()) as u16,
            ..frame
        })
    }

    pub fn finish(mut self) -> Result<W, EncodingError> {
        self.flush()?;
        self.encoder.into_inner()
    }
}

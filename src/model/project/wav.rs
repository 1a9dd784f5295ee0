//! Finds the samples in a WAV file as a browser does, whatever its header says of their length.
//!
//! Recorders often leave the two sizes in the header a little wrong, or at zero. The decoder is
//! strict, so it is given a header that is right.

use std::ops::Range;

const IMA_ADPCM: u16 = 0x11;

pub struct Wav {
    /// What the decoder reads before the samples.
    pub header: Vec<u8>,
    /// Where the samples lie in the file.
    pub data: Range<usize>,
    /// The zero bytes that it reads after them, which fill up a short last block of ADPCM.
    pub padding: usize,
    /// How many samples are heard, where that is not all that the decoder gives.
    pub samples: Option<usize>,
}

impl Wav {
    /// None for what is no WAV, or has no samples.
    pub fn find(file: &[u8]) -> Option<Wav> {
        if !file.starts_with(b"RIFF") || file.get(8..12)? != b"WAVE" {
            return None;
        }
        let format = &file[chunk(file, b"fmt ")?];
        let mut data = chunk(file, b"data")?;
        if data.is_empty() {
            data.end = file.len();
        }
        let field = |at: usize| Some(u16::from_le_bytes(*format.get(at..)?.first_chunk()?));
        let channels = field(2)?;
        let block = usize::from(field(12)?);
        let mut padding = 0;
        let mut samples = None;
        if field(0)? == IMA_ADPCM && channels == 1 && block > 4 {
            padding = data.len().next_multiple_of(block) - data.len();
            samples = Some(adpcm_samples(data.len(), block));
        }
        let size = |bytes: usize| u32::try_from(bytes).unwrap_or(u32::MAX).to_le_bytes();
        // The greatest size stands for one that is not known.
        let start: [&[u8]; 5] = [
            b"RIFF",
            &size(usize::MAX),
            b"WAVEfmt ",
            &size(format.len()),
            format,
        ];
        let mut header = start.concat();
        header.resize(header.len().next_multiple_of(2), 0);
        header.extend_from_slice(b"data");
        header.extend_from_slice(&size(data.len() + padding));
        Some(Wav {
            header,
            data,
            padding,
            samples,
        })
    }
}

/// The content of the first chunk of this name, as far as the file goes.
fn chunk(file: &[u8], name: &[u8; 4]) -> Option<Range<usize>> {
    let mut rest = file.get(12..)?;
    loop {
        let (found, after_name) = rest.split_first_chunk::<4>()?;
        let (size, content) = after_name.split_first_chunk::<4>()?;
        let size = content.len().min(u32::from_le_bytes(*size) as usize);
        if found == name {
            let start = file.len() - content.len();
            return Some(start..start + size);
        }
        rest = content.get(size.next_multiple_of(2)..)?;
    }
}

/// A block holds one sample in its four first bytes, and two in each of the others.
///
/// Scratch quirk: that first sample is counted only once for all the whole blocks, so eight blocks
/// of 505 samples last for 4,033 (`ADPCMSoundDecoder.js` in scratch-audio).
fn adpcm_samples(bytes: usize, block: usize) -> usize {
    let in_whole_blocks = 1 + bytes / block * 2 * (block - 4);
    match bytes % block {
        0 => in_whole_blocks,
        rest => in_whole_blocks + 1 + 2 * rest.saturating_sub(4),
    }
}

//! Sounds, their length, and their samples. No sound is ever decoded whole, since half an hour
//! would take 630 MB.

use std::io::{self, Cursor, Read};

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

use super::Asset;
use super::wav::Wav;

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub name: String,
    pub asset: Asset,
    /// As the project declares it. Scripts wait this long, whatever the file holds.
    pub length: Length,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length {
    pub samples: f64,
    /// Samples a second.
    pub rate: f64,
}

impl Length {
    /// Goes by where the file's last packet ends, without decoding any.
    pub fn of(asset: &Asset) -> Result<Length, String> {
        let mut decoder = Decoder::open(asset)?;
        let mut samples = 0;
        while let Ok(Some(packet)) = decoder.packets.next_packet() {
            // The silence that an MP3's encoder puts before the sound lies before time 0.
            samples = packet
                .pts
                .get()
                .saturating_add_unsigned(packet.dur.get())
                .max(0) as u64;
        }
        Ok(Length {
            samples: samples.min(decoder.most_frames) as f64,
            rate: decoder.rate,
        })
    }

    pub fn milliseconds(self) -> f64 {
        self.samples * 1000.0 / self.rate
    }
}

/// A sound's samples, which are made as they are asked for.
pub struct Samples {
    /// Left and right.
    pub frames: Box<dyn Iterator<Item = [f32; 2]> + Send>,
    pub rate: f64,
}

impl Samples {
    pub fn decode(asset: &Asset) -> Result<Samples, String> {
        let decoder = Decoder::open(asset)?;
        let rate = decoder.rate;
        let most_frames = usize::try_from(decoder.most_frames).unwrap_or(usize::MAX);
        Ok(Samples {
            frames: Box::new(decoder.flatten().take(most_frames)),
            rate,
        })
    }
}

/// Gives the frames of one packet at a time.
struct Decoder {
    packets: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    rate: f64,
    /// What lies past these only fills up the last packet.
    most_frames: u64,
}

impl Decoder {
    fn open(asset: &Asset) -> Result<Decoder, String> {
        let bytes = asset.bytes()?;
        let as_it_is = || Wav {
            header: Vec::new(),
            data: 0..bytes.len(),
            padding: 0,
            samples: None,
        };
        let Wav {
            header,
            data,
            padding,
            samples,
        } = Wav::find(bytes).unwrap_or_else(as_it_is);
        let mut file = Cursor::new(Fetched(asset.clone()));
        file.set_position(data.start as u64);
        let source = Cursor::new(header)
            .chain(file.take(data.len() as u64))
            .chain(io::repeat(0).take(padding as u64));
        let stream =
            MediaSourceStream::new(Box::new(ReadOnlySource::new(source)), Default::default());

        let unreadable = |_: Error| "it is no WAV or MP3 of a known kind".to_owned();
        let packets = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(unreadable)?;
        let track = packets
            .default_track(TrackType::Audio)
            .ok_or("it holds no sound")?;
        let most_frames = samples
            .map(|samples| samples as u64)
            .or(track.num_frames)
            .unwrap_or(u64::MAX);
        let track = track
            .codec_params
            .as_ref()
            .and_then(|codec| codec.audio())
            .ok_or("it holds no sound")?;
        let rate = track
            .sample_rate
            .filter(|rate| *rate > 0)
            .ok_or("it has no sample rate")?
            .into();
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(track, &Default::default())
            .map_err(unreadable)?;
        Ok(Decoder {
            packets,
            codec,
            rate,
            most_frames,
        })
    }
}

impl Iterator for Decoder {
    type Item = Vec<[f32; 2]>;

    /// Like a browser, this plays what it can of a file that is cut short or has a bad packet.
    fn next(&mut self) -> Option<Vec<[f32; 2]>> {
        let packet = self.packets.next_packet().ok()??;
        let Ok(decoded) = self.codec.decode(&packet) else {
            return Some(vec![[0.0; 2]; packet.dur.get() as usize]);
        };
        let mut interleaved = vec![0.0_f32; decoded.samples_interleaved()];
        decoded.copy_to_slice_interleaved(&mut interleaved);
        let channels = decoded.spec().channels().count().max(1);
        Some(
            interleaved
                .chunks_exact(channels)
                .map(|frame| [frame[0], frame[1 % channels]])
                .collect(),
        )
    }
}

/// An asset whose bytes are known to be there, so that they can be read without a copy.
struct Fetched(Asset);

impl AsRef<[u8]> for Fetched {
    fn as_ref(&self) -> &[u8] {
        self.0.bytes().unwrap_or_default()
    }
}

//! Sounds, their length, and their samples.

use std::io::Cursor;

use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use super::Asset;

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
    pub fn of(asset: &Asset) -> Result<Length, String> {
        let samples = Samples::decode(asset)?;
        Ok(Length { samples: samples.frames.len() as f64, rate: samples.rate })
    }

    pub fn milliseconds(self) -> f64 {
        self.samples * 1000.0 / self.rate
    }
}

/// A decoded sound.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    /// Left and right.
    pub frames: Vec<[f32; 2]>,
    pub rate: f64,
}

impl Samples {
    pub fn decode(asset: &Asset) -> Result<Samples, String> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(asset.bytes()?.to_vec())), Default::default());
        let unreadable = |_: Error| "it is no WAV or MP3 of a known kind".to_owned();
        let mut reader = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(unreadable)?;
        let track = reader
            .default_track(TrackType::Audio)
            .and_then(|track| track.codec_params.as_ref()?.audio())
            .ok_or("it holds no sound")?;
        let mut samples =
            Samples { frames: Vec::new(), rate: track.sample_rate.ok_or("it has no sample rate")?.into() };
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(track, &Default::default()).map_err(unreadable)?;
        let mut interleaved: Vec<f32> = Vec::new();
        // Like a browser, this plays what it can of a file that is cut short or has a bad frame.
        while let Ok(Some(packet)) = reader.next_packet() {
            let Ok(decoded) = decoder.decode(&packet) else { continue };
            interleaved.resize(decoded.samples_interleaved(), 0.0);
            decoded.copy_to_slice_interleaved(&mut interleaved);
            let channels = decoded.spec().channels().count().max(1);
            samples.frames.extend(interleaved.chunks_exact(channels).map(|frame| [frame[0], frame[1 % channels]]));
        }
        Ok(samples)
    }
}

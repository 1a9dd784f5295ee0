//! The bytes of a picture or a sound.

use std::fmt;
use std::sync::{Arc, LazyLock};

type Bytes = Result<Vec<u8>, String>;

/// A file's content, fetched when first needed and then shared.
#[derive(Clone)]
pub struct Asset {
    pub format: Format,
    /// Whether it only takes the place of a file that an archive lacks.
    pub is_missing: bool,
    bytes: Arc<LazyLock<Bytes, Box<dyn FnOnce() -> Bytes + Send>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Png,
    Jpeg,
    Gif,
    Bmp,
    WebP,
    Wav,
    Mp3,
}

impl Format {
    pub fn from_extension(extension: &str) -> Option<Format> {
        use Format::{Bmp, Gif, Jpeg, Mp3, Png, Svg, Wav, WebP};
        let all = [Svg, Png, Jpeg, Gif, Bmp, WebP, Wav, Mp3];
        let extension = extension.to_ascii_lowercase().replace("jpeg", "jpg");
        all.into_iter()
            .find(|format| format.extension() == extension)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Format::Svg => "svg",
            Format::Png => "png",
            Format::Jpeg => "jpg",
            Format::Gif => "gif",
            Format::Bmp => "bmp",
            Format::WebP => "webp",
            Format::Wav => "wav",
            Format::Mp3 => "mp3",
        }
    }

    pub fn is_sound(self) -> bool {
        matches!(self, Format::Wav | Format::Mp3)
    }
}

impl Asset {
    pub fn new(format: Format, bytes: Vec<u8>) -> Asset {
        Asset::lazy(format, || Ok(bytes))
    }

    pub fn missing(format: Format) -> Asset {
        Asset {
            is_missing: true,
            ..Asset::new(format, Vec::new())
        }
    }

    pub fn lazy(format: Format, fetch: impl FnOnce() -> Bytes + Send + 'static) -> Asset {
        Asset {
            format,
            is_missing: false,
            bytes: Arc::new(LazyLock::new(Box::new(fetch))),
        }
    }

    /// The content, or why it cannot be had.
    pub fn bytes(&self) -> Result<&[u8], String> {
        self.bytes.as_deref().map_err(String::clone)
    }
}

impl PartialEq for Asset {
    fn eq(&self, other: &Asset) -> bool {
        self.format == other.format && self.bytes() == other.bytes()
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Asset({})", self.format.extension())
    }
}

//! Reads and writes `.sb3` files. Nothing else knows of zip archives or of `project.json`.

mod archive;
mod layout;
mod proccode;
mod read;
mod read_blocks;
mod tiles;
mod write;
mod write_blocks;

pub use read::read;
pub use write::write;

use crate::limits;

/// Why a file is no project.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is a {0} project; open it in Scratch 3 and choose File > Save to your computer to get an .sb3")]
    OldFormat(&'static str),
    #[error("it is not a whole zip archive, as an .sb3 is ({0}); was it cut short on its way?")]
    NotZip(#[from] zip::result::ZipError),
    #[error("it is empty")]
    Empty,
    #[error("it holds a single sprite; add that to a project in Scratch, and save the project")]
    Sprite,
    #[error("it has no project.json")]
    NoProject,
    #[error("it unpacks to more than {} MB, or {} MB in one file, which are the limits", limits::UNPACKED_BYTES >> 20, limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("it holds more than {} files, which is the limit", limits::ARCHIVE_ENTRIES)]
    TooManyFiles,
    #[error("its project.json is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Asset(String),
}

/// Whether these bytes are a project of some version of Scratch, and not text.
pub fn is_scratch_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"ScratchV0")
}

//! Reads and writes `.sb3` files. Nothing else knows of zip archives or of `project.json`.

mod archive;
mod budget;
mod conform;
mod ignored;
mod json;
mod layout;
mod names;
mod proccode;
mod read;
mod read_blocks;
mod read_data;
mod tiles;
mod write;
mod write_blocks;
mod write_data;

pub use conform::with_saved_blocks;
pub use read::read;
pub use write::write;

use crate::model::limits;

/// Why a file is no project.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "it is a {0} project; open it in Scratch 3 and choose File > Save to your computer to get an .sb3"
    )]
    OldFormat(&'static str),
    #[error("it is not a whole zip archive, as an .sb3 is ({0}); was it cut short on its way?")]
    NotZip(#[from] zip::result::ZipError),
    #[error(
        "it is a bare project.json, without its costumes and sounds; open it in Scratch, and save it from there"
    )]
    BareJson,
    #[error("it is empty")]
    Empty,
    #[error("it holds a single sprite; add that to a project in Scratch, and save the project")]
    Sprite,
    #[error("it has no project.json, and no .sb3 inside it")]
    NoProject,
    #[error("it holds {count} projects, such as `{first}` and `{second}`; unzip it, and open one")]
    SeveralProjects {
        count: usize,
        first: String,
        second: String,
    },
    #[error("it has been zipped more than {0} times over; unzip it first")]
    ZippedTooOften(usize),
    #[error("its project.json is larger than {} MB, which is the limit", limits::JSON_BYTES >> 20)]
    JsonTooLarge,
    #[error(
        "its project.json holds more than {} values, which is the limit",
        limits::JSON_VALUES
    )]
    TooManyValues,
    #[error(
        "it has more than {} blocks, which is the limit; a block counts once for each link to it",
        limits::ARCHIVE_BLOCKS
    )]
    TooManyBlocks,
    #[error("its variables, lists and inputs take more than {} MB, which is the limit", limits::ARCHIVE_DATA_BYTES >> 20)]
    TooMuchData,
    #[error("it unpacks to more than {} MB, or {} MB in one file, which are the limits", limits::UNPACKED_BYTES >> 20, limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is larger than {} MB, which is the limit", limits::FILE_BYTES >> 20)]
    FileTooLarge,
    #[error(
        "it holds more than {} files, which is the limit",
        limits::ARCHIVE_ENTRIES
    )]
    TooManyFiles,
    #[error(
        "its blocks are nested more than {} deep, which is the limit",
        limits::NESTING
    )]
    TooDeep,
    #[error("its project.json is damaged: {0}")]
    Damaged(String),
    #[error("{0}")]
    Asset(String),
}

/// Whether these bytes are a project of some version of Scratch, and not text.
pub fn is_scratch_file(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"ScratchV0")
}

//! Makes a project ready to be written out, with its art as files.

use crate::engine::vm::Playable;
use crate::model::project::{Art, Costume, Project};
use crate::model::{limits, stack};
use crate::sb3;

/// The bytes of the project as an `.sb3`. One that is past the limits on reading an `.sb3` is
/// refused.
pub fn as_sb3(playable: &Playable) -> Result<Vec<u8>, sb3::Error> {
    let bytes = sb3::write(playable.project().clone(), pictures(playable))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(sb3::Error::FileTooLarge);
    }
    // Only the reader knows all its limits.
    stack::with_room(|| sb3::read(bytes.as_slice().into()).map(drop))?;
    Ok(bytes)
}

/// Each costume as a file. All the sprites that have the built-in costume share one.
fn pictures(playable: &Playable) -> impl Iterator<Item = Art> {
    let built_in = Costume::built_in().art;
    let mut built_in_file = None;
    let costumes = playable
        .project()
        .targets
        .iter()
        .flat_map(|target| &target.costumes);
    costumes
        .zip(playable.skins().iter())
        .map(move |(costume, skin)| {
            if costume.art == built_in {
                built_in_file.get_or_insert_with(|| skin.to_file()).clone()
            } else {
                skin.to_file()
            }
        })
}

/// The project with what it shows in the place of each picture that cannot be read.
pub fn with_stand_ins(playable: &Playable) -> Project {
    let mut project = playable.project().clone();
    let costumes = project
        .targets
        .iter_mut()
        .flat_map(|target| &mut target.costumes);
    for (costume, skin) in costumes
        .zip(playable.skins().iter())
        .filter(|(_, skin)| skin.fault().is_some())
    {
        costume.art = skin.to_pixels();
    }
    project
}

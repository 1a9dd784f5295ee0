//! Makes a project ready to be written out, with its art as files.

use crate::project::Project;
use crate::sb3;
use crate::vm::Playable;

/// The bytes of the project as an `.sb3`.
pub fn as_sb3(playable: &Playable) -> Result<Vec<u8>, sb3::Error> {
    sb3::write(playable.project().clone(), playable.skins().iter().map(|skin| skin.to_file()))
}

/// The project with what it shows in the place of each picture that cannot be read.
pub fn with_stand_ins(playable: &Playable) -> Project {
    let mut project = playable.project().clone();
    let costumes = project.targets.iter_mut().flat_map(|target| &mut target.costumes);
    for (costume, skin) in costumes.zip(playable.skins().iter()).filter(|(_, skin)| skin.fault().is_some()) {
        costume.art = skin.to_pixels();
    }
    project
}

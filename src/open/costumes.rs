//! Pictures that cannot be shown.

use crate::engine::stage::Skin;
use crate::engine::vm::Playable;
use crate::model::diagnostic::{Code, Diagnostic, excerpt, printable};
use crate::model::project::{Art, Costume, Target};

/// An error for each. This reads every picture.
pub fn bad_costumes(playable: &Playable) -> impl Iterator<Item = Diagnostic> {
    costumes(playable).filter_map(|(_, costume, skin)| {
        let message = format!(
            "`{}` cannot be shown: {}",
            excerpt(&costume.name),
            printable(skin.fault()?)
        );
        Some(Diagnostic::error(costume.span, message).code(Code::File))
    })
}

/// A warning for each that has been used so far. This reads no picture.
pub fn stand_ins_shown(playable: &Playable) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (target, costume, skin) in costumes(playable) {
        if let Some(why) = skin.known_fault() {
            let names = format!(
                "`{}` in `{}`",
                excerpt(&costume.name),
                excerpt(&target.name)
            );
            let message = format!(
                "{names} cannot be shown, so a question mark stands in: {}",
                printable(why)
            );
            warnings.push(Diagnostic::warning(costume.span, message).code(Code::File));
        }
    }
    warnings
}

/// All but those whose file is missing, which are named when their archive is opened.
fn costumes(playable: &Playable) -> impl Iterator<Item = (&Target, &Costume, &Skin)> {
    playable
        .project()
        .targets
        .iter()
        .enumerate()
        .flat_map(|(index, target)| {
            target
                .costumes
                .iter()
                .zip(playable.skins_of(index))
                .map(move |(costume, skin)| (target, costume, &**skin))
        })
        .filter(
            |(_, costume, _)| !matches!(&costume.art, Art::File { asset, .. } if asset.is_missing),
        )
}

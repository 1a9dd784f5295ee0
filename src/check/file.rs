//! Checks a whole file: a project with its variants and tests, or a lesson's page.

use super::Extent;
use super::colors;
use super::colors::Depth;
use super::review;
use super::review::SeenBlocks;
use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::open;
use crate::open::{Contents, Kind};

/// A file may have thousands of variants, which mostly share their scripts.
const VARIANTS_RUN: usize = 8;

/// A whole file with every finding: its errors, its readings, and the warnings on each of its
/// variants.
pub fn examine(mut contents: Contents) -> Contents {
    contents.add_listing();
    if let Kind::Page(_) = contents.kind {
        // A page shows fragments, and leaves the scene and the rest of the scripts to its reader.
        contents.diagnostics.retain(|found| {
            ![
                Code::UnsetVariable,
                Code::LooseBlocks,
                Code::MissingName,
                Code::Omission,
            ]
            .contains(&found.code)
        });
    } else if !contents.diagnostics.iter().any(Diagnostic::is_error) {
        let mut first_variant = None;
        let mut seen_blocks = SeenBlocks::default();
        let mut variants = std::mem::take(&mut contents.variants);
        // A step that another follows is not finished, and what stays wrong shows in the last.
        let followed: Vec<_> = variants
            .iter()
            .filter_map(|it| it.follows.clone())
            .collect();
        variants.retain(|variant| !followed.contains(&variant.name));
        let leaves_blocks_out = (contents.diagnostics.iter()).any(|it| it.code == Code::Omission);
        for (place, variant) in variants.into_iter().enumerate() {
            let playable =
                Playable::beside(first_variant.as_ref(), variant.project, Purpose::Running);
            for skin in playable.skins().iter() {
                skin.try_out();
            }
            let text = &contents.source.text;
            let mut found = if place < VARIANTS_RUN {
                super::findings(&playable, text)
            } else {
                super::on_scripts(playable.project(), text, Extent::Scripts)
            };
            found.retain(|finding| match finding.code {
                // In a text, blocks lie loose only where its author has asked for that.
                Code::LooseBlocks => contents.kind == Kind::Archive,
                Code::EmptyBlock => !leaves_blocks_out,
                _ => true,
            });
            found.extend(colors::absent(&playable, Depth::Thorough));
            found.extend(open::bad_costumes(&playable));
            contents
                .diagnostics
                .extend(seen_blocks.own_findings(playable.project(), found));
            first_variant.get_or_insert(playable);
        }
    }
    contents.ignored.apply(&mut contents.diagnostics);
    review::tidy(&mut contents.diagnostics);
    contents
}

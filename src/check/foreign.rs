//! Finds what only another editor, such as TurboWarp, can run. The run is then not what the author
//! saw.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::model::blocks::{Opcode, SlotKind};
use crate::model::diagnostic::{Code, Diagnostic, Span, excerpt};
use crate::model::project::{Project, STAGE_HEIGHT, STAGE_WIDTH};

/// At most one warning on blocks, and one on settings.
pub fn not_scratch(project: &Project) -> impl Iterator<Item = Diagnostic> {
    let warnings = [unknown_blocks(project), turbowarp_settings(project)];
    warnings
        .into_iter()
        .flatten()
        .map(|warning| warning.code(Code::NotScratch))
}

fn unknown_blocks(project: &Project) -> Option<Diagnostic> {
    const MOST_NAMED: usize = 8;
    let mut used = BTreeMap::new();
    for target in &project.targets {
        // Loose blocks count too, since a hat that is unknown cannot be told from one.
        target.visit(&mut |block| {
            if block.opcode == Opcode::Unknown && !is_part_of_scratch(&block.inputs[0].name()) {
                used.entry(block.inputs[0].name()).or_insert(block.span);
            }
        });
    }
    let first = *used.values().min()?;
    let named: Vec<String> = used
        .keys()
        .take(MOST_NAMED)
        .map(|opcode| format!("`{}`", excerpt(opcode)))
        .collect();
    let mut named = named.join(", ");
    if used.len() > MOST_NAMED {
        named.push_str(&format!(" and {} more", used.len() - MOST_NAMED));
    }
    let message = if used.len() == 1 {
        format!("Scratch has no block {named}, so it does nothing here, nor does what is inside it")
    } else {
        format!(
            "Scratch has none of the blocks {named}, so they do nothing here, nor does what is inside them"
        )
    };
    let hint = "the project comes from another editor, such as TurboWarp; use Scratch's own blocks";
    Some(Diagnostic::warning(first, message).hint(hint))
}

/// A menu, a typed value or a piece of a definition that has come loose from its block. A line that
/// could not be read has no opcode, and an error of its own.
fn is_part_of_scratch(opcode: &str) -> bool {
    const PIECES: [&str; 13] = [
        "",
        "colour_picker",
        "math_angle",
        "math_integer",
        "math_number",
        "math_positive_number",
        "math_whole_number",
        "matrix",
        "note",
        "procedures_declaration",
        "procedures_definition",
        "procedures_prototype",
        "text",
    ];
    let mut slots = Opcode::ALL.iter().flat_map(|known| known.spec().slots);
    PIECES.contains(&opcode)
        || slots.any(|slot| matches!(slot.kind, SlotKind::Choice(_, menu) if menu == opcode))
}

/// TurboWarp keeps its settings in a comment on the stage, as JSON on a line that ends in a mark.
fn turbowarp_settings(project: &Project) -> Option<Diagnostic> {
    let mut lines = project.targets[0]
        .notes
        .iter()
        .flat_map(|note| note.lines());
    let line = lines.find_map(|line| line.strip_suffix(" // _twconfig_"))?;
    let settings: Json = serde_json::from_str(&line.replace("Infinity", "1e308")).ok()?;
    let options = &settings["runtimeOptions"];
    let differs =
        |setting: &Json, usual: f64| setting.as_f64().is_some_and(|number| number != usual);
    // Interpolation and the high-quality pen are left out, since they are there for the eye.
    let changes = [
        (differs(&settings["framerate"], 30.0), "another frame rate"),
        (settings["turbo"] == true, "turbo mode"),
        (
            differs(&settings["width"], STAGE_WIDTH) || differs(&settings["height"], STAGE_HEIGHT),
            "another stage size",
        ),
        (
            differs(&options["maxClones"], 300.0),
            "another limit on clones",
        ),
        (options["fencing"] == false, "no fencing"),
        (options["miscLimits"] == false, "no miscellaneous limits"),
    ];
    let changed: Vec<&str> = changes
        .into_iter()
        .filter(|(is_changed, _)| *is_changed)
        .map(|(_, what)| what)
        .collect();
    if changed.is_empty() {
        return None;
    }
    let message = format!(
        "the project's TurboWarp settings are not used here, as in Scratch: {}",
        changed.join(", ")
    );
    Some(Diagnostic::warning(Span::default(), message))
}

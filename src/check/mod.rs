//! Finds what makes a valid project do less than its author meant.

mod names;

use std::collections::BTreeMap;

pub use names::missing_names;

use crate::diagnostic::Diagnostic;
use crate::project::Project;

/// One warning that names the extensions which need a device or the network.
pub fn offline_extensions(project: &Project) -> Option<Diagnostic> {
    let mut used = BTreeMap::new();
    for target in &project.targets {
        target.visit(&mut |block| {
            if let Some(name) = block.opcode.spec().category.offline_name() {
                used.entry(name).or_insert(block.span);
            }
        });
    }
    let names = used.keys().copied().collect::<Vec<_>>().join(", ");
    Some(Diagnostic::warning(
        *used.values().min()?,
        format!("the blocks of {names} behave as in Scratch with no device and no network"),
    ))
}

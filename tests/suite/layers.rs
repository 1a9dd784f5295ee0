//! Dependencies point one way, and only one layer knows each outside library.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::root;

/// A module may use those in its own row and in the rows above it.
const LAYERS: &[&[&str]] = &[
    &["model"],
    &["text", "sb3"],
    &["engine"],
    &["open", "check", "replay", "output", "host", "lesson"],
    &["debugger", "compare", "testing", "run"],
    &["window"],
    &["commands"],
];

/// What each of these must not know, though it lies above.
const STRANGERS: &[(&str, &[&str])] = &[
    ("sb3", &["text"]),
    ("text", &["sb3"]),
    ("engine", &["text", "sb3"]),
];

const LIBRARIES: &[(&str, &str)] = &[
    ("pest", "text"),
    ("zip", "sb3"),
    ("winit", "window"),
    ("egui", "window"),
    ("maudio", "window"),
    ("clap", "commands"),
    ("cranelift", "engine"),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn each_module_uses_only_what_it_may() {
    let row = |module: &str| {
        LAYERS
            .iter()
            .position(|row| row.contains(&module))
            .unwrap_or_else(|| panic!("`{module}` has no layer"))
    };
    for path in sources(&root().join("src")) {
        let relative = path
            .strip_prefix(root().join("src"))
            .unwrap()
            .with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "internals"].contains(&module) {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        for after in text.split("crate::").skip(1) {
            let named = after.strip_prefix('{').map_or_else(
                || {
                    after
                        .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                        .next()
                },
                |list| list.split('}').next(),
            );
            for used in named.unwrap().split(',').map(str::trim) {
                let is_stranger = STRANGERS
                    .iter()
                    .any(|(owner, strangers)| *owner == module && strangers.contains(&used));
                assert!(
                    row(used) <= row(module) && !is_stranger,
                    "{} uses `{used}`",
                    path.display()
                );
            }
        }
        for (library, owner) in LIBRARIES {
            let paths =
                text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
            let mut crates = paths.filter_map(|path| path.split_once("::")?.0.split('_').next());
            assert!(
                module == *owner || !crates.any(|name| name == *library),
                "{} uses `{library}`",
                path.display()
            );
        }
    }
}

//! Dependencies point one way, no layer before the host reaches for the machine, and only one layer
//! knows each outside library.

mod paths;

use std::fs;

use paths::Path;

use crate::support::root;

/// The parts of a module, in rows. A part may use those in the rows above its own, and no others.
type Rows = &'static [&'static [&'static str]];

const LAYERS: Rows = &[
    &["model"],
    &["text", "sb3"],
    &["engine"],
    &["lesson"],
    &["open"],
    &["replay", "output"],
    &["diff", "explore"],
    &[
        "check", "debugger", "compare", "testing", "player", "publish",
    ],
    &["marking"],
    &["host"],
    &["run", "window"],
    &["commands"],
];

const ORDERS: &[(&str, Rows)] = &[
    ("crate", LAYERS),
    (
        "crate::text",
        &[&["line"], &["script"], &["pages"], &["file"], &["print"]],
    ),
    ("crate::engine", &[&["compile", "stage"], &["vm"]]),
    (
        "crate::engine::stage",
        &[&["costume"], &["sensing"], &["paint"]],
    ),
];

/// What a layer must not know, though it lies above.
const STRANGERS: &[(&str, &str)] = &[("engine", "text"), ("engine", "sb3")];

/// Each library, with those whose names start like it, and the one layer that may use it.
const LIBRARIES: &[(&str, &str)] = &[
    ("pest", "text"),
    ("zip", "sb3"),
    ("winit", "window"),
    ("egui", "window"),
    ("maudio", "window"),
    ("clap", "commands"),
    ("cranelift", "engine"),
];

/// The ways to reach the machine, which only the host and the layers after it may name.
const MACHINE: &[&str] = &[
    "std::env",
    "std::fs",
    "std::net",
    "std::os",
    "std::process",
    "std::thread",
    "Instant",
    "SystemTime",
    "stdin",
    "stdout",
    "stderr",
    "println",
    "eprintln",
    ".canonicalize()",
    ".exists()",
    ".is_dir()",
    ".is_file()",
    ".read_dir()",
    ".load_system_fonts()",
    "libc",
    "rayon",
    "signal_hook",
    "windows_sys",
];

fn split(path: &str) -> Path {
    path.split("::").map(str::to_owned).collect()
}

fn row_of(rows: Rows, part: &str) -> Option<usize> {
    rows.iter().position(|row| row.contains(&part))
}

/// The part of a module in which a path lies. A name that the module's `mod.rs` passes on lies
/// where it comes from.
fn part_of(module: &[String], path: &[String]) -> Option<String> {
    let name = path.strip_prefix(module)?.first()?;
    let folder = root().join("src").join(module[1..].join("/"));
    if module.len() == 1 || folder.join(name).is_dir() {
        return Some(name.clone());
    }
    let code = fs::read_to_string(folder.join("mod.rs")).unwrap();
    let origin = paths::named_in(module, &code)
        .into_iter()
        .find(|origin| origin.starts_with(module) && origin.last() == Some(name))?;
    origin.get(module.len()).cloned()
}

fn is_out_of_order(user: &[String], used: &[String]) -> bool {
    ORDERS.iter().any(|(module, rows)| {
        let module = split(module);
        let Some([own_part, ..]) = user.strip_prefix(&module[..]) else {
            return false;
        };
        let Some(used_part) = part_of(&module, used) else {
            return false;
        };
        match (row_of(rows, own_part), row_of(rows, &used_part)) {
            (Some(own_row), Some(used_row)) => *own_part != used_part && used_row >= own_row,
            // Only in the crate's root must every part have a row.
            _ => module.len() == 1,
        }
    })
}

fn is_stranger(layer: &str, used: &[String]) -> bool {
    matches!(used, [first, second, ..] if first == "crate" && STRANGERS.contains(&(layer, second)))
}

fn is_foreign_library(layer: &str, used: &[String]) -> bool {
    let family = used[0].split('_').next().unwrap();
    let is_foreign = |(library, owner): &(&str, &str)| *library == family && *owner != layer;
    used.len() > 1 && LIBRARIES.iter().any(is_foreign)
}

fn is_machine(used: &[String]) -> bool {
    MACHINE
        .iter()
        .any(|way| used.starts_with(&split(way)) || used.iter().any(|name| name == way))
}

/// The paths that a module's code names and must not.
fn forbidden(module: &[String], code: &str) -> Vec<String> {
    let layer = &module[1];
    let row = row_of(LAYERS, layer).unwrap_or_else(|| panic!("`{layer}` has no layer"));
    let needs_no_host = row < row_of(LAYERS, "host").unwrap();
    let mut found = Vec::new();
    for used in paths::named_in(module, code) {
        if is_out_of_order(module, &used)
            || is_stranger(layer, &used)
            || is_foreign_library(layer, &used)
            || needs_no_host && is_machine(&used)
        {
            found.push(used.join("::"));
        }
    }
    found
}

#[test]
fn each_module_uses_only_what_it_may() {
    let source = root().join("src");
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(&source).sort_by_file_name() {
        let file = entry.unwrap().into_path();
        let relative = file.strip_prefix(&source).unwrap().to_str().unwrap();
        let Some(name) = relative.strip_suffix(".rs") else {
            continue;
        };
        if ["lib", "main", "internals"].contains(&name) {
            continue;
        }
        let name = name.replace(['/', '\\'], "::");
        let module = split(&format!("crate::{}", name.trim_end_matches("::mod")));
        for path in forbidden(&module, &fs::read_to_string(&file).unwrap()) {
            faults.push(format!("src/{relative} uses `{path}`"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_kind_of_breach_is_found() {
    let breaches = [
        ("open", "use crate::{model::limits, check::Review};"),
        ("check", "fn f() { crate::host::files::protect() }"),
        ("compare::grid", "use super::super::debugger;"),
        ("sb3", "use crate::text::Files;"),
        ("engine::vm", "use crate::text;"),
        ("text::line::items", "use crate::text::script::nesting;"),
        ("text::line", "mod tests { use super::super::Document; }"),
        ("engine::stage", "use crate::engine::vm::Machine;"),
        ("engine::compile", "use crate::engine::stage::Stage;"),
        ("engine::stage::costume", "use super::sensing::Senses;"),
        ("engine::stage::costume", "use super::Canvas;"),
        ("replay", "use std::{fmt, fs};"),
        ("replay", "use std::time::{Duration, Instant};"),
        ("compare", "use rayon::prelude::*;"),
        ("open", "fn f(path: &Path) -> bool { path.exists() }"),
        ("output", "use egui_plot::Line;"),
    ];
    for (module, code) in breaches {
        let found = forbidden(&split(&format!("crate::{module}")), code);
        assert_eq!(found.len(), 1, "{module}: {code} gave {found:?}");
    }
}

//! Which paths a command's output may be given.
//!
//! An option whose own file has been forgotten takes the next argument instead, and that is most
//! often a project: `compare --html a.sb3 b.sb3 c.sb3`. So a name has to fit the kind of output,
//! and a file that is there has to be empty or an earlier output of the same kind.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::marking::report;
use crate::open::{FileError, folder_of};
use crate::output::picture::{SIGNATURE, blocks};
use crate::replay::recording::Recording;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Screenshot,
    Animation,
    Drawing,
    Trace,
    Recording,
    Report,
    /// One pupil's page of marks.
    Feedback,
    /// A project that has been published as one file.
    Playable,
    Spreadsheet,
    JUnit,
    /// What `convert` writes, whose ending it has chosen or checked itself.
    Converted,
}

/// An earlier output is known by so many of its first bytes.
const START_BYTES: u64 = 4096;

impl Output {
    fn noun(self) -> &'static str {
        match self {
            Output::Screenshot => "a screenshot",
            Output::Animation => "an animation",
            Output::Drawing => "a drawing",
            Output::Trace => "a trace",
            Output::Recording => "a recording",
            Output::Report => "a report",
            Output::Feedback => "a page of feedback",
            Output::Playable => "a published project",
            Output::Spreadsheet => "a spreadsheet",
            Output::JUnit => "a JUnit file",
            Output::Converted => "a project",
        }
    }

    /// The endings that it may have, the usual one first. A name with no ending at all promises
    /// nothing, and fits too.
    fn endings(self) -> &'static [&'static str] {
        match self {
            Output::Screenshot => &["png"],
            Output::Animation => &["gif"],
            Output::Drawing => &["svg", "png"],
            Output::Trace => &["jsonl", "ndjson", "json", "trace", "txt", "log"],
            Output::Recording => &["input", "txt"],
            Output::Report | Output::Feedback | Output::Playable => &["html", "htm"],
            Output::Spreadsheet => &["csv"],
            Output::JUnit => &["xml"],
            Output::Converted => &[],
        }
    }

    /// Whether a file starts as one of this kind does.
    fn has_written(self, start: &[u8]) -> bool {
        let text = String::from_utf8_lossy(start);
        let text = text.trim_start_matches('\u{feff}');
        match self {
            Output::Screenshot => start.starts_with(b"\x89PNG") && text.contains(SIGNATURE),
            Output::Animation => start.starts_with(b"GIF8") && text.contains(SIGNATURE),
            Output::Drawing => {
                let is_picture = start.starts_with(b"\x89PNG") || text.starts_with("<svg");
                is_picture && text.contains(blocks::SIGNATURE)
            }
            Output::Trace => text.starts_with("{\"frame\":"),
            Output::Recording => {
                // The last line may be cut short.
                let lines = text.rsplit_once('\n').map_or(text, |(whole, _)| whole);
                text.starts_with("# Replay with")
                    || Recording::parse(lines).is_ok_and(|input| input.last_frame() > 0)
            }
            Output::Report => {
                text.starts_with("<!doctype html>") && text.contains(" - greenflag</title>")
            }
            Output::Feedback => {
                text.starts_with("<!doctype html>") && text.contains(report::FEEDBACK_SIGNATURE)
            }
            Output::Playable => {
                text.starts_with("<!doctype html>") && text.contains("greenflag publish: a project")
            }
            Output::Spreadsheet => {
                // A column that a teacher has added makes it theirs.
                let heading = text.lines().next().unwrap_or_default();
                let is_cut_short = !text.contains('\n') && start.len() as u64 == START_BYTES;
                heading.starts_with("\"project\",")
                    && (is_cut_short || report::ends_as_our_heading(heading))
            }
            Output::JUnit => text.contains("<testsuites name=\"greenflag\">"),
            Output::Converted => true,
        }
    }

    /// Says why this output must not go to a path that nothing else uses.
    fn objection(self, path: &Path, real: &Path) -> Option<String> {
        if self == Output::Converted {
            return None;
        }
        let noun = self.noun();
        let usual = self.endings()[0];
        let ending = path
            .extension()
            .map(|ending| ending.to_string_lossy().to_lowercase());
        if ending
            .as_ref()
            .is_some_and(|ending| !self.endings().contains(&ending.as_str()))
        {
            let other = if self == Output::Drawing {
                " or .png"
            } else {
                ""
            };
            return Some(format!("the name of {noun} ends in .{usual}{other}"));
        }
        let mut start = Vec::new();
        if let Err(error) =
            File::open(real).and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
        {
            return real
                .exists()
                .then(|| format!("it exists, and cannot be read to see what it is: {error}"));
        }
        let is_replaceable = start.is_empty() || self.has_written(&start);
        (!is_replaceable).then(|| {
            format!("it exists, and is not {noun} that greenflag knows as its own; choose another name, or remove it")
        })
    }
}

/// Refuses an output that would replace something else than an earlier one: a file that the command
/// has `read`, a project, a page, or another of the outputs.
pub fn protect<'a>(
    read: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = (Output, Option<&'a Path>)>,
) -> Result<(), FileError> {
    let mut outputs: Vec<_> = outputs
        .into_iter()
        .filter_map(|(kind, path)| Some((kind, path?)))
        .collect();
    // A device or a pipe is written to, not replaced.
    outputs.retain(|(_, path)| path.is_file() || !path.exists());
    if outputs.is_empty() {
        return Ok(());
    }
    let mut taken: FxHashSet<PathBuf> = read.into_iter().map(|path| real_path(path)).collect();
    for (kind, path) in outputs {
        let real = real_path(path);
        if !taken.insert(real.clone()) {
            return Err(FileError::writing(
                path,
                "this command uses that file for something else",
            ));
        }
        if let Some(why) = kind.objection(path, &real) {
            return Err(FileError::writing(path, why));
        }
    }
    Ok(())
}

/// The one spelling of a path, also of a file that is not there yet.
fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or_else(|| path.to_owned())
}

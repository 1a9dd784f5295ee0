//! Reads a printed project again, to see that nothing is lost.

use rustc_hash::FxHashMap;

use super::likeness::{Loss, first_loss};
use super::{Printed, print_stack};
use crate::model::blocks::Language;
use crate::model::diagnostic::{Diagnostic, excerpt};
use crate::model::project::{Asset, Project};
use crate::text::{Files, NoFiles};

/// Why the text does not read as the project that is `meant`, if it does not.
pub fn fault(printed: &Printed, meant: &Project) -> Option<String> {
    let files = PrintedFiles(
        printed
            .files
            .iter()
            .map(|(path, asset)| (path.as_str(), asset))
            .collect(),
    );
    let (read, found) = crate::text::read(&printed.text, &files);
    let lost = match first_loss(&read, meant) {
        Some(Loss::Block(at, block)) => {
            let line = print_stack(meant, at, &[block.first_line()], Language::ENGLISH);
            format!(
                "`{}` in `{}`",
                excerpt(line.lines().next().unwrap_or_default()),
                excerpt(&meant.targets[at].name)
            )
        }
        Some(Loss::Other(what)) => what,
        None => {
            let error = found.into_iter().find(Diagnostic::is_error)?;
            return Some(format!("the text would have a mistake: {}", error.message));
        }
    };
    Some(format!("no text reads back as {lost}"))
}

/// The files of a printed project, before they are saved.
struct PrintedFiles<'a>(FxHashMap<&'a str, &'a Asset>);

impl Files for PrintedFiles<'_> {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String> {
        let asset = self
            .0
            .get(path)
            .ok_or_else(|| format!("{path} is not among the project's files"))?;
        asset
            .bytes()
            .map(<[u8]>::to_vec)
            .map_err(|why| why.to_string())
    }

    fn text(&self, path: &str) -> Result<String, String> {
        NoFiles.text(path)
    }
}

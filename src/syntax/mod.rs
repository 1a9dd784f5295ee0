//! Reads and writes `.sb-text`: declarations, and scripts as lessons print them.
//!
//! A file is split into declarations and lines ([`outline`]), and the
//! declarations make a [`draft`] of the project. Each line becomes [`items`],
//! then [`statements`] by the [`matcher`], then blocks by the [`builder`], and
//! [`nesting`] makes scripts of those. Nothing here knows how a project runs.

mod angles;
mod builder;
mod bullets;
mod census;
mod choice;
mod closing;
mod corrections;
mod declaration;
mod definition;
mod document;
mod draft;
mod edit;
mod escape;
mod expression;
mod format;
mod groups;
mod hints;
mod items;
mod line;
mod lineage;
mod matcher;
mod monitors;
mod near;
mod nesting;
mod outline;
mod pages;
mod print;
mod readings;
mod reporter;
mod scope;
mod scripts;
mod shapes;
mod size;
mod statements;
mod test_file;
mod typed;
mod usage;
mod vary;
mod written;

pub use corrections::reads_as_blocks;
pub use document::{Dialect, Document, MAIN, Variant};
pub use format::Formatted;
pub use pages::{PageKind, PagePiece, pieces};
pub use print::{Care, Printed, StackPrinter, listing, phrase, print, print_stack, quoted, same_stack};
pub use reporter::Setting;
pub use size::too_large;
pub use test_file::Test;
pub use vary::{Vary, grid};
pub use written::color_name;

use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::project::{Project, Script};

/// The files that a project names. An error says, in a sentence, why one cannot be had.
pub trait Files {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String>;
    fn text(&self, path: &str) -> Result<String, String>;
}

/// For a text that stands alone.
pub struct NoFiles;

impl Files for NoFiles {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String> {
        Err(format!("there is no folder to find {path} in"))
    }

    fn text(&self, path: &str) -> Result<String, String> {
        self.bytes(path).map(|_| String::new())
    }
}

/// Reads a text's main variant, with its errors and warnings. It is fit to run only if there is no error.
pub fn read(text: &str, files: &dyn Files) -> (Project, Vec<Diagnostic>) {
    let mut source = Source::new("", text);
    let mut document = Document::new(&mut source, files);
    let project = crate::stack::with_room(|| document.main().project);
    (project, document.finish().into_iter().filter(|found| found.severity > Severity::Reading).collect())
}

/// Whether any line is a declaration, which no lesson's page has.
pub fn has_declarations(text: &str) -> bool {
    outline::read(text, &mut size::Tally::default(), &mut Vec::new())
        .iter()
        .any(|entry| matches!(entry, outline::Entry::Declaration(_)))
}

/// Whether it has a `@variant` or a `@test`.
pub fn has_chapters(text: &str) -> bool {
    let keywords = [declaration::Keyword::Variant, declaration::Keyword::Test];
    outline::read(text, &mut size::Tally::default(), &mut Vec::new())
        .iter()
        .any(|entry| keywords.iter().any(|it| entry.declares(*it).is_some()))
}

/// As [`Document::scripts_as_written`], for a text that stands alone.
pub fn scripts_as_written(text: &str) -> Vec<Script> {
    Document::new(&mut Source::new("", text), &NoFiles).scripts_as_written()
}

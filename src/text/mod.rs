//! Reads and writes `.sb-text`: declarations, and scripts as lessons print them.
//!
//! Each part knows only those before it:
//!
//! 1. [`line`] reads one line of scratchblocks as blocks.
//! 2. [`script`] reads all the lines of a file, and nests their blocks as scripts.
//! 3. [`pages`] finds such lines in a lesson's page.
//! 4. [`file`] reads declarations, variants and tests, and makes projects of it all.
//! 5. [`print`] writes a project or a file's scripts, and reads back what it has written.
//!
//! Nothing here knows how a project runs.

mod escape;
mod file;
mod line;
#[cfg(any(test, feature = "internals"))]
mod main_variant;
mod pages;
mod print;
mod script;
mod size;

pub use file::fragments::{Fragment, Printout, RowMark, read as read_fragments, read_as_shown};
use file::outline::Entry;
pub use file::points::Points;
pub use file::reporter::{ReporterScope, TestNames};
pub use file::test_file::Test;
pub use file::vary::{Vary, grid};
pub use file::{Dialect, Document, MAIN, Variant};
pub use line::written::color_name;
#[cfg(any(test, feature = "internals"))]
pub use main_variant::read;
pub use pages::{
    Copying, Inset, Instruction, PageKind, PagePart, PagePiece, Side, front_matter, insets, parts,
    pieces, plain_heading, section_marker,
};
pub use print::format::Formatted;
pub use print::steps::{NamedStep, print_steps};
pub use print::{
    BlockPrinter, Care, Printed, StackPrinter, indentation, listing, phrase, print, print_stack,
};

use crate::model::diagnostic::Source;
use crate::model::limits;
use crate::model::project::Script;

/// The files that a project names. An error says, in a sentence, why one cannot be had.
pub trait Files {
    fn bytes(&self, path: &str) -> Result<Vec<u8>, String>;
    /// With `\n` for its line ends, and its accents as they are saved.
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

/// Says which limit a project's text, or a `page`, is past. It is quick, and comes before any
/// reading.
pub fn too_large(text: &str, page: Option<PageKind>) -> Option<String> {
    let most = match page {
        Some(PageKind::Markdown | PageKind::Plain) => limits::PAGE_BYTES,
        Some(PageKind::Html) | None => limits::TEXT_BYTES,
    };
    if text.len() > most {
        return Some(format!(
            "it has more than {} MB of text, which is the limit",
            most >> 20
        ));
    }
    if text.len() > limits::LINES && text.lines().nth(limits::LINES).is_some() {
        return Some(format!(
            "it has more than {} lines, which is the limit",
            limits::LINES
        ));
    }
    None
}

/// A text's declarations and script lines, whatever its mistakes.
fn entries(text: &str) -> Vec<Entry> {
    file::outline::read(text, &mut size::Tally::default(), &mut Vec::new())
}

/// Whether any line is a declaration, which no lesson's page has.
pub fn has_declarations(text: &str) -> bool {
    let is_declaration = |entry: &Entry| matches!(entry, Entry::Declaration(_));
    entries(text).iter().any(is_declaration)
}

/// Whether it has a `@variant`, a `@test` or `@helpers`.
pub fn has_chapters(text: &str) -> bool {
    let is_heading = |entry: &Entry| matches!(entry, Entry::Declaration(heading) if heading.keyword.begins_chapter());
    entries(text).iter().any(is_heading)
}

/// As [`Document::scripts_as_written`], for a text that stands alone.
pub fn scripts_as_written(text: &str) -> Vec<Script> {
    Document::new(&mut Source::new("", text), &NoFiles).scripts_as_written()
}

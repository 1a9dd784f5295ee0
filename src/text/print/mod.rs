//! Writes a project as `.sb-text`, with its art and sounds as files beside it.

mod assets;
mod blocks;
mod declarations;
pub(super) mod format;
mod likeness;
mod marks;
mod read_back;
mod spelling;
pub(super) mod steps;

use assets::AssetFiles;
pub use blocks::{BlockPrinter, Care, indentation};
use declarations::DeclarationPrinter;
pub use declarations::phrase;
pub(super) use marks::Marks;

use super::line::scope::FileScope;
use super::{MAIN, too_large};
use crate::model::blocks::{Language, Languages, Opcode};
use crate::model::project::{Asset, Block, Project};

pub struct Printed {
    pub text: String,
    /// Each with its path from the text's folder.
    pub files: Vec<(String, Asset)>,
    /// Why the text does not read back as the project. With a fault it must not be saved.
    pub fault: Option<String>,
}

/// The files go in `folder`, which is a name beside the text.
pub fn print(project: &Project, language: Language, folder: &str) -> Printed {
    with_enough_care(&[(MAIN, project)], |care| {
        print_with(project, language, care, Some(AssetFiles::new(folder)))
    })
}

/// Prints with more care if the usual text does not read back as the variants that are `meant`.
fn with_enough_care(meant: &[(&str, &Project)], print: impl Fn(Care) -> Printed) -> Printed {
    let attempt = |care| {
        let mut printed = print(care);
        printed.fault =
            too_large(&printed.text, None).or_else(|| read_back::fault(&printed, meant));
        printed
    };
    let usual = attempt(Care::Usual);
    if usual.fault.is_none() {
        usual
    } else {
        attempt(Care::Marked)
    }
}

fn print_with(
    project: &Project,
    language: Language,
    care: Care,
    files: Option<AssetFiles>,
) -> Printed {
    print_targets(project, language, care, files, |at, blocks, text| {
        blocks.scripts(&project.targets[at], text);
    })
}

/// `scripts` writes those of the target at a place.
fn print_targets(
    project: &Project,
    language: Language,
    care: Care,
    files: Option<AssetFiles>,
    scripts: impl Fn(usize, &BlockPrinter<'_>, &mut String),
) -> Printed {
    let mut printer = DeclarationPrinter {
        text: String::new(),
        files,
    };
    let file = scope(project, language);
    if language != Language::ENGLISH {
        printer.line(format_args!("@language {}\n", language.code()));
    }
    if !project.ignored.is_empty() {
        printer.line(format_args!("@ignore {}\n", project.ignored));
    }
    for (index, target) in project.targets.iter().enumerate() {
        if index == 0 {
            printer.stage(target, project.tempo)
        } else {
            printer.sprite(target)
        }
        printer.contents(target, index == 0);
        let blocks = BlockPrinter::new(&file, target, language, care);
        for monitor in &target.monitors {
            printer.monitor(monitor, &blocks.monitored(&monitor.reporter));
        }
        scripts(index, &blocks, &mut printer.text);
        printer.text.push('\n');
    }
    printer.text.pop();
    Printed {
        text: printer.text,
        files: printer
            .files
            .map(AssetFiles::into_files)
            .unwrap_or_default(),
        fault: None,
    }
}

/// The languages that a file written in `language` has to be read in. English is always read.
fn besides_english(language: Language) -> Languages {
    if language == Language::ENGLISH {
        Languages::NONE
    } else {
        language.into()
    }
}

/// The scope of a file that has this project's declarations and scripts.
fn scope(project: &Project, language: Language) -> FileScope {
    let mut file = FileScope {
        languages: besides_english(language),
        ..FileScope::of(&project.targets)
    };
    file.habits.has_commands = true;
    for target in &project.targets {
        target.visit(&mut |block| {
            file.habits.asks |= block.opcode == Opcode::Ask;
            if !block.opcode.shape().reports()
                && let Some((store, name)) = block.store()
            {
                file.used.insert(store, name.name());
            }
        });
    }
    file
}

/// Prints stacks for a file that is put together by other means.
pub struct StackPrinter<'a> {
    project: &'a Project,
    file: FileScope,
    language: Language,
    care: Care,
}

impl<'a> StackPrinter<'a> {
    /// The project has what the file will declare, and the scripts that it will hold.
    pub fn new(project: &'a Project, language: Language, care: Care) -> StackPrinter<'a> {
        StackPrinter {
            project,
            file: scope(project, language),
            language,
            care,
        }
    }

    /// One that prints a test's blocks too.
    pub fn for_tests(mut self) -> StackPrinter<'a> {
        self.file.testing = true;
        self
    }

    /// For many lines of the target at a place.
    pub fn of_target(&self, target: usize) -> BlockPrinter<'_> {
        let target = &self.project.targets[target];
        BlockPrinter::new(&self.file, target, self.language, self.care)
    }

    /// One stack of the target at a place, as standard scratchblocks.
    pub fn print(&self, target: usize, blocks: &[Block]) -> String {
        let hat = blocks.first().filter(|hat| hat.opcode == Opcode::Define);
        let mut text = String::new();
        self.of_target(target).stack(
            blocks,
            hat.and_then(|hat| hat.custom.as_deref()),
            0,
            &mut text,
        );
        text
    }
}

/// One stack of a project's target, as standard scratchblocks.
pub fn print_stack(
    project: &Project,
    target: usize,
    blocks: &[Block],
    language: Language,
) -> String {
    StackPrinter::new(project, language, Care::Usual).print(target, blocks)
}

/// The same lines, without the files and the lists' items. It reads no picture and no sound.
pub fn listing(project: &Project, language: Language) -> String {
    print_with(project, language, Care::Usual, None).text
}

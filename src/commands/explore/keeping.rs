//! Saves the plays that `explore` has found, and gives the commands that show them.

use std::fs;
use std::path::{Path, PathBuf};

use super::Explore;
use crate::commands::shell::CommandLine;
use crate::explore::{Play, TESTS_HEADING};
use crate::host::files::{NewFile, Output, protect};
use crate::open::{FileError, Loaded};

/// It holds the files until the report has been printed, so that one which cannot be written costs
/// nothing else.
pub struct Keeper<'a> {
    command: &'a Explore,
    loaded: &'a Loaded,
    folder: PathBuf,
    files: Vec<(Output, PathBuf, Vec<u8>)>,
    tests: String,
}

impl<'a> Keeper<'a> {
    /// It fails now, before the search, where it can tell that saving would.
    pub fn new(command: &'a Explore, loaded: &'a Loaded) -> Result<Keeper<'a>, FileError> {
        let name = command.file.file_stem().unwrap_or("project".as_ref());
        let usual = || PathBuf::from(format!("{}-plays", name.to_string_lossy()));
        let folder = command.save.clone().unwrap_or_else(usual);
        if folder.exists() && !folder.is_dir() {
            return Err(FileError::writing(
                &folder,
                "it is a file, and plays are saved in a folder",
            ));
        }
        // Tests are for editing, so no earlier ones are ever replaced.
        if let Some(path) = command
            .tests
            .as_ref()
            .filter(|path| path.symlink_metadata().is_ok())
        {
            return Err(FileError::writing(
                path,
                "it exists; choose another name, or remove it",
            ));
        }
        Ok(Keeper {
            command,
            loaded,
            folder,
            files: Vec::new(),
            tests: String::new(),
        })
    }

    pub fn keep_input(&mut self, name: &str, play: &Play) -> PathBuf {
        self.keep(
            Output::Recording,
            format!("{name}.input"),
            play.input_file().into_bytes(),
        )
    }

    pub fn keep_picture(&mut self, name: &str, png: Vec<u8>) -> PathBuf {
        self.keep(Output::Screenshot, format!("{name}.png"), png)
    }

    fn keep(&mut self, kind: Output, name: String, bytes: Vec<u8>) -> PathBuf {
        let path = self.folder.join(name);
        self.files.push((kind, path.clone(), bytes));
        path
    }

    pub fn keep_test(&mut self, test: impl FnOnce() -> String) {
        if self.command.tests.is_some() {
            self.tests += &format!("\n{}", test());
        }
    }

    /// The command that plays an input file in a window.
    pub fn watching(&self, input: &Path) -> CommandLine {
        self.replaying("run", input)
    }

    pub fn debugging(&self, input: &Path, play: &Play) -> CommandLine {
        self.replaying("debug", input)
            .option("frame", &play.frames.to_string())
    }

    fn replaying(&self, command: &str, input: &Path) -> CommandLine {
        let Explore {
            file,
            opening,
            seed,
            ..
        } = self.command;
        let mut line = opening
            .sources
            .added_to(CommandLine::new(command).file(file));
        if let Some(variant) = &opening.variant {
            line = line.option("variant", variant);
        }
        line.option("input", &input.to_string_lossy())
            .option("seed", &seed.to_string())
    }

    pub fn finish(self) -> Result<(), FileError> {
        let outputs = self
            .files
            .iter()
            .map(|(kind, path, _)| (*kind, Some(path.as_path())));
        protect(&self.loaded.files, outputs)?;
        if !self.files.is_empty() {
            fs::create_dir_all(&self.folder)
                .map_err(|error| FileError::writing(&self.folder, error))?;
        }
        for (_, path, bytes) in &self.files {
            NewFile::with(path, bytes)?.finish()?;
        }
        if let Some(path) = self
            .command
            .tests
            .as_ref()
            .filter(|_| !self.tests.is_empty())
        {
            NewFile::with(path, format!("{TESTS_HEADING}{}", self.tests).as_bytes())?.finish()?;
        }
        Ok(())
    }
}

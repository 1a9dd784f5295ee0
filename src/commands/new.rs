//! `greenflag new`.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::save::{self, InTheWay};
use super::shell::CommandLine;
use super::{Failure, Sources, tell};
use crate::engine::compile::Purpose;
use crate::engine::vm::Playable;
use crate::host::disk::LocalDisk;
use crate::host::files::NewFile;
use crate::model::diagnostic::{Code, Diagnostic, Severity, counted, printable};
use crate::open::{Followed, LoadError};
use crate::output::export;
use crate::{open, text};

const SMALL_GAME: &str = include_str!("../../templates/starter.sb-text");

const KEEP_FILES: InTheWay = InTheWay::Refuse("choose another name");

/// Start a project that runs at once, by itself or by following a lesson
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag new pong\n  greenflag new boats --from pages --starter boats.sb3"
)]
pub struct New {
    /// The project is saved as NAME.sb-text
    name: PathBuf,
    /// Follow these pages (.md, .html, .txt), or those in these folders
    #[arg(long, value_name = "PAGE_OR_FOLDER", num_args = 1..)]
    from: Vec<PathBuf>,
    #[command(flatten)]
    sources: Sources,
}

impl New {
    pub(super) fn run(mut self) -> Result<ExitCode, Failure> {
        if self
            .name
            .extension()
            .is_none_or(|extension| extension != "sb-text")
        {
            self.name.add_extension("sb-text");
        }
        KEEP_FILES.check(&self.name)?;
        let written = if !self.from.is_empty() {
            self.follow()?
        } else if self.sources.starter.is_some() {
            let why = "--starter needs --from and a lesson's pages; to copy a project, use `greenflag convert`";
            return Err(Failure::Other(why.to_owned()));
        } else {
            NewFile::with(&self.name, SMALL_GAME.as_bytes())?.finish()?;
            printable(&self.name.to_string_lossy())
        };
        let run = CommandLine::new("run").file(&self.name);
        tell(&format!("Wrote {written}. To play it: {run}\n"));
        Ok(ExitCode::SUCCESS)
    }

    /// Says what it has written.
    fn follow(&self) -> Result<String, Failure> {
        let mut followed = open::follow(&LocalDisk, &self.from, self.sources.to_read())?;
        followed.check_size()?;
        let lesson = &mut followed.lesson;
        lesson.scene.ignored.apply(&mut lesson.findings);
        let is_in_starter =
            |it: &Diagnostic| it.span.range().start < followed.source.own_text().len();
        let findings = &followed.lesson.findings;
        if findings.iter().any(|it| it.is_error() && is_in_starter(it)) {
            let errors = findings
                .iter()
                .filter(|it| it.is_error())
                .cloned()
                .collect();
            return Err(LoadError::Mistakes(followed.source.into(), errors).into());
        }
        let scene = Playable::new(followed.lesson.scene.clone(), Purpose::Running);
        followed.lesson.scene = export::with_stand_ins(&scene);

        let lesson = &followed.lesson;
        let steps: Vec<_> = lesson.steps.iter().map(|step| lesson.after(step)).collect();
        let folder = save::folder_for(&self.name);
        let mut printed = text::print_steps(&steps, lesson.dialect.language(), &folder);
        let report = report(&followed);
        let remarks: String = report
            .lines()
            .flat_map(|line| ["// ", line, "\n"])
            .collect();
        printed.text.insert_str(0, &format!("{remarks}\n"));
        let written = save::save(&printed, &self.name, &followed.files, KEEP_FILES)?;
        tell(&report);
        Ok(written)
    }
}

/// Each guess and each mistake with its page and line, and then the steps.
fn report(Followed { lesson, source, .. }: &Followed) -> String {
    let mut text = String::new();
    for finding in &lesson.findings {
        if finding.code == Code::Guess {
            let guess = Diagnostic {
                hint: None,
                ..finding.clone()
            };
            let _ = writeln!(text, "{}", source.one_line(&guess));
        } else if finding.severity > Severity::Reading {
            let _ = writeln!(text, "{}", source.one_line(finding));
        }
    }
    if lesson.findings.iter().any(Diagnostic::is_error) {
        text += "What has an error is left out.\n";
    }
    if lesson.findings.iter().any(|it| it.code == Code::Guess) {
        text += "A comment in the page settles a guess, such as <!-- greenflag: sprite NAME -->.\n";
    }
    let names: Vec<_> = lesson.steps[1..]
        .iter()
        .map(|it| printable(&it.name))
        .collect();
    let _ = match names.len() {
        0 => writeln!(text, "The pages change no script."),
        count => writeln!(
            text,
            "The lesson has {}: {}.",
            counted(count, "step"),
            names.join(", ")
        ),
    };
    text
}

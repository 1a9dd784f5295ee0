//! `greenflag compare --search`.

use std::path::PathBuf;

use clap::Args;

use crate::commands::Failure;
use crate::commands::searching::{self, Budget, Spinner};
use crate::compare::{CompiledVariant, Finding, Pair, Terms};
use crate::explore::{Parting, Tried};
use crate::host::cores::AllCores;
use crate::host::files::NewFile;
use crate::host::{cancel, interrupt};
use crate::model::diagnostic::{counted, printable};

#[derive(Args)]
#[command(
    mut_arg("seconds", |it| it.requires("search")),
    mut_arg("work", |it| it.requires("search"))
)]
pub struct Searching {
    /// Search for keys, mouse and answers on which two variants part, and compare them on those
    #[arg(long, conflicts_with = "input")]
    search: bool,
    #[command(flatten)]
    budget: Budget,
    /// Save what --search finds, for --input to replay
    #[arg(long, value_name = "FILE", requires = "search")]
    pub record_input: Option<PathBuf>,
}

/// A search that is over.
pub struct Searched {
    pub finding: Finding,
    /// How far to run the variants.
    pub frames: u64,
    /// The status to exit with, if it has been told to end.
    pub interruption: Option<u8>,
}

impl Searching {
    /// Searches, if that is asked for, and saves the input.
    pub fn run(
        &self,
        compared: &[CompiledVariant],
        seed: u64,
        frames: Option<u64>,
    ) -> Result<Option<Searched>, Failure> {
        if !self.search {
            return Ok(None);
        }
        let [baseline, variant] = compared else {
            return Err(Failure::Other(format!(
                "--search takes two variants, and here are {}; name two with --variant, or give two files",
                compared.len()
            )));
        };
        let file = self.record_input.as_deref().map(NewFile::create);
        let file = file.transpose()?;
        let pair = Pair::new([baseline, variant]);
        let (cancel, work) = self.budget.start();
        let terms = Terms {
            seed,
            frames,
            work,
            cancel,
        };
        interrupt::catch();
        let spinner = Spinner::start();
        let mut interruption = None;
        let show = |tried| spinner.show(&in_words(tried));
        let finding = pair.search(terms, &AllCores, show, || {
            interruption = searching::take_interruption();
            cancel::on_interrupt()
        });
        drop(spinner);
        let finding = finding.map_err(|fault| Failure::Other(fault.to_string()))?;
        let frames = frames.unwrap_or(finding.frames_to_show());
        if let Some(file) = file.filter(|_| finding.parting.is_some()) {
            file.finish_with(finding.play.scenario.input_file(frames).as_bytes())?;
        }
        // A window may follow, which Ctrl-C has to end.
        interrupt::release();
        Ok(Some(Searched {
            finding,
            frames,
            interruption: interruption.or_else(searching::take_interruption),
        }))
    }

    /// What has been found, or how much has been tried.
    pub fn report(&self, finding: &Finding) -> String {
        let advice = match finding.is_played_out {
            true => "Neither senses keys, the mouse or an answer. Try more --frames".to_owned(),
            false => format!("There may still be one. Try more {}", self.budget.option()),
        };
        let not_found = |how: &str| {
            let tried = in_words(finding.tried);
            format!(
                "No input was found on which they part{how}, in {tried}.\n{advice}, or another --seed."
            )
        };
        let mut lines = Vec::new();
        let how = match finding.parting {
            None => return format!("{}\n", not_found("")),
            Some(Parting::OnStage) => "They part on the stage",
            Some(Parting::InVariables) => {
                lines.push(not_found(" on the stage"));
                "A variable or a list differs"
            }
        };
        if finding.play.deeds.is_empty() {
            lines.push(format!("{how} with no input at all."));
        } else {
            lines.push(format!("{how} on this input:"));
            lines.extend(searching::instructions(&finding.play));
            lines.push(match &self.record_input {
                Some(path) => format!("It is saved in {}", printable(&path.to_string_lossy())),
                None => "To save it as an input file, add --record-input FILE.".to_owned(),
            });
        }
        format!("{}\n\n", lines.join("\n"))
    }
}

fn in_words(tried: Tried) -> String {
    format!(
        "{} ({})",
        counted(tried.plays as usize, "play"),
        counted(tried.frames as usize, "frame")
    )
}

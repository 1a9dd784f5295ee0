//! `greenflag explore`.

mod goal;
mod keeping;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::{Failure, Opening, print, tell};
use crate::engine::compile::Purpose;
use crate::explore::{Quest, Search, Tally};
use crate::host::cores::AllCores;
use crate::host::{cancel, interrupt};
use crate::model::limits;
use crate::replay::cancel::Cancel;
use goal::Until;
use keeping::Keeper;
use report::Report;

/// The longest that a search may be given, which is a day.
const MOST_SECONDS: f64 = 86_400.0;

/// Search the keys and the mouse: can it be won, and can the player get stuck?
#[derive(Args)]
#[command(
    after_help = "Examples:\n  greenflag explore projects/platformer.sb-text --until \"<(coins) = (8)>\"\n  greenflag explore game.sb3"
)]
pub struct Explore {
    /// A .sb-text or .sb3 project
    file: PathBuf,
    #[command(flatten)]
    until: Until,
    /// Go on after the goal is reached, and look for what goes wrong in play
    #[arg(long, requires = "goal")]
    troubles: bool,
    /// Search for this long
    #[arg(long, value_name = "N", default_value_t = 10.0, value_parser = seconds)]
    seconds: f64,
    /// Search for this many million blocks instead, which gives the same result on any machine
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = clap::value_parser!(u32).range(1..))]
    work: Option<u32>,
    /// Try no play that is longer than this
    #[arg(long, value_name = "N", default_value_t = limits::SEARCH_FRAMES,
        value_parser = clap::value_parser!(u64).range(1..=limits::TEST_FRAMES))]
    frames: u64,
    /// Keep the states within so many megabytes
    #[arg(long, value_name = "MB", default_value_t = (limits::SEARCH_BYTES >> 20) as u32,
        value_parser = clap::value_parser!(u32).range(64..=1 << 20))]
    memory: u32,
    /// Start `pick random`, and the search's own choices, from this number
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Save the plays in this folder, instead of one that is named after the project
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Save the plays as tests too, in this new file
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    #[command(flatten)]
    opening: Opening,
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text
        .parse()
        .ok()
        .filter(|it| *it > 0.0 && *it <= MOST_SECONDS);
    seconds.ok_or_else(|| format!("it has to be a number above 0, and at most {MOST_SECONDS}"))
}

impl Explore {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let loaded = self.opening.open(&self.file, Purpose::Stepping)?;
        let goal = self.until.read(&loaded)?;
        let keeper = Keeper::new(&self, &loaded)?;
        let quest = Quest {
            looks_for_trouble: goal.is_none() || self.troubles,
            last_frame: self.frames,
            bytes: (self.memory as usize).saturating_mul(1 << 20),
            ..Quest::new(loaded.playable.clone(), self.seed, goal.clone())
        };
        interrupt::catch();
        let search = self.search(quest)?;
        // What has been found is still shortened and saved. A second Ctrl-C cuts that short.
        let was_interrupted = interrupt::is_pending();
        let status = interrupt::exit_status();
        if interrupt::take() {
            tell("Stopped. This is what it had found.\n");
        }
        let mut report = Report::new(&loaded, keeper, search.tally());
        let outcome = search.outcome(cancel::on_interrupt());
        let is_reached = report.write(&outcome, goal.as_ref());
        print(&report.text)?;
        report.keeper.finish()?;
        super::name_stand_ins(&loaded);
        Ok(match is_reached {
            _ if was_interrupted => ExitCode::from(status),
            true => ExitCode::SUCCESS,
            false => ExitCode::FAILURE,
        })
    }

    fn search(&self, quest: Quest) -> Result<Search, Failure> {
        let (cancel, work): (Cancel, u64) = match self.work {
            Some(millions) => (cancel::on_interrupt(), u64::from(millions) * 1_000_000),
            None => (
                cancel::after(Duration::from_secs_f64(self.seconds)),
                u64::MAX,
            ),
        };
        let spinner = ProgressBar::new_spinner().with_message("Searching");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let show = |tally: Tally| {
            let Tally {
                blocks,
                blocks_reached,
                frames,
                ..
            } = tally;
            let seconds = spinner.elapsed().as_secs();
            spinner.set_message(format!(
                "Searching for {seconds} s: {frames} frames, {blocks_reached} of {blocks} blocks. Ctrl-C keeps what is found."
            ));
        };
        let searched = Search::new(quest, cancel).map(|mut search| {
            search.run(work, &AllCores, show);
            search
        });
        spinner.finish_and_clear();
        searched.map_err(|fault| Failure::Other(fault.to_string()))
    }
}

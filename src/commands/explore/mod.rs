//! `greenflag explore`.

mod goal;
mod keeping;
mod report;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use super::searching::{self, Budget, Spinner};
use super::{Failure, Opening, print};
use crate::engine::compile::Purpose;
use crate::explore::{Search, SearchOptions, Tally};
use crate::host::cores::AllCores;
use crate::host::interrupt;
use crate::model::limits;
use goal::Until;
use keeping::Keeper;
use report::Report;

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
    #[command(flatten)]
    budget: Budget,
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

impl Explore {
    pub(super) fn run(self) -> Result<ExitCode, Failure> {
        let loaded = self.opening.open(&self.file, Purpose::Stepping)?;
        let goal = self.until.read(&loaded)?;
        let keeper = Keeper::new(&self, &loaded)?;
        let options = SearchOptions {
            looks_for_trouble: goal.is_none() || self.troubles,
            last_frame: self.frames,
            bytes: (self.memory as usize).saturating_mul(1 << 20),
            ..SearchOptions::new(loaded.playable.clone(), self.seed, goal.clone())
        };
        interrupt::catch();
        let shortening = self.budget.start_with_shortening();
        let search = self.search(options)?;
        let interruption = searching::take_interruption();
        let mut report = Report::new(&loaded, keeper, search.tally());
        let outcome = search.outcome(shortening);
        let is_reached = report.write(&outcome, goal.as_ref());
        print(&report.text)?;
        report.keeper.finish()?;
        super::name_stand_ins(&loaded);
        Ok(ExitCode::from(
            interruption.unwrap_or(u8::from(!is_reached)),
        ))
    }

    fn search(&self, options: SearchOptions) -> Result<Search, Failure> {
        let (cancel, work) = self.budget.start();
        let spinner = Spinner::start();
        let show = |tally: Tally| {
            let Tally {
                blocks,
                blocks_reached,
                frames,
                ..
            } = tally;
            spinner.show(&format!(
                "{frames} frames, {blocks_reached} of {blocks} blocks"
            ));
        };
        let searched = Search::new(options, cancel).map(|mut search| {
            search.run(work, &AllCores, show);
            search
        });
        searched.map_err(|fault| Failure::Other(fault.to_string()))
    }
}

//! Has `explore` look for an input on which a pair parts, by this module's notion of a difference.

use super::{Pair, Scope};
use crate::engine::vm::{FRAMES_PER_SECOND, Fault, Machine};
use crate::explore::{Parting, Play, SearchOptions, Tried, WitnessSearch};
use crate::model::limits;
use crate::replay::cancel::Cancel;
use crate::replay::driver::{Playback, Scenario};
use crate::replay::workers::Workers;

/// How far variants are run, unless their input goes further.
pub const USUAL_FRAMES: u64 = 10 * FRAMES_PER_SECOND;

/// What a search for an input is given.
pub struct Terms {
    pub seed: u64,
    /// How far the variants are to be run, if that is laid down. No play is longer.
    pub frames: Option<u64>,
    pub work: u64,
    pub cancel: Cancel,
}

/// What it has come to.
pub struct Finding {
    /// None if no input has been found.
    pub parting: Option<Parting>,
    /// It has no input if none has been found, or none is needed.
    pub play: Play,
    pub tried: Tried,
    /// Whether neither takes input, so that a longer search would try nothing more.
    pub is_played_out: bool,
}

impl Pair<'_> {
    /// `shortening` is called when the search is over, and gives the way to stop what follows.
    pub fn search(
        &self,
        terms: Terms,
        workers: &impl Workers,
        report: impl FnMut(Tried),
        shortening: impl FnOnce() -> Cancel,
    ) -> Result<Finding, Fault> {
        let frames = terms.frames.unwrap_or(USUAL_FRAMES).min(USUAL_FRAMES);
        let waiting = Play {
            scenario: Scenario::new(terms.seed, Default::default()),
            frames: 0,
            deeds: Vec::new(),
            players: Vec::new(),
        };
        let mut finding = Finding {
            parting: None,
            tried: Tried { plays: 1, frames },
            play: waiting,
            is_played_out: false,
        };
        if self.parts_on_stage(&finding.play.scenario, frames) {
            finding.parting = Some(Parting::OnStage);
            return Ok(finding);
        }
        let last_frame = terms.frames.unwrap_or(limits::SEARCH_FRAMES);
        let quests = self.variants.map(|variant| SearchOptions {
            looks_for_trouble: false,
            last_frame: last_frame.min(limits::TEST_FRAMES),
            bytes: limits::SEARCH_BYTES / 2,
            ..SearchOptions::new(variant.steppable().clone(), terms.seed, None)
        });
        let judge = |parting, machines: [&Machine; 2]| match parting {
            Parting::OnStage => Scope::Stage.differs(self, machines),
            Parting::InVariables => Scope::Variables.differs(self, machines),
        };
        let mut search = WitnessSearch::new(quests, &judge, terms.cancel)?;
        search.run(terms.work, workers, report);
        finding.is_played_out = search.is_played_out();
        finding.tried.plays += search.tried().plays;
        finding.tried.frames += search.tried().frames;
        if let Some((parting, play)) = search.witness(&shortening()) {
            finding.parting = Some(parting);
            finding.play = play;
            // A difference in a variable may come onto the stage in the frames after the play.
            let frames = terms.frames.unwrap_or(finding.frames_to_show());
            if self.parts_on_stage(&finding.play.scenario, frames) {
                finding.parting = Some(Parting::OnStage);
            }
        }
        Ok(finding)
    }

    fn parts_on_stage(&self, scenario: &Scenario, frames: u64) -> bool {
        let [mut old, mut new] = self
            .variants
            .map(|it| Playback::new(&it.playable, scenario));
        (1..=frames).any(|frame| {
            old.run_to(frame);
            new.run_to(frame);
            Scope::Stage.differs(self, [&old.machine, &new.machine])
        })
    }
}

impl Finding {
    /// A second more than the play, so that what comes of the difference is seen too.
    pub fn frames_to_show(&self) -> u64 {
        USUAL_FRAMES.max(self.play.frames + FRAMES_PER_SECOND)
    }
}

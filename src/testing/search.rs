//! `can come true` and `cannot come true`, which search the inputs from where the test stands.

use super::expectation::Watch;
use super::runner::{Halt, Runner};
use crate::engine::compile::Purpose;
use crate::explore::{Answer, Goal, Play, Search, SearchOptions};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::counted;
use crate::model::limits;
use crate::replay::cancel::Cancel;
use crate::replay::driver::Playback;
use crate::replay::workers::OneCore;

impl Runner<'_> {
    /// The condition does not hold now. Says what is wrong, if the search does not give what the
    /// test expects. The run then stands at the end of the play that shows it, and else where it was.
    pub fn search(&mut self, watch: &Watch, frames: u64) -> Result<Option<String>, Halt> {
        self.searches += 1;
        if self.searches > limits::TEST_SEARCHES {
            let limit = limits::TEST_SEARCHES;
            return Err(Halt::Overrun(format!(
                "the test has searched {limit} times, which is the limit"
            )));
        }
        let now = self.machine.frame();
        let goal = Goal::Condition {
            condition: watch.condition().clone(),
            sprite: self.machine.target(watch.thread.target()).sprite(),
            locals: self.script.locals(&watch.thread, &watch.check),
        };
        let playable = self.machine.playable().recompiled(Purpose::Stepping);
        let options = SearchOptions {
            scenario: self.scenario.clone(),
            frame: now,
            last_frame: now.saturating_add(frames).min(limits::TEST_FRAMES),
            bytes: limits::TEST_SEARCH_BYTES,
            ..SearchOptions::new(playable, self.scenario.seed, Some(goal))
        };
        let mut search = Search::new(options, Cancel::default())?;
        let work = (self.test.work * limits::TEST_SEARCH_WORK as f64) as u64;
        search.run(work.min(self.test.most_work_of_a_search), &OneCore, |_| {});
        self.standpoint.search_work += search.tally().work;
        if !search.is_over() && search.tally().work < work {
            return Err(Halt::Overrun("its search has been cut short".to_owned()));
        }

        let outcome = search.outcome(Cancel::default());
        let should_be_reached = watch.check.block.opcode == Opcode::ExpectPossible;
        if !outcome.is_reached() && !should_be_reached && search.tally().plays_given_up > 0 {
            let why =
                "the search cannot tell: some plays come to a loop that never ends, or to a limit";
            return Err(Halt::Unmarked(why.to_owned()));
        }
        if outcome.is_reached() == should_be_reached {
            return Ok(None);
        }
        let frames = counted(frames as usize, "frame");
        Ok(Some(match outcome.answer() {
            Answer::Reached(play) => {
                self.follow(&play);
                format!(
                    "a search has found a play that makes it true, after frame {}",
                    play.frames
                )
            }
            Answer::Impossible(_) | Answer::DeadCode => {
                format!(
                    "no play makes it true in {frames}: every state that the keys lead to has been tried"
                )
            }
            Answer::NotFound(nearest) => {
                let message = format!("a search has found no play that makes it true in {frames}");
                match nearest {
                    Some((play, ..)) => {
                        self.follow(&play);
                        format!("{message}; it came nearest after frame {}", play.frames)
                    }
                    None => message,
                }
            }
        }))
    }

    /// Makes a play the test's own run, so that a picture, a replay and the debugger show it.
    fn follow(&mut self, play: &Play) {
        let mut playback = Playback::new(self.machine.playable(), &play.scenario);
        playback.run_to(play.frames);
        self.machine = playback.machine;
        self.scenario = play.scenario.clone();
    }
}

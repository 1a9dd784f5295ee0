//! What `explore` prints.

use super::keeping::Keeper;
use crate::commands::searching;
use crate::engine::compile::SpriteId;
use crate::engine::vm::FRAMES_PER_SECOND;
use crate::explore::{Answer, Goal, Outcome, Play, Reading, Reason, Tally, Trouble, Unreached};
use crate::host::cores::AllCores;
use crate::model::blocks::{Language, Opcode};
use crate::model::diagnostic::{counted, printable, shortened};
use crate::model::project::Custom;
use crate::open::Loaded;
use crate::replay::subject::name_of;
use crate::text::{Care, StackPrinter};

const MOST_STRETCHES: usize = 30;
const MOST_PLAYS_LISTED: usize = 10;

pub struct Report<'a> {
    loaded: &'a Loaded,
    printer: StackPrinter<'a>,
    tally: Tally,
    pub keeper: Keeper<'a>,
    pub text: String,
}

impl<'a> Report<'a> {
    pub fn new(loaded: &'a Loaded, keeper: Keeper<'a>, tally: Tally) -> Report<'a> {
        Report {
            loaded,
            printer: StackPrinter::new(loaded.playable.project(), Language::ENGLISH, Care::Usual)
                .for_tests(),
            tally,
            keeper,
            text: String::new(),
        }
    }

    fn say(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// Says whether the goal, if there is one, has been reached.
    pub fn write(&mut self, outcome: &Outcome<'_>, goal: Option<&Goal>) -> bool {
        // The time for shortening goes first to what will be read most closely.
        let troubles = match goal {
            Some(goal) => {
                self.answer(outcome, goal);
                outcome.troubles(&AllCores)
            }
            None if !outcome.has_played() => {
                self.say("No play got through its first frames, which take too long. Try more `--seconds`.");
                return true;
            }
            None => {
                let troubles = outcome.troubles(&AllCores);
                self.coverage(outcome);
                troubles
            }
        };
        if troubles.is_empty() && outcome.has_looked_for_trouble() {
            self.say("\nNothing was seen to go wrong in play.");
        }
        self.troubles(&troubles);
        if self.tally.plays_given_up > 0 && !outcome.is_reached() {
            let plays = counted(self.tally.plays_given_up, "play");
            self.say(format!("\nIt gave up {plays} at an endless loop or a limit, and has not seen what comes after."));
        }
        goal.is_none() || outcome.is_reached()
    }

    fn answer(&mut self, outcome: &Outcome<'_>, goal: &Goal) {
        match outcome.answer() {
            Answer::Reached(play) => {
                self.say(format!(
                    "Found: the goal is reached in frame {}.",
                    frame_and_time(play.frames)
                ));
                self.show("goal", &play, None);
                self.keeper
                    .keep_test(|| play.as_test("the goal is reached", Some(goal), self.loaded));
            }
            Answer::Impossible(proof) => {
                let within = match proof.last_frame {
                    Some(frame) => format!(" up to frame {frame}"),
                    None => String::new(),
                };
                let states = counted(proof.states, "state");
                self.say(format!("Impossible{within}: the keys lead to {states} with this seed, and none reaches the goal."));
            }
            Answer::DeadCode => {
                self.say("Impossible: that block is dead code, which no script can come to.")
            }
            Answer::NotFound(nearest) => {
                self.say(format!(
                    "Not found in {} frames of play. There may still be a way.",
                    self.tally.frames
                ));
                if let Some((play, sprite, readings)) = nearest {
                    let readings = self
                        .readings(&readings, sprite, None)
                        .map(|it| format!(": {it}"));
                    let frame = frame_and_time(play.frames);
                    self.say(format!(
                        "It came nearest in frame {frame}{}.",
                        readings.unwrap_or_default()
                    ));
                    self.show("nearest", &play, None);
                }
                self.stretches("On the way to it, these never ran:", &outcome.unreached());
                self.untried_input(outcome);
            }
        }
    }

    fn coverage(&mut self, outcome: &Outcome<'_>) {
        let Tally {
            blocks,
            blocks_reached,
            frames,
            ..
        } = self.tally;
        self.say(format!(
            "{blocks_reached} of {} ran, in {frames} frames of play.",
            counted(blocks, "block")
        ));
        let all_unreached = outcome.unreached();
        let plays = outcome.covering_plays(&AllCores);
        let mut first = None;
        for ((play, blocks), number) in plays.iter().zip(1..) {
            let name = format!("play-{number}");
            let path = self.keeper.keep_input(&name, play);
            let more = if number == 1 { "" } else { " more" };
            let (file, length) = (
                printable(&path.to_string_lossy()),
                counted(play.frames as usize, "frame"),
            );
            if number <= MOST_PLAYS_LISTED {
                self.say(format!(
                    "  {file} runs {blocks}{more} of them, in {length}."
                ));
            }
            self.keeper
                .keep_test(|| play.as_test(&name, None, self.loaded));
            first.get_or_insert(path);
        }
        if let Some(rest @ 1..) = plays.len().checked_sub(MOST_PLAYS_LISTED) {
            self.say(format!("  and {rest} more"));
        }
        if let Some(path) = first {
            self.say(format!("To watch one: {}", self.keeper.watching(&path)));
        }
        let (dead, unreached): (Vec<_>, Vec<_>) = all_unreached
            .into_iter()
            .partition(|it| it.reason.is_dead_code());
        self.stretches("Dead code, which can never run:", &dead);
        self.stretches("Not reached, though there may be a way:", &unreached);
        if !unreached.is_empty() {
            self.untried_input(outcome);
        }
    }

    fn untried_input(&mut self, outcome: &Outcome<'_>) {
        if outcome.has_untried_input() {
            self.say("\nThis project has a slider or a sprite that can be dragged, and the search tries neither.");
        }
    }

    fn stretches(&mut self, heading: &str, stretches: &[Unreached]) {
        if !stretches.is_empty() {
            self.say(format!("\n{heading}"));
        }
        let mut largest: Vec<_> = stretches.iter().collect();
        largest.sort_by_key(|it| std::cmp::Reverse(it.blocks));
        largest.truncate(MOST_STRETCHES);
        largest.sort_by_key(|it| it.span.range().start);
        for stretch in largest {
            let sprite = name_of(stretch.sprite.into(), self.loaded.playable.project());
            let (place, blocks) = (
                self.loaded.source.describe(stretch.span),
                counted(stretch.blocks, "block"),
            );
            self.say(format!(
                "  {sprite}, {place} ({blocks})\n    {}",
                self.reason(stretch)
            ));
        }
        if let Some(rest @ 1..) = stretches.len().checked_sub(MOST_STRETCHES) {
            self.say(format!("  and {rest} more, none of them longer"));
        }
    }

    fn reason(&self, stretch: &Unreached) -> String {
        let source = &self.loaded.source;
        match &stretch.reason {
            Reason::NothingStarts(hat) => {
                let deed = match hat {
                    Opcode::WhenReceived => "sends this message",
                    Opcode::WhenCloned => "clones this sprite",
                    Opcode::WhenBackdrop => "switches the backdrop",
                    _ => "calls this block",
                };
                format!("No script that can run {deed}.")
            }
            Reason::AfterEnd(end) => format!("Nothing goes on after {}", source.describe(*end)),
            Reason::NoCondition(block) => {
                format!("The condition is empty at {}", source.describe(*block))
            }
            Reason::Condition {
                block,
                wanted,
                nearest,
            } => {
                let nearest = self
                    .readings(nearest, stretch.sprite, stretch.definition.as_deref())
                    .map(|it| format!("\n    Nearest: {it}"));
                format!(
                    "The condition was never {wanted} at {}{}",
                    source.describe(*block),
                    nearest.unwrap_or_default()
                )
            }
            Reason::StarterUnreached(starter) => format!(
                "What starts it never ran, such as {}",
                source.describe(*starter)
            ),
            Reason::NeverStarted => "It never started.".to_owned(),
            Reason::HeldUp(block) => format!("No play got from {} to here.", source.cite(*block)),
        }
    }

    fn readings(
        &self,
        readings: &[Reading],
        sprite: SpriteId,
        definition: Option<&Custom>,
    ) -> Option<String> {
        let printer = self.printer.of_target(sprite.index());
        let spelt = readings.iter().map(|Reading { reporter, value }| {
            let name = shortened(&printer.reporter(reporter, definition), 80);
            printable(&format!(
                "{name} was {}",
                if value.is_blank() {
                    "empty".to_owned()
                } else {
                    value.brief()
                }
            ))
        });
        (!readings.is_empty()).then(|| spelt.collect::<Vec<_>>().join(", "))
    }

    fn troubles(&mut self, troubles: &[Trouble]) {
        for (trouble, number) in troubles.iter().zip(1..) {
            let sentence = trouble.sentence(self.loaded.playable.project(), &self.loaded.source);
            self.say(format!(
                "\nTrouble {number}, by frame {}: {sentence}",
                frame_and_time(trouble.play.frames)
            ));
            self.show(
                &format!("trouble-{number}-{}", trouble.kind()),
                &trouble.play,
                trouble.sprite(),
            );
        }
    }

    /// Says a play in words, saves it with its picture, and gives the commands that show it.
    fn show(&mut self, name: &str, play: &Play, sprite: Option<SpriteId>) {
        for line in searching::instructions(play) {
            self.say(line);
        }
        let input = self.keeper.keep_input(name, play);
        let picture = self
            .keeper
            .keep_picture(name, play.picture(&self.loaded.playable, sprite));
        self.say(format!(
            "Its path is drawn in {}",
            printable(&picture.to_string_lossy())
        ));
        self.say(format!("To watch it: {}", self.keeper.watching(&input)));
        self.say(format!(
            "To look into it: {}",
            self.keeper.debugging(&input, play)
        ));
    }
}

fn frame_and_time(frame: u64) -> String {
    format!("{frame} ({:.1} s)", frame as f64 / FRAMES_PER_SECOND as f64)
}

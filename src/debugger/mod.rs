//! Steps a run both ways and says why things are as they are. The terminal and the window are two
//! faces of this.
//!
//! Invariant: only [`Timeline::send`] changes what a run does. All else moves along it or looks at
//! it.

mod breakpoints;
mod chart;
mod console;
mod contact;
mod describe;
mod probe;
mod reporter;
mod test_scope;
mod why;
mod why_test;

use crate::replay::driver::Scenario;
use crate::replay::search::{Direction, Miss, Watchpoint};
use crate::replay::subject::{Field, Subject};
use crate::replay::timeline::{Moment, Timeline};
use breakpoints::Condition;
pub use breakpoints::{Breakpoint, Breakpoints, Cause, Hit};
pub use chart::{Chart, Gauge};
pub use console::{COMMANDS, Console, Reply};
pub use test_scope::TestScope;
pub use why::Reason;

use crate::engine::compile::{BlockId, SpriteId, Stop};
use crate::engine::vm::{FRAMES_PER_SECOND, Identity, Machine, Place, TargetId};
use crate::model::diagnostic::{Diagnostic, Source, Span, excerpt};
use crate::model::project::{Block, Input, Project};
use crate::open::Loaded;
use crate::text;
use crate::text::Dialect;

pub struct Debugger {
    pub timeline: Timeline,
    pub source: Source,
    pub dialect: Dialect,
    /// Those that the project is made of.
    files: Vec<std::path::PathBuf>,
    pub breakpoints: Breakpoints,
    /// The sprite or clone that reporters are worked out for. It follows the block that is about to
    /// run.
    pub chosen: Identity,
    /// The test that it was opened on.
    pub test: Option<TestScope>,
}

/// How far to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// To the next block of any script.
    Block,
    /// To this script's next block, without going into a custom block.
    Over,
    /// Out of this custom block.
    Out,
    /// To the start of this script's next turn.
    Turn,
    /// To a breakpoint.
    Continue,
}

/// Why a run stands where it does.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    Arrived,
    Hit(Hit),
    Missed(Miss),
}

/// A mistake in what the user asked for.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

impl Refusal {
    fn of(error: impl ToString) -> Refusal {
        Refusal(error.to_string())
    }
}

impl From<Diagnostic> for Refusal {
    fn from(diagnostic: Diagnostic) -> Refusal {
        Refusal(
            diagnostic.message
                + &diagnostic
                    .hint
                    .map(|hint| format!("; {hint}"))
                    .unwrap_or_default(),
        )
    }
}

impl AsMut<Timeline> for Debugger {
    fn as_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }
}

impl Debugger {
    /// The project must be compiled for stepping.
    pub fn new(loaded: &Loaded, scenario: Scenario) -> Debugger {
        Debugger {
            timeline: Timeline::new(loaded.playable.clone(), scenario),
            source: loaded.source.clone(),
            dialect: loaded.dialect.clone(),
            files: loaded.files.clone(),
            breakpoints: Breakpoints::default(),
            chosen: SpriteId(loaded.playable.project().busiest_first()[0] as u32).into(),
            test: None,
        }
    }

    pub fn machine(&self) -> &Machine {
        &self.timeline.machine
    }

    pub fn project(&self) -> &Project {
        self.machine().playable().project()
    }

    pub fn stop(&self, block: BlockId) -> &Stop {
        self.machine().playable().stop(block)
    }

    /// Forwards it gives up after a minute of the project's time, or an hour if it is to continue.
    pub fn go(&mut self, stride: Stride, direction: Direction) -> Halt {
        let now = self.timeline.now();
        if direction == Direction::Forwards {
            let seconds = if stride == Stride::Continue { 3600 } else { 60 };
            return self.go_within(stride, now.frame + seconds * FRAMES_PER_SECOND);
        }
        let mut goal = Goal {
            stride,
            from: self.timeline.machine.place(),
            turn: None,
            breakpoints: &mut self.breakpoints,
        };
        let found = self
            .timeline
            .search_backwards(&mut goal, |moment| moment < now);
        self.follow();
        found.unwrap_or_else(Halt::Missed)
    }

    /// Goes forwards, but no further than the end of the frame `limit`.
    pub fn go_within(&mut self, stride: Stride, limit: u64) -> Halt {
        let mut goal = Goal {
            stride,
            from: self.timeline.machine.place(),
            turn: None,
            breakpoints: &mut self.breakpoints,
        };
        let found = self.timeline.search_forwards(&mut goal, limit);
        self.follow();
        found.unwrap_or_else(Halt::Missed)
    }

    /// Goes to a moment, past any breakpoint.
    pub fn go_to(&mut self, moment: Moment) -> Halt {
        // Frame by frame where it is new, so that Ctrl-C is heard.
        let mut reached = self
            .timeline
            .seek(moment.min(Moment::after(self.timeline.frontier())));
        while reached.is_ok() && self.timeline.now() < moment {
            if self.timeline.cancel.is_requested() {
                return Halt::Missed(Miss::Interrupted);
            }
            reached = self
                .timeline
                .seek(moment.min(Moment::after(self.timeline.now().frames_done() + 1)));
        }
        self.follow();
        reached.map_or_else(|fault| Halt::Missed(Miss::Fault(fault)), |()| Halt::Arrived)
    }

    /// Goes so many frames on or back. The rest of this frame, or its start, counts as one.
    pub fn go_frames(&mut self, frames: u64, direction: Direction) -> Halt {
        let now = self.timeline.now();
        self.go_to(Moment::after(match direction {
            Direction::Forwards => now.frames_done().saturating_add(frames),
            Direction::Backwards => now.frame.saturating_sub(frames),
        }))
    }

    fn follow(&mut self) {
        self.chosen = self
            .machine()
            .place()
            .map_or(self.chosen, |place| place.identity);
    }

    /// The chosen sprite or clone; its sprite, while that clone is not there.
    pub fn target(&self) -> TargetId {
        self.machine()
            .find(self.chosen)
            .map_or(TargetId::at(self.chosen.sprite.index()), |view| view.id)
    }

    /// A reporter as the chosen sprite would read it, in the test if there is one.
    pub fn read(&self, text: &str) -> Result<Input, Refusal> {
        let definition = self.machine().definition_around(self.target());
        let setting = text::ReporterScope {
            definition,
            ..self.setting(self.chosen.sprite)
        };
        match self.read_as_test(text) {
            Some(as_test) => {
                as_test.or_else(|refusal| reporter::read(text, &setting).map_err(|_| refusal))
            }
            None => reporter::read(text, &setting),
        }
    }

    /// A number to plot, for the chosen sprite or clone unless the text names another.
    pub fn gauge(&self, text: &str) -> Result<Gauge, Refusal> {
        Gauge::read(text, self.chosen, self.project(), &self.dialect)
    }

    fn setting(&self, sprite: SpriteId) -> text::ReporterScope<'_> {
        text::ReporterScope {
            project: self.project(),
            dialect: &self.dialect,
            target: sprite.index(),
            definition: None,
        }
    }

    /// A variable, list or property of the chosen sprite or, failing that, of the one sprite that
    /// has it.
    pub fn subject(&self, text: &str) -> Result<Subject, Refusal> {
        let owner = self.machine().target(self.target()).identity();
        let is_whole = |block: &&Block| {
            !self.is_test_variable(block)
                && block
                    .store()
                    .is_none_or(|(store, _)| block.opcode == store.reporter())
        };
        let of = |input: Input, owner| {
            Subject::of(input.block().filter(is_whole)?, owner, self.project())
        };
        let read = self.read(text);
        let elsewhere = || {
            let sprites = (0..self.project().targets.len() as u32).map(SpriteId);
            let mut found = sprites.filter_map(|sprite| {
                of(
                    self.setting(sprite).read_reporter(text).ok()?,
                    sprite.into(),
                )
            });
            found.next().filter(|_| found.next().is_none())
        };
        let property = || {
            Some(Subject {
                owner,
                field: Field::property(text)?,
            })
        };
        match read {
            Ok(input) => of(input, owner).ok_or_else(|| {
                Refusal(format!(
                    "`{}` is not a variable, a list or a sprite's property",
                    excerpt(text)
                ))
            }),
            Err(refusal) => property().or_else(elsewhere).ok_or(refusal),
        }
    }

    /// The first block that starts in or after a span of the source.
    pub fn block_from(&self, span: Span) -> Option<BlockId> {
        let stops = self.machine().playable().numbered_stops();
        stops
            .filter(|(_, stop)| stop.block.span.end > span.start)
            .min_by_key(|(_, stop)| stop.block.span)
            .map(|(id, _)| id)
    }

    /// The message of that name, as the project spells it.
    pub fn message(&self, name: &str) -> Result<String, Refusal> {
        let name = name
            .trim_start_matches(['[', '('])
            .trim_end_matches([']', ')'])
            .trim_end_matches(" v");
        let mut known = Vec::new();
        for target in &self.project().targets {
            target.visit(&mut |block| known.extend(block.message()));
        }
        let unknown = || {
            Diagnostic::error(
                Span::default(),
                format!("there is no message `{}`", excerpt(name)),
            )
        };
        let found = known
            .iter()
            .find(|known| known.to_uppercase() == name.to_uppercase());
        Ok(found
            .ok_or_else(|| unknown().suggest(name, known.iter().map(String::as_str)))?
            .clone())
    }

    /// Gives a breakpoint a condition, which is read where it will be worked out. No text takes it
    /// away.
    pub fn set_condition(&mut self, number: usize, text: &str) -> Result<(), Refusal> {
        let Some(Breakpoint { cause, .. }) =
            self.breakpoints.all().iter().find(|it| it.number == number)
        else {
            return Ok(());
        };
        let setting = match cause {
            Cause::Block(block) => {
                let Stop { sprite, script, .. } = *self.stop(*block);
                let hat = self.project().targets[sprite.index()].scripts[script as usize].hat();
                text::ReporterScope {
                    definition: hat.and_then(|hat| hat.custom.as_deref()),
                    ..self.setting(sprite)
                }
            }
            Cause::Message(_) => self.setting(self.chosen.sprite),
            Cause::Change(watchpoint) => self.setting(watchpoint.subject.owner.sprite),
        };
        let condition = (!text.trim().is_empty())
            .then(|| setting.read_reporter(text))
            .transpose()?;
        self.breakpoints.set_condition(
            number,
            condition.map(|input| Condition::new(input, text.trim())),
        );
        Ok(())
    }
}

/// Looks out for the end of a stride, and for breakpoints on the way.
struct Goal<'a> {
    stride: Stride,
    from: Option<Place>,
    /// The turn of the last block that was seen.
    turn: Option<[u64; 2]>,
    breakpoints: &'a mut Breakpoints,
}

impl Watchpoint for Goal<'_> {
    type Find = Halt;

    fn start(&mut self, timeline: &mut Timeline) {
        self.turn = timeline.machine.place().map(|place| place.turn);
        self.breakpoints.start(timeline);
    }

    fn look(&mut self, timeline: &mut Timeline) -> Option<Halt> {
        let hit = self.breakpoints.look(timeline).map(Halt::Hit);
        let Some(place) = timeline.machine.place() else {
            return hit;
        };
        let starts_turn = self.turn.replace(place.turn) != Some(place.turn);
        let is_within = |from: Place, depth| {
            place.thread == from.thread && place.depth < depth
                || !timeline.machine.is_alive(from.thread)
        };
        let arrived = match (self.stride, self.from) {
            (Stride::Continue, _) => false,
            (Stride::Block, _) | (_, None) => true,
            (Stride::Over, Some(from)) => is_within(from, from.depth + 1),
            (Stride::Out, Some(from)) => is_within(from, from.depth),
            (Stride::Turn, Some(from)) => {
                starts_turn && (place.identity, place.script) == (from.identity, from.script)
            }
        };
        hit.or(arrived.then_some(Halt::Arrived))
    }
}

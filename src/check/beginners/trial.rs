//! A short run of a project, which shows the lints what its scripts really do.
//!
//! The project is run once with no input and once by a random player, who then clicks the green
//! flag again. Each part ends after a count of frames or of work, so the result is the same on every
//! machine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Outline, Step};
use crate::engine::compile::{Purpose, SpriteId};
use crate::engine::vm::{
    Event, FRAMES_PER_SECOND, MOST_CLONES, Machine, Playable, Prepared, Progress, TargetView, Tier,
};
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Input, Project};
use crate::model::stack;
use crate::model::value::Value;
use crate::replay::driver;
use crate::replay::random_player::RandomPlayer;

const SEED: u64 = 1;
const FRAMES: u64 = 10 * FRAMES_PER_SECOND;
/// By then a project has set its scene.
const OPENING_FRAMES: u64 = FRAMES_PER_SECOND;
/// The work that each part may take, which is about 10 ms.
const WORK: u64 = 1 << 21;
const MOST_PROBES: usize = 24;

/// A reporter to read after every frame, as a step's sprite would.
pub struct Probe<'a> {
    pub step: Step<'a>,
    pub input: &'a Input,
}

pub struct Trial {
    pub idle: Record,
    pub played: Record,
    /// The opening after the player's second click of the flag. None if the run broke off before.
    pub again: Option<Record>,
}

/// What one part of a trial has shown.
#[derive(Default)]
pub struct Record {
    pub frames: u64,
    /// For each step, how often it ran and the last frame in which it did.
    runs: Vec<(u64, u64)>,
    /// For the steps that have a probe, a sample for each frame.
    samples: FxHashMap<usize, Vec<Sample>>,
    /// Each target after the opening, and at the end.
    pub opening: Vec<Look>,
    pub end: Vec<Look>,
    /// For each target, the last frame in which it moved.
    pub last_move: Vec<u64>,
    /// Each target with each costume that it had at the end of some frame.
    pub worn: FxHashSet<(usize, usize)>,
    /// The sprite that had the most clones when there was no room for another.
    pub crowd: Option<usize>,
    /// Whether it ended in the middle of a frame.
    is_broken_off: bool,
}

pub struct Sample {
    pub value: Value,
    /// Whether the probe's step ran in that frame.
    pub has_run: bool,
}

/// How the stage or a sprite stands between two frames.
#[derive(Clone)]
pub struct Look {
    pub position: [f64; 2],
    pub size: f64,
    pub is_visible: bool,
    pub costume: usize,
    pub variables: FxHashMap<String, Value>,
    pub list_lengths: FxHashMap<String, usize>,
}

impl Trial {
    pub fn of(playable: &Playable, outline: &Outline<'_>, probes: &[Probe<'_>]) -> Trial {
        let project = numbered(outline.project);
        let playable = Playable::beside(Some(playable), project, Purpose::Stepping);
        let probes = &probes[..probes.len().min(MOST_PROBES)];
        let steps = outline.steps.len();

        let idle = Recorder::new(&playable, steps, probes).record(FRAMES, |_| Vec::new());

        let mut player = RandomPlayer::new(outline.project, SEED);
        let mut recorder = Recorder::new(&playable, steps, probes);
        let played = recorder.record(FRAMES, |machine| player.events(machine));

        let keys = recorder.machine.keys_down().iter();
        let mut click: Vec<Event> = keys.map(|key| Event::KeyUp(*key)).collect();
        click.extend([Event::MouseUp, Event::GreenFlag]);
        let again = (!played.is_broken_off)
            .then(|| recorder.record(OPENING_FRAMES, |_| std::mem::take(&mut click)))
            .filter(|again| again.frames == OPENING_FRAMES);
        Trial {
            idle,
            played,
            again,
        }
    }

    /// The two parts that start from the project as it is saved.
    pub fn fresh(&self) -> [&Record; 2] {
        [&self.idle, &self.played]
    }

    pub fn has_run(&self, step: usize) -> bool {
        self.fresh().iter().any(|record| record.runs(step) > 0)
    }
}

impl Record {
    pub fn runs(&self, step: usize) -> u64 {
        self.runs[step].0
    }

    /// The last frame in which a step ran, or 0.
    pub fn last_run(&self, step: usize) -> u64 {
        self.runs[step].1
    }

    pub fn samples(&self, step: usize) -> &[Sample] {
        self.samples.get(&step).map_or(&[], Vec::as_slice)
    }
}

/// A copy in which each command's span starts at the id of its step. A run knows a block by its
/// span, and those of an `.sb3` or of a script that is used twice are not all different.
fn numbered(project: &Project) -> Project {
    fn number(blocks: &mut [Block], next: &mut usize) {
        for block in blocks {
            block.span = Span::new(*next, *next);
            *next += 1;
            for body in &mut block.bodies {
                stack::deeper(|| number(body, next));
            }
        }
    }
    let mut project = project.clone();
    let mut next = 0;
    for script in project.targets.iter_mut().flat_map(|it| &mut it.scripts) {
        if script.hat().is_some() {
            number(&mut script.blocks[1..], &mut next);
        }
    }
    project
}

struct Recorder {
    machine: Machine,
    steps: usize,
    /// Each with the id of its step.
    probes: Vec<(usize, Prepared)>,
    /// How often each of the machine's blocks had run when the last frame ended.
    counted: Vec<u64>,
}

impl Recorder {
    fn new(playable: &Playable, steps: usize, probes: &[Probe<'_>]) -> Recorder {
        let mut machine = Machine::new(playable.clone(), SEED);
        // The run is over before machine code would pay.
        machine.tier = Tier::Interpreter;
        let mut prepared = Vec::new();
        for probe in probes {
            let target = original(&machine, probe.step.target).id;
            if let Ok(code) = machine.prepare(probe.input, target, &[]) {
                prepared.push((probe.step.id, code));
            }
        }
        Recorder {
            counted: vec![0; playable.stops().len()],
            machine,
            steps,
            probes: prepared,
        }
    }

    fn record(&mut self, frames: u64, mut input: impl FnMut(&Machine) -> Vec<Event>) -> Record {
        let targets = self.machine.playable().project().targets.len();
        let mut record = Record {
            runs: vec![(0, 0); self.steps],
            last_move: vec![0; targets],
            ..Record::default()
        };
        let mut positions = vec![[0.0; 2]; targets];
        let limit = self.machine.work() + WORK;
        while record.frames < frames && self.machine.work() < limit {
            let events = input(&self.machine);
            // A frame that has been begun may go some way past the limit, since one that is broken
            // off leaves no run to click the flag in.
            record.is_broken_off = !self.run_frame(&events, limit + WORK);
            record.frames += 1;
            self.count_runs(&mut record);
            if record.is_broken_off {
                break;
            }
            self.read_probes(&mut record);
            self.watch_targets(&mut record, &mut positions);
            if record.frames == OPENING_FRAMES {
                record.opening = self.looks();
            }
        }
        record.end = self.looks();
        record
    }

    /// Says whether the frame came to its end.
    fn run_frame(&mut self, events: &[Event], limit: u64) -> bool {
        if self.machine.begin_frame(events).is_err() {
            return false;
        }
        self.machine.pause_at(u64::MAX);
        driver::run_frame(&mut self.machine, |machine| machine.work() >= limit)
            == Ok(Progress::FrameOver)
    }

    fn count_runs(&mut self, record: &mut Record) {
        let totals = self.machine.block_runs();
        let stops = self.machine.playable().stops();
        for ((stop, total), counted) in stops.iter().zip(&totals).zip(&self.counted) {
            if total > counted {
                let (runs, last_frame) = &mut record.runs[stop.block.span.start as usize];
                *runs += total - counted;
                *last_frame = record.frames;
            }
        }
        self.counted = totals;
    }

    fn read_probes(&mut self, record: &mut Record) {
        for (step, code) in &mut self.probes {
            let sample = Sample {
                value: self.machine.value_of_prepared(code).unwrap_or(Value::EMPTY),
                has_run: record.last_run(*step) == record.frames,
            };
            record.samples.entry(*step).or_default().push(sample);
        }
    }

    fn watch_targets(&self, record: &mut Record, positions: &mut [[f64; 2]]) {
        let mut clones = vec![0; positions.len()];
        for view in self.machine.targets() {
            let target = view.sprite().index();
            if view.is_clone() {
                clones[target] += 1;
                continue;
            }
            let costume = view.costume_number() as usize - 1;
            record.worn.insert((target, costume));
            if positions[target] != view.position() {
                positions[target] = view.position();
                record.last_move[target] = record.frames;
            }
        }
        if clones.iter().sum::<usize>() >= MOST_CLONES {
            record.crowd = (0..clones.len()).max_by_key(|target| clones[*target]);
        }
    }

    fn looks(&self) -> Vec<Look> {
        let look = |view: TargetView<'_>| Look {
            position: view.position(),
            size: view.size(),
            is_visible: view.is_visible(),
            costume: view.costume_number() as usize - 1,
            variables: view
                .variables()
                .map(|(name, value)| (name.to_owned(), value.clone()))
                .collect(),
            list_lengths: view
                .lists()
                .map(|(name, items)| (name.to_owned(), items.len()))
                .collect(),
        };
        (0..self.machine.playable().project().targets.len())
            .map(|target| look(original(&self.machine, target)))
            .collect()
    }
}

fn original(machine: &Machine, target: usize) -> TargetView<'_> {
    machine
        .find(SpriteId(target as u32).into())
        .expect("only clones come and go")
}

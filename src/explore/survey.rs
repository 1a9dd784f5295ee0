//! Plays a little before a search, to learn what matters in this project: what the player steers, and
//! what changes seldom enough to mark progress.

use indexmap::IndexSet;

use super::chooser::Chooser;
use super::moves::{Keys, Move};
use super::outline::Outline;
use super::walker::{Abort, Observer, Position, Walker};
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Identity, Machine};
use crate::model::project::{Block, Project, Store};
use crate::replay::controls::Controls;
use crate::replay::dice::Dice;
use crate::replay::subject::{Field, Subject};

const PLAYS: usize = 6;
const FRAMES_OF_A_PLAY: u64 = 600;
const WORK_OF_A_PLAY: u64 = 400_000;
/// What changes more often than this in one play is no milestone.
const CHANGES_OF_A_MILESTONE: u32 = 3;
/// A *trial* holds each key for a moment, and sees what comes out otherwise than with none.
const FRAMES_BETWEEN_TRIALS: u64 = 45;
const FRAMES_OF_A_TRIAL: u32 = 8;
const KEYS_TRIED: usize = 12;
/// It also holds the pointer in two opposite corners.
const CORNERS: [[i16; 2]; 2] = [[-200, -150], [200, 150]];
/// Where frames are dear, a play is given up after this much, even within a move or a trial.
const MOST_WORK_OF_A_PLAY: u64 = 5 * WORK_OF_A_PLAY;

const MOST_SUBJECTS: usize = 400;
const MOST_MILESTONES: usize = 48;
const MOST_PLAYERS: usize = 3;
const MOST_STEERED_NUMBERS: usize = 6;

#[derive(Default)]
pub struct Survey {
    /// The sprites that the keys steer, the most readily steered first, and then those that make
    /// their way towards the pointer.
    pub players: Vec<Player>,
    /// Variables that the keys steer, such as a scrolling game's position, each with the change
    /// that a trial usually makes to it.
    pub steered_numbers: Vec<(Subject, f64)>,
    /// What changes seldom: a level, a key that is picked up, a box that is pushed.
    pub milestones: Vec<Subject>,
    /// The sprites that have been seen to move.
    pub movers: IndexSet<SpriteId>,
    /// The median.
    pub work_of_a_frame: u64,
}

pub struct Player {
    pub sprite: SpriteId,
    /// The places of two keys that nearly always move it, in opposite directions.
    pub walking_keys: Option<[usize; 2]>,
}

/// What has been seen of one subject.
struct Record {
    subject: Subject,
    /// Whether the way that a game goes can depend on it.
    is_telling: bool,
    most_changes: u32,
    /// The trials in which a key has changed it, and the sum of those changes.
    times_steered: u32,
    steered_by: f64,
    /// For each key, how many more trials it has risen in than fallen.
    rises: [i32; KEYS_TRIED],
    /// The trials in which it has followed the pointer, and has not simply jumped to it.
    times_drawn: u32,
}

/// Waits for the walker to have done this much work.
struct Allowance(u64);

impl Observer for Allowance {
    fn after_frame(&mut self, walker: &mut Walker) -> bool {
        walker.work > self.0
    }
}

struct Surveyor {
    records: Vec<Record>,
    keys: usize,
    /// Those in which some key has changed something.
    lively_trials: u32,
    pointer_trials: u32,
    /// For each move.
    work_of_a_frame: Vec<u64>,
}

impl Survey {
    pub fn take(
        outline: &Outline,
        controls: &Controls,
        walker: &mut Walker,
        start: &Position,
        dice: &mut Dice,
    ) -> Survey {
        let mut surveyor = Surveyor {
            records: records(outline),
            keys: controls.keys.len().min(KEYS_TRIED),
            lively_trials: 0,
            pointer_trials: 0,
            work_of_a_frame: Vec::new(),
        };
        for _ in 0..PLAYS {
            walker.go_to(start);
            // A play that is aborted has still shown what it has.
            let _ = surveyor.play(walker, controls, dice);
        }
        surveyor.conclude()
    }
}

/// One for each thing that a block sets, but for those of clones.
fn records(outline: &Outline) -> Vec<Record> {
    let project = outline.playable().project();
    let mut in_conditions = IndexSet::new();
    let mut set = IndexSet::from([(SpriteId::STAGE, Field::Costume)]);
    for block in outline.blocks() {
        let stop = outline.stop(block);
        let gate = outline.gate_of(block);
        if let Some(condition) = gate.and_then(|gate| outline.condition(gate).block()) {
            condition
                .visit(&mut |inner| in_conditions.extend(read_by(inner, stop.sprite, project)));
        }
        let looks = [
            Field::X,
            Field::Y,
            Field::Direction,
            Field::Costume,
            Field::Visible,
        ];
        let own = looks.map(|field| (stop.sprite, field));
        let named = read_by(&stop.block, stop.sprite, project);
        let all = own.into_iter().chain(named);
        set.extend(all.filter(|(_, field)| field.is_set_by(stop.block.opcode)));
    }
    let record = |key: (SpriteId, Field)| Record {
        is_telling: !matches!(key.1, Field::Stored(..)) || in_conditions.contains(&key),
        subject: Subject {
            owner: key.0.into(),
            field: key.1,
        },
        most_changes: 0,
        times_steered: 0,
        steered_by: 0.0,
        rises: [0; KEYS_TRIED],
        times_drawn: 0,
    };
    set.into_iter().take(MOST_SUBJECTS).map(record).collect()
}

fn read_by(block: &Block, sprite: SpriteId, project: &Project) -> Option<(SpriteId, Field)> {
    let subject = Subject::of(block, Identity::from(sprite), project)?;
    Some((subject.owner.sprite, subject.field))
}

impl Surveyor {
    fn play(
        &mut self,
        walker: &mut Walker,
        controls: &Controls,
        dice: &mut Dice,
    ) -> Result<(), Abort> {
        let start = walker.machine.frame();
        let most_work = walker.work + WORK_OF_A_PLAY;
        let mut allowance = Allowance(walker.work + MOST_WORK_OF_A_PLAY);
        let mut next_trial = start;
        let mut changes = vec![0; self.records.len()];
        let mut before = self.read(&walker.machine);
        let mut chooser = Chooser::new(controls, dice.split(), None);
        while walker.machine.frame() < start + FRAMES_OF_A_PLAY && walker.work < most_work {
            let next = chooser.next(&mut walker.machine);
            let work_before = walker.work;
            let frames = walker.make(&next, &mut allowance)?.unwrap_or(next.frames);
            self.work_of_a_frame
                .push((walker.work - work_before) / u64::from(frames));
            let now = self.read(&walker.machine);
            for (at, record) in self.records.iter_mut().enumerate() {
                changes[at] += u32::from(now[at] != before[at]);
                record.most_changes = record.most_changes.max(changes[at]);
            }
            before = now;
            if walker.machine.frame() >= next_trial {
                next_trial = walker.machine.frame() + FRAMES_BETWEEN_TRIALS;
                self.try_keys(walker, &mut allowance)?;
                if controls.follows_pointer {
                    self.try_pointer(walker, &mut allowance)?;
                }
                chooser = Chooser::new(controls, dice.split(), Some(&next));
            }
        }
        Ok(())
    }

    fn read(&self, machine: &Machine) -> Vec<f64> {
        let read = |record: &Record| {
            record
                .subject
                .read(machine)
                .map_or(0.0, |it| it.to_number())
        };
        self.records.iter().map(read).collect()
    }

    /// What the subjects come to by each move. None if the work runs out. The walker comes back.
    fn trial(
        &self,
        walker: &mut Walker,
        moves: impl IntoIterator<Item = Move>,
        allowance: &mut Allowance,
    ) -> Result<Option<Vec<Vec<f64>>>, Abort> {
        let here = walker.position();
        let mut readings = Vec::new();
        for next in moves {
            if walker.work > allowance.0 || walker.make(&next, allowance)?.is_some() {
                return Ok(None);
            }
            readings.push(self.read(&walker.machine));
            walker.go_to(&here);
        }
        Ok(Some(readings))
    }

    fn try_pointer(&mut self, walker: &mut Walker, allowance: &mut Allowance) -> Result<(), Abort> {
        let moves = CORNERS.map(|corner| Move::pointing(corner, FRAMES_OF_A_TRIAL));
        let Some(readings) = self.trial(walker, moves, allowance)? else {
            return Ok(());
        };
        self.pointer_trials += 1;
        // What goes half the way in a moment can be put anywhere, so its place is no progress.
        let far = f64::from(CORNERS[1][1]);
        for (at, record) in self.records.iter_mut().enumerate() {
            let gap = (readings[0][at] - readings[1][at]).abs();
            record.times_drawn += u32::from(gap > 0.0 && gap < far);
        }
        Ok(())
    }

    fn try_keys(&mut self, walker: &mut Walker, allowance: &mut Allowance) -> Result<(), Abort> {
        let held = [Keys::NONE]
            .into_iter()
            .chain((0..self.keys).map(Keys::only));
        let moves = held.map(|keys| Move::holding(keys, FRAMES_OF_A_TRIAL));
        let Some(mut readings) = self.trial(walker, moves, allowance)? else {
            return Ok(());
        };
        let unsteered = readings.remove(0);
        let mut largest = vec![0.0_f64; self.records.len()];
        for (key, steered) in readings.into_iter().enumerate() {
            for (at, value) in steered.into_iter().enumerate() {
                let change = value - unsteered[at];
                if change != 0.0 && change.is_finite() {
                    self.records[at].rises[key] += change.signum() as i32;
                    largest[at] = largest[at].max(change.abs());
                }
            }
        }
        self.lively_trials += u32::from(largest.iter().any(|change| *change > 0.0));
        for (record, change) in self.records.iter_mut().zip(largest) {
            record.times_steered += u32::from(change > 0.0);
            record.steered_by += change;
        }
        Ok(())
    }

    fn conclude(mut self) -> Survey {
        self.work_of_a_frame.sort_unstable();
        let median = self.work_of_a_frame.get(self.work_of_a_frame.len() / 2);
        let mut survey = Survey {
            work_of_a_frame: median.copied().unwrap_or_default(),
            ..Survey::default()
        };
        self.records
            .sort_by_key(|record| std::cmp::Reverse(record.times_steered));
        for record in &self.records {
            let Subject { owner, field } = &record.subject;
            let is_steered = record.times_steered * 3 > self.lively_trials;
            let is_known_player = survey.players.iter().any(|it| it.sprite == owner.sprite);
            let is_restless = record.most_changes > CHANGES_OF_A_MILESTONE;
            if matches!(field, Field::X | Field::Y) && record.most_changes > 1 {
                survey.movers.insert(owner.sprite);
            }
            match field {
                Field::X | Field::Y | Field::Direction if is_steered && !is_known_player => {
                    survey.players.push(Player {
                        sprite: owner.sprite,
                        walking_keys: self.walking_keys(owner.sprite),
                    });
                }
                Field::Stored(Store::Variable, _) if is_steered && is_restless => {
                    let usual = record.steered_by / f64::from(record.times_steered);
                    survey.steered_numbers.push((record.subject.clone(), usual));
                }
                _ if record.is_telling && !is_restless && !is_steered => {
                    survey.milestones.push(record.subject.clone());
                }
                _ => {}
            }
        }
        for record in &self.records {
            let Subject { owner, field } = &record.subject;
            if matches!(field, Field::X | Field::Y)
                && record.times_drawn * 3 > self.pointer_trials
                && survey.players.iter().all(|it| it.sprite != owner.sprite)
            {
                survey.players.push(Player {
                    sprite: owner.sprite,
                    walking_keys: None,
                });
            }
        }
        survey.players.truncate(MOST_PLAYERS);
        survey.steered_numbers.truncate(MOST_STEERED_NUMBERS);
        // A variable that a condition reads says more than how some sprite looks.
        let is_look = |subject: &Subject| !matches!(subject.field, Field::Stored(..));
        survey.milestones.sort_by_key(is_look);
        survey.milestones.truncate(MOST_MILESTONES);
        survey
    }

    fn walking_keys(&self, sprite: SpriteId) -> Option<[usize; 2]> {
        let is_across =
            |it: &&Record| it.subject.owner.sprite == sprite && it.subject.field == Field::X;
        let rises = self.records.iter().find(is_across)?.rises;
        let key_for = |way: i32| {
            let key = (0..self.keys).max_by_key(|key| rises[*key] * way)?;
            (rises[key] * way * 2 > self.lively_trials as i32).then_some(key)
        };
        Some([key_for(-1)?, key_for(1)?])
    }
}

//! The sound blocks. A run keeps only their time; the window plays what it finds in
//! [`Machine::plays`].

use crate::engine::compile::{SoundId, SoundOp, SpriteId, Then};
use crate::engine::vm::Machine;
use crate::engine::vm::digest::World;
use crate::engine::vm::scheduler::Flow;
use crate::engine::vm::target::TargetId;
use crate::engine::vm::thread::Until;
use crate::model::digest::Digester;
use crate::model::value::maths;

/// The pitch effect counts tenths of a semitone, and goes three octaves either way.
const OCTAVE: f64 = 120.0;
const MOST_PITCH: f64 = 3.0 * OCTAVE;

/// A target's volume and sound effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mix {
    pub volume: f64,
    /// In tenths of a semitone.
    pub pitch: f64,
    pub pan: f64,
}

impl Default for Mix {
    fn default() -> Self {
        Mix {
            volume: 100.0,
            pitch: 0.0,
            pan: 0.0,
        }
    }
}

impl Mix {
    pub fn speed(self) -> f64 {
        maths::exp2(self.pitch / OCTAVE)
    }

    pub fn digest(self, digester: &mut Digester) {
        let Mix { volume, pitch, pan } = self;
        digester.numbers([volume, pitch, pan]);
    }
}

/// A sound that is playing. Each plays for one sprite or clone at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    /// Tells one start of a sound from the next.
    pub serial: u64,
    pub sprite: SpriteId,
    pub sound: SoundId,
    pub mix: Mix,
    /// None once the clone that started it is gone. The sound plays on, and no effect reaches it.
    pub(in crate::engine::vm) target: Option<TargetId>,
    /// Whether a `play sound until done` waits for it.
    pub(super) awaited: bool,
    /// When it ends by the run's clock, in milliseconds.
    end: f64,
}

impl Play {
    pub(in crate::engine::vm) fn digest(&self, world: &mut World<'_>) {
        let Play {
            serial: _,
            sprite,
            sound,
            mix,
            target,
            awaited,
            end,
        } = *self;
        world.digester.whole(sprite.0);
        world.digester.whole(sound.0);
        mix.digest(&mut world.digester);
        match target {
            Some(target) => world.name_target(target),
            None => world.digester.place(None),
        }
        world.digester.flag(awaited);
        world.add_moment(end);
    }
}

impl Machine {
    pub fn plays(&self) -> &[Play] {
        &self.state.plays
    }

    pub(in crate::engine::vm) fn sound(&mut self, op: &SoundOp) -> Flow {
        let mut mix = self.me().mix;
        match *op {
            SoundOp::Play(sound, then) => {
                return self
                    .chosen(sound)
                    .map_or(Flow::Next, |sound| self.play(sound, then));
            }
            SoundOp::StopAll => {
                self.state.plays.clear();
                return Flow::Next;
            }
            SoundOp::ClearEffects => {
                self.set_mix(Mix {
                    volume: mix.volume,
                    ..Mix::default()
                });
                return Flow::Next;
            }
            SoundOp::Pitch(amount) => {
                mix.pitch = self
                    .amount(amount, mix.pitch)
                    .clamp(-MOST_PITCH, MOST_PITCH)
            }
            SoundOp::Pan(amount) => mix.pan = self.amount(amount, mix.pan).clamp(-100.0, 100.0),
            SoundOp::Volume(amount) => {
                mix.volume = self.amount(amount, mix.volume).clamp(0.0, 100.0)
            }
        }
        self.set_mix(mix);
        // Scratch quirk: these three wait for the next frame, even without screen refresh.
        Flow::Park(Until::Time(0.0))
    }

    fn play(&mut self, sound: SoundId, then: Then) -> Flow {
        let sprite = self.me().sprite;
        let mix = self.me().mix;
        let length = self.program().project.targets[sprite.index()].sounds[sound.0 as usize].length;
        let state = &mut self.state;
        state
            .plays
            .retain(|play| (play.sprite, play.sound) != (sprite, sound));
        state.counters.plays_started += 1;
        let serial = state.counters.plays_started;
        let end = state.now + length.milliseconds() / mix.speed();
        state.plays.push(Play {
            serial,
            sprite,
            sound,
            mix,
            target: Some(state.turn.target),
            awaited: then == Then::Wait,
            end,
        });
        if then == Then::Wait {
            Flow::Park(Until::Silence(serial))
        } else {
            Flow::Next
        }
    }

    fn set_mix(&mut self, mix: Mix) {
        self.me_mut().mix = mix;
        let state = &mut self.state;
        for play in state
            .plays
            .iter_mut()
            .filter(|play| play.target == Some(state.turn.target))
        {
            if play.mix.pitch != mix.pitch {
                play.end = state.now + (play.end - state.now) * play.mix.speed() / mix.speed();
            }
            play.mix = mix;
        }
    }

    pub(in crate::engine::vm) fn end_due_sounds(&mut self) {
        let now = self.state.now;
        self.state.plays.retain(|play| play.end > now);
    }
}

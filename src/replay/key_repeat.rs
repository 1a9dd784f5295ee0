//! The repeats of a key that is held, for input that no real keyboard gives.

use crate::engine::compile::Key;
use crate::engine::vm::{Event, FRAMES_PER_SECOND};

/// A keyboard repeats the key that was pressed last, for as long as that is held: after half a
/// second, and from then on 30 times a second. Scratch starts a key's hats for each repeat, and
/// many a sprite walks by that alone.
#[derive(Clone, Default)]
pub struct KeyRepeat {
    /// With the frame of its first repeat.
    held: Option<(Key, u64)>,
}

impl KeyRepeat {
    const DELAY: u64 = FRAMES_PER_SECOND / 2;

    /// The key that repeats before a frame, given the frame's other events. It has to be asked for
    /// every frame.
    pub fn repeated_in(&mut self, frame: u64, events: &[Event]) -> Option<Key> {
        for event in events {
            let held = self.held.map(|(key, _)| key);
            match *event {
                Event::KeyDown(key) if held != Some(key) => {
                    self.held = Some((key, frame + KeyRepeat::DELAY))
                }
                Event::KeyUp(key) if held == Some(key) => self.held = None,
                _ => {}
            }
        }
        let (key, first_repeat) = self.held?;
        (frame >= first_repeat && !events.contains(&Event::KeyDown(key))).then_some(key)
    }
}

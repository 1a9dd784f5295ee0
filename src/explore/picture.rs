//! Draws the path that a play takes, over its last frame.

use super::play::Play;
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Playable, TargetId};
use crate::output::picture::{self, Painter, overlay};
use crate::replay::driver::Playback;

impl Play {
    /// A PNG with the path of this sprite, or else of those that the player steers.
    pub fn picture(&self, playable: &Playable, sprite: Option<SpriteId>) -> Vec<u8> {
        const SCALE: f64 = 1.5;
        const LONGEST_STEP: f32 = 70.0;
        let sprites = sprite.map_or(self.players.clone(), |sprite| vec![sprite]);
        let mut paths = vec![Vec::new(); sprites.len()];
        let mut playback = Playback::new(playable, &self.scenario);
        for frame in 1..=self.frames {
            playback.run_to(frame);
            for (sprite, path) in sprites.iter().zip(&mut paths) {
                let view = playback.machine.target(TargetId::at(sprite.index()));
                path.push(view.position().map(|along| along as f32));
            }
        }
        let mut pixmap = Painter::default().picture(&mut playback.machine, SCALE);
        let mut canvas = picture::canvas(&mut pixmap);
        for (number, path) in paths.iter().enumerate() {
            // A sprite that is put back at its start has not gone along a line to get there.
            let is_step = |from: &[f32; 2], to: &[f32; 2]| {
                (to[0] - from[0]).abs().max((to[1] - from[1]).abs()) < LONGEST_STEP
            };
            for stretch in path.chunk_by(is_step) {
                overlay::trail(&mut canvas, stretch, overlay::accent(number + 1));
            }
        }
        picture::png(&pixmap)
    }
}

//! Writes a play as a test, which makes the same input and expects the same end.

use super::goal::Goal;
use super::play::Play;
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Event, Machine};
use crate::model::blocks::{Language, Opcode};
use crate::model::project::{Block, Input};
use crate::model::value::Value;
use crate::open::Loaded;
use crate::replay::driver::Playback;
use crate::text::{Care, StackPrinter, phrase};

pub const TESTS_HEADING: &str = "// Plays that `greenflag explore` has found. Add them at the end of the project's text,\n\
    // or run them on it with `greenflag test THIS-FILE --project PROJECT`.\n";

const MOST_VARIABLES_EXPECTED: usize = 8;

impl Play {
    /// It expects the goal, where that is a condition or a message. Otherwise it expects the
    /// variables and the players' places to be what they were at the play's end.
    pub fn as_test(&self, name: &str, goal: Option<&Goal>, loaded: &Loaded) -> String {
        let project = loaded.playable.project();
        let (sprite, conditions) = match goal.and_then(Goal::predicate) {
            Some(predicate) => (predicate.sprite, vec![predicate.condition]),
            None => {
                let mut playback = Playback::new(&loaded.playable, &self.scenario);
                playback.run_to(self.frames);
                (SpriteId::STAGE, self.end_state(&playback.machine))
            }
        };
        let mut blocks = self.input_blocks();
        blocks.extend(
            conditions
                .into_iter()
                .map(|condition| Block::new(Opcode::Expect, [condition])),
        );
        let seen_as = match sprite {
            SpriteId::STAGE => String::new(),
            _ => format!(" sprite={}", phrase(&project.targets[sprite.index()].name)),
        };
        let variant = match loaded.variant == crate::text::MAIN {
            true => String::new(),
            false => format!(" variant={}", phrase(&loaded.variant)),
        };
        let printer = StackPrinter::new(project, Language::ENGLISH, Care::Usual).for_tests();
        let blocks = printer.print(sprite.index(), &blocks);
        format!(
            "@test {name}{seen_as}{variant} seed={}\n{blocks}",
            self.scenario.seed
        )
    }

    fn input_blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut now = 0;
        let mut wait_for = |frame: u64, blocks: &mut Vec<Block>| {
            let frames = frame - std::mem::replace(&mut now, frame);
            blocks.extend(
                (frames > 0).then(|| Block::new(Opcode::WaitFrames, [number(frames as f64)])),
            );
        };
        for (frame, event) in &self.deeds {
            wait_for(frame - 1, &mut blocks);
            blocks.extend(match event {
                Event::KeyDown(key) => {
                    Some(Block::new(Opcode::Hold, [key.to_string().as_str().into()]))
                }
                Event::KeyUp(key) => Some(Block::new(
                    Opcode::Release,
                    [key.to_string().as_str().into()],
                )),
                Event::MouseMove(point) => Some(Block::new(Opcode::MoveMouse, point.map(number))),
                Event::MouseDown => Some(Block::new(Opcode::HoldButton, [])),
                Event::MouseUp => Some(Block::new(Opcode::ReleaseButton, [])),
                Event::Answer(text) => Some(Block::new(Opcode::GiveAnswer, [text.as_str().into()])),
                _ => None,
            });
        }
        wait_for(self.frames, &mut blocks);
        blocks
    }

    fn end_state(&self, machine: &Machine) -> Vec<Input> {
        let equals = |reporter: Block, value: Input| {
            Block::new(Opcode::Equals, [reporter.into(), value]).into()
        };
        let mut conditions = Vec::new();
        for view in machine.targets().filter(|it| !it.is_clone()) {
            if view.is_stage() {
                for (name, value) in view.variables().take(MOST_VARIABLES_EXPECTED) {
                    let variable = Block::new(Opcode::Variable, [name.into()]);
                    conditions.push(equals(variable, Input::Literal(value.clone())));
                }
                let backdrop = Block::new(Opcode::Backdrop, ["number".into()]);
                conditions.push(equals(backdrop, number(view.costume_number().into())));
            } else if self.players.is_empty() || self.players.contains(&view.sprite()) {
                for (axis, along) in ["x position", "y position"]
                    .into_iter()
                    .zip(view.position())
                {
                    let place = Block::new(Opcode::PropertyOf, [axis.into(), view.name().into()]);
                    let rounded = Block::new(Opcode::Round, [place.into()]);
                    conditions.push(equals(
                        rounded,
                        number(crate::model::value::number::round(along)),
                    ));
                }
            }
        }
        conditions
    }
}

fn number(number: f64) -> Input {
    Input::Literal(Value::Number(number))
}

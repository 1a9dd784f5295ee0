//! The inputs that a project listens to, as far as its scripts show.

use indexmap::IndexSet;

use crate::engine::compile::{Choice, Key, KeyChoice, Names, SpriteId};
use crate::model::blocks::{Menu, Opcode};
use crate::model::project::{Block, Input, Project};

/// Each set is in the order in which the project first names its members.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Controls {
    pub keys: IndexSet<Key>,
    /// Those that a click starts a script of, or that sense the mouse touching them. The stage can
    /// be one.
    pub clickable: IndexSet<SpriteId>,
    /// Whether anything depends on where the mouse is.
    pub follows_pointer: bool,
    /// Whether anything asks `mouse down?`.
    pub senses_button: bool,
    /// The texts that an answer is compared with.
    pub answers: IndexSet<String>,
    /// The reporters that an answer is compared with, each with the sprite that asks them.
    pub computed_answers: Vec<(SpriteId, Input)>,
    /// Whether anything asks a question.
    pub asks: bool,
}

/// What stands in for a key that a reporter names.
const USUAL_KEYS: [Key; 5] = [Key::Space, Key::Up, Key::Down, Key::Right, Key::Left];

impl Controls {
    /// Loose blocks never run, so they do not count.
    pub fn of(project: &Project) -> Controls {
        let mut blocks = Vec::new();
        for (target, sprite) in project.targets.iter().zip((0..).map(SpriteId)) {
            let scripts = target.scripts.iter().filter(|it| it.hat().is_some());
            for block in scripts.flat_map(|script| &script.blocks) {
                block.visit(&mut |inner| blocks.push((sprite, inner)));
            }
        }
        let mut answer_variables = IndexSet::new();
        for (_, block) in &blocks {
            if block.opcode == Opcode::SetVariable && is_answer(&block.inputs[1]) {
                answer_variables.insert(block.inputs[0].name());
            }
        }
        let mut controls = Controls::default();
        for (sprite, block) in blocks {
            controls.note_keys(block);
            controls.note_mouse(block, sprite);
            controls.note_answers(block, sprite, &answer_variables);
            controls.asks |= block.opcode == Opcode::Ask;
        }
        controls
    }

    pub fn uses_mouse(&self) -> bool {
        self.follows_pointer || self.senses_button || !self.clickable.is_empty()
    }

    /// Whether it runs the same, whatever a player does.
    pub fn are_none(&self) -> bool {
        self.keys.is_empty() && !self.uses_mouse() && !self.asks
    }

    fn note_keys(&mut self, block: &Block) {
        match (block.opcode, block.inputs.first()) {
            (Opcode::WhenKey | Opcode::KeyPressed, Some(Input::Literal(name))) => {
                match KeyChoice::of(name, &Names::default(), SpriteId::STAGE) {
                    KeyChoice::Key(key) => self.keys.extend([key]),
                    KeyChoice::Any => self.keys.extend([Key::Space]),
                    KeyChoice::None => {}
                }
            }
            (Opcode::KeyPressed | Opcode::WhenMakeyKey | Opcode::WhenMakeyKeys, Some(name)) => {
                match Key::from_name(&name.name()) {
                    Some(key) => self.keys.extend([key]),
                    None => self.keys.extend(USUAL_KEYS),
                }
            }
            _ => {}
        }
    }

    fn note_mouse(&mut self, block: &Block, sprite: SpriteId) {
        let mut slots = block.opcode.spec().slots.iter().zip(&block.inputs);
        let names_pointer = slots.any(|(slot, input)| {
            slot.kind.menu().is_some_and(Menu::offers_sprites) && input.name() == "_mouse_"
        });
        self.follows_pointer |= names_pointer;
        match block.opcode {
            Opcode::WhenClicked | Opcode::WhenStageClicked => self.clickable.extend([sprite]),
            Opcode::Touching | Opcode::WhenTouching if names_pointer => {
                self.clickable.extend([sprite])
            }
            Opcode::MouseX | Opcode::MouseY => self.follows_pointer = true,
            Opcode::MouseDown => self.senses_button = true,
            _ => {}
        }
    }

    fn note_answers(
        &mut self,
        block: &Block,
        sprite: SpriteId,
        answer_variables: &IndexSet<String>,
    ) {
        use Opcode::{Contains, Equals, Greater, Less};
        let (Equals | Contains | Greater | Less, [left, right]) = (block.opcode, &block.inputs[..])
        else {
            return;
        };
        let holds_answer = |input: &Input| {
            is_answer(input)
                || input.block().is_some_and(|inner| {
                    inner.opcode == Opcode::Variable
                        && answer_variables.contains(&inner.inputs[0].name())
                })
        };
        for (one, other) in [(left, right), (right, left)] {
            if !holds_answer(one) {
                continue;
            }
            let Input::Literal(value) = other else {
                self.computed_answers.push((sprite, other.clone()));
                continue;
            };
            // An input file has one line for an answer, as the answer box has.
            self.answers
                .insert(value.to_name().replace(['\n', '\r'], " "));
            if matches!(block.opcode, Greater | Less) {
                let sides = [-1.0, 1.0].map(|step| (value.to_number() + step).to_string());
                self.answers.extend(sides);
            }
        }
    }
}

fn is_answer(input: &Input) -> bool {
    input
        .block()
        .is_some_and(|block| block.opcode == Opcode::Answer)
}

//! The inputs that a project listens to, as far as its scripts show.

use indexmap::IndexSet;

use crate::engine::compile::{Choice, Key, KeyChoice, Names, SpriteId};
use crate::model::blocks::{Menu, Opcode};
use crate::model::project::{Block, Input, MonitorLook, Project};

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
    /// What else may give an answer that matters, each with the sprite that asks.
    pub computed_answers: Vec<(SpriteId, AnswerSource)>,
    /// Whether anything asks a question.
    pub asks: bool,
    /// Whether there is a slider, or a sprite that can be dragged.
    pub takes_dragging: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AnswerSource {
    /// It is compared with the answer, or with something that is made of the answer.
    Value(Input),
    /// The answer is looked up in the list of this name.
    List(String),
}

/// What an answer may have got into.
#[derive(Default)]
struct Carriers {
    variables: IndexSet<String>,
    /// Whether one is passed to a custom block.
    is_passed: bool,
}

impl Carriers {
    fn note(&mut self, block: &Block) {
        if block.inputs.iter().any(|it| self.is_in(it)) {
            match block.opcode {
                Opcode::SetVariable => self.variables.extend([block.inputs[0].name()]),
                Opcode::Call => self.is_passed = true,
                _ => {}
            }
        }
    }

    fn is_in(&self, input: &Input) -> bool {
        input.holds(|block| match block.opcode {
            Opcode::Answer => true,
            Opcode::Variable => self.variables.contains(&block.inputs[0].name()),
            Opcode::Parameter => self.is_passed,
            _ => false,
        })
    }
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
        let mut carriers = Carriers::default();
        for (_, block) in &blocks {
            carriers.note(block);
            if block.opcode == Opcode::SetVariable && is_answer(&block.inputs[1]) {
                answer_variables.insert(block.inputs[0].name());
            }
        }
        let mut controls = Controls::default();
        for target in &project.targets {
            let mut looks = target.monitors.iter().map(|it| &it.look);
            controls.takes_dragging |=
                target.draggable || looks.any(|it| *it == MonitorLook::Slider);
        }
        for (sprite, block) in blocks {
            controls.note_keys(block);
            controls.note_mouse(block, sprite);
            controls.note_answers(block, &answer_variables);
            controls.note_computed_answers(block, sprite, &carriers);
            controls.asks |= block.opcode == Opcode::Ask;
        }
        controls
    }

    /// Adds the keys and the mouse that a condition from outside the project asks about.
    pub fn note_condition(&mut self, condition: &Input, sprite: SpriteId) {
        if let Some(block) = condition.block() {
            block.visit(&mut |inner| {
                self.note_keys(inner);
                self.note_mouse(inner, sprite);
            });
        }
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
            Opcode::SetDragMode => self.takes_dragging |= block.inputs[0].name() == "draggable",
            _ => {}
        }
    }

    fn note_answers(&mut self, block: &Block, answer_variables: &IndexSet<String>) {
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

    fn note_computed_answers(&mut self, block: &Block, sprite: SpriteId, carriers: &Carriers) {
        use Opcode::{Contains, Equals, Greater, ItemNumber, Less, ListContains};
        let mut sources = Vec::new();
        match (block.opcode, &block.inputs[..]) {
            (ListContains, [list, item]) | (ItemNumber, [item, list]) if carriers.is_in(item) => {
                sources.push(AnswerSource::List(list.name()));
            }
            (Equals | Contains | Greater | Less, [left, right]) => {
                for (one, other) in [(left, right), (right, left)] {
                    if carriers.is_in(one) {
                        sources.extend(compared(one, other).into_iter().map(AnswerSource::Value));
                    }
                }
            }
            _ => {}
        }
        let is_written = |source: &AnswerSource| matches!(source, AnswerSource::Value(Input::Literal(it)) if self.answers.contains(&it.to_name()));
        sources.retain(|source| !is_written(source));
        self.computed_answers
            .extend(sources.into_iter().map(|source| (sprite, source)));
    }
}

/// The answers to try where something that is made of one is compared with another thing.
fn compared(made: &Input, other: &Input) -> Vec<Input> {
    const LONGEST_ANSWER: f64 = 200.0;
    match (made.block().map(|it| it.opcode), other) {
        (Some(Opcode::Length), Input::Literal(length)) => {
            let lengths =
                [-1.0, 0.0, 1.0].map(|step| (length.to_number() + step).min(LONGEST_ANSWER));
            lengths
                .map(|it| "a".repeat(it as usize).as_str().into())
                .into()
        }
        _ => vec![other.clone()],
    }
}

fn is_answer(input: &Input) -> bool {
    input
        .block()
        .is_some_and(|block| block.opcode == Opcode::Answer)
}

//! Compiles inputs and the blocks that report a value.

use std::cmp::Ordering;

use super::choices::SpriteId;
use super::emitter::{Emitter, Place};
use super::instruction::{
    DatePart, Function, Instruction, ListOp, Property, PropertyId, Reading, Sense,
};
use super::program::Readout;
use super::register::Reg;
use crate::model::blocks::{Menu, Opcode};
use crate::model::project::{Block, Effect, Input};
use crate::model::value::Value;

/// What JavaScript makes of a block that reports nothing.
const UNDEFINED: &str = "undefined";
/// What Scratch reports as the loudness where there is no microphone.
pub const NO_LOUDNESS: f64 = -1.0;

/// Whether working it out may do more than give a value: draw, wait, or change what sensing sees
/// afterwards.
pub fn has_effects(input: &Input) -> bool {
    input.may_draw()
        || input.holds(|block| {
            use Opcode::{ColorTouchingColor, Touching, TouchingColor, Translate};
            matches!(
                block.opcode,
                Touching | TouchingColor | ColorTouchingColor | Translate
            )
        })
}

/// The order that a comparing block asks about.
pub fn order(opcode: Opcode) -> Option<Ordering> {
    match opcode {
        Opcode::Less => Some(Ordering::Less),
        Opcode::Equals => Some(Ordering::Equal),
        Opcode::Greater => Some(Ordering::Greater),
        _ => None,
    }
}

fn reports_nothing(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::XScroll | Opcode::YScroll | Opcode::UserId)
        || !opcode.shape().reports()
}

impl<'a> Emitter<'a> {
    pub fn value(&mut self, input: &'a Input) -> Reg {
        self.value_in(input, Place::Anywhere)
    }

    /// An input that is only ever read as a number, so that typed text need not be parsed again.
    pub fn number(&mut self, input: &'a Input) -> Reg {
        match input {
            Input::Literal(value) => self.constant(value.to_number()),
            _ => self.value(input),
        }
    }

    pub fn condition(&mut self, input: &'a Input) -> Reg {
        match input {
            Input::Block(block) if !reports_nothing(block.opcode) => self.value(input),
            Input::Literal(value) => self.constant(value.to_bool()),
            _ => self.constant(false),
        }
    }

    /// The register that holds the input's value, which is `place` if that was worth it.
    pub fn value_in(&mut self, input: &'a Input, place: Place) -> Reg {
        match input {
            Input::Block(block) => self.report(block, place),
            Input::Literal(value) => self.constant(value.clone()),
            Input::Empty | Input::StageName(_) => self.constant(UNDEFINED),
        }
    }

    pub fn sense(&mut self, sense: Sense, place: Place) -> Reg {
        self.program.senses_touch |= matches!(
            sense,
            Sense::Touching(_) | Sense::TouchingColor(_) | Sense::ColorTouching(..)
        );
        let result = self.destination(place);
        self.emit(Instruction::Sense(result, sense));
        result
    }

    /// Emits an instruction on operands that are worked out first. Its result may take their
    /// temporaries.
    fn operation<const N: usize>(
        &mut self,
        inputs: &'a [Input],
        read: fn(&mut Self, &'a Input) -> Reg,
        place: Place,
        instruction: impl FnOnce(Reg, [Reg; N]) -> Instruction,
    ) -> Reg {
        let in_use = self.temporaries_in_use;
        let operands = std::array::from_fn(|at| read(self, &inputs[at]));
        self.temporaries_in_use = in_use;
        let result = self.destination(place);
        self.emit(instruction(result, operands));
        result
    }

    pub fn report(&mut self, block: &'a Block, place: Place) -> Reg {
        use {Instruction as I, Opcode as O};
        let inputs = &block.inputs[..];
        let mut binary = |read, instruction: fn(Reg, Reg, Reg) -> I| {
            self.operation(inputs, read, place, |result, [a, b]| {
                instruction(result, a, b)
            })
        };
        match block.opcode {
            O::Add => binary(Self::number, I::Add),
            O::Subtract => binary(Self::number, I::Subtract),
            O::Multiply => binary(Self::number, I::Multiply),
            O::Divide => binary(Self::number, I::Divide),
            O::Mod => binary(Self::number, I::Mod),
            O::Random => binary(Self::value, I::Random),
            O::And => binary(Self::condition, I::And),
            O::Or => binary(Self::condition, I::Or),
            O::Join => binary(Self::value, I::Join),
            O::Letter => binary(Self::value, I::Letter),
            O::Contains => binary(Self::value, I::Contains),
            opcode if let Some(order) = order(opcode) => {
                self.operation(inputs, Self::value, place, |result, [a, b]| {
                    I::Compare(order, result, a, b)
                })
            }
            O::Not => self.operation(inputs, Self::condition, place, |result, [a]| {
                I::Not(result, a)
            }),
            O::Length => self.operation(inputs, Self::value, place, |result, [a]| {
                I::Length(result, a)
            }),
            O::Round => self.operation(inputs, Self::number, place, |result, [a]| {
                I::Math(Function::Round, result, a)
            }),
            O::Math => match Menu::Function.position(&inputs[0].name()) {
                Some(at) => self.operation(&inputs[1..], Self::number, place, |result, [a]| {
                    I::Math(Function::MENU[at], result, a)
                }),
                None => self.constant(0.0),
            },

            O::Variable => self.as_it_is_now(self.variable(&inputs[0]), place),
            O::Counter => self.as_it_is_now(self.counter, place),
            O::Parameter | O::BooleanParameter => {
                // Of two parameters with one name, the last counts.
                match self.definition.and_then(|custom| {
                    custom
                        .parameters
                        .iter()
                        .rposition(|name| *name == inputs[0].name())
                }) {
                    Some(at) => self.operation(inputs, Self::value, place, |result, []| {
                        I::Parameter(result, at as u32)
                    }),
                    // The parts of a helper's failed expectation have its parameters as variables.
                    None if let Some(local) = self.local(&inputs[0].name()) => local,
                    None => self.constant(0.0),
                }
            }
            O::List | O::Item | O::ItemNumber | O::ListLength | O::ListContains => {
                self.list_reporter(block, place)
            }

            O::ClonesWhere | O::OfNewest => self.as_clones_see_it(block, place),
            O::Previous => self.previous(block, place),

            O::Loudness => self.constant(NO_LOUDNESS),
            O::Loud | O::Online => self.constant(false),
            O::Username => self.constant(Value::EMPTY),
            opcode if reports_nothing(opcode) => self.constant(UNDEFINED),
            opcode if opcode.spec().category.offline_name().is_some() => {
                self.device_reporter(block)
            }
            _ => {
                let in_use = self.temporaries_in_use;
                let sense = self.what_is_sensed(block);
                self.temporaries_in_use = in_use;
                match sense {
                    Some(sense) => self.sense(sense, place),
                    None => self.constant(0.0),
                }
            }
        }
    }

    /// A variable as an input. It is read where it lies, unless the block may park between two
    /// inputs: other scripts could change it meanwhile, so then it is copied first.
    fn as_it_is_now(&mut self, variable: Reg, place: Place) -> Reg {
        match self.may_park {
            true => self.operation(&[], Self::value, place, |result, []| {
                Instruction::Set(result, variable)
            }),
            false => variable,
        }
    }

    fn list_reporter(&mut self, block: &'a Block, place: Place) -> Reg {
        use Instruction as I;
        let inputs = &block.inputs[..];
        let list = self
            .list(&inputs[usize::from(matches!(block.opcode, Opcode::Item | Opcode::ItemNumber))]);
        match block.opcode {
            Opcode::Item => self.operation(inputs, Self::value, place, |result, [position]| {
                I::Item(result, list, position)
            }),
            Opcode::ItemNumber => self.operation(inputs, Self::value, place, |result, [item]| {
                I::List(list, ListOp::Find(result, item))
            }),
            Opcode::ListContains => {
                self.operation(&inputs[1..], Self::value, place, |result, [item]| {
                    I::List(list, ListOp::Contains(result, item))
                })
            }
            Opcode::ListLength => self.operation(inputs, Self::value, place, |result, []| {
                I::ListLength(result, list)
            }),
            _ => self.operation(inputs, Self::value, place, |result, []| {
                I::List(list, ListOp::Text(result))
            }),
        }
    }

    /// None where a menu holds nothing that Scratch knows, which reports 0.
    fn what_is_sensed(&mut self, block: &'a Block) -> Option<Sense> {
        use Opcode as O;
        let inputs = &block.inputs[..];
        Some(match block.opcode {
            O::XPosition => Sense::X,
            O::YPosition => Sense::Y,
            O::Touching => Sense::Touching(self.choice(&inputs[0])),
            O::TouchingColor => Sense::TouchingColor(self.choice(&inputs[0])),
            O::ColorTouchingColor => {
                Sense::ColorTouching(self.choice(&inputs[0]), self.choice(&inputs[1]))
            }
            O::KeyPressed => Sense::Key(self.choice(&inputs[0])),
            _ => Sense::Reading(self.reading(block)?),
        })
    }

    fn reading(&mut self, block: &'a Block) -> Option<Reading> {
        use Opcode as O;
        let inputs = &block.inputs[..];
        let number_or_name = || {
            if inputs[0].name() == "number" {
                Property::CostumeNumber
            } else {
                Property::CostumeName
            }
        };
        let sprite =
            |emitter: &Self, name: &Input| emitter.program.names.sprites.get(&name.name()).copied();
        Some(match block.opcode {
            O::Direction => Reading::Own(Property::Direction),
            O::Costume => Reading::Own(number_or_name()),
            O::Backdrop => Reading::Backdrop(number_or_name()),
            O::Size => Reading::Size,
            O::Volume => Reading::Own(Property::Volume),
            O::DistanceTo => Reading::Distance(self.choice(&inputs[0])),
            O::Answer => Reading::Answer,
            O::MouseDown => Reading::MouseDown,
            O::MouseX => Reading::MouseX,
            O::MouseY => Reading::MouseY,
            O::Timer => Reading::Timer,
            O::PropertyOf => Reading::Of(self.choice(&inputs[1]), self.property(&inputs[0].name())),
            O::Current => {
                Reading::Date(DatePart::MENU[Menu::DatePart.position(&inputs[0].name())?])
            }
            O::DaysSince2000 => Reading::DaysSince2000,
            O::Tempo => Reading::Tempo,
            O::TileAt => Reading::Tile(
                sprite(self, &inputs[2])?,
                self.number(&inputs[0]),
                self.number(&inputs[1]),
            ),
            O::TileHasFlag => Reading::TileFlag(
                sprite(self, &inputs[1])?,
                self.number(&inputs[0]),
                self.number(&inputs[2]),
            ),
            O::IsShown => Reading::IsShown(self.choice(&inputs[0])),
            O::EffectOf => Reading::Effect(
                Effect::ALL[Menu::Effect.position(&inputs[0].name())?],
                self.choice(&inputs[1]),
            ),
            O::SpeechOf => Reading::Speech(self.choice(&inputs[0])),
            O::ClonesOf => Reading::Clones(self.choice(&inputs[0])),
            O::TimesSent => Reading::TimesSent(self.choice(&inputs[0])),
            _ => return None,
        })
    }

    fn property(&mut self, name: &str) -> PropertyId {
        if let Some(known) = self.properties.get(name) {
            return *known;
        }
        let readouts =
            self.project
                .targets
                .iter()
                .zip((0..).map(SpriteId))
                .map(|(target, sprite)| {
                    let property = match (name, sprite == SpriteId::STAGE) {
                        ("volume", _) => Property::Volume,
                        ("x position", false) => Property::X,
                        ("y position", false) => Property::Y,
                        ("direction", false) => Property::Direction,
                        ("size", false) => Property::Size,
                        ("costume #", false) | ("backdrop #" | "background #", true) => {
                            Property::CostumeNumber
                        }
                        ("costume name", false) | ("backdrop name", true) => Property::CostumeName,
                        _ => {
                            return target
                                .variables
                                .iter()
                                .position(|variable| variable.name == name)
                                .map_or(Readout::Zero, |at| Readout::Variable(at as u32));
                        }
                    };
                    Readout::Property(property)
                });
        self.program.properties.push(readouts.collect());
        let id = PropertyId(self.program.properties.len() as u32 - 1);
        self.properties.insert(name.to_owned(), id);
        id
    }
}

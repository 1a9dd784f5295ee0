//! Measures how far a condition is from giving what a search wants of it.

use std::cmp::Ordering;

use super::outline::{Gate, Outline};
use crate::engine::compile::{SpriteId, order};
use crate::engine::vm::{Machine, TargetId};
use crate::model::blocks::Opcode;
use crate::model::project::{Block, Input, Project, STAGE_HEIGHT, STAGE_WIDTH};
use crate::model::stack;
use crate::model::value::Value;
use crate::replay::reporter::Reporter;

/// A condition as a sprite or any of its clones sees it, and what it should give.
#[derive(Clone, Debug, PartialEq)]
pub struct Predicate {
    pub condition: Input,
    pub wanted: bool,
    pub sprite: SpriteId,
    /// A test's own variables.
    pub locals: Vec<(String, Value)>,
}

impl Predicate {
    pub fn of_gate(gate: Gate, outline: &Outline) -> Predicate {
        Predicate {
            condition: outline.condition(gate).clone(),
            wanted: gate.wanted,
            sprite: outline.stop(gate.block).sprite,
            locals: Vec::new(),
        }
    }

    pub fn reporter(&self, input: &Input) -> Reporter {
        Reporter::of_test(input.clone(), self.locals.clone())
    }
}

/// A score that is one nearer is progress. A sprite that is one step nearer may be behind a wall.
/// So the two are kept apart, and the first counts for more.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Distance {
    pub count: f64,
    pub steps: f64,
}

impl Distance {
    /// Where there is nothing to measure to.
    const FAR: f64 = 1000.0;

    fn nearer(self, other: Distance) -> Distance {
        if other < self { other } else { self }
    }
}

impl std::iter::Sum for Distance {
    fn sum<I: Iterator<Item = Distance>>(distances: I) -> Distance {
        distances.fold(Distance::default(), |sum, next| Distance {
            count: sum.count + next.count,
            steps: sum.steps + next.steps,
        })
    }
}

/// When a condition is looked at.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    BetweenFrames,
    /// As its own block is about to ask it, when a custom block's parameters have their values.
    AtItsBlock,
}

pub struct Gauge {
    sprite: SpriteId,
    part: Part,
}

enum Part {
    /// The player can make it so at once, or nothing tells how near it is.
    Unknown,
    Comparison(Box<Comparison>),
    Holds(Reporter, bool),
    Touches(SpriteId),
    TouchesEdge,
    All(Vec<Part>),
    Any(Vec<Part>),
}

struct Comparison {
    sides: [Reporter; 2],
    order: Ordering,
    wanted: bool,
    is_of_places: bool,
}

impl Gauge {
    pub fn new(predicate: &Predicate, occasion: Occasion, project: &Project) -> Gauge {
        let builder = Builder {
            predicate,
            occasion,
            project,
        };
        Gauge {
            sprite: predicate.sprite,
            part: builder.part(&predicate.condition, predicate.wanted),
        }
    }

    /// Whether it can tell one state from another.
    pub fn is_telling(&self) -> bool {
        self.part.is_telling()
    }

    /// For whichever of the sprite and its clones is nearest.
    pub fn measure(&mut self, machine: &mut Machine) -> Distance {
        const MOST_CLONES_ASKED: usize = 16;
        let family = machine.targets().filter(|it| it.sprite() == self.sprite);
        let askers: Vec<_> = family.map(|it| it.id).take(MOST_CLONES_ASKED).collect();
        let distances = askers.into_iter().map(|id| self.measure_for(machine, id));
        distances.reduce(Distance::nearer).unwrap_or_default()
    }

    pub fn measure_for(&mut self, machine: &mut Machine, asker: TargetId) -> Distance {
        self.part.measure(machine, asker)
    }
}

struct Builder<'a> {
    predicate: &'a Predicate,
    occasion: Occasion,
    project: &'a Project,
}

impl Builder<'_> {
    fn part(&self, condition: &Input, wanted: bool) -> Part {
        let Some(block) = condition.block() else {
            return Part::Unknown;
        };
        let inputs = &block.inputs;
        match block.opcode {
            Opcode::Not => stack::deeper(|| self.part(&inputs[0], !wanted)),
            Opcode::And | Opcode::Or => {
                let parts = inputs
                    .iter()
                    .map(|it| stack::deeper(|| self.part(it, wanted)));
                match (block.opcode == Opcode::And) == wanted {
                    true => Part::All(parts.collect()),
                    false => Part::Any(parts.collect()),
                }
            }
            Opcode::Touching if wanted => match self.project.sprite_index(&inputs[0].name()) {
                Some(sprite) => Part::Touches(SpriteId(sprite as u32)),
                None if inputs[0].name() == "_edge_" => Part::TouchesEdge,
                None => Part::Unknown,
            },
            _ if condition.may_draw() || condition.holds(|it| self.is_opaque(it)) => Part::Unknown,
            opcode if let Some(order) = order(opcode) => Part::Comparison(Box::new(Comparison {
                sides: [0, 1].map(|side| self.predicate.reporter(&inputs[side])),
                order,
                wanted,
                is_of_places: condition.holds(reads_place),
            })),
            _ => Part::Holds(self.predicate.reporter(condition), wanted),
        }
    }

    fn is_opaque(&self, reporter: &Block) -> bool {
        use Opcode::*;
        match reporter.opcode {
            Parameter | BooleanParameter => self.occasion == Occasion::BetweenFrames,
            KeyPressed | MouseDown | Touching | TouchingColor | ColorTouchingColor => true,
            _ => false,
        }
    }
}

fn reads_place(reporter: &Block) -> bool {
    use Opcode::*;
    match reporter.opcode {
        XPosition | YPosition | Direction | DistanceTo | MouseX | MouseY => true,
        PropertyOf => reporter.inputs[0].name().ends_with(" position"),
        _ => false,
    }
}

impl Part {
    fn is_telling(&self) -> bool {
        match self {
            Part::Unknown => false,
            Part::All(parts) | Part::Any(parts) => parts.iter().any(Part::is_telling),
            _ => true,
        }
    }

    fn measure(&mut self, machine: &mut Machine, asker: TargetId) -> Distance {
        let in_steps = |steps| Distance { count: 0.0, steps };
        match self {
            Part::Unknown => Distance::default(),
            Part::Comparison(comparison) => comparison.measure(machine, asker),
            Part::Holds(reporter, wanted) => {
                let holds = reporter.value(machine, asker).map(|it| it.to_bool());
                Distance {
                    count: f64::from(holds != Some(*wanted)),
                    steps: 0.0,
                }
            }
            Part::Touches(other) => in_steps(steps_to(machine, asker, *other)),
            Part::TouchesEdge => {
                let [x, y] = machine.target(asker).position();
                let room = (STAGE_WIDTH / 2.0 - x.abs()).min(STAGE_HEIGHT / 2.0 - y.abs());
                in_steps(room.max(0.0))
            }
            Part::All(parts) => parts
                .iter_mut()
                .map(|part| part.measure(machine, asker))
                .sum(),
            Part::Any(parts) => {
                let telling = parts.iter_mut().filter(|part| part.is_telling());
                let distances = telling.map(|part| part.measure(machine, asker));
                distances.reduce(Distance::nearer).unwrap_or_default()
            }
        }
    }
}

/// From a target to the nearest that shows of a sprite and its clones.
fn steps_to(machine: &Machine, asker: TargetId, other: SpriteId) -> f64 {
    let asker = machine.target(asker);
    let [x, y] = asker.position();
    let mut nearest = Distance::FAR;
    for view in machine.targets() {
        if view.sprite() == other && view.id != asker.id && view.is_visible() && asker.is_visible()
        {
            let [across, up] = [view.position()[0] - x, view.position()[1] - y];
            nearest = nearest.min((across * across + up * up).sqrt());
        }
    }
    nearest
}

impl Comparison {
    fn measure(&mut self, machine: &mut Machine, asker: TargetId) -> Distance {
        let sides = self.sides.each_mut();
        let [left, right] = sides.map(|side| side.value(machine, asker).unwrap_or(Value::EMPTY));
        if (left.compare(&right) == self.order) == self.wanted {
            return Distance::default();
        }
        // Words, and numbers that are equal and must not be, are one change away.
        let gap = (left.to_number_or_nan() - right.to_number_or_nan()).abs();
        let is_strict = self.wanted != (self.order == Ordering::Equal);
        let size = match gap.is_finite() {
            true => gap + f64::from(is_strict || gap == 0.0),
            false => 1.0,
        };
        let [count, steps] = if self.is_of_places {
            [0.0, size]
        } else {
            [size, 0.0]
        };
        Distance { count, steps }
    }
}

//! The reporters that look at a sprite, the stage, the user or the clock.

use crate::engine::compile::{DatePart, Program, Property, Reading, Readout, Reg, Sense, Who};
use crate::engine::stage::Bounds;
use crate::engine::vm::Machine;
use crate::engine::vm::target::{Target, original};
use crate::model::project::Art;
use crate::model::value::number::{floor, nearest, round};
use crate::model::value::{Rgb, Value};

const DAY_MS: f64 = 86_400_000.0;
/// A run starts at midnight, UTC, on Wednesday 1 January 2025.
const FIRST_DAY_SINCE_2000: f64 = 9132.0;
const FIRST_YEAR: u64 = 2025;
/// Counted from Sunday as 0.
const FIRST_WEEKDAY: u64 = 3;
/// What `distance to` reports on the stage, or for a sprite that is not there.
const NO_DISTANCE: f64 = 10_000.0;
/// A flag is a bit that `@costume` gives a tile, to say that it is solid, say. Flags count from 0,
/// and tiles from 1, as costumes do.
const FLAGS_OF_A_TILE: usize = 8;

impl Machine {
    /// The commonest senses are told apart here, where each result's type is known and no other's
    /// cost is paid.
    // Inlined, since a call would slow every sensing block.
    #[inline(always)]
    pub(in crate::engine::vm) fn sense(&mut self, result: Reg, sense: &Sense, program: &Program) {
        let holds = match *sense {
            Sense::X => {
                return self
                    .state
                    .write(result, tidied(self.me().position[0]).into());
            }
            Sense::Y => {
                return self
                    .state
                    .write(result, tidied(self.me().position[1]).into());
            }
            Sense::Touching(who) => self.touches(self.chosen(who)),
            Sense::TouchingColor(sought) => self.touches_color(self.chosen(sought).0, None),
            Sense::ColorTouching(own, sought) => {
                self.touches_color(self.chosen(sought).0, Some(self.chosen(own).0))
            }
            Sense::Key(key) => self.state.keyboard.is_down(self.chosen(key)),
            Sense::Reading(ref reading) => {
                let value = self.reading(reading, program);
                return self.state.write(result, value);
            }
        };
        self.state.write(result, holds.into());
    }

    #[inline]
    fn touches_color(&mut self, sought: Rgb, own: Option<Rgb>) -> bool {
        self.state
            .stage
            .touches_color(&mut self.senses, self.state.turn.target, sought, own)
    }

    #[inline(never)]
    fn reading(&self, reading: &Reading, program: &Program) -> Value {
        match *reading {
            Reading::Size => round(self.me().size).into(),
            Reading::Own(property) => self.property(self.me(), property),
            Reading::Backdrop(property) => self.property(&self.state.targets[0], property),
            Reading::Of(who, property) => {
                let target = match self.chosen(who) {
                    Who::Stage => &self.state.targets[0],
                    Who::Sprite(sprite) => &self.state.targets[sprite.index()],
                    _ => return Value::ZERO,
                };
                match program.properties[property.0 as usize][target.sprite.index()] {
                    Readout::Property(property) => self.property(target, property),
                    Readout::Variable(index) => {
                        self.state.memory[(target.variables + index) as usize].clone()
                    }
                    Readout::Zero => Value::ZERO,
                }
            }
            Reading::Distance(who) => {
                let ([x, y], place) = (
                    self.me().position,
                    self.place_of(self.chosen(who))
                        .filter(|_| !self.me().is_stage()),
                );
                place
                    .map_or(NO_DISTANCE, |[to_x, to_y]| {
                        ((x - to_x) * (x - to_x) + (y - to_y) * (y - to_y)).sqrt()
                    })
                    .into()
            }
            Reading::KeyPulse(key) => {
                // Makey Makey's hat starts its script when this turns true. So that it starts again
                // and again while the key is held, this is false in every other frame.
                (self.state.keyboard.is_down(self.chosen(key)) && self.state.frame % 2 == 1).into()
            }
            Reading::KeySequence(keys) => self
                .state
                .keyboard
                .ends_with(&self.read(keys).to_string(), self.state.frame)
                .into(),
            Reading::IsShown(who) => self.is_shown(self.chosen(who)).into(),
            Reading::Effect(effect, who) => self.effect_of(self.chosen(who), effect).into(),
            Reading::PreviousLocal(local) => self.previous_local(local),
            Reading::Speech(who) => self.speech_of(self.chosen(who)),
            Reading::Clones(who) => (self.clones_of(self.chosen(who)).count() as f64).into(),
            Reading::TimesSent(message) => {
                let times = self.chosen(message).map_or(0, |message| {
                    self.state.counters.sent.totals()[message.0 as usize]
                });
                (times as f64).into()
            }
            Reading::MouseX => self.state.mouse.position()[0].into(),
            Reading::MouseY => self.state.mouse.position()[1].into(),
            Reading::MouseDown => self.state.mouse.down.into(),
            Reading::Answer => self.state.answer.clone(),
            Reading::Timer => ((self.state.timer_now - self.state.timer_start) / 1000.0).into(),
            Reading::Date(part) => (date(part, self.state.now as u64) as f64).into(),
            Reading::DaysSince2000 => {
                ((FIRST_DAY_SINCE_2000 * DAY_MS + self.state.now) / DAY_MS).into()
            }
            Reading::Tempo => self.state.tempo.into(),
            Reading::Tile(sprite, column, row) => {
                let mut costumes = self.program().project.targets[sprite.index()]
                    .costumes
                    .iter();
                let tile = costumes
                    .find_map(|costume| {
                        if let Art::Tiles(map) = &costume.art {
                            Some(map)
                        } else {
                            None
                        }
                    })
                    .and_then(|map| {
                        map.cells.get(
                            index(self.number(row), map.rows())? * map.columns
                                + index(self.number(column), map.columns)?,
                        )
                    });
                tile.map_or(0.0, |tile| f64::from(*tile)).into()
            }
            Reading::TileFlag(sprite, tile, flag) => {
                let tiles = &self.program().project.targets[sprite.index()].costumes;
                let found = index(floor(self.number(tile)) - 1.0, tiles.len())
                    .zip(index(self.number(flag), FLAGS_OF_A_TILE));
                found
                    .is_some_and(|(tile, flag)| tiles[tile].flags.0 >> flag & 1 == 1)
                    .into()
            }
        }
    }

    fn property(&self, target: &Target, property: Property) -> Value {
        match property {
            Property::X => target.position[0].into(),
            Property::Y => target.position[1].into(),
            Property::Direction => target.direction.into(),
            Property::CostumeNumber => f64::from(target.costume + 1).into(),
            Property::CostumeName => {
                let costumes = &self.program().project.targets[target.sprite.index()].costumes;
                Value::from_name(&costumes[target.costume as usize].name)
            }
            Property::Size => target.size.into(),
            Property::Volume => target.mix.volume.into(),
        }
    }

    // Inlined, since a call would slow every sensing block.
    #[inline(always)]
    fn touches(&mut self, who: Who) -> bool {
        let id = self.state.turn.target;
        let stage = &mut self.state.stage;
        match who {
            Who::Sprite(sprite) => stage.touches_sprite(&mut self.senses, id, original(sprite)),
            Who::Mouse => stage.touches_point(id, self.state.mouse.point()),
            Who::Edge => {
                let bounds = stage.hull_bounds(id);
                let edge = Bounds::STAGE;
                bounds.left < edge.left
                    || bounds.right > edge.right
                    || bounds.top > edge.top
                    || bounds.bottom < edge.bottom
            }
            _ => false,
        }
    }
}

/// Scratch quirk: a sprite's own `x position` is rounded if it is very near a whole number, which
/// hides the error of moving at an angle. `x position of` another sprite is not.
#[inline]
fn tidied(coordinate: f64) -> f64 {
    let whole = nearest(coordinate).copysign(coordinate);
    if (coordinate - whole).abs() < 1e-9 {
        whole
    } else {
        coordinate
    }
}

/// A number as a place among `count`, from 0. None if it lies outside.
fn index(number: f64, count: usize) -> Option<usize> {
    (number >= 0.0 && number < count as f64).then_some(number as usize)
}

fn date(part: DatePart, elapsed_ms: u64) -> u64 {
    let seconds = elapsed_ms / 1000;
    let days = elapsed_ms / DAY_MS as u64;
    let mut year = FIRST_YEAR;
    let mut month = 0;
    let mut day = days;
    loop {
        let leap =
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = [
            31,
            28 + u64::from(leap),
            31,
            30,
            31,
            30,
            31,
            31,
            30,
            31,
            30,
            31,
        ][month];
        if day < length {
            break;
        }
        (day, year, month) = (
            day - length,
            year + u64::from(month == 11),
            (month + 1) % 12,
        );
    }
    match part {
        DatePart::Year => year,
        DatePart::Month => month as u64 + 1,
        DatePart::Date => day + 1,
        DatePart::DayOfWeek => (days + FIRST_WEEKDAY) % 7 + 1,
        DatePart::Hour => seconds / 3600 % 24,
        DatePart::Minute => seconds / 60 % 60,
        DatePart::Second => seconds % 60,
    }
}

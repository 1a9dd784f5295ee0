//! One line of a block: its words, icons and slots, side by side.

use rustc_hash::FxHashMap;

use super::Element;
use super::outline;
use super::outline::Icon;
use crate::model::blocks::{Language, Menu, Opcode, Shape, SlotKind};
use crate::model::diagnostic::excerpt;
use crate::model::project::{Block, Input, Part};
use crate::model::value::Rgb;
use crate::output::picture::{Area, Color, Font, Typesetter};

pub const FONT: Font = Font {
    size: 12.0,
    line: 16.0,
};
const SPACE: f64 = 4.0;
const SLOT_HEIGHT: f64 = 19.0;
const WHITE: Color = [255; 4];
const INK: Color = [0x3b, 0x42, 0x59, 255];

#[derive(Default)]
pub struct Row {
    pieces: Vec<Piece>,
    pub width: f64,
    pub height: f64,
}

pub struct Piece {
    size: [f64; 2],
    look: Look,
}

enum Look {
    Words(String, Color),
    Icon(Icon, Color),
    /// With its fill and its border.
    Slot(Contour, (Color, Color), Row),
}

#[derive(Clone, Copy, PartialEq)]
enum Contour {
    Round,
    Pointed,
    Square,
}

impl Row {
    pub fn around(piece: Piece) -> Row {
        Row::of([piece])
    }

    fn of(pieces: impl IntoIterator<Item = Piece>) -> Row {
        let pieces: Vec<Piece> = pieces.into_iter().collect();
        let width = (pieces
            .iter()
            .map(|piece| piece.size[0] + SPACE)
            .sum::<f64>()
            - SPACE)
            .max(0.0);
        Row {
            width,
            height: pieces.iter().map(|piece| piece.size[1]).fold(0.0, f64::max),
            pieces,
        }
    }

    /// Adds its elements, from a left edge and along a middle line.
    pub fn place(&self, [mut left, middle]: [f64; 2], elements: &mut Vec<(Area, Element)>) {
        for Piece { size, look } in &self.pieces {
            let area = Area::new([left, middle - size[1] / 2.0], *size);
            let outlined = |path, (fill, border)| (area, Element::Outline { path, fill, border });
            match look {
                Look::Words(words, color) => {
                    elements.push((area, Element::Words(words.clone(), *color)))
                }
                Look::Icon(icon, color) => elements.extend(
                    outline::icon(*icon, area).map(|path| outlined(path, (*color, *color))),
                ),
                Look::Slot(contour, colors, row) => {
                    let path = match contour {
                        Contour::Round => outline::rounded(area, 14.0),
                        Contour::Pointed => outline::pointed(area),
                        Contour::Square => outline::rounded(area, 3.0),
                    };
                    elements.extend(path.map(|path| outlined(path, *colors)));
                    row.place([left + (size[0] - row.width) / 2.0, middle], elements);
                }
            }
            left += size[0] + SPACE;
        }
    }
}

/// A block's fill and its border.
pub fn colors(block: &Block) -> (Color, Color) {
    let Rgb([red, green, blue]) = if block.opcode == Opcode::Unknown {
        Rgb([0xed, 0x42, 0x42])
    } else {
        block.opcode.spec().category.color()
    };
    (
        [red, green, blue, 255],
        darker([red, green, blue, 255], 0.8),
    )
}

fn darker([red, green, blue, alpha]: Color, by: f32) -> Color {
    let [red, green, blue] = [red, green, blue].map(|level| (f32::from(level) * by) as u8);
    [red, green, blue, alpha]
}

fn slot(contour: Contour, colors: (Color, Color), row: Row) -> Piece {
    let height = if row.height < SLOT_HEIGHT {
        SLOT_HEIGHT
    } else {
        row.height + 5.0
    };
    let padding = if contour == Contour::Pointed {
        outline::tip(height)
    } else {
        6.0
    };
    Piece {
        size: [(row.width + 2.0 * padding).max(26.0), height],
        look: Look::Slot(contour, colors, row),
    }
}

/// Turns blocks into rows, in one language.
pub struct Speller<'a> {
    wordings: FxHashMap<&'static str, &'static str>,
    typesetter: &'a mut Typesetter,
    widths: FxHashMap<String, f64>,
}

impl<'a> Speller<'a> {
    pub fn new(language: Language, typesetter: &'a mut Typesetter) -> Speller<'a> {
        let mut wordings = language.wordings();
        if language == Language::ENGLISH {
            wordings = FxHashMap::from_iter([
                (Opcode::WhenFlag.spec().id, "when @greenFlag clicked"),
                (Opcode::TurnRight.spec().id, "turn @turnRight %1 degrees"),
                (Opcode::TurnLeft.spec().id, "turn @turnLeft %1 degrees"),
            ]);
        }
        Speller {
            wordings,
            typesetter,
            widths: FxHashMap::default(),
        }
    }

    fn words(&mut self, words: &str, color: Color) -> Option<Piece> {
        let words = Some(excerpt(words.trim())).filter(|words| !words.is_empty())?;
        let width = *self
            .widths
            .entry(words.clone())
            .or_insert_with(|| self.typesetter.set(&words, FONT, None, 2.0).width());
        Some(Piece {
            size: [width, FONT.line],
            look: Look::Words(words, color),
        })
    }

    fn wording(&self, meaning: &str, english: &'static str) -> &'static str {
        self.wordings.get(meaning).unwrap_or(&english)
    }

    pub fn otherwise(&mut self) -> Row {
        Row::of(self.words(self.wording("else", "else"), WHITE))
    }

    pub fn reporter(&mut self, block: &Block) -> Piece {
        let contour = if block.opcode.shape() == Shape::Boolean {
            Contour::Pointed
        } else {
            Contour::Round
        };
        slot(contour, colors(block), self.row(block))
    }

    pub fn row(&mut self, block: &Block) -> Row {
        let spec = if block.opcode == Opcode::IfElse {
            Opcode::If.spec()
        } else {
            block.opcode.spec()
        };
        match block.custom.as_deref() {
            Some(custom) if block.opcode == Opcode::Define => {
                let mut parameters = custom
                    .parameters
                    .iter()
                    .map(|name| Input::from(name.as_str()));
                let prototype = self.parts(&custom.parts, |speller, part| {
                    let opcode = if *part == Part::Condition {
                        Opcode::BooleanParameter
                    } else {
                        Opcode::Parameter
                    };
                    Some(speller.reporter(&Block::new(opcode, [parameters.next()?])))
                });
                let (fill, border) = colors(block);
                self.filled(
                    self.wording(spec.id, "define %1"),
                    vec![slot(
                        Contour::Square,
                        (darker(fill, 0.93), border),
                        prototype,
                    )],
                )
            }
            Some(custom) => {
                let mut inputs = block.inputs.iter();
                self.parts(&custom.parts, |speller, _| {
                    Some(speller.input(SlotKind::Text, inputs.next()?, block))
                })
            }
            None if spec.text.is_empty() => Row::of(self.words(
                &block.inputs.first().map(Input::name).unwrap_or_default(),
                WHITE,
            )),
            None => {
                let slots = spec
                    .slots
                    .iter()
                    .zip(&block.inputs)
                    .map(|(slot, input)| self.input(slot.kind, input, block))
                    .collect();
                self.filled(self.wording(spec.id, spec.text), slots)
            }
        }
    }

    fn parts(
        &mut self,
        parts: &[Part],
        mut slot: impl FnMut(&mut Self, &Part) -> Option<Piece>,
    ) -> Row {
        Row::of(parts.iter().filter_map(|part| match part {
            Part::Label(label) => self.words(label, WHITE),
            _ => slot(self, part),
        }))
    }

    /// A wording with a piece in the place of each `%1`, and pictures for its icons.
    fn filled(&mut self, wording: &str, slots: Vec<Piece>) -> Row {
        const GREEN: Color = [0x3f, 0xa8, 0x4a, 255];
        let icons = [
            ("@greenFlag", Icon::Flag, GREEN),
            ("@turnRight", Icon::TurnRight, WHITE),
            ("@turnLeft", Icon::TurnLeft, WHITE),
        ];
        let icons = icons.map(|(name, icon, color)| {
            (
                name.to_owned(),
                Piece {
                    size: [14.0; 2],
                    look: Look::Icon(icon, color),
                },
            )
        });
        let mut waiting: Vec<_> = (1..)
            .map(|number| format!("%{number}"))
            .zip(slots)
            .chain(icons)
            .collect();
        let mut pieces = Vec::new();
        let mut rest = wording;
        while let Some((start, at)) = (0..waiting.len())
            .filter_map(|at| Some((rest.find(&waiting[at].0)?, at)))
            .min()
        {
            let (name, piece) = waiting.remove(at);
            pieces.extend(self.words(&rest[..start], WHITE).into_iter().chain([piece]));
            rest = &rest[start + name.len()..];
        }
        Row::of(pieces.into_iter().chain(self.words(rest, WHITE)))
    }

    fn input(&mut self, kind: SlotKind, input: &Input, owner: &Block) -> Piece {
        let (fill, border) = colors(owner);
        match (input, kind) {
            (Input::Block(block), _) => self.reporter(block),
            (Input::Empty, _) | (_, SlotKind::Condition) => {
                slot(Contour::Pointed, (border, border), Row::default())
            }
            (Input::Literal(value), SlotKind::Color) => {
                let Rgb([red, green, blue]) = value.to_color().0;
                slot(
                    Contour::Round,
                    ([red, green, blue, 255], WHITE),
                    Row::default(),
                )
            }
            (_, SlotKind::Field(menu) | SlotKind::Choice(menu, _))
                if !matches!(menu, Menu::Position | Menu::Note) =>
            {
                let value = input.name();
                let english = menu.position(&value).map(|at| menu.items()[at].1);
                let label = english.map_or(value.as_str(), |english| {
                    self.wording(&format!("={english}"), english)
                });
                let arrow = Piece {
                    size: [7.0; 2],
                    look: Look::Icon(Icon::Arrow, WHITE),
                };
                let contour = if matches!(kind, SlotKind::Field(_)) {
                    Contour::Square
                } else {
                    Contour::Round
                };
                slot(
                    contour,
                    (darker(fill, 0.9), border),
                    Row::of(self.words(label, WHITE).into_iter().chain([arrow])),
                )
            }
            _ => slot(
                Contour::Round,
                (WHITE, border),
                Row::of(self.words(&input.name(), INK)),
            ),
        }
    }
}

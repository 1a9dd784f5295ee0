//! Scripts drawn as Scratch's blocks, for windows and reports alike.
//!
//! A [`Drawing`] is laid out once, as outlines and words, and any part of it can then be painted at
//! any scale.

mod outline;
mod row;

use resvg::tiny_skia::{Path, Pixmap, Transform};
use row::{FONT, Row, Speller};

use super::{Area, Color, Sheet, Typesetter, blank};
use crate::model::blocks::{Language, Opcode, Shape};
use crate::model::diagnostic::Span;
use crate::model::project::Block;

const MARGIN: f64 = 6.0;
const BETWEEN_SCRIPTS: f64 = 20.0;
/// The width of the arm of a block that wraps others.
const ARM: f64 = 12.0;
/// The height of a hat's dome, and of the bar under a wrapped stack.
const HAT_HEIGHT: f64 = 12.0;
const FOOT: f64 = 16.0;

#[derive(Default)]
pub struct Drawing {
    pub size: [f64; 2],
    /// The first line of each block that is not a reporter, from the top.
    pub lines: Vec<Line>,
    elements: Vec<(Area, Element)>,
}

pub struct Line {
    pub span: Span,
    pub is_hat: bool,
    pub area: Area,
}

enum Element {
    Outline {
        path: Path,
        fill: Color,
        border: Color,
    },
    Words(String, Color),
}

impl Drawing {
    /// Stacks, one under another.
    pub fn new<'a>(
        stacks: impl IntoIterator<Item = &'a [Block]>,
        language: Language,
        typesetter: &mut Typesetter,
    ) -> Drawing {
        let mut drawing = Drawing::default();
        let mut speller = Speller::new(language, typesetter);
        let mut top = MARGIN;
        for stack in stacks {
            top = drawing.stack(stack, [MARGIN, top], &mut speller) + BETWEEN_SCRIPTS;
        }
        let right = drawing
            .elements
            .iter()
            .map(|(area, _)| area.right())
            .fold(0.0, f64::max);
        drawing.size = [
            right + MARGIN,
            top - BETWEEN_SCRIPTS + MARGIN + outline::NOTCH_DEPTH,
        ];
        drawing
    }

    /// Gives its bottom.
    fn stack(&mut self, blocks: &[Block], [left, top]: [f64; 2], speller: &mut Speller<'_>) -> f64 {
        blocks
            .iter()
            .fold(top, |top, block| self.block(block, [left, top], speller))
    }

    fn block(&mut self, block: &Block, [left, top]: [f64; 2], speller: &mut Speller<'_>) -> f64 {
        let shape = block.opcode.shape();
        if shape.reports() {
            let row = Row::around(speller.reporter(block));
            row.place([left, top + row.height / 2.0], &mut self.elements);
            return top + row.height;
        }
        let row = speller.row(block);
        let top = if shape == Shape::Hat {
            top + HAT_HEIGHT
        } else {
            top
        };
        let least_width = if shape == Shape::Hat || shape.bodies() > 0 {
            96.0
        } else {
            46.0
        };
        let head = Area::new(
            [left, top],
            [
                (row.width + 14.0).max(least_width),
                (row.height + 8.0).max(28.0),
            ],
        );
        self.lines.push(Line {
            span: block.span,
            is_hat: shape == Shape::Hat,
            area: head,
        });
        // Its outline lies under all that it holds, but is known only after them.
        let slot = self.elements.len();
        self.elements
            .push((head, Element::Words(String::new(), [0; 4])));
        row.place([left + 7.0, top + head.height / 2.0], &mut self.elements);

        let mut bottom = head.bottom();
        let mut mouths = Vec::new();
        for (at, body) in block.bodies.iter().enumerate() {
            let end = self
                .stack(body, [left + ARM, bottom], speller)
                .max(bottom + FOOT);
            mouths.push([bottom, end]);
            bottom = end + FOOT;
            if block.opcode == Opcode::IfElse && at == 0 {
                bottom += 8.0;
                speller
                    .otherwise()
                    .place([left + 7.0, end.midpoint(bottom) + 1.0], &mut self.elements);
            }
        }
        let whole = Area {
            height: bottom - top,
            ..head
        };
        if let Some(path) = outline::command(whole, &mouths, block) {
            let (fill, border) = row::colors(block);
            self.elements[slot] = (
                whole.inset(-HAT_HEIGHT).with_right(whole.right()),
                Element::Outline { path, fill, border },
            );
        }
        bottom
    }

    /// Puts a coloured ring around the first lines of the blocks that are `picked`.
    pub fn highlight(&mut self, picked: impl Fn(Span) -> bool, color: Color) {
        for line in self.lines.iter().filter(|line| picked(line.span)) {
            let ring = outline::rounded(line.area.inset(-1.0), 4.0);
            self.elements.extend(ring.into_iter().flat_map(|path| {
                let thick = path.stroke(
                    &resvg::tiny_skia::Stroke {
                        width: 3.0,
                        ..Default::default()
                    },
                    1.0,
                )?;
                Some((
                    line.area.inset(-3.0),
                    Element::Outline {
                        path: thick,
                        fill: color,
                        border: color,
                    },
                ))
            }));
        }
    }

    /// Paints a part of it, on a clear ground, with `scale` pixels to a step.
    pub fn paint(&self, view: Area, scale: f64, typesetter: &mut Typesetter) -> Pixmap {
        let mut pixmap = blank([view.width * scale, view.height * scale]);
        let mut sheet = Sheet::new(pixmap.as_mut(), scale, typesetter);
        for (area, element) in self.elements.iter().filter(|(area, _)| area.overlaps(view)) {
            match element {
                Element::Outline { path, fill, border } => {
                    let Some(path) = path
                        .clone()
                        .transform(Transform::from_translate(-view.x as f32, -view.y as f32))
                    else {
                        continue;
                    };
                    sheet.fill(&path, *fill);
                    sheet.stroke(&path, 1.0, *border);
                }
                Element::Words(words, color) => {
                    let text = sheet.typeset(words, FONT, None);
                    sheet.write(
                        text,
                        [area.x - view.x, area.y - view.y],
                        *color,
                        Area {
                            x: 0.0,
                            y: 0.0,
                            ..view
                        },
                    );
                }
            }
        }
        pixmap
    }

    pub fn picture(&self, scale: f64, typesetter: &mut Typesetter) -> Pixmap {
        self.paint(Area::new([0.0; 2], self.size), scale, typesetter)
    }
}

impl Area {
    fn with_right(self, right: f64) -> Area {
        Area {
            width: right - self.x,
            ..self
        }
    }
}

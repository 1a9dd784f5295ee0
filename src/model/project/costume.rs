//! Costumes and backdrops, as described. The stage turns them into pixels.

use super::Asset;
use crate::model::diagnostic::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Costume {
    pub name: String,
    pub art: Art,
    pub flags: TileFlags,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Art {
    File {
        asset: Asset,
        /// In the picture's own units. Without one it is the middle.
        center: Option<[f64; 2]>,
        /// Image pixels to a stage step, 1 or 2.
        resolution: u8,
    },
    /// Shapes, cropped to their bounds.
    Drawing(Vec<Shape>),
    /// Shapes on a white stage.
    Scene(Vec<Shape>),
    Tiles(TileMap),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub figure: Figure,
    /// Red, green, blue and alpha.
    pub fill: [u8; 4],
}

/// Points are on the stage's axes, with the costume's centre at 0, 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Rect {
        middle: [f64; 2],
        size: [f64; 2],
    },
    Ellipse {
        middle: [f64; 2],
        size: [f64; 2],
    },
    Line {
        from: [f64; 2],
        to: [f64; 2],
        width: f64,
    },
    Polygon(Vec<[f64; 2]>),
    Text {
        middle: [f64; 2],
        size: f64,
        text: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct TileMap {
    /// A cell's side in steps.
    pub size: f64,
    pub columns: usize,
    /// Row by row from the top: a costume's number, or 0 for an empty cell.
    pub cells: Vec<u32>,
}

impl TileMap {
    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }
}

/// Which of the flags 0 to 7 a tile carries, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileFlags(pub u8);

impl Costume {
    pub fn new(name: &str, art: Art) -> Costume {
        Costume {
            name: name.to_owned(),
            art,
            flags: TileFlags::default(),
            span: Span::default(),
        }
    }

    pub fn blank_backdrop() -> Costume {
        Costume::new("backdrop1", Art::Scene(Vec::new()))
    }

    /// A round orange bird that looks to the right, so that its direction shows.
    pub fn built_in() -> Costume {
        let disc = |x, y, across, fill| Shape {
            figure: Figure::Ellipse {
                middle: [x, y],
                size: [across; 2],
            },
            fill,
        };
        let beak = Figure::Polygon(vec![[16.0, 5.0], [28.0, -1.0], [16.0, -7.0]]);
        let wing = Figure::Ellipse {
            middle: [-7.0, -5.0],
            size: [18.0, 12.0],
        };
        let shapes = vec![
            Shape {
                figure: beak,
                fill: [0xe0, 0x52, 0x2d, 255],
            },
            disc(0.0, 0.0, 40.0, [0xff, 0xab, 0x19, 255]),
            Shape {
                figure: wing,
                fill: [0xe8, 0x8c, 0x0c, 255],
            },
            disc(8.0, 7.0, 12.0, [255; 4]),
            disc(10.0, 7.0, 6.0, [0x22, 0x26, 0x33, 255]),
        ];
        Costume::new("costume1", Art::Drawing(shapes))
    }
}

//! A labelled stand-in for each sprite, costume and colour that some scripts mention.

use std::fmt::Write;

use super::SPRITE;
use crate::model::blocks::{Menu, Opcode, SlotKind};
use crate::model::diagnostic::excerpt;
use crate::model::project::{Block, Input};
use crate::model::value::Rgb;
use crate::text::{phrase, quoted};

const FILLS: [&str; 6] = [
    "#7fb3e6", "#f2b880", "#9ad0a5", "#d9a7d0", "#e6d57f", "#b3b8cc",
];

/// What the scripts need of a scene, in the order in which they name it.
#[derive(Default)]
pub struct Mentions {
    pub sprites: Vec<String>,
    /// The sprites that something touches as it rises or falls.
    grounds: Vec<String>,
    costumes: Vec<String>,
    pub backdrops: Vec<String>,
    sounds: Vec<String>,
    own_colors: Vec<String>,
    colors: Vec<String>,
}

impl Mentions {
    pub fn of<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> Mentions {
        let mut all = Mentions::default();
        for block in blocks {
            let mut touched = Vec::new();
            let mut falls = false;
            block.visit(&mut |inner| {
                all.note(inner);
                touched.extend((inner.opcode == Opcode::Touching).then(|| inner.inputs[0].name()));
                falls |= inner.opcode == Opcode::ChangeY;
            });
            all.grounds.extend(touched.into_iter().filter(|_| falls));
        }
        all
    }

    fn note(&mut self, block: &Block) {
        for (at, (slot, input)) in block
            .opcode
            .spec()
            .slots
            .iter()
            .zip(&block.inputs)
            .enumerate()
        {
            let (Input::Literal(value), name) = (input, input.name()) else {
                continue;
            };
            let is_no_name = name.is_empty() || name == SPRITE || name.parse::<f64>().is_ok();
            let (known, name) = match (slot.kind, slot.kind.menu()) {
                (SlotKind::Color, _) if block.opcode == Opcode::ColorTouchingColor && at == 0 => {
                    (&mut self.own_colors, value.to_color().0.to_string())
                }
                (SlotKind::Color, _)
                    if block.opcode != Opcode::SetPenColor && value.to_color().0 != Rgb::WHITE =>
                {
                    (&mut self.colors, value.to_color().0.to_string())
                }
                (_, Some(menu)) if is_no_name || menu.position(&name).is_some() => continue,
                (_, Some(Menu::Costume)) => (&mut self.costumes, name),
                (_, Some(Menu::Backdrop | Menu::BackdropName)) => (&mut self.backdrops, name),
                (_, Some(Menu::Sound)) => (&mut self.sounds, name),
                (_, Some(menu)) if menu.offers_sprites() => (&mut self.sprites, name),
                _ => continue,
            };
            known.extend((!known.contains(&name)).then_some(name));
        }
    }

    /// Each has all the colours that are looked for: the first as a floor, and the others as walls.
    pub fn backdrops(&self) -> String {
        let plain = (self.backdrops.is_empty() && !self.colors.is_empty()).then_some("scene");
        let mut text = String::new();
        for name in self.backdrops.iter().map(String::as_str).chain(plain) {
            let _ = writeln!(
                text,
                "// A guess: a stand-in for this backdrop.\n@backdrop {}",
                phrase(name)
            );
            text += &label(name, "y=168 ");
            for (color, at) in self.colors.iter().zip(0_i64..) {
                let x = (200 - 30 * ((at - at.min(1)) / 2 % 7)) * if at % 2 == 0 { -1 } else { 1 };
                let (what, shape, place) = match at {
                    0 => (
                        "a floor",
                        "y=-170 width=480 height=20".to_owned(),
                        "x=-200 y=-150 ".to_owned(),
                    ),
                    _ => (
                        "a wall",
                        format!("x={x} width=20 height=280"),
                        format!("x={x} y={} ", 150 - 12 * (at / 2 % 2)),
                    ),
                };
                let _ = writeln!(
                    text,
                    "  // A guess: the scripts look for {color}, so here it is {what}."
                );
                let _ = write!(
                    text,
                    "  @rect {shape} fill={color}\n{}",
                    label(color, &place)
                );
            }
        }
        text
    }

    /// Those that are named and have no scripts.
    pub fn extras(&self, has_scripts: impl Fn(&str) -> bool) -> String {
        let extras = || self.sprites.iter().filter(|name| !has_scripts(name));
        let floor = extras().find(|name| self.colors.is_empty() && self.grounds.contains(name));
        let mut text = String::new();
        for (name, at) in extras().zip(0_i64..) {
            let (place, width) = match Some(name) == floor {
                true => ("y=-160".to_owned(), 480),
                false => (
                    format!("x={} y={}", 165 - 110 * (at % 4), -70 + 60 * (at / 4 % 4)),
                    90,
                ),
            };
            let _ = write!(
                text,
                "\n// A guess: the scripts name this sprite, so here is a stand-in.\n\
                 @sprite {} {place}\n@costume stand-in\n  @rect width={width} height=24 fill={}\n{}",
                phrase(name),
                FILLS[(at as usize + 1) % FILLS.len()],
                label(name, "")
            );
        }
        text
    }

    /// Each has the colours that the sprite senses with, along its sides. With none named there is
    /// one called `plain`.
    pub fn costumes(&self, plain: Option<&str>) -> String {
        const SIDES: [&str; 4] = [
            "y=-20 width=40 height=4",
            "x=26 width=4 height=28",
            "x=-26 width=4 height=28",
            "y=20 width=40 height=4",
        ];
        let plain = plain
            .or((!self.own_colors.is_empty()).then_some("sensors"))
            .filter(|_| self.costumes.is_empty());
        let mut text = String::new();
        for (name, fill) in self
            .costumes
            .iter()
            .map(String::as_str)
            .chain(plain)
            .zip(FILLS.iter().cycle())
        {
            let _ = writeln!(
                text,
                "// A guess: a stand-in for this costume.\n@costume {}",
                phrase(name)
            );
            let _ = write!(
                text,
                "  @rect width=48 height=36 fill={fill}\n{}",
                label(name, "")
            );
            for (color, side) in self.own_colors.iter().zip(SIDES.iter().cycle()) {
                let _ = writeln!(
                    text,
                    "  // A guess: the sprite senses with {color}.\n  @rect {side} fill={color}"
                );
            }
        }
        text
    }

    pub fn sounds(&self) -> String {
        let advice = "The scripts play a sound. To hear it, add a file and write:";
        self.sounds
            .iter()
            .map(|name| format!("// {advice} @sound {} file=sound.wav\n", phrase(name)))
            .collect()
    }
}

fn label(name: &str, place: &str) -> String {
    format!(
        "  @text {} {place}size=11 fill=#22263a\n",
        quoted(&excerpt(name))
    )
}

//! A labelled stand-in for each sprite, costume and colour that some scripts mention.

use std::fmt::Write;

use super::SPRITE;
use crate::blocks::{Menu, Opcode, SlotKind};
use crate::project::{Block, Input};
use crate::syntax::{self, phrase};
use crate::value::Rgb;

/// What the scripts need of a scene, in the order in which they name it.
#[derive(Default)]
pub struct Mentions {
    sprites: Vec<String>,
    costumes: Vec<String>,
    backdrops: Vec<String>,
    sounds: Vec<String>,
    own_colors: Vec<String>,
    colors: Vec<String>,
}

impl Mentions {
    pub fn of(blocks: &[&Block]) -> Mentions {
        let mut all = Mentions::default();
        let mut note = |block: &Block| {
            for (at, (slot, input)) in block.opcode.spec().slots.iter().zip(&block.inputs).enumerate() {
                let (Input::Literal(value), name) = (input, input.name()) else { continue };
                let (known, name) = match (slot.kind, slot.kind.menu()) {
                    (SlotKind::Color, _) if block.opcode == Opcode::ColorTouchingColor && at == 0 => {
                        (&mut all.own_colors, value.to_color().0.to_string())
                    }
                    (SlotKind::Color, _) if block.opcode != Opcode::SetPenColor && value.to_color().0 != Rgb::WHITE => {
                        (&mut all.colors, value.to_color().0.to_string())
                    }
                    (_, Some(menu))
                        if menu.position(&name).is_some()
                            || name.is_empty()
                            || name == SPRITE
                            || name.parse::<f64>().is_ok() =>
                    {
                        continue;
                    }
                    (_, Some(Menu::Costume)) => (&mut all.costumes, name),
                    (_, Some(Menu::Backdrop | Menu::BackdropName)) => (&mut all.backdrops, name),
                    (_, Some(Menu::Sound)) => (&mut all.sounds, name),
                    (_, Some(menu)) if menu.offers_sprites() => (&mut all.sprites, name),
                    _ => continue,
                };
                known.extend((!known.contains(&name)).then_some(name));
            }
        };
        blocks.iter().for_each(|block| block.visit(&mut note));
        all
    }

    pub fn stand_ins(&self) -> String {
        const FILLS: [&str; 6] = ["#7fb3e6", "#f2b880", "#9ad0a5", "#d9a7d0", "#e6d57f", "#b3b8cc"];
        let label = |name: &str, place: &str| {
            format!("  @text {} {place}size=11 fill=#22263a\n", syntax::quoted(&crate::diagnostic::excerpt(name)))
        };
        let mut text = "@stage\n".to_owned();
        for name in self
            .backdrops
            .iter()
            .map(String::as_str)
            .chain((self.backdrops.is_empty() && !self.colors.is_empty()).then_some("scene"))
        {
            let _ = write!(
                text,
                "// A guess: a stand-in for this backdrop.\n@backdrop {}\n{}",
                phrase(name),
                label(name, "y=168 ")
            );
            for (at, color) in self.colors.iter().enumerate() {
                let x = (200 - 30 * ((at - at.min(1)) as i64 / 2 % 7)) * if at % 2 == 0 { -1 } else { 1 };
                let (what, shape, place) = match at {
                    0 => ("a floor", "y=-170 width=480 height=20".to_owned(), "x=-200 y=-150 ".to_owned()),
                    _ => (
                        "a wall",
                        format!("x={x} width=20 height=280"),
                        format!("x={x} y={} ", 150 - 12 * (at as i64 / 2 % 2)),
                    ),
                };
                let _ = write!(
                    text,
                    "  // A guess: the scripts look for {color}, so here it is {what}.\n  @rect {shape} fill={color}\n{}",
                    label(color, &place)
                );
            }
        }
        for (at, name) in self.sprites.iter().enumerate() {
            let (is_floor, fill) = (at == 0 && self.colors.is_empty(), FILLS[(at + 1) % FILLS.len()]);
            let (place, width) = if is_floor {
                ("y=-160".to_owned(), 480)
            } else {
                (format!("x={} y={}", 110 - 110 * (at % 4) as i64, -70 + 60 * (at / 4 % 4) as i64), 90)
            };
            let _ = write!(
                text,
                "\n// A guess: the scripts name this sprite, so here is a stand-in.\n@sprite {} {place}\n@costume stand-in\n  @rect width={width} height=24 fill={fill}\n{}",
                phrase(name),
                label(name, "")
            );
        }
        let _ = writeln!(text, "\n// A guess: all the scripts belong to one sprite.\n@sprite {SPRITE}");
        let plain = (self.costumes.is_empty() && !self.own_colors.is_empty()).then_some("sensors");
        for (at, name) in self.costumes.iter().map(String::as_str).chain(plain).enumerate() {
            let _ = write!(
                text,
                "// A guess: a stand-in for this costume.\n@costume {}\n  @rect width=48 height=36 fill={}\n{}",
                phrase(name),
                FILLS[at % FILLS.len()],
                label(name, "")
            );
            for (color, side) in self.own_colors.iter().zip(
                [
                    "y=-20 width=40 height=4",
                    "x=26 width=4 height=28",
                    "x=-26 width=4 height=28",
                    "y=20 width=40 height=4",
                ]
                .iter()
                .cycle(),
            ) {
                let _ = writeln!(text, "  // A guess: the sprite senses with {color}.\n  @rect {side} fill={color}");
            }
        }
        for name in &self.sounds {
            let _ = writeln!(
                text,
                "// The scripts play a sound. To hear it, add a file and write: @sound {} file=sound.wav",
                phrase(name)
            );
        }
        text
    }
}

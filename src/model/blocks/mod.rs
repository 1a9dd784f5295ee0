//! The one table of Scratch's blocks, their menus and their spellings.
//!
//! Reading, printing, import, export and hints all look here. It knows
//! nothing of projects or of running them.

mod fold;
mod kin;
mod language;
mod menu;
pub mod near;
pub mod spelling;
mod table;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use fold::{SLOT, fold, fold_into};
pub use language::{Language, Languages};
pub use menu::{Menu, STAGE_ITEM};
pub use table::Opcode;

use super::value::Rgb;

/// One row of the table.
#[derive(Debug)]
pub struct Spec {
    /// The opcode in an `.sb3`.
    pub id: &'static str,
    pub category: Category,
    pub shape: Shape,
    /// The English wording, with `%1` for the first slot.
    pub text: &'static str,
    pub slots: &'static [Slot],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Hat,
    Command,
    /// A command that nothing can follow.
    Cap,
    /// A command that wraps others.
    Wrap,
    /// `if` with `else`.
    WrapTwice,
    /// `forever`.
    WrapCap,
    Reporter,
    Boolean,
}

impl Shape {
    pub fn bodies(self) -> usize {
        match self {
            Shape::Wrap | Shape::WrapCap => 1,
            Shape::WrapTwice => 2,
            _ => 0,
        }
    }

    pub fn reports(self) -> bool {
        matches!(self, Shape::Reporter | Shape::Boolean)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The name of the input or field in an `.sb3`.
    pub name: &'static str,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotKind {
    Number,
    /// A number that the editor picks on a dial.
    Angle,
    Text,
    Color,
    Condition,
    /// A menu that takes no reporter.
    Field(Menu),
    /// A menu that takes reporters, with the opcode of the block that draws it in an `.sb3`.
    Choice(Menu, &'static str),
}

impl SlotKind {
    pub fn menu(self) -> Option<Menu> {
        match self {
            SlotKind::Field(menu) | SlotKind::Choice(menu, _) => Some(menu),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Category {
    Motion,
    Looks,
    Sound,
    Events,
    Control,
    Sensing,
    Operators,
    Variables,
    Lists,
    Custom,
    Tiles,
    Pen,
    Music,
    Video,
    Face,
    Speech,
    Translate,
    MakeyMakey,
    Microbit,
    Ev3,
    WeDo,
    Boost,
    Force,
    /// The blocks that only a `@test` has.
    Testing,
}

impl Category {
    /// The word that follows `::` in scratchblocks.
    pub fn word(self) -> &'static str {
        match self {
            Category::Motion => "motion",
            Category::Looks => "looks",
            Category::Sound => "sound",
            Category::Events => "events",
            Category::Control => "control",
            Category::Sensing => "sensing",
            Category::Operators => "operators",
            Category::Variables => "variables",
            Category::Lists => "list",
            Category::Custom => "custom",
            Category::Tiles => "tiles",
            Category::Pen => "pen",
            Category::Music => "music",
            Category::Video => "video",
            Category::Face => "facesensing",
            Category::Speech => "tts",
            Category::Translate => "translate",
            Category::MakeyMakey => "makeymakey",
            Category::Microbit => "microbit",
            Category::Ev3 => "ev3",
            Category::WeDo => "wedo",
            Category::Boost => "boost",
            Category::Force => "gdxfor",
            Category::Testing => "test",
        }
    }

    /// The colour of its blocks in Scratch.
    pub fn color(self) -> Rgb {
        Rgb(match self {
            Category::Motion => [0x4c, 0x97, 0xff],
            Category::Looks => [0x99, 0x66, 0xff],
            Category::Sound => [0xcf, 0x63, 0xcf],
            Category::Events => [0xff, 0xbf, 0x00],
            Category::Control => [0xff, 0xab, 0x19],
            Category::Sensing => [0x5c, 0xb1, 0xd6],
            Category::Operators => [0x59, 0xc0, 0x59],
            Category::Variables => [0xff, 0x8c, 0x1a],
            Category::Lists => [0xff, 0x66, 0x1a],
            Category::Custom => [0xff, 0x66, 0x80],
            _ => [0x0f, 0xbd, 0x8c],
        })
    }

    pub fn from_word(word: &str) -> Option<Category> {
        Opcode::ALL
            .iter()
            .map(|opcode| opcode.spec().category)
            .find(|category| category.word() == word)
    }

    pub fn is_extension(self) -> bool {
        self >= Category::Pen
    }

    /// The name of an extension that needs a device or the network.
    pub fn offline_name(self) -> Option<&'static str> {
        Some(match self {
            Category::Video => "Video Sensing",
            Category::Face => "Face Sensing",
            Category::Speech => "Text to Speech",
            Category::Translate => "Translate",
            Category::Microbit => "micro:bit",
            Category::Ev3 => "LEGO EV3",
            Category::WeDo => "LEGO WeDo 2.0",
            Category::Boost => "LEGO BOOST",
            Category::Force => "Go Direct Force & Acceleration",
            _ => return None,
        })
    }
}

impl Opcode {
    pub fn from_id(id: &str) -> Option<Opcode> {
        static BY_ID: LazyLock<FxHashMap<&str, Opcode>> = LazyLock::new(|| {
            Opcode::ALL
                .iter()
                .map(|opcode| (opcode.spec().id, *opcode))
                .collect()
        });
        BY_ID.get(id).copied()
    }

    pub fn shape(self) -> Shape {
        self.spec().shape
    }

    /// Whether the blocks that it wraps only describe a script, for a test to look for.
    pub fn wraps_pattern(self) -> bool {
        matches!(self, Opcode::ExpectScript | Opcode::ExpectNoScript)
    }

    /// Whether it is a test's block that searches the inputs.
    pub fn searches(self) -> bool {
        matches!(self, Opcode::ExpectPossible | Opcode::ExpectImpossible)
    }

    /// Whether it is a test's block that can fail the test.
    pub fn is_expectation(self) -> bool {
        use Opcode::*;
        matches!(self, Expect | ExpectWithin | ExpectFor | Always)
            || self.wraps_pattern()
            || self.searches()
    }

    pub fn is_assumption(self) -> bool {
        matches!(self, Opcode::Assume | Opcode::AssumeWithin)
    }

    /// Whether it is a test's block whose first input names the sprite that all else in it is about.
    pub fn changes_sprite(self) -> bool {
        matches!(self, Opcode::As | Opcode::ClonesWhere | Opcode::OfNewest)
    }

    /// Whether Scratch runs the block but leaves it out of its palette.
    #[rustfmt::skip]
    pub fn is_hidden(self) -> bool {
        use Opcode::*;
        const HIDDEN: &[Opcode] = &[
            ScrollRight, ScrollUp, AlignScene, XScroll, YScroll, HideAllSprites, ChangeStretch, SetStretch,
            WhenTouching, While, ForEach, AllAtOnce, Counter, IncrementCounter, ClearCounter, Loud, UserId,
            SetPenShade, ChangePenShade, SetPenHue, ChangePenHue, PlayMidiDrum, SetMidiInstrument, WeDoPlayNote,
        ];
        HIDDEN.contains(&self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_its_own_id_and_names_each_slot() {
        for &opcode in Opcode::ALL {
            let spec = opcode.spec();
            assert_eq!(Opcode::from_id(spec.id), Some(opcode));
            for number in 1..=spec.slots.len() {
                assert!(
                    spec.text.is_empty() || spec.text.contains(&format!("%{number}")),
                    "{}",
                    spec.id
                );
            }
        }
    }
}

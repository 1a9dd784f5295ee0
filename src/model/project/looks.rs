//! The ways in which blocks can change how a sprite looks.

use crate::model::blocks::Menu;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RotationStyle {
    LeftRight,
    None,
    AllAround,
}

impl RotationStyle {
    /// In the order of the menu's items.
    pub const ALL: [RotationStyle; 3] = [
        RotationStyle::LeftRight,
        RotationStyle::None,
        RotationStyle::AllAround,
    ];

    pub fn from_item(item: &str) -> Option<RotationStyle> {
        Menu::RotationStyle.position(item).map(|at| Self::ALL[at])
    }

    pub fn item(self) -> &'static str {
        Menu::RotationStyle.items()[self as usize].0
    }
}

/// In the order of the menu's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Color,
    Fisheye,
    Whirl,
    Pixelate,
    Mosaic,
    Brightness,
    Ghost,
}

impl Effect {
    pub const ALL: [Effect; 7] = [
        Effect::Color,
        Effect::Fisheye,
        Effect::Whirl,
        Effect::Pixelate,
        Effect::Mosaic,
        Effect::Brightness,
        Effect::Ghost,
    ];

    pub fn distorts(self) -> bool {
        matches!(
            self,
            Effect::Fisheye | Effect::Whirl | Effect::Pixelate | Effect::Mosaic
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BubbleKind {
    #[default]
    Say,
    Think,
}

//! The stage, a sprite or a clone, as something that is drawn and sensed.

use std::sync::Arc;

use super::bubble::Bubble;
use super::costume::Level;
use super::costume::hull::Hull;
use super::costume::texels::Reach;
use super::effects::Effects;
use super::geometry::{Bounds, Cells};
use super::pose::{Pose, single};
use crate::model::value::number::nearest;

/// A slot that is used again once its clone is deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DrawableId(u32);

impl DrawableId {
    pub const BACKDROP: DrawableId = DrawableId(0);

    pub fn at(index: usize) -> DrawableId {
        DrawableId(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SkinId(pub u32);

/// How a costume is turned and scaled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Appearance {
    pub skin: SkinId,
    pub direction: f64,
    /// In per cent.
    pub size: f64,
    pub mirrored: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Drawable {
    /// The sprite that it is, or is a clone of.
    pub(super) original: DrawableId,
    pub(super) appearance: Appearance,
    pub(super) pose: Pose,
    /// The level that its size calls for.
    pub(super) level: Level,
    pub(super) is_svg: bool,
    /// These two follow from its appearance and effects, and are kept since every question needs
    /// them.
    pub(super) reach: Reach,
    pub(super) is_distorted: bool,
    /// A new number whenever its appearance or its effects change.
    pub(super) look: u64,
    /// Rounded to whole steps.
    pub(super) position: [f64; 2],
    pub(super) visible: bool,
    pub(super) effects: Effects,
    /// Scratch quirk: a hull is traced only when something asks for it, and from then on
    /// sensing looks no further than its bounds (`getFastBounds` in Drawable.js).
    pub(super) hull: Option<(Arc<Hull>, Bounds)>,
    pub(super) bubble: Bubble,
    /// Other sprites do not touch one that the user is dragging.
    pub(super) held: bool,
}

impl Drawable {
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    pub fn is_held(&self) -> bool {
        self.held
    }

    pub fn effects(&self) -> &Effects {
        &self.effects
    }

    pub fn bubble(&self) -> &Bubble {
        &self.bubble
    }

    /// The size as Scratch's renderer has it.
    pub(super) fn percent(&self) -> f64 {
        single(self.appearance.size).abs()
    }

    /// The hull's bounds if it is known, else the costume's.
    #[inline]
    pub fn bounds(&self) -> Bounds {
        let Some((_, extent)) = &self.hull else {
            return self.pose.bounds(self.position);
        };
        let [x, y] = self.pose.middle(self.position);
        Bounds {
            left: single(extent.left + x),
            right: single(extent.right + x),
            bottom: single(extent.bottom + y),
            top: single(extent.top + y),
        }
    }

    #[inline]
    pub(super) fn cells(&self) -> Cells {
        self.bounds().cells()
    }

    /// An SVG is smoothed unless it is square-on at about its own size, and then more of it counts.
    #[inline]
    pub(super) fn update_reach(&mut self) {
        let crisp = || {
            let is_square_on =
                nearest(self.appearance.direction / 90.0) * 90.0 == self.appearance.direction;
            !self.is_distorted && is_square_on && self.percent() > 99.0 && self.percent() < 101.0
        };
        self.reach = if !self.is_svg || crisp() {
            Reach::One
        } else {
            Reach::Four
        };
    }
}

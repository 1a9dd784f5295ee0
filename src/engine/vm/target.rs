//! The stage, a sprite or a clone, as its scripts see it.

use super::blocks::pen::Pen;
use super::blocks::sound::Mix;
use super::thread::ThreadId;
use crate::engine::compile::SpriteId;
use crate::engine::stage::{Appearance, DrawableId, SkinId};
use crate::model::project;
use crate::model::project::RotationStyle;

/// A target has the number of its drawable. The stage and the sprites have those of their
/// [`SpriteId`]s.
pub type TargetId = DrawableId;

pub fn original(sprite: SpriteId) -> TargetId {
    TargetId::at(sprite.index())
}

/// Names the stage, a sprite or a clone for the whole of a run, which a [`TargetId`] does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Identity {
    pub sprite: SpriteId,
    /// Which of the run's clones it is, from 1. The sprite itself has 0.
    pub clone: u64,
}

impl From<SpriteId> for Identity {
    fn from(sprite: SpriteId) -> Identity {
        Identity { sprite, clone: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub sprite: SpriteId,
    /// As in [`Identity::clone`].
    pub serial: u64,
    pub position: [f64; 2],
    pub direction: f64,
    pub size: f64,
    pub rotation: RotationStyle,
    pub costume: u32,
    pub first_skin: SkinId,
    pub draggable: bool,
    pub mix: Mix,
    pub instrument: u8,
    pub pen: Pen,
    /// These three are its [`Stretches`].
    pub variables: u32,
    pub lists: u32,
    pub scripts: u32,
}

/// Where a target's own variables, lists and scripts start among the state's. They lie together
/// there so that a snapshot allocates nothing for each clone.
#[derive(Clone, Copy, Debug)]
pub struct Stretches {
    pub variables: u32,
    pub lists: u32,
    pub scripts: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScriptState {
    /// The last thread that ran it.
    pub thread: Option<ThreadId>,
    /// Whether its edge hat's condition held when last tested.
    pub held: bool,
}

impl Target {
    pub fn new(
        declared: &project::Target,
        sprite: SpriteId,
        first_skin: SkinId,
        stretches: Stretches,
    ) -> Target {
        Target {
            sprite,
            serial: 0,
            position: [declared.x, declared.y],
            direction: declared.direction,
            size: declared.size,
            rotation: declared.rotation,
            costume: declared.costume as u32,
            first_skin,
            draggable: declared.draggable,
            mix: Mix {
                volume: declared.volume,
                ..Mix::default()
            },
            instrument: 0,
            pen: Pen::default(),
            variables: stretches.variables,
            lists: stretches.lists,
            scripts: stretches.scripts,
        }
    }

    pub fn is_stage(&self) -> bool {
        self.sprite == SpriteId::STAGE
    }

    pub fn skin(&self) -> SkinId {
        SkinId(self.first_skin.0 + self.costume)
    }

    #[inline]
    pub fn appearance(&self) -> Appearance {
        let direction = if self.rotation == RotationStyle::AllAround {
            self.direction
        } else {
            90.0
        };
        Appearance {
            skin: self.skin(),
            direction,
            size: self.size,
            mirrored: self.rotation == RotationStyle::LeftRight && self.direction < 0.0,
        }
    }
}

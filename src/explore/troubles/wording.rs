//! Says a problem in a sentence.

use super::hazards::Wall;
use super::stuck::Side;
use super::{Problem, Trouble};
use crate::engine::compile::SpriteId;
use crate::explore::patience::FRAMES_OF_AN_ENDLESS_LOOP;
use crate::model::diagnostic::{Source, printable};
use crate::model::project::Project;
use crate::replay::subject::name_of;
use crate::text::color_name;

impl Trouble {
    /// A word for its kind, which can be part of a file's name.
    pub fn kind(&self) -> &'static str {
        match self.problem {
            Problem::Caught(..) | Problem::Frozen(_) => "stuck",
            Problem::Inside(..) => "inside-wall",
            Problem::Through(..) => "through-wall",
            Problem::OffStage(_) => "off-stage",
            Problem::RunawaySpeed(_) | Problem::RunawayNumber(_) => "runaway",
            Problem::NeverGivesWay(_) => "endless-loop",
            Problem::Fault(_) => "limit",
            Problem::DeadEnd => "dead-end",
        }
    }

    /// The sprite that it befalls.
    pub fn sprite(&self) -> Option<SpriteId> {
        use Problem::{Caught, Frozen, Inside, OffStage, Through};
        match self.problem {
            Caught(it, ..) | Frozen(it) | Inside(it, _) | Through(it, _) | OffStage(it) => Some(it),
            _ => None,
        }
    }

    pub fn sentence(&self, project: &Project, source: &Source) -> String {
        let name = |sprite: SpriteId| format!("`{}`", name_of(sprite.into(), project));
        let wall = |wall: Wall| match wall {
            Wall::Sprite(sprite) => name(sprite),
            Wall::Color(color) => format!("the colour {}", color_name(color)),
        };
        match self.problem {
            Problem::Caught(sprite, holder, side, keys) => {
                let how = match side {
                    Side::Top => "hangs by its head from",
                    Side::Bottom => "has its feet in",
                    Side::Flank => "has its side in",
                };
                let [one, other] = keys.map(|key| printable(&key.to_string()));
                let (sprite, holder) = (name(sprite), wall(holder));
                format!("{sprite} gets stuck: it {how} {holder}, and neither `{one}` nor `{other}` moves it.")
            }
            Problem::Frozen(sprite) => format!(
                "{} gets stuck: its scripts try to move it, and no key or pair of keys gets it anywhere.",
                name(sprite)
            ),
            Problem::Inside(sprite, holder) => format!("{} sinks into {}, and stays inside.", name(sprite), wall(holder)),
            Problem::Through(sprite, crossed) => format!(
                "{} goes through {}: it is on one side before the last frame, and on the other after it.",
                name(sprite),
                wall(crossed)
            ),
            Problem::OffStage(sprite) => format!("{} leaves the stage, and does not come back.", name(sprite)),
            Problem::RunawaySpeed(ref subject) => format!(
                "`{}` runs away: a sprite moves by it, and it grows to more than twice the width of the stage.",
                subject.name(project)
            ),
            Problem::RunawayNumber(ref subject) => {
                format!("`{}` runs away: it grows to more than a hundred digits.", subject.name(project))
            }
            Problem::NeverGivesWay(span) => format!(
                "A script does not give way: {} goes round {} million times without screen refresh, and has not ended. Scratch all but freezes.",
                source.describe(span),
                FRAMES_OF_AN_ENDLESS_LOOP
            ),
            Problem::Fault(fault) => format!("The run cannot go on at {}: {fault}.", source.cite(fault.span)),
            Problem::DeadEnd => "The goal can no longer be reached, though the player can still move. Every state from there has been tried.".to_owned(),
        }
    }
}

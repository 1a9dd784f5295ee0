//! What the scripts show of where trouble could arise: the things that sprites treat as walls, the
//! variables that are speeds, and the blocks that end a game or put a sprite back.

use indexmap::IndexSet;

use crate::engine::compile::{BlockId, SpriteId};
use crate::engine::stage::{Point, Stage};
use crate::engine::vm::{Identity, Machine, TargetId};
use crate::explore::outline::Outline;
use crate::explore::survey::Survey;
use crate::model::blocks::Opcode;
use crate::model::project::{Block, Input, Store};
use crate::model::value::Rgb;
use crate::replay::subject::{Field, Subject};

/// Something that stands still, and that a sprite is moved or slowed by touching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wall {
    Sprite(SpriteId),
    Color(Rgb),
}

impl Wall {
    /// The points at which a sprite or clone overlaps it.
    pub fn contact(self, stage: &mut Stage, id: TargetId) -> Vec<Point> {
        match self {
            Wall::Sprite(other) => stage.contact_with_sprite(id, TargetId::at(other.index())),
            Wall::Color(color) => stage.contact_with_color(id, color, None),
        }
    }
}

/// A sprite that has walls, or is a player.
pub struct Body {
    pub sprite: SpriteId,
    /// Whether it is steered, and its own scripts ask for keys. Scenery that scrolls, and a sprite
    /// that follows the player, move with the keys too.
    pub is_player: bool,
    pub walls: IndexSet<Wall>,
    /// Its blocks that ask about those walls.
    pub feeling: Blocks,
    /// Those that move it from where it is.
    pub stepping: Blocks,
    /// Those that put it in a fixed place, or at another sprite.
    pub placing: Blocks,
}

#[derive(Default)]
pub struct Blocks(Vec<BlockId>);

impl Blocks {
    /// How often any of them has run.
    pub fn runs(&self, machine: &Machine) -> u64 {
        let runs = machine.runs_by_block();
        self.0.iter().map(|block| runs[block.0 as usize]).sum()
    }
}

pub struct Hazards {
    pub bodies: Vec<Body>,
    /// The variables that a sprite moves by, as they stand.
    pub speeds: Vec<Subject>,
    /// The blocks that stop scripts for good. After one, a sprite may well be meant to stand still.
    pub endings: Blocks,
}

impl Hazards {
    pub fn of(outline: &Outline, survey: &Survey) -> Hazards {
        let project = outline.playable().project();
        let mut speeds = Vec::new();
        for (_, stop) in outline.playable().numbered_stops() {
            if is_step(&stop.block)
                && let Some(amount) = stop.block.inputs[0].block()
                && let Some(subject) = Subject::of(amount, Identity::from(stop.sprite), project)
                && matches!(subject.field, Field::Stored(Store::Variable, _))
                && !speeds.contains(&subject)
            {
                speeds.push(subject);
            }
        }
        let sprites = (1..project.targets.len() as u32).map(SpriteId);
        let bodies = sprites.map(|sprite| body(sprite, outline, survey, &speeds));
        let mut endings = outline.find(|stop| stop.block.opcode == Opcode::Stop);
        // In a custom block, `stop this script` only returns.
        endings.retain(|id| {
            outline.hat_over(*id).opcode != Opcode::Define
                || outline.stop(*id).block.inputs[0].name() != "this script"
        });
        Hazards {
            bodies: bodies
                .filter(|it| !it.walls.is_empty() || it.is_player)
                .collect(),
            speeds,
            endings: Blocks(endings),
        }
    }
}

fn body(sprite: SpriteId, outline: &Outline, survey: &Survey, speeds: &[Subject]) -> Body {
    let project = outline.playable().project();
    let own = |is_sought: fn(&Block) -> bool| {
        outline.find(|stop| stop.sprite == sprite && is_sought(&stop.block))
    };
    let mut walls = IndexSet::new();
    let mut feeling = Vec::new();
    for asker in own(|block| {
        matches!(
            block.opcode,
            Opcode::If | Opcode::IfElse | Opcode::RepeatUntil
        )
    }) {
        let response = || outline.within(asker).map(|inner| outline.stop(inner));
        let holds_back = response().any(|stop| {
            is_step(&stop.block) || speeds.iter().any(|it| it.may_be_set_at(stop, project))
        });
        // What sends a sprite away is a hazard or a prize, and no wall.
        let sends_away = response().any(|stop| {
            is_placing(&stop.block)
                || matches!(stop.block.opcode, Opcode::Hide | Opcode::DeleteClone)
        });
        let Some(condition) = outline.stop(asker).block.inputs[0]
            .block()
            .filter(|_| holds_back && !sends_away)
        else {
            continue;
        };
        condition.visit(&mut |inner| {
            let wall = match (inner.opcode, inner.inputs.first()) {
                (Opcode::TouchingColor, Some(Input::Literal(color))) => {
                    Some(Wall::Color(color.to_color().0))
                }
                (Opcode::Touching, Some(name)) => project
                    .sprite_index(&name.name())
                    .map(|index| SpriteId(index as u32))
                    .filter(|other| *other != sprite && !survey.movers.contains(other))
                    .map(Wall::Sprite),
                _ => None,
            };
            walls.extend(wall);
            feeling.extend(wall.map(|_| asker));
        });
    }
    let mut asks_for_keys = false;
    project.targets[sprite.index()].visit(&mut |block| {
        asks_for_keys |= matches!(block.opcode, Opcode::WhenKey | Opcode::KeyPressed)
    });
    Body {
        sprite,
        is_player: asks_for_keys && survey.players.iter().any(|it| it.sprite == sprite),
        walls,
        feeling: Blocks(feeling),
        stepping: Blocks(own(is_step)),
        placing: Blocks(own(is_placing)),
    }
}

fn is_step(block: &Block) -> bool {
    matches!(
        block.opcode,
        Opcode::Move | Opcode::ChangeX | Opcode::ChangeY
    )
}

/// A block that takes a place from a variable may be a step too, but nothing tells.
fn is_placing(block: &Block) -> bool {
    use Opcode::{GlideTo, GlideToXy, GoTo, GoToXy, SetX, SetY};
    matches!(
        block.opcode,
        GoTo | GoToXy | GlideTo | GlideToXy | SetX | SetY
    )
}

//! Something of a sprite or clone that blocks set: a variable, a list or a property.

use crate::engine::compile::{SpriteId, Stop};
use crate::engine::vm::{Identity, Machine, Place, TargetView};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::{counted, excerpt, printable};
use crate::model::project::{Block, Input, Project, Store};
use crate::model::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    pub owner: Identity,
    pub field: Field,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    X,
    Y,
    Direction,
    Size,
    Costume,
    Visible,
    Speech,
    Stored(Store, String),
}

impl Field {
    pub const PROPERTIES: [Field; 7] = [
        Field::X,
        Field::Y,
        Field::Direction,
        Field::Size,
        Field::Costume,
        Field::Visible,
        Field::Speech,
    ];

    pub fn name(&self) -> &str {
        match self {
            Field::X => "x position",
            Field::Y => "y position",
            Field::Direction => "direction",
            Field::Size => "size",
            Field::Costume => "costume #",
            Field::Visible => "visible",
            Field::Speech => "speech",
            Field::Stored(_, name) => name,
        }
    }

    /// All that a target has.
    pub fn all_of<'a>(target: &TargetView<'a>) -> impl Iterator<Item = Field> + use<'a> {
        let is_stage = target.is_stage();
        let variables = target
            .variables()
            .map(|(name, _)| Field::Stored(Store::Variable, name.to_owned()));
        let lists = target
            .lists()
            .map(|(name, _)| Field::Stored(Store::List, name.to_owned()));
        Field::PROPERTIES
            .into_iter()
            .filter(move |field| !is_stage || *field == Field::Costume)
            .chain(variables)
            .chain(lists)
    }

    /// Takes the short names `x`, `y` and `costume` too.
    pub fn property(name: &str) -> Option<Field> {
        let name = name.replace("backdrop", "costume").replace(" name", "");
        Field::PROPERTIES
            .into_iter()
            .find(|field| field.name() == name || field.name().split(' ').next() == Some(&name))
    }

    /// A list reads as how long it is.
    pub fn read(&self, target: &TargetView<'_>) -> Option<Value> {
        Some(match self {
            Field::X => target.position()[0].into(),
            Field::Y => target.position()[1].into(),
            Field::Direction => target.direction().into(),
            Field::Size => target.size().into(),
            Field::Costume => f64::from(target.costume_number()).into(),
            Field::Visible => target.is_visible().into(),
            Field::Speech => target.speech().clone(),
            Field::Stored(Store::Variable, name) => {
                target.variables().find(|(own, _)| own == name)?.1.clone()
            }
            Field::Stored(Store::List, name) => {
                (target.lists().find(|(own, _)| own == name)?.1.len() as f64).into()
            }
        })
    }

    pub fn spell(&self, value: &Value) -> String {
        match self {
            Field::Stored(Store::List, _) => counted(value.to_number() as usize, "item"),
            _ => printable(&value.brief()),
        }
    }

    pub fn is_set_by(&self, opcode: Opcode) -> bool {
        use Opcode::*;
        let moves = matches!(opcode, Move | GoTo | GoToXy | GlideTo | GlideToXy);
        match self {
            Field::X => moves || matches!(opcode, ChangeX | SetX),
            Field::Y => moves || matches!(opcode, ChangeY | SetY),
            Field::Direction => matches!(
                opcode,
                TurnRight | TurnLeft | PointInDirection | PointTowards
            ),
            Field::Size => matches!(opcode, ChangeSize | SetSize),
            Field::Costume => matches!(opcode, SwitchCostume | NextCostume),
            Field::Visible => matches!(opcode, Show | Hide),
            Field::Speech => matches!(opcode, Say | SayFor | Think | ThinkFor),
            Field::Stored(Store::Variable, _) => matches!(opcode, SetVariable | ChangeVariable),
            Field::Stored(Store::List, _) => {
                matches!(
                    opcode,
                    AddItem | DeleteItem | DeleteAll | InsertItem | ReplaceItem
                )
            }
        }
    }
}

impl Subject {
    /// What a reporter reads, if it reads one such thing.
    pub fn of(reporter: &Block, asker: Identity, project: &Project) -> Option<Subject> {
        let own = |field| {
            Some(Subject {
                owner: asker,
                field,
            })
        };
        match reporter.opcode {
            Opcode::XPosition => own(Field::X),
            Opcode::YPosition => own(Field::Y),
            Opcode::Direction => own(Field::Direction),
            Opcode::Size => own(Field::Size),
            Opcode::Costume => own(Field::Costume),
            Opcode::Backdrop => Some(Subject {
                owner: Identity::default(),
                field: Field::Costume,
            }),
            Opcode::PropertyOf => {
                let name = reporter.inputs[0].name();
                let owner = reporter.inputs[1].name();
                let index = project.owner_index(&owner)?;
                let variable = project.targets[index].has(Store::Variable, &name);
                let field = if variable {
                    Field::Stored(Store::Variable, name)
                } else {
                    Field::property(&name)?
                };
                Some(Subject {
                    owner: SpriteId(index as u32).into(),
                    field,
                })
            }
            _ => Subject::stored(reporter, asker, project),
        }
    }

    /// The variable or list that a block names.
    fn stored(block: &Block, asker: Identity, project: &Project) -> Option<Subject> {
        let (store, input) = block.store()?;
        let name = input.name();
        let is_own = !matches!(input, Input::StageName(_))
            && project.targets[asker.sprite.index()].has(store, &name);
        Some(Subject {
            owner: if is_own { asker } else { Identity::default() },
            field: Field::Stored(store, name),
        })
    }

    /// None while its clone is not there.
    pub fn read(&self, machine: &Machine) -> Option<Value> {
        self.field.read(&machine.find(self.owner)?)
    }

    /// Whether the block at a place sets it, if only to what it is.
    pub fn is_set_at(&self, place: &Place, machine: &Machine) -> bool {
        let playable = machine.playable();
        let block = &playable.stop(place.block).block;
        self.is_set_by(block, place.identity, playable.project())
    }

    /// Whether a block would set it, when its sprite or the clone in hand came to it.
    pub fn may_be_set_at(&self, stop: &Stop, project: &Project) -> bool {
        let is_owners = stop.sprite == self.owner.sprite;
        let runner = if is_owners {
            self.owner
        } else {
            stop.sprite.into()
        };
        self.is_set_by(&stop.block, runner, project)
    }

    fn is_set_by(&self, block: &Block, runner: Identity, project: &Project) -> bool {
        self.field.is_set_by(block.opcode)
            && match self.field {
                Field::Stored(..) => Subject::stored(block, runner, project).as_ref() == Some(self),
                _ => runner == self.owner,
            }
    }

    pub fn name(&self, project: &Project) -> String {
        let field = printable(&excerpt(self.field.name()));
        match (self.owner.sprite, &self.field) {
            (SpriteId::STAGE, Field::Costume) => "backdrop #".to_owned(),
            (SpriteId::STAGE, _) => field,
            _ => format!("{field} of {}", name_of(self.owner, project)),
        }
    }
}

/// The sprite or clone that [`name_of`] calls so, whether or not a run ever makes that clone.
pub fn identity_named(name: &str, project: &Project) -> Option<Identity> {
    let (sprite, clone) = match project.sprite_index(name) {
        Some(sprite) => (sprite, 0),
        None if name == project.targets[0].name => (0, 0),
        None => {
            let (sprite, number) = name.rsplit_once('#')?;
            let sprite = project.sprite_index(sprite.trim_end())?;
            (sprite, number.parse().ok()?)
        }
    };
    Some(Identity {
        sprite: SpriteId(sprite as u32),
        clone,
    })
}

/// `Ball`, or `Ball #3` for the run's third clone.
pub fn name_of(identity: Identity, project: &Project) -> String {
    let name = printable(&excerpt(&project.targets[identity.sprite.index()].name));
    if identity.clone == 0 {
        name
    } else {
        format!("{name} #{}", identity.clone)
    }
}

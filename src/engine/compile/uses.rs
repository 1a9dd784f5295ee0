//! What an instruction reads and writes, which tells whether two scripts can affect each other.

use super::choices::{Arg, CostumeChoice, KeyChoice, SpriteId, Who};
use super::instruction::{
    Amount, ControlOp, Instruction, ListOp, LooksOp, MotionOp, PenOp, Property, Reading, Sense,
    Then,
};
use super::program::{Program, Readout};
use super::register::Reg;

/// Something that an instruction can read. A *posture* is a sprite's place, direction, size,
/// costume and rotation style.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Register(Reg),
    /// The running sprite's or clone's.
    OwnPosture,
    PostureOf(SpriteId),
    Key(KeyChoice),
    Mouse,
}

pub struct Uses {
    /// What it reads or writes. If it is not plain, these include all that a plain instruction
    /// could change under it.
    pub things: Vec<Thing>,
    pub written: Option<Thing>,
    /// A *plain* instruction depends on its things alone, and changes only the one that it writes,
    /// so long as a sprite that it moves is hidden and has its pen up. It makes no long text.
    pub is_plain: bool,
}

impl Uses {
    fn plain(registers: &[Reg]) -> Uses {
        Uses {
            things: registers.iter().copied().map(Thing::Register).collect(),
            written: None,
            is_plain: true,
        }
    }

    fn other(registers: &[Reg]) -> Uses {
        Uses {
            is_plain: false,
            ..Uses::plain(registers)
        }
    }

    fn reading(mut self, thing: Thing) -> Uses {
        self.things.push(thing);
        self
    }

    fn writing(mut self, thing: Thing) -> Uses {
        self.written = Some(thing);
        self.reading(thing)
    }
}

impl Instruction {
    /// None for the instructions that are not described, which may use anything.
    pub fn uses(&self, program: &Program) -> Option<Uses> {
        use Instruction as I;
        let uses = match *self {
            I::Jump(_) | I::Loop(_) | I::Enter(_) | I::Work(_) => Uses::plain(&[]),
            I::Set(_, a) | I::Math(_, _, a) | I::Not(_, a) | I::Length(_, a) => Uses::plain(&[a]),
            I::JumpIf(_, a, _) => Uses::plain(&[a]),
            I::Add(_, a, b)
            | I::Subtract(_, a, b)
            | I::Multiply(_, a, b)
            | I::Divide(_, a, b)
            | I::Mod(_, a, b)
            | I::Compare(_, _, a, b)
            | I::And(_, a, b)
            | I::Or(_, a, b)
            | I::Letter(_, a, b)
            | I::Branch(_, _, a, b, _) => Uses::plain(&[a, b]),
            I::Motion(op) => of_motion(op)?.writing(Thing::OwnPosture),
            I::Looks(op) => of_looks(op)?,
            I::Sense(_, sense) => of_sense(sense, program)?,

            I::Poll(_) | I::Return | I::Parameter(..) | I::ListLength(..) | I::Await { .. } => {
                Uses::other(&[])
            }
            I::Item(_, _, a) | I::List(_, ListOp::Find(_, a) | ListOp::Contains(_, a)) => {
                Uses::other(&[a])
            }
            I::WasteDraw(a, b) | I::Join(_, a, b) | I::Contains(_, a, b) => Uses::other(&[a, b]),
            I::Call(site) => Uses::other(&program.calls[site.0 as usize].arguments),
            I::Control(ControlOp::Broadcast(Arg::Fixed(_), Then::GoOn) | ControlOp::ResetTimer)
            | I::Pen(PenOp::Up) => Uses::other(&[]),
            _ => return None,
        };
        Some(match self.result() {
            Some(result) => uses.writing(Thing::Register(result)),
            None => uses,
        })
    }
}

fn of_amount(amount: Amount) -> Uses {
    let (Amount::To(register) | Amount::By(register)) = amount;
    Uses::plain(&[register])
}

/// For a block that looks where the mouse or a sprite is.
fn of_place(who: Arg<Who>) -> Option<Uses> {
    let place = match who {
        Arg::Fixed(Who::Mouse) => Thing::Mouse,
        Arg::Fixed(Who::Sprite(sprite)) => Thing::PostureOf(sprite),
        _ => return None,
    };
    Some(Uses::plain(&[]).reading(place))
}

fn of_motion(op: MotionOp) -> Option<Uses> {
    Some(match op {
        MotionOp::Move(a) | MotionOp::TurnLeft(a) => Uses::plain(&[a]),
        MotionOp::GoToXy(x, y) => Uses::plain(&[x, y]),
        MotionOp::Point(amount) | MotionOp::X(amount) | MotionOp::Y(amount) => of_amount(amount),
        MotionOp::PointTowards(who) | MotionOp::GoTo(who) => of_place(who)?,
        MotionOp::Bounce => Uses::plain(&[]),
        MotionOp::Glide(..) | MotionOp::GlideToXy(..) | MotionOp::Rotation(_) => return None,
    })
}

fn of_looks(op: LooksOp) -> Option<Uses> {
    let own = Thing::OwnPosture;
    Some(match op {
        LooksOp::Costume(Arg::Fixed(CostumeChoice::Random)) => return None,
        // Only a backdrop can be asked for at random by name.
        LooksOp::Costume(Arg::Computed(name)) => Uses::plain(&[name]).writing(own),
        LooksOp::Costume(Arg::Fixed(_)) => Uses::plain(&[]).writing(own),
        LooksOp::Size(amount) => of_amount(amount).writing(own),
        LooksOp::Say(_, text) => Uses::other(&[text]),
        LooksOp::Hide | LooksOp::ShowMonitor(_) | LooksOp::HideMonitor(_) => Uses::other(&[]),
        _ => return None,
    })
}

fn of_sense(sense: Sense, program: &Program) -> Option<Uses> {
    use Property::{CostumeNumber, Direction, Size, X, Y};
    let plain = |thing| Uses::plain(&[]).reading(thing);
    let own = Thing::OwnPosture;
    Some(match sense {
        Sense::X | Sense::Y => plain(own),
        Sense::Key(Arg::Fixed(key)) => plain(Thing::Key(key)),
        // No sprite touches one that is hidden, so only its own posture counts.
        Sense::Touching(Arg::Fixed(_))
        | Sense::TouchingColor(Arg::Fixed(_))
        | Sense::ColorTouching(Arg::Fixed(_), Arg::Fixed(_)) => Uses::other(&[]).reading(own),
        Sense::Reading(reading) => match reading {
            Reading::Size | Reading::Own(Direction | CostumeNumber) => plain(own),
            Reading::MouseX | Reading::MouseY | Reading::MouseDown => plain(Thing::Mouse),
            Reading::Distance(who) => of_place(who)?.reading(own),
            Reading::Of(Arg::Fixed(Who::Sprite(sprite)), property)
                if let Readout::Property(X | Y | Direction | CostumeNumber | Size) =
                    program.properties[property.0 as usize][sprite.index()] =>
            {
                plain(Thing::PostureOf(sprite))
            }
            Reading::Own(_) => Uses::other(&[]).reading(own),
            Reading::Backdrop(_) | Reading::Answer | Reading::Timer => Uses::other(&[]),
            _ => return None,
        },
        _ => return None,
    })
}

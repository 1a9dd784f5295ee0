//! The register bytecode.

use std::cmp::Ordering;

use super::choices::{
    Arg, BackdropChoice, ColorChoice, CostumeChoice, KeyChoice, MessageId, PenPart, SoundId,
    SpriteId, Who,
};
use super::register::{ListReg, Reg};
use crate::model::project::{BubbleKind, Effect, RotationStyle};

/// A place in the code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pc(pub u32);

/// In each, the first register takes the result.
#[derive(Clone, Copy, Debug)]
#[repr(u8, align(32))]
pub enum Instruction {
    Set(Reg, Reg),
    /// Reads the running custom block's argument with this number.
    Parameter(Reg, u32),
    Add(Reg, Reg, Reg),
    Subtract(Reg, Reg, Reg),
    Multiply(Reg, Reg, Reg),
    Divide(Reg, Reg, Reg),
    Mod(Reg, Reg, Reg),
    Math(Function, Reg, Reg),
    Random(Reg, Reg, Reg),
    /// A `pick random` whose result Scratch throws away, as it does each time that it comes back to
    /// a `wait`.
    WasteDraw(Reg, Reg),
    Compare(Ordering, Reg, Reg, Reg),
    And(Reg, Reg, Reg),
    Or(Reg, Reg, Reg),
    Not(Reg, Reg),
    Join(Reg, Reg, Reg),
    Letter(Reg, Reg, Reg),
    Length(Reg, Reg),
    Contains(Reg, Reg, Reg),
    Item(Reg, ListReg, Reg),
    ListLength(Reg, ListReg),
    /// The position, then the item.
    ReplaceItem(ListReg, Reg, Reg),
    AddItem(ListReg, Reg),
    List(ListReg, ListOp),

    Jump(Pc),
    /// Jumps if the register, read as a condition, equals the flag.
    JumpIf(bool, Reg, Pc),
    /// A `Compare` and a `JumpIf` in one. With a true flag it jumps if the two registers are in
    /// this order, and with a false one if they are not.
    Branch(bool, Ordering, Reg, Reg, Pc),
    /// Starts the count of a `repeat`.
    Count(Reg),
    /// Takes one off the count, or drops it and jumps once it is used up.
    CountDown(Pc),
    /// `for each`: counts up into the variable, or drops the count and jumps at the limit.
    CountUp(Reg, Reg, Pc),
    /// The end of a loop: gives way, then jumps.
    Loop(Pc),
    /// Like `Loop`, for a `wait until` whose answer cannot change until others have had a turn.
    Poll(Pc),
    Call(CallId),
    /// The end of a custom block.
    Return,
    /// `stop this script`.
    Leave,
    /// Counts so many units of work for a long stretch of blocks. The short ones go with their
    /// loop's round or their call.
    Work(u32),

    Motion(MotionOp),
    Sense(Reg, Sense),

    // The rest are for the scheduler, as they may end a turn.
    End,
    /// Ends the code of a hat's condition or of a monitor.
    Report(Reg),
    /// Gives way and jumps until what the instruction before began is over. It is `idle` if the
    /// inputs need not be worked out again, so that every turn in a frame is like the last.
    Await {
        again: Pc,
        idle: bool,
    },
    /// Marks the start of a block, in a program compiled for stepping.
    Enter(BlockId),
    Looks(LooksOp),
    Sound(SoundOp),
    Control(ControlOp),
    Pen(PenOp),
    Music(MusicOp),
    /// Hands over to whoever runs a test.
    Request(RequestId),
    /// Works out the code at `reporter` from another point of view.
    View {
        result: Reg,
        from: Viewpoint,
        reporter: Pc,
    },
}

/// Where a test's reporter is worked out.
#[derive(Clone, Copy, Debug)]
pub enum Viewpoint {
    /// The result is the number of a sprite's clones for which it is true.
    EachClone(Arg<Who>),
    /// The sprite's newest clone, or the sprite itself if it has none.
    Newest(Arg<Who>),
    FrameBefore,
}

/// How an instruction may hold its script up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// It begins something that lasts, and an [`Instruction::Await`] has to follow it.
    InTurns,
    /// It parks the script, which goes on with the next block in a later frame.
    Parked,
    /// It parks the script in the middle of a block.
    ParkedInBlock,
}

impl Instruction {
    /// None if the script always goes straight on. The compiler and machine code both go by this.
    pub fn wait(&self) -> Option<Wait> {
        use Instruction::{Control, Looks, Motion, Music, Sound};
        match self {
            Motion(MotionOp::Glide(..) | MotionOp::GlideToXy(..))
            | Looks(LooksOp::Backdrop(_, Then::Wait))
            | Control(ControlOp::Wait(_) | ControlOp::Broadcast(_, Then::Wait))
            | Music(MusicOp::Drum(..) | MusicOp::Note(..) | MusicOp::Rest(_)) => {
                Some(Wait::InTurns)
            }
            Looks(LooksOp::SayFor(..))
            | Sound(SoundOp::Play(_, Then::Wait))
            | Sound(SoundOp::Pitch(_) | SoundOp::Pan(_) | SoundOp::Volume(_))
            | Control(ControlOp::Ask(_) | ControlOp::Speak)
            | Control(ControlOp::Park(..) | ControlOp::Beep(_)) => Some(Wait::Parked),
            Control(ControlOp::Translate { .. }) => Some(Wait::ParkedInBlock),
            _ => None,
        }
    }

    /// The register that it writes.
    pub fn result(&self) -> Option<Reg> {
        use Instruction::*;
        match *self {
            Set(result, _)
            | Parameter(result, _)
            | Not(result, _)
            | Length(result, _)
            | ListLength(result, _) => Some(result),
            Add(result, ..)
            | Subtract(result, ..)
            | Multiply(result, ..)
            | Divide(result, ..)
            | Mod(result, ..) => Some(result),
            Random(result, ..)
            | And(result, ..)
            | Or(result, ..)
            | Join(result, ..)
            | Letter(result, ..) => Some(result),
            Contains(result, ..)
            | Item(result, ..)
            | Math(_, result, _)
            | Compare(_, result, ..)
            | Sense(result, _) => Some(result),
            List(
                _,
                ListOp::Text(result) | ListOp::Find(result, _) | ListOp::Contains(result, _),
            )
            | CountUp(result, ..)
            | View { result, .. } => Some(result),
            WasteDraw(..)
            | ReplaceItem(..)
            | AddItem(..)
            | List(_, ListOp::Clear | ListOp::Delete(_) | ListOp::Insert(..)) => None,
            Jump(_) | JumpIf(..) | Branch(..) | Count(_) | CountDown(_) | Loop(_) | Poll(_)
            | Call(_) | Return | Leave => None,
            End
            | Report(_)
            | Await { .. }
            | Enter(_)
            | Work(_)
            | Request(_)
            | Motion(_)
            | Looks(_)
            | Sound(_)
            | Control(_)
            | Pen(_)
            | Music(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RequestId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

/// The items of the function menu in order, and `round`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Function {
    Abs,
    Floor,
    Ceiling,
    Sqrt,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Ln,
    Log,
    Exp,
    Exp10,
    Round,
}

impl Function {
    pub const MENU: [Function; 14] = {
        use Function::*;
        [
            Abs, Floor, Ceiling, Sqrt, Sin, Cos, Tan, Asin, Acos, Atan, Ln, Log, Exp, Exp10,
        ]
    };
}

#[derive(Clone, Copy, Debug)]
pub enum ListOp {
    Clear,
    Delete(Reg),
    /// The position, then the item.
    Insert(Reg, Reg),
    Text(Reg),
    Find(Reg, Reg),
    Contains(Reg, Reg),
}

/// The amount of a `set` or a `change` block.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    To(Reg),
    By(Reg),
}

#[derive(Clone, Copy, Debug)]
pub enum MotionOp {
    Move(Reg),
    Point(Amount),
    TurnLeft(Reg),
    PointTowards(Arg<Who>),
    GoTo(Arg<Who>),
    GoToXy(Reg, Reg),
    X(Amount),
    Y(Amount),
    Glide(Reg, Arg<Who>),
    GlideToXy(Reg, Reg, Reg),
    Bounce,
    Rotation(Option<RotationStyle>),
}

#[derive(Clone, Copy, Debug)]
pub enum LooksOp {
    Say(BubbleKind, Reg),
    SayFor(BubbleKind, Reg, Reg),
    Costume(Arg<CostumeChoice>),
    Backdrop(Arg<BackdropChoice>, Then),
    Size(Amount),
    Effect(Effect, Amount),
    ClearEffects,
    Show,
    Hide,
    Forward(Reg),
    Backward(Reg),
    ShowMonitor(u32),
    HideMonitor(u32),
}

/// Whether a block waits for the scripts or the sound that it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Then {
    GoOn,
    Wait,
}

#[derive(Clone, Copy, Debug)]
pub enum SoundOp {
    Play(Arg<Option<SoundId>>, Then),
    StopAll,
    Pitch(Amount),
    Pan(Amount),
    ClearEffects,
    Volume(Amount),
}

#[derive(Clone, Copy, Debug)]
pub enum ControlOp {
    Wait(Reg),
    Broadcast(Arg<Option<MessageId>>, Then),
    StopAll,
    StopOthers,
    /// This and the next are for tests.
    GreenFlag,
    /// The script goes on as this sprite.
    ActAs(SpriteId),
    CreateClone(Arg<Who>),
    DeleteClone,
    Ask(Reg),
    ResetTimer,
    Draggable(bool),
    /// Parks the script, as a block does that talks to a device. The register gives the
    /// milliseconds, and the number is the most that they may be.
    Park(Reg, u32),
    /// The same for a note of at most three seconds, unless it has no length.
    Beep(Reg),
    /// Parks the script for a request to the speech service, which fails for want of a network.
    Speak,
    /// The same for `translate`. That is a reporter, so the script is parked in the middle of a
    /// block, and takes the first `kept` temporaries along.
    Translate {
        words: Reg,
        kept: u32,
    },
    /// Puts those temporaries back.
    TakeBack {
        kept: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Sense {
    X,
    Y,
    Touching(Arg<Who>),
    TouchingColor(Arg<ColorChoice>),
    /// The sprite's own colour, then the one that it looks for.
    ColorTouching(Arg<ColorChoice>, Arg<ColorChoice>),
    Key(Arg<KeyChoice>),
    Reading(Reading),
}

/// The rarer senses.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    Own(Property),
    Size,
    Of(Arg<Who>, PropertyId),
    Backdrop(Property),
    Distance(Arg<Who>),
    MouseX,
    MouseY,
    MouseDown,
    Answer,
    Timer,
    Date(DatePart),
    DaysSince2000,
    Tempo,
    Tile(SpriteId, Reg, Reg),
    TileFlag(SpriteId, Reg, Reg),
    /// Makey Makey's hat fires again and again while its key is down.
    KeyPulse(Arg<KeyChoice>),
    KeySequence(Reg),
    /// This and all that follow are for tests.
    IsShown(Arg<Who>),
    Effect(Effect, Arg<Who>),
    /// One of the test's own variables, a frame ago.
    PreviousLocal(Reg),
    Speech(Arg<Who>),
    Clones(Arg<Who>),
    TimesSent(Arg<Option<MessageId>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    X,
    Y,
    Direction,
    CostumeNumber,
    CostumeName,
    Size,
    Volume,
}

/// What `() of ()` asks for, by its place in [`Program::properties`](super::Program::properties).
#[derive(Clone, Copy, Debug)]
pub struct PropertyId(pub u32);

/// In the order of the menu's items.
#[derive(Clone, Copy, Debug)]
pub enum DatePart {
    Year,
    Month,
    Date,
    DayOfWeek,
    Hour,
    Minute,
    Second,
}

impl DatePart {
    pub const MENU: [DatePart; 7] = {
        use DatePart::*;
        [Year, Month, Date, DayOfWeek, Hour, Minute, Second]
    };
}

#[derive(Clone, Copy, Debug)]
pub enum PenOp {
    Erase,
    Stamp,
    Down,
    Up,
    Color(Arg<ColorChoice>),
    Part(Arg<Option<PenPart>>, Amount),
    Size(Amount),
    Shade(Amount),
    Hue(Amount),
}

#[derive(Clone, Copy, Debug)]
pub enum MusicOp {
    /// Each with its beats last.
    Drum(Reg, Reg),
    Note(Reg, Reg),
    Rest(Reg),
    Instrument(Reg),
    Tempo(Amount),
}

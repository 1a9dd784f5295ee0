//! Tells a pass that has changed nothing, so that the rest of its frame can be skipped.
//!
//! `forever: if <key pressed?> ...` asks for no redraw, so Scratch goes round it for the whole
//! frame. If one pass leaves the world as it found it, so would all the others.
//!
//! Missing a change would make a run wrong, where seeing one too many only makes it slower. So
//! changes are found in three ways, of which only the last takes any care:
//!
//! 1. What only moves forwards is compared before and after the pass: see [`Progression`].
//! 2. A command counts as a change, whatever it does, unless [`notes_its_own_changes`] lists it.
//! 3. Those that are listed set `Pass::changed` where they write. So do the few functions through
//!    which all writes to variables, lists, loops' counts and sprites' places go.

use super::{Chance, State};
use crate::engine::compile::{ControlOp, Instruction, LooksOp};

/// The parts of a run that never come back to a value that they have had.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progression {
    chance: Chance,
    threads_started: u64,
    sensing_history: u64,
}

impl Progression {
    pub fn of(state: &State) -> Progression {
        Progression {
            chance: state.chance,
            threads_started: state.threads.started(),
            sensing_history: state.stage.history(),
        }
    }

    /// What it would be after so many random numbers had been drawn and thrown away.
    pub fn after_wasting(mut self, draws: u64) -> Progression {
        self.chance.skip(draws);
        self
    }
}

/// The commands that scripts often repeat to no effect while they wait. Each one that is listed
/// needs a line in the `COMMANDS` of `tests/suite/shortcuts.rs`.
pub fn notes_its_own_changes(command: &Instruction) -> bool {
    use ControlOp::{Beep, Broadcast, CreateClone, DeleteClone, Draggable, ResetTimer, StopOthers};
    use LooksOp::{Backdrop, Costume, Hide, HideMonitor, Say, ShowMonitor};
    matches!(
        command,
        Instruction::Await { .. }
            | Instruction::Pen(_)
            | Instruction::Looks(Say(..) | Costume(_) | Backdrop(..) | Hide)
            | Instruction::Looks(ShowMonitor(_) | HideMonitor(_))
            | Instruction::Control(Broadcast(..) | StopOthers | CreateClone(_) | DeleteClone)
            | Instruction::Control(ResetTimer | Draggable(_) | Beep(_))
    )
}

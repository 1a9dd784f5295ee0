//! The switches for the ways in which a machine saves work.

use super::Machine;
use crate::engine::stage::Memos;

/// Each changes how much work a run takes, and nothing that its scripts can see. They can be
/// switched off so that tests can hold each one against the plain way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortcuts {
    /// A pass that changes nothing stands for all the rest of its frame.
    pub skip_idle_passes: bool,
    /// Loops that have nothing to do with other scripts do their frame's rounds [at
    /// once](super::apart), unless the run may pause. So with this, [`Machine::steps`] depends on
    /// where a run has paused.
    pub run_loops_apart: bool,
    pub memos: Memos,
}

impl Shortcuts {
    pub const ALL: Shortcuts = Shortcuts {
        skip_idle_passes: true,
        run_loops_apart: true,
        memos: Memos::ALL,
    };
    #[allow(dead_code, reason = "only tests use this")]
    pub const NONE: Shortcuts = Shortcuts {
        skip_idle_passes: false,
        run_loops_apart: false,
        memos: Memos::NONE,
    };
}

impl Machine {
    /// A new machine takes them all.
    pub fn set_shortcuts(&mut self, shortcuts: Shortcuts) {
        self.shortcuts = shortcuts;
        self.senses.memos = shortcuts.memos;
    }
}

//! How instructions name values and lists, and where those lie in memory.

/// A value in memory: a constant, a temporary, or a variable. A sprite's own
/// variables are counted from where those of the running sprite or clone start,
/// and a snippet's registers from wherever its memory has been put for this run of it.
///
/// All scripts share the temporaries, since none is alive where a script gives way, except at
/// [`ControlOp::Translate`], which takes them along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Reg(pub u32);

impl Reg {
    const OWN: u32 = 1 << 31;
    const VARIABLE: u32 = 1 << 30;
    /// The one pattern of those two bits that a project has no use for.
    const SNIPPET: u32 = Reg::OWN;

    pub fn of_project(index: usize) -> Reg {
        Reg(index as u32)
    }

    pub fn of_snippet(index: usize) -> Reg {
        Reg(index as u32 | Reg::SNIPPET)
    }

    pub fn index_in_snippet(self) -> usize {
        (self.0 & !Reg::SNIPPET) as usize
    }

    /// A variable of the stage, which all sprites see.
    pub fn shared_variable(index: usize) -> Reg {
        Reg(index as u32 | Reg::VARIABLE)
    }

    /// A variable of the running sprite or clone.
    pub fn own_variable(index: usize) -> Reg {
        Reg(index as u32 | Reg::VARIABLE | Reg::OWN)
    }

    #[inline]
    pub fn address(self, own_start: u32) -> usize {
        Layout::new(own_start).address(self)
    }

    pub fn is_own(self) -> bool {
        self.0 & Reg::OWN != 0 && self.is_variable()
    }

    #[inline]
    pub fn is_variable(self) -> bool {
        self.0 & Reg::VARIABLE != 0
    }
}

/// For each kind of register, what to add to its bits to get its address. The two top bits of a
/// register pick the entry, and the sum takes those bits off again, so an address needs no branch.
///
/// | Top bits | Kind | Counted from |
/// |---|---|---|
/// | 00 | A constant or a temporary | 0 |
/// | 01 | A variable of the stage | 0 |
/// | 10 | A snippet's register | The snippet's memory |
/// | 11 | A sprite's own variable | The running target's variables |
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout([u32; 4]);

impl Layout {
    #[inline]
    pub fn new(own_start: u32) -> Layout {
        Layout([
            0,
            Reg::VARIABLE.wrapping_neg(),
            0,
            own_start.wrapping_sub(Reg::OWN | Reg::VARIABLE),
        ])
    }

    /// The same, with a snippet's memory at this address.
    pub fn with_snippet_at(mut self, start: usize) -> Layout {
        self.0[(Reg::SNIPPET / Reg::VARIABLE) as usize] = (start as u32).wrapping_sub(Reg::SNIPPET);
        self
    }

    pub fn snippet_start(&self) -> usize {
        self.address(Reg::of_snippet(0))
    }

    #[inline]
    pub fn address(&self, register: Reg) -> usize {
        register
            .0
            .wrapping_add(self.0[(register.0 / Reg::VARIABLE) as usize]) as usize
    }

    pub fn own_start(&self) -> usize {
        self.address(Reg::own_variable(0))
    }
}

impl Default for Layout {
    fn default() -> Layout {
        Layout::new(0)
    }
}

/// A list, numbered like a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListReg(pub Reg);

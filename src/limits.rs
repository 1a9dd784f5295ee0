//! greenflag's own limits, all far above what real projects need. `docs/limits.md` lists them.

/// Bytes in a project, input or asset file, and in one unpacked entry of an `.sb3`.
pub const FILE_BYTES: u64 = 256 << 20;
/// Bytes in all the unpacked entries of an `.sb3`.
pub const UNPACKED_BYTES: u64 = 1 << 30;
/// Blocks or brackets inside one another.
pub const NESTING: usize = 1000;
/// Pixels along a side of a costume, at resolution 2.
pub const COSTUME_SIDE: u32 = 8192;
/// Custom blocks that one script is inside at once.
pub const CALL_DEPTH: usize = 2_000_000;
/// UTF-16 units in one text.
pub const TEXT_UNITS: usize = 1 << 26;

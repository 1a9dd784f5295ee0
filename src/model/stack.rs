//! Makes room on the stack for deeply nested blocks.
//!
//! Blocks are a tree, and whatever walks one calls itself as deep as the tree goes. The deepest
//! that the limits allow needs more than the 1 MB of Windows's main thread or the 2 MB of an
//! ordinary one. So where the stack is short, the work goes on with a new one. It stays on its
//! thread, as a window must.

use super::limits;

/// The stack for a thread that works on projects.
pub const THREAD_BYTES: usize = limits::STACK_BYTES + SPARE_BYTES;

/// For the start of any work on a project's blocks.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    grow(limits::STACK_BYTES, THREAD_BYTES, work)
}

/// For one level of a walk that takes much stack at each, or that a caller of the library can start
/// anywhere.
#[inline]
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    grow(LEVEL_BYTES, SPARE_BYTES, level)
}

/// More than any one level takes, with all that it calls.
const LEVEL_BYTES: usize = 128 << 10;
/// What a new stack has beyond the need, so that the next call does not ask for another.
const SPARE_BYTES: usize = 1 << 20;

#[cfg(not(target_family = "wasm"))]
use stacker::maybe_grow as grow;

/// WebAssembly has one stack, whose size is set when it is linked.
#[cfg(target_family = "wasm")]
fn grow<T>(_needed: usize, _size: usize, work: impl FnOnce() -> T) -> T {
    work()
}

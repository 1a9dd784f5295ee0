//! Text that is too long to lie inside a value, and is shared between values until one of them
//! grows.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

/// UTF-16 units.
///
/// Invariant: the `Arc` never leaves this file, and no `Weak` of it is made here.
///
/// ```compile_fail,E0308
/// if let greenflag::value::Value::Long(text) = greenflag::value::Value::from("a text that is long") {
///     std::sync::Arc::downgrade(&text);
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
#[repr(transparent)]
pub struct LongText(Arc<Vec<u16>>);

impl LongText {
    #[inline]
    pub(super) fn new(units: Vec<u16>) -> LongText {
        LongText(Arc::new(units))
    }

    /// Its units, unless another value shares them.
    #[inline]
    pub(super) fn unshared(&mut self) -> Option<&mut Vec<u16>> {
        if Arc::strong_count(&self.0) != 1 {
            return None;
        }
        fence(Ordering::Acquire);
        // SAFETY: there is no `Weak`, so with a count of one this `&mut` is the only way to the
        // units, and the fence orders this after another thread's last use. `Arc::get_mut` would
        // take a lock, at thrice the cost.
        Some(unsafe { &mut *Arc::as_ptr(&self.0).cast_mut() })
    }

    /// The memory of its units, divided among the values that share them.
    pub(super) fn share_of_bytes(&self) -> usize {
        size_of::<u16>() * self.0.capacity() / Arc::strong_count(&self.0)
    }

    /// Whether the two share their units.
    #[inline]
    pub(super) fn is_same(&self, other: &LongText) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for LongText {
    type Target = [u16];

    #[inline]
    fn deref(&self) -> &[u16] {
        &self.0
    }
}

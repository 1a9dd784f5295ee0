//! Keeps what is made from costumes within one bound for all the runs of a process.
//!
//! The first [`RESIDENT_BYTES`] stay as long as their costume does, and reading them takes no lock.
//! That is all of nearly every project. The rest is lent from a shelf, which drops what was used
//! longest ago; that is made again when it is needed. Which of the two a value gets changes only
//! how fast it comes.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use crate::model::limits::{RESIDENT_BYTES, SHELF_BYTES};

static RESIDENT: AtomicUsize = AtomicUsize::new(0);
static SHELF: Mutex<Shelf> = Mutex::new(Shelf::new(SHELF_BYTES));

pub trait Weighed: Send + Sync + 'static {
    /// About the memory that it takes.
    fn bytes(&self) -> usize;
}

/// The place of one value, which can be made again at any time.
pub struct Slot<T: Weighed> {
    resident: OnceLock<T>,
    lent: Mutex<Option<(Ticket, Weak<T>)>>,
}

/// A value, which stays in memory for at least as long as this does.
pub enum Held<'a, T> {
    Resident(&'a T),
    Lent(Arc<T>),
}

impl<T> Deref for Held<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Held::Resident(value) => value,
            Held::Lent(value) => value,
        }
    }
}

impl<T: Weighed> Default for Slot<T> {
    fn default() -> Slot<T> {
        Slot {
            resident: OnceLock::new(),
            lent: Mutex::new(None),
        }
    }
}

impl<T: Weighed> Slot<T> {
    #[inline]
    pub fn get_or_make(&self, make: impl FnOnce() -> T) -> Held<'_, T> {
        match self.resident.get() {
            Some(value) => Held::Resident(value),
            None => self.fetch(make, reserve_residence),
        }
    }

    /// For a value that is seldom asked for, and so should leave the residents' room to others.
    pub fn borrow_or_make(&self, make: impl FnOnce() -> T) -> Held<'_, T> {
        self.fetch(make, |_| false)
    }

    #[cold]
    fn fetch(&self, make: impl FnOnce() -> T, may_stay: fn(usize) -> bool) -> Held<'_, T> {
        // Whoever else wants this value waits here, and does not make it a second time.
        let mut lent = lock(&self.lent);
        if let Some(value) = self.resident.get() {
            return Held::Resident(value);
        }
        let value = match lent.as_ref().and_then(|(_, value)| value.upgrade()) {
            Some(value) => value,
            None => {
                let value = make();
                if may_stay(value.bytes()) {
                    return Held::Resident(self.resident.get_or_init(|| value));
                }
                Arc::new(value)
            }
        };
        let mut shelf = lock(&SHELF);
        if let Some((ticket, _)) = *lent {
            shelf.remove(ticket);
        }
        *lent = Some((shelf.put(value.clone()), Arc::downgrade(&value)));
        Held::Lent(value)
    }
}

impl<T: Weighed> Drop for Slot<T> {
    fn drop(&mut self) {
        if let Some(value) = self.resident.get() {
            RESIDENT.fetch_sub(value.bytes(), Ordering::Relaxed);
        }
        if let Some((ticket, _)) = *lock(&self.lent) {
            lock(&SHELF).remove(ticket);
        }
    }
}

fn reserve_residence(bytes: usize) -> bool {
    let with_it = |taken: usize| Some(taken + bytes).filter(|total| *total <= RESIDENT_BYTES);
    RESIDENT
        .try_update(Ordering::Relaxed, Ordering::Relaxed, with_it)
        .is_ok()
}

/// A run that fails while it holds a lock leaves nothing half done, so the others go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A later use has a higher one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket(u64);

struct Shelf {
    values: BTreeMap<Ticket, Arc<dyn Weighed>>,
    last: Ticket,
    bytes: usize,
    most_bytes: usize,
}

impl Shelf {
    const fn new(most_bytes: usize) -> Shelf {
        Shelf {
            values: BTreeMap::new(),
            last: Ticket(0),
            bytes: 0,
            most_bytes,
        }
    }

    fn put(&mut self, value: Arc<dyn Weighed>) -> Ticket {
        self.bytes += value.bytes();
        while self.bytes > self.most_bytes
            && let Some((_, oldest)) = self.values.pop_first()
        {
            self.bytes -= oldest.bytes();
        }
        self.last.0 += 1;
        self.values.insert(self.last, value);
        self.last
    }

    fn remove(&mut self, ticket: Ticket) {
        if let Some(value) = self.values.remove(&ticket) {
            self.bytes -= value.bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Claims a size without taking it.
    struct Claim(usize);

    impl Weighed for Claim {
        fn bytes(&self) -> usize {
            self.0
        }
    }

    #[test]
    fn what_was_used_longest_ago_is_made_again() {
        let slots: [Slot<Claim>; 3] = Default::default();
        let mut made = Vec::new();
        for at in [0, 1, 0, 2, 0, 1] {
            slots[at].get_or_make(|| {
                made.push(at);
                Claim(SHELF_BYTES * 9 / 20)
            });
        }
        assert_eq!(made, [0, 1, 2, 1]);
    }
}

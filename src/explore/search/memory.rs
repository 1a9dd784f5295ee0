//! Keeps a search within its memory, by forgetting states.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Search;
use crate::explore::archive::Archive;
use crate::explore::landmark;
use crate::explore::moves::Move;

impl Search {
    /// The rest of the memory is for the round in hand, for trying every state, and for the pixels.
    pub(super) fn keep_within_memory(&mut self) {
        let most = self.most_bytes / 2;
        if self.bytes <= most {
            return;
        }
        self.bytes = self.bytes_in_use();
        // What is forgotten seems new when it is found again, and draws the search back to it. So
        // the states that are nearest to each aim go last.
        for shelves_spared in [4, 2, 1, 1] {
            if self.bytes > most / 4 * 3 {
                for aim in self.aims.open.values_mut() {
                    aim.archive.thin(shelves_spared);
                }
                self.bytes = self.bytes_in_use();
            }
        }
        while self.bytes > most / 4 * 3 {
            for aim in self.aims.open.values_mut() {
                aim.archive.thin(0);
            }
            landmark::thin(&mut self.landmarks);
            let before = std::mem::replace(&mut self.bytes, 0);
            self.bytes = self.bytes_in_use();
            if self.bytes == before && !self.aims.forget_the_least_promising() {
                break;
            }
        }
    }

    fn bytes_in_use(&self) -> usize {
        const BYTES_OF_A_LEG: usize = 64;
        let archives = || self.aims.open.values().map(|aim| &aim.archive);
        let mut bytes = archives().map(Archive::len).sum::<usize>() * Archive::BYTES_OF_A_CELL;
        let mut nodes = FxHashSet::default();
        let mut legs = FxHashSet::<*const Move>::default();
        let landmarks = self.landmarks.iter().flat_map(|it| &it.node);
        for node in archives().flat_map(Archive::nodes).chain(landmarks) {
            if nodes.insert(Arc::as_ptr(node)) {
                let own_legs = node
                    .trail
                    .legs()
                    .take_while(|leg| legs.insert(leg.as_ptr()));
                bytes += node.bytes
                    + own_legs
                        .map(|leg| BYTES_OF_A_LEG + size_of_val(leg))
                        .sum::<usize>();
            }
        }
        bytes
    }
}

//! The life of a clone.

use super::sound::Mix;
use crate::engine::compile::{Trigger, Who};
use crate::engine::vm::Machine;
use crate::engine::vm::target::{Stretches, Target, TargetId, original};

/// Scratch's own limit, for all sprites together.
pub const MOST_CLONES: usize = 300;
/// A clone's lists are copied only if it changes them, so a unit of work stands for many items.
const SHARED_ITEMS_IN_A_UNIT: usize = 16;

impl Machine {
    pub(super) fn create_clone(&mut self, parent_id: TargetId) {
        let state = &mut self.state;
        let project = &self.playable.program.project;
        let parent = &state.targets[parent_id.index()];
        if parent.is_stage() || state.hat_order.len() - project.targets.len() >= MOST_CLONES {
            return;
        }
        let declared = &project.targets[parent.sprite.index()];
        let Stretches {
            variables,
            lists,
            scripts,
        } = state.vacant[parent.sprite.index()]
            .pop()
            .unwrap_or(state.new_stretches());
        copy_stretch(
            &mut state.memory,
            parent.variables,
            variables,
            declared.variables.len(),
        );
        state.lists[parent.lists as usize..][..declared.lists.len()]
            .iter_mut()
            .for_each(super::list::List::share);
        let items: usize = state.lists[parent.lists as usize..][..declared.lists.len()]
            .iter()
            .map(|list| list.items().len())
            .sum();
        state.counters.effort.spend(
            state.hat_order.len() + declared.variables.len() + items / SHARED_ITEMS_IN_A_UNIT,
        );
        copy_stretch(&mut state.lists, parent.lists, lists, declared.lists.len());
        copy_stretch(
            &mut state.scripts,
            parent.scripts,
            scripts,
            declared.scripts.len(),
        );
        for script in &mut state.scripts[scripts as usize..][..declared.scripts.len()] {
            script.thread = None;
        }

        // Scratch quirk: pen, sound effects and instrument come from the sprite itself, even where
        // a clone is the parent.
        let sprite = &state.targets[original(parent.sprite).index()];
        let mix = Mix {
            volume: Mix::default().volume,
            ..sprite.mix
        };
        state.counters.clones_made += 1;
        let clone = Target {
            serial: state.counters.clones_made,
            variables,
            lists,
            scripts,
            mix,
            pen: sprite.pen,
            instrument: sprite.instrument,
            ..*parent
        };
        let id = state.stage.add_clone(parent_id);
        match state.targets.get_mut(id.index()) {
            Some(deleted) => *deleted = clone,
            None => state.targets.push(clone),
        }
        let behind = state
            .hat_order
            .iter()
            .rposition(|other| *other == parent_id)
            .unwrap_or(0);
        self.insert_in_hat_order(id, behind as f64);
        self.start_hats(Trigger::Clone, Some(id), |_| {});
        self.looks_changed(id);
    }

    pub(in crate::engine::vm) fn clones_of(&self, who: Who) -> impl Iterator<Item = TargetId> {
        self.state.hat_order.iter().copied().filter(move |id| {
            let sprite = self.state.targets[id.index()].sprite;
            who == Who::Sprite(sprite) && *id != original(sprite)
        })
    }

    pub(super) fn delete_clone(&mut self, id: TargetId) {
        if self.state.deleted.contains(&id) {
            return;
        }
        self.stop_scripts_of(id, None);
        self.looks_changed(id);
        let state = &mut self.state;
        state.stage.remove(id);
        state.hat_order.retain(|other| *other != id);
        state.bubble_ends.retain(|(speaker, _)| *speaker != id);
        state.mouse.let_go_of(id);
        state.deleted.push(id);
        // A frame can make and delete any number of clones, and only the running one is still in
        // use.
        self.release_deleted_clones();
    }

    /// Lets later clones have the places of deleted ones whose scripts have stopped for good.
    pub(in crate::engine::vm) fn release_deleted_clones(&mut self) {
        let state = &mut self.state;
        let running = state.turn.thread.map(|_| state.turn.target);
        for id in state.deleted.extract_if(.., |id| Some(*id) != running) {
            let target = &state.targets[id.index()];
            state.vacant[target.sprite.index()].push(Stretches {
                variables: target.variables,
                lists: target.lists,
                scripts: target.scripts,
            });
            state.stage.release(id);
            for play in &mut state.plays {
                play.target.take_if(|target| *target == id);
            }
        }
    }
}

/// Copies `len` places, to the end or over a vacant stretch.
fn copy_stretch<T: Clone>(places: &mut Vec<T>, from: u32, to: u32, len: usize) {
    for (from, to) in (from as usize..).zip(to as usize..).take(len) {
        let copy = places[from].clone();
        match places.get_mut(to) {
            Some(vacant) => *vacant = copy,
            None => places.push(copy),
        }
    }
}

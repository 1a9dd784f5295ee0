//! How a run can come to each block: through which conditions, after which other blocks, and
//! started by what.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::engine::compile::{BlockId, SpriteId, Stop};
use crate::engine::vm::Playable;
use crate::model::blocks::Opcode;
use crate::model::project::{Block, Input, Store};
use crate::model::stack;
use crate::replay::subject::Field;

/// What comes just before a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayIn {
    Hat,
    /// It is the first in one of the stacks that this block wraps.
    Into(BlockId, usize),
    After(BlockId),
}

/// A block's condition, and what that has to give for a run to go a certain way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    pub block: BlockId,
    pub wanted: bool,
}

struct Site {
    way_in: WayIn,
    /// The first block after all those that it wraps.
    end: u32,
}

pub struct Outline {
    playable: Playable,
    /// One for each block.
    sites: Vec<Site>,
    /// The blocks that write to a variable or a list of each name.
    writers: FxHashMap<(Store, String), Vec<BlockId>>,
    /// The blocks that send each message, by its name in capitals, or with none if a reporter gives it.
    senders: FxHashMap<Option<String>, Vec<BlockId>>,
    /// The other blocks that can start a script.
    starters: Vec<BlockId>,
}

impl Outline {
    /// The project has to be compiled for stepping.
    pub fn of(playable: &Playable) -> Outline {
        let mut outline = Outline {
            playable: playable.clone(),
            sites: Vec::new(),
            writers: FxHashMap::default(),
            senders: FxHashMap::default(),
            starters: Vec::new(),
        };
        // A script's blocks are numbered in reading order, with none of another's between them.
        while let Some(stop) = playable.stops().get(outline.sites.len()) {
            let scripts = &playable.project().targets[stop.sprite.index()].scripts;
            outline.add_stack(&scripts[stop.script as usize].blocks[1..], WayIn::Hat);
        }
        outline
    }

    fn add_stack(&mut self, blocks: &[Block], mut way_in: WayIn) {
        for block in blocks {
            let id = BlockId(self.sites.len() as u32);
            self.sites.push(Site { way_in, end: 0 });
            if let Some((store, name)) = block.store()
                && Field::Stored(store, String::new()).is_set_by(block.opcode)
            {
                let writers = self.writers.entry((store, name.name())).or_default();
                writers.push(id);
            }
            if is_broadcast(block) {
                let message = block.message().map(|name| name.to_uppercase());
                self.senders.entry(message).or_default().push(id);
            } else if switches_backdrop(block)
                || matches!(block.opcode, Opcode::Call | Opcode::CreateClone)
            {
                self.starters.push(id);
            }
            for (place, body) in block.bodies.iter().enumerate() {
                stack::deeper(|| self.add_stack(body, WayIn::Into(id, place)));
            }
            self.sites[id.0 as usize].end = self.sites.len() as u32;
            way_in = WayIn::After(id);
        }
    }

    pub fn playable(&self) -> &Playable {
        &self.playable
    }

    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.sites.len() as u32).map(BlockId)
    }

    /// The blocks that a test picks.
    pub fn find(&self, is_sought: impl Fn(&Stop) -> bool) -> Vec<BlockId> {
        let blocks = self.blocks();
        blocks.filter(|id| is_sought(self.stop(*id))).collect()
    }

    pub fn stop(&self, block: BlockId) -> &Stop {
        self.playable.stop(block)
    }

    pub fn hat_over(&self, block: BlockId) -> &Block {
        let stop = self.stop(block);
        let scripts = &self.playable.project().targets[stop.sprite.index()].scripts;
        &scripts[stop.script as usize].blocks[0]
    }

    pub fn way_in(&self, block: BlockId) -> WayIn {
        self.sites[block.0 as usize].way_in
    }

    /// The block that has to run before this one can, within its script.
    pub fn before(&self, block: BlockId) -> Option<BlockId> {
        match self.way_in(block) {
            WayIn::Hat => None,
            WayIn::Into(earlier, _) | WayIn::After(earlier) => Some(earlier),
        }
    }

    /// All that a block wraps, however deep.
    pub fn within(&self, block: BlockId) -> impl Iterator<Item = BlockId> + use<> {
        (block.0 + 1..self.sites[block.0 as usize].end).map(BlockId)
    }

    /// The condition that stands just before a block.
    pub fn gate_of(&self, block: BlockId) -> Option<Gate> {
        use Opcode::{If, IfElse, RepeatUntil, WaitUntil, While};
        let earlier = self.before(block)?;
        let wanted = match (self.stop(earlier).block.opcode, self.way_in(block)) {
            (If | IfElse | While, WayIn::Into(_, body)) => body == 0,
            (RepeatUntil, WayIn::Into(..)) | (While, WayIn::After(_)) => false,
            (RepeatUntil | WaitUntil, WayIn::After(_)) => true,
            _ => return None,
        };
        Some(Gate {
            block: earlier,
            wanted,
        })
    }

    pub fn condition(&self, gate: Gate) -> &Input {
        &self.stop(gate.block).block.inputs[0]
    }

    /// All conditions between a block and its hat, the nearest first.
    pub fn gates_over(&self, block: BlockId) -> impl Iterator<Item = Gate> {
        let way = std::iter::successors(Some(block), |later| self.before(*later));
        way.filter_map(|step| self.gate_of(step))
    }

    /// The blocks that may start the script that a block is in. None if it is started by the
    /// player or by a condition.
    pub fn starters_of(&self, block: BlockId) -> Option<Vec<BlockId>> {
        let hat = self.hat_over(block);
        let sprite = self.stop(block).sprite;
        Some(match hat.opcode {
            Opcode::WhenReceived => self.senders(&hat.inputs[0].name()),
            Opcode::WhenCloned => self.cloners(sprite),
            Opcode::WhenBackdrop => self.starters(|stop| switches_backdrop(&stop.block)),
            Opcode::Define => {
                let parts = hat.custom.as_ref().map(|custom| &custom.parts);
                self.starters(|stop| {
                    let called = stop.block.custom.as_ref().map(|custom| &custom.parts);
                    stop.sprite == sprite && called == parts
                })
            }
            _ => return None,
        })
    }

    fn starters(&self, is_sought: impl Fn(&Stop) -> bool) -> Vec<BlockId> {
        let all = self.starters.iter().copied();
        all.filter(|id| is_sought(self.stop(*id))).collect()
    }

    /// A block that takes its message from a reporter may send any.
    fn senders(&self, message: &str) -> Vec<BlockId> {
        let named = self.senders.get(&Some(message.to_uppercase()));
        let all = named.into_iter().chain(self.senders.get(&None));
        all.flatten().copied().collect()
    }

    fn cloners(&self, sprite: SpriteId) -> Vec<BlockId> {
        let name = &self.playable.project().targets[sprite.index()].name;
        self.starters(|stop| {
            stop.block.opcode == Opcode::CreateClone
                && match &stop.block.inputs[0] {
                    Input::Block(_) => true,
                    chosen if chosen.name() == "_myself_" => stop.sprite == sprite,
                    chosen => chosen.name() == *name,
                }
        })
    }

    /// The blocks that may change what a condition reads, but for those that only move a sprite.
    pub fn setters_of(&self, condition: &Input, asker: SpriteId) -> Vec<BlockId> {
        let mut setters = Vec::new();
        if let Some(block) = condition.block() {
            block.visit(&mut |reporter| setters.extend(self.setters_of_reporter(reporter, asker)));
        }
        setters
    }

    fn setters_of_reporter(&self, reporter: &Block, asker: SpriteId) -> Vec<BlockId> {
        let written = |store, name: &Input| {
            let writers = self.writers.get(&(store, name.name()));
            writers.cloned().unwrap_or_default()
        };
        let named = || {
            let index = self
                .playable
                .project()
                .owner_index(&reporter.inputs[0].name());
            index.map(|index| SpriteId(index as u32))
        };
        let setting = |sprite: Option<SpriteId>, field: Field| {
            self.find(|stop| Some(stop.sprite) == sprite && field.is_set_by(stop.block.opcode))
        };
        match (reporter.opcode, reporter.store()) {
            (_, Some((store, name))) => written(store, name),
            (Opcode::PropertyOf, _) => written(Store::Variable, &reporter.inputs[0]),
            (Opcode::TimesSent, _) => self.senders(&reporter.inputs[0].name()),
            (Opcode::Backdrop, _) => self.starters(|stop| switches_backdrop(&stop.block)),
            (Opcode::Costume, _) => setting(Some(asker), Field::Costume),
            (Opcode::SpeechOf, _) => setting(named(), Field::Speech),
            (Opcode::IsShown, _) => setting(named(), Field::Visible),
            _ => Vec::new(),
        }
    }

    /// The conditions on which it depends whether these blocks run, directly or through variables
    /// and messages. The most direct come first.
    pub fn leads(&self, blocks: Vec<BlockId>) -> IndexSet<Gate> {
        /// Far enough back, everything in a game depends on everything.
        const MOST_BLOCKS_FOLLOWED: usize = 60;
        let mut leads = IndexSet::new();
        let mut followed = IndexSet::new();
        let mut waiting = VecDeque::from(blocks);
        while followed.len() < MOST_BLOCKS_FOLLOWED
            && let Some(block) = waiting.pop_front()
        {
            if !followed.insert(block) {
                continue;
            }
            for gate in self.gates_over(block) {
                if leads.insert(gate) {
                    waiting.extend(self.setters_of(self.condition(gate), self.stop(block).sprite));
                }
            }
            waiting.extend(self.starters_of(block).unwrap_or_default());
        }
        leads
    }
}

fn is_broadcast(block: &Block) -> bool {
    matches!(block.opcode, Opcode::Broadcast | Opcode::BroadcastAndWait)
}

fn switches_backdrop(block: &Block) -> bool {
    use Opcode::{NextBackdrop, SwitchBackdrop, SwitchBackdropAndWait};
    matches!(
        block.opcode,
        SwitchBackdrop | SwitchBackdropAndWait | NextBackdrop
    )
}

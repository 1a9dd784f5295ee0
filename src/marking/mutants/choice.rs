//! Lists the small mistakes that pupils make, for each block of a model that can run.

use super::menus::Menus;
use super::mutation::{Mutation, Slip, counterpart};
use crate::model::align::{Row, openers, rows_of};
use crate::model::blocks::{Opcode, SlotKind};
use crate::model::project::{Block, Input, Project, Script};
use crate::model::value::{Rgb, Value};
use crate::model::{limits, stack};
use crate::text::Test;

/// The slots in which a number below 0 makes no sense, and so is no pupil's slip.
const UNSIGNED_SLOTS: [&str; 5] = ["SECS", "DURATION", "TIMES", "SIZE", "INDEX"];

/// The mutations to try, in the order of the project's blocks.
pub struct Choice {
    pub mutations: Vec<Mutation>,
    /// How many there were before [`limits::MUTANTS`] were picked, evenly spread.
    pub(super) possible: usize,
}

impl Choice {
    pub fn of(model: &Project, tests: &[&Test]) -> Choice {
        let starts = Starts::of(model, tests);
        let mut all = Vec::new();
        for (target, owner) in model.targets.iter().enumerate() {
            let menus = Menus {
                project: model,
                target,
                messages: &starts.messages,
            };
            for script in owner.scripts_in_use() {
                if starts.can_start(&owner.scripts[script], &owner.name) {
                    add_mutations(script, &menus, &mut all);
                }
            }
        }
        let possible = all.len();
        let count = possible.min(limits::MUTANTS);
        let picked = |number: usize| (number as u64 * possible as u64 / count as u64) as usize;
        Choice {
            mutations: (0..count).map(|at| all[picked(at)].clone()).collect(),
            possible,
        }
    }
}

/// The messages that the model or its tests send, and the sprites that they clone.
#[derive(Default)]
struct Starts {
    messages: Vec<String>,
    cloned: Vec<String>,
    /// Whether a reporter names a message or a sprite, which may then be any.
    is_open: bool,
}

impl Starts {
    fn of(model: &Project, tests: &[&Test]) -> Starts {
        let mut starts = Starts::default();
        for target in &model.targets {
            for script in target.scripts_in_use() {
                starts.note(&target.scripts[script].blocks, Some(&target.name));
            }
        }
        for test in tests {
            starts.note(&test.blocks, None);
        }
        for names in [&mut starts.messages, &mut starts.cloned] {
            names.sort_unstable();
            names.dedup();
        }
        starts
    }

    /// `owner` is the sprite that has the blocks. A test may act as any.
    fn note(&mut self, blocks: &[Block], owner: Option<&str>) {
        let mut look = |block: &Block| {
            let names = match block.opcode {
                Opcode::Broadcast | Opcode::BroadcastAndWait => &mut self.messages,
                Opcode::CreateClone => &mut self.cloned,
                _ => return,
            };
            let name = match &block.inputs[0] {
                Input::Block(_) => None,
                item if item.name() == "_myself_" => owner.map(str::to_owned),
                item => Some(item.name()),
            };
            self.is_open |= name.is_none();
            names.extend(name);
        };
        for block in blocks {
            block.visit(&mut look);
        }
    }

    fn can_start(&self, script: &Script, owner: &str) -> bool {
        let [hat, _, ..] = &script.blocks[..] else {
            return false;
        };
        match hat.message() {
            _ if self.is_open => true,
            Some(message) => {
                let message = message.to_uppercase();
                self.messages.iter().any(|it| it.to_uppercase() == message)
            }
            None => hat.opcode != Opcode::WhenCloned || self.cloned.iter().any(|it| it == owner),
        }
    }
}

fn add_mutations(script: usize, menus: &Menus<'_>, all: &mut Vec<Mutation>) {
    let rows = rows_of(&menus.project.targets[menus.target].scripts[script].blocks);
    let mut has_else = vec![false; rows.len()];
    for (row, opener) in rows.iter().zip(openers(&rows)) {
        if let (Row::Else, Some(opener)) = (row, opener) {
            has_else[opener] = true;
        }
    }
    for (row, line) in rows.iter().enumerate() {
        let Row::Block(block) = line else { continue };
        let mut add = |path: &[usize], slip| {
            all.push(Mutation {
                target: menus.target,
                script,
                row,
                span: block.span,
                path: path.to_vec(),
                slip,
            });
        };
        if row > 0 {
            add(&[], Slip::LeaveOut);
        }
        if line.opens() && !has_else[row] && rows[row + 1] != Row::End {
            add(&[], Slip::Unwrap);
        }
        if slot_kind(block, 0) == SlotKind::Condition && block.inputs[0].block().is_some() {
            add(&[], Slip::Negate);
        }
        slips_within(block, menus, &mut Vec::new(), &mut add);
    }
}

/// A custom block's slots have no row in the table, and take any text.
fn slot_kind(block: &Block, slot: usize) -> SlotKind {
    let slots = block.opcode.spec().slots;
    slots.get(slot).map_or(SlotKind::Text, |slot| slot.kind)
}

/// Those in a block's own line, which lies at `path` in its row.
fn slips_within(
    block: &Block,
    menus: &Menus<'_>,
    path: &mut Vec<usize>,
    add: &mut dyn FnMut(&[usize], Slip),
) {
    if counterpart(block.opcode, menus.target).is_some() {
        add(path, Slip::Swap);
    }
    for (slot, input) in block.inputs.iter().enumerate() {
        match input {
            Input::Literal(value) => {
                for text in other_values(block, slot, value, menus) {
                    add(path, Slip::Fill(slot, text));
                }
            }
            Input::Block(inner) => {
                path.push(slot);
                stack::deeper(|| slips_within(inner, menus, path, add));
                path.pop();
            }
            Input::Empty | Input::StageName(_) => {}
        }
    }
}

fn other_values(block: &Block, slot: usize, value: &Value, menus: &Menus<'_>) -> Vec<String> {
    let kind = slot_kind(block, slot);
    if let Some(menu) = kind.menu() {
        return Vec::from_iter(menus.next_item(menu, &value.to_name()));
    }
    if kind == SlotKind::Color {
        let Rgb(channels) = value.to_color().0;
        let [red, green, blue] = channels.map(|channel| channel ^ 0x80);
        return vec![format!("#{red:02x}{green:02x}{blue:02x}")];
    }
    let number = value.to_number_or_nan();
    if kind == SlotKind::Condition || value.is_blank() || !number.is_finite() {
        return Vec::new();
    }
    let slot = block.opcode.spec().slots.get(slot);
    let numbers = if number == 0.0 {
        vec![10.0]
    } else if slot.is_some_and(|slot| UNSIGNED_SLOTS.contains(&slot.name)) {
        vec![number * 2.0]
    } else {
        vec![number * 2.0, -number]
    };
    let spell = |number| Value::from(number).to_name();
    numbers.into_iter().map(spell).collect()
}

//! How the scripts use each variable and list.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach;
use crate::model::blocks::{Opcode, SlotKind};
use crate::model::diagnostic::Span;
use crate::model::project::{Block, Input, MonitorLook, Project, Store};
use crate::model::value::Value;

pub const STAGE: usize = 0;

/// One variable or list.
pub struct Uses<'a> {
    pub store: Store,
    pub owner: usize,
    pub name: &'a str,
    /// The blocks that name it, each with its target.
    pub blocks: Vec<(usize, &'a Block)>,
    pub read: Option<Span>,
    pub set: Option<Span>,
    /// It has a value of its own, a slider or the cloud to give it one.
    pub is_given: bool,
    pub is_shown: bool,
    /// It starts as, or a block may give it, something other than a number.
    pub may_be_text: bool,
    /// It is changed by an amount, stands in a slot for numbers, or is compared by size.
    pub is_counted_with: bool,
    /// The words that `=` tests it for, in small letters.
    pub sought: FxHashSet<String>,
}

impl<'a> Uses<'a> {
    fn new(store: Store, owner: usize, name: &'a str, is_given: bool) -> Uses<'a> {
        Uses {
            store,
            owner,
            name,
            blocks: Vec::new(),
            read: None,
            set: None,
            is_given,
            is_shown: false,
            may_be_text: false,
            is_counted_with: false,
            sought: FxHashSet::default(),
        }
    }

    pub fn is_unset(&self) -> bool {
        self.set.is_none() && !self.is_given
    }

    pub fn is_unread(&self) -> bool {
        self.read.is_none() && !self.is_shown
    }

    pub fn holds_only_numbers(&self) -> bool {
        !self.may_be_text && (!self.is_unset() || self.is_counted_with)
    }
}

pub struct Stores<'a> {
    /// In the order of the targets.
    pub all: Vec<Uses<'a>>,
    places: FxHashMap<(Store, usize, &'a str), usize>,
}

impl<'a> Stores<'a> {
    /// `blocks` has those of each target.
    pub fn of(project: &'a Project, blocks: &[Vec<&'a Block>]) -> Stores<'a> {
        let mut all = Vec::new();
        for (owner, target) in project.targets.iter().enumerate() {
            for variable in &target.variables {
                let is_given = variable.cloud || variable.value.to_string() != "0";
                let uses = Uses::new(Store::Variable, owner, &variable.name, is_given);
                all.push(Uses {
                    may_be_text: is_words(&variable.value),
                    ..uses
                });
            }
            for list in &target.lists {
                all.push(Uses::new(
                    Store::List,
                    owner,
                    &list.name,
                    !list.items.is_empty(),
                ));
            }
        }
        let places = all
            .iter()
            .enumerate()
            .map(|(at, uses)| ((uses.store, uses.owner, uses.name), at))
            .collect();
        let mut stores = Stores { all, places };
        for (index, target) in project.targets.iter().enumerate() {
            for monitor in &target.monitors {
                if let Some(at) = stores.place(index, &monitor.reporter) {
                    stores.all[at].is_shown |= monitor.visible;
                    stores.all[at].is_given |= monitor.look == MonitorLook::Slider;
                }
            }
            let in_use = reach::blocks_in_use(target);
            let in_use: FxHashSet<_> = in_use.into_iter().map(std::ptr::from_ref).collect();
            for block in &blocks[index] {
                // What a spare definition reads harms no run.
                if block.opcode.shape().reports() && !in_use.contains(&std::ptr::from_ref(*block)) {
                    continue;
                }
                stores.note_use(project, index, block);
                stores.note_counting(index, block);
                stores.note_sought(index, block);
            }
        }
        stores
    }

    /// What a name means in a target's scripts: its own, or else the stage's.
    pub fn seen_from(&self, target: usize, store: Store, name: &str) -> Option<&Uses<'a>> {
        Some(&self.all[self.place_of_name(target, store, name)?])
    }

    /// The variable or list that a target's block names.
    pub fn named_by(&self, target: usize, block: &Block) -> Option<&Uses<'a>> {
        Some(&self.all[self.place(target, block)?])
    }

    fn place_of_name(&self, target: usize, store: Store, name: &str) -> Option<usize> {
        self.places
            .get(&(store, target, name))
            .or_else(|| self.places.get(&(store, STAGE, name)))
            .copied()
    }

    fn place(&self, target: usize, block: &Block) -> Option<usize> {
        match block.store()? {
            (store, Input::StageName(name)) => self.place_of_name(STAGE, store, name),
            (store, name) => self.place_of_name(target, store, &name.name()),
        }
    }

    fn note_use(&mut self, project: &Project, target: usize, block: &'a Block) {
        use Opcode::*;
        if block.opcode == PropertyOf {
            let owner = project
                .sprite_index(&block.inputs[1].name())
                .unwrap_or(STAGE);
            if let Some(at) = self
                .places
                .get(&(Store::Variable, owner, block.inputs[0].name().as_str()))
                .copied()
            {
                self.all[at].read.get_or_insert(block.span);
            }
            return;
        }
        let Some(at) = self.place(target, block) else {
            return;
        };
        let uses = &mut self.all[at];
        uses.blocks.push((target, block));
        match block.opcode {
            SetVariable | ChangeVariable | ForEach | AddItem | InsertItem => {
                _ = uses.set.get_or_insert(block.span)
            }
            ShowVariable | ShowList => uses.is_shown = true,
            _ if block.opcode.shape().reports() => _ = uses.read.get_or_insert(block.span),
            _ => {}
        }
        uses.may_be_text |= block.opcode == SetVariable && !is_number(&block.inputs[1]);
        uses.is_counted_with |= matches!(block.opcode, ChangeVariable | ForEach);
    }

    fn note_sought(&mut self, target: usize, block: &Block) {
        if block.opcode == Opcode::Equals
            && let [Input::Block(variable), Input::Literal(value)]
            | [Input::Literal(value), Input::Block(variable)] = &block.inputs[..]
            && variable.opcode == Opcode::Variable
            && is_words(value)
            && let Some(at) = self.place(target, variable)
        {
            self.all[at].sought.insert(value.to_name().to_lowercase());
        }
    }

    /// Notes the variables among a block's inputs that it takes as numbers.
    fn note_counting(&mut self, target: usize, block: &Block) {
        let compares_sizes = matches!(block.opcode, Opcode::Greater | Opcode::Less)
            && !block.inputs.iter().any(is_plainly_text);
        for (slot, input) in block.opcode.spec().slots.iter().zip(&block.inputs) {
            if (compares_sizes || matches!(slot.kind, SlotKind::Number | SlotKind::Angle))
                && let Some(variable) = input
                    .block()
                    .filter(|inner| inner.opcode == Opcode::Variable)
                && let Some(at) = self.place(target, variable)
            {
                self.all[at].is_counted_with = true;
            }
        }
    }
}

/// Whether it is neither a number nor blank.
pub fn is_words(value: &Value) -> bool {
    value.to_number_or_nan().is_nan() && !value.is_blank()
}

pub fn is_plainly_text(input: &Input) -> bool {
    match input {
        Input::Literal(value) => is_words(value),
        Input::Block(block) => matches!(
            block.opcode,
            Opcode::Join | Opcode::Letter | Opcode::Username
        ),
        Input::Empty | Input::StageName(_) => false,
    }
}

/// Whether it is a number whatever the variables hold.
pub fn is_number(input: &Input) -> bool {
    use Opcode::*;
    let Some(block) = input.block() else {
        return !is_plainly_text(input);
    };
    match block.opcode {
        Add | Subtract | Multiply | Divide | Random | Mod | Round | Math | Length | ListLength
        | ItemNumber => true,
        XPosition | YPosition | Direction | Size | Volume | Tempo | Counter => true,
        DistanceTo | MouseX | MouseY | Loudness | Timer | Current | DaysSince2000 => true,
        Costume | Backdrop => block.inputs[0].name() == "number",
        PropertyOf => ["x position", "y position", "direction", "size"]
            .contains(&block.inputs[0].name().as_str()),
        _ => false,
    }
}

//! Writes a target's scripts as a table of linked blocks, one script under another.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::write::{data_id, scalar};
use super::{layout, proccode};
use crate::blocks::{Menu, Opcode, Slot, SlotKind};
use crate::project::{Block, Custom, Input, Part, Project, Store};

pub struct BlockWriter<'a> {
    project: &'a Project,
    index: usize,
    /// The project's messages by their names in capitals, each with its id and name.
    messages: &'a mut Map<String, Json>,
    warps: FxHashMap<&'a [Part], bool>,
    pub blocks: Map<String, Json>,
    pub comments: Map<String, Json>,
    /// How far down the block being written is, and where the comments' column is and ends.
    y: f64,
    comment_corner: [f64; 2],
}

impl<'a> BlockWriter<'a> {
    pub fn write(project: &'a Project, index: usize, messages: &'a mut Map<String, Json>) -> BlockWriter<'a> {
        let target = &project.targets[index];
        let warps = target
            .scripts
            .iter()
            .rev()
            .filter_map(|script| script.hat()?.custom.as_deref())
            .map(|custom| (&custom.parts[..], custom.warp))
            .collect();
        let widest = target.scripts.iter().map(|script| layout::stack_width(&script.blocks)).fold(0.0, f64::max);
        let mut writer = BlockWriter {
            project,
            index,
            messages,
            warps,
            blocks: Map::new(),
            comments: Map::new(),
            y: 0.0,
            comment_corner: [widest + layout::GAP, 0.0],
        };
        for note in &target.notes {
            writer.comment(note, None);
        }
        for script in &target.scripts {
            let top = writer.y;
            if let Some(first) = writer.stack(&script.blocks, None) {
                let first = &mut writer.blocks[&first];
                (first["topLevel"], first["x"], first["y"]) = (true.into(), 0.into(), top.into());
            }
            writer.y = writer.y.max(top + layout::stack_height(&script.blocks)) + layout::GAP;
        }
        writer
    }

    /// Takes the block's place in the table, since scripts start in that order.
    fn add(&mut self, opcode: &str, parent: Option<&str>, shadow: bool) -> String {
        let id = format!("b{}-{}", self.index, self.blocks.len());
        self.blocks.insert(id.clone(), json!({"opcode": opcode, "next": null, "parent": parent, "inputs": {}, "fields": {}, "shadow": shadow, "topLevel": false}));
        id
    }

    fn comment(&mut self, text: &str, block: Option<&str>) -> String {
        const WIDTH: f64 = 320.0;
        let id = format!("c{}-{}", self.index, self.comments.len());
        let lines: usize = text.lines().map(|line| line.len() / 32 + 1).sum();
        let ([x, free], height) = (self.comment_corner, 72.0 + 22.0 * lines as f64);
        let y = free.max(self.y);
        self.comment_corner[1] = y + height + 16.0;
        self.comments.insert(id.clone(), json!({"blockId": block, "x": x, "y": y, "width": WIDTH, "height": height, "minimized": false, "text": text}));
        id
    }

    fn stack(&mut self, blocks: &[Block], parent: Option<&str>) -> Option<String> {
        let (mut first, mut previous) = (None, parent.map(str::to_owned));
        for (at, block) in blocks.iter().enumerate() {
            let top = self.y;
            // The editor cannot hang a block under a cap, but it can under an `if` around one.
            let guarded = (block.is_cap() && at + 1 < blocks.len()).then(|| Block {
                bodies: vec![vec![block.clone()]],
                ..Block::new(Opcode::If, [Block::new(Opcode::Not, [Input::Empty]).into()])
            });
            let block = guarded.as_ref().unwrap_or(block);
            let id = self.block(block, previous.as_deref());
            self.y = self.y.max(top + layout::height(block));
            match previous.replace(id.clone()).filter(|_| at > 0) {
                Some(previous) => self.blocks[&previous]["next"] = id.into(),
                None => first = Some(id),
            }
        }
        first
    }

    fn block(&mut self, block: &Block, parent: Option<&str>) -> String {
        let spec = block.opcode.spec();
        let id = self.add(
            &if block.opcode == Opcode::Unknown { block.inputs[0].name() } else { spec.id.to_owned() },
            parent,
            false,
        );
        if let Some(text) = &block.comment {
            self.blocks[&id]["comment"] = self.comment(text, Some(&id)).into();
        }
        match (block.opcode, block.custom.as_deref()) {
            (Opcode::Unknown, _) => {}
            (Opcode::Define, Some(custom)) => {
                self.blocks[&id]["inputs"]["custom_block"] = json!([1, self.prototype(custom, &id)])
            }
            (_, Some(custom)) => {
                for (at, (part, input)) in custom.slots().zip(&block.inputs).enumerate() {
                    let kind = if *part == Part::Condition && !matches!(input, Input::Literal(_)) {
                        SlotKind::Condition
                    } else {
                        SlotKind::Text
                    };
                    self.input(&id, &argument_id(at), kind, input);
                }
                self.blocks[&id]["mutation"] = self.mutation(custom);
            }
            _ => spec.slots.iter().zip(&block.inputs).for_each(|(slot, input)| self.slot(&id, slot, input)),
        }
        if block.opcode == Opcode::Stop {
            self.blocks[&id]["mutation"] =
                json!({"tagName": "mutation", "children": [], "hasnext": (!block.is_cap()).to_string()});
        }
        self.y += if block.bodies.is_empty() { 0.0 } else { layout::line_height(block) };
        for (body, name) in block.bodies.iter().zip(["SUBSTACK", "SUBSTACK2"]) {
            if let Some(first) = self.stack(body, Some(&id)) {
                self.blocks[&id]["inputs"][name] = json!([2, first]);
            }
        }
        id
    }

    fn mutation(&self, custom: &Custom) -> Json {
        let ids: Vec<String> = (0..custom.slots().count()).map(argument_id).collect();
        let warp = self.warps.get(&custom.parts[..]) == Some(&true);
        json!({"tagName": "mutation", "children": [], "proccode": proccode::spell(&custom.parts), "argumentids": json!(ids).to_string(), "warp": warp.to_string()})
    }

    fn prototype(&mut self, custom: &Custom, definition: &str) -> String {
        let id = self.add("procedures_prototype", Some(definition), true);
        for (at, (part, name)) in custom.slots().zip(&custom.parameters).enumerate() {
            let opcode = if *part == Part::Condition { Opcode::BooleanParameter } else { Opcode::Parameter };
            let parameter = self.add(opcode.spec().id, Some(&id), true);
            self.blocks[&parameter]["fields"]["VALUE"] = json!([name, null]);
            self.blocks[&id]["inputs"][argument_id(at)] = json!([1, parameter]);
        }
        let defaults: Vec<&str> =
            custom.slots().map(|part| if *part == Part::Condition { "false" } else { "" }).collect();
        let mut mutation = self.mutation(custom);
        (mutation["argumentnames"], mutation["argumentdefaults"]) =
            (json!(custom.parameters).to_string().into(), json!(defaults).to_string().into());
        self.blocks[&id]["mutation"] = mutation;
        id
    }

    fn slot(&mut self, id: &str, slot: &Slot, input: &Input) {
        let SlotKind::Field(menu) = slot.kind else { return self.input(id, slot.name, slot.kind, input) };
        self.blocks[id]["fields"][slot.name] = match Store::of_menu(menu) {
            Some(store) => json!([input.name(), self.stored_id(store, input)]),
            None if menu == Menu::Message => self.message(&input.name()),
            None => json!([input.name(), null]),
        };
    }

    fn input(&mut self, id: &str, name: &str, kind: SlotKind, input: &Input) {
        let typed = if let Input::Literal(value) = input { Some(scalar(value)) } else { None };
        let inner = input.block().map(|block| match block.store() {
            Some((store, name)) if block.opcode == store.reporter() && block.comment.is_none() => {
                json!([if store == Store::Variable { 12 } else { 13 }, name.name(), self.stored_id(store, name)])
            }
            _ => self.block(block, Some(id)).into(),
        });
        self.blocks[id]["inputs"][name] = match (inner, kind) {
            (None, SlotKind::Condition) => return,
            (Some(inner), SlotKind::Condition) => json!([2, inner]),
            (None, _) => json!([1, self.shadow(id, name, kind, typed)]),
            (Some(inner), _) => json!([3, inner, self.shadow(id, name, kind, None)]),
        };
    }

    /// What is typed in a slot, or what lies there under a reporter.
    fn shadow(&mut self, parent: &str, name: &str, kind: SlotKind, typed: Option<Json>) -> Json {
        let typed = typed.map(|json| if json.is_boolean() { json.to_string().into() } else { json });
        let is_hex = typed.as_ref().is_none_or(|json| {
            json.as_str().is_some_and(|text| text.len() == 7 && crate::value::Rgb::from_hex(text).is_some())
        });
        match kind {
            SlotKind::Color if is_hex => json!([9, typed.unwrap_or_else(|| "#000000".into())]),
            SlotKind::Number => json!([4, typed.unwrap_or_else(|| "".into())]),
            SlotKind::Angle => json!([8, typed.unwrap_or_else(|| "90".into())]),
            SlotKind::Choice(Menu::Position, _) => json!([7, typed.unwrap_or_else(|| "1".into())]),
            SlotKind::Choice(Menu::Message, _) => {
                let message = self.message(
                    &typed.as_ref().map_or_else(|| "message1".to_owned(), |name| super::read::scalar(name).to_string()),
                );
                json!([11, message[0], message[1]])
            }
            SlotKind::Choice(menu, opcode) => {
                let id = self.add(opcode, Some(parent), true);
                let field = opcode.split_once("_menu_").map_or(name, |(_, menu)| menu);
                self.blocks[&id]["fields"][field] =
                    json!([typed.unwrap_or_else(|| menu.items().first().map_or("", |(item, _)| item).into()), null]);
                id.into()
            }
            _ => json!([10, typed.unwrap_or_else(|| "".into())]),
        }
    }

    fn stored_id(&self, store: Store, input: &Input) -> String {
        let own = !matches!(input, Input::StageName(_)) && self.project.targets[self.index].has(store, &input.name());
        data_id(self.project, if own { self.index } else { 0 }, store, &input.name())
    }

    /// Its name and id.
    fn message(&mut self, name: &str) -> Json {
        let id = format!("m{}", self.messages.len());
        self.messages.entry(name.to_uppercase()).or_insert_with(|| json!([name, id])).clone()
    }
}

fn argument_id(at: usize) -> String {
    format!("input{at}")
}

//! Writes a target's scripts as a table of linked blocks, one script under another.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

use super::conform;
use super::conform::comment_pieces;
use super::write_data::{DataIds, scalar, spelt};
use super::{layout, proccode};
use crate::model::blocks::{Menu, Opcode, Slot, SlotKind};
use crate::model::project::{Block, Custom, Input, Part, Project, Store};
use crate::model::value::Value;

/// The project's messages by their names in capitals, each with its name and id.
pub type Messages = Map<String, Json>;

/// The entries of a target's two tables, each as `"id":{...}`. Text takes far less memory than a
/// tree.
#[derive(Default)]
pub struct WrittenBlocks {
    pub blocks: Vec<String>,
    pub comments: Vec<String>,
}

pub struct BlockWriter<'a> {
    index: usize,
    ids: &'a DataIds<'a>,
    messages: &'a mut Messages,
    warps: FxHashMap<&'a [Part], bool>,
    written: WrittenBlocks,
    /// How far down the code area the block being written is.
    y: f64,
    /// The x of the column of comments, and the first free y in it.
    comment_corner: [f64; 2],
}

/// A block that has its place in the table, and is still being filled in.
struct Entry {
    place: usize,
    id: String,
    json: Json,
}

impl<'a> BlockWriter<'a> {
    pub fn write(
        project: &'a Project,
        index: usize,
        ids: &'a DataIds<'a>,
        messages: &'a mut Messages,
    ) -> WrittenBlocks {
        let target = &project.targets[index];
        let warps = target
            .scripts
            .iter()
            .rev()
            .filter_map(|script| script.hat()?.custom.as_deref())
            .map(|custom| (&custom.parts[..], custom.warp))
            .collect();
        let widest = target
            .scripts
            .iter()
            .map(|script| layout::stack_width(&script.blocks))
            .fold(0.0, f64::max);
        let mut writer = BlockWriter {
            index,
            ids,
            messages,
            warps,
            written: WrittenBlocks::default(),
            y: 0.0,
            comment_corner: [widest + layout::GAP, 0.0],
        };
        let ignored = super::ignored::comment(&project.ignored).filter(|_| index == 0);
        for note in ignored.iter().chain(&target.notes) {
            writer.comment(note, None);
        }
        for script in &target.scripts {
            let top = writer.y;
            writer.stack(&script.blocks, None);
            writer.y = writer.y.max(top + layout::stack_height(&script.blocks)) + layout::GAP;
        }
        writer.written
    }

    /// The id that the next block will get.
    fn next_id(&self) -> String {
        format!("b{}-{}", self.index, self.written.blocks.len())
    }

    /// Takes the block's place in the table, since scripts start in that order.
    fn begin(&mut self, opcode: &str, parent: Option<&str>, shadow: bool) -> Entry {
        let json = json!({"opcode": opcode, "next": null, "parent": parent, "inputs": {}, "fields": {}, "shadow": shadow, "topLevel": false});
        let entry = Entry {
            place: self.written.blocks.len(),
            id: self.next_id(),
            json,
        };
        self.written.blocks.push(String::new());
        entry
    }

    /// Gives the block's id.
    fn finish(&mut self, entry: Entry) -> String {
        self.written.blocks[entry.place] = format!("\"{}\":{}", entry.id, spelt(&entry.json));
        entry.id
    }

    /// Gives the comment's id. What does not fit in one comment goes into others below it, which
    /// belong to no block.
    fn comment(&mut self, text: &str, mut block: Option<&str>) -> String {
        const WIDTH: f64 = 320.0;
        let index = self.index;
        let id = |place: usize| format!("c{index}-{place}");
        let first = self.written.comments.len();
        for piece in comment_pieces(text) {
            let lines: usize = piece.lines().map(|line| line.len() / 32 + 1).sum();
            let height = 72.0 + 22.0 * lines as f64;
            let [x, free] = self.comment_corner;
            let y = free.max(self.y);
            self.comment_corner[1] = y + height + 16.0;
            let json = json!({"blockId": block.take(), "x": x, "y": y, "width": WIDTH, "height": height, "minimized": false, "text": piece});
            self.written.comments.push(format!(
                "\"{}\":{}",
                id(self.written.comments.len()),
                spelt(&json)
            ));
        }
        id(first)
    }

    /// A stack without a parent is a script.
    fn stack(&mut self, blocks: &[Block], parent: Option<&str>) {
        let mut previous = parent.map(str::to_owned);
        for (at, block) in blocks.iter().enumerate() {
            let top = self.y;
            let is_last = at + 1 == blocks.len();
            let guarded = (block.is_cap() && !is_last).then(|| conform::guarded(block));
            let block = guarded.as_ref().unwrap_or(block);
            let mut entry = self.block(block, previous.as_deref());
            self.y = self.y.max(top + layout::height(block));
            if previous.is_none() {
                entry.json["topLevel"] = true.into();
                entry.json["x"] = 0.into();
                entry.json["y"] = top.into();
            }
            if !is_last {
                entry.json["next"] = self.next_id().into();
            }
            previous = Some(self.finish(entry));
        }
    }

    fn block(&mut self, block: &Block, parent: Option<&str>) -> Entry {
        let spec = block.opcode.spec();
        let opcode = if block.opcode == Opcode::Unknown {
            block.inputs[0].name()
        } else {
            spec.id.to_owned()
        };
        let mut entry = self.begin(&opcode, parent, false);
        if let Some(text) = &block.comment {
            entry.json["comment"] = self.comment(text, Some(&entry.id)).into();
        }
        match (block.opcode, block.custom.as_deref()) {
            (Opcode::Unknown, _) => {}
            (Opcode::Define, Some(custom)) => {
                entry.json["inputs"]["custom_block"] = json!([1, self.prototype(custom, &entry.id)])
            }
            (_, Some(custom)) => {
                for (at, (part, input)) in custom.slots().zip(&block.inputs).enumerate() {
                    let kind = if *part == Part::Condition && !matches!(input, Input::Literal(_)) {
                        SlotKind::Condition
                    } else {
                        SlotKind::Text
                    };
                    self.input(&mut entry, &argument_id(at), kind, input);
                }
                entry.json["mutation"] = self.mutation(custom);
            }
            _ => spec
                .slots
                .iter()
                .zip(&block.inputs)
                .for_each(|(slot, input)| self.slot(&mut entry, slot, input)),
        }
        if block.opcode == Opcode::Stop {
            entry.json["mutation"] = json!({"tagName": "mutation", "children": [], "hasnext": (!block.is_cap()).to_string()});
        }
        self.y += if block.bodies.is_empty() {
            0.0
        } else {
            layout::line_height(block)
        };
        for (body, name) in block.bodies.iter().zip(["SUBSTACK", "SUBSTACK2"]) {
            if !body.is_empty() {
                entry.json["inputs"][name] = json!([2, self.next_id()]);
                crate::model::stack::deeper(|| self.stack(body, Some(&entry.id)));
            }
        }
        entry
    }

    fn mutation(&self, custom: &Custom) -> Json {
        let ids: Vec<String> = (0..custom.slots().count()).map(argument_id).collect();
        let warp = self.warps.get(&custom.parts[..]) == Some(&true);
        json!({"tagName": "mutation", "children": [], "proccode": proccode::spell(&custom.parts), "argumentids": json!(ids).to_string(), "warp": warp.to_string()})
    }

    fn prototype(&mut self, custom: &Custom, definition: &str) -> String {
        let mut entry = self.begin("procedures_prototype", Some(definition), true);
        for (at, (part, name)) in custom.slots().zip(&custom.parameters).enumerate() {
            let opcode = if *part == Part::Condition {
                Opcode::BooleanParameter
            } else {
                Opcode::Parameter
            };
            let mut parameter = self.begin(opcode.spec().id, Some(&entry.id), true);
            parameter.json["fields"]["VALUE"] = json!([name, null]);
            entry.json["inputs"][argument_id(at)] = json!([1, self.finish(parameter)]);
        }
        let defaults: Vec<&str> = custom
            .slots()
            .map(|part| {
                if *part == Part::Condition {
                    "false"
                } else {
                    ""
                }
            })
            .collect();
        let mut mutation = self.mutation(custom);
        (mutation["argumentnames"], mutation["argumentdefaults"]) = (
            json!(custom.parameters).to_string().into(),
            json!(defaults).to_string().into(),
        );
        entry.json["mutation"] = mutation;
        self.finish(entry)
    }

    fn slot(&mut self, entry: &mut Entry, slot: &Slot, input: &Input) {
        let SlotKind::Field(menu) = slot.kind else {
            return self.input(entry, slot.name, slot.kind, input);
        };
        entry.json["fields"][slot.name] = match Store::of_menu(menu) {
            Some(store) => {
                let stored = self.ids.reference(self.index, store, input);
                json!([stored.name, stored.id])
            }
            None if menu == Menu::Message => self.message(&input.name()),
            None => json!([input.name(), null]),
        };
    }

    /// An input starts with Scratch's code for what it holds: 1 for a shadow alone, 2 for a block
    /// with no shadow, and 3 for a block over a shadow.
    fn input(&mut self, entry: &mut Entry, name: &str, kind: SlotKind, input: &Input) {
        let typed = if let Input::Literal(value) = input {
            Some(value)
        } else {
            None
        };
        let inner = input.block().map(|block| self.reporter(block, &entry.id));
        entry.json["inputs"][name] = match (inner, kind) {
            (None, SlotKind::Condition) => return,
            (Some(inner), SlotKind::Condition) => json!([2, inner]),
            (None, _) => json!([1, self.shadow(&entry.id, name, kind, typed)]),
            (Some(inner), _) => json!([3, inner, self.shadow(&entry.id, name, kind, None)]),
        };
    }

    /// The short form of a variable or list, or else the id of a block.
    fn reporter(&mut self, block: &Block, parent: &str) -> Json {
        if let Some((store, name)) = block.store()
            && block.opcode == store.reporter()
            && block.comment.is_none()
        {
            let stored = self.ids.reference(self.index, store, name);
            return json!([
                if store == Store::Variable { 12 } else { 13 },
                stored.name,
                stored.id
            ]);
        }
        let entry = crate::model::stack::deeper(|| self.block(block, Some(parent)));
        self.finish(entry).into()
    }

    /// What is typed in a slot, or what lies there under a reporter. It is the id of a menu's
    /// block, or a short form that starts with Scratch's code for its kind: 4 a number, 7 a whole
    /// number, 8 an angle, 9 a colour, 10 a text and 11 a message.
    fn shadow(&mut self, parent: &str, name: &str, kind: SlotKind, value: Option<&Value>) -> Json {
        let typed = value.map(scalar).map(|json| {
            if json.is_boolean() {
                json.to_string().into()
            } else {
                json
            }
        });
        let is_hex = typed.as_ref().is_none_or(|json| {
            json.as_str().is_some_and(|text| {
                text.len() == 7 && crate::model::value::Rgb::from_hex(text).is_some()
            })
        });
        match kind {
            SlotKind::Color if is_hex => json!([9, typed.unwrap_or_else(|| "#000000".into())]),
            SlotKind::Number => json!([4, typed.unwrap_or_else(|| "".into())]),
            SlotKind::Angle => json!([8, typed.unwrap_or_else(|| "90".into())]),
            SlotKind::Choice(Menu::Position, _) => json!([7, typed.unwrap_or_else(|| "1".into())]),
            SlotKind::Choice(Menu::Message, _) => {
                let message =
                    self.message(&value.map_or_else(|| "message1".to_owned(), Value::to_name));
                json!([11, message[0], message[1]])
            }
            SlotKind::Choice(menu, opcode) => {
                let mut entry = self.begin(opcode, Some(parent), true);
                let field = opcode.split_once("_menu_").map_or(name, |(_, menu)| menu);
                entry.json["fields"][field] = json!([
                    typed.unwrap_or_else(|| menu
                        .items()
                        .first()
                        .map_or("", |(item, _)| item)
                        .into()),
                    null
                ]);
                self.finish(entry).into()
            }
            _ => json!([10, typed.unwrap_or_else(|| "".into())]),
        }
    }

    /// Its name and id.
    fn message(&mut self, name: &str) -> Json {
        let id = format!("m{}", self.messages.len());
        self.messages
            .entry(name.to_uppercase())
            .or_insert_with(|| json!([name, id]))
            .clone()
    }
}

fn argument_id(at: usize) -> String {
    format!("input{at}")
}

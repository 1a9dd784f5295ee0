//! Turns a target's table of linked blocks into scripts.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::read::{Ids, entries, items, scalar, unused_name};
use super::{Error, proccode};
use crate::blocks::{Menu, Opcode, Slot, SlotKind};
use crate::diagnostic::excerpt;
use crate::limits;
use crate::project::{Block, Custom, Input, Part, Project, Script, Store, Target};
use crate::value::Value;

pub struct BlockReader<'a> {
    json: &'a Json,
    project: &'a Project,
    index: usize,
    /// The stage's and the target's own.
    ids: [&'a Ids; 2],
    messages: &'a FxHashMap<&'a str, String>,
    /// The stage's names that ids of nothing have been taken for.
    dangling: Ids,
    prototypes: FxHashMap<&'a str, Prototype>,
    comments: FxHashMap<&'a str, String>,
    /// A block that is reached twice is linked in a circle, or shared.
    seen: FxHashSet<&'a str>,
    depth: usize,
}

struct Prototype {
    custom: Custom,
    /// For each parameter, its id and its default.
    arguments: Vec<(String, Value)>,
}

impl<'a> BlockReader<'a> {
    pub fn new(
        json: &'a Json,
        project: &'a Project,
        index: usize,
        ids: [&'a Ids; 2],
        messages: &'a FxHashMap<&'a str, String>,
    ) -> Self {
        let (dangling, prototypes, comments, seen) = Default::default();
        BlockReader { json, project, index, ids, messages, dangling, prototypes, comments, seen, depth: 0 }
    }

    /// The scripts, and the comments that belong to no block.
    pub fn scripts(mut self) -> Result<(Vec<Script>, Vec<String>), Error> {
        let mut notes = Vec::new();
        for (_, comment) in entries(&self.json["comments"]) {
            let text = comment["text"].as_str().unwrap_or_default().to_owned();
            match comment["blockId"].as_str() {
                Some(id) if !self.comments.contains_key(id) => _ = self.comments.insert(id, text),
                _ => notes.push(text),
            }
        }
        // JavaScript lists an object's whole-number keys first, and that is the order in which scripts start.
        let mut blocks: Vec<_> = entries(&self.json["blocks"]).collect();
        blocks.sort_by_key(|(id, _)| {
            id.parse::<u32>().ok().filter(|number| number.to_string() == **id).unwrap_or(u32::MAX)
        });
        let mut taken = FxHashSet::default();
        for (_, block) in blocks.iter().filter(|(_, block)| block["opcode"] == "procedures_prototype") {
            if let Some(proccode) = block["mutation"]["proccode"].as_str() {
                self.prototypes.entry(proccode).or_insert_with(|| prototype(proccode, &block["mutation"], &mut taken));
            }
        }
        let mut scripts = Vec::new();
        for (id, block) in blocks {
            let blocks = match block {
                Json::Array(_) => self.primitive(block).block().cloned().into_iter().collect(),
                _ if block["topLevel"] == true && block["shadow"] != true => self.stack(Some(id))?,
                _ => Vec::new(),
            };
            scripts.extend((!blocks.is_empty()).then_some(Script { blocks }));
        }
        let mut orphans: Vec<_> = self.comments.into_iter().collect();
        orphans.sort();
        notes.extend(orphans.into_iter().map(|(_, text)| text));
        Ok((scripts, notes))
    }

    fn stack(&mut self, mut next: Option<&'a str>) -> Result<Vec<Block>, Error> {
        let mut blocks = Vec::new();
        while let Some(id) = next.filter(|id| self.json["blocks"][id].is_object()) {
            blocks.push(self.block(id)?);
            next = self.json["blocks"][id]["next"].as_str();
        }
        Ok(blocks)
    }

    fn block(&mut self, id: &'a str) -> Result<Block, Error> {
        if !self.seen.insert(id) {
            return Err(Error::Damaged(format!("the block `{}` is linked to twice, or to itself", excerpt(id))));
        }
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Error::Damaged(format!(
                "blocks are nested more than {} deep, which is the limit",
                limits::NESTING
            )));
        }
        let json = &self.json["blocks"][id];
        let opcode_id = json["opcode"].as_str().unwrap_or_default();
        let unknown = || Block::new(Opcode::Unknown, [opcode_id.into()]);
        let mut block = match Opcode::from_id(opcode_id)
            .filter(|opcode| opcode.spec().category != crate::blocks::Category::Testing)
        {
            Some(Opcode::Define) => self.definition(json).unwrap_or_else(unknown),
            Some(Opcode::Call) => self.call(json)?,
            Some(opcode) => Block::new(
                opcode,
                opcode.spec().slots.iter().map(|slot| self.slot(json, slot)).collect::<Result<Vec<_>, _>>()?,
            ),
            None => unknown(),
        };
        for (body, name) in block.bodies.iter_mut().zip(["SUBSTACK", "SUBSTACK2"]) {
            *body = self.stack(json["inputs"][name][1].as_str())?;
        }
        // Scratch works inputs out in the order in which they were put in, which shows where both draw.
        let reversed = entries(&json["inputs"]).next().is_some_and(|(name, _)| name == "OPERAND2");
        if matches!(block.opcode, Opcode::And | Opcode::Or) && reversed && block.inputs.iter().all(Input::may_draw) {
            block.inputs.swap(0, 1);
        }
        block.comment = self.comments.remove(id);
        self.depth -= 1;
        Ok(block)
    }

    fn definition(&self, json: &Json) -> Option<Block> {
        let mutation = &self.json["blocks"][json["inputs"]["custom_block"][1].as_str()?]["mutation"];
        let custom = Custom {
            warp: mutation["warp"] == true || mutation["warp"] == "true",
            ..self.prototypes.get(mutation["proccode"].as_str()?)?.custom.clone()
        };
        Some(Block { custom: Some(Box::new(custom)), ..Block::new(Opcode::Define, []) })
    }

    fn call(&mut self, json: &'a Json) -> Result<Block, Error> {
        let proccode = json["mutation"]["proccode"].as_str().unwrap_or_default();
        let (parts, arguments) = match self.prototypes.get(proccode) {
            Some(defined) => (defined.custom.parts.clone(), defined.arguments.clone()),
            None => {
                let undefined = prototype(
                    proccode,
                    &json["mutation"],
                    &mut self.prototypes.values().map(|known| known.custom.parts.clone()).collect(),
                );
                (undefined.custom.parts, undefined.arguments)
            }
        };
        let custom = Custom::call(parts);
        let mut inputs = Vec::new();
        for (part, (id, default)) in custom.slots().zip(arguments) {
            inputs.push(match self.input(&json["inputs"][&id][1])? {
                Some(input) => input,
                None if *part == Part::Condition
                    && (default.is_word("false") || default.is_blank() && !self.prototypes.contains_key(proccode)) =>
                {
                    Input::Empty
                }
                None => Input::Literal(default),
            });
        }
        Ok(Block { custom: Some(Box::new(custom)), ..Block::new(Opcode::Call, inputs) })
    }

    fn slot(&mut self, json: &'a Json, slot: &Slot) -> Result<Input, Error> {
        let given = self.input(&json["inputs"][slot.name][1])?;
        let input =
            given.or_else(|| json["fields"].get(slot.name).map(|field| self.field(slot.name, &field[0], &field[1])));
        Ok(match (slot.kind, input) {
            (SlotKind::Condition, Some(Input::Literal(value))) if value.to_bool() => {
                Block::new(Opcode::Not, [Input::Empty]).into()
            }
            (SlotKind::Condition, None | Some(Input::Literal(_))) => Input::Empty,
            (SlotKind::Field(menu), Some(Input::Literal(value))) if menu.is_closed() => {
                menu.position(&value.to_string()).map_or(Input::Literal(value), |at| menu.items()[at].0.into())
            }
            (SlotKind::Field(Menu::Property), Some(Input::Literal(value))) if value.is_word("background #") => {
                "backdrop #".into()
            }
            (SlotKind::Field(_), Some(Input::Block(_))) | (_, None) => "".into(),
            (_, Some(input)) => input,
        })
    }

    /// None where the slot is empty.
    fn input(&mut self, json: &'a Json) -> Result<Option<Input>, Error> {
        let Some(id) = json.as_str() else { return Ok(json.is_array().then(|| self.primitive(json))) };
        let block = &self.json["blocks"][id];
        let mut fields = entries(&block["fields"]);
        let is_known = block["opcode"].as_str().and_then(Opcode::from_id).is_some();
        Ok(match (fields.next(), fields.next()) {
            _ if block.is_array() => Some(self.primitive(block)),
            _ if !block.is_object() => None,
            // A menu, or a typed value, is a block of one field.
            (Some((name, field)), None) if !is_known && entries(&block["inputs"]).next().is_none() => {
                Some(self.field(name, &field[0], &field[1]))
            }
            _ => Some(self.block(id)?.into()),
        })
    }

    /// The short form of a typed value, a message, a variable or a list.
    fn primitive(&mut self, json: &Json) -> Input {
        match json[0].as_u64() {
            Some(11) => self.field("BROADCAST_OPTION", &json[1], &json[2]),
            Some(12) => Block::new(Opcode::Variable, [self.field("VARIABLE", &json[1], &json[2])]).into(),
            Some(13) => Block::new(Opcode::List, [self.field("LIST", &json[1], &json[2])]).into(),
            _ => Input::Literal(scalar(&json[1])),
        }
    }

    fn field(&mut self, field: &str, value: &Json, id: &Json) -> Input {
        match field {
            "VARIABLE" => self.stored(Store::Variable, value, id),
            "LIST" => self.stored(Store::List, value, id),
            "BROADCAST_OPTION" if let Some(name) = id.as_str().and_then(|id| self.messages.get(id)) => {
                name.as_str().into()
            }
            _ => Input::Literal(scalar(value)),
        }
    }

    /// Scratch goes by the id, then by the name among the stage's, and else makes one there.
    fn stored(&mut self, store: Store, name: &Json, id: &Json) -> Input {
        let (targets, name) = (&self.project.targets, scalar(name).to_string());
        let key = (store, id.as_str().map_or_else(|| id.to_string(), str::to_owned));
        if let Some(own) = self.ids[1].get(&key) {
            return own.as_str().into();
        }
        let name = self.ids[0].get(&key).unwrap_or_else(|| {
            self.dangling.entry(key).or_insert_with(|| {
                let names = |target: &'a Target| target.names(store).map(str::to_owned);
                if targets[0].has(store, &name) {
                    name
                } else {
                    unused_name(&name, &mut targets.iter().flat_map(names).collect())
                }
            })
        });
        if self.index > 0 && targets[self.index].has(store, name) {
            Input::StageName(name.clone())
        } else {
            name.as_str().into()
        }
    }
}

/// Two proccodes that differ only in spacing, or in `%n` for `%s`, are told apart by a number.
fn prototype(proccode: &str, mutation: &Json, taken: &mut FxHashSet<Vec<Part>>) -> Prototype {
    let list = |key: &str| -> Vec<Value> {
        let json: Json = mutation[key].as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default();
        items(&json).map(scalar).collect()
    };
    let (ids, names, defaults) = (list("argumentids"), list("argumentnames"), list("argumentdefaults"));
    let mut parts = proccode::parse(proccode);
    let slots = Custom::call(parts.clone()).slots().count();
    parts.extend(std::iter::repeat_n(Part::Slot, ids.len().saturating_sub(slots)));
    let base = proccode::spell(&parts);
    let numbered = (usize::from(!parts.is_empty()) + 1..).map(|number| proccode::parse(&format!("{base} {number}")));
    let parts = [parts]
        .into_iter()
        .filter(|parts| !parts.is_empty())
        .chain(numbered)
        .find(|parts| taken.insert(parts.clone()))
        .unwrap_or_default();

    let text = |values: &[Value], at: usize| values.get(at).map(Value::to_string).unwrap_or_default();
    let each = 0..slots.max(ids.len());
    let custom = Custom { parts, parameters: each.clone().map(|at| text(&names, at)).collect(), warp: false };
    Prototype {
        custom,
        arguments: each.map(|at| (text(&ids, at), defaults.get(at).cloned().unwrap_or(Value::EMPTY))).collect(),
    }
}

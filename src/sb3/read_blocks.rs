//! Turns a target's table of linked blocks into scripts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::Budget;
use super::json;
use super::json::Json;
use super::read_data::Data;
use super::{Error, proccode};
use crate::model::blocks::{Category, Menu, Opcode, Slot, SlotKind};
use crate::model::diagnostic::excerpt;
use crate::model::limits;
use crate::model::project::{Block, Custom, Input, Part, Script, Store};
use crate::model::value::Value;

/// What the blocks of all targets share.
pub struct Context<'a> {
    pub data: Data,
    /// The names of messages, by their ids.
    pub messages: FxHashMap<&'a str, &'a Json<'a>>,
    pub budget: Budget,
}

pub struct ReadBlocks {
    pub scripts: Vec<Script>,
    /// The comments that belong to no block.
    pub notes: Vec<String>,
    pub shares_a_reporter: bool,
}

pub struct BlockReader<'a, 'c> {
    context: &'c mut Context<'a>,
    /// The target's layer.
    index: usize,
    blocks: FxHashMap<&'a str, &'a Json<'a>>,
    prototypes: FxHashMap<&'a str, Prototype>,
    /// The custom blocks' names that are taken.
    customs: FxHashSet<Vec<Part>>,
    comments: FxHashMap<&'a str, String>,
    /// The blocks that lead to the one being read. A link to one of them closes a circle.
    path: FxHashSet<&'a str>,
    /// The first link to each reporter.
    reporters: FxHashMap<&'a str, &'a Json<'a>>,
    shares_a_reporter: bool,
    depth: usize,
}

struct Prototype {
    custom: Custom,
    /// For each parameter, its id and its default.
    arguments: Vec<(String, Value)>,
    /// A block can be called without being defined.
    is_defined: bool,
}

impl<'a, 'c> BlockReader<'a, 'c> {
    pub fn read(
        target: &'a Json<'a>,
        index: usize,
        context: &'c mut Context<'a>,
    ) -> Result<ReadBlocks, Error> {
        // This is the order in which scripts start.
        let table = target["blocks"].table();
        let mut reader = BlockReader {
            context,
            index,
            blocks: table.iter().copied().collect(),
            prototypes: FxHashMap::default(),
            customs: FxHashSet::default(),
            comments: FxHashMap::default(),
            path: FxHashSet::default(),
            reporters: FxHashMap::default(),
            shares_a_reporter: false,
            depth: 0,
        };
        let mut notes = Vec::new();
        for (_, comment) in target["comments"].entries() {
            let text = comment["text"].as_str().unwrap_or_default().to_owned();
            match comment["blockId"].as_str() {
                Some(id) if !reader.comments.contains_key(id) => {
                    _ = reader.comments.insert(id, text)
                }
                _ => notes.push(text),
            }
        }
        for (_, block) in &table {
            if block["opcode"].as_str() == Some("procedures_prototype")
                && let Some(proccode) = block["mutation"]["proccode"].as_str()
            {
                let define = || prototype(proccode, &block["mutation"], &mut reader.customs);
                reader.prototypes.entry(proccode).or_insert_with(define);
            }
        }
        let mut scripts = Vec::new();
        for (id, block) in table {
            let blocks = match block {
                Json::Array(_) => reader
                    .primitive(block)?
                    .block()
                    .cloned()
                    .into_iter()
                    .collect(),
                _ if block["topLevel"].is_true() && !block["shadow"].is_true() => {
                    reader.stack(Some(id))?
                }
                _ => Vec::new(),
            };
            if !blocks.is_empty() {
                scripts.push(Script { blocks });
            }
        }
        let mut orphans: Vec<_> = reader.comments.into_iter().collect();
        orphans.sort();
        notes.extend(orphans.into_iter().map(|(_, text)| text));
        Ok(ReadBlocks {
            scripts,
            notes,
            shares_a_reporter: reader.shares_a_reporter,
        })
    }

    fn linked(&self, id: &str) -> &'a Json<'a> {
        self.blocks.get(id).copied().unwrap_or(&Json::Null)
    }

    fn stack(&mut self, mut next: Option<&'a str>) -> Result<Vec<Block>, Error> {
        let mut blocks = Vec::new();
        let mut ids = Vec::new();
        while let Some(id) = next
            && let json @ Json::Object(_) = self.linked(id)
        {
            blocks.push(self.block(id, json)?);
            ids.push(id);
            next = json["next"].as_str();
        }
        for id in ids {
            self.path.remove(id);
        }
        Ok(blocks)
    }

    /// Leaves the block on the path, for the caller to take off.
    fn block(&mut self, id: &'a str, json: &'a Json<'a>) -> Result<Block, Error> {
        if !self.path.insert(id) {
            return Err(Error::Damaged(format!(
                "the links of the block `{}` lead back to itself",
                excerpt(id)
            )));
        }
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(Error::TooDeep);
        }
        let opcode_id = json["opcode"].as_str().unwrap_or_default();
        let unknown = || Block::new(Opcode::Unknown, [opcode_id.into()]);
        let mut block = match Opcode::from_id(opcode_id)
            .filter(|opcode| opcode.spec().category != Category::Testing)
        {
            Some(Opcode::Define) => self.definition(json).unwrap_or_else(unknown),
            Some(Opcode::Call) => self.call(json)?,
            Some(opcode) => Block::new(
                opcode,
                opcode
                    .spec()
                    .slots
                    .iter()
                    .map(|slot| self.slot(json, slot))
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            None => unknown(),
        };
        for (body, name) in block.bodies.iter_mut().zip(["SUBSTACK", "SUBSTACK2"]) {
            *body = self.stack(json["inputs"][name][1].as_str())?;
        }
        // Scratch works inputs out in the order in which they were put in, which shows where both
        // draw.
        let reversed = json["inputs"]
            .entries()
            .first()
            .is_some_and(|(name, _)| name == "OPERAND2");
        if matches!(block.opcode, Opcode::And | Opcode::Or)
            && reversed
            && block.inputs.iter().all(Input::may_draw)
        {
            block.inputs.swap(0, 1);
        }
        block.comment = self.comments.remove(id);
        self.context.budget.add_block(&block)?;
        self.depth -= 1;
        Ok(block)
    }

    fn definition(&self, json: &Json<'_>) -> Option<Block> {
        let mutation = &self.linked(json["inputs"]["custom_block"][1].as_str()?)["mutation"];
        let custom = Custom {
            warp: mutation["warp"].is_true() || mutation["warp"].as_str() == Some("true"),
            ..self
                .prototypes
                .get(mutation["proccode"].as_str()?)
                .filter(|known| known.is_defined)?
                .custom
                .clone()
        };
        Some(Block {
            custom: Some(Box::new(custom)),
            ..Block::new(Opcode::Define, [])
        })
    }

    fn call(&mut self, json: &'a Json<'a>) -> Result<Block, Error> {
        let proccode = json["mutation"]["proccode"].as_str().unwrap_or_default();
        let undefined = || Prototype {
            is_defined: false,
            ..prototype(proccode, &json["mutation"], &mut self.customs)
        };
        let called = self.prototypes.entry(proccode).or_insert_with(undefined);
        let custom = Custom::call(called.custom.parts.clone());
        let is_defined = called.is_defined;
        // Calls of a block that is not defined need not agree on their inputs' ids.
        let mut arguments = called.arguments.clone();
        if !is_defined {
            for ((id, _), own) in arguments
                .iter_mut()
                .zip(listed(&json["mutation"]["argumentids"]))
            {
                *id = own.to_name();
            }
        }
        let mut inputs = Vec::new();
        for (part, (id, default)) in custom.slots().zip(arguments) {
            inputs.push(match self.input(&json["inputs"][id.as_str()][1])? {
                Some(input) => input,
                None if *part == Part::Condition
                    && (default.is_word("false") || default.is_blank() && !is_defined) =>
                {
                    Input::Empty
                }
                None => Input::Literal(default),
            });
        }
        Ok(Block {
            custom: Some(Box::new(custom)),
            ..Block::new(Opcode::Call, inputs)
        })
    }

    fn slot(&mut self, json: &'a Json<'a>, slot: &Slot) -> Result<Input, Error> {
        let given = self.input(&json["inputs"][slot.name][1])?;
        let input = given.or_else(|| {
            json["fields"]
                .get(slot.name)
                .map(|field| self.field(slot.name, &field[0], &field[1]))
        });
        Ok(match (slot.kind, input) {
            (SlotKind::Condition, Some(Input::Literal(value))) if value.to_bool() => {
                Block::new(Opcode::Not, [Input::Empty]).into()
            }
            (SlotKind::Condition, None | Some(Input::Literal(_))) => Input::Empty,
            (SlotKind::Field(menu), Some(Input::Literal(value))) if menu.is_closed() => menu
                .position(&value.to_string())
                .map_or(Input::Literal(value), |at| menu.items()[at].0.into()),
            (SlotKind::Field(Menu::Property), Some(Input::Literal(value)))
                if value.is_word("background #") =>
            {
                "backdrop #".into()
            }
            (SlotKind::Field(_), Some(Input::Block(_))) | (_, None) => "".into(),
            (_, Some(input)) => input,
        })
    }

    /// None where the slot is empty.
    fn input(&mut self, json: &'a Json<'a>) -> Result<Option<Input>, Error> {
        let block = json.as_str().map_or(json, |id| self.linked(id));
        if let Json::Array(_) = block {
            return self.primitive(block).map(Some);
        }
        let (Some(id), Json::Object(_)) = (json.as_str(), block) else {
            return Ok(None);
        };
        // A menu, or a typed value, is a block of one field.
        if let [(name, field)] = block["fields"].entries()
            && block["inputs"].entries().is_empty()
            && block["opcode"].as_str().and_then(Opcode::from_id).is_none()
        {
            return Ok(Some(self.field(name, &field[0], &field[1])));
        }
        let first_link = *self.reporters.entry(id).or_insert(json);
        self.shares_a_reporter |= !std::ptr::eq(first_link, json);
        let reporter = self.block(id, block)?;
        self.path.remove(id);
        Ok(Some(reporter.into()))
    }

    /// The short form of a typed value, a message, a variable or a list.
    fn primitive(&mut self, json: &Json<'_>) -> Result<Input, Error> {
        let reporter = match json[0].as_f64() {
            Some(11.0) => return Ok(self.field("BROADCAST_OPTION", &json[1], &json[2])),
            Some(12.0) => Block::new(
                Opcode::Variable,
                [self.field("VARIABLE", &json[1], &json[2])],
            ),
            Some(13.0) => Block::new(Opcode::List, [self.field("LIST", &json[1], &json[2])]),
            _ => return Ok(Input::Literal(json[1].to_value())),
        };
        self.context.budget.add_block(&reporter)?;
        Ok(reporter.into())
    }

    fn field(&mut self, field: &str, value: &Json<'_>, id: &Json<'_>) -> Input {
        match field {
            "VARIABLE" => self
                .context
                .data
                .of(Store::Variable)
                .input(self.index, value, id),
            "LIST" => self
                .context
                .data
                .of(Store::List)
                .input(self.index, value, id),
            "BROADCAST_OPTION"
                if let Some(name) = id.as_str().and_then(|id| self.context.messages.get(id)) =>
            {
                name.to_name().as_str().into()
            }
            _ => Input::Literal(value.to_value()),
        }
    }
}

/// The items of a list that a mutation holds as JSON in a text.
fn listed(json: &Json<'_>) -> Vec<Value> {
    let text = json::with_stand_ins(json.as_str().unwrap_or_default().to_owned());
    let list = Json::parse(&text).unwrap_or_default();
    list.items().iter().map(Json::to_value).collect()
}

/// Two proccodes that differ only in spacing, or in `%n` for `%s`, are told apart by a number.
fn prototype(proccode: &str, mutation: &Json<'_>, taken: &mut FxHashSet<Vec<Part>>) -> Prototype {
    let [ids, names, defaults] =
        ["argumentids", "argumentnames", "argumentdefaults"].map(|key| listed(&mutation[key]));
    let mut parts = proccode::parse(proccode);
    let slots = Custom::call(parts.clone()).slots().count();
    parts.extend(std::iter::repeat_n(
        Part::Slot,
        ids.len().saturating_sub(slots),
    ));
    let base = proccode::spell(&parts);
    let numbered = (usize::from(!parts.is_empty()) + 1..)
        .map(|number| proccode::parse(&format!("{base} {number}")));
    let parts = [parts]
        .into_iter()
        .filter(|parts| !parts.is_empty())
        .chain(numbered)
        .find(|parts| taken.insert(parts.clone()))
        .unwrap_or_default();

    let text = |values: &[Value], at: usize| values.get(at).map(Value::to_name).unwrap_or_default();
    let each = 0..slots.max(ids.len());
    let custom = Custom {
        parts,
        parameters: each.clone().map(|at| text(&names, at)).collect(),
        warp: false,
    };
    Prototype {
        custom,
        is_defined: true,
        arguments: each
            .map(|at| {
                (
                    text(&ids, at),
                    defaults.get(at).cloned().unwrap_or(Value::EMPTY),
                )
            })
            .collect(),
    }
}

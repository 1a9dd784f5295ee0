//! Gives each call of a helper its own copy of the helper's blocks.
//!
//! What a name in a helper means depends on the call: on the sprite that the test acts as there, and
//! on the names that it passes. With a copy under each call, a test is one tree of blocks, in which
//! every name can be looked up before it runs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::blocks::{Menu, Opcode};
use crate::model::diagnostic::Diagnostic;
use crate::model::project::{Block, Custom, Input, Part, Script};
use crate::model::value::Value;
use crate::model::{limits, stack};
use crate::text::line::items::too_deep;
use crate::text::size::Tally;

/// A file's helpers, by their wordings.
#[derive(Default)]
pub struct Helpers(FxHashMap<Vec<Part>, Helper>);

struct Helper {
    custom: Custom,
    blocks: Vec<Block>,
}

/// The work on one test.
struct Expansion<'a> {
    helpers: &'a Helpers,
    tally: &'a mut Tally,
    copied: usize,
    /// The helpers whose copies lie around the block in hand, each with the number of `as` blocks
    /// around its call.
    open: FxHashMap<&'a [Part], usize>,
}

/// How many blocks wrap a place, and how many of those are `as`.
#[derive(Clone, Copy, Default)]
struct Depth {
    all: usize,
    as_blocks: usize,
}

impl Helpers {
    pub fn new(scripts: Vec<Script>, diagnostics: &mut Vec<Diagnostic>) -> Helpers {
        let mut helpers = Helpers::default();
        for mut script in scripts {
            let first = script.blocks.remove(0);
            let Some(custom) = first.custom.filter(|_| first.opcode == Opcode::Define) else {
                let error = Diagnostic::error(first.span, "this is no part of a definition");
                let hint = "`@helpers` holds custom blocks, each of which starts with `define`";
                diagnostics.push(error.hint(hint));
                continue;
            };
            let helper = Helper {
                custom: *custom,
                blocks: std::mem::take(&mut script.blocks),
            };
            let earlier = helpers.0.insert(helper.custom.parts.clone(), helper);
            let twice = || Diagnostic::error(first.span, "this helper is defined twice");
            diagnostics.extend(earlier.map(|_| twice()));
        }
        helpers
    }

    pub fn expand(&self, blocks: &mut [Block], tally: &mut Tally) -> Result<(), Diagnostic> {
        let mut expansion = Expansion {
            helpers: self,
            tally,
            copied: 0,
            open: FxHashMap::default(),
        };
        expansion.stack(blocks, Depth::default())
    }

    fn called_by(&self, block: &Block) -> Option<&Helper> {
        let custom = block.custom.as_ref()?;
        self.0
            .get(&custom.parts)
            .filter(|_| block.opcode == Opcode::Call)
    }

    /// Whether it calls itself, however indirectly.
    fn is_recursive(&self, helper: &Helper) -> bool {
        let mut seen = FxHashSet::default();
        let mut waiting = vec![helper];
        while let Some(caller) = waiting.pop() {
            for block in &caller.blocks {
                block.visit(&mut |inner| {
                    let called = self.called_by(inner);
                    waiting.extend(called.filter(|called| seen.insert(&called.custom.parts)));
                });
            }
        }
        seen.contains(&helper.custom.parts)
    }
}

impl<'a> Expansion<'a> {
    fn stack(&mut self, blocks: &mut [Block], depth: Depth) -> Result<(), Diagnostic> {
        for block in blocks {
            if depth.all > limits::NESTING {
                return Err(too_deep(block.span));
            }
            let inside = Depth {
                all: depth.all + 1,
                as_blocks: depth.as_blocks + usize::from(block.opcode == Opcode::As),
            };
            if let Some(helper) = self.helpers.called_by(block) {
                self.call(block, helper, inside)?;
                continue;
            }
            for body in &mut block.bodies {
                stack::deeper(|| self.stack(body, inside))?;
            }
        }
        Ok(())
    }

    fn call(
        &mut self,
        call: &mut Block,
        helper: &'a Helper,
        depth: Depth,
    ) -> Result<(), Diagnostic> {
        let parts = &helper.custom.parts[..];
        if let Some(as_blocks) = self.open.get(parts) {
            if *as_blocks == depth.as_blocks {
                return Ok(());
            }
            let message = "a helper cannot call itself from inside `as`";
            return Err(Diagnostic::error(call.span, message).hint("call it after the `end`"));
        }
        self.count(call, helper)?;
        let mut blocks = helper.blocks.clone();
        let mut names = FxHashMap::default();
        for (parameter, argument) in helper.custom.parameters.iter().zip(&call.inputs) {
            if let Input::Literal(name) = argument {
                names.insert(parameter.as_str(), name);
            }
        }
        // The one copy of a recursive helper serves calls with other arguments too.
        if !names.is_empty() && !self.helpers.is_recursive(helper) {
            for block in &mut blocks {
                block.visit_mut(&mut |inner| put_in_names(inner, &names));
            }
        }
        self.open.insert(parts, depth.as_blocks);
        stack::deeper(|| self.stack(&mut blocks, depth))?;
        self.open.remove(parts);
        call.custom = Some(Box::new(helper.custom.clone()));
        call.bodies = vec![blocks];
        Ok(())
    }

    fn count(&mut self, call: &Block, helper: &Helper) -> Result<(), Diagnostic> {
        let mut size = 0;
        for block in &helper.blocks {
            block.visit(&mut |_| size += 1);
        }
        self.copied += size;
        if self.copied > limits::TEST_HELPER_BLOCKS {
            let message = format!(
                "one test's calls of helpers come to more than {} blocks, which is the limit",
                limits::TEST_HELPER_BLOCKS
            );
            return Err(Diagnostic::error(call.span, message));
        }
        self.tally.add_blocks(size, call.span)
    }
}

/// Where a parameter stands in a menu, or is passed on to another helper, puts in what the call has
/// typed for it.
fn put_in_names(block: &mut Block, names: &FxHashMap<&str, &Value>) {
    let slots = block.opcode.spec().slots;
    for (at, input) in block.inputs.iter_mut().enumerate() {
        let parameter = input.block().filter(|it| it.opcode == Opcode::Parameter);
        let Some(name) = parameter.and_then(|it| names.get(it.inputs[0].name().as_str())) else {
            continue;
        };
        if let Some(menu) = slots.get(at).and_then(|slot| slot.kind.menu()) {
            *input = item(menu, name);
        } else if block.opcode == Opcode::Call {
            *input = Input::Literal((*name).clone());
        }
    }
}

/// A fixed item such as `edge` has another spelling inside a block.
fn item(menu: Menu, name: &Value) -> Input {
    let fixed = menu.items().iter().find(|(_, words)| name.is_word(words));
    fixed.map_or(Input::Literal(name.clone()), |(item, _)| (*item).into())
}

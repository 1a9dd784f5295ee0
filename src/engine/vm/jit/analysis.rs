//! Which instructions a function of machine code covers, and what it needs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::compile::{CallSite, Instruction, ListOp, ListReg, LooksOp, Pc, Program, Reg};
use crate::engine::vm::State;

/// Compiling more instructions than this at once would be felt.
const MOST_INSTRUCTIONS: usize = 20_000;

/// The instructions that one function covers: all that can be reached from its start without
/// entering a call.
pub struct Region {
    pub start: Pc,
    /// Whether the interpreter enters it, in the middle of a custom block, or other machine code
    /// calls it.
    pub is_entry: bool,
    pub parameters: usize,
    /// Each instruction that it can come to, with how many loops' counts are kept there.
    pub depths: BTreeMap<Pc, usize>,
    /// The instructions that are jumped to.
    pub labels: FxHashSet<Pc>,
    /// For each label that is jumped back to, the last instruction that does so.
    loop_ends: FxHashMap<Pc, Pc>,
    /// The custom block that it lies in.
    procedure: Option<u32>,
}

/// What machine code does at an instruction.
#[derive(Clone, Copy, PartialEq)]
pub enum Handling {
    /// It does it, or has the interpreter do it.
    Translated,
    /// It has the machine do it. These never wait, and move no variable or list in memory.
    Machine,
    /// It exits, and the interpreter takes over.
    Stop,
}

/// Whether all the calls of a custom block pass as many arguments, as its one function needs.
pub fn calls_agree(program: &Program) -> bool {
    let mut counts = FxHashMap::default();
    program.calls.iter().all(|site| {
        let count = site.arguments.len();
        *counts.entry(site.procedure).or_insert(count) == count
    })
}

impl Region {
    pub fn entered_at(start: Pc, program: &Program, state: &State) -> Region {
        let fiber = &state.fiber;
        let call = state.fiber.calls.last();
        let parameters = fiber.arguments.len() - fiber.first_argument as usize;
        let counts = fiber.counts.len() - call.map_or(0, |call| call.first_count as usize);
        Region {
            is_entry: true,
            ..Region::new(
                start,
                counts,
                parameters,
                call.map(|call| program.calls[call.site.0 as usize].procedure),
                program,
            )
        }
    }

    fn new(
        start: Pc,
        counts: usize,
        parameters: usize,
        procedure: Option<u32>,
        program: &Program,
    ) -> Region {
        use Instruction as I;
        let mut region = Region {
            start,
            is_entry: false,
            parameters,
            depths: BTreeMap::new(),
            labels: [start].into_iter().collect(),
            loop_ends: FxHashMap::default(),
            procedure,
        };
        let mut waiting = vec![(start, counts)];
        while let Some((pc, depth)) = waiting.pop() {
            if region.depths.insert(pc, depth).is_some()
                || region.handling(pc, program) == Handling::Stop
            {
                continue;
            }
            let (next, jumps) = match program.code[pc.0 as usize] {
                I::Jump(to) | I::Loop(to) => (None, vec![(to, depth)]),
                I::JumpIf(_, _, to) | I::Branch(_, _, _, _, to) => (Some(depth), vec![(to, depth)]),
                I::Count(_) => (Some(depth + 1), Vec::new()),
                I::CountDown(to) => (Some(depth), vec![(to, depth - 1)]),
                I::Call(site) => {
                    let site = &program.calls[site.0 as usize];
                    (
                        Some(depth),
                        (site.after_return != site.after_leave)
                            .then_some((site.after_return, depth))
                            .into_iter()
                            .collect(),
                    )
                }
                I::Return | I::Leave => (None, Vec::new()),
                _ => (Some(depth), Vec::new()),
            };
            for (to, _) in jumps.iter().filter(|(to, _)| *to <= pc) {
                region
                    .loop_ends
                    .entry(*to)
                    .and_modify(|end| *end = pc.max(*end))
                    .or_insert(pc);
            }
            region.labels.extend(jumps.iter().map(|(to, _)| *to));
            waiting.extend(
                next.map(|depth| (Pc(pc.0 + 1), depth))
                    .into_iter()
                    .chain(jumps),
            );
        }
        region
    }

    pub fn handling(&self, pc: Pc, program: &Program) -> Handling {
        use {Handling::Translated, Instruction as I};
        match program.code[pc.0 as usize] {
            instruction if instruction.wait().is_some() => Handling::Stop,
            // A backdrop's hats may restart the very script that switches to it.
            I::Looks(LooksOp::Backdrop(..)) => Handling::Stop,
            I::Looks(_) | I::Pen(_) => Handling::Machine,
            I::Call(site)
                if self
                    .is_yield_point(&program.calls[site.0 as usize], program)
                    .is_none() =>
            {
                Handling::Stop
            }
            I::End | I::Report(_) | I::Await { .. } | I::Enter(_) | I::Poll(_) | I::CountUp(..) => {
                Handling::Stop
            }
            I::Sound(_) | I::Control(_) | I::Music(_) | I::Request(_) | I::View { .. } => {
                Handling::Stop
            }
            I::Set(..)
            | I::Parameter(..)
            | I::Add(..)
            | I::Subtract(..)
            | I::Multiply(..)
            | I::Divide(..)
            | I::Mod(..)
            | I::Math(..)
            | I::Random(..)
            | I::WasteDraw(..)
            | I::Compare(..)
            | I::And(..)
            | I::Or(..)
            | I::Not(..)
            | I::Join(..)
            | I::Letter(..)
            | I::Length(..)
            | I::Contains(..) => Translated,
            I::Item(..) | I::ListLength(..) | I::ReplaceItem(..) | I::AddItem(..) | I::List(..) => {
                Translated
            }
            I::Jump(_)
            | I::JumpIf(..)
            | I::Branch(..)
            | I::Count(_)
            | I::CountDown(_)
            | I::Loop(_) => Translated,
            I::Call(_) | I::Return | I::Leave | I::Work(_) | I::Motion(_) | I::Sense(..) => {
                Translated
            }
        }
    }

    /// Whether Scratch takes a call for recursive. None where that depends on who has called this
    /// block.
    pub fn is_yield_point(&self, site: &CallSite, program: &Program) -> Option<bool> {
        let is_in_sight = site.nesting < CallSite::RECURSION_SIGHT;
        match self.procedure {
            Some(own) if own == site.procedure => Some(is_in_sight),
            Some(own) if is_in_sight && program.can_call(site.procedure, own) => None,
            _ => Some(false),
        }
    }

    fn instructions<'a>(
        &self,
        program: &'a Program,
    ) -> impl DoubleEndedIterator<Item = &'a Instruction> {
        self.depths
            .keys()
            .filter(|pc| self.handling(**pc, program) == Handling::Translated)
            .map(|pc| &program.code[pc.0 as usize])
    }

    /// The custom blocks that it calls, however indirectly. None if they are too much to compile,
    /// or unfit for it.
    pub fn callees(&self, program: &Program) -> Option<FxHashMap<u32, Region>> {
        let sites = |region: &Region| {
            let calls = region.instructions(program).filter_map(|instruction| {
                if let Instruction::Call(site) = instruction {
                    Some(site)
                } else {
                    None
                }
            });
            calls
                .map(|site| &program.calls[site.0 as usize])
                .collect::<Vec<_>>()
        };
        let mut callees = FxHashMap::default();
        let mut waiting = sites(self);
        let mut size = self.depths.len() + self.parameters;
        while let Some(CallSite {
            procedure,
            arguments,
            ..
        }) = waiting.pop().filter(|_| size <= MOST_INSTRUCTIONS)
        {
            callees.entry(*procedure).or_insert_with(|| {
                let region = Region::new(
                    program.procedures[*procedure as usize].start,
                    0,
                    arguments.len(),
                    Some(*procedure),
                    program,
                );
                waiting.extend(sites(&region));
                size += region.depths.len() + region.parameters;
                region
            });
        }
        let is_sound = callees
            .values()
            .chain([self])
            .all(|region| region.has_its_parameters(program));
        (size <= MOST_INSTRUCTIONS && is_sound).then_some(callees)
    }

    /// A project that a caller of the library has put together can read a parameter that no call
    /// passes.
    fn has_its_parameters(&self, program: &Program) -> bool {
        self.instructions(program)
            .all(|instruction| match instruction {
                Instruction::Parameter(_, at) => (*at as usize) < self.parameters,
                _ => true,
            })
    }

    /// Each list that it uses, and whether it changes it.
    pub fn lists(&self, program: &Program) -> impl Iterator<Item = (ListReg, bool)> {
        self.instructions(program).filter_map(list_of)
    }

    /// Whether a variable is as it was each time that a loop comes back to a label. A loop is
    /// entered only at its top, unless the region starts inside it.
    pub fn outlasts_loop(&self, label: Pc, variable: Reg, program: &Program) -> bool {
        let may_write =
            |it: &Instruction| matches!(it, Instruction::Call(_)) || it.result() == Some(variable);
        self.loop_ends.get(&label).is_none_or(|end| {
            !(label..=*end).contains(&self.start)
                && !program.code[label.0 as usize..=end.0 as usize]
                    .iter()
                    .any(may_write)
        })
    }

    /// The registers that are written in loops which hold neither another loop nor a call.
    pub fn tight_results(&self, program: &Program) -> impl Iterator<Item = Reg> {
        let is_plain =
            |it: &Instruction| !matches!(it, Instruction::Loop(_) | Instruction::Call(_));
        let bodies = self
            .loop_ends
            .iter()
            .map(|(start, end)| &program.code[start.0 as usize..end.0 as usize]);
        bodies
            .filter(move |body| body.iter().all(is_plain))
            .flatten()
            .filter_map(Instruction::result)
    }

    /// Each parameter that it reads, with the first instruction that does.
    pub fn first_uses_of_parameters(&self, program: &Program) -> BTreeMap<u32, Pc> {
        let used = |pc: &Pc| {
            if let Instruction::Parameter(_, at) = program.code[pc.0 as usize] {
                Some((at, *pc))
            } else {
                None
            }
        };
        self.depths.keys().rev().filter_map(used).collect()
    }

    /// The registers whose sums and differences say where to look in a list or a text.
    pub fn positions(&self, program: &Program) -> BTreeSet<Reg> {
        use Instruction as I;
        let mut wanted = BTreeSet::new();
        // Each round finds those that a loop brings round from a later instruction. One that is
        // missed is only kept as a float.
        const ROUNDS: usize = 3;
        for instruction in (0..ROUNDS).flat_map(|_| self.instructions(program).rev()) {
            let take = |result: Reg| {
                if result.is_variable() {
                    wanted.contains(&result)
                } else {
                    wanted.remove(&result)
                }
            };
            match (instruction.result().is_some_and(take), *instruction) {
                (_, I::Item(_, _, from) | I::ReplaceItem(_, from, _) | I::Letter(_, from, _)) => {
                    wanted.extend([from])
                }
                (true, I::Set(_, from)) => wanted.extend([from]),
                (true, I::Add(_, a, b) | I::Subtract(_, a, b)) => wanted.extend([a, b]),
                _ => {}
            }
        }
        wanted
    }

    /// Whether it has a `stop this script`.
    pub fn can_leave(&self, program: &Program) -> bool {
        self.instructions(program)
            .any(|instruction| matches!(instruction, Instruction::Leave))
    }

    pub fn most_counts(&self) -> usize {
        self.depths.values().copied().max().unwrap_or(0)
    }
}

/// The list that an instruction uses, and whether it changes it.
pub fn list_of(instruction: &Instruction) -> Option<(ListReg, bool)> {
    match *instruction {
        Instruction::Item(_, list, _) | Instruction::ListLength(_, list) => Some((list, false)),
        Instruction::ReplaceItem(list, ..) | Instruction::AddItem(list, _) => Some((list, true)),
        Instruction::List(list, op) => Some((
            list,
            matches!(op, ListOp::Clear | ListOp::Delete(_) | ListOp::Insert(..)),
        )),
        _ => None,
    }
}

//! Compiles hot code that runs without screen refresh to machine code.
//!
//! Machine code does arithmetic, branches, calls and list indexing on numbers, and has the
//! interpreter do every other instruction. Where a guess fails, or a script has to give way, it
//! stops *before* that block with the machine's state as the interpreter would have left it. So it
//! decides nothing that a run can see.

mod analysis;
mod context;
mod helpers;
mod lists;
mod operands;
mod operations;
mod translate;
mod wholes;

use analysis::Region;
use context::{Context, Guess, Stop};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module, ModuleError};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scheduler::BETWEEN_OFFERS;
use super::{Machine, State, Tier};
use crate::engine::compile::{ListReg, Pc, Program};
use crate::model::stack;

/// Compiling takes about as long as the interpreter does for this many yield points.
const HOT: u32 = 8192;
/// Code that is remade this often is left as it is.
const MOST_REMAKES: u32 = 24;

#[derive(Default)]
pub struct Native {
    heat: FxHashMap<Pc, u32>,
    /// The guesses that have failed, and how often any has since the code was made.
    wrong: FxHashSet<Guess>,
    failures: u32,
    remakes: u32,
    code: Option<Code>,
    /// This machine, or this program, allows no new code.
    is_barred: bool,
}

/// All that has been compiled under one set of guesses.
struct Code {
    /// None only while it is dropped.
    module: Option<JITModule>,
    procedures: FxHashMap<u32, FuncId>,
    /// None where that is not worth it.
    entries: FxHashMap<Pc, Option<Entry>>,
    /// The place of each list among a [`Context`]'s.
    lists: FxHashMap<ListReg, usize>,
    spare_views: Vec<context::ListView>,
    /// The bytes of stack that its largest function takes.
    largest_frame: usize,
}

struct Entry {
    function: context::Function,
    /// The lists that it can reach.
    lists: Vec<ListUse>,
    /// How many arguments and loops' counts it reads from the script's own stack.
    arguments: usize,
    counts: usize,
    /// The bytes of stack that any one of the functions that it can reach takes at most.
    largest_frame: usize,
}

#[derive(Clone, Copy)]
struct ListUse {
    list: ListReg,
    /// Among a [`Context`]'s.
    place: usize,
    is_changed: bool,
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.take() {
            // SAFETY: its functions are reachable only through this `Code`, and none runs while
            // that is dropped.
            unsafe { module.free_memory() }
        }
    }
}

impl Code {
    fn new(program: &Program) -> Option<Code> {
        if !analysis::calls_agree(program) {
            return None;
        }
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) {
            "true"
        } else {
            "false"
        };
        let settings = [
            ("opt_level", "speed"),
            ("enable_verifier", verifies),
            ("unwind_info", "false"),
            // A large frame touches each of its pages in turn. Windows grows a stack only so, and
            // no guard is leapt over.
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ];
        for (name, value) in settings {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder()
            .ok()?
            .finish(settings::Flags::new(flags))
            .ok()
            .filter(|isa| isa.pointer_bits() == 64)?;
        let module = JITModule::new(JITBuilder::with_isa(
            isa,
            cranelift_module::default_libcall_names(),
        ));
        let (procedures, entries, lists, spare_views) = Default::default();
        Some(Code {
            module: Some(module),
            procedures,
            entries,
            lists,
            spare_views,
            largest_frame: 0,
        })
    }

    /// The outer none is a failure to make any code here.
    fn compile(
        &mut self,
        start: Pc,
        program: &Program,
        state: &State,
        wrong: &FxHashSet<Guess>,
    ) -> Option<Option<Entry>> {
        let (module, entry) = (
            self.module.as_mut()?,
            Region::entered_at(start, program, state),
        );
        let Some(callees) = entry.callees(program) else {
            return Some(None);
        };
        let mut lists = FxHashMap::<ListReg, bool>::default();
        for (list, is_changed) in [&entry]
            .into_iter()
            .chain(callees.values())
            .flat_map(|region| region.lists(program))
        {
            *lists.entry(list).or_default() |= is_changed;
            let next = self.lists.len();
            self.lists.entry(list).or_insert(next);
        }
        let mut new = vec![(
            module
                .declare_anonymous_function(&translate::signature(module, &entry, program))
                .ok()?,
            &entry,
        )];
        for (procedure, region) in &callees {
            if let std::collections::hash_map::Entry::Vacant(place) =
                self.procedures.entry(*procedure)
            {
                new.push((
                    *place.insert(
                        module
                            .declare_anonymous_function(&translate::signature(
                                module, region, program,
                            ))
                            .ok()?,
                    ),
                    region,
                ));
            }
        }
        let environment = translate::Environment {
            program,
            state,
            wrong,
            procedures: &self.procedures,
            lists: &self.lists,
            host_calls: module.isa().default_call_conv(),
        };
        for (id, region) in &new {
            let mut context = module.make_context();
            translate::translate(module, &mut context.func, region, environment);
            let defined = module.define_function(*id, &mut context);
            // Were the interpreter to stand in for faulty code, tests would compare it with itself.
            debug_assert!(
                !matches!(defined, Err(ModuleError::Compilation(_))),
                "{defined:?}"
            );
            defined.ok()?;
            let frame = context
                .compiled_code()?
                .buffer
                .frame_layout()?
                .frame_to_fp_offset;
            self.largest_frame = self.largest_frame.max(frame as usize);
        }
        module.finalize_definitions().ok()?;
        // SAFETY: `signature` gives a region that is entered from outside the signature of
        // `Function`.
        let function = unsafe {
            std::mem::transmute::<*const u8, context::Function>(
                module.get_finalized_function(new[0].0),
            )
        };
        Some(Some(Entry {
            function,
            arguments: entry.parameters,
            counts: entry.depths[&start],
            largest_frame: self.largest_frame,
            lists: lists
                .into_iter()
                .map(|(list, is_changed)| ListUse {
                    list,
                    place: self.lists[&list],
                    is_changed,
                })
                .collect(),
        }))
    }
}

impl Machine {
    /// Offers the running script, which stands at a yield point, to machine code. Says whether that
    /// got far.
    pub(super) fn run_natively(&mut self, program: &Program) -> bool {
        // Code is kept by its place in the project's program, and a snippet has a program of its
        // own.
        if !std::ptr::eq(program, self.program()) {
            return false;
        }
        let (native, start) = (&mut self.native, self.state.fiber.pc);
        if native
            .code
            .as_ref()
            .is_none_or(|code| !code.entries.contains_key(&start))
        {
            let heat = native.heat.entry(start).or_default();
            *heat = heat.saturating_add(BETWEEN_OFFERS);
            if native.is_barred || *heat < HOT && self.tier != Tier::Eager {
                return false;
            }
            native.code = native
                .code
                .take()
                .or_else(|| Code::new(program))
                .and_then(|mut code| {
                    let entry = stack::with_room(|| {
                        code.compile(start, program, &self.state, &native.wrong)
                    })?;
                    code.entries.insert(start, entry);
                    Some(code)
                });
            native.is_barred = native.code.is_none();
        }
        let Some(mut code) = native.code.take() else {
            return false;
        };
        let before = self.state.turn.yield_points;
        code.spare_views
            .resize(code.lists.len(), context::ListView::default());
        let stop = code.entries[&start]
            .as_ref()
            .and_then(|entry| Context::run(self, program, entry, &mut code.spare_views));
        self.native.code = Some(code);
        if let Some(Stop {
            pc,
            wrong_guess: Some(wrong),
        }) = stop
        {
            self.native.learn(pc, wrong, self.tier);
        }
        self.state.turn.yield_points > before + 1
    }
}

impl Native {
    /// A guess has failed in the block that starts at `pc`.
    fn learn(&mut self, pc: Pc, guess: Guess, tier: Tier) {
        // An instruction that guesses no more is handed something that the arithmetic before it has
        // spoilt.
        if let (false, Guess::Plain(at)) = (self.wrong.insert(guess), guess) {
            self.wrong
                .extend((pc.0..at.0).map(|before| Guess::Plain(Pc(before))));
        }
        self.failures += 1;
        let patience = if tier == Tier::Eager {
            1
        } else {
            256 << (self.remakes / 2)
        };
        if self.failures >= patience && self.remakes < MOST_REMAKES {
            (self.code, self.failures) = (None, 0);
            self.remakes += 1;
        }
    }
}

//! The compiler's bookkeeping: code, labels, registers and the names in scope.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::Purpose;
use super::choices::{Arg, Choice, SpriteId};
use super::instruction::{Instruction, Pc, PropertyId};
use super::program::{Program, counter_of};
use super::register::{ListReg, Reg};
use super::snippet::UnknownName;
use crate::model::diagnostic::Span;
use crate::model::project::{Custom, Input, Part, Project, Store};
use crate::model::value::Value;

pub struct Emitter<'a> {
    pub project: &'a Project,
    pub program: Program,
    pub purpose: Purpose,
    pub unit: Unit,
    pub sprite: SpriteId,
    pub script: u32,
    /// The custom block being compiled.
    pub definition: Option<&'a Custom>,
    /// The index in the program of each of the sprite's custom blocks, by its signature.
    pub procedures: FxHashMap<&'a [Part], u32>,
    /// The block being compiled.
    pub span: Span,
    /// The obsolete `counter`.
    pub counter: Reg,
    /// The indexes of the stage's variables and lists (`shared`), and of the sprite's (`own`).
    shared: FxHashMap<(Store, &'a str), usize>,
    own: FxHashMap<(Store, &'a str), usize>,
    /// A test's own variables.
    locals: FxHashMap<&'a str, Reg>,
    /// The first name that a snippet uses and the project lacks. A project itself declares all that
    /// it uses.
    pub unknown_name: OnceCell<UnknownName>,
    constants: FxHashMap<Constant, Reg>,
    /// How many blocks have been compiled since the last instruction that counts work.
    pub uncounted_blocks: usize,
    /// The names that `() of ()` asks for.
    pub properties: FxHashMap<String, PropertyId>,
    pub temporaries_in_use: usize,
    /// Whether one of the block's inputs may make the script wait, as `translate` does.
    pub may_park: bool,
    /// How many of a test's `previous` blocks the input stands in.
    pub frames_back: usize,
}

/// What is being compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Project,
    /// One block that runs beside the project.
    Snippet,
    Test,
}

#[derive(PartialEq, Eq, Hash)]
enum Constant {
    Number(u64),
    Bool(bool),
    Text(Vec<u16>),
}

/// Where a reporter's value should go.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Anywhere,
    In(Reg),
}

/// Jumps that are waiting to learn where they go.
#[derive(Default)]
#[must_use]
pub struct Label(Vec<usize>);

impl<'a> Emitter<'a> {
    /// `program` holds the names and the memory so far.
    pub fn new(
        project: &'a Project,
        program: Program,
        unit: Unit,
        purpose: Purpose,
    ) -> Emitter<'a> {
        Emitter {
            project,
            program,
            purpose,
            unit,
            sprite: SpriteId::STAGE,
            script: 0,
            definition: None,
            procedures: FxHashMap::default(),
            span: Span::default(),
            counter: counter_of(project),
            shared: FxHashMap::default(),
            own: FxHashMap::default(),
            locals: FxHashMap::default(),
            unknown_name: OnceCell::new(),
            constants: FxHashMap::default(),
            uncounted_blocks: 0,
            temporaries_in_use: 0,
            properties: FxHashMap::default(),
            may_park: false,
            frames_back: 0,
        }
    }

    pub fn finish(self) -> Program {
        self.program
    }

    /// Goes on with another target. The stage must be entered first.
    pub fn enter(&mut self, sprite: SpriteId) {
        let target = &self.project.targets[sprite.index()];
        let variables = target
            .variables
            .iter()
            .map(|variable| (Store::Variable, variable.name.as_str()))
            .zip(0..);
        let lists = target
            .lists
            .iter()
            .map(|list| (Store::List, list.name.as_str()))
            .zip(0..);
        self.own = variables.chain(lists).collect();
        if sprite == SpriteId::STAGE {
            self.shared = std::mem::take(&mut self.own);
        }
        self.sprite = sprite;
    }

    pub fn here(&self) -> Pc {
        Pc(self.program.code.len() as u32)
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.program.code.push(instruction);
        self.program.spans.push(self.span);
    }

    /// Emits an instruction whose target is `label`, wherever that will be.
    pub fn emit_jump(&mut self, label: &mut Label, instruction: impl FnOnce(Pc) -> Instruction) {
        label.0.push(self.program.code.len());
        self.emit(instruction(Pc::default()));
    }

    pub fn bind(&mut self, label: Label) {
        let here = self.here();
        for at in label.0 {
            use Instruction::{Branch, CountDown, CountUp, Jump, JumpIf};
            if let Jump(to)
            | JumpIf(_, _, to)
            | Branch(_, _, _, _, to)
            | CountDown(to)
            | CountUp(_, _, to) = &mut self.program.code[at]
            {
                *to = here;
            }
        }
    }

    /// Code that works out one value, apart from any script.
    pub fn expression(&mut self, value: impl FnOnce(&mut Self) -> Reg) -> Pc {
        let start = self.here();
        (self.temporaries_in_use, self.may_park) = (0, false);
        let result = value(self);
        self.emit(Instruction::Report(result));
        start
    }

    pub fn constant(&mut self, value: impl Into<Value>) -> Reg {
        let value = value.into();
        let key = match value {
            Value::Number(number) => Constant::Number(number.to_bits()),
            Value::Bool(flag) => Constant::Bool(flag),
            _ => Constant::Text(value.units().to_vec()),
        };
        if let Some(register) = self.constants.get(&key) {
            return *register;
        }
        let register = self.allocate(value);
        self.constants.insert(key, register);
        register
    }

    /// A new place in the program's memory, which starts with this value.
    fn allocate(&mut self, value: Value) -> Reg {
        let index = self.program.memory.len();
        self.program.memory.push(value);
        if self.unit == Unit::Project {
            Reg::of_project(index)
        } else {
            Reg::of_snippet(index)
        }
    }

    pub fn declare_local(&mut self, name: &'a str, value: Value) {
        let register = self.allocate(value);
        self.locals.entry(name).or_insert(register);
    }

    pub fn local(&self, name: &str) -> Option<Reg> {
        self.locals.get(name).copied()
    }

    /// The register for a result. A temporary stays in use until `temporaries_in_use` is set back.
    pub fn destination(&mut self, place: Place) -> Reg {
        if let Place::In(register) = place {
            return register;
        }
        if self.temporaries_in_use == self.program.temporaries.len() {
            let temporary = self.allocate(Value::ZERO);
            self.program.temporaries.push(temporary);
        }
        self.temporaries_in_use += 1;
        self.program.temporaries[self.temporaries_in_use - 1]
    }

    pub fn variable(&self, name: &Input) -> Reg {
        self.stored(Store::Variable, name)
    }

    pub fn list(&self, name: &Input) -> ListReg {
        ListReg(self.stored(Store::List, name))
    }

    fn stored(&self, store: Store, input: &Input) -> Reg {
        let name = input.name();
        let key = (store, name.as_str());
        if let Some(local) = self.local(&name).filter(|_| store == Store::Variable) {
            return local;
        }
        if let Some(index) = self
            .own
            .get(&key)
            .filter(|_| !matches!(input, Input::StageName(_)))
        {
            return Reg::own_variable(*index);
        }
        if let Some(index) = self.shared.get(&key) {
            return Reg::shared_variable(*index);
        }
        assert!(
            self.unit != Unit::Project,
            "a complete project declares every name that it uses"
        );
        self.unknown_name.get_or_init(|| UnknownName(store, name));
        // The code is thrown away, so any register will do.
        self.counter
    }

    /// A menu's input: looked up now if it is typed or chosen.
    pub fn choice<T: Choice>(&mut self, input: &'a Input) -> Arg<T> {
        match input {
            Input::Literal(value) => Arg::Fixed(T::of(value, &self.program.names, self.sprite)),
            _ => Arg::Computed(self.value(input)),
        }
    }
}

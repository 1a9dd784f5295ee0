//! The view of a project's scripts that the lints share: every command, with what stands around it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::check::Survey;
use crate::check::stores::{STAGE, Uses};
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::excerpt;
use crate::model::project::{Block, Input, Project, Target};
use crate::model::stack;
use crate::model::value::Value;

/// A command in a script that has a hat.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Its place in [`Outline::steps`].
    pub id: usize,
    pub target: usize,
    pub hat: &'a Block,
    pub block: &'a Block,
    /// The blocks above and below it in its own stack.
    pub above: &'a [Block],
    pub below: &'a [Block],
    /// The id of the block that wraps it.
    pub parent: Option<usize>,
    /// The id of the nearest loop around it.
    pub in_loop: Option<usize>,
    /// Whether an `if` around it decides whether it runs.
    pub is_conditional: bool,
    /// Whether a block that comes earlier in its script may take time.
    pub is_delayed: bool,
}

impl Step<'_> {
    /// Whether it can only run once, in the moment when the green flag is clicked.
    pub fn is_at_flag(&self) -> bool {
        self.hat.opcode == Opcode::WhenFlag && self.in_loop.is_none() && !self.is_delayed
    }
}

pub struct Outline<'a> {
    survey: &'a Survey<'a>,
    pub project: &'a Project,
    /// Target by target, in reading order.
    pub steps: Vec<Step<'a>>,
    /// Each target's stretch of the steps.
    stretches: Vec<Range<usize>>,
    /// The kinds of block in each target's scripts.
    opcodes: Vec<FxHashSet<Opcode>>,
    /// The names of the sprites that something clones. None if a reporter chooses one.
    cloned: Option<FxHashSet<String>>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(survey: &'a Survey<'a>) -> Outline<'a> {
        let mut outline = Outline {
            survey,
            project: survey.project,
            steps: Vec::new(),
            stretches: Vec::new(),
            opcodes: Vec::new(),
            cloned: None,
        };
        for (target, declared) in survey.project.targets.iter().enumerate() {
            let first = outline.steps.len();
            for script in &declared.scripts {
                if let Some(hat) = script.hat() {
                    outline.add_stack(target, hat, &script.blocks[1..], None, &mut false);
                }
            }
            outline.stretches.push(first..outline.steps.len());
            let opcodes = survey.blocks[target].iter().map(|block| block.opcode);
            outline.opcodes.push(opcodes.collect());
        }
        let cloned = outline
            .steps_with(Opcode::CreateClone)
            .map(|step| outline.clone_made_by(step))
            .collect();
        outline.cloned = cloned;
        outline
    }

    fn add_stack(
        &mut self,
        target: usize,
        hat: &'a Block,
        blocks: &'a [Block],
        parent: Option<Step<'a>>,
        is_delayed: &mut bool,
    ) {
        for (at, block) in blocks.iter().enumerate() {
            let step = Step {
                id: self.steps.len(),
                target,
                hat,
                block,
                above: &blocks[..at],
                below: &blocks[at + 1..],
                parent: parent.map(|outer| outer.id),
                in_loop: parent
                    .and_then(|outer| is_loop(outer.block).then_some(outer.id).or(outer.in_loop)),
                is_conditional: parent
                    .is_some_and(|outer| outer.is_conditional || is_if(outer.block)),
                is_delayed: *is_delayed,
            };
            self.steps.push(step);
            for body in &block.bodies {
                stack::deeper(|| self.add_stack(target, hat, body, Some(step), is_delayed));
            }
            *is_delayed |= may_take_time(block);
        }
    }

    /// The places of all targets but the stage.
    pub fn sprites(&self) -> Range<usize> {
        STAGE + 1..self.project.targets.len()
    }

    pub fn target(&self, target: usize) -> &'a Target {
        &self.project.targets[target]
    }

    /// A target's name, for a message.
    pub fn name(&self, target: usize) -> String {
        format!("`{}`", excerpt(&self.target(target).name))
    }

    pub fn steps_of(&self, target: usize) -> &[Step<'a>] {
        &self.steps[self.stretches[target].clone()]
    }

    pub fn steps_with(&self, opcode: Opcode) -> impl Iterator<Item = &Step<'a>> {
        self.steps
            .iter()
            .filter(move |it| it.block.opcode == opcode)
    }

    /// A target's first step of one of these kinds.
    pub fn first(&self, target: usize, opcodes: &[Opcode]) -> Option<&Step<'a>> {
        let mut steps = self.steps_of(target).iter();
        steps.find(|step| opcodes.contains(&step.block.opcode))
    }

    /// All blocks of the scripts, with hats and reporters.
    pub fn blocks(&self) -> impl Iterator<Item = &'a Block> {
        self.survey.blocks.iter().flatten().copied()
    }

    /// Whether a target's scripts have a block of one of these kinds.
    pub fn has(&self, target: usize, opcodes: &[Opcode]) -> bool {
        opcodes.iter().any(|it| self.opcodes[target].contains(it))
    }

    pub fn has_anywhere(&self, opcodes: &[Opcode]) -> bool {
        (0..self.opcodes.len()).any(|target| self.has(target, opcodes))
    }

    pub fn has_category(&self, target: usize, category: Category) -> bool {
        let mut opcodes = self.opcodes[target].iter();
        opcodes.any(|opcode| opcode.spec().category == category)
    }

    pub fn may_be_cloned(&self, target: usize) -> bool {
        let name = &self.target(target).name;
        self.cloned.as_ref().is_none_or(|all| all.contains(name))
    }

    /// The name of the sprite that a `create clone` copies, unless a reporter gives it.
    pub fn clone_made_by(&self, step: &Step<'_>) -> Option<String> {
        let name = literal(&step.block.inputs[0])?.to_name();
        if name == "_myself_" {
            return Some(self.target(step.target).name.clone());
        }
        Some(name)
    }

    /// The variable or list that a target's block names.
    pub fn store(&self, target: usize, block: &Block) -> Option<&'a Uses<'a>> {
        self.survey.stores.named_by(target, block)
    }

    pub fn stores(&self) -> &'a [Uses<'a>] {
        &self.survey.stores.all
    }
}

pub fn literal(input: &Input) -> Option<&Value> {
    match input {
        Input::Literal(value) => Some(value),
        _ => None,
    }
}

pub fn is_if(block: &Block) -> bool {
    matches!(block.opcode, Opcode::If | Opcode::IfElse)
}

pub fn is_loop(block: &Block) -> bool {
    use Opcode::*;
    matches!(
        block.opcode,
        Forever | Repeat | RepeatUntil | While | ForEach
    )
}

/// Whether it is a `stop` with this choice.
pub fn is_stop(block: &Block, choice: &str) -> bool {
    block.opcode == Opcode::Stop && block.inputs[0].name().eq_ignore_ascii_case(choice)
}

/// Whether it is, or has anywhere in it, a block that `wanted` picks.
pub fn contains(block: &Block, wanted: impl Fn(&Block) -> bool) -> bool {
    let mut found = false;
    block.visit(&mut |inner| found |= wanted(inner));
    found
}

/// The time that a block takes, if that is written in it.
pub fn seconds(block: &Block) -> Option<f64> {
    let slot = match block.opcode {
        Opcode::Wait | Opcode::GlideTo | Opcode::GlideToXy => 0,
        Opcode::SayFor | Opcode::ThinkFor => 1,
        _ => return None,
    };
    literal(&block.inputs[slot]).map(Value::to_number)
}

/// Whether its script may give way in it, leaving aside what an `if` wraps.
pub fn may_take_time(block: &Block) -> bool {
    use Opcode::*;
    let category = block.opcode.spec().category;
    match block.opcode {
        Wait | WaitUntil | GlideTo | GlideToXy | SayFor | ThinkFor | Ask | Call => true,
        BroadcastAndWait | SwitchBackdropAndWait => true,
        StartSound | StopSounds => false,
        _ if category == Category::Pen => false,
        // Changing a sound's volume or effect takes a frame, and most extensions wait too.
        _ => is_loop(block) || category == Category::Sound || category.is_extension(),
    }
}

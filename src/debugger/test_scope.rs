//! Reads and works out reporters as the test does that the debugger was opened on.
//!
//! The timeline replays only what the test did to the run. So what the test alone saw is put back
//! for as long as a reporter takes: the frames that `previous` looks at, and a scene that no frame
//! has followed yet.

use super::{Debugger, Refusal};
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Fault, Identity, State};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::Source;
use crate::model::limits;
use crate::model::project::{Block, Input, Project};
use crate::model::value::Value;
use crate::replay::driver::set_scene;
use crate::replay::timeline::Moment;
use crate::text::{Dialect, ReporterScope, TestNames};

/// Gives a reporter the names that a project uses, as a sprite sees them.
pub type Bind = dyn Fn(&mut Block, &Project, SpriteId) -> Result<(), String>;

/// A test, where it has failed or ended.
pub struct TestScope {
    /// Of the test's file.
    pub source: Source,
    pub dialect: Dialect,
    pub bind: Box<Bind>,
    pub frame: u64,
    pub sprite: SpriteId,
    /// Its own variables, and the parameters of the helper that it is in.
    pub variables: Vec<(String, Value)>,
    /// What the first of them were a frame ago. The rest were what they are.
    pub earlier_values: Vec<Value>,
    /// The condition that does not hold, with the project's names.
    pub condition: Option<Block>,
}

/// In a reporter that has been read, this stands before the name of a test's own variable. That
/// keeps it apart from a variable of the project's with the same name.
const OWN: &str = "the test's own ";

impl TestScope {
    /// The part of the failed condition that is printed so.
    fn part(&self, text: &str) -> Option<Block> {
        let mut found = None;
        self.condition.as_ref()?.visit(&mut |part| {
            if found.is_none() && self.source.quote(part.span) == text {
                found = Some(part.clone());
            }
        });
        found
    }

    fn with_own_variables_marked(&self, mut reporter: Block) -> Input {
        use Opcode::{BooleanParameter, Parameter, Variable};
        reporter.visit_mut(&mut |block| {
            if !matches!(block.opcode, Variable | Parameter | BooleanParameter) {
                return;
            }
            let name = block.inputs[0].name();
            if self.variables.iter().any(|(own, _)| *own == name) {
                *block = Block::new(Variable, [format!("{OWN}{name}").as_str().into()]);
            }
        });
        reporter.into()
    }
}

impl Debugger {
    pub fn take_test(&mut self, test: TestScope) {
        if test.sprite.index() < self.project().targets.len() {
            self.chosen = test.sprite.into();
        }
        self.test = Some(test);
    }

    /// None without a test.
    pub(super) fn read_as_test(&self, text: &str) -> Option<Result<Input, Refusal>> {
        let test = self.test.as_ref()?;
        let sprite = self.chosen.sprite;
        if let Some(part) = test.part(text).filter(|_| sprite == test.sprite) {
            return Some(Ok(test.with_own_variables_marked(part)));
        }
        let scope = ReporterScope {
            dialect: &test.dialect,
            definition: self.machine().definition_around(self.target()),
            ..self.setting(sprite)
        };
        let names = TestNames {
            own: &test.variables,
            bind: &|reporter| (test.bind)(reporter, self.project(), sprite),
        };
        Some(match scope.read_reporter_of_test(text, &names) {
            Ok(Input::Block(reporter)) => Ok(test.with_own_variables_marked(*reporter)),
            Ok(literal) => Ok(literal),
            Err(error) => Err(error.into()),
        })
    }

    /// The condition that the test has failed at, while the run stands there.
    pub fn failed_condition(&mut self) -> Option<Input> {
        let test = self
            .test
            .as_ref()
            .filter(|_| self.is_where_test_stopped())?;
        let condition = test.with_own_variables_marked(test.condition.clone()?);
        self.chosen = test.sprite.into();
        Some(condition)
    }

    pub(super) fn is_where_test_stopped(&self) -> bool {
        let stop = self.test.as_ref().map(|test| Moment::after(test.frame));
        stop == Some(self.timeline.now())
    }

    pub(super) fn test_variables(&self) -> Vec<(String, Value)> {
        let each = self.test.iter().flat_map(|test| &test.variables);
        each.map(|(name, value)| (format!("{OWN}{name}"), value.clone()))
            .collect()
    }

    pub(super) fn is_test_variable(&self, block: &Block) -> bool {
        self.test.is_some()
            && block.opcode == Opcode::Variable
            && block.inputs[0].name().starts_with(OWN)
    }

    /// Calls `look` on the run as the test saw it, and then puts the run back.
    pub(super) fn as_test_saw<T>(&mut self, look: impl FnOnce(&mut Debugger) -> T) -> T {
        if self.is_where_test_stopped() {
            self.with_next_scene(look)
        } else {
            look(self)
        }
    }

    /// Calls `look` once the test has set the scene for the next frame, and then puts the run back.
    fn with_next_scene<T>(&mut self, look: impl FnOnce(&mut Debugger) -> T) -> T {
        let before = self.timeline.machine.snapshot();
        let scene = self.next_scene();
        set_scene(&mut self.timeline.machine, &scene);
        let seen = look(self);
        self.timeline.machine.restore(&before);
        seen
    }

    /// What an input comes to for the chosen sprite or clone, with all that a test knew.
    pub fn value_of(&mut self, input: &Input) -> Result<Value, Refusal> {
        let variables = self.test_variables();
        let prepared = self.machine().prepare(input, self.target(), &variables);
        let mut prepared = prepared.map_err(Refusal::of)?;
        let mut past = Vec::new();
        if input.holds(|block| block.opcode == Opcode::Previous) {
            past = self.past_frames().map_err(Refusal::of)?;
        }
        let earlier_values = self.earlier_values();
        self.as_test_saw(|debugger| {
            let machine = &mut debugger.timeline.machine;
            machine.set_past(past, &earlier_values);
            let value = machine.value_of_prepared(&mut prepared);
            machine.forget_past();
            value.map_err(Refusal::of)
        })
    }

    /// The run as it stood when each of the last frames began, as far back as `previous` can look.
    fn past_frames(&mut self) -> Result<Vec<State>, Fault> {
        let now = self.timeline.now();
        let mut past = Vec::new();
        for before in now.frame.saturating_sub(limits::TEST_PAST_FRAMES as u64)..now.frame {
            self.timeline.seek(Moment::after(before))?;
            if self.game_starts_next() {
                past.clear();
            } else {
                past.push(self.with_next_scene(|debugger| debugger.timeline.machine.snapshot()));
            }
        }
        self.timeline.seek(now)?;
        Ok(past)
    }

    /// What `previous` gives for the test's own variables, which are known only where it stopped.
    fn earlier_values(&self) -> Vec<Value> {
        let Some(test) = &self.test else {
            return Vec::new();
        };
        let mut values: Vec<_> = test.variables.iter().map(|(_, it)| it.clone()).collect();
        if self.is_where_test_stopped() {
            values[..test.earlier_values.len()].clone_from_slice(&test.earlier_values);
        }
        values
    }

    /// Whether the next frame is the first after a click on the green flag, and so has no frame
    /// before it that counts.
    pub(super) fn game_starts_next(&self) -> bool {
        let scene = self.next_scene();
        let mut blocks = scene.iter().map(|(_, _, block)| block);
        self.timeline.now().frame == 0 || blocks.any(|block| block.opcode == Opcode::ClickFlag)
    }

    /// What the test does between the frame that has just ended and the next.
    pub(super) fn next_scene(&self) -> Vec<(u64, Identity, Block)> {
        let next = self.timeline.now().frame + 1;
        self.timeline.scenario().scene_before(next).to_vec()
    }
}

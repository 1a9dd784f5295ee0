//! `expect`, `always` and `assume`, and what the parts of a condition gave when it failed.

use std::sync::Arc;

use super::PartValue;
use super::runner::{Halt, Runner, frames};
use crate::engine::compile::{Check, Pc};
use crate::engine::vm::{TargetId, TestThread};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::counted;
use crate::model::project::Input;
use crate::model::value::Value;

/// A check that is not settled yet.
pub struct Watch {
    pub check: Arc<Check>,
    /// It has the sprite and the arguments that the condition sees.
    pub thread: TestThread,
    /// None until the condition is first looked at.
    window: Option<Window>,
}

#[derive(Clone, Copy)]
struct Window {
    start: u64,
    /// How many frames follow the first look.
    frames: u64,
}

/// Who works out the parts of a condition, with the test's own variables and a helper's parameters.
struct Scope {
    target: TargetId,
    locals: Vec<(String, Value)>,
}

impl Watch {
    pub fn new(check: Arc<Check>, thread: &TestThread) -> Watch {
        Watch {
            thread: thread.fork(check.condition),
            check,
            window: None,
        }
    }

    pub fn is_expectation(&self) -> bool {
        self.check.block.opcode.is_expectation()
    }

    pub fn condition(&self) -> &Input {
        &self.check.block.inputs[0]
    }

    pub fn is_new(&self) -> bool {
        self.window.is_none()
    }

    /// Such a check is settled by the first frame in which its condition holds, and any other by
    /// the first in which it fails.
    fn awaits_its_condition(&self) -> bool {
        use Opcode::{AssumeWithin, ExpectWithin, WaitAtMost};
        matches!(
            self.check.block.opcode,
            ExpectWithin | AssumeWithin | WaitAtMost
        )
    }
}

impl Runner<'_> {
    /// A rule that a loop comes to again is still one rule.
    pub fn add_rule(&mut self, rule: Watch) {
        if self.rules.iter().all(|known| known.thread != rule.thread) {
            self.rules.push(rule);
        }
    }

    pub fn check_rules(&mut self) -> Result<(), Halt> {
        let mut rules = std::mem::take(&mut self.rules);
        for rule in &mut rules {
            self.span = rule.check.block.span;
            self.is_settled(rule)?;
        }
        self.rules = rules;
        Ok(())
    }

    /// Looks at the condition. It is to be asked once after each frame.
    pub fn is_settled(&mut self, watch: &mut Watch) -> Result<bool, Halt> {
        let now = self.machine.frame();
        if now < self.first_frame {
            return Ok(false);
        }
        let opcode = watch.check.block.opcode;
        let window = self.window_of(watch)?;
        let chance = self.chance;
        let holds = self.value_at(watch.check.condition, watch)?.to_bool();
        if opcode.searches() {
            return self.is_search_settled(watch, holds, window);
        }
        self.has_expected |= holds && opcode.is_expectation();
        if holds != watch.awaits_its_condition() && now - window.start < window.frames {
            return Ok(false);
        }
        if holds || opcode == Opcode::WaitAtMost {
            return Ok(true);
        }

        let message = if watch.awaits_its_condition() {
            let frames = counted(window.frames as usize, "frame");
            format!("it did not come true in {frames}, up to frame {now}")
        } else if now > window.start {
            format!(
                "it held from frame {}, but not after frame {now}",
                window.start
            )
        } else {
            format!("it does not hold after frame {now}")
        };
        if opcode.is_assumption() {
            let assumed = self.test.assumption_at(watch.check.block.span);
            let why = format!("the test assumes {assumed}, but {message}");
            return Err(Halt::Unmarked(why));
        }
        self.chance = chance;
        self.fail(watch, message)
    }

    fn is_search_settled(
        &mut self,
        watch: &Watch,
        holds: bool,
        window: Window,
    ) -> Result<bool, Halt> {
        let now = self.machine.frame();
        let objection = match watch.check.block.opcode {
            Opcode::ExpectPossible if holds => None,
            _ if holds => Some(format!("it is true already, after frame {now}")),
            // What the test has sent reaches the project first. A `press` takes two frames for that.
            _ if self.scenario.input.last_frame() > now && now < window.start + 2 => {
                return Ok(false);
            }
            _ => self.search(watch, window.frames.saturating_sub(now - window.start))?,
        };
        self.has_expected = true;
        objection.map_or(Ok(true), |message| self.fail(watch, message))
    }

    fn fail(&mut self, watch: &Watch, message: String) -> Result<bool, Halt> {
        let scope = Scope {
            target: watch.thread.target(),
            locals: self.script.locals(&watch.thread, &watch.check),
        };
        let parts = self.parts(watch.condition(), 0, &scope)?;
        self.standpoint.sprite = self.machine.target(scope.target).sprite();
        self.standpoint.variables = scope.locals;
        self.standpoint.condition = watch.condition().block().cloned();
        Err(Halt::Unmet(message, parts))
    }

    fn window_of(&mut self, watch: &mut Watch) -> Result<Window, Halt> {
        if let Some(window) = watch.window {
            return Ok(window);
        }
        let frames = match watch.check.frames {
            Some(count) => frames(&self.value_at(count, watch)?),
            None if watch.check.block.opcode == Opcode::Always => u64::MAX,
            None => 0,
        };
        let start = self.machine.frame();
        Ok(*watch.window.insert(Window { start, frames }))
    }

    fn value_at(&mut self, reporter: Pc, watch: &mut Watch) -> Result<Value, Halt> {
        let (machine, chance) = (&mut self.machine, &mut self.chance);
        Ok(machine.work_out_at(reporter, &mut self.script, &mut watch.thread, chance)?)
    }

    /// Each reporter in an input, outermost first, with how many it is in and its value.
    fn parts(
        &mut self,
        input: &Input,
        depth: usize,
        scope: &Scope,
    ) -> Result<Vec<PartValue>, Halt> {
        const DEEPEST_SHOWN: usize = 8;
        let Some(block) = input.block() else {
            return Ok(Vec::new());
        };
        let chance_before = self.chance;
        let mut prepared = self.machine.prepare(input, scope.target, &scope.locals)?;
        let value = self.machine.work_out(&mut prepared, &mut self.chance)?;
        let mut parts = vec![PartValue {
            depth,
            span: block.span,
            value: (&value).into(),
        }];
        // The parts draw the numbers that the whole did.
        let chance_after = std::mem::replace(&mut self.chance, chance_before);
        // What stands in these has another value here and now.
        let looks_elsewhere = block.opcode.changes_sprite() || block.opcode == Opcode::Previous;
        if !looks_elsewhere && depth < DEEPEST_SHOWN {
            for inner in &block.inputs {
                parts.extend(self.parts(inner, depth + 1, scope)?);
            }
        }
        self.chance = chance_after;
        Ok(parts)
    }
}

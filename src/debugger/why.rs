//! Why a reporter has its value.

use super::Debugger;
use super::contact::Inquiry;
use super::probe::Probe;
use crate::engine::compile::SpriteId;
use crate::engine::stage::Point;
use crate::engine::vm::{TargetId, Waiting};
use crate::model::blocks::{Category, Opcode};
use crate::model::diagnostic::printable;
use crate::model::project::{Block, Input};
use crate::model::stack;
use crate::replay::search::{Assignment, Miss};
use crate::replay::subject::{Field, Subject};
use crate::replay::timeline::Moment;

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub text: String,
    /// Where the block that it names is about to run.
    pub moment: Option<Moment>,
    /// The pixels that meet, or the two ends of the gap.
    pub points: Vec<Point>,
}

impl Reason {
    pub fn plain(text: String) -> Reason {
        Reason {
            text,
            moment: None,
            points: Vec::new(),
        }
    }
}

/// Each reporter once. What stands in a test's own reporter is left to that, since it is worked out
/// for a clone or in another frame.
fn gather<'a>(inputs: &'a [Input], blocks: &mut Vec<&'a Block>) {
    for block in inputs.iter().filter_map(Input::block) {
        if !blocks.contains(&block) {
            blocks.push(block);
        }
        if block.opcode.spec().category != Category::Testing {
            stack::deeper(|| gather(&block.inputs, blocks));
        }
    }
}

impl Debugger {
    /// A reason for each thing in the inputs that blocks set or that is sensed.
    pub fn why(&mut self, inputs: &[Input]) -> Vec<Reason> {
        let mut blocks: Vec<&Block> = Vec::new();
        gather(inputs, &mut blocks);
        let mut reasons: Vec<Reason> = blocks
            .into_iter()
            .flat_map(|block| self.reasons_for(block))
            .collect();
        reasons.dedup();
        reasons
    }

    /// The pixels at which each of the chosen sprite's touching blocks holds now.
    pub fn contacts(&self) -> Vec<Vec<Point>> {
        let mut blocks: Vec<&Block> = Vec::new();
        self.project().targets[self.chosen.sprite.index()].visit(&mut |block| {
            blocks.extend(
                (block.opcode.spec().category == Category::Sensing && !blocks.contains(&block))
                    .then_some(block),
            )
        });
        let mut stage = self.machine().stage().clone();
        let asker = self.target();
        let contact = |block: &Block| match (block.opcode, &block.inputs[..]) {
            (Opcode::Touching, [other]) => Some(stage.contact_with_sprite(
                asker,
                TargetId::at(self.project().sprite_index(&other.name())?),
            )),
            (Opcode::TouchingColor, [Input::Literal(sought)]) => {
                Some(stage.contact_with_color(asker, sought.to_color().0, None))
            }
            (Opcode::ColorTouchingColor, [Input::Literal(own), Input::Literal(sought)]) => {
                Some(stage.contact_with_color(asker, sought.to_color().0, Some(own.to_color().0)))
            }
            _ => None,
        };
        blocks.into_iter().filter_map(contact).collect()
    }

    fn reasons_for(&mut self, block: &Block) -> Vec<Reason> {
        if self.is_test_variable(block) {
            return self.why_test_variable(block).into_iter().collect();
        }
        if block.opcode.spec().category == Category::Testing {
            return self.why_test_reporter(block);
        }
        if block.opcode == Opcode::DistanceTo {
            return self.why_distance(&block.inputs[0].name());
        }
        let asker = self.machine().target(self.target()).identity();
        match Subject::of(block, asker, self.project()) {
            Some(subject) => self.why_subject(&subject),
            None => self
                .why_given(block)
                .or_else(|| self.why_touching(block))
                .into_iter()
                .collect(),
        }
    }

    /// Where the two are. `other` may also be the mouse-pointer, which no block moves.
    fn why_distance(&mut self, other: &str) -> Vec<Reason> {
        let asker = self.machine().target(self.target()).identity();
        let other = self.project().sprite_index(other);
        let mut reasons = Vec::new();
        for owner in [asker]
            .into_iter()
            .chain(other.map(|at| SpriteId(at as u32).into()))
        {
            for field in [Field::X, Field::Y] {
                reasons.extend(self.why_subject(&Subject { owner, field }));
            }
        }
        reasons
    }

    fn why_given(&self, block: &Block) -> Option<Reason> {
        let running = self
            .machine()
            .threads()
            .find(|thread| thread.waiting == Waiting::Nothing);
        let call = *running
            .filter(|_| matches!(block.opcode, Opcode::Parameter | Opcode::BooleanParameter))?
            .stack
            .get(1)?;
        Some(Reason::plain(format!(
            "{} is given by the call at {}",
            printable(&block.inputs[0].name()),
            self.source.describe(call)
        )))
    }

    fn why_touching(&mut self, block: &Block) -> Option<Reason> {
        let values = block
            .inputs
            .iter()
            .map(|input| self.value_of(input).ok())
            .collect::<Option<Vec<_>>>()?;
        let color = |at: usize| values[at].to_color().0;
        self.as_test_saw(|debugger| {
            let inquiry = || Inquiry::new(debugger.machine(), debugger.target());
            match block.opcode {
                Opcode::Touching => Some(inquiry().touching(&values[0].to_string())),
                Opcode::TouchingColor => Some(inquiry().color(color(0), None)),
                Opcode::ColorTouchingColor => Some(inquiry().color(color(1), Some(color(0)))),
                _ => None,
            }
        })
    }

    /// The block that last set it and, if that only set it to what it was, the one that last
    /// changed it.
    pub fn why_subject(&mut self, subject: &Subject) -> Vec<Reason> {
        let name = subject.name(self.project());
        let last = self.timeline.last_setting(subject);
        if self.test.is_none() {
            return self.explain_setting(subject, last);
        }
        let mut probe = Probe::Subject(subject);
        if matches!(last, Ok(Assignment { by: None, .. }))
            || self.is_where_test_stopped() && self.change_by_test(&mut probe).is_some()
        {
            return self.why_in_test(&name, probe);
        }
        let mut reasons = self.explain_setting(subject, last);
        reasons.extend(self.never_run(&probe));
        reasons
    }

    fn explain_setting(
        &mut self,
        subject: &Subject,
        last: Result<Assignment, Miss>,
    ) -> Vec<Reason> {
        let name = subject.name(self.project());
        let value = subject
            .read(self.machine())
            .map(|value| subject.field.spell(&value))
            .unwrap_or_default();
        let last = match last {
            Ok(setting) => setting,
            Err(Miss::Start) => {
                let unset = format!("{name} is {value}, as at the start: no block has set it.");
                return [unset]
                    .into_iter()
                    .chain(self.describe_kin(subject))
                    .map(Reason::plain)
                    .collect();
            }
            Err(_) => {
                return vec![Reason::plain(format!(
                    "{name} is {value}. The search for its cause was interrupted."
                ))];
            }
        };
        let change = self
            .timeline
            .last_change(subject)
            .ok()
            .filter(|change| *change != last);
        let reason = |start: String, setting: Assignment| Reason {
            moment: Some(setting.moment),
            ..Reason::plain(start + &self.describe_setting(subject, &setting))
        };
        [reason(format!("{name} is {value}. "), last)]
            .into_iter()
            .chain(change.map(|change| reason(String::new(), change)))
            .collect()
    }

    /// `It was 7 until frame 64, when player ran line 27 of the script at line 14: set [velocity v]
    /// to [0]`.
    pub(super) fn describe_setting(&self, subject: &Subject, setting: &Assignment) -> String {
        let before = match &setting.from {
            Some(from)
                if setting.to.as_ref().map(|to| subject.field.spell(to))
                    == Some(subject.field.spell(from)) =>
            {
                "It was last set in".to_owned()
            }
            Some(from) => format!("It was {} until", subject.field.spell(from)),
            None => "Its clone was made in".to_owned(),
        };
        format!("{before} {}", self.describe_cause(setting))
    }

    /// The frame of a setting, and what happened in it.
    pub(super) fn describe_cause(&self, setting: &Assignment) -> String {
        let Some(place) = setting.by else {
            return format!(
                "frame {}, when input or the clock changed it.",
                setting.moment.frame + 1
            );
        };
        let stop = self.stop(place.block);
        let hat =
            &self.project().targets[stop.sprite.index()].scripts[stop.script as usize].blocks[0];
        format!(
            "frame {}, when {} ran {}, in the script at {}: {}",
            setting.moment.frame,
            crate::replay::subject::name_of(place.identity, self.project()),
            self.source.cite(stop.block.span),
            self.source.cite(hat.span),
            self.source.quote(stop.block.span)
        )
    }
}

//! Why a reporter has its value.

use super::Debugger;
use super::contact::Inquiry;
use super::search::{Miss, Setting};
use super::subject::Subject;
use super::timeline::Moment;
use crate::blocks::{Category, Opcode};
use crate::project::{Block, Input};
use crate::stage::Point;
use crate::vm::TargetId;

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
        Reason { text, moment: None, points: Vec::new() }
    }
}

impl Debugger {
    /// A reason for each thing in the inputs that blocks set or that is sensed.
    pub fn why(&mut self, inputs: &[Input]) -> Vec<Reason> {
        let mut blocks: Vec<&Block> = Vec::new();
        for block in inputs.iter().filter_map(Input::block) {
            block.visit(&mut |inner| blocks.extend((!blocks.contains(&inner)).then_some(inner)));
        }
        let mut reasons: Vec<Reason> = blocks.into_iter().filter_map(|block| self.reason_for(block)).collect();
        reasons.dedup();
        reasons
    }

    /// The pixels at which each of the chosen sprite's touching blocks holds now.
    pub fn contacts(&self) -> Vec<Vec<Point>> {
        let mut blocks: Vec<&Block> = Vec::new();
        self.project().targets[self.chosen.sprite.index()].visit(&mut |block| {
            blocks.extend(
                (block.opcode.spec().category == Category::Sensing && !blocks.contains(&block)).then_some(block),
            )
        });
        let (mut stage, asker) = (self.machine().stage().clone(), self.target());
        let contact = |block: &Block| match (block.opcode, &block.inputs[..]) {
            (Opcode::Touching, [other]) => {
                Some(stage.contact_with_sprite(asker, TargetId::at(self.project().sprite_index(&other.name())?)))
            }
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

    fn reason_for(&mut self, block: &Block) -> Option<Reason> {
        let asker = self.machine().target(self.target()).identity();
        if let Some(subject) = Subject::of(block, asker, self.project()) {
            return Some(self.why_subject(&subject));
        }
        let values = block.inputs.iter().map(|input| self.value_of(input).ok()).collect::<Option<Vec<_>>>()?;
        let (inquiry, color) = (|| Inquiry::new(self.machine(), self.target()), |at: usize| values[at].to_color().0);
        match block.opcode {
            Opcode::Touching => Some(inquiry().touching(&values[0].to_string())),
            Opcode::TouchingColor => Some(inquiry().color(color(0), None)),
            Opcode::ColorTouchingColor => Some(inquiry().color(color(1), Some(color(0)))),
            _ => None,
        }
    }

    pub fn why_subject(&mut self, subject: &Subject) -> Reason {
        let name = subject.name(self.project());
        let value = subject.read(self.machine()).map(|value| subject.field.spell(&value)).unwrap_or_default();
        match self.timeline.last_setting(subject) {
            Ok(setting) => Reason {
                moment: Some(setting.moment),
                ..Reason::plain(format!("{name} is {value}. {}", self.describe_setting(subject, &setting)))
            },
            Err(Miss::Start) => Reason::plain(format!("{name} is {value}, as at the start: no block has set it.")),
            Err(_) => Reason::plain(format!("{name} is {value}. The search for its cause was interrupted.")),
        }
    }

    /// `It was 7 until frame 64, when player ran line 27 of the script at line 14: set [velocity v] to [0]`.
    pub(super) fn describe_setting(&self, subject: &Subject, setting: &Setting) -> String {
        let before = match &setting.from {
            Some(from) if setting.to.as_ref().map(|to| subject.field.spell(to)) == Some(subject.field.spell(from)) => {
                "It was last set in".to_owned()
            }
            Some(from) => format!("It was {} until", subject.field.spell(from)),
            None => "Its clone was made in".to_owned(),
        };
        let Some(place) = setting.by else {
            return format!("{before} frame {}, when input or the clock changed it.", setting.moment.frame + 1);
        };
        let stop = self.stop(place.block);
        let hat = &self.project().targets[stop.sprite.index()].scripts[stop.script as usize].blocks[0];
        format!(
            "{before} frame {}, when {} ran line {}, in the script at line {}: {}",
            setting.moment.frame,
            super::name_of(place.identity, self.project()),
            self.source.line(stop.block.span),
            self.source.line(hat.span),
            self.source.quote(stop.block.span)
        )
    }
}

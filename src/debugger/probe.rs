//! Follows the value of a variable, a property or a test's reporter through a run.

use crate::engine::compile::Stop;
use crate::engine::vm::{Machine, Place, Prepared};
use crate::model::blocks::Opcode;
use crate::model::diagnostic::printable;
use crate::model::project::{Block, Project, Store};
use crate::model::value::Value;
use crate::replay::search::{Assignment, Watchpoint, differ};
use crate::replay::subject::{Field, Subject};
use crate::replay::timeline::{Moment, Timeline};

/// Something whose last change is looked for.
pub enum Probe<'a> {
    Subject(&'a Subject),
    Reporter(&'a Block, Box<Prepared>),
}

impl Probe<'_> {
    pub fn read(&mut self, machine: &mut Machine) -> Option<Value> {
        match self {
            Probe::Subject(subject) => subject.read(machine),
            Probe::Reporter(_, prepared) => machine.value_of_prepared(prepared).ok(),
        }
    }

    pub fn spell(&self, value: &Option<Value>) -> String {
        match (self, value) {
            (_, None) => "not there".to_owned(),
            (Probe::Subject(subject), Some(value)) => subject.field.spell(value),
            (Probe::Reporter(..), Some(value)) => printable(&value.brief()),
        }
    }

    /// A list reads as its length, which not every edit changes.
    fn is_list_edited_at(&self, place: &Place, machine: &Machine) -> bool {
        matches!(self, Probe::Subject(subject)
            if matches!(subject.field, Field::Stored(Store::List, _)) && subject.is_set_at(place, machine))
    }

    /// Whether a block of the project is of the kind that changes it.
    pub fn may_be_changed_at(&self, stop: &Stop, project: &Project) -> bool {
        use Opcode::*;
        let reporter = match self {
            Probe::Subject(subject) => return subject.may_be_set_at(stop, project),
            Probe::Reporter(reporter, _) => reporter,
        };
        let block = &stop.block;
        let is_named = |at: usize| {
            project.owner_index(&reporter.inputs[at].name()) == Some(stop.sprite.index())
        };
        match (reporter.opcode, block.opcode) {
            (SpeechOf, opcode) => is_named(0) && Field::Speech.is_set_by(opcode),
            (IsShown, opcode) => is_named(0) && Field::Visible.is_set_by(opcode),
            (EffectOf, SetEffect | ChangeEffect) => {
                is_named(1) && block.inputs[0] == reporter.inputs[0]
            }
            (ClonesOf | ClonesWhere, CreateClone) => {
                block.inputs[0] == reporter.inputs[0]
                    || is_named(0) && block.inputs[0].name() == "_myself_"
            }
            (TimesSent, Broadcast | BroadcastAndWait) => block.inputs[0] == reporter.inputs[0],
            _ => false,
        }
    }
}

/// Whose changes count.
#[derive(Clone, Copy, PartialEq)]
pub enum Changer {
    Any,
    /// A block of the project, and nothing that happens between frames.
    Block,
}

/// Looks out for a probe's value changing.
pub struct Changes<'a, 'b> {
    probe: &'a mut Probe<'b>,
    changer: Changer,
    moment: Moment,
    place: Option<Place>,
    value: Option<Value>,
}

impl<'a, 'b> Changes<'a, 'b> {
    pub fn of(probe: &'a mut Probe<'b>, changer: Changer) -> Changes<'a, 'b> {
        Changes {
            probe,
            changer,
            moment: Moment::after(0),
            place: None,
            value: None,
        }
    }
}

impl Watchpoint for Changes<'_, '_> {
    type Find = Assignment;

    fn start(&mut self, timeline: &mut Timeline) {
        self.moment = timeline.now();
        self.place = timeline.machine.place();
        self.value = self.probe.read(&mut timeline.machine);
    }

    fn look(&mut self, timeline: &mut Timeline) -> Option<Assignment> {
        let (moment, by, from) = (self.moment, self.place, self.value.take());
        self.start(timeline);
        let is_edit =
            by.is_some_and(|place| self.probe.is_list_edited_at(&place, &timeline.machine));
        let counts = self.changer == Changer::Any || by.is_some();
        (counts && (is_edit || differ(&from, &self.value))).then(|| Assignment {
            moment,
            by,
            from,
            to: self.value.clone(),
        })
    }
}

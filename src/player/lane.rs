//! One variant on a page: its run, and the numbers that a reader has changed in it.

use serde_json::{Value as Json, json};

use super::request::NumberId;
use crate::engine::compile::{Key, Purpose};
use crate::engine::vm::{Fault, Playable};
use crate::model::blocks::Menu;
use crate::model::diagnostic::{Source, Span};
use crate::model::project::{Input, Project};
use crate::model::value::Value;
use crate::replay::driver::Scenario;
use crate::replay::timeline::{Moment, Timeline};
use crate::text::{Dialect, Variant};

/// A page may hold many players, so each keeps a share of what a debugger would of the past.
const PLAYERS_IN_A_HISTORY: usize = 8;

pub struct Lane {
    name: String,
    pub dialect: Dialect,
    /// As it was opened.
    original: Playable,
    purpose: Purpose,
    /// How many lanes there are.
    count: usize,
    /// The last line of its file that has one of its blocks.
    last_line: usize,
    pub timeline: Timeline,
    pub fault: Option<Fault>,
    /// How often each block had run at the last view.
    pub block_runs: Vec<u64>,
}

impl Lane {
    /// It shares the pixels of `kin`.
    pub fn new(
        variant: Variant,
        source: &Source,
        kin: Option<&Lane>,
        purpose: Purpose,
        scenario: &Scenario,
        count: usize,
    ) -> Lane {
        let mut last = Span::default();
        for target in &variant.project.targets {
            target.visit(&mut |block| last = last.max(block.span));
        }
        let original = Playable::beside(kin.map(Lane::playable), variant.project, purpose);
        Lane {
            name: variant.name,
            dialect: variant.dialect,
            timeline: timeline(&original, scenario, count),
            original,
            purpose,
            count,
            last_line: source.line(last),
            fault: None,
            block_runs: Vec::new(),
        }
    }

    pub fn playable(&self) -> &Playable {
        self.timeline.machine.playable()
    }

    pub fn project(&self) -> &Project {
        self.playable().project()
    }

    /// After a fault it stands still, until it is taken to an earlier frame.
    pub fn seek(&mut self, frame: u64) {
        if self.fault.is_none() || frame <= self.timeline.now().frames_done() {
            self.fault = self.timeline.seek(Moment::after(frame)).err();
        }
    }

    pub fn start_afresh(&mut self, scenario: &Scenario) {
        self.run(self.playable().clone(), scenario);
    }

    pub fn revert(&mut self, scenario: &Scenario) {
        self.run(self.original.clone(), scenario);
    }

    pub fn edit(&mut self, (target, start, end, slot): NumberId, text: &str, scenario: &Scenario) {
        let mut project = self.project().clone();
        let scripts = project
            .targets
            .get_mut(target)
            .into_iter()
            .flat_map(|it| &mut it.scripts);
        for block in scripts.flat_map(|script| &mut script.blocks) {
            block.visit_mut(&mut |block| {
                if block.span == (Span { start, end })
                    && let Some(Input::Literal(value)) = block.inputs.get_mut(slot)
                {
                    *value = Value::from_name(text);
                }
            });
        }
        self.run(
            Playable::beside(Some(&self.original), project, self.purpose),
            scenario,
        );
    }

    fn run(&mut self, playable: Playable, scenario: &Scenario) {
        self.timeline = timeline(&playable, scenario, self.count);
        self.fault = None;
        self.block_runs.clear();
    }

    /// What a page builds its controls from.
    pub fn description(&self) -> Json {
        let project = self.project();
        let with_scripts = project.busiest_first().into_iter().filter(|at| {
            project.targets[*at]
                .scripts
                .iter()
                .any(|script| script.hat().is_some())
        });
        let targets: Vec<Json> = with_scripts
            .map(|at| json!({"index": at, "name": project.targets[at].name}))
            .collect();
        json!({
            "name": self.name,
            "isRightToLeft": self.dialect.language().is_right_to_left(),
            "targets": targets,
            "keys": keys_used(project).iter().map(Key::to_string).collect::<Vec<_>>(),
            "hasSound": has_sound(project),
            "lastLine": self.last_line,
        })
    }
}

fn timeline(playable: &Playable, scenario: &Scenario, lanes: usize) -> Timeline {
    Timeline::new(playable.clone(), scenario.clone())
        .with_budget_split(lanes * PLAYERS_IN_A_HISTORY)
}

/// In the order in which its scripts name them. The space bar stands for `any`.
fn keys_used(project: &Project) -> Vec<Key> {
    let mut keys = Vec::new();
    for target in &project.targets {
        target.visit(&mut |block| {
            for (slot, input) in block.opcode.spec().slots.iter().zip(&block.inputs) {
                let key = match (slot.kind.menu(), input.name().as_str()) {
                    (Some(Menu::Key), "any") => Some(Key::Space),
                    (Some(Menu::Key), name) => Key::from_name(name),
                    _ => None,
                };
                keys.extend(key.filter(|key| !keys.contains(key)));
            }
        });
    }
    keys
}

fn has_sound(project: &Project) -> bool {
    use crate::model::blocks::Opcode::{PlayDrum, PlayNote, PlayUntilDone, StartSound};
    let mut has_sound = false;
    for target in &project.targets {
        target.visit(&mut |block| {
            let plays_a_file =
                matches!(block.opcode, StartSound | PlayUntilDone) && !target.sounds.is_empty();
            has_sound |= plays_a_file || matches!(block.opcode, PlayNote | PlayDrum);
        });
    }
    has_sound
}

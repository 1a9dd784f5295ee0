//! The blocks with which a test has set its scene, as JSON, so that another program can replay the
//! run. An input file has no way to say them.

use serde::{Deserialize, Serialize};

use super::driver::Scenario;
use crate::engine::compile::SpriteId;
use crate::engine::vm::Identity;
use crate::model::blocks::{Category, Opcode, Shape};
use crate::model::project::{Block, Input, Project};
use crate::model::value::Value;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene(Vec<Staged>);

/// A command whose inputs have been worked out, and who does it just before which frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Staged {
    frame: u64,
    /// By its place in the project.
    sprite: u32,
    clone: u64,
    /// As an `.sb3` has it.
    opcode: String,
    inputs: Vec<Given>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Given {
    /// Spelt out, since JSON has no Infinity.
    Number(String),
    Bool(bool),
    Text(String),
    StageName(String),
}

impl Scene {
    pub fn of(scenario: &Scenario) -> Scene {
        let staged = |(frame, who, block): &(u64, Identity, Block)| Staged {
            frame: *frame,
            sprite: who.sprite.0,
            clone: who.clone,
            opcode: block.opcode.spec().id.to_owned(),
            inputs: block.inputs.iter().map(Given::of).collect(),
        };
        Scene(scenario.staging.iter().map(staged).collect())
    }

    /// Has a scenario set this scene. The error says why it does not fit the project.
    pub fn add_to(&self, scenario: &mut Scenario, project: &Project) -> Result<(), String> {
        for staged in &self.0 {
            if staged.sprite as usize >= project.targets.len() {
                return Err("the scene names a sprite that the project lacks".to_owned());
            }
            let who = Identity {
                sprite: SpriteId(staged.sprite),
                clone: staged.clone,
            };
            let block = staged.block().ok_or("the scene has an unknown block")?;
            scenario.staging.push((staged.frame, who, block));
        }
        scenario.staging.sort_by_key(|(frame, ..)| *frame);
        Ok(())
    }
}

impl Staged {
    fn block(&self) -> Option<Block> {
        let opcode = Opcode::from_id(&self.opcode)?;
        let spec = opcode.spec();
        let is_command = matches!(spec.shape, Shape::Command | Shape::Cap)
            && !matches!(spec.category, Category::Custom | Category::Testing);
        let sets_a_scene = is_command || opcode == Opcode::ClickFlag;
        let fits = sets_a_scene && spec.slots.len() == self.inputs.len();
        fits.then(|| Block::new(opcode, self.inputs.iter().map(Given::input)))
    }
}

impl Given {
    fn of(input: &Input) -> Given {
        match input {
            Input::Literal(Value::Number(number)) => Given::Number(number.to_string()),
            Input::Literal(Value::Bool(truth)) => Given::Bool(*truth),
            Input::StageName(name) => Given::StageName(name.clone()),
            other => Given::Text(other.name()),
        }
    }

    fn input(&self) -> Input {
        match self {
            Given::Number(text) => Input::Literal(Value::Number(text.parse().unwrap_or(f64::NAN))),
            Given::Bool(truth) => Input::Literal(Value::Bool(*truth)),
            Given::Text(text) => text.as_str().into(),
            Given::StageName(name) => Input::StageName(name.clone()),
        }
    }
}

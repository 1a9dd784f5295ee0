//! All that the browser's player decides. Its TypeScript, in `web/`, only fetches, draws and passes
//! on what the user does.
//!
//! A page sends a [`request`] as JSON, with a file's bytes where it has some, and gets JSON back, or
//! pixels or sound. A refusal is `{"error": "..."}`.

mod disk;
mod lane;
mod opening;
mod request;
mod scripts;
mod show;
mod view;

use disk::Fetched;
use lane::Lane;
use opening::Opener;
use request::{Opening, Request};
use serde_json::{Value as Json, json};
use show::Show;

use crate::engine::stage::{Canvas, Fonts};
use crate::engine::vm::TargetId;
use crate::model::blocks::Language;
use crate::model::project::{STAGE_HEIGHT, STAGE_WIDTH};
use crate::model::stack;
use crate::model::value::Value;
use crate::replay::recording::Recording;
use crate::replay::trace;
use crate::text::ReporterScope;

/// The widest picture of a stage, in pixels.
const MOST_WIDTH: usize = 1920;

/// The engine of one `<green-flag>`.
#[derive(Default)]
pub struct Player {
    disk: Fetched,
    /// The names of those that have been handed in.
    resources: Vec<String>,
    show: Option<Show>,
    /// The last answer, which the page reads where it lies.
    answer: Vec<u8>,
}

impl Player {
    pub fn answer(&mut self, request: &[u8], bytes: Vec<u8>) -> &[u8] {
        self.answer.clear();
        let request = serde_json::from_slice(request).map_err(|error| error.to_string());
        let reply = stack::with_room(|| self.obey(request?, bytes));
        if let Some(json) = reply.unwrap_or_else(|why| Some(json!({"error": why}))) {
            self.answer = json.to_string().into_bytes();
        }
        &self.answer
    }

    /// None where the answer has been written as bytes.
    fn obey(&mut self, request: Request, bytes: Vec<u8>) -> Result<Option<Json>, String> {
        match request {
            Request::File { name } => self.disk.put(&name, Some(bytes)),
            Request::NoFile { name } => self.disk.put(&name, None),
            Request::Resource { name } => self.hand_in(name, bytes)?,
            Request::Open(opening) => return Ok(Some(self.open(&opening))),
            Request::Act { action } => self.show()?.act(action),
            Request::Send { event } => {
                let recording =
                    Recording::parse(&format!("1 {}", event.replace(['\r', '\n'], " ")));
                let recording = recording.map_err(|mut errors| errors.remove(0).message)?;
                self.show()?.send(&recording.at(1)[0]);
            }
            Request::Step { frames, sound } => return self.step(frames, sound).map(Some),
            Request::Seek { frame } => self.show()?.seek(frame),
            Request::View => return Ok(Some(self.show()?.view())),
            Request::Paint { lane, width } => return self.paint(lane, width).map(|()| None),
            Request::Sound => {
                self.answer = self.show()?.take_sound();
                return Ok(None);
            }
            Request::Trace { lane } => {
                let machine = &lane_of(&mut self.show, lane)?.timeline.machine;
                trace::write_line(machine, &mut self.answer);
                return Ok(None);
            }
            Request::Value {
                lane,
                sprite,
                reporter,
            } => {
                return value(lane_of(&mut self.show, lane)?, &sprite, &reporter).map(Some);
            }
            Request::Recording => return Ok(Some(json!({"text": self.show()?.recording()}))),
            Request::Scripts { lane, target } => {
                let lane = lane_of(&mut self.show, lane)?;
                let found = lane
                    .project()
                    .targets
                    .get(target)
                    .ok_or("there is no such sprite")?;
                return Ok(Some(scripts::of(found, target, lane.dialect.language())));
            }
            Request::Edit { lane, number, text } => self.show()?.edit(lane, number, &text),
            Request::Revert => self.show()?.revert(),
        }
        Ok(Some(json!({})))
    }

    fn show(&mut self) -> Result<&mut Show, &'static str> {
        self.show.as_mut().ok_or(NOTHING_OPEN)
    }

    fn hand_in(&mut self, name: String, bytes: Vec<u8>) -> Result<(), &'static str> {
        let mut all = Language::RESOURCES.into_iter().chain(Fonts::resources());
        all.find(|it| it.name == name)
            .ok_or("there is no such font or table")?
            .hand_in(bytes);
        self.resources.push(name);
        Ok(())
    }

    fn open(&mut self, opening: &Opening) -> Json {
        let opener = Opener {
            disk: &self.disk,
            resources: &self.resources,
            opening,
        };
        match opener.lanes() {
            Ok(lanes) => {
                let described: Vec<Json> = lanes.iter().map(Lane::description).collect();
                self.show = Some(Show::new(lanes));
                self.disk.clear();
                json!({"lanes": described})
            }
            Err(unopened) => json!(unopened),
        }
    }

    fn step(&mut self, frames: u64, has_sound: bool) -> Result<Json, String> {
        let show = self.show()?;
        for _ in 0..frames {
            show.step();
            if has_sound {
                show.listen();
            }
        }
        let fault = show.lanes.iter().find_map(|lane| lane.fault);
        Ok(json!({"fault": fault.map(|fault| fault.to_string())}))
    }

    fn paint(&mut self, lane: usize, width: usize) -> Result<(), String> {
        let machine = &lane_of(&mut self.show, lane)?.timeline.machine;
        let width = width.clamp(4, MOST_WIDTH);
        let height = width * STAGE_HEIGHT as usize / STAGE_WIDTH as usize;
        self.answer.resize(width * height * 4, 0);
        let pixels = self.answer.as_chunks_mut().0;
        machine.stage().paint(
            &mut Canvas {
                pixels,
                width,
                height,
            },
            |_, _| {},
        );
        Ok(())
    }
}

const NOTHING_OPEN: &str = "no project is open";

fn lane_of(show: &mut Option<Show>, lane: usize) -> Result<&mut Lane, &'static str> {
    let lanes = &mut show.as_mut().ok_or(NOTHING_OPEN)?.lanes;
    lanes.get_mut(lane).ok_or("there is no such variant")
}

fn value(lane: &mut Lane, sprite: &str, reporter: &str) -> Result<Json, String> {
    let project = lane.project();
    let target = project.target_index(sprite);
    let target = target.ok_or_else(|| format!("there is no sprite `{sprite}`"))?;
    let scope = ReporterScope {
        project,
        dialect: &lane.dialect,
        target,
        definition: None,
    };
    let input = scope
        .read_reporter(reporter)
        .map_err(|mistake| mistake.message)?;
    let value = lane.timeline.machine.value_of(&input, TargetId::at(target));
    let value = value.map_err(|error| error.to_string())?;
    // JSON has no Infinity, so a number comes as its text.
    let kind = match value {
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        _ => "string",
    };
    Ok(json!({"kind": kind, "text": value.to_string()}))
}

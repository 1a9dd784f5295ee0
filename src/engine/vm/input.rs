//! What the user does, and what the run remembers of it.

use super::digest::World;
use super::target::TargetId;
use super::thread::{Status, ThreadId, Until};
use super::{Machine, Output};
use crate::engine::compile::{Key, KeyChoice, MonitorContent, Trigger};
use crate::model::project::{BubbleKind, STAGE_HEIGHT, STAGE_WIDTH};
use crate::model::value::Value;
use crate::model::value::number::{floor, round};

/// Something that the user does between two frames.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Also while the key is down: that is how it repeats.
    KeyDown(Key),
    KeyUp(Key),
    MouseMove([f64; 2]),
    MouseDown,
    MouseUp,
    /// The mouse wheel turns away from the user.
    WheelUp,
    WheelDown,
    /// Picks up the draggable sprite under the mouse, until the button is released.
    Drag,
    /// Sets the variable of the monitor with this label.
    Slider(f64, String),
    Answer(String),
    GreenFlag,
    Stop,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keyboard {
    pub down: Vec<Key>,
    /// The last presses, for Makey Makey's sequences, and when the last one came.
    recent: Vec<Key>,
    last_press: u64,
}

impl Keyboard {
    const REMEMBERED: usize = 100;

    #[inline]
    pub fn is_down(&self, choice: KeyChoice) -> bool {
        match choice {
            KeyChoice::Key(key) => self.down.contains(&key),
            KeyChoice::Any => !self.down.is_empty(),
            KeyChoice::None => false,
        }
    }

    /// Whether keys like `up up left` were the last ones pressed, the last of them for this frame.
    pub fn ends_with(&self, sequence: &str, frame: u64) -> bool {
        let keys = sequence
            .split_whitespace()
            .map(|word| Key::from_name(word).or_else(|| Key::from_name(&format!("{word} arrow"))));
        self.last_press == frame
            && keys
                .collect::<Option<Vec<_>>>()
                .is_some_and(|keys| keys.len() > 1 && self.recent.ends_with(&keys))
    }

    /// Earlier presses count only for a project that asks about them.
    #[cfg(any(test, feature = "internals"))]
    pub fn digest(
        &self,
        digester: &mut crate::model::digest::Digester,
        frame: u64,
        reads_sequences: bool,
    ) {
        let Keyboard {
            down,
            recent,
            last_press,
        } = self;
        let mut down: Vec<u32> = down.iter().map(|key| code_of(*key)).collect();
        down.sort_unstable();
        digester.count(down.len());
        for code in down {
            digester.whole(code);
        }
        if reads_sequences {
            digester.flag(*last_press == frame);
            digester.count(recent.len());
            for key in recent {
                digester.whole(code_of(*key));
            }
        }
    }
}

/// A number of its own for each key.
#[cfg(any(test, feature = "internals"))]
fn code_of(key: Key) -> u32 {
    match key {
        Key::Space => 0,
        Key::Up => 1,
        Key::Down => 2,
        Key::Right => 3,
        Key::Left => 4,
        Key::Enter => 5,
        Key::Letter(letter) => 6 + u32::from(letter),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouse {
    /// As it was given, which may be off the stage.
    place: [f64; 2],
    pub down: bool,
    /// The sprite that is being dragged, and where it is from the mouse.
    holding: Option<(TargetId, [f64; 2])>,
}

impl Mouse {
    /// From the top left, as a browser has it.
    fn on_canvas(&self) -> [f64; 2] {
        /// Scratch takes a coordinate of exactly 0 for one that was not given, and ignores it.
        const NEARLY_ZERO: f64 = 1e-6;
        [
            STAGE_WIDTH / 2.0 + self.place[0],
            STAGE_HEIGHT / 2.0 - self.place[1],
        ]
        .map(|along| if along == 0.0 { NEARLY_ZERO } else { along })
    }

    /// `mouse x` and `mouse y`.
    pub fn position(&self) -> [f64; 2] {
        let [across, down] = self.on_canvas();
        let along = |along: f64, side: f64, sign: f64| {
            round((sign * side * (along / side - 0.5)).clamp(-side / 2.0, side / 2.0))
        };
        [
            along(across, STAGE_WIDTH, 1.0),
            along(down, STAGE_HEIGHT, -1.0),
        ]
    }

    /// The point that it touches.
    pub fn point(&self) -> [i32; 2] {
        let [across, down] = self.on_canvas();
        [
            floor(across - STAGE_WIDTH / 2.0) as i32,
            -floor(down - STAGE_HEIGHT / 2.0) as i32,
        ]
    }

    fn is_on_stage(&self) -> bool {
        let [across, down] = self.on_canvas();
        across > 0.0 && across < STAGE_WIDTH && down > 0.0 && down < STAGE_HEIGHT
    }

    pub(super) fn digest(&self, world: &mut World<'_>) {
        let Mouse {
            place,
            down,
            holding,
        } = *self;
        world.digester.numbers(place);
        world.digester.flag(down);
        world.digester.flag(holding.is_some());
        if let Some((held, offset)) = holding {
            world.name_target(held);
            world.digester.numbers(offset);
        }
    }

    pub fn let_go_of(&mut self, id: TargetId) {
        self.holding = self.holding.filter(|(held, _)| *held != id);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub text: Value,
    asker: TargetId,
    thread: Option<ThreadId>,
    /// A visible sprite asks in a bubble; any other question is written over the answer box.
    pub in_bubble: bool,
}

impl Question {
    pub(super) fn digest(&self, world: &mut World<'_>) {
        let Question {
            text,
            asker,
            thread,
            in_bubble,
        } = self;
        world.digester.value(text);
        world.name_target(*asker);
        world.name_thread(*thread);
        world.digester.flag(*in_bubble);
    }
}

impl Machine {
    pub(super) fn apply(&mut self, event: &Event) {
        let state = &mut self.state;
        match *event {
            Event::KeyDown(key) => {
                let keyboard = &mut state.keyboard;
                keyboard.down.retain(|other| *other != key);
                keyboard.down.push(key);
                keyboard
                    .recent
                    .drain(..keyboard.recent.len().saturating_sub(Keyboard::REMEMBERED));
                keyboard.recent.push(key);
                keyboard.last_press = state.frame;
                for choice in [KeyChoice::Key(key), KeyChoice::Any] {
                    self.start_hats(Trigger::Key(choice), None, |_| {});
                }
            }
            Event::KeyUp(key) => state.keyboard.down.retain(|other| *other != key),
            Event::MouseMove(place) => {
                state.mouse.place = place;
                if let Some((id, offset)) = state.mouse.holding {
                    let mouse = state.mouse.position();
                    self.put(id, [mouse[0] + offset[0], mouse[1] + offset[1]]);
                }
            }
            Event::MouseDown | Event::MouseUp => self.press(*event == Event::MouseDown),
            Event::WheelUp | Event::WheelDown => {
                // Scratch quirk: the wheel starts an arrow's hats, but not those of `any`, and
                // presses no key.
                let arrow = if *event == Event::WheelUp {
                    Key::Up
                } else {
                    Key::Down
                };
                self.start_hats(Trigger::Key(KeyChoice::Key(arrow)), None, |_| {});
            }
            Event::Drag => self.pick_up(),
            Event::Slider(value, ref label) => {
                let monitor = self
                    .playable
                    .program
                    .monitors
                    .iter()
                    .find(|monitor| monitor.label == *label);
                if let Some((MonitorContent::Variable(variable), sprite)) =
                    monitor.map(|monitor| (monitor.content, monitor.sprite))
                {
                    state.memory[variable.address(state.targets[sprite.index()].variables)] =
                        Value::Number(value);
                }
            }
            Event::Answer(ref text) => {
                state.early_answers.push_back(text.as_str().into());
                self.give_early_answers();
            }
            Event::GreenFlag => self.green_flag(),
            Event::Stop => self.stop_all(),
        }
    }

    /// A draggable sprite is clicked when the button comes up, anything else when it goes down.
    fn press(&mut self, down: bool) {
        let state = &mut self.state;
        if std::mem::replace(&mut state.mouse.down, down) == down {
            return;
        }
        if let Some((id, _)) = state.mouse.holding.take() {
            return state.stage.set_held(id, false);
        }
        if state.mouse.is_on_stage() {
            let clicked = state
                .stage
                .pick(state.mouse.point())
                .unwrap_or(TargetId::BACKDROP);
            if state.targets[clicked.index()].draggable != down {
                self.start_hats(Trigger::Click, Some(clicked), |_| {});
                self.start_hats(Trigger::StageClick, Some(clicked), |_| {});
            }
        }
    }

    fn pick_up(&mut self) {
        let state = &mut self.state;
        let free = state.mouse.down && state.mouse.holding.is_none();
        if let Some(id) = state
            .stage
            .pick(state.mouse.point())
            .filter(|id| free && state.targets[id.index()].draggable)
        {
            let sprite = state.targets[id.index()].position;
            let mouse = state.mouse.position();
            state.mouse.holding = Some((id, [sprite[0] - mouse[0], sprite[1] - mouse[1]]));
            state.stage.set_held(id, true);
            self.shift_layer(id, f64::INFINITY);
        }
    }

    pub(super) fn ask(&mut self, text: Value) {
        let asker = self.state.turn.target;
        let thread = self.state.turn.thread;
        let in_bubble = !self.me().is_stage() && self.state.stage.drawable(asker).is_visible();
        self.state.questions.push_back(Question {
            text,
            asker,
            thread,
            in_bubble,
        });
        if self.state.questions.len() == 1 {
            self.show_question();
        }
    }

    fn show_question(&mut self) {
        match self.state.questions.front().cloned() {
            Some(question) if question.in_bubble => {
                self.say(question.asker, BubbleKind::Say, &question.text)
            }
            Some(question) => self.outputs.push(Output::Speech(
                self.state.targets[question.asker.index()].sprite,
                question.text,
            )),
            None => {}
        }
    }

    pub(super) fn give_early_answers(&mut self) {
        while !self.state.early_answers.is_empty()
            && let Some(question) = self.state.questions.pop_front()
        {
            self.state.answer = self.state.early_answers.pop_front().unwrap_or(Value::EMPTY);
            if question.in_bubble {
                self.say(question.asker, BubbleKind::Say, &Value::EMPTY);
            }
            if let Some(thread) = question
                .thread
                .and_then(|thread| self.state.threads.get_mut(thread))
                .filter(|thread| !thread.status.is_over())
            {
                // A time that is past has it woken as any parked thread is, at the start of a
                // frame.
                thread.status = Status::Parked(Until::Time(0.0));
            }
            self.show_question();
        }
    }

    pub(super) fn drop_questions_of(&mut self, id: TargetId) {
        let was_asking = self
            .state
            .questions
            .front()
            .is_some_and(|question| question.asker == id);
        self.state.questions.retain(|question| question.asker != id);
        if was_asking {
            self.say(id, BubbleKind::Say, &Value::EMPTY);
            self.show_question();
        }
    }
}

//! Turns the window's keys and mouse into a run's events.

use egui::{Context, Event as Input, ImeEvent, PointerButton, Pos2, Response};
use unicode_normalization::UnicodeNormalization;
use winit::keyboard::PhysicalKey;

use super::keys::Stroke;
use super::stage_view::StageRect;
use crate::engine::compile::Key;
use crate::engine::vm::{Event, Machine};
use crate::model::value::maths;
use crate::output::picture::{Area, Control, ControlKind, Painter};
use crate::replay::timeline::Timeline;

#[derive(Default)]
pub struct Controls {
    /// The keys that are down, each with what it meant when it went down, which Shift may have
    /// changed since.
    keys: Vec<(PhysicalKey, Key)>,
    /// Every key that has been down.
    used: Vec<Key>,
    mouse: [f64; 2],
    grip: Grip,
    /// What is left of the wheel's turn, in rows.
    wheel: f32,
    /// For the next frame.
    events: Vec<Event>,
}

/// What the mouse button is holding.
#[derive(Clone, Default, PartialEq)]
enum Grip {
    #[default]
    Nothing,
    /// It went down here, and may yet start a drag.
    Pressed([f64; 2]),
    Dragging,
    Slider(Control),
}

impl Controls {
    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Sends the events to runs that stand at one frame. A replay of their past goes on until the
    /// user really acts.
    pub fn send_to<'a>(&mut self, timelines: impl IntoIterator<Item = &'a mut Timeline>) {
        let events = self.take();
        let acts = events
            .iter()
            .any(|event| !matches!(event, Event::MouseMove(_) | Event::KeyUp(_)));
        for timeline in timelines
            .into_iter()
            .filter(|timeline| acts || !timeline.is_in_the_past())
        {
            // A key that was down back then, and whose release lies in a future that is gone.
            let is_stuck = |key: &&Key| {
                self.used.contains(key) && self.keys.iter().all(|(_, held)| held != *key)
            };
            let stuck = timeline
                .machine
                .keys_down()
                .iter()
                .filter(is_stuck)
                .map(|key| Event::KeyUp(*key));
            let stuck: Vec<_> = stuck.filter(|release| !events.contains(release)).collect();
            stuck
                .into_iter()
                .chain(events.iter().cloned())
                .for_each(|event| timeline.send(event, 0));
        }
    }

    pub fn push(&mut self, event: Event) {
        // A frame sees only where the mouse or a slider has got to, and starts the wheel's hats
        // once.
        if matches!(
            (self.events.last(), &event),
            (Some(Event::MouseMove(_)), Event::MouseMove(_))
                | (Some(Event::Slider(..)), Event::Slider(..))
                | (Some(Event::WheelUp), Event::WheelUp)
                | (Some(Event::WheelDown), Event::WheelDown)
        ) {
            self.events.pop();
        }
        self.events.push(event);
    }

    /// Reads this redraw's input. While the run stands still only releases count. Says whether the
    /// picture has changed.
    pub fn read(
        &mut self,
        stage: StageRect,
        view: &Response,
        machine: &Machine,
        painter: &mut Painter,
        running: bool,
    ) -> bool {
        let context = &view.ctx;
        let before = (painter.typed.clone(), painter.scrolled.clone());
        let asking = machine.question().is_some();
        let typing_elsewhere = context.egui_wants_keyboard_input();
        let takes_keys = running && !asking && !typing_elsewhere;
        // Over a list the wheel scrolls that instead.
        let takes_wheel =
            view.contains_pointer() && hovered_list(stage, context, painter).is_none();
        for stroke in Stroke::take_all(context) {
            self.strike(stroke, takes_keys);
        }
        for input in context.input(|input| input.events.clone()) {
            match input {
                Input::WindowFocused(false) => self.release(|_| true),
                Input::PointerButton {
                    button: PointerButton::Primary,
                    pressed: false,
                    ..
                } => {
                    if matches!(
                        std::mem::take(&mut self.grip),
                        Grip::Pressed(_) | Grip::Dragging
                    ) {
                        self.push(Event::MouseUp);
                    }
                }
                _ if !running => {}
                Input::PointerMoved(pointer) => self.move_to(stage, pointer),
                Input::PointerButton {
                    pos,
                    button: PointerButton::Primary,
                    ..
                } if view.contains_pointer() => self.press(stage, pos, painter),
                Input::MouseWheel {
                    delta, modifiers, ..
                } if takes_wheel && delta.y != 0.0 && !modifiers.command => {
                    self.push(if delta.y > 0.0 {
                        Event::WheelUp
                    } else {
                        Event::WheelDown
                    });
                }
                _ if typing_elsewhere => {}
                Input::Text(text) | Input::Ime(ImeEvent::Commit(text)) if asking => painter
                    .typed
                    .extend(text.chars().filter(|letter| !letter.is_control())),
                Input::Paste(text) if asking => {
                    // As in a browser's box, the lines become one.
                    painter.typed += &text.trim_end_matches('\n').replace(char::is_control, " ");
                }
                Input::Key {
                    key: egui::Key::Backspace,
                    pressed: true,
                    ..
                } if asking => _ = painter.typed.pop(),
                Input::Key {
                    key: egui::Key::Enter,
                    pressed: true,
                    repeat: false,
                    ..
                } if asking => self.answer(painter),
                _ => {}
            }
        }
        if asking && !typing_elsewhere {
            let rect = egui::Rect::from_min_size(
                stage.0.left_bottom() + egui::vec2(24.0, -48.0),
                egui::vec2(1.0, 24.0),
            );
            context.output_mut(|output| {
                output.ime = Some(egui::output::IMEOutput {
                    rect,
                    cursor_rect: rect,
                    should_interrupt_composition: false,
                })
            });
        }
        self.scroll(stage, context, painter);
        before != (painter.typed.clone(), painter.scrolled.clone())
    }

    fn strike(&mut self, stroke: Stroke, takes_keys: bool) {
        match stroke {
            Stroke::Up(place) => self.release(|held| held == place),
            Stroke::Down(place, key) => {
                // If the key still counts as held, its release went to another program.
                self.release(|held| held == place);
                if let Some(key) = key.filter(|_| takes_keys) {
                    self.hold(place, key);
                }
            }
            Stroke::Repeat(..) if !takes_keys => {}
            Stroke::Repeat(place, key) => {
                if let Some((_, held)) = self.keys.iter().find(|(held, _)| *held == place) {
                    self.push(Event::KeyDown(*held));
                } else if let Some(key) = key {
                    self.hold(place, key);
                }
            }
        }
    }

    fn hold(&mut self, place: PhysicalKey, key: Key) {
        self.keys.push((place, key));
        if !self.used.contains(&key) {
            self.used.push(key);
        }
        self.push(Event::KeyDown(key));
    }

    fn release(&mut self, which: impl Fn(PhysicalKey) -> bool) {
        self.events.extend(
            self.keys
                .extract_if(.., |(held, _)| which(*held))
                .map(|(_, key)| Event::KeyUp(key)),
        );
    }

    fn move_to(&mut self, stage: StageRect, pointer: Pos2) {
        /// A press that wanders no further than this is a click.
        const DRAG_STEPS: f64 = 3.0;
        let place = stage.on_stage(pointer);
        match &self.grip {
            Grip::Slider(Control {
                area,
                kind: ControlKind::Slider(label, slider),
            }) => {
                let part = ((stage.on_sheet(pointer)[0] - area.x) / area.width).clamp(0.0, 1.0);
                let fineness = if slider.whole { 1.0 } else { 100.0 };
                self.push(Event::Slider(
                    ((slider.min + part * (slider.max - slider.min)) * fineness).round() / fineness,
                    label.clone(),
                ));
            }
            Grip::Pressed(from)
                if maths::hypot(place[0] - from[0], place[1] - from[1]) > DRAG_STEPS =>
            {
                self.grip = Grip::Dragging;
                self.push(Event::Drag);
            }
            _ => {}
        }
        if std::mem::replace(&mut self.mouse, place) != place {
            self.push(Event::MouseMove(place));
        }
    }

    fn press(&mut self, stage: StageRect, pointer: Pos2, painter: &mut Painter) {
        match control_at(stage, pointer, painter).cloned() {
            Some(Control {
                kind: ControlKind::AnswerButton,
                ..
            }) => self.answer(painter),
            Some(
                slider @ Control {
                    kind: ControlKind::Slider(..),
                    ..
                },
            ) => {
                self.grip = Grip::Slider(slider);
                self.move_to(stage, pointer);
            }
            _ => {
                self.move_to(stage, pointer);
                self.grip = Grip::Pressed(self.mouse);
                self.push(Event::MouseDown);
            }
        }
    }

    /// The answer is given as an input file would hold it, so that a recording replays it exactly.
    fn answer(&mut self, painter: &mut Painter) {
        self.push(Event::Answer(
            std::mem::take(&mut painter.typed).trim().nfc().collect(),
        ));
    }

    fn scroll(&mut self, stage: StageRect, context: &Context, painter: &mut Painter) {
        const POINTS_TO_A_ROW: f32 = 20.0;
        let Some((label, last)) = hovered_list(stage, context, painter) else {
            return;
        };
        self.wheel -= context.input(|input| input.smooth_scroll_delta.y) / POINTS_TO_A_ROW;
        let top = painter.scrolled.entry(label).or_default();
        *top = top.saturating_add_signed(self.wheel as isize).min(last);
        self.wheel = self.wheel.fract();
    }
}

/// The label of the list under the pointer, and the last row that it can scroll to.
fn hovered_list(stage: StageRect, context: &Context, painter: &Painter) -> Option<(String, usize)> {
    match &control_at(stage, context.pointer_hover_pos()?, painter)?.kind {
        ControlKind::List(label, last) => Some((label.clone(), *last)),
        _ => None,
    }
}

fn control_at(stage: StageRect, pointer: Pos2, painter: &Painter) -> Option<&Control> {
    // A slider's track is too thin to have to hit.
    painter
        .controls
        .iter()
        .rev()
        .find(|control| Area::inset(control.area, -6.0).contains(stage.on_sheet(pointer)))
}

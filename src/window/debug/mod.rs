//! The window of `greenflag debug`.

mod inspector;
mod scripts;
mod toolbar;

use std::time::Duration;

use egui::{CentralPanel, Context, Frame, Key, Panel, Response, RichText, Ui, ViewportCommand};
use inspector::Inspector;
use scripts::Scripts;

use super::controls::Controls;
use super::pace::{LONGEST_STEP, Pace, Play, Played};
use super::speaker::Speaker;
use super::stage_view;
use super::stage_view::{STAGE_SIZE, StageRect};
use super::{App, Screen, Watch, theme, time_view};
use crate::debugger::{Chart, Debugger, Gauge, Halt, Stride};
use crate::engine::stage::Canvas;
use crate::engine::vm::Identity;
use crate::host::cancel;
use crate::output::picture::{Painter, overlay};
use crate::replay::cancel::Cancel;
use crate::replay::search::{Direction, Miss};
use crate::replay::subject::{identity_named, name_of};
use crate::replay::timeline::Moment;

pub struct DebugWindow {
    pub debugger: Debugger,
    watch: Option<Watch>,
    playing: bool,
    /// Times the usual rate. Below [`BLOCKWISE`] it plays block by block.
    speed: f64,
    /// Whether the toolbar has its second row.
    shows_more_steps: bool,
    overlays: Overlays,
    /// Why the run last stopped.
    status: String,
    /// The reporter that is plotted, and the sprite or clone that it is worked out for.
    plotted: (String, Option<Identity>),
    plot_error: Option<String>,
    chart: Chart,
    scripts: Scripts,
    inspector: Inspector,
    painter: Painter,
    controls: Controls,
    pace: Pace,
    speaker: Speaker,
    /// What the screen shows.
    painted: Option<(Moment, Identity, Overlays, usize)>,
}

const BLOCKWISE: f64 = 0.1;

#[derive(Clone, Copy, Default, PartialEq)]
struct Overlays {
    masks: bool,
    contacts: bool,
    trails: bool,
}

impl DebugWindow {
    pub fn new(mut debugger: Debugger, watch: Option<Watch>) -> DebugWindow {
        debugger.timeline.cancel = cancel::on_interrupt();
        DebugWindow {
            chart: Chart::new(&debugger.timeline, None),
            debugger,
            watch,
            speed: 1.0,
            plotted: ("y position".to_owned(), None),
            playing: false,
            shows_more_steps: false,
            overlays: Overlays::default(),
            status: String::new(),
            plot_error: None,
            scripts: Scripts::default(),
            inspector: Inspector::default(),
            painter: Painter::default(),
            controls: Controls::default(),
            pace: Pace::default(),
            speaker: Speaker::default(),
            painted: None,
        }
    }

    /// With a first line of status, which stays until the run moves.
    pub fn saying(self, status: String) -> DebugWindow {
        DebugWindow { status, ..self }
    }

    fn set_playing(&mut self, playing: bool) {
        self.playing = playing;
        self.status.clear();
        self.speaker.conductor.reset();
        self.pace.halt();
    }

    /// Pauses, makes a move, and says how it ended.
    fn travel(&mut self, direction: Direction, go: impl FnOnce(&mut Debugger) -> Halt) {
        self.set_playing(false);
        let halt = if direction == Direction::Forwards {
            self.controls.send_to([&mut self.debugger.timeline]);
            cancel::after(LONGEST_STEP).during(&mut self.debugger, go)
        } else {
            go(&mut self.debugger)
        };
        self.status = self.debugger.describe_halt(&halt).unwrap_or_default();
    }

    fn go_to(&mut self, moment: Moment) {
        self.travel(Direction::Backwards, |debugger| debugger.go_to(moment));
    }

    /// A saved file starts afresh, and is taken to the same frame with the same input.
    fn reload(&mut self, context: &Context) {
        let Some(loaded) = self.watch.as_mut().and_then(|watch| watch.poll(context)) else {
            return;
        };
        let frame = self.debugger.timeline.now().frames_done();
        let scenario = self.debugger.timeline.scenario().clone();
        let mut debugger = Debugger::new(&loaded, scenario);
        if let Some(test) = self.debugger.test.take() {
            debugger.take_test(test);
        }
        let fresh = DebugWindow::new(debugger, self.watch.take());
        *self = DebugWindow {
            overlays: self.overlays,
            speed: self.speed,
            shows_more_steps: self.shows_more_steps,
            plotted: (self.plotted.0.clone(), None),
            ..fresh
        };
        self.go_to(Moment::after(frame));
        self.status =
            "The file was saved, so the run was replayed to here. Breakpoints are cleared."
                .to_owned();
    }

    fn plot(&mut self, ui: &mut Ui) {
        let debugger = &self.debugger;
        let project = debugger.project();
        let owner = self.plotted.1.unwrap_or(debugger.chosen);
        let wanted = ui.horizontal(|ui| {
            let label = ui.label("Plot");
            let field = egui::TextEdit::singleline(&mut self.plotted.0)
                .desired_width((ui.available_width() * 0.4).min(220.0))
                .hint_text("any number");
            let is_edited = ui.add(field).labelled_by(label.id).lost_focus();
            let names = self.chart.owners().map(|owner| name_of(owner, project));
            let picked = time_view::pick_owner(ui, &name_of(owner, project), names);
            if let Some(error) = &self.plot_error {
                ui.add(egui::Label::new(RichText::new(error).color(theme::ERROR)).truncate());
            }
            match picked {
                Some(name) => identity_named(&name, project),
                None => (is_edited || self.plotted.1.is_none()).then_some(owner),
            }
        });
        if let Some(owner) = wanted.inner {
            let gauge = Gauge::read(&self.plotted.0, owner, project, &debugger.dialect);
            self.plotted.1 = Some(gauge.as_ref().map_or(owner, |gauge| gauge.owner));
            self.plot_error = gauge.as_ref().err().map(ToString::to_string);
            self.chart = Chart::new(&debugger.timeline, gauge.ok());
        }
        if !self.chart.catch_up(
            &debugger.timeline,
            &cancel::after(Duration::from_millis(12)),
        ) {
            ui.ctx().request_repaint();
            self.painted = None;
        }
        let series = [(
            self.plotted.0.as_str(),
            theme::ACCENT,
            &self.chart.values[..],
        )];
        if let Some(frame) = time_view::plot(ui, series, debugger.timeline.now().frame) {
            self.go_to(Moment::after(frame.min(self.debugger.timeline.frontier())));
        }
    }

    fn stage(&mut self, view: &Response, screen: &mut dyn Screen) {
        let machine = &self.debugger.timeline.machine;
        if self
            .controls
            .read(StageRect(view.rect), view, machine, &mut self.painter, true)
        {
            self.painted = None;
        }
        let shown = Some((
            self.debugger.timeline.now(),
            self.debugger.chosen,
            self.overlays,
            self.inspector.questions,
        ));
        if std::mem::replace(&mut self.painted, shown) != shown {
            self.painter
                .paint(&mut self.debugger.timeline.machine, &mut screen.canvas());
            self.paint_overlays(&mut screen.canvas());
        }
    }

    fn paint_overlays(&self, canvas: &mut Canvas<'_>) {
        let machine = self.debugger.machine();
        let now = self.debugger.timeline.now();
        for sprite in machine
            .targets()
            .skip(1)
            .filter(|sprite| self.overlays.masks && sprite.is_visible())
        {
            let [red, green, blue, _] = overlay::accent(sprite.sprite().index() - 1);
            overlay::points(
                canvas,
                &machine.stage().points_of(sprite.id, None),
                [red, green, blue, 150],
            );
        }
        for (at, trail) in self
            .chart
            .recent_trails(now.frames_done())
            .enumerate()
            .filter(|_| self.overlays.trails)
        {
            overlay::trail(canvas, trail, overlay::accent(at));
        }
        let contacts = if self.overlays.contacts {
            self.debugger.contacts()
        } else {
            Vec::new()
        };
        for points in contacts
            .iter()
            .chain(self.inspector.reasons_at(now).map(|reason| &reason.points))
        {
            overlay::contact(canvas, points);
        }
    }

    /// How fast it plays, as a share of the usual rate, and how far each step goes. At the lowest
    /// speeds one block takes the place of a frame.
    fn speed_and_stride(&self) -> (f64, Stride) {
        if self.speed < BLOCKWISE {
            (self.speed / BLOCKWISE, Stride::Block)
        } else {
            (self.speed, Stride::Continue)
        }
    }
}

impl Play for DebugWindow {
    fn pace(&mut self) -> &mut Pace {
        &mut self.pace
    }

    fn speed(&self) -> Option<f64> {
        let (speed, _) = self.speed_and_stride();
        self.playing.then_some(speed)
    }

    fn play_frame(&mut self, cancel: Cancel) -> Played {
        self.controls.send_to([&mut self.debugger.timeline]);
        let frame = self.debugger.timeline.now().frames_done() + 1;
        let (_, stride) = self.speed_and_stride();
        let halt = cancel.during(&mut self.debugger, |debugger| {
            debugger.go_within(stride, frame)
        });
        match halt {
            Halt::Hit(_) | Halt::Missed(Miss::Fault(_)) => {
                self.travel(Direction::Backwards, |_| halt);
                Played::Halted
            }
            Halt::Missed(Miss::Interrupted) => Played::Part,
            _ => {
                if self.speed == 1.0 {
                    self.speaker.follow(self.debugger.machine());
                }
                Played::Whole
            }
        }
    }
}

impl App for DebugWindow {
    fn size(&self) -> [f32; 2] {
        [1280.0, 720.0]
    }

    fn ui(&mut self, ui: &mut Ui, screen: &mut dyn Screen) {
        self.reload(ui.ctx());
        self.play(ui.ctx());
        let before = self.debugger.timeline.now();
        let room = ui.available_size();
        Panel::top("toolbar")
            .frame(theme::bar())
            .show(ui, |ui| self.toolbar(ui));
        Panel::bottom("timeline")
            .frame(theme::bar())
            .show(ui, |ui| {
                let timeline = &self.debugger.timeline;
                if let Some(frame) =
                    time_view::scrubber(ui, timeline.now().frame, timeline.frontier())
                {
                    self.go_to(Moment::after(frame));
                }
                let now = if self.playing {
                    "Playing".to_owned()
                } else {
                    self.debugger.describe_now()
                };
                ui.add(egui::Label::new(format!("{now}    {}", self.status)).truncate());
            });
        if let Some(watch) = &mut self.watch {
            watch.show_trouble(ui);
        }
        let scripts = Panel::left("scripts")
            .default_size(room.x * 0.39)
            .max_size(room.x * 0.45)
            .frame(theme::bar());
        let chosen = self.debugger.chosen;
        scripts.show(ui, |ui| {
            self.scripts
                .show(ui, &mut self.debugger, &mut self.painter.typesetter)
        });
        // The plot follows a sprite or clone that the user picks, though not each step.
        if self.debugger.chosen != chosen {
            self.plotted.1 = None;
        }
        let inspector = Panel::right("inspector")
            .default_size(room.x * 0.23)
            .max_size(room.x * 0.3)
            .frame(theme::bar());
        if let Some(moment) = inspector
            .show(ui, |ui| self.inspector.show(ui, &mut self.debugger))
            .inner
        {
            self.go_to(moment);
        }
        Panel::bottom("plot")
            .exact_size(room.y * 0.3)
            .frame(theme::bar())
            .show(ui, |ui| self.plot(ui));
        CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::BACKGROUND).inner_margin(6.0))
            .show(ui, |ui| {
                let (view, resized) = stage_view::place(ui, screen, STAGE_SIZE);
                self.painted = self.painted.filter(|_| !resized);
                self.stage(&view, screen);
            });
        if self.debugger.timeline.now() != before {
            ui.ctx().request_repaint();
        }
        if ui.input(|input| input.modifiers.command && input.key_pressed(Key::Q)) {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

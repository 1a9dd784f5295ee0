//! The window of `greenflag compare`.

use std::time::Duration;

use egui::{
    CentralPanel, Frame, Key, Modifiers, Panel, Rect, RichText, ScrollArea, Ui, ViewportCommand,
    vec2,
};
use rayon::prelude::*;

use super::block_view::BlockView;
use super::controls::Controls;
use super::icons::Icon;
use super::pace::{LONGEST_STEP, LONGEST_WITHOUT_REDRAW, Pace};
use super::stage_view;
use super::stage_view::{STAGE_SIZE, StageRect};
use super::theme;
use super::theme::action;
use super::{App, DebugWindow, Screen, Warnings, time_view};
use crate::compare;
use crate::compare::{Changes, CompiledVariant, Difference, Grid, mismatches};
use crate::debugger::{Chart, Debugger, Gauge};
use crate::engine::compile::SpriteId;
use crate::engine::vm::{Event, Fault};
use crate::host::cancel;
use crate::host::cores::AllCores;
use crate::model::diagnostic::printable;
use crate::output::picture::{Painter, Typesetter, overlay};
use crate::replay::search::Direction::{Backwards, Forwards};
use crate::replay::timeline::{Moment, Scenario, Timeline};
use crate::text::ReporterScope;

pub struct CompareWindow<'a> {
    lanes: Vec<Lane<'a>>,
    /// The frame that all stand after, and the last one that has been compared.
    frame: u64,
    compared: u64,
    playing: bool,
    view: View,
    plotted: String,
    is_plotted: Option<bool>,
    controls: Controls,
    pace: Pace,
    typesetter: Typesetter,
    painted: Option<(u64, View)>,
    /// It takes the whole window while it is open.
    debugging: Option<DebugWindow>,
    warnings: Option<Warnings>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct View {
    overlaid: bool,
    trails: bool,
}

/// One variant's run.
struct Lane<'a> {
    variant: &'a CompiledVariant,
    timeline: Timeline,
    chart: Chart,
    painter: Painter,
    difference: Option<Difference>,
    /// The limit that it has reached.
    fault: Option<String>,
    /// Its changed scripts, each with a caption, once they have been drawn.
    scripts: Option<Vec<(String, BlockView)>>,
}

impl<'a> CompareWindow<'a> {
    pub fn new(variants: &'a [CompiledVariant], scenario: &Scenario) -> CompareWindow<'a> {
        let lane = |variant: &'a CompiledVariant| {
            let mut timeline = Timeline::new(variant.playable.clone(), scenario.clone())
                .sharing_memory_with(variants.len());
            timeline.cancel = cancel::on_interrupt();
            let (painter, difference, fault, scripts) = Default::default();
            Lane {
                variant,
                chart: Chart::new(&timeline, None),
                timeline,
                painter,
                difference,
                fault,
                scripts,
            }
        };
        let (frame, compared, view, is_plotted, controls, pace, typesetter, painted, debugging) =
            Default::default();
        let (lanes, plotted) = (variants.iter().map(lane).collect(), "y position".to_owned());
        CompareWindow {
            lanes,
            frame,
            compared,
            playing: true,
            view,
            plotted,
            is_plotted,
            controls,
            pace,
            typesetter,
            painted,
            debugging,
            warnings: None,
        }
    }

    pub fn warning_of(self, warnings: Warnings) -> CompareWindow<'a> {
        CompareWindow {
            warnings: Some(warnings),
            ..self
        }
    }

    pub fn frame(&self) -> u64 {
        self.frame
    }

    fn seek(&mut self, frame: u64) {
        self.lanes.par_iter_mut().for_each(|lane| {
            let is_stuck = lane.fault.is_some() && frame >= lane.timeline.frontier();
            if let Err(fault) = lane.timeline.seek(Moment::after(if is_stuck {
                lane.timeline.frontier() - 1
            } else {
                frame
            })) {
                lane.end_with(fault);
            }
        });
        self.frame = frame;
    }

    /// Frames that are new are run one by one, and compared.
    fn go_to(&mut self, frame: u64) {
        // A step may have taken the lanes past the last compared frame already.
        if frame <= self.compared || self.frame < self.compared {
            self.seek(frame.min(self.compared));
        }
        while self.frame < frame {
            self.compared += 1;
            self.seek(self.compared);
            let (first, others) = self.lanes.split_at_mut(1);
            for lane in others.iter_mut().filter(|lane| {
                lane.difference.is_none() && lane.fault.is_none() && first[0].fault.is_none()
            }) {
                if mismatches(&first[0].timeline.machine, &lane.timeline.machine)
                    .next()
                    .is_some()
                {
                    lane.difference = Difference::find(
                        [first[0].variant, lane.variant],
                        lane.timeline.scenario(),
                        self.frame,
                        &cancel::on_interrupt(),
                    );
                }
            }
        }
    }

    fn step(&mut self, patience: Duration) {
        self.controls
            .send_to(self.lanes.iter_mut().map(|lane| &mut lane.timeline));
        if self
            .lanes
            .iter()
            .all(|lane| !lane.timeline.is_in_the_past())
        {
            self.compared = self.frame;
            self.lanes.iter_mut().for_each(|lane| {
                _ = lane
                    .difference
                    .take_if(|difference| difference.frame > self.frame)
            });
        }
        let next = Moment::after(self.frame + 1);
        let running = self
            .lanes
            .par_iter_mut()
            .filter(|lane| lane.fault.is_none());
        let outcomes = running.map(|lane| {
            cancel::after(patience)
                .during(&mut lane.timeline, |timeline| timeline.seek(next))
                .map(|()| lane.timeline.now() == next)
                .inspect_err(|fault| lane.end_with(*fault))
        });
        if outcomes.filter(|outcome| *outcome == Ok(false)).count() == 0 {
            self.go_to(self.frame + 1);
        }
    }

    fn set_playing(&mut self, playing: bool) {
        self.playing = playing;
        self.pace.halt();
    }

    fn pause_at(&mut self, frame: u64) {
        self.set_playing(false);
        self.go_to(frame);
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        if action(
            ui,
            Icon::Flag,
            Forwards,
            "Green flag",
            (Modifiers::NONE, Key::F2),
        ) {
            self.controls.push(Event::GreenFlag);
            self.set_playing(true);
        }
        ui.separator();
        if action(
            ui,
            Icon::Frame,
            Backwards,
            "Last frame",
            (Modifiers::CTRL, Key::F8),
        ) {
            self.pause_at(self.frame.saturating_sub(1));
        }
        let (icon, name) = if self.playing {
            (Icon::Pause, "Pause")
        } else {
            (Icon::Play, "Resume")
        };
        if action(ui, icon, Forwards, name, (Modifiers::NONE, Key::F5)) {
            self.set_playing(!self.playing);
        }
        if action(
            ui,
            Icon::Frame,
            Forwards,
            "Next frame",
            (Modifiers::NONE, Key::F8),
        ) {
            self.set_playing(false);
            self.step(LONGEST_STEP);
        }
        ui.separator();
        ui.checkbox(&mut self.view.trails, "Trails")
            .on_hover_text("Show where each sprite has been in the last five seconds")
            .surrender_focus();
        ui.checkbox(&mut self.view.overlaid, "Overlay")
            .on_hover_text("Lay the stages over each other")
            .surrender_focus();
    }

    fn plot(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let label = ui.label("Plot");
            let field = ui
                .add(egui::TextEdit::singleline(&mut self.plotted).desired_width(260.0))
                .labelled_by(label.id);
            if field
                .on_hover_text("Any number, like `velocity` or `[x position v] of [Ball v]`")
                .lost_focus()
                || self.is_plotted.is_none()
            {
                let first = self.lanes[0].variant;
                let found = self
                    .lanes
                    .iter_mut()
                    .map(|lane| lane.plot(&self.plotted, first))
                    .filter(|found| *found)
                    .count();
                self.is_plotted = Some(found > 0);
            }
            if self.is_plotted == Some(false) {
                ui.colored_label(theme::ERROR, "No variant has that.");
            }
        });
        let is_behind = |lane: &mut Lane<'_>| {
            !lane
                .chart
                .catch_up(&lane.timeline, &cancel::after(Duration::from_millis(3)))
        };
        if self
            .lanes
            .iter_mut()
            .map(is_behind)
            .filter(|behind| *behind)
            .count()
            > 0
        {
            ui.ctx().request_repaint();
        }
        let series = self.lanes.iter().enumerate().map(|(at, lane)| {
            (
                lane.variant.name.as_str(),
                theme::color(overlay::accent(at)),
                &lane.chart.values[..],
            )
        });
        if let Some(frame) = time_view::plot(ui, series, self.frame) {
            self.pause_at(frame.min(self.compared));
        }
    }

    fn differences(&mut self, ui: &mut Ui) {
        let first = self.lanes[0].variant;
        ui.label(RichText::new(format!("Against {}", printable(&first.name))).strong());
        for at in 0..self.lanes.len() {
            let lane = &self.lanes[at];
            let (variant, name) = (lane.variant, printable(&lane.variant.name));
            if at > 0 {
                ui.separator();
                ui.label(
                    RichText::new(&name)
                        .color(theme::color(overlay::accent(at)))
                        .size(15.0),
                );
            }
            lane.fault
                .as_ref()
                .inspect(|fault| _ = ui.colored_label(theme::ERROR, *fault));
            match lane.difference.clone() {
                Some(difference) => {
                    difference
                        .describe([first, variant])
                        .into_iter()
                        .for_each(|line| _ = ui.label(line));
                    ui.horizontal(|ui| {
                        if ui
                            .button(format!("Show frame {}", difference.frame))
                            .clicked()
                        {
                            self.pause_at(difference.frame);
                        }
                        if ui.button(format!("Debug {name} there")).clicked() {
                            self.debug(at, &difference);
                        }
                    });
                }
                None if at > 0 => _ = ui.weak("No frame differs so far."),
                None => continue,
            }
            ui.push_id(at, |ui| {
                self.lanes[at].show_scripts(ui, first, &mut self.typesetter)
            });
        }
    }

    fn debug(&mut self, at: usize, difference: &Difference) {
        let lane = &self.lanes[at];
        let mut debugger = Debugger::new(&lane.variant.loaded(), lane.timeline.scenario().clone());
        debugger.go_to(
            difference.culprits[1]
                .map_or(Moment::after(difference.frame), |culprit| culprit.moment),
        );
        self.debugging = Some(DebugWindow::new(debugger, None));
        self.set_playing(false);
    }

    fn stages(&mut self, ui: &mut Ui, screen: &mut dyn Screen) {
        let room = ui.available_size() * ui.pixels_per_point();
        let grid = Grid::fitting(
            self.lanes.len(),
            [room.x as usize, room.y as usize],
            ui.pixels_per_point(),
        );
        let size = grid.size().map(|side| side as f32);
        let (view, resized) = if self.view.overlaid {
            stage_view::place(ui, screen, STAGE_SIZE)
        } else {
            stage_view::place_pixels(ui, screen, size.into())
        };
        let stage = |at: usize| {
            let (area, scale) = (grid.stage(at), view.rect.width() / size[0]);
            Rect::from_min_size(
                view.rect.min + vec2(area.x as f32, area.y as f32) * scale,
                vec2(area.width as f32, area.height as f32) * scale,
            )
        };
        let pointer = ui.ctx().pointer_latest_pos().unwrap_or_default();
        let nearest = (0..self.lanes.len())
            .min_by_key(|at| stage(*at).distance_to_pos(pointer) as u32)
            .unwrap_or(0);
        let (rect, lane) = (
            if self.view.overlaid {
                view.rect
            } else {
                stage(nearest)
            },
            &mut self.lanes[nearest],
        );
        let typed = self.controls.read(
            StageRect(rect),
            &view,
            &lane.timeline.machine,
            &mut lane.painter,
            true,
        );
        if self.painted.replace((self.frame, self.view)) == self.painted && !resized && !typed {
            return;
        }
        let (frame, trails) = (self.frame, self.view.trails);
        let panels = self.lanes.iter_mut().map(
            |Lane {
                 variant,
                 timeline,
                 chart,
                 painter,
                 ..
             }| compare::Panel {
                name: &variant.name,
                machine: &mut timeline.machine,
                painter,
                trails: chart.recent_trails(frame).filter(|_| trails).collect(),
            },
        );
        let (mut panels, mut canvas): (Vec<_>, _) = (panels.collect(), screen.canvas());
        if self.view.overlaid {
            compare::overlaid(&mut panels, &mut canvas, &AllCores);
        } else if [canvas.width, canvas.height] == grid.size() {
            grid.paint(&mut panels, &mut canvas, &mut self.typesetter, &AllCores);
        }
    }
}

impl Lane<'_> {
    fn end_with(&mut self, fault: Fault) {
        self.fault = Some(format!(
            "It ends in frame {}: {fault}.",
            self.timeline.frontier()
        ));
    }

    /// Plots a reporter for the first variant's busiest sprite that can read it. Says whether there
    /// is one.
    fn plot(&mut self, text: &str, first: &CompiledVariant) -> bool {
        let project = self.variant.playable.project();
        let read = |target: usize| {
            let input = ReporterScope {
                project,
                dialect: &self.variant.dialect,
                target,
                definition: None,
            }
            .read_reporter(text)
            .ok()?;
            Some(Gauge {
                asker: SpriteId(target as u32).into(),
                input,
            })
        };
        let (first, place) = (first.playable.project(), |name: &str| {
            project.sprite_index(name).unwrap_or(0)
        });
        let gauge = first
            .busiest_first()
            .into_iter()
            .map(|at| place(&first.targets[at].name))
            .find_map(read);
        self.chart = Chart::new(&self.timeline, gauge.clone());
        gauge.is_some()
    }

    fn show_scripts(&mut self, ui: &mut Ui, first: &CompiledVariant, typesetter: &mut Typesetter) {
        let scripts = self.scripts.get_or_insert_with(|| {
            let (changes, mut views) = (
                Changes::between([first, self.variant].map(|it| it.playable.project())),
                Vec::new(),
            );
            for script in &changes.scripts {
                let sides = script
                    .drawings(&changes, self.variant.dialect.language(), typesetter)
                    .into_iter()
                    .zip([first, self.variant]);
                let sides = sides.filter(|(drawing, _)| !drawing.lines.is_empty());
                views.extend(sides.map(|(drawing, owner)| {
                    (
                        printable(&format!("{} in {}", script.sprite, owner.name)),
                        BlockView::new(drawing),
                    )
                }));
            }
            views
        });
        if !scripts.is_empty() {
            ui.collapsing("Changed scripts", |ui| {
                for (at, (caption, view)) in scripts.iter_mut().enumerate() {
                    ui.weak(caption.as_str());
                    let room = ui.available_width();
                    ScrollArea::horizontal()
                        .id_salt(at)
                        .show(ui, |ui| view.show(ui, room, typesetter));
                }
            });
        }
    }
}

impl App for CompareWindow<'_> {
    fn size(&self) -> [f32; 2] {
        [1280.0, 720.0]
    }

    fn ui(&mut self, ui: &mut Ui, screen: &mut dyn Screen) {
        if let Some(debugging) = &mut self.debugging {
            let is_done = Panel::top("way back")
                .frame(theme::bar())
                .show(ui, |ui| ui.button("Back to the comparison").clicked())
                .inner;
            debugging.ui(ui, screen);
            self.painted = None;
            self.debugging
                .take_if(|_| is_done)
                .inspect(|_| ui.ctx().request_repaint());
            return;
        }
        for _ in 0..if self.playing {
            self.pace.frames_due(ui.ctx(), 1.0)
        } else {
            0
        } {
            self.step(LONGEST_WITHOUT_REDRAW);
        }
        let (before, room) = (self.frame, ui.available_size());
        Panel::top("toolbar")
            .frame(theme::bar())
            .show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui)));
        Panel::bottom("shared timeline")
            .frame(theme::bar())
            .show(ui, |ui| {
                time_view::scrubber(ui, self.frame, self.compared)
                    .inspect(|frame| self.pause_at(*frame));
            });
        if let Some(warnings) = &mut self.warnings {
            warnings.show(ui);
        }
        let differences = Panel::right("differences")
            .default_size(room.x * 0.28)
            .max_size(room.x * 0.36)
            .frame(theme::bar());
        differences.show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.differences(ui))
        });
        Panel::bottom("shared plot")
            .exact_size(room.y * 0.23)
            .frame(theme::bar())
            .show(ui, |ui| self.plot(ui));
        CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::BACKGROUND))
            .show(ui, |ui| self.stages(ui, screen));
        if self.frame != before || self.debugging.is_some() {
            ui.ctx().request_repaint();
        }
        if ui.input(|input| input.modifiers.command && input.key_pressed(Key::Q)) {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

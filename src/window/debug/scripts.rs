//! The chosen sprite's scripts as blocks, with the current one lit, breakpoints and counts.

use egui::{
    Align2, Color32, FontId, Rect, ScrollArea, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use rustc_hash::FxHashMap;

use crate::debugger::{Cause, Debugger};
use crate::engine::compile::{BlockId, SpriteId};
use crate::engine::vm::Identity;
use crate::model::diagnostic::Span;
use crate::output::picture::Typesetter;
use crate::output::picture::blocks::Drawing;
use crate::replay::subject::name_of;
use crate::replay::timeline::Moment;
use crate::window::block_view::{BlockView, rect_of};
use crate::window::theme;

/// The strip beside the blocks that holds their counts and breakpoints.
const GUTTER: f32 = 50.0;

#[derive(Default)]
pub struct Scripts {
    shown: Option<(SpriteId, BlockView, FxHashMap<Span, BlockId>)>,
    /// The moment whose block has been brought into view.
    followed: Option<Moment>,
}

impl Scripts {
    pub fn show(&mut self, ui: &mut Ui, debugger: &mut Debugger, typesetter: &mut Typesetter) {
        tabs(ui, debugger);
        ui.separator();
        let sprite = debugger.chosen.sprite;
        self.shown = self.shown.take().filter(|(shown, ..)| *shown == sprite);
        let (_, view, stops) = self.shown.get_or_insert_with(|| {
            let stacks = debugger.project().targets[sprite.index()]
                .scripts
                .iter()
                .map(|script| &script.blocks[..]);
            let stops = debugger
                .machine()
                .playable()
                .stops()
                .iter()
                .zip((0..).map(BlockId));
            let stops = stops
                .filter(|(stop, _)| stop.sprite == sprite)
                .map(|(stop, id)| (stop.block.span, id))
                .collect();
            (
                sprite,
                BlockView::new(Drawing::new(
                    stacks,
                    debugger.dialect.language(),
                    typesetter,
                )),
                stops,
            )
        });
        let now = debugger.timeline.now();
        let has_moved = self.followed.replace(now) != Some(now);
        let current = debugger.machine().place().map(|place| place.block);
        let runs = debugger.machine().block_runs();
        let room = ui.available_width() - GUTTER - 14.0;
        ScrollArea::both()
            .id_salt(sprite)
            .auto_shrink(false)
            .animated(false)
            .show(ui, |ui| {
                if view.drawing.lines.is_empty() {
                    ui.weak("This one has no scripts.");
                }
                let shown = ui.horizontal_top(|ui| {
                    ui.add_space(GUTTER);
                    view.show(ui, room, typesetter)
                });
                for line in view.drawing.lines.iter().filter(|line| !line.is_hat) {
                    let (Some(&block), rect) =
                        (stops.get(&line.span), shown.inner * rect_of(line.area))
                    else {
                        continue;
                    };
                    let row = Rect::from_min_max(
                        pos2(shown.inner.translation.x - GUTTER, rect.top()),
                        rect.max,
                    );
                    if current == Some(block) && has_moved {
                        ui.scroll_to_rect(
                            Rect::from_min_size(row.min, vec2(160.0, row.height()))
                                .expand2(vec2(0.0, 40.0)),
                            None,
                        );
                    }
                    if ui.is_rect_visible(row) {
                        decorate(
                            ui,
                            debugger,
                            block,
                            [row, rect],
                            runs[block.0 as usize],
                            current == Some(block),
                        );
                    }
                }
            });
    }
}

fn tabs(ui: &mut Ui, debugger: &mut Debugger) {
    let sprites =
        (0..debugger.project().targets.len() as u32).map(|index| Identity::from(SpriteId(index)));
    let clones = debugger
        .machine()
        .targets()
        .filter(|view| view.is_clone() && view.sprite() == debugger.chosen.sprite);
    let clones: Vec<_> = clones.map(|view| view.identity()).collect();
    let mut chosen = debugger.chosen;
    ScrollArea::vertical()
        .id_salt("sprites")
        .max_height(64.0)
        .show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for sprite in sprites {
                    let tab = ui.selectable_label(
                        chosen.sprite == sprite.sprite,
                        name_of(sprite, debugger.project()),
                    );
                    chosen = if tab.clicked() { sprite } else { chosen };
                }
                if !clones.is_empty() {
                    egui::ComboBox::from_id_salt("clones")
                        .selected_text(name_of(chosen, debugger.project()))
                        .show_ui(ui, |ui| {
                            for clone in clones {
                                ui.selectable_value(
                                    &mut chosen,
                                    clone,
                                    name_of(clone, debugger.project()),
                                );
                            }
                        });
                }
            })
        });
    debugger.chosen = chosen;
}

/// Marks one block, and lets a click set or clear its breakpoint. `row` is its `rect` with the
/// gutter.
fn decorate(
    ui: &mut Ui,
    debugger: &mut Debugger,
    block: BlockId,
    [row, rect]: [Rect; 2],
    runs: u64,
    is_current: bool,
) {
    let response = ui.interact(row, ui.id().with(block), Sense::CLICK);
    let span = debugger.stop(block).block.span;
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, debugger.source.quote(span)));
    let breakpoint = debugger
        .breakpoints
        .at(block)
        .map(|breakpoint| breakpoint.number);
    let painter = ui.painter();
    if breakpoint.is_some() || response.hovered() {
        let color = theme::BREAKPOINT.gamma_multiply(if breakpoint.is_some() { 1.0 } else { 0.3 });
        painter.circle_filled(pos2(row.left() + GUTTER - 4.0, row.center().y), 5.5, color);
    }
    let count = match runs {
        0 if debugger.timeline.now().frame == 0 => String::new(),
        0 => "never".to_owned(),
        1..10_000 => runs.to_string(),
        10_000..10_000_000 => format!("{}k", runs / 1000),
        _ => format!("{}M", runs / 1_000_000),
    };
    let ink = if runs == 0 { theme::ERROR } else { theme::INK }.gamma_multiply(0.7);
    painter.text(
        pos2(row.left() + GUTTER - 13.0, row.center().y),
        Align2::RIGHT_CENTER,
        count,
        FontId::proportional(11.0),
        ink,
    );
    if is_current {
        painter.rect_stroke(rect, 4.0, Stroke::new(4.5, theme::INK), StrokeKind::Outside);
        painter.rect_stroke(
            rect,
            4.0,
            Stroke::new(3.0, Color32::YELLOW),
            StrokeKind::Outside,
        );
    }
    let response = response.on_hover_ui(|ui| {
        _ = ui.label(format!(
            "Line {}. Click for a breakpoint.",
            debugger.source.line(span)
        ))
    });
    match breakpoint.filter(|_| response.clicked()) {
        Some(number) => _ = debugger.breakpoints.delete(number),
        None if response.clicked() => _ = debugger.breakpoints.add(Cause::Block(block)),
        None => {}
    }
}

//! The look that all windows share: colours, fonts and the buttons with pictures.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{
    Color32, Context, FontData, FontFamily, Frame, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

use crate::picture::Typesetter;
use crate::stage::Fonts;

pub const BACKGROUND: Color32 = Color32::from_rgb(0xe5, 0xf0, 0xff);
pub const PANEL: Color32 = Color32::from_rgb(0xf9, 0xfb, 0xff);
pub const INK: Color32 = Color32::from_rgb(0x3b, 0x42, 0x59);
pub const ACCENT: Color32 = Color32::from_rgb(0x85, 0x5c, 0xd6);
pub const ERROR: Color32 = Color32::from_rgb(0xb3, 0x26, 0x1e);

pub fn apply(context: &Context) {
    context.set_theme(egui::Theme::Light);
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = PANEL;
        style.visuals.widgets.noninteractive.fg_stroke.color = INK;
        style.visuals.selection.bg_fill = ACCENT.gamma_multiply(0.3);
        style.visuals.slider_trailing_fill = true;
        style.interaction.selectable_labels = false;
    });
}

/// Lets the window's own labels show this text. egui knows none of the machine's fonts by itself.
pub fn add_fonts_for(text: &str, context: &Context, typesetter: &mut Typesetter) {
    let foreign: std::collections::BTreeSet<char> =
        text.chars().filter(|letter| Fonts::to_show(letter.encode_utf8(&mut [0; 4])) == Fonts::WithSystem).collect();
    if foreign.is_empty() {
        return;
    }
    for (name, bytes, index) in typesetter.system_faces(&foreign.into_iter().take(2000).collect::<String>()) {
        let families = [FontFamily::Proportional, FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        context.add_font(FontInsert::new(&name, FontData { index, ..FontData::from_owned(bytes) }, families.into()));
    }
}

pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(vec2(8.0, 4.0))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Flag,
    Stop,
    Pause,
    Play,
}

/// `name` is what a screen reader calls it; the tooltip adds its key.
pub fn button(ui: &mut Ui, icon: Icon, name: &str, key: &str) -> Response {
    // It never takes the keyboard's focus, where the space bar would press it in the middle of a game.
    let (rect, response) = ui.allocate_exact_size(vec2(30.0, 30.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));
    if response.hovered() {
        ui.painter().rect_filled(
            rect,
            5.0,
            ACCENT.gamma_multiply(if response.is_pointer_button_down_on() { 0.3 } else { 0.15 }),
        );
    }
    icon.paint(ui.painter(), rect.center());
    response.on_hover_text(format!("{name} ({key})"))
}

impl Icon {
    fn paint(self, painter: &Painter, middle: Pos2) {
        let at = |x: f32, y: f32| pos2(middle.x + x, middle.y + y);
        let polygon = |points: &[[f32; 2]], color| {
            _ = painter.add(Shape::convex_polygon(
                points.iter().map(|[x, y]| at(*x, *y)).collect(),
                color,
                Stroke::NONE,
            ))
        };
        let bar = |left: f32, right: f32| {
            _ = painter.rect_filled(Rect::from_min_max(at(left, -7.0), at(right, 7.0)), 1.0, INK)
        };
        match self {
            Icon::Flag => {
                let green = Color32::from_rgb(0x4c, 0xbf, 0x56);
                polygon(&[[-7.0, -8.0], [-1.0, -10.0], [-1.0, 1.0], [-7.0, 3.0]], green);
                polygon(&[[-1.5, -10.0], [4.5, -7.5], [4.5, 3.5], [-1.5, 1.0]], green);
                polygon(&[[4.0, -7.5], [9.0, -9.0], [9.0, 2.0], [4.0, 3.5]], green);
                painter.line_segment(
                    [at(-7.5, -10.0), at(-7.5, 10.0)],
                    Stroke::new(2.0, Color32::from_rgb(0x38, 0x94, 0x3d)),
                );
            }
            Icon::Stop => {
                let corners = [
                    [-4.0, -9.0],
                    [4.0, -9.0],
                    [9.0, -4.0],
                    [9.0, 4.0],
                    [4.0, 9.0],
                    [-4.0, 9.0],
                    [-9.0, 4.0],
                    [-9.0, -4.0],
                ];
                polygon(&corners, Color32::from_rgb(0xec, 0x59, 0x59));
            }
            Icon::Pause => [-6.0, 2.0].into_iter().for_each(|left| bar(left, left + 4.0)),
            Icon::Play => polygon(&[[-5.0, -8.0], [8.0, 0.0], [-5.0, 8.0]], INK),
        }
    }
}

//! The look that all windows share: colours, fonts and the buttons with pictures.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{
    Color32, Context, Event, FontData, FontFamily, Frame, Key, KeyboardShortcut, ModifierNames,
    Modifiers, Sense, Ui, WidgetInfo, WidgetType, vec2,
};

use super::icons::Icon;
use super::lettering::Lettering;
use crate::engine::stage::Fonts;
use crate::replay::search::Direction;

pub const BACKGROUND: Color32 = Color32::from_rgb(0xe5, 0xf0, 0xff);
const PANEL: Color32 = Color32::from_rgb(0xf9, 0xfb, 0xff);
pub const INK: Color32 = Color32::from_rgb(0x3b, 0x42, 0x59);
pub const ACCENT: Color32 = Color32::from_rgb(0x85, 0x5c, 0xd6);
pub const NOTE: Color32 = Color32::from_rgb(0xff, 0xf6, 0xd6);
pub const BREAKPOINT: Color32 = Color32::from_rgb(0xe5, 0x39, 0x35);
pub const ERROR: Color32 = Color32::from_rgb(0xb3, 0x26, 0x1e);

pub fn apply(context: &Context) {
    context.add_plugin(Lettering::default());
    context.set_theme(egui::Theme::Light);
    let family = InsertFontFamily {
        family: FontFamily::Proportional,
        priority: FontPriority::Highest,
    };
    context.add_font(FontInsert::new(
        "sans",
        FontData::from_static(Fonts::sans_serif()),
        vec![family],
    ));
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = PANEL;
        style.visuals.widgets.noninteractive.fg_stroke.color = INK;
        style.visuals.selection.bg_fill = ACCENT.gamma_multiply(0.3);
        style.visuals.weak_text_color = Some(Color32::from_rgb(0x66, 0x6d, 0x85));
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.scroll.fade.strength = 0.0;
        style.visuals.slider_trailing_fill = true;
        style.interaction.selectable_labels = false;
    });
}

pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(vec2(8.0, 4.0))
}

/// A button with a key. Says whether either was pressed. `name` is what a screen reader calls it.
pub fn action(
    ui: &mut Ui,
    icon: Icon,
    direction: Direction,
    name: &str,
    (modifiers, key): (Modifiers, Key),
) -> bool {
    // It never takes the keyboard's focus, where the space bar would press it in the middle of a
    // game.
    let (rect, response) = ui.allocate_exact_size(vec2(30.0, 30.0), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), name));
    if response.hovered() {
        let strength = if response.is_pointer_button_down_on() {
            0.3
        } else {
            0.15
        };
        ui.painter()
            .rect_filled(rect, 5.0, ACCENT.gamma_multiply(strength));
    }
    icon.paint(ui.painter(), rect.center(), direction);
    let is_its_key = |event: &Event| matches!(event, Event::Key { key: down, pressed: true, modifiers: with, .. } if *down == key && with.matches_exact(modifiers));
    let shortcut = KeyboardShortcut::new(modifiers, key).format(&ModifierNames::NAMES, false);
    response
        .on_hover_text(format!("{name} ({shortcut})"))
        .clicked()
        || ui.is_enabled() && ui.input(|input| input.events.iter().any(is_its_key))
}

pub fn color([red, green, blue, _]: crate::output::picture::Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

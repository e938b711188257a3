//! Colours, type and spacing.

use egui::style::ScrollStyle;
use egui::{Color32, Context, FontDefinitions, FontId, Frame, Margin, Stroke, TextStyle, Theme, vec2};

pub const ACCENT: Color32 = Color32::from_rgb(0xff, 0xc8, 0x57);
pub const ALARM: Color32 = Color32::from_rgb(0xff, 0x8a, 0x80);
pub const SUCCESS: Color32 = Color32::from_rgb(0x7e, 0xdc, 0x8f);
/// Behind a warning of loss.
pub const CAUTION: Color32 = Color32::from_rgb(0x3a, 0x2d, 0x12);
pub const QUIET: Color32 = Color32::from_rgb(0x9a, 0xa3, 0xb5);
const PANEL: Color32 = Color32::from_rgb(0x1a, 0x1e, 0x29);
pub const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe6, 0xee);

pub fn apply(context: &Context) {
    let mut fonts = FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    context.set_fonts(fonts);
    context.set_theme(Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (kind, size) in
            [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0), (TextStyle::Heading, 18.0)]
        {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.5));
        style.spacing.item_spacing = vec2(6.0, 6.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.slider_width = 140.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = Color32::from_rgb(0x10, 0x13, 0x1b);
        visuals.selection.bg_fill = Color32::from_rgb(0x5c, 0x4a, 0x22);
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.weak_text_color = Some(QUIET);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        let fills = [(0x1a, 0x1e, 0x29), (0x2b, 0x31, 0x42), (0x3a, 0x42, 0x59), (0x48, 0x52, 0x6e)];
        let states = [&mut widgets.noninteractive, &mut widgets.inactive, &mut widgets.hovered, &mut widgets.active];
        for (widget, (r, g, b)) in states.into_iter().zip(fills) {
            widget.bg_fill = Color32::from_rgb(r, g, b);
            widget.weak_bg_fill = Color32::from_rgb(r, g, b);
            widget.fg_stroke.color = TEXT;
            widget.corner_radius = 4.into();
        }
        widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x2f, 0x36, 0x48);
    });
}

pub fn suit_fingers(context: &Context) {
    context.all_styles_mut(|style| {
        style.spacing.interact_size = vec2(44.0, 38.0);
        style.spacing.button_padding = vec2(11.0, 6.0);
        style.spacing.icon_width = 22.0;
        style.spacing.slider_rail_height = 10.0;
        style.spacing.scroll = ScrollStyle { bar_width: 12.0, ..ScrollStyle::solid() };
    });
}

pub fn bar() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 5))
}

pub fn panel() -> Frame {
    Frame::new().fill(PANEL).inner_margin(Margin::symmetric(12, 8))
}

pub fn colour([r, g, b]: [u8; 3]) -> Color32 {
    Color32::from_rgb(r, g, b)
}

/// Black or white, whichever shows on a colour.
pub fn ink(on: Color32) -> Color32 {
    if on.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE }
}

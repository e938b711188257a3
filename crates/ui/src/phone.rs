//! The bars and the panel on a narrow screen. The cells come first, and the panel is a sheet under them.

use crate::pages::{Panel, TABS, tab_name};
use crate::textures::Textures;
use crate::theme::{self, ACCENT};
use crate::toolbar;
use crate::widgets::{Page, count, shortened};
use cellweave_protocol::{Command, Frame, GROUPS, Request, StudioCommand, Tab};
use egui::{Align, Align2, Button, Context, FontId, Layout, Margin, RichText, TopBottomPanel, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;

const BUTTON_HEIGHT: f32 = 44.0;
/// Of the room that the bars leave.
const SHEET_SHARE: f32 = 0.52;
const SCRIPT_SHARE: f32 = 0.7;
/// No page can be laid out in less.
const LEAST_SHEET_WIDTH: f32 = 240.0;

pub fn show(context: &Context, page: &mut Page, frame: &Frame, panel: &mut Panel, textures: &mut Textures) {
    let bar = theme::bar().inner_margin(Margin::same(3));
    // The screen's keyboard takes half of it.
    if !context.wants_keyboard_input() || context.content_rect().height() > 600.0 {
        TopBottomPanel::top("top").frame(bar).show(context, |ui| top_bar(ui, page));
        TopBottomPanel::bottom("tabs").frame(bar).show(context, |ui| tabs(ui, page, frame));
    }
    let options = page.status.options;
    if options.panel && context.content_rect().width() >= LEAST_SHEET_WIDTH {
        let share = if options.tab == Tab::Script { SCRIPT_SHARE } else { SHEET_SHARE };
        let sheet = TopBottomPanel::bottom("sheet").exact_height((share * context.available_rect().height()).round());
        sheet.frame(theme::panel()).show(context, |ui| panel.page(ui, page, frame, textures));
    } else {
        TopBottomPanel::bottom("status").frame(theme::bar()).show(context, |ui| status(ui, page, frame));
    }
}

/// Of each of so many buttons that fill a row.
fn button_size(ui: &mut Ui, buttons: usize) -> Vec2 {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding = Vec2::ZERO;
    vec2(((ui.available_width() + 2.0) / buttons as f32 - 2.0).floor().max(0.0), BUTTON_HEIGHT)
}

fn top_bar(ui: &mut Ui, page: &mut Page) {
    let icon = |icon: &str| RichText::new(icon).size(22.0);
    let word = |word: &str| RichText::new(word).size(17.0);
    let buttons: [(RichText, Request); 6] = [
        (icon(icons::SKIP_BACK), Command::Restart.into()),
        (word("−1"), Command::StepBack.into()),
        (icon(if page.status.playing { icons::PAUSE } else { icons::PLAY }), Command::Play.into()),
        (word("+1"), Command::Step.into()),
        (icon(icons::ARROW_U_UP_LEFT), Command::Undo.into()),
        (icon(icons::SHARE_NETWORK), StudioCommand::Share.into()),
    ];
    ui.horizontal(|ui| {
        let size = button_size(ui, buttons.len() + 1);
        let menu = ui.add_sized(size, Button::new(icon(icons::LIST)));
        egui::Popup::menu(&menu).show(|ui| {
            GROUPS.into_iter().for_each(|group| _ = ui.menu_button(group, |ui| toolbar::menu(ui, page, group)));
        });
        for (label, request) in buttons {
            page.on_click(ui.add_sized(size, Button::new(label)), request);
        }
    });
}

/// A tap on the open one closes the sheet.
fn tabs(ui: &mut Ui, page: &mut Page, frame: &Frame) {
    ui.horizontal(|ui| {
        let size = button_size(ui, TABS.as_flattened().len());
        for &tab in TABS.as_flattened() {
            let icon = match tab {
                Tab::Paint => icons::PAINT_BRUSH,
                Tab::Rule => icons::SLIDERS_HORIZONTAL,
                Tab::Why => icons::QUESTION,
                Tab::World => icons::GLOBE,
                Tab::Library => icons::BOOKS,
                Tab::Script => icons::CODE,
                Tab::Finds => icons::MAGNIFYING_GLASS,
                Tab::Work => icons::FOLDER,
            };
            let is_open = page.status.options.shows(tab);
            let button = ui.add_sized(size, Button::new("").selected(is_open));
            let colour = if is_open { ACCENT } else { theme::TEXT };
            let name = egui::WidgetText::from(tab_name(tab, frame).size(10.5)).into_galley(
                ui,
                None,
                f32::INFINITY,
                egui::TextStyle::Small,
            );
            let painter = ui.painter();
            painter.text(
                button.rect.center_top() + vec2(0.0, 4.0),
                Align2::CENTER_TOP,
                icon,
                FontId::proportional(21.0),
                colour,
            );
            painter.galley(button.rect.center_bottom() - vec2(name.size().x / 2.0, name.size().y + 3.0), name, colour);
            page.on_click(button, if is_open { Command::Panel } else { Command::Tab(tab) });
        }
    });
}

fn status(ui: &mut Ui, page: &mut Page, frame: &Frame) {
    let status = page.status;
    ui.spacing_mut().interact_size.y = 20.0;
    ui.horizontal(|ui| {
        ui.label(RichText::new(shortened(&status.ruleset.title, 16)).color(ACCENT));
        ui.weak("Generation");
        ui.label(count(status.now.generation));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| match status.shown {
            _ if frame.recorded.is_some() => page.button(ui, "⏹ Stop", StudioCommand::EndRecording),
            Some(layer) => page.value(ui, layer, status.shading, status.brush.value),
            None => page.state(ui, status.brush.state),
        });
    });
    ui.horizontal(|ui| toolbar::timeline(ui, page));
}

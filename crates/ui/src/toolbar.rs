//! The menus and the controls of time, above the canvas.

use crate::theme::{ACCENT, QUIET};
use crate::widgets::{Page, count, is_narrow};
use cellweave_protocol::{Action, Command, GROUPS, Section, StudioCommand};
use egui::{Align, Align2, Button, FontId, Layout, ScrollArea, Sense, Stroke, Ui, vec2};

pub fn show(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        for group in GROUPS {
            ui.menu_button(group, |ui| menu(ui, page, group));
        }
        ui.separator();
        let play = if status.playing { "⏸" } else { "▶" };
        let time = [("⏮", Command::Restart), ("−1", Command::StepBack), (play, Command::Play), ("+1", Command::Step)];
        for (label, command) in time {
            page.on_click(ui.add(Button::new(label).min_size(vec2(26.0, 0.0))), command);
        }
        ui.separator();
        page.button(ui, "Slower", Command::Pace(2.0));
        page.button(ui, "Faster", Command::Pace(0.5));
        ui.separator();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            page.tab(ui, status.options.panel, "Panel", Command::Panel);
            page.button(ui, "Share", StudioCommand::Share);
            ui.add_space(6.0);
            timeline(ui, page);
        });
    });
}

pub fn menu(ui: &mut Ui, page: &mut Page, group: &str) {
    const BARS: f32 = 70.0;
    let room = ui.ctx().content_rect().height() - BARS;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| sections(ui, page, group));
}

fn sections(ui: &mut Ui, page: &mut Page, group: &str) {
    let keymap = page.status.keymap.clone();
    let actions: Vec<(&Action, String)> = keymap.list().filter(|(action, _)| action.group == group).collect();
    let mut previous = None;
    for entries in actions.chunk_by(|(one, _), (other, _)| one.section == other.section) {
        let section = entries[0].0.section;
        let are_both_submenus = matches!((previous, section), (Some(Section::Submenu(_)), Section::Submenu(_)));
        if previous.is_some() && !are_both_submenus {
            ui.separator();
        }
        previous = Some(section);
        match section {
            Section::Inline(_) => menu_entries(ui, page, entries),
            Section::Submenu(title) => _ = ui.menu_button(title, |ui| menu_entries(ui, page, entries)),
        }
    }
}

fn menu_entries(ui: &mut Ui, page: &mut Page, entries: &[(&Action, String)]) {
    ui.spacing_mut().item_spacing.y = 4.0;
    for (action, keys) in entries {
        if ui.add(Button::new(action.label).shortcut_text(if is_narrow(ui.ctx()) { "" } else { keys })).clicked() {
            page.ask(action.request.clone());
        }
    }
}

/// A strip of the generations that are kept, with a mark at the one that is shown. It takes the width that is left.
pub fn timeline(ui: &mut Ui, page: &mut Page) {
    const LEAST_WIDTH: f32 = 60.0;
    const TICKS: u8 = 20;
    if ui.available_width() < LEAST_WIDTH {
        return;
    }
    let first = *page.status.reachable.start();
    let last = *page.status.reachable.end();
    let (strip, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::click_and_drag());
    let track = strip.shrink2(vec2(4.0, 0.0));
    let painter = ui.painter();
    painter.rect_filled(strip, 3, ui.visuals().extreme_bg_color);
    for tick in 0..=TICKS {
        let x = track.lerp_inside(vec2(f32::from(tick) / f32::from(TICKS), 0.0)).x;
        painter.vline(x, strip.bottom() - 3.0..=strip.bottom(), Stroke::new(1.0, QUIET.gamma_multiply(0.6)));
    }
    let font = FontId::proportional(12.0);
    let in_full = format!("Rewind: generations {} to {}", count(first), count(last));
    let fits = painter.layout_no_wrap(in_full.clone(), font.clone(), QUIET).size().x < track.width() - 10.0;
    let caption = if fits && first < last { in_full } else { "Rewind".into() };
    painter.text(strip.center() - vec2(0.0, 1.0), Align2::CENTER_CENTER, caption, font, QUIET);
    if first == last {
        return;
    }
    let span = (last - first) as f64;
    let now = page.status.now.generation;
    let share = now.saturating_sub(first) as f64 / span;
    painter.vline(track.lerp_inside(vec2(share as f32, 0.0)).x, strip.y_range(), Stroke::new(3.0, ACCENT));
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = ((pointer.x - track.left()) / track.width()).clamp(0.0, 1.0);
        let generation = first.saturating_add((f64::from(share) * span).round() as u64);
        if generation != now || page.status.playing {
            page.ask(Command::Scrub(generation));
        }
    }
    response.on_hover_text("Drag through past generations");
}

//! The menus and the controls of time above the canvas, and the status bar below it.

use super::theme::{ACCENT, ALARM};
use super::widgets::{Page, count};
use cellweave_editor::{Command, GROUPS, Status};
use egui::{Align, Button, Layout, RichText, ScrollArea, Slider, Ui};

pub fn top(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        for group in GROUPS {
            ui.menu_button(group, |ui| ScrollArea::vertical().show(ui, |ui| menu(ui, page, group)));
        }
        page.button(ui, "Help", Command::Help);
        ui.separator();
        let play = if status.playing { "⏸" } else { "▶" };
        let slower = Command::Pace(2.0);
        let faster = Command::Pace(0.5);
        let time = [
            ("⟲", Command::Restart),
            ("⏮", Command::StepBack),
            (play, Command::Play),
            ("⏭", Command::Step),
            ("➖", slower),
            ("➕", faster),
        ];
        for (label, command) in time {
            page.on_click(ui.add(Button::new(label).min_size([26.0, 0.0].into())), command);
        }
        ui.separator();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            page.tab(ui, status.controls.panel, "Panel", Command::Panel);
            let mut generation = status.now.generation;
            let (first, last) = status.past;
            ui.spacing_mut().slider_width = (ui.available_width() - 12.0).max(0.0);
            if ui.available_width() > 40.0 {
                let slider = Slider::new(&mut generation, first..=last.max(first.saturating_add(1)))
                    .show_value(false)
                    .smart_aim(false);
                let slider = ui.add_enabled(first < last, slider).on_hover_text("Drag through past generations");
                page.commands.extend(
                    (slider.changed() && slider.is_pointer_button_down_on() || slider.clicked())
                        .then_some(Command::Scrub(generation)),
                );
            }
        });
    });
}

fn menu(ui: &mut Ui, page: &mut Page, group: &str) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for (action, keys) in page.status.keymap.list().filter(|(action, _)| action.group == group) {
        page.commands
            .extend(ui.add(Button::new(action.label).shortcut_text(keys)).clicked().then(|| action.command.clone()));
    }
}

fn speed(status: &Status) -> String {
    let (asked, measured) = status.speed;
    let (rate, limit) =
        if status.playing && measured > 0.0 && measured < 0.8 * asked { (measured, " at most") } else { (asked, "") };
    match rate {
        ..0.95 => format!("{:.1} s each{limit}", 1.0 / rate),
        ..9.5 => format!("{rate:.1}/s{limit}"),
        ..1e9 => format!("{}/s{limit}", count(rate.round() as u64)),
        _ => format!("{rate:.1e}/s{limit}"),
    }
}

pub fn status(ui: &mut Ui, page: &Page, recorded: Option<u64>) {
    let status = page.status;
    // A field only grows while it is shown, so that those after it do not jitter with its digits.
    let field = |ui: &mut Ui, name: &str, value: String| {
        let id = ui.id().with((name, status.entry.title()));
        let left = ui.cursor().left();
        ui.weak(name);
        ui.label(value);
        let width = ui.cursor().left() - left;
        let widest = ui.data_mut(|data| {
            let widest = data.get_temp_mut_or(id, width);
            *widest = if *widest > width + 40.0 { width } else { widest.max(width) };
            *widest
        });
        ui.add_space(widest - width + 8.0);
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        ui.label(RichText::new(status.entry.title().chars().take(24).collect::<String>()).color(ACCENT));
        ui.add_space(8.0);
        field(ui, "Generation", count(status.now.generation));
        field(ui, "Population", count(status.now.census[1..].iter().sum::<u128>()));
        field(ui, if status.playing { "Playing" } else { "Paused" }, speed(status));
        ui.weak("Brush");
        page.state(ui, status.controls.state);
        ui.add_space(8.0);
        if let Some(frames) = recorded {
            ui.colored_label(ALARM, format!("⏺ GIF, {frames} frames"));
        }
        if status.compiling {
            ui.weak("Compiling…");
        }
        let Some(probe) = &status.probe else { return };
        let mut text = format!("({}, {})  state {}", probe.place.0, probe.place.1, page.name(probe.state));
        if let Some((value, (east, north))) = probe.on_map {
            let value = if value.is_nan() { "no data".into() } else { (value as f32).to_string() };
            text = format!("{value} at {east:.2}, {north:.2}   {text}");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add(egui::Label::new(RichText::new(text).weak()).truncate())
        });
    });
}

//! The menus and the controls of time above the canvas, and the status bar below it.

use super::layers::brief;
use super::theme::{ACCENT, ALARM};
use super::widgets::{Page, count};
use cellweave_editor::{Command, GROUPS, MapReading, Probe, Speed, Status};
use cellweave_engine::Number;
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
            page.tab(ui, status.options.panel, "Panel", Command::Panel);
            scrubber(ui, page);
        });
    });
}

/// The slider over past generations. It takes all the width that is left.
fn scrubber(ui: &mut Ui, page: &mut Page) {
    if ui.available_width() <= 40.0 {
        return;
    }
    let mut generation = page.status.now.generation;
    let first = *page.status.reachable.start();
    let last = *page.status.reachable.end();
    ui.spacing_mut().slider_width = ui.available_width() - 12.0;
    let slider =
        Slider::new(&mut generation, first..=last.max(first.saturating_add(1))).show_value(false).smart_aim(false);
    let response = ui.add_enabled(first < last, slider).on_hover_text("Drag through past generations");
    if (response.changed() && response.is_pointer_button_down_on()) || response.clicked() {
        page.ask(Command::Scrub(generation));
    }
}

fn menu(ui: &mut Ui, page: &mut Page, group: &str) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for (action, keys) in page.status.keymap.list().filter(|(action, _)| action.group == group) {
        if ui.add(Button::new(action.label).shortcut_text(keys)).clicked() {
            page.ask(action.request.clone());
        }
    }
}

fn speed(status: &Status) -> String {
    let Speed { asked, measured } = status.speed;
    let shortfall = measured.filter(|&measured| status.playing && measured < 0.8 * asked);
    let rate = shortfall.unwrap_or(asked);
    let limit = if shortfall.is_some() { " at most" } else { "" };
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
        let id = ui.id().with((name, status.ruleset.title()));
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
        ui.label(RichText::new(status.ruleset.title().chars().take(24).collect::<String>()).color(ACCENT));
        ui.add_space(8.0);
        field(ui, "Generation", count(status.now.generation));
        match status.shown {
            Some(layer) => field(ui, "Mean", brief(Number::Real(status.now.layers[layer].mean))),
            None => field(ui, "Population", count(status.now.population())),
        }
        field(ui, if status.playing { "Playing" } else { "Paused" }, speed(status));
        ui.weak("Brush");
        match status.shown {
            Some(layer) => page.value(ui, layer, status.shading, status.brush.value),
            None => page.state(ui, status.brush.state),
        }
        ui.add_space(8.0);
        if let Some(frames) = recorded {
            ui.colored_label(ALARM, format!("⏺ GIF, {frames} frames"));
        }
        if status.compiling {
            ui.weak("Compiling…");
        }
        if let Some(probe) = &status.probe {
            let text = RichText::new(pointed_cell(page, probe)).weak();
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(egui::Label::new(text).truncate()));
        }
    });
}

fn pointed_cell(page: &Page, probe: &Probe) -> String {
    let (x, y) = probe.place;
    let layers = page.status.ruleset.rule.layers().iter().zip(&probe.values);
    let values: String = layers.map(|(info, &value)| format!("  {} {}", info.name, brief(value))).collect();
    let cell = format!("({x}, {y})  state {}{values}", page.name(probe.state));
    let Some(MapReading { value, coordinates }) = probe.on_map else { return cell };
    let value = if value.is_nan() { "no data".into() } else { (value as f32).to_string() };
    format!("{value} at {:.2}, {:.2}   {cell}", coordinates.east, coordinates.north)
}

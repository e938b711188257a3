//! The bar below the canvas.

use crate::pages::layers::brief;
use crate::theme::{ACCENT, ALARM};
use crate::widgets::{Page, count, shortened};
use cellweave_protocol::{Command, Dialog, Frame, MapReading, Number, Probe, Speed, Status, StudioCommand, Tab};
use egui::{Align, Button, Layout, RichText, Ui};

const TITLE_CHARACTERS: usize = 22;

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

/// As pixels to cells.
fn zoom(scale: f64) -> String {
    let brief =
        |ratio: f64| if ratio < 9.95 { format!("{:.1}", ratio).replace(".0", "") } else { count(ratio.round() as u64) };
    if scale >= 1.0 { format!("{}:1", brief(scale)) } else { format!("1:{}", brief(1.0 / scale)) }
}

pub fn show(ui: &mut Ui, page: &mut Page, frame: &Frame) {
    let status = page.status;
    // A field only grows while it is shown, so that those after it do not jitter with its digits.
    let field = |ui: &mut Ui, name: &str, value: String| {
        let id = ui.id().with((name, &status.ruleset.title));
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
        let title = &status.ruleset.title;
        ui.label(RichText::new(shortened(title, TITLE_CHARACTERS)).color(ACCENT)).on_hover_text(title);
        ui.add_space(8.0);
        if let Some(frames) = frame.recorded {
            let stop = Button::new(RichText::new("⏹ Stop").color(ALARM)).small();
            page.on_click(ui.add(stop), StudioCommand::EndRecording);
            field(ui, "Frames", count(frames));
        }
        field(ui, "Generation", count(status.now.generation));
        match status.shown {
            Some(layer) => field(ui, "Mean", brief(Number::Float(status.now.layers[layer].mean))),
            None => field(ui, "Population", count(status.now.population())),
        }
        match status.goal {
            Some(goal) => field(ui, "Going to", count(goal)),
            None => field(ui, if status.playing { "Playing" } else { "Paused" }, speed(status)),
        }
        field(ui, "Zoom", zoom(status.view.scale));
        ui.weak("Brush");
        match status.shown {
            Some(layer) => page.value(ui, layer, status.shading, status.brush.value),
            None => page.state(ui, status.brush.state),
        }
        ui.add_space(8.0);

        let work = [
            (status.compiling, "Compiling…"),
            (frame.is_inventing, "Inventing…"),
            (frame.finds.is_identifying, "Identifying…"),
        ];
        if let Some((_, words)) = work.into_iter().find(|(goes_on, _)| *goes_on) {
            ui.weak(words);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            signpost(ui, page, "Help", Command::Dialog(Dialog::Help));
            match &status.probe {
                Some(probe) => _ = ui.add(egui::Label::new(RichText::new(pointed_cell(page, probe)).weak()).truncate()),
                None => signpost(ui, page, "Library", Command::Tab(Tab::Library)),
            }
        });
    });
}

/// A way to something that a newcomer needs, with its key, where there is room for it.
fn signpost(ui: &mut Ui, page: &mut Page, name: &str, command: Command) {
    const WIDTH: f32 = 74.0;
    if ui.available_width() >= WIDTH {
        let key = page.status.keymap.hint(&command.clone().into());
        page.on_click(ui.add(Button::new(format!("{name} ({key})")).small()), command);
    }
}

fn pointed_cell(page: &Page, probe: &Probe) -> String {
    let (x, y) = probe.place;
    let layers = page.status.ruleset.layers.iter().zip(&probe.values);
    let values: String = layers.map(|(info, &value)| format!("  {} {}", info.name, brief(value))).collect();
    let cell = format!("({x}, {y})  state {}{values}", page.name(probe.state));
    let Some(MapReading { value, coordinates }) = probe.on_map else { return cell };
    let value = if value.is_nan() { "no data".into() } else { (value as f32).to_string() };
    format!("{value} at {:.2}, {:.2}   {cell}", coordinates.east, coordinates.north)
}

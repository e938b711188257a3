//! The Rule page: what the ruleset is, its params, and what it does to the counts.

use super::plots;
use super::widgets::{Page, heading};
use cellweave_editor::{Command, Outside};
use cellweave_scene::Code;
use egui::{Slider, SliderClamping, Ui};

pub fn show(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    let entry = &page.status.entry;
    ui.heading(entry.title());
    if !entry.info.about.is_empty() {
        ui.weak(&entry.info.about);
    }
    ui.horizontal_wrapped(|ui| {
        if matches!(entry.source.code, Code::Script { .. }) {
            page.button(ui, "Edit script", Command::Outside(Outside::EditScript));
        }
        page.button(ui, "New script", Command::Outside(Outside::NewScript));
        if entry.has_start() {
            page.button(ui, "Own start", Command::FreshStart);
        }
    });
    if !entry.params.is_empty() {
        heading(ui, "Params");
    }
    ui.spacing_mut().slider_width = ui.available_width() - 84.0;
    for param in &entry.params {
        let mut value = status.chosen.get(&param.name).copied().unwrap_or(param.value);
        ui.label(&param.name);
        let tiny = param.default > 0.0 && param.high > 100.0 * param.default;
        let slider = Slider::new(&mut value, param.low..=param.high).clamping(SliderClamping::Edits);
        let slider = if param.integer {
            slider.integer()
        } else {
            slider.custom_formatter(|value, _| (value as f32).to_string())
        };
        let slider = slider.logarithmic(tiny || param.high - param.low > 1e4).smallest_positive(if tiny {
            param.default / 30.0
        } else {
            1.0
        });
        page.commands.extend(ui.add(slider).changed().then(|| Command::Param(param.name.clone(), value)));
    }
    heading(ui, "Cells in each state");
    plots::counts(ui, page);
}

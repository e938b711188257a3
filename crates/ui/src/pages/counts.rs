//! The check boxes of a B/S or Generations rule.

use crate::widgets::{Page, heading};
use cellweave_protocol::{Totalistic, WanderCommand};
use egui::{Checkbox, DragValue, Grid, Ui};

pub fn show(ui: &mut Ui, page: &mut Page, rule: &Totalistic) {
    let mut changed = rule.clone();
    heading(ui, "Live neighbours");
    Grid::new("counts").min_col_width(0.0).spacing([5.0, 3.0]).show(ui, |ui| {
        ui.label("");
        (0..rule.birth.len()).for_each(|count| _ = ui.weak(format!(" {count}")));
        ui.end_row();
        for (name, list) in [("Born", &mut changed.birth), ("Survives", &mut changed.survival)] {
            ui.label(name);
            list.iter_mut().for_each(|has| _ = ui.add(Checkbox::without_text(has)));
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        ui.label("States");
        ui.add(DragValue::new(&mut changed.states).range(2..=256).speed(0.05).update_while_editing(false));
        ui.weak(rule.to_string());
    });
    if changed != *rule {
        page.ask(WanderCommand::Recount(changed));
    }
}

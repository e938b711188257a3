//! The World page: size, edges, colours and organisms.

use super::plots;
use super::widgets::{Page, count, heading};
use cellweave_core::Edges;
use cellweave_editor::{Command, Outside, Tool};
use cellweave_picture::Style;
use cellweave_scene::Colouring;
use egui::{Button, ComboBox, DragValue, Slider, Ui};

/// A size that is being typed, and the world's size when that began.
#[derive(Default)]
pub struct Draft {
    size: (usize, usize),
    from: (usize, usize),
}

impl Draft {
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page) {
        let status = page.status;
        if let Some(summary) = &status.now.organisms {
            heading(ui, &format!("{} organisms, coloured by", count(summary.count as u64)));
            ui.horizontal(|ui| {
                Colouring::ALL.into_iter().for_each(|(one, name)| {
                    page.choice(ui, one == status.controls.colouring, name, Command::Colouring(one))
                });
            });
            plots::organisms(ui, page);
            ui.horizontal(|ui| {
                page.choice(ui, status.controls.tool == Tool::Organisms, "Drop more", Command::Use(Tool::Organisms));
                page.button(ui, "Remove all", Command::RemoveOrganisms);
            });
        }
        self.shape(ui, page);
        heading(ui, "View");
        ui.horizontal(|ui| {
            page.button(ui, "Fit", Command::Fit);
            page.choice(ui, status.controls.follow, "Follow", Command::Follow);
            if status.edges == Edges::Globe {
                page.choice(ui, status.view.ball.is_some(), "Ball", Command::Ball);
            }
        });
        colours(ui, page);
        ui.add_space(10.0);
        page.button(ui, "Write these settings to config.toml", Command::Outside(Outside::WriteConfig));
    }

    fn shape(&mut self, ui: &mut Ui, page: &mut Page) {
        let status = page.status;
        if self.from != status.size {
            *self = Self { size: status.size, from: status.size };
        }
        heading(ui, if status.edges == Edges::Infinite { "Size of a start" } else { "Size" });
        ui.add_enabled_ui(!status.has_map, |ui| {
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut self.size.0).range(1..=1 << 20));
                ui.label("x");
                ui.add(DragValue::new(&mut self.size.1).range(1..=1 << 20));
                page.on_click(
                    ui.add_enabled(self.size != status.size, Button::new("Resize")),
                    Command::Reshape(self.size, status.edges),
                );
            })
        });
        ComboBox::from_label("Edges").selected_text(status.edges.name()).show_ui(ui, |ui| {
            Edges::NAMED.into_iter().for_each(|(name, edges)| {
                page.tab(ui, edges == status.edges, name, Command::Reshape(status.size, edges))
            });
        });
    }
}

fn colours(ui: &mut Ui, page: &mut Page) {
    let look = &page.status.look;
    let mut style = page.status.look.style;
    let mut ends = [look.states[0], look.states[look.states.len() - 1]];
    let pick =
        |ui: &mut Ui, colour: &mut [u8; 3], name: &str| (ui.color_edit_button_srgb(colour).changed(), ui.label(name)).0;
    heading(ui, "Colours");
    ui.horizontal(|ui| {
        if pick(ui, &mut ends[0], "Dead") | pick(ui, &mut ends[1], "Alive") {
            [style.dead, style.alive] = ends.map(Some);
        }
    });
    ui.horizontal(|ui| pick(ui, &mut style.background, "Background"));
    ui.add(Slider::new(&mut style.gap, 0..=8).clamping(egui::SliderClamping::Edits).text("Gap"));
    if style.dead.or(style.alive).is_some() && ui.button("Use the ruleset's colours").clicked() {
        style = Style { dead: None, alive: None, ..style };
    }
    page.commands.extend((style != look.style).then_some(Command::Restyle(style)));
}

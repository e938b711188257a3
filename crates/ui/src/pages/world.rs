//! The World page: size, edges, colours and organisms.

use super::{colours, plots};
use crate::widgets::{Page, count, heading, labelled};
use cellweave_protocol::{Colouring, Command, Edges, Size, StudioCommand, Tool};
use egui::{Button, ComboBox, DragValue, Ui};

const MAX_SIDE: usize = 1 << 20;

#[derive(Default)]
pub struct WorldPage {
    /// A size that is being typed, and the world's size when that began.
    size: Size,
    from: Size,
    coloured_state: u8,
}

impl WorldPage {
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page) {
        let status = page.status;
        if let Some(summary) = &status.now.organisms {
            heading(ui, &format!("{} organisms, coloured by", count(summary.count as u64)));
            organisms(ui, page);
        }
        self.shape(ui, page);
        heading(ui, "View");
        ui.horizontal(|ui| {
            page.button(ui, "Fit", Command::Fit);
            page.choice(ui, status.follows, "Follow", Command::Follow);
            if status.edges == Edges::Globe {
                page.choice(ui, status.view.ball.is_some(), "Ball", Command::Ball);
            }
        });
        colours::show(ui, page, &mut self.coloured_state);
        ui.add_space(10.0);
        page.button_if_possible(ui, "Write these settings to config.toml", StudioCommand::WriteConfig);
    }

    fn shape(&mut self, ui: &mut Ui, page: &mut Page) {
        let status = page.status;
        if self.from != status.size {
            self.size = status.size;
            self.from = status.size;
        }
        heading(ui, if status.edges == Edges::Infinite { "Size of a start" } else { "Size" });
        ui.add_enabled_ui(!status.is_sized_by_files, |ui| {
            ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut self.size.width).range(1..=MAX_SIDE));
                ui.label("x");
                ui.add(DragValue::new(&mut self.size.height).range(1..=MAX_SIDE));
                let resize = ui.add_enabled(self.size != status.size, Button::new("Resize"));
                page.on_click(resize, Command::Reshape(self.size, status.edges));
            })
        });
        let choices = |ui: &mut Ui| {
            for (name, edges) in Edges::NAMED {
                page.tab(ui, edges == status.edges, name, Command::Reshape(status.size, edges));
            }
        };
        labelled(ui, "Edges", |ui| {
            ComboBox::from_id_salt("edges").selected_text(status.edges.name()).show_ui(ui, choices)
        });
    }
}

fn organisms(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    ui.horizontal(|ui| {
        for (colouring, name) in Colouring::ALL {
            page.choice(ui, colouring == status.options.colouring, name, Command::Colouring(colouring));
        }
    });
    plots::organisms(ui, page);
    ui.horizontal(|ui| {
        page.choice(ui, status.brush.tool == Tool::Organisms, "Drop more", Command::Use(Tool::Organisms));
        page.button(ui, "Remove all", Command::RemoveOrganisms);
    });
}

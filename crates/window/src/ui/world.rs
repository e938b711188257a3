//! The World page: size, edges, colours and organisms.

use super::plots;
use super::widgets::{Page, count, heading};
use cellweave_editor::{Command, StudioCommand, Tool};
use cellweave_engine::{Edges, Size};
use cellweave_picture::Style;
use cellweave_scene::Colouring;
use egui::{Button, ComboBox, DragValue, Slider, SliderClamping, Ui};

const MAX_SIDE: usize = 1 << 20;

/// A size that is being typed, and the world's size when that began.
#[derive(Default)]
pub struct Draft {
    size: Size,
    from: Size,
}

impl Draft {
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
        colours(ui, page);
        ui.add_space(10.0);
        page.button(ui, "Write these settings to config.toml", StudioCommand::WriteConfig);
    }

    fn shape(&mut self, ui: &mut Ui, page: &mut Page) {
        let status = page.status;
        if self.from != status.size {
            *self = Self { size: status.size, from: status.size };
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
        ComboBox::from_label("Edges").selected_text(status.edges.name()).show_ui(ui, |ui| {
            for (name, edges) in Edges::NAMED {
                page.tab(ui, edges == status.edges, name, Command::Reshape(status.size, edges));
            }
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

fn colours(ui: &mut Ui, page: &mut Page) {
    let look = &page.status.look;
    let ruleset = &page.status.ruleset;
    let name = &ruleset.source.name;
    let mut style = look.style.clone();
    let mut stops = look.stops.clone();
    heading(ui, "This ruleset's colours");
    ui.horizontal_wrapped(|ui| {
        for stop in &mut stops {
            ui.color_edit_button_srgb(stop).on_hover_text("These are spread over the states, from 0 on the left");
        }
    });
    if stops != look.stops {
        style.palettes.insert(name.clone(), stops);
    }
    if style.palettes.contains_key(name) {
        if ui.button("Reset them").clicked() {
            style.palettes.remove(name);
        }
    } else if style.dead.or(style.alive).is_some() && ui.button("Use the ruleset's colours").clicked() {
        style = Style { dead: None, alive: None, ..style };
    }
    heading(ui, "Around the cells");
    ui.horizontal(|ui| {
        ui.color_edit_button_srgb(&mut style.background);
        ui.label("Background");
    });
    ui.add(Slider::new(&mut style.gap, 0..=8).clamping(SliderClamping::Edits).text("Gap"));
    if style != look.style {
        page.ask(Command::Restyle(style));
    }
}

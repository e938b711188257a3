//! The Library page: the rulesets with their pictures, and a box for a rule string.

use super::theme::ACCENT;
use super::widgets::Page;
use cellweave_editor::Command;
use cellweave_studio::Preview;
use egui::{ColorImage, Frame, Image, Key, RichText, Sense, TextEdit, TextureHandle, TextureOptions, Ui, UiBuilder};
use std::sync::Arc;

#[derive(Default)]
pub struct Browser {
    typed: String,
    shown: Arc<Vec<Preview>>,
    textures: Vec<Option<TextureHandle>>,
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page, previews: &Arc<Vec<Preview>>) {
        if !Arc::ptr_eq(&self.shown, previews) {
            let texture = |preview: &Preview| {
                let size = [Preview::SIZE.width, Preview::SIZE.height];
                let image = ColorImage::from_rgba_unmultiplied(size, preview.pixels.as_ref()?.as_flattened());
                Some(ui.ctx().load_texture(&preview.name, image, TextureOptions::LINEAR))
            };
            self.textures = previews.iter().map(texture).collect();
            self.shown = previews.clone();
        }
        ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut self.typed)
                .hint_text("A rule string, as B36/S23")
                .desired_width(ui.available_width() - 56.0);
            let entered = ui.add(edit).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if (ui.button("Run").clicked() || entered) && !self.typed.trim().is_empty() {
                page.ask(Command::Ruleset(self.typed.trim().into()));
            }
        });
        let mut keep_cells = page.status.options.keep_cells;
        page.on_click(ui.checkbox(&mut keep_cells, "Keep the cells"), Command::KeepCells);
        if previews.is_empty() {
            ui.weak("Drawing the previews…");
        }
        for (preview, texture) in previews.iter().zip(&self.textures) {
            let chosen = preview.name == page.status.ruleset.source.name;
            let row = ui.scope_builder(UiBuilder::new().id_salt(&preview.name).sense(Sense::CLICK), |ui| {
                let fill = if ui.response().hovered() || chosen {
                    ui.visuals().widgets.inactive.bg_fill
                } else {
                    ui.visuals().panel_fill
                };
                Frame::new()
                    .fill(fill)
                    .corner_radius(4)
                    .inner_margin(4)
                    .show(ui, |ui| entry(ui, preview, texture.as_ref(), chosen));
            });
            page.on_click(row.response, Command::Ruleset(preview.name.clone()));
        }
    }
}

fn entry(ui: &mut Ui, preview: &Preview, texture: Option<&TextureHandle>, chosen: bool) {
    ui.set_width(ui.available_width());
    ui.horizontal_top(|ui| {
        if let Some(texture) = texture {
            ui.add(Image::new(texture).fit_to_exact_size([96.0, 60.0].into()).corner_radius(3));
        }
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let title = RichText::new(&preview.title);
            ui.label(if chosen { title.color(ACCENT) } else { title });
            ui.label(RichText::new(&preview.about).small().weak());
        });
    });
}

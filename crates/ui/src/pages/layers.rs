//! Layers: choosing one, its legend, the brush's value, and what its functions make of a cell.

use super::neighbourhood::{Tile, readings, tiles};
use crate::theme;
use crate::widgets::{Page, heading, labelled, swatch};
use cellweave_protocol::{CELLS, Command, LayerInfo, LayerStory, Number, Role, Shading, Style, Tab, Tiling};
use egui::{
    Align, Align2, Area, Color32, Context, Frame, Layout, Rect, Response, Sense, Slider, SliderClamping, Ui, Vec2, vec2,
};

const LEGEND_WIDTH: f32 = 150.0;

/// With four digits, which is as much as a reader takes in.
pub fn brief(number: Number) -> String {
    match number {
        Number::Float(float) if float.is_nan() => "missing".into(),
        Number::Float(float) if float != 0.0 && !(1e-4..1e7).contains(&float.abs()) => format!("{float:.3e}"),
        Number::Float(float) => format!("{float:.3e}").parse().unwrap_or(float).to_string(),
        Number::Integer(integer) => integer.to_string(),
    }
}

impl Page<'_> {
    fn info(&self, layer: usize) -> &LayerInfo {
        &self.status.ruleset.layers[layer]
    }

    fn shade(&self, layer: usize, shading: Shading, value: f64) -> Color32 {
        theme::colour(self.status.look.ramps[layer].0[usize::from(shading.shade(value))])
    }

    /// A value's colour with its number beside it.
    pub fn value(&self, ui: &mut Ui, layer: usize, shading: Shading, value: f64) {
        swatch(ui, self.shade(layer, shading, value), Vec2::splat(14.0), false);
        ui.label(brief(self.info(layer).range.number(value)));
    }
}

pub fn chooser(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    let has_cells = status.ruleset.moves_cells || status.shown.is_none() || status.now.population() > 0;
    if status.ruleset.layers.len() + usize::from(has_cells) < 2 {
        return status.ruleset.layers.iter().for_each(|only| heading(ui, &only.name));
    }
    heading(ui, "Layer");
    ui.horizontal_wrapped(|ui| {
        if has_cells {
            page.choice(ui, status.shown.is_none(), CELLS, Command::Show(None));
        }
        for (layer, info) in status.ruleset.layers.iter().enumerate() {
            page.choice(ui, status.shown == Some(layer), &info.name, Command::Show(Some(layer)));
        }
    });
}

/// The colours of the layer that is shown, with the values at their ends.
fn ramp(ui: &mut Ui, page: &Page, layer: usize, width: f32, sense: Sense) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 14.0), sense);
    let shades = &page.status.look.ramps[layer].0[1..];
    let mut mesh = egui::Mesh::default();
    for (number, &colour) in shades.iter().enumerate() {
        let [left, right] = [number, number + 1].map(|edge| rect.left() + width * edge as f32 / shades.len() as f32);
        mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, rect.y_range()), theme::colour(colour));
    }
    ui.painter().add(mesh);
    let Shading { low, high } = page.status.shading;
    let [low, high] = [low, high].map(|end| brief(page.info(layer).range.number(end)));
    ui.allocate_ui_with_layout(vec2(width, 14.0), Layout::left_to_right(Align::Min), |ui| {
        ui.weak(low);
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| ui.weak(high));
    });
    response
}

/// Over the canvas's top right corner, unless the Paint page has it.
pub fn legend(context: &Context, page: &Page, canvas: Rect) {
    let Some(layer) = page.status.shown.filter(|_| !page.status.options.shows(Tab::Paint)) else { return };
    let area = Area::new("legend".into()).pivot(Align2::RIGHT_TOP).fixed_pos(canvas.right_top() + vec2(-10.0, 10.0));
    area.interactable(false).show(context, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(&page.info(layer).name);
            ramp(ui, page, layer, LEGEND_WIDTH, Sense::hover());
        });
    });
}

/// What takes the place of the states on the Paint page.
pub fn palette(ui: &mut Ui, page: &mut Page, layer: usize) {
    let LayerInfo { range, role, .. } = *page.info(layer);
    let Shading { low, high } = page.status.shading;
    let bar = ramp(ui, page, layer, ui.available_width(), Sense::click_and_drag());
    if range.is_float() && page.status.view.tiling == Tiling::Square && page.status.view.ball.is_none() {
        smoothness(ui, page);
    }
    if role == Role::Derived {
        ui.weak("It is derived from the others, so it cannot be painted.");
        return;
    }
    if let Some(pointer) = bar.interact_pointer_pos() {
        let share = ((pointer.x - bar.rect.left()) / bar.rect.width()).clamp(0.0, 1.0);
        page.ask(Command::Value(low + (high - low) * f64::from(share)));
    }
    let mut value = page.status.brush.value;
    let slider = Slider::new(&mut value, low..=high).clamping(SliderClamping::Never);
    if labelled(ui, "Value", |ui| ui.add(slider.custom_formatter(|value, _| brief(range.number(value))))).changed() {
        page.ask(Command::Value(value));
    }
}

fn smoothness(ui: &mut Ui, page: &mut Page) {
    let style = &page.status.look.style;
    labelled(ui, "Drawn", |ui| {
        for (label, smooth) in [("As squares", false), ("Smoothly", true)] {
            page.choice(ui, style.smooth == smooth, label, Command::Restyle(Style { smooth, ..style.clone() }));
        }
    });
}

/// A part of the Why page.
pub fn story(ui: &mut Ui, page: &Page, layer: usize, story: &LayerStory) {
    let LayerInfo { name, role, series, .. } = page.info(layer);
    let LayerStory { around, shading, accounts, result } = story;
    heading(ui, &format!("Layer {name}"));
    let said = |ui: &mut Ui, words: &str, value: f64| {
        ui.horizontal(|ui| {
            ui.label(words);
            page.value(ui, layer, *shading, value);
        });
    };
    ui.horizontal_top(|ui| {
        if *role == Role::Stepped && around.iter().any(|(offset, _)| *offset != (0, 0)) {
            let tile = |&(offset, value)| Tile {
                offset,
                colour: page.shade(layer, *shading, value),
                state: None,
                is_read: true,
            };
            tiles(ui, page, &Vec::from_iter(around.iter().map(tile)), 72.0);
        }
        ui.vertical(|ui| {
            let present = around.last().map_or(*result, |&(_, value)| value);
            let words = match role {
                Role::Constant if series.is_some() => "In this frame it is",
                Role::Constant if page.status.ruleset.written[layer] => "Until a turn writes it, it is",
                Role::Constant => "It stays",
                Role::Stepped => "It is",
                Role::Derived => "It is derived as",
            };
            said(ui, words, present);
            if *role == Role::Stepped {
                said(ui, "It will become", *result);
            }
        });
    });
    for (number, account) in (1..).zip(accounts) {
        if accounts.len() > 1 {
            said(ui, &format!("Condition {number} gives"), account.result);
        }
        readings(ui, account);
    }
}

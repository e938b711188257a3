//! The Paint page: the palette, the tools, stamps and the selection.

use super::layers;
use crate::widgets::{Page, count, heading, labelled, swatch};
use cellweave_protocol::{
    Brush, Command, DesktopCommand, FindCommand, PasteMode, Shape, StampSource, Symmetry, Tool, Turn,
};
use egui::{Align, Button, ComboBox, Layout, RichText, Slider, Ui, Vec2};
use egui_phosphor::regular as icons;

/// With more states than this, the palette is a grid.
const LISTED: u8 = 8;
/// More are in a menu.
const STAMPS_IN_SIGHT: usize = 10;

pub fn show(ui: &mut Ui, page: &mut Page) {
    layers::chooser(ui, page);
    if let Some(layer) = page.status.shown {
        layers::palette(ui, page, layer);
    } else {
        heading(ui, "States");
        palette(ui, page);
    }
    heading(ui, "Tool");
    ui.horizontal_wrapped(|ui| tools(ui, page));
    heading(ui, "Brush");
    brush(ui, page);
    stamps(ui, page);
    if page.status.shown.is_none() && page.status.stamp.is_some() {
        labelled(ui, "Lay it as", |ui| paste_modes(ui, page));
    }
    match page.status.selection {
        Some(rect) => heading(ui, &format!("Selection, {}", rect.size())),
        None => heading(ui, "Whole world"),
    }
    ui.horizontal_wrapped(|ui| selection_buttons(ui, page));
    let mut density = page.status.brush.density;
    if labelled(ui, "Density", |ui| ui.add(Slider::new(&mut density, 0.0..=1.0))).changed() {
        page.ask(Command::Density(density));
    }
}

fn tools(ui: &mut Ui, page: &mut Page) {
    const SIZE: Vec2 = Vec2::new(93.0, 26.0);
    let status = page.status;
    let has_a_use =
        |&tool: &Tool| tool != Tool::Organisms || status.now.organisms.is_some() || status.brush.tool == tool;
    for tool in Tool::ALL.into_iter().filter(has_a_use) {
        let (icon, name) = match tool {
            Tool::Brush => (icons::PAINT_BRUSH, "Brush"),
            Tool::Line => (icons::LINE_SEGMENT, "Line"),
            Tool::Rectangle => (icons::RECTANGLE, "Box"),
            Tool::Fill => (icons::PAINT_BUCKET, "Fill"),
            Tool::Toggle => (icons::CHECKERBOARD, "Toggle"),
            Tool::Eyedropper => (icons::EYEDROPPER, "Pick"),
            Tool::Select => (icons::SELECTION, "Select"),
            Tool::Hand => (icons::HAND, "Pan"),
            Tool::Organisms => (icons::BUG, "Organism"),
        };
        let is_in_hand = status.brush.tool == tool && status.stamp.is_none();
        let button = Button::new((RichText::new(icon).size(17.0), name)).selected(is_in_hand).min_size(SIZE);
        page.on_click(ui.add(button), Command::Use(tool));
    }
}

fn brush(ui: &mut Ui, page: &mut Page) {
    let mut brush = page.status.brush;
    labelled(ui, "Shape", |ui| {
        for shape in [Shape::Round, Shape::Square, Shape::Spray] {
            page.choice(ui, brush.shape == shape, &format!("{shape:?}"), Command::Shape(shape));
        }
    });
    let size = Slider::new(&mut brush.size, 1..=Brush::MAX_SIZE).logarithmic(true);
    if labelled(ui, "Size", |ui| ui.add(size)).changed() {
        page.ask(Command::Size(brush.size));
    }
    let menu = ComboBox::from_id_salt("symmetry").width(140.0).selected_text(brush.symmetry.name());
    let symmetries = |ui: &mut Ui| {
        for symmetry in Symmetry::ALL {
            page.tab(ui, symmetry == brush.symmetry, symmetry.name(), Command::Symmetry(symmetry));
        }
    };
    labelled(ui, "Symmetry", |ui| menu.show_ui(ui, symmetries));
}

fn stamps(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    let in_hand = match &status.stamp {
        None => "None",
        Some(StampSource::Clipboard) => "From the clipboard",
        Some(StampSource::Shelf(_)) => "From the shelf",
        Some(StampSource::Ruleset(name)) => name,
    };
    let buttons = |ui: &mut Ui, page: &mut Page| {
        for (name, about) in &status.ruleset.stamps {
            let button = ui.add(Button::new(name).selected(name == in_hand));
            let button = if about.is_empty() { button } else { button.on_hover_text(about) };
            page.on_click(button, Command::Stamp(name.clone()));
        }
    };
    heading(ui, "Stamps");
    if status.ruleset.stamps.len() <= STAMPS_IN_SIGHT {
        ui.horizontal_wrapped(|ui| buttons(ui, page));
    } else {
        ComboBox::from_id_salt("stamps")
            .width(180.0)
            .height(420.0)
            .selected_text(in_hand)
            .show_ui(ui, |ui| buttons(ui, page));
    }
}

fn selection_buttons(ui: &mut Ui, page: &mut Page) {
    let has_selection = page.status.selection.is_some();
    if has_selection {
        page.button(ui, "Delete", Command::Delete);
    } else {
        page.button(ui, "Clear", Command::Clear);
    }
    page.button(ui, "Random", Command::Randomise);
    page.button(ui, "Invert", Command::Invert);
    page.button(ui, "Paste", DesktopCommand::Paste);
    if has_selection {
        page.button(ui, "Cut", Command::Cut);
        page.button(ui, "Copy", Command::Copy);
        page.button(ui, "Shrink", Command::Shrink);
        page.button(ui, "Clear outside", Command::ClearOutside);
        page.button(ui, "Identify", FindCommand::Identify);
    }
    if has_selection || page.status.stamp.is_some() {
        page.button(ui, "Rotate", Command::Turn(Turn::CLOCKWISE));
        page.button(ui, "Flip ↔", Command::Turn(Turn::FLIP_X));
        page.button(ui, "Flip ↕", Command::Turn(Turn::FLIP_Y));
    }
}

fn palette(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    let max_state = page.status.ruleset.max_state;
    let row = |ui: &mut Ui, page: &mut Page, state: u8| {
        ui.horizontal(|ui| {
            let chosen = state == status.brush.state;
            let response = swatch(ui, page.colour(state), Vec2::new(30.0, 18.0), chosen);
            let response = response | ui.selectable_label(chosen, page.name(state));
            let response =
                if state == 0 { response.on_hover_text("The right button paints this too") } else { response };
            page.on_click(response, Command::State(state));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.weak(count(status.now.census[usize::from(state)]))
            });
        });
    };
    if max_state < LISTED {
        return (0..=max_state).for_each(|state| row(ui, page, state));
    }
    if !status.ruleset.state_names.is_empty() {
        return named_palette(ui, page);
    }
    let across = if max_state < 48 { 12.0 } else { 16.0 };
    let side = (ui.available_width() / across - 2.0).floor().max(ui.spacing().interact_size.y - 2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        ui.spacing_mut().interact_size = Vec2::splat(side);
        for state in 0..=max_state {
            let response = swatch(ui, page.colour(state), Vec2::splat(side), state == status.brush.state);
            let cells = status.now.census[usize::from(state)];
            let response = response.on_hover_text(format!("{}: {} cells", page.name(state), count(cells)));
            page.on_click(response, Command::State(state));
        }
    });
    row(ui, page, status.brush.state);
}

/// In two columns, with each count shown on pointing.
fn named_palette(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    ui.columns(2, |columns| {
        for state in 0..=status.ruleset.max_state {
            columns[usize::from(state % 2)].horizontal(|ui| {
                let is_chosen = state == status.brush.state;
                let response = swatch(ui, page.colour(state), Vec2::new(22.0, 18.0), is_chosen);
                let response = response | ui.add(Button::selectable(is_chosen, page.name(state)).truncate());
                let response =
                    response.on_hover_text(format!("{} cells", count(status.now.census[usize::from(state)])));
                page.on_click(response, Command::State(state));
            });
        }
    });
}

fn paste_modes(ui: &mut Ui, page: &mut Page) {
    for mode in PasteMode::ALL {
        page.choice(ui, page.status.brush.paste_mode == mode, &format!("{mode:?}"), Command::PasteMode(mode));
    }
}

//! The Paint page: the palette, the tools, stamps and the selection.

use super::widgets::{Page, count, heading, swatch};
use cellweave_editor::{Command, Outside, Shape, Symmetry, Tool};
use cellweave_scene::patterns;
use egui::{Align, ComboBox, Layout, Slider, Ui, Vec2};

/// With more states than this, the palette is a grid of colours.
const LISTED: u8 = 8;

pub fn show(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    let controls = page.status.controls;
    heading(ui, "States");
    palette(ui, page);

    heading(ui, "Tool");
    ui.horizontal_wrapped(|ui| {
        use Tool::{Brush, Eyedropper, Fill, Hand, Line, Organisms, Rectangle, Select, Toggle};
        for tool in [Brush, Line, Rectangle, Fill, Toggle, Eyedropper, Select, Hand, Organisms] {
            page.choice(ui, controls.tool == tool && status.stamp.is_none(), &format!("{tool:?}"), Command::Use(tool));
        }
    });

    heading(ui, "Brush");
    ui.horizontal(|ui| {
        for shape in [Shape::Round, Shape::Square, Shape::Spray] {
            page.choice(ui, controls.shape == shape, &format!("{shape:?}"), Command::Shape(shape));
        }
    });
    let mut size = controls.size;
    page.commands.extend(
        ui.add(Slider::new(&mut size, 1..=200).logarithmic(true).text("Size")).changed().then_some(Command::Size(size)),
    );
    ComboBox::from_label("Symmetry").width(140.0).selected_text(Symmetry::ALL[controls.symmetry as usize].1).show_ui(
        ui,
        |ui| {
            Symmetry::ALL
                .into_iter()
                .for_each(|(one, name)| page.tab(ui, one == controls.symmetry, name, Command::Symmetry(one)));
        },
    );
    let stamp =
        status.stamp.map_or("None", |number| number.map_or("From the clipboard", |number| patterns::ALL[number].name));
    ComboBox::from_label("Stamp").width(140.0).height(420.0).selected_text(stamp).show_ui(ui, |ui| {
        for (number, classic) in patterns::ALL.iter().enumerate() {
            let response = ui.selectable_label(classic.name == stamp, classic.name);
            page.on_click(
                response.on_hover_text(format!("{} ({})", classic.about, classic.discoverer)),
                Command::Stamp(number),
            );
        }
    });

    heading(
        ui,
        &status.selection.map_or("Whole world".into(), |rect| format!("Selection, {} x {}", rect.width, rect.height)),
    );
    ui.horizontal_wrapped(|ui| {
        let erase = if status.selection.is_some() { ("Delete", Command::Delete) } else { ("Clear", Command::Clear) };
        let always = [
            erase,
            ("Random", Command::Randomise),
            ("Invert", Command::Invert),
            ("Paste", Command::Outside(Outside::Paste)),
        ];
        let selected =
            [("Cut", Command::Cut), ("Copy", Command::Copy)].into_iter().filter(|_| status.selection.is_some());
        let turns = [("Rotate", 6), ("Flip ↔", 1), ("Flip ↕", 2)].map(|(label, turn)| (label, Command::Turn(turn)));
        let turns = turns.into_iter().filter(|_| status.selection.is_some() || status.stamp.is_some());
        always.into_iter().chain(selected).chain(turns).for_each(|(label, command)| page.button(ui, label, command));
    });
    let mut density = controls.density;
    page.commands.extend(
        ui.add(Slider::new(&mut density, 0.0..=1.0).text("Density")).changed().then_some(Command::Density(density)),
    );
}

fn palette(ui: &mut Ui, page: &mut Page) {
    let status = page.status;
    let max_state = page.status.entry.rule.max_state;
    let row = |ui: &mut Ui, page: &mut Page, state: u8| {
        ui.horizontal(|ui| {
            let chosen = state == status.controls.state;
            let response = swatch(ui, page.colour(state), Vec2::new(30.0, 18.0), chosen);
            let response = response | ui.selectable_label(chosen, page.name(state));
            if state == 0 {
                response.on_hover_text("The right button paints this");
            } else {
                page.on_click(response, Command::State(state));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.weak(count(status.now.census[usize::from(state)]))
            });
        });
    };
    if max_state < LISTED {
        return (0..=max_state).for_each(|state| row(ui, page, state));
    }
    let across = if max_state < 48 { 12.0 } else { 16.0 };
    let side = (ui.available_width() / across - 2.0).floor();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(2.0);
        ui.spacing_mut().interact_size = Vec2::splat(side);
        for state in 0..=max_state {
            let response = swatch(ui, page.colour(state), Vec2::splat(side), state == status.controls.state);
            let cells = status.now.census[usize::from(state)];
            let response =
                response.on_hover_ui(|ui| _ = ui.label(format!("{}: {} cells", page.name(state), count(cells))));
            page.on_click(response, Command::State(state));
        }
    });
    row(ui, page, status.controls.state);
}

//! The Finds page: what a pattern is, and the shelf of objects that a search has found.

use crate::theme::ACCENT;
use crate::widgets::{Page, count, heading};
use cellweave_protocol::{Command, FindCommand, FindsView, Lattice, Object, ObjectView, StampSource};
use egui::{Label, Mesh, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

const CARD_HEIGHT: f32 = 62.0;
/// Of the two lines above a card's buttons.
const TEXT_HEIGHT: f32 = 36.0;
/// Of the objects that an identified pattern is made of.
const MAX_PARTS: usize = 40;

pub fn show(ui: &mut Ui, page: &mut Page, finds: &FindsView) {
    ui.horizontal(|ui| {
        let what = if page.status.selection.is_some() { "Identify the selection" } else { "Identify the pattern" };
        page.button(ui, what, FindCommand::Identify);
        page.button(ui, if finds.is_searching { "Stop the search" } else { "Search soups" }, FindCommand::Search);
    });
    if let Some(identity) = &finds.identity {
        heading(ui, "Identified");
        ui.label(RichText::new(&identity.words).color(ACCENT));
        let is_one_object = matches!(identity.parts[..], [ObjectView { count: 1, .. }]);
        if let Some(whole) = identity.whole.as_ref().filter(|_| !is_one_object) {
            card(ui, page, whole, None);
        }
        for part in identity.parts.iter().take(MAX_PARTS) {
            card(ui, page, part, (!is_one_object).then_some(part.count));
        }
    }
    heading(ui, "The shelf");
    if finds.is_hopeless {
        ui.label("Soups do not settle under this rule, so nothing can be told apart in them. Try a variant.");
    } else if finds.soups == 0 && !finds.is_searching {
        ui.weak("A search runs soups under this rule, and shelves the spaceships, oscillators and still lifes that they leave. Each is a stamp.");
    } else {
        ui.weak(format!("{} soups, {} of them unsettled", count(finds.soups), count(finds.unsettled)));
    }
    for find in finds.shelf.iter() {
        card(ui, page, find, Some(find.count));
    }
}

fn card(ui: &mut Ui, page: &mut Page, ObjectView { object, name, .. }: &ObjectView, times: Option<u64>) {
    let height = CARD_HEIGHT.max(TEXT_HEIGHT + ui.spacing().interact_size.y);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    if !ui.is_rect_visible(rect) {
        return;
    }
    let (picture, rest) = rect.split_left_right_at_x(rect.left() + height);
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rest.with_min_x(rest.left() + 8.0)));
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.add(Label::new(object.in_words()).truncate());

    let cells = format!("{} cells", object.cells.population());
    let facts: Vec<String> = [name.clone(), Some(cells), object.apgcode.clone()].into_iter().flatten().collect();
    ui.add(Label::new(RichText::new(facts.join(", ")).small().weak()).truncate());
    ui.horizontal(|ui| {
        let hold = Command::Hold(object.cells.clone());
        page.on_click(ui.interact(picture, ui.next_auto_id().with("picture"), Sense::CLICK), hold.clone());
        page.on_click(ui.button("Stamp"), hold);
        let share = ui.button("GIF and RLE").on_hover_text("Saves both here, and copies the RLE for a forum");
        page.on_click(share, FindCommand::Share(object.clone().into()));
        if let Some(times) = times {
            ui.label(RichText::new(format!("{}×", count(times))).small().weak());
        }
    });
    paint(&ui, page, object, picture);
}

fn paint(ui: &Ui, page: &Page, object: &Object, rect: Rect) {
    const LARGEST_CELL: f32 = 9.0;
    let painter = ui.painter();
    painter.rect_filled(rect, 3, page.colour(0));
    if matches!(&page.status.stamp, Some(StampSource::Shelf(held)) if *held == object.cells) {
        painter.rect_stroke(rect, 3, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
    }
    let shear = if object.lattice == Lattice::Hex { 0.5 } else { 0.0 };
    let places =
        object.cells.cells().iter().map(|cell| egui::pos2(cell.x as f32 - shear * cell.y as f32, cell.y as f32));
    let bounds = Rect::from_points(&Vec::from_iter(places.clone())).expand(0.5);
    let fitting = (rect.width() - 8.0) / bounds.size().max_elem();
    let side = if fitting >= 2.0 { fitting.floor().min(LARGEST_CELL) } else { fitting };
    let drawn = if side >= 4.0 { side - 1.0 } else { side.max(1.0) };
    let corner = (rect.center() - side * bounds.size() / 2.0).round();
    let mut mesh = Mesh::default();
    for (place, cell) in places.zip(object.cells.cells()) {
        let top_left = corner + side * (place - bounds.min - Vec2::splat(0.5));
        mesh.add_colored_rect(Rect::from_min_size(top_left, Vec2::splat(drawn)), page.colour(cell.state));
    }
    painter.add(mesh);
}

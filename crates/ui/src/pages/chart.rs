//! A table of conditions as a map: the next state, by the cell's state and its sum.

use crate::theme;
use crate::widgets::Page;
use cellweave_protocol::{Chart, Digit};
use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

/// Beside and below the chart, for its numbers.
const AXES: Vec2 = vec2(26.0, 16.0);

/// A chart at its place on the page.
struct PlacedChart<'a> {
    chart: &'a Chart,
    rect: Rect,
    /// The size of one spot.
    step: Vec2,
}

pub fn show(ui: &mut Ui, page: &Page, chart: &Chart) {
    let rows = chart.axes.len() as f32;
    let size = vec2(ui.available_width() - AXES.x, (24.0 * rows).min(168.0));
    let (whole, response) = ui.allocate_exact_size(size + AXES, Sense::hover());
    let rect = Rect::from_min_size(whole.min + vec2(AXES.x, 0.0), size);
    let placed = PlacedChart { chart, rect, step: size / vec2(chart.columns as f32, rows) };
    placed.paint_spots(ui, page);
    placed.paint_axes(ui);
    if let Some(i) = chart.pointed {
        ui.painter().rect_stroke(placed.spot(i).expand(1.0), 1, Stroke::new(2.0, Color32::WHITE), StrokeKind::Outside);
    }
    if let Some(text) = response.hover_pos().and_then(|at| placed.spot_in_words(page, at)) {
        response.on_hover_text_at_pointer(text);
    }
    let across = match chart.axes[0] {
        _ if chart.axes.iter().any(|&axis| axis != chart.axes[0]) => "its sum".into(),
        Digit::N if page.status.ruleset.has_weights => "the weighted sum of its neighbours".into(),
        Digit::N if page.status.ruleset.max_state == 1 => "the number of its live neighbours".into(),
        Digit::N => "the sum of its neighbours".into(),
        Digit::Count(state) => format!("the number of its neighbours in state {}", page.name(state)),
    };
    let zone = if page.status.ruleset.max_zone > 0 { format!(" in zone {}", chart.zone) } else { String::new() };
    let marks = if placed.has_room_for_dots() { "Dots mark the cases that are" } else { "The bright cases are" };
    let caption = format!(
        "Find a cell's state at the left, and {across} below. The colour there is what it becomes{zone}. {marks} on the board now."
    );
    ui.label(RichText::new(caption).weak());
}

impl PlacedChart<'_> {
    fn spot(&self, i: usize) -> Rect {
        let place = vec2((i % self.chart.columns) as f32, (i / self.chart.columns) as f32);
        Rect::from_min_size(self.rect.min + self.step * place, self.step)
    }

    fn has_room_for_dots(&self) -> bool {
        self.step.min_elem() >= 6.0
    }

    fn paint_spots(&self, ui: &Ui, page: &Page) {
        let mut mesh = Mesh::default();
        if self.has_room_for_dots() {
            mesh.add_colored_rect(self.rect, Color32::from_gray(60));
        }
        for (i, spot) in self.chart.spots.iter().enumerate() {
            let colour = page.colour(spot.next);
            if self.has_room_for_dots() {
                mesh.add_colored_rect(self.spot(i).shrink(0.5), colour);
                if spot.in_use {
                    mesh.add_colored_rect(
                        Rect::from_center_size(self.spot(i).center(), Vec2::splat(3.5)),
                        theme::ink(colour),
                    );
                }
            } else {
                let fading = if spot.in_use { 0.0 } else { 0.72 };
                mesh.add_colored_rect(self.spot(i), colour.lerp_to_gamma(ui.visuals().panel_fill, fading));
            }
        }
        ui.painter().add(mesh);
        if self.step.min_elem() >= 16.0 {
            for (i, spot) in self.chart.spots.iter().enumerate().filter(|(_, spot)| spot.by_chance) {
                let corner = self.spot(i).right_top() - vec2(2.0, 0.0);
                write(ui, corner, Align2::RIGHT_TOP, "?", theme::ink(page.colour(spot.next)));
            }
        }
    }

    /// As many numbers as have room.
    fn paint_axes(&self, ui: &Ui) {
        let Chart { spots, columns, axes, .. } = self.chart;
        for s in (0..axes.len()).step_by((14.0 / self.step.y).ceil() as usize) {
            write(ui, self.spot(s * columns).left_center() - vec2(4.0, 0.0), Align2::RIGHT_CENTER, s, theme::QUIET);
        }
        let digits = spots.last().map_or(1, |spot| spot.value.to_string().len());
        let label_width = 10.0 + 8.0 * digits as f32;
        for i in (spots.len() - columns..spots.len()).step_by((label_width / self.step.x).ceil() as usize) {
            write(ui, self.spot(i).center_bottom() + vec2(0.0, 2.0), Align2::CENTER_TOP, spots[i].value, theme::QUIET);
        }
    }

    fn spot_in_words(&self, page: &Page, at: Pos2) -> Option<String> {
        let i = (0..self.chart.spots.len()).find(|&i| self.spot(i).contains(at))?;
        let s = i / self.chart.columns;
        let spot = &self.chart.spots[i];
        let verb = if spot.by_chance { "most likely gives" } else { "gives" };
        Some(format!("s = {s}, {} = {} {verb} {}", self.chart.axes[s], spot.value, page.name(spot.next)))
    }
}

fn write(ui: &Ui, at: Pos2, align: Align2, text: impl ToString, colour: Color32) {
    ui.painter().text(at, align, text, FontId::proportional(11.0), colour);
}

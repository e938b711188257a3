//! The eight cases of a rule in one dimension.

use super::neighbourhood::square;
use crate::theme::ACCENT;
use crate::widgets::Page;
use cellweave_protocol::EightCases;
use egui::{Pos2, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

const CASES_IN_A_ROW: u8 = 4;
/// Around a case, in cells.
const MARGIN: f32 = 0.3;

/// From the fullest case down, so that their results spell the rule's number in binary.
pub fn show(ui: &mut Ui, page: &Page, cases: EightCases) {
    let side = ui.available_width() / f32::from(CASES_IN_A_ROW) / (3.0 + 2.0 * MARGIN);
    let tile = side * (vec2(3.0, 2.0) + Vec2::splat(2.0 * MARGIN));
    let (all, _) = ui.allocate_exact_size(tile * vec2(CASES_IN_A_ROW.into(), 2.0), Sense::hover());
    let cell = |corner: Pos2, column: u8, row: u8, state: u8| {
        let top_left = corner + side * (vec2(column.into(), row.into()) + Vec2::splat(MARGIN));
        square(ui, Rect::from_min_size(top_left, Vec2::splat(side)), Some(state), page.colour(state), false);
    };
    for (place, case) in (0u8..).zip((0..8).rev()) {
        let corner = all.min + tile * vec2((place % CASES_IN_A_ROW).into(), (place / CASES_IN_A_ROW).into());
        (0..3).for_each(|column| cell(corner, column, 0, case >> (2 - column) & 1));
        cell(corner, 1, 1, cases.next_state(case));
        if cases.pointed == Some(case) {
            let rect = Rect::from_min_size(corner, tile).shrink(1.0);
            ui.painter().rect_stroke(rect, 4, Stroke::new(2.0, ACCENT), StrokeKind::Inside);
        }
    }
    let number = cases.number;
    let meaning = if cases.are_above {
        "Each case is three cells, with what the empty cell under them becomes."
    } else {
        "Each case is a cell between its two neighbours, with what it becomes under it."
    };
    let caption =
        format!("{meaning} The results read {number:08b}, which is {number} in binary. So this is Rule {number}.");
    ui.label(RichText::new(caption).weak());
}

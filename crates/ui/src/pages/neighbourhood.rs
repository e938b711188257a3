//! The cells around one, and what a function has read of them.

use crate::theme;
use crate::widgets::Page;
use cellweave_protocol::{Account, Lattice, Offset, Reading};
use egui::{Align2, Color32, FontId, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

/// Of one condition.
const MAX_READINGS: usize = 12;

/// One cell in a picture of a neighbourhood.
pub struct Tile {
    pub offset: Offset,
    pub colour: Color32,
    pub state: Option<u8>,
    pub is_read: bool,
}

/// At most `width` across. The cells that were not read are faint.
pub fn tiles(ui: &mut Ui, page: &Page, tiles: &[Tile], width: f32) {
    let radius = tiles.iter().map(|Tile { offset: (dx, dy), .. }| dx.abs().max(dy.abs())).max().unwrap_or(0);
    let across = (2 * radius + 1) as f32;
    let side = (width / across).min(30.0);
    let shear = if page.status.ruleset.lattice == Lattice::Hex { 0.5 } else { 0.0 };
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(side * across), Sense::hover());
    for &Tile { offset: (dx, dy), colour, state, is_read } in tiles {
        let centre = rect.center() + side * vec2(dx as f32 - shear * dy as f32, dy as f32);
        let is_the_cell = dx == 0 && dy == 0;
        let rect = Rect::from_center_size(centre, Vec2::splat(side));
        if is_the_cell || is_read {
            square(ui, rect, state, colour, is_the_cell);
        } else {
            ui.painter().rect_filled(rect.shrink(side / 3.0), 1, colour.gamma_multiply(0.6));
        }
    }
}

pub fn square(ui: &Ui, rect: Rect, state: Option<u8>, colour: Color32, is_the_cell: bool) {
    let stroke = if is_the_cell { Stroke::new(2.0, Color32::WHITE) } else { Stroke::new(1.0, Color32::from_gray(70)) };
    ui.painter().rect(rect.shrink(0.75), 2, colour, stroke, StrokeKind::Inside);
    if let Some(state) = state.filter(|_| rect.width() >= 18.0) {
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, state, FontId::proportional(12.0), theme::ink(colour));
    }
}

pub fn readings(ui: &mut Ui, account: &Account) {
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for Reading { name, value } in account.readings.iter().take(MAX_READINGS) {
            ui.label(RichText::new(format!("{name} = {value}")).small().monospace());
        }
        if account.readings.len() > MAX_READINGS {
            ui.weak("and more");
        }
    });
}

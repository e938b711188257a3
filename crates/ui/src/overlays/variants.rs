//! The grid of live variants, with the present rule in its middle.

use super::dialogs;
use crate::textures::Textures;
use crate::theme::{ACCENT, QUIET};
use crate::widgets::Page;
use cellweave_protocol::{Command, Dialog, Frame, Picture, VARIANTS, WanderCommand};
use egui::{Context, Image, Label, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

/// The variant at each place of the grid.
const ORDER: [[usize; 3]; 3] = [[1, 2, 3], [4, 0, 5], [6, 7, 8]];
const GAP: f32 = 8.0;
const CAPTION: f32 = 18.0;
const FOOT: f32 = 30.0;

pub fn show(context: &Context, page: &mut Page, frame: &Frame, room: Rect, textures: &mut Textures) {
    let aspect = Picture::SIZE.width as f32 / Picture::SIZE.height as f32;
    let inside = room.size() - vec2(40.0, 76.0 + FOOT);
    let width = (inside.x / 3.0 - GAP).min((inside.y / 3.0 - GAP - CAPTION) * aspect).clamp(30.0, 384.0).floor();
    let picture = vec2(width, (width / aspect).floor());
    let size = 3.0 * (picture + vec2(GAP, GAP + CAPTION)) + vec2(-GAP, FOOT);
    dialogs::frame(context, page, (Dialog::Variants, "Click a variant to take it"), room, size, |ui, page| {
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for row in ORDER {
            ui.horizontal(|ui| row.into_iter().for_each(|number| tile(ui, page, frame, number, picture, textures)));
        }
        ui.horizontal(|ui| {
            page.button(ui, "Others", WanderCommand::Mutate);
            if !frame.is_mutating && frame.variants.len() <= VARIANTS {
                ui.weak("No more were found.");
            }
        });
    });
}

fn tile(ui: &mut Ui, page: &mut Page, frame: &Frame, number: usize, size: Vec2, textures: &mut Textures) {
    let (whole, response) = ui.allocate_exact_size(size + vec2(0.0, CAPTION), Sense::CLICK);
    let (picture, caption) = whole.split_top_bottom_at_y(whole.top() + size.y);
    ui.painter().rect_filled(picture, 3, ui.visuals().extreme_bg_color);
    let Some(tile) = frame.variants.get(number) else { return };
    let texture = textures.of(ui.ctx(), &format!("variant {number}"), &tile.picture);
    Image::new(&texture).corner_radius(3).paint_at(ui, picture);
    let outline = if response.hovered() { Some(ACCENT) } else { (number == 0).then_some(QUIET) };
    if let Some(colour) = outline {
        ui.painter().rect_stroke(picture, 3, Stroke::new(2.0, colour), StrokeKind::Outside);
    }
    ui.place(caption, Label::new(RichText::new(&tile.label).small()).truncate());
    if response.clicked() {
        match number {
            0 => page.ask(Command::Dialog(Dialog::Variants)),
            _ => page.ask(WanderCommand::Take(number)),
        }
    }
}

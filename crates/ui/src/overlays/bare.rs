//! The one control that an embedded page has.

use crate::widgets::Page;
use cellweave_protocol::Command;
use egui::{Align2, Area, Button, Context, RichText, Vec2, vec2};

pub fn play_button(context: &Context, page: &mut Page) {
    let sign = RichText::new(if page.status.playing { "⏸" } else { "▶" }).size(20.0);
    Area::new("play".into()).anchor(Align2::LEFT_BOTTOM, vec2(8.0, -8.0)).show(context, |ui| {
        page.on_click(ui.add(Button::new(sign).min_size(Vec2::splat(44.0))), Command::Play);
    });
}

//! The overlay that lists the keys in force.

use super::dialogs;
use crate::theme::ACCENT;
use crate::widgets::{Page, heading};
use cellweave_protocol::Dialog;
use egui::{Context, Grid, RichText, ScrollArea, Ui, vec2};

const COLUMN: f32 = 300.0;

pub fn show(context: &Context, page: &mut Page) {
    let room = context.content_rect().shrink(10.0);
    let columns = (((room.width() - 36.0) / COLUMN) as usize).clamp(1, 4);
    let size = vec2(columns as f32 * COLUMN, room.height());
    dialogs::frame(context, page, (Dialog::Help, "Keys"), room, size, |ui, page| {
        ui.label("The left button paints, the right erases, the middle pans, and the wheel zooms.");
        ui.weak("Point at a command for the name that rebinds it under [keys] in config.toml.");
        // Groups of about the same height in each column.
        let layout: &[&[&str]] = match columns {
            1 => &[&["Time", "Paint", "Rule", "Edit", "File", "View"]],
            2 => &[&["Time", "Paint", "Edit"], &["Rule", "File", "View"]],
            3 => &[&["Time", "Paint"], &["Rule", "Edit"], &["File", "View"]],
            _ => &[&["Time", "Rule"], &["Paint", "File"], &["Edit"], &["View"]],
        };
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            ui.columns(columns, |columns| {
                for (ui, groups) in columns.iter_mut().zip(layout) {
                    groups.iter().for_each(|name| group(ui, page, name));
                }
            });
        });
    });
}

fn group(ui: &mut Ui, page: &Page, group: &str) {
    heading(ui, group);
    Grid::new(group).spacing([10.0, 2.0]).min_col_width(84.0).show(ui, |ui| {
        for (action, keys) in page.status.keymap.list().filter(|(action, _)| action.group == group) {
            ui.label(RichText::new(keys).color(ACCENT));
            ui.label(action.label).on_hover_text(action.name);
            ui.end_row();
        }
    });
}

//! The overlay that lists the keys in force.

use super::theme::ACCENT;
use super::widgets::{Page, heading};
use cellweave_editor::Command;
use egui::{Align2, Context, Grid, RichText, ScrollArea, Ui, Window};

const COLUMN: f32 = 290.0;

pub fn show(context: &Context, page: &mut Page) {
    let room = context.content_rect().size() - [50.0, 110.0].into();
    let mut open = true;
    let columns = ((room.x / COLUMN) as usize).clamp(1, 4);
    let window = Window::new("Keys").open(&mut open).collapsible(false).anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    window.fixed_size([columns as f32 * COLUMN, room.y.max(50.0)]).show(context, |ui| {
        ui.label("The left button paints, the right erases, the middle pans, and the wheel zooms.");
        ui.weak("Point at a command for the name that rebinds it under [keys] in config.toml.");
        // Groups of about the same height in each column.
        let layout: &[&[&str]] = match columns {
            1 => &[&["Time", "Paint", "Rule", "Edit", "File", "View"]],
            2 => &[&["Time", "Paint", "Edit"], &["Rule", "File", "View"]],
            3 => &[&["Time", "Paint"], &["Rule", "Edit"], &["File", "View"]],
            _ => &[&["Time", "Rule", "File"], &["Paint"], &["Edit"], &["View"]],
        };
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| {
            ui.columns(columns, |columns| {
                for (ui, groups) in columns.iter_mut().zip(layout) {
                    groups.iter().for_each(|name| group(ui, page, name));
                }
            });
        });
    });
    if !open {
        page.ask(Command::Help);
    }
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

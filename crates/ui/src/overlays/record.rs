//! The dialog that starts a clip.

use super::dialogs;
use crate::widgets::{Page, labelled};
use cellweave_protocol::{Clip, ClipFormat, Command, Dialog, Size, StudioCommand};
use egui::{Button, ComboBox, Context, Rect, Ui, vec2};

const FORMATS: [(ClipFormat, &str); 3] =
    [(ClipFormat::Mp4, "MP4"), (ClipFormat::WebM, "WebM"), (ClipFormat::Gif, "GIF")];
const SIZES: [(usize, usize); 6] = [(640, 360), (1280, 720), (1920, 1080), (720, 720), (1080, 1080), (1080, 1920)];

pub fn show(context: &Context, page: &mut Page, room: Rect, clip: &mut Clip) {
    dialogs::frame(context, page, (Dialog::Record, "Record a video"), room, vec2(300.0, 130.0), |ui, page| {
        labelled(ui, "Format", |ui| {
            for (format, name) in FORMATS {
                if ui.add(Button::new(name).selected(clip.format == format)).clicked() {
                    clip.format = format;
                }
            }
        });
        labelled(ui, "Size", |ui| size_menu(ui, &mut clip.size));
        ui.weak("It records until you press Stop, in the bar below.");
        if ui.button("Start").clicked() {
            page.ask(Command::Dialog(Dialog::Record));
            page.ask(StudioCommand::RecordAs(*clip));
        }
    });
}

fn size_menu(ui: &mut Ui, chosen: &mut Option<Size>) {
    let name = |size: Option<Size>| size.map_or("As shown".into(), |size| format!("{} × {}", size.width, size.height));
    let sizes = SIZES.map(|(width, height)| Some(Size::new(width, height)));
    ComboBox::from_id_salt("size").selected_text(name(*chosen)).show_ui(ui, |ui| {
        for size in [None].into_iter().chain(sizes) {
            ui.selectable_value(chosen, size, name(size));
        }
    });
}

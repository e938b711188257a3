//! The cards at the top of the canvas: notes, errors and offers.

use crate::theme::{ACCENT, ALARM, CAUTION, SUCCESS};
use crate::widgets::{Page, wording};
use cellweave_protocol::{Command, Error, Message, Note, Offer};
use egui::{Align2, Area, Context, Frame, Label, Order, Rect, RichText, Stroke, TextStyle, Ui, vec2};

/// `is_beside_its_script` tells the faults and warnings that the Script page has.
pub fn show(context: &Context, page: &mut Page, canvas: Rect, is_beside_its_script: impl Fn(&Error) -> bool) {
    let status = page.status;
    let lasting: Vec<Message> = match &status.fault {
        Some(fault) if is_beside_its_script(fault) => Vec::new(),
        Some(fault) => vec![Message::Error(fault.clone())],
        // They quote the script that runs, which is no longer the text with the fault.
        None => status
            .warnings
            .iter()
            .filter(|warning| !is_beside_its_script(warning))
            .cloned()
            .map(Message::Warning)
            .collect(),
    };
    if lasting.is_empty() && status.notices.is_empty() {
        return;
    }
    let area = Area::new("notices".into()).pivot(Align2::CENTER_TOP).fixed_pos(canvas.center_top() + vec2(0.0, 10.0));
    let size_before = context.memory(|memory| memory.area_rect("notices")).map(|rect| rect.size().round());
    let shown = area.order(Order::Middle).constrain_to(canvas).fade_in(false).show(context, |ui| {
        ui.set_max_width((canvas.width() - 40.0).clamp(60.0, 760.0));
        ui.spacing_mut().item_spacing.y = 4.0;
        for message in &lasting {
            card(ui, page, message, None);
        }
        for notice in &status.notices {
            card(ui, page, &notice.message, notice.offer.as_ref());
        }
    });
    // An area is placed by the size that it had in the frame before.
    if size_before != Some(shown.response.rect.size().round()) {
        context.request_repaint();
    }
}

fn card(ui: &mut Ui, page: &mut Page, message: &Message, offer: Option<&Offer>) {
    let frame = Frame::popup(ui.style()).inner_margin(8);
    let outlined = |colour| frame.stroke(Stroke::new(1.0, colour));
    // A line of source that wrapped would leave its caret pointing wrongly.
    let in_full = |ui: &Ui, error: &Error| error.render(wording, characters_across(ui));
    let lasting = |ui: &mut Ui, page: &mut Page, text: RichText| {
        ui.add(Label::new(text).wrap());
        page.button(ui, "Dismiss", Command::Dismiss);
    };
    match message {
        Message::Success(text) => frame.show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(SUCCESS, "✔");
                ui.label(text);
            });
        }),
        Message::Note(note) if note.is_a_loss() => outlined(ACCENT).fill(CAUTION).show(ui, |ui| {
            lasting(ui, page, RichText::new(format!("⚠ {}", note.render(wording))).color(ACCENT));
        }),
        Message::Note(note) => frame.show(ui, |ui| note_with_offer(ui, page, note, offer)),
        Message::Warning(warning) => outlined(ACCENT).show(ui, |ui| {
            lasting(ui, page, RichText::new(format!("warning: {}", in_full(ui, warning))).monospace());
        }),
        Message::Error(error) => {
            outlined(ALARM).show(ui, |ui| lasting(ui, page, RichText::new(in_full(ui, error)).monospace()))
        }
    };
}

fn note_with_offer(ui: &mut Ui, page: &mut Page, note: &Note, offer: Option<&Offer>) {
    ui.horizontal_wrapped(|ui| {
        ui.label(note.render(wording));
        if let Some(Offer { label, request }) = offer {
            page.button(ui, label, request.clone());
            page.on_click(ui.small_button("🗙"), Command::DismissPassing);
        }
    });
}

fn characters_across(ui: &Ui) -> usize {
    let font = TextStyle::Monospace.resolve(ui.style());
    let character = ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'));
    (ui.available_width() / character) as usize
}

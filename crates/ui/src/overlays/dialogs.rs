//! The small windows that may lie over the canvas: a pattern's comments, the box for a generation, and questions.

use crate::theme::ACCENT;
use crate::widgets::Page;
use cellweave_protocol::{Command, Comment, CommentKind, Dialog, Question, StudioCommand, parse_count};
use egui::{Align2, Button, Context, Key, Modal, Rect, RichText, ScrollArea, TextEdit, Ui, Vec2, Window, vec2};

/// A window of at most this size in the middle of `room`, with a button that closes it.
pub fn frame(
    context: &Context,
    page: &mut Page,
    (dialog, title): (Dialog, &str),
    room: Rect,
    size: Vec2,
    contents: impl FnOnce(&mut Ui, &mut Page),
) {
    /// For its title and its margins.
    const TRIM: Vec2 = vec2(36.0, 70.0);
    let mut is_open = true;
    let size = size.min(room.size() - TRIM).max(Vec2::splat(40.0));
    let window =
        Window::new(title).id(egui::Id::new(dialog as u8)).open(&mut is_open).collapsible(false).fade_in(false);
    let window = window.constrain_to(room).anchor(Align2::CENTER_CENTER, Vec2::ZERO).fixed_size(size);
    window.show(context, |ui| contents(ui, page));
    if !is_open {
        page.ask(Command::Dialog(dialog));
    }
}

pub fn comments(context: &Context, page: &mut Page, room: Rect) {
    let provenance = &page.status.provenance;
    let title = provenance.name().unwrap_or("Comments".into());
    frame(context, page, (Dialog::Comments, &title), room, vec2(620.0, 480.0), |ui, _| {
        let line = |comment: &Comment| match comment.kind {
            CommentKind::Author => format!("By {}", comment.text),
            CommentKind::Name | CommentKind::Text => comment.text.clone(),
        };
        let lines: Vec<String> = provenance.comments.iter().map(line).collect();
        if lines.is_empty() {
            ui.label("These cells have not come from a file with comments.");
        }
        // People lay these out for a terminal.
        let label = egui::Label::new(RichText::new(lines.join("\n")).monospace()).selectable(true);
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| ui.add(label));
    });
}

pub fn go_to(context: &Context, page: &mut Page, room: Rect, typed: &mut String) {
    frame(context, page, (Dialog::GoTo, "Go to a generation"), room, vec2(280.0, 60.0), |ui, page| {
        let now = page.status.now.generation;
        let read = |digits: &str| parse_count(&digits.replace([',', ' '], ""));
        let generation = match typed.trim().split_at_checked(1) {
            Some(("+", ahead)) => read(ahead).and_then(|ahead| now.checked_add(ahead)),
            Some(("-", back)) => read(back).map(|back| now.saturating_sub(back)),
            _ => read(typed),
        };
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(typed).desired_width(220.0)).request_focus();
            let is_clicked = ui.add_enabled(generation.is_some(), Button::new("Go")).clicked();
            let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
            if let Some(generation) = generation.filter(|_| is_clicked || is_entered) {
                page.ask(Command::GoTo(generation));
            }
        });
        ui.weak("As 1103, 1e6, 2^40, +100 or -100");
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            page.ask(Command::Cancel);
        }
    });
}

pub fn question(context: &Context, page: &mut Page, Question { text, answers }: &Question) {
    let modal = Modal::new("question".into()).show(context, |ui| {
        ui.set_max_width((context.content_rect().width() - 40.0).min(420.0));
        ui.label(RichText::new(format!("⚠ {text}")).color(ACCENT));
        ui.add_space(8.0);
        ui.horizontal_wrapped(|ui| {
            answers.iter().for_each(|answer| page.button(ui, &answer.label, answer.request.clone()));
            page.button(ui, "Cancel", StudioCommand::Decline);
        });
    });
    if modal.should_close() {
        page.ask(StudioCommand::Decline);
    }
}

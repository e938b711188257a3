//! A box for a file's path, where the system has no dialog for files.

use crate::widgets::Page;
use cellweave_protocol::{FileChoice, Platform};
use egui::text::{CCursor, CCursorRange};
use egui::{Button, Context, Key, Modal, TextEdit};
use std::path::Path;

pub struct PathBox {
    choice: FileChoice,
    typed: String,
    /// What `~` stands for.
    home: Option<String>,
    is_new: bool,
}

impl PathBox {
    pub fn new(choice: FileChoice, proposal: &Path, home: Option<&Path>) -> Self {
        let text = |path: &Path| path.display().to_string();
        Self { choice, typed: text(proposal), home: home.map(text), is_new: true }
    }

    /// As it is typed, but for the quotes that a file manager copies with it, and a shell's `~`.
    fn path(&self) -> String {
        let typed = self.typed.trim().trim_matches('"');
        match typed.strip_prefix("~/").zip(self.home.as_ref()) {
            Some((rest, home)) => format!("{home}/{rest}"),
            None => typed.into(),
        }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, context: &Context, page: &mut Page) -> bool {
        let modal = Modal::new("path".into()).show(context, |ui| {
            ui.set_width((context.content_rect().width() - 60.0).min(560.0));
            ui.label(self.choice.title());
            let mut edit = TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
            edit.response.request_focus();
            if std::mem::take(&mut self.is_new) {
                // So that a typed path takes the place of the proposed one.
                let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()));
                edit.state.cursor.set_char_range(Some(all));
                edit.state.store(context, edit.response.id);
            }
            ui.weak(match page.status.keymap.platform {
                Platform::Desktop => "With xdg-desktop-portal or zenity installed, this is your desktop's own dialog.",
                Platform::Browser => "It goes to your downloads.",
            });
            let path = self.path();
            let buttons = ui.horizontal(|ui| {
                let is_clicked = ui.add_enabled(!path.is_empty(), Button::new(format!("{:?}", self.choice))).clicked();
                let is_chosen = is_clicked || (!path.is_empty() && ui.input(|input| input.key_pressed(Key::Enter)));
                if is_chosen {
                    page.ask(self.choice.request(path.into(), false));
                }
                ui.button("Cancel").clicked() || is_chosen
            });
            buttons.inner
        });
        !modal.inner && !modal.should_close()
    }
}

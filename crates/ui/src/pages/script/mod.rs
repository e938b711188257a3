//! The Script page: the text of the running ruleset, what it has to say, and a reference.

mod highlight;
mod reference;
mod text_box;

use super::params;
use crate::theme::{ACCENT, ALARM, QUIET};
use crate::widgets::{Page, is_narrow, wording};
use cellweave_protocol::script_text::with_defaults;
use cellweave_protocol::{Error, ScriptCommand, ScriptView, Standing, Status};
use egui::{
    Align, CollapsingHeader, Color32, CursorIcon, Frame, Label, Layout, RichText, ScrollArea, Sense, TextEdit,
    TopBottomPanel, Ui,
};
use highlight::Mark;
use text_box::TextBox;

/// A longer text would be laid out too slowly at each key.
const MAX_BYTES: usize = 100_000;
/// In less height than this, as above a screen's keyboard, there is only the text with its messages.
const LEAST_ROOM_FOR_MORE: f32 = 340.0;
const MESSAGES_HEIGHT: f32 = 96.0;

#[derive(Default)]
pub struct ScriptPage {
    text_box: TextBox,
    /// For a script that has no file yet, with the name that was proposed for it.
    name: String,
    proposed_name: String,
}

/// Whether a message is about this script, and so is shown beside it.
pub fn is_about(script: &ScriptView, error: &Error) -> bool {
    error.place().file() == Some(&script.label)
}

fn mistake<'a>(script: &'a ScriptView, status: &'a Status) -> Option<&'a Error> {
    script.mistake.as_ref().or(status.fault.as_ref().filter(|fault| is_about(script, fault)))
}

impl ScriptPage {
    pub fn show(&mut self, ui: &mut Ui, page: &mut Page, script: &ScriptView) {
        let Some(text) = &script.text else { return without_a_script(ui, page) };
        if text.len() > MAX_BYTES {
            ui.label(format!("{} is too long to be edited here.", script.label));
            return page.button_if_possible(ui, "Edit it in another program", ScriptCommand::EditOutside);
        }
        self.text_box.keep_up(ui.ctx(), script, text);
        self.header(ui, page, script);
        question(ui, page, script, text);
        let status = page.status;
        let mistake = mistake(script, status);
        // They are of the script that runs, which is not the text with the mistake.
        let warnings = if mistake.is_some() { &[][..] } else { &status.ruleset.traps };

        let room = ui.available_height();
        let mut example = None;
        TopBottomPanel::bottom("below the script").frame(Frame::NONE).show_separator_line(false).show_inside(
            ui,
            |ui| {
                ui.add_space(6.0);
                if let Some(mark) = messages(ui, status, script, mistake, warnings) {
                    self.text_box.go_to(ui.ctx(), &mark);
                }
                if room < LEAST_ROOM_FOR_MORE {
                    return;
                }
                if !status.ruleset.params.is_empty() {
                    CollapsingHeader::new("Params").default_open(!is_narrow(ui.ctx())).show_unindented(ui, |ui| {
                        let area = ScrollArea::vertical()
                            .id_salt("params")
                            .max_height(0.2 * room)
                            .min_scrolled_height(0.2 * room);
                        area.auto_shrink([false, true]).show(ui, |ui| params::in_rows(ui, page));
                    });
                }
                if script.is_rhai {
                    CollapsingHeader::new("Reference")
                        .default_open(room > 520.0 && status.ruleset.params.is_empty())
                        .show_unindented(ui, |ui| {
                            let area = ScrollArea::vertical().max_height(0.3 * room).min_scrolled_height(0.3 * room);
                            example = area.auto_shrink([false, true]).show(ui, reference::show).inner;
                        });
                }
            },
        );
        let marks = mistake.map(|error| (error, ALARM)).into_iter().chain(warnings.iter().map(|error| (error, ACCENT)));
        let marks: Vec<Mark> = marks.filter_map(|(error, colour)| Mark::at(error.place(), colour)).collect();
        if self.text_box.show(ui, &marks, example, status.options.script_calls) {
            page.ask(ScriptCommand::Type {
                script: script.id,
                edition: script.edition,
                text: self.text_box.text().into(),
            });
        }
    }

    fn header(&mut self, ui: &mut Ui, page: &mut Page, script: &ScriptView) {
        if let Some(name) = script.new_name.as_ref().filter(|&name| *name != self.proposed_name) {
            self.name.clone_from(name);
            self.proposed_name.clone_from(name);
        }
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let save = self.save_command(script);
                let label = if script.new_name.is_some() { "Add to your rulesets" } else { "Write to its file" };
                page.button(ui, label, save);
                if script.standing == Standing::Edited {
                    page.button(ui, "Revert", ScriptCommand::Revert);
                    ui.label(RichText::new("edited").color(ACCENT));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| match script.new_name {
                    Some(_) => ui.add(TextEdit::singleline(&mut self.name).desired_width(170.0)),
                    None => ui.add(Label::new(&script.label).truncate()),
                });
            });
        });
    }

    pub fn save_command(&self, script: &ScriptView) -> ScriptCommand {
        match &script.new_name {
            Some(proposed) if *proposed == self.proposed_name && *proposed != self.name => {
                ScriptCommand::SaveAs(self.name.trim().into())
            }
            _ => ScriptCommand::Save,
        }
    }
}

fn without_a_script(ui: &mut Ui, page: &mut Page) {
    ui.label(format!("{} has no script.", page.status.ruleset.title));
    ui.horizontal(|ui| {
        if page.status.ruleset.counts.is_some() {
            page.button(ui, "Write it as one", ScriptCommand::FromCounts);
        }
        page.button(ui, "New script", ScriptCommand::New);
    });
}

/// What the user must choose, or may want to.
fn question(ui: &mut Ui, page: &mut Page, script: &ScriptView, text: &str) {
    let (words, answers) = match script.standing {
        Standing::InConflict => (
            "Its file has changed too.",
            vec![("Save mine over it", ScriptCommand::Overwrite), ("Take the file's", ScriptCommand::Revert)],
        ),
        _ if script.would_lose_cells => {
            ("It would cost some of your cells.", vec![("Run it all the same", ScriptCommand::Run)])
        }
        _ if with_defaults(text, &page.status.ruleset.params) != text => {
            ("The params are not at their defaults.", vec![("Write them in", ScriptCommand::WriteParams)])
        }
        _ => return,
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(RichText::new(words).color(ACCENT));
        answers.into_iter().for_each(|(label, command)| page.button(ui, label, command));
    });
}

/// Gives the place of the one that is clicked.
fn messages(
    ui: &mut Ui,
    status: &Status,
    script: &ScriptView,
    mistake: Option<&Error>,
    warnings: &[Error],
) -> Option<Mark> {
    let in_words = |error: &Error| match error.place().line() {
        Some(line) => format!("Line {line}: {}", error.summary(wording)),
        None => error.summary(wording),
    };
    let mut clicked = None;
    let mut link = |ui: &mut Ui, error: &Error, colour: Color32| {
        let label = ui.add(Label::new(RichText::new(in_words(error)).color(colour)).sense(Sense::CLICK));
        if let Some(mark) = Mark::at(error.place(), colour)
            && label.on_hover_cursor(CursorIcon::PointingHand).clicked()
        {
            clicked = Some(mark);
        }
    };
    let area =
        ScrollArea::vertical().id_salt("messages").max_height(MESSAGES_HEIGHT).min_scrolled_height(MESSAGES_HEIGHT);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        match mistake {
            Some(mistake) => {
                link(ui, mistake, ALARM);
                ui.weak("The last rule that worked runs on.");
            }

            None if is_narrow(ui.ctx()) => _ = ui.weak("Your changes run as soon as you stop typing."),
            None => _ = ui.weak("Your changes run as soon as you stop typing. Escape gives the keys back."),
        }
        for warning in warnings {
            link(ui, warning, ACCENT);
        }
        let of_the_rule = status.ruleset.printed.iter().filter(|_| mistake.is_none());
        for line in of_the_rule.chain(&script.printed) {
            ui.label(RichText::new(line).monospace().color(QUIET));
        }
    });
    clicked
}

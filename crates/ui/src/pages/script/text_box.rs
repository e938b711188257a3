//! The box in which a script is typed, with its colours, its line numbers and the marks of mistakes.

use super::highlight::{Mark, coloured};
use super::indent::{Shift, shift_lines};
use super::reference::Example;
use crate::theme::QUIET;
use cellweave_protocol::{ScriptId, ScriptView};
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::{TextEditOutput, TextEditState};
use egui::{Align2, Context, Id, Key, Margin, Modifiers, Rect, ScrollArea, Stroke, TextBuffer, TextEdit};
use egui::{TextStyle, Ui, pos2};

/// For the line numbers.
const GUTTER: i8 = 34;

#[derive(Default)]
pub struct TextBox {
    text: String,
    /// The script that the text came from. Each has its own undo.
    script: Option<ScriptId>,
    edition: u64,
    /// How often the editor had called for the keys to be here.
    calls: u32,
}

impl TextBox {
    pub fn text(&self) -> &str {
        &self.text
    }

    fn id(&self) -> Id {
        Id::new(("script", self.script))
    }

    /// Takes a text that has come from elsewhere. Undo brings back what was there.
    pub fn keep_up(&mut self, context: &Context, script: &ScriptView, text: &str) {
        if (self.script, self.edition) != (Some(script.id), script.edition) {
            self.make_an_undo_step(context);
            self.text = text.into();
            self.edition = script.edition;
            self.turn_to(context, script.id);
        }
    }

    /// The keys stay here, or what is typed next would be taken for commands.
    fn turn_to(&mut self, context: &Context, script: ScriptId) {
        let has_the_keys = context.memory(|memory| memory.has_focus(self.id()));
        self.script = Some(script);
        if has_the_keys {
            context.memory_mut(|memory| memory.request_focus(self.id()));
        }
        if self.state(context).cursor.char_range().is_none() {
            // Left alone, it would be at the end, which may be out of sight.
            self.put_cursor(context, 0);
        }
    }

    fn state(&self, context: &Context) -> TextEditState {
        TextEditState::load(context, self.id()).unwrap_or_default()
    }

    fn make_an_undo_step(&self, context: &Context) {
        let mut state = self.state(context);
        let mut undoer = state.undoer();
        undoer.add_undo(&(state.cursor.char_range().unwrap_or_default(), self.text.clone()));
        state.set_undoer(undoer);
        state.store(context, self.id());
    }

    /// Says whether the text has changed.
    pub fn show(&mut self, ui: &mut Ui, marks: &[Mark], example: Option<&Example>, calls: u32) -> bool {
        let id = self.id();
        if let Some(example) = example {
            self.insert(ui.ctx(), example);
        }
        let is_called = self.calls != calls;
        self.calls = calls;
        if example.is_some() || is_called {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let is_shifted = self.shift_selected_lines(ui.ctx());
        let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = coloured(ui, text.as_str(), marks);
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let size = ui.available_size();
        let output = ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let margin = Margin { left: GUTTER, right: 8, top: 4, bottom: 4 };
            let edit = TextEdit::multiline(&mut self.text).id(id).code_editor().layouter(&mut lay_out).margin(margin);
            let output = edit.desired_width(f32::INFINITY).min_size(size).show(ui);
            number_the_lines(ui, &output, marks);
            output
        });
        let has_changed = output.inner.response.changed();
        if has_changed && ui.input(|input| input.key_pressed(Key::Enter)) {
            self.indent(ui.ctx());
        }
        has_changed || is_shifted || example.is_some()
    }

    /// In characters.
    fn cursor(&self, context: &Context) -> usize {
        self.state(context).cursor.char_range().map_or(0, |range| range.primary.index)
    }

    fn put_in(&mut self, context: &Context, place: usize, text: &str) {
        let end = place + self.text.insert_text(text, place);
        self.put_cursor(context, end);
    }

    fn put_cursor(&self, context: &Context, place: usize) {
        self.select(context, CCursorRange::one(CCursor::new(place)));
    }

    fn select(&self, context: &Context, selection: CCursorRange) {
        let mut state = self.state(context);
        state.cursor.set_char_range(Some(selection));
        state.store(context, self.id());
    }

    fn insert(&mut self, context: &Context, example: &Example) {
        self.make_an_undo_step(context);
        let (byte, text) = example.insertion(&self.text);
        let place = byte.map_or(self.cursor(context), |byte| self.text[..byte].chars().count());
        self.put_in(context, place, &text);
    }

    /// Takes Tab from egui, which would type it over a selection. Says whether it was pressed.
    fn shift_selected_lines(&mut self, context: &Context) -> bool {
        let has_the_keys = context.memory(|memory| memory.has_focus(self.id()));
        let selection = self.state(context).cursor.char_range();
        let Some(selection) = selection.filter(|selection| has_the_keys && !selection.is_empty()) else { return false };
        let take_tab = |modifiers| context.input_mut(|input| input.consume_key(modifiers, Key::Tab));
        let shift = if take_tab(Modifiers::SHIFT) {
            Shift::Out
        } else if take_tab(Modifiers::NONE) {
            Shift::In
        } else {
            return false;
        };
        self.make_an_undo_step(context);
        let [start, end] = selection.sorted_cursors().map(|cursor| self.text.byte_index_from_char_index(cursor.index));
        let lines = shift_lines(&mut self.text, start..end, shift);
        let [start, end] = [lines.start, lines.end].map(|byte| CCursor::new(self.text[..byte].chars().count()));
        self.select(context, CCursorRange::two(start, end));
        true
    }

    /// A new line begins under the one before it.
    fn indent(&mut self, context: &Context) {
        let cursor = self.cursor(context);
        let before = &self.text[..self.text.byte_index_from_char_index(cursor)];
        let Some(last_line) = before.strip_suffix('\n').and_then(|lines| lines.rsplit('\n').next()) else { return };
        let indent: String = last_line.chars().take_while(|c| matches!(c, ' ' | '\t')).collect();
        self.put_in(context, cursor, &indent);
    }
}

fn number_the_lines(ui: &Ui, output: &TextEditOutput, marks: &[Mark]) {
    let font = TextStyle::Monospace.resolve(ui.style());
    let painter = ui.painter();
    let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
    for (line, rows) in (1..).zip(lines) {
        let top = output.galley_pos.y + rows[0].rect().top();
        let bottom = output.galley_pos.y + rows[rows.len() - 1].rect().bottom();
        let band = Rect::from_x_y_ranges(output.response.rect.x_range(), top..=bottom);
        if !ui.is_rect_visible(band) {
            continue;
        }
        let mark = marks.iter().find(|mark| mark.line == line);
        if let Some(mark) = mark {
            painter.rect_filled(band, 0, mark.colour.gamma_multiply(0.12));
            painter.vline(band.left() + 2.0, band.y_range(), Stroke::new(4.0, mark.colour));
        }
        let colour = mark.map_or(QUIET.gamma_multiply(0.7), |mark| mark.colour);
        painter.text(pos2(output.galley_pos.x - 8.0, top), Align2::RIGHT_TOP, line, font.clone(), colour);
    }
}

#[test]
fn tab_shifts_the_selected_lines_and_loses_none() {
    let context = Context::default();
    let mut text_box = TextBox { text: "é {\n  b\n\nc\nd".into(), ..TextBox::default() };
    let press = |text_box: &mut TextBox, tab: Option<Modifiers>| {
        let event =
            |modifiers| egui::Event::Key { key: Key::Tab, physical_key: None, pressed: true, repeat: false, modifiers };
        let input = egui::RawInput { events: tab.map(event).into_iter().collect(), ..Default::default() };
        _ = context.run(input, |context| {
            _ = egui::CentralPanel::default().show(context, |ui| text_box.show(ui, &[], None, 1))
        });
        text_box.text.clone()
    };
    // The first frame takes the keys, and the second keeps Tab from moving them on.
    press(&mut text_box, None);
    press(&mut text_box, None);
    text_box.select(&context, CCursorRange::two(CCursor::new(1), CCursor::new(11)));
    assert_eq!(press(&mut text_box, Some(Modifiers::NONE)), "    é {\n      b\n\n    c\nd");
    assert_eq!(press(&mut text_box, Some(Modifiers::SHIFT)), "é {\n  b\n\nc\nd");
    assert_eq!(press(&mut text_box, Some(Modifiers::SHIFT)), "é {\nb\n\nc\nd");
}

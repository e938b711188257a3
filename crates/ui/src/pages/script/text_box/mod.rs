//! The box in which a script is typed, with its colours, its line numbers and the marks of mistakes.

mod completion;
mod edits;
mod finder;
mod overlay;
#[cfg(test)]
mod tests;

use super::highlight::{Mark, coloured};
use super::reference::Example;
use crate::theme::ACCENT;
use cellweave_protocol::{ScriptId, ScriptView};
use completion::Completion;
use egui::text::{CCursor, CCursorRange};
use egui::text_edit::{TextEditOutput, TextEditState};
use egui::{Color32, Context, Event, Id, Key, Margin, ScrollArea, TextBuffer, TextEdit, Ui, Vec2};
use finder::{Finder, Outcome};
use std::ops::Range;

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
    finder: Option<Finder>,
    /// For the next frame.
    held_keys: Vec<Event>,
    completion: Option<Completion>,
    /// A byte that is to be scrolled into sight.
    to_reveal: Option<usize>,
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
            self.completion = None;
            self.edition = script.edition;
            self.turn_to(context, script.id);
        }
    }

    /// The keys stay here, or what is typed next would be taken for commands.
    fn turn_to(&mut self, context: &Context, script: ScriptId) {
        let has_the_keys = context.memory(|memory| memory.has_focus(self.id()));
        self.script = Some(script);
        if has_the_keys {
            self.take_the_keys(context);
        }
        if self.state(context).cursor.char_range().is_none() {
            // Left alone, it would be at the end, which may be out of sight.
            self.select(context, 0..0);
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

    /// Puts the cursor at a mark, in sight.
    pub fn go_to(&mut self, context: &Context, mark: &Mark) {
        let byte = mark.byte_in(&self.text);
        self.select(context, byte..byte);
        self.to_reveal = Some(byte);
        self.take_the_keys(context);
    }

    fn take_the_keys(&self, context: &Context) {
        context.memory_mut(|memory| memory.request_focus(self.id()));
    }

    /// Says whether the text has changed.
    pub fn show(&mut self, ui: &mut Ui, marks: &[Mark], example: Option<&Example>, calls: u32) -> bool {
        let context = ui.ctx().clone();
        let before = self.text.clone();
        if let Some(example) = example {
            self.insert(&context, example);
        }
        if std::mem::replace(&mut self.calls, calls) != calls {
            self.take_the_keys(&context);
        }
        let is_typing = context.input(|input| matches!(input.events.iter().rfind(is_typed), Some(Event::Text(_))));
        if context.memory(|memory| memory.has_focus(self.id())) {
            self.take_editing_keys(&context);
        }
        self.show_finder(ui);

        let size = ui.available_size();
        let scrolled = ScrollArea::vertical().id_salt(self.id()).auto_shrink(false);
        let output = scrolled.show(ui, |ui| self.show_text(ui, marks, size)).inner;
        self.complete(&context, &output, is_typing);
        self.text != before
    }

    fn show_text(&mut self, ui: &mut Ui, marks: &[Mark], size: Vec2) -> TextEditOutput {
        const MAX_TINTED: usize = 200;
        let mut lay_out = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
            let mut job = coloured(ui, text.as_str(), marks);
            job.wrap.max_width = width;
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let id = self.id();
        let margin = Margin { left: GUTTER, right: 8, top: 4, bottom: 4 };
        let edit = TextEdit::multiline(&mut self.text).id(id).code_editor().layouter(&mut lay_out).margin(margin);
        let had_the_keys = ui.memory(|memory| memory.has_focus(id));
        let output = edit.desired_width(f32::INFINITY).min_size(size).show(ui);
        // On a touch screen egui only takes the keys at the first tap.
        if let Some(tap) = output.response.interact_pointer_pos().filter(|_| output.response.clicked() && !had_the_keys)
        {
            let character = output.galley.cursor_from_pos(tap - output.galley_pos).index;
            let byte = self.text.byte_index_from_char_index(character);
            self.select(ui.ctx(), byte..byte);
        }

        overlay::number_the_lines(ui, &output, marks);
        let cursor = output.response.has_focus().then(|| self.selection(ui.ctx()).end);
        for bracket in cursor.and_then(|cursor| edits::brackets_at(&self.text, cursor)).into_iter().flatten() {
            overlay::tint(ui, &output, bracket..bracket + 1, Color32::from_white_alpha(50));
        }
        if let Some(finder) = &self.finder {
            for bytes in finder.matches(&self.text).into_iter().take(MAX_TINTED).chain(finder.present(&self.text)) {
                overlay::tint(ui, &output, bytes, ACCENT.gamma_multiply(0.22));
            }
        }
        if let Some(byte) = self.to_reveal.take() {
            ui.scroll_to_rect(overlay::place_of(&output, byte).expand(30.0), None);
        }
        output
    }

    fn show_finder(&mut self, ui: &mut Ui) {
        let Some(finder) = &mut self.finder else { return };
        let outcome = ui.horizontal(|ui| finder.show(ui, &self.text)).inner;
        let present = finder.present(&self.text);
        match outcome {
            Outcome::Nothing => {}
            Outcome::Moved => self.to_reveal = present.map(|bytes| bytes.start),
            Outcome::Closed => {
                self.finder = None;
                present.into_iter().for_each(|bytes| self.select(ui.ctx(), bytes));
                self.take_the_keys(ui.ctx());
            }
        }
    }

    /// Offers come with a typed letter, and go when the cursor or the keys go elsewhere.
    fn complete(&mut self, context: &Context, output: &TextEditOutput, is_typing: bool) {
        let selection = self.selection(context);
        let has_the_keys = output.response.has_focus();
        if has_the_keys && (is_typing || (output.response.changed() && self.completion.is_some())) {
            self.completion = Completion::at(&self.text, selection.end);
        }
        let is_left = !has_the_keys && !Completion::is_pointed_at(context);
        self.completion.take_if(|completion| is_left || selection != (completion.typed.end..completion.typed.end));
        let Some(completion) = &mut self.completion else { return };
        if completion.show(context, overlay::place_of(output, completion.typed.start).left_bottom()) {
            self.accept_the_offer(context);
            self.take_the_keys(context);
        }
    }

    fn accept_the_offer(&mut self, context: &Context) {
        if let Some(completion) = self.completion.take() {
            self.edit(context, |text, _| edits::replace(text, completion.typed.clone(), &completion.chosen().text));
        }
    }

    /// Takes them from egui, with what has been typed before them, so that all stays in its order.
    fn take_editing_keys(&mut self, context: &Context) {
        let mut events = context.input_mut(|input| std::mem::take(&mut input.events));
        events.splice(..0, self.held_keys.drain(..));
        self.hold_keys_that_must_wait(context, &mut events);
        let count = events.iter().rposition(|event| self.editing_key(event).is_some()).map_or(0, |last| last + 1);
        let later = events.split_off(count);
        events.retain(|event| match (event, self.editing_key(event)) {
            (Event::Text(typed), _) => {
                self.edit(context, |text, selection| edits::replace(text, selection, typed));
                self.completion = Completion::at(&self.text, self.selection(context).end);
                false
            }
            (_, Some(key)) => {
                self.press(context, key);
                false
            }
            (_, None) => true,
        });
        events.extend(later);
        context.input_mut(|input| input.events = events);
    }

    /// egui's own edits come after ours in a frame. So what follows one of those waits, from our next key on.
    fn hold_keys_that_must_wait(&mut self, context: &Context, events: &mut Vec<Event>) {
        let is_ours = |event: &Event| self.editing_key(event).is_some();
        let mut numbered = events.iter().enumerate().skip_while(|(_, event)| is_ours(event) || !edits_or_moves(event));
        let Some((first, _)) = numbered.find(|(_, event)| is_ours(event)) else { return };
        let is_typed = |event: &mut Event| matches!(event, Event::Key { .. } | Event::Text(_)) || edits_or_moves(event);
        self.held_keys = events.extract_if(first.., is_typed).collect();
        context.request_repaint();
    }

    fn editing_key(&self, event: &Event) -> Option<EditingKey> {
        let &Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        let completion = self.completion.as_ref();
        Some(match key {
            Key::Tab if modifiers.shift => EditingKey::Edit(edits::outdent),
            Key::Tab if completion.is_some() => EditingKey::Accept,
            Key::Tab => EditingKey::Edit(edits::indent),
            Key::Enter if completion.is_some_and(|completion| completion.is_browsed) => EditingKey::Accept,
            Key::Enter => EditingKey::Edit(edits::break_line),
            Key::ArrowUp if completion.is_some() => EditingKey::Browse(-1),
            Key::ArrowDown if completion.is_some() => EditingKey::Browse(1),
            Key::Slash if modifiers.command => EditingKey::Edit(edits::toggle_comments),
            Key::F if modifiers.command => EditingKey::Find,
            _ => return None,
        })
    }

    fn press(&mut self, context: &Context, key: EditingKey) {
        match key {
            EditingKey::Edit(edit) => self.edit(context, edit),
            EditingKey::Accept => self.accept_the_offer(context),
            EditingKey::Browse(steps) => self.completion.iter_mut().for_each(|completion| completion.browse(steps)),
            EditingKey::Find => self.finder = Some(Finder::new(&self.text, self.selection(context))),
        }
    }

    /// As a step of its own to undo.
    fn edit(&mut self, context: &Context, edit: impl FnOnce(&mut String, Range<usize>) -> Range<usize>) {
        self.make_an_undo_step(context);
        self.completion = None;
        let old = self.selection(context);
        let new = edit(&mut self.text, old);
        self.to_reveal = Some(new.end);
        self.select(context, new);
    }

    fn insert(&mut self, context: &Context, example: &Example) {
        let (byte, code) = example.insertion(&self.text);
        self.edit(context, |text, selection| {
            let byte = byte.unwrap_or(selection.end);
            edits::replace(text, byte..byte, &code)
        });
        self.take_the_keys(context);
    }

    /// In bytes.
    fn selection(&self, context: &Context) -> Range<usize> {
        let cursors = self.state(context).cursor.char_range().unwrap_or_default().sorted_cursors();
        let [start, end] = cursors.map(|cursor| self.text.byte_index_from_char_index(cursor.index));
        start..end
    }

    fn select(&self, context: &Context, bytes: Range<usize>) {
        let [start, end] = [bytes.start, bytes.end].map(|byte| CCursor::new(self.text[..byte].chars().count()));
        let mut state = self.state(context);
        state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
        state.store(context, self.id());
    }
}

/// Whether it is a letter, or a key that is no letter's.
fn is_typed(event: &&Event) -> bool {
    matches!(event, Event::Text(_) | Event::Key { key: Key::Tab | Key::Enter, pressed: true, .. })
}

/// A key that means more here than in any box of text.
enum EditingKey {
    Edit(fn(&mut String, Range<usize>) -> Range<usize>),
    Accept,
    Browse(isize),
    Find,
}

/// Whether egui changes the text or the cursor for it, other than by typing a character.
fn edits_or_moves(event: &Event) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Delete, End, Home};
    match event {
        Event::Key {
            key: ArrowDown | ArrowLeft | ArrowRight | ArrowUp | Backspace | Delete | End | Home,
            pressed,
            ..
        } => *pressed,
        Event::Key { pressed, modifiers, .. } => *pressed && modifiers.command,
        _ => matches!(event, Event::Paste(_) | Event::Cut | Event::Ime(_)),
    }
}

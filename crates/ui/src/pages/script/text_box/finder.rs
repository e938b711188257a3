//! The bar that finds a text in the script.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditOutput;
use egui::{Id, Key, TextEdit, Ui};
use std::ops::Range;

pub struct Finder {
    wanted: String,
    /// Which of the matches is the present one.
    present: usize,
    wants_the_keys: bool,
}

pub enum Outcome {
    Nothing,
    /// To the present match.
    Moved,
    Closed,
}

impl Finder {
    /// It looks for what is selected, and begins at that.
    pub fn new(script: &str, selection: Range<usize>) -> Self {
        let first_line = script[selection.clone()].lines().next().unwrap_or_default();
        let mut finder = Self { wanted: first_line.into(), present: 0, wants_the_keys: true };
        finder.present = finder.matches(script).partition_point(|bytes| bytes.end <= selection.start);
        finder
    }

    /// In bytes. Capitals count as small letters.
    pub fn matches(&self, script: &str) -> Vec<Range<usize>> {
        let wanted = self.wanted.to_ascii_lowercase();
        let script = script.to_ascii_lowercase();
        script
            .match_indices(&wanted)
            .map(|(start, _)| start..start + wanted.len())
            .filter(|bytes| !bytes.is_empty())
            .collect()
    }

    pub fn present(&self, script: &str) -> Option<Range<usize>> {
        self.matches(script).get(self.present).cloned()
    }

    pub fn show(&mut self, ui: &mut Ui, script: &str) -> Outcome {
        ui.label("Find");
        let field = TextEdit::singleline(&mut self.wanted).id(Id::new("finder")).return_key(None).desired_width(180.0);
        let TextEditOutput { response: field, mut state, .. } = field.show(ui);
        if std::mem::take(&mut self.wants_the_keys) {
            field.request_focus();
            // So that what is typed takes its place.
            state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.wanted.chars().count()))));
            state.store(ui.ctx(), field.id);
        }
        let count = self.matches(script).len();
        let (is_entered, has_shift, is_escaped) =
            ui.input(|input| (input.key_pressed(Key::Enter), input.modifiers.shift, input.key_pressed(Key::Escape)));
        let is_entered = is_entered && field.has_focus();
        let goes_back = ui.button("Previous").clicked() || (is_entered && has_shift);
        let goes_on = ui.button("Next").clicked() || (is_entered && !has_shift);
        let steps = isize::from(goes_on) - isize::from(goes_back);
        let from = if field.changed() { 0 } else { self.present as isize };
        self.present = (from + steps).rem_euclid(count.max(1) as isize) as usize;
        let is_closed = ui.button("Close").clicked() || is_escaped;
        ui.weak(if count == 0 { "None".into() } else { format!("{} of {count}", self.present + 1) });
        if is_closed {
            Outcome::Closed
        } else if field.changed() || steps != 0 {
            Outcome::Moved
        } else {
            Outcome::Nothing
        }
    }
}

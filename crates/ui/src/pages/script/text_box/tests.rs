//! The editing keys, pressed in a box that egui really lays out. `‹` and `›` stand for the ends of the selection.

use super::*;
use egui::{CentralPanel, Modifiers, RawInput};

struct Desk {
    context: Context,
    text_box: TextBox,
}

impl Desk {
    fn new(marked: &str) -> Self {
        let start = marked.find('‹').unwrap();
        let end = marked.replace('‹', "").find('›').unwrap();
        let text_box = TextBox { text: marked.replace(['‹', '›'], ""), ..TextBox::default() };
        let mut desk = Self { context: Context::default(), text_box };
        // The first frame takes the keys, and the second keeps Tab from moving them on.
        desk.frame(Vec::new());
        desk.frame(Vec::new());
        desk.text_box.select(&desk.context, start..end);
        desk
    }

    fn frame(&mut self, events: Vec<Event>) {
        _ = self.context.run(RawInput { events, ..Default::default() }, |context| {
            CentralPanel::default().show(context, |ui| self.text_box.show(ui, &[], None, 1));
        });
    }

    /// Each word is a key, or else is typed. Gives the text, with its selection.
    fn press(&mut self, words: &str) -> String {
        words.split(' ').for_each(|word| self.frame(vec![event(word)]));
        self.marked()
    }

    fn marked(&self) -> String {
        let Range { start, end } = self.text_box.selection(&self.context);
        let text = &self.text_box.text;
        format!("{}‹{}›{}", &text[..start], &text[start..end], &text[end..])
    }
}

fn event(word: &str) -> Event {
    let (modifiers, name) = match word.split_once('+') {
        Some(("Shift", name)) => (Modifiers::SHIFT, name),
        Some((_, name)) => (Modifiers::COMMAND, name),
        None => (Modifiers::NONE, word),
    };
    match Key::from_name(name).filter(|_| word.starts_with(char::is_uppercase)) {
        Some(key) => Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers },
        None => Event::Text(word.into()),
    }
}

#[test]
fn each_editing_key_does_as_in_other_editors() {
    for (before, keys, after) in [
        ("é‹ {\n  b\n\nc›\nd", "Tab", "‹    é {\n      b\n\n    c›\nd"),
        ("a‹›b", "Tab", "a    ‹›b"),
        ("      é‹›b", "Shift+Tab", "  é‹›b"),
        ("  a‹›", "Enter", "  a\n  ‹›"),
        ("  if a {‹›", "Enter", "  if a {\n      ‹›"),
        ("  [‹›]", "Enter", "  [\n      ‹›\n  ]"),
        ("  a‹›b", "Ctrl+Slash", "  // a‹›b"),
        ("  ‹a\n\n    // b›", "Ctrl+Slash", "‹  // a\n\n  //   // b›"),
        ("  ‹a\n\n    b›", "Ctrl+Slash Ctrl+Slash", "‹  a\n\n    b›"),
        ("a‹›", "Ctrl+Slash Ctrl+Z", "a‹›"),
    ] {
        assert_eq!(Desk::new(before).press(keys), after, "{keys} on {before:?}");
    }
}

#[test]
fn keys_that_come_in_one_frame_keep_their_order() {
    let mut desk = Desk::new("‹›");
    desk.frame(["{", "Enter", "a", "Enter", "b"].map(event).into());
    assert_eq!(desk.marked(), "{\n    a\n    b‹›");
    desk.frame(["x", "Backspace", "Enter", "c"].map(event).into());
    desk.frame(Vec::new());
    assert_eq!(desk.marked(), "{\n    a\n    b\n    c‹›");
}

#[test]
fn functions_keys_and_own_names_are_completed() {
    for (before, keys, after) in [
        ("1 + ‹›", "cha Tab", "1 + chance(‹›"),
        ("1 + ‹›", "gen Tab", "1 + generation()‹›"),
        ("#{ ‹›", "max Tab", "#{ max_state: ‹›"),
        ("#{ ‹›", "max ArrowDown Enter", "#{ max_zone: ‹›"),
        ("const LIMIT = 3; ‹›", "li Tab", "const LIMIT = 3; LIMIT‹›"),
        ("fn grow(n) { n } ‹›", "gr Tab", "fn grow(n) { n } grow(‹›"),
        ("‹›", "cha Enter", "cha\n‹›"),
        ("// ‹›", "cha Tab", "// cha    ‹›"),
    ] {
        assert_eq!(Desk::new(before).press(keys), after, "{keys} on {before:?}");
    }
}

#[test]
fn a_text_is_found_in_any_case_and_selected() {
    assert_eq!(Desk::new("‹›hot é HOT hot").press("Ctrl+F ho t Enter Escape"), "hot é ‹HOT› hot");
    assert_eq!(Desk::new("n n ‹n› n").press("Ctrl+F Escape"), "n n ‹n› n");
    assert_eq!(Desk::new("‹n› s").press("Ctrl+F s Escape"), "n ‹s›");
}

#[test]
fn a_mark_takes_the_cursor_to_its_line_and_column() {
    let mut desk = Desk::new("‹›é\néb c");
    let place = cellweave_protocol::Place::at_offset(&desk.text_box.text, 7);
    desk.text_box.go_to(&desk.context, &Mark::at(&place, ACCENT).unwrap());
    assert_eq!(desk.marked(), "é\néb ‹›c");
}

#[test]
fn brackets_match_past_those_in_quotes_and_comments() {
    let text = "f([\")\"], /* ( */ 1)";
    assert_eq!(edits::brackets_at(text, text.len()), Some([1, text.len() - 1]));
    assert_eq!(edits::brackets_at(text, 3), Some([2, 6]));
    assert_eq!(edits::brackets_at(text, 0), None);
}

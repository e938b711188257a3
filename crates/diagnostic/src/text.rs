//! Other people's text, made fit to show.

/// The text with a space for each control character, so that it cannot drive a terminal or break a line.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Short enough to quote in a message.
pub fn clip(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

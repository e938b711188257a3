//! The comments of a pattern file, which hold its name, its credits and its story.

use cellweave_diagnostic::printable;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    pub kind: CommentKind,
    pub text: String,
    /// Where it was read, counted from 1.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CommentKind {
    Name,
    Author,
    Text,
}

impl Comment {
    /// One that is to be written.
    pub fn new(text: String) -> Self {
        Self { kind: CommentKind::Text, text, line: 0 }
    }

    /// What a line that begins with `#` or `!` says, unless it is one that gives a place, a rule or a format.
    pub(crate) fn read(text: &str, line: usize) -> Option<Self> {
        let (mark, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        let (kind, text) = match mark {
            "#P" | "#R" | "#r" | "#G" | "#Life" | "#CXRLE" => return None,
            "#N" if rest.is_empty() => return None,
            "#N" | "!Name:" => (CommentKind::Name, rest),
            "#O" | "!Author:" => (CommentKind::Author, rest),
            "#C" | "#c" | "#D" | "#" | "!" => (CommentKind::Text, rest),
            _ => (CommentKind::Text, text.strip_prefix(['#', '!'])?),
        };
        Some(Self { kind, text: text.into(), line })
    }

    /// All the comments of a text that is short enough to go through twice.
    pub(crate) fn all(text: &str) -> Vec<Self> {
        text.lines().map(crate::text::trim).zip(1..).filter_map(|(text, line)| Self::read(text, line)).collect()
    }

    /// As a line of an RLE or a macrocell file.
    pub(crate) fn hash_line(&self) -> String {
        self.marked(["#N", "#O", "#C"])
    }

    /// As a line of a plaintext file.
    pub fn plaintext_line(&self) -> String {
        self.marked(["!Name:", "!Author:", "!"])
    }

    fn marked(&self, [name, author, text]: [&str; 3]) -> String {
        let mark = match self.kind {
            CommentKind::Name => name,
            CommentKind::Author => author,
            CommentKind::Text => text,
        };
        format!("{mark} {}", printable(&self.text)).trim_end().into()
    }
}

//! Where a fault lies.

use crate::text::printable;
use serde::{Deserialize, Serialize};

/// The most characters that are kept of a line before the fault, and in all.
const KEPT_BEFORE: usize = 70;
const KEPT: usize = 110;

/// A file, a line, both or neither. It holds the text that it points at, so showing it needs no disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub(crate) file: Option<String>,
    pub(crate) excerpt: Option<Excerpt>,
}

/// Part of the line at fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    /// Counted from 1.
    pub line: usize,
    /// In characters of the whole line, counted from 1.
    pub column: usize,
    pub text: String,
    /// The byte of `text` that is pointed at.
    pub offset: usize,
}

impl Place {
    /// A line and a column of `text`, both counted from 1.
    pub fn at(text: &str, line: usize, column: usize) -> Self {
        let source = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let skipped = column.saturating_sub(KEPT_BEFORE);
        let text = printable(&source.chars().skip(skipped).take(KEPT).collect::<String>());
        let before = column.saturating_sub(skipped + 1);
        let offset = text.char_indices().nth(before).map_or(text.len(), |(offset, _)| offset);
        Self { file: None, excerpt: Some(Excerpt { line, column, text, offset }) }
    }

    /// A byte of `text`.
    pub fn at_offset(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Self::at(text, line, column)
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl ToString) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    pub fn column(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// What stands before a cause, as in `life.rhai, line 3: `.
    pub(crate) fn prefix(&self) -> String {
        match (&self.file, self.line()) {
            (Some(file), Some(line)) => format!("{file}, line {line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        }
    }
}

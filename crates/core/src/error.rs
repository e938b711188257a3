//! The one error type: a cause, where it lies, and its cure.

use serde::{Deserialize, Serialize};
use std::fmt;

#[doc(hidden)]
pub type Result<T> = std::result::Result<T, Error>;

/// Why something was refused. It displays as a message for the user, with the cause and the cure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Detail>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Detail {
    cause: String,
    cure: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    /// Part of the line at fault, and how many of its characters lie before the caret.
    excerpt: Option<(String, usize)>,
}

#[doc(hidden)]
impl Error {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Detail { cause: cause.to_string(), ..Detail::default() }))
    }

    pub fn cure(mut self, cure: impl Into<String>) -> Self {
        self.0.cure = Some(cure.into());
        self
    }

    /// Puts what was being done in front of the cause.
    pub fn during(mut self, context: impl fmt::Display) -> Self {
        self.0.cause = format!("{context}: {}", self.0.cause);
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Points at a line and column of `text`, both counted from 1.
    pub fn at(mut self, text: &str, line: usize, column: usize) -> Self {
        let skipped = column.saturating_sub(70);
        let source = text.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let excerpt = source.chars().skip(skipped).take(110).map(|c| if c.is_control() { ' ' } else { c });
        self.0.line = Some(line);
        self.0.excerpt = Some((excerpt.collect(), column.saturating_sub(skipped + 1)));
        self
    }

    /// Points at a byte of `text`.
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        self.at(text, before.matches('\n').count() + 1, column)
    }

    /// Points at the start of `part`, which is a slice of `text`.
    pub fn at_part(self, text: &str, part: &str) -> Self {
        self.at_offset(text, part.as_ptr().addr().saturating_sub(text.as_ptr().addr()))
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Detail { cause, cure, file, line, excerpt } = &*self.0;
        match (file, line) {
            (Some(file), Some(line)) => write!(f, "{file}, line {line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        // A cause can quote a stranger's file, which must not be able to drive the terminal.
        f.write_str(&cause.replace(char::is_control, " "))?;
        if let (Some(line), Some((text, before))) = (line, excerpt) {
            write!(f, "\n{line:>5} | {text}\n      | {:before$}^", "")?;
        }
        match cure {
            Some(cure) => write!(f, "\n  help: {}", cure.replace(char::is_control, " ")),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let text = error.to_string();
        let plain = Self::new(text.split(" (os error").next().unwrap_or_default());
        match error.kind() {
            NotFound => plain.cure("check the spelling of the path, and that its folder exists"),
            PermissionDenied | ReadOnlyFilesystem => plain.cure("choose a place where you have permission"),
            StorageFull | QuotaExceeded => plain.cure("free some space, or choose another disk"),
            IsADirectory => plain.cure("name a file, not a folder"),
            _ => plain,
        }
    }
}

//! The one error type.

use crate::cure::{Cure, Note, Setting, Wording};
use crate::place::Place;
use crate::text::printable;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Detail>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Detail {
    kind: Kind,
    place: Place,
    cause: String,
    cure: Option<Cure>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// The input is wrong.
    Invalid,
    /// The input is sound, but too large or too slow.
    Limit,
    /// The system refused to read or write.
    Io,
    /// The work was no longer wanted, so there is nothing to tell.
    Cancelled,
}

impl Error {
    /// The width in characters at which an excerpt is never cut.
    pub const FULL_WIDTH: usize = 140;

    fn of(kind: Kind, cause: impl fmt::Display) -> Self {
        Self(Box::new(Detail { kind, place: Place::default(), cause: cause.to_string(), cure: None }))
    }

    pub fn new(cause: impl fmt::Display) -> Self {
        Self::of(Kind::Invalid, cause)
    }

    pub fn limit(cause: impl fmt::Display) -> Self {
        Self::of(Kind::Limit, cause)
    }

    pub fn cancelled() -> Self {
        Self::of(Kind::Cancelled, "cancelled")
    }

    /// A fault of cellweave's own.
    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::new(format!("internal error: {cause}")).cure("this is a bug in cellweave, so please report it")
    }

    /// Does some work that a plugin's code has a part in, and makes an error of a panic in it.
    pub fn from_panic<T>(work: impl FnOnce() -> T) -> Result<T> {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).map_err(|panic| {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let literal = panic.downcast_ref::<&str>().copied();
            Self::new(formatted.or(literal).unwrap_or("the function panicked"))
        })
    }

    pub fn cure(mut self, cure: impl Into<Cure>) -> Self {
        self.0.cure = Some(cure.into());
        self
    }

    /// Gives advice that is followed by changing a setting.
    pub fn adjust(self, setting: Setting, advice: impl Into<String>) -> Self {
        self.cure(Cure::Adjust(setting, advice.into()))
    }

    /// Puts what was being done in front of the cause.
    pub fn during(mut self, context: impl fmt::Display) -> Self {
        self.0.cause = format!("{context}: {}", self.0.cause);
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.place = std::mem::take(&mut self.0.place).in_file(file);
        self
    }

    /// Gives it a place, unless it has one already.
    pub fn placed(mut self, place: &Place) -> Self {
        if self.0.place == Place::default() {
            self.0.place = place.clone();
        }
        self
    }

    /// For an error in a text that is quoted in another, where its own lines would mislead.
    pub fn unplaced(mut self) -> Self {
        self.0.place = Place::default();
        self
    }

    /// Points at a byte of `text`.
    pub fn at_offset(self, text: &str, offset: usize) -> Self {
        self.placed(&Place::at_offset(text, offset))
    }

    /// Points at the start of `part`, which is a slice of `text`.
    pub fn at_part(self, text: &str, part: &str) -> Self {
        self.at_offset(text, part.as_ptr().addr().saturating_sub(text.as_ptr().addr()))
    }

    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    pub fn place(&self) -> &Place {
        &self.0.place
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The cause and the cure alone, for a reader who has the place in sight.
    pub fn summary(&self, wording: Wording) -> String {
        match &self.0.cure {
            Some(cure) => printable(&format!("{}; {}", self.0.cause, cure.words(wording))),
            None => printable(&self.0.cause),
        }
    }

    /// The message, with its excerpt cut to about `width` characters around the fault.
    pub fn render(&self, wording: Wording, width: usize) -> String {
        let Detail { place, cause, cure, .. } = &*self.0;
        let title = printable(&(place.prefix() + cause));
        let mut group = Group::with_title(Level::ERROR.no_name().primary_title(title));
        if let Some(excerpt) = &place.excerpt {
            let caret = AnnotationKind::Primary.span(excerpt.offset..excerpt.offset);
            group = group.element(Snippet::source(&excerpt.text).line_start(excerpt.line).annotation(caret));
        }
        if let Some(cure) = cure {
            group = group.element(Level::HELP.message(printable(&cure.words(wording))));
        }
        let drawn = Renderer::plain().term_width(width).render(&[group]);
        // In the window a message covers cells, so the lines that only make space are left out.
        drawn.lines().filter(|line| line.trim() != "|").collect::<Vec<_>>().join("\n")
    }
}

/// For a warning, where there is no room for its excerpt.
impl From<&Error> for Note {
    fn from(warning: &Error) -> Self {
        Self::new(warning.place().prefix() + &warning.summary(|_| None))
    }
}

/// The message for a user who sets things in code.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(|_| None, Self::FULL_WIDTH))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        let cure = match error.kind() {
            NotFound => "check the spelling of the path, and that its folder exists",
            PermissionDenied | ReadOnlyFilesystem => "choose a place where you have permission",
            StorageFull | QuotaExceeded => "free some space, or choose another disk",
            FileTooLarge => "raise the limit on the size of files, or choose another disk",
            OutOfMemory => "choose a smaller file, or raise the process's limit on memory",
            IsADirectory => "name a file, not a folder",
            _ => return Self::of(Kind::Io, error),
        };
        Self::of(Kind::Io, error).cure(cure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_front_end_words_the_cure_for_its_own_user() {
        let error = Error::new("too many states").adjust(Setting::Ruleset, "choose another ruleset");
        assert!(error.render(|_| Some("with -r"), 80).ends_with("help: choose another ruleset, with -r"));
        assert!(error.to_string().ends_with("help: choose another ruleset"));
    }

    #[test]
    fn the_caret_stays_under_the_fault_at_any_width() {
        let text = format!("first\n{}é\tX{}", "a".repeat(300), "b".repeat(300));
        let error = Error::new("bad").at_offset(&text, text.find('X').unwrap()).in_file("f");
        for width in [40, 80, Error::FULL_WIDTH] {
            let message = error.render(|_| None, width);
            let column = |wanted: char| message.lines().find_map(|line| line.chars().position(|c| c == wanted));
            assert!(message.starts_with("f, line 2: bad\n"), "{message}");
            assert_eq!(column('^').unwrap(), column('X').unwrap(), "{message}");
            assert!(message.lines().all(|line| line.chars().count() <= width), "{message}");
        }
    }

    #[test]
    fn nothing_that_is_quoted_can_drive_the_terminal() {
        let error = Error::new("a\x1b[2J").at_offset("b\x1b[2J", 0).in_file("c\x1b[2J").cure("d\x1b[2J");
        assert!(!error.to_string().contains('\x1b'));
    }

    #[test]
    fn a_misspelt_name_gets_the_nearest_and_any_other_the_list() {
        assert_eq!(Cure::for_name("Tours", ["dead", "torus"]), Cure::Nearest("torus".into()));
        assert_eq!(Cure::for_name("hyperbolic", ["dead"]), Cure::OneOf(vec!["dead".into()]));
    }
}

//! The public error, which shows the engine's and keeps its parts to itself.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Why something was refused. It displays as a message for the user, with the cause and the cure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error(pub(crate) cellweave_diagnostic::Error);

impl Error {
    pub(crate) fn new(cause: String, cure: &str) -> Self {
        Self(cellweave_diagnostic::Error::new(cause).cure(cure))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

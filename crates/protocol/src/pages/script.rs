//! What the Script page shows.

use cellweave_diagnostic::Error;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptView {
    /// Unless the ruleset has no script.
    pub text: Option<Arc<str>>,
    /// It changes whenever the text does, other than by typing.
    pub edition: u64,
    /// What messages call it.
    pub label: String,
    /// The name to propose, if saving would make a new file.
    pub new_name: Option<String>,
    /// It is not one of Golly's rule files.
    pub is_rhai: bool,
    pub standing: Standing,
    /// Why the text does not run, and what it printed before it failed.
    pub mistake: Option<Error>,
    pub printed: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    Unchanged,
    Edited,
    /// It is a draft from an earlier time, and has not been run.
    Recovered,
    /// Both the text and its file have changed.
    InConflict,
}

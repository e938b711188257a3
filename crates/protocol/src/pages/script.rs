//! What the Script page shows.

use cellweave_diagnostic::Error;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct ScriptView {
    pub id: ScriptId,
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
    /// The text has no mistake, but would crop or clamp cells that the user has laid.
    pub would_lose_cells: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    Unchanged,
    Edited,
    /// Both the text and its file have changed.
    InConflict,
}

/// One opening of a ruleset. It stays through edits of its script, and another is given each time one is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ScriptId(pub u64);

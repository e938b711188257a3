//! The one slow change that has been asked for, and has not taken effect.

use cellweave_protocol::ScriptId;
use cellweave_recipe::{Recipe, Revision, RulesetChoice};
use cellweave_scene::Source;
use std::sync::Arc;

/// A later one takes its place, and includes what it asked for.
#[derive(Clone)]
pub struct Pending {
    pub revision: Revision,
    pub script: ScriptChange,
    /// A changed config, the rest of which takes effect with it.
    pub recipe: Option<Arc<Recipe>>,
    pub(crate) serial: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ScriptChange {
    None,
    /// Another text of the same script. It is refused if it would crop or clamp cells that the user has laid, since a
    /// number may be half typed, as 16 on the way to 160.
    Typed,
    /// The same, whatever it does to them.
    Forced,
    Another(ScriptId),
}

impl Pending {
    /// Whether it is the very same request.
    pub fn is(&self, other: &Self) -> bool {
        self.serial == other.serial
    }

    /// Says that its ruleset is not an edit of the one that runs.
    pub fn begin_another_script(&mut self) -> ScriptId {
        let id = ScriptId(self.serial);
        self.script = ScriptChange::Another(id);
        id
    }

    /// The text that it is to run, if that is an edit of the script that runs.
    pub fn edit(&self) -> Option<&Source> {
        match (self.script, &self.revision.ruleset) {
            (ScriptChange::Typed | ScriptChange::Forced, Some(RulesetChoice::Source(source))) => Some(source),
            _ => None,
        }
    }
}

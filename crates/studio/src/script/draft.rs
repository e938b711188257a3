//! The text of one script, and how it stands to its file and to the rule that runs.

use crate::files::file_name;
use cellweave_diagnostic::Error;
use cellweave_protocol::{ScriptId, ScriptView, Standing, WorkId};
use cellweave_scene::{ScriptOrigin, Source};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub struct Draft {
    /// The script as it is in its file, or built in, or as it was made up.
    pub base: Source,
    pub text: Arc<str>,
    /// It changes whenever the text does, other than by typing.
    pub edition: u64,
    /// Where in My work the text is kept.
    pub item: WorkId,
    /// Whether the user has ever typed in it.
    pub is_typed: bool,
    /// The last text that ran.
    pub good: Source,
    /// What the file holds, if that has changed under the draft.
    pub rival: Option<Source>,
    /// When the typing will have paused. Until then nothing is run.
    pub pause: Option<Duration>,
    /// The text is to run even if that crops or clamps cells.
    pub is_forced: bool,
    /// The text has come from its file, and has not run yet.
    pub is_reloaded: bool,
    /// What has not run since the text last changed, and why the text did not.
    refused: Vec<Source>,
    pub refusal: Option<Refusal>,
}

pub struct Refusal {
    pub error: Error,
    pub printed: Vec<String>,
    pub would_lose_cells: bool,
    /// The user has waved it off the canvas.
    pub is_dismissed: bool,
}

impl Draft {
    /// For a script that runs, or is about to.
    pub fn new(source: &Source, item: WorkId) -> Self {
        Self {
            base: source.base().clone(),
            text: source.text().unwrap_or_default().into(),
            edition: 0,
            item,
            is_typed: false,
            good: source.clone(),
            rival: None,
            pause: None,
            is_forced: false,
            is_reloaded: false,
            refused: Vec::new(),
            refusal: None,
        }
    }

    pub fn has_text(&self) -> bool {
        self.base.text().is_some()
    }

    pub fn is_edited(&self) -> bool {
        self.base.text().is_some_and(|saved| *saved != *self.text)
    }

    pub fn source(&self) -> Source {
        if self.has_text() { self.base.edited(&self.text) } else { self.base.clone() }
    }

    /// Where it is saved, once it has a file of the user's.
    pub fn file(&self) -> Option<&Path> {
        self.rival.as_ref().unwrap_or(&self.base).path().filter(|_| !self.base.is_gollys_own())
    }

    /// The name to propose for a new file. A built-in script's own would hide that from every config.
    pub fn new_name(&self) -> String {
        let is_built_in = self.base.origin() == Some(&ScriptOrigin::BuiltIn);
        format!("{}{}", if is_built_in { "my-" } else { "" }, file_name(&self.base.name))
    }

    pub fn set_text(&mut self, text: &str, pause: Option<Duration>) {
        self.text = text.into();
        self.pause = pause;
        self.is_forced = false;
        self.is_reloaded = false;
        self.refused.clear();
    }

    /// The same for a text that the page does not have yet.
    pub fn replace_text(&mut self, text: &str) {
        if *self.text != *text {
            self.edition += 1;
        }
        self.set_text(text, None);
    }

    /// Has the text run at once, whatever that does to the cells.
    pub fn force(&mut self) {
        self.pause = None;
        self.is_forced = true;
        self.refused.clear();
    }

    /// Goes on from a script that is safe in its file.
    pub fn adopt(&mut self, saved: Source) {
        self.replace_text(saved.text().unwrap_or_default());
        self.base = saved;
        self.rival = None;
        self.force();
    }

    /// What ought to run: the text, or else the last that did.
    pub fn wanted(&self) -> Option<Source> {
        [self.source(), self.good.clone()].into_iter().find(|source| !self.refused.contains(source))
    }

    pub fn note_running(&mut self, running: &Source) {
        if *running == self.source() {
            self.good = running.clone();
            self.refusal = None;
            self.is_forced = false;
            self.refused.clear();
        }
    }

    pub fn note_refusal(&mut self, source: &Source, refusal: Refusal) {
        if *source == self.source() {
            self.refusal = Some(refusal);
            self.is_forced = false;
        }
        self.refused.push(source.clone());
    }

    pub fn view(&self, id: ScriptId) -> ScriptView {
        let standing = if self.rival.is_some() {
            Standing::InConflict
        } else if self.is_edited() {
            Standing::Edited
        } else {
            Standing::Unchanged
        };
        let refusal = self.refusal.as_ref();
        ScriptView {
            id,
            text: self.has_text().then(|| self.text.clone()),
            edition: self.edition,
            label: self.base.label(),
            new_name: self.file().is_none().then(|| self.new_name()),
            is_rhai: self.base.rule_file().is_none(),
            standing,
            mistake: refusal.map(|refusal| refusal.error.clone()),
            printed: refusal.map_or(Vec::new(), |refusal| refusal.printed.clone()),
            would_lose_cells: refusal.is_some_and(|refusal| refusal.would_lose_cells),
        }
    }
}

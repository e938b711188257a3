//! What all parts of the studio share: the editor, the host, and the config in force.

use crate::host::{Host, Lane};
use crate::task::{Task, Writes};
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::Editor;
use cellweave_engine::Progress;
use cellweave_protocol::WorkId;
use cellweave_recipe::{Library, Recipe};
use std::sync::Arc;
use std::time::Duration;

pub struct Context {
    pub editor: Editor,
    pub host: Arc<dyn Host>,
    /// With the newest config that could be read, and with the newest that has taken effect.
    pub recipe: Arc<Recipe>,
    pub applied: Arc<Recipe>,
    pub writes: Writes,
    /// Once the studio is closing, the failures that it is too late to show.
    pub late_errors: Option<Vec<Error>>,
    /// The date at which the studio began, and how many ids it has made since.
    began: Duration,
    ids: u64,
}

impl Context {
    pub fn new(editor: Editor, host: Arc<dyn Host>, recipe: Arc<Recipe>) -> Self {
        let began = host.date();
        Self {
            editor,
            host,
            applied: recipe.clone(),
            recipe,
            writes: Writes::default(),
            late_errors: None,
            began,
            ids: 0,
        }
    }

    pub fn library(&self) -> &Library {
        self.recipe.library()
    }

    pub fn start<T: Send + 'static>(
        &self,
        lane: Lane,
        work: impl FnOnce(&Progress) -> Result<T> + Clone + Send + 'static,
    ) -> Task<T> {
        Task::start(lane, &self.host, work)
    }

    /// Starts an ordered job.
    pub fn write<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Task<T> {
        Task::write(&self.writes, &self.host, work)
    }

    /// The result of a task, once it has one. The task is then gone.
    pub fn finished<T>(&mut self, task: &mut Option<Task<T>>) -> Option<Result<T>> {
        let result = task.as_ref()?.take_result()?;
        *task = None;
        self.editor.mark_stale();
        Some(result)
    }

    pub fn is_closing(&self) -> bool {
        self.late_errors.is_some()
    }

    /// Tells the user that something has not been saved.
    pub fn alarm(&mut self, error: Error) {
        match &mut self.late_errors {
            Some(errors) => errors.push(error),
            None => self.editor.notices.alarm(error),
        }
    }

    /// No other window makes the same, and a later one sorts after an earlier.
    pub fn new_id(&mut self) -> WorkId {
        self.ids += 1;
        self.id_for(self.ids)
    }

    /// The same for a drawing, which the editor has numbered.
    pub fn id_for(&self, number: u64) -> WorkId {
        WorkId(format!("{:016}-{number:06}", self.began.as_micros()))
    }
}

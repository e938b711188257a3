//! Where scripts are run, which is the host's to say.

use crate::script::Script;
use crate::task::{Answer, Task};
use cellweave_diagnostic::Result;
use cellweave_engine::{Progress, TakeRows};
use std::sync::Arc;

/// Does a task with a script's ruleset.
pub type Runner = dyn Fn(&Script, Task, &Progress, TakeRows) -> Result<Answer> + Send + Sync;

/// Its copies share one runner.
#[derive(Clone)]
pub struct Scripts(pub Arc<Runner>);

impl Scripts {
    /// With Rhai's own limits alone, for scripts that are trusted.
    pub fn in_process() -> Self {
        Self(Arc::new(|script, task, progress, take| task.perform_script(script, progress, take)))
    }

    pub fn run(&self, script: &Script, task: Task, progress: &Progress, take: TakeRows) -> Result<Answer> {
        self.0(script, task, progress, take).map_err(|error| error.in_file(&script.file))
    }
}

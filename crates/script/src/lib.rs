//! Internal to cellweave: turns Rhai scripts into rulesets, in a process that a script cannot harm.
//!
//! This is the only user of Rhai. What comes back from a script is data: tables, cells and text.

mod engine;
mod errors;
mod instance;
mod keys;
mod maths;
mod sandbox;
mod task;

pub use errors::suggestion;
pub use sandbox::serve_if_asked;
pub use task::{Answer, Compiled, Task};

use cellweave_core::internal::{Progress, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A script, with the values that were chosen for its params.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    /// What messages call it.
    pub file: String,
    pub text: String,
    pub params: BTreeMap<String, f64>,
}

impl Script {
    /// Does a task with the script's ruleset: in a child process, if the program has called [`serve_if_asked`].
    pub fn run(&self, task: Task, progress: &Progress) -> Result<Answer> {
        let answer =
            if sandbox::available() { sandbox::run(self, task, progress) } else { self.run_here(task, progress) };
        answer.map_err(|error| error.in_file(&self.file))
    }

    fn run_here(&self, task: Task, progress: &Progress) -> Result<Answer> {
        let (ruleset, params) = keys::ruleset(self, matches!(task, Task::Compile))?;
        task.perform(&ruleset, &params, progress)
    }
}

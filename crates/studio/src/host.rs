//! What the studio needs of the machine that it runs on. Storage and scripts come with its recipe's environment.

use cellweave_diagnostic::Result;
use cellweave_engine::Progress;
use cellweave_protocol::{Platform, Prompt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub trait Host: Send + Sync {
    /// The time since any fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// The time since 1970.
    fn date(&self) -> Duration;

    /// Whether input waits that is worth giving up a half-done generation for. A host that cannot tell says no.
    fn has_urgent_input(&self) -> bool;

    fn platform(&self) -> Platform;

    /// Whether the job that asks has held up all else for too long. Where jobs have their own threads, none does.
    fn is_job_overdue(&self) -> bool;

    /// Runs a job, at any later time, and then ticks the studio.
    fn start(&self, job: Job);

    fn prompt(&self, prompt: Prompt);

    /// From now on, calls the studio's `files_changed` when a script or a config changes in one of these folders. Says
    /// whether it can. It is called in a job.
    fn watch(&self, folders: &[PathBuf]) -> bool;

    /// Opens a file in another program. It is called in a job.
    fn launch(&self, path: &Path) -> Result<()>;
}

/// It holds all that it needs, and can change nothing of the studio's.
pub struct Job {
    pub lane: Lane,
    pub(crate) progress: Arc<Progress>,
    pub(crate) attempt: Attempt,
}

/// It is given a way to ask whether it has become void, and says whether the job is done.
pub(crate) type Attempt = Box<dyn FnMut(&dyn Fn() -> bool) -> bool + Send>;

impl Job {
    pub fn run(mut self) {
        self.attempt(&|| false);
    }

    /// For a host that cannot wait for a script. If `is_void` says so at the end, the result is dropped, and the job
    /// can be attempted again. Says whether it is done. An ordered one always is.
    pub fn attempt(&mut self, is_void: &dyn Fn() -> bool) -> bool {
        (self.attempt)(is_void)
    }

    /// Whether anyone still waits for it.
    pub fn is_wanted(&self) -> bool {
        !self.progress.is_cancelled()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// Someone waits for it.
    Foreground,
    /// It would use every core, and should leave one to the world.
    Background,
    /// It writes, so it runs after all that were started in this lane before it, and is never given up.
    Ordered,
}

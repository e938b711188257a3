//! What the studio needs of the machine that it runs on. Storage and scripts come with its recipe's environment.

use cellweave_diagnostic::Result;
use cellweave_protocol::Prompt;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub trait Host: Send + Sync {
    /// The time since any fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// The time since 1970.
    fn date(&self) -> Duration;

    /// Whether input waits that is worth giving up a half-done generation for. A host that cannot tell says no.
    fn has_urgent_input(&self) -> bool;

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
    pub run: Box<dyn FnOnce() + Send>,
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

//! The browser as the studio's host. It only collects what the studio asks for, until the worker's next turn.

use crate::clock;
use cellweave_diagnostic::{Error, Result};
use cellweave_protocol::{Platform, Prompt};
use cellweave_studio::{Host, Job};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The world and the brush wait for a job, so none may take longer.
const JOB_LIMIT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Browser {
    jobs: Mutex<Vec<Job>>,
    prompts: Mutex<Vec<Prompt>>,
    job_deadline: Mutex<Duration>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Browser {
    pub fn take_jobs(&self) -> Vec<Job> {
        std::mem::take(&mut lock(&self.jobs))
    }

    pub fn take_prompts(&self) -> Vec<Prompt> {
        std::mem::take(&mut lock(&self.prompts))
    }

    /// Call this before each attempt at a job.
    pub fn start_the_jobs_clock(&self) {
        *lock(&self.job_deadline) = clock::now() + JOB_LIMIT;
    }
}

impl Host for Browser {
    fn now(&self) -> Duration {
        clock::now()
    }

    fn date(&self) -> Duration {
        clock::date()
    }

    fn has_urgent_input(&self) -> bool {
        false
    }

    fn platform(&self) -> Platform {
        Platform::Browser
    }

    fn is_job_overdue(&self) -> bool {
        clock::now() > *lock(&self.job_deadline)
    }

    fn start(&self, job: Job) {
        lock(&self.jobs).push(job);
    }

    fn prompt(&self, prompt: Prompt) {
        lock(&self.prompts).push(prompt);
    }

    /// No other program changes its files.
    fn watch(&self, _: &[PathBuf]) -> bool {
        true
    }

    fn launch(&self, _: &Path) -> Result<()> {
        Err(Error::new("a page cannot start an editor").cure("edit it on the Script page"))
    }
}

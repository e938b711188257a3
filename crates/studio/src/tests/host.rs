//! A host with a simulated clock, whose jobs run only when a test says so.

use crate::{Host, Job, Lane};
use cellweave_diagnostic::Result;
use cellweave_protocol::{Platform, Prompt};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

#[derive(Default)]
pub struct TestHost {
    /// Since 1970.
    microseconds: AtomicU64,
    /// How many of those pass at each look at the clock, as if the studio were at work.
    pub drift: AtomicU64,
    jobs: Mutex<VecDeque<Job>>,
    pub prompts: Mutex<Vec<Prompt>>,
    pub launched: Mutex<Vec<PathBuf>>,
}

impl TestHost {
    pub fn pass(&self, time: Duration) {
        self.microseconds.fetch_add(time.as_micros() as u64, Relaxed);
    }

    /// The oldest job of some lanes.
    pub fn take_job(&self, is_open: impl Fn(Lane) -> bool) -> Option<Job> {
        let mut jobs = self.jobs.lock().unwrap();
        let oldest = jobs.iter().position(|job| is_open(job.lane))?;
        jobs.remove(oldest)
    }
}

impl Host for TestHost {
    fn now(&self) -> Duration {
        Duration::from_micros(self.microseconds.fetch_add(self.drift.load(Relaxed), Relaxed))
    }

    fn date(&self) -> Duration {
        self.now()
    }

    fn has_urgent_input(&self) -> bool {
        false
    }

    fn platform(&self) -> Platform {
        Platform::Desktop
    }

    fn is_job_overdue(&self) -> bool {
        false
    }

    fn start(&self, job: Job) {
        self.jobs.lock().unwrap().push_back(job);
    }

    fn prompt(&self, prompt: Prompt) {
        self.prompts.lock().unwrap().push(super::across_the_wire(&prompt));
    }

    fn watch(&self, _: &[PathBuf]) -> bool {
        true
    }

    fn launch(&self, path: &Path) -> Result<()> {
        self.launched.lock().unwrap().push(path.into());
        Ok(())
    }
}

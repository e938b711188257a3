//! A job, as the part that waits for its result holds it.

use crate::host::{Host, Job, Lane};
use cellweave_diagnostic::{Error, Kind, Result};
use cellweave_engine::Progress;
use std::sync::{Arc, Mutex, PoisonError};

/// Dropping it cancels its job, unless that is ordered. So of two that are put in one place, the later wins.
pub struct Task<T> {
    result: Arc<Mutex<Option<Result<T>>>>,
    progress: Arc<Progress>,
    /// An ordered job's.
    ticket: Option<Arc<()>>,
}

/// Knows whether any ordered job is still to run, or has a result that nobody has taken.
#[derive(Default)]
pub struct Writes(Arc<()>);

impl Writes {
    pub fn are_done(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }
}

impl<T: Send + 'static> Task<T> {
    /// For work that only reads, and so can be attempted again.
    pub fn start(
        lane: Lane,
        host: &Arc<dyn Host>,
        work: impl FnOnce(&Progress) -> Result<T> + Clone + Send + 'static,
    ) -> Self {
        let clock = host.clone();
        let progress = Arc::new(Progress::until(move || clock.is_job_overdue()));
        let task = Self { result: Arc::default(), progress: progress.clone(), ticket: None };
        let slot = task.result.clone();
        let attempt = move |is_void: &dyn Fn() -> bool| {
            let result = progress.check().and_then(|()| without_panicking(|| work.clone()(&progress)));
            if is_void() {
                progress.take_printed();
                return false;
            }
            // A task that has been cancelled is gone, so only an overdue one is ever seen to end so.
            put(&slot, result.map_err(|error| if error.kind() == Kind::Cancelled { overdue() } else { error }));
            true
        };
        host.start(Job { lane, progress: task.progress.clone(), attempt: Box::new(attempt) });
        task
    }

    pub(crate) fn write(
        writes: &Writes,
        host: &Arc<dyn Host>,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Self {
        let task = Self { result: Arc::default(), progress: Arc::default(), ticket: Some(writes.0.clone()) };
        let mut parts = Some((work, task.result.clone(), writes.0.clone()));
        let attempt = move |_: &dyn Fn() -> bool| {
            if let Some((work, slot, _ticket)) = parts.take() {
                put(&slot, without_panicking(work));
            }
            true
        };
        host.start(Job { lane: Lane::Ordered, progress: task.progress.clone(), attempt: Box::new(attempt) });
        task
    }
}

/// A plugin's code runs in jobs, so a panic is a result like any other.
fn without_panicking<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    Error::from_panic(work).flatten()
}

fn put<T>(slot: &Mutex<Option<T>>, value: T) {
    *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(value);
}

fn overdue() -> Error {
    Error::limit("that takes too long for a browser").cure("try it on fewer cells, or in the installed program")
}

impl<T> Task<T> {
    /// It gives its result once.
    pub fn take_result(&self) -> Option<Result<T>> {
        self.result.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        if self.ticket.is_none() {
            self.progress.cancel();
        }
    }
}

//! A job, as the part that waits for its result holds it.

use crate::host::{Job, Lane};
use cellweave_diagnostic::{Error, Result};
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
    /// A plugin's code runs in jobs, so a panic is a result like any other.
    pub fn with_job(
        lane: Lane,
        writes: &Writes,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> (Self, Job) {
        let ticket = (lane == Lane::Ordered).then(|| writes.0.clone());
        let task = Self { result: Arc::default(), progress: Arc::default(), ticket: ticket.clone() };
        let slot = task.result.clone();
        let progress = task.progress.clone();
        let run = move || {
            let result = progress.check().and_then(|()| Error::from_panic(|| work(&progress)).flatten());
            *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
            drop(ticket);
        };
        (task, Job { lane, run: Box::new(run) })
    }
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

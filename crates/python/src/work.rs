//! Does work on other threads, while the one that has called lets Python run and listens for Ctrl+C.

use crate::errors;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::Progress;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(50);

struct OwnPool {
    pool: Arc<ThreadPool>,
    process: u32,
}

thread_local! {
    /// Rayon's global pool would hang after a fork, which is how `multiprocessing` starts its workers. And with one
    /// pool for all of Python's threads, a quick call would queue behind long ones.
    static POOL: RefCell<Option<OwnPool>> = const { RefCell::new(None) };
    static IS_IN_A_SIGNAL_HANDLER: Cell<bool> = const { Cell::new(false) };
}

/// A handler runs in the middle of some work, which it would wait for without end.
pub fn refuse_a_signal_handler() -> PyResult<()> {
    if !IS_IN_A_SIGNAL_HANDLER.get() {
        return Ok(());
    }
    let error = Error::new("a signal handler cannot use a world while one is at work");
    Err(errors::exception(error.cure("raise an exception in the handler, and use the world where that is caught")))
}

/// Raises what Python's signal handlers have raised meanwhile, or else the task's error. Its notes become warnings.
pub fn work<T: Send>(py: Python, task: impl FnOnce(&Progress, &mut Vec<Note>) -> Result<T> + Send) -> PyResult<T> {
    refuse_a_signal_handler()?;
    let pool = pool().map_err(errors::exception)?;
    let progress = Progress::default();
    let mut notes = Vec::new();
    let result = py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, finished) = mpsc::channel();
            let progress = &progress;
            let notes = &mut notes;
            scope.spawn(move |_| _ = sender.send(task(progress, notes)));
            wait(&finished).inspect_err(|_| progress.cancel())
        })
    })?;
    notes.iter().try_for_each(|note| errors::warn(py, note))?;
    result.map_err(errors::exception)
}

fn wait<T>(finished: &Receiver<Result<T>>) -> PyResult<Result<T>> {
    loop {
        match finished.recv_timeout(TICK) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => handle_signals()?,
            // The task has panicked, which its scope passes on.
            Err(RecvTimeoutError::Disconnected) => return Ok(Err(Error::cancelled())),
        }
    }
}

fn handle_signals() -> PyResult<()> {
    IS_IN_A_SIGNAL_HANDLER.set(true);
    let handled = Python::try_attach(|py| py.check_signals());
    IS_IN_A_SIGNAL_HANDLER.set(false);
    // An interpreter that is shutting down has no signals to give.
    handled.unwrap_or(Ok(()))
}

fn pool() -> Result<Arc<ThreadPool>> {
    let process = std::process::id();
    POOL.with_borrow_mut(|own| {
        // The threads of a parent's pool are not here to be stopped.
        std::mem::forget(own.take_if(|own| own.process != process));
        if let Some(own) = own {
            return Ok(own.pool.clone());
        }
        let built = ThreadPoolBuilder::new().stack_size(16 << 20).build();
        let pool = Arc::new(built.map_err(|error| {
            Error::new(format!("cannot start threads: {error}")).cure("use fewer, with RAYON_NUM_THREADS")
        })?);
        *own = Some(OwnPool { pool: pool.clone(), process });
        Ok(pool)
    })
}

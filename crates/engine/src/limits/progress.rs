//! Watching and stopping long work from another thread.

use cellweave_diagnostic::{Error, Result};
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Of the lines that a script prints, this many are kept.
const MAX_PRINTED: usize = 200;

/// Asked often while a world steps, with the generation reached. Once it says yes, the world stops at a whole generation.
pub type Stop<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// How far compiling or laying has come.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    interrupted: Option<Box<dyn Fn() -> bool + Send + Sync>>,
    printed: Mutex<Vec<String>>,
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Progress").field("done", &self.done).field("total", &self.total).finish_non_exhaustive()
    }
}

impl Progress {
    /// Progress of work that is also cancelled once `interrupted` says yes.
    pub fn until(interrupted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { interrupted: Some(Box::new(interrupted)), ..Self::default() }
    }

    pub(crate) fn expect(&self, more: u64) {
        self.total.fetch_add(more, Relaxed);
    }

    pub(crate) fn advance(&self, done: u64) -> Result<()> {
        self.done.fetch_add(done, Relaxed);
        self.check()
    }

    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    /// The work that is known of so far.
    pub fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    pub fn set(&self, done: u64, total: u64) {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Keeps a line that a script has printed.
    pub fn print(&self, line: String) {
        let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        if printed.len() < MAX_PRINTED {
            printed.push(line);
        }
    }

    pub fn take_printed(&self) -> Vec<String> {
        std::mem::take(&mut self.printed.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// By a call of `cancel`.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        let cancelled = self.is_cancelled() || self.interrupted.as_ref().is_some_and(|interrupted| interrupted());
        if cancelled { Err(Error::cancelled()) } else { Ok(()) }
    }
}

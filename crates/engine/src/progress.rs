//! Watching and stopping long work from another thread.

use cellweave_diagnostic::{Error, Result};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Asked often while a world steps, with the generation reached. Once it says yes, the world stops at a whole generation.
pub type Stop<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// How far compiling or laying has come.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    cancelled: AtomicBool,
    interrupted: Option<fn() -> bool>,
}

impl Progress {
    /// Progress of work that is also cancelled once `interrupted` says yes.
    pub fn until(interrupted: fn() -> bool) -> Self {
        Self { interrupted: Some(interrupted), ..Self::default() }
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

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Fails once the work has been cancelled.
    pub fn check(&self) -> Result<()> {
        let cancelled = self.cancelled.load(Relaxed) || self.interrupted.is_some_and(|interrupted| interrupted());
        if cancelled { Err(Error::cancelled()) } else { Ok(()) }
    }
}

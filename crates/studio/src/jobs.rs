//! Work on other threads, so that neither stepping nor input waits for it.

use cellweave_diagnostic::{Error, Result};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

pub const STACK_BYTES: usize = 16 << 20;

/// A job holds all that it needs, and can change nothing of the worker's.
pub trait Job: Send + 'static {
    type Output;

    fn run(self) -> Result<Self::Output>;
}

/// Sends a part of a job's result before the job has ended.
pub type Report<T> = Box<dyn Fn(T) + Send>;

/// A plugin's code runs in jobs, so a panic is a result like any other.
fn result_of<J: Job>(job: J) -> Result<J::Output> {
    Error::from_panic(|| job.run()).flatten()
}

/// Runs jobs, and sends their results as messages of type `M`.
pub struct Jobs<M> {
    results: Sender<M>,
    queue: Sender<Box<dyn FnOnce() + Send>>,
    queue_thread: JoinHandle<()>,
}

impl<M: Send + 'static> Jobs<M> {
    pub fn new(results: Sender<M>) -> Result<Self> {
        let (queue, queued) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        let builder = thread::Builder::new().name("disk".into()).stack_size(STACK_BYTES);
        let queue_thread = builder.spawn(move || queued.into_iter().for_each(|work| work()))?;
        Ok(Self { results, queue, queue_thread })
    }

    /// On a thread of its own. Nothing waits for it at the end.
    pub fn spawn<J: Job>(&self, job: J, message: impl Fn(Result<J::Output>) -> M + Copy + Send + 'static) {
        let results = self.results.clone();
        let work = move || drop(results.send(message(result_of(job))));
        if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
            self.results.send(message(Err(error.into()))).ok();
        }
    }

    pub fn report<T: 'static>(&self, message: fn(T) -> M) -> Report<T> {
        let results = self.results.clone();
        Box::new(move |part| drop(results.send(message(part))))
    }

    /// After all that were queued before it, so that the latest save is the one that stays.
    pub fn queue<J: Job>(&self, job: J, message: fn(Result<J::Output>) -> M) {
        let results = self.results.clone();
        self.queue.send(Box::new(move || drop(results.send(message(result_of(job)))))).ok();
    }

    /// Waits for those that are queued.
    pub fn finish(self) {
        drop(self.queue);
        self.queue_thread.join().ok();
    }
}

//! Work on other threads, so that neither stepping nor input waits for it.

use crate::worker::{Message, Outcome, Worker};
use cellweave_core::internal::{Inputs, Progress};
use cellweave_scene::{Entry, Order};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

type Job = Box<dyn FnOnce() -> Outcome + Send>;

/// A thread that does jobs in turn. Dropping it waits for them.
pub struct Queue(Option<(mpsc::Sender<Job>, JoinHandle<()>)>);

impl Queue {
    pub fn new(worker: mpsc::Sender<Message>) -> Self {
        let (sender, jobs) = mpsc::channel::<Job>();
        let thread = std::thread::spawn(move || jobs.into_iter().for_each(|job| _ = worker.send(Message::Done(job()))));
        Self(Some((sender, thread)))
    }

    pub fn push<F: FnOnce(&mut Worker) + Send + 'static>(&self, job: impl FnOnce() -> F + Send + 'static) {
        self.0.as_ref().map(|queue| queue.0.send(Box::new(|| Box::new(job()))));
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

/// One order is fulfilled at a time, and only the latest waits.
#[derive(Default)]
pub struct Orders {
    running: Option<(Order, Arc<Progress>)>,
    waiting: Option<Order>,
    /// The last order if it failed, to be tried again when a file changes.
    pub failed: Option<Order>,
}

impl Orders {
    /// Whether the last order has yet to succeed.
    pub fn is_open(&self) -> bool {
        self.running.is_some() || self.failed.is_some()
    }

    pub fn withdraw(&mut self) {
        self.running.iter().for_each(|running| running.1.cancel());
        self.waiting = None;
        self.failed = None;
    }
}

impl Worker {
    /// Does a job on a thread of its own, and then what it returns on the worker's.
    pub fn spawn<F: FnOnce(&mut Self) + Send + 'static>(&mut self, job: impl FnOnce() -> F + Send + 'static) {
        let sender = self.sender.clone();
        let thread = std::thread::Builder::new().stack_size(16 << 20);
        if let Err(error) = thread.spawn(move || sender.send(Message::Done(Box::new(job()))).ok()) {
            self.editor.refuse(&error.into());
        }
    }

    pub fn place(&mut self, order: Order) {
        if let Some((running, progress)) = &self.orders.running {
            // While a slider is dragged each compile is let finish, or a slow one would never take effect.
            if order.ruleset.is_some() || running.ruleset.is_some() || order.fresh.is_some() {
                progress.cancel();
            }
            return self.orders.waiting = Some(order);
        }
        let workspace = self.workspace.clone();
        let progress = Arc::new(Progress::default());
        self.orders.running = Some((order.clone(), progress.clone()));
        self.spawn(move || {
            let mut notices = Vec::new();
            let delivery = order.fulfil(&workspace, &progress, &mut notices);
            move |worker: &mut Self| {
                worker.orders.running = None;
                if progress.check().is_ok() {
                    worker.orders.failed = delivery.is_err().then_some(order);
                    let last = worker.orders.waiting.is_none();
                    if worker.editor.deliver(delivery, last) && last {
                        worker.confirm_config();
                    }
                    notices.into_iter().for_each(|notice| worker.editor.tell(notice));
                    worker.watch();
                }
                worker.orders.waiting.take().into_iter().for_each(|order| worker.place(order));
            }
        });
    }

    pub fn trace(&mut self, entry: Arc<Entry>, inputs: Inputs) {
        self.spawn(move || {
            // Without branches the inspector still shows the inputs and the next state.
            let branches = entry.trace(inputs, &Progress::default()).unwrap_or_default();
            move |worker: &mut Self| worker.editor.traced(&entry, branches)
        });
    }
}

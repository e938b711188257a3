//! Runs the studio's jobs on other threads, so that neither stepping nor input waits for them.

use cellweave_diagnostic::Result;
use cellweave_studio::{Job, Lane};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;

pub const STACK_BYTES: usize = 16 << 20;

type Work = Box<dyn FnOnce() + Send>;

pub struct Jobs {
    ordered: Sender<Work>,
    /// It has a thread for each core but one, from its first job on.
    background: OnceLock<Option<ThreadPool>>,
    on_end: Arc<dyn Fn() + Send + Sync>,
}

impl Jobs {
    pub fn new(on_end: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (ordered, queue) = mpsc::channel::<Work>();
        let builder = thread::Builder::new().name("disk".into()).stack_size(STACK_BYTES);
        builder.spawn(move || queue.into_iter().for_each(|work| work()))?;
        Ok(Self { ordered, background: OnceLock::new(), on_end: Arc::new(on_end) })
    }

    pub fn start(&self, job: Job) {
        let lane = job.lane;
        let on_end = self.on_end.clone();
        let work: Work = Box::new(move || {
            job.run();
            on_end();
        });
        match lane {
            Lane::Background if let Some(pool) = self.background.get_or_init(pool_of_the_other_cores) => {
                pool.spawn(work)
            }
            Lane::Foreground => self.spawn(work),
            Lane::Background | Lane::Ordered => self.queue(work),
        }
    }

    fn queue(&self, work: Work) {
        self.ordered.send(work).ok();
    }

    /// On a thread of its own, or in turn with the writes if the system has none to give.
    fn spawn(&self, work: Work) {
        let (sender, receiver) = mpsc::channel::<Work>();
        match thread::Builder::new().stack_size(STACK_BYTES).spawn(move || receiver.recv().map(|work| work())) {
            Ok(_) => _ = sender.send(work),
            Err(_) => self.queue(work),
        }
    }
}

fn pool_of_the_other_cores() -> Option<ThreadPool> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build().ok()
}

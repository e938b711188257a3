//! Runs jobs between the world's slices, and sends out the errands that they wait for.

use super::host::Browser;
use super::shell::StudioShell;
use crate::clock;
use cellweave_script::Errands;
use cellweave_studio::Job;
use std::collections::VecDeque;
use std::time::Duration;

/// No further job begins in a turn once so much time has gone.
const SLICE: Duration = Duration::from_millis(15);
/// How often an errand is looked at.
const WATCH: Duration = Duration::from_millis(100);
/// No more than this counts from one look to the next, since a tab in the background may be frozen with its workers.
const LONGEST_GAP: Duration = Duration::from_millis(500);
/// As `.cargo/config.toml` has it.
const MEMORY_LIMIT: u64 = 512 << 20;

#[derive(Default)]
pub struct Jobs {
    queue: VecDeque<Queued>,
    errands_sent: u32,
    looked: Duration,
}

struct Queued {
    job: Job,
    errands: Errands,
    /// The number of the one that is out.
    errand: Option<u32>,
}

impl Jobs {
    /// Attempts those that wait for no errand, the oldest first.
    pub fn run(&mut self, host: &Browser, shell: &StudioShell) {
        self.take_new(host);
        self.watch_errands(shell);
        let started = clock::now();
        while clock::now() - started < SLICE {
            let ready = self.queue.iter().position(|queued| queued.errand.is_none());
            let Some(Queued { mut job, mut errands, .. }) = ready.and_then(|place| self.queue.remove(place)) else {
                break;
            };
            host.start_the_jobs_clock();
            let is_done = errands.attempt(|is_void| job.attempt(is_void));
            if let Some(request) = errands.request().filter(|_| !is_done) {
                self.errands_sent += 1;
                shell.begin_errand(self.errands_sent, request.into());
                self.queue.push_back(Queued { job, errands, errand: Some(self.errands_sent) });
            }
        }
    }

    pub fn take_new(&mut self, host: &Browser) {
        let queued = |job| Queued { job, errands: Errands::default(), errand: None };
        self.queue.extend(host.take_jobs().into_iter().map(queued));
    }

    fn watch_errands(&mut self, shell: &StudioShell) {
        let now = clock::now();
        let elapsed = (now - std::mem::replace(&mut self.looked, now)).min(LONGEST_GAP);
        self.queue.retain_mut(|Queued { job, errands, errand }| {
            errands.pass(elapsed);
            if let Some(errand) = errand.take_if(|_| errands.request().is_none() || !job.is_wanted()) {
                shell.end_errand(errand);
            }
            job.is_wanted()
        });
    }

    /// Without a message, the errand has died.
    pub fn hear(&mut self, errand: u32, message: Option<Vec<u8>>) {
        let Some(Queued { errands, .. }) = self.queue.iter_mut().find(|queued| queued.errand == Some(errand)) else {
            return;
        };
        match message {
            Some(message) => errands.hear(message),
            None => errands.lose(MEMORY_LIMIT),
        }
    }

    /// How long until there is something to do.
    pub fn wait(&self) -> Option<Duration> {
        self.queue.iter().map(|queued| if queued.errand.is_some() { WATCH } else { Duration::ZERO }).min()
    }
}

//! Scripts for a thread that cannot wait for another, as a browser's cannot without shared memory.
//!
//! Work that needs a script is *attempted*. At the first task whose answer is not known, the attempt is void, and the
//! task goes out as an *errand*. Once that is back the work is attempted again from its beginning, and gets further.

use super::message::{Message, Sighting, out_of_memory};
use super::watchdog::Watchdog;
use crate::runner::Scripts;
use crate::script::{PRINTED, PRINTER, Script};
use crate::task::{Answer, Task};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Progress, TakeRows};
use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

thread_local! {
    /// Those of the attempt that is running.
    static PRESENT: RefCell<Option<Errands>> = const { RefCell::new(None) };
}

/// Those of one piece of work. Only the last can still be out.
#[derive(Default)]
pub struct Errands(Vec<Errand>);

struct Errand {
    request: Vec<u8>,
    /// As they came, but for the sightings.
    messages: Vec<Vec<u8>>,
    watchdog: Watchdog,
    sighting: Sighting,
    /// Once it is back, or has been given up.
    outcome: Option<Result<()>>,
}

impl Scripts {
    /// Outside an attempt a script runs in place. That is only ever one which has run before, for another world.
    pub fn by_errands() -> Self {
        Self(Arc::new(|script, task, progress, take| {
            let Some(mut errands) = PRESENT.take() else { return task.perform_script(script, progress, take) };
            let answer = errands.answer(script, &task, progress, take);
            PRESENT.set(Some(errands));
            answer
        }))
    }
}

impl Errands {
    /// `work` can ask whether it has become void.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&dyn Fn() -> bool) -> T) -> T {
        PRESENT.set(Some(std::mem::take(self)));
        let result = work(&|| PRESENT.with_borrow(|errands| errands.as_ref().and_then(Self::request).is_some()));
        *self = PRESENT.take().unwrap_or_default();
        result
    }

    /// What to give `run_errand`, while one is out.
    pub fn request(&self) -> Option<&[u8]> {
        self.0.last().filter(|errand| errand.outcome.is_none()).map(|errand| &errand.request[..])
    }

    fn out(&mut self) -> Option<&mut Errand> {
        self.0.last_mut().filter(|errand| errand.outcome.is_none())
    }

    fn answer(&mut self, script: &Script, task: &Task, progress: &Progress, take: TakeRows) -> Result<Answer> {
        if self.request().is_some() {
            return Err(Error::cancelled());
        }
        let request = postcard::to_stdvec(&(script, task)).map_err(Error::internal)?;
        if let Some(errand) = self.0.iter().find(|errand| errand.request == request) {
            return errand.replay(progress, take);
        }
        let watchdog = Watchdog::new(task);
        self.0.push(Errand { request, messages: Vec::new(), watchdog, sighting: Sighting::default(), outcome: None });
        Err(Error::cancelled())
    }

    /// Takes a message of the errand that is out.
    pub fn hear(&mut self, bytes: Vec<u8>) {
        let Some(errand) = self.out() else { return };
        match postcard::from_bytes(&bytes) {
            Ok(Message::Progress(Sighting { done, total, .. })) => {
                errand.sighting = Sighting { done, total, ..errand.sighting }
            }
            Ok(message) => {
                errand.outcome = matches!(message, Message::Done(_)).then_some(Ok(()));
                errand.messages.push(bytes);
            }
            Err(error) => errand.outcome = Some(Err(Error::internal(error))),
        }
    }

    /// Says that the errand has had so much more time. It is given up if that is too much.
    pub fn pass(&mut self, time: Duration) {
        let Some(errand) = self.out() else { return };
        errand.sighting.busy += time;
        errand.sighting.spent += time;
        errand.outcome = errand.watchdog.see(errand.sighting).err().map(Err);
    }

    /// Says that the errand has died, as it does past this many bytes.
    pub fn lose(&mut self, memory_limit: u64) {
        self.out().into_iter().for_each(|errand| errand.outcome = Some(Err(out_of_memory(memory_limit))));
    }
}

impl Errand {
    fn replay(&self, progress: &Progress, take: TakeRows) -> Result<Answer> {
        for bytes in &self.messages {
            match postcard::from_bytes(bytes).map_err(Error::internal)? {
                Message::Print(line) => progress.print(line),
                Message::Rows(rows) => take(rows),
                Message::Done(answer) => return answer,
                Message::Progress(_) => {}
            }
        }
        Err(self.outcome.clone().and_then(Result::err).unwrap_or_else(Error::cancelled))
    }
}

fn encoded(message: &Message) -> Vec<u8> {
    postcard::to_stdvec(message).expect("a message is plain data")
}

/// What to send now and then, so that an errand is not taken to have stalled.
pub fn sighting_message(progress: &Progress) -> Vec<u8> {
    encoded(&Message::Progress(Sighting { done: progress.done(), total: progress.total(), ..Sighting::default() }))
}

/// Does an errand, where nothing else runs, and gives its last message. `send` must be the same each time.
pub fn run_errand(request: &[u8], progress: &Progress, send: fn(Vec<u8>)) -> Vec<u8> {
    static SEND: OnceLock<fn(Vec<u8>)> = OnceLock::new();
    SEND.get_or_init(|| send);
    PRINTER.get_or_init(|| |line| _ = SEND.get().map(|send| send(encoded(&Message::Print(line)))));
    PRINTED.store(0, Relaxed);
    let answer = postcard::from_bytes(request).map_err(Error::internal).and_then(|(script, task): (Script, Task)| {
        task.perform_script(&script, progress, &mut |rows| send(encoded(&Message::Rows(rows))))
    });
    encoded(&Message::Done(answer))
}

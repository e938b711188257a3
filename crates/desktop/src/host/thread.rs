//! The thread that owns the studio, and the window's handle on it.

use super::jobs::{Jobs, STACK_BYTES};
use super::launch::launch;
use super::outbox::Outbox;
use super::watcher::Watcher;
use cellweave_diagnostic::{Error, Result};
use cellweave_protocol::{Frame, Platform, Prompt, Request};
use cellweave_studio::{Host, Job, Opening, Studio};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

/// Dropping it closes the studio.
pub struct StudioThread {
    sender: Sender<Message>,
    host: Arc<Desktop>,
    thread: Option<JoinHandle<Vec<Error>>>,
}

/// Lets another thread end the program in good order.
pub struct Closer {
    sender: Sender<Message>,
    host: Arc<Desktop>,
}

enum Message {
    /// If it is urgent, it has been counted in `urgent_requests`.
    Request {
        request: Request,
        is_urgent: bool,
    },
    /// A job has ended, or a frame has been taken.
    Wake,
    FilesChanged,
    KeepNow,
    Close,
}

struct Desktop {
    began: Instant,
    jobs: Jobs,
    watcher: Watcher,
    outbox: Outbox,
    /// Those on their way that are worth giving up a half-done generation for.
    urgent_requests: AtomicUsize,
    is_dragging: AtomicBool,
}

impl Host for Desktop {
    fn now(&self) -> Duration {
        self.began.elapsed()
    }

    fn date(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn has_urgent_input(&self) -> bool {
        self.urgent_requests.load(Relaxed) > 0
    }

    fn platform(&self) -> Platform {
        Platform::Desktop
    }

    fn is_job_overdue(&self) -> bool {
        false
    }

    fn start(&self, job: Job) {
        self.jobs.start(job);
    }

    fn prompt(&self, prompt: Prompt) {
        self.outbox.prompt(prompt);
    }

    fn watch(&self, folders: &[PathBuf]) -> bool {
        self.watcher.watch(folders)
    }

    fn launch(&self, path: &Path) -> Result<()> {
        launch(path)
    }
}

impl StudioThread {
    /// `wake` is called whenever there is a frame or a prompt to take.
    pub fn start(opening: Opening, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let [of_jobs, of_files] = [sender.clone(), sender.clone()];
        let host = Arc::new(Desktop {
            began: Instant::now(),
            jobs: Jobs::new(move || drop(of_jobs.send(Message::Wake)))?,
            watcher: Watcher::new(move || drop(of_files.send(Message::FilesChanged))),
            outbox: Outbox::new(wake),
            urgent_requests: AtomicUsize::new(0),
            is_dragging: AtomicBool::new(false),
        });
        let event_loop = EventLoop { studio: Studio::new(opening, host.clone())?, host: host.clone(), edits_shown: 0 };
        let builder = thread::Builder::new().name("world".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || event_loop.run(&messages))?;
        Ok(Self { sender, host, thread: Some(thread) })
    }

    pub fn ask(&self, request: impl Into<Request>) {
        let request = request.into();
        let can_wait = matches!(&request, Request::Editor(command) if !command.is_urgent());
        let is_urgent = !can_wait || self.host.is_dragging.load(Relaxed);
        self.host.urgent_requests.fetch_add(is_urgent.into(), Relaxed);
        self.sender.send(Message::Request { request, is_urgent }).ok();
    }

    /// Puts the newest frame in the place of the one that is shown, if there is a newer one, and says whether there
    /// was. The clock's next frame is not drawn until then.
    pub fn update_frame(&self, shown: &mut Option<Frame>) -> bool {
        let Some(newest) = self.host.outbox.take_frame() else { return false };
        if let Some(older) = shown.replace(newest) {
            self.host.outbox.recycle(older);
        }
        self.sender.send(Message::Wake).ok();
        true
    }

    pub fn take_prompts(&self) -> Vec<Prompt> {
        self.host.outbox.take_prompts()
    }

    pub fn closer(&self) -> Closer {
        Closer { sender: self.sender.clone(), host: self.host.clone() }
    }

    /// Whether the thread has ended, which it does by itself only by a panic.
    pub fn has_failed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    /// Keeps the work, and finishes the files that are being written. Gives what went wrong with those.
    pub fn close(&mut self) -> Vec<Error> {
        let Some(thread) = self.thread.take() else { return Vec::new() };
        self.host.urgent_requests.fetch_add(1, Relaxed);
        self.sender.send(Message::Close).ok();
        thread.join().unwrap_or_default()
    }
}

impl Drop for StudioThread {
    fn drop(&mut self) {
        self.close();
    }
}

impl Closer {
    /// The window is left to close the studio, after the input that it still holds. Keeping the work does not wait for
    /// that, since the display may be going too.
    pub fn ask_to_quit(&self) {
        self.host.urgent_requests.fetch_add(1, Relaxed);
        self.sender.send(Message::KeepNow).ok();
        self.host.outbox.prompt(Prompt::Quit);
    }
}

struct EventLoop {
    studio: Studio,
    host: Arc<Desktop>,
    /// The count of edits in the last frame.
    edits_shown: u64,
}

impl EventLoop {
    fn run(mut self, messages: &Receiver<Message>) -> Vec<Error> {
        loop {
            self.publish();
            let first = messages.recv_timeout(self.studio.wait().unwrap_or(Duration::MAX)).ok();
            for message in first.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Request { request, is_urgent } => {
                        self.host.urgent_requests.fetch_sub(is_urgent.into(), Relaxed);
                        self.studio.handle(request);
                        self.host.is_dragging.store(self.studio.is_dragging(), Relaxed);
                    }
                    Message::Wake => {}
                    Message::FilesChanged => self.studio.files_changed(),
                    Message::KeepNow => {
                        self.host.urgent_requests.fetch_sub(1, Relaxed);
                        self.studio.keep_now();
                    }
                    Message::Close => return self.close(messages),
                }
            }
            // A stroke is shown before a generation that may take long.
            self.publish();
            self.studio.tick();
        }
    }

    fn publish(&mut self) {
        let outbox = &self.host.outbox;
        // The user's own changes replace a frame that has not been taken; those of the clock wait for that.
        let must_wait = outbox.has_frame() && self.edits_shown == self.studio.edits();
        if !must_wait && self.studio.is_stale() {
            self.edits_shown = self.studio.edits();
            outbox.put_frame(self.studio.frame(outbox.take_spare_pixels()));
        }
    }

    fn close(mut self, messages: &Receiver<Message>) -> Vec<Error> {
        self.studio.close();
        loop {
            if let Some(errors) = self.studio.take_closed() {
                return errors;
            }
            messages.recv().ok();
            self.studio.tick();
        }
    }
}

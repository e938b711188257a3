//! Internal to cellweave: the editor on a worker thread, with its clock, its files and its background jobs.
//!
//! Commands go in, and frames come out. Nothing here knows of a window.

mod autosave;
mod files;
mod jobs;
mod previews;
mod reload;
mod scripts;
mod worker;

pub use previews::Preview;

use cellweave_core::internal::Result;
use cellweave_editor::{Command, Editor, Status};
use cellweave_picture::Pixel;
use cellweave_scene::{Scene, Workspace};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::thread::JoinHandle;
use worker::{Message, Worker};

pub struct Frame {
    /// The canvas, of the size that `status.view` gives.
    pub pixels: Vec<Pixel>,
    pub status: Status,
    /// How many frames the GIF that is being recorded has.
    pub recorded: Option<u64>,
    pub previews: Arc<Vec<Preview>>,
}

/// What only a front end can do.
pub enum Ask {
    Copy(String),
    /// Answer with the command that this makes of the clipboard's text.
    Clipboard(fn(String) -> Command),
    /// Answer with `Outside::OpenPath`.
    ChooseOpen,
    /// Answer with `Outside::SaveTo`. This is the path to propose.
    ChooseSave(PathBuf),
    Quit,
}

/// What a studio begins with.
pub struct Opening {
    pub workspace: Workspace,
    pub scene: Scene,
    pub save_to: Option<PathBuf>,
    pub notices: Vec<String>,
    /// The folder for autosaves, if there are to be any.
    pub autosaves: Option<PathBuf>,
}

struct Shared {
    frame: Mutex<Option<Frame>>,
    asks: Mutex<Vec<Ask>>,
    /// Commands on their way that are worth giving up a half-done generation for.
    urgent: AtomicUsize,
    dragging: AtomicBool,
    /// Tells the front end that there is a frame or something to ask.
    wake: Box<dyn Fn() + Send + Sync>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Dropping it finishes the files that are being written, and autosaves.
pub struct Studio {
    sender: mpsc::Sender<Message>,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Studio {
    pub fn start(opening: Opening, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let Opening { workspace, scene, save_to, notices, autosaves } = opening;
        let mut editor = Editor::new(scene, &workspace.config, workspace.library.assets.policy.clone())?;
        notices.into_iter().for_each(|notice| editor.tell(notice));
        editor.remark_if_empty();
        let (frame, asks, urgent, dragging) = Default::default();
        let shared = Arc::new(Shared { frame, asks, urgent, dragging, wake: Box::new(wake) });
        let (sender, messages) = mpsc::channel();
        let worker = Worker::new(editor, workspace, save_to, autosaves, shared.clone(), sender.clone());
        let thread = std::thread::Builder::new().name("world".into()).stack_size(16 << 20);
        Ok(Self { sender, shared, thread: Some(thread.spawn(move || worker.run(&messages))?) })
    }

    pub fn send(&self, command: Command) {
        let urgent = command.is_urgent() || self.shared.dragging.load(Relaxed);
        self.shared.urgent.fetch_add(urgent.into(), Relaxed);
        self.sender.send(Message::Command(command, urgent)).ok();
    }

    /// The newest frame. The next one is not drawn until this has been taken.
    pub fn take_frame(&self) -> Option<Frame> {
        lock(&self.shared.frame).take().inspect(|_| _ = self.sender.send(Message::Taken))
    }

    pub fn take_asks(&self) -> Vec<Ask> {
        std::mem::take(&mut lock(&self.shared.asks))
    }

    /// Whether the worker has ended, which it does by itself only by a panic.
    pub fn has_failed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.shared.urgent.fetch_add(1, Relaxed);
        self.sender.send(Message::Close).ok();
        self.thread.take().map(JoinHandle::join);
    }
}

//! The system's own dialog for files.

use cellweave_protocol::FileChoice;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use winit::window::Window;

/// A system that has no dialog answers as if it had been cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

pub struct FileDialog {
    pub choice: FileChoice,
    pub proposal: PathBuf,
    answer: Receiver<Answer>,
}

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NoDialog,
}

impl FileDialog {
    /// The world runs on meanwhile. The window is redrawn once there is an answer.
    pub fn open(choice: FileChoice, proposal: PathBuf, window: Arc<Window>) -> Self {
        let dialog = rfd::AsyncFileDialog::new().set_title(choice.title()).set_parent(&*window);
        let began = Instant::now();
        // macOS wants it begun on this thread.
        let chosen: Pin<Box<dyn Future<Output = _> + Send>> = if choice == FileChoice::Open {
            Box::pin(dialog.set_directory(&proposal).pick_file())
        } else {
            let name = proposal.file_name().unwrap_or_default().to_string_lossy();
            Box::pin(dialog.set_directory(proposal.parent().unwrap_or(Path::new(""))).set_file_name(name).save_file())
        };
        let (sender, answer) = mpsc::channel();
        let window = Arc::downgrade(&window);
        std::thread::spawn(move || {
            let answer = match pollster::block_on(chosen) {
                Some(file) => Answer::Chosen(file.path().into()),
                None if began.elapsed() < QUICKEST_CANCEL => Answer::NoDialog,
                None => Answer::Cancelled,
            };
            sender.send(answer).ok();
            window.upgrade().inspect(|window| window.request_redraw());
        });
        Self { choice, proposal, answer }
    }

    pub fn take_answer(&self) -> Option<Answer> {
        self.answer.try_recv().ok()
    }
}

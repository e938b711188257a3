//! The front end's handle on the worker.

use crate::jobs::STACK_BYTES;
use crate::outbox::Outbox;
use crate::worker::{Input, Message, Opening, Worker};
use cellweave_diagnostic::{Error, Result};
use cellweave_protocol::{Command, Frame, Prompt, StudioCommand};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

/// Dropping it closes it.
pub struct Studio {
    sender: mpsc::Sender<Message>,
    input: Arc<Input>,
    outbox: Arc<Outbox>,
    thread: Option<JoinHandle<Vec<Error>>>,
}

/// Lets another thread end the program in good order.
pub struct Closer {
    sender: mpsc::Sender<Message>,
    outbox: Arc<Outbox>,
}

impl Studio {
    /// `wake` is called whenever there is a frame or a prompt to take.
    pub fn start(opening: Opening, wake: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (sender, messages) = mpsc::channel();
        let input = Arc::new(Input::default());
        let outbox = Arc::new(Outbox::new(wake));
        let worker = Worker::new(opening, sender.clone(), input.clone(), outbox.clone())?;
        let builder = thread::Builder::new().name("world".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn(move || worker.run(&messages))?;
        Ok(Self { sender, input, outbox, thread: Some(thread) })
    }

    pub fn edit(&self, command: Command) {
        let is_urgent = command.is_urgent() || self.input.is_dragging.load(Relaxed);
        self.send(Message::Edit(command), is_urgent);
    }

    pub fn ask(&self, command: StudioCommand) {
        self.send(Message::Studio(command), true);
    }

    fn send(&self, message: Message, is_urgent: bool) {
        if is_urgent {
            self.input.urgent.fetch_add(1, Relaxed);
            self.sender.send(Message::Urgent(message.into())).ok();
        } else {
            self.sender.send(message).ok();
        }
    }

    /// Puts the newest frame in the place of the one that is shown, if there is a newer one, and says whether there
    /// was. The clock's next frame is not drawn until then.
    pub fn update_frame(&self, shown: &mut Option<Frame>) -> bool {
        let Some(newest) = self.outbox.take_frame() else { return false };
        if let Some(older) = shown.replace(newest) {
            self.outbox.recycle(older);
        }
        self.send(Message::FrameTaken, false);
        true
    }

    pub fn take_prompts(&self) -> Vec<Prompt> {
        self.outbox.take_prompts()
    }

    pub fn closer(&self) -> Closer {
        Closer { sender: self.sender.clone(), outbox: self.outbox.clone() }
    }

    /// Whether the worker has ended, which it does by itself only by a panic.
    pub fn has_failed(&self) -> bool {
        self.thread.as_ref().is_some_and(JoinHandle::is_finished)
    }

    /// Autosaves, and finishes the files that are being written. Gives what went wrong with those.
    pub fn close(&mut self) -> Vec<Error> {
        let Some(thread) = self.thread.take() else { return Vec::new() };
        self.send(Message::Close, true);
        thread.join().unwrap_or_default()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.close();
    }
}

impl Closer {
    /// The front end is left to close the studio, after the input that it still holds. The autosave does not wait for
    /// that, since the display may be going too.
    pub fn ask_to_quit(&self) {
        self.sender.send(Message::AutosaveNow).ok();
        self.outbox.prompt(Prompt::Quit);
    }
}

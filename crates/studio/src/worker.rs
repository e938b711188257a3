//! The thread that owns the world: it takes messages, steps what is due, and draws.

use crate::autosave::Autosave;
use crate::files::Recording;
use crate::jobs::{Orders, Queue};
use crate::reload::Reload;
use crate::{Ask, Frame, Preview, Shared, lock};
use cellweave_editor::{Command, Editor, Effect, Outside};
use cellweave_scene::Workspace;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// How long the world steps before it is drawn again.
const SLICE: Duration = Duration::from_millis(25);
/// How long input waits for a generation to end.
const PATIENCE: Duration = Duration::from_millis(15);
/// A world that is ahead of the clock gathers generations for at least this long.
const LEAST_WAIT: Duration = Duration::from_millis(8);

/// What a job leaves for the worker to do.
pub type Outcome = Box<dyn FnOnce(&mut Worker) + Send>;

pub enum Message {
    /// With whether it was counted as urgent.
    Command(Command, bool),
    Done(Outcome),
    /// The front end has taken the frame.
    Taken,
    Close,
}

pub struct Worker {
    pub editor: Editor,
    pub workspace: Workspace,
    pub sender: Sender<Message>,
    shared: Arc<Shared>,
    pub orders: Orders,
    /// Writes files one after another, so that the latest save is the one that stays.
    pub disk: Queue,
    pub save_to: Option<PathBuf>,
    /// Whether `-o` gave it. If not, it is forgotten when another file is opened.
    pub save_to_flag: bool,
    /// How many files have been asked for. Only the last is taken.
    pub loads: u64,
    pub recording: Option<Recording>,
    pub autosave: Autosave,
    pub reload: Reload,
    /// The ruleset that was last cycled to, which may have failed to load.
    pub cursor: Option<String>,
    pub previews: Arc<Vec<Preview>>,
    pub previews_due: bool,
    /// Whether something of the worker's own has changed since the last frame.
    pub stale: bool,
    /// The count of edits in the last frame.
    shown: u64,
}

impl Worker {
    pub fn new(
        editor: Editor,
        workspace: Workspace,
        save_to: Option<PathBuf>,
        autosaves: Option<PathBuf>,
        shared: Arc<Shared>,
        sender: Sender<Message>,
    ) -> Self {
        Self {
            reload: Reload::new(sender.clone(), &workspace),
            disk: Queue::new(sender.clone()),
            autosave: Autosave::new(autosaves),
            editor,
            workspace,
            sender,
            shared,
            orders: Orders::default(),
            save_to_flag: save_to.is_some(),
            save_to,
            loads: 0,
            recording: None,
            cursor: None,
            previews: Arc::default(),
            previews_due: true,
            stale: false,
            shown: 0,
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        self.offer_autosave();
        self.watch();
        let mut clock = Instant::now();
        let mut worked = Duration::ZERO;
        loop {
            self.publish();
            self.carry_out();
            let least = if self.editor.has_errand() { Duration::ZERO } else { LEAST_WAIT };
            let timers = [self.editor.idle_for().map(|wait| wait.max(least)), self.autosave.wait(), self.reload.wait()];
            let wait = timers.into_iter().flatten().min().unwrap_or(Duration::MAX);
            let first = messages.recv_timeout(if worked >= LEAST_WAIT { Duration::ZERO } else { wait }).ok();
            let now = Instant::now();
            self.editor.pass(now - std::mem::replace(&mut clock, now), std::mem::take(&mut worked));
            for message in first.into_iter().chain(messages.try_iter()) {
                match message {
                    Message::Command(command, urgent) => {
                        self.shared.urgent.fetch_sub(urgent.into(), Relaxed);
                        self.editor.apply(command);
                        self.shared.dragging.store(self.editor.is_dragging(), Relaxed);
                    }
                    Message::Done(outcome) => outcome(&mut self),
                    Message::Taken => {}
                    Message::Close => return self.close(),
                }
                self.carry_out();
                // So that what comes after a step acts on the generation after it.
                if self.editor.has_errand() {
                    worked += self.work();
                }
            }
            // A stroke is shown before a generation that may take long.
            self.publish();
            worked += self.work();
            self.record();
            self.tend_autosave();
            self.tend_reload();
            self.tend_previews();
            self.carry_out();
        }
    }

    /// Steps for a slice of time, and for longer if one generation needs it and no input waits.
    fn work(&mut self) -> Duration {
        let started = Instant::now();
        let before = self.editor.versions();
        let shared = &self.shared;
        let seen = AtomicU64::new(u64::MAX);
        self.editor.work(&|generation| {
            let between_generations = seen.load(Relaxed) != generation && seen.swap(generation, Relaxed) != u64::MAX;
            (between_generations && started.elapsed() > SLICE)
                || (shared.urgent.load(Relaxed) > 0 && started.elapsed() > PATIENCE)
        });
        let idle = before == self.editor.versions() && started.elapsed() < PATIENCE;
        if idle { Duration::ZERO } else { started.elapsed() }
    }

    fn publish(&mut self) {
        let edited = self.editor.versions().1;
        // The user's own changes replace a frame that has not been taken; those of the clock wait for that.
        let awaited = lock(&self.shared.frame).is_some() && self.shown == edited;
        if !(self.editor.is_stale() || self.stale) || awaited {
            return;
        }
        let status = self.editor.status();
        let mut pixels = Vec::new();
        self.editor.draw(&mut pixels);
        let recorded = self.recording.as_ref().map(Recording::frames);
        let previews = self.previews.clone();
        *lock(&self.shared.frame) = Some(Frame { pixels, status, recorded, previews });
        self.stale = false;
        self.shown = edited;
        (self.shared.wake)();
    }

    pub fn ask(&self, ask: Ask) {
        lock(&self.shared.asks).push(ask);
        (self.shared.wake)();
    }

    fn carry_out(&mut self) {
        let mut effects = self.editor.take_effects();
        while !effects.is_empty() {
            for effect in effects {
                match effect {
                    Effect::Order(order) => self.place(*order),
                    Effect::Withdraw => self.orders.withdraw(),
                    Effect::Trace(entry, inputs) => self.trace(entry, inputs),
                    Effect::Copy(text) => self.ask(Ask::Copy(text)),
                    Effect::Outside(outside) => {
                        self.reach_out(outside).unwrap_or_else(|error| self.editor.refuse(&error))
                    }
                }
            }
            effects = self.editor.take_effects();
        }
    }

    fn reach_out(&mut self, outside: Outside) -> cellweave_core::internal::Result<()> {
        match outside {
            Outside::Save if self.save_to.is_some() => self.save(self.proposed_path()),
            Outside::Save | Outside::SaveAs => self.ask(Ask::ChooseSave(self.proposed_path())),
            Outside::SaveTo(path) => self.save(path),
            Outside::Open => self.ask(Ask::ChooseOpen),
            Outside::OpenPath(path) => self.open(path, None),
            Outside::OpenClipboard => self.ask(Ask::Clipboard(|text| Command::Outside(Outside::OpenText(text)))),
            Outside::OpenText(text) => self.open_text(&text)?,
            Outside::Paste => self.ask(Ask::Clipboard(Command::Paste)),
            Outside::Restore => self.restore(),
            Outside::Screenshot => self.screenshot(),
            Outside::Record => self.toggle_recording()?,
            Outside::Cycle(by) => self.cycle(by),
            Outside::EditScript => self.edit_script()?,
            Outside::NewScript => self.new_script()?,
            Outside::WriteConfig => self.write_config()?,
            Outside::Quit => self.ask(Ask::Quit),
        }
        Ok(())
    }

    fn close(mut self) {
        self.orders.withdraw();
        self.editor.apply(Command::Release);
        if let Some(Err(error)) = self.recording.take().map(Recording::finish) {
            eprintln!("error: {error}");
        }
        self.autosave_now();
    }
}

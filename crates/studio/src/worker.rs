//! The thread that owns the world: it hands each message to its part, steps what is due, and draws.

use crate::autosave::Autosave;
use crate::jobs::Jobs;
use crate::loading::{LoadJob, Loaded, has_extension};
use crate::outbox::{Frame, Outbox, Prompt};
use crate::previews::{Preview, Previews};
use crate::recording::Recording;
use crate::reload::Reloader;
use crate::reviser::{Prepared, Reviser, Trace, TraceJob};
use crate::saving::{self, SaveJob, Saved, Target, shown};
use crate::scripts;
use crate::watcher::Watcher;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_editor::{Command, Editor, Effect, StudioCommand, Tab};
use cellweave_scene::{Flags, Scene, Workspace};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// How long the world steps before it is drawn again.
const SLICE: Duration = Duration::from_millis(25);
/// How long input waits for a generation to end.
const PATIENCE: Duration = Duration::from_millis(15);
/// A world that is ahead of the clock gathers generations for at least this long.
const LEAST_WAIT: Duration = Duration::from_millis(8);

/// What a studio begins with.
pub struct Opening {
    pub workspace: Workspace,
    pub flags: Flags,
    pub scene: Scene,
    pub save_to: Option<PathBuf>,
    pub notes: Vec<Note>,
    /// The folder for autosaves, if there are to be any.
    pub autosaves: Option<PathBuf>,
}

pub enum Message {
    /// One that has been counted in `Input::urgent`.
    Urgent(Box<Message>),
    Edit(Command),
    Studio(StudioCommand),
    FrameTaken,
    FilesChanged,
    AutosaveNow,
    Close,

    // The results of jobs.
    Revised(Result<Prepared>),
    Traced(Result<Trace>),
    Loaded(Load, Result<Box<Loaded>>),
    Saved(Result<Saved>),
    Autosaved(Result<()>),
    Previewed(Result<Vec<Preview>>),
    Launched(Result<()>),
}

#[derive(Clone, Copy)]
pub struct Load {
    number: u64,
    asked_by: Asker,
}

#[derive(Clone, Copy, PartialEq)]
enum Asker {
    User,
    Config,
}

/// What the worker and the front end must know of each other in the middle of a generation.
#[derive(Default)]
pub struct Input {
    /// Messages on their way that are worth giving up a half-done generation for.
    pub urgent: AtomicUsize,
    pub is_dragging: AtomicBool,
}

pub struct Worker {
    editor: Editor,
    input: Arc<Input>,
    outbox: Arc<Outbox>,
    jobs: Jobs<Message>,
    reviser: Reviser,
    reloader: Reloader,
    watcher: Watcher,
    target: Target,
    autosave: Autosave,
    recording: Option<Recording>,
    previews: Previews,
    /// How many loads have been asked for. Only the last is taken.
    loads: u64,
    /// The count of edits in the last frame.
    edits_shown: u64,
}

impl Worker {
    pub fn new(opening: Opening, sender: Sender<Message>, input: Arc<Input>, outbox: Arc<Outbox>) -> Result<Self> {
        let Opening { workspace, flags, scene, save_to, notes, autosaves } = opening;
        let mut editor = Editor::new(scene, &workspace.config.window, workspace.library.assets.policy.clone())?;
        editor.notices.tell_all(notes);
        editor.remark_if_empty();
        let autosave = Autosave::new(autosaves);
        if autosave.earlier(&editor).is_some() {
            editor.notices.offer("Your last world was autosaved", "Restore it", StudioCommand::Restore);
        }
        Ok(Self {
            editor,
            input,
            outbox,
            jobs: Jobs::new(sender.clone())?,
            reviser: Reviser::default(),
            reloader: Reloader::new(workspace.into(), flags),
            watcher: Watcher::new(move || drop(sender.send(Message::FilesChanged))),
            target: save_to.map_or(Target::Unknown, Target::Given),
            autosave,
            recording: None,
            previews: Previews::default(),
            loads: 0,
            edits_shown: 0,
        })
    }

    /// Runs until it is closed, and gives the errors that it was too late to show.
    pub fn run(mut self, messages: &Receiver<Message>) -> Vec<Error> {
        self.watch();
        let mut clock = Instant::now();
        let mut worked = Duration::ZERO;
        loop {
            self.publish();
            let wait = if worked >= LEAST_WAIT { Duration::ZERO } else { self.wait() };
            let first = messages.recv_timeout(wait).ok();
            let now = Instant::now();
            self.editor.pass(now - clock, worked);
            clock = now;
            worked = Duration::ZERO;
            for mut message in first.into_iter().chain(messages.try_iter()) {
                if let Message::Urgent(counted) = message {
                    self.input.urgent.fetch_sub(1, Relaxed);
                    message = *counted;
                }
                if matches!(message, Message::Close) {
                    return self.close(messages);
                }
                if let Err(error) = self.receive(message) {
                    self.editor.notices.refuse(error);
                }
                self.carry_out_effects();
                // So that what comes after a step acts on the generation after it.
                if self.editor.owes_steps() {
                    worked += self.work();
                }
            }
            // A stroke is shown before a generation that may take long.
            self.publish();
            worked += self.work();
            self.tend();
        }
    }

    /// How long nothing happens unless a message comes.
    fn wait(&self) -> Duration {
        if self.editor.owes_steps() {
            return Duration::ZERO;
        }
        let clock = self.editor.idle_for().map(|wait| wait.max(LEAST_WAIT));
        [clock, self.autosave.wait(&self.editor), self.watcher.wait()]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(Duration::MAX)
    }

    fn receive(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Edit(command) => {
                self.editor.apply(command);
                self.input.is_dragging.store(self.editor.is_dragging(), Relaxed);
            }
            Message::Studio(command) => {
                self.editor.apply(Command::Release);
                self.editor.notices.accept(&command.clone().into());
                self.carry_out(command)?;
            }
            Message::FilesChanged => self.watcher.note_change(),
            Message::AutosaveNow => self.autosave_now(),
            Message::Urgent(_) | Message::FrameTaken | Message::Close => {}

            Message::Revised(prepared) => self.revised(prepared),
            Message::Traced(trace) => {
                let Trace { ruleset, branches } = trace?;
                self.editor.traced(&ruleset, branches);
            }
            Message::Loaded(load, _) if load.number != self.loads => {}
            Message::Loaded(load, Err(error)) if load.asked_by == Asker::Config => {
                self.reloader.show_mistake(error, &mut self.editor);
            }
            Message::Loaded(_, loaded) => self.loaded(*loaded?)?,
            Message::Saved(saved) => self.target.saved(saved?, &mut self.editor.notices),
            Message::Autosaved(result) => self.autosave.ended(result, &mut self.editor.notices),
            Message::Previewed(previews) => {
                self.previews.all = previews?.into();
                self.editor.mark_stale();
            }
            Message::Launched(result) => result?,
        }
        Ok(())
    }

    fn carry_out(&mut self, command: StudioCommand) -> Result<()> {
        let editor = &mut self.editor;
        let workspace = self.reloader.workspace();
        match command {
            StudioCommand::Save if let Some(path) = self.target.path(editor) => {
                self.jobs.queue(SaveJob::new(path.into(), editor, &workspace.config)?, Message::Saved);
            }
            StudioCommand::Save | StudioCommand::SaveAs => {
                self.outbox.prompt(Prompt::ChooseSave(self.target.proposal(editor)))
            }
            StudioCommand::SaveTo(path) => {
                self.jobs.queue(SaveJob::new(path, editor, &workspace.config)?, Message::Saved)
            }
            StudioCommand::OpenPath(path) if has_extension(&path, &cellweave_scene::RULESET_EXTENSIONS) => {
                editor.apply(Command::Ruleset(path.to_string_lossy().into()));
            }
            StudioCommand::OpenPath(path) => self.load(LoadJob::of_path(path, workspace), Asker::User),
            StudioCommand::OpenText(text) => self.load(LoadJob::Text(workspace.clone(), text), Asker::User),
            StudioCommand::Restore => match self.autosave.earlier(editor) {
                Some(path) => self.load(LoadJob::Autosave(workspace.clone(), path), Asker::User),
                None => editor.notices.tell("There is no earlier autosave"),
            },
            StudioCommand::Screenshot => {
                let path = saving::screenshot(editor)?;
                editor.notices.tell(format!("Saved {}", shown(&path)));
            }
            StudioCommand::Record => match self.recording.take() {
                Some(recording) => editor.notices.tell(recording.finish()?),
                None => self.recording = Some(Recording::begin(editor)?),
            },
            StudioCommand::Cycle(by) => {
                // From the ruleset that was last asked for, so that one with a mistake can be passed.
                let asked_for = editor.revision().ruleset.or(self.reloader.failed_ruleset().map(String::from));
                let from = asked_for.unwrap_or_else(|| editor.scene().ruleset.source.name.clone());
                if let Some(name) = scripts::cycle(&workspace.library, &from, by) {
                    editor.apply(Command::Ruleset(name));
                }
            }
            StudioCommand::EditScript => self.jobs.spawn(scripts::edit(editor, &workspace.library)?, Message::Launched),
            StudioCommand::NewScript => self.jobs.spawn(scripts::begin(editor, &workspace.library)?, Message::Launched),
            StudioCommand::WriteConfig => {
                let path = scripts::write_config(editor.scene(), workspace, self.reloader.flags())?;
                editor.notices.tell(format!("Wrote {}", shown(&path)));
                self.reloader.accept_written_config();
            }
        }
        Ok(())
    }

    fn carry_out_effects(&mut self) {
        for effect in self.editor.take_effects() {
            match effect {
                Effect::Revise(revision) => self.reviser.ask(*revision),
                Effect::Withdraw => {
                    self.reviser.withdraw();
                    self.reloader.withdrawn();
                }
                Effect::Trace(ruleset, inputs) => self.jobs.spawn(TraceJob { ruleset, inputs }, Message::Traced),
                Effect::Copied(text) => self.outbox.prompt(Prompt::Copied(text)),
                Effect::Displaced(board) => {
                    if let Some(job) = self.autosave.job_for(*board) {
                        self.jobs.queue(job, Message::Autosaved);
                    }
                }
            }
        }
        if let Some(job) = self.reviser.next_job(&self.reloader.workspace().library) {
            self.jobs.spawn(job, Message::Revised);
        }
    }

    fn revised(&mut self, prepared: Result<Prepared>) {
        let Some(revision) = self.reviser.finish() else { return };
        let is_last = !self.reviser.has_waiting();
        let (revised, notes) = match prepared {
            Ok(Prepared { revised, notes }) => (Ok(revised), notes),
            Err(error) => (Err(error), Vec::new()),
        };
        let result = self.editor.revised(revised, is_last);
        self.editor.notices.tell_all(notes);
        if is_last {
            let fault = self.reloader.concluded(revision, result, &mut self.editor);
            self.editor.notices.set_fault(fault);
        }
        self.watch();
    }

    fn load(&mut self, job: LoadJob, asked_by: Asker) {
        self.loads += 1;
        let load = Load { number: self.loads, asked_by };
        self.jobs.spawn(job, move |loaded| Message::Loaded(load, loaded));
    }

    fn loaded(&mut self, Loaded { scene, notes, is_restored, settings }: Loaded) -> Result<()> {
        if let Some((workspace, flags)) = settings {
            self.editor.reconfigure(&self.reloader.workspace().config.window, &workspace.config.window)?;
            self.reloader = Reloader::new(workspace, flags);
        }
        self.reloader.withdrawn();
        self.editor.open(scene);
        if is_restored {
            self.editor.mark_edited();
        }
        self.editor.notices.tell_all(notes);
        self.watch();
        Ok(())
    }

    fn watch(&mut self) {
        let running = self.editor.scene().ruleset.source.path();
        let failed = self.reloader.failed_ruleset().map(Path::new);
        let configured = self.reloader.configured_script();
        let scripts: Vec<&Path> = [running, failed, configured.as_deref()].into_iter().flatten().collect();
        if !self.watcher.watch(&scripts, self.reloader.workspace()) {
            self.editor.notices.tell("The system refuses to watch files, so saved scripts are not taken up");
        }
    }

    /// Does what has become due by the clock, or by what has just happened.
    fn tend(&mut self) {
        if let Some(Err(error)) = self.recording.as_mut().map(|recording| recording.keep_up(&self.editor)) {
            self.editor.notices.refuse(error);
            self.recording = None;
        }
        if self.autosave.wait(&self.editor) == Some(Duration::ZERO) {
            self.autosave_now();
        }
        if self.watcher.take_due() {
            self.previews.are_current = false;
            if let Some(job) = self.reloader.reload(&mut self.editor) {
                self.load(job, Asker::Config);
            }
            self.watch();
        }
        if self.editor.options().shows(Tab::Library)
            && let Some(job) = self.previews.job(&self.reloader.workspace().library)
        {
            self.jobs.spawn(job, Message::Previewed);
        }
        self.carry_out_effects();
    }

    fn autosave_now(&mut self) {
        if let Some(job) = self.autosave.job_for_present(&self.editor) {
            self.jobs.queue(job, Message::Autosaved);
        }
    }

    /// Steps for a slice of time, and for longer if one generation needs it and no input waits. Gives the time taken.
    fn work(&mut self) -> Duration {
        const NOT_ASKED_YET: u64 = u64::MAX;
        let started = Instant::now();
        let before = self.editor.versions();
        let last_generation = AtomicU64::new(NOT_ASKED_YET);
        let input = &self.input;
        self.editor.work(&|generation| {
            let last = last_generation.swap(generation, Relaxed);
            let is_between_generations = last != generation && last != NOT_ASKED_YET;
            let input_waits = input.urgent.load(Relaxed) > 0;
            (is_between_generations && started.elapsed() > SLICE) || (input_waits && started.elapsed() > PATIENCE)
        });
        let was_idle = before == self.editor.versions() && started.elapsed() < PATIENCE;
        if was_idle { Duration::ZERO } else { started.elapsed() }
    }

    fn publish(&mut self) {
        let edits = self.editor.versions().edits;
        // The user's own changes replace a frame that has not been taken; those of the clock wait for that.
        let must_wait = self.outbox.has_frame() && self.edits_shown == edits;
        if must_wait || !self.editor.is_stale() {
            return;
        }
        self.editor.refresh();
        self.edits_shown = edits;
        self.outbox.put_frame(Frame {
            pixels: self.editor.draw(self.outbox.take_spare_pixels()),
            status: self.editor.status(),
            edits,
            recorded: self.recording.as_ref().map(Recording::frames),
            previews: self.previews.all.clone(),
        });
        self.carry_out_effects();
    }

    fn close(mut self, messages: &Receiver<Message>) -> Vec<Error> {
        self.reviser.withdraw();
        self.editor.apply(Command::Release);
        self.autosave_now();
        let unfinished_recording = self.recording.and_then(|recording| recording.finish().err());
        self.jobs.finish();
        let failed_saves = messages.try_iter().filter_map(|message| match message {
            Message::Saved(Err(error)) | Message::Autosaved(Err(error)) => Some(error),
            _ => None,
        });
        failed_saves.chain(unfinished_recording).collect()
    }
}

//! The thread that owns the world: it hands each message to its part, steps what is due, and draws.

mod requests;

use crate::autosave::Autosave;
use crate::catalogue::Cataloguer;
use crate::draft::Draft;
use crate::finds::{Finds, Identified, Shared};
use crate::jobs::Jobs;
use crate::loading::{LoadJob, Loaded};
use crate::outbox::Outbox;
use crate::recording::Recording;
use crate::reload::Reloader;
use crate::reviser::{Finished, Prepared, Reviser, Trace, TraceJob};
use crate::saving::{Saved, Target};
use crate::wander::{Variant, Wanderer};
use crate::watcher::Watcher;
use cellweave_diagnostic::{Error, Kind, Note, Result};
use cellweave_editor::{Editor, Effect, Topic};
use cellweave_protocol::{Catalogue, Command, Dialog, Frame, Prompt, StudioCommand, Tab};
use cellweave_recipe::{ConfigChoice, Flags, Workspace};
use cellweave_scene::{Scene, Source};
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
    Catalogued(Catalogue),
    Invented(Result<Source>),
    Mutated(Box<Variant>),
    Identified(Result<Identified>),
    Shared(Result<Shared>),
    Done(Result<()>),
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
    cataloguer: Cataloguer,
    draft: Draft,
    wanderer: Wanderer,
    finds: Finds,
    /// How many loads have been asked for. Only the last is taken.
    loads: u64,
    /// The count of edits in the last frame.
    edits_shown: u64,
}

impl Worker {
    pub fn new(opening: Opening, sender: Sender<Message>, input: Arc<Input>, outbox: Arc<Outbox>) -> Result<Self> {
        let Opening { workspace, flags, scene, save_to, notes, autosaves } = opening;
        let mut editor = Editor::new(scene, &workspace.config.window, workspace.library.assets().policy.clone())?;
        editor.notices.tell_all(notes);
        editor.remark_if_empty();
        editor.offer_comments();
        let draft = Draft::new(&mut editor, autosaves.as_deref());
        let autosave = Autosave::new(autosaves);
        let names_a_rule = flags.ruleset.is_some() || matches!(flags.config, ConfigChoice::Example(_));
        if autosave.earlier(&editor).is_some() {
            editor.notices.offer(Topic::Lasting, "Your last world was autosaved", "Restore it", StudioCommand::Restore);
        } else if !names_a_rule && !editor.scene().provenance.handmade {
            let key = editor.status().keymap.hint(&Command::Dialog(Dialog::Help).into());
            let text = format!("Paint on the cells, or try another rule. {key} lists the keys");
            editor.notices.offer(Topic::Passing, text, "Open the Library", Command::Tab(Tab::Library));
        }
        Ok(Self {
            finds: Finds::new(&editor),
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
            cataloguer: Cataloguer::default(),
            draft,
            wanderer: Wanderer::new(),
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
                if let Some(error) = self.receive(message).err().filter(|error| error.kind() != Kind::Cancelled) {
                    self.editor.notices.refuse(error);
                }
                self.draft.follow(&mut self.editor);
                self.finds.tend(&mut self.editor);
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
        let autosave = self.autosave.wait(&self.editor);
        [clock, autosave, self.watcher.wait(), self.draft.wait(), self.wanderer.wait(), self.finds.wait()]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(Duration::MAX)
    }

    fn receive(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Edit(command) => {
                self.editor.notices.accept(&command.clone().into());
                self.editor.apply(command);
                self.input.is_dragging.store(self.editor.is_dragging(), Relaxed);
            }
            Message::Studio(command) => self.carry_out(command)?,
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
            Message::Catalogued(catalogue) => {
                self.cataloguer.catalogue = catalogue.into();
                self.editor.mark_stale();
            }
            Message::Invented(source) => Wanderer::invented(source?, &mut self.editor),
            Message::Mutated(variant) => self.wanderer.add(*variant),
            Message::Identified(identified) => self.finds.identified(identified?, &mut self.editor)?,
            Message::Shared(shared) => {
                let Shared { rle, message } = shared?;
                self.outbox.prompt(Prompt::Offered(rle));
                self.editor.notices.stress(Topic::Passing, message);
            }
            Message::Done(result) => {
                self.editor.mark_stale();
                result?;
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
        for job in self.draft.take_jobs() {
            self.jobs.queue(job, Message::Done);
        }
        if let Some(job) = self.reviser.next_job(&self.reloader.workspace().library) {
            self.jobs.spawn(job, Message::Revised);
        }
    }

    fn revised(&mut self, prepared: Result<Prepared>) {
        let Some(Finished { revision, printed }) = self.reviser.finish() else { return };
        let is_last = !self.reviser.has_waiting();
        let (revised, notes) = match prepared {
            Ok(Prepared { revised, notes }) => (Ok(revised), notes),
            Err(error) => (Err(error), Vec::new()),
        };
        let result = self.editor.revised(revised, is_last);
        self.editor.notices.tell_all(notes);
        // A mistake in what is being typed is shown beside it.
        let is_the_drafts = self.draft.concluded(&revision, result.as_ref().err(), printed, &self.editor);
        let is_shown_elsewhere = is_the_drafts && result.is_err();
        if is_last {
            let fault = self.reloader.concluded(revision, result, &mut self.editor);
            self.editor.notices.set_fault(fault.filter(|_| !is_shown_elsewhere));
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
            self.cataloguer.outdate();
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
        let running = self.editor.scene().ruleset.source.base().path();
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
            self.cataloguer.outdate();
            self.draft.look_at_the_file(&self.reloader.workspace().library, &mut self.editor.notices);
            if let Some(job) = self.reloader.reload(&mut self.editor) {
                self.load(job, Asker::Config);
            }
            self.watch();
        }
        if self.editor.options().shows(Tab::Library)
            && let Some(job) =
                self.cataloguer.job(&self.reloader.workspace().library, self.jobs.report(Message::Catalogued))
        {
            self.jobs.spawn(job, Message::Done);
        }
        self.draft.follow(&mut self.editor);
        if let Some(source) = self.draft.take_due() {
            self.keep_a_made_up_rule();
            self.reloader.ask_for_edit(source, &mut self.editor);
        }
        self.finds.tend(&mut self.editor);
        self.wanderer.tend(&mut self.editor);
        self.carry_out_effects();
    }

    /// Nothing but the board's autosave can bring such a rule back. Those that are only passed through are let go, since
    /// they would crowd out other boards.
    fn keep_a_made_up_rule(&mut self) {
        let scene = self.editor.scene();
        if scene.ruleset.source.is_unfiled() && scene.provenance.file.is_none() {
            self.editor.mark_edited();
        }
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
            catalogue: self.cataloguer.catalogue.clone(),
            script: self.draft.view(),
            variants: self.wanderer.tiles.clone(),
            is_mutating: self.wanderer.is_mutating(),
            is_inventing: self.wanderer.is_inventing(),
            finds: self.finds.view.clone(),
        });
        self.carry_out_effects();
    }

    fn close(mut self, messages: &Receiver<Message>) -> Vec<Error> {
        self.reviser.withdraw();
        self.cataloguer.outdate();
        self.wanderer.stop();
        self.finds.stop();
        self.draft.keep();
        self.keep_a_made_up_rule();
        self.editor.apply(Command::Release);
        self.carry_out_effects();
        self.autosave_now();
        let unfinished_recording = self.recording.and_then(|recording| recording.finish().err());
        self.jobs.finish();
        let failed_saves = messages.try_iter().filter_map(|message| match message {
            Message::Saved(Err(error)) | Message::Autosaved(Err(error)) | Message::Done(Err(error)) => {
                Some(error).filter(|error| error.kind() != Kind::Cancelled)
            }
            _ => None,
        });
        failed_saves.chain(unfinished_recording).collect()
    }
}

//! The state machine: it hands each request to its part, does what is due, and draws.

mod requests;

use crate::context::Context;
use crate::explore::Explorer;
use crate::files::{Opener, Recorder, Saver, Sharer};
use crate::finds::Finds;
use crate::host::Host;
use crate::offloader::Offloader;
use crate::rule::RuleKeeper;
use crate::script::Drafts;
use crate::stepper::Stepper;
use crate::work::{Work, budget};
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_editor::{Editor, Effect};
use cellweave_picture::Pixel;
use cellweave_protocol::{Command, Frame, Prompt, Request, StudioCommand, WorkView};
use cellweave_recipe::{Link, Recipe};
use cellweave_scene::Scene;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// What a studio begins with.
pub struct Opening {
    pub recipe: Recipe,
    pub scene: Scene,
    pub notes: Vec<Note>,
    /// Where that is not the config's to say.
    pub is_paused: Option<bool>,
    /// Where Save writes, for every board.
    pub save_to: Option<PathBuf>,
    /// Where My work lies. Without one, nothing is kept.
    pub data_folder: Option<PathBuf>,
}

pub struct Studio {
    context: Context,
    stepper: Stepper,
    offloader: Offloader,
    rule: RuleKeeper,
    drafts: Drafts,
    files: Files,
    work: Option<Work>,
    explorer: Explorer,
    finds: Finds,
}

struct Files {
    opener: Opener,
    saver: Saver,
    recorder: Recorder,
    sharer: Sharer,
    /// Save has been asked for, and waits for what was asked for before it.
    is_save_due: bool,
}

impl Studio {
    pub fn new(opening: Opening, host: Arc<dyn Host>) -> Result<Self> {
        let Opening { recipe, scene, notes, is_paused, save_to, data_folder } = opening;
        let mut editor =
            Editor::new(scene, &recipe.config().window, recipe.library().assets().policy.clone(), host.platform())?;
        is_paused.into_iter().for_each(|is_paused| editor.set_paused(is_paused));
        editor.notices.tell_all(notes);
        editor.remark_if_empty();
        editor.offer_comments();
        let mut context = Context::new(editor, host, recipe.into());
        let saver = Saver::new(save_to);
        saver.warn_of_omissions(&mut context);
        let mut studio = Self {
            stepper: Stepper::new(context.host.now()),
            offloader: Offloader::default(),
            rule: RuleKeeper::default(),
            drafts: Drafts::new(&mut context),
            files: Files {
                opener: Opener::default(),
                saver,
                recorder: Recorder::default(),
                sharer: Sharer::new(&context),
                is_save_due: false,
            },
            work: data_folder.map(|folder| Work::new(folder, &context)),
            explorer: Explorer::new(context.host.date()),
            finds: Finds::new(&context.editor),
            context,
        };
        studio.tend();
        Ok(studio)
    }

    /// One for the desktop is the interface's own to carry out, and is passed over.
    pub fn handle(&mut self, request: Request) {
        let request = match request {
            // A link is a whole run, and no stamp.
            Request::Editor(Command::Paste(text)) if Link::is_meant_by(&text) => StudioCommand::OpenText(text).into(),
            request => request,
        };
        self.stepper.pass_time(&mut self.context);
        self.context.editor.notices.accept(&request);
        // A save waits for what was asked before it, but never for what comes after.
        if !matches!(&request, Request::Editor(command) if !command.is_a_new_deed()) {
            self.save_if_due();
        }
        match request {
            Request::Editor(command) => self.edit(command),
            Request::Studio(command) => {
                if let Err(error) = self.carry_out(command) {
                    self.context.editor.notices.refuse(error);
                }
            }
            Request::Desktop(_) => {}
        }
        self.tend();
        // So that what comes after a step acts on the generation after it.
        if self.context.editor.owes_steps() {
            self.step();
        }
    }

    pub fn files_changed(&mut self) {
        self.rule.watcher.note_change(&self.context);
    }

    /// Call this when a job has ended, and when the wait is over. It steps the world for one slice.
    pub fn tick(&mut self) {
        let was_fresh = !self.is_stale();
        if self.stepper.is_slow() {
            self.work.iter_mut().for_each(Work::keep_edits_first);
        }
        self.stepper.pass_time(&mut self.context);
        self.tend();
        // What a job has given is shown before a generation that may take long.
        let has_news = was_fresh && self.is_stale();
        if !self.context.is_closing() && !has_news && !self.files.recorder.is_behind() {
            self.step();
        }
    }

    fn step(&mut self) {
        self.offloader.tend(&mut self.context);
        let has_failed = self.stepper.step(&mut self.context);
        if has_failed {
            self.offloader.give_up_on(self.context.editor.scene());
        }
        self.files.recorder.tend(&mut self.context);
    }

    /// How long a tick would do nothing, unless a job ends. `None` is for ever.
    pub fn wait(&self) -> Option<Duration> {
        let context = &self.context;
        let waits = [
            self.stepper.wait(&context.editor).filter(|_| !self.files.recorder.is_behind()),
            self.rule.wait(context),
            self.drafts.wait(context),
            self.explorer.variants.wait(context),
            self.work.as_ref().and_then(|work| work.wait(context)),
        ];
        waits.into_iter().flatten().min()
    }

    /// Has each part take what its jobs have given, and start what has become due.
    fn tend(&mut self) {
        let Self { context, rule, drafts, files, work, explorer, finds, .. } = self;
        explorer.tend(rule.reloader.failed_ruleset(), context);
        if let Some(work) = work {
            work.open_what_is_read(drafts, finds, context);
        }
        if rule.tend(drafts, &mut files.opener, context) {
            explorer.library.outdate();
        }
        finds.tend(context);
        if context.editor.pending().is_none() {
            self.save_if_due();
        }
        let Self { context, drafts, files, work, finds, .. } = self;
        files.saver.tend(context);
        files.recorder.tend(context);
        if let Some(question) = files.sharer.tend(context) {
            files.saver.question = Some(question);
        }
        if let Some(work) = work {
            work.tend(drafts, finds, context);
        }
        self.carry_out_effects();
    }

    fn save_if_due(&mut self) {
        let Self { context, drafts, files, work, .. } = self;
        if !files.is_save_due {
            return;
        }
        files.is_save_due = false;
        files.saver.save(context).unwrap_or_else(|error| context.alarm(error));
        work.iter_mut().for_each(Work::keep_soon);
        let draft = drafts.current();
        if draft.is_edited() && draft.source() != context.editor.scene().ruleset.source {
            let text = "Your text has not run, so a saved run has the last text that did; yours is in My work";
            context.editor.notices.tell_all(vec![Note::loss(text)]);
        }
    }

    fn carry_out_effects(&mut self) {
        for effect in self.context.editor.take_effects() {
            match effect {
                Effect::Trace(ruleset, inputs) => self.rule.tracer.trace(ruleset, inputs, &self.context),
                Effect::Copied(text) => self.context.host.prompt(Prompt::Copied(text)),
            }
        }
    }

    /// Whether a frame would differ from the last.
    pub fn is_stale(&self) -> bool {
        self.context.editor.is_stale()
    }

    /// How many edits the user has made. A frame that shows one should not wait.
    pub fn edits(&self) -> u64 {
        self.context.editor.versions().edits
    }

    pub fn scene(&self) -> &Scene {
        self.context.editor.scene()
    }

    pub fn is_dragging(&self) -> bool {
        self.context.editor.is_dragging()
    }

    /// The canvas is drawn in the memory of an older one.
    pub fn frame(&mut self, older: Vec<Pixel>) -> Frame {
        self.context.editor.refresh();
        self.carry_out_effects();
        let editor = &self.context.editor;
        let mut status = editor.status();
        status.fault = self.drafts.fault().or(status.fault);
        let now = self.context.host.date();
        let no_work = || WorkView {
            items: Arc::default(),
            folder: None,
            budget: budget(self.context.host.platform()),
            dropped: 0,
            now,
        };
        Frame {
            pixels: editor.draw(older),
            status,
            edits: self.edits(),
            recorded: self.files.recorder.frames(),
            catalogue: self.explorer.library.catalogue.clone(),
            script: self.drafts.view(),
            variants: self.explorer.variants.views.clone(),
            is_mutating: self.explorer.variants.is_mutating(),
            is_inventing: self.explorer.is_inventing(),
            finds: self.finds.view.clone(),
            work: self.work.as_ref().map_or_else(no_work, |work| work.view(now)),
            question: self.files.saver.question.clone(),
        }
    }

    /// Whether it is on its way to a generation.
    pub fn is_jumping(&self) -> bool {
        self.context.editor.is_jumping()
    }

    /// Whether an edit would be lost if it ended now.
    pub fn has_unkept_work(&self) -> bool {
        self.work.as_ref().is_some_and(Work::is_behind)
    }

    /// For what has gone wrong in the host. It is shown until it is dismissed.
    pub fn alarm(&mut self, error: Error) {
        self.context.alarm(error);
    }

    /// Writes all that is unkept without waiting, since the end may be near.
    pub fn keep_now(&mut self) {
        self.work.iter_mut().for_each(Work::keep_soon);
        self.tend();
    }

    /// Begins to keep the work and to finish the files. Tick it until `take_closed` gives something.
    pub fn close(&mut self) {
        self.context.editor.apply(Command::Release);
        self.finds.stop();
        self.work.iter().for_each(|work| work.claim_the_last_board(&self.drafts, &mut self.context.editor));
        self.save_if_due();
        self.files.recorder.end(&mut self.context);
        self.context.late_errors = Some(Vec::new());
        self.keep_now();
    }

    /// Once all has been written, what went wrong with that.
    pub fn take_closed(&mut self) -> Option<Vec<Error>> {
        self.context.late_errors.take_if(|_| self.context.writes.are_done())
    }
}

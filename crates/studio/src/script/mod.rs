//! The one owner of the scripts' texts.
//!
//! Each opening of a ruleset has a draft here, outside the editor's history and timeline. The scene only holds a
//! compiled copy. Whenever that is not what the draft wants, be it after typing, a reload or an undo, it is revised.

mod draft;
mod file;
mod record;

pub use record::{DraftOrigin, DraftRecord, Home};

use crate::context::Context;
use crate::files::shown;
use crate::host::Lane;
use crate::script::draft::{Draft, Refusal};
use crate::script::file::{SaveOutcome, SaveTarget};
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Notices, Pending, ScriptChange, Topic, Uptake};
use cellweave_protocol::script_text::with_defaults;
use cellweave_protocol::{Command, ScriptId, ScriptView, Tab, WorkId};
use cellweave_recipe::RulesetChoice;
use cellweave_scene::Source;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Duration;

/// How long typing must stop for the script to be run.
const PAUSE: Duration = Duration::from_millis(450);

#[derive(Default)]
pub struct Drafts {
    all: HashMap<ScriptId, Draft>,
    /// That of the scene.
    current: Option<ScriptId>,
    /// What My work has yet to take. With no record, the item can go: its text is in a file, or is no edit.
    pub unkept: BTreeMap<WorkId, Option<DraftRecord>>,
    reading: Option<Task<Source>>,
    must_read: bool,
    /// Why the file could not be read.
    unreadable: Option<Error>,
    saving: Vec<Saving>,
    launching: Option<Task<()>>,
}

struct Saving {
    script: ScriptId,
    /// The file is then opened in another program.
    launches: bool,
    task: Task<SaveOutcome>,
}

impl Drafts {
    pub fn new(context: &mut Context) -> Self {
        let mut drafts = Self::default();
        drafts.turn_to_the_scenes(context);
        drafts
    }

    fn id(&self) -> ScriptId {
        self.current.expect("there is one from the beginning")
    }

    pub fn current(&self) -> &Draft {
        &self.all[&self.id()]
    }

    fn draft(&mut self, id: ScriptId) -> &mut Draft {
        self.all.get_mut(&id).expect("no draft is ever dropped")
    }

    pub fn view(&self) -> ScriptView {
        self.current().view(self.id())
    }

    /// What is wrong with the script's file. A mistake in what has been typed is shown only beside it.
    pub fn fault(&self) -> Option<Error> {
        let draft = self.current();
        let refusal = draft.refusal.as_ref().filter(|refusal| !draft.is_edited() && !refusal.is_dismissed);
        self.unreadable.clone().or(refusal.map(|refusal| refusal.error.clone()))
    }

    pub fn dismiss_fault(&mut self) {
        self.unreadable = None;
        self.draft(self.id()).refusal.iter_mut().for_each(|refusal| refusal.is_dismissed = true);
    }

    pub fn files_changed(&mut self) {
        self.must_read = true;
    }

    /// Opens a draft that has been kept. `runnable` is a text of it that has no mistake.
    pub fn open(&mut self, item: WorkId, record: &DraftRecord, runnable: Source, context: &mut Context) {
        // An undo may bring the earlier opening back, and that must not write over this one.
        for earlier in self.all.values_mut().filter(|earlier| earlier.item == item) {
            earlier.item = context.new_id();
        }
        let mut draft = Draft::new(&runnable, item);
        draft.set_text(&record.text, None);
        let id = context.editor.choose_ruleset(RulesetChoice::Source(runnable));
        self.all.insert(id, draft);
    }

    /// What was typed into a script that has gone meanwhile is still that script's.
    pub fn type_over(&mut self, id: ScriptId, edition: u64, text: &str, context: &Context) {
        let Some(draft) = self.all.get_mut(&id).filter(|draft| draft.has_text()) else { return };
        if edition != draft.edition {
            // The page had not seen the latest text, and may have been given it since.
            draft.edition += 1;
            if !draft.is_edited() && draft.file().is_some() {
                draft.rival = Some(draft.base.clone());
            }
        }
        draft.set_text(text, Some(context.host.now() + PAUSE));
        self.keep(id);
    }

    fn keep(&mut self, id: ScriptId) {
        let draft = &self.all[&id];
        self.unkept.insert(draft.item.clone(), draft.is_edited().then(|| DraftRecord::of(draft)));
    }

    pub fn run_now(&mut self) {
        self.draft(self.id()).pause = None;
    }

    pub fn force(&mut self) {
        self.draft(self.id()).force();
    }

    /// Makes the params' present values their defaults.
    pub fn write_params(&mut self, editor: &Editor) {
        let draft = self.draft(self.id());
        draft.replace_text(&with_defaults(&draft.text, &editor.scene().ruleset.params));
        self.keep(self.id());
    }

    /// The text stays in My work, but is no longer offered for its script.
    pub fn revert(&mut self, context: &mut Context) {
        let mut record = DraftRecord::of(self.current());
        record.origin.home = None;
        if self.current().is_edited() {
            self.unkept.insert(self.current().item.clone(), Some(record));
        }
        let draft = self.draft(self.id());
        draft.item = context.new_id();
        draft.adopt(draft.rival.clone().unwrap_or(draft.base.clone()));
    }

    /// To its file, or else to a new one. It does not replace a change that was made elsewhere.
    pub fn save(&mut self, context: &Context) -> Result<()> {
        self.write(self.own_target(self.current().new_name())?, false, context)
    }

    pub fn save_as(&mut self, name: String, context: &Context) -> Result<()> {
        self.write(SaveTarget::Named(name), false, context)
    }

    pub fn overwrite(&mut self, context: &Context) -> Result<()> {
        match self.current().file() {
            Some(path) => self.write(SaveTarget::File(path.into()), false, context),
            None => self.save(context),
        }
    }

    /// A built-in script gets a file of its own name, which then stands in for it.
    pub fn edit_outside(&mut self, context: &mut Context) -> Result<()> {
        let draft = self.current();
        match draft.file().filter(|_| !draft.is_edited()) {
            Some(path) => self.launch(path.into(), context),
            None => self.write(self.own_target(draft.base.name.clone())?, true, context)?,
        }
        Ok(())
    }

    fn own_target(&self, new_name: String) -> Result<SaveTarget> {
        let draft = self.current();
        match draft.file() {
            _ if draft.rival.is_some() => Err(conflict(draft)),
            // The write before this one is about to change the file.
            Some(path) if !self.saving.is_empty() => Ok(SaveTarget::File(path.into())),
            Some(_) => Ok(SaveTarget::Unchanged(draft.base.clone())),
            None => Ok(SaveTarget::Numbered(new_name)),
        }
    }

    fn write(&mut self, target: SaveTarget, launches: bool, context: &Context) -> Result<()> {
        let draft = self.current();
        if !draft.has_text() {
            let error = Error::new(format!("{} has no script", draft.base.label()));
            return Err(error.cure("choose a scripted ruleset, or begin one with New script"));
        }
        let script = draft.source();
        let library = context.library().clone();
        let task = context.start(Lane::Ordered, move |_| file::write(&library, target, &script));
        self.saving.push(Saving { script: self.id(), launches, task });
        // What it would give is older than this.
        self.must_read |= self.reading.take().is_some();
        Ok(())
    }

    fn launch(&mut self, path: PathBuf, context: &mut Context) {
        let path = context.library().storage().absolute(&path);
        context.editor.notices.tell(format!("Edit {}; each save is taken up at once", path.display()));
        let host = context.host.clone();
        self.launching = Some(context.start(Lane::Foreground, move |_| host.launch(&path)));
    }

    /// How long until the typing will have paused.
    pub fn wait(&self, context: &Context) -> Option<Duration> {
        self.current().pause.map(|pause| pause.saturating_sub(context.host.now()))
    }

    pub fn tend(&mut self, context: &mut Context) {
        self.turn_to_the_scenes(context);
        self.take_saves(context);
        self.follow_the_file(context);
        if let Some(Err(error)) = context.finished(&mut self.launching) {
            context.editor.notices.refuse(error);
        }
        self.run_what_is_wanted(context);
    }

    fn turn_to_the_scenes(&mut self, context: &mut Context) {
        let id = context.editor.script_id();
        if self.current.replace(id) == Some(id) {
            return;
        }
        self.reading = None;
        self.unreadable = None;
        // One that is come back to may have missed a change of its file.
        self.must_read |= self.all.contains_key(&id);
        let running = context.editor.scene().ruleset.source.clone();
        self.all.entry(id).or_insert_with(|| Draft::new(&running, context.new_id()));
    }

    fn take_saves(&mut self, context: &mut Context) {
        while let Some(outcome) = self.saving.first().and_then(|saving| saving.task.take_result()) {
            let Saving { script, launches, .. } = self.saving.remove(0);
            context.editor.mark_stale();
            let draft = self.draft(script);
            match outcome {
                Ok(SaveOutcome::Saved(saved)) => {
                    let path = saved.path().expect("it has been read from its file").to_owned();
                    draft.base = saved;
                    draft.rival = None;
                    if !draft.is_edited() {
                        draft.force();
                    }
                    self.keep(script);
                    context.editor.notices.forget(Topic::Ruleset);
                    context.editor.notices.confirm(format!("Wrote {}", shown(context.library().storage(), &path)));
                    if launches {
                        self.launch(path, context);
                    }
                }
                Ok(SaveOutcome::Conflict(rival)) => {
                    draft.rival = Some(rival);
                    context.alarm(conflict(draft));
                }
                Err(error) => context.alarm(error),
            }
        }
    }

    fn follow_the_file(&mut self, context: &mut Context) {
        match context.finished(&mut self.reading) {
            Some(Ok(on_disk)) => self.take_file(on_disk, &mut context.editor.notices),
            Some(Err(error)) => self.unreadable = Some(error).filter(|_| !self.current().is_edited()),
            None => {}
        }
        // The file that has changed may be that of a ruleset which is on its way.
        let awaits_another =
            context.editor.pending().is_some_and(|pending| matches!(pending.script, ScriptChange::Another(_)));
        if self.must_read && self.saving.is_empty() && !awaits_another {
            self.must_read = false;
            let base = self.current().base.clone();
            let library = context.library().clone();
            self.reading = Some(context.start(Lane::Foreground, move |_| library.reread(&base).unwrap_or(Ok(base))));
        }
    }

    /// A file that has changed takes the place of the text only if nothing would be lost.
    fn take_file(&mut self, on_disk: Source, notices: &mut Notices) {
        self.unreadable = None;
        let draft = self.draft(self.id());
        if on_disk == draft.base || on_disk.text().is_none() {
            // A change that has been taken back is no conflict.
            draft.rival.take_if(|rival| *rival != on_disk);
        } else if on_disk.text() == Some(&draft.text) {
            draft.adopt(on_disk);
            self.keep(self.id());
        } else if !draft.is_edited() {
            draft.adopt(on_disk);
            draft.is_reloaded = true;
        } else if draft.rival.as_ref() != Some(&on_disk) {
            let text = format!("{} has changed on the disk, and you have a draft of it", on_disk.label());
            notices.offer(Topic::Ruleset, text, "Choose one", Command::Tab(Tab::Script));
            draft.rival = Some(on_disk);
        }
    }

    /// It gives way to any other change that has been asked for.
    fn run_what_is_wanted(&mut self, Context { editor, host, applied, .. }: &mut Context) {
        let running = &editor.scene().ruleset.source;
        let draft = self.draft(self.id());
        draft.note_running(running);
        draft.pause.take_if(|pause| *pause <= host.now());
        if draft.pause.is_some() {
            return;
        }
        let wanted = draft.wanted().filter(|wanted| wanted != running);
        let script = if draft.is_forced { ScriptChange::Forced } else { ScriptChange::Typed };
        let is_asked_for = |pending: &Pending| pending.edit() == wanted.as_ref() && pending.script == script;
        if editor
            .pending()
            .is_some_and(|pending| pending.edit().is_none() || pending.recipe.is_some() || is_asked_for(pending))
        {
            return;
        }
        match wanted {
            Some(wanted) => {
                let mut pending = editor.pending_so_far();
                pending.revision.edit(wanted, applied.description.as_ref().ok(), editor.scene());
                pending.script = script;
                editor.ask(pending);
            }
            None if editor.pending().is_some() => {
                let mut pending = editor.pending_so_far();
                pending.revision.ruleset = None;
                pending.script = ScriptChange::None;
                editor.ask(pending);
            }
            None => {}
        }
    }

    /// Takes the end of a revision that was to run this text.
    pub fn concluded(&mut self, source: &Source, result: Result<Uptake>, printed: Vec<String>, editor: &mut Editor) {
        let draft = self.draft(self.id());
        let (error, would_lose_cells) = match result {
            Ok(Uptake::Done) => {
                draft.good = source.clone();
                if draft.is_reloaded && *source == draft.source() {
                    draft.is_reloaded = false;
                    editor.notices.confirm(format!("Reloaded {}", source.label()));
                }
                return;
            }
            Ok(Uptake::HeldBack(cause)) => (Error::new(cause).in_file(source.label()), true),
            Err(error) => (error, false),
        };
        draft.note_refusal(source, Refusal { error, printed, would_lose_cells, is_dismissed: false });
    }
}

fn conflict(draft: &Draft) -> Error {
    let error = Error::new("it has changed on the disk since you began, so it is not saved");
    error.cure("choose which to keep, on the Script page").in_file(draft.base.label())
}

//! The one owner of the scripts' texts.
//!
//! Each opening of a ruleset has a draft here, outside the editor's history and timeline. The scene only holds a
//! compiled copy. Whenever that is not what the draft wants, be it after typing, a reload or an undo, it is revised.

mod draft;
mod file;
mod filing;
mod record;

pub use record::{DraftOrigin, DraftRecord, Home};

use crate::context::Context;
use crate::script::draft::{Draft, Refusal};
use crate::script::file::SaveOutcome;
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Pending, ScriptChange, Uptake};
use cellweave_protocol::script_text::with_defaults;
use cellweave_protocol::{ScriptId, ScriptView, WorkId};
use cellweave_recipe::RulesetChoice;
use cellweave_scene::Source;
use std::collections::{BTreeMap, HashMap};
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
        draft.is_typed = true;
        let id = context.editor.choose_ruleset(RulesetChoice::Source(runnable));
        self.all.insert(id, draft);
    }

    /// What was typed into a script that has gone meanwhile is still that script's.
    pub fn type_over(&mut self, id: ScriptId, edition: u64, text: &str, context: &mut Context) {
        let Some(draft) = self.all.get(&id).filter(|draft| draft.has_text()) else { return };
        // One key may wipe out a selection of it all.
        if draft.is_typed && text.len() < draft.text.len() / 2 && draft.text.contains("#{") {
            self.set_aside(id, context);
        }
        let draft = self.draft(id);
        draft.is_typed = true;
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

    /// Leaves the text in My work as a draft of its own, which is no longer offered for its script.
    fn set_aside(&mut self, id: ScriptId, context: &mut Context) {
        let draft = self.draft(id);
        let item = std::mem::replace(&mut draft.item, context.new_id());
        let mut record = DraftRecord::of(draft);
        record.origin.home = None;
        let record = draft.is_edited().then_some(record);
        self.unkept.insert(item, record);
    }

    pub fn revert(&mut self, context: &mut Context) {
        context.editor.notices.tell("Your text is still in My work");
        self.set_aside(self.id(), context);
        let draft = self.draft(self.id());
        draft.adopt(draft.rival.clone().unwrap_or(draft.base.clone()));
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

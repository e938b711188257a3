//! Keeps a draft and its file in step, without ever losing a change to either.

use super::{Drafts, Saving, file};
use crate::context::Context;
use crate::host::Lane;
use crate::script::draft::Draft;
use crate::script::file::{SaveOutcome, SaveTarget};
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Notices, ScriptChange, Topic};
use cellweave_protocol::{Command, Tab};
use cellweave_scene::Source;
use std::path::PathBuf;

impl Drafts {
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
        let task = context.write(move || file::write(&library, target, &script));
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

    pub(super) fn take_saves(&mut self, context: &mut Context) {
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
                    context.editor.notices.confirm(format!("Wrote {}", context.library().storage().shown(&path)));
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

    pub(super) fn follow_the_file(&mut self, context: &mut Context) {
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
}

fn conflict(draft: &Draft) -> Error {
    let error = Error::new("it has changed on the disk since you began, so it is not saved");
    error.cure("choose which to keep, on the Script page").in_file(draft.base.label())
}

//! The script that is being typed in the window.
//!
//! It runs after each pause, and is in no file of the user's until it is saved. Until then the scene's ruleset is a
//! `ScriptOrigin::Draft`, which the reloader leaves alone.

use crate::draft_store::{DraftStore, KeepJob};
use crate::saving::shown;
use crate::scripts;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Notices, Topic};
use cellweave_protocol::{Command, ScriptView, Standing, Tab};
use cellweave_recipe::{Library, Revision, RulesetChoice, read_source};
use cellweave_scene::Source;
use cellweave_storage::Storage;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How long typing must stop for the script to be run.
const PAUSE: Duration = Duration::from_millis(450);

pub struct Draft {
    /// The script as it is in its file, or built in.
    base: Source,
    text: Arc<str>,
    edition: u64,
    /// What ran when it last looked, and what it has asked to be run since.
    seen: Source,
    asked: Option<Source>,
    /// When the typing will have paused.
    due: Option<Instant>,
    is_recovered: bool,
    /// What the file holds, if that has changed under the draft.
    rival: Option<Source>,
    mistake: Option<Error>,
    printed: Vec<String>,
    store: DraftStore,
}

impl Draft {
    pub fn new(editor: &mut Editor, autosaves: Option<&Path>) -> Self {
        let running = editor.scene().ruleset.source.clone();
        let mut draft = Self {
            base: running.clone(),
            text: "".into(),
            edition: 0,
            seen: running.clone(),
            asked: None,
            due: None,
            is_recovered: false,
            rival: None,
            mistake: None,
            printed: Vec::new(),
            store: DraftStore::new(autosaves),
        };
        draft.begin(&running, &mut editor.notices);
        draft
    }

    fn begin(&mut self, running: &Source, notices: &mut Notices) {
        self.base = running.base().clone();
        self.rival = None;
        self.replace_text(running.text().unwrap_or_default());
        let Some(kept) = self.store.recover(&self.base).filter(|kept| kept.text != *self.text) else { return };
        self.replace_text(&kept.text);
        self.is_recovered = true;
        self.rival = kept.is_older_than_its_file.then(|| self.base.clone());
        let text = format!("{} has a draft that was never saved", self.base.label());
        notices.offer(Topic::Ruleset, text, "Show it", Command::Tab(Tab::Script));
    }

    fn replace_text(&mut self, text: &str) {
        if *self.text != *text {
            self.text = text.into();
            self.mistake = None;
        }
        self.edition += 1;
        self.due = None;
        self.is_recovered = false;
    }

    pub fn is_edited(&self) -> bool {
        self.base.text().is_some_and(|saved| *saved != *self.text)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn view(&self) -> ScriptView {
        let standing = if self.rival.is_some() {
            Standing::InConflict
        } else if self.is_recovered {
            Standing::Recovered
        } else if self.is_edited() {
            Standing::Edited
        } else {
            Standing::Unchanged
        };
        ScriptView {
            text: self.base.text().map(|_| self.text.clone()),
            edition: self.edition,
            label: self.base.label(),
            new_name: self.file().is_none().then(|| scripts::file_name(&self.base.name)),
            is_rhai: self.base.rule_file().is_none(),
            standing,
            mistake: self.mistake.clone(),
            printed: self.printed.clone(),
        }
    }

    /// Where it is saved, once it has a file of the user's.
    pub fn file(&self) -> Option<&Path> {
        self.rival.as_ref().unwrap_or(&self.base).path().filter(|_| !self.base.is_gollys_own())
    }

    /// What was typed over another script, which has gone meanwhile, is still in the page's own undo.
    pub fn type_over(&mut self, edition: u64, text: &str) {
        if edition == self.edition && self.base.text().is_some() {
            self.text = text.into();
            self.is_recovered = false;
            self.due = Some(Instant::now() + PAUSE);
        }
    }

    /// Changes the text as typing would, and runs it at once.
    pub fn rewrite(&mut self, text: &str) {
        self.replace_text(text);
        self.run_now();
    }

    pub fn run_now(&mut self) {
        self.is_recovered = false;
        self.due = Some(Instant::now());
    }

    pub fn wait(&self) -> Option<Duration> {
        self.due.map(|due| due.saturating_duration_since(Instant::now()))
    }

    /// What is to be run, once the typing has paused.
    pub fn take_due(&mut self) -> Option<Source> {
        if self.wait() != Some(Duration::ZERO) {
            return None;
        }
        self.keep();
        self.asked = Some(self.base.edited(&self.text));
        self.asked.clone()
    }

    /// Autosaves what has been typed since the last pause.
    pub fn keep(&mut self) {
        if self.due.take().is_some() {
            self.store.put(&self.base, self.is_edited().then(|| self.text.clone()));
        }
    }

    pub fn take_jobs(&mut self) -> Vec<KeepJob> {
        self.store.take_jobs()
    }

    /// Takes the end of a revision, and says whether that was of this text.
    pub fn concluded(
        &mut self,
        revision: &Revision,
        mistake: Option<&Error>,
        printed: Vec<String>,
        editor: &Editor,
    ) -> bool {
        let Some(RulesetChoice::Source(source)) = &revision.ruleset else { return false };
        if self.asked.take_if(|asked| asked == source).is_none() {
            return false;
        }
        self.seen = editor.scene().ruleset.source.clone();
        self.mistake = mistake.cloned();
        self.printed = printed;
        true
    }

    /// Goes along with a change of the ruleset that has come from elsewhere, such as the Library or an undo.
    pub fn follow(&mut self, editor: &mut Editor) {
        let running = editor.scene().ruleset.source.clone();
        if running == self.seen {
            return;
        }
        self.keep();
        let both_have_files = running.base().path().is_some() && self.base.path().is_some();
        let is_this_script = *running.base() == self.base || (both_have_files && running.is_same_ruleset(&self.base));
        // The file of a conflict may run while the page still shows the draft.
        let is_the_rival = self.rival.as_ref() == Some(&running);
        if !is_this_script {
            self.begin(&running, &mut editor.notices);
        } else if !is_the_rival && running.text() != Some(&self.text) {
            self.replace_text(running.text().unwrap_or_default());
            // A variant is an edit that nobody has typed.
            if running.is_a_draft() {
                self.store.put(&self.base, Some(self.text.clone()));
            }
        }
        self.seen = running;
    }

    /// A file that has changed takes the place of the text only if nothing would be lost.
    pub fn look_at_the_file(&mut self, library: &Library, notices: &mut Notices) {
        let Some(Ok(on_disk)) = library.reread(&self.base) else { return };
        if on_disk == self.base || on_disk.text().is_none() {
            // A change that has been taken back is no conflict.
            self.rival.take_if(|rival| *rival != self.base);
        } else if !self.is_edited() || on_disk.text() == Some(&self.text) {
            self.adopt(on_disk);
            // Anything but a draft is the reloader's to take up.
            if !self.seen.is_a_draft() {
                self.due = None;
            }
        } else if self.rival.as_ref() != Some(&on_disk) {
            let text = format!("{} has changed on the disk, and you have a draft of it", on_disk.label());
            notices.offer(Topic::Ruleset, text, "Choose one", Command::Tab(Tab::Script));
            self.rival = Some(on_disk);
        }
    }

    /// Goes on from a script that is safe in its file.
    fn adopt(&mut self, saved: Source) {
        // After an undo the page shows the base, and the draft that is stored has not been given up.
        if self.is_edited() {
            self.store.put(&self.base, None);
        }
        if saved.text() != Some(&self.text) {
            self.replace_text(saved.text().unwrap_or_default());
        }
        self.base = saved;
        self.rival = None;
        self.is_recovered = false;
        self.due = Some(Instant::now());
    }

    pub fn revert(&mut self) {
        let saved = self.rival.take().unwrap_or(self.base.clone());
        self.adopt(saved);
    }

    /// To its file, or else to a new one. It refuses to replace a change that was made elsewhere.
    pub fn save(&mut self, library: &Library, notices: &mut Notices) -> Result<PathBuf> {
        self.look_at_the_file(library, notices);
        if self.rival.is_some() {
            let error = Error::new("it has changed on the disk since you began, so it is not saved");
            return Err(error.cure("choose which to keep, on the Script page").in_file(self.base.label()));
        }
        self.overwrite(library, notices)
    }

    pub fn overwrite(&mut self, library: &Library, notices: &mut Notices) -> Result<PathBuf> {
        if self.base.text().is_none() {
            let error = Error::new(format!("{} has no script", self.base.label()));
            return Err(error.cure("choose a scripted ruleset, or begin one with New script"));
        }
        let path = match self.file() {
            Some(path) => {
                Storage::disk().write(path, self.text.as_bytes())?;
                path.into()
            }
            None => scripts::write_new(library, &self.base.name, self.base.extension(), &self.text)?,
        };
        self.saved_to(path, notices)
    }

    pub fn save_as(&mut self, name: &str, library: &Library, notices: &mut Notices) -> Result<PathBuf> {
        let path = library.path_for(name)?.with_extension(self.base.extension());
        library.storage().write_new(&path, self.text.as_bytes())?;
        self.saved_to(path, notices)
    }

    fn saved_to(&mut self, path: PathBuf, notices: &mut Notices) -> Result<PathBuf> {
        self.adopt(read_source(&Storage::disk(), &path)?);
        notices.forget(Topic::Ruleset);
        notices.tell(format!("Saved {}", shown(&path)));
        Ok(path)
    }
}
